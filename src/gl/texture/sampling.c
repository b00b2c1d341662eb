/* What a sampler sees of a texture: whether it is complete (GL 3.3, 3.8.14), and if so its TextureBinding.
 *
 * The rules about images are checked once for each change of the texture. Those about filters are checked for each
 * binding, since a sampler object may supply the filters. */
#include "gl/texture/texture_object.h"

static TextureFault find_base_fault(Texture *texture, GLint base)
{
    if (base >= target_infos[texture->target].levels || extent_is_empty(texture_image(texture, 0, base)->size))
        return TEXTURE_NO_BASE_LEVEL;
    return texture_faces_match(texture, base) ? TEXTURE_COMPLETE : TEXTURE_CUBE_FACES_DIFFER;
}

/* Moves `*last` down the levels for as long as they fit the base level. */
static TextureFault find_mipmap_fault(Texture *texture, GLint base, uint8_t *last)
{
    const TargetInfo *info = &target_infos[texture->target];
    const TextureImage *top = texture_image(texture, 0, base);
    GLint max = texture_max_level(texture), end = MIN(base + (GLint)level_count(info, top->size), info->levels);
    if (base > max)
        return TEXTURE_BASE_ABOVE_MAX_LEVEL;
    for (GLint level = base + 1; level < end && level <= max; *last = level++)
        for (unsigned face = 0; face < info->faces; face++) {
            const TextureImage *image = texture_image(texture, face, level);
            if (!image->format)
                return TEXTURE_MIPMAP_MISSING;
            if (image->format != top->format)
                return TEXTURE_MIPMAP_WRONG_FORMAT;
            if (!extents_equal(image->size, level_extent(info, top->size, level - base)))
                return TEXTURE_MIPMAP_WRONG_SIZE;
        }
    return TEXTURE_COMPLETE;
}

static Completeness examine(Context *ctx, Texture *texture)
{
    GLint base = texture_base_level(texture);
    Completeness found = {.known = true, .base = base, .last = base, .base_fault = find_base_fault(texture, base)};
    if (found.base_fault)
        return found;
    found.mipmap_fault = find_mipmap_fault(texture, base, &found.last);
    if (!texture_gather(ctx, texture, found.base, found.last))
        return (Completeness){.base_fault = TEXTURE_OUT_OF_MEMORY};
    return found;
}

/* ES 3.0 filters depth only when it compares, but OES_depth_texture's unsized formats predate that rule. */
static bool is_filterable(const Context *ctx, const TextureImage *image, const SamplerState *sampler)
{
    if (base_format_aspects(image->format->base) == ASPECT_COLOR)
        return !format_is_integer(&image->format->format);
    return !is_es(ctx) || sampler->compares || image->format_name == image->format->base;
}

static TextureFault find_fault(Context *ctx, Texture *texture, const SamplerState *sampler)
{
    if (UNLIKELY(!texture->completeness.known))
        texture->completeness = examine(ctx, texture);
    const Completeness *completeness = &texture->completeness;
    if (completeness->base_fault || target_infos[texture->target].multisample)
        return completeness->base_fault;
    if (sampler->mipmap != FILTER_NONE && completeness->mipmap_fault)
        return completeness->mipmap_fault;
    bool blends =
        sampler->magnify == FILTER_LINEAR || sampler->minify == FILTER_LINEAR || sampler->mipmap == FILTER_LINEAR;
    return blends && !is_filterable(ctx, texture_image(texture, 0, completeness->base), sampler)
               ? TEXTURE_NOT_FILTERABLE
               : TEXTURE_COMPLETE;
}

