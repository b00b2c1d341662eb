/* Making the lists that the tile's routines run down. Entries are written whether wanted or not, and the list moves
 * on by as many as were, so that the shapes of small triangles cause no branches. */
#include <stdlib.h>

#include "render/tile.h"

/* clang-format off */
/* The members of each subset of four things, packed to the front. */
#define EACH_SUBSET(X) \
    X(0, 0, 0, 0), X(0, 0, 0, 0), X(1, 0, 0, 0), X(0, 1, 0, 0), X(2, 0, 0, 0), X(0, 2, 0, 0), X(1, 2, 0, 0), \
    X(0, 1, 2, 0), X(3, 0, 0, 0), X(0, 3, 0, 0), X(1, 3, 0, 0), X(0, 1, 3, 0), X(2, 3, 0, 0), X(0, 2, 3, 0), \
    X(1, 2, 3, 0), X(0, 1, 2, 3)
#define STEP(column, row) {{0}, BLOCK_BYTES * ((column) + TILE_BLOCKS * (row)), 4 * (column) | 4 * (row) << 16, {0}}
#define ALONG(a, b, c, d) {STEP(a, 0), STEP(b, 0), STEP(c, 0), STEP(d, 0)}
#define QUAD(q) {{0}, 16 * (q), (q) % 2 * 2 | (q) / 2 * 2 << 16, {4 * (q)}}
#define QUADS(a, b, c, d) {QUAD(a), QUAD(b), QUAD(c), QUAD(d)}
/* clang-format on */

/* The blocks of a row of four, by a bit for each. */
static const _Alignas(64) Patch row_steps[16][4] = {EACH_SUBSET(ALONG)};

/* The blocks of a box of up to two each way, by whether it has a second column. */
static const _Alignas(64) Patch box_steps[2][4] = {{STEP(0, 0), STEP(0, 1)},
                                                   {STEP(0, 0), STEP(1, 0), STEP(0, 1), STEP(1, 1)}};

static const _Alignas(64) uint32_t cell_x[16] = {0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12};
static const _Alignas(64) uint32_t cell_y[16] = {0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12};

enum { VECTORS = 16 / SIMD_LANES }; /* for 16 words */

ALWAYS_INLINE FourWords block_step(uint32_t column, uint32_t row)
{
    return (FourWords){0, BLOCK_BYTES * (column + TILE_BLOCKS * row), 4 * column | 4 * row << 16, 0};
}

ALWAYS_INLINE void write_four(Patch *out, Words base, const Patch steps[4])
{
    for (int i = 0; i < VECTORS; i++)
        ((Words *)out)[i] = base + ((const Words *)steps)[i];
}

typedef enum Reach { MISSES_TILE, CROSSES_TILE, FILLS_TILE } Reach;

/* An edge of a huge triangle may overflow where it is far away. There it is either never passed, or always, and
 * then it is removed. */
static Reach tame_edges(const Tile *tile, uint32_t index)
{
    Setups *setups = tile->setups;
    int removed = 0;
    for (int i = 0; i < 3; i++) {
        const WindowVertex *from = (const WindowVertex *)(tile->renderer->pool + tile->triangles[index].vertex[i]);
        int64_t a = setups->a[i][index], b = setups->b[i][index], half = (int64_t)TILE_SIZE / 2 * SUBPIXELS;
        int64_t middle = a * (tile->rect.x0 * SUBPIXELS + half - SUBPIXELS / 2 - from->x) +
                         b * (tile->rect.y0 * SUBPIXELS + half - SUBPIXELS / 2 - from->y);
        int64_t reach = (llabs(a) + llabs(b)) * half;
        if (middle < -reach)
            return MISSES_TILE;
        if (middle > reach || !reach) {
            removed++;
            setups->a[i][index] = setups->b[i][index] = 0;
            for (int sample = 0; sample < MAX_SAMPLES; sample++)
                setups->c[sample][i][index] = 0;
        }
    }
    return removed == 3 ? FILLS_TILE : CROSSES_TILE;
}

