/* The level of detail (GL 3.3, section 3.8.11), and finding a level's layout.
 *
 * Invariant: a lane's level depends on its own quad at most. */
#include "stages/sampling.h"

Level load_level(const Lookup *lookup, Value index, bool per_quad)
{
    enum { WORDS = sizeof(SamplerLevel) / sizeof(uint32_t) };
    static_assert(offsetof(Level, is_base) == WORDS * sizeof(Value) && WORDS == 8, "a level is two rows of four words");
    Ir *ir = lookup->ir;
    int32_t table = lookup->data_offset + (int32_t)offsetof(SamplerData, level);
    Value words[WORDS], offsets = index ? ir_shl(ir, index, ir_int(ir, 5)) : 0;
    for (int32_t first = 0; first < WORDS; first += 4) {
        if (!index) {
            for (int32_t word = first; word < first + 4; word++)
                words[word] = word ? ir_load(ir, lookup->data, table + 4 * word) : ir_int(ir, 0);
        } else if (per_quad) {
            Value row = ir_load_row(ir, MEMORY_FIXED, lookup->data, offsets, 0, table + 4 * first);
            for (unsigned lane = 0; lane < 4; lane++)
                words[first + lane] = ir_quad_lane(ir, row, lane);
        } else {
            ir_gather_words(ir, MEMORY_FIXED, lookup->data, offsets, table + 4 * first, 4, words + first);
        }
    }
    Level level = {.is_base = !index};
    memcpy(&level, words, sizeof words);
    return level;
}

Gradients request_gradients(const Lookup *lookup, unsigned axes)
{
    const struct SampleOperands *operands = &lookup->request->operands;
    bool given = lookup->request->kind == SAMPLE_GRADIENT;
    Gradients gradients = {0};
    for (unsigned axis = 0; axis < axes; axis++) {
        gradients.along[0][axis] = given ? operands->ddx[axis] : ir_ddx(lookup->ir, operands->coordinate[axis]);
        gradients.along[1][axis] = given ? operands->ddy[axis] : ir_ddy(lookup->ir, operands->coordinate[axis]);
    }
    return gradients;
}

/* How many texels of the base level one unit of a coordinate spans. */
static Value texels_per_unit(const Lookup *lookup, unsigned axis)
{
    Ir *ir = lookup->ir;
    if (!lookup->normalized || axis >= lookup->axes)
        return ir_float(ir, 1);
    return ir_i2f(ir, ir_iadd(ir, load_level(lookup, 0, false).last[axis], ir_int(ir, 1)));
}

static Value squared_length(const Lookup *lookup, const Value gradient[3])
{
    Ir *ir = lookup->ir;
    Value sum = 0;
    for (unsigned axis = 0; axis < lookup->axes; axis++) {
        Value texels = ir_fmul(ir, gradient[axis], texels_per_unit(lookup, axis));
        sum = sum ? ir_ffma(ir, texels, texels, sum) : ir_fmul(ir, texels, texels);
    }
    return sum;
}

/* The squared length of the longer side of a quad's footprint. The quad's four lanes share the work: they hold
 * ds/dx, ds/dy, dt/dx and dt/dy. */
static Value quad_footprint(const Lookup *lookup)
{
    Ir *ir = lookup->ir;
    Value sum = 0;
    for (unsigned axis = 0; axis < lookup->axes; axis += 2) {
        Value s = lookup->coordinate[axis],
              t = axis + 1 < lookup->axes ? lookup->coordinate[axis + 1] : ir_float(ir, 0);
        Value s_size = texels_per_unit(lookup, axis), t_size = texels_per_unit(lookup, axis + 1);
        Value neighbours = ir_shuffle(ir, s, t, 1, 2, 1, 2);
        Value steps = ir_fsub(ir, neighbours, ir_shuffle(ir, s, t, 0, 0, 0, 0));
        Value texels = ir_fmul(ir, steps, ir_shuffle(ir, s_size, t_size, 0, 0, 0, 0));
        sum = sum ? ir_ffma(ir, texels, texels, sum) : ir_fmul(ir, texels, texels);
    }
    sum = ir_fadd(ir, sum, ir_shuffle(ir, sum, sum, 2, 3, 0, 1));
    return ir_fmax(ir, sum, ir_shuffle(ir, sum, sum, 1, 0, 3, 2));
}

