#include "picture.h"

#include <errno.h>
#include <limits.h>
#include <stb_image.h>

static size_t byte_count(const Picture *picture)
{
    return (size_t)picture->width * (size_t)picture->height * 4;
}

enum { READ_AHEAD = 128 /* bytes, which stb_image buffers, and may look at to tell formats apart */ };

/* stb_image carries on when a JPEG, BMP, TGA or PNM ends early, so we watch for it asking for more. */
typedef struct Reader {
    const char *next, *end;
    bool ran_out;
} Reader;

static int read_bytes(void *context, char *to, int wanted)
{
    Reader *reader = context;
    int count = reader->end - reader->next < wanted ? (int)(reader->end - reader->next) : wanted;
    reader->ran_out |= wanted == READ_AHEAD ? !count : count < wanted;
    memcpy(to, reader->next, (size_t)count);
    reader->next += count;
    return count;
}

static void skip_bytes(void *context, int count)
{
    Reader *reader = context;
    reader->next = reader->end - reader->next < count ? reader->end : reader->next + count;
}

static int is_at_end(void *context)
{
    const Reader *reader = context;
    return reader->next == reader->end;
}

const char *picture_decode(Picture *picture, const void *bytes, size_t size)
{
    if (size > INT_MAX)
        return "the file is too large";
    enum { LARGEST_SIDE = 32768 };
    int *width = &picture->width, *height = &picture->height, channels;
    if (stbi_info_from_memory(bytes, (int)size, width, height, &channels) &&
        (*width > LARGEST_SIDE || *height > LARGEST_SIDE))
        return "it is more than 32768 pixels across";
    Reader reader = {bytes, (const char *)bytes + size, false};
    stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    stbi_set_flip_vertically_on_load(true);
    picture->pixels = size < READ_AHEAD ? stbi_load_from_memory(bytes, (int)size, width, height, &channels, 4)
                                        : stbi_load_from_callbacks(&callbacks, &reader, width, height, &channels, 4);
    if (reader.ran_out) {
        stbi_image_free(picture->pixels);
        picture->pixels = NULL;
    }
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
