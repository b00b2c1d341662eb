/* Comparisons as IR. A NaN is unequal to everything, and neither less nor greater. */
#include "stages/compare.h"

typedef Value Relation(Ir *ir, Value a, Value b);

typedef struct Relations {
    Relation *less, *at_most, *equal, *unequal;
} Relations;

static Value compare_with(Ir *ir, const Relations *relations, Compare compare, Value a, Value b)
{
    switch (compare) {
    case COMPARE_LESS: return relations->less(ir, a, b);
    case COMPARE_EQUAL: return relations->equal(ir, a, b);
    case COMPARE_LEQUAL: return relations->at_most(ir, a, b);
    case COMPARE_GREATER: return relations->less(ir, b, a);
    case COMPARE_NOTEQUAL: return relations->unequal(ir, a, b);
    case COMPARE_GEQUAL: return relations->at_most(ir, b, a);
    default: return ir_bool(ir, compare == COMPARE_ALWAYS);
    }
}

Value compare_floats(Ir *ir, Compare compare, Value a, Value b)
{
    return compare_with(ir, &(Relations){ir_flt, ir_fle, ir_feq, ir_fne}, compare, a, b);
}

Value compare_integers(Ir *ir, Compare compare, Value a, Value b)
{
    return compare_with(ir, &(Relations){ir_ilt, ir_ile, ir_ieq, ir_ine}, compare, a, b);
}
