/* A list in order of use: programs return to the same few states, so hits are near the front. One lock serves all
 * caches, and is not held while compiling. */
#include "jit/cache.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct CachedRoutine {
    struct CachedRoutine *older;
    Routine *routine;
    uint64_t hash;
    RoutineWriter *write;
    size_t key_size;
    char key[];
} CachedRoutine;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void)
{
    pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

__attribute__((constructor)) static void survive_fork(void)
{
    pthread_atfork(lock, unlock, unlock);
}

static Routine *find(RoutineCache *cache, const CachedRoutine *wanted, const void *key)
{
    for (CachedRoutine **link = &cache->newest; *link; link = &(*link)->older) {
        CachedRoutine *entry = *link;
        if (entry->hash == wanted->hash && entry->write == wanted->write && entry->key_size == wanted->key_size &&
            !memcmp(entry->key, key, entry->key_size)) {
            *link = entry->older;
            entry->older = cache->newest;
            cache->newest = entry;
            return routine_retain(entry->routine);
        }
    }
    return NULL;
}

static void trim(RoutineCache *cache, uint32_t kept)
{
    if (cache->count <= kept)
        return;
    CachedRoutine **link = &cache->newest;
    for (uint32_t i = 0; i < kept; i++)
        link = &(*link)->older;
    for (CachedRoutine *entry = *link, *older; entry; entry = older) {
        older = entry->older;
        routine_release(entry->routine);
        free(entry);
    }
    *link = NULL;
    cache->count = kept;
}

static void insert(RoutineCache *cache, const CachedRoutine *header, const void *key)
{
    CachedRoutine *entry = malloc(sizeof *entry + header->key_size);
    if (!entry)
        return;
    *entry = *header;
    memcpy(entry->key, key, header->key_size);
    routine_retain(entry->routine);
    lock();
    entry->older = cache->newest;
    cache->newest = entry;
    cache->count++;
    trim(cache, cache->limit);
    unlock();
}

Routine *cache_routine(RoutineCache *cache, const void *key, size_t key_size, RoutineWriter *write, const void *context,
                       const RoutineOptions *options)
{
    CachedRoutine header = {.hash = hash_bytes(key, key_size), .write = write, .key_size = key_size};
    lock();
    header.routine = find(cache, &header, key);
    unlock();
    if (!header.routine && (header.routine = routine_compile(write, context, options)))
        insert(cache, &header, key);
    return header.routine;
}

void cache_clear(RoutineCache *cache)
{
    lock();
    trim(cache, 0);
    unlock();
}

Routine *routine_cached(RoutineWriter *write, const void *key, size_t key_size, const RoutineOptions *options)
{
    static RoutineCache shared = {.limit = 256};
    return cache_routine(&shared, key, key_size, write, key, options);
}
