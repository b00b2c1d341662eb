/* Lowering expressions, whose operands are evaluated from left to right. */
#include "glsl/linker.h"

void lowering_enter(Lowering *l)
{
    if (++l->depth > MAX_INLINED_NESTING)
        log_fatal(l->log, NOWHERE, "with its functions inlined, the shader is nested deeper than the limit of %d",
                  MAX_INLINED_NESTING);
    spend_work(l, 0);
}

static Place variable_place(const Lowering *l, const Symbol *symbol)
{
    if (symbol->is_global && l->stage)
        return l->frame->unit->globals[symbol->index]->place;
    if (symbol->mode == MODE_CONST)
        return new_place(PLACE_CONSTANT, symbol->type, symbol->value);
    return l->frame->locals[symbol->index];
}

Place lower_place(Lowering *l, const Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE)
        return variable_place(l, expr->symbol);
    if (expr->kind != EXPR_FIELD && expr->kind != EXPR_SWIZZLE && expr->kind != EXPR_INDEX)
        return new_place(PLACE_VALUES, expr->type, lower_value(l, expr));
    lowering_enter(l);
    Place place = lower_place(l, expr->operands[0]);
    if (expr->kind == EXPR_FIELD)
        place = field_place(place, expr->field);
    else if (expr->kind == EXPR_SWIZZLE)
        place = swizzled_place(place, expr->type, expr->swizzle);
    else
        place = indexed_place(l, place, *lower_value(l, expr->operands[1]));
    l->depth--;
    return place;
}

/* A side that is NULL gives the condition itself, as && and || do. */
static const Value *lower_side(Lowering *l, const Expr *side, const Value *condition)
{
    return side ? lower_value(l, side) : condition;
}

/* Cheap sides without effects are both computed; others get a branch. */
static const Value *lower_choice(Lowering *l, const Type *type, const Value *condition, const Expr *yes, const Expr *no)
{
    uint32_t known;
    if (ir_constant(l->ir, *condition, &known))
        return lower_side(l, known ? yes : no, condition);
    if ((!yes || yes->cost < COSTLY) && (!no || no->cost < COSTLY)) {
        const Value *a = lower_side(l, yes, condition), *b = lower_side(l, no, condition);
        if (!yes || !no)
            return apply_binary(l, yes ? TOKEN_AND : TOKEN_OR, (Operand){type, a, NULL}, (Operand){type, b, NULL}, type)
                .values;
        Value *chosen = new_values(l, type->words);
        for (uint32_t i = 0; i < type->words; i++)
            chosen[i] = ir_select(l->ir, *condition, a[i], b[i]);
        return chosen;
    }
    Place result = new_variables(l, type, false, yes && no ? NULL : condition);
    ir_if(l->ir, yes ? *condition : ir_not(l->ir, *condition));
    store_place(l, &result, lower_value(l, yes ? yes : no));
    if (yes && no) {
        ir_else(l->ir);
        store_place(l, &result, lower_value(l, no));
    }
    ir_end_if(l->ir);
    return load_place(l, &result);
}

static Operand lower_operand(Lowering *l, const Expr *expr);

static Operand operate(Lowering *l, const Expr *expr, Operand left, Operand right)
{
    Operand result = apply_binary(l, expr->op, left, right, expr->type);
    if (l->scribe)
        note_operation(l, operator_text(expr->op), expr->position, (Operand[]){result, left, right}, 3);
    return result;
}

static Operand continue_chain(Lowering *l, Operand left, const Expr *binary)
{
    const Expr *right = binary->operands[1];
    if (binary->op == TOKEN_AND || binary->op == TOKEN_OR) {
        bool is_and = binary->op == TOKEN_AND;
        left.values = lower_choice(l, left.type, left.values, is_and ? right : NULL, is_and ? NULL : right);
        return left;
    }
    if (binary->op == ',')
        return (Operand){binary->type, lower_value(l, right), NULL};
    return operate(l, binary, left, lower_operand(l, right));
}

