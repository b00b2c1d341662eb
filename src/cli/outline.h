/* What can be learnt of a shader without compiling it: its version, its global names, and the words that it uses.
 *
 * This only guides what the tool adds to a shader. It expands no macros and rejects nothing: judging a shader is
 * the driver's job. An outline points into the text that it was read from. */
#pragma once

#include "support.h"

typedef struct Token {
    const char *text;
    int length;
    bool starts_directive, in_directive;
} Token;

/* The arguments for a "%.*s". */
#define TOKEN_TEXT(token) (token).length, (token).text

typedef struct Global {
    Token name, type;
    Token storage;       /* in, out, varying, attribute, uniform, or empty */
    Token interpolation; /* flat, noperspective, or empty */
    bool conditional;    /* inside an #if */
} Global;

typedef struct Outline {
    Token *tokens;
    Global *globals;
    size_t token_count, global_count;
    int version; /* 0 if it has none */
    bool is_embedded;
    const char *body; /* the first line that is past #version, #extension, and any #if around them */
} Outline;

Outline outline_read(const char *text);
void outline_free(Outline *outline);

/* `words` are separated by spaces. */
bool token_is(Token token, const char *words);
bool outline_mentions(const Outline *outline, const char *words);
bool outline_declares(const Outline *outline, const char *name);
