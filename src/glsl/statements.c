/* The grammar of statements. Each rule returns a list, which may be empty. */
#include "glsl/compiler.h"

static Stmt *parse_statement(Compiler *c);

Stmt *new_statement(Compiler *c, StmtKind kind, Position position)
{
    Stmt *statement = ARENA_NEW(c->arena, Stmt);
    statement->kind = kind;
    statement->line = position.line;
    return statement;
}

/* Returns the new end of the list. */
static Stmt **append(Stmt **end, Stmt *statements)
{
    for (*end = statements; *end;)
        end = &(*end)->next;
    return end;
}

/* compound: "{" statement* "}", in the scope that is open */
static Stmt *parse_compound(Compiler *c)
{
    Stmt *first = NULL, **end = &first;
    expect_token(c, '{');
    while (!accept_token(c, '}')) {
        if (next_is(c, TOKEN_END))
            reject_token(c, "`}`");
        end = append(end, parse_statement(c));
    }
    return first;
}

static Stmt *parse_scoped(Compiler *c, Stmt *(*parse)(Compiler *c))
{
    uint32_t mark = scope_open(c);
    Stmt *statements = parse(c);
    scope_close(c, mark);
    return statements;
}

/* simple: declaration | expression? ";" */
static Stmt *parse_simple(Compiler *c)
{
    if (accept_token(c, ';'))
        return NULL;
    if (starts_declaration(c))
        return parse_declaration(c);
    Stmt *statement = new_statement(c, STMT_EXPRESSION, c->token->position);
    statement->value = parse_expression(c);
    expect_token(c, ';');
    return statement;
}

static Expr *parse_parenthesized(Compiler *c)
{
    expect_token(c, '(');
    Expr *value = parse_expression(c);
    expect_token(c, ')');
    return value;
}

/* if: "if" "(" expression ")" statement ("else" statement)?, where a chain of "else if" does not nest */
static Stmt *parse_if(Compiler *c)
{
    Stmt *first = NULL;
    for (Stmt **link = &first;; link = &(*link)->other) {
        if (!next_is(c, TOKEN_IF)) {
            *link = parse_scoped(c, parse_statement);
            return first;
        }
        Stmt *statement = *link = new_statement(c, STMT_IF, c->token++->position);
        statement->value = parse_parenthesized(c);
        demand_condition(c, statement->value);
        statement->body = parse_scoped(c, parse_statement);
        if (!accept_token(c, TOKEN_ELSE))
            return first;
    }
}

/* condition: expression | type NAME "=" assignment */
static void parse_loop_condition(Compiler *c, Stmt *loop)
{
    Position position = c->token->position;
    if (starts_declaration(c)) {
        Qualifiers qualifiers;
        parse_qualifiers(c, &qualifiers);
        loop->test = parse_declarator(c, &qualifiers, parse_type(c));
        DEMAND(c, loop->test && loop->test->value, position, "a condition's variable needs a value");
        loop->value = new_reference(c, loop->test->symbol, position);
    } else {
        loop->value = parse_expression(c);
    }
    demand_condition(c, loop->value);
}

/* The body of `for` and `while` shares the scope of the variables that they declare. */
static void parse_loop_body(Compiler *c, Stmt *loop)
{
    Stmt *outer_loop = c->loop, *outer_breakable = c->breakable;
    c->loop = c->breakable = loop;
    nesting_enter(c, c->token->position);
    if (loop->tests_last || has_feature(c, WEBGL_STYLE))
        loop->body = parse_scoped(c, parse_statement);
    else
        loop->body = next_is(c, '{') ? parse_compound(c) : parse_statement(c);
    c->nesting--;
    c->loop = outer_loop;
    c->breakable = outer_breakable;
}

/* loop: "for" "(" simple condition? ";" expression? ")" statement | "while" "(" condition ")" statement */
static Stmt *parse_loop(Compiler *c)
{
    bool is_for = next_is(c, TOKEN_FOR);
    Stmt *loop = new_statement(c, STMT_LOOP, c->token++->position);
    expect_token(c, '(');
    if (is_for)
        loop->other = parse_simple(c);
    if (!is_for || !next_is(c, ';'))
        parse_loop_condition(c, loop);
    if (is_for) {
        expect_token(c, ';');
        loop->step = next_is(c, ')') ? NULL : parse_expression(c);
    }
    expect_token(c, ')');
    parse_loop_body(c, loop);
    return loop;
}

/* do: "do" statement "while" "(" expression ")" ";" */
static Stmt *parse_do(Compiler *c)
{
    Stmt *loop = new_statement(c, STMT_LOOP, c->token++->position);
    loop->tests_last = true;
    parse_loop_body(c, loop);
    if (!accept_token(c, TOKEN_WHILE))
        reject_token(c, "`while`");
    loop->value = parse_parenthesized(c);
    demand_condition(c, loop->value);
    expect_token(c, ';');
    return loop;
}

/* label: ("case" expression | "default") ":" */
static Stmt *parse_label(Compiler *c, const Type *type, NameMap *seen)
{
    Position position = c->token->position;
    Stmt *label = new_statement(c, STMT_CASE, position);
    label->is_default = c->token++->kind == TOKEN_DEFAULT;
    if (!label->is_default) {
        Expr *value = parse_expression(c);
        label->label = (uint32_t)constant_integer(c, value, "a case label");
        convert_to(c, value, type, "the case label");
    }
    expect_token(c, ':');
    NameEntry *entry = name_map_enter(c->scratch, seen, (const char *)&label->label, label->is_default ? 0 : 4);
    DEMAND(c, !entry->value, position, "the switch already has this label");
    entry->value = label;
    return label;
}

