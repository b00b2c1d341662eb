/* glGenerateMipmap (GL 3.3, 3.8.11). */
#include "gl/texture/texture_object.h"

static bool define_mipmaps(Context *ctx, Texture *texture, GLint base, GLint last)
{
    const TargetInfo *info = &target_infos[texture->target];
    const TextureImage *top = texture_image(texture, 0, base);
    for (GLint level = base + 1; level <= last; level++)
        for (unsigned face = 0; face < info->faces; face++) {
            const TextureImage *image = texture_image(texture, face, level);
            TextureImage wanted = {.format = top->format,
                                   .format_name = top->format_name,
                                   .size = level_extent(info, top->size, level - base)};
            bool fits = image->format == wanted.format && extents_equal(image->size, wanted.size);
            if (!fits && !texture_define(ctx, texture, face, level, &wanted, MAX_IMAGE_LEVELS))
                return false;
        }
    return true;
}

/* NULL if the base level is undefined. */
static const TextureImage *base_image(Texture *texture)
{
    GLint base = texture_base_level(texture);
    if (base >= target_infos[texture->target].levels)
        return NULL;
    const TextureImage *image = texture_image(texture, 0, base);
    return image->format ? image : NULL;
}

bool texture_generate_mipmaps(Context *ctx, Texture *texture)
{
    const TargetInfo *info = &target_infos[texture->target];
    const TextureImage *top = base_image(texture);
    GLint base = texture_base_level(texture), max = MIN(texture_max_level(texture), info->levels - 1);
    if (!top || extent_is_empty(top->size) || !texture_faces_match(texture, base))
        return true;
    GLint last = MIN(base + (GLint)level_count(info, top->size) - 1, max);
    if (last <= base)
        return true;
    const ImageSlice *slice = &top->planes[PLANE_MAIN];
    if (!define_mipmaps(ctx, texture, base, last) || !texture_gather(ctx, texture, base, last) ||
        !transfer_generate_mipmaps(ctx->renderer, slice->image, slice->level, slice->level + last - base))
        return false;
    for (TextureImage *image = texture_image(texture, 0, base + 1); image < texture_image(texture, 0, last + 1);
         image++)
        texture_image_compress(ctx, image, (Box){.size = image->size});
    return true;
}

static bool can_be_averaged(const Context *ctx, const TextureImage *image)
{
    const InternalFormat *format = image->format;
    if (format_is_integer(&format->format) || format->base == GL_DEPTH_STENCIL)
        return false;
    return !is_es(ctx) || (format->base != GL_DEPTH_COMPONENT &&
                           (internal_format_is_unsized(image->format_name) || internal_format_renders(ctx, format)));
}

void gl_generate_mipmap(Context *ctx, GLenum target)
{
    Texture *texture = texture_bound(ctx, target);
    if (!texture)
        return;
    REQUIRE(ctx, target_infos[texture->target].levels > 1, GL_INVALID_ENUM, "%s has no mipmaps", enum_name(target));
    const TextureImage *top = base_image(texture);
    REQUIRE(ctx, texture->target != TEXTURE_CUBE || (top && texture_faces_match(texture, texture_base_level(texture))),
            GL_INVALID_OPERATION, "the cube map's six faces are not alike");
    REQUIRE(ctx, !top || can_be_averaged(ctx, top), GL_INVALID_OPERATION, "mipmaps cannot be made for %s",
            enum_name(top->format_name));
    REQUIRE_MEMORY(ctx, texture_generate_mipmaps(ctx, texture));
}
