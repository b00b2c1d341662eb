/* From a coordinate to the texels on one axis (GL 3.3, section 3.8.11 and table 3.19).
 *
 * Mirroring and repeating fold the coordinate, as a float, into the level. What is left is to clamp it, or to join
 * the level's two ends. Invariant: the last step is a mask or a clamp that holds for any bits, NaN included. */
#include "stages/sampling.h"

static Value size_of(Ir *ir, Value last)
{
    return ir_fadd(ir, ir_i2f(ir, last), ir_float(ir, 1));
}

static Value centre_of_texel(Ir *ir, Value u)
{
    return ir_fadd(ir, ir_ffloor(ir, u), ir_float(ir, 0.5F));
}

/* The coordinate in texels from the level's edge. Lanes that want the nearest texel move to its centre. */
static Value in_texels(const Lookup *lookup, Value last, unsigned axis)
{
    Ir *ir = lookup->ir;
    Wrap wrap = lookup->wrap[axis];
    Value u = lookup->coordinate[axis], offset = lookup->request->operands.offset[axis];
    if (lookup->normalized)
        u = ir_ffma(ir, u, ir_i2f(ir, last), u);
    if (offset)
        u = ir_fadd(ir, u, ir_i2f(ir, offset));
    if (wrap == WRAP_CLAMP)
        u = ir_fclamp(ir, u, ir_float(ir, 0), size_of(ir, last));
    if (lookup->nearest) {
        Value inside = wrap == WRAP_CLAMP ? ir_fmin(ir, u, ir_i2f(ir, last)) : u;
        return ir_select(ir, lookup->nearest, centre_of_texel(ir, inside), u);
    }
    bool mirrors = wrap == WRAP_MIRRORED_REPEAT || wrap == WRAP_MIRROR_CLAMP_TO_EDGE;
    return !lookup->linear && (mirrors || (offset && wrap == WRAP_REPEAT)) ? centre_of_texel(ir, u) : u;
}

static Value folded(const Lookup *lookup, Value last, unsigned axis)
{
    Ir *ir = lookup->ir;
    Value u = in_texels(lookup, last, axis), size = size_of(ir, last);
    bool plain = lookup->normalized && !lookup->request->operands.offset[axis];
    Value turns = plain ? lookup->coordinate[axis] : ir_fdiv(ir, u, size);
    switch (lookup->wrap[axis]) {
    case WRAP_REPEAT: return lookup->key->power_of_two[axis] ? u : ir_ffnma(ir, ir_ffloor(ir, turns), size, u);
    case WRAP_MIRRORED_REPEAT: {
        Value periods = ir_fround(ir, ir_fmul(ir, turns, ir_float(ir, 0.5F)));
        return ir_fabs(ir, ir_ffnma(ir, ir_fadd(ir, periods, periods), size, u));
    }
    case WRAP_MIRROR_CLAMP_TO_EDGE: return ir_fabs(ir, u);
    default: return u;
    }
}

static void place_tap(Ir *ir, Taps *taps, unsigned tap, Value index, Value last)
{
    taps->index[tap] = ir_umin(ir, index, last);
    taps->outside[tap] = ir_ine(ir, index, taps->index[tap]);
}

static Taps nearest_tap(const Lookup *lookup, Value last, unsigned axis)
{
    Ir *ir = lookup->ir;
    Wrap wrap = lookup->wrap[axis];
    Value u = folded(lookup, last, axis);
    Taps taps = {0};
    if (wrap == WRAP_CLAMP_TO_BORDER)
        place_tap(ir, &taps, 0, ir_f2i(ir, ir_ffloor(ir, u)), last);
    else if (wrap == WRAP_REPEAT && lookup->key->power_of_two[axis])
        taps.index[0] = ir_and(ir, ir_f2i(ir, ir_ffloor(ir, u)), last);
    else
        taps.index[0] = ir_umin(ir, ir_f2i(ir, ir_fmax(ir, u, ir_float(ir, 0))), last);
    return taps;
}

