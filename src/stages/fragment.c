/* The fragment routine: interpolate, shade, run the tests that had to wait, blend and store.
 *
 * Each quad may belong to a different triangle. Its uncovered pixels are shaded too, for derivatives, and only the
 * stores are masked. Quads that run together must not overlap if the routine reads the tile. */
#include "stages/pixel.h"

typedef struct FragmentHost {
    ResourceHost resources;
    const FragmentKey *key;
    Patches patches;
    Value constants;
    Value pixel[2], relative[2], relative_w;
    Value covered[MAX_SAMPLES];
    Value opacity; /* of a smooth point or line, or no value */
    Variable outputs[SLOT_COUNT - SLOT_FRAG_DEPTH], discarded;
} FragmentHost;

static Value record_word(const FragmentHost *f, int32_t row_offset, unsigned word)
{
    Ir *ir = f->resources.host.ir;
    Value tile = ir_argument(ir, PIXEL_TILE);
    if (!f->patches.are_blocks)
        return ir_quad_lane(
            ir, ir_load_row(ir, MEMORY_FIXED, tile, f->patches.entries, offsetof(Patch, record) / 4, row_offset), word);
    Value record =
        ir_load(ir, ir_argument(ir, PIXEL_PATCHES), (int32_t)offsetof(Patch, record) - (int32_t)sizeof(Patch));
    return ir_load(ir, ir_offset_pointer(ir, tile, record), row_offset + 4 * (int32_t)word);
}

static Value info_word(const FragmentHost *f)
{
    return record_word(f, record_info_offset(&f->key->record), 0);
}

static Value faces_back(const FragmentHost *f)
{
    Ir *ir = f->resources.host.ir;
    return ir_sar(ir, info_word(f), ir_int(ir, INFO_BACK_SHIFT));
}

/* The centre of a wholly covered pixel, and otherwise its first covered sample. */
static Value centroid(const FragmentHost *f, unsigned axis)
{
    Ir *ir = f->resources.host.ir;
    Value offset = ir_float(ir, 0), all = ir_bool(ir, true);
    for (unsigned sample = MAX_SAMPLES; sample--;) {
        offset =
            ir_select(ir, f->covered[sample], ir_float(ir, (float)sample_offset(sample, axis) / SUBPIXELS), offset);
        all = ir_and(ir, all, f->covered[sample]);
    }
    return ir_fadd(ir, f->relative[axis], ir_andnot(ir, all, offset));
}

static Value relative_inverse_w(const FragmentHost *f, const Value at[2])
{
    Ir *ir = f->resources.host.ir;
    return ir_ffma(ir, at[1], record_word(f, 0, 3), ir_ffma(ir, at[0], record_word(f, 0, 2), ir_float(ir, 1)));
}

/* A triangle that faces the screen squarely, as in all 2D drawing, has w / w0 = 1 throughout. */
static Value relative_w(const FragmentHost *f, const Value at[2])
{
    Ir *ir = f->resources.host.ir;
    Value zero = ir_float(ir, 0), one = ir_float(ir, 1);
    if (!f->patches.are_blocks)
        return ir_fdiv(ir, one, relative_inverse_w(f, at));
    Variable w = ir_variable(ir, one);
    ir_if(ir, ir_or(ir, ir_fne(ir, record_word(f, 0, 2), zero), ir_fne(ir, record_word(f, 0, 3), zero)));
    ir_set(ir, w, ir_fdiv(ir, one, relative_inverse_w(f, at)));
    ir_end_if(ir);
    return ir_get(ir, w);
}

static Value interpolate(const FragmentHost *f, unsigned word)
{
    Ir *ir = f->resources.host.ir;
    unsigned mode = f->key->record.interpolation[word] & ~INTERPOLATE_CENTROID;
    int32_t row = record_row_offset(&f->key->record, word / 4);
    Value value = record_word(f, row, word % 4), at[2] = {f->relative[0], f->relative[1]};
    if (mode == INTERPOLATE_FLAT)
        return value;
    for (unsigned axis = 0; axis < 2 && (f->key->record.interpolation[word] & INTERPOLATE_CENTROID); axis++)
        at[axis] = centroid(f, axis);
    bool is_central = at[0] == f->relative[0];
    Value scale = mode != INTERPOLATE_SMOOTH ? ir_float(ir, 1) : is_central ? f->relative_w : relative_w(f, at);
    for (int axis = 0; axis < 2; axis++)
        value = ir_ffma(ir, ir_fmul(ir, at[axis], scale), record_word(f, row + 16 * (1 + axis), word % 4), value);
    return value;
}

