/* A hash map from text to pointers, and the search for the name that a misspelt one was meant to be. */
#pragma once

#include "base/arena.h"

typedef struct NameEntry {
    const char *text; /* NULL in an empty entry */
    uint32_t length, hash;
    void *value;
} NameEntry;

/* Zero is the empty map. */
typedef struct NameMap {
    NameEntry *entries;
    uint32_t count, capacity;
} NameMap;

/* Adds the entry, with no value, if it is new. `text` is not copied. The entry moves when the map grows. */
NameEntry *name_map_enter(Arena *arena, NameMap *map, const char *text, size_t length);
void name_map_put(Arena *arena, NameMap *map, const char *text, void *value);
void *name_map_get(const NameMap *map, const char *text);

static inline bool same_text(const char *a, const char *b)
{
    return a[0] == b[0] && !strcmp(a, b);
}

static inline bool has_gl_prefix(const char *name)
{
    return name[0] == 'g' && name[1] == 'l' && name[2] == '_';
}

/* Set `wanted`, offer every candidate, and read `best`, which stays NULL if none is near. */
typedef struct Suggestion {
    const char *wanted, *best;
    unsigned distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);
/* "; did you mean `best`?", or "". */
const char *suggestion_text(Arena *arena, const Suggestion *suggestion);