/* Takes the box in cells of 4x4 blocks, and tests each block at its corner that is furthest inside each edge. */
ALWAYS_INLINE Patch *list_box(const Tile *tile, uint32_t index, struct BlockBox box, FourWords first, Patch *out)
{
    const Setups *setups = tile->setups;
    uint32_t a[3], b[3], corner[3];
    Words across[3][VECTORS];
    for (int i = 0; i < 3; i++) {
        int32_t x_slope = setups->a[i][index], y_slope = setups->b[i][index];
        int32_t spread = tile->state->plan->spreads_samples ? abs(x_slope) + abs(y_slope) : 0;
        a[i] = (uint32_t)x_slope;
        b[i] = (uint32_t)y_slope;
        corner[i] = (uint32_t)setups->c[0][i][index] + a[i] * (first[2] & 0xffff) + b[i] * (first[2] >> 16) +
                    (uint32_t)(3 * (MAX(x_slope, 0) + MAX(y_slope, 0)) + spread);
        for (int k = 0; k < VECTORS; k++)
            across[i][k] = ((const Words *)cell_x)[k] * a[i] + ((const Words *)cell_y)[k] * b[i];
    }
    for (uint32_t row = 0; row <= box.more_rows; row += 4) {
        for (uint32_t column = 0; column <= box.more_columns; column += 4) {
            unsigned outside = 0;
            for (int k = 0; k < VECTORS; k++) {
                Words signs = {0};
                for (int i = 0; i < 3; i++)
                    signs |= across[i][k] + (corner[i] + 4 * (a[i] * column + b[i] * row));
                outside |= simd_signs(signs) << k * SIMD_LANES;
            }
            unsigned columns = (2U << MIN(box.more_columns - column, 3U)) - 1,
                     rows = (16U << 4 * MIN(box.more_rows - row, 3U)) - 1;
            unsigned inside = ~outside & columns * 0x1111 & rows;
            Words base = simd_repeat(first + block_step(column, row));
            for (int i = 0; i < 4; i++, inside >>= 4) {
                write_four(out, base, row_steps[inside & 15]);
                out += __builtin_popcount(inside & 15);
                base += simd_repeat(block_step(0, 1));
            }
        }
    }
    return out;
}

static Patch *list_whole_box(struct BlockBox box, FourWords first, Patch *out)
{
    for (uint32_t row = 0; row <= box.more_rows; row++, out += box.more_columns + 1)
        for (uint32_t column = 0; column <= box.more_columns; column += 4)
            write_four(out + column, simd_repeat(first + block_step(column, row)), row_steps[15]);
    return out;
}

uint32_t SIMD_NAME(list_blocks)(Tile *tile, uint32_t *next, uint32_t first_record, bool *fills_tile)
{
    Patch *const start = tile->blocks + tile->block_count, *out = start;
    const struct BlockBox *boxes = tile->setups->box;
    uint32_t index = *next, count = tile->triangle_count, record_size = tile->state->plan->record_size;
    uint32_t origin = (uint32_t)tile->rect.x0 | (uint32_t)tile->rect.y0 << 16;
    for (; index < count && out < start + COVER_BATCH; index++) {
        struct BlockBox box = boxes[index];
        if (UNLIKELY(box.empty))
            continue;
        FourWords first =
            (FourWords){first_record + index * record_size, 0, origin, 4 * index} + block_step(box.column, box.row);
        Reach reach = UNLIKELY(box.huge) ? tame_edges(tile, index) : CROSSES_TILE;
        if (UNLIKELY(reach == FILLS_TILE && tile->state->plan->cover_tile)) {
            *fills_tile = out == start;
            if (*fills_tile)
                out = list_whole_box(boxes[index++], first, out);
            break;
        }
        if (reach == MISSES_TILE)
            continue;
        if ((box.more_columns | box.more_rows) <= 1) {
            write_four(out, simd_repeat(first), box_steps[box.more_columns]);
            out += 1 << (box.more_columns + box.more_rows);
        } else {
            out = list_box(tile, index, box, first, out);
        }
    }
    *next = index;
    return (uint32_t)(out - start);
}

uint32_t SIMD_NAME(keep_blocks)(Tile *tile, uint32_t count)
{
    FourWords *blocks = (FourWords *)tile->blocks;
    size_t first = tile->block_count, kept = first;
    uint64_t sample_bits = tile->sample_bits;
    uint32_t samples = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = tile->bits[i].all & sample_bits;
        blocks[kept] = blocks[first + i];
        tile->passed[kept] = bits;
        kept += bits != 0;
        samples += (uint32_t)__builtin_popcountll(bits);
    }
    tile->block_count = (uint32_t)kept;
    return samples;
}

uint32_t SIMD_NAME(hide_overdrawn)(Tile *tile)
{
    uint64_t taken[BLOCKS_PER_TILE] = {0};
    uint32_t samples = 0;
    for (size_t i = tile->block_count; i--;) {
        uint64_t *later = &taken[tile->blocks[i].offset / BLOCK_BYTES], visible = tile->passed[i] & ~*later;
        *later |= visible;
        tile->passed[i] = visible;
        samples += (uint32_t)__builtin_popcountll(visible);
    }
    return samples;
}

/* The quads of a block, by a bit for each. The last word is where the quad's bits start among the block's. */
static const _Alignas(64) Patch quad_steps[16][4] = {EACH_SUBSET(QUADS)};

/* A bit for each quad that has any sample. */
ALWAYS_INLINE unsigned quads_of(uint64_t bits, bool multisample)
{
    if (multisample)
        bits |= bits >> 32 | bits >> 16 | bits >> 48;
    uint32_t any = (((uint32_t)bits & 0x7777) + 0x7777) | (uint32_t)bits;
    return (any & 0x8888) * 0x249 >> 12 & 15;
}

