/* Texture lookups (GL 3.3, sections 3.8.11 to 3.8.17), as IR: from a shader's request to its four words. */
#include "stages/sampling.h"
#include "stages/texel.h"

static const struct {
    uint8_t axes;
    bool layered, multisample;
} targets[TEXTURE_TARGET_COUNT] = {
    [TEXTURE_1D] = {1, false, false},
    [TEXTURE_2D] = {2, false, false},
    [TEXTURE_3D] = {3, false, false},
    [TEXTURE_CUBE] = {2, false, false},
    [TEXTURE_RECTANGLE] = {2, false, false},
    [TEXTURE_1D_ARRAY] = {1, true, false},
    [TEXTURE_2D_ARRAY] = {2, true, false},
    [TEXTURE_BUFFER] = {1, false, false},
    [TEXTURE_2D_MULTISAMPLE] = {2, false, true},
    [TEXTURE_2D_MULTISAMPLE_ARRAY] = {2, true, true},
};

/* Sizes and fetches */

static void query_size(const Lookup *lookup, Value result[4])
{
    Ir *ir = lookup->ir;
    Value lod = lookup->request->operands.lod;
    Level base = load_level(lookup, 0, false);
    for (unsigned axis = 0; axis < lookup->axes; axis++) {
        Value size = ir_iadd(ir, base.last[axis], ir_int(ir, 1));
        result[axis] = lod ? ir_umax(ir, ir_shr(ir, size, lod), ir_int(ir, 1)) : size;
    }
    if (targets[lookup->request->target].layered)
        result[lookup->axes] = ir_iadd(ir, base.last[2], ir_int(ir, 1));
}

static Value bounded(Ir *ir, Value index, Value last, Value *inside)
{
    Value clamped = ir_umin(ir, index, last);
    *inside = ir_and(ir, *inside, ir_ieq(ir, clamped, index));
    return clamped;
}

/* A texel that does not exist has no bits set. */
static void fetch(const Lookup *lookup, Value rgba[4])
{
    Ir *ir = lookup->ir;
    const struct SampleOperands *operands = &lookup->request->operands;
    const Format *format = &lookup->key->format;
    bool multisample = targets[lookup->request->target].multisample;
    Value inside = ir_bool(ir, true), level_index = 0, index[3] = {0};
    if (operands->lod && !multisample)
        level_index = bounded(ir, operands->lod,
                              lookup->key->has_levels ? LOOKUP_LOAD(lookup, last_level) : ir_int(ir, 0), &inside);
    Level level = load_level(lookup, lookup->key->has_levels ? level_index : 0, false);
    for (unsigned axis = 0; axis < lookup->axes; axis++) {
        Value wanted = operands->coordinate[axis];
        if (operands->offset[axis])
            wanted = ir_iadd(ir, wanted, operands->offset[axis]);
        index[axis] = bounded(ir, wanted, level.last[axis], &inside);
    }
    if (targets[lookup->request->target].layered)
        index[2] = bounded(ir, operands->coordinate[lookup->axes], level.last[2], &inside);
    Value address = texel_address(lookup, &level, index), words[MAX_TEXEL_WORDS];
    if (operands->lod && multisample)
        address = ir_iadd(ir, address, ir_imul(ir, ir_umin(ir, operands->lod, level.last_sample), level.sample_stride));
    texel_gather(ir, format, lookup->texels, address, words);
    for (unsigned word = 0; word < format_words(format); word++)
        words[word] = ir_and(ir, words[word], inside);
    texel_unpack(ir, format, words, rgba);
}

/* Filtered lookups */

static Color sample_level(const Lookup *lookup, Value index, bool per_quad)
{
    Level level = load_level(lookup, index, per_quad);
    if (lookup->request->target == TEXTURE_CUBE && lookup->key->seamless && lookup->linear)
        return filter_across_faces(lookup, &level);
    Footprint footprint = find_footprint(lookup, &level);
    return filter_footprint(lookup, &footprint);
}

static Color sample_levels(const Lookup *lookup, const Detail *detail)
{
    Ir *ir = lookup->ir;
    if (lookup->key->mipmap == FILTER_NONE)
        return sample_level(lookup, 0, false);
    Value shift = ir_int(ir, FRACTION_BITS);
    Value lod = ir_iclamp(ir, detail->lod, ir_int(ir, 0), ir_shl(ir, LOOKUP_LOAD(lookup, last_level), shift));
    if (lookup->key->mipmap == FILTER_NEAREST)
        return sample_level(lookup, ir_shr(ir, ir_iadd(ir, lod, ir_int(ir, FRACTION_ONE / 2 - 1)), shift),
                            detail->per_quad);

    Value index = ir_shr(ir, lod, shift), next = ir_iadd(ir, index, ir_int(ir, 1));
    Weight weight = weight_at(lookup, lod);
    Color fine = sample_level(lookup, index, detail->per_quad);
    if (lookup->key->has_twins) { /* written out here, the next level's footprint is shared with their branches */
        Level level = load_level(lookup, next, detail->per_quad);
        find_footprint(lookup, &level);
    }
    ColorVariable result = color_variable(lookup, fine);
    ir_if(ir, ir_any(ir, weight.is_nonzero));
    color_set(ir, &result, mix_colors(lookup, fine, sample_level(lookup, next, detail->per_quad), weight));
    ir_end_if(ir);
    return color_get(ir, &result);
}

