/* Writes PNG (W3C, sections 5 and 9).
 *
 * Compression can cost more than drawing the frame, so it is built for speed: one cheap filter for every row, then
 * ISA-L's deflate, a band of rows at a time so that they are still in cache. */
#include "picture.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <limits.h>

enum { FILTER_UP = 2, COLOR_RGB = 2, COLOR_RGBA = 6, BAND_ROWS = 16 };

typedef uint8_t Pixel __attribute__((vector_size(4), aligned(1)));

typedef struct Encoder {
    FILE *out;
    struct isal_zstream stream;
    uint8_t scratch[ISAL_DEF_LVL1_DEFAULT], chunk[1 << 16];
} Encoder;

static void put_number(uint8_t *at, size_t number)
{
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(number >> (24 - 8 * i));
}

static void write_chunk(FILE *out, const char *type, const uint8_t *data, size_t length)
{
    uint8_t head[4], tail[4];
    put_number(head, length);
    put_number(tail, crc32_gzip_refl(crc32_gzip_refl(0, (const uint8_t *)type, 4), data, length));
    fwrite(head, 1, sizeof head, out);
    fputs(type, out);
    fwrite(data, 1, length, out);
    fwrite(tail, 1, sizeof tail, out);
}

static void compress(Encoder *encoder, uint8_t *bytes, size_t size, bool is_last)
{
    struct isal_zstream *stream = &encoder->stream;
    stream->next_in = bytes;
    stream->avail_in = (uint32_t)size;
    stream->end_of_stream = is_last;
    do {
        stream->next_out = encoder->chunk;
        stream->avail_out = sizeof encoder->chunk;
        if (isal_deflate(stream) != COMP_OK)
            fail("cannot compress the picture");
        if (stream->avail_out < sizeof encoder->chunk)
            write_chunk(encoder->out, "IDAT", encoder->chunk, sizeof encoder->chunk - stream->avail_out);
    } while (stream->avail_in > 0 || (is_last && stream->internal_state.state != ZSTATE_END));
}

/* Each store writes a whole pixel, and the next overwrites an alpha that is not wanted. */
static uint8_t *filter_row(uint8_t *out, const Pixel *row, const Pixel *above, size_t width, size_t channels)
{
    *out++ = FILTER_UP;
    for (size_t x = 0; x < width; x++, out += channels)
        *(Pixel *)out = row[x] - above[x];
    return out;
}

static void write_rows(Encoder *encoder, const Picture *picture, size_t channels)
{
    size_t width = (size_t)picture->width;
    uint8_t *band = resize(NULL, BAND_ROWS * (1 + width), sizeof(Pixel)), *next = band;
    Pixel *blank = allocate(width, sizeof(Pixel));
    const Pixel *above = blank;
    for (size_t y = (size_t)picture->height; y-- > 0;) {
        const Pixel *row = (const Pixel *)picture->pixels + y * width;
        next = filter_row(next, row, above, width, channels);
        above = row;
        if (y % BAND_ROWS == 0) {
            compress(encoder, band, (size_t)(next - band), y == 0);
            next = band;
        }
    }
    free(blank);
    free(band);
}

char *picture_encode_png(const Picture *picture, bool with_alpha, size_t *size)
{
    char *file;
    Encoder *encoder = allocate(1, sizeof *encoder);
    encoder->out = text_open(&file, size);
    isal_deflate_init(&encoder->stream);
    encoder->stream.gzip_flag = IGZIP_ZLIB;
    encoder->stream.level = 1;
    encoder->stream.level_buf = encoder->scratch;
    encoder->stream.level_buf_size = sizeof encoder->scratch;

    uint8_t header[13] = {[8] = CHAR_BIT, with_alpha ? COLOR_RGBA : COLOR_RGB};
    put_number(header, (size_t)picture->width);
    put_number(header + 4, (size_t)picture->height);
    fputs("\x89PNG\r\n\x1a\n", encoder->out);
    write_chunk(encoder->out, "IHDR", header, sizeof header);
    write_rows(encoder, picture, with_alpha ? 4 : 3);
    write_chunk(encoder->out, "IEND", header, 0);
    if (ferror(encoder->out) || fclose(encoder->out) != 0)
        fail("out of memory");
    free(encoder);
    return file;
}
