/* A framebuffer with no window, and the picture that is read from it. */
#pragma once

#include "driver.h"
#include "picture.h"

typedef struct Canvas {
    GLuint drawn, resolved; /* the same framebuffer, unless it is multisampled */
    Picture picture;
} Canvas;

/* Leaves it bound for drawing. */
Canvas canvas_create(int width, int height, int samples);
void canvas_read(Canvas *canvas);
void canvas_free(Canvas *canvas);
