/* Characters to tokens. Line breaks are made uniform and continued lines joined first, in a copy of the source. */
#include "glsl/preprocess.h"

static const struct {
    char text[3];
    uint8_t kind;
} pairs[] = {
    {"++", TOKEN_INCREMENT},   {"--", TOKEN_DECREMENT},  {"<<", TOKEN_SHIFT_LEFT},
    {">>", TOKEN_SHIFT_RIGHT}, {"<=", TOKEN_LESS_EQUAL}, {">=", TOKEN_GREATER_EQUAL},
    {"==", TOKEN_EQUAL},       {"!=", TOKEN_NOT_EQUAL},  {"&&", TOKEN_AND},
    {"||", TOKEN_OR},          {"^^", TOKEN_XOR},        {"##", TOKEN_PASTE},
};

static const char singles[][2] = {"(", ")", "[", "]", "{", "}", ".", ",", ";", ":", "?", "~", "+",
                                  "-", "*", "/", "%", "<", ">", "=", "!", "&", "|", "^", "#"};

const char *operator_text(unsigned kind)
{
    for (size_t i = 0; i < COUNT(pairs); i++)
        if (pairs[i].kind == kind)
            return pairs[i].text;
    for (size_t i = 0; i < COUNT(singles); i++)
        if ((unsigned)singles[i][0] == kind)
            return singles[i];
    return "";
}

const char *token_text(Arena *arena, const Token *token)
{
    if (token->name)
        return token->name->text;
    if (token->kind == TOKEN_STRAY)
        return arena_printf(arena, token->detail > ' ' && token->detail < 127 ? "%c" : "\\x%02x", token->detail);
    if (token->kind == TOKEN_COMPOUND)
        return arena_printf(arena, "%s=", operator_text(token->detail));
    return operator_text(token->kind);
}

int operator_precedence(unsigned kind)
{
    /* clang-format off */
    static const uint8_t levels[256] = {
        [TOKEN_OR] = 1, [TOKEN_XOR] = 2, [TOKEN_AND] = 3, ['|'] = 4, ['^'] = 5, ['&'] = 6,
        [TOKEN_EQUAL] = 7, [TOKEN_NOT_EQUAL] = 7,
        ['<'] = 8, ['>'] = 8, [TOKEN_LESS_EQUAL] = 8, [TOKEN_GREATER_EQUAL] = 8,
        [TOKEN_SHIFT_LEFT] = 9, [TOKEN_SHIFT_RIGHT] = 9,
        ['+'] = 10, ['-'] = 10, ['*'] = 11, ['/'] = 11, ['%'] = 11,
    };
    /* clang-format on */
    return levels[kind];
}

/* The length of the line break that `text` begins with, or 0. */
static size_t line_break(const char *text)
{
    if (text[0] == '\r')
        return text[1] == '\n' ? 2 : 1;
    return text[0] == '\n';
}

void lexer_start(Lexer *lexer, Compiler *c, const char *source, size_t length)
{
    char *text = arena_string(c->scratch, length ? source : "", length);
    *lexer = (Lexer){.c = c, .next = text, .line_start = text, .line = 1};
    char *to = text + strcspn(text, "\\\r");
    for (const char *from = to; *from;) {
        if (*from == '\\' && line_break(from + 1)) {
            from += 1 + line_break(from + 1);
            LIST_PUSH(c->scratch, lexer->splices, to);
        } else if (*from == '\r') {
            from += line_break(from);
            *to++ = '\n';
        } else {
            *to++ = *from++;
        }
    }
    *to = '\0';
}

static Position here(Lexer *lexer)
{
    while (lexer->splices_passed < lexer->splices.count && lexer->splices.items[lexer->splices_passed] <= lexer->next) {
        const char *splice = lexer->splices.items[lexer->splices_passed++];
        lexer->line++;
        lexer->line_start = MAX(lexer->line_start, splice);
    }
    size_t column = (size_t)(lexer->next - lexer->line_start) + 1;
    return (Position){lexer->line, (uint16_t)MIN(column, (size_t)UINT16_MAX), (uint16_t)lexer->source};
}

