/* What the tests of framebuffers share. */
#pragma once

#include "gl/support.h"

/* Bound for drawing and reading, with a SIZE x SIZE colour renderbuffer unless the format is GL_NONE. */
GLuint make_framebuffer(GLenum format, GLsizei samples);
GLuint attach_renderbuffer(GLenum attachment, GLenum format, GLsizei samples);

/* Clears the colour within a rectangle. */
void paint(GLint x, GLint y, GLsizei width, GLsizei height, uint32_t color);

#define assert_status(status) assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), status)
