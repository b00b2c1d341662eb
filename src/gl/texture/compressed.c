/* Compressed textures. Their texels are decoded into an ordinary Image when they arrive, and only that is sampled.
 *
 * Invariant: where an image keeps its blocks, its texels are what those decode to. */
#include "gl/texture/texture_object.h"

static size_t box_bytes(const InternalFormat *format, Extent size)
{
    return compressed_size(format->compression, size.width, size.height) * size.depth;
}

/* A row of blocks within a box: its texels, and its place among the blocks that the image keeps. */
typedef struct Strip {
    uint8_t *texels, *kept;
    ptrdiff_t stride;
    uint32_t height;
} Strip;

static Strip find_strip(const TextureImage *image, Box box, GLint row, GLint layer)
{
    Compression compression = image->format->compression;
    ImageSlice slice = texture_image_slice(image, PLANE_MAIN, box.z + layer);
    size_t offset = compressed_size(compression, image->size.width, image->size.height) * (box.z + layer) +
                    compressed_size(compression, image->size.width, box.y + row) +
                    compressed_size(compression, box.x, 1);
    return (Strip){image_texel(slice, box.x, box.y + row, 0), image->blocks ? image->blocks + offset : NULL,
                   slice.image->level[slice.level].row_stride, MIN(box.size.height - row, BLOCK_SIZE)};
}

/* With no `blocks`, they are made from the texels that are there. */
static void store_blocks(Context *ctx, TextureImage *image, Box box, const uint8_t *blocks)
{
    if (extent_is_empty(box.size))
        return;
    Compression compression = image->format->compression;
    size_t strip_bytes = compressed_size(compression, box.size.width, 1);
    renderer_sync_image(ctx->renderer, image->planes[PLANE_MAIN].image, ACCESS_WRITE);
    for (GLint layer = 0; layer < box.size.depth; layer++)
        for (GLint row = 0; row < box.size.height; row += BLOCK_SIZE) {
            Strip strip = find_strip(image, box, row, layer);
            if (!blocks)
                compressed_encode(compression, strip.texels, strip.stride, box.size.width, strip.height, strip.kept);
            else if (strip.kept)
                memcpy(strip.kept, blocks, strip_bytes);
            compressed_decode(compression, blocks ? blocks : strip.kept, box.size.width, strip.height, strip.texels,
                              strip.stride);
            blocks = blocks ? blocks + strip_bytes : NULL;
        }
}

void texture_image_compress(Context *ctx, TextureImage *image, Box box)
{
    if (image->blocks && compressed_can_encode(image->format->compression))
        store_blocks(ctx, image, box, NULL);
}

static const InternalFormat *find_compressed_format(Context *ctx, GLenum name)
{
    const InternalFormat *format = internal_format_find(ctx, name);
    REQUIRE_OR(NULL, ctx, format && format->compression, GL_INVALID_ENUM, "%s is not a specific compressed format",
               enum_name(name));
    return format;
}

static bool locate_blocks(Context *ctx, const InternalFormat *format, Extent size, GLsizei given_bytes,
                          const void *data, uint8_t **blocks)
{
    size_t bytes = box_bytes(format, size);
    REQUIRE_OR(false, ctx, given_bytes >= 0 && (size_t)given_bytes == bytes, GL_INVALID_VALUE,
               "these blocks take %zu bytes, not %d", bytes, given_bytes);
    return client_bytes_locate(ctx, UNPACK, data, bytes, 1, blocks);
}

static void write_blocks(Context *ctx, const ImageSite *site, Box box, const uint8_t *blocks)
{
    if (blocks)
        store_blocks(ctx, site->image, box, blocks);
    image_site_update_mipmaps(ctx, site);
}

static void compressed_image(Context *ctx, unsigned dimensions, GLenum target, GLint level, GLenum name, Extent size,
                             GLint border, GLsizei bytes, const void *data)
{
    ImageSite site;
    if (!image_site_find(ctx, target, level, dimensions, SITE_PLAIN | SITE_PROXY, &site))
        return;
    TextureImage wanted = {.format = find_compressed_format(ctx, name), .format_name = name, .size = size};
    uint8_t *blocks;
    if (wanted.format && image_site_admit(ctx, &site, &wanted, border) &&
        locate_blocks(ctx, wanted.format, size, bytes, data, &blocks) && image_site_define(ctx, &site, &wanted, true))
        write_blocks(ctx, &site, (Box){.size = size}, blocks);
}

