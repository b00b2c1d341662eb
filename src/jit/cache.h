/* A bounded cache of routines by key, which any thread may use. When it is full, the least recently used goes. */
#pragma once

#include "jit/routine.h"

/* Zero, with a limit, is empty. */
typedef struct RoutineCache {
    uint32_t limit, count;
    struct CachedRoutine *newest;
} RoutineCache;

/* Compiles on a miss, giving `write` the context. The caller releases the result. NULL if memory ran out. */
Routine *cache_routine(RoutineCache *cache, const void *key, size_t key_size, RoutineWriter *write, const void *context,
                       const RoutineOptions *options);
void cache_clear(RoutineCache *cache);
