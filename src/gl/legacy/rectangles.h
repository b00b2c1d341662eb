/* Drawing at the raster position. Bitmaps and images become quads of whole pixels, which carry the raster position's
 * colours and coordinates through the ordinary fragment stages. */
#pragma once

#include "gl/legacy/legacy.h"
#include "gl/texture/texture_image.h"

/* An image, and where it goes. */
typedef struct Placement {
    TextureImage image;
    Aspects aspects;
    double origin[2], zoom[2]; /* pixel i spans from origin + i * zoom to the next */
} Placement;

/* The target's pixels whose centres lie in an area of the image. */
Rect placement_covers(const Context *ctx, const Placement *placement, Rect area);

/* The image's column (axis 0) or row under the centre of one of the target's. */
int32_t placement_source(const Placement *placement, int axis, int32_t pixel);

/* The plan must be up to date. */
void placement_draw(Context *ctx, const Placement *placement);

/* Checks the state, and does what selection and feedback ask. Returns whether there is anything to draw. */
bool rectangles_are_wanted(Context *ctx, GLenum token);
