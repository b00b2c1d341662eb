#include "outline.h"

#include <ctype.h>

bool token_is(Token token, const char *words)
{
    return is_one_of(token.text, (size_t)token.length, words);
}

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

/* Steps past one comment, one blank or one line continuation, if there is one. */
static const char *skip_blank(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    if (at[0] == '\\' && at[1] == '\n')
        return at + 2;
    return at + (isspace((unsigned char)*at) != 0);
}

static void read_tokens(Outline *outline, const char *at)
{
    bool in_directive = false;
    while (*at) {
        in_directive &= *at != '\n';
        const char *after = skip_blank(at);
        if (after == at) {
            for (after++; is_word_character(*at) && is_word_character(*after);)
                after++;
            bool starts = *at == '#' && !in_directive;
            in_directive |= starts;
            *APPEND(outline->tokens, outline->token_count) = (Token){at, (int)(after - at), starts, in_directive};
        }
        at = after;
    }
}

/* Where the reader stands in the program. */
typedef struct Reader {
    Outline *outline;
    int conditions, braces, brackets;
    bool in_header;      /* a #version or #extension has come, and its #if is still open */
    bool in_initializer; /* between = and its end */
    bool in_block;       /* inside a uniform block, whose members may be global */
    Global statement;
} Reader;

static Token directive_word(const Outline *outline, size_t index)
{
    bool belongs =
        index < outline->token_count && outline->tokens[index].in_directive && !outline->tokens[index].starts_directive;
    return belongs ? outline->tokens[index] : (Token){.text = ""};
}

static const char *next_line(const char *at)
{
    while (*at && *at != '\n') {
        const char *after = skip_blank(at);
        at = after == at ? at + 1 : after;
    }
    return at + (*at == '\n');
}

static void read_directive(Reader *reader, size_t index)
{
    Outline *outline = reader->outline;
    Token kind = directive_word(outline, index + 1), argument = directive_word(outline, index + 2);
    reader->conditions += token_is(kind, "if ifdef ifndef") - token_is(kind, "endif");
    reader->in_header |= token_is(kind, "version extension");
    if (token_is(kind, "define"))
        *APPEND(outline->globals, outline->global_count) = (Global){.name = argument};
    if (token_is(kind, "version")) {
        outline->version = (int)strtol(argument.text, NULL, 10);
        outline->is_embedded = outline->version == 100 || token_is(directive_word(outline, index + 3), "es");
    }
    if (reader->in_header && reader->conditions == 0) {
        outline->body = next_line(outline->tokens[index].text);
        reader->in_header = false;
    }
}

/* A declaration is qualifiers, a type, and names. A function's name counts as one. */
static void read_word(Reader *reader, Token token)
{
    Global *statement = &reader->statement;
    bool is_qualifier = !statement->type.length;
    if (is_qualifier && token_is(token, "in out varying attribute uniform")) {
        statement->storage = token;
    } else if (is_qualifier && token_is(token, "flat noperspective")) {
        statement->interpolation = token;
    } else if (!is_qualifier) {
        statement->name = token;
        statement->conditional = reader->conditions > 0;
        *APPEND(reader->outline->globals, reader->outline->global_count) = *statement;
    } else if (!token_is(token, "layout const smooth centroid invariant precision lowp mediump highp")) {
        statement->type = token;
    }
}

static void read_code(Reader *reader, Token token)
{
    char first = token.text[0];
    if (first == '{' && reader->braces == 0 && !reader->in_initializer) {
        reader->in_block = token_is(reader->statement.storage, "uniform");
        reader->statement = (Global){0};
    }
    reader->braces += (first == '{') - (first == '}');
    reader->brackets += (first == '(' || first == '[') - (first == ')' || first == ']');
    if (reader->brackets > 0 || (reader->braces > 0 && !reader->in_block))
        return;
    if (first == ';')
        reader->statement = (Global){0};
    if (first == '=' || first == ',' || first == ';')
        reader->in_initializer = first == '=';
    if (is_word_character(first) && !reader->in_initializer)
        read_word(reader, token);
}

Outline outline_read(const char *text)
{
    Outline outline = {.body = text};
    read_tokens(&outline, text);
    Reader reader = {.outline = &outline};
    for (size_t i = 0; i < outline.token_count; i++) {
        if (outline.tokens[i].starts_directive)
            read_directive(&reader, i);
        else if (!outline.tokens[i].in_directive)
            read_code(&reader, outline.tokens[i]);
    }
    return outline;
}

void outline_free(Outline *outline)
{
    free(outline->tokens);
    free(outline->globals);
}

bool outline_mentions(const Outline *outline, const char *words)
{
    for (size_t i = 0; i < outline->token_count; i++)
        if (token_is(outline->tokens[i], words))
            return true;
    return false;
}

bool outline_declares(const Outline *outline, const char *name)
{
    for (size_t i = 0; i < outline->global_count; i++)
        if (token_is(outline->globals[i].name, name))
            return true;
    return false;
}