/* A variable that one case declares is in scope in the later ones, so the switch itself declares it. */
static void hoist_declarations(Compiler *c, Stmt *choice, Stmt *statements)
{
    for (Stmt *statement = statements; statement; statement = statement->next) {
        if (statement->kind != STMT_DECLARE)
            continue;
        Position position = {.line = statement->line};
        Stmt *hoisted = new_statement(c, STMT_DECLARE, position);
        hoisted->symbol = statement->symbol;
        hoisted->symbol->assigned = true;
        hoisted->next = choice->other;
        choice->other = hoisted;
        statement->kind = statement->value ? STMT_EXPRESSION : STMT_GROUP;
        if (statement->value) {
            Expr *operands[] = {new_reference(c, statement->symbol, position), statement->value};
            statement->value = new_expr(c, EXPR_ASSIGN, statement->symbol->type, position, operands, 2);
            statement->value->op = '=';
        }
    }
}

/* cases: "{" (label statement*)* "}" */
static Stmt *parse_cases(Compiler *c)
{
    Stmt *choice = c->breakable, *first = NULL, *label = NULL, **end = NULL;
    NameMap seen = {0};
    bool ends_in_label = false;
    expect_token(c, '{');
    while (!next_is(c, '}')) {
        ends_in_label = next_is(c, TOKEN_CASE) || next_is(c, TOKEN_DEFAULT);
        if (ends_in_label) {
            Stmt **link = label ? &label->next : &first;
            label = *link = parse_label(c, choice->value->type, &seen);
            end = &label->body;
        } else {
            if (!end)
                reject_token(c, "`case`");
            Stmt *statements = parse_statement(c);
            hoist_declarations(c, choice, statements);
            end = append(end, statements);
        }
    }
    DEMAND(c, !ends_in_label, c->token->position, "the last label of a switch needs a statement");
    c->token++;
    return first;
}

/* switch: "switch" "(" expression ")" cases */
static Stmt *parse_switch(Compiler *c)
{
    Stmt *choice = new_statement(c, STMT_SWITCH, c->token++->position), *outer = c->breakable;
    const Expr *value = choice->value = parse_parenthesized(c);
    DEMAND(c, is_scalar(value->type) && is_integer(value->type), value->position, "a switch needs an integer");
    c->breakable = choice;
    choice->body = parse_scoped(c, parse_cases);
    c->breakable = outer;
    return choice;
}

static Stmt *parse_return(Compiler *c, Position position)
{
    Stmt *statement = new_statement(c, STMT_RETURN, position);
    const Function *function = c->function;
    const Type *type = &void_type;
    if (!next_is(c, ';')) {
        statement->value = parse_expression(c);
        type = statement->value->type;
        DEMAND(c, function->result != &void_type, position, "`%s` returns no value", function->name);
    }
    DEMAND(c, types_equal(type, function->result), position, "`%s` returns `%s`, not `%s`", function->name,
           TYPE_TEXT(c, function->result), TYPE_TEXT(c, type));
    c->returns++;
    return statement;
}

/* jump: ("break" | "continue" | "discard" | "return" expression?) ";" */
static Stmt *parse_jump(Compiler *c)
{
    const Token *keyword = c->token++;
    Stmt *statement;
    if (keyword->kind == TOKEN_RETURN) {
        statement = parse_return(c, keyword->position);
    } else if (keyword->kind == TOKEN_BREAK) {
        DEMAND(c, c->breakable, keyword->position, "`break` is outside any loop or switch");
        statement = new_statement(c, STMT_BREAK, keyword->position);
    } else if (keyword->kind == TOKEN_CONTINUE) {
        DEMAND(c, c->loop, keyword->position, "`continue` is outside any loop");
        c->loop->continues = true;
        statement = new_statement(c, STMT_CONTINUE, keyword->position);
    } else {
        DEMAND(c, c->unit->stage == STAGE_FRAGMENT, keyword->position, "only a fragment shader can discard");
        c->unit->discards = true;
        statement = new_statement(c, STMT_DISCARD, keyword->position);
    }
    expect_token(c, ';');
    return statement;
}

static Stmt *parse_statement(Compiler *c)
{
    Stmt *statement;
    nesting_enter(c, c->token->position);
    switch (c->token->kind) {
    case '{':
        statement = new_statement(c, STMT_GROUP, c->token->position);
        statement->body = parse_scoped(c, parse_compound);
        break;
    case TOKEN_IF: statement = parse_if(c); break;
    case TOKEN_FOR:
    case TOKEN_WHILE: statement = parse_scoped(c, parse_loop); break;
    case TOKEN_DO: statement = parse_do(c); break;
    case TOKEN_SWITCH: statement = parse_switch(c); break;
    case TOKEN_BREAK:
    case TOKEN_CONTINUE:
    case TOKEN_DISCARD:
    case TOKEN_RETURN: statement = parse_jump(c); break;
    default: statement = parse_simple(c); break;
    }
    c->nesting--;
    return statement;
}

Stmt *parse_function_body(Compiler *c)
{
    c->returns = 0;
    /* Only in ES 1.00 is the body a scope within that of the parameters. */
    Stmt *body = has_feature(c, ES100 | WEBGL_STYLE) ? parse_scoped(c, parse_compound) : parse_compound(c);
    const Stmt *last = body;
    while (last && last->next)
        last = last->next;
    c->function->returns_early = c->returns > (last && last->kind == STMT_RETURN);
    return body;
}
