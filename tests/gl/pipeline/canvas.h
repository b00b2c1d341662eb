/* A framebuffer of several tiles, whose sides are no multiple of a block: RGBA8, depth and stencil. */
#pragma once

#include "gl/support.h"

enum { WIDTH = 203, HEIGHT = 137, LAYERS = 2 };

typedef struct Picture {
    uint8_t color[HEIGHT][WIDTH][4];
    uint32_t depth_stencil[HEIGHT][WIDTH];
} Picture;

typedef struct Canvas {
    GLuint framebuffer, color, depth_stencil;
} Canvas;

/* Binds and clears it, and sets the viewport. The context's end releases it. */
Canvas open_canvas(bool multisampled, bool layered);
/* Colours are the mean of their samples. The canvas stays bound. */
void read_canvas(const Canvas *canvas, int layer, Picture *picture);

/* The alpha in the lower left SIZE x SIZE, as a number of opaque pixels. */
float total_alpha(void);
