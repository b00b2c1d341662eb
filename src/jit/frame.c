#include "jit/frame.h"

enum { LONGEST_STEP = 1024, LONGEST_CODE = 64 << 20 /* within reach of any jump */ };

static void grow(Backend *backend, size_t capacity)
{
    uint32_t size = frame_position(backend);
    if (size > LONGEST_CODE)
        longjmp(*backend->arena->escape, ARENA_EXHAUSTED);
    uint8_t *larger = arena_take(backend->arena, capacity, 4);
    if (size)
        memcpy(larger, backend->begin, size);
    backend->begin = larger;
    backend->next = larger + size;
    backend->end = larger + capacity;
}

void frame_reserve(Backend *backend)
{
    if (UNLIKELY(backend->end - backend->next < LONGEST_STEP))
        grow(backend, (size_t)frame_position(backend) * 3 / 2 + (size_t)2 * LONGEST_STEP);
}

Backend *frame_create(Arena *arena, const Code *code, Isa isa)
{
    Backend *backend = ARENA_NEW(arena, Backend);
    *backend = (Backend){.arena = arena,
                         .code = code,
                         .lanes = backend_lanes(isa),
                         .vector_bytes = 4 * backend_lanes(isa),
                         .offsets = ARENA_ARRAY(arena, int32_t, code->count)};
    grow(backend, MIN((size_t)2 * LONGEST_STEP + (size_t)32 * code->count, (size_t)LONGEST_CODE));
    int32_t lowest = FUEL_OFFSET;
    for (Value value = 1; value < code->count; value++) {
        if (op_info[code->instrs[value].op].flags & POINTER)
            backend->offsets[value] = lowest -= 8;
        backend->has_loops |= code->instrs[value].op == OP_loop;
    }
    backend->below_slots = code->array_bytes + ROUND_UP((uint32_t)-lowest, 64U);
    return backend;
}

Label backend_label(Backend *backend)
{
    memset(backend->cached, 0, sizeof backend->cached);
    return frame_position(backend);
}

void frame_aim_exits(Backend *backend)
{
    for (uint32_t i = 0; i < backend->exits.count; i++)
        backend_aim(backend, backend->exits.items[i], frame_position(backend));
}

MachineCode frame_finish(const Backend *backend, uint32_t slot_count)
{
    return (MachineCode){.code = backend->begin,
                         .code_size = frame_position(backend),
                         .constants = backend->constants.items,
                         .constants_size = backend->constants.count,
                         .scratch_size =
                             backend->below_slots + (size_t)(STAGING_SLOTS + slot_count) * backend->vector_bytes};
}

unsigned frame_cache_pointer(Backend *backend, Value pointer, bool *was_cached)
{
    unsigned chosen = 0;
    for (unsigned i = 0; i < CACHED_POINTERS && backend->cached[chosen].pointer != pointer; i++)
        if (backend->cached[i].pointer == pointer || backend->cached[i].used_at < backend->cached[chosen].used_at)
            chosen = i;
    *was_cached = backend->cached[chosen].pointer == pointer;
    backend->cached[chosen].pointer = pointer;
    backend->cached[chosen].used_at = ++backend->clock;
    return chosen;
}

static int32_t add_constant(Backend *backend, const void *quad)
{
    uint32_t offset = backend->constants.count;
    while (backend->constants.capacity < offset + backend->vector_bytes)
        backend->constants.items =
            arena_grow(backend->arena, backend->constants.items, &backend->constants.capacity, 1);
    for (unsigned at = 0; at < backend->vector_bytes; at += 16)
        memcpy(backend->constants.items + offset + at, quad, 16);
    backend->constants.count += backend->vector_bytes;
    return (int32_t)offset;
}

int32_t frame_quad_constant(Backend *backend, const void *quad)
{
    int32_t *known = &backend->known_quads[hash_bytes(quad, 16) % COUNT(backend->known_quads)];
    if (!*known || memcmp(backend->constants.items + *known - 1, quad, 16) != 0)
        *known = 1 + add_constant(backend, quad);
    return *known - 1;
}

int32_t frame_word_constant(Backend *backend, uint32_t word)
{
    return frame_quad_constant(backend, (uint32_t[]){word, word, word, word});
}

int32_t frame_lane_numbers(Backend *backend, unsigned part)
{
    int32_t offset = add_constant(backend, (uint32_t[4]){0});
    for (uint32_t lane = 0, number = part * backend->lanes; lane < backend->lanes; lane++, number++)
        memcpy(backend->constants.items + offset + (size_t)4 * lane, &number, 4);
    return offset;
}

int32_t frame_byte_choices(Backend *backend, uint32_t choices)
{
    uint8_t indices[16];
    for (unsigned i = 0; i < sizeof indices; i++)
        indices[i] = (uint8_t)((choices >> 8 * (i % 4) & (IR_ZERO_BYTE | 3)) + (i & ~3U));
    return frame_quad_constant(backend, indices);
}

int32_t frame_offset(Backend *backend, Place place)
{
    if (place.kind == PLACE_SLOT)
        return (int32_t)((STAGING_SLOTS + place.number) * backend->vector_bytes);
    if (place.kind != PLACE_CONSTANT)
        return place.offset;
    if (!backend->offsets[place.number])
        backend->offsets[place.number] =
            1 + frame_word_constant(backend, backend->code->instrs[place.number].immediate);
    return backend->offsets[place.number] - 1;
}
