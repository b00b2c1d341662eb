/* What the tests of textures share. */
#pragma once

#include "gl/support.h"

/* Bound, with nearest filters and no mipmaps where the target has filters. */
GLuint make_texture(GLenum target);

/* Defines a level of the bound texture, or a face of it, as RGBA8 of one colour. At most 16x16. */
void fill_level(GLenum target, GLint level, GLsizei width, GLsizei height, uint32_t color);

/* The colour of a GLSL expression in which `t` is a sampler of that type, on unit 0. */
uint32_t sample(const char *sampler_type, const char *expression);

GLint level_parameter(GLenum target, GLint level, GLenum name);
