/* Culling and set-up. Coverage is decided by exact integers, under one fill rule: a sample on an edge belongs to
 * the triangle on the edge's right, or above a level edge. */
#include "stages/triangle.h"

const uint8_t sample_positions[MAX_SAMPLES][2] = {{6, 2}, {14, 6}, {2, 10}, {10, 14}};

enum { HUGE_EXTENT = 4 * TILE_SIZE * SUBPIXELS /* overflow starts further out; these may also fill tiles */ };

typedef struct Corners {
    Value offset[3], info;
    Value at[3][4];        /* the words of each WindowVertex */
    Value side[2][2];      /* from the first vertex to the others, as floats */
    Value area;            /* doubled; positive if counterclockwise */
    Value low[2], high[2]; /* the pixels that may be covered, within the area's rectangle */
    Value extent, empty;
} Corners;

static Value has_bits(Ir *ir, Value word, uint32_t bits)
{
    return ir_ieq(ir, ir_and(ir, word, ir_int(ir, bits)), ir_int(ir, bits));
}

static void find_bounds(Ir *ir, Corners *t, bool spreads_samples)
{
    Value area = ir_argument(ir, TRIANGLE_AREA), bits = ir_int(ir, SUBPIXEL_BITS);
    int32_t spread = spreads_samples ? sample_offset(1, 0) : 0;
    t->extent = t->empty = ir_int(ir, 0);
    for (int axis = 0; axis < 2; axis++) {
        Value least = ir_imin(ir, ir_imin(ir, t->at[0][axis], t->at[1][axis]), t->at[2][axis]);
        Value most = ir_imax(ir, ir_imax(ir, t->at[0][axis], t->at[1][axis]), t->at[2][axis]);
        Value low = ir_sar(ir, ir_iadd(ir, least, ir_int(ir, (uint32_t)(SUBPIXELS - 1 - spread))), bits);
        Value high = ir_sar(ir, ir_iadd(ir, most, ir_int(ir, (uint32_t)(spread - 1))), bits);
        t->low[axis] = ir_imax(ir, low, ir_load(ir, area, 4 * axis));
        t->high[axis] = ir_imin(ir, high, ir_isub(ir, ir_load(ir, area, 8 + 4 * axis), ir_int(ir, 1)));
        t->empty = ir_or(ir, t->empty, ir_igt(ir, t->low[axis], t->high[axis]));
        t->extent = ir_imax(ir, t->extent, ir_isub(ir, most, least));
    }
}

/* The sides are exact as floats. Taking back the rounding error of one product makes the area's sign exact too. */
static void measure(Ir *ir, Corners *t, bool spreads_samples)
{
    for (int i = 0; i < 3; i++)
        ir_gather_words(ir, MEMORY_FIXED, ir_argument(ir, TRIANGLE_VERTICES), t->offset[i], 0, 4, t->at[i]);
    for (int i = 0; i < 2; i++)
        for (int axis = 0; axis < 2; axis++)
            t->side[i][axis] = ir_i2f(ir, ir_isub(ir, t->at[i + 1][axis], t->at[0][axis]));
    Value product = ir_fmul(ir, t->side[1][0], t->side[0][1]);
    Value error = ir_ffms(ir, t->side[1][0], t->side[0][1], product);
    t->area = ir_fsub(ir, ir_ffms(ir, t->side[0][0], t->side[1][1], product), error);
    find_bounds(ir, t, spreads_samples);
}

static Value pack_bytes(Ir *ir, Value b0, Value b1, Value b2, Value b3)
{
    Value low = ir_or(ir, b0, ir_shl(ir, b1, ir_int(ir, 8)));
    return ir_or(ir, low, ir_or(ir, ir_shl(ir, b2, ir_int(ir, 16)), ir_shl(ir, b3, ir_int(ir, 24))));
}

