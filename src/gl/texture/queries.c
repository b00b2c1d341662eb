/* glGetTexImage and glGetTexLevelParameter* (GL 3.3, 6.1.3 and 6.1.4). */
#include "gl/texture/texture_object.h"

void gl_get_tex_image(Context *ctx, GLenum target, GLint level, GLenum format, GLenum type, void *pixels)
{
    ImageSite site;
    ClientImage client;
    if (!image_site_find(ctx, target, level, 0, SITE_PLAIN, &site) ||
        !client_format_find(ctx, format, type, &client.format))
        return;
    const TextureImage *image = site.image;
    REQUIRE(ctx, format != GL_STENCIL_INDEX, GL_INVALID_ENUM, "a texture's stencil can only be read with its depth");
    if (extent_is_empty(image->size) || !client_format_suits(ctx, &client.format, image->format))
        return;
    REQUIRE(ctx, format != GL_DEPTH_STENCIL || image->format->base == format, GL_INVALID_OPERATION,
            "the level has no stencil");
    if (!client_image_locate(ctx, PACK, site.info->dimensions, image->size, pixels, &client))
        return;
    OBSERVE(ctx, frame_end, image->planes[PLANE_MAIN], NULL);
    client.transferred_aspects = 0;
    if (site.texture->target == TEXTURE_1D_ARRAY)
        client.layer_stride = client.row_stride;
    REQUIRE_MEMORY(ctx, pixels_read(ctx, image, box_in_storage(site.texture, (Box){.size = image->size}), &client, 0));
}

GLenum texture_format_name(const Context *ctx, const Texture *texture, const TextureImage *image)
{
    if (!image->format)
        return texture->target != TEXTURE_BUFFER ? GL_RGBA : ctx->api == API_COMPAT ? GL_LUMINANCE8 : GL_R8;
    return internal_format_is_generic_compressed(image->format_name) ? image->format->base : image->format_name;
}

static const struct ChannelNames {
    GLenum size, type;
    uint8_t apis;
} channel_names[] = {
    [CHANNEL_RED] = {GL_TEXTURE_RED_SIZE, GL_TEXTURE_RED_TYPE, API_DESKTOP},
    [CHANNEL_GREEN] = {GL_TEXTURE_GREEN_SIZE, GL_TEXTURE_GREEN_TYPE, API_DESKTOP},
    [CHANNEL_BLUE] = {GL_TEXTURE_BLUE_SIZE, GL_TEXTURE_BLUE_TYPE, API_DESKTOP},
    [CHANNEL_ALPHA] = {GL_TEXTURE_ALPHA_SIZE, GL_TEXTURE_ALPHA_TYPE, API_DESKTOP},
    [CHANNEL_LUMINANCE] = {GL_TEXTURE_LUMINANCE_SIZE, GL_TEXTURE_LUMINANCE_TYPE, API_COMPAT},
    [CHANNEL_INTENSITY] = {GL_TEXTURE_INTENSITY_SIZE, GL_TEXTURE_INTENSITY_TYPE, API_COMPAT},
    [CHANNEL_DEPTH] = {GL_TEXTURE_DEPTH_SIZE, GL_TEXTURE_DEPTH_TYPE, API_DESKTOP},
    [CHANNEL_STENCIL] = {GL_TEXTURE_STENCIL_SIZE, GL_TEXTURE_STENCIL_SIZE, API_DESKTOP},
};

static Extent site_extent(const ImageSite *site)
{
    const Buffer *buffer = site->texture->buffer;
    if (!buffer)
        return site->image->size;
    return (Extent){(GLsizei)MIN(buffer->size / site->image->format->format.bytes, MAX_BUFFER_TEXELS), 1, 1};
}

/* Raises an error and returns -1 if there is no answer. */
static GLint level_parameter(Context *ctx, const ImageSite *site, GLenum name)
{
    const TextureImage *image = site->image;
    const InternalFormat *format = image->format;
    for (Channel channel = 0; channel < COUNT(channel_names); channel++) {
        const struct ChannelNames *names = &channel_names[channel];
        if (names->apis & ctx->api && (name == names->size || name == names->type))
            return name == names->size ? internal_format_bits(format, channel)
                                       : (GLint)internal_format_type(format, channel);
    }
    if (name == GL_TEXTURE_BORDER && ctx->api == API_COMPAT)
        return 0;
    switch (name) {
    case GL_TEXTURE_WIDTH: return site_extent(site).width;
    case GL_TEXTURE_HEIGHT: return site_extent(site).height;
    case GL_TEXTURE_DEPTH: return site_extent(site).depth;
    case GL_TEXTURE_INTERNAL_FORMAT: return (GLint)texture_format_name(ctx, site->texture, image);
    case GL_TEXTURE_SHARED_SIZE: return format && format->name == GL_RGB9_E5 ? format->format.bits[3] : 0;
    case GL_TEXTURE_SAMPLES: return image->samples;
    case GL_TEXTURE_FIXED_SAMPLE_LOCATIONS: return !image->varying_sample_locations;
    case GL_TEXTURE_BUFFER_DATA_STORE_BINDING: return (GLint)object_name(site->texture->buffer);
    case GL_TEXTURE_COMPRESSED: return format && format->compression;
    case GL_TEXTURE_COMPRESSED_IMAGE_SIZE:
        REQUIRE_OR(-1, ctx, format && format->compression && !site->proxy, GL_INVALID_OPERATION,
                   "the level is not compressed");
        return (GLint)compressed_size(format->compression, image->size.width, image->size.height) * image->size.depth;
    default: context_error(ctx, GL_INVALID_ENUM, "%s is not a parameter of levels", enum_name(name)); return -1;
    }
}

void texture_level_parameter_get(Context *ctx, GLenum target, GLint level, GLenum name, GLenum type, void *value)
{
    ImageSite site;
    if (!image_site_find(ctx, target, level, 0, SITE_PLAIN | SITE_MULTISAMPLE | SITE_BUFFER | SITE_PROXY, &site))
        return;
    GLint answer = level_parameter(ctx, &site, name);
    if (answer >= 0)
        state_convert(STATE_INT, &answer, 1, type, value);
}
