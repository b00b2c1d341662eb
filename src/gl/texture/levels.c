/* Where a texture's images are stored.
 *
 * GL lets a program define each level on its own, but the sampler wants them all in one Image. So a new image takes
 * its place in a sibling's Image if there is one that fits, and otherwise gets an Image with room for the levels that
 * are likely to follow. If the guess was wrong, texture_gather() moves them together before they are sampled.
 *
 * Invariant: the images that share an Image are as many levels apart in it as in the texture, each face in its layer.
 */
#include <stdlib.h>

#include "gl/texture/texture_object.h"

static void release_planes(TextureImage *image)
{
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        image_release(image->planes[plane].image);
        image->planes[plane] = (ImageSlice){0};
    }
}

bool texture_image_allocate(TextureImage *image, ImageShape shape)
{
    shape.samples = MAX(image->samples, 1);
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        shape.format = internal_format_plane(image->format, plane);
        if (!shape.format.bytes)
            continue;
        image->planes[plane] = (ImageSlice){.image = image_create(&shape)};
        if (!image->planes[plane].image) {
            release_planes(image);
            return false;
        }
    }
    return true;
}

void texture_image_release(TextureImage *image)
{
    release_planes(image);
    free(image->blocks);
    *image = (TextureImage){0};
}

Extent level_extent(const TargetInfo *info, Extent size, unsigned levels_down)
{
    return (Extent){MAX(size.width >> levels_down, 1),
                    info->halving >= 2 ? MAX(size.height >> levels_down, 1) : size.height,
                    info->halving == 3 ? MAX(size.depth >> levels_down, 1) : size.depth};
}

unsigned level_count(const TargetInfo *info, Extent size)
{
    unsigned sides = size.width | (info->halving >= 2 ? size.height : 1) | (info->halving == 3 ? size.depth : 1);
    return MIN(32U - __builtin_clz(sides | 1), info->levels);
}

Box box_in_storage(const Texture *texture, Box box)
{
    return texture->target == TEXTURE_1D_ARRAY ? (Box){box.x, 0, box.y, {box.size.width, 1, box.size.height}} : box;
}

Extent extent_in_storage(const Texture *texture, Extent size)
{
    size = box_in_storage(texture, (Box){.size = size}).size;
    size.depth *= target_infos[texture->target].faces;
    return size;
}

GLint texture_base_level(const Texture *texture)
{
    GLint base = texture->parameters.base_level;
    return texture->immutable_levels ? MIN(base, texture->immutable_levels - 1) : base;
}

GLint texture_max_level(const Texture *texture)
{
    GLint max = texture->parameters.max_level, base = texture_base_level(texture);
    return texture->immutable_levels ? CLAMP(max, base, texture->immutable_levels - 1) : max;
}

void texture_changed(Context *ctx, Texture *texture)
{
    texture->completeness.known = false;
    ctx->dirty |= DIRTY_TEXTURES | DIRTY_TARGET;
}

/* Whether the Image of `host` has room for an image of this size, `levels_down` from it (or up, if negative). */
static bool has_room(const Texture *texture, const TextureImage *host, int levels_down, Extent size)
{
    const ImageSlice *slice = &host->planes[PLANE_MAIN];
    unsigned level = slice->level + levels_down;
    if (!slice->image || level >= slice->image->shape.levels)
        return false;
    const ImageLevel *room = &slice->image->level[level];
    return extents_equal((Extent){(GLsizei)room->width, (GLsizei)room->height, (GLsizei)room->depth},
                         extent_in_storage(texture, size));
}

/* Points an image that has no planes at its room beside `host`. */
static void lodge(TextureImage *image, const TextureImage *host, int levels_down, unsigned face)
{
    for (Plane plane = 0; plane < PLANE_COUNT; plane++)
        if (host->planes[plane].image)
            image->planes[plane] =
                (ImageSlice){image_retain(host->planes[plane].image), host->planes[plane].level + levels_down, face};
}

static bool allocate_chain(const Texture *texture, TextureImage *top, unsigned levels)
{
    Extent size = extent_in_storage(texture, top->size);
    return texture_image_allocate(
        top, (ImageShape){.width = size.width,
                          .height = size.height,
                          .depth = size.depth,
                          .levels = MIN(levels, level_count(&target_infos[texture->target], top->size)),
                          .volume = texture->target == TEXTURE_3D});
}

/* An Image that holds nothing else, and that recorded work still uses, is better replaced than waited for. */
static bool is_better_replaced(const Context *ctx, const Texture *texture, const Image *image)
{
    return image->shape.levels == 1 && texture->target != TEXTURE_CUBE &&
           renderer_pending_access(ctx->renderer, image->storage);
}

static bool lodge_with_sibling(const Context *ctx, Texture *texture, unsigned face, unsigned level, TextureImage *image)
{
    const TargetInfo *info = &target_infos[texture->target];
    for (int i = 0; i < info->levels * info->faces; i++) {
        const TextureImage *host = &texture->images[i];
        int levels_down = (int)level - i / info->faces;
        if (host->format == image->format && has_room(texture, host, levels_down, image->size) &&
            !is_better_replaced(ctx, texture, host->planes[PLANE_MAIN].image)) {
            lodge(image, host, levels_down, face);
            return true;
        }
    }
    return false;
}

