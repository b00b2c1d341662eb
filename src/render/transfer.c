/* Moving rectangles of pixels between memory and images, at their own size.
 *
 * Reading never writes a lazy clear out: a run of marked tiles is filled straight into the destination, with the
 * clear's texel converted once. */
#include "image/apron.h"
#include "render/lazy.h"
#include "render/transfer_rows.h"

enum { FEW_PIXELS = 128 * 128 };

typedef struct Move {
    Conversion conversion;
    Routine *routine; /* or NULL, to copy */
    Pixels from, to;
    size_t sample_stride;
    uint32_t width;
    /* If the source has marked tiles: */
    const Image *marked;
    uint32_t x, y;
    uint32_t converted_clear[4];
    Image *heir; /* or NULL: the destination, if its tiles lie over the source's and can be marked instead of filled */
} Move;

static bool convert_run(const Move *move, const uint8_t *from, size_t sample_stride, uint8_t *to, uint32_t count)
{
    if (!move->routine) {
        memmove(to, from, (size_t)count * move->to.format.bytes);
        return true;
    }
    Row row = {.routine = move->routine,
               .samples = move->conversion.samples,
               .from_bytes = move->from.format.bytes,
               .to = to,
               .to_bytes = move->to.format.bytes,
               .reads_destination = move->conversion.flags & CONVERT_KEEP_OTHER_BITS};
    for (unsigned sample = 0; sample < row.samples; sample++)
        row.from[sample] = from + sample * sample_stride;
    return row_run(&row, count);
}

static bool is_marked(const Move *move, uint32_t column, uint32_t row)
{
    return move->marked && lazy_texel(move->marked, move->x + column, move->y + row);
}

/* Where the run of tiles that are all marked, or all not, ends. */
static uint32_t end_of_run(const Move *move, uint32_t start, uint32_t row)
{
    if (!move->marked)
        return move->width;
    bool marked = is_marked(move, start, row);
    uint32_t end = ((move->x + start) | (TILE_SIZE - 1)) + 1 - move->x;
    while (end < move->width && is_marked(move, end, row) == marked)
        end += TILE_SIZE;
    return MIN(end, move->width);
}

static bool move_row(const void *context, uint32_t row)
{
    const Move *move = context;
    for (uint32_t start = 0, end; start < move->width; start = end) {
        end = end_of_run(move, start, row);
        const uint8_t *from = move->from.first + row * move->from.stride + (size_t)start * move->from.format.bytes;
        uint8_t *to = move->to.first + row * move->to.stride + (size_t)start * move->to.format.bytes;
        if (!is_marked(move, start, row)) {
            if (!convert_run(move, from, move->sample_stride, to, end - start))
                return false;
        } else if (!move->heir) {
            fill_texels(to, move->converted_clear, move->to.format.bytes, end - start);
        }
    }
    return true;
}

static bool convert_clear(Move *move)
{
    FloatMode callers = float_mode_enter();
    bool done = convert_run(move, (const uint8_t *)move->marked->lazy->texel, 0, (uint8_t *)move->converted_clear, 1);
    float_mode_leave(callers);
    const LazyClear *marks = move->marked->lazy;
    if (move->heir && lazy_clear(move->heir, move->converted_clear))
        memcpy(move->heir->lazy->marked, marks->marked, (size_t)marks->columns * marks->rows);
    else
        move->heir = NULL;
    return done;
}

/* For glyphs and the like, sharing out the rows would cost more than copying them. */
static void copy_rows(Pixels from, Pixels to, size_t bytes, uint32_t height)
{
    for (uint32_t row = 0; row < height; row++)
        memmove(to.first + row * to.stride, from.first + row * from.stride, bytes);
}

