/* One image as GL sees it: a face of a texture's level, a renderbuffer, or a buffer of a surface. */
#pragma once

#include "gl/texture/formats.h"

typedef struct Extent {
    GLsizei width, height, depth;
} Extent;

typedef struct Box {
    GLint x, y, z;
    Extent size;
} Box;

/* The zero value is an image that was never defined. */
typedef struct TextureImage {
    const InternalFormat *format;
    GLenum format_name; /* as the program gave it */
    Extent size;        /* of a 1D array, the height counts the layers */
    GLsizei samples;    /* 0 or MAX_SAMPLES */
    bool varying_sample_locations;
    ImageSlice planes[PLANE_COUNT]; /* of the first layer, retained. An empty image has none. */
    uint8_t *blocks;                /* of a compressed image, where the API can ask for them back */
} TextureImage;

static inline bool extent_is_empty(Extent size)
{
    return !size.width || !size.height || !size.depth;
}

static inline bool extents_equal(Extent a, Extent b)
{
    return a.width == b.width && a.height == b.height && a.depth == b.depth;
}

static inline Rect box_area(Box box)
{
    return (Rect){box.x, box.y, box.x + box.size.width, box.y + box.size.height};
}

static inline ImageSlice texture_image_slice(const TextureImage *image, Plane plane, GLint layer)
{
    ImageSlice slice = image->planes[plane];
    slice.layer += layer;
    return slice;
}

/* The view through which pixels are uploaded, copied and read back, none of which converts sRGB. */
static inline ImageView texture_image_view(const TextureImage *image, Plane plane, GLint layer)
{
    return (ImageView){texture_image_slice(image, plane, layer),
                       format_without_srgb(image->planes[plane].image->shape.format)};
}

/* Gives an image that has none a new Image for each plane of its format. False if memory ran out. */
bool texture_image_allocate(TextureImage *image, ImageShape shape);

/* Leaves it undefined. */
void texture_image_release(TextureImage *image);
