/* glTexImage* and glTexSubImage*, and the checks that every way of specifying an image shares (GL 3.3, 3.8.3).
 *
 * The compatibility profile's borders are accepted and dropped: the image is its interior. */
#include "gl/legacy/indices.h"
#include "gl/texture/texture_object.h"

static Extent without_border(const TargetInfo *info, Extent size, GLint border)
{
    return (Extent){size.width - 2 * border, size.height - (info->halving >= 2 ? 2 * border : 0),
                    size.depth - (info->halving == 3 ? 2 * border : 0)};
}

static bool is_within_limits(const ImageSite *site, Extent size)
{
    const TargetInfo *info = site->info;
    GLsizei side = info->max_size >> site->level;
    return size.width >= 0 && size.height >= 0 && size.depth >= 0 && size.width <= side &&
           size.height <= (info->halving >= 2 ? side : MAX_LAYERS) &&
           size.depth <= (info->halving == 3 ? side : MAX_LAYERS) && (info->faces == 1 || size.width == size.height);
}

static bool fits_in_memory(const TargetInfo *info, const TextureImage *image)
{
    uint64_t texels = (uint64_t)image->size.width * image->size.height * image->size.depth * info->faces;
    return texels * MAX(image->samples, 1) * image->format->format.bytes < INT32_MAX;
}

bool image_site_takes_format(Context *ctx, const ImageSite *site, const InternalFormat *format)
{
    TextureTarget target = site->texture->target;
    Aspects aspects = base_format_aspects(format->base);
    bool flat = target == TEXTURE_2D || target == TEXTURE_CUBE;
    bool takes_blocks = flat || (target == TEXTURE_2D_ARRAY && format->name != GL_ETC1_RGB8_OES);
    REQUIRE_OR(false, ctx, aspects != ASPECT_STENCIL || site->info->multisample, GL_INVALID_ENUM,
               "a texture cannot hold stencil alone");
    REQUIRE_OR(false, ctx, aspects == ASPECT_COLOR || target != TEXTURE_3D, GL_INVALID_OPERATION,
               "a 3D texture cannot hold depth");
    REQUIRE_OR(false, ctx, !format->compression || takes_blocks,
               site->info->dimensions == 3 ? GL_INVALID_OPERATION : GL_INVALID_ENUM, "%s cannot be compressed as %s",
               enum_name(site->info->name), enum_name(format->name));
    return true;
}

bool image_site_admit(Context *ctx, const ImageSite *site, TextureImage *wanted, GLint border)
{
    Extent size = wanted->size;
    bool may_have_border = ctx->api == API_COMPAT && site->info->levels > 1 && !wanted->format->compression;
    REQUIRE_OR(false, ctx, size.width >= 0 && size.height >= 0 && size.depth >= 0, GL_INVALID_VALUE,
               "the size is negative");
    REQUIRE_OR(false, ctx, border == 0 || (border == 1 && may_have_border),
               !is_es(ctx) && wanted->format->compression ? GL_INVALID_OPERATION : GL_INVALID_VALUE,
               "the border must be 0");
    if (!image_site_takes_format(ctx, site, wanted->format))
        return false;
    wanted->size = without_border(site->info, size, border);
    bool within_limits = is_within_limits(site, wanted->size);
    if (site->proxy) {
        *site->image = within_limits && fits_in_memory(site->info, wanted) ? *wanted : (TextureImage){0};
        return false;
    }
    REQUIRE_OR(false, ctx, within_limits, GL_INVALID_VALUE, "level %u of %s cannot be %dx%dx%d", site->level,
               enum_name(site->info->name), size.width, size.height, size.depth);
    REQUIRE_OR(false, ctx, !site->texture->immutable_levels, GL_INVALID_OPERATION,
               "the texture's storage is immutable");
    return true;
}

static bool is_whole_blocks(GLint offset, GLsizei length, GLsizei whole)
{
    return offset % BLOCK_SIZE == 0 && (length % BLOCK_SIZE == 0 || offset + length == whole);
}

