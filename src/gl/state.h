/* State rows: one row describes a piece of state to every glGet*, glEnable, glIsEnabled and glPushAttrib.
 *
 * Each part of the API keeps its rows beside its code, in a STATE_TABLE, which the generator finds. */
#pragma once

#include "gl/types.h"

typedef enum StateType {
    STATE_SWITCH,   /* a bool that glEnable sets */
    STATE_BOOL,     /* a bool */
    STATE_INT,      /* a GLint */
    STATE_ENUM,     /* a GLenum */
    STATE_UINT,     /* a GLuint: a mask or an index, whose bits glGetIntegerv returns unchanged */
    STATE_INT64,    /* a GLint64 */
    STATE_FLOAT,    /* a float that rounds to an integer */
    STATE_UNIT,     /* a float, such as a colour or depth, that scales to the range of integers */
    STATE_NAME,     /* a pointer to an Object, or NULL: its name */
    STATE_POINTER,  /* a pointer, only for glGetPointerv */
    STATE_CONSTANT, /* the row's `offset` is itself the integer */
} StateType;

enum { MAX_STATE_VALUES = 64 };

/* Room for values that are worked out on request. */
typedef struct StateValues {
    unsigned count; /* starts as the row's */
    union {
        bool bools[MAX_STATE_VALUES];
        GLint ints[MAX_STATE_VALUES];
        GLint64 longs[MAX_STATE_VALUES];
        float floats[MAX_STATE_VALUES];
        const void *pointers[MAX_STATE_VALUES];
    };
} StateValues;

/* For state that has no fixed place in the context. Returns where the values are, which may be in `scratch`, or
 * raises an error and returns NULL. */
typedef void *StateLocator(Context *ctx, GLenum name, GLuint index, StateValues *scratch);

typedef struct StateRow {
    GLenum name;
    uint8_t type, count;
    uint8_t apis;      /* two rows may share a name if they share no API, or one is `indexed_only` */
    uint32_t offset;   /* AT(field) */
    GLbitfield groups; /* glPushAttrib's */
    uint16_t dirty;    /* the Dirty bits that changing it sets */
    /* Indexed state, for glGet*i_v and glEnablei. Plain queries read index 0, and glEnable sets every index. */
    uint16_t indices, stride;
    bool indexed_only;
    StateLocator *locate;                            /* instead of `offset` */
    void (*set)(Context *ctx, GLenum name, bool on); /* for a switch that is more than a bool to store */
} StateRow;

/* These go after a row's name: {GL_DEPTH_FUNC, FIELD(STATE_ENUM, 1, API_ANY, depth.func), .groups = ...}. */
#define AT(field) offsetof(Context, field)
#define FIELD(kind, number, where, field) .type = (kind), .count = (number), .apis = (where), .offset = AT(field)
#define LOCATED(kind, number, where, locator) .type = (kind), .count = (number), .apis = (where), .locate = (locator)
#define CONSTANT(where, value) .type = STATE_CONSTANT, .count = 1, .apis = (where), .offset = (uint32_t)(value)

typedef struct StateTable {
    const StateRow *rows;
    size_t count;
} StateTable;

#define STATE_TABLE(name, rows) const StateTable name = {rows, COUNT(rows)}

/* Every table, and then NULL. */
extern const StateTable *const state_tables[];

/* NULL if the context's API has no such state. */
const StateRow *state_find(const Context *ctx, GLenum name);
size_t state_type_size(StateType type);

/* Where a row's values are; `scratch->count` says how many. NULL after an error. */
void *state_locate(Context *ctx, const StateRow *row, GLuint index, StateValues *scratch);

/* Converts values as glGet* does. `to_type` is GL_BOOL, GL_INT, GL_UNSIGNED_INT, GL_INT64_ARB, GL_FLOAT or
 * GL_DOUBLE. Also for the queries of objects, such as glGetTexParameter*. */
void state_convert(StateType from_type, const void *from, unsigned count, GLenum to_type, void *to);
void state_return(GLint64 value, GLenum to_type, void *to); /* the same for one integer */

void state_get(Context *ctx, GLenum name, GLenum type, void *values);
void state_get_indexed(Context *ctx, GLenum name, GLuint index, GLenum type, void *values);
