/* Chunks double in size up to a ceiling, so that small arenas stay small and large ones waste little. */
#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CHUNK = 8 << 10, LARGEST_CHUNK = 1 << 20, MOST_ALIGNMENT = 64 };

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    char bytes[];
};

static ArenaChunk *take_spare(Arena *arena, size_t size)
{
    for (ArenaChunk **link = &arena->spare; *link; link = &(*link)->next) {
        ArenaChunk *chunk = *link;
        if (chunk->size >= size) {
            *link = chunk->next;
            return chunk;
        }
    }
    return NULL;
}

static ArenaChunk *new_chunk(Arena *arena, size_t size)
{
    size = MAX(size, CLAMP(arena->used, (size_t)FIRST_CHUNK, (size_t)LARGEST_CHUNK));
    ArenaChunk *chunk = malloc(sizeof *chunk + size);
    if (chunk)
        chunk->size = size;
    return chunk;
}

static void *exhausted(const Arena *arena)
{
    if (arena->escape)
        longjmp(*arena->escape, ARENA_EXHAUSTED);
    return NULL;
}

void *arena_refill(Arena *arena, size_t size, size_t alignment)
{
    if (size > PTRDIFF_MAX / 2)
        return exhausted(arena);
    ArenaChunk *chunk = take_spare(arena, size + MOST_ALIGNMENT + ARENA_GAP);
    if (!chunk)
        chunk = new_chunk(arena, size + MOST_ALIGNMENT + ARENA_GAP);
    if (!chunk)
        return exhausted(arena);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->used += chunk->size;
    char *memory = chunk->bytes + (-(uintptr_t)chunk->bytes & (alignment - 1));
    arena->next = memory + size + ARENA_GAP;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    arena->end = chunk->bytes + chunk->size;
    return memory;
}

void *arena_alloc(Arena *arena, size_t size)
{
    void *memory = arena_take(arena, size, 8);
    return memory ? memset(memory, 0, size) : NULL;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_take(arena, size, 8);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_take(arena, length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_take(arena, size, 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

void *arena_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size)
{
    if (*capacity > UINT32_MAX / 2)
        return exhausted(arena);
    uint32_t larger = MAX(*capacity * 2, 8U);
    void *grown = arena_take(arena, larger * item_size, 8);
    if (*capacity)
        memcpy(grown, items, *capacity * item_size);
    *capacity = larger;
    return grown;
}

static void free_chunks(ArenaChunk *chunk)
{
    for (ArenaChunk *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
}

void arena_reset(Arena *arena)
{
    for (ArenaChunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        if (chunk->size > LARGEST_CHUNK) {
            free(chunk);
        } else {
            ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
            chunk->next = arena->spare;
            arena->spare = chunk;
        }
    }
    *arena = (Arena){.spare = arena->spare, .escape = arena->escape};
}

void arena_free(Arena *arena)
{
    free_chunks(arena->chunks);
    free_chunks(arena->spare);
    *arena = (Arena){.escape = arena->escape};
}
