/* Culling triangles a vector at a time, and sorting the rest into segments.
 *
 * Invariant: of `binned` and `wide`, at most one holds anything, so groups come out in drawing order. */
#include "render/assembler.h"

static SegmentGroup *add_group(Assembler *a, uint32_t segments, uint32_t triangles, uint32_t *first_triangle)
{
    size_t header = ROUND_UP(sizeof(SegmentGroup) + segments * sizeof(Segment), sizeof(Triangle));
    uint32_t offset = a->failed ? 0 : pool_take(a, header + triangles * sizeof(Triangle));
    if (!offset)
        return NULL;
    *(a->last_group ? &((SegmentGroup *)(a->pool + a->last_group))->next : &a->batch->first_group) = offset;
    a->last_group = offset;
    *first_triangle = offset + (uint32_t)header;
    SegmentGroup *group = (SegmentGroup *)(a->pool + offset);
    *group = (SegmentGroup){.count = segments};
    return group;
}

/* The second half of a counting sort, which keeps the order within each tile. */
static void emit_binned(Assembler *a)
{
    uint32_t count = a->binned_count, touched = a->touched_count, *tallies = (uint32_t *)a->tile_counts.bytes, next;
    a->binned_count = a->touched_count = 0;
    if (!count)
        return;
    SegmentGroup *group = add_group(a, touched, count, &next);
    for (uint32_t i = 0; group && i < count; i += 4)
        __builtin_prefetch(a->pool + next + i * sizeof(Triangle), true);
    for (uint32_t i = 0; group && i < touched; i++) {
        uint32_t tile = a->touched[i];
        group->segments[i] = (Segment){.batch = a->batch, .triangles = next, .count = tallies[tile], .tile = tile};
        tallies[tile] = next;
        next += group->segments[i].count * (uint32_t)sizeof(Triangle);
    }
    uint8_t *pool = a->pool;
    for (size_t i = 0; group && i < count; i++)
        ((FourWords *)(pool + tallies[a->places[i].tile]))[a->places[i].rank] = *(FourWords *)&a->binned[i];
    for (uint32_t i = 0; i < touched; i++)
        tallies[a->touched[i]] = 0;
}

ALWAYS_INLINE void add_to_tile(Assembler *a, FourWords triangle, uint32_t tile)
{
    uint32_t *tally = (uint32_t *)a->tile_counts.bytes + tile, rank = (*tally)++, at = a->binned_count++;
    if (UNLIKELY(!rank))
        a->touched[a->touched_count++] = tile;
    a->places[at] = (struct BinPlace){tile, rank};
    *(FourWords *)&a->binned[at] = triangle;
}

static void emit_wide_group(Assembler *a, uint32_t layer)
{
    uint32_t triangles;
    SegmentGroup *group = add_group(a, 1, a->wide_count, &triangles);
    if (group) {
        group->is_wide = true;
        group->segments[0] = (Segment){
            .batch = a->batch, .triangles = triangles, .count = a->wide_count, .tile = a->wide_box, .layer = layer};
        memcpy(a->pool + triangles, a->wide, a->wide_count * sizeof(Triangle));
    }
    a->wide_count = 0;
}

static void emit_wide(Assembler *a)
{
    if (a->wide_count)
        emit_wide_group(a, a->layer);
}

static void bin_wide(Assembler *a, Triangle triangle, uint32_t box)
{
    emit_binned(a);
    uint32_t merged = 0;
    for (int i = 0; i < 4; i++) {
        uint32_t mask = 0xffU << 8 * i, bound = box & mask, old = a->wide_count ? a->wide_box & mask : bound;
        merged |= i < 2 ? MIN(old, bound) : MAX(old, bound);
    }
    a->wide_box = merged;
    a->wide[a->wide_count++] = triangle;
    if (a->wide_count == WIDE_CAPACITY)
        emit_wide(a);
}

