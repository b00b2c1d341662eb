/* The grammar of expressions. */
#include "glsl/compiler.h"

bool accept_empty_list(Compiler *c)
{
    expect_token(c, '(');
    if (next_is(c, TOKEN_TYPE) && c->token->name->type == &void_type && c->token[1].kind == ')')
        c->token++;
    return accept_token(c, ')');
}

/* arguments: "(" ("void" | assignment ("," assignment)*)? ")" */
static void parse_arguments(Compiler *c, Call *call)
{
    if (accept_empty_list(c))
        return;
    do
        LIST_PUSH(c->scratch, call->arguments, parse_assignment(c));
    while (accept_token(c, ','));
    expect_token(c, ')');
}

/* call: (type | NAME) arguments */
static Expr *parse_call(Compiler *c, bool constructs)
{
    Call call = {.position = c->token->position};
    Name *name = c->token->name;
    const Type *type = constructs ? parse_type(c) : NULL;
    c->token += !constructs;
    parse_arguments(c, &call);
    return type ? new_constructor(c, type, &call) : new_call(c, name, &call);
}

/* print: "debugPrintfEXT" "(" STRING ("," assignment)* ")" */
static Expr *parse_print(Compiler *c)
{
    Call call = {.position = c->token++->position};
    expect_token(c, '(');
    if (!next_is(c, TOKEN_STRING))
        reject_token(c, "a format in quotes");
    const char *format = c->token++->name->text;
    while (accept_token(c, ',')) {
        Expr *argument = parse_assignment(c);
        DEMAND(c, is_plain(argument->type), argument->position, "`%s` cannot be printed", TYPE_TEXT(c, argument->type));
        LIST_PUSH(c->scratch, call.arguments, argument);
    }
    expect_token(c, ')');
    Expr *print = new_expr(c, EXPR_PRINT, &void_type, call.position, call.arguments.items, call.arguments.count);
    print->format = arena_string(c->arena, format + 1, strlen(format) - 2);
    return print;
}

/* primary: NAME | NUMBER | "true" | "false" | call | print | "(" expression ")" */
static Expr *parse_primary(Compiler *c)
{
    const Token *token = c->token;
    if (token->kind == TOKEN_TYPE)
        return parse_call(c, true);
    if (token->kind == TOKEN_NAME && has_feature(c, EXT_DEBUG_PRINTF) && same_text(token->name->text, "debugPrintfEXT"))
        return parse_print(c);
    if (token->kind == TOKEN_NAME) {
        const Symbol *symbol = find_symbol(c, token->name);
        bool is_type = symbol && symbol->kind == SYMBOL_TYPE;
        if (is_type || token[1].kind == '(')
            return parse_call(c, is_type);
        return new_reference(c, find_variable(c, c->token++), token->position);
    }
    if (accept_token(c, TOKEN_NUMBER)) {
        uint32_t bits = 0;
        const Type *type = number_value(c, token, &bits);
        return new_literal(c, type, bits, token->position);
    }
    if (accept_token(c, TOKEN_TRUE) || accept_token(c, TOKEN_FALSE))
        return new_literal(c, scalar_type(BASE_BOOL), token->kind == TOKEN_TRUE ? UINT32_MAX : 0, token->position);
    if (!accept_token(c, '('))
        reject_token(c, "an expression");
    Expr *inner = parse_expression(c);
    expect_token(c, ')');
    return inner;
}

/* selection: NAME | "length" "(" ")" */
static Expr *parse_selection(Compiler *c, Expr *base)
{
    const Token *name = expect_token(c, TOKEN_NAME);
    if (!accept_token(c, '('))
        return new_selection(c, base, name);
    DEMAND(c, same_text(name->name->text, "length"), name->position, "the only method is length()");
    expect_token(c, ')');
    return new_length(c, base, name->position);
}

/* postfix: primary ("[" expression "]" | "." selection | "++" | "--")* */
static Expr *parse_postfix(Compiler *c)
{
    Expr *value = parse_primary(c);
    for (;;) {
        const Token *token = c->token;
        if (accept_token(c, '[')) {
            value = new_index(c, value, parse_expression(c));
            expect_token(c, ']');
        } else if (accept_token(c, '.')) {
            value = parse_selection(c, value);
        } else if (accept_token(c, TOKEN_INCREMENT) || accept_token(c, TOKEN_DECREMENT)) {
            value = new_step(c, token, value, true);
        } else {
            DEMAND(c, !without_arrays(value->type)->interface, value->position, "a block is used only by its members");
            DEMAND(c, !is_unsized(value->type), value->position, "an array without a size can only be indexed");
            return value;
        }
    }
}

/* unary: ("++" | "--" | "+" | "-" | "!" | "~") unary | postfix */
static Expr *parse_unary(Compiler *c)
{
    const Token *op = c->token;
    bool steps = op->kind == TOKEN_INCREMENT || op->kind == TOKEN_DECREMENT;
    if (!steps && op->kind != '+' && op->kind != '-' && op->kind != '!' && op->kind != '~')
        return parse_postfix(c);
    nesting_enter(c, c->token++->position);
    Expr *operand = parse_unary(c);
    c->nesting--;
    return steps ? new_step(c, op, operand, false) : new_unary(c, op, operand);
}

/* binary: unary (OPERATOR binary)*, of the operators that bind at least as tightly as `lowest` */
static Expr *parse_binary(Compiler *c, int lowest)
{
    Expr *left = parse_unary(c);
    for (int level; (level = operator_precedence(c->token->kind)) >= lowest;) {
        const Token *op = c->token++;
        nesting_enter(c, op->position);
        left = new_binary(c, op, left, parse_binary(c, level + 1));
        c->nesting--;
    }
    return left;
}

/* conditional: binary ("?" expression ":" assignment)? */
Expr *parse_conditional(Compiler *c)
{
    nesting_enter(c, c->token->position);
    Expr *value = parse_binary(c, 1);
    if (accept_token(c, '?')) {
        Expr *chosen = parse_expression(c);
        expect_token(c, ':');
        value = new_conditional(c, value, chosen, parse_assignment(c));
    }
    c->nesting--;
    return value;
}

/* assignment: conditional (("=" | "+=" | ...) assignment)? */
Expr *parse_assignment(Compiler *c)
{
    Expr *value = parse_conditional(c);
    const Token *op = c->token;
    if (accept_token(c, '=') || accept_token(c, TOKEN_COMPOUND)) {
        nesting_enter(c, op->position);
        value = new_assignment(c, op, value, parse_assignment(c));
        c->nesting--;
    }
    return value;
}

/* expression: assignment ("," assignment)* */
Expr *parse_expression(Compiler *c)
{
    Expr *value = parse_assignment(c);
    for (const Token *comma = c->token; accept_token(c, ','); comma = c->token)
        value = new_binary(c, comma, value, parse_assignment(c));
    return value;
}
