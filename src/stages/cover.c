/* The rasterizer proper: which samples of a block a triangle covers, and which of those pass the early tests.
 * It runs down a flat list of blocks, so the sizes of triangles cause no branches. */
#include "stages/pixel.h"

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
    Patches block = current_patches(ir, true);
    /* A triangle that fills the tile comes alone, and what is read of it is hoisted. */
    Value entry = key->fills_tile ? ir_argument(ir, PIXEL_PATCHES) : block.entries;
    Value setup = ir_offset_pointer(ir, ir_argument(ir, COVER_SETUPS), LOAD_FIELD(ir, entry, Patch, setup));
    Value position = patch_position(ir, block), pixel[2], plane[3];
    split_position(ir, position, pixel);
    Value relative[2] = {ir_fsub(ir, ir_i2f(ir, pixel[0]), LOAD_FIELD(ir, setup, Setups, x)),
                         ir_fsub(ir, ir_i2f(ir, pixel[1]), LOAD_FIELD(ir, setup, Setups, y))};
    for (int i = 0; i < 3; i++)
        plane[i] = LOAD_FIELD(ir, setup, Setups, z[i]);
    Value back = LOAD_FIELD(ir, setup, Setups, back);

    for (unsigned sample = 0; sample < key->tests.samples; sample++) {
        Value covered = key->fills_tile ? ir_bool(ir, true)
                                        : within_edges(ir, setup, pixel, key->tests.spreads_samples ? sample : 0);
        if (key->ragged)
            covered = ir_and(ir, covered, within_area(ir, position));
        if (key->kills_samples) {
            Value killed = LOAD_FIELD(ir, ir_argument(ir, PIXEL_CONSTANTS), PixelConstants, fixed.killed_samples);
            covered = ir_and(ir, covered, ir_ieq(ir, ir_and(ir, killed, ir_int(ir, 1U << sample)), ir_int(ir, 0)));
        }
        Value depth = sample_depth(ir, &key->tests, plane, relative, sample);
        report_lanes(ir, sample, test_sample(ir, &key->tests, block, back, sample, depth, covered));
    }
}
