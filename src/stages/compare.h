/* The comparisons of the depth, stencil and alpha tests and of shadow samplers. */
#pragma once

#include "ir/ir.h"

/* In the order of GL's numbers, from GL_NEVER. */
typedef enum Compare {
    COMPARE_NEVER,
    COMPARE_LESS,
    COMPARE_EQUAL,
    COMPARE_LEQUAL,
    COMPARE_GREATER,
    COMPARE_NOTEQUAL,
    COMPARE_GEQUAL,
    COMPARE_ALWAYS
} Compare;

Value compare_floats(Ir *ir, Compare compare, Value a, Value b);
Value compare_integers(Ir *ir, Compare compare, Value a, Value b);
