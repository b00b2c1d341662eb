/* Moving pixels outside draws: upload, readback, blit and mipmap generation. All are compiled for their formats
 * and spread over the cores. They finish conflicting work first, and return false if memory ran out. */
#pragma once

#include "render/render.h"

/* Rows of pixels in someone's memory. Not one byte outside them is touched. */
typedef struct Pixels {
    Format format;
    uint8_t *first;   /* the pixel that goes with the area's (x0, y0) */
    ptrdiff_t stride; /* may be negative */
} Pixels;

typedef enum ConvertFlags {
    CONVERT_CLAMP = 1,           /* to [0, 1] on the way, also into float formats */
    CONVERT_KEEP_OTHER_BITS = 2, /* leave the bits outside the fields of a destination of whole words */
    CONVERT_SUM_TO_LUMINANCE = 4 /* red becomes the sum of red, green and blue, before any clamp */
} ConvertFlags;

/* Integer formats convert to each other by clamping, and to and from the rest as plain numbers. sRGB is decoded and
 * encoded where a format says so. */
bool pixels_convert(const Pixels *from, const Pixels *to, uint32_t width, uint32_t height, unsigned flags);

/* Reverses the bytes of each `unit` (1, 2 or 4 bytes) among `size` bytes, at any alignment. */
void swap_bytes(void *bytes, size_t size, unsigned unit);

/* An image slice, and how to read or write it: its own format, or another of the same size. */
typedef struct ImageView {
    ImageSlice slice;
    Format format;
} ImageView;

/* The area lies inside the level. Reading a multisample image resolves it. */
bool transfer_upload(Renderer *renderer, const Pixels *from, const ImageView *to, Rect area, unsigned flags);
bool transfer_read(Renderer *renderer, const ImageView *from, Rect area, const Pixels *to, unsigned flags);

/* glBlitFramebuffer for one image. Either rectangle may be reversed, or reach outside its image. */
typedef struct Blit {
    ImageView from, to;
    Rect from_area, to_area;
    Rect scissor;
    bool linear;
    bool first_sample; /* resolve without averaging, as for depth, stencil and integers */
} Blit;

bool transfer_blit(Renderer *renderer, const Blit *blit);

/* Fills the levels after `base_level`, up to and including `last_level`. */
bool transfer_generate_mipmaps(Renderer *renderer, Image *image, uint32_t base_level, uint32_t last_level);
