/* The grammar of types and declarations. */
#include "glsl/compiler.h"

static bool names_type(Compiler *c, const Token *token)
{
    const Symbol *symbol = token->kind == TOKEN_NAME ? find_symbol(c, token->name) : NULL;
    return token->kind == TOKEN_TYPE || (symbol && symbol->kind == SYMBOL_TYPE);
}

bool starts_declaration(Compiler *c)
{
    const Token *token = c->token;
    if (token->kind >= TOKEN_INVARIANT || token->kind == TOKEN_STRUCT || token->kind == TOKEN_PRECISION)
        return true;
    if (!names_type(c, token))
        return token->kind == TOKEN_NAME && token[1].kind == TOKEN_NAME; /* a misspelt type */
    token++;
    for (unsigned depth = 0; token->kind != TOKEN_END && (depth || token->kind == '['); token++)
        depth += (token->kind == '[') - (token->kind == ']');
    return token->kind != '(';
}

const Type *checked_array_type(Compiler *c, const Type *element, int64_t length, Position position)
{
    DEMAND(c, length > 0, position, "an array needs at least one element");
    DEMAND(c, length * MAX(element->words, 1U) <= MAX_TYPE_WORDS, position,
           "this array is larger than the limit of %d components", MAX_TYPE_WORDS);
    return array_type(c->arena, element, (uint32_t)length);
}

/* array_suffix: ("[" conditional? "]")? */
const Type *parse_array_suffix(Compiler *c, const Type *element)
{
    Position position = c->token->position;
    if (!accept_token(c, '['))
        return element;
    DEMAND(c, !is_array(element), position, "an array cannot hold arrays");
    if (accept_token(c, ']'))
        return array_type(c->arena, element, 0);
    const Expr *size = parse_conditional(c);
    expect_token(c, ']');
    DEMAND(c, size->kind != EXPR_BINARY || size->op != ',' || has_feature(c, ES100), position,
           "an array's size cannot be a sequence");
    return checked_array_type(c, element, constant_integer(c, size, "an array's size"), position);
}

typedef struct Fields {
    LIST(Field) list;
    NameMap names;
    uint32_t words;
} Fields;

/* fields: qualifiers type NAME array_suffix ("," NAME array_suffix)* ";" */
static void parse_fields(Compiler *c, Fields *fields)
{
    Qualifiers qualifiers;
    parse_qualifiers(c, &qualifiers);
    allow_only_precision(c, &qualifiers, "a structure's member");
    DEMAND(c, !next_is(c, TOKEN_STRUCT) || !has_feature(c, V120 | ES), c->token->position,
           "a structure cannot be defined inside another");
    const Type *base = parse_type(c);
    do {
        const Token *name = expect_token(c, TOKEN_NAME);
        check_new_name(c, name);
        const Type *type = parse_array_suffix(c, base);
        const char *text = name->name->text;
        DEMAND(c, !type_contains(type, BASE_VOID) && !is_unsized(type), name->position, "`%s` has no size", text);
        DEMAND(c, !name_map_get(&fields->names, text), name->position, "two members are named `%s`", text);
        name_map_put(c->scratch, &fields->names, text, name->name);
        fields->words += type->words;
        DEMAND(c, fields->words <= MAX_TYPE_WORDS && fields->list.count < MAX_MEMBERS && type->depth < MAX_NESTING,
               name->position, "a structure is limited to %d members, %d components and %d levels", MAX_MEMBERS,
               MAX_TYPE_WORDS, MAX_NESTING);
        Precision precision = settle_precision(c, type, qualifiers.precision, name->position);
        LIST_PUSH(c->arena, fields->list, (Field){.name = text, .type = type, .precision = precision});
    } while (accept_token(c, ','));
    expect_token(c, ';');
}

/* struct: "struct" NAME? "{" fields+ "}" */
static const Type *parse_struct(Compiler *c)
{
    const Token *name = next_is(c, TOKEN_NAME) ? c->token++ : NULL;
    nesting_enter(c, expect_token(c, '{')->position);
    Fields fields = {0};
    do
        parse_fields(c, &fields);
    while (!accept_token(c, '}'));
    c->nesting--;
    const Type *type = struct_type(c->arena, name ? name->name->text : "struct", fields.list.items, fields.list.count);
    if (name) {
        check_new_name(c, name);
        bind_symbol(c, name->name, new_symbol(c, SYMBOL_TYPE, type->name, type), name->position);
    }
    return type;
}

