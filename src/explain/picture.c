/* Looking at images: whether one is flat, small copies for reports, and single pixels. */
#include "explain/explainer.h"

static Pixels read_area(Explainer *explainer, ImageSlice slice, Rect area, Format format)
{
    ImageView view = {slice, slice.image->shape.format};
    if (view.format.encoding == ENCODING_SRGB)
        view.format.encoding = ENCODING_UNORM;
    size_t stride = (size_t)(area.x1 - area.x0) * format.bytes;
    Pixels pixels = {format, arena_take(&explainer->arena, stride * (size_t)(area.y1 - area.y0), 16),
                     (ptrdiff_t)stride};
    if (!transfer_read(explainer->renderer, &view, area, &pixels, 0))
        give_up(explainer);
    return pixels;
}

bool picture_is_flat(Explainer *explainer, ImageSlice picture)
{
    const ImageLevel *level = &picture.image->level[picture.level];
    size_t bytes = picture.image->shape.format.bytes;
    renderer_sync_image(explainer->renderer, picture.image, ACCESS_READ);
    for (uint32_t y = 0; y < level->height; y++) {
        const uint8_t *row = image_texel(picture, 0, y, 0);
        if (memcmp(row, image_texel(picture, 0, 0, 0), bytes) != 0 ||
            memcmp(row, row + bytes, (level->width - 1) * bytes) != 0)
            return false;
    }
    return true;
}

static uint8_t average(const Pixels *pixels, Rect cell, unsigned channel)
{
    uint32_t sum = 0, count = 0;
    for (int32_t y = cell.y0; y < cell.y1; y++)
        for (int32_t x = cell.x0; x < cell.x1; x++, count++)
            sum += pixels->first[y * pixels->stride + 4 * x + channel];
    return (uint8_t)(sum / MAX(count, 1U));
}

void put_picture(Explainer *explainer, Record *record, ImageSlice picture, uint32_t longest_side)
{
    const ImageLevel *level = &picture.image->level[picture.level];
    Rect whole = {0, 0, (int32_t)level->width, (int32_t)level->height};
    Pixels pixels = read_area(explainer, picture, whole, format_plain(ENCODING_UNORM, 4, 8));
    bool is_grey = !picture.image->shape.format.bits[1];
    int32_t step = (int32_t)DIVIDE_UP(MAX(level->width, level->height), longest_side);
    int32_t width = DIVIDE_UP(whole.x1, step), height = DIVIDE_UP(whole.y1, step);
    size_t size = (size_t)width * (size_t)height * 3;
    uint8_t *small = arena_take(&explainer->arena, size, 1), *next = small;
    for (int32_t y = 0; y < whole.y1; y += step)
        for (int32_t x = 0; x < whole.x1; x += step)
            for (unsigned channel = 0; channel < 3; channel++)
                *next++ =
                    average(&pixels, rect_intersection(whole, (Rect){x, y, x + step, y + step}), is_grey ? 0 : channel);
    record_open(record, "picture", '{');
    put_integer(record, "width", width);
    put_integer(record, "height", height);
    put_hex(record, "rgb", small, size);
    record_close(record, '}');
}

void put_pixel(Explainer *explainer, Record *record, const char *key, ImageSlice slice, const int pixel[2])
{
    if (!slice.image)
        return;
    Rect area = {pixel[0], pixel[1], pixel[0] + 1, pixel[1] + 1};
    Pixels pixels = read_area(explainer, slice, area, format_plain(ENCODING_FLOAT, 4, 32));
    put_floats(record, key, (const float *)pixels.first, slice.image->shape.format.bits[1] ? 4 : 1);
}
