/* glReadPixels (GL 3.3, 4.3.1). */
#include "gl/framebuffer/framebuffer_object.h"

Rect area_within(const TextureImage *image, GLint x, GLint y, Extent size)
{
    int64_t right = (int64_t)x + size.width, top = (int64_t)y + size.height;
    return (Rect){MAX(x, 0), MAX(y, 0), (int32_t)MIN(right, image->size.width), (int32_t)MIN(top, image->size.height)};
}

/* The type that ES can always read an encoding as, with four components. */
static GLenum standard_type(const InternalFormat *format)
{
    switch (format->format.encoding) {
    case ENCODING_UINT: return GL_UNSIGNED_INT;
    case ENCODING_SINT: return GL_INT;
    case ENCODING_FLOAT: return GL_FLOAT;
    default: return GL_UNSIGNED_BYTE;
    }
}

static GLenum standard_format(const InternalFormat *format)
{
    return format_is_integer(&format->format) ? GL_RGBA_INTEGER : GL_RGBA;
}

void implementation_read_pair(const InternalFormat *format, GLenum pair[2])
{
    bool known = format->flags & FORMAT_ES_RENDERS;
    pair[0] = known ? internal_format_client_format(format) : standard_format(format);
    pair[1] = known ? format->es_types[0] : standard_type(format);
}

static bool is_es_pair(const InternalFormat *source, GLenum format, GLenum type)
{
    GLenum own[2];
    implementation_read_pair(source, own);
    if (format == own[0] && client_type_canonical(type) == own[1])
        return true;
    if (format == GL_RGBA && type == own[1] && source->format.encoding == ENCODING_UNORM) /* EXT_texture_norm16 */
        return true;
    return type == standard_type(source) &&
           (format == standard_format(source) || (format == GL_BGRA && type == GL_UNSIGNED_BYTE));
}

static unsigned color_flags(const Context *ctx, const ClientImage *client, const InternalFormat *source)
{
    Encoding encoding = source->format.encoding;
    GLenum setting = ctx->framebuffers.clamp_read_color;
    bool clamps = setting == GL_TRUE || (setting == GL_FIXED_ONLY && encoding != ENCODING_FLOAT);
    bool stays_in_range = (encoding == ENCODING_UNORM || encoding == ENCODING_SRGB) && !client->format.luminance &&
                          !(client->transferred_aspects & ASPECT_COLOR);
    return (clamps && !stays_in_range && !client->format.integer ? CONVERT_CLAMP : 0) |
           (client->format.luminance ? CONVERT_SUM_TO_LUMINANCE : 0);
}

/* `room` is the number of bytes at `pixels`, if that is in client memory. */
void gl_read_pixels(Context *ctx, GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                    void *pixels)
{
    Extent size = {width, height, 1};
    ClientImage client;
    TextureImage source;
    REQUIRE(ctx, size.width >= 0 && size.height >= 0, GL_INVALID_VALUE, "the size is negative");
    if (!client_format_find(ctx, format, type, &client.format) ||
        !framebuffer_read_image(ctx, client.format.aspects, &source))
        return;
    bool color = client.format.aspects == ASPECT_COLOR;
    REQUIRE(ctx,
            is_es(ctx) ? color && is_es_pair(source.format, format, type)
                       : !color || client.format.integer == format_is_integer(&source.format->format),
            GL_INVALID_OPERATION, "%s cannot be read as %s and %s", enum_name(source.format->name), enum_name(format),
            enum_name(type));
    if (!client_image_locate(ctx, PACK, 2, size, pixels, &client))
        return;
    Rect area = area_within(&source, x, y, size);
    if (rect_is_empty(area))
        return;
    OBSERVE(ctx, frame_end, source.planes[PLANE_MAIN], NULL);
    client_image_skip(&client, area.x0 - x, area.y0 - y, 0);
    Box box = {area.x0, area.y0, 0, {area.x1 - area.x0, area.y1 - area.y0, 1}};
    REQUIRE_MEMORY(ctx, pixels_read(ctx, &source, box, &client, color ? color_flags(ctx, &client, source.format) : 0));
}
