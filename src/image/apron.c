/* Aprons are renewed late, and only where they were changed, so images that never repeat cost nothing. */
#include "image/apron.h"

static void note_bytes(Image *image, size_t begin, size_t end)
{
    lock_take(&image->stale.lock);
    image->stale.begin = image->stale.end ? MIN(image->stale.begin, (uint32_t)begin) : (uint32_t)begin;
    image->stale.end = MAX(image->stale.end, (uint32_t)end);
    lock_give(&image->stale.lock);
}

void apron_note_area(ImageSlice slice, uint32_t layers, Rect area)
{
    if (area.x0 && area.y0)
        return;
    const uint8_t *bytes = slice.image->storage->bytes, *first = image_texel(slice, 0, (uint32_t)area.y0, 0);
    slice.layer += layers - 1;
    const uint8_t *end = image_texel(slice, 0, area.x0 ? 1 : (uint32_t)area.y1, 0);
    note_bytes(slice.image, (size_t)(first - bytes), (size_t)(end - bytes));
}

void apron_note_image(Image *image)
{
    note_bytes(image, 0, image->storage->size);
}

/* How many steps of `stride` from `start` come before `offset`, but at most `count`. */
static uint32_t steps_before(uint32_t offset, size_t start, uint32_t stride, uint32_t count)
{
    return offset <= start ? 0 : (uint32_t)MIN(DIVIDE_UP(offset - start, stride), count);
}

static void renew_layer(ImageSlice slice)
{
    const Image *image = slice.image;
    const ImageLevel *level = &image->level[slice.level];
    uint8_t *rows = image_texel(slice, 0, 0, 0);
    size_t start = (size_t)(rows - image->storage->bytes), texel = image->shape.format.bytes;
    size_t first = steps_before(image->stale.begin, start, level->row_stride, level->height);
    size_t end = steps_before(image->stale.end, start, level->row_stride, level->height);
    for (size_t y = first; y < end; y++)
        memcpy(rows + y * level->row_stride + level->width * texel, rows + y * level->row_stride, texel);
    if (first == 0)
        memcpy(image_texel(slice, 0, level->height, 0), rows, (level->width + 1) * texel);
}

void apron_renew(Image *image)
{
    if (!image->stale.end)
        return;
    lock_take(&image->stale.lock);
    for (uint32_t index = 0; index < image->shape.levels; index++) {
        const ImageLevel *level = &image->level[index];
        size_t second_layer = (size_t)level->offset + level->layer_stride;
        uint32_t first = steps_before(image->stale.begin + 1, second_layer, level->layer_stride, level->depth);
        uint32_t end = steps_before(image->stale.end, level->offset, level->layer_stride, level->depth);
        for (uint32_t layer = first; layer < end; layer++)
            renew_layer((ImageSlice){image, index, layer});
    }
    image->stale.end = 0;
    lock_give(&image->stale.lock);
}
