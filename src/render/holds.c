/* What a scene keeps alive, and how it uses each storage: the basis of every hazard check. */
#include <stdlib.h>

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

bool scene_hold(Renderer *renderer, HoldKind kind, void *object, unsigned access)
{
    if (!make_room(renderer))
        return false;
    Hold *hold = find(renderer->holds, renderer->hold_capacity, object);
    if (!hold->object) {
        *hold = (Hold){object, kind, 0};
        renderer->hold_count++;
        if (access == ACCESS_READ)
            renderer->held_bytes += ((Storage *)object)->size;
        switch (kind) {
        case HOLD_STORAGE: storage_retain(object); break;
        case HOLD_IMAGE: image_retain(object); break;
        case HOLD_ROUTINE: routine_retain(object); break;
        default: program_retain(object);
        }
    }
    hold->access |= (uint8_t)access;
    return true;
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
}
