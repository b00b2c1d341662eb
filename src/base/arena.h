/* Arenas: memory that is handed out piece by piece and given back all at once.
 *
 * A zeroed Arena is empty and ready. When memory runs out, an arena with an
 * `escape` jumps there with ARENA_EXHAUSTED, so that a compiler needs no checks;
 * one without returns NULL. */
#pragma once

#include <setjmp.h>

#include "base/util.h"

enum { ARENA_EXHAUSTED = 1 };

/* Under AddressSanitizer, what has not been handed out is poisoned, and so is a gap after each piece. */
#ifdef CLIPSPACE_SANITIZE_address
#include <sanitizer/asan_interface.h>
enum { ARENA_GAP = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
enum { ARENA_GAP = 0 };
#endif

typedef struct ArenaChunk ArenaChunk;

typedef struct Arena {
    char *next, *end;
    ArenaChunk *chunks, *spare;
    size_t used; /* the size of the chunks in use */
    jmp_buf *escape;
} Arena;

void *arena_refill(Arena *arena, size_t size, size_t alignment);

/* Uninitialised memory. `alignment` is a power of two, at most 64. */
static inline void *arena_take(Arena *arena, size_t size, size_t alignment)
{
    size_t padding = -(uintptr_t)arena->next & (alignment - 1), room = (size_t)(arena->end - arena->next);
    if (UNLIKELY(size >= room || padding + ARENA_GAP >= room - size))
        return arena_refill(arena, size, alignment);
    char *memory = arena->next + padding;
    arena->next = memory + size + ARENA_GAP;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

/* Zeroed memory. */
void *arena_alloc(Arena *arena, size_t size);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))

void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_string(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

/* Empties the arena but keeps its chunks for what comes next. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

/* A growing array in an arena that has an escape. Zero is the empty list. */
#define LIST(Type)                                                                                                     \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

void *arena_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size);

#define LIST_PUSH(arena, list, ...)                                                                                    \
    do {                                                                                                               \
        __typeof__(*(list).items) pushed_item = __VA_ARGS__;                                                           \
        if (UNLIKELY((list).count == (list).capacity))                                                                 \
            (list).items = arena_grow(arena, (list).items, &(list).capacity, sizeof(__typeof__(pushed_item)));         \
        (list).items[(list).count++] = pushed_item;                                                                    \
    } while (0)
