/* Scopes. Each Name points at its innermost symbol, and each symbol at the one that it hides. */
#include "glsl/compiler.h"

uint32_t scope_open(Compiler *c)
{
    c->scope++;
    return c->declared.count;
}

void scope_close(Compiler *c, uint32_t mark)
{
    while (c->declared.count > mark) {
        Name *name = c->declared.items[--c->declared.count];
        name->symbol = name->symbol->shadowed;
    }
    c->scope--;
}

Symbol *new_symbol(Compiler *c, SymbolKind kind, const char *name, const Type *type)
{
    Symbol symbol = {.kind = kind, .name = name, .type = type, .slot = NO_SLOT, .location = NO_LOCATION};
    return arena_copy(c->arena, &symbol, sizeof symbol);
}

void check_new_name(Compiler *c, const Token *name)
{
    DEMAND(c, !has_gl_prefix(name->name->text), name->position, "`%s`: names that begin with gl_ are reserved",
           name->name->text);
}

static void push_symbol(Compiler *c, Name *name, Symbol *symbol)
{
    symbol->scope = c->scope;
    symbol->shadowed = name->symbol;
    name->symbol = symbol;
    LIST_PUSH(c->scratch, c->declared, name);
}

void bind_symbol(Compiler *c, Name *name, Symbol *symbol, Position position)
{
    /* In GLSL 1.10, functions and variables do not share a name space. */
    bool clashes = name->functions && c->scope == GLOBAL_SCOPE && (has_feature(c, V120 | ES) || symbol->kind);
    DEMAND(c, !clashes && !(name->symbol && name->symbol->scope == c->scope), position,
           "`%s` is already declared in this scope", name->text);
    push_symbol(c, name, symbol);
}

void add_global(Compiler *c, Symbol *symbol)
{
    symbol->is_global = true;
    symbol->index = c->unit->globals.count;
    LIST_PUSH(c->arena, c->unit->globals, symbol);
}

Symbol *find_symbol(Compiler *c, Name *name)
{
    return name->symbol || !has_gl_prefix(name->text) ? name->symbol : builtin_symbol(c, name);
}

Symbol *find_variable(Compiler *c, const Token *name)
{
    Symbol *symbol = find_symbol(c, name->name);
    if (!symbol) {
        Suggestion suggestion = {.wanted = name->name->text};
        for (uint32_t i = c->declared.count; i--;)
            if (c->declared.items[i]->symbol->kind == SYMBOL_VARIABLE)
                suggestion_offer(&suggestion, c->declared.items[i]->text);
        suggest_builtin_variables(c, &suggestion);
        DEMAND(c, suggestion.best, name->position, "`%s` is not declared", suggestion.wanted);
        log_error(&c->unit->log, name->position, "`%s` is not declared%s", suggestion.wanted,
                  suggestion_text(c->scratch, &suggestion));
        symbol = find_symbol(c, name_of(c, suggestion.best));
    }
    DEMAND(c, symbol && symbol->kind == SYMBOL_VARIABLE, name->position, "`%s` is not a variable", name->name->text);
    return symbol;
}

/* The type whose default precision applies, or NULL if the type has no precision. */
static const Type *precision_class(const Type *type)
{
    type = without_arrays(type);
    if (type->base == BASE_SAMPLER)
        return type;
    return type->base > BASE_UINT ? NULL : scalar_type(type->base == BASE_FLOAT ? BASE_FLOAT : BASE_INT);
}

void set_default_precision(Compiler *c, const Type *type, Precision precision)
{
    Symbol *symbol = new_symbol(c, SYMBOL_PRECISION, type->name, type);
    symbol->precision = precision;
    push_symbol(c, name_of(c, type->name), symbol);
}

/* GLSL ES 3.00 section 4.5.4. */
static Precision initial_precision(const Compiler *c, const Type *class)
{
    if (class->base == BASE_SAMPLER)
        return class->available & ES100 ? PRECISION_LOW : PRECISION_NONE;
    if (c->unit->stage != STAGE_FRAGMENT)
        return PRECISION_HIGH;
    return class->base == BASE_INT ? PRECISION_MEDIUM : PRECISION_NONE;
}

Precision settle_precision(Compiler *c, const Type *type, Precision given, Position position)
{
    const Type *class = precision_class(type);
    DEMAND(c, class || !given, position, "`%s` cannot have a precision", TYPE_TEXT(c, type));
    if (!class || !has_feature(c, ES))
        return PRECISION_NONE;
    if (given)
        return given;
    const Symbol *declared = name_of(c, class->name)->symbol;
    Precision precision = declared ? declared->precision : initial_precision(c, class);
    DEMAND(c, precision, position, "`%s` has no precision here; add `precision highp %s;`", TYPE_TEXT(c, type),
           class->name);
    return precision;
}