void write_cull_routine(Ir *ir, const void *cull_key)
{
    const CullKey *key = cull_key;
    Value list = ir_argument(ir, TRIANGLE_INPUT), zero = ir_int(ir, 0), shift = ir_int(ir, TILE_SHIFT);
    Corners t = {.info = LOAD_ITEMS(ir, list, CullList, info)};
    for (int i = 0; i < 3; i++)
        t.offset[i] = LOAD_ITEMS(ir, list, CullList, vertex[i]);
    measure(ir, &t, key->spreads_samples);

    Value unplaced = zero, outside = ir_bool(ir, true);
    for (int i = 0; i < 3; i++) {
        Value must_clip = ir_ieq(ir, t.at[i][0], ir_int(ir, (uint32_t)MUST_CLIP));
        unplaced = ir_or(ir, unplaced, must_clip);
        outside = ir_and(ir, outside, ir_and(ir, must_clip, t.at[i][1]));
    }
    Value never_culled = has_bits(ir, t.info, INFO_NOT_POLYGON);
    Value counterclockwise = ir_flt(ir, zero, t.area), clockwise = ir_flt(ir, t.area, zero);
    Value kept = ir_or(ir, key->culls_clockwise ? ir_and(ir, clockwise, never_culled) : clockwise,
                       key->culls_counterclockwise ? ir_and(ir, counterclockwise, never_culled) : counterclockwise);

    STORE_ITEMS(ir, list, CullList, tiles,
                pack_bytes(ir, ir_shr(ir, t.low[0], shift), ir_shr(ir, t.low[1], shift), ir_shr(ir, t.high[0], shift),
                           ir_shr(ir, t.high[1], shift)));
    Value bits = ir_stream(ir, list, sizeof(struct CullBits) / 16);
    ir_store_bits(ir, bits, offsetof(CullList, bits[0].visible), ir_andnot(ir, ir_or(ir, t.empty, unplaced), kept));
    ir_store_bits(ir, bits, offsetof(CullList, bits[0].must_clip), ir_and(ir, unplaced, ir_ieq(ir, outside, zero)));
}

/* floor((bias - a * x - b * y) / SUBPIXELS) modulo 2^32, from parts that do not overflow before the division. */
static Value edge_constant(Ir *ir, const Value slope[2], const Value through[2], Value bias)
{
    Value bits = ir_int(ir, SUBPIXEL_BITS), mask = ir_int(ir, SUBPIXELS - 1), whole = ir_int(ir, 0);
    for (int axis = 0; axis < 2; axis++) {
        Value fraction = ir_and(ir, through[axis], mask);
        whole = ir_iadd(ir, whole, ir_imul(ir, slope[axis], ir_sar(ir, through[axis], bits)));
        whole = ir_iadd(ir, whole, ir_imul(ir, ir_sar(ir, slope[axis], bits), fraction));
        bias = ir_isub(ir, bias, ir_imul(ir, ir_and(ir, slope[axis], mask), fraction));
    }
    return ir_isub(ir, ir_sar(ir, bias, bits), whole);
}

static void set_up_edges(Ir *ir, const Corners *t, Value clockwise, bool spreads_samples)
{
    Value out = ir_argument(ir, SETUP_OUTPUT), zero = ir_int(ir, 0);
    for (int i = 0; i < 3; i++) {
        const Value *from = t->at[i], *to = t->at[(i + 1) % 3];
        Value slope[2] = {ir_isub(ir, from[1], to[1]), ir_isub(ir, to[0], from[0])};
        for (int axis = 0; axis < 2; axis++)
            slope[axis] = ir_isub(ir, ir_xor(ir, slope[axis], clockwise), clockwise);
        /* The edge keeps its samples if a > 0, or a = 0 and b > 0. Otherwise the bias is -1. */
        Value bias = ir_igt(ir, ir_iadd(ir, ir_igt(ir, slope[1], zero), ir_int(ir, 1)), slope[0]);
        STORE_ITEMS(ir, out, Setups, a[i], slope[0]);
        STORE_ITEMS(ir, out, Setups, b[i], slope[1]);
        for (unsigned sample = 0; sample < (spreads_samples ? MAX_SAMPLES : 1); sample++) {
            Value through[2];
            for (unsigned axis = 0; axis < 2; axis++)
                through[axis] = ir_isub(ir, from[axis], ir_int(ir, spreads_samples ? sample_offset(sample, axis) : 0));
            STORE_ITEMS(ir, out, Setups, c[sample][i], edge_constant(ir, slope, through, bias));
        }
    }
}