static void pass_line_break(Lexer *lexer)
{
    lexer->line++;
    lexer->line_start = ++lexer->next;
}

static void skip_block_comment(Lexer *lexer)
{
    Position start = here(lexer);
    for (lexer->next += 2; lexer->next[0] != '*' || lexer->next[1] != '/';) {
        DEMAND(lexer->c, *lexer->next, start, "this comment never ends");
        if (*lexer->next == '\n')
            pass_line_break(lexer);
        else
            lexer->next++;
    }
    lexer->next += 2;
}

static void skip_space(Lexer *lexer)
{
    for (;;) {
        const char *next = lexer->next;
        if (*next == ' ' || *next == '\t' || *next == '\v' || *next == '\f') {
            lexer->next++;
        } else if (next[0] == '/' && next[1] == '/') {
            lexer->next += strcspn(next, "\n");
        } else if (next[0] == '/' && next[1] == '*') {
            skip_block_comment(lexer);
        } else if (next[0] == '\xef' && next[1] == '\xbb' && next[2] == '\xbf') { /* a byte order mark */
            lexer->next += 3;
            lexer->line_start += 3;
        } else {
            return;
        }
    }
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_name_character(char character)
{
    return ((character | 0x20) >= 'a' && (character | 0x20) <= 'z') || character == '_' || is_digit(character);
}

/* As in C, a number runs on through letters, points and exponents, and is checked when it is used. */
static const char *number_end(const char *start)
{
    bool hexadecimal = start[0] == '0' && (start[1] | 0x20) == 'x';
    const char *end = start + 1;
    while (is_name_character(*end) || *end == '.' ||
           ((*end == '+' || *end == '-') && (end[-1] | 0x20) == 'e' && !hexadecimal))
        end++;
    return end;
}

/* NULL if the line ends first. */
static const char *string_end(const char *start)
{
    for (const char *next = start + 1; *next && *next != '\n'; next += next[0] == '\\' && next[1] >= ' ' ? 2 : 1)
        if (*next == '"')
            return next + 1;
    return NULL;
}

static const char *scan_operator(const char *text, Token *token)
{
    token->kind = (uint8_t)*text;
    if (strchr("()[]{}.,;:?~", *text))
        return text + 1;
    if (!strchr("+-*/%<>=!&|^#", *text)) {
        token->kind = TOKEN_STRAY;
        token->detail = (uint8_t)*text;
        return text + 1;
    }
    const char *end = text + 1;
    for (size_t i = 0; i < COUNT(pairs); i++) {
        if (pairs[i].text[0] == text[0] && pairs[i].text[1] == text[1]) {
            token->kind = pairs[i].kind;
            end++;
        }
    }
    bool shifts = token->kind == TOKEN_SHIFT_LEFT || token->kind == TOKEN_SHIFT_RIGHT;
    if (*end == '=' && (shifts || strchr("+-*/%&|^", token->kind))) {
        token->detail = token->kind;
        token->kind = TOKEN_COMPOUND;
        end++;
    }
    return end;
}

Token lexer_next(Lexer *lexer)
{
    const char *before = lexer->next;
    skip_space(lexer);
    const char *start = lexer->next, *end = start;
    Token token = {.spaced = start != before, .position = here(lexer)};
    if (*start == '\n') {
        token.kind = '\n';
        pass_line_break(lexer);
        return token;
    }
    if (is_digit(start[0]) || (start[0] == '.' && is_digit(start[1]))) {
        token.kind = TOKEN_NUMBER;
        end = number_end(start);
    } else if (is_name_character(*start)) {
        token.kind = TOKEN_NAME;
        while (is_name_character(*end))
            end++;
    } else if (*start == '"' && has_feature(lexer->c, EXT_DEBUG_PRINTF) && string_end(start)) {
        token.kind = TOKEN_STRING;
        end = string_end(start);
    } else if (*start) {
        end = scan_operator(start, &token);
    }
    if (token.kind == TOKEN_NAME || token.kind == TOKEN_NUMBER || token.kind == TOKEN_STRING)
        token.name = intern_name(lexer->c, start, (size_t)(end - start));
    lexer->next = end;
    return token;
}