static bool run_move(Move *move, uint32_t height, unsigned samples, unsigned flags)
{
    if (!move->width || !height)
        return true;
    move->conversion = (Conversion){move->from.format, move->to.format, (uint8_t)samples, (uint8_t)flags};
    if (!conversion_is_copy(&move->conversion)) {
        move->routine = conversion_routine(&move->conversion);
        if (!move->routine)
            return false;
    } else if (!move->marked && (uint64_t)move->width * height <= FEW_PIXELS) {
        copy_rows(move->from, move->to, (size_t)move->width * move->to.format.bytes, height);
        return true;
    }
    unsigned pixel_cost = (move->routine ? 100 : 40) * (samples * move->from.format.bytes + move->to.format.bytes);
    bool done = (!move->marked || convert_clear(move)) && rows_spread(move_row, move, height, move->width, pixel_cost);
    if (move->routine)
        routine_release(move->routine);
    return done;
}

bool pixels_convert(const Pixels *from, const Pixels *to, uint32_t width, uint32_t height, unsigned flags)
{
    return run_move(&(Move){.from = *from, .to = *to, .width = width}, height, 1, flags);
}

void swap_bytes(void *bytes, size_t size, unsigned unit)
{
    for (uint8_t *next = bytes; size >= unit; next += unit, size -= unit) {
        for (unsigned low = 0, high = unit - 1; low < high; low++, high--) {
            uint8_t byte = next[low];
            next[low] = next[high];
            next[high] = byte;
        }
    }
}

Pixels view_pixels(const ImageView *view, int32_t x, int32_t y, unsigned sample)
{
    return (Pixels){view->format, image_texel(view->slice, (uint32_t)x, (uint32_t)y, sample),
                    view->slice.image->level[view->slice.level].row_stride};
}

void transfer_prepare_write(Renderer *renderer, const ImageSlice *slice, Rect area)
{
    Image *image = slice->image;
    renderer_sync_storage(renderer, image->storage, ACCESS_WRITE);
    apron_note_area(*slice, 1, area);
    if (!image->lazy)
        return;
    if (image_is_covered(image, area))
        lazy_forget(image);
    else
        lazy_settle(image);
}

bool transfer_upload(Renderer *renderer, const Pixels *from, const ImageView *to, Rect area, unsigned flags)
{
    if (rect_is_empty(area))
        return true;
    if (flags & CONVERT_KEEP_OTHER_BITS)
        renderer_sync_image(renderer, to->slice.image, ACCESS_WRITE);
    else
        transfer_prepare_write(renderer, &to->slice, area);
    for (unsigned sample = 0; sample < to->slice.image->shape.samples; sample++) {
        Pixels plane = view_pixels(to, area.x0, area.y0, sample);
        if (!pixels_convert(from, &plane, (uint32_t)(area.x1 - area.x0), (uint32_t)(area.y1 - area.y0), flags))
            return false;
    }
    return true;
}

bool transfer_read_samples(Renderer *renderer, const Reading *reading)
{
    const ImageView *from = reading->from;
    Rect area = reading->area;
    if (rect_is_empty(area))
        return true;
    Image *image = from->slice.image;
    if (reading->flags & CONVERT_KEEP_OTHER_BITS) /* a fill cannot keep them */
        renderer_sync_image(renderer, image, ACCESS_READ);
    else
        renderer_sync_storage(renderer, image->storage, ACCESS_READ);
    Move move = {.from = view_pixels(from, area.x0, area.y0, reading->sample),
                 .to = reading->to,
                 .sample_stride = image->level[from->slice.level].sample_stride,
                 .width = (uint32_t)(area.x1 - area.x0),
                 .marked = image->lazy && image->lazy->any_marked ? image : NULL,
                 .x = (uint32_t)area.x0,
                 .y = (uint32_t)area.y0,
                 .heir = reading->heir};
    bool averages = reading->resolves && !format_is_integer(&from->format);
    return run_move(&move, (uint32_t)(area.y1 - area.y0), averages ? image->shape.samples : 1, reading->flags);
}

bool transfer_read(Renderer *renderer, const ImageView *from, Rect area, const Pixels *to, unsigned flags)
{
    return transfer_read_samples(renderer, &(Reading){from, area, *to, .flags = flags, .resolves = true});
}
