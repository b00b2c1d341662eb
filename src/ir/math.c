/* Functions built from the basic operations, so that they give the same bits on every back end.
 *
 * The polynomials are minimax fits, and their errors are those of the fit, before rounding. */
#include <math.h>

#include "ir/ir.h"

#define SIGN 0x80000000U

Value ir_not(Ir *ir, Value a)
{
    return ir_xor(ir, a, ir_bool(ir, true));
}

Value ir_ine(Ir *ir, Value a, Value b)
{
    return ir_not(ir, ir_ieq(ir, a, b));
}

Value ir_ilt(Ir *ir, Value a, Value b)
{
    return ir_igt(ir, b, a);
}

Value ir_ile(Ir *ir, Value a, Value b)
{
    return ir_not(ir, ir_igt(ir, a, b));
}

Value ir_ult(Ir *ir, Value a, Value b)
{
    return ir_not(ir, ir_ule(ir, b, a));
}

Value ir_ule(Ir *ir, Value a, Value b)
{
    return ir_ieq(ir, ir_umin(ir, a, b), a);
}

Value ir_ineg(Ir *ir, Value a)
{
    return ir_isub(ir, ir_int(ir, 0), a);
}

Value ir_iclamp(Ir *ir, Value a, Value low, Value high)
{
    return ir_imin(ir, ir_imax(ir, a, low), high);
}

Value ir_u2f(Ir *ir, Value a)
{
    Value high = ir_i2f(ir, ir_shr(ir, a, ir_int(ir, 16))), low = ir_i2f(ir, ir_and(ir, a, ir_int(ir, 0xffff)));
    return ir_ffma(ir, high, ir_float(ir, 65536), low);
}

/* From 2^31 on, f2i gives just the top bit, and the rest comes from the excess. */
Value ir_f2u(Ir *ir, Value a)
{
    Value excess = ir_fmax(ir, ir_fsub(ir, a, ir_float(ir, 0x1p31f)), ir_float(ir, 0));
    return ir_or(ir, ir_f2i(ir, a), ir_f2i(ir, excess));
}

/* Multiplies by a 33-bit reciprocal, whose top bit is added without overflow. */
static Value divide_by_constant(Ir *ir, Value a, uint32_t divisor)
{
    if (is_power_of_two(divisor))
        return ir_shr(ir, a, ir_int(ir, (uint32_t)__builtin_ctz(divisor)));
    unsigned bits = 32 - (unsigned)__builtin_clz(divisor);
    Value high = ir_umulhi(ir, a, ir_int(ir, (uint32_t)((((1ULL << bits) - divisor) << 32) / divisor + 1)));
    return ir_shr(ir, ir_iadd(ir, ir_shr(ir, ir_isub(ir, a, high), ir_int(ir, 1)), high), ir_int(ir, bits - 1));
}

/* No vector unit divides integers. An estimate from below leaves a remainder under b + 2^13; a second leaves one
 * under 2b. */
Value ir_udiv(Ir *ir, Value a, Value b)
{
    uint32_t constant;
    if (ir_constant(ir, b, &constant) && constant)
        return divide_by_constant(ir, a, constant);
    Value inverse = ir_fdiv(ir, ir_float(ir, 1 - 0x1p-21f), ir_u2f(ir, b));
    Value first = ir_f2u(ir, ir_fmul(ir, ir_u2f(ir, a), inverse));
    Value rest = ir_isub(ir, a, ir_imul(ir, first, b));
    Value second = ir_f2i(ir, ir_fmul(ir, ir_u2f(ir, rest), inverse));
    rest = ir_isub(ir, rest, ir_imul(ir, second, b));
    Value quotient = ir_isub(ir, ir_iadd(ir, first, second), ir_ule(ir, b, rest));
    return ir_or(ir, quotient, ir_ieq(ir, b, ir_int(ir, 0)));
}

Value ir_urem(Ir *ir, Value a, Value b)
{
    return ir_isub(ir, a, ir_imul(ir, ir_udiv(ir, a, b), b));
}

Value ir_idiv(Ir *ir, Value a, Value b)
{
    Value negative = ir_sar(ir, ir_xor(ir, a, b), ir_int(ir, 31));
    Value magnitude = ir_udiv(ir, ir_iabs(ir, a), ir_iabs(ir, b));
    return ir_isub(ir, ir_xor(ir, magnitude, negative), negative);
}

Value ir_irem(Ir *ir, Value a, Value b)
{
    return ir_isub(ir, a, ir_imul(ir, ir_idiv(ir, a, b), b));
}

Value ir_fneg(Ir *ir, Value a)
{
    return ir_xor(ir, a, ir_int(ir, SIGN));
}

Value ir_fabs(Ir *ir, Value a)
{
    return ir_and(ir, a, ir_int(ir, ~SIGN));
}

Value ir_fclamp(Ir *ir, Value a, Value low, Value high)
{
    return ir_fmin(ir, ir_fmax(ir, a, low), high);
}

Value ir_saturate(Ir *ir, Value a)
{
    return ir_fclamp(ir, a, ir_float(ir, 0), ir_float(ir, 1));
}

Value ir_fract(Ir *ir, Value a)
{
    return ir_fsub(ir, a, ir_ffloor(ir, a));
}

