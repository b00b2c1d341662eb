/* What the tests of GL share. They reach the driver as programs do, through libEGL and our vendor file.
 *
 * Each test gets a new context on a cleared pbuffer of SIZE x SIZE, with RGBA8, depth and stencil, and fails if it
 * leaves a GL error behind. Colours are written 0xRRGGBBAA. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include <EGL/egl.h>
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

#include "test.h"

enum { SIZE = 64 };

#define CLEAR 0x00000000U
#define BLACK 0x000000ffU
#define RED 0xff0000ffU
#define GREEN 0x00ff00ffU
#define BLUE 0x0000ffffU
#define WHITE 0xffffffffU

typedef enum TestApi { TEST_CORE, TEST_COMPAT, TEST_ES } TestApi;

/* Before the first context: has this process use, and check for, llvmpipe instead. */
void choose_llvmpipe(void);

EGLDisplay open_display(void); /* the one that all these use */
/* EGL_NO_CONTEXT if it is refused. */
EGLContext create_context(TestApi api, int major, int minor, EGLContext share);
/* Makes a context current on a new pbuffer, and checks that it is Clipspace's. */
void enter_context(EGLContext context);
bool try_to_enter_context(EGLContext context); /* checks nothing */
void leave_context(void);                      /* destroys both */

int open_core(void **state);
int open_compat(void **state);
int open_es(void **state);
int close_context(void **state);

#define CORE_TEST(function) cmocka_unit_test_setup_teardown(function, open_core, close_context)
#define COMPAT_TEST(function) cmocka_unit_test_setup_teardown(function, open_compat, close_context)
#define ES_TEST(function) cmocka_unit_test_setup_teardown(function, open_es, close_context)

/* A call that libOpenGL does not export. */
#define EXTENSION(name) ((__typeof__(&(name)))eglGetProcAddress(#name))

#define assert_error(error) assert_int_equal(glGetError(), error)
#define assert_raises(call, error) ((call), assert_error(error))
#define assert_pixel(x, y, color) assert_int_equal(read_pixel(x, y), color)
#define assert_pixel_near(x, y, color, tolerance)                                                                      \
    assert_int_equal(nearest_within(read_pixel(x, y), color, tolerance), color)

uint32_t read_pixel(int x, int y);
uint32_t nearest_within(uint32_t color, uint32_t wanted, int tolerance); /* `wanted` if `color` is that close to it */
int count_pixels(uint32_t color);                                        /* in the lower left SIZE x SIZE */
GLint get_integer(GLenum name);

/* A source with no #version gets "330" or "300 es" with high precision. Errors fail the test. */
GLuint compile_shader(GLenum type, const char *source);
/* Any source may be NULL. The attribute "position" is bound to location 0. */
GLuint assemble_program(const char *vertex, const char *geometry, const char *fragment);
void link_and_use(GLuint program);
/* Both of those. With no vertex source, `position` passes through, and `out vec2 uv` goes from 0 to 1. */
GLuint use_program(const char *vertex, const char *fragment);
/* A program that paints what set_color() says. It starts white. */
GLuint use_color_program(void);
void set_color(uint32_t color);
GLint uniform_location(const char *name); /* in the current program, which must have it */

/* Stays bound. */
GLuint make_buffer(GLenum target, GLsizeiptr size, const void *data);
/* Feeds an attribute from a new buffer of floats. */
GLuint feed_attribute(GLuint location, GLint size, GLsizei count, const float *values);

/* Two counter-clockwise triangles through attribute 0, in device coordinates. */
void draw_rectangle(float x0, float y0, float x1, float y1, float z);
void draw_everywhere(void);
