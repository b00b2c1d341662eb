/* What the tests of the compatibility profile share. Their vertices are in pixels, with z from 1 (near) to -1. */
#pragma once

#include "gl/support.h"

int open_legacy(void **state);
#define LEGACY_TEST(function) cmocka_unit_test_setup_teardown(function, open_legacy, close_context)

#define FLOATS(...) ((const float[]){__VA_ARGS__})

/* The arguments are a glGetFloatv name and its values. */
#define assert_state(name, ...) check_state(name, FLOATS(__VA_ARGS__), sizeof FLOATS(__VA_ARGS__) / sizeof(float))
#define assert_floats(found, ...) check_floats(found, FLOATS(__VA_ARGS__), sizeof FLOATS(__VA_ARGS__) / sizeof(float))
void check_state(GLenum name, const float *wanted, size_t count);
void check_floats(const float *found, const float *wanted, size_t count);

/* Covers the surface, and checks its middle to within 1. */
#define assert_paints(color) (paint(), assert_pixel_near(SIZE / 2, SIZE / 2, color, 1))
void paint(void);

void give_color(uint32_t color);
void give_square(int x, int y, int size); /* four vertices, counter-clockwise */

/* Makes, binds and enables an unfiltered 2D texture of one row on the active unit. */
GLuint enable_texture(GLenum internal_format, GLsizei width, const uint32_t *colors);
