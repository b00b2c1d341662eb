#include "picture.h"

#include <errno.h>
#include <limits.h>
#include <stb_image.h>

static size_t byte_count(const Picture *picture)
{
    return (size_t)picture->width * (size_t)picture->height * 4;
}

enum {
    READ_AHEAD = 128, /* bytes, which stb_image buffers, and may look at to tell formats apart */
    LARGEST_SIDE = 32768,
    MOST_PIXELS_A_BYTE = 16384, /* twice what a PNG of one bit a pixel can reach */
};

/* stb_image carries on when a JPEG, BMP, TGA or PNM ends early, so we watch for it asking for more. */
typedef struct Reader {
    const char *next, *end;
    const char *buffer; /* where it reads ahead to; whatever it reads elsewhere, it needs all of */
    size_t shortfalls;
} Reader;

/* Past the end stb_image reads zeros, on which it never finishes a row of an HDR. So it first gets enough ones. */
enum { FILLER_BYTES = 4096 };

static int read_bytes(void *context, char *to, int wanted)
{
    Reader *reader = context;
    int count = reader->end - reader->next < wanted ? (int)(reader->end - reader->next) : wanted;
    reader->buffer = reader->buffer ? reader->buffer : to;
    if (to == reader->buffer && count == 0) {
        *to = '\xff';
        return reader->shortfalls++ < FILLER_BYTES;
    }
    reader->shortfalls += to != reader->buffer && count < wanted;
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

/* The picture has no pixels unless all of them were in the file. */
static Picture decode(const char *bytes, size_t size)
{
    Picture picture = {0};
    Reader reader = {.next = bytes, .end = bytes + size};
    stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    stbi_set_flip_vertically_on_load(true);
    picture.pixels = stbi_load_from_callbacks(&callbacks, &reader, &picture.width, &picture.height, &(int){0}, 4);
    if (!reader.shortfalls && picture.width > 0 && picture.height > 0)
        return picture;
    free(picture.pixels);
    return (Picture){0};
}

/* A small file must be padded, which hides its end. It is whole if what it is padded with makes no difference. */
static Picture decode_small(const char *bytes, size_t size)
{
    char padded[READ_AHEAD];
    Picture pictures[2];
    for (int i = 0; i < 2; i++)
        pictures[i] = decode(memcpy(memset(padded, i ? UINT8_MAX : 0, sizeof padded), bytes, size), sizeof padded);
    bool agree = pictures[0].pixels && pictures[1].pixels && byte_count(&pictures[0]) == byte_count(&pictures[1]) &&
                 memcmp(pictures[0].pixels, pictures[1].pixels, byte_count(&pictures[0])) == 0;
    free(pictures[1].pixels);
    if (agree)
        return pictures[0];
    free(pictures[0].pixels);
    return (Picture){0};
}

const char *picture_decode(Picture *picture, const void *bytes, size_t size)
{
    static const char not_whole[] = "it is not a whole PNG, JPEG, BMP, TGA, GIF, PSD, HDR or PNM picture";
    int width, height;
    if (size > INT_MAX)
        return "the file is too large";
    if (!stbi_info_from_memory(bytes, (int)size, &width, &height, &(int){0}))
        return not_whole;
    if (width > LARGEST_SIDE || llabs(height) > LARGEST_SIDE)
        return "it is more than 32768 pixels across";
    if ((size_t)llabs((long long)width * height) > MOST_PIXELS_A_BYTE * size)
        return not_whole;
    *picture = size < READ_AHEAD ? decode_small(bytes, size) : decode(bytes, size);
    return picture->pixels ? NULL : not_whole;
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
    return memcmp(picture->pixels, picture->pixels + 4, byte_count(picture) - 4) == 0;
}
