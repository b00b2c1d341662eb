/* Every encoding, against the formulas of the specification. */
#include "stages/texel.h"

#include "columns.h"
#include "formats.h"

static Columns inputs, outputs;

static void write_unpack(Ir *ir, const void *format, const Value *words, Value extra, Value *rgba)
{
    (void)extra;
    texel_unpack(ir, format, words, rgba);
    for (unsigned i = 0; i < 4 && !format_is_integer(format); i++)
        rgba[i] = ir_canonical(ir, rgba[i]);
}

static void write_pack(Ir *ir, const void *format, const Value *rgba, Value extra, Value *words)
{
    (void)extra;
    texel_pack(ir, format, rgba, words);
}

static void unpack_item(const Format *format, const Columns *columns, unsigned item, double rgba[4])
{
    uint32_t texel[MAX_TEXEL_WORDS];
    for (unsigned word = 0; word < MAX_TEXEL_WORDS; word++)
        texel[word] = columns->word[word][item];
    reference_unpack(format, texel, rgba);
}

/* Random words, of which the first two items have none and all of their bits set, and the low bytes count up. */
static void fill_with_bits(Random *random)
{
    for (unsigned word = 0; word < MAX_TEXEL_WORDS; word++)
        for (unsigned item = 0; item < ITEMS; item++)
            inputs.word[word][item] = item < 2 ? -item : (random_bits(random) & ~0xffU) | item;
}

static void check_unpacking(Format format)
{
    fill_with_bits(&(Random){format.bytes});
    for (unsigned item = 2; item < ITEMS - 8 && format.encoding == ENCODING_DOUBLE; item++)
        inputs.word[1][item] = (inputs.word[1][item] & 0x800fffff) | (900 + item) << 20;
    run_columns(write_unpack, &format, &inputs, NULL, &outputs);
    for (unsigned item = 0; item < ITEMS; item++) {
        double expected[4];
        unpack_item(&format, &inputs, item, expected);
        for (unsigned i = 0; i < 4; i++) {
            double actual = component_value(&format, outputs.word[i][item]), size = fabs(expected[i]);
            double error = size == 1 || format_is_integer(&format) ? 0
                           : format.encoding == ENCODING_SRGB      ? 1.2e-4
                                                                   : 0x1p-22;
            if (isnan(expected[i]))
                assert_true(isnan(actual));
            else if (size > 0x1p128)
                assert_true(actual == copysign(INFINITY, expected[i]));
            else
                assert_near(actual, expected[i], size * error + 0x1p-126, "encoding %d of %d bits", format.encoding,
                            format.bits[0]);
        }
    }
}

static void unpacks_every_encoding(void **state)
{
    (void)state;
    static const Encoding integers[] = {ENCODING_UNORM,   ENCODING_SNORM,   ENCODING_UINT,        ENCODING_SINT,
                                        ENCODING_USCALED, ENCODING_SSCALED, ENCODING_BIASED_SNORM};
    for (unsigned count = 1; count <= 4; count++) {
        for (size_t i = 0; i < COUNT(integers); i++)
            for (unsigned bits = 8; bits <= 32; bits *= 2)
                check_unpacking(format_plain(integers[i], count, bits));
        check_unpacking(format_plain(ENCODING_FLOAT, count, 16));
        check_unpacking(format_plain(ENCODING_FLOAT, count, 32));
        check_unpacking(format_plain(ENCODING_DOUBLE, count, 64));
        check_unpacking(format_plain(ENCODING_FIXED, count, 32));
        check_unpacking(format_plain(ENCODING_SRGB, count, 8));
    }
    const Format packed[] = {COLOR_FORMATS,  FORMAT_RGB10_A2(SNORM), FORMAT_RGB10_A2(UINT), FORMAT_R11G11B10,
                             FORMAT_RGB9_E5, FORMAT_DEPTH24(0),      FORMAT_DEPTH24(8)};
    for (size_t i = 0; i < COUNT(packed); i++)
        check_unpacking(packed[i]);
}