bool image_site_holds(Context *ctx, const ImageSite *site, Box box)
{
    const TextureImage *image = site->image;
    Extent whole = image->size;
    REQUIRE_OR(false, ctx, box.size.width >= 0 && box.size.height >= 0 && box.size.depth >= 0, GL_INVALID_VALUE,
               "the size is negative");
    REQUIRE_OR(false, ctx, image->format, GL_INVALID_OPERATION, "level %u has not been defined", site->level);
    REQUIRE_OR(false, ctx,
               range_fits(box.x, box.size.width, whole.width) && range_fits(box.y, box.size.height, whole.height) &&
                   range_fits(box.z, box.size.depth, whole.depth),
               GL_INVALID_VALUE, "the region reaches outside the level, which is %dx%dx%d", whole.width, whole.height,
               whole.depth);
    REQUIRE_OR(false, ctx,
               !image->format->compression || (is_whole_blocks(box.x, box.size.width, whole.width) &&
                                               is_whole_blocks(box.y, box.size.height, whole.height)),
               GL_INVALID_OPERATION, "the region cuts through compressed blocks");
    return true;
}

/* An image that comes without pixels is likely to be rendered to, and that is quicker in an Image of one level. */
bool image_site_define(Context *ctx, const ImageSite *site, const TextureImage *wanted, bool has_pixels)
{
    const TextureParameters *parameters = &site->texture->parameters;
    bool mipmapped = parameters->generate_mipmap || (has_pixels && parameters->sampler.derived.mipmap != FILTER_NONE);
    REQUIRE_MEMORY_OR(
        false, ctx,
        texture_define(ctx, site->texture, site->face, site->level, wanted, mipmapped ? MAX_IMAGE_LEVELS : 1));
    return true;
}

void image_site_update_mipmaps(Context *ctx, const ImageSite *site)
{
    if (site->texture->parameters.generate_mipmap && (GLint)site->level == texture_base_level(site->texture))
        REQUIRE_MEMORY(ctx, texture_generate_mipmaps(ctx, site->texture));
}

void image_site_written(Context *ctx, const ImageSite *site, Box box)
{
    texture_image_compress(ctx, site->image, box);
    image_site_update_mipmaps(ctx, site);
}

bool client_format_suits(Context *ctx, const ClientFormat *client, const InternalFormat *format)
{
    REQUIRE_OR(false, ctx,
               client->aspects & base_format_aspects(format->base) & ~ASPECT_STENCIL &&
                   client->integer == format_is_integer(&format->format),
               GL_INVALID_OPERATION, "the pixels and %s are not both colours, both integers or both depths",
               enum_name(format->name));
    return true;
}

/* ES converts nothing: each internal format comes from a few pairs only (ES 3.0, tables 3.2 and 3.3). Returns the
 * format that is stored, or raises an error and returns NULL. */
static const InternalFormat *format_for_es_pair(Context *ctx, GLenum name, GLenum format, GLenum type)
{
    const InternalFormat *stored;
    type = client_type_canonical(type);
    if (internal_format_is_unsized(name)) {
        stored = internal_format_for_es_type(name, type);
    } else {
        stored = internal_format_find(ctx, name);
        if (stored && type != stored->es_types[0] && type != stored->es_types[1] && type != stored->es_types[2])
            stored = NULL;
    }
    REQUIRE_OR(NULL, ctx, stored && internal_format_client_format(stored) == format, GL_INVALID_OPERATION,
               "%s cannot be made from %s and %s", enum_name(name), enum_name(format), enum_name(type));
    return stored;
}

static void write_box(Context *ctx, const ImageSite *site, ClientImage *client, Box box)
{
    OBSERVE(ctx, upload,
            (Upload){.texture = object_name(site->texture),
                     .pixel_bytes = client->format.bytes,
                     .first = extent_is_empty(box.size) ? NULL : client->first,
                     .row_bytes = (size_t)box.size.width * client->format.bytes,
                     .row_stride = client->row_stride,
                     .rows = box.size.height});
    if (site->texture->target == TEXTURE_1D_ARRAY)
        client->layer_stride = client->row_stride;
    if (!extent_is_empty(box.size))
        REQUIRE_MEMORY(ctx, pixels_write(ctx, client, site->image, box_in_storage(site->texture, box)));
    image_site_written(ctx, site, box);
}

