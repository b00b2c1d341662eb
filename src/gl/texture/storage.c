/* Textures whose storage comes without pixels: immutable, multisample and buffer textures. */
#include "gl/texture/texture_object.h"

static void release_images(Texture *texture)
{
    const TargetInfo *info = &target_infos[texture->target];
    for (int i = 0; i < info->levels * info->faces; i++)
        texture_image_release(&texture->images[i]);
}

static bool define_levels(Context *ctx, const ImageSite *site, TextureImage top, unsigned levels)
{
    release_images(site->texture);
    for (unsigned level = 0; top.format && level < levels; level++)
        for (unsigned face = 0; face < site->info->faces; face++) {
            TextureImage wanted = top;
            wanted.size = level_extent(site->info, top.size, level);
            if (site->proxy)
                *texture_image(site->texture, face, level) = wanted;
            else if (!texture_define(ctx, site->texture, face, level, &wanted, levels - level))
                return false;
        }
    return true;
}

static bool may_be_immutable(Context *ctx, const ImageSite *site, const TextureImage *top, GLsizei levels)
{
    Extent size = top->size;
    REQUIRE_OR(false, ctx, top->format && !internal_format_is_unsized(top->format_name), GL_INVALID_ENUM,
               "%s is not a sized internal format", enum_name(top->format_name));
    REQUIRE_OR(false, ctx, levels >= 1 && size.width >= 1 && size.height >= 1 && size.depth >= 1, GL_INVALID_VALUE,
               "the size and the number of levels must be at least 1");
    REQUIRE_OR(false, ctx, (unsigned)levels <= level_count(site->info, size), GL_INVALID_OPERATION,
               "a texture of this size cannot have %d levels", levels);
    REQUIRE_OR(false, ctx, site->proxy || site->texture->object.name, GL_INVALID_OPERATION, "no texture is bound");
    return true;
}

static void tex_storage(Context *ctx, unsigned dimensions, GLenum target, GLsizei levels, GLenum name, Extent size)
{
    ImageSite site;
    TextureImage top = {.format = internal_format_find(ctx, name), .format_name = name, .size = size};
    if (!image_site_find(ctx, target, 0, dimensions, SITE_PLAIN | SITE_PROXY | SITE_WHOLE_CUBE, &site) ||
        !may_be_immutable(ctx, &site, &top, levels))
        return;
    if (!image_site_admit(ctx, &site, &top, 0)) {
        if (site.proxy)
            define_levels(ctx, &site, *site.image, levels);
        return;
    }
    texture_changed(ctx, site.texture);
    if (define_levels(ctx, &site, top, levels))
        site.texture->immutable_levels = levels;
    else
        release_images(site.texture);
    REQUIRE_MEMORY(ctx, site.texture->immutable_levels);
}

void gl_tex_storage_1d(Context *ctx, GLenum target, GLsizei levels, GLenum internalformat, GLsizei width)
{
    tex_storage(ctx, 1, target, levels, internalformat, (Extent){width, 1, 1});
}

void gl_tex_storage_2d(Context *ctx, GLenum target, GLsizei levels, GLenum internalformat, GLsizei width,
                       GLsizei height)
{
    tex_storage(ctx, 2, target, levels, internalformat, (Extent){width, height, 1});
}

void gl_tex_storage_3d(Context *ctx, GLenum target, GLsizei levels, GLenum internalformat, GLsizei width,
                       GLsizei height, GLsizei depth)
{
    tex_storage(ctx, 3, target, levels, internalformat, (Extent){width, height, depth});
}

