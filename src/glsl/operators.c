/* The types of operators (GLSL 3.30 sections 5.8 and 5.9), implicit conversions, and constant values. */
#include "glsl/compiler.h"
#include "glsl/lower.h"

Expr *new_expr(Compiler *c, ExprKind kind, const Type *type, Position position, Expr *const *operands, uint32_t count)
{
    Expr *expr = arena_take(c->arena, sizeof(Expr) + count * sizeof(Expr *), 8);
    bool acts = kind == EXPR_ASSIGN || kind == EXPR_CALL || kind == EXPR_PRINT || kind == EXPR_TEXTURE;
    *expr = (Expr){.kind = kind, .is_constant = !acts, .count = count, .position = position, .type = type};
    unsigned cost = acts ? COSTLY : kind >= EXPR_INDEX && kind != EXPR_CONSTRUCT ? type->words : 0;
    for (uint32_t i = 0; i < count; i++) {
        Expr *operand = expr->operands[i] = operands[i];
        bool continues_chain = !i && kind == EXPR_BINARY && operand->kind == EXPR_BINARY;
        expr->is_constant &= operand->is_constant;
        expr->depth = (uint16_t)MAX(expr->depth, operand->depth + !continues_chain);
        cost += operand->cost;
    }
    expr->cost = (uint8_t)MIN(cost, (unsigned)COSTLY);
    DEMAND(c, expr->depth <= MAX_NESTING, position, "this is nested deeper than the limit of %d", MAX_NESTING);
    return expr;
}

Expr *new_literal(Compiler *c, const Type *type, uint32_t bits, Position position)
{
    Expr *literal = new_expr(c, EXPR_LITERAL, type, position, NULL, 0);
    literal->bits = bits;
    return literal;
}

Expr *new_reference(Compiler *c, Symbol *symbol, Position position)
{
    if (symbol->built_in)
        check_builtin_use(c, symbol, position);
    Expr *reference = new_expr(c, EXPR_VARIABLE, symbol->type, position, NULL, 0);
    reference->symbol = symbol;
    reference->is_constant = symbol->mode == MODE_CONST;
    symbol->used = true;
    return reference;
}

const uint32_t *constant_value(Compiler *c, const Expr *constant)
{
    if (constant->kind == EXPR_LITERAL)
        return &constant->bits;
    if (constant->kind == EXPR_VARIABLE)
        return constant->symbol->value;
    if (!c->folder) {
        Lowering folder = {.ir = ir_create(c->scratch), .arena = c->scratch, .log = &c->unit->log};
        c->folder = arena_copy(c->scratch, &folder, sizeof folder);
    }
    const Value *values = lower_value(c->folder, constant);
    uint32_t *words = ARENA_ARRAY(c->arena, uint32_t, constant->type->words);
    for (uint32_t i = 0; i < constant->type->words; i++)
        ir_constant(c->folder->ir, values[i], &words[i]);
    return words;
}

int64_t constant_integer(Compiler *c, const Expr *value, const char *purpose)
{
    DEMAND(c, value->is_constant && is_scalar(value->type) && is_integer(value->type), value->position,
           "%s must be a constant integer", purpose);
    uint32_t bits = *constant_value(c, value);
    return value->type->base == BASE_INT ? (int64_t)(int32_t)bits : (int64_t)bits;
}

bool converts_to(const Compiler *c, const Type *from, const Type *to)
{
    return is_integer(from) && has_feature(c, V120) && to == vector_type(BASE_FLOAT, from->rows);
}

Expr *convert_to(Compiler *c, Expr *value, const Type *type, const char *purpose)
{
    if (types_equal(value->type, type))
        return value;
    DEMAND(c, converts_to(c, value->type, type), value->position, "%s must be `%s`, not `%s`", purpose,
           TYPE_TEXT(c, type), TYPE_TEXT(c, value->type));
    return new_expr(c, EXPR_CONSTRUCT, type, value->position, &value, 1);
}

