#include "picture.h"

#include <errno.h>
#include <libdeflate.h>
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

/* PNG (W3C, sections 5 and 9). Compression can cost more than drawing the frame, so it is built for speed: one
 * cheap filter for every row, then libdeflate's fastest level. */

enum { PNG_FILTER_UP = 2, PNG_RGB = 2, PNG_RGBA = 6, CHUNK_HEAD = 8, CHUNK_TAIL = 4, PNG_HEADER = 13 };

/* One pixel. Each store writes four bytes, of which the next overwrites any that were not wanted. */
typedef uint8_t Pixel __attribute__((vector_size(4), aligned(1)));

static uint8_t *filter_rows(const Picture *picture, size_t channels, size_t *size)
{
    size_t width = (size_t)picture->width, height = (size_t)picture->height;
    *size = height * (1 + width * channels);
    uint8_t *rows = resize(NULL, *size + 1, 1), *next = rows;
    Pixel *blank = allocate(width, sizeof(Pixel));
    const Pixel *above = blank;
    for (size_t y = height; y-- > 0;) {
        const Pixel *row = (const Pixel *)picture->pixels + y * width;
        *next++ = PNG_FILTER_UP;
        for (size_t x = 0; x < width; x++, next += channels)
            *(Pixel *)next = row[x] - above[x];
        above = row;
    }
    free(blank);
    return rows;
}

static void put_number(uint8_t *at, size_t number)
{
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(number >> (24 - 8 * i));
}

/* Frames the `length` bytes that already lie after the chunk's head, and returns the chunk's end. */
static uint8_t *close_chunk(uint8_t *chunk, const char type[4], size_t length)
{
    put_number(chunk, length);
    memcpy(chunk + 4, type, 4);
    put_number(chunk + CHUNK_HEAD + length, libdeflate_crc32(0, chunk + 4, 4 + length));
    return chunk + CHUNK_HEAD + length + CHUNK_TAIL;
}

uint8_t *picture_encode_png(const Picture *picture, bool with_alpha, size_t *size)
{
    static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    if (!compressor)
        fail("out of memory");
    size_t rows_size;
    uint8_t *rows = filter_rows(picture, with_alpha ? 4 : 3, &rows_size);
    size_t bound = libdeflate_zlib_compress_bound(compressor, rows_size);
    uint8_t *file = allocate(sizeof signature + PNG_HEADER + bound + 3 * (size_t)(CHUNK_HEAD + CHUNK_TAIL), 1);
    memcpy(file, signature, sizeof signature);

    uint8_t *next = file + sizeof signature, *header = next + CHUNK_HEAD;
    put_number(header, (size_t)picture->width);
    put_number(header + 4, (size_t)picture->height);
    header[8] = CHAR_BIT;
    header[9] = with_alpha ? PNG_RGBA : PNG_RGB;
    next = close_chunk(next, "IHDR", PNG_HEADER);
    next = close_chunk(next, "IDAT", libdeflate_zlib_compress(compressor, rows, rows_size, next + CHUNK_HEAD, bound));
    next = close_chunk(next, "IEND", 0);

    libdeflate_free_compressor(compressor);
    free(rows);
    *size = (size_t)(next - file);
    return file;
}
