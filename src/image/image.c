/* Allocating storage, and laying images out in it.
 *
 * Storage comes from calloc, which maps large blocks, so pages that nothing touches cost nothing.
 * Invariant: a level's memory reaches past its apron to a whole number of 4x2 texels, so a quad never leaves it. */
#include "image/image.h"

#include <stdlib.h>

#include "base/pages.h"

enum { CACHE_LINE = 64, PAGE = 4096 };

Storage *storage_create(size_t size)
{
    if (size > INT32_MAX - STORAGE_PADDING)
        return NULL;
    Storage *storage = calloc(1, sizeof(Storage) + STORAGE_ALIGNMENT + size + STORAGE_PADDING);
    if (!storage)
        return NULL;
    uint8_t *after = (uint8_t *)(storage + 1);
    atomic_init(&storage->references, 1);
    storage->size = (uint32_t)size;
    storage->bytes = after + (-(uintptr_t)after & (STORAGE_ALIGNMENT - 1));
    prefer_huge_pages(storage->bytes, size);
    return storage;
}

Storage *storage_retain(Storage *storage)
{
    atomic_fetch_add_explicit(&storage->references, 1, memory_order_relaxed);
    return storage;
}

void storage_release(Storage *storage)
{
    if (storage && atomic_fetch_sub_explicit(&storage->references, 1, memory_order_acq_rel) == 1)
        free(storage);
}

/* Rows that are a multiple of 512 bytes apart would crowd a column of texels into a few cache sets. */
static uint64_t padded_row(uint64_t bytes)
{
    if (bytes < CACHE_LINE)
        return bytes;
    bytes = ROUND_UP(bytes, CACHE_LINE);
    return bytes % 512 ? bytes : bytes + CACHE_LINE;
}

/* The same for the planes of a multisample image, which then start a quarter of a page apart. */
static uint64_t padded_plane(uint64_t bytes, unsigned samples)
{
    return samples > 1 && bytes > PAGE ? ROUND_UP(bytes, PAGE) + PAGE / 4 : bytes;
}

/* Returns the bytes needed. The levels mean nothing if that is more than storage can hold. */
static uint64_t lay_out(Image *image)
{
    const ImageShape *shape = &image->shape;
    uint64_t size = 0;
    for (unsigned index = 0; index < shape->levels; index++) {
        uint32_t width = MAX(shape->width >> index, 1), height = MAX(shape->height >> index, 1);
        uint32_t depth = MAX(shape->volume ? shape->depth >> index : shape->depth, 1);
        uint64_t row = padded_row((uint64_t)ROUND_UP(width + 1, 4) * shape->format.bytes);
        uint64_t plane = padded_plane(row * ROUND_UP(height + 1, 2), shape->samples), layer = plane * shape->samples;
        image->level[index] =
            (ImageLevel){width, height, depth, (uint32_t)size, (uint32_t)row, (uint32_t)plane, (uint32_t)layer};
        size = ROUND_UP(size + layer * depth, CACHE_LINE);
    }
    return size;
}

static Image *new_image(const ImageShape *shape)
{
    Image *image = calloc(1, sizeof *image);
    if (image) {
        atomic_init(&image->references, 1);
        image->shape = *shape;
    }
    return image;
}

Image *image_create(const ImageShape *shape)
{
    assert(shape->levels >= 1 && shape->samples >= 1);
    if (shape->width > MAX_IMAGE_SIZE || shape->height > MAX_IMAGE_SIZE || shape->depth > MAX_IMAGE_SIZE ||
        shape->levels > MAX_IMAGE_LEVELS)
        return NULL;
    Image *image = new_image(shape);
    if (!image)
        return NULL;
    uint64_t size = lay_out(image);
    image->storage = size <= INT32_MAX ? storage_create((size_t)size) : NULL;
    if (!image->storage) {
        free(image);
        return NULL;
    }
    return image;
}

Image *image_view_buffer(Storage *storage, Format format, uint32_t offset, uint32_t width)
{
    offset = MIN(offset, storage->size);
    width = MIN(width, (storage->size - offset) / format.bytes);
    Image *image =
        new_image(&(ImageShape){.format = format, .width = width, .height = 1, .depth = 1, .levels = 1, .samples = 1});
    if (image) {
        image->storage = storage_retain(storage);
        image->level[0] = (ImageLevel){.width = width, .height = 1, .depth = 1, .offset = offset};
    }
    return image;
}

Image *image_retain(Image *image)
{
    atomic_fetch_add_explicit(&image->references, 1, memory_order_relaxed);
    return image;
}

void image_release(Image *image)
{
    if (!image || atomic_fetch_sub_explicit(&image->references, 1, memory_order_acq_rel) != 1)
        return;
    storage_release(image->storage);
    free(image->lazy);
    free(image);
}
