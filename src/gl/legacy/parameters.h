/* Calls such as glLight* and glFog* set a named parameter from numbers of any type. Each parameter is a row. */
#pragma once

#include "gl/legacy/matrix.h"
#include "gl/state.h"

/* The values of such a call. */
typedef struct Given {
    GLenum type;
    bool is_vector; /* the call's name ends in v */
    const void *values;
} Given;

/* One number given for a vector is its first, since programs rely on other drivers allowing that. */
Vec4 given_vector(const Context *ctx, Given given, unsigned count, bool is_color);

typedef struct Parameter {
    GLenum name;
    uint8_t type, count; /* integers given for STATE_UNIT are normalised */
    uint16_t offset;
    uint16_t dirty;
    const GLenum *choices; /* for STATE_ENUM, up to a 0 */
    bool (*allows)(float value);
} Parameter;

#define PARAMETER(kind, number, Owner, field) .type = (kind), .count = (number), .offset = offsetof(Owner, field)
#define CHOICES(...)                                                                                                   \
    .choices = (const GLenum[])                                                                                        \
    {                                                                                                                  \
        __VA_ARGS__, 0                                                                                                 \
    }

/* `rows` end with one whose name is 0, and `owner` is the structure that they describe. False after an error. */
bool parameter_set(Context *ctx, const Parameter *rows, void *owner, GLenum name, Given given);
void parameter_get(Context *ctx, const Parameter *rows, const void *owner, GLenum name, GLenum type, void *values);

/* How many values a parameter of any GL call has. */
unsigned parameter_count(GLenum name);

bool is_not_negative(float value);
