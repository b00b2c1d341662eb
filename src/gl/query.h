/* Queries, conditional rendering and sync objects.
 *
 * Draws add their samples to their own occlusion query, so recorded work is carried out only when its result is wanted.
 * The other queries take differences of totals, and carry out the work when they begin and end. */
#pragma once

#include "gl/object.h"

/* What is counted. One query of each can be active. */
typedef enum Counter { COUNTER_SAMPLES, COUNTER_GENERATED, COUNTER_WRITTEN, COUNTER_TIME, COUNTER_COUNT } Counter;

typedef struct Query {
    Object object;
    GLenum target;
    bool active;
    _Atomic uint64_t count;
    uint64_t start;    /* the total when it began */
    uint64_t final_at; /* the count is final once the context has had this many `finishes` */
} Query;

typedef struct QueryState {
    NameTable names;
    Query *active[COUNTER_COUNT];
    Query *condition; /* or NULL */
} QueryState;

void queries_free(Context *ctx);
void query_get_object(Context *ctx, GLuint name, GLenum parameter, GLenum type, void *value);

/* False while conditional rendering says to skip draws, clears and blits. */
bool condition_allows_rendering(Context *ctx);

/* NULL after an error. */
Object *sync_require(Context *ctx, const void *handle);