static Value block_box(Ir *ir, const Corners *t)
{
    Value first[2], more[2], two = ir_int(ir, 2), in_tile = ir_int(ir, TILE_SIZE / 4 - 1);
    for (int axis = 0; axis < 2; axis++) {
        Value block = ir_shr(ir, t->low[axis], two);
        first[axis] = ir_and(ir, block, in_tile);
        more[axis] = ir_and(ir, ir_isub(ir, ir_shr(ir, t->high[axis], two), block), in_tile);
    }
    Value flag = ir_int(ir, 0x80), huge = ir_igt(ir, t->extent, ir_int(ir, HUGE_EXTENT));
    return pack_bytes(ir, first[0], first[1], ir_or(ir, more[0], ir_and(ir, t->empty, flag)),
                      ir_or(ir, more[1], ir_and(ir, huge, flag)));
}

/* The slopes, along x and y, of the second and third vertex's weights. */
typedef struct Weights {
    Value slope[2][2];
} Weights;

static Value slope_of(Ir *ir, const Weights *weights, int axis, const Value at_vertex[3])
{
    Value second = ir_fmul(ir, ir_fsub(ir, at_vertex[1], at_vertex[0]), weights->slope[0][axis]);
    return ir_ffma(ir, ir_fsub(ir, at_vertex[2], at_vertex[0]), weights->slope[1][axis], second);
}

static Weights linear_weights(Ir *ir, const Corners *t)
{
    Value scale = ir_fdiv(ir, ir_float(ir, SUBPIXELS), t->area), negated = ir_fneg(ir, scale);
    return (Weights){{{ir_fmul(ir, t->side[1][1], scale), ir_fmul(ir, t->side[1][0], negated)},
                      {ir_fmul(ir, t->side[0][1], negated), ir_fmul(ir, t->side[0][0], scale)}}};
}

/* OpenGL 3.3, section 3.6.4. */
static Value polygon_offset(Ir *ir, const SetupKey *key, const Corners *t, const Value depth[3])
{
    Value offset = ir_argument(ir, SETUP_OFFSET), units = LOAD_FIELD(ir, offset, PolygonOffset, units);
    if (key->float_depth) {
        Value farthest = ir_fmax(ir, ir_fmax(ir, t->at[0][2], t->at[1][2]), t->at[2][2]);
        Value step = ir_fmul(ir, ir_and(ir, farthest, ir_int(ir, 0x7f800000)), ir_float(ir, 0x1p-23f));
        units = ir_fmul(ir, units, step);
    }
    Value steepest = ir_fmax(ir, ir_fabs(ir, depth[1]), ir_fabs(ir, depth[2]));
    Value total = ir_ffma(ir, steepest, LOAD_FIELD(ir, offset, PolygonOffset, factor), units);
    return ir_andnot(ir, has_bits(ir, t->info, INFO_NOT_POLYGON), total);
}

/* Hot words stay in rows, as they are in both the vertices and the record. So each quad works on one triangle at
 * a time: the one in its lane `lane`. */
static void set_up_row(Ir *ir, const RecordLayout *layout, const Corners *t, const Weights by_mode[2], Value records,
                       unsigned row, unsigned lane)
{
    unsigned words_by_mode[INTERPOLATE_FLAT + 1] = {0};
    for (unsigned i = 0; i < 4 && 4 * row + i < layout->word_count; i++)
        words_by_mode[layout->interpolation[4 * row + i] & ~INTERPOLATE_CENTROID] |= 1U << i;
    unsigned linear_words = words_by_mode[INTERPOLATE_LINEAR];
    Value is_linear = ir_bool(ir, linear_words);
    if (linear_words && words_by_mode[INTERPOLATE_SMOOTH])
        is_linear = has_bits(ir, ir_shr(ir, ir_int(ir, linear_words), ir_and(ir, ir_lane(ir), ir_int(ir, 3))), 1);

    Value at_vertex[3], out = ir_argument(ir, SETUP_RECORDS);
    Weights weights;
    for (int i = 0; i < 3; i++)
        at_vertex[i] = ir_load_row(ir, MEMORY_FIXED, ir_argument(ir, TRIANGLE_VERTICES), t->offset[i], lane,
                                   (int32_t)(sizeof(WindowVertex) + (size_t)16 * row));
    for (int i = 0; i < 4; i++)
        weights.slope[i / 2][i % 2] =
            ir_select(ir, is_linear, ir_quad_lane(ir, by_mode[INTERPOLATE_LINEAR].slope[i / 2][i % 2], lane),
                      ir_quad_lane(ir, by_mode[INTERPOLATE_SMOOTH].slope[i / 2][i % 2], lane));
    int32_t offset = record_row_offset(layout, row);
    ir_store_row(ir, out, records, lane, offset, at_vertex[0], 0);
    for (int axis = 0; axis < 2 && (linear_words || words_by_mode[INTERPOLATE_SMOOTH]); axis++)
        ir_store_row(ir, out, records, lane, offset + 16 * (1 + axis), slope_of(ir, &weights, axis, at_vertex), 0);
}