static _Noreturn void reject_type(Compiler *c)
{
    const Token *token = c->token;
    if (token->kind != TOKEN_NAME)
        reject_token(c, "a type");
    if (token->name->type || same_text(token->name->text, "layout"))
        demand_feature(c, 0, token->position, token->name->text);
    Suggestion suggestion = {.wanted = token->name->text};
    for (uint32_t i = 0; i < c->declared.count; i++)
        if (c->declared.items[i]->symbol->kind == SYMBOL_TYPE)
            suggestion_offer(&suggestion, c->declared.items[i]->text);
    for (size_t i = 0; basic_type_at(i); i++)
        suggestion_offer(&suggestion, basic_type_at(i)->name);
    suggest_keywords(c, &suggestion);
    REJECT(c, token->position, "`%s` is not a type%s", suggestion.wanted, suggestion_text(c->scratch, &suggestion));
}

/* type: (TYPE | NAME | struct) array_suffix */
const Type *parse_type(Compiler *c)
{
    const Type *type;
    if (accept_token(c, TOKEN_STRUCT)) {
        type = parse_struct(c);
    } else {
        if (!names_type(c, c->token))
            reject_type(c);
        const Token *token = c->token++;
        type = token->kind == TOKEN_TYPE ? token->name->type : token->name->symbol->type;
    }
    if (next_is(c, '['))
        demand_feature(c, V120 | ES, c->token->position, "array types; put the size after the name");
    return parse_array_suffix(c, type);
}

/* An array without a size may be declared again with one. */
static bool resize_array(Compiler *c, Symbol *earlier, const Symbol *later, Position position)
{
    if (!earlier || earlier->scope != c->scope || earlier->kind != SYMBOL_VARIABLE || !is_unsized(earlier->type) ||
        !is_array(later->type) || earlier->type->element != later->type->element || earlier->mode != later->mode)
        return false;
    DEMAND(c, is_unsized(later->type) || later->type->length >= earlier->used_length[0], position,
           "`%s` has already been indexed beyond this size", later->name);
    earlier->type = later->type;
    return true;
}

/* Checks the initializer, and sizes the variable by it. */
static Expr *parse_initializer(Compiler *c, Symbol *symbol)
{
    Expr *value = parse_assignment(c);
    Position position = value->position;
    Mode mode = symbol->mode;
    DEMAND(c, mode != MODE_INPUT && mode != MODE_OUTPUT && !type_contains(symbol->type, BASE_SAMPLER), position,
           "`%s` cannot have an initializer", symbol->name);
    if (mode == MODE_UNIFORM)
        demand_feature(c, V120, position, "initializers of uniforms");
    if (is_array(symbol->type) || (type_contains(symbol->type, BASE_ARRAY) && has_feature(c, ES)))
        demand_feature(c, SINCE_120, position, "initializers of arrays");
    if (is_unsized(symbol->type) && is_array(value->type))
        symbol->type = checked_array_type(c, symbol->type->element, value->type->length, position);
    value = convert_to(c, value, symbol->type, "the initializer");
    bool is_global = c->scope == GLOBAL_SCOPE;
    DEMAND(c, value->is_constant || (mode == MODE_PLAIN && !(is_global && has_feature(c, ES))), position,
           "the initializer of `%s` must be constant", symbol->name);
    if (value->is_constant && (is_global || mode == MODE_CONST || symbol->type->words > SMALL_VALUE_WORDS))
        symbol->value = constant_value(c, value);
    return value;
}

static void initialize_global(Compiler *c, Symbol *symbol, Expr *value)
{
    symbol->initialized = true;
    if (symbol->value)
        return;
    Stmt *statement = *c->initializer_end = new_statement(c, STMT_EXPRESSION, value->position);
    c->initializer_end = &statement->next;
    Token equals = {.kind = '=', .position = value->position};
    statement->value = new_assignment(c, &equals, new_reference(c, symbol, value->position), value);
}

