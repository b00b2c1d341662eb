/* Small scenes that between them reach every stage, kind of format and filter.
 *
 * Their inputs come from integers and exact arithmetic, never from libm, and no two arguments of one call take random
 * numbers. So any difference between two machines is the driver's. */
#pragma once

#include "gl/support.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Adds bytes to the frame under way. */
void hash_bytes(const void *bytes, size_t size);
/* Adds the lower left SIZE x SIZE of the read framebuffer, which must not be all of one colour. */
void hash_pixels(GLenum format, GLenum type);
/* Ends a frame, and checks it against the hash of that name. */
__attribute__((format(printf, 1, 2))) void end_frame(const char *name, ...);

/* Binds a new framebuffer of SIZE x SIZE, cleared, with one colour renderbuffer. */
void bind_target(GLenum format, int samples);
/* Seeded random bytes, or floats from -0.25 to 1.25, enough for any texture here. They last until the next call. */
const void *noise(uint64_t seed, GLenum type);
/* Draws a floor that runs into the distance, for use_program()'s plain vertex shader. */
void draw_floor(void);

void hash_texture_formats(void **state);
void hash_filters(void **state);
void hash_texture_targets(void **state);
void hash_target_formats(void **state);
void hash_recipes(void **state);
void hash_shaders(void **state);
void hash_vertex_formats(void **state);
void hash_fixed_function(void **state);