/* Which components a texel's one depth, or the result of its comparison, goes to. */
static const uint8_t *depth_swizzle(const Context *ctx, const Texture *texture, const TextureImage *image)
{
    static const uint8_t red[] = {0, SWIZZLE_ZERO, SWIZZLE_ZERO, SWIZZLE_ONE}, luminance[] = {0, 0, 0, SWIZZLE_ONE};
    static const uint8_t intensity[] = {0, 0, 0, 0}, alpha[] = {SWIZZLE_ZERO, SWIZZLE_ZERO, SWIZZLE_ZERO, 0};
    if (is_es(ctx))
        return image->format_name == image->format->base ? luminance : red;
    switch (texture->parameters.depth_mode) {
    case GL_LUMINANCE: return luminance;
    case GL_INTENSITY: return intensity;
    case GL_ALPHA: return alpha;
    default: return red;
    }
}

static uint8_t swizzle_of(GLenum name)
{
    return name == GL_ZERO ? SWIZZLE_ZERO : name == GL_ONE ? SWIZZLE_ONE : name - GL_RED;
}

static TextureFault bind_buffer_texture(const Texture *texture, TextureBinding *binding)
{
    const Buffer *buffer = texture->buffer;
    if (!buffer || buffer->size < texture->images->format->format.bytes)
        return TEXTURE_NO_BASE_LEVEL;
    binding->format = texture->images->format->format;
    binding->image = image_view_buffer(buffer->storage, binding->format, 0,
                                       MIN(buffer->size / binding->format.bytes, MAX_BUFFER_TEXELS));
    binding->level_count = 1;
    binding->sampler = (SamplerState){.magnify = FILTER_NEAREST, .minify = FILTER_NEAREST, .max_anisotropy = 1};
    return binding->image ? TEXTURE_COMPLETE : TEXTURE_OUT_OF_MEMORY;
}

static TextureFault bind_images(Context *ctx, const TextureUnit *unit, Texture *texture, bool shadow,
                                TextureBinding *binding)
{
    const SamplerParameters *sampler = unit->sampler ? &unit->sampler->parameters : &texture->parameters.sampler;
    TextureFault fault = find_fault(ctx, texture, &sampler->derived);
    if (fault)
        return fault;
    const TextureImage *base = texture_image(texture, 0, texture->completeness.base);
    bool depth = base_format_aspects(base->format->base) != ASPECT_COLOR;
    binding->image = image_retain(base->planes[PLANE_MAIN].image);
    binding->format =
        sampler->srgb_decode == GL_DECODE_EXT ? base->format->format : format_without_srgb(base->format->format);
    binding->base_level = base->planes[PLANE_MAIN].level;
    binding->level_count = texture->completeness.last - texture->completeness.base + 1;
    if (depth)
        memcpy(binding->format.swizzle, depth_swizzle(ctx, texture, base), sizeof binding->format.swizzle);
    for (unsigned i = 0; i < 4; i++)
        binding->swizzle[i] = swizzle_of(texture->parameters.swizzle[i]);

    float bias = sampler->lod_bias + unit->lod_bias;
    binding->sampler = sampler->derived;
    binding->sampler.lod_bias = CLAMP(bias, -MAX_LOD_BIAS, MAX_LOD_BIAS);
    binding->sampler.compares &= depth && shadow;
    binding->sampler.seamless = texture->target == TEXTURE_CUBE && ctx->textures.seamless;
    return TEXTURE_COMPLETE;
}

TextureFault texture_unit_binding(Context *ctx, unsigned unit, TextureTarget target, SampleType type, bool shadow,
                                  TextureBinding *binding)
{
    const TextureBinding incomplete = {.swizzle = {0, 1, 2, 3}};
    Texture *texture = texture_on_unit(ctx, unit, target);
    image_release(binding->image);
    *binding = incomplete;
    TextureFault fault = target == TEXTURE_BUFFER
                             ? bind_buffer_texture(texture, binding)
                             : bind_images(ctx, &ctx->textures.units[unit], texture, shadow, binding);
    if (fault || format_is_integer(&binding->format) == (type != SAMPLE_FLOAT))
        return fault;
    image_release(binding->image);
    *binding = incomplete;
    return TEXTURE_WRONG_SAMPLER_TYPE;
}