/* The size of the base level, `levels_up` from an image of this size. */
static Extent guess_base_extent(Texture *texture, unsigned levels_up, Extent size)
{
    const TargetInfo *info = &target_infos[texture->target];
    Extent base = texture_image(texture, 0, texture_base_level(texture))->size;
    if (!extent_is_empty(base) && extents_equal(level_extent(info, base, levels_up), size) &&
        levels_up < level_count(info, base))
        return base;
    bool square = texture->target == TEXTURE_CUBE;
    return (Extent){size.width << levels_up,
                    square || (info->halving >= 2 && size.height > 1) ? size.height << levels_up : size.height,
                    info->halving == 3 && size.depth > 1 ? size.depth << levels_up : size.depth};
}

static bool lodge_in_new_chain(Texture *texture, unsigned face, unsigned level, TextureImage *image, unsigned levels)
{
    int levels_up = MAX((int)level - texture_base_level(texture), 0);
    TextureImage top = *image;
    if (levels_up)
        top.size = guess_base_extent(texture, levels_up, image->size);
    if (!allocate_chain(texture, &top, levels_up ? MAX_IMAGE_LEVELS : levels)) {
        levels_up = 0;
        top = *image;
        if (!allocate_chain(texture, &top, 1))
            return false;
    }
    lodge(image, &top, levels_up, face);
    release_planes(&top);
    return true;
}

bool texture_define(Context *ctx, Texture *texture, unsigned face, unsigned level, const TextureImage *wanted,
                    unsigned levels)
{
    TextureImage fresh = *wanted;
    if (!extent_is_empty(fresh.size)) {
        if (!lodge_with_sibling(ctx, texture, face, level, &fresh) &&
            !lodge_in_new_chain(texture, face, level, &fresh, levels))
            return false;
        if (fresh.format->compression && !is_es(ctx)) {
            fresh.blocks = calloc(fresh.size.depth,
                                  compressed_size(fresh.format->compression, fresh.size.width, fresh.size.height));
            if (!fresh.blocks) {
                release_planes(&fresh);
                return false;
            }
        }
    }
    TextureImage *image = texture_image(texture, face, level);
    texture_image_release(image);
    *image = fresh;
    texture_changed(ctx, texture);
    return true;
}

bool texture_faces_match(Texture *texture, unsigned level)
{
    const TextureImage *first = texture_image(texture, 0, level);
    for (unsigned face = 1; face < target_infos[texture->target].faces; face++)
        if (first[face].format != first->format || !extents_equal(first[face].size, first->size))
            return false;
    return true;
}

static bool copy_texels(Context *ctx, const Texture *texture, const TextureImage *from, const TextureImage *to)
{
    Box whole = box_in_storage(texture, (Box){.size = from->size});
    Rect area = box_area(whole);
    for (Plane plane = 0; plane < PLANE_COUNT; plane++)
        for (GLint layer = 0; from->planes[plane].image && layer < whole.size.depth; layer++) {
            Blit blit = {texture_image_view(from, plane, layer),
                         texture_image_view(to, plane, layer),
                         area,
                         area,
                         area,
                         false,
                         false};
            if (!transfer_blit(ctx->renderer, &blit))
                return false;
        }
    return true;
}

/* `home` is a room for the first face of level `first`. */
static bool move_levels(Context *ctx, Texture *texture, unsigned first, unsigned last, const TextureImage *home)
{
    for (unsigned level = first; level <= last; level++)
        for (unsigned face = 0; face < target_infos[texture->target].faces; face++) {
            TextureImage *image = texture_image(texture, face, level), moved = {0};
            if (image->planes[PLANE_MAIN].image == home->planes[PLANE_MAIN].image)
                continue;
            share_group_finish(ctx); /* any context may have recorded draws into the old room */
            lodge(&moved, home, (int)(level - first), face);
            if (!copy_texels(ctx, texture, image, &moved)) {
                release_planes(&moved);
                return false;
            }
            release_planes(image);
            memcpy(image->planes, moved.planes, sizeof moved.planes);
            texture_changed(ctx, texture);
        }
    return true;
}

bool texture_gather(Context *ctx, Texture *texture, unsigned first, unsigned last)
{
    const TextureImage *top = texture_image(texture, 0, first), *bottom = texture_image(texture, 0, last);
    TextureImage home = {.format = top->format, .size = top->size, .samples = top->samples};
    for (unsigned level = first; level <= last && !home.planes[PLANE_MAIN].image; level++) {
        const TextureImage *host = texture_image(texture, 0, level);
        if (has_room(texture, host, (int)first - (int)level, top->size) &&
            has_room(texture, host, (int)(last - level), bottom->size))
            lodge(&home, host, (int)first - (int)level, 0);
    }
    bool done = (home.planes[PLANE_MAIN].image || allocate_chain(texture, &home, MAX_IMAGE_LEVELS)) &&
                move_levels(ctx, texture, first, last, &home);
    release_planes(&home);
    return done;
}
