/* Every pixel that a program gives, takes or copies goes through here.
 *
 * Usually that is one call of render/transfer.h for each layer and plane. Only swapped bytes and the compatibility
 * profile's PixelTransfer need a stop on the way, in scratch memory. */
#include <stdlib.h>

#include "gl/texture/pixels.h"

static Aspects plane_aspect(Aspects aspects, Plane plane)
{
    return plane == PLANE_STENCIL ? aspects & ASPECT_STENCIL : aspects & ~ASPECT_STENCIL;
}

static Pixels client_pixels(const ClientImage *image, Plane plane, GLint layer)
{
    return (Pixels){image->format.planes[plane], image->first + layer * image->layer_stride,
                    (ptrdiff_t)image->row_stride};
}

/* `first` is NULL if memory ran out. */
static Pixels scratch_pixels(Format format, Extent size)
{
    size_t stride = (size_t)size.width * format.bytes;
    return (Pixels){format, malloc(stride * size.height), (ptrdiff_t)stride};
}

/* In the form that a PixelTransfer takes. */
static Pixels transfer_scratch(Plane plane, Extent size)
{
    Encoding encoding = plane == PLANE_STENCIL ? ENCODING_UINT : ENCODING_FLOAT;
    return scratch_pixels(format_plain(encoding, 4, 32), size);
}

static void apply_transfer(Context *ctx, Aspects aspect, const Pixels *pixels, Extent size)
{
    ctx->pixel_store.transfer(ctx, aspect, pixels->first, (size_t)size.width * size.height);
}

static void swap_rows(const Pixels *from, const Pixels *to, Extent size, unsigned unit_bytes)
{
    for (GLsizei row = 0; row < size.height; row++) {
        size_t bytes = (size_t)size.width * from->format.bytes;
        swap_bytes(memmove(to->first + row * to->stride, from->first + row * from->stride, bytes), bytes, unit_bytes);
    }
}

bool pixels_unpack(Context *ctx, const ClientImage *from, Plane plane, GLint layer, Extent size, UnpackedPixels *to)
{
    *to = (UnpackedPixels){client_pixels(from, plane, layer), NULL};
    if (from->swaps_bytes) {
        Pixels swapped = scratch_pixels(to->pixels.format, size);
        if (!swapped.first)
            return false;
        swap_rows(&to->pixels, &swapped, size, from->format.unit_bytes);
        *to = (UnpackedPixels){swapped, swapped.first};
    }
    Aspects aspect = plane_aspect(from->format.aspects, plane);
    if (!(from->transferred_aspects & aspect))
        return true;
    Pixels wide = transfer_scratch(plane, size);
    bool done = wide.first && pixels_convert(&to->pixels, &wide, size.width, size.height, 0);
    free(to->scratch);
    *to = (UnpackedPixels){wide, wide.first};
    if (done)
        apply_transfer(ctx, aspect, &wide, size);
    return done;
}

static bool both_have_plane(const ClientImage *client, const TextureImage *image, Plane plane)
{
    return client->first && client->format.planes[plane].bytes && image->planes[plane].image;
}

static unsigned upload_flags(Aspects aspect, const ImageView *to)
{
    return aspect == ASPECT_DEPTH && to->format.encoding == ENCODING_FLOAT ? CONVERT_CLAMP : 0;
}

bool pixels_write(Context *ctx, const ClientImage *from, const TextureImage *to, Box box)
{
    bool done = true;
    for (Plane plane = 0; plane < PLANE_COUNT; plane++)
        for (GLint layer = 0; done && both_have_plane(from, to, plane) && layer < box.size.depth; layer++) {
            ImageView view = texture_image_view(to, plane, box.z + layer);
            UnpackedPixels source;
            done = pixels_unpack(ctx, from, plane, layer, box.size, &source) &&
                   transfer_upload(ctx->renderer, &source.pixels, &view, box_area(box),
                                   upload_flags(plane_aspect(from->format.aspects, plane), &view));
            free(source.scratch);
        }
    return done;
}