/* MAX_SAMPLES stands for the centre. */
static Value depth_at(const FragmentHost *f, unsigned sample)
{
    Value plane[3];
    for (unsigned i = 0; i < 3; i++)
        plane[i] = record_word(f, 16, i);
    return sample_depth(f->resources.host.ir, &f->key->tests, plane, f->relative, sample);
}

static Value fragment_coordinate(const FragmentHost *f, unsigned component)
{
    Ir *ir = f->resources.host.ir;
    const ShaderInfo *info = shader_info(f->resources.shader);
    if (component == 2)
        return ir_saturate(ir, clamp_depth(ir, &f->key->tests, depth_at(f, MAX_SAMPLES)));
    if (component == 3)
        return ir_fmul(ir, relative_inverse_w(f, f->relative), record_word(f, 16, 3));
    Value whole = ir_i2f(ir, f->pixel[component]);
    if (component == 1 && info->origin_upper_left)
        whole = ir_fsub(ir, ir_fsub(ir, LOAD_FIELD(ir, f->constants, PixelConstants, height), ir_float(ir, 1)), whole);
    return ir_fadd(ir, whole, ir_float(ir, info->pixel_center_integer ? 0 : 0.5f));
}

static Value read_input(ShaderHost *host, Slot slot, unsigned vertex)
{
    (void)vertex;
    const FragmentHost *f = (FragmentHost *)host;
    const FragmentKey *key = f->key;
    Ir *ir = host->ir;
    if (slot >= SLOT_VARYING && slot < (Slot)(SLOT_VARYING + key->record.word_count))
        return interpolate(f, slot - SLOT_VARYING);
    if (slot >= SLOT_FRAG_COORD && slot < SLOT_FRONT_FACING)
        return fragment_coordinate(f, slot - SLOT_FRAG_COORD);
    if (slot == SLOT_FRONT_FACING)
        return ir_not(ir, faces_back(f));
    if (slot == SLOT_PRIMITIVE_ID)
        return key->primitive_id_word ? interpolate(f, key->primitive_id_word - 1U)
                                      : ir_and(ir, info_word(f), ir_int(ir, INFO_PRIMITIVE_ID));
    if (slot >= SLOT_POINT_COORD && key->point_coordinate_word)
        return interpolate(f, key->point_coordinate_word - 1U + slot - SLOT_POINT_COORD);
    return ir_int(ir, 0);
}

static void keep_output(ShaderHost *host, Slot slot, Value value)
{
    ir_set(host->ir, ((FragmentHost *)host)->outputs[slot - SLOT_FRAG_DEPTH], value);
}

static void discard(ShaderHost *host)
{
    ir_set(host->ir, ((FragmentHost *)host)->discarded, ir_bool(host->ir, true));
}

static void shade(FragmentHost *f)
{
    ShaderHost *host = &f->resources.host;
    host->input = read_input;
    host->output = keep_output;
    host->discard = discard;
    for (unsigned slot = SLOT_FRAG_DEPTH; slot < SLOT_COUNT; slot++)
        if (shader_usage(f->resources.shader)->writes[slot])
            f->outputs[slot - SLOT_FRAG_DEPTH] = ir_variable(host->ir, 0);
    shader_inline(f->resources.shader, host);
}

/* A colour with no alpha is opaque. */
static void output_color(const FragmentHost *f, Slot first, bool integer, Value color[4])
{
    Ir *ir = f->resources.host.ir;
    for (unsigned i = 0; i < 4; i++) {
        Variable output = f->outputs[first + i - SLOT_FRAG_DEPTH];
        color[i] = output ? ir_get(ir, output) : integer ? ir_int(ir, i == 3) : ir_float(ir, i == 3 ? 1 : 0);
        if (f->key->clamp_colors && !integer)
            color[i] = ir_saturate(ir, color[i]);
    }
    if (f->opacity && !integer && first != SLOT_SECOND_COLOR)
        color[3] = ir_fmul(ir, color[3], f->opacity);
}

