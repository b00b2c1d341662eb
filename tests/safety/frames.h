/* Typical frames. Each makes all its objects, draws, deletes them, and gives a hash of the picture.
 *
 * They assert nothing, go on after any error, and do no arithmetic on floats, so they serve under any conditions. */
#pragma once

#include <stdint.h>

/* Shaders, a uniform block, mipmaps, indices, instances, multisampling, depth, blending, a query and a blit. Each
 * `variant` has shaders of its own, and all give the same picture. */
uint64_t draw_modern_frame(unsigned variant);

/* A display list, lighting, fog, a texture, client arrays, wide lines and a rectangle of pixels. */
uint64_t draw_legacy_frame(unsigned variant);