ALWAYS_INLINE void bin_triangle(Assembler *a, const CullList *list, uint32_t index)
{
    FourWords triangle = {list->vertex[0][index], list->vertex[1][index], list->vertex[2][index], list->info[index]};
    uint32_t box = list->tiles[index], columns = a->renderer->columns;
    uint32_t left = box & 0xff, bottom = box >> 8 & 0xff, width = (box >> 16 & 0xff) - left + 1,
             height = (box >> 24) - bottom + 1;
    a->triangles_kept++;
    if (UNLIKELY(width * height > MOST_BINNED_TILES)) {
        bin_wide(a, (Triangle){{triangle[0], triangle[1], triangle[2]}, triangle[3]}, box);
        return;
    }
    if (UNLIKELY(a->wide_count))
        emit_wide(a);
    if (UNLIKELY(a->binned_count > BIN_CAPACITY - MOST_BINNED_TILES))
        emit_binned(a);
    uint32_t tile = (a->layer * a->renderer->rows + bottom) * columns + left;
    if (LIKELY(width * height == 1)) {
        add_to_tile(a, triangle, tile);
        return;
    }
    for (; height; height--, tile += columns)
        for (uint32_t i = 0; i < width; i++)
            add_to_tile(a, triangle, tile + i);
}

/* Idle lanes read the start of the pool, which nobody writes. */
static void cull(Assembler *a, CullList *list, uint32_t count)
{
    for (int i = 0; i < 3 && count % 16; i++)
        memset(list->vertex[i] + count, 0, (16 - count % 16) * sizeof(uint32_t));
    run_routine(a, a->plan->cull, (const void *[IR_ARGUMENTS]){list, a->pool, &a->plan->area}, count);
    if (count % 16) {
        list->bits[count / 16].visible &= (1U << count % 16) - 1;
        list->bits[count / 16].must_clip &= (1U << count % 16) - 1;
    }
}

static void clip_and_bin(Assembler *a, uint32_t index)
{
    const CullList *list = &a->pending;
    Triangle triangle = {{list->vertex[0][index], list->vertex[1][index], list->vertex[2][index]}, list->info[index]};
    Polygon polygon;
    clip_triangle(a, &triangle, &polygon);
    if (polygon.count < 3)
        return;
    for (uint32_t i = 0; i < polygon.count - 2; i++)
        cull_list_set(&a->fan, i, fan_triangle(polygon.vertex, i, triangle.info));
    cull(a, &a->fan, polygon.count - 2);
    for (uint32_t i = 0; i < polygon.count - 2 && !a->failed; i++)
        if (a->fan.bits[i / 16].visible >> i % 16 & 1)
            bin_triangle(a, &a->fan, i);
}

void bin_pending(Assembler *a)
{
    uint32_t count = a->pending_count;
    a->pending_count = 0;
    if (!count || a->failed || !buffer_reserve(a, &a->tile_counts, a->renderer->tile_count * sizeof(uint32_t)))
        return;
    cull(a, &a->pending, count);
    for (uint32_t first = 0; first < count && !a->failed; first += 16) {
        struct CullBits bits = a->pending.bits[first / 16];
        FOR_EACH_BIT (lane, bits.visible | bits.must_clip) {
            if (UNLIKELY(bits.must_clip >> lane & 1))
                clip_and_bin(a, first + lane);
            else
                bin_triangle(a, &a->pending, first + lane);
        }
    }
}

void bin_set_layer(Assembler *a, uint32_t layer)
{
    if (layer == a->layer)
        return;
    bin_pending(a);
    emit_wide(a);
    a->layer = layer;
}

void bin_clear(Assembler *a, Rect area)
{
    a->wide_box = IR_BYTES(area.x0 >> TILE_SHIFT, area.y0 >> TILE_SHIFT, (area.x1 - 1) >> TILE_SHIFT,
                           (area.y1 - 1) >> TILE_SHIFT);
    emit_wide_group(a, EVERY_LAYER);
}

void bin_finish(Assembler *a)
{
    bin_pending(a);
    emit_binned(a);
    emit_wide(a);
}