/* declarator: NAME array_suffix ("=" assignment)?. Only a local variable gives a statement. */
Stmt *parse_declarator(Compiler *c, const Qualifiers *qualifiers, const Type *type)
{
    const Token *name = expect_token(c, TOKEN_NAME);
    Position position = name->position;
    Symbol *earlier = find_symbol(c, name->name);
    type = parse_array_suffix(c, type);
    if (earlier && earlier->built_in && c->scope == GLOBAL_SCOPE) {
        redeclare_builtin(c, earlier, qualifiers, type, position);
        return NULL;
    }
    check_new_name(c, name);
    Symbol *symbol = new_symbol(c, SYMBOL_VARIABLE, name->name->text, type);
    symbol->mode = storage_mode(c, qualifiers);
    qualify_variable(c, symbol, qualifiers, position);
    Expr *value = accept_token(c, '=') ? parse_initializer(c, symbol) : NULL;
    DEMAND(c, value || symbol->mode != MODE_CONST, position, "the constant `%s` needs a value", symbol->name);
    DEMAND(c, !is_unsized(symbol->type) || !has_feature(c, ES), position, "`%s` needs a size", symbol->name);
    size_geometry_input(c, symbol, position);
    bool resizes = resize_array(c, earlier, symbol, position);
    if (resizes && !value)
        return NULL;
    if (resizes) {
        earlier->value = symbol->value;
        symbol = earlier;
    } else {
        bind_symbol(c, name->name, symbol, position);
    }
    if (c->scope == GLOBAL_SCOPE) {
        if (!resizes)
            add_global(c, symbol);
        if (value)
            initialize_global(c, symbol, value);
        return NULL;
    }
    symbol->index = resizes ? symbol->index : c->function->local_count++;
    if (symbol->value && symbol->type->words > SMALL_VALUE_WORDS)
        LIST_PUSH(c->scratch, c->tables, symbol);
    if (symbol->mode == MODE_CONST)
        return NULL;
    Stmt *statement = new_statement(c, STMT_DECLARE, position);
    statement->symbol = symbol;
    statement->value = value;
    return statement;
}

/* precision: "precision" PRECISION type ";" */
static void parse_precision(Compiler *c)
{
    Qualifiers qualifiers;
    parse_qualifiers(c, &qualifiers);
    allow_only_precision(c, &qualifiers, "a precision statement");
    if (!qualifiers.precision)
        reject_token(c, "`lowp`, `mediump` or `highp`");
    const Type *type = parse_type(c);
    DEMAND(c, type == scalar_type(BASE_FLOAT) || type == scalar_type(BASE_INT) || type->base == BASE_SAMPLER,
           qualifiers.position, "only `float`, `int` and samplers have a default precision");
    set_default_precision(c, type, qualifiers.precision);
    if (has_feature(c, UNVERSIONED))
        c->unit->features |= WEBGL_STYLE;
    expect_token(c, ';');
}

/* invariants: "invariant" NAME ("," NAME)* ";" */
static void parse_invariants(Compiler *c)
{
    DEMAND(c, c->scope == GLOBAL_SCOPE, c->token->position, "variables are made invariant outside functions");
    c->token++;
    do {
        const Token *name = expect_token(c, TOKEN_NAME);
        make_invariant(c, find_variable(c, name), name->position);
    } while (accept_token(c, ','));
    expect_token(c, ';');
}

/* variables: qualifiers type (declarator ("," declarator)*)? ";" */
static Stmt *parse_variables(Compiler *c, const Qualifiers *qualifiers, const Type *type)
{
    Stmt *first = NULL, **end = &first;
    if (accept_token(c, ';')) {
        storage_mode(c, qualifiers);
        allow_layouts(c, qualifiers, 0);
        DEMAND(c, !is_unsized(type) || !has_feature(c, ES), qualifiers->position, "the array needs a size");
        if (qualifiers->precision)
            settle_precision(c, type, qualifiers->precision, qualifiers->position);
        return NULL;
    }
    do {
        *end = parse_declarator(c, qualifiers, type);
        end = *end ? &(*end)->next : end;
    } while (accept_token(c, ','));
    expect_token(c, ';');
    return first;
}

/* declaration: precision | invariants | qualifiers (";" | block | type (function | variables)) */
Stmt *parse_declaration(Compiler *c)
{
    if (accept_token(c, TOKEN_PRECISION)) {
        parse_precision(c);
        return NULL;
    }
    if (next_is(c, TOKEN_INVARIANT) && c->token[1].kind == TOKEN_NAME && !names_type(c, &c->token[1])) {
        parse_invariants(c);
        return NULL;
    }
    Qualifiers qualifiers;
    parse_qualifiers(c, &qualifiers);
    if (qualifiers.storage && accept_token(c, ';')) {
        declare_default_layout(c, &qualifiers);
        return NULL;
    }
    if (qualifiers.storage && next_is(c, TOKEN_NAME) && c->token[1].kind == '{') {
        parse_interface_block(c, &qualifiers);
        return NULL;
    }
    bool defines_struct = next_is(c, TOKEN_STRUCT);
    const Type *type = parse_type(c);
    if (!next_is(c, TOKEN_NAME) || c->token[1].kind != '(')
        return parse_variables(c, &qualifiers, type);
    DEMAND(c, !defines_struct || !has_feature(c, ES300), qualifiers.position,
           "a structure cannot be defined in a function's result");
    parse_function(c, &qualifiers, type);
    return NULL;
}
