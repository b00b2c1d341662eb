/* Making the lists that the tile's routines run down. Entries are written whether wanted or not, and the list moves
 * on by as many as were, so that the shapes of small triangles cause no branches. */
#include <stdlib.h>

#include "render/tile.h"

#define STEP(column, row)                                                                                              \
    {                                                                                                                  \
        0, BLOCK_BYTES *((column) + TILE_BLOCKS * (row)), 4 * (column) | 4 * (row) << 16,                              \
        {                                                                                                              \
            0                                                                                                          \
        }                                                                                                              \
    }
#define ALONG(a, b, c, d)                                                                                              \
    {                                                                                                                  \
        STEP(a, 0), STEP(b, 0), STEP(c, 0), STEP(d, 0)                                                                 \
    }

/* The blocks of a row of four, by a bit for each. */
static const _Alignas(64) Patch row_steps[16][4] = {
    ALONG(0, 0, 0, 0), ALONG(0, 0, 0, 0), ALONG(1, 0, 0, 0), ALONG(0, 1, 0, 0), ALONG(2, 0, 0, 0), ALONG(0, 2, 0, 0),
    ALONG(1, 2, 0, 0), ALONG(0, 1, 2, 0), ALONG(3, 0, 0, 0), ALONG(0, 3, 0, 0), ALONG(1, 3, 0, 0), ALONG(0, 1, 3, 0),
    ALONG(2, 3, 0, 0), ALONG(0, 2, 3, 0), ALONG(1, 2, 3, 0), ALONG(0, 1, 2, 3)};

/* The blocks of a box of up to two each way, by whether it has a second column. */
static const _Alignas(64) Patch box_steps[2][4] = {{STEP(0, 0), STEP(0, 1)},
                                                   {STEP(0, 0), STEP(1, 0), STEP(0, 1), STEP(1, 1)}};

static const _Alignas(64) uint32_t cell_x[16] = {0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12};
static const _Alignas(64) uint32_t cell_y[16] = {0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12};

enum { VECTORS = 16 / SIMD_LANES }; /* for 16 words */

ALWAYS_INLINE void write_four(Patch *out, Words base, const Patch steps[4])
{
    for (int i = 0; i < VECTORS; i++)
        ((Words *)out)[i] = base + ((const Words *)steps)[i];
}

/* An edge of a huge triangle may overflow where it is far away. There it is either always passed, and is removed,
 * or never, and then we return false. */
static bool tame_edges(const Tile *tile, uint32_t index)
{
    Setups *setups = tile->setups;
    for (int i = 0; i < 3; i++) {
        const WindowVertex *from = (const WindowVertex *)(tile->renderer->pool + tile->triangles[index].vertex[i]);
        int64_t a = setups->a[i][index], b = setups->b[i][index], half = (int64_t)TILE_SIZE / 2 * SUBPIXELS;
        int64_t middle = a * (tile->rect.x0 * SUBPIXELS + half - SUBPIXELS / 2 - from->x) +
                         b * (tile->rect.y0 * SUBPIXELS + half - SUBPIXELS / 2 - from->y);
        int64_t reach = (llabs(a) + llabs(b)) * half;
        if (middle < -reach)
            return false;
        if (middle > reach) {
            setups->a[i][index] = setups->b[i][index] = 0;
            for (int sample = 0; sample < MAX_SAMPLES; sample++)
                setups->c[sample][i][index] = 0;
        }
    }
    return true;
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
            Words base = simd_repeat(
                first + (FourWords){0, BLOCK_BYTES * (column + TILE_BLOCKS * row), 4 * column | 4 * row << 16, 0});
            for (int i = 0; i < 4; i++, inside >>= 4) {
                write_four(out, base, row_steps[inside & 15]);
                out += __builtin_popcount(inside & 15);
                base += simd_repeat((FourWords){0, BLOCK_BYTES * TILE_BLOCKS, 4 << 16, 0});
            }
        }
    }
    return out;
}

uint32_t SIMD_NAME(list_blocks)(Tile *tile, uint32_t *next, uint32_t first_record)
{
    Patch *const start = tile->blocks + tile->block_count, *out = start;
    const struct BlockBox *boxes = tile->setups->box;
    uint32_t index = *next, count = tile->triangle_count, record_size = tile->state->plan->record_size;
    uint32_t origin = (uint32_t)tile->rect.x0 | (uint32_t)tile->rect.y0 << 16;
    for (; index < count && out < start + COVER_BATCH; index++) {
        struct BlockBox box = boxes[index];
        if (UNLIKELY(box.empty || (box.huge && !tame_edges(tile, index))))
            continue;
        FourWords first = {first_record + index * record_size, BLOCK_BYTES * (box.column + TILE_BLOCKS * box.row),
                           origin + (4U * box.column | 4U * box.row << 16), 4 * index};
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

ALWAYS_INLINE uint32_t add_quads(Patch *quads, uint32_t count, const Patch *block, uint64_t bits)
{
    FourWords base = *(const FourWords *)block;
    for (uint32_t quad = 0; quad < 4; quad++) {
        uint64_t spread = bits >> 4 * quad & 0x000f000f000f000f;
        *(FourWords *)&quads[count] = base + (FourWords){0, 16 * quad, quad % 2 * 2 | quad / 2 * 2 << 16, 0};
        quads[count].coverage = (uint32_t)(spread | spread >> 28);
        count += spread != 0;
    }
    return count;
}

uint32_t SIMD_NAME(list_quads)(Tile *tile, uint32_t first, uint32_t end, uint32_t group_size)
{
    Patch *quads = tile->quads;
    uint32_t count = 0;
    for (; !group_size && first < end && count < QUAD_CAPACITY - 3; first++)
        count = add_quads(quads, count, &tile->blocks[first], tile->passed[first]);
    for (int shift = group_size ? __builtin_ctz(group_size) : 0; first < end && count < QUAD_CAPACITY - 3; first++) {
        struct Overlap *overlap = &tile->overlaps[tile->blocks[first].offset / BLOCK_BYTES];
        uint64_t bits = tile->passed[first];
        uint64_t taken = overlap->group == tile->first_group + (count >> shift) ? overlap->samples : 0;
        if (UNLIKELY(taken & bits)) {
            tile->quad_count = count;
            pad_quads(tile, group_size);
            count = tile->quad_count;
        }
        count = add_quads(quads, count, &tile->blocks[first], bits);
        *overlap = (struct Overlap){tile->first_group + ((count - 1) >> shift), taken | bits};
    }
    tile->quad_count = count;
    return first;
}
