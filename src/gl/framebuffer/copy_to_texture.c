/* glCopyTexImage* and glCopyTexSubImage* (GL 3.3, 3.8.4). */
#include "gl/framebuffer/framebuffer_object.h"

/* The colour components that a format has, a bit for each. Luminance is red. */
static unsigned components(const InternalFormat *format)
{
    unsigned mask = internal_format_bits(format, CHANNEL_LUMINANCE) > 0;
    for (Channel channel = CHANNEL_RED; channel <= CHANNEL_ALPHA; channel++)
        mask |= (internal_format_bits(format, channel) > 0) << channel;
    return mask;
}

static bool sizes_match(const InternalFormat *a, const InternalFormat *b)
{
    for (Channel channel = CHANNEL_RED; channel <= CHANNEL_ALPHA; channel++) {
        GLint in_a = internal_format_bits(a, channel), in_b = internal_format_bits(b, channel);
        if (in_a && in_b && in_a != in_b)
            return false;
    }
    return true;
}

/* ES may drop components, but neither invents them nor changes their encoding (ES 3.0, 3.8.5). */
static bool can_copy(const Context *ctx, const InternalFormat *from, const InternalFormat *to)
{
    bool same_encoding = from->format.encoding == to->format.encoding;
    if (is_es(ctx))
        return same_encoding && components(to) && !(components(to) & ~components(from)) && !to->compression;
    return format_is_integer(&from->format) == format_is_integer(&to->format);
}

static bool find_source(Context *ctx, const InternalFormat *format, TextureImage *source)
{
    if (!framebuffer_read_image(ctx, base_format_aspects(format->base), source))
        return false;
    REQUIRE_OR(false, ctx, can_copy(ctx, source->format, format), GL_INVALID_OPERATION, "%s cannot be copied to %s",
               enum_name(source->format->name), enum_name(format->name));
    return true;
}

/* Texels that would come from outside the framebuffer are left as they are. */
static void copy_box(Context *ctx, const ImageSite *site, const TextureImage *source, GLint x, GLint y, Box box)
{
    Rect area = area_within(source, x, y, box.size);
    GLsizei rows = site->texture->target == TEXTURE_1D_ARRAY ? 1 : MAX_IMAGE_SIZE; /* that lie in one layer */
    for (GLint row = area.y0; !rect_is_empty(area) && row < area.y1; row += rows) {
        Rect from = {area.x0, row, area.x1, MIN(row + rows, area.y1)};
        Box to = {box.x + (from.x0 - x), box.y + (from.y0 - y), box.z, {from.x1 - from.x0, from.y1 - from.y0, 1}};
        REQUIRE_MEMORY(ctx, pixels_copy(ctx, source, from, site->image, box_in_storage(site->texture, to)));
    }
    image_site_written(ctx, site, box);
}

static void copy_image(Context *ctx, unsigned dimensions, GLenum target, GLint level, GLenum name, GLint x, GLint y,
                       Extent size, GLint border)
{
    ImageSite site;
    TextureImage source, wanted = {.format = internal_format_find(ctx, name), .format_name = name, .size = size};
    if (!image_site_find(ctx, target, level, dimensions, SITE_PLAIN, &site))
        return;
    REQUIRE(ctx, wanted.format && name > 4, GL_INVALID_ENUM, "%s is not an internal format", enum_name(name));
    if (!image_site_admit(ctx, &site, &wanted, border) || !find_source(ctx, wanted.format, &source))
        return;
    REQUIRE(ctx,
            !is_es(ctx) || (internal_format_is_unsized(name) ? source.format->name != GL_RGB10_A2
                                                             : sizes_match(source.format, wanted.format)),
            GL_INVALID_OPERATION, "the components of %s and %s differ in size", enum_name(source.format->name),
            enum_name(name));

    /* The source may be the very image that is being replaced. */
    for (Plane plane = 0; plane < PLANE_COUNT; plane++)
        if (source.planes[plane].image)
            image_retain(source.planes[plane].image);
    GLint rows_skipped = (size.height - wanted.size.height) / 2;
    if (image_site_define(ctx, &site, &wanted, true))
        copy_box(ctx, &site, &source, MIN(x, MAX_IMAGE_SIZE) + border, MIN(y, MAX_IMAGE_SIZE) + rows_skipped,
                 (Box){.size = wanted.size});
    texture_image_release(&source);
}

static void copy_sub_image(Context *ctx, unsigned dimensions, GLenum target, GLint level, GLint x, GLint y, Box box)
{
    ImageSite site;
    TextureImage source;
    if (image_site_find(ctx, target, level, dimensions, SITE_PLAIN, &site) && image_site_holds(ctx, &site, box) &&
        find_source(ctx, site.image->format, &source))
        copy_box(ctx, &site, &source, x, y, box);
}

void gl_copy_tex_image_1d(Context *ctx, GLenum target, GLint level, GLenum internalformat, GLint x, GLint y,
                          GLsizei width, GLint border)
{
    copy_image(ctx, 1, target, level, internalformat, x, y, (Extent){width, 1, 1}, border);
}

void gl_copy_tex_image_2d(Context *ctx, GLenum target, GLint level, GLenum internalformat, GLint x, GLint y,
                          GLsizei width, GLsizei height, GLint border)
{
    copy_image(ctx, 2, target, level, internalformat, x, y, (Extent){width, height, 1}, border);
}

void gl_copy_tex_sub_image_1d(Context *ctx, GLenum target, GLint level, GLint xoffset, GLint x, GLint y, GLsizei width)
{
    copy_sub_image(ctx, 1, target, level, x, y, (Box){xoffset, 0, 0, {width, 1, 1}});
}

void gl_copy_tex_sub_image_2d(Context *ctx, GLenum target, GLint level, GLint xoffset, GLint yoffset, GLint x, GLint y,
                              GLsizei width, GLsizei height)
{
    copy_sub_image(ctx, 2, target, level, x, y, (Box){xoffset, yoffset, 0, {width, height, 1}});
}

void gl_copy_tex_sub_image_3d(Context *ctx, GLenum target, GLint level, GLint xoffset, GLint yoffset, GLint zoffset,
                              GLint x, GLint y, GLsizei width, GLsizei height)
{
    copy_sub_image(ctx, 3, target, level, x, y, (Box){xoffset, yoffset, zoffset, {width, height, 1}});
}
