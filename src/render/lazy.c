#include "render/lazy.h"

#include <stdlib.h>

#include "base/lock.h"
#include "base/pool.h"
#include "base/simd.h"
#include "image/apron.h"

enum { SETTLE_COST = 1000 /* rough nanoseconds a tile */ };

void fill_texels(uint8_t *to, const void *texel, unsigned bytes, size_t count)
{
    size_t size = count * bytes, done = 0;
    if (is_power_of_two(bytes) && size >= sizeof(FourWords)) {
        uint8_t pattern[sizeof(FourWords)];
        uint64_t low = 0;
        memcpy(&low, texel, MIN(bytes, 8U));
        for (unsigned filled = bytes; filled < 8; filled *= 2)
            low |= low << 8 * filled;
        memcpy(pattern, &low, 8);
        memcpy(pattern + 8, bytes == 16 ? (const uint8_t *)texel + 8 : (const uint8_t *)&low, 8);
        FourWords words = *(FourWords *)pattern;
#pragma GCC unroll 4
        for (; done + sizeof words <= size; done += sizeof words)
            *(FourWords *)(to + done) = words;
    }
    if (!done && size)
        memcpy(to, texel, done = bytes);
    for (; done < size; done *= 2)
        memcpy(to + done, to, MIN(done, size - done));
}

bool lazy_clear(Image *image, const uint32_t texel[4])
{
    if (image->shape.levels > 1 || image->shape.depth > 1)
        return false;
    uint32_t columns = DIVIDE_UP(image->shape.width, TILE_SIZE), rows = DIVIDE_UP(image->shape.height, TILE_SIZE);
    LazyClear *lazy = image->lazy;
    if (!lazy) {
        LazyClear *fresh = calloc(1, sizeof *fresh + (size_t)columns * rows);
        if (!fresh)
            return false;
        fresh->columns = columns;
        fresh->rows = rows;
        if (atomic_compare_exchange_strong(&image->lazy, &lazy, fresh))
            lazy = fresh;
        else
            free(fresh);
    }
    memcpy(lazy->texel, texel, sizeof lazy->texel);
    memset(lazy->marked, true, (size_t)columns * rows);
    lazy->any_marked = true;
    apron_note_image(image);
    return true;
}

static void settle_row(void *context, uint32_t row, int worker)
{
    (void)worker;
    Image *image = context;
    LazyClear *lazy = image->lazy;
    uint8_t *marked = lazy->marked + (size_t)row * lazy->columns;
    uint32_t top = MIN((row + 1) * TILE_SIZE, image->shape.height);
    for (uint32_t first = 0, end; first < lazy->columns; first = end + 1) {
        for (end = first; end < lazy->columns && marked[end];)
            marked[end++] = false;
        if (end == first)
            continue;
        uint32_t left = first * TILE_SIZE, width = MIN(end * TILE_SIZE, image->shape.width) - left;
        for (uint32_t sample = 0; sample < image->shape.samples; sample++)
            for (uint32_t y = row * TILE_SIZE; y < top; y++)
                fill_texels(image_texel((ImageSlice){image, 0, 0}, left, y, sample), lazy->texel,
                            image->shape.format.bytes, width);
    }
}

/* Several contexts may be about to read the same texture. */
void lazy_settle(Image *image)
{
    static Lock settling;
    LazyClear *lazy = image->lazy;
    if (!lazy || !lazy->any_marked)
        return;
    lock_take(&settling);
    if (lazy->any_marked)
        pool_run(settle_row, image, lazy->rows, (uint64_t)lazy->columns * lazy->rows * SETTLE_COST);
    lazy->any_marked = false;
    lock_give(&settling);
}

void lazy_forget(Image *image)
{
    LazyClear *lazy = image->lazy;
    if (lazy && lazy->any_marked) {
        memset(lazy->marked, false, (size_t)lazy->columns * lazy->rows);
        lazy->any_marked = false;
    }
}
