/* Images of colour or stencil indices. They are looked up first, and then take the same way as any other pixels. */
#pragma once

#include "gl/texture/texture_image.h"

/* Pixel storage that has been set aside, so that pixels in our own memory are read as they lie. */
typedef struct SetAside {
    PixelStore store;
    Buffer *buffer;
} SetAside;

static inline SetAside unpack_plainly(Context *ctx)
{
    SetAside aside = {ctx->pixel_store, ctx->buffers.pixel_unpack};
    ctx->pixel_store.unpack = (PixelLayout){.alignment = 1};
    ctx->buffers.pixel_unpack = NULL;
    return aside;
}

static inline void unpack_as_before(Context *ctx, const SetAside *aside)
{
    ctx->pixel_store = aside->store;
    ctx->buffers.pixel_unpack = aside->buffer;
}

/* What a call says of its pixels. */
typedef struct GivenPixels {
    GLenum format, type;
    const void *pointer;
    bool looked_up;
    SetAside aside;
} GivenPixels;

/* Replaces the pixels if they have that format of indices, and leaves any others. False after an error; otherwise
 * call indices_release() once they have been used. */
bool indices_look_up(Context *ctx, GLenum format, unsigned dimensions, Extent size, GivenPixels *given);
void indices_release(Context *ctx, const GivenPixels *given);
