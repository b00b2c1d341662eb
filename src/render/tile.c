/* Drawing one tile.
 *
 * Every triangle is set up, listed as blocks, and covered. What differs is when its blocks are shaded. Those of a
 * deferred state wait, and then lose the samples that later ones took, so that only what is visible is shaded.
 * Anything else that touches colour first shades what is waiting. */
#include "render/tile.h"

#include <stdlib.h>

#include "render/lazy.h"

static void run(Tile *tile, const Routine *routine, const void *const arguments[IR_ARGUMENTS], uint32_t count)
{
    if (UNLIKELY(!tile->failed && !routine_run(routine, arguments, count))) {
        scene_note_failure(tile->renderer);
        tile->failed = true;
    }
}

static void load(Tile *tile, unsigned attachments)
{
    Renderer *renderer = tile->renderer;
    FOR_EACH_BIT (i, attachments & ~tile->loaded) {
        const Attachment *attachment = &renderer->attachments[i];
        const uint32_t *texel = lazy_texel(attachment->slice.image, (uint32_t)tile->rect.x0, (uint32_t)tile->rect.y0);
        if (texel)
            SIMD_CHOOSE(renderer->isa, fill_planes)(tile, attachment, (Rect){0, 0, TILE_SIZE, TILE_SIZE}, texel, NULL);
        else
            SIMD_CHOOSE(renderer->isa, move_planes)(tile, attachment, false);
    }
    tile->loaded |= attachments;
}

static void store(Tile *tile)
{
    Renderer *renderer = tile->renderer;
    FOR_EACH_BIT (i, tile->changed) {
        const Attachment *attachment = &renderer->attachments[i];
        SIMD_CHOOSE(renderer->isa, move_planes)(tile, attachment, true);
        lazy_unmark(attachment->slice.image, (uint32_t)tile->rect.x0, (uint32_t)tile->rect.y0);
    }
}

static void run_fragment(Tile *tile, const PixelState *state, const Routine *routine, const Patch *patches,
                         uint32_t pixels)
{
    const StageInputs *inputs = &state->inputs;
    run(tile, routine,
        (const void *[]){patches, tile->memory, &state->plan->constants, tile->bits, inputs->uniforms,
                         inputs->resources},
        pixels);
}

static void shade_quads(Tile *tile, const PixelState *state)
{
    uint32_t group_size = routine_lanes(state->fragment) / 4;
    pad_quads(tile, group_size);
    uint32_t groups = tile->quad_count >> __builtin_ctz(group_size);
    run_fragment(tile, state, state->fragment, tile->quads, 4 * tile->quad_count);
    if (state->plan->counts_late) {
        uint64_t samples = 0;
        for (uint32_t i = 0; i < groups; i++)
            samples += (uint64_t)__builtin_popcountll(tile->bits[i].all & tile->sample_bits);
        atomic_fetch_add_explicit(state->plan->samples_passed, samples, memory_order_relaxed);
    }
    tile->first_group += groups;
    tile->quad_count = 0;
}

static uint32_t add_quads(Tile *tile, const PixelState *state, uint32_t first, uint32_t end, bool stops_at_large)
{
    uint32_t group_size = state->plan->reads_tile ? routine_lanes(state->fragment) / 4 : 0;
    first = SIMD_CHOOSE(tile->renderer->isa, list_quads)(tile, first, end, group_size, stops_at_large);
    if (tile->quad_count >= QUAD_CAPACITY)
        shade_quads(tile, state);
    return first;
}

/* Returns the end of its blocks. What is visible of deferred triangles never overlaps, so their order is free. */
static uint32_t shade_large_triangle(Tile *tile, const PixelState *state, uint32_t first, uint32_t end)
{
    Sorted sorted = SIMD_CHOOSE(tile->renderer->isa, sort_blocks)(tile, first, end);
    if (sorted.whole_count && !state->plan->is_deferred)
        shade_quads(tile, state);
    Patch *whole = tile->whole_blocks + 1;
    for (uint32_t i = 0; i < IR_MAX_LANES / 16 - 1 && sorted.whole_count; i++)
        whole[sorted.whole_count + i] =
            (Patch){.offset = IDLE_BLOCK, .position = whole[sorted.whole_count - 1].position};
    run_fragment(tile, state, state->block_fragment, whole, 16 * sorted.whole_count);
    while (first < sorted.partial_end)
        first = add_quads(tile, state, first, sorted.partial_end, false);
    return sorted.end;
}

