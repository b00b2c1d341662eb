/* Queries, conditional rendering and sync objects.
 *
 * A query carries out the recorded work when it begins or ends, so results are always ready and nothing waits. */
#pragma once

#include "gl/object.h"

/* What is counted. One query of each can be active. */
typedef enum Counter { COUNTER_SAMPLES, COUNTER_GENERATED, COUNTER_WRITTEN, COUNTER_TIME, COUNTER_COUNT } Counter;

typedef struct Query {
    Object object;
    GLenum target;
    bool active;
    uint64_t start, result;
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
