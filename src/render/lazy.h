/* Lazy clears: a tile that was cleared and not drawn to is only marked, and its memory is left stale.
 *
 * Invariant: whoever touches an image's bytes has either settled it, or honours the marks. */
#pragma once

#include "image/image.h"
#include "stages/triangle.h"

/* Marks exist only for images of one level and one layer. */
typedef struct LazyClear {
    atomic_bool any_marked;
    uint32_t columns, rows;
    uint32_t texel[4]; /* what every sample of a marked tile holds */
    uint8_t marked[];  /* by row * columns + column */
} LazyClear;

static inline size_t lazy_index(const LazyClear *lazy, uint32_t x, uint32_t y)
{
    return (size_t)(y >> TILE_SHIFT) * lazy->columns + (x >> TILE_SHIFT);
}

/* The texel that fills the tile around a pixel, or NULL if the image's memory is right. */
static inline const uint32_t *lazy_texel(const Image *image, uint32_t x, uint32_t y)
{
    const LazyClear *lazy = image->lazy;
    return lazy && lazy->marked[lazy_index(lazy, x, y)] ? lazy->texel : NULL;
}

/* Of a tile that has been written. Other cores read the marks beside it, so it is left alone if it can be. */
static inline void lazy_unmark(Image *image, uint32_t x, uint32_t y)
{
    if (lazy_texel(image, x, y))
        image->lazy->marked[lazy_index(image->lazy, x, y)] = false;
}

/* Marks every tile. False if the image cannot have marks, or memory ran out. */
bool lazy_clear(Image *image, const uint32_t texel[4]);

/* Writes out every marked tile. */
void lazy_settle(Image *image);

/* Drops the marks of an image that is about to be overwritten whole. */
void lazy_forget(Image *image);

/* Fills `count` texels of `bytes` (1 to 16) each. */
void fill_texels(uint8_t *to, const void *texel, unsigned bytes, size_t count);
