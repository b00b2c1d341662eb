/* Built-in functions, written once: for shaders as they run and for constant expressions alike. */
#include "glsl/formulas.h"

#include <math.h>

#define SIGN_BIT 0x80000000U

static Value scaled(Ir *ir, Value x, double factor)
{
    return ir_fmul(ir, x, ir_float(ir, (float)factor));
}

static Value with_sign_of(Ir *ir, Value magnitude, Value x)
{
    return ir_xor(ir, magnitude, ir_and(ir, x, ir_int(ir, SIGN_BIT)));
}

Value formula_same(Ir *ir, Value x)
{
    (void)ir;
    return x;
}

Value formula_radians(Ir *ir, Value x)
{
    return scaled(ir, x, M_PI / 180);
}

Value formula_degrees(Ir *ir, Value x)
{
    return scaled(ir, x, 180 / M_PI);
}

Value formula_tan(Ir *ir, Value x)
{
    Value sine = ir_sin(ir, x);
    return ir_fdiv(ir, sine, ir_cos(ir, x));
}

/* The angle of (x, y) in the first quadrant. The series is Abramowitz and Stegun's 4.4.49, with an error of 2e-8. */
static Value first_quadrant_angle(Ir *ir, Value y, Value x)
{
    static const float even_powers[] = {0.0028662257f,  -0.0161657367f, 0.0429096138f,
                                        -0.0752896400f, 0.1065626393f,  -0.1420889944f,
                                        0.1999355085f,  -0.3333314528f, 1};
    Value larger = ir_fmax(ir, ir_fmax(ir, x, y), ir_float(ir, 0x1p-126f));
    Value ratio = ir_fdiv(ir, ir_fmin(ir, x, y), larger), square = ir_fmul(ir, ratio, ratio);
    Value sum = ir_float(ir, even_powers[0]);
    for (size_t i = 1; i < COUNT(even_powers); i++)
        sum = ir_ffma(ir, sum, square, ir_float(ir, even_powers[i]));
    Value angle = ir_fmul(ir, sum, ratio), steep = ir_flt(ir, x, y);
    return ir_select(ir, steep, ir_fsub(ir, ir_float(ir, (float)M_PI_2), angle), angle);
}

Value formula_atan2(Ir *ir, Value y, Value x)
{
    Value rise = ir_fabs(ir, y), angle = first_quadrant_angle(ir, rise, ir_fabs(ir, x));
    Value leftward = ir_flt(ir, x, ir_float(ir, 0));
    return with_sign_of(ir, ir_select(ir, leftward, ir_fsub(ir, ir_float(ir, (float)M_PI), angle), angle), y);
}

Value formula_atan(Ir *ir, Value x)
{
    return formula_atan2(ir, x, ir_float(ir, 1));
}

/* sqrt(1 - x * x). Rounding often takes a cosine just past 1, which gives 0 here rather than NaN. */
static Value other_side(Ir *ir, Value x)
{
    return ir_fsqrt(ir, ir_fmax(ir, ir_ffnma(ir, x, x, ir_float(ir, 1)), ir_float(ir, 0)));
}

Value formula_asin(Ir *ir, Value x)
{
    Value run = other_side(ir, x);
    return with_sign_of(ir, first_quadrant_angle(ir, ir_fabs(ir, x), run), x);
}

Value formula_acos(Ir *ir, Value x)
{
    return formula_atan2(ir, other_side(ir, x), x);
}

Value formula_exp(Ir *ir, Value x)
{
    return ir_exp2(ir, scaled(ir, x, M_LOG2E));
}

Value formula_log(Ir *ir, Value x)
{
    return scaled(ir, ir_log2(ir, x), M_LN2);
}

Value formula_sinh(Ir *ir, Value x)
{
    Value rising = formula_exp(ir, x);
    return scaled(ir, ir_fsub(ir, rising, formula_exp(ir, ir_fneg(ir, x))), 0.5);
}

Value formula_cosh(Ir *ir, Value x)
{
    Value rising = formula_exp(ir, x);
    return scaled(ir, ir_fadd(ir, rising, formula_exp(ir, ir_fneg(ir, x))), 0.5);
}

/* From the exponential that cannot overflow. */
Value formula_tanh(Ir *ir, Value x)
{
    Value one = ir_float(ir, 1), falling = ir_exp2(ir, scaled(ir, ir_fabs(ir, x), -2 * M_LOG2E));
    Value difference = ir_fsub(ir, one, falling);
    return with_sign_of(ir, ir_fdiv(ir, difference, ir_fadd(ir, one, falling)), x);
}

