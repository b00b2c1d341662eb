/* A block of each mode, worked out from the specifications, and the encoders against the decoders. */
#include "image/compressed.h"

#include <stdlib.h>

#include "test.h"

static void decodes_every_mode(void **state)
{
    (void)state;
    /* In each block, the first row's indices are 0, 1, 2 and 3; or 0, 2, 6 and 7 where there are eight. */
#define RAMP_ROW 0x90, 0x0f, 0, 0, 0, 0
#define ETC_ROW 0x11, 0x00, 0x10, 0x10
#define EAC_ROW 0x00, 0x04, 0x00, 0xc0, 0x0e, 0x00
    static const struct {
        Compression compression;
        uint8_t block[16];
        uint32_t row[4];
    } cases[] = {
        {COMPRESSION_RGTC_RED, {210, 70, RAMP_ROW}, {210, 190, 110, 90}},
        {COMPRESSION_RGTC_RG, {50, 100, RAMP_ROW, 1, 1}, {0x100 | 50, 0x100 | 60, 0x100, 0x1ff}},
        {COMPRESSION_RGTC_SIGNED_RED, {0x80, 123, RAMP_ROW}, {0x81, 256 - 77, 0x81, 0x7f}},
        {COMPRESSION_DXT1_RGB, {0x00, 0xf8, 0x1f, 0x00, 0xe4}, {0xff0000ff, 0xffff0000, 0xff5500aa, 0xffaa0055}},
        {COMPRESSION_DXT1_RGB, {0x00, 0x00, 0xe0, 0x07, 0xe4}, {0xff000000, 0xff00ff00, 0xff008000, 0xff000000}},
        {COMPRESSION_DXT1_RGBA, {0x00, 0x00, 0xe0, 0x07, 0xe4}, {0xff000000, 0xff00ff00, 0xff008000, 0}},
        {COMPRESSION_DXT3, {0x10, 0xf8, [10] = 0xe0, 0x07, 0xe4}, {0, 0x1100ff00, 0x88005500, 0xff00aa00}},
        {COMPRESSION_DXT5, {210, 70, RAMP_ROW, 0xff, 0xff}, {0xd2ffffff, 0xbeffffff, 0x6effffff, 0x5affffff}},
        /* Individual, differential, T, H and planar. */
        {COMPRESSION_ETC2_RGB, {0x18, 0x29, 0x3a, 0x04, ETC_ROW}, {0xff352413, 0xff3b2a19, 0xffa59483, 0xff998877}},
        {COMPRESSION_ETC2_RGB, {0x81, 0x87, 0x80, 0x02, ETC_ROW}, {0xff868686, 0xff8c8c8c, 0xff82798a, 0xff7c7384}},
        {COMPRESSION_ETC2_RGB, {0xf9, 0x12, 0x88, 0x83, ETC_ROW}, {0xff2211dd, 0xff8e8e8e, 0xff888888, 0xff828282}},
        {COMPRESSION_ETC2_RGB, {0x40, 0x04, 0x91, 0x12, ETC_ROW}, {0xff17068e, 0xff0b0082, 0xff282828, 0xff1c1c1c}},
        {COMPRESSION_ETC2_RGB,
         {0x00, 0x00, 0x04, 0x7f, 0x00, 0, 0, 0},
         {0xff000000, 0xff000040, 0xff000080, 0xff0000bf}},
        {COMPRESSION_ETC2_PUNCHTHROUGH, {0x80, 0x80, 0x80, 0x00, ETC_ROW}, {0xff848484, 0xff8c8c8c, 0, 0xff7c7c7c}},
        {COMPRESSION_ETC2_RGBA, {100, 0x20, EAC_ROW}, {0x5e020202, 0x52020202, 0x74020202, 0x80020202}},
        {COMPRESSION_EAC_RED, {255, 0x00, EAC_ROW}, {0xff3f, 0xfe7f, 0xffff, 0xffff}},
        {COMPRESSION_EAC_SIGNED_RED, {0x80, 0x10, EAC_ROW}, {0x8001, 0x8001, 0x10000 - 0x771d, 0x10000 - 0x711c}},
    };
    for (size_t index = 0; index < COUNT(cases); index++) {
        uint8_t row[16];
        unsigned bytes = compressed_plain_format(cases[index].compression).bytes;
        compressed_decode(cases[index].compression, cases[index].block, 4, 1, row, 0);
        for (unsigned x = 0; x < 4; x++) {
            uint32_t texel = 0;
            memcpy(&texel, row + x * bytes, bytes);
            if (texel != cases[index].row[x])
                fail_msg("block %zu, texel %u: %#x should be %#x", index, x, texel, cases[index].row[x]);
        }
    }
}

