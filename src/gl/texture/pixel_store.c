/* The pixel storage modes, and where they put the pixels of a call (GL 3.3, 3.7.1 and 3.7.2). */
#include "gl/texture/pixels.h"

#define MODE(type, apis, field) FIELD(type, 1, apis, pixel_store.field)

static const StateRow rows[] = {
    {GL_UNPACK_ALIGNMENT, MODE(STATE_INT, API_ANY, unpack.alignment)},
    {GL_UNPACK_ROW_LENGTH, MODE(STATE_INT, API_ANY, unpack.row_length)},
    {GL_UNPACK_SKIP_PIXELS, MODE(STATE_INT, API_ANY, unpack.skip_pixels)},
    {GL_UNPACK_SKIP_ROWS, MODE(STATE_INT, API_ANY, unpack.skip_rows)},
    {GL_UNPACK_IMAGE_HEIGHT, MODE(STATE_INT, API_ANY, unpack.image_height)},
    {GL_UNPACK_SKIP_IMAGES, MODE(STATE_INT, API_ANY, unpack.skip_images)},
    {GL_UNPACK_SWAP_BYTES, MODE(STATE_BOOL, API_DESKTOP, unpack.swap_bytes)},
    {GL_UNPACK_LSB_FIRST, MODE(STATE_BOOL, API_DESKTOP, unpack.lsb_first)},
    {GL_PACK_ALIGNMENT, MODE(STATE_INT, API_ANY, pack.alignment)},
    {GL_PACK_ROW_LENGTH, MODE(STATE_INT, API_ANY, pack.row_length)},
    {GL_PACK_SKIP_PIXELS, MODE(STATE_INT, API_ANY, pack.skip_pixels)},
    {GL_PACK_SKIP_ROWS, MODE(STATE_INT, API_ANY, pack.skip_rows)},
    {GL_PACK_IMAGE_HEIGHT, MODE(STATE_INT, API_DESKTOP, pack.image_height)},
    {GL_PACK_SKIP_IMAGES, MODE(STATE_INT, API_DESKTOP, pack.skip_images)},
    {GL_PACK_SWAP_BYTES, MODE(STATE_BOOL, API_DESKTOP, pack.swap_bytes)},
    {GL_PACK_LSB_FIRST, MODE(STATE_BOOL, API_DESKTOP, pack.lsb_first)},
};

STATE_TABLE(pixel_store_state_table, rows);

static void set_mode(Context *ctx, GLenum name, StateType type, const void *given)
{
    const StateRow *row = state_find(ctx, name);
    REQUIRE(ctx, row >= rows && row < rows + COUNT(rows), GL_INVALID_ENUM, "%s is not a pixel storage mode",
            enum_name(name));
    void *field = (char *)ctx + row->offset;
    if (row->type == STATE_BOOL) {
        state_convert(type, given, 1, GL_BOOL, field);
        return;
    }
    GLint value;
    state_convert(type, given, 1, GL_INT, &value);
    REQUIRE(ctx, value >= 0, GL_INVALID_VALUE, "%s cannot be negative", enum_name(name));
    REQUIRE(ctx, (name != GL_PACK_ALIGNMENT && name != GL_UNPACK_ALIGNMENT) || (is_power_of_two(value) && value <= 8),
            GL_INVALID_VALUE, "the alignment must be 1, 2, 4 or 8");
    *(GLint *)field = value;
}

void gl_pixel_storei(Context *ctx, GLenum pname, GLint param)
{
    set_mode(ctx, pname, STATE_INT, &param);
}

void gl_pixel_storef(Context *ctx, GLenum pname, GLfloat param)
{
    set_mode(ctx, pname, STATE_FLOAT, &param);
}

bool client_bytes_locate(Context *ctx, Direction direction, const void *pointer, uint64_t size, unsigned alignment,
                         uint8_t **bytes)
{
    Buffer *buffer = direction == PACK ? ctx->buffers.pixel_pack : ctx->buffers.pixel_unpack;
    const GLsizei *room = ctx->pixel_store.room;
    REQUIRE_OR(false, ctx, buffer || !room || size <= (uint64_t)MAX(*room, 0), GL_INVALID_OPERATION,
               "the answer needs more than %d bytes", *room);
    *bytes = size && !buffer ? (uint8_t *)pointer : NULL;
    if (!buffer)
        return true;
    uintptr_t offset = (uintptr_t)pointer;
    REQUIRE_OR(false, ctx, !buffer->mapped, GL_INVALID_OPERATION, "the pixel buffer is mapped");
    REQUIRE_OR(false, ctx, offset % alignment == 0, GL_INVALID_OPERATION,
               "the offset in the pixel buffer is not a multiple of the type's size");
    if (!size)
        return true;
    REQUIRE_OR(false, ctx, range_fits((int64_t)offset, (int64_t)size, buffer->size), GL_INVALID_OPERATION,
               "the pixels do not fit in the pixel buffer");
    *bytes = direction == PACK ? buffer_bytes_to_write(ctx, buffer, offset, size)
                               : (uint8_t *)buffer_bytes_to_read(ctx, buffer, offset);
    return true;
}

/* Past any real address, so that sums of a few of them cannot overflow. */
static uint64_t saturating_product(uint64_t a, uint64_t b)
{
    const uint64_t limit = 1ULL << 56;
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? limit : MIN(product, limit);
}

static uint64_t pixel_offset(const ClientImage *image, uint64_t column, uint64_t row, uint64_t layer)
{
    return column * image->format.bytes + saturating_product(row, image->row_stride) +
           saturating_product(layer, image->layer_stride);
}

/* From the first pixel to the end of the last. */
static uint64_t span(const ClientImage *image, Extent size)
{
    return pixel_offset(image, size.width, size.height - 1, size.depth - 1);
}

bool client_image_locate(Context *ctx, Direction direction, unsigned dimensions, Extent size, const void *pointer,
                         ClientImage *image)
{
    const PixelLayout *layout = direction == PACK ? &ctx->pixel_store.pack : &ctx->pixel_store.unpack;
    uint64_t row_bytes = (uint64_t)(layout->row_length ? layout->row_length : size.width) * image->format.bytes;
    image->row_stride = ROUND_UP(row_bytes, layout->alignment);
    image->layer_stride =
        saturating_product(image->row_stride, layout->image_height ? layout->image_height : size.height);
    image->swaps_bytes = layout->swap_bytes && image->format.unit_bytes > 1;
    image->transferred_aspects = image->format.integer ? 0 : ctx->pixel_store.transferred_aspects;

    uint64_t start =
        pixel_offset(image, layout->skip_pixels, layout->skip_rows, dimensions == 3 ? layout->skip_images : 0);
    uint64_t end = extent_is_empty(size) ? 0 : start + span(image, size);
    if (!client_bytes_locate(ctx, direction, pointer, end, image->format.unit_bytes, &image->first))
        return false;
    if (image->first)
        image->first += start;
    return true;
}

void client_image_skip(ClientImage *image, size_t columns, size_t rows_skipped, size_t layers)
{
    if (image->first)
        image->first += pixel_offset(image, columns, rows_skipped, layers);
}
