/* What back ends share: the buffers of code and constants, and the layout of scratch memory.
 *
 * Scratch memory holds the arrays, then a word for each pointer, then the slots, which is where a back end's
 * scratch register points. Arguments stay in registers. Other pointers are stored when they are made, and the last
 * few that were used are also kept in registers. */
#pragma once

#include "jit/backend.h"

enum {
    CACHED_POINTERS = 4,
    STAGING_SLOTS = 2, /* the back end's own, before the allocator's */
    /* From the slots: the routine's RoutineRun, and the fuel that is left. */
    RUN_OFFSET = -8,
    FUEL_OFFSET = -16,
};

struct Backend {
    Arena *arena;
    const Code *code;
    unsigned lanes, vector_bytes;
    uint8_t *begin, *next, *end;
    LIST(uint8_t) constants;
    int32_t known_quads[64]; /* by hash: 1 + the offset of the last such constant */
    int32_t *offsets;        /* by value: where a pointer is in scratch memory, or 1 + a constant's offset */
    uint32_t below_slots;
    bool has_loops;
    Label body;
    LIST(uint32_t) exits; /* jumps that give up */
    struct {
        Value pointer;
        uint32_t used_at;
    } cached[CACHED_POINTERS];
    uint32_t clock;
};

static inline uint32_t frame_position(const Backend *backend)
{
    return (uint32_t)(backend->next - backend->begin);
}

static inline void frame_word(Backend *backend, uint32_t value)
{
    backend->next = (uint8_t *)memcpy(backend->next, &value, 4) + 4;
}

Backend *frame_create(Arena *arena, const Code *code, Isa isa);
void frame_reserve(Backend *backend);   /* room for any one step */
void frame_aim_exits(Backend *backend); /* at what comes next */
MachineCode frame_finish(const Backend *backend, uint32_t slot_count);

/* Which of the cache's registers is for the pointer: the one that holds it, or else the one unused longest. */
unsigned frame_cache_pointer(Backend *backend, Value pointer, bool *was_cached);

/* Offsets among the constants: of a vector that repeats a quad's bytes, or that has a word in every lane. */
int32_t frame_quad_constant(Backend *backend, const void *quad);
int32_t frame_word_constant(Backend *backend, uint32_t word);
int32_t frame_lane_numbers(Backend *backend, unsigned part);
int32_t frame_byte_choices(Backend *backend, uint32_t choices); /* for OP_bytes: indices within the quad */

/* The offset of a constant or a slot, or from its pointer. */
int32_t frame_offset(Backend *backend, Place place);
