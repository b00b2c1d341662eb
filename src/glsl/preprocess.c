/* Directives, and the loop that turns a source into the parser's tokens. */
#include "glsl/preprocess.h"

void expect_line_end(Compiler *c, const Token *token)
{
    DEMAND(c, token->kind == TOKEN_END, token->position, "unexpected `%s` in the directive",
           token_text(c->scratch, token));
}

static bool is_skipping(const Preprocessor *p)
{
    return p->conditionals.count && p->conditionals.items[p->conditionals.count - 1].skipping;
}

/* `directive` is #if, #elif, #ifdef or #ifndef. */
static bool test_condition(Preprocessor *p, const Token *directive)
{
    const Token *tokens = directive + 1;
    bool holds;
    if (is_word(directive, "ifdef") || is_word(directive, "ifndef")) {
        DEMAND(p->c, tokens->kind == TOKEN_NAME, tokens->position, "expected the name of a macro");
        holds = (find_macro(p, (tokens++)->name) != NULL) == is_word(directive, "ifdef");
    } else {
        tokens = expand_directive(p, tokens);
        holds = directive_value(p->c, &tokens);
    }
    expect_line_end(p->c, tokens);
    return holds;
}

static void open_conditional(Preprocessor *p, const Token *directive)
{
    bool within_skipped = is_skipping(p), holds = !within_skipped && test_condition(p, directive);
    LIST_PUSH(p->c->scratch, p->conditionals,
              (Conditional){.position = directive->position, .taken = holds || within_skipped, .skipping = !holds});
}

/* #elif, #else and #endif. */
static void continue_conditional(Preprocessor *p, const Token *directive)
{
    const char *name = directive->name->text;
    DEMAND(p->c, p->conditionals.count, directive->position, "#%s has no #if", name);
    Conditional *open = &p->conditionals.items[p->conditionals.count - 1];
    bool within_skipped = p->conditionals.count > 1 && open[-1].skipping;
    if (!is_word(directive, "elif") && !within_skipped)
        expect_line_end(p->c, directive + 1);
    if (is_word(directive, "endif")) {
        p->conditionals.count--;
        return;
    }
    DEMAND(p->c, !open->has_else, directive->position, "#%s comes after #else", name);
    open->has_else = is_word(directive, "else");
    open->skipping = open->taken || (!open->has_else && !test_condition(p, directive));
    open->taken |= !open->skipping;
}

static void do_define(Preprocessor *p, const Token *directive)
{
    define_macro(p, directive + 1);
}

static void do_undefine(Preprocessor *p, const Token *directive)
{
    undefine_macro(p, directive + 1);
}

static void do_version(Preprocessor *p, const Token *directive)
{
    DEMAND(p->c, !p->seen_anything, directive->position, "#version must come before anything else");
    set_version(p, directive + 1);
}

static void do_extension(Preprocessor *p, const Token *directive)
{
    set_extension(p, directive + 1);
}

static void do_line(Preprocessor *p, const Token *directive)
{
    const Token *tokens = expand_directive(p, directive + 1);
    /* Before GLSL 3.30, the number is that of the directive's own line. */
    p->lexer.line = (uint32_t)directive_value(p->c, &tokens) + !has_feature(p->c, V330 | ES);
    if (tokens->kind != TOKEN_END)
        p->lexer.source = (uint32_t)directive_value(p->c, &tokens);
    expect_line_end(p->c, tokens);
}

static void do_error(Preprocessor *p, const Token *directive)
{
    Arena *scratch = p->c->scratch;
    const char *text = "";
    for (const Token *token = directive + 1; token->kind != TOKEN_END && strlen(text) < 400; token++)
        text = arena_printf(scratch, "%s%s%s", text, token->spaced ? " " : "", token_text(scratch, token));
    REJECT(p->c, directive->position, "#error%s", text);
}

static void do_pragma(Preprocessor *p, const Token *directive)
{
    GlslUnit *unit = p->c->unit;
    bool is_setting = (is_word(&directive[1], "debug") || is_word(&directive[1], "optimize")) &&
                      directive[2].kind == '(' && (is_word(&directive[3], "on") || is_word(&directive[3], "off"));
    DEMAND(p->c, !is_setting || !p->braces, directive->position, "this pragma belongs outside functions");
    if (is_word(&directive[1], "STDGL") && is_word(&directive[2], "invariant") && directive[3].kind == '(' &&
        is_word(&directive[4], "all")) {
        DEMAND(p->c, unit->stage != STAGE_FRAGMENT || !has_feature(p->c, ES300), directive->position,
               "a fragment shader's outputs cannot be invariant");
        unit->all_invariant = true;
    }
}