/* Whether folded() only scales the coordinate. */
static bool only_scales(const Lookup *lookup, unsigned axis)
{
    Wrap wrap = lookup->wrap[axis];
    return lookup->normalized && !lookup->nearest && !lookup->request->operands.offset[axis] &&
           (wrap == WRAP_CLAMP_TO_EDGE || wrap == WRAP_CLAMP_TO_BORDER || lookup->key->power_of_two[axis]);
}

/* As a float that is still to be rounded. */
static Value position_of(const Lookup *lookup, Value last, unsigned axis)
{
    Ir *ir = lookup->ir;
    Value one = ir_float(ir, FRACTION_ONE), half_back = ir_float(ir, -0.5F * FRACTION_ONE);
    if (only_scales(lookup, axis))
        return ir_ffma(ir, lookup->coordinate[axis], ir_ffma(ir, ir_i2f(ir, last), one, one), half_back);
    return ir_ffma(ir, folded(lookup, last, axis), one, half_back);
}

static Value clamped_position(const Lookup *lookup, Value last, unsigned axis, float margin)
{
    Ir *ir = lookup->ir;
    Value position = position_of(lookup, last, axis);
    Value highest = ir_ffma(ir, ir_i2f(ir, last), ir_float(ir, FRACTION_ONE), ir_float(ir, margin));
    return ir_f2i_round(ir, ir_fclamp(ir, position, ir_float(ir, 0 - margin), highest));
}

Value unwrapped_position(const Lookup *lookup, const Level *level, unsigned axis)
{
    return clamped_position(lookup, level->last[axis], axis, FRACTION_ONE);
}

static Taps repeating_taps(const Lookup *lookup, Value last, unsigned axis)
{
    Ir *ir = lookup->ir;
    bool masks = lookup->key->power_of_two[axis];
    Taps taps = {.position = ir_f2i_round(ir, position_of(lookup, last, axis))};
    Value first = ir_sar(ir, taps.position, ir_int(ir, FRACTION_BITS));
    taps.index[0] = masks ? ir_and(ir, first, last) : ir_umin(ir, first, last); /* -1 becomes the last */
    Value next = ir_iadd(ir, taps.index[0], ir_int(ir, 1));
    taps.index[1] = masks ? ir_and(ir, next, last) : ir_andnot(ir, ir_ieq(ir, taps.index[0], last), next);
    return taps;
}

static Taps bordered_taps(const Lookup *lookup, const Level *level, unsigned axis)
{
    Ir *ir = lookup->ir;
    Taps taps = {.position = unwrapped_position(lookup, level, axis)};
    Value first = ir_sar(ir, taps.position, ir_int(ir, FRACTION_BITS));
    place_tap(ir, &taps, 0, first, level->last[axis]);
    place_tap(ir, &taps, 1, ir_iadd(ir, first, ir_int(ir, 1)), level->last[axis]);
    return taps;
}

/* At the last texel the weight is 0, so whatever follows it in memory can serve as the second. */
static Taps edge_taps(const Lookup *lookup, Value last, unsigned axis)
{
    Ir *ir = lookup->ir;
    Taps taps = {.position = clamped_position(lookup, last, axis, 0)};
    taps.index[0] = ir_shr(ir, taps.position, ir_int(ir, FRACTION_BITS));
    taps.index[1] = ir_umin(ir, ir_iadd(ir, taps.index[0], ir_int(ir, 1)), last);
    return taps;
}

Taps find_taps(const Lookup *lookup, const Level *level, unsigned axis)
{
    if (!lookup->linear)
        return nearest_tap(lookup, level->last[axis], axis);
    switch (lookup->wrap[axis]) {
    case WRAP_REPEAT: return repeating_taps(lookup, level->last[axis], axis);
    case WRAP_CLAMP:
    case WRAP_CLAMP_TO_BORDER: return bordered_taps(lookup, level, axis);
    default: return edge_taps(lookup, level->last[axis], axis);
    }
}
