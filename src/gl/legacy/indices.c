#include "gl/legacy/indices.h"

#include <stdlib.h>

#include "gl/legacy/bitmap.h"

/* Indices come as numbers, or as a bitmap. */
typedef struct Source {
    ClientImage client;
    Bitmap bitmap;
} Source;

static bool locate(Context *ctx, unsigned dimensions, Extent size, const GivenPixels *given, Source *source)
{
    if (given->type == GL_BITMAP)
        return bitmap_locate(ctx, UNPACK, size.width, size.height * size.depth, given->pointer, &source->bitmap);
    return client_format_find(ctx, GL_STENCIL_INDEX, given->type, &source->client.format) &&
           client_image_locate(ctx, UNPACK, dimensions, size, given->pointer, &source->client);
}

static bool read_layer(Context *ctx, Source *source, Extent size, GLint layer, uint32_t *indices)
{
    if (source->bitmap.first) {
        for (GLsizei y = 0; y < size.height; y++)
            for (GLsizei x = 0; x < size.width; x++)
                *indices++ = bitmap_get(&source->bitmap, x, (size_t)layer * size.height + y);
        return true;
    }
    bool is_unsigned = source->client.format.planes[PLANE_STENCIL].encoding == ENCODING_UINT;
    Pixels words = {format_plain(is_unsigned ? ENCODING_UINT : ENCODING_SINT, 1, 32), (uint8_t *)indices,
                    (ptrdiff_t)(size.width * sizeof *indices)};
    UnpackedPixels unpacked;
    source->client.transferred_aspects = 0;
    bool done = pixels_unpack(ctx, &source->client, PLANE_STENCIL, layer, size, &unpacked) &&
                pixels_convert(&unpacked.pixels, &words, size.width, size.height, 0);
    free(unpacked.scratch);
    return done;
}

/* Floats of RGBA, or bytes of stencil. NULL if memory ran out. */
static void *look_up(Context *ctx, Source *source, Extent size, bool makes_colors)
{
    size_t area = (size_t)size.width * size.height;
    uint32_t *indices = calloc(area + 1, sizeof *indices);
    void *results = indices ? calloc(area * size.depth + 1, makes_colors ? sizeof(Vec4) : 1) : NULL;
    bool done = results;
    for (GLint layer = 0; done && layer < size.depth; layer++) {
        done = read_layer(ctx, source, size, layer, indices);
        for (size_t i = 0; i < area; i++) {
            if (makes_colors)
                ((Vec4 *)results)[layer * area + i] = color_of_index(ctx, indices[i]);
            else
                ((uint8_t *)results)[layer * area + i] = (uint8_t)stencil_of_index(ctx, indices[i]);
        }
    }
    free(indices);
    if (done)
        return results;
    free(results);
    return NULL;
}

bool indices_look_up(Context *ctx, GLenum format, unsigned dimensions, Extent size, GivenPixels *given)
{
    if (given->format != format || ctx->api != API_COMPAT)
        return true;
    REQUIRE_OR(false, ctx,
               (GLuint)size.width <= MAX_IMAGE_SIZE && (GLuint)size.height <= MAX_IMAGE_SIZE &&
                   (GLuint)size.depth <= MAX_IMAGE_SIZE,
               GL_INVALID_VALUE, "the size of an image of indices is from 0 to %d", MAX_IMAGE_SIZE);
    Source source = {0};
    if (!locate(ctx, dimensions, size, given, &source))
        return false;
    bool makes_colors = format == GL_COLOR_INDEX, has_pixels = source.client.first || source.bitmap.first;
    void *results = has_pixels ? look_up(ctx, &source, size, makes_colors) : NULL;
    REQUIRE_MEMORY_OR(false, ctx, results || !has_pixels);
    *given = (GivenPixels){makes_colors ? GL_RGBA : format, makes_colors ? GL_FLOAT : GL_UNSIGNED_BYTE, results, true,
                           unpack_plainly(ctx)};
    ctx->pixel_store.transferred_aspects = 0;
    return true;
}

void indices_release(Context *ctx, const GivenPixels *given)
{
    if (given->looked_up) {
        unpack_as_before(ctx, &given->aside);
        free((void *)given->pointer);
    }
}
