/* glDrawPixels and glCopyPixels (GL 3.3 compatibility, 3.7.5 and 4.3.3). Both move the pixels that will show into an
 * image of their own, and draw that. */
#include <math.h>

#include "gl/framebuffer/framebuffer_object.h"
#include "gl/legacy/indices.h"
#include "gl/legacy/rectangles.h"

static GLenum storage_for(Aspects aspects, bool fits_bytes)
{
    switch (aspects) {
    case ASPECT_COLOR: return fits_bytes ? GL_RGBA8 : GL_RGBA32F;
    case ASPECT_DEPTH: return GL_DEPTH_COMPONENT32F;
    case ASPECT_STENCIL: return GL_STENCIL_INDEX8;
    default: return GL_DEPTH32F_STENCIL8;
    }
}

/* With a whole zoom, an image covers the same pixels from the nearest corner of one. Then no centre is so close to a
 * boundary in the image that rounding could choose the wrong side. */
static double origin_for(float position, float zoom)
{
    return zoom == floorf(zoom) ? ceil(position - 0.5) : position;
}

static Placement at_raster_position(const Context *ctx, Aspects aspects, Extent size)
{
    Vec4 position = ctx->legacy.raster.vertex.position;
    const float *zoom = ctx->legacy.pixel_modes.zoom;
    return (Placement){{.size = size},
                       aspects,
                       {origin_for(position[0], zoom[0]), origin_for(position[1], zoom[1])},
                       {zoom[0], zoom[1]}};
}

/* Narrows `area`, and the placement with it, to the pixels that will show, and makes room for those.
 * False if there are none, or after an error. */
static bool prepare_image(Context *ctx, Placement *placement, GLenum storage, Rect *area)
{
    Rect cover = rect_is_empty(*area) ? *area : placement_covers(ctx, placement, *area);
    if (rect_is_empty(cover))
        return false;
    int32_t x0 = placement_source(placement, 0, cover.x0), x1 = placement_source(placement, 0, cover.x1 - 1);
    int32_t y0 = placement_source(placement, 1, cover.y0), y1 = placement_source(placement, 1, cover.y1 - 1);
    *area = rect_intersection(*area, (Rect){MIN(x0, x1), MIN(y0, y1), MAX(x0, x1) + 1, MAX(y0, y1) + 1});
    if (rect_is_empty(*area))
        return false;
    placement->origin[0] += area->x0 * placement->zoom[0];
    placement->origin[1] += area->y0 * placement->zoom[1];
    Extent size = {area->x1 - area->x0, area->y1 - area->y0, 1};
    placement->image = (TextureImage){.format = internal_format_find(ctx, storage), .size = size};
    ImageShape shape = {.width = size.width, .height = size.height, .depth = 1, .levels = 1, .samples = 1};
    REQUIRE_MEMORY_OR(false, ctx, texture_image_allocate(&placement->image, shape));
    return true;
}

static void finish(Context *ctx, Placement *placement, bool filled)
{
    if (filled)
        placement_draw(ctx, placement);
    texture_image_release(&placement->image);
    REQUIRE_MEMORY(ctx, filled);
}

static bool require_buffers(Context *ctx, Aspects aspects)
{
    if (!draw_plan_target(ctx))
        return false;
    const Target *target = &ctx->plan.state.target;
    REQUIRE_OR(false, ctx,
               (target->depth.image || !(aspects & ASPECT_DEPTH)) &&
                   (target->stencil.image || !(aspects & ASPECT_STENCIL)),
               GL_INVALID_OPERATION, "the draw framebuffer has no such buffer");
    return true;
}

static void draw_pixels(Context *ctx, Extent size, const GivenPixels *given)
{
    ClientImage client;
    if (!client_format_find(ctx, given->format, given->type, &client.format) ||
        !require_buffers(ctx, client.format.aspects) ||
        !client_image_locate(ctx, UNPACK, 2, size, given->pointer, &client) ||
        !rectangles_are_wanted(ctx, GL_DRAW_PIXEL_TOKEN) || !client.first)
        return;
    bool fits_bytes = format_is_linear_bytes(&client.format.planes[PLANE_MAIN]) && !client.transferred_aspects;
    Placement placement = at_raster_position(ctx, client.format.aspects, size);
    Rect area = {0, 0, size.width, size.height};
    if (!prepare_image(ctx, &placement, storage_for(placement.aspects, fits_bytes), &area))
        return;
    client_image_skip(&client, area.x0, area.y0, 0);
    finish(ctx, &placement, pixels_write(ctx, &client, &placement.image, (Box){.size = placement.image.size}));
}

void gl_draw_pixels(Context *ctx, GLsizei width, GLsizei height, GLenum format, GLenum type, const void *pixels)
{
    REQUIRE(ctx, width >= 0 && height >= 0, GL_INVALID_VALUE, "the size is negative");
    REQUIRE(ctx, format != GL_RG_INTEGER && (format < GL_RED_INTEGER || format > GL_LUMINANCE_ALPHA_INTEGER_EXT),
            GL_INVALID_OPERATION, "integer pixels cannot be drawn");
    Extent size = {width, height, 1};
    GivenPixels given = {.format = format, .type = type, .pointer = pixels};
    if (indices_look_up(ctx, format == GL_STENCIL_INDEX ? format : GL_COLOR_INDEX, 2, size, &given)) {
        draw_pixels(ctx, size, &given);
        indices_release(ctx, &given);
    }
}

void gl_copy_pixels(Context *ctx, GLint x, GLint y, GLsizei width, GLsizei height, GLenum type)
{
    REQUIRE(ctx, width >= 0 && height >= 0, GL_INVALID_VALUE, "the size is negative");
    REQUIRE(ctx, (type >= GL_COLOR && type <= GL_STENCIL) || type == GL_DEPTH_STENCIL, GL_INVALID_ENUM,
            "%s is not a kind of buffer", enum_name(type));
    Aspects aspects = type == GL_COLOR     ? ASPECT_COLOR
                      : type == GL_DEPTH   ? ASPECT_DEPTH
                      : type == GL_STENCIL ? ASPECT_STENCIL
                                           : ASPECT_DEPTH_STENCIL;
    TextureImage source;
    if (!require_buffers(ctx, aspects) || !framebuffer_read_image(ctx, aspects, &source))
        return;
    const Format *format = &source.format->format;
    REQUIRE(ctx, aspects != ASPECT_COLOR || !format_is_integer(format), GL_INVALID_OPERATION,
            "integer pixels cannot be copied");
    Extent size = {width, height, 1};
    Rect inside = area_within(&source, x, y, size);
    if (!rectangles_are_wanted(ctx, GL_COPY_PIXEL_TOKEN) || rect_is_empty(inside))
        return;

    bool fits_bytes = format_is_linear_bytes(format) && !ctx->pixel_store.transferred_aspects;
    Placement placement = at_raster_position(ctx, aspects, size);
    Rect area = {inside.x0 - x, inside.y0 - y, inside.x1 - x, inside.y1 - y};
    if (prepare_image(ctx, &placement, storage_for(aspects, fits_bytes), &area))
        finish(ctx, &placement,
               pixels_copy(ctx, &source, (Rect){area.x0 + x, area.y0 + y, area.x1 + x, area.y1 + y}, &placement.image,
                           (Box){.size = placement.image.size}));
}