/* Shortens the footprint by the number of probes that will cover it. */
static Value split_footprint(const Lookup *lookup, const Gradients *gradients, const Value squared[2], Detail *detail)
{
    Ir *ir = lookup->ir;
    Value one = ir_float(ir, 1), x_is_longer = ir_flt(ir, squared[1], squared[0]);
    Value longer = ir_fmax(ir, squared[0], squared[1]), shorter = ir_fmin(ir, squared[0], squared[1]);
    Value ratio = ir_fsqrt(ir, ir_fdiv(ir, longer, ir_fmax(ir, shorter, one)));
    ratio = ir_fclamp(ir, ratio, one, LOOKUP_LOAD(lookup, max_anisotropy));
    detail->probes = ir_fceil(ir, ir_fsub(ir, ratio, ir_float(ir, 0.1F)));
    for (unsigned axis = 0; axis < 2; axis++) {
        Value line = ir_select(ir, x_is_longer, gradients->along[0][axis], gradients->along[1][axis]);
        detail->line[axis] = ir_and(ir, line, ir_flt(ir, one, detail->probes));
    }
    return ir_fdiv(ir, longer, ir_fmul(ir, ratio, ratio));
}

static Value gradient_footprint(const Lookup *lookup, const Gradients *gradients, Detail *detail)
{
    Value squared[2];
    for (unsigned direction = 0; direction < 2; direction++)
        squared[direction] = squared_length(lookup, gradients->along[direction]);
    if (lookup->key->anisotropic && lookup->axes == 2 && lookup->request->target != TEXTURE_CUBE)
        return split_footprint(lookup, gradients, squared, detail);
    return ir_fmax(lookup->ir, squared[0], squared[1]);
}

/* A float's bits are its logarithm, with straight lines between the powers of two. Taking that of the length's
 * fourth power quarters the error, to at most 0.022 of a level. */
static Value logarithm_of_root(Ir *ir, Value square)
{
    Value bits = ir_fmin(ir, ir_fmul(ir, square, square), ir_float(ir, 0x1p127F));
    return ir_sar(ir, ir_isub(ir, bits, ir_float(ir, 1)), ir_int(ir, 25 - FRACTION_BITS));
}

static Value to_fixed_lod(Ir *ir, Value lod)
{
    Value scaled = ir_fmul(ir, lod, ir_float(ir, FRACTION_ONE));
    return ir_f2i_round(ir, ir_fclamp(ir, scaled, ir_float(ir, -0x1p20F), ir_float(ir, 0x1p20F)));
}

Detail choose_detail(const Lookup *lookup, const Gradients *gradients)
{
    Ir *ir = lookup->ir;
    const SampleRequest *request = lookup->request;
    Detail detail = {.lod = ir_int(ir, 0)};
    if (request->kind != SAMPLE_LOD) {
        Value square = gradients ? gradient_footprint(lookup, gradients, &detail) : quad_footprint(lookup);
        detail.lod = logarithm_of_root(ir, square);
        detail.per_quad = request->kind == SAMPLE_IMPLICIT;
        if (gradients && detail.per_quad)
            detail.lod = ir_quad_lane(ir, detail.lod, 0);
    }
    if (request->operands.lod) {
        uint32_t bits;
        detail.lod = ir_iadd(ir, detail.lod, to_fixed_lod(ir, request->operands.lod));
        detail.per_quad &= ir_constant(ir, request->operands.lod, &bits);
    }
    if (lookup->key->adjusts_lod) {
        Value biased = ir_iadd(ir, detail.lod, LOOKUP_LOAD(lookup, lod_bias)), least = LOOKUP_LOAD(lookup, min_lod);
        detail.lod = ir_iclamp(ir, biased, least, LOOKUP_LOAD(lookup, max_lod));
    }
    return detail;
}
