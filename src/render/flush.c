/* Carrying out a scene, in passes: geometry until the pool is full, then the tiles that it reached.
 *
 * A batch has no effect until it is linked into the tiles, so one that finds the pool full is simply run again.
 * Linking is in batch order, which is why the number of threads changes nothing. */
#include <stdlib.h>

#include "base/pages.h"
#include "image/apron.h"
#include "render/scene.h"

enum {
    FIRST_POOL_SIZE = 256 << 10,
    POOL_BUDGET_PER_WORKER = 4 << 20,
    LEAST_POOL_BUDGET = 16 << 20,
    LARGEST_POOL = 1 << 30,
    POOL_START = 64,   /* so that no offset is 0 */
    POOL_SLACK = 1024, /* idle lanes may read a record's length past any old offset */
    TILE_COST = 6000,  /* rough nanoseconds */
    TRIANGLE_COST = 40,
};

typedef struct Pass {
    Renderer *renderer;
    uint32_t first; /* batch of the current job */
    uint32_t order;
    uint64_t tile_cost;
    uint8_t wide_box[4];
} Pass;

static bool grow_pool(Renderer *renderer)
{
    uint32_t size = renderer->pool_size ? 4 * renderer->pool_size : FIRST_POOL_SIZE;
    uint8_t *pool = realloc(renderer->pool, (size_t)size + POOL_SLACK);
    if (!pool)
        return false;
    renderer->pool_used = MAX(renderer->pool_size, (uint32_t)POOL_START);
    prefer_huge_pages(pool, size);
    renderer->pool = pool;
    renderer->pool_size = size;
    return true;
}

static void geometry_task(void *context, uint32_t index, int worker)
{
    const Pass *pass = context;
    Renderer *renderer = pass->renderer;
    if (!atomic_load_explicit(&renderer->pool_is_full, memory_order_relaxed) && !renderer_is_lost(renderer))
        assemble_batch(renderer, &renderer->batches[pass->first + index], worker);
}

/* Runs the batches from `first` to `end`, and returns the first that did not fit. */
static uint32_t fill_pool(Renderer *renderer, uint32_t first, uint32_t end, uint32_t budget)
{
    renderer->pool_used = POOL_START;
    Pass pass = {.renderer = renderer, .first = first};
    do {
        for (uint32_t i = pass.first; i < end; i++)
            renderer->batches[i].done = false;
        renderer->pool_is_full = false;
        renderer->round++;
        pool_run_in_order(geometry_task, &pass, end - pass.first,
                          renderer->capture.counts ? 0 : renderer->geometry_cost);
        while (pass.first < end && renderer->batches[pass.first].done)
            pass.first++;
    } while (pass.first < end && !renderer_is_lost(renderer) && renderer->pool_size < budget && grow_pool(renderer));
    return pass.first;
}

/* Returns the first batch that is left for the next pass. Later batches may have crowded out a slow first one, so the
 * pool outgrows its budget only if that one does not fit alone. */
static uint32_t run_geometry(Renderer *renderer, uint32_t first)
{
    uint32_t budget = MAX((uint32_t)pool_size() * POOL_BUDGET_PER_WORKER, (uint32_t)LEAST_POOL_BUDGET);
    uint32_t end = fill_pool(renderer, first, renderer->batch_count, budget);
    if (end == first)
        end = fill_pool(renderer, first, first + 1, LARGEST_POOL);
    if (renderer_is_lost(renderer))
        return renderer->batch_count;
    renderer->out_of_memory |= end == first;
    return MAX(end, first + 1);
}

static void append(struct TileList *list, Segment *segment)
{
    segment->next = NULL;
    *(list->first ? &list->last->next : &list->first) = segment;
    list->last = segment;
}

static void activate(Renderer *renderer, uint32_t tile)
{
    renderer->active_bits[tile / 32] |= 1U << tile % 32;
}