Value formula_asinh(Ir *ir, Value x)
{
    Value root = ir_fsqrt(ir, ir_ffma(ir, x, x, ir_float(ir, 1)));
    return with_sign_of(ir, formula_log(ir, ir_fadd(ir, ir_fabs(ir, x), root)), x);
}

Value formula_acosh(Ir *ir, Value x)
{
    return formula_log(ir, ir_fadd(ir, x, ir_fsqrt(ir, ir_ffms(ir, x, x, ir_float(ir, 1)))));
}

Value formula_atanh(Ir *ir, Value x)
{
    Value one = ir_float(ir, 1), sum = ir_fadd(ir, one, x);
    return scaled(ir, ir_log2(ir, ir_fdiv(ir, sum, ir_fsub(ir, one, x))), M_LN2 / 2);
}

Value formula_sign(Ir *ir, Value x)
{
    Value nonzero = ir_fne(ir, x, ir_float(ir, 0));
    return ir_and(ir, nonzero, with_sign_of(ir, ir_float(ir, 1), x));
}

Value formula_integer_sign(Ir *ir, Value x)
{
    return ir_iclamp(ir, x, ir_int(ir, UINT32_MAX), ir_int(ir, 1));
}

Value formula_isnan(Ir *ir, Value x)
{
    return ir_fne(ir, x, x);
}

Value formula_isinf(Ir *ir, Value x)
{
    return ir_feq(ir, ir_fabs(ir, x), ir_float(ir, INFINITY));
}

Value formula_fwidth(Ir *ir, Value x)
{
    Value across = ir_fabs(ir, ir_ddx(ir, x));
    return ir_fadd(ir, across, ir_fabs(ir, ir_ddy(ir, x)));
}

/* Programs rely on min and max to give the operand that is not NaN. The IR's give their second, so that is made a
 * number first, which is free for a constant or a uniform. */
static Value choose_number(Ir *ir, BinaryFormula *choose, Value x, Value y, float never_chosen)
{
    uint32_t bits;
    bool swaps = ir_constant(ir, x, &bits);
    return choose(ir, swaps ? y : x, choose(ir, swaps ? x : y, ir_float(ir, never_chosen)));
}

Value formula_min(Ir *ir, Value x, Value y)
{
    return choose_number(ir, ir_fmin, x, y, INFINITY);
}

Value formula_max(Ir *ir, Value x, Value y)
{
    return choose_number(ir, ir_fmax, x, y, -INFINITY);
}

/* A true division, so that exact multiples give 0. The product is rounded, since a fused one can be a little more
 * than x, and would give a negative remainder. */
Value formula_mod(Ir *ir, Value x, Value y)
{
    return ir_fsub(ir, x, ir_fmul(ir, y, ir_ffloor(ir, ir_fdiv(ir, x, y))));
}

Value formula_step(Ir *ir, Value edge, Value x)
{
    return ir_andnot(ir, ir_flt(ir, x, edge), ir_float(ir, 1));
}

/* Exact at both ends. */
Value formula_mix(Ir *ir, Value x, Value y, Value weight)
{
    return ir_ffma(ir, y, weight, ir_ffnma(ir, x, weight, x));
}

Value formula_choose(Ir *ir, Value x, Value y, Value takes_y)
{
    return ir_select(ir, takes_y, y, x);
}

/* The edges seldom vary, so their reciprocal is hoisted. The curve is flat at 1, which hides its rounding. */
Value formula_smoothstep(Ir *ir, Value low, Value high, Value x)
{
    Value inverse = ir_fdiv(ir, ir_float(ir, 1), ir_fsub(ir, high, low));
    Value t = ir_saturate(ir, ir_fmul(ir, ir_fsub(ir, x, low), inverse)), square = ir_fmul(ir, t, t);
    return ir_fmul(ir, square, ir_ffnma(ir, t, ir_float(ir, 2), ir_float(ir, 3)));
}

Value formula_unsigned_clamp(Ir *ir, Value x, Value low, Value high)
{
    return ir_umin(ir, ir_umax(ir, x, low), high);
}

