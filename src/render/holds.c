/* What a scene keeps alive, and how it uses each storage: the basis of every hazard check. */
#include <stdlib.h>

#include "image/apron.h"
#include "render/lazy.h"
#include "render/scene.h"

enum { FIRST_CAPACITY = 64, ORPHAN_BUDGET = 32 << 20 };

static Hold *find(Hold *holds, uint32_t capacity, const void *object)
{
    uint32_t index = (uint32_t)hash_mix(0, (uintptr_t)object) & (capacity - 1);
    while (holds[index].object && holds[index].object != object)
        index = (index + 1) & (capacity - 1);
    return &holds[index];
}

static bool make_room(Renderer *renderer)
{
    if (2 * renderer->hold_count < renderer->hold_capacity)
        return true;
    uint32_t capacity = MAX(2 * renderer->hold_capacity, (uint32_t)FIRST_CAPACITY);
    Hold *holds = ARENA_ARRAY(&renderer->arena, Hold, capacity);
    if (!holds)
        return false;
    for (uint32_t i = 0; i < renderer->hold_capacity; i++)
        if (renderer->holds[i].object)
            *find(holds, capacity, renderer->holds[i].object) = renderer->holds[i];
    renderer->holds = holds;
    renderer->hold_capacity = capacity;
    return true;
}

static Hold *hold(Renderer *renderer, HoldKind kind, void *object)
{
    if (!make_room(renderer))
        return NULL;
    Hold *found = find(renderer->holds, renderer->hold_capacity, object);
    if (found->object)
        return found;
    *found = (Hold){.object = object, .kind = kind};
    renderer->hold_count++;
    switch (kind) {
    case HOLD_STORAGE: storage_retain(object); break;
    case HOLD_IMAGE: image_retain(object); break;
    case HOLD_ROUTINE: routine_retain(object); break;
    default: program_retain(object);
    }
    return found;
}

bool scene_hold(Renderer *renderer, HoldKind kind, void *object)
{
    return hold(renderer, kind, object);
}

bool scene_hold_storage(Renderer *renderer, Storage *storage, Access access, Span bytes)
{
    Hold *held = hold(renderer, HOLD_STORAGE, storage);
    if (!held)
        return false;
    if (!held->access && access == ACCESS_READ)
        renderer->held_bytes += storage->size;
    held->access |= access;
    held->bytes = span_union(held->bytes, bytes);
    return true;
}

/* A vertex outside the array reads its last element, which could then be anywhere for all we know here. */
void scene_note_vertices(Renderer *renderer)
{
    Span vertices = renderer->last.vertices;
    for (uint32_t i = 0; vertices.end && i < renderer->last.array_count; i++) {
        const struct VertexArray *array = &renderer->arrays[i];
        int64_t begin = array->offset + (int64_t)vertices.begin * array->stride;
        int64_t end = array->offset + (int64_t)(vertices.end - 1) * array->stride + array->size;
        Hold *held = find(renderer->holds, renderer->hold_capacity, array->storage);
        bool fits = begin >= 0 && end <= array->storage->size;
        held->bytes = span_union(held->bytes, fits ? (Span){(uint32_t)begin, (uint32_t)end} : EVERYTHING);
    }
    renderer->last.vertices = (Span){0};
}

void scene_release_holds(Renderer *renderer)
{
    for (uint32_t i = 0; i < renderer->hold_capacity; i++) {
        const Hold *hold = &renderer->holds[i];
        switch (hold->kind) {
        case HOLD_STORAGE: storage_release(hold->object); break;
        case HOLD_IMAGE: image_release(hold->object); break;
        case HOLD_ROUTINE: routine_release(hold->object); break;
        default: program_release(hold->object);
        }
    }
    renderer->holds = NULL;
    renderer->hold_count = renderer->hold_capacity = 0;
    renderer->held_bytes = renderer->weighed_bytes = 0;
}

/* A program that replaces a buffer before each draw leaves them all with us. Looking takes a walk over the holds,
 * so it is done only after enough new ones. */
bool scene_holds_too_much(Renderer *renderer)
{
    if (renderer->held_bytes - renderer->weighed_bytes < ORPHAN_BUDGET / 4)
        return false;
    renderer->weighed_bytes = renderer->held_bytes;
    size_t orphaned = 0;
    for (uint32_t i = 0; i < renderer->hold_capacity; i++) {
        const Storage *storage = renderer->holds[i].object;
        if (renderer->holds[i].access && atomic_load(&storage->references) == 1)
            orphaned += storage->size;
    }
    return orphaned > ORPHAN_BUDGET;
}

unsigned renderer_pending_access(const Renderer *renderer, const Storage *storage)
{
    return renderer->holds ? find(renderer->holds, renderer->hold_capacity, storage)->access : 0;
}

unsigned renderer_pending_access_to(Renderer *renderer, const Storage *storage, size_t offset, size_t size)
{
    if (!renderer_pending_access(renderer, storage))
        return 0;
    scene_note_vertices(renderer);
    const Hold *held = find(renderer->holds, renderer->hold_capacity, storage);
    renderer->scans_indices |= offset || size < storage->size;
    return offset < held->bytes.end && offset + size > held->bytes.begin ? held->access : 0;
}

void renderer_sync_storage(Renderer *renderer, const Storage *storage, Access access)
{
    unsigned pending = renderer_pending_access(renderer, storage);
    if (access & ACCESS_WRITE ? pending : pending & ACCESS_WRITE)
        renderer_flush(renderer);
}

void renderer_sync_image(Renderer *renderer, Image *image, Access access)
{
    renderer_sync_storage(renderer, image->storage, access);
    lazy_settle(image);
    if (access & ACCESS_WRITE)
        apron_note_image(image);
}