/* Deferred states overwrite every colour. Where they show at every sample, what was there need not be loaded. */
static void keep_visible(Tile *tile, const PixelPlan *plan)
{
    uint32_t samples = SIMD_CHOOSE(tile->renderer->isa, hide_overdrawn)(tile);
    FOR_EACH_BIT (i, plan->writes & ~tile->loaded & ~0U << ATTACHMENT_COLOR) {
        Rect area = rect_intersection(tile->rect, slice_area(tile->renderer->attachments[i].slice));
        if (samples == (uint32_t)((area.x1 - area.x0) * (area.y1 - area.y0)) * tile->renderer->target.samples)
            tile->loaded |= 1U << i;
    }
}

static void shade_waiting(Tile *tile)
{
    if (!tile->run_count)
        return;
    if (tile->runs[0].state->plan->is_deferred)
        keep_visible(tile, tile->runs[0].state->plan);
    for (uint32_t i = 0, next = 0; i < tile->run_count; i++) {
        const struct Run *waiting = &tile->runs[i];
        const PixelState *state = waiting->state;
        load(tile, state->plan->uses);
        tile->changed |= state->plan->writes;
        while (next < waiting->end) {
            if (state->block_fragment && starts_large_triangle(tile, next, waiting->end))
                next = shade_large_triangle(tile, state, next, waiting->end);
            else
                next = add_quads(tile, state, next, waiting->end, state->block_fragment);
        }
        shade_quads(tile, state);
    }
    tile->block_count = tile->run_count = 0;
}

static void cover_blocks(Tile *tile, const Routine *cover, uint32_t count)
{
    const unsigned tests = 1U << ATTACHMENT_DEPTH | 1U << ATTACHMENT_STENCIL;
    const PixelState *state = tile->state;
    const PixelPlan *plan = state->plan;
    uint32_t before = tile->block_count;
    load(tile, plan->uses & tests);
    tile->changed |= plan->writes & tests;
    tile->coarse.blocks_since += plan->writes & 1U << ATTACHMENT_DEPTH ? count : 0;
    run(tile, cover,
        (const void *[IR_ARGUMENTS]){tile->blocks + before, tile->memory, &plan->constants, tile->bits, tile->setups},
        16 * count);
    if (!state->fragment && !plan->counts_early)
        return;
    uint32_t samples = SIMD_CHOOSE(tile->renderer->isa, keep_blocks)(tile, count);
    if (plan->counts_early)
        atomic_fetch_add_explicit(plan->samples_passed, samples, memory_order_relaxed);
    if (!state->fragment)
        tile->block_count = before;
    if (tile->block_count == before)
        return;
    if (!tile->run_count || tile->runs[tile->run_count - 1].state != state)
        tile->run_count++;
    tile->runs[tile->run_count - 1] = (struct Run){state, tile->block_count};
}

static void draw_triangles(Tile *tile)
{
    if (!tile->triangle_count)
        return;
    const PixelState *state = tile->state;
    assert(state);
    const PixelPlan *plan = state->plan;
    bool in_order = state->fragment && !plan->is_deferred;
    if (in_order || tile->record_end + ROUND_UP(tile->triangle_count, 16U) * plan->record_size > RECORD_BYTES)
        shade_waiting(tile);
    uint32_t first_record = tile->run_count ? tile->record_end : 0;
    tile->record_end = first_record + tile->triangle_count * plan->record_size;
    Rect area = rect_intersection(tile->rect, plan->area);
    run(tile, plan->setup,
        (const void *[]){tile->triangles, tile->renderer->pool, &area, tile->setups, tile->memory + first_record,
                         &plan->offset},
        tile->triangle_count);

    tile->coarse.is_valid &= !plan->may_deepen;
    for (uint32_t next = 0; next < tile->triangle_count && !tile->failed;) {
        if (tile->block_count + COUNT(tile->bits) > BLOCK_CAPACITY || tile->run_count == RUN_CAPACITY)
            shade_waiting(tile);
        if (plan->drops_hidden)
            SIMD_CHOOSE(tile->renderer->isa, drop_hidden)(tile, next);
        bool fills_tile = false;
        uint32_t count = SIMD_CHOOSE(tile->renderer->isa, list_blocks)(tile, &next, first_record, &fills_tile);
        if (count)
            cover_blocks(tile, fills_tile ? plan->cover_tile : plan->cover, count);
        if (in_order)
            shade_waiting(tile);
    }
    tile->triangle_count = 0;
}

static void clear(Tile *tile, const ClearState *state)
{
    Rect area = rect_intersection(state->area, tile->rect);
    if (rect_is_empty(area))
        return;
    draw_triangles(tile);
    shade_waiting(tile);
    tile->coarse.is_valid = false;
    for (unsigned i = 0; i < ATTACHMENT_COUNT; i++) {
        const struct ClearedWords *cleared = &state->attachments[i];
        const Attachment *attachment = &tile->renderer->attachments[i];
        if (!cleared->any)
            continue;
        Rect stored = rect_intersection(tile->rect, slice_area(attachment->slice));
        Rect within = {area.x0 - stored.x0, area.y0 - stored.y0, area.x1 - stored.x0, area.y1 - stored.y0};
        bool replaces = cleared->all && rects_equal(area, stored);
        if (replaces)
            tile->loaded |= 1U << i;
        load(tile, 1U << i);
        SIMD_CHOOSE(tile->renderer->isa, fill_planes)
        (tile, attachment, within, cleared->texel, replaces ? NULL : cleared->mask);
        tile->changed |= 1U << i;
    }
}