/* The mean of probes spread evenly along the footprint's longer axis (EXT_texture_filter_anisotropic). */
static void sample_along_line(const Lookup *lookup, const Detail *detail, Value rgba[4])
{
    Ir *ir = lookup->ir;
    Value one = ir_float(ir, 1), share = ir_fdiv(ir, one, detail->probes);
    Variable sums[4];
    for (unsigned component = 0; component < 4; component++)
        sums[component] = ir_variable(ir, 0);

    Block done = ir_block(ir);
    Variable counter = ir_variable(ir, ir_float(ir, 0.5F));
    ir_loop(ir);
    Value middle = ir_get(ir, counter), wanted = ir_flt(ir, middle, detail->probes), probed[4];
    ir_break_if(ir, ir_not(ir, ir_any(ir, wanted)), done);
    Lookup probe = *lookup;
    Value along = ir_ffms(ir, middle, share, ir_float(ir, 0.5F));
    for (unsigned axis = 0; axis < 2; axis++)
        probe.coordinate[axis] = ir_ffma(ir, along, detail->line[axis], lookup->coordinate[axis]);
    color_to_rgba(lookup, sample_levels(&probe, detail), probed);
    for (unsigned component = 0; component < 4; component++) {
        Value sum = ir_get(ir, sums[component]);
        ir_set(ir, sums[component], ir_select(ir, wanted, ir_fadd(ir, sum, probed[component]), sum));
    }
    ir_set(ir, counter, ir_fadd(ir, middle, one));
    ir_end_loop(ir);
    ir_end_block(ir);

    for (unsigned component = 0; component < 4; component++)
        rgba[component] = ir_fdiv(ir, ir_get(ir, sums[component]), detail->probes);
}

/* A fixed-point depth is compared as an integer, after the reference is rounded as a stored depth would be. */
static void choose_arithmetic(Lookup *lookup)
{
    const SamplerKey *key = lookup->key;
    Value reference = lookup->request->operands.reference;
    lookup->linear = key->magnify == FILTER_LINEAR || key->minify == FILTER_LINEAR;
    if (key->compares && reference) {
        bool fixed_point = key->format.encoding == ENCODING_UNORM;
        lookup->arithmetic = IN_COMPARISONS;
        lookup->reference = fixed_point ? texel_to_unorm(lookup->ir, reference, key->format.bits[0]) : reference;
    } else if (format_is_linear_bytes(&key->format) && (lookup->linear || key->mipmap == FILTER_LINEAR)) {
        lookup->arithmetic = IN_PAIRS;
    }
}

static void sample_filtered(Lookup *lookup, Value rgba[4])
{
    Ir *ir = lookup->ir;
    const SamplerKey *key = lookup->key;
    const SampleRequest *request = lookup->request;
    bool cube = request->target == TEXTURE_CUBE, needs_detail = key->mipmap || key->magnify != key->minify;
    bool needs_gradients = needs_detail && (request->kind == SAMPLE_GRADIENT ||
                                            (request->kind == SAMPLE_IMPLICIT && (cube || key->anisotropic)));
    choose_arithmetic(lookup);
    memcpy(lookup->wrap, key->wrap, sizeof lookup->wrap);
    memcpy(lookup->coordinate, request->operands.coordinate, sizeof lookup->coordinate);
    if (targets[request->target].layered)
        lookup->layer = ir_f2i(ir, ir_fclamp(ir, ir_fadd(ir, lookup->coordinate[lookup->axes], ir_float(ir, 0.5F)),
                                             ir_float(ir, 0), ir_float(ir, MAX_IMAGE_SIZE)));

    Gradients gradients;
    if (needs_gradients)
        gradients = request_gradients(lookup, cube ? 3 : lookup->axes);
    if (cube)
        project_onto_cube(lookup, needs_gradients ? &gradients : NULL);
    Detail detail = {0};
    if (needs_detail)
        detail = choose_detail(lookup, needs_gradients ? &gradients : NULL);
    if (key->magnify != key->minify)
        lookup->nearest = compare_integers(ir, key->minify == FILTER_NEAREST ? COMPARE_GREATER : COMPARE_LEQUAL,
                                           detail.lod, ir_int(ir, 0));
    if (detail.probes)
        sample_along_line(lookup, &detail, rgba);
    else
        color_to_rgba(lookup, sample_levels(lookup, &detail), rgba);
}

void sample_texture(Ir *ir, const SamplerKey *key, Value pointer, int32_t offset, const SampleRequest *request,
                    Value result[4])
{
    for (unsigned component = 0; component < 4; component++)
        result[component] = ir_int(ir, 0);
    if (!key->format.bytes) {
        if (request->kind != SAMPLE_SIZE)
            result[3] = texel_select(ir, SWIZZLE_ONE, result, request->type != SAMPLE_FLOAT);
        return;
    }
    Lookup lookup = {.ir = ir,
                     .key = key,
                     .request = request,
                     .data = pointer,
                     .data_offset = offset - key->after_first_twin * (int32_t)sizeof(SamplerData),
                     .texels = ir_load_pointer(ir, pointer, offset + (int32_t)offsetof(SamplerData, texels)),
                     .axes = targets[request->target].axes,
                     .normalized = request->target != TEXTURE_RECTANGLE};
    if (request->kind == SAMPLE_SIZE) {
        query_size(&lookup, result);
        return;
    }
    Value rgba[4];
    if (request->kind == SAMPLE_FETCH)
        fetch(&lookup, rgba);
    else
        sample_filtered(&lookup, rgba);
    for (unsigned component = 0; component < 4; component++)
        result[component] = texel_select(ir, key->swizzle[component], rgba, format_is_integer(&key->format));
}
