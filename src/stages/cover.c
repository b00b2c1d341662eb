/* The rasterizer proper: which samples of a block a triangle covers, and which of those pass the early tests.
 * It runs down a flat list of blocks, so the sizes of triangles cause no branches. */
#include "stages/pixel.h"

Value lane_position(Ir *ir, bool in_block)
{
    /* The bits of a lane's number are x, y, x and y again, lowest first. */
    static const struct {
        uint8_t from, to;
    } moves[] = {{0, 0}, {1, 16}, {2, 1}, {3, 17}};
    Value position = ir_int(ir, 0);
    for (int i = 0; i < (in_block ? 4 : 2); i++) {
        Value bit = ir_and(ir, ir_shr(ir, ir_lane(ir), ir_int(ir, moves[i].from)), ir_int(ir, 1));
        position = ir_or(ir, position, ir_shl(ir, bit, ir_int(ir, moves[i].to)));
    }
    return position;
}

void split_position(Ir *ir, Value position, Value pixel[2])
{
    pixel[0] = ir_and(ir, position, ir_int(ir, 0xffff));
    pixel[1] = ir_shr(ir, position, ir_int(ir, 16));
}

static Value current_patch(Ir *ir)
{
    return ir_stream(ir, ir_argument(ir, PIXEL_PATCHES), sizeof(Patch) / 16);
}

static Value current_block(Ir *ir)
{
    return ir_offset_pointer(ir, ir_argument(ir, PIXEL_TILE), LOAD_FIELD(ir, current_patch(ir), Patch, offset));
}

static void report(Ir *ir, unsigned sample, Value condition)
{
    Value bits = ir_stream(ir, ir_argument(ir, PIXEL_BITS), sizeof(LaneBits) / 16);
    ir_store_bits(ir, bits, (int32_t)offsetof(LaneBits, by_sample[sample]), condition);
}

static Value within_area(Ir *ir, Value position)
{
    Value constants = ir_argument(ir, PIXEL_CONSTANTS);
    Value before = ir_subsat16(ir, LOAD_FIELD(ir, constants, PixelConstants, first_pixel), position);
    Value after = ir_subsat16(ir, position, LOAD_FIELD(ir, constants, PixelConstants, last_pixel));
    return ir_ieq(ir, ir_or(ir, before, after), ir_int(ir, 0));
}

static Value within_edges(Ir *ir, Value setup, const Value pixel[2], unsigned sample)
{
    Value signs = ir_int(ir, 0);
    for (int i = 0; i < 3; i++) {
        Value sum = ir_iadd(ir, ir_imul(ir, pixel[0], LOAD_FIELD(ir, setup, Setups, a[i])),
                            ir_imul(ir, pixel[1], LOAD_FIELD(ir, setup, Setups, b[i])));
        signs = ir_or(ir, signs, ir_iadd(ir, sum, LOAD_FIELD(ir, setup, Setups, c[sample][i])));
    }
    return ir_not(ir, ir_sar(ir, signs, ir_int(ir, 31)));
}

void write_cover_routine(Ir *ir, const void *cover_key)
{
    const CoverKey *key = cover_key;
    Value patch = current_patch(ir), pixel[2], plane[3];
    Value setup = ir_offset_pointer(ir, ir_argument(ir, COVER_SETUPS), LOAD_FIELD(ir, patch, Patch, setup));
    Value position = ir_iadd(ir, LOAD_FIELD(ir, patch, Patch, position), lane_position(ir, true));
    split_position(ir, position, pixel);
    Value relative[2] = {ir_fsub(ir, ir_i2f(ir, pixel[0]), LOAD_FIELD(ir, setup, Setups, x)),
                         ir_fsub(ir, ir_i2f(ir, pixel[1]), LOAD_FIELD(ir, setup, Setups, y))};
    for (int i = 0; i < 3; i++)
        plane[i] = LOAD_FIELD(ir, setup, Setups, z[i]);
    TestInputs inputs = {.pointer = current_block(ir), .back = LOAD_FIELD(ir, setup, Setups, back)};

    for (unsigned sample = 0; sample < key->tests.samples; sample++) {
        Value covered = within_edges(ir, setup, pixel, key->tests.spreads_samples ? sample : 0);
        if (key->ragged)
            covered = ir_and(ir, covered, within_area(ir, position));
        if (key->kills_samples) {
            Value killed = LOAD_FIELD(ir, ir_argument(ir, PIXEL_CONSTANTS), PixelConstants, fixed.killed_samples);
            covered = ir_and(ir, covered, ir_ieq(ir, ir_and(ir, killed, ir_int(ir, 1U << sample)), ir_int(ir, 0)));
        }
        Value depth = sample_depth(ir, &key->tests, plane, relative, sample);
        Value passed = test_sample(ir, &key->tests, &inputs, sample, depth, covered);
        if (key->writes_ids) {
            int32_t ids = plane_offset(PLANE_IDS, key->tests.samples, sample);
            Value old = ir_load_lanes(ir, MEMORY_CHANGING, inputs.pointer, ids);
            ir_store_lanes(ir, inputs.pointer, ids, ir_select(ir, passed, LOAD_FIELD(ir, patch, Patch, record), old));
        }
        report(ir, sample, passed);
    }
}

void write_visible_routine(Ir *ir, const void *key)
{
    unsigned samples = *(const uint8_t *)key;
    for (unsigned sample = 0; sample < samples; sample++) {
        Value ids = ir_load_lanes(ir, MEMORY_FIXED, current_block(ir), plane_offset(PLANE_IDS, samples, sample));
        report(ir, sample, ir_ieq(ir, ids, LOAD_FIELD(ir, current_patch(ir), Patch, record)));
    }
}
