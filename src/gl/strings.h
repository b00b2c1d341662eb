/* The generated tables of names, and the strings that describe a context. */
#pragma once

#include "gl/types.h"

typedef struct Extension {
    const char *name;
    uint8_t apis;
} Extension;

typedef struct EnumName {
    GLenum value;
    const char *name;
} EnumName;

extern const Extension extensions[];
extern const EnumName enum_names[]; /* sorted by value */
extern const size_t extension_count, enum_name_count;

/* Returns text as GL's queries do: as much as fits with a terminator, and that length. `text` may be NULL. */
void return_string(Context *ctx, const char *text, GLsizei room, GLsizei *length, GLchar *to);
void return_joined(Context *ctx, const char *text, const char *suffix, GLsizei room, GLsizei *length, GLchar *to);

/* A copy of a program's text, which is terminated if `length` is negative. NULL after an error. */
char *take_string(Context *ctx, const GLchar *text, GLsizei length, size_t limit);