void formula_modf(const FormulaCall *call)
{
    Ir *ir = call->ir;
    Value whole[4];
    for (unsigned i = 0; i < call->type->rows; i++) {
        Value x = call->x[i];
        whole[i] = ir_ftrunc(ir, x);
        Value fraction = ir_fabs(ir, ir_fsub(ir, x, whole[i]));
        call->result[i] = with_sign_of(ir, ir_andnot(ir, formula_isinf(ir, x), fraction), x);
    }
    store_place(call->l, &call->output, whole);
}

static Value dot(const FormulaCall *call, const Value *a, const Value *b)
{
    return dot_product(call->ir, a, 1, b, call->type->rows);
}

static Value magnitude(const FormulaCall *call, const Value *x)
{
    return call->type->rows == 1 ? ir_fabs(call->ir, *x) : ir_fsqrt(call->ir, dot(call, x, x));
}

void formula_length(const FormulaCall *call)
{
    *call->result = magnitude(call, call->x);
}

void formula_distance(const FormulaCall *call)
{
    Value difference[4] = {0};
    for (unsigned i = 0; i < call->type->rows; i++)
        difference[i] = ir_fsub(call->ir, call->x[i], call->y[i]);
    *call->result = magnitude(call, difference);
}

void formula_dot(const FormulaCall *call)
{
    *call->result = dot(call, call->x, call->y);
}

/* Not fused, so that the cross product of a vector with itself is exactly zero. */
void formula_cross(const FormulaCall *call)
{
    for (unsigned i = 0; i < 3; i++) {
        unsigned j = (i + 1) % 3, k = (i + 2) % 3;
        Value forward = ir_fmul(call->ir, call->x[j], call->y[k]);
        call->result[i] = ir_fsub(call->ir, forward, ir_fmul(call->ir, call->x[k], call->y[j]));
    }
}

void formula_normalize(const FormulaCall *call)
{
    Value inverse = ir_rsqrt(call->ir, dot(call, call->x, call->x));
    for (unsigned i = 0; i < call->type->rows; i++)
        call->result[i] = ir_fmul(call->ir, call->x[i], inverse);
}

void formula_faceforward(const FormulaCall *call)
{
    Ir *ir = call->ir;
    Value flip = ir_andnot(ir, ir_flt(ir, dot(call, call->z, call->y), ir_float(ir, 0)), ir_int(ir, SIGN_BIT));
    for (unsigned i = 0; i < call->type->rows; i++)
        call->result[i] = ir_xor(ir, call->x[i], flip);
}

void formula_reflect(const FormulaCall *call)
{
    Value twice = scaled(call->ir, dot(call, call->y, call->x), 2);
    for (unsigned i = 0; i < call->type->rows; i++)
        call->result[i] = ir_ffnma(call->ir, twice, call->y[i], call->x[i]);
}

void formula_refract(const FormulaCall *call)
{
    Ir *ir = call->ir;
    Value eta = *call->z, one = ir_float(ir, 1), cosine = dot(call, call->y, call->x);
    Value sine_squared = ir_ffnma(ir, cosine, cosine, one);
    Value k = ir_ffnma(ir, ir_fmul(ir, eta, eta), sine_squared, one);
    Value bend = ir_ffma(ir, eta, cosine, ir_fsqrt(ir, k)), reflects = ir_flt(ir, k, ir_float(ir, 0));
    for (unsigned i = 0; i < call->type->rows; i++)
        call->result[i] = ir_andnot(ir, reflects, ir_ffnma(ir, bend, call->y[i], ir_fmul(ir, eta, call->x[i])));
}

void formula_outer_product(const FormulaCall *call)
{
    unsigned rows = call->type->rows;
    for (unsigned i = 0; i < call->result_type->words; i++)
        call->result[i] = ir_fmul(call->ir, call->x[i % rows], call->y[i / rows]);
}

void formula_transpose(const FormulaCall *call)
{
    unsigned columns = call->type->columns;
    for (unsigned i = 0; i < call->type->words; i++)
        call->result[i] = call->x[i % columns * call->type->rows + i / columns];
}

