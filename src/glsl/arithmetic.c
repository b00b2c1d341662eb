/* Operators on lowered values.
 *
 * A product fuses with a sum only where the source has it as the sum's operand, and nothing is reassociated, so the
 * same expression gives the same bits in every shader. */
#include "glsl/lower.h"

typedef Value BinaryOp(Ir *ir, Value a, Value b);

/* A scalar stands for each component. */
static Value component(const Type *type, const Value *values, uint32_t i)
{
    return values[type->words == 1 ? 0 : i];
}

const Value *rounded(Lowering *l, Operand operand)
{
    if (!operand.factors)
        return operand.values;
    Value *products = new_values(l, operand.type->words);
    for (uint32_t i = 0; i < operand.type->words; i++)
        products[i] = ir_fmul(l->ir, operand.values[i], operand.factors[i]);
    return products;
}

static const Value *spread(Lowering *l, Operand operand, const Type *result)
{
    const Value *values = rounded(l, operand);
    if (operand.type->words == result->words)
        return values;
    Value *copies = new_values(l, result->words);
    for (uint32_t i = 0; i < result->words; i++)
        copies[i] = values[0];
    return copies;
}

Value dot_product(Ir *ir, const Value *a, size_t a_step, const Value *b, size_t count)
{
    Value sum = ir_fmul(ir, a[0], b[0]);
    for (size_t i = 1; i < count; i++)
        sum = ir_ffma(ir, a[i * a_step], b[i], sum);
    return sum;
}

static const Value *matrix_product(Lowering *l, Operand left, Operand right, const Type *result)
{
    const Value *a = rounded(l, left), *b = rounded(l, right);
    size_t inner = right.type->rows, rows = is_matrix(left.type) ? left.type->rows : 1;
    Value *product = new_values(l, result->words);
    for (size_t i = 0; i < result->words; i++)
        product[i] = dot_product(l->ir, a + i % rows, rows, b + i / rows * inner, inner);
    return product;
}

static const Value *fused_sum(Lowering *l, unsigned op, Operand left, Operand right, const Type *result)
{
    Operand product = right.factors ? right : left;
    const Value *addend = spread(l, right.factors ? left : right, result);
    Value (*fuse)(Ir *, Value, Value, Value) = op == '+' ? ir_ffma : right.factors ? ir_ffnma : ir_ffms;
    Value *sum = new_values(l, result->words);
    for (uint32_t i = 0; i < result->words; i++)
        sum[i] = fuse(l->ir, component(product.type, product.values, i), component(product.type, product.factors, i),
                      addend[i]);
    return sum;
}

static Value all_equal(Ir *ir, const Type *type, const Value *a, const Value *b)
{
    Value equal = ir_bool(ir, true);
    if (is_plain(type)) {
        for (uint32_t i = 0; i < type->words; i++)
            equal = ir_and(ir, equal, (type->base == BASE_FLOAT ? ir_feq : ir_ieq)(ir, a[i], b[i]));
        return equal;
    }
    for (uint32_t i = 0, word = 0; i < type->length; i++) {
        const Type *part = part_type(type, i);
        equal = ir_and(ir, equal, all_equal(ir, part, a + word, b + word));
        word += part->words;
    }
    return equal;
}

/* As on GPUs, a shift takes its count modulo 32. */
#define SHIFT(name, shift)                                                                                             \
    static Value name(Ir *ir, Value a, Value count)                                                                    \
    {                                                                                                                  \
        return shift(ir, a, ir_and(ir, count, ir_int(ir, 31)));                                                        \
    }
SHIFT(shift_left, ir_shl)
SHIFT(shift_right, ir_shr)
SHIFT(shift_right_signed, ir_sar)