/* A chain such as a + b + c may be of any length, so it is walked without recursion. */
static Operand lower_operand(Lowering *l, const Expr *expr)
{
    if (expr->kind != EXPR_BINARY)
        return (Operand){expr->type, lower_value(l, expr), NULL};
    lowering_enter(l);
    LIST(const Expr *) chain = {0};
    for (; expr->kind == EXPR_BINARY; expr = expr->operands[0])
        LIST_PUSH(l->arena, chain, expr);
    Operand operand = lower_operand(l, expr);
    while (chain.count)
        operand = continue_chain(l, operand, chain.items[--chain.count]);
    l->depth--;
    return operand;
}

static const Value *lower_assignment(Lowering *l, const Expr *expr)
{
    Place target = lower_place(l, expr->operands[0]);
    Operand value = lower_operand(l, expr->operands[1]);
    const Value *old = NULL;
    if (expr->op != '=') {
        old = load_place(l, &target);
        note_read(l, expr->operands[0], &target, old);
        value = operate(l, expr, (Operand){expr->type, old, NULL}, value);
    }
    const Value *values = rounded(l, value);
    store_place(l, &target, values);
    note_assignment(l, expr->operands[0], values);
    return expr->yields_old ? old : values;
}

/* From a scalar on the diagonal, or from another matrix, with the identity where that has nothing. */
static void fill_matrix(Ir *ir, const Type *type, Value *matrix, const Type *from, const Value *values)
{
    Value diagonal = is_matrix(from) ? ir_float(ir, 1) : convert_scalar(ir, *values, from->base, BASE_FLOAT);
    for (unsigned column = 0; column < type->columns; column++) {
        for (unsigned row = 0; row < type->rows; row++) {
            if (is_matrix(from) && column < from->columns && row < from->rows)
                *matrix++ = values[column * from->rows + row];
            else
                *matrix++ = column == row ? diagonal : ir_float(ir, 0);
        }
    }
}

static const Value *lower_constructor(Lowering *l, const Expr *expr)
{
    const Type *type = expr->type;
    Value *result = new_values(l, type->words);
    uint32_t filled = 0;
    for (uint32_t i = 0; i < expr->count; i++) {
        const Type *from = expr->operands[i]->type;
        const Value *values = lower_value(l, expr->operands[i]);
        if (is_matrix(type) && expr->count == 1 && !is_vector(from)) {
            fill_matrix(l->ir, type, result, from, values);
            return result;
        }
        for (uint32_t word = 0; word < from->words && filled < type->words; word++)
            result[filled++] =
                is_plain(type) ? convert_scalar(l->ir, values[word], from->base, type->base) : values[word];
    }
    while (filled < type->words)
        result[filled++] = result[0];
    return result;
}

static const Value *lower_leaf(Lowering *l, const Expr *expr)
{
    Place place =
        expr->kind == EXPR_LITERAL ? new_place(PLACE_CONSTANT, expr->type, &expr->bits) : lower_place(l, expr);
    const Value *values = load_place(l, &place);
    note_read(l, expr, &place, values);
    return values;
}

const Value *lower_value(Lowering *l, const Expr *expr)
{
    Expr *const *operands = expr->operands;
    const Value *values;
    if (expr->kind <= EXPR_INDEX)
        return lower_leaf(l, expr);
    if (expr->kind == EXPR_BINARY)
        return rounded(l, lower_operand(l, expr));
    lowering_enter(l);
    switch (expr->kind) {
    case EXPR_UNARY: values = apply_unary(l, expr->op, expr->type, lower_value(l, operands[0])); break;
    case EXPR_ASSIGN: values = lower_assignment(l, expr); break;
    case EXPR_CONDITIONAL:
        values = lower_choice(l, expr->type, lower_value(l, operands[0]), operands[1], operands[2]);
        break;
    case EXPR_CONSTRUCT: values = lower_constructor(l, expr); break;
    case EXPR_CALL: values = lower_call(l, expr); break;
    case EXPR_BUILTIN: values = lower_builtin(l, expr); break;
    case EXPR_PRINT: values = lower_print(l, expr); break;
    default: values = lower_texture(l, expr); break;
    }
    l->depth--;
    return values;
}