/* The determinant of the columns and rows whose bits are set. The builder shares the minors that repeat. */
static Value minor_of(const FormulaCall *call, unsigned columns, unsigned rows)
{
    const Value *column = call->x + (size_t)__builtin_ctz(columns) * call->type->rows;
    if (is_power_of_two(rows))
        return column[__builtin_ctz(rows)];
    Value sum = 0;
    bool subtracts = false;
    for (unsigned left = rows; left; left &= left - 1, subtracts = !subtracts) {
        unsigned row = (unsigned)__builtin_ctz(left);
        Value rest = minor_of(call, columns & (columns - 1), rows & ~(1U << row));
        sum = sum ? (subtracts ? ir_ffnma : ir_ffma)(call->ir, column[row], rest, sum)
                  : ir_fmul(call->ir, column[row], rest);
    }
    return sum;
}

void formula_determinant(const FormulaCall *call)
{
    unsigned all = (1U << call->type->rows) - 1;
    *call->result = minor_of(call, all, all);
}

void formula_inverse(const FormulaCall *call)
{
    Ir *ir = call->ir;
    unsigned size = call->type->rows, all = (1U << size) - 1;
    Value scale = ir_fdiv(ir, ir_float(ir, 1), minor_of(call, all, all)), negated = ir_fneg(ir, scale);
    for (unsigned column = 0; column < size; column++) {
        for (unsigned row = 0; row < size; row++) {
            Value cofactor = minor_of(call, all & ~(1U << row), all & ~(1U << column));
            call->result[column * size + row] = ir_fmul(ir, cofactor, (column + row) % 2 ? negated : scale);
        }
    }
}

static void reduce(const FormulaCall *call, BinaryFormula *combine)
{
    *call->result = call->x[0];
    for (unsigned i = 1; i < call->type->rows; i++)
        *call->result = combine(call->ir, *call->result, call->x[i]);
}

void formula_any(const FormulaCall *call)
{
    reduce(call, ir_or);
}

void formula_all(const FormulaCall *call)
{
    reduce(call, ir_and);
}

static void pack_halves(const FormulaCall *call, Value low, Value high)
{
    Ir *ir = call->ir;
    low = ir_and(ir, low, ir_int(ir, UINT16_MAX));
    *call->result = ir_or(ir, low, ir_shl(ir, high, ir_int(ir, 16)));
}

static void pack_normalized(const FormulaCall *call, float lowest, float largest)
{
    Ir *ir = call->ir;
    Value halves[2];
    for (int i = 0; i < 2; i++)
        halves[i] =
            ir_f2i_round(ir, scaled(ir, ir_fclamp(ir, call->x[i], ir_float(ir, lowest), ir_float(ir, 1)), largest));
    pack_halves(call, halves[0], halves[1]);
}

static void unpack_normalized(const FormulaCall *call, BinaryFormula *shift_down, float largest)
{
    Ir *ir = call->ir;
    for (unsigned i = 0; i < 2; i++) {
        Value half = shift_down(ir, ir_shl(ir, *call->x, ir_int(ir, 16 - 16 * i)), ir_int(ir, 16));
        call->result[i] = ir_fmax(ir, ir_fdiv(ir, ir_i2f(ir, half), ir_float(ir, largest)), ir_float(ir, -1));
    }
}

void formula_pack_snorm(const FormulaCall *call)
{
    pack_normalized(call, -1, INT16_MAX);
}

void formula_unpack_snorm(const FormulaCall *call)
{
    unpack_normalized(call, ir_sar, INT16_MAX);
}

void formula_pack_unorm(const FormulaCall *call)
{
    pack_normalized(call, 0, UINT16_MAX);
}

void formula_unpack_unorm(const FormulaCall *call)
{
    unpack_normalized(call, ir_shr, UINT16_MAX);
}

void formula_pack_half(const FormulaCall *call)
{
    Value low = ir_to_half(call->ir, ir_canonical(call->ir, call->x[0]));
    pack_halves(call, low, ir_to_half(call->ir, ir_canonical(call->ir, call->x[1])));
}

void formula_unpack_half(const FormulaCall *call)
{
    call->result[0] = ir_from_half(call->ir, *call->x, 0);
    call->result[1] = ir_from_half(call->ir, *call->x, 1);
}

/* Zero, as in other drivers, and as GLSL has required since 4.40. */
void formula_noise(const FormulaCall *call)
{
    for (unsigned i = 0; i < call->result_type->rows; i++)
        call->result[i] = ir_float(call->ir, 0);
}

void formula_emit_vertex(const FormulaCall *call)
{
    note_outputs(call->l);
    write_outputs(call->l);
    ir_emit_vertex(call->ir);
}

void formula_end_primitive(const FormulaCall *call)
{
    ir_end_primitive(call->ir);
}
