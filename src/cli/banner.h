/* Text on a red band across the top of the window, for errors. */
#pragma once

#include "driver.h"

typedef struct Banner {
    GLuint program, vertex_array, buffer;
} Banner;

/* A zeroed Banner sets itself up when first drawn. Text that does not fit is cut. */
void banner_draw(Banner *banner, const char *text, int width, int height);
