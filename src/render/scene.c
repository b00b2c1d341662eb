/* A renderer's life, and the recording of a scene's target, batches and snapshots. */
#include "render/scene.h"

#include <stdlib.h>

enum { RECORDING_BUDGET = 8 << 20 };

Renderer *renderer_create(void)
{
    size_t size = sizeof(Renderer) + sizeof(ResourceData) + MAX_STAGE_SAMPLERS * sizeof(SamplerData);
    Renderer *renderer = aligned_alloc(_Alignof(Renderer), ROUND_UP(size, _Alignof(Renderer)));
    if (!renderer)
        return NULL;
    memset(renderer, 0, sizeof *renderer);
    renderer->resources = (ResourceData *)(renderer + 1);
    const char *setting = getenv("CLIPSPACE_VISIBILITY_FIRST");
    renderer->defers_shading = !setting || strcmp(setting, "0") != 0;
    renderer->isa = cpu_isa();
    return renderer;
}

void renderer_destroy(Renderer *renderer)
{
    if (!renderer)
        return;
    renderer_flush(renderer);
    for (int i = 0; i < MAX_WORKERS; i++) {
        assembler_destroy(renderer->workers[i].assembler);
        tile_destroy(renderer->workers[i].tile);
    }
    arena_free(&renderer->arena);
    free(renderer->batches);
    free(renderer->tile_lists);
    free(renderer->pool);
    free(renderer);
}

bool renderer_take_out_of_memory(Renderer *renderer)
{
    return renderer->out_of_memory && atomic_exchange(&renderer->out_of_memory, false);
}

bool renderer_is_lost(const Renderer *renderer)
{
    return atomic_load_explicit(&renderer->lost, memory_order_relaxed);
}

void scene_note_failure(Renderer *renderer)
{
    *(routine_timed_out() ? &renderer->lost : &renderer->out_of_memory) = true;
}

RenderCounts renderer_counts(const Renderer *renderer)
{
    return renderer->counts;
}

static bool reserve_tiles(Renderer *renderer)
{
    if (renderer->tile_count <= renderer->tile_capacity)
        return true;
    free(renderer->tile_lists);
    renderer->tile_lists = calloc(renderer->tile_count, sizeof(struct TileList) + 2 * sizeof(uint32_t));
    renderer->tile_capacity = renderer->tile_lists ? renderer->tile_count : 0;
    if (!renderer->tile_lists)
        return false;
    renderer->active_tiles = (uint32_t *)(renderer->tile_lists + renderer->tile_count);
    renderer->active_bits = renderer->active_tiles + renderer->tile_count;
    return true;
}

static void lay_out_planes(Renderer *renderer)
{
    const Target *target = &renderer->target;
    renderer->attachments[ATTACHMENT_DEPTH] = (Attachment){target->depth, PLANE_DEPTH};
    renderer->attachments[ATTACHMENT_STENCIL] = (Attachment){target->stencil, PLANE_STENCIL};
    renderer->plane_count = PLANE_COLOR;
    for (int i = 0; i < MAX_COLOR_TARGETS; i++) {
        renderer->attachments[ATTACHMENT_COLOR + i] = (Attachment){target->color[i], renderer->plane_count};
        if (target->color[i].image)
            renderer->plane_count += format_words(&target->color[i].image->shape.format);
    }
}

bool scene_set_target(Renderer *renderer, const Target *target)
{
    if (renderer->hold_count && !memcmp(&renderer->target, target, offsetof(Target, color_format)))
        return true;
    renderer_flush(renderer);
    renderer->target = *target;
    renderer->columns = DIVIDE_UP(target->width, TILE_SIZE);
    renderer->rows = DIVIDE_UP(target->height, TILE_SIZE);
    renderer->tile_count = renderer->columns * renderer->rows * target->layers;
    lay_out_planes(renderer);
    bool ready = reserve_tiles(renderer);
    for (int i = 0; i < ATTACHMENT_COUNT && ready; i++) {
        Image *image = renderer->attachments[i].slice.image;
        ready = !image || (scene_hold(renderer, HOLD_IMAGE, image) &&
                           scene_hold_storage(renderer, image->storage, ACCESS_WRITE, EVERYTHING));
    }
    if (!ready)
        renderer_flush(renderer);
    return ready;
}

bool scene_is_full(Renderer *renderer)
{
    return renderer->arena.used > RECORDING_BUDGET || scene_holds_too_much(renderer);
}

Batch *scene_add_batch(Renderer *renderer)
{
    if (renderer->batch_count == renderer->batch_capacity) {
        uint32_t capacity = MAX(2 * renderer->batch_capacity, 64U);
        Batch *batches = realloc(renderer->batches, capacity * sizeof *batches);
        if (!batches)
            return NULL;
        renderer->batches = batches;
        renderer->batch_capacity = capacity;
    }
    renderer->last.last_piece = NULL;
    renderer->last.batch_work = 0;
    return memset(&renderer->batches[renderer->batch_count++], 0, sizeof(Batch));
}

const void *scene_snapshot(Renderer *renderer, const void *previous, const void *bytes, size_t size)
{
    if (previous && (!size || !memcmp(previous, bytes, size)))
        return previous;
    void *copy = arena_take(&renderer->arena, size + UNIFORM_PADDING, 16);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}