ALWAYS_INLINE uint32_t add_quads(Patch *quads, const Patch *block, uint64_t bits, bool multisample)
{
    const Words place = simd_repeat((FourWords){~0U, ~0U, ~0U, 0}),
                two_samples = simd_repeat((FourWords){0, 0, 0, 0xf000f});
    Words base = simd_repeat(*(const FourWords *)block), none = {0};
    unsigned present = quads_of(bits, multisample);
    for (int i = 0; i < VECTORS; i++) {
        Words steps = ((const Words *)quad_steps[present])[i], shifts = steps & ~place;
        Words coverage = (none + (uint32_t)bits) >> shifts & two_samples;
        if (multisample)
            coverage |= ((none + (uint32_t)(bits >> 32)) >> shifts & two_samples) << 4;
        ((Words *)quads)[i] = ((base + steps) & place) | coverage;
    }
    return (uint32_t)__builtin_popcount(present);
}

ALWAYS_INLINE uint32_t list_some_quads(Tile *tile, uint32_t first, uint32_t end, uint32_t group_size,
                                       bool stops_at_large, bool multisample)
{
    Patch *quads = tile->quads;
    uint32_t count = tile->quad_count, limit = stops_at_large ? end : 0;
    for (; !group_size && first < end && count < QUAD_CAPACITY && !starts_large_triangle(tile, first, limit); first++)
        count += add_quads(quads + count, &tile->blocks[first], tile->passed[first], multisample);
    uint64_t first_group = tile->first_group;
    int shift = __builtin_ctz(group_size | 1U << 31);
    for (; first < end && count < QUAD_CAPACITY && !starts_large_triangle(tile, first, limit); first++) {
        struct Overlap *overlap = &tile->overlaps[tile->blocks[first].offset / BLOCK_BYTES];
        uint64_t bits = tile->passed[first];
        uint64_t taken = overlap->samples & -(uint64_t)(overlap->group == first_group + (count >> shift));
        if (UNLIKELY(taken & bits)) {
            tile->quad_count = count;
            pad_quads(tile, group_size);
            count = tile->quad_count;
            taken = 0;
        }
        count += add_quads(quads + count, &tile->blocks[first], bits, multisample);
        *overlap = (struct Overlap){first_group + ((count - 1) >> shift), taken | bits};
    }
    tile->quad_count = count;
    return first;
}

uint32_t SIMD_NAME(list_quads)(Tile *tile, uint32_t first, uint32_t end, uint32_t group_size, bool stops_at_large)
{
    return tile->renderer->target.samples > 1 ? list_some_quads(tile, first, end, group_size, stops_at_large, true)
                                              : list_some_quads(tile, first, end, group_size, stops_at_large, false);
}

/* Sets two bits for each of the next blocks: in `whole` if all its quads have samples, and in `any` if one has. */
ALWAYS_INLINE void classify(const uint64_t *passed, uint32_t count, uint64_t *whole, uint64_t *any)
{
    typedef uint64_t Samples __attribute__((vector_size(sizeof(Words)), aligned(1), may_alias));
    *whole = *any = 0;
    for (uint32_t i = 0; i < count; i += SIMD_LANES / 2) {
        Samples bits = *(const Samples *)(passed + i), pixels = bits | bits >> 32;
        pixels |= pixels >> 16;
        *whole |= (uint64_t)simd_signs((Words)(((((pixels & 0x7777) + 0x7777) | pixels) & 0x8888) == 0x8888)) << 2 * i;
        *any |= (uint64_t)simd_signs((Words)(bits != 0)) << 2 * i;
    }
}

Sorted SIMD_NAME(sort_blocks)(Tile *tile, uint32_t first, uint32_t end)
{
    enum { AT_ONCE = 32 };
    Patch *blocks = tile->blocks, *whole = tile->whole_blocks + 1;
    uint32_t record = tile->whole_blocks[0].record = blocks[first].record;
    Sorted sorted = {.partial_end = first, .end = first + LARGE_TRIANGLE};
    for (uint32_t step = BLOCKS_PER_TILE / 2; step; step /= 2)
        sorted.end += blocks[MIN(sorted.end + step, end - 1)].record == record ? step : 0;
    sorted.end = MIN(sorted.end + 1, end);
    for (uint32_t at = first; at < sorted.end; at += AT_ONCE) {
        uint32_t count = MIN(sorted.end - at, (uint32_t)AT_ONCE);
        uint64_t is_whole, has_any, counted = 0x5555555555555555 >> 2 * (AT_ONCE - count);
        classify(tile->passed + at, count, &is_whole, &has_any);
        for (uint64_t rest = is_whole & counted; rest; rest &= rest - 1) {
            size_t from = at + (size_t)__builtin_ctzll(rest) / 2;
            FourWords block = *(const FourWords *)&blocks[from], bits = *(const FourWords *)&tile->passed[from];
            *(FourWords *)&whole[sorted.whole_count++] = __builtin_shufflevector(block, bits, 5, 1, 2, 4);
        }
        for (uint64_t rest = has_any & ~is_whole & counted; rest; rest &= rest - 1) {
            size_t from = at + (size_t)__builtin_ctzll(rest) / 2;
            *(FourWords *)&blocks[sorted.partial_end] = *(const FourWords *)&blocks[from];
            tile->passed[sorted.partial_end++] = tile->passed[from];
        }
    }
    return sorted;
}