/* By the Base of the left operand. */
static const struct {
    uint8_t op;
    bool swaps;
    BinaryOp *apply[4];
} operations[] = {
    {'+', false, {ir_fadd, ir_iadd, ir_iadd}},
    {'-', false, {ir_fsub, ir_isub, ir_isub}},
    {'*', false, {ir_fmul, ir_imul, ir_imul}},
    {'/', false, {ir_fdiv, ir_idiv, ir_udiv}},
    {'%', false, {NULL, ir_irem, ir_urem}},
    {'<', false, {ir_flt, ir_ilt, ir_ult}},
    {'>', true, {ir_flt, ir_ilt, ir_ult}},
    {TOKEN_LESS_EQUAL, false, {ir_fle, ir_ile, ir_ule}},
    {TOKEN_GREATER_EQUAL, true, {ir_fle, ir_ile, ir_ule}},
    {TOKEN_EQUAL, false, {ir_feq, ir_ieq, ir_ieq, ir_ieq}},
    {TOKEN_NOT_EQUAL, false, {ir_fne, ir_ine, ir_ine, ir_xor}},
    {'&', false, {NULL, ir_and, ir_and}},
    {'|', false, {NULL, ir_or, ir_or}},
    {'^', false, {NULL, ir_xor, ir_xor}},
    {TOKEN_SHIFT_LEFT, false, {NULL, shift_left, shift_left}},
    {TOKEN_SHIFT_RIGHT, false, {NULL, shift_right_signed, shift_right}},
    {TOKEN_AND, false, {[BASE_BOOL] = ir_and}},
    {TOKEN_OR, false, {[BASE_BOOL] = ir_or}},
    {TOKEN_XOR, false, {[BASE_BOOL] = ir_xor}},
};

static const Value *componentwise(Lowering *l, unsigned op, Operand left, Operand right, const Type *result)
{
    size_t row = 0;
    while (operations[row].op != op)
        row++;
    const Value *a = spread(l, left, result), *b = spread(l, right, result);
    BinaryOp *apply = operations[row].apply[left.type->base];
    Value *values = new_values(l, result->words);
    for (uint32_t i = 0; i < result->words; i++)
        values[i] = operations[row].swaps ? apply(l->ir, b[i], a[i]) : apply(l->ir, a[i], b[i]);
    return values;
}

Operand apply_binary(Lowering *l, unsigned op, Operand left, Operand right, const Type *result)
{
    bool is_float = result->base == BASE_FLOAT;
    if (is_float && op == '*') {
        if ((is_matrix(left.type) || is_matrix(right.type)) && left.type->words > 1 && right.type->words > 1)
            return (Operand){result, matrix_product(l, left, right, result), NULL};
        const Value *values = spread(l, left, result);
        return (Operand){result, values, spread(l, right, result)};
    }
    /* One division serves three or more components. Smaller values, such as pixel coordinates, divide exactly. */
    if (is_float && op == '/' && right.type->words == 1 && result->words > 2) {
        Value inverse = ir_fdiv(l->ir, ir_float(l->ir, 1), *rounded(l, right));
        return (Operand){result, componentwise(l, '*', left, (Operand){right.type, &inverse, NULL}, result), NULL};
    }
    if ((op == '+' || op == '-') && (left.factors || right.factors))
        return (Operand){result, fused_sum(l, op, left, right, result), NULL};
    if ((op == TOKEN_EQUAL || op == TOKEN_NOT_EQUAL) && is_scalar(result) && !is_scalar(left.type)) {
        const Value *a = rounded(l, left), *b = rounded(l, right);
        Value *answer = new_values(l, 1), equal = all_equal(l->ir, left.type, a, b);
        *answer = op == TOKEN_EQUAL ? equal : ir_not(l->ir, equal);
        return (Operand){result, answer, NULL};
    }
    return (Operand){result, componentwise(l, op, left, right, result), NULL};
}

const Value *apply_unary(Lowering *l, unsigned op, const Type *type, const Value *values)
{
    if (op == '+')
        return values;
    Value (*apply)(Ir *, Value) = op != '-' ? ir_not : type->base == BASE_FLOAT ? ir_fneg : ir_ineg;
    Value *results = new_values(l, type->words);
    for (uint32_t i = 0; i < type->words; i++)
        results[i] = apply(l->ir, values[i]);
    return results;
}

Value convert_scalar(Ir *ir, Value value, Base from, Base to)
{
    if (from == to)
        return value;
    if (from == BASE_BOOL)
        return ir_and(ir, value, to == BASE_FLOAT ? ir_float(ir, 1) : ir_int(ir, 1));
    if (to == BASE_BOOL)
        return (from == BASE_FLOAT ? ir_fne : ir_ine)(ir, value, ir_int(ir, 0));
    if (from == BASE_FLOAT)
        return (to == BASE_INT ? ir_f2i : ir_f2u)(ir, value);
    if (to == BASE_FLOAT)
        return (from == BASE_INT ? ir_i2f : ir_u2f)(ir, value);
    return value;
}
