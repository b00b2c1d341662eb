/* Images of one bit a pixel, in client memory or a pixel buffer (GL 3.3 compatibility, 3.7.4). */
#pragma once

#include "gl/legacy/legacy.h"
#include "gl/texture/pixels.h"

typedef struct Bitmap {
    uint8_t *first; /* of the first row; NULL if there are no pixels */
    size_t row_stride, skipped;
    unsigned flip; /* turns a column's number into a bit's */
} Bitmap;

/* The size is not negative. False after an error. */
static inline bool bitmap_locate(Context *ctx, Direction direction, GLsizei width, GLsizei height, const void *pointer,
                                 Bitmap *bitmap)
{
    const PixelLayout *layout = direction == PACK ? &ctx->pixel_store.pack : &ctx->pixel_store.unpack;
    size_t columns = layout->row_length ? layout->row_length : width;
    *bitmap = (Bitmap){.row_stride = ROUND_UP(DIVIDE_UP(columns, 8), layout->alignment),
                       .skipped = layout->skip_pixels,
                       .flip = layout->lsb_first ? 0 : 7};
    uint64_t start = layout->skip_rows * bitmap->row_stride;
    uint64_t end = start + (height - 1) * bitmap->row_stride + DIVIDE_UP(bitmap->skipped + width, 8);
    if (!client_bytes_locate(ctx, direction, pointer, width && height ? end : 0, 1, &bitmap->first))
        return false;
    if (bitmap->first)
        bitmap->first += start;
    return true;
}

static inline bool bitmap_get(const Bitmap *bitmap, size_t x, size_t y)
{
    x += bitmap->skipped;
    return bitmap->first[y * bitmap->row_stride + x / 8] >> (x % 8 ^ bitmap->flip) & 1;
}

static inline void bitmap_put(const Bitmap *bitmap, size_t x, size_t y, bool set)
{
    size_t column = x + bitmap->skipped;
    bitmap->first[y * bitmap->row_stride + column / 8] ^= (bitmap_get(bitmap, x, y) != set)
                                                          << (column % 8 ^ bitmap->flip);
}
