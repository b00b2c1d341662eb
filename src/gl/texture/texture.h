/* Textures, samplers and pixel storage modes, as the rest of the GL layer sees them. */
#pragma once

#include "gl/types.h"
#include "stages/sample.h"

typedef struct Texture Texture;
typedef struct Sampler Sampler;

enum { MAX_TEXTURE_UNITS = STAGE_COUNT * MAX_STAGE_SAMPLERS };

typedef struct TextureUnit {
    Texture *bound[TEXTURE_TARGET_COUNT]; /* NULL for the target's default texture */
    Sampler *sampler;                     /* or NULL */
    float lod_bias;                       /* GL_TEXTURE_FILTER_CONTROL's */
} TextureUnit;

typedef struct TextureState {
    GLuint active; /* from 0 */
    bool seamless; /* GL_TEXTURE_CUBE_MAP_SEAMLESS */
    TextureUnit units[MAX_TEXTURE_UNITS];
    Texture *defaults[TEXTURE_TARGET_COUNT], *proxies[TEXTURE_TARGET_COUNT];
} TextureState;

/* One direction of glPixelStore. */
typedef struct PixelLayout {
    GLint alignment, row_length, image_height, skip_pixels, skip_rows, skip_images;
    bool swap_bytes, lsb_first;
} PixelLayout;

/* Changes pixels in place. Each is four words: floats, with a depth in the first, or a stencil index and padding.
 * `aspect` is one of glClear's bits. */
typedef void PixelTransfer(Context *ctx, GLbitfield aspect, void *pixels, size_t count);

typedef struct PixelStore {
    PixelLayout pack, unpack;
    /* The scale, bias and maps of glPixelTransfer, which uploads, copies and glReadPixels apply to these aspects. */
    PixelTransfer *transfer;
    GLbitfield transferred_aspects;
    const GLsizei *room; /* the size of the program's memory, during a query that is told it; otherwise NULL */
} PixelStore;

/* Sets up `textures` and `pixel_store` in a zeroed context whose API is known. False if memory ran out. */
bool textures_init(Context *ctx);
void textures_free(Context *ctx); /* also after a failed textures_init */

/* Why a texture cannot be sampled. */
typedef enum TextureFault {
    TEXTURE_COMPLETE,
    TEXTURE_NO_BASE_LEVEL,
    TEXTURE_BASE_ABOVE_MAX_LEVEL,
    TEXTURE_CUBE_FACES_DIFFER,
    TEXTURE_MIPMAP_MISSING,
    TEXTURE_MIPMAP_WRONG_SIZE,
    TEXTURE_MIPMAP_WRONG_FORMAT,
    TEXTURE_NOT_FILTERABLE,
    TEXTURE_WRONG_SAMPLER_TYPE, /* as an integer texture under a float sampler */
    TEXTURE_OUT_OF_MEMORY
} TextureFault;

/* Replaces `*binding`, which starts zeroed and owns a reference to its image, by what a sampler sees on a unit.
 * This may move a texture's levels, so call it before framebuffer_draw_target. Call it again when the context's
 * textures are dirty, or a buffer has new storage. */
TextureFault texture_unit_binding(Context *ctx, unsigned unit, TextureTarget target, SampleType type, bool shadow,
                                  TextureBinding *binding);
