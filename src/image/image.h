/* Storage, and the images laid out in it. Both are reference-counted, so pending work can outlive their owners. */
#pragma once

#include <stdatomic.h>

#include "base/lock.h"
#include "image/format.h"

enum {
    STORAGE_ALIGNMENT = 64,
    STORAGE_PADDING = 64, /* readable bytes past the end, so that wide loads of the last texel or vertex are safe */
    MAX_IMAGE_SIZE = 16384,
    MAX_IMAGE_LEVELS = 15,
};

/* Under 2 GiB, aligned, and zero when new. */
typedef struct Storage {
    atomic_uint references;
    uint32_t size;
    uint8_t *bytes;
} Storage;

Storage *storage_create(size_t size); /* NULL if too large, or memory ran out */
Storage *storage_retain(Storage *storage);
void storage_release(Storage *storage); /* accepts NULL */

typedef struct ImageShape {
    Format format;                 /* of 1, 2, 4, 8 or 16 bytes; a buffer's view may have 12 */
    uint32_t width, height, depth; /* `depth` counts layers, cube faces or slices. A 1D array has height 1. */
    uint8_t levels, samples;       /* at least 1 */
    bool volume;                   /* whether depth halves from level to level */
} ImageShape;

/* Texel (x, y) of a layer and sample is at
 * offset + layer * layer_stride + sample * sample_stride + y * row_stride + x * bytes. Row 0 is the bottom one. */
typedef struct ImageLevel {
    uint32_t width, height, depth;
    uint32_t offset, row_stride, sample_stride, layer_stride;
} ImageLevel;

typedef struct Image {
    atomic_uint references;
    ImageShape shape;
    Storage *storage;
    ImageLevel level[MAX_IMAGE_LEVELS];
    /* Tiles whose clear has not been written out (render/lazy.h). One allocation, freed with the image. */
    struct LazyClear *_Atomic lazy;
    /* The rows whose apron is out of date (apron.h) start within these bytes of the storage. */
    struct {
        Lock lock;
        _Atomic uint32_t begin, end;
    } stale;
} Image;

Image *image_create(const ImageShape *shape); /* NULL if too large, or memory ran out */
/* `width` texels of a buffer, or as many as fit, from a byte offset. */
Image *image_view_buffer(Storage *storage, Format format, uint32_t offset, uint32_t width);
Image *image_retain(Image *image);
void image_release(Image *image); /* accepts NULL */

/* One layer of one level. */
typedef struct ImageSlice {
    Image *image; /* or NULL */
    uint32_t level, layer;
} ImageSlice;

/* The pixels from (x0, y0) up to but not including (x1, y1). */
typedef struct Rect {
    int32_t x0, y0, x1, y1;
} Rect;

static inline Rect rect_intersection(Rect a, Rect b)
{
    return (Rect){MAX(a.x0, b.x0), MAX(a.y0, b.y0), MIN(a.x1, b.x1), MIN(a.y1, b.y1)};
}

static inline bool rect_is_empty(Rect rect)
{
    return rect.x0 >= rect.x1 || rect.y0 >= rect.y1;
}

static inline bool rects_equal(Rect a, Rect b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static inline Rect slice_area(ImageSlice slice)
{
    const ImageLevel *level = &slice.image->level[slice.level];
    return (Rect){0, 0, (int32_t)level->width, (int32_t)level->height};
}

/* Whether the area is all of the first level. */
static inline bool image_is_covered(Image *image, Rect area)
{
    return rects_equal(area, slice_area((ImageSlice){image, 0, 0}));
}

static inline uint8_t *image_texel(ImageSlice slice, uint32_t x, uint32_t y, uint32_t sample)
{
    const ImageLevel *level = &slice.image->level[slice.level];
    return slice.image->storage->bytes + level->offset + (size_t)slice.layer * level->layer_stride +
           (size_t)sample * level->sample_stride + (size_t)y * level->row_stride +
           (size_t)x * slice.image->shape.format.bytes;
}