/* An integer beside a float becomes a float. */
static Expr *promote(Compiler *c, Expr *value, const Expr *other)
{
    if (other->type->base != BASE_FLOAT || !is_integer(value->type) || !has_feature(c, V120))
        return value;
    return convert_to(c, value, vector_type(BASE_FLOAT, value->type->rows), "the operand");
}

void demand_condition(Compiler *c, const Expr *condition)
{
    DEMAND(c, condition->type == scalar_type(BASE_BOOL), condition->position, "a condition must be `bool`, not `%s`",
           TYPE_TEXT(c, condition->type));
}

static bool repeats_component(const Expr *swizzle)
{
    unsigned seen = 0;
    for (unsigned i = 0; i < swizzle->type->rows; i++)
        seen |= 1U << swizzle->swizzle[i];
    return __builtin_popcount(seen) != swizzle->type->rows;
}

void mark_assigned(Compiler *c, const Expr *target)
{
    Position position = target->position;
    DEMAND(c, !type_contains(target->type, BASE_SAMPLER), position, "a sampler cannot be assigned");
    if (is_array(target->type))
        demand_feature(c, V120 | ES, position, "assignment of arrays");
    for (; target->kind == EXPR_FIELD || target->kind == EXPR_SWIZZLE || target->kind == EXPR_INDEX;
         target = target->operands[0])
        DEMAND(c, target->kind != EXPR_SWIZZLE || !repeats_component(target), position,
               "a swizzle that repeats a component cannot be assigned");
    DEMAND(c, target->kind == EXPR_VARIABLE, position, "only a variable can be assigned");
    Symbol *symbol = target->symbol;
    const char *why = symbol->mode == MODE_INPUT ? "an input" : symbol->mode == MODE_UNIFORM ? "a uniform" : "constant";
    DEMAND(c, !symbol->read_only, position, "`%s` cannot be assigned: it is %s", symbol->name, why);
    symbol->assigned = true;
}

static bool is_numeric(const Type *type)
{
    return type->base <= BASE_UINT;
}

Expr *new_unary(Compiler *c, const Token *op, Expr *operand)
{
    const Type *type = operand->type;
    if (op->kind == '~')
        demand_feature(c, SINCE_130, op->position, "the operator `~`");
    bool fits = op->kind == '!'   ? type == scalar_type(BASE_BOOL)
                : op->kind == '~' ? is_integer(type)
                                  : is_numeric(type);
    DEMAND(c, fits, op->position, "`%s` does not apply to `%s`", operator_text(op->kind), TYPE_TEXT(c, type));
    Expr *unary = new_expr(c, EXPR_UNARY, type, op->position, &operand, 1);
    unary->op = op->kind;
    return unary;
}

Expr *new_step(Compiler *c, const Token *op, Expr *target, bool yields_old)
{
    const Type *type = target->type;
    DEMAND(c, is_numeric(type), op->position, "`%s` does not apply to `%s`", operator_text(op->kind),
           TYPE_TEXT(c, type));
    mark_assigned(c, target);
    Expr *one = new_literal(c, scalar_type(type->base), type->base == BASE_FLOAT ? float_bits(1) : 1, op->position);
    Expr *step = new_expr(c, EXPR_ASSIGN, type, op->position, (Expr *[]){target, one}, 2);
    step->op = op->kind == TOKEN_INCREMENT ? '+' : '-';
    step->yields_old = yields_old;
    return step;
}

static const Type *arithmetic_type(unsigned op, const Type *left, const Type *right)
{
    if (!is_numeric(left) || left->base != right->base)
        return NULL;
    if (is_scalar(left) || is_scalar(right))
        return is_scalar(left) ? right : left;
    if (op != '*' || (!is_matrix(left) && !is_matrix(right)))
        return left == right ? left : NULL;
    if (!is_matrix(left))
        return left->rows == right->rows ? vector_type(BASE_FLOAT, right->columns) : NULL;
    return left->columns == right->rows ? matrix_type(right->columns, left->rows) : NULL;
}

static bool is_whole_value(const Compiler *c, const Type *type)
{
    return type != &void_type && !type_contains(type, BASE_SAMPLER) &&
           (!type_contains(type, BASE_ARRAY) || has_feature(c, SINCE_120));
}