/* Segments were written by any core, long ago. Each step along the chain is asked for one segment before the next. */
static void prefetch(const uint8_t *pool, const Segment *next)
{
    const Segment *later = next->next;
    const Triangle *triangles = (const Triangle *)(pool + next->triangles);
    for (uint32_t i = 0; later && i < MIN(later->count, (uint32_t)SETUP_CAPACITY); i += 4)
        __builtin_prefetch(pool + later->triangles + i * sizeof(Triangle));
    __builtin_prefetch(later ? later->next : NULL);
    for (uint32_t i = 0; i < MIN(next->count, (uint32_t)SETUP_CAPACITY); i++)
        __builtin_prefetch(pool + triangles[i].vertex[0]);
}

static void replay(Tile *tile, const Segment *segment)
{
    if (segment->next)
        prefetch(tile->renderer->pool, segment->next);
    const Batch *batch = segment->batch;
    if (batch->clear) {
        clear(tile, batch->clear);
        return;
    }
    if (batch->pixels != tile->state)
        draw_triangles(tile);
    tile->state = batch->pixels;
    const FourWords *triangles = (const FourWords *)(tile->renderer->pool + segment->triangles);
    for (uint32_t done = 0, count; done < segment->count; done += count) {
        count = MIN(segment->count - done, SETUP_CAPACITY - tile->triangle_count);
        memcpy(tile->triangles + tile->triangle_count, triangles + done, count * sizeof(Triangle));
        tile->triangle_count += count;
        if (tile->triangle_count == SETUP_CAPACITY)
            draw_triangles(tile);
    }
}

static bool reaches(const Segment *wide, const Tile *tile)
{
    uint32_t column = (uint32_t)tile->rect.x0 >> TILE_SHIFT, row = (uint32_t)tile->rect.y0 >> TILE_SHIFT,
             box = wide->tile;
    return column >= (box & 0xff) && row >= (box >> 8 & 0xff) && column <= (box >> 16 & 0xff) && row <= box >> 24 &&
           (wide->layer == tile->layer || wide->layer == EVERY_LAYER);
}

static Tile *tile_for(Renderer *renderer, Worker *worker)
{
    Tile *tile = worker->tile ? worker->tile : (worker->tile = calloc(1, sizeof *tile));
    size_t planes_end = (size_t)plane_offset(renderer->plane_count, renderer->target.samples, 0);
    if (!tile || planes_end <= tile->memory_size)
        return tile;
    free(tile->memory);
    tile->memory = aligned_alloc(64, planes_end + sizeof(Setups) + (QUAD_CAPACITY + LIST_SLACK) * sizeof(Patch));
    tile->memory_size = tile->memory ? planes_end : 0;
    if (!tile->memory)
        return NULL;
    tile->setups = (Setups *)(tile->memory + planes_end);
    tile->quads = (Patch *)(tile->setups + 1);
    return tile;
}

void draw_tile(Renderer *renderer, uint32_t index, int worker)
{
    Tile *tile = tile_for(renderer, &renderer->workers[worker]);
    if (!tile) {
        renderer->out_of_memory = true;
        return;
    }
    int32_t x = (int32_t)(index % renderer->columns) * TILE_SIZE,
            y = (int32_t)(index / renderer->columns % renderer->rows) * TILE_SIZE;
    tile->rect = (Rect){x, y, x + TILE_SIZE, y + TILE_SIZE};
    tile->layer = index / renderer->columns / renderer->rows;
    tile->renderer = renderer;
    tile->loaded = tile->changed = 0;
    tile->failed = false;
    tile->coarse = (CoarseDepth){0};
    tile->sample_bits = ~0ULL >> 16 * (MAX_SAMPLES - renderer->target.samples);

    const Segment *own = renderer->tile_lists[index].first;
    for (const Segment *wide = renderer->wide.first; wide; wide = wide->next) {
        if (!reaches(wide, tile))
            continue;
        for (; own && own->order < wide->order; own = own->next)
            replay(tile, own);
        replay(tile, wide);
    }
    for (; own; own = own->next)
        replay(tile, own);
    draw_triangles(tile);
    shade_waiting(tile);
    if (!tile->failed)
        store(tile);
}

void tile_destroy(Tile *tile)
{
    if (tile)
        free(tile->memory);
    free(tile);
}