static void tex_multisample(Context *ctx, unsigned dimensions, GLenum target, GLsizei samples, GLenum name, Extent size,
                            bool fixed_locations, bool immutable)
{
    ImageSite site;
    if (!image_site_find(ctx, target, 0, dimensions, SITE_MULTISAMPLE | SITE_PROXY, &site))
        return;
    TextureImage wanted = {.format = internal_format_find(ctx, name),
                           .format_name = name,
                           .size = size,
                           .samples = MAX_SAMPLES,
                           .varying_sample_locations = !fixed_locations};
    REQUIRE(ctx, wanted.format && wanted.format->format.bytes && internal_format_renders(ctx, wanted.format),
            GL_INVALID_ENUM, "a texture of %s cannot be rendered to", enum_name(name));
    REQUIRE(ctx, samples >= 1, GL_INVALID_VALUE, "there must be at least one sample");
    if (immutable && !may_be_immutable(ctx, &site, &wanted, 1))
        return;
    if (site.proxy && samples > MAX_SAMPLES) {
        *site.image = (TextureImage){0};
        return;
    }
    REQUIRE(ctx, samples <= MAX_SAMPLES, GL_INVALID_OPERATION, "there can be at most %d samples", MAX_SAMPLES);
    if (image_site_admit(ctx, &site, &wanted, 0) && image_site_define(ctx, &site, &wanted, false))
        site.texture->immutable_levels = immutable;
}

void gl_tex_image_2d_multisample(Context *ctx, GLenum target, GLsizei samples, GLenum internalformat, GLsizei width,
                                 GLsizei height, GLboolean fixedsamplelocations)
{
    tex_multisample(ctx, 2, target, samples, internalformat, (Extent){width, height, 1}, fixedsamplelocations, false);
}

void gl_tex_image_3d_multisample(Context *ctx, GLenum target, GLsizei samples, GLenum internalformat, GLsizei width,
                                 GLsizei height, GLsizei depth, GLboolean fixedsamplelocations)
{
    tex_multisample(ctx, 3, target, samples, internalformat, (Extent){width, height, depth}, fixedsamplelocations,
                    false);
}

void gl_tex_storage_2d_multisample(Context *ctx, GLenum target, GLsizei samples, GLenum internalformat, GLsizei width,
                                   GLsizei height, GLboolean fixedsamplelocations)
{
    tex_multisample(ctx, 2, target, samples, internalformat, (Extent){width, height, 1}, fixedsamplelocations, true);
}

void gl_tex_storage_3d_multisample(Context *ctx, GLenum target, GLsizei samples, GLenum internalformat, GLsizei width,
                                   GLsizei height, GLsizei depth, GLboolean fixedsamplelocations)
{
    tex_multisample(ctx, 3, target, samples, internalformat, (Extent){width, height, depth}, fixedsamplelocations,
                    true);
}

/* One, two or four equal fields of whole bytes, neither signed normalised nor sRGB (GL 3.3, table 3.15). */
static bool suits_buffers(const InternalFormat *format)
{
    const Format *layout = &format->format;
    return base_format_aspects(format->base) == ASPECT_COLOR && format->base != GL_RGB && !format->compression &&
           layout->bits[0] % 8 == 0 && layout->encoding != ENCODING_SNORM && layout->encoding != ENCODING_SRGB;
}

void gl_tex_buffer(Context *ctx, GLenum target, GLenum internalformat, GLuint buffer)
{
    const InternalFormat *format = internal_format_find(ctx, internalformat);
    Buffer *object = names_find(&ctx->shared->buffers, buffer);
    REQUIRE(ctx, target == GL_TEXTURE_BUFFER, GL_INVALID_ENUM, "the target must be GL_TEXTURE_BUFFER");
    REQUIRE(ctx, format && format->name == internalformat && suits_buffers(format), GL_INVALID_ENUM,
            "%s is not a format of buffer textures", enum_name(internalformat));
    REQUIRE(ctx, object || !buffer, GL_INVALID_OPERATION, "%u is not a buffer", buffer);

    Texture *texture = texture_on_unit(ctx, ctx->textures.active, TEXTURE_BUFFER);
    texture->images[0] = (TextureImage){.format = format, .format_name = internalformat};
    OBJECT_BIND(texture->buffer, object);
    if (object)
        object->dirties |= DIRTY_TEXTURES;
    ctx->dirty |= DIRTY_TEXTURES;
}