static Value has_bit(Ir *ir, Value word, Value bit)
{
    return ir_sar(ir, ir_shl(ir, word, ir_andnot(ir, bit, ir_int(ir, 31))), ir_int(ir, 31));
}

static Value passes_stipple(const FragmentHost *f)
{
    Ir *ir = f->resources.host.ir;
    Value passes = ir_bool(ir, true);
    if (f->key->stipple_word) { /* the word is negative for anything but a line */
        Value distance = interpolate(f, f->key->stipple_word - 1U);
        Value step = ir_f2i(ir, ir_fdiv(ir, distance, LOAD_FIELD(ir, f->constants, PixelConstants, line_factor)));
        Value pattern = LOAD_FIELD(ir, f->constants, PixelConstants, line_pattern);
        passes =
            ir_or(ir, has_bit(ir, pattern, ir_and(ir, step, ir_int(ir, 15))), ir_fle(ir, distance, ir_float(ir, -1)));
    }
    if (f->key->polygon_stipple) {
        Value row_offsets = ir_shl(ir, ir_and(ir, f->pixel[1], ir_int(ir, 31)), ir_int(ir, 2));
        Value row = ir_gather(ir, f->constants, row_offsets, offsetof(PixelConstants, fixed.stipple));
        Value exempt = has_bit(ir, info_word(f), ir_int(ir, __builtin_ctz(INFO_NOT_POLYGON)));
        passes = ir_and(ir, passes, ir_or(ir, has_bit(ir, row, f->pixel[0]), exempt));
    }
    return passes;
}

/* Coverage falls from 1 to 0 over the last pixel of its reach. A sample counts where it would be over a half. */
static void follow_outline(FragmentHost *f)
{
    Ir *ir = f->resources.host.ir;
    bool by_sample = f->key->tests.spreads_samples;
    Value words[OUTLINE_WORDS], opacity = 0;
    for (unsigned i = 0; i < OUTLINE_WORDS; i++)
        words[i] = interpolate(f, f->key->outline_word - 1U + i);
    Value is_box = ir_flt(ir, ir_float(ir, 0), words[OUTLINE_REACH_ACROSS]);
    for (unsigned sample = 0; sample < f->key->tests.samples; sample++) {
        Value box = ir_float(ir, 1), square = ir_float(ir, 0);
        for (unsigned axis = 0; axis < 2; axis++) {
            Value at =
                ir_fadd(ir, words[axis], ir_float(ir, by_sample ? (float)sample_offset(sample, axis) / SUBPIXELS : 0));
            box = ir_fmul(ir, box, ir_saturate(ir, ir_fsub(ir, words[OUTLINE_REACH_ALONG + axis], ir_fabs(ir, at))));
            square = ir_ffma(ir, at, at, square);
        }
        Value disc = ir_saturate(ir, ir_fsub(ir, words[OUTLINE_REACH_ALONG], ir_fsqrt(ir, square)));
        opacity = ir_select(ir, is_box, box, disc);
        f->covered[sample] = ir_and(ir, f->covered[sample], ir_flt(ir, ir_float(ir, by_sample ? 0.5f : 0), opacity));
    }
    f->opacity = by_sample ? 0 : opacity;
}

