/* Parts of values: elements, fields, swizzles, and the members of blocks. */
#include "glsl/compiler.h"

static Symbol *root_variable(const Expr *expr)
{
    while (expr->kind == EXPR_FIELD || expr->kind == EXPR_SWIZZLE || expr->kind == EXPR_INDEX)
        expr = expr->operands[0];
    return expr->kind == EXPR_VARIABLE ? expr->symbol : NULL;
}

static void check_constant_index(Compiler *c, const Expr *base, const Expr *index)
{
    int64_t value = constant_integer(c, index, "the index");
    Symbol *symbol = root_variable(base);
    uint32_t length = indexed_length(base->type);
    if (!length && symbol)
        length = symbol->built_in ? MAX_BUILTIN_ARRAY : MAX_TYPE_WORDS / MAX(base->type->element->words, 1U);
    DEMAND(c, value >= 0 && value < length, index->position, "the index %lld is outside `%s`", (long long)value,
           TYPE_TEXT(c, base->type));
    if (symbol && (is_unsized(base->type) || (is_array(base->type) && base->kind == EXPR_VARIABLE))) {
        uint32_t *used = &symbol->used_length[base->kind != EXPR_VARIABLE];
        *used = MAX(*used, (uint32_t)value + 1);
    }
}

static void check_dynamic_index(Compiler *c, const Expr *base, Position position)
{
    Symbol *symbol = root_variable(base);
    const Type *element = indexed_type(base->type);
    bool picks_vertex = base->kind == EXPR_VARIABLE && base->symbol->mode == MODE_INPUT;
    DEMAND(c, !is_unsized(base->type) || (picks_vertex && c->unit->stage == STAGE_GEOMETRY), position,
           "an array without a size needs a constant index");
    DEMAND(c, element->base != BASE_SAMPLER || !has_feature(c, SINCE_130), position,
           "an array of samplers needs a constant index");
    if (!symbol)
        return;
    DEMAND(c, !element->interface || symbol->mode != MODE_UNIFORM, position,
           "an array of uniform blocks needs a constant index");
    bool is_fragment_output = symbol->mode == MODE_OUTPUT && c->unit->stage == STAGE_FRAGMENT;
    DEMAND(c, !is_fragment_output || !is_array(base->type) || !has_feature(c, ES300), position,
           "an array of fragment outputs needs a constant index");
    symbol->indexed = true;
}

Expr *new_index(Compiler *c, Expr *base, Expr *index)
{
    const Type *type = base->type;
    DEMAND(c, is_array(type) || is_matrix(type) || is_vector(type), base->position, "`%s` cannot be indexed",
           TYPE_TEXT(c, type));
    DEMAND(c, is_scalar(index->type) && is_integer(index->type), index->position, "an index must be an integer");
    if (index->is_constant)
        check_constant_index(c, base, index);
    else
        check_dynamic_index(c, base, index->position);
    return new_expr(c, EXPR_INDEX, indexed_type(type), base->position, (Expr *[]){base, index}, 2);
}

static _Noreturn void reject_member(Compiler *c, const char *owner, const Token *name, const Suggestion *suggestion)
{
    REJECT(c, name->position, "`%s` has no member `%s`%s", owner, name->name->text,
           suggestion_text(c->scratch, suggestion));
}

static Expr *new_member(Compiler *c, Expr *instance, const Token *name)
{
    const Interface *interface = instance->type->interface;
    Suggestion suggestion = {.wanted = name->name->text};
    for (uint32_t i = 0; i < interface->members.count; i++) {
        if (!same_text(interface->members.items[i]->name, name->name->text))
            continue;
        Expr *member = new_reference(c, interface->members.items[i], instance->position);
        if (instance->kind != EXPR_INDEX)
            return member;
        Expr *index = instance->operands[1];
        member->symbol->indexed |= !index->is_constant;
        return new_expr(c, EXPR_INDEX, member->type->element, instance->position, (Expr *[]){member, index}, 2);
    }
    for (uint32_t i = 0; i < interface->members.count; i++)
        suggestion_offer(&suggestion, interface->members.items[i]->name);
    reject_member(c, interface->name, name, &suggestion);
}

static Expr *new_field(Compiler *c, Expr *base, const Token *name)
{
    const Field *field = field_named(base->type, name->name->text);
    if (!field) {
        Suggestion suggestion = {.wanted = name->name->text};
        for (uint32_t i = 0; i < base->type->length; i++)
            suggestion_offer(&suggestion, base->type->fields[i].name);
        reject_member(c, base->type->name, name, &suggestion);
    }
    Expr *selection = new_expr(c, EXPR_FIELD, field->type, base->position, &base, 1);
    selection->field = field;
    return selection;
}

static Expr *new_swizzle(Compiler *c, Expr *base, const Token *name)
{
    static const char letters[] = "xyzwrgbastpq";
    const char *text = name->name->text;
    uint8_t components[4] = {0};
    unsigned count = 0, set = 0;
    for (; text[count]; count++) {
        const char *letter = strchr(letters, text[count]);
        unsigned place = letter ? (unsigned)(letter - letters) : 0;
        set = count ? set : place / 4;
        DEMAND(c, letter && count < 4 && place / 4 == set && place % 4 < base->type->rows, name->position,
               "`%s` is not a swizzle of `%s`", text, base->type->name);
        components[count] = place % 4;
    }
    Expr *swizzle = new_expr(c, EXPR_SWIZZLE, vector_type(base->type->base, count), base->position, &base, 1);
    memcpy(swizzle->swizzle, components, sizeof components);
    return swizzle;
}

Expr *new_selection(Compiler *c, Expr *base, const Token *name)
{
    if (base->type->interface)
        return new_member(c, base, name);
    if (base->type->base == BASE_STRUCT)
        return new_field(c, base, name);
    if (!is_vector(base->type))
        reject_member(c, TYPE_TEXT(c, base->type), name, &(Suggestion){0});
    return new_swizzle(c, base, name);
}

Expr *new_length(Compiler *c, Expr *base, Position position)
{
    demand_feature(c, SINCE_120, position, "length()");
    DEMAND(c, is_array(base->type) && base->type->length, position, "length() needs an array with a size");
    Expr *length = new_literal(c, scalar_type(BASE_INT), base->type->length, position);
    if (base->cost < COSTLY || root_variable(base))
        return length;
    return new_binary(c, &(Token){.kind = ','}, base, length); /* for its effects */
}