static void set_up_record(Ir *ir, const RecordLayout *layout, const Corners *t, const Weights *linear, Value rows[3][4])
{
    Value out = ir_argument(ir, SETUP_RECORDS), records = ir_imul(ir, ir_item(ir), ir_int(ir, record_size(layout)));
    Value relative[3] = {ir_float(ir, 1)};
    Weights by_mode[2] = {[INTERPOLATE_LINEAR] = *linear};
    for (int i = 1; i < 3; i++)
        relative[i] = ir_fdiv(ir, t->at[i][3], t->at[0][3]);
    for (int axis = 0; axis < 2; axis++) {
        rows[0][2 + axis] = slope_of(ir, linear, axis, relative);
        for (int i = 0; i < 2; i++)
            by_mode[INTERPOLATE_SMOOTH].slope[i][axis] = ir_fmul(ir, linear->slope[i][axis], relative[i + 1]);
    }
    ir_scatter_words(ir, out, records, 0, 4, rows[0]);
    if (layout->has_depth)
        ir_scatter_words(ir, out, records, 16, 4, rows[1]);
    if (layout->has_info)
        ir_scatter_words(ir, out, records, record_info_offset(layout), 1, rows[2]);
    for (unsigned lane = 0; lane < 4; lane++)
        for (unsigned row = 0; 4 * row < layout->word_count; row++)
            set_up_row(ir, layout, t, by_mode, records, row, lane);
}

void write_setup_routine(Ir *ir, const void *setup_key)
{
    const SetupKey *key = setup_key;
    Value out = ir_argument(ir, SETUP_OUTPUT), words[4], top = ir_int(ir, INFO_BACK_SHIFT);
    Value triangles = ir_stream(ir, ir_argument(ir, TRIANGLE_INPUT), sizeof(Triangle));
    ir_gather_words(ir, MEMORY_FIXED, triangles, ir_imul(ir, ir_lane(ir), ir_int(ir, sizeof(Triangle))), 0, 4, words);
    Corners t = {.offset = {words[0], words[1], words[2]}, .info = words[3]};
    measure(ir, &t, key->spreads_samples);
    STORE_ITEMS(ir, out, Setups, box, block_box(ir, &t));

    Value clockwise = ir_sar(ir, t.area, top);
    Value back = ir_select(ir, has_bits(ir, t.info, INFO_NOT_POLYGON), ir_sar(ir, t.info, top),
                           ir_xor(ir, clockwise, ir_bool(ir, key->front_is_clockwise)));
    STORE_ITEMS(ir, out, Setups, back, back);
    set_up_edges(ir, &t, clockwise, key->spreads_samples);

    Weights linear = linear_weights(ir, &t);
    Value z[3] = {t.at[0][2], t.at[1][2], t.at[2][2]};
    Value rows[3][4] = {{0}, {z[0], 0, 0, t.at[0][3]}, {ir_or(ir, t.info, ir_shl(ir, back, top))}};
    for (int axis = 0; axis < 2; axis++) {
        rows[0][axis] = ir_fmul(ir, ir_i2f(ir, t.at[0][axis]), ir_float(ir, 1.0f / SUBPIXELS));
        rows[1][1 + axis] = slope_of(ir, &linear, axis, z);
    }
    if (key->offsets)
        rows[1][0] = ir_fadd(ir, z[0], polygon_offset(ir, key, &t, rows[1]));
    STORE_ITEMS(ir, out, Setups, x, rows[0][0]);
    STORE_ITEMS(ir, out, Setups, y, rows[0][1]);
    for (int i = 0; i < 3; i++)
        STORE_ITEMS(ir, out, Setups, z[i], rows[1][i]);
    if (key->record.exists)
        set_up_record(ir, &key->record, &t, &linear, rows);
}