/* OpenGL 3.3 compatibility, sections 4.1.3 to 4.1.6. */
static void run_late_tests(FragmentHost *f)
{
    Ir *ir = f->resources.host.ir;
    const FragmentKey *key = f->key;
    Value color[4], alive = ir_andnot(ir, ir_get(ir, f->discarded), passes_stipple(f));
    output_color(f, SLOT_COLOR, false, color);
    if (key->alpha_test) {
        Value alpha = key->alpha_to_one ? ir_float(ir, 1) : color[3];
        Value reference = LOAD_FIELD(ir, f->constants, PixelConstants, fixed.alpha_reference);
        alive = ir_and(ir, alive, compare_floats(ir, key->alpha_compare, alpha, reference));
    }

    for (unsigned sample = 0; sample < key->tests.samples; sample++) {
        Value covered = ir_and(ir, f->covered[sample], alive);
        if (key->alpha_to_coverage)
            covered = ir_and(ir, covered, ir_flt(ir, ir_float(ir, ((float)sample + 0.5f) / MAX_SAMPLES), color[3]));
        Value depth = f->outputs[0] ? ir_get(ir, f->outputs[0]) : depth_at(f, sample);
        f->covered[sample] = test_sample(ir, &key->tests, f->patches, faces_back(f), sample, depth, covered);
        if (key->reports_bits)
            report_lanes(ir, sample, f->covered[sample]);
    }
}

static void write_color(const FragmentHost *f, unsigned target)
{
    Ir *ir = f->resources.host.ir;
    const struct ColorKey *key = &f->key->color[target];
    bool integer = format_is_integer(&key->format);
    unsigned location = shader_info(f->resources.shader)->broadcasts_color ? 0 : target;
    unsigned samples = f->key->tests.samples, word_count = format_words(&key->format);
    BlendInputs inputs = {0};
    output_color(f, SLOT_COLOR + 4 * location, integer, inputs.color);
    output_color(f, SLOT_SECOND_COLOR, false, inputs.second);
    if (f->key->alpha_to_one && !integer)
        inputs.color[3] = inputs.second[3] = ir_float(ir, 1);
    for (int i = 0; i < 4; i++)
        inputs.constant[i] = LOAD_FIELD(ir, f->constants, PixelConstants, fixed.blend_color[i]);
    for (unsigned sample = 0; sample < samples; sample++) {
        Value words[4];
        for (unsigned i = 0; i < word_count && blend_reads_target(&key->blend); i++)
            inputs.target[i] = load_plane(ir, f->patches, plane_offset(key->plane + i, samples, sample));
        blend(ir, &key->blend, &key->format, &inputs, words);
        for (unsigned i = 0; i < word_count; i++)
            store_plane(ir, f->patches, plane_offset(key->plane + i, samples, sample), words[i], f->covered[sample]);
    }
}

static Value covers(const FragmentHost *f, unsigned sample)
{
    Ir *ir = f->resources.host.ir;
    bool by_blocks = f->patches.are_blocks;
    Value word =
        by_blocks && sample >= 2 ? PATCH_FIELD(ir, f->patches, more_coverage) : PATCH_FIELD(ir, f->patches, coverage);
    Value place = ir_and(ir, ir_lane(ir), ir_int(ir, by_blocks ? 15 : 3));
    return has_bit(ir, word, ir_iadd(ir, place, ir_int(ir, by_blocks ? sample % 2 * 16 : coverage_shift(sample))));
}

static void locate(FragmentHost *f)
{
    Ir *ir = f->resources.host.ir;
    f->constants = ir_argument(ir, PIXEL_CONSTANTS);
    f->patches = current_patches(ir, f->key->by_blocks);
    split_position(ir, patch_position(ir, f->patches), f->pixel);
    for (unsigned axis = 0; axis < 2; axis++)
        f->relative[axis] = ir_fsub(ir, ir_i2f(ir, f->pixel[axis]), record_word(f, 0, axis));
    f->relative_w = relative_w(f, f->relative);
    for (unsigned sample = 0; sample < f->key->tests.samples; sample++)
        f->covered[sample] = covers(f, sample);
}

void write_fragment_routine(Ir *ir, const void *variant)
{
    const Shader *shader = ((const ShaderVariant *)variant)->shader;
    const FragmentKey *key = ((const ShaderVariant *)variant)->key;
    FragmentHost f = {
        .resources = resource_host(ir, shader, key->samplers), .key = key, .discarded = ir_variable(ir, 0)};
    locate(&f);
    if (shader)
        shade(&f);
    if (key->outline_word)
        follow_outline(&f);
    run_late_tests(&f);
    for (unsigned target = 0; target < MAX_COLOR_TARGETS; target++)
        if (key->color[target].format.bytes)
            write_color(&f, target);
}
