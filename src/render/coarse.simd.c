/* Coarse depth: dropping a triangle that is behind everything in the cells of the tile that it reaches.
 *
 * Invariant: a cell's bound is beyond every depth stored in it. One that is too far only wastes time. Depths only come
 * nearer under the comparisons that use the bounds, so these are found anew only now and then. */
#include <math.h>

#include "render/tile.h"

enum {
    CELL_BLOCKS = TILE_BLOCKS / CELLS_ACROSS,
    BOUNDS_INTERVAL = BLOCKS_PER_TILE, /* blocks covered */
    MOST_FAILURES = 4
};

static uint32_t farthest_word(const Tile *tile, uint32_t cell)
{
    uint32_t farthest = 0, samples = tile->renderer->target.samples;
    size_t first = cell / CELLS_ACROSS * CELL_BLOCKS * TILE_BLOCKS + cell % CELLS_ACROSS * CELL_BLOCKS;
    for (uint32_t sample = 0; sample < samples; sample++) {
        const uint32_t *words =
            (const uint32_t *)(tile->memory + plane_offset(PLANE_DEPTH, samples, sample)) + 16 * first;
        for (size_t i = 0; i < (size_t)16 * CELL_BLOCKS; i++)
            for (size_t row = 0; row < CELL_BLOCKS; row++)
                farthest = MAX(farthest, words[row * TILE_BLOCKS * 16 + i]);
    }
    return farthest;
}

/* Floats that are not negative compare like their words. A cell with any other, or as far as depths go, hides nothing.
 */
static void find_bounds(Tile *tile)
{
    const Format *format = &tile->renderer->target.depth.image->shape.format;
    float step = format->encoding == ENCODING_FLOAT ? 0 : 1 / (float)((1U << format->bits[0]) - 1);
    for (uint32_t cell = 0; cell < COUNT(tile->coarse.farthest); cell++) {
        uint32_t word = farthest_word(tile, cell);
        float bound = step != 0 ? ((float)word + 4) * step : bits_float(word);
        tile->coarse.farthest[cell] = word <= INT32_MAX && bound < 1 ? bound : INFINITY;
    }
}

ALWAYS_INLINE Floats magnitude_of(Floats x)
{
    return (Floats)((Words)x & INT32_MAX);
}

/* The nearest that the planes come over their boxes, less the most that rounding could take from that. */
ALWAYS_INLINE Floats nearest_depths(const Tile *tile, uint32_t index, const Words first[2], const Words last[2])
{
    const Setups *setups = tile->setups;
    Floats nearest = *(const Floats *)&setups->z[0][index], terms = magnitude_of(nearest);
    for (int axis = 0; axis < 2; axis++) {
        Floats start = __builtin_convertvector((Integers)first[axis], Floats);
        Floats end = __builtin_convertvector((Integers)last[axis], Floats) + 1;
        Floats middle = 2 * (start + end) + ((float)(axis ? tile->rect.y0 : tile->rect.x0) - 0.5f);
        Floats slope = *(const Floats *)&setups->z[1 + axis][index];
        Floats rise = (middle - *(const Floats *)&(axis ? setups->y : setups->x)[index]) * slope;
        Floats spread = 2 * (end - start) * magnitude_of(slope);
        nearest += rise - spread;
        terms += magnitude_of(rise) + spread;
    }
    return nearest - terms * 0x1p-20f;
}

/* Of a vector of triangles. Returns how many were dropped. */
ALWAYS_INLINE uint32_t drop_some(Tile *tile, uint32_t index)
{
    Words *boxes = (Words *)&tile->setups->box[index], first[2], last[2], cells = {0};
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = *boxes >> 8 * axis & (TILE_BLOCKS - 1);
        last[axis] = (first[axis] + (*boxes >> (16 + 8 * axis))) & (TILE_BLOCKS - 1);
    }
    Words columns = (2U << last[0] / CELL_BLOCKS) - (1U << first[0] / CELL_BLOCKS);
    Words rows = (16U << last[1] / CELL_BLOCKS * CELLS_ACROSS) - (1U << first[1] / CELL_BLOCKS * CELLS_ACROSS);
    Floats nearest = nearest_depths(tile, index, first, last);
#pragma GCC unroll 16
    for (uint32_t cell = 0; cell < COUNT(tile->coarse.farthest); cell++)
        cells |= (Words)(tile->coarse.farthest[cell] < nearest) & 1U << cell;
    Words is_hidden = (Words)((columns * 0x1111 & rows & ~cells) == 0);
    *boxes |= is_hidden & BOX_EMPTY;
    return (uint32_t)__builtin_popcount(simd_signs(is_hidden) & ((1U << MIN(tile->triangle_count - index, 16U)) - 1));
}

/* Bounds that hide little are given up, and for longer each time. */
void SIMD_NAME(drop_hidden)(Tile *tile, uint32_t first)
{
    CoarseDepth *coarse = &tile->coarse;
    bool is_due = coarse->blocks_since >= (uint32_t)BOUNDS_INTERVAL << coarse->failures;
    if (!is_due && (first || !coarse->is_valid))
        return;
    if (is_due) {
        find_bounds(tile);
        coarse->blocks_since = 0;
    }
    uint32_t dropped = 0;
    for (uint32_t index = first / SIMD_LANES * SIMD_LANES; index < tile->triangle_count; index += SIMD_LANES)
        dropped += drop_some(tile, index);
    coarse->is_valid = dropped;
    coarse->failures = dropped ? 0 : MIN(coarse->failures + is_due, MOST_FAILURES);
}
