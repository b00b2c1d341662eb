/* Prototypes and definitions of functions (GLSL 3.30 section 6.1). */
#include "glsl/builtins.h"

static Mode parameter_mode(Compiler *c, const Qualifiers *qualifiers)
{
    Qualifiers others = *qualifiers;
    bool writes = others.storage == TOKEN_OUT || others.storage == TOKEN_INOUT;
    others.is_const &= writes;
    others.storage = writes || others.storage == TOKEN_IN ? 0 : others.storage;
    allow_only_precision(c, &others, "a parameter");
    if (!writes)
        return MODE_PLAIN;
    return qualifiers->storage == TOKEN_OUT ? MODE_OUT_PARAMETER : MODE_INOUT_PARAMETER;
}

/* parameter: qualifiers type (NAME array_suffix)? */
static Symbol *parse_parameter(Compiler *c)
{
    Qualifiers qualifiers;
    parse_qualifiers(c, &qualifiers);
    Position position = qualifiers.position;
    const Type *type = parse_type(c);
    const Token *name = next_is(c, TOKEN_NAME) ? c->token++ : NULL;
    type = parse_array_suffix(c, type);
    DEMAND(c, !type_contains(type, BASE_VOID) && !is_unsized(type), position, "this parameter has no size");
    Symbol *symbol = new_symbol(c, SYMBOL_VARIABLE, name ? name->name->text : "", type);
    symbol->mode = parameter_mode(c, &qualifiers);
    symbol->read_only = qualifiers.is_const;
    symbol->assigned = symbol->mode != MODE_PLAIN;
    symbol->precision = settle_precision(c, type, qualifiers.precision, position);
    if (symbol->assigned && is_array(type))
        demand_feature(c, V120 | ES, position, "arrays as output parameters");
    DEMAND(c, !symbol->assigned || !type_contains(type, BASE_SAMPLER), position, "a sampler cannot be an output");
    if (name) {
        check_new_name(c, name);
        bind_symbol(c, name->name, symbol, name->position);
    }
    return symbol;
}

/* parameters: "(" ("void" | parameter ("," parameter)*)? ")" */
static void parse_parameters(Compiler *c, Function *function)
{
    if (accept_empty_list(c))
        return;
    do {
        Symbol *parameter = parse_parameter(c);
        parameter->index = function->local_count++;
        DEMAND(c, parameter->index < MAX_MEMBERS, function->position, "a function has at most %d parameters",
               MAX_MEMBERS);
        LIST_PUSH(c->arena, function->parameters, parameter);
    } while (accept_token(c, ','));
    expect_token(c, ')');
}

static bool same_parameters(const Function *a, const Function *b)
{
    bool same = a->parameters.count == b->parameters.count;
    for (uint32_t i = 0; same && i < a->parameters.count; i++)
        same = types_equal(a->parameters.items[i]->type, b->parameters.items[i]->type);
    return same;
}

static void check_same_qualifiers(Compiler *c, const Function *earlier, const Function *later)
{
    bool same = types_equal(earlier->result, later->result) && earlier->precision == later->precision;
    for (uint32_t i = 0; i < later->parameters.count; i++) {
        const Symbol *a = earlier->parameters.items[i], *b = later->parameters.items[i];
        same &= a->mode == b->mode && a->read_only == b->read_only;
    }
    DEMAND(c, same, later->position, "`%s` was declared with another result or other qualifiers", later->name);
}

/* ES 1.00 lets a shader overload a built-in but not replace it. ES 3.00 allows neither. */
static void check_against_builtins(Compiler *c, const Function *function)
{
    Call call = {0};
    for (uint32_t i = 0; i < function->parameters.count; i++)
        LIST_PUSH(c->scratch, call.arguments, new_literal(c, function->parameters.items[i]->type, 0, NOWHERE));
    OverloadSet set;
    find_builtin_overloads(c, function->name, &call, &set);
    bool clashes = set.name_exists && has_feature(c, ES300);
    for (uint32_t i = 0; i < set.count; i++)
        clashes |= match_signature(c, &set.overloads[i].signature, &call) == MATCH_EXACT;
    DEMAND(c, !clashes, function->position, "`%s` is a built-in function", function->name);
}

/* Returns the earlier declaration, if there is one. */
static Function *enter_function(Compiler *c, Name *name, const Function *header)
{
    unsigned overloads = 0;
    for (Function *earlier = name->functions; earlier; earlier = earlier->overload, overloads++) {
        if (same_parameters(earlier, header)) {
            check_same_qualifiers(c, earlier, header);
            return earlier;
        }
    }
    DEMAND(c, overloads < MAX_MEMBERS, header->position, "a name has at most %d overloads", MAX_MEMBERS);
    if (has_feature(c, ES))
        check_against_builtins(c, header);
    Function *function = arena_copy(c->arena, header, sizeof *header);
    function->overload = name->functions;
    function->index = c->unit->functions.count;
    name->functions = function;
    LIST_PUSH(c->arena, c->unit->functions, function);
    return function;
}

static void check_header(Compiler *c, const Token *name, const Qualifiers *qualifiers, const Type *result)
{
    const Symbol *clash = name->name->symbol;
    check_new_name(c, name);
    allow_only_precision(c, qualifiers, "a function's result");
    DEMAND(c, !clash || (!has_feature(c, V120 | ES) && clash->kind == SYMBOL_VARIABLE), name->position,
           "`%s` is already declared", name->name->text);
    DEMAND(c, c->scope == GLOBAL_SCOPE || !has_feature(c, V120 | ES), name->position,
           "functions are declared outside functions");
    DEMAND(c,
           !is_unsized(result) && !type_contains(result, BASE_SAMPLER) &&
               !(type_contains(result, BASE_ARRAY) && (has_feature(c, ES100) || type_contains(result, BASE_VOID))),
           name->position, "a function cannot return `%s`", TYPE_TEXT(c, result));
}

/* function: NAME parameters (";" | compound) */
void parse_function(Compiler *c, const Qualifiers *qualifiers, const Type *result)
{
    const Token *name = c->token++;
    Position position = name->position;
    bool is_global = c->scope == GLOBAL_SCOPE;
    check_header(c, name, qualifiers, result);
    Function header = {.name = name->name->text, .result = result, .position = position};
    header.precision = settle_precision(c, result, qualifiers->precision, position);
    uint32_t mark = scope_open(c);
    parse_parameters(c, &header);
    DEMAND(c, !same_text(header.name, "main") || (result == &void_type && !header.parameters.count), position,
           "main must be `void main()`");
    Function *function = enter_function(c, name->name, &header);
    if (is_global && next_is(c, '{')) {
        DEMAND(c, !function->defined, position, "`%s` is already defined", header.name);
        function->defined = true;
        function->parameters = header.parameters;
        c->function = function;
        function->body = parse_function_body(c);
        c->function = &c->unit->initializer;
        DEMAND(c, c->returns || result == &void_type, position, "`%s` has no return statement", header.name);
    } else {
        DEMAND(c, !function->prototyped || !has_feature(c, ES100), position, "`%s` is already declared", header.name);
        function->prototyped = true;
        expect_token(c, ';');
    }
    scope_close(c, mark);
}