static const struct {
    const char *name;
    void (*carry_out)(Preprocessor *p, const Token *directive);
    bool while_skipping;
} directives[] = {
    {"version", do_version, false},
    {"define", do_define, false},
    {"undef", do_undefine, false},
    {"if", open_conditional, true},
    {"ifdef", open_conditional, true},
    {"ifndef", open_conditional, true},
    {"elif", continue_conditional, true},
    {"else", continue_conditional, true},
    {"endif", continue_conditional, true},
    {"extension", do_extension, false},
    {"line", do_line, false},
    {"error", do_error, false},
    {"pragma", do_pragma, false},
};

static const Token *read_line(Preprocessor *p)
{
    p->line.count = 0;
    for (bool ended = false; !ended;) {
        Token token = lexer_next(&p->lexer);
        ended = token.kind == '\n' || token.kind == TOKEN_END;
        token.kind = ended ? TOKEN_END : token.kind;
        LIST_PUSH(p->c->scratch, p->line, token);
    }
    return p->line.items;
}

static void carry_out_directive(Preprocessor *p)
{
    const Token *directive = read_line(p);
    for (size_t i = 0; i < COUNT(directives); i++) {
        if (is_word(directive, directives[i].name)) {
            if (directives[i].while_skipping || !is_skipping(p))
                directives[i].carry_out(p, directive);
            return;
        }
    }
    DEMAND(p->c, directive->kind == TOKEN_END || is_skipping(p), directive->position, "#%s is not a directive",
           token_text(p->c->scratch, directive));
}

Token next_source_token(Preprocessor *p)
{
    for (;;) {
        Token token = lexer_next(&p->lexer);
        if (token.kind == '\n') {
            p->in_line = false;
        } else if (token.kind == '#' && !p->in_line) {
            carry_out_directive(p);
            p->seen_anything = true;
        } else {
            p->in_line = p->seen_anything = true;
            if (token.kind == TOKEN_END || !is_skipping(p))
                return token;
        }
    }
}

/* The names inside layout(...) are not keywords, nor reserved. */
static bool is_layout_name(const TokenList *tokens)
{
    for (uint32_t i = tokens->count; i > 1 && tokens->count - i < MAX_NESTING; i--) {
        unsigned kind = tokens->items[i - 1].kind;
        if (kind == '(' || kind == ')')
            return kind == '(' && tokens->items[i - 2].kind == TOKEN_LAYOUT;
    }
    return false;
}

void preprocess_source(Compiler *c, const char *source, size_t length)
{
    Preprocessor p = {.c = c};
    lexer_start(&p.lexer, c, source, length);
    set_version(&p, NULL);
    c->tokens.capacity = (uint32_t)MIN(length / 3 + 8, (size_t)1 << 16);
    c->tokens.items = arena_take(c->scratch, c->tokens.capacity * sizeof(Token), 8);
    Token token;
    do {
        token = next_expanded_token(&p);
        p.seen_code = true;
        p.braces += (token.kind == '{') - (token.kind == '}');
        DEMAND(c, token.kind != TOKEN_STRAY, token.position, "the character `%s` is not part of GLSL",
               token_text(c->scratch, &token));
        if (token.kind == TOKEN_NAME)
            classify_name(c, &token);
        if (token.kind == TOKEN_STRAY) {
            DEMAND(c, is_layout_name(&c->tokens), token.position, "`%s` is a reserved word", token.name->text);
            token.kind = TOKEN_NAME;
        }
        LIST_PUSH(c->scratch, c->tokens, token);
    } while (token.kind != TOKEN_END);
    DEMAND(c, !p.conditionals.count, p.conditionals.items[p.conditionals.count - 1].position, "this has no #endif");
    DEMAND(c, c->unit->stage != STAGE_GEOMETRY || !has_feature(c, ES), c->tokens.items->position,
           "GLSL ES has no geometry shaders");
}
