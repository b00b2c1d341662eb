#include "picture.h"

#include <errno.h>
#include <limits.h>
#include <stb_image.h>

static size_t byte_count(const Picture *picture)
{
    return (size_t)picture->width * (size_t)picture->height * 4;
}

const char *picture_decode(Picture *picture, const void *bytes, size_t size)
{
    if (size > INT_MAX)
        return "the file is too large";
    int channels;
    stbi_set_flip_vertically_on_load(true);
    picture->pixels = stbi_load_from_memory(bytes, (int)size, &picture->width, &picture->height, &channels, 4);
    return picture->pixels ? NULL : "it is not a whole PNG, JPEG, BMP, TGA, GIF, PSD, HDR or PNM picture";
}

const char *picture_load(Picture *picture, const char *path)
{
    size_t size;
    char *bytes = read_file(path, &size);
    const char *problem = bytes ? picture_decode(picture, bytes, size) : strerror(errno);
    free(bytes);
    return problem;
}

Picture picture_checkerboard(void)
{
    enum { SIDE = 256, SQUARE = SIDE / 8, LIGHT = 230, DARK = 100 };
    Picture picture = {SIDE, SIDE, allocate((size_t)SIDE * SIDE, 4)};
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        uint8_t grey = (i % SIDE / SQUARE + i / SIDE / SQUARE) % 2 ? LIGHT : DARK;
        memcpy(picture.pixels + 4 * i, (uint8_t[]){grey, grey, grey, UINT8_MAX}, 4);
    }
    return picture;
}

bool picture_is_opaque(const Picture *picture)
{
    for (size_t i = 3, size = byte_count(picture); i < size; i += 4)
        if (picture->pixels[i] != UINT8_MAX)
            return false;
    return true;
}

void picture_unpremultiply(Picture *picture)
{
    for (uint8_t *pixel = picture->pixels, *end = pixel + byte_count(picture); pixel < end; pixel += 4) {
        unsigned alpha = pixel[3];
        for (int i = 0; i < 3 && alpha != 0 && alpha != UINT8_MAX; i++)
            pixel[i] = pixel[i] >= alpha ? UINT8_MAX : (uint8_t)((pixel[i] * UINT8_MAX + alpha / 2) / alpha);
    }
}

bool picture_is_flat(const Picture *picture)
{
    return memcmp(picture->pixels, picture->pixels + 4, ((size_t)picture->width * (size_t)picture->height - 1) * 4) ==
           0;
}