Value ir_lerp(Ir *ir, Value from, Value to, Value weight)
{
    return ir_ffma(ir, weight, ir_fsub(ir, to, from), from);
}

Value ir_canonical(Ir *ir, Value a)
{
    return ir_select(ir, ir_feq(ir, a, a), a, ir_int(ir, 0x7fc00000));
}

Value ir_rsqrt(Ir *ir, Value a)
{
    return ir_fdiv(ir, ir_float(ir, 1), ir_fsqrt(ir, a));
}

Value ir_polynomial(Ir *ir, Value x, const float *coefficients, size_t count)
{
    Value sum = ir_float(ir, coefficients[--count]);
    while (count)
        sum = ir_ffma(ir, sum, x, ir_float(ir, coefficients[--count]));
    return sum;
}

/* A clamp that lets NaN through. */
static Value bounded(Ir *ir, Value x, float low, float high)
{
    return ir_fmin(ir, ir_float(ir, high), ir_fmax(ir, ir_float(ir, low), x));
}

/* sin(x - turns * pi), negated for an odd `parity`. Relative error 6e-9 within a quarter turn. */
static Value reduced_sine(Ir *ir, Value x, Value turns, Value parity)
{
    static const float odd_powers[] = {-0.166666596f, 0.00833306625f, -0.000198096033f, 2.60578138e-06f};
    const float pi_high = (float)M_PI, pi_low = (float)(M_PI - (double)(float)M_PI);
    Value r = ir_ffnma(ir, turns, ir_float(ir, pi_low), ir_ffnma(ir, turns, ir_float(ir, pi_high), x));
    Value square = ir_fmul(ir, r, r);
    Value sine = ir_ffma(ir, ir_fmul(ir, r, square), ir_polynomial(ir, square, odd_powers, COUNT(odd_powers)), r);
    return ir_xor(ir, bounded(ir, sine, -1, 1), ir_shl(ir, ir_f2i(ir, parity), ir_int(ir, 31)));
}

Value ir_sin(Ir *ir, Value a)
{
    Value turns = ir_fround(ir, ir_fmul(ir, a, ir_float(ir, (float)M_1_PI)));
    return reduced_sine(ir, a, turns, turns);
}

Value ir_cos(Ir *ir, Value a)
{
    Value whole = ir_fceil(ir, ir_fmul(ir, a, ir_float(ir, (float)M_1_PI)));
    return reduced_sine(ir, a, ir_fsub(ir, whole, ir_float(ir, 0.5f)), whole);
}

/* Relative error 8e-8; exact at whole numbers. */
Value ir_exp2(Ir *ir, Value a)
{
    static const float powers[] = {1, 0.693151312f, 0.240164449f, 0.0557999156f, 0.00901702778f, 0.00186713098f};
    Value x = bounded(ir, a, -127, 128), whole = ir_ffloor(ir, x);
    Value scale = ir_f2i(ir, ir_ffma(ir, whole, ir_float(ir, 0x1p23f), ir_float(ir, 127 * 0x1p23f)));
    return ir_fmul(ir, ir_polynomial(ir, ir_fsub(ir, x, whole), powers, COUNT(powers)), scale);
}

/* Absolute error 5e-8; exact at powers of two. Infinity gives 128. */
static Value finite_log2(Ir *ir, Value a)
{
    static const float powers[] = {1.44269477f,  -0.72135715f,  0.480939436f, -0.360087184f,
                                   0.286707672f, -0.250069607f, 0.23688894f,  -0.145741011f};
    Value above_root_half = ir_isub(ir, a, ir_float(ir, (float)M_SQRT1_2));
    Value exponent = ir_i2f(ir, ir_sar(ir, above_root_half, ir_int(ir, 23)));
    Value mantissa = ir_isub(ir, a, ir_and(ir, above_root_half, ir_int(ir, 0xff800000)));
    Value x = ir_fsub(ir, mantissa, ir_float(ir, 1));
    Value logarithm = ir_ffma(ir, x, ir_polynomial(ir, x, powers, COUNT(powers)), exponent);
    Value zero = ir_float(ir, 0), undefined = ir_or(ir, ir_fne(ir, a, zero), ir_float(ir, -INFINITY));
    return ir_select(ir, ir_flt(ir, zero, a), logarithm, undefined);
}

Value ir_log2(Ir *ir, Value a)
{
    return ir_select(ir, ir_feq(ir, a, ir_float(ir, INFINITY)), a, finite_log2(ir, a));
}

static Value whole_power(Ir *ir, Value base, unsigned exponent)
{
    Value power = ir_float(ir, 1);
    for (; exponent; exponent >>= 1, base = ir_fmul(ir, base, base))
        if (exponent & 1)
            power = ir_fmul(ir, power, base);
    return power;
}

Value ir_pow(Ir *ir, Value base, Value exponent)
{
    enum { LARGEST_BY_SQUARING = 256 };
    uint32_t bits;
    if (ir_constant(ir, exponent, &bits)) {
        float constant = bits_float(bits);
        if (constant >= 0 && constant <= LARGEST_BY_SQUARING && constant == truncf(constant))
            return whole_power(ir, base, (unsigned)constant);
        if (constant == 0.5f)
            return ir_fsqrt(ir, base);
    }
    return ir_exp2(ir, ir_fmul(ir, finite_log2(ir, base), exponent));
}