enum { WIDTH = 13, HEIGHT = 6, STRIDE = 64, GUARD = 0xa5 };

static void decoding_writes_only_the_image(void **state)
{
    (void)state;
    Random random = {1};
    for (Compression compression = COMPRESSION_NONE + 1; compression < COMPRESSION_COUNT; compression++) {
        uint8_t blocks[4 * 2 * 16], whole[8][STRIDE], part[8][STRIDE];
        for (size_t i = 0; i < sizeof blocks; i++)
            blocks[i] = (uint8_t)random_bits(&random);
        assert_int_equal(compressed_size(compression, WIDTH, HEIGHT), 8 * compressed_block_bytes(compression));
        memset(part, GUARD, sizeof part);
        compressed_decode(compression, blocks, 16, 8, &whole[0][0], STRIDE);
        compressed_decode(compression, blocks, WIDTH, HEIGHT, &part[0][0], STRIDE);
        for (unsigned y = 0; y < 8; y++)
            for (unsigned x = 0; x < STRIDE; x++)
                assert_int_equal(part[y][x], y < HEIGHT && x < WIDTH * compressed_plain_format(compression).bytes
                                                 ? whole[y][x]
                                                 : GUARD);
    }
}

/* Ramps that run different ways in different channels. DXT1's alpha is all or nothing. */
static uint8_t picture(Compression compression, unsigned x, unsigned y, unsigned channel)
{
    if (channel == 3 && compression <= COMPRESSION_DXT1_RGBA)
        return compression == COMPRESSION_DXT1_RGBA && x % 5 == 0 ? 0 : 255;
    return (uint8_t)(channel % 2 ? 250 - 6 * (x + y) : 5 + 4 * (x + y));
}

static void encoding_keeps_the_picture(void **state)
{
    (void)state;
    assert_false(compressed_can_encode(COMPRESSION_ETC2_RGB));
    for (Compression compression = COMPRESSION_RGTC_RED; compression <= COMPRESSION_DXT5; compression++) {
        assert_true(compressed_can_encode(compression));
        unsigned bytes = compressed_plain_format(compression).bytes;
        uint8_t before[HEIGHT][STRIDE], after[HEIGHT][STRIDE], blocks[4 * 2 * 16];
        for (unsigned i = 0; i < HEIGHT * STRIDE; i++)
            before[i / STRIDE][i % STRIDE] = picture(compression, i % STRIDE / bytes, i / STRIDE, i % bytes);
        compressed_encode(compression, &before[0][0], STRIDE, WIDTH, HEIGHT, blocks);
        compressed_decode(compression, blocks, WIDTH, HEIGHT, &after[0][0], STRIDE);
        for (unsigned y = 0; y < HEIGHT; y++) {
            for (unsigned x = 0; x < WIDTH * bytes; x++) {
                bool cut_out = compression == COMPRESSION_DXT1_RGBA && !before[y][x | 3];
                assert_in_range(abs(after[y][x] - (cut_out ? 0 : before[y][x])), 0, bytes < 4 ? 3 : 12);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(decodes_every_mode),
                                       cmocka_unit_test(decoding_writes_only_the_image),
                                       cmocka_unit_test(encoding_keeps_the_picture)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
