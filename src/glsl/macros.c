/* Macros, expanded as in C: arguments first, then the body is read again with the macro itself switched off. */
#include <stdio.h>

#include "glsl/preprocess.h"

static Token number_token(Compiler *c, int32_t value, Position position)
{
    char text[16];
    snprintf(text, sizeof text, "%d", value);
    return (Token){.kind = TOKEN_NUMBER, .position = position, .name = name_of(c, text)};
}

static Macro *new_predefined(Compiler *c, Name *name, MacroKind kind, unsigned value)
{
    Macro macro = {.kind = kind, .predefined = true};
    LIST_PUSH(c->scratch, macro.body, number_token(c, (int32_t)value, NOWHERE));
    name->macro = arena_copy(c->scratch, &macro, sizeof macro);
    return name->macro;
}

/* The predefined macros are made when they are first named. */
Macro *find_macro(Preprocessor *p, Name *name)
{
    Compiler *c = p->c;
    const char *text = name->text;
    if (name->macro || (text[0] != '_' && text[0] != 'G'))
        return name->macro;
    if (same_text(text, "__LINE__"))
        return new_predefined(c, name, MACRO_LINE, 0);
    if (same_text(text, "__FILE__"))
        return new_predefined(c, name, MACRO_FILE, 0);
    if (same_text(text, "__VERSION__"))
        return new_predefined(c, name, MACRO_OBJECT, c->unit->version);
    return is_extension_macro(c, text) ? new_predefined(c, name, MACRO_OBJECT, 1) : NULL;
}

static void check_macro_name(Preprocessor *p, const Token *token)
{
    DEMAND(p->c, token->kind == TOKEN_NAME, token->position, "expected the name of a macro");
    const Macro *macro = find_macro(p, token->name);
    DEMAND(p->c,
           !(macro && macro->predefined) && strncmp(token->name->text, "GL_", 3) != 0 && !is_word(token, "defined"),
           token->position, "the macro name `%s` is reserved", token->name->text);
}

static const Token *parse_parameters(Compiler *c, Macro *macro, const Token *token)
{
    macro->kind = MACRO_FUNCTION;
    if (token[1].kind == ')')
        return token + 2;
    do {
        token++;
        DEMAND(c, token->kind == TOKEN_NAME, token->position, "expected the name of a macro parameter");
        DEMAND(c, !token->name->parameter, token->position, "two parameters are named `%s`", token->name->text);
        LIST_PUSH(c->scratch, macro->parameters, token->name);
        token->name->parameter = macro->parameters.count;
    } while ((++token)->kind == ',');
    DEMAND(c, token->kind == ')', token->position, "expected `)` after the macro's parameters");
    return token + 1;
}

static bool macros_equal(const Macro *a, const Macro *b)
{
    if (a->kind != b->kind || a->parameters.count != b->parameters.count || a->body.count != b->body.count)
        return false;
    for (uint32_t i = 0; i < a->parameters.count; i++)
        if (a->parameters.items[i] != b->parameters.items[i])
            return false;
    for (uint32_t i = 0; i < a->body.count; i++) {
        const Token *x = &a->body.items[i], *y = &b->body.items[i];
        if (x->kind != y->kind || x->detail != y->detail || x->name != y->name || (i && x->spaced != y->spaced))
            return false;
    }
    return true;
}

void define_macro(Preprocessor *p, const Token *tokens)
{
    Compiler *c = p->c;
    check_macro_name(p, tokens);
    Macro *macro = ARENA_NEW(c->scratch, Macro);
    const Token *token = tokens + 1;
    if (token->kind == '(' && !token->spaced)
        token = parse_parameters(c, macro, token);
    for (; token->kind != TOKEN_END; token++) {
        DEMAND(c, token->kind != '#', token->position, "GLSL has no strings, so macros cannot use `#`");
        if (token->kind == TOKEN_PASTE) {
            demand_feature(c, DESKTOP, token->position, "the operator `##`");
            DEMAND(c, macro->body.count && token[1].kind != TOKEN_END, token->position, "`##` needs two operands");
        }
        Token copy = *token;
        copy.parameter = token->name ? token->name->parameter : 0;
        LIST_PUSH(c->scratch, macro->body, copy);
    }
    for (uint32_t i = 0; i < macro->parameters.count; i++)
        macro->parameters.items[i]->parameter = 0;
    Name *name = tokens->name;
    DEMAND(c, !name->macro || macros_equal(name->macro, macro), tokens->position,
           "the macro `%s` is already defined differently", name->text);
    name->macro = macro;
}

void undefine_macro(Preprocessor *p, const Token *name)
{
    check_macro_name(p, name);
    expect_line_end(p->c, name + 1);
    name->name->macro = NULL;
}

static void push_tokens(Preprocessor *p, TokenList tokens, Macro *macro, bool is_barrier)
{
    const Token *end = tokens.count ? tokens.items + tokens.count : tokens.items;
    LIST_PUSH(p->c->scratch, p->expansions, (Expansion){tokens.items, end, macro, is_barrier});
}

static Token next_raw_token(Preprocessor *p)
{
    for (; p->expansions.count; p->expansions.count--) {
        Expansion *top = &p->expansions.items[p->expansions.count - 1];
        if (top->next != top->end)
            return *top->next++;
        if (top->is_barrier)
            return (Token){.kind = TOKEN_END};
        if (top->macro)
            top->macro->active = false;
    }
    return next_source_token(p);
}