/* NULL if the operator does not apply. */
static const Type *binary_type(Compiler *c, unsigned op, const Type *left, const Type *right, Position position)
{
    const Type *boolean = scalar_type(BASE_BOOL);
    switch (op) {
    case ',': return right;
    case '+':
    case '-':
    case '*':
    case '/': return arithmetic_type(op, left, right);
    case '<':
    case '>':
    case TOKEN_LESS_EQUAL:
    case TOKEN_GREATER_EQUAL: return left == right && is_scalar(left) && is_numeric(left) ? boolean : NULL;
    case TOKEN_EQUAL:
    case TOKEN_NOT_EQUAL: return types_equal(left, right) && is_whole_value(c, left) ? boolean : NULL;
    case TOKEN_AND:
    case TOKEN_OR:
    case TOKEN_XOR: return left == boolean && right == boolean ? boolean : NULL;
    default: break;
    }
    if (!has_feature(c, SINCE_130))
        demand_feature(c, SINCE_130, position, arena_printf(c->scratch, "the operator `%s`", operator_text(op)));
    if (!is_integer(left) || !is_integer(right))
        return NULL;
    if (op == TOKEN_SHIFT_LEFT || op == TOKEN_SHIFT_RIGHT)
        return is_scalar(right) || left->rows == right->rows ? left : NULL;
    return arithmetic_type(op, left, right);
}

static _Noreturn void reject_operands(Compiler *c, const Token *op, const Expr *left, const Expr *right)
{
    REJECT(c, op->position, "`%s` does not apply to `%s` and `%s`", token_text(c->scratch, op),
           TYPE_TEXT(c, left->type), TYPE_TEXT(c, right->type));
}

Expr *new_binary(Compiler *c, const Token *op, Expr *left, Expr *right)
{
    bool is_sequence = op->kind == ',';
    Expr *operands[] = {is_sequence ? left : promote(c, left, right), is_sequence ? right : promote(c, right, left)};
    const Type *type = binary_type(c, op->kind, operands[0]->type, operands[1]->type, op->position);
    if (!type)
        reject_operands(c, op, left, right);
    Expr *binary = new_expr(c, EXPR_BINARY, type, left->position, operands, 2);
    binary->op = op->kind;
    binary->is_constant &= !is_sequence || !has_feature(c, ES300);
    return binary;
}

Expr *new_assignment(Compiler *c, const Token *op, Expr *target, Expr *value)
{
    mark_assigned(c, target);
    if (op->kind == '=') {
        if (is_array(target->type) || (type_contains(target->type, BASE_ARRAY) && has_feature(c, ES)))
            demand_feature(c, SINCE_120, op->position, "assignment of arrays");
        value = convert_to(c, value, target->type, "the value assigned");
    } else {
        value = promote(c, value, target);
        if (binary_type(c, op->detail, target->type, value->type, op->position) != target->type)
            reject_operands(c, op, target, value);
    }
    Expr *assignment = new_expr(c, EXPR_ASSIGN, target->type, target->position, (Expr *[]){target, value}, 2);
    assignment->op = op->kind == '=' ? '=' : op->detail;
    return assignment;
}

Expr *new_conditional(Compiler *c, Expr *condition, Expr *chosen, Expr *otherwise)
{
    demand_condition(c, condition);
    Expr *operands[] = {condition, promote(c, chosen, otherwise), promote(c, otherwise, chosen)};
    const Type *type = operands[1]->type;
    DEMAND(c, types_equal(type, operands[2]->type), chosen->position, "the two sides of `?:` are `%s` and `%s`",
           TYPE_TEXT(c, chosen->type), TYPE_TEXT(c, otherwise->type));
    DEMAND(c, !type_contains(type, BASE_SAMPLER), chosen->position, "`?:` cannot choose a sampler");
    if (is_array(type))
        demand_feature(c, SINCE_120, chosen->position, "`?:` of arrays");
    return new_expr(c, EXPR_CONDITIONAL, type, condition->position, operands, 3);
}
