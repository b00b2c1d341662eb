/* Constructors (GLSL 3.30 section 5.4), and choosing among overloads (section 6.1). */
#include "glsl/builtins.h"

static void check_plain_constructor(Compiler *c, const Type *type, const Call *call)
{
    uint32_t words = 0, count = call->arguments.count;
    for (uint32_t i = 0; i < count; i++) {
        const Expr *argument = call->arguments.items[i];
        DEMAND(c, is_plain(argument->type), argument->position, "`%s` cannot be made from `%s`", type->name,
               TYPE_TEXT(c, argument->type));
        DEMAND(c, words < type->words, argument->position, "too many arguments for `%s`", type->name);
        if (is_matrix(type) && is_matrix(argument->type)) {
            demand_feature(c, V120 | ES | WEBGL_STYLE, argument->position, "matrices made from matrices");
            DEMAND(c, count == 1, argument->position, "a matrix made from a matrix takes nothing else");
            return;
        }
        words += argument->type->words;
    }
    DEMAND(c, words >= type->words || words == 1, call->position, "`%s` needs %u components, not %u", type->name,
           type->words, words);
}

Expr *new_constructor(Compiler *c, const Type *type, Call *call)
{
    uint32_t count = call->arguments.count;
    Expr **arguments = call->arguments.items;
    DEMAND(c, !type_contains(type, BASE_VOID) && !type_contains(type, BASE_SAMPLER), call->position,
           "`%s` has no constructor", TYPE_TEXT(c, type));
    if (is_plain(type)) {
        check_plain_constructor(c, type, call);
    } else {
        if (is_array(type))
            demand_feature(c, SINCE_120, call->position, "constructors of arrays");
        if (is_unsized(type))
            type = checked_array_type(c, type->element, count, call->position);
        DEMAND(c, count == type->length, call->position, "`%s` needs %u arguments, not %u", TYPE_TEXT(c, type),
               type->length, count);
        for (uint32_t i = 0; i < count; i++)
            arguments[i] = convert_to(c, arguments[i], part_type(type, i), "this argument");
    }
    return new_expr(c, EXPR_CONSTRUCT, type, call->position, arguments, count);
}

static Match match_argument(const Compiler *c, const Type *argument, const Type *parameter, Mode mode)
{
    if (types_equal(argument, parameter))
        return MATCH_EXACT;
    if (mode == MODE_OUT_PARAMETER)
        return converts_to(c, parameter, argument) ? MATCH_CONVERTED : MATCH_NONE;
    return mode == MODE_PLAIN && converts_to(c, argument, parameter) ? MATCH_CONVERTED : MATCH_NONE;
}

static Match match_function(const Compiler *c, const Function *function, const Call *call)
{
    Match match = function->parameters.count == call->arguments.count ? MATCH_EXACT : MATCH_NONE;
    for (uint32_t i = 0; match && i < call->arguments.count; i++) {
        const Symbol *parameter = function->parameters.items[i];
        Match one = match_argument(c, call->arguments.items[i]->type, parameter->type, parameter->mode);
        match = MIN(match, one);
    }
    return match;
}

Match match_signature(const Compiler *c, const Signature *signature, const Call *call)
{
    Match match = signature->count == call->arguments.count ? MATCH_EXACT : MATCH_NONE;
    for (uint32_t i = 0; match && i < signature->count; i++) {
        Mode mode = signature->writes_last && i + 1 == signature->count ? MODE_INOUT_PARAMETER : MODE_PLAIN;
        Match one = match_argument(c, call->arguments.items[i]->type, signature->parameters[i], mode);
        match = MIN(match, one);
    }
    return match;
}

void find_builtin_overloads(const Compiler *c, const char *name, const Call *call, OverloadSet *set)
{
    set->name_exists = false;
    set->count = 0;
    add_function_overloads(c, name, call, set);
    if (!set->name_exists)
        add_texture_overloads(c, name, call, set);
}

static Expr *call_function(Compiler *c, Function *function, Call *call)
{
    Expr **arguments = call->arguments.items;
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        const Symbol *parameter = function->parameters.items[i];
        if (parameter->mode == MODE_PLAIN)
            arguments[i] = convert_to(c, arguments[i], parameter->type, "this argument");
        else
            mark_assigned(c, arguments[i]);
    }
    LIST_PUSH(c->arena, c->function->callees, function);
    Expr *expr = new_expr(c, EXPR_CALL, function->result, call->position, arguments, call->arguments.count);
    expr->function = function;
    return expr;
}

static Expr *call_builtin(Compiler *c, const Overload *overload, Call *call)
{
    Expr **arguments = call->arguments.items;
    for (uint32_t i = 0; i < call->arguments.count; i++)
        arguments[i] = convert_to(c, arguments[i], overload->signature.parameters[i], "this argument");
    if (overload->signature.writes_last)
        mark_assigned(c, arguments[call->arguments.count - 1]);
    return overload->builtin ? new_builtin_call(c, overload, call) : new_texture_call(c, overload, call);
}

static _Noreturn void reject_unknown_function(Compiler *c, const Name *name, Position position)
{
    Suggestion suggestion = {.wanted = name->text};
    for (uint32_t i = 0; i < c->unit->functions.count; i++)
        suggestion_offer(&suggestion, c->unit->functions.items[i]->name);
    suggest_builtin_functions(c, &suggestion);
    suggest_texture_functions(c, &suggestion);
    for (size_t i = 0; basic_type_at(i); i++)
        if (has_feature(c, basic_type_at(i)->available))
            suggestion_offer(&suggestion, basic_type_at(i)->name);
    REJECT(c, position, "the function `%s` is not declared%s", name->text, suggestion_text(c->scratch, &suggestion));
}

static _Noreturn void reject_arguments(Compiler *c, const Name *name, const Call *call, const char *problem)
{
    const char *types = "";
    for (uint32_t i = 0; i < MIN(call->arguments.count, 16U); i++)
        types = arena_printf(c->scratch, "%s%s%s", types, i ? ", " : "", TYPE_TEXT(c, call->arguments.items[i]->type));
    REJECT(c, call->position, "%s `%s` takes (%s)", problem, name->text, types);
}

Expr *new_call(Compiler *c, Name *name, Call *call)
{
    DEMAND(c, !name->symbol || !has_feature(c, V120 | ES), call->position, "`%s` is not a function here", name->text);
    Function *nearest = NULL;
    unsigned converted = 0;
    for (Function *function = name->functions; function; function = function->overload) {
        Match match = match_function(c, function, call);
        if (match == MATCH_EXACT)
            return call_function(c, function, call);
        nearest = match ? function : nearest;
        converted += match == MATCH_CONVERTED;
    }
    OverloadSet set;
    find_builtin_overloads(c, name->text, call, &set);
    if (!set.name_exists && !name->functions)
        reject_unknown_function(c, name, call->position);
    /* Before GLSL 1.30, a function hides every built-in of its name. */
    if (name->functions && !has_feature(c, V130 | ES | WEBGL_STYLE))
        set.count = 0;
    const Overload *fallback = NULL;
    for (uint32_t i = 0; i < set.count; i++) {
        Match match = match_signature(c, &set.overloads[i].signature, call);
        if (match == MATCH_EXACT)
            return call_builtin(c, &set.overloads[i], call);
        fallback = match && !fallback ? &set.overloads[i] : fallback;
    }
    if (converted > 1)
        reject_arguments(c, name, call, "more than one overload of");
    if (!nearest && !fallback)
        reject_arguments(c, name, call, "no overload of");
    return nearest ? call_function(c, nearest, call) : call_builtin(c, fallback, call);
}
