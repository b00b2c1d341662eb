/* Pictures in memory: four bytes a pixel (RGBA), with the bottom row first, as OpenGL has them. */
#pragma once

#include "support.h"

typedef struct Picture {
    int width, height;
    uint8_t *pixels;
} Picture;

/* These return null, or why the picture could not be read. */
const char *picture_decode(Picture *picture, const void *bytes, size_t size);
const char *picture_load(Picture *picture, const char *path);

Picture picture_checkerboard(void);
bool picture_is_opaque(const Picture *picture);
bool picture_is_flat(const Picture *picture);

/* Divides colour by alpha: edges are averaged with alpha multiplied in, and files keep it apart. */
void picture_unpremultiply(Picture *picture);

/* The bytes of a PNG file, for the caller to free. */
char *picture_encode_png(const Picture *picture, bool with_alpha, size_t *size);
