#include "base/thread_memory.h"

#include <pthread.h>
#include <stdlib.h>

enum { LARGEST_KEPT_ARENA = 2 << 20, LEAST_SCRATCH = 16 << 10 };

typedef struct ThreadMemory {
    void *scratch;
    size_t scratch_size;
    Arena *idle_arena;
} ThreadMemory;

static _Thread_local ThreadMemory memory;
static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static pthread_key_t key;

static void destroy_arena(Arena *arena)
{
    if (arena)
        arena_free(arena);
    free(arena);
}

static void free_memory(void *pointer)
{
    ThreadMemory *ending = pointer;
    free(ending->scratch);
    destroy_arena(ending->idle_arena);
    *ending = (ThreadMemory){0};
}

static void create_key(void)
{
    pthread_key_create(&key, free_memory);
}

static void free_at_thread_exit(void)
{
    pthread_once(&key_once, create_key);
    pthread_setspecific(key, &memory);
}

void *thread_scratch(size_t size)
{
    ThreadMemory *own = &memory;
    if (UNLIKELY(size >= own->scratch_size)) {
        free_at_thread_exit();
        free(own->scratch);
        size = ROUND_UP(size + 1, (size_t)LEAST_SCRATCH);
        own->scratch = aligned_alloc(64, size);
        own->scratch_size = own->scratch ? size : 0;
    }
    return own->scratch;
}

Arena *thread_arena_borrow(jmp_buf *escape)
{
    Arena *arena = memory.idle_arena ? memory.idle_arena : calloc(1, sizeof *arena);
    memory.idle_arena = NULL;
    if (arena)
        arena->escape = escape;
    return arena;
}

void thread_arena_return(Arena *arena)
{
    if (memory.idle_arena || arena->used > LARGEST_KEPT_ARENA) {
        destroy_arena(arena);
        return;
    }
    free_at_thread_exit();
    arena_reset(arena);
    memory.idle_arena = arena;
}
