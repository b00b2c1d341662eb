/* Pixels on their way between a program and an image: their place in client memory or a buffer, and the moves. */
#pragma once

#include "gl/texture/texture_image.h"

typedef enum Direction { UNPACK /* from the program */, PACK } Direction;

typedef struct ClientImage {
    ClientFormat format;
    uint8_t *first; /* NULL if there is nothing to move */
    size_t row_stride, layer_stride;
    bool swaps_bytes;
    GLbitfield transferred_aspects; /* those that go through the context's PixelTransfer */
} ClientImage;

/* Where a call's pointer leads: into the bound pixel buffer, if there is one, of which it uses `size` bytes and must
 * be a multiple of `alignment`. Raises an error and returns false if the buffer cannot serve. */
bool client_bytes_locate(Context *ctx, Direction direction, const void *pointer, uint64_t size, unsigned alignment,
                         uint8_t **bytes);

/* Runs a query with a limit on the program's memory, which client_bytes_locate() checks before anything is written. */
#define WITHIN_ROOM(ctx, size, query)                                                                                  \
    ((ctx)->pixel_store.room = &(size), (query), (void)((ctx)->pixel_store.room = NULL))

/* As client_bytes_locate(), for pixels, by the pixel storage modes. `image->format` is already set, and the size is
 * not negative. */
bool client_image_locate(Context *ctx, Direction direction, unsigned dimensions, Extent size, const void *pointer,
                         ClientImage *image);

/* Moves the image's start to another pixel. */
void client_image_skip(ClientImage *image, size_t columns, size_t rows, size_t layers);

/* A layer of client pixels, byte-swapped and transferred as need be. Free `scratch` after use. */
typedef struct UnpackedPixels {
    Pixels pixels;
    void *scratch;
} UnpackedPixels;

bool pixels_unpack(Context *ctx, const ClientImage *from, Plane plane, GLint layer, Extent size, UnpackedPixels *to);

/* These move the planes that both sides have, and return false if memory ran out. The box lies within the image, and
 * its z counts layers, even of a 1D array. `flags` are ConvertFlags. */
bool pixels_write(Context *ctx, const ClientImage *from, const TextureImage *to, Box box);
bool pixels_read(Context *ctx, const TextureImage *from, Box box, const ClientImage *to, unsigned flags);
bool pixels_copy(Context *ctx, const TextureImage *from, Rect area, const TextureImage *to, Box box);
