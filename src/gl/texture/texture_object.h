/* The inside of a texture object, and what the files that specify, query and sample it share. */
#pragma once

#include "gl/texture/parameters.h"
#include "gl/texture/pixels.h"

enum { MAX_3D_SIZE = 2048, MAX_LAYERS = 2048, MAX_BUFFER_TEXELS = 1 << 26, CUBE_FACES = 6 };

typedef struct TargetInfo {
    GLenum name, proxy, binding;
    uint8_t apis;
    uint8_t dimensions; /* of the calls that specify it */
    uint8_t halving;    /* how many of those shrink from level to level; any other counts layers */
    uint8_t faces, levels;
    bool multisample;
    GLsizei max_size;
} TargetInfo;

extern const TargetInfo target_infos[TEXTURE_TARGET_COUNT];

/* What a texture's images amount to, whatever samples them. */
typedef struct Completeness {
    bool known;
    uint8_t base, last;               /* the levels that can be sampled, which lie in one Image */
    uint8_t base_fault, mipmap_fault; /* TextureFault */
} Completeness;

struct Texture {
    Object object;
    TextureTarget target;
    TextureParameters parameters;
    GLint immutable_levels; /* 0 unless it was made by glTexStorage* */
    Completeness completeness;
    Buffer *buffer;        /* of a buffer texture, whose one image has only a format */
    TextureImage images[]; /* by level, then face */
};

static inline TextureImage *texture_image(Texture *texture, unsigned face, unsigned level)
{
    return &texture->images[level * target_infos[texture->target].faces + face];
}

/* The texture on a unit, which may be the default one. */
static inline Texture *texture_on_unit(const Context *ctx, unsigned unit, TextureTarget target)
{
    Texture *bound = ctx->textures.units[unit].bound[target];
    return bound ? bound : ctx->textures.defaults[target];
}

/* TEXTURE_TARGET_COUNT unless it names a target of this API that textures are bound to. */
TextureTarget texture_target_find(const Context *ctx, GLenum name);

/* The active unit's texture. Raises an error and returns NULL for an unknown target. */
Texture *texture_bound(Context *ctx, GLenum target);

/* The image that a call names by target and level. */
typedef struct ImageSite {
    Texture *texture;
    const TargetInfo *info;
    TextureImage *image;
    unsigned face, level;
    bool proxy;
} ImageSite;

typedef enum SiteFlags {
    SITE_PLAIN = 1, /* the targets that have neither samples nor a buffer */
    SITE_MULTISAMPLE = 2,
    SITE_BUFFER = 4,
    SITE_PROXY = 8,       /* their proxies too */
    SITE_WHOLE_CUBE = 16, /* GL_TEXTURE_CUBE_MAP instead of its faces */
} SiteFlags;

/* Raises an error and returns false unless the target is of that kind and has the level. 0 dimensions are any. */
bool image_site_find(Context *ctx, GLenum target, GLint level, unsigned dimensions, unsigned flags, ImageSite *site);

/* Levels: levels.c */

Extent level_extent(const TargetInfo *info, Extent size, unsigned levels_down);
unsigned level_count(const TargetInfo *info, Extent size);

/* In terms of storage, where the rows of a 1D array are layers. */
Box box_in_storage(const Texture *texture, Box box);
Extent extent_in_storage(const Texture *texture, Extent size); /* its depth counts a cube's faces */

/* The base and maximum levels, as an immutable texture clamps them. */
GLint texture_base_level(const Texture *texture);
GLint texture_max_level(const Texture *texture);

/* Replaces an image by one like `wanted`, which has no planes yet. `levels` says how many levels from this one
 * should get room with it. False if memory ran out, and then the old image remains. */
bool texture_define(Context *ctx, Texture *texture, unsigned face, unsigned level, const TextureImage *wanted,
                    unsigned levels);

/* Moves every face of these levels, which fit together, into one Image. False if memory ran out. */
bool texture_gather(Context *ctx, Texture *texture, unsigned first, unsigned last);

bool texture_faces_match(Texture *texture, unsigned level);
void texture_changed(Context *ctx, Texture *texture);

/* Specification: specify.c. The checks raise an error and return false or NULL. */

bool image_site_takes_format(Context *ctx, const ImageSite *site, const InternalFormat *format);

/* Checks a new image's format and size, and takes off its border. A proxy is answered here, and gives false. */
bool image_site_admit(Context *ctx, const ImageSite *site, TextureImage *wanted, GLint border);

/* Checks that the image is defined and holds the box. */
bool image_site_holds(Context *ctx, const ImageSite *site, Box box);

bool image_site_define(Context *ctx, const ImageSite *site, const TextureImage *wanted, bool has_pixels);

/* Follows up new texels in a box: compresses them, and updates automatic mipmaps. */
void image_site_written(Context *ctx, const ImageSite *site, Box box);
void image_site_update_mipmaps(Context *ctx, const ImageSite *site);

/* Checks that client pixels are of the same kind as a format's: colour, integer or depth. */
bool client_format_suits(Context *ctx, const ClientFormat *client, const InternalFormat *format);

/* compressed.c: makes the blocks of a box from its texels, and then its texels from those blocks. */
void texture_image_compress(Context *ctx, TextureImage *image, Box box);

/* mipmaps.c: does nothing if there is no base level. False if memory ran out. */
bool texture_generate_mipmaps(Context *ctx, Texture *texture);

/* queries.c: what GL_TEXTURE_INTERNAL_FORMAT answers. */
GLenum texture_format_name(const Context *ctx, const Texture *texture, const TextureImage *image);
