/* Between an image's rows and a tile's planes. Texels of under four bytes take a whole word in a plane. */
#include "render/tile.h"

static uint32_t *plane_of(const Tile *tile, const Attachment *attachment, unsigned word, unsigned sample)
{
    return (uint32_t *)(tile->memory + plane_offset(attachment->plane + word, tile->renderer->target.samples, sample));
}

static size_t word_at(uint32_t x, uint32_t y)
{
    return (y / 4 * TILE_BLOCKS + x / 4) * 16 + (y & 2) * 4 + (x & 2) * 2 + (y & 1) * 2 + (x & 1);
}

#define EVEN(a, b) __builtin_shufflevector(a, b, 0, 2, 4, 6)
#define ODD(a, b) __builtin_shufflevector(a, b, 1, 3, 5, 7)
#define ZIP_LOW(a, b) __builtin_shufflevector(a, b, 0, 4, 1, 5)
#define ZIP_HIGH(a, b) __builtin_shufflevector(a, b, 2, 6, 3, 7)
#define LOW_PAIRS(a, b) __builtin_shufflevector(a, b, 0, 1, 4, 5)
#define HIGH_PAIRS(a, b) __builtin_shufflevector(a, b, 2, 3, 6, 7)

/* Four texels, as a vector for each of their words. */
ALWAYS_INLINE void read_texels(const uint8_t *texels, unsigned bytes, FourWords words[4])
{
    const FourWords *in = (const FourWords *)texels;
    if (bytes <= 4) {
        words[0] = bytes == 4   ? in[0]
                   : bytes == 2 ? __builtin_convertvector(*(const FourShorts *)texels, FourWords)
                                : __builtin_convertvector(*(const FourBytes *)texels, FourWords);
    } else if (bytes == 8) {
        words[0] = EVEN(in[0], in[1]);
        words[1] = ODD(in[0], in[1]);
    } else {
        words[0] = EVEN(EVEN(in[0], in[1]), EVEN(in[2], in[3]));
        words[1] = EVEN(ODD(in[0], in[1]), ODD(in[2], in[3]));
        words[2] = ODD(EVEN(in[0], in[1]), EVEN(in[2], in[3]));
        words[3] = ODD(ODD(in[0], in[1]), ODD(in[2], in[3]));
    }
}

ALWAYS_INLINE void write_texels(uint8_t *texels, unsigned bytes, const FourWords words[4])
{
    FourWords *out = (FourWords *)texels;
    if (bytes == 1) {
        *(FourBytes *)texels = __builtin_convertvector(words[0], FourBytes);
    } else if (bytes == 2) {
        *(FourShorts *)texels = __builtin_convertvector(words[0], FourShorts);
    } else if (bytes == 4) {
        out[0] = words[0];
    } else if (bytes == 8) {
        out[0] = ZIP_LOW(words[0], words[1]);
        out[1] = ZIP_HIGH(words[0], words[1]);
    } else {
        out[0] = LOW_PAIRS(ZIP_LOW(words[0], words[1]), ZIP_LOW(words[2], words[3]));
        out[1] = HIGH_PAIRS(ZIP_LOW(words[0], words[1]), ZIP_LOW(words[2], words[3]));
        out[2] = LOW_PAIRS(ZIP_HIGH(words[0], words[1]), ZIP_HIGH(words[2], words[3]));
        out[3] = HIGH_PAIRS(ZIP_HIGH(words[0], words[1]), ZIP_HIGH(words[2], words[3]));
    }
}

typedef struct Rows {
    uint8_t *texels;
    size_t stride;
    uint32_t width, height;
    uint32_t *planes[4];
} Rows;

/* Two quads at a time: images are padded to whole 4x2 texels. */
ALWAYS_INLINE void move_rows(const Rows *rows, unsigned bytes, bool to_image)
{
    const Rows r = *rows;
    for (uint32_t y = 0; y < r.height; y += 2) {
        uint8_t *texels = r.texels + y * r.stride;
        size_t at = word_at(0, y);
        for (uint32_t x = 0; x < r.width; x += 4, at += 16, texels += (size_t)4 * bytes) {
            FourWords lower[4], upper[4];
            if (!to_image) {
                read_texels(texels, bytes, lower);
                read_texels(texels + r.stride, bytes, upper);
            }
            for (unsigned i = 0; i < DIVIDE_UP(bytes, 4); i++) {
                FourWords *quads = (FourWords *)(r.planes[i] + at);
                if (to_image) {
                    lower[i] = LOW_PAIRS(quads[0], quads[1]);
                    upper[i] = HIGH_PAIRS(quads[0], quads[1]);
                } else {
                    quads[0] = LOW_PAIRS(lower[i], upper[i]);
                    quads[1] = HIGH_PAIRS(lower[i], upper[i]);
                }
            }
            if (to_image) {
                write_texels(texels, bytes, lower);
                write_texels(texels + r.stride, bytes, upper);
            }
        }
    }
}