static void define_image(Context *ctx, unsigned dimensions, GLenum target, GLint level, GLenum name, Extent size,
                         GLint border, GLenum format, GLenum type, const void *pixels)
{
    ImageSite site;
    ClientImage client;
    if (!image_site_find(ctx, target, level, dimensions, SITE_PLAIN | SITE_PROXY, &site) ||
        !client_format_find(ctx, format, type, &client.format))
        return;
    TextureImage wanted = {.format = internal_format_find(ctx, name), .format_name = name, .size = size};
    REQUIRE(ctx, wanted.format && wanted.format->base != GL_STENCIL_INDEX, GL_INVALID_VALUE,
            "%s is not an internal format of textures", enum_name(name));
    if (is_es(ctx))
        wanted.format = format_for_es_pair(ctx, name, format, type);
    if (!wanted.format || !client_format_suits(ctx, &client.format, wanted.format) ||
        !image_site_admit(ctx, &site, &wanted, border) ||
        !client_image_locate(ctx, UNPACK, dimensions, size, pixels, &client) ||
        !image_site_define(ctx, &site, &wanted, client.first))
        return;
    client_image_skip(&client, border, (size.height - wanted.size.height) / 2, (size.depth - wanted.size.depth) / 2);
    write_box(ctx, &site, &client, (Box){.size = wanted.size});
}

static void replace_box(Context *ctx, unsigned dimensions, GLenum target, GLint level, Box box, GLenum format,
                        GLenum type, const void *pixels)
{
    ImageSite site;
    ClientImage client;
    if (image_site_find(ctx, target, level, dimensions, SITE_PLAIN, &site) &&
        client_format_find(ctx, format, type, &client.format) && image_site_holds(ctx, &site, box) &&
        (!is_es(ctx) || format_for_es_pair(ctx, site.image->format_name, format, type)) &&
        client_format_suits(ctx, &client.format, site.image->format) &&
        client_image_locate(ctx, UNPACK, dimensions, box.size, pixels, &client))
        write_box(ctx, &site, &client, box);
}

static void tex_image(Context *ctx, unsigned dimensions, GLenum target, GLint level, GLenum name, Extent size,
                      GLint border, GLenum format, GLenum type, const void *pixels)
{
    GivenPixels given = {.format = format, .type = type, .pointer = pixels};
    if (indices_look_up(ctx, GL_COLOR_INDEX, dimensions, size, &given)) {
        define_image(ctx, dimensions, target, level, name, size, border, given.format, given.type, given.pointer);
        indices_release(ctx, &given);
    }
}

static void tex_sub_image(Context *ctx, unsigned dimensions, GLenum target, GLint level, Box box, GLenum format,
                          GLenum type, const void *pixels)
{
    GivenPixels given = {.format = format, .type = type, .pointer = pixels};
    if (indices_look_up(ctx, GL_COLOR_INDEX, dimensions, box.size, &given)) {
        replace_box(ctx, dimensions, target, level, box, given.format, given.type, given.pointer);
        indices_release(ctx, &given);
    }
}

void gl_tex_image_1d(Context *ctx, GLenum target, GLint level, GLint internalformat, GLsizei width, GLint border,
                     GLenum format, GLenum type, const void *pixels)
{
    tex_image(ctx, 1, target, level, internalformat, (Extent){width, 1, 1}, border, format, type, pixels);
}

void gl_tex_image_2d(Context *ctx, GLenum target, GLint level, GLint internalformat, GLsizei width, GLsizei height,
                     GLint border, GLenum format, GLenum type, const void *pixels)
{
    tex_image(ctx, 2, target, level, internalformat, (Extent){width, height, 1}, border, format, type, pixels);
}

void gl_tex_image_3d(Context *ctx, GLenum target, GLint level, GLint internalformat, GLsizei width, GLsizei height,
                     GLsizei depth, GLint border, GLenum format, GLenum type, const void *pixels)
{
    tex_image(ctx, 3, target, level, internalformat, (Extent){width, height, depth}, border, format, type, pixels);
}

void gl_tex_sub_image_1d(Context *ctx, GLenum target, GLint level, GLint xoffset, GLsizei width, GLenum format,
                         GLenum type, const void *pixels)
{
    tex_sub_image(ctx, 1, target, level, (Box){xoffset, 0, 0, {width, 1, 1}}, format, type, pixels);
}

void gl_tex_sub_image_2d(Context *ctx, GLenum target, GLint level, GLint xoffset, GLint yoffset, GLsizei width,
                         GLsizei height, GLenum format, GLenum type, const void *pixels)
{
    tex_sub_image(ctx, 2, target, level, (Box){xoffset, yoffset, 0, {width, height, 1}}, format, type, pixels);
}

void gl_tex_sub_image_3d(Context *ctx, GLenum target, GLint level, GLint xoffset, GLint yoffset, GLint zoffset,
                         GLsizei width, GLsizei height, GLsizei depth, GLenum format, GLenum type, const void *pixels)
{
    tex_sub_image(ctx, 3, target, level, (Box){xoffset, yoffset, zoffset, {width, height, depth}}, format, type,
                  pixels);
}