static void link_segment(Pass *pass, Segment *segment, bool is_wide)
{
    Renderer *renderer = pass->renderer;
    segment->order = pass->order;
    pass->tile_cost += (uint64_t)segment->count * TRIANGLE_COST;
    if (is_wide) {
        for (int i = 0; i < 4; i++) {
            uint8_t bound = (uint8_t)(segment->tile >> 8 * i);
            pass->wide_box[i] = i < 2 ? MIN(pass->wide_box[i], bound) : MAX(pass->wide_box[i], bound);
        }
    } else {
        activate(renderer, segment->tile);
    }
    append(is_wide ? &renderer->wide : &renderer->tile_lists[segment->tile], segment);
}

static void link_batch(Pass *pass, const Batch *batch)
{
    Renderer *renderer = pass->renderer;
    renderer->counts.primitives_generated += batch->primitives_generated;
    renderer->counts.primitives_written += batch->primitives_written;
    for (uint32_t offset = batch->first_group; offset; pass->order++) {
        SegmentGroup *group = (SegmentGroup *)(renderer->pool + offset);
        for (uint32_t i = 0; i < group->count; i++)
            link_segment(pass, &group->segments[i], group->is_wide);
        offset = group->next;
    }
}

static void activate_wide_box(Renderer *renderer, const uint8_t box[4])
{
    for (uint32_t layer = 0; layer < renderer->target.layers; layer++)
        for (uint32_t row = box[1]; row <= box[3]; row++)
            for (uint32_t column = box[0]; column <= box[2]; column++)
                activate(renderer, (layer * renderer->rows + row) * renderer->columns + column);
}

/* In their order in the image, so that each worker gets much the same ones in every frame. */
static uint32_t list_active_tiles(Renderer *renderer)
{
    uint32_t count = 0;
    for (uint32_t word = 0; word < DIVIDE_UP(renderer->tile_count, 32U); word++) {
        FOR_EACH_BIT (bit, renderer->active_bits[word])
            renderer->active_tiles[count++] = 32 * word + bit;
        renderer->active_bits[word] = 0;
    }
    return count;
}

static void tile_task(void *context, uint32_t index, int worker)
{
    Renderer *renderer = context;
    if (!renderer_is_lost(renderer))
        draw_tile(renderer, renderer->active_tiles[index], worker);
}

static void run_tiles(Renderer *renderer, uint32_t first, uint32_t end)
{
    Pass pass = {.renderer = renderer, .wide_box = {UINT8_MAX, UINT8_MAX, 0, 0}};
    for (uint32_t i = first; i < end; i++)
        if (renderer->batches[i].done)
            link_batch(&pass, &renderer->batches[i]);
    if (renderer->wide.first)
        activate_wide_box(renderer, pass.wide_box);
    uint32_t count = list_active_tiles(renderer);
    pool_run(tile_task, renderer, count, pass.tile_cost + (uint64_t)count * TILE_COST);

    for (uint32_t i = 0; i < count; i++)
        renderer->tile_lists[renderer->active_tiles[i]].first = NULL;
    renderer->wide.first = NULL;
}

static void note_drawing(const Renderer *renderer)
{
    const Target *target = &renderer->target;
    for (int i = 0; i < ATTACHMENT_COUNT; i++)
        if (renderer->attachments[i].slice.image)
            apron_note_area(renderer->attachments[i].slice, target->layers, target_area(target));
}

void renderer_flush(Renderer *renderer)
{
    if (!renderer->hold_count && !renderer->batch_count)
        return;
    if (renderer->batch_count && !renderer->pool && !grow_pool(renderer)) {
        renderer->out_of_memory = true;
        renderer->batch_count = 0;
    }
    for (uint32_t first = 0, end; first < renderer->batch_count; first = end) {
        end = run_geometry(renderer, first);
        run_tiles(renderer, first, end);
    }
    if (renderer->batch_count)
        note_drawing(renderer);
    scene_release_holds(renderer);
    arena_reset(&renderer->arena);
    renderer->batch_count = 0;
    renderer->geometry_cost = 0;
    renderer->last = (Recording){0};
}