/* Luminance and intensity are read back as red alone (GL 3.3 compatibility, table 6.1). */
static ImageView view_to_read(const TextureImage *image, Plane plane, GLint layer)
{
    ImageView view = texture_image_view(image, plane, layer);
    uint8_t *swizzle = view.format.swizzle;
    if (swizzle[0] == 0 && swizzle[1] == 0) {
        swizzle[1] = swizzle[2] = SWIZZLE_ZERO;
        swizzle[3] = swizzle[3] == 0 ? SWIZZLE_ONE : swizzle[3];
    }
    return view;
}

/* The caller frees `wide->first`. */
static bool read_transferred(Context *ctx, const ImageView *from, Rect area, Aspects aspect, Pixels *wide)
{
    Extent size = {area.x1 - area.x0, area.y1 - area.y0, 1};
    *wide = transfer_scratch(aspect == ASPECT_STENCIL ? PLANE_STENCIL : PLANE_MAIN, size);
    if (!wide->first || !transfer_read(ctx->renderer, from, area, wide, 0))
        return false;
    apply_transfer(ctx, aspect, wide, size);
    return true;
}

static bool read_plane(Context *ctx, const TextureImage *from, Plane plane, Box box, GLint layer, const ClientImage *to,
                       unsigned flags)
{
    ImageView view = view_to_read(from, plane, box.z + layer);
    Pixels pixels = client_pixels(to, plane, layer);
    Aspects aspect = plane_aspect(to->format.aspects, plane);
    if (plane == PLANE_STENCIL)
        flags = to->format.aspects == ASPECT_DEPTH_STENCIL ? CONVERT_KEEP_OTHER_BITS : 0;
    if (!(to->transferred_aspects & aspect))
        return transfer_read(ctx->renderer, &view, box_area(box), &pixels, flags);
    Pixels wide;
    bool done = read_transferred(ctx, &view, box_area(box), aspect, &wide) &&
                pixels_convert(&wide, &pixels, box.size.width, box.size.height, flags);
    free(wide.first);
    return done;
}

bool pixels_read(Context *ctx, const TextureImage *from, Box box, const ClientImage *to, unsigned flags)
{
    for (GLint layer = 0; to->first && layer < box.size.depth; layer++) {
        for (Plane plane = 0; plane < PLANE_COUNT; plane++)
            if (both_have_plane(to, from, plane) && !read_plane(ctx, from, plane, box, layer, to, flags))
                return false;
        if (to->swaps_bytes) {
            Pixels pixels = client_pixels(to, to->format.aspects == ASPECT_STENCIL ? PLANE_STENCIL : PLANE_MAIN, layer);
            swap_rows(&pixels, &pixels, box.size, to->format.unit_bytes);
        }
    }
    return true;
}

static bool copy_plane(Context *ctx, const TextureImage *from, Rect area, const TextureImage *to, Plane plane, Box box)
{
    Blit blit = {.from = texture_image_view(from, plane, 0),
                 .to = texture_image_view(to, plane, box.z),
                 .from_area = area,
                 .to_area = box_area(box),
                 .scissor = box_area(box)};
    Aspects aspect = plane_aspect(base_format_aspects(to->format->base), plane);
    blit.first_sample = aspect != ASPECT_COLOR;
    if (!(ctx->pixel_store.transferred_aspects & aspect) || format_is_integer(&to->format->format))
        return transfer_blit(ctx->renderer, &blit);
    Pixels wide;
    bool done = read_transferred(ctx, &blit.from, area, aspect, &wide) &&
                transfer_upload(ctx->renderer, &wide, &blit.to, blit.to_area, upload_flags(aspect, &blit.to));
    free(wide.first);
    return done;
}

bool pixels_copy(Context *ctx, const TextureImage *from, Rect area, const TextureImage *to, Box box)
{
    for (Plane plane = 0; plane < PLANE_COUNT; plane++)
        if (from->planes[plane].image && to->planes[plane].image && !copy_plane(ctx, from, area, to, plane, box))
            return false;
    return true;
}