static void append_token(Preprocessor *p, TokenList *list, Token token)
{
    DEMAND(p->c, ++p->expanded_tokens <= MAX_EXPANDED_TOKENS, token.position,
           "macros expand to more than the limit of %d tokens", MAX_EXPANDED_TOKENS);
    LIST_PUSH(p->c->scratch, *list, token);
}

static TokenList *collect_arguments(Preprocessor *p, const Macro *macro, const Token *name)
{
    Compiler *c = p->c;
    uint32_t wanted = macro->parameters.count, commas = 0, depth = 0;
    TokenList *arguments = ARENA_ARRAY(c->scratch, TokenList, wanted + 1);
    for (Token token = next_raw_token(p); token.kind != ')' || depth; token = next_raw_token(p)) {
        DEMAND(c, token.kind != TOKEN_END, name->position, "the arguments of `%s` never end", name->name->text);
        depth += (token.kind == '(') - (token.kind == ')');
        if (token.kind == ',' && !depth)
            commas++;
        else
            append_token(p, &arguments[MIN(commas, wanted)], token);
    }
    DEMAND(c, commas + 1 == MAX(wanted, 1U) && !arguments[wanted].count, name->position,
           "the macro `%s` takes %u arguments", name->name->text, wanted);
    return arguments;
}

static void append_expanded(Preprocessor *p, TokenList *result, TokenList argument, Position position)
{
    nesting_enter(p->c, position);
    push_tokens(p, argument, NULL, true);
    for (Token token = next_expanded_token(p); token.kind != TOKEN_END; token = next_expanded_token(p))
        append_token(p, result, token);
    p->expansions.count--;
    p->c->nesting--;
}

static void paste(Preprocessor *p, Token *left, const Token *right)
{
    Arena *scratch = p->c->scratch;
    const char *text = arena_printf(scratch, "%s%s", token_text(scratch, left), token_text(scratch, right));
    Lexer lexer = {.c = p->c, .next = text, .line_start = text};
    Token joined = lexer_next(&lexer);
    DEMAND(p->c, joined.kind != TOKEN_END && !*lexer.next, left->position, "`%s` is not one token", text);
    p->expanded_tokens += strlen(text);
    joined.position = left->position;
    *left = joined;
}

static TokenList substitute(Preprocessor *p, const Macro *macro, const TokenList *arguments, Position position)
{
    TokenList result = {0};
    uint32_t operand_start = 0; /* of what a `##` would join to */
    const Token *body = macro->body.items;
    for (uint32_t i = 0; i < macro->body.count; i++) {
        Token token = body[i];
        if (token.kind == TOKEN_PASTE)
            continue;
        token.position = position;
        bool joins = i && body[i - 1].kind == TOKEN_PASTE;
        bool is_operand = joins || (i + 1 < macro->body.count && body[i + 1].kind == TOKEN_PASTE);
        TokenList tokens = token.parameter && arguments ? arguments[token.parameter - 1] : (TokenList){&token, 1, 1};
        operand_start = joins ? operand_start : result.count;
        if (token.parameter && !is_operand) {
            append_expanded(p, &result, tokens, position);
            continue;
        }
        for (uint32_t j = 0; j < tokens.count; j++) {
            if (joins && !j && result.count > operand_start)
                paste(p, &result.items[result.count - 1], &tokens.items[0]);
            else
                append_token(p, &result, tokens.items[j]);
        }
    }
    return result;
}

static bool accept_parenthesis(Preprocessor *p)
{
    Token next = next_raw_token(p);
    if (next.kind != '(' && next.kind != TOKEN_END)
        push_tokens(p, (TokenList){arena_copy(p->c->scratch, &next, sizeof next), 1, 1}, NULL, false);
    return next.kind == '(';
}

Token next_expanded_token(Preprocessor *p)
{
    for (;;) {
        Token token = next_raw_token(p);
        Macro *macro = token.kind == TOKEN_NAME && !token.frozen ? find_macro(p, token.name) : NULL;
        if (!macro)
            return token;
        if (macro->kind == MACRO_LINE || macro->kind == MACRO_FILE)
            return number_token(p->c, (int32_t)(macro->kind == MACRO_LINE ? token.position.line : p->lexer.source),
                                token.position);
        token.frozen = macro->active;
        if (token.frozen || (macro->kind == MACRO_FUNCTION && !accept_parenthesis(p)))
            return token;
        const TokenList *arguments = macro->kind == MACRO_FUNCTION ? collect_arguments(p, macro, &token) : NULL;
        push_tokens(p, substitute(p, macro, arguments, token.position), macro, false);
        macro->active = true;
    }
}

/* defined: "defined" NAME | "defined" "(" NAME ")" */
static Token answer_defined(Preprocessor *p, Position position)
{
    bool parenthesized = accept_parenthesis(p);
    Token name = next_raw_token(p);
    DEMAND(p->c, name.kind == TOKEN_NAME && (!parenthesized || next_raw_token(p).kind == ')'), position,
           "`defined` needs the name of a macro");
    return number_token(p->c, find_macro(p, name.name) != NULL, position);
}

const Token *expand_directive(Preprocessor *p, const Token *tokens)
{
    const Token *end = &p->line.items[p->line.count - 1];
    LIST_PUSH(p->c->scratch, p->expansions, (Expansion){tokens, end, NULL, true});
    TokenList result = {0};
    for (Token token = next_expanded_token(p); token.kind != TOKEN_END; token = next_expanded_token(p))
        append_token(p, &result, is_word(&token, "defined") ? answer_defined(p, token.position) : token);
    p->expansions.count--;
    append_token(p, &result, *end);
    return result.items;
}