static void compressed_sub_image(Context *ctx, unsigned dimensions, GLenum target, GLint level, Box box, GLenum name,
                                 GLsizei bytes, const void *data)
{
    ImageSite site;
    if (!image_site_find(ctx, target, level, dimensions, SITE_PLAIN, &site))
        return;
    const InternalFormat *format = find_compressed_format(ctx, name);
    if (!format || !image_site_takes_format(ctx, &site, format) || !image_site_holds(ctx, &site, box))
        return;
    REQUIRE(ctx, format == site.image->format, GL_INVALID_OPERATION, "the level's format is %s",
            enum_name(site.image->format_name));
    REQUIRE(ctx, name != GL_ETC1_RGB8_OES, GL_INVALID_OPERATION, "ETC1 images can only be replaced whole");
    uint8_t *blocks;
    if (locate_blocks(ctx, format, box.size, bytes, data, &blocks))
        write_blocks(ctx, &site, box, blocks);
}

void gl_compressed_tex_image_1d(Context *ctx, GLenum target, GLint level, GLenum internalformat, GLsizei width,
                                GLint border, GLsizei imageSize, const void *data)
{
    compressed_image(ctx, 1, target, level, internalformat, (Extent){width, 1, 1}, border, imageSize, data);
}

void gl_compressed_tex_image_2d(Context *ctx, GLenum target, GLint level, GLenum internalformat, GLsizei width,
                                GLsizei height, GLint border, GLsizei imageSize, const void *data)
{
    compressed_image(ctx, 2, target, level, internalformat, (Extent){width, height, 1}, border, imageSize, data);
}

void gl_compressed_tex_image_3d(Context *ctx, GLenum target, GLint level, GLenum internalformat, GLsizei width,
                                GLsizei height, GLsizei depth, GLint border, GLsizei imageSize, const void *data)
{
    compressed_image(ctx, 3, target, level, internalformat, (Extent){width, height, depth}, border, imageSize, data);
}

void gl_compressed_tex_sub_image_1d(Context *ctx, GLenum target, GLint level, GLint xoffset, GLsizei width,
                                    GLenum format, GLsizei imageSize, const void *data)
{
    compressed_sub_image(ctx, 1, target, level, (Box){xoffset, 0, 0, {width, 1, 1}}, format, imageSize, data);
}

void gl_compressed_tex_sub_image_2d(Context *ctx, GLenum target, GLint level, GLint xoffset, GLint yoffset,
                                    GLsizei width, GLsizei height, GLenum format, GLsizei imageSize, const void *data)
{
    compressed_sub_image(ctx, 2, target, level, (Box){xoffset, yoffset, 0, {width, height, 1}}, format, imageSize,
                         data);
}

void gl_compressed_tex_sub_image_3d(Context *ctx, GLenum target, GLint level, GLint xoffset, GLint yoffset,
                                    GLint zoffset, GLsizei width, GLsizei height, GLsizei depth, GLenum format,
                                    GLsizei imageSize, const void *data)
{
    compressed_sub_image(ctx, 3, target, level, (Box){xoffset, yoffset, zoffset, {width, height, depth}}, format,
                         imageSize, data);
}

void gl_get_compressed_tex_image(Context *ctx, GLenum target, GLint level, void *img)
{
    ImageSite site;
    if (!image_site_find(ctx, target, level, 0, SITE_PLAIN, &site))
        return;
    const TextureImage *image = site.image;
    REQUIRE(ctx, image->format && image->format->compression, GL_INVALID_OPERATION, "the level is not compressed");
    size_t size = box_bytes(image->format, image->size);
    uint8_t *bytes;
    if (client_bytes_locate(ctx, PACK, img, size, 1, &bytes) && bytes && image->blocks)
        memcpy(bytes, image->blocks, size);
}