static void packing_undoes_unpacking(void **state)
{
    (void)state;
    const Format formats[] = {COLOR_FORMATS,
                              FORMAT_RGB10_A2(UINT),
                              FORMAT_R11G11B10,
                              FORMAT_RGB9_E5,
                              FORMAT_DEPTH24(0),
                              FORMAT_DEPTH24(8),
                              format_plain(ENCODING_UNORM, 3, 16),
                              format_plain(ENCODING_SNORM, 4, 8),
                              format_plain(ENCODING_SINT, 2, 32),
                              format_plain(ENCODING_USCALED, 1, 8),
                              format_plain(ENCODING_SSCALED, 2, 16)};
    static Columns repacked;
    for (size_t index = 0; index < COUNT(formats); index++) {
        fill_with_bits(&(Random){index});
        run_columns(write_unpack, &formats[index], &inputs, NULL, &outputs);
        run_columns(write_pack, &formats[index], &outputs, NULL, &repacked);
        for (unsigned item = 0; item < ITEMS; item++) {
            double before[4], after[4];
            unpack_item(&formats[index], &inputs, item, before);
            unpack_item(&formats[index], &repacked, item, after);
            for (unsigned i = 0; i < 4; i++)
                if (before[i] != after[i] && !(isnan(before[i]) && isnan(after[i])))
                    fail_msg("format %zu: %.9g became %.9g", index, before[i], after[i]);
        }
    }
}

static void packing_rounds_and_clamps(void **state)
{
    (void)state;
    uint32_t nan = float_bits(NAN), huge = float_bits(1e30F), minus_two = float_bits(-2), one = float_bits(1);
    const struct {
        Format format;
        uint32_t rgba[4], word;
    } cases[] = {
        {FORMAT_RGBA8, {nan, huge, minus_two, float_bits(0.499F)}, 0x7f00ff00},
        {FORMAT_RGBX8, {one, 0, float_bits(0.501F), one}, 0x008000ff},
        {format_plain(ENCODING_SRGB, 4, 8), {float_bits(0.2F), huge, nan, float_bits(0.2F)}, 0x3300ff7c},
        {format_plain(ENCODING_SNORM, 4, 8), {nan, huge, minus_two, float_bits(-0.25F)}, 0xe0817f00},
        {format_plain(ENCODING_UNORM, 1, 32), {one}, UINT32_MAX},
        {format_plain(ENCODING_UNORM, 1, 32), {float_bits(0.75F)}, 0xc0000000},
        {format_plain(ENCODING_SNORM, 1, 32), {huge}, INT32_MAX},
        {format_plain(ENCODING_UINT, 2, 16), {70000, 5}, 0x0005ffff},
        {format_plain(ENCODING_SINT, 2, 16), {70000, -70000U}, 0x80007fff},
        {format_plain(ENCODING_FLOAT, 2, 16), {huge, 0xffc12345}, 0x7e007c00},
        {FORMAT_R11G11B10, {huge, minus_two, float_bits(INFINITY)}, 0x7bf | 0x3e0U << 22},
        {FORMAT_RGB9_E5, {huge, minus_two, nan}, 511 | 31U << 27},
        {FORMAT_RGB9_E5, {float_bits(0.9995F), float_bits(0.5F)}, 256 | 128 << 9 | 16U << 27},
    };
    for (size_t index = 0; index < COUNT(cases); index++) {
        for (unsigned i = 0; i < 4; i++)
            inputs.word[i][0] = cases[index].rgba[i];
        run_columns(write_pack, &cases[index].format, &inputs, NULL, &outputs);
        assert_int_equal(outputs.word[0][0], cases[index].word);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(unpacks_every_encoding),
                                       cmocka_unit_test(packing_undoes_unpacking),
                                       cmocka_unit_test(packing_rounds_and_clamps)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