/* Whole rows of one-word texels, a cache line at a time. */
static void stream_rows(const Rows *rows)
{
    const Rows r = *rows;
    for (uint32_t y = 0; y < r.height; y++) {
        const FourWords *quads = (const FourWords *)(r.planes[0] + word_at(0, y & ~1U));
        for (size_t x = 0; x < TILE_SIZE; x += 4)
            simd_stream(r.texels + y * r.stride + 4 * x,
                        y % 2 ? HIGH_PAIRS(quads[x], quads[x + 1]) : LOW_PAIRS(quads[x], quads[x + 1]));
    }
    simd_finish_streams();
}

ALWAYS_INLINE void move_any_rows(const Rows *rows, unsigned bytes, bool to_image)
{
    switch (bytes) {
    case 1: move_rows(rows, 1, to_image); break;
    case 2: move_rows(rows, 2, to_image); break;
    case 4: move_rows(rows, 4, to_image); break;
    case 8: move_rows(rows, 8, to_image); break;
    default: move_rows(rows, 16, to_image);
    }
}

void SIMD_NAME(move_planes)(Tile *tile, const Attachment *attachment, bool to_image)
{
    ImageSlice slice = attachment->slice;
    const ImageShape *shape = &slice.image->shape;
    const ImageLevel *level = &slice.image->level[slice.level];
    uint32_t x = (uint32_t)tile->rect.x0, y = (uint32_t)tile->rect.y0;
    slice.layer += tile->layer;
    /* Images this large will have left the cache before they are read. Most of a depth buffer never is. */
    uint32_t least_streamed = attachment->plane == PLANE_DEPTH ? 24 << 20 : 48 << 20;
    for (unsigned sample = 0; sample < tile->renderer->target.samples; sample++) {
        Rows rows = {.texels = image_texel(slice, x, y, sample),
                     .stride = level->row_stride,
                     .width = MIN(level->width - x, (uint32_t)TILE_SIZE),
                     .height = MIN(level->height - y, (uint32_t)TILE_SIZE)};
        for (unsigned word = 0; word < COUNT(rows.planes); word++)
            rows.planes[word] = plane_of(tile, attachment, MIN(word, format_words(&shape->format) - 1), sample);
        if (to_image && shape->format.bytes == 4 && rows.width == TILE_SIZE && level->layer_stride >= least_streamed)
            stream_rows(&rows);
        else if (to_image)
            move_any_rows(&rows, shape->format.bytes, true);
        else
            move_any_rows(&rows, shape->format.bytes, false);
    }
}

static void fill_area(uint32_t *plane, Rect area, uint32_t word, uint32_t mask)
{
    for (uint32_t y = (uint32_t)area.y0 & ~1U; y < (uint32_t)area.y1; y += 2) {
        for (uint32_t x = (uint32_t)area.x0 & ~1U; x < (uint32_t)area.x1; x += 2) {
            FourWords across = (FourWords){0, 1, 0, 1} + (x - (uint32_t)area.x0),
                      up = (FourWords){0, 0, 1, 1} + (y - (uint32_t)area.y0);
            FourWords inside =
                (FourWords)((across < (uint32_t)(area.x1 - area.x0)) & (up < (uint32_t)(area.y1 - area.y0)));
            FourWords *quad = (FourWords *)(plane + word_at(x, y));
            *quad ^= (*quad ^ word) & inside & mask;
        }
    }
}

void SIMD_NAME(fill_planes)(Tile *tile, const Attachment *attachment, Rect area, const uint32_t texel[4],
                            const uint32_t *mask)
{
    for (unsigned word = 0; word < format_words(&attachment->slice.image->shape.format); word++) {
        for (unsigned sample = 0; sample < tile->renderer->target.samples; sample++) {
            uint32_t *plane = plane_of(tile, attachment, word, sample);
            Words filled = (Words){0} + texel[word];
            if (mask)
                fill_area(plane, area, texel[word], mask[word]);
            for (size_t i = 0; !mask && i < TILE_SIZE * TILE_SIZE / SIMD_LANES; i++)
                ((Words *)plane)[i] = filled;
        }
    }
}
