/* The built-in functions that take more than one IR operation (GLSL 3.30 section 8). */
#pragma once

#include "glsl/lower.h"

/* Of one component. */
typedef Value UnaryFormula(Ir *, Value);
typedef Value BinaryFormula(Ir *, Value, Value);
typedef Value TernaryFormula(Ir *, Value, Value, Value);

UnaryFormula formula_same, formula_radians, formula_degrees, formula_tan, formula_asin, formula_acos, formula_atan,
    formula_sinh, formula_cosh, formula_tanh, formula_asinh, formula_acosh, formula_atanh, formula_exp, formula_log,
    formula_sign, formula_integer_sign, formula_isnan, formula_isinf, formula_fwidth;
BinaryFormula formula_min, formula_max, formula_atan2, formula_mod, formula_step;
TernaryFormula formula_mix, formula_choose, formula_smoothstep, formula_unsigned_clamp;

/* Of whole vectors and matrices. */
typedef struct FormulaCall {
    Lowering *l;
    Ir *ir;
    const Type *type; /* of the first argument */
    const Type *result_type;
    const Value *x, *y, *z;
    Value *result;
    Place output; /* the last argument, of a function that writes it */
} FormulaCall;

typedef void WholeFormula(const FormulaCall *call);

WholeFormula formula_modf, formula_length, formula_distance, formula_dot, formula_cross, formula_normalize,
    formula_faceforward, formula_reflect, formula_refract, formula_outer_product, formula_transpose,
    formula_determinant, formula_inverse, formula_any, formula_all, formula_pack_snorm, formula_unpack_snorm,
    formula_pack_unorm, formula_unpack_unorm, formula_pack_half, formula_unpack_half, formula_noise,
    formula_emit_vertex, formula_end_primitive;
