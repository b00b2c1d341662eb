/* Random blend states and every logic operation, against the formulas of the specification. */
#include "stages/blend.h"

#include "columns.h"
#include "formats.h"

enum { SOURCE = 0, SECOND = 4, CONSTANT = 8, TARGET = 12 };

static Columns inputs, outputs;

typedef struct Case {
    Format format;
    BlendState state;
} Case;

static void write_blend(Ir *ir, const void *context, const Value *columns, Value extra, Value *words)
{
    (void)extra;
    const Case *test = context;
    BlendState state = blend_simplified(test->state, &test->format);
    BlendInputs operands;
    memcpy(&operands, columns, sizeof operands);
    if (!blend_reads_target(&state))
        memset(operands.target, 0, sizeof operands.target);
    blend(ir, &state, &test->format, &operands, words);
}

static void fill_inputs(Random *random, const Format *format)
{
    for (unsigned item = 0; item < ITEMS; item++) {
        for (unsigned column = 0; column < TARGET; column++)
            inputs.word[column][item] = float_bits(random_between(random, -0.2F, 1.2F));
        uint32_t texel[4] = {0};
        random_texel(random, format, (uint8_t *)texel);
        for (unsigned word = 0; word < 4; word++)
            inputs.word[TARGET + word][item] = texel[word];
    }
}

static void unpack_columns(const Format *format, const Columns *columns, unsigned first, unsigned item, double rgba[4])
{
    uint8_t texel[16];
    for (size_t word = 0; word < 4; word++)
        memcpy(texel + 4 * word, &columns->word[first + word][item], 4);
    reference_unpack(format, texel, rgba);
}

static double clamped(const Format *format, double value)
{
    return format->encoding == ENCODING_FLOAT ? value
                                              : fmin(fmax(value, format->encoding == ENCODING_SNORM ? -1 : 0), 1);
}

static double factor_of(unsigned factor, const double *operands, unsigned i)
{
    double saturate = i == 3 ? 1 : fmin(operands[SOURCE + 3], 1 - operands[TARGET + 3]);
    const double values[] = {0,
                             operands[SOURCE + i],
                             operands[SOURCE + 3],
                             operands[TARGET + i],
                             operands[TARGET + 3],
                             operands[CONSTANT + i],
                             operands[CONSTANT + 3],
                             operands[SECOND + i],
                             operands[SECOND + 3],
                             saturate};
    double value = values[factor % FACTOR_ONE_MINUS];
    return factor >= FACTOR_ONE_MINUS ? 1 - value : value;
}

static double expected_blend(const Case *test, const double *operands, unsigned i)
{
    BlendFunction function = i == 3 ? test->state.alpha : test->state.color;
    double source = operands[SOURCE + i], target = operands[TARGET + i];
    if (!(test->state.color_mask >> i & 1))
        return target;
    double a = source * factor_of(function.source, operands, i);
    double b = target * factor_of(function.target, operands, i);
    const double by_equation[] = {a + b, a - b, b - a, fmin(source, target), fmax(source, target)};
    return clamped(&test->format, by_equation[function.equation]);
}

static uint8_t random_factor(Random *random)
{
    unsigned base = random_below(random, FACTOR_ALPHA_SATURATE + 1);
    return (uint8_t)(base + (base != FACTOR_ALPHA_SATURATE && random_below(random, 2) ? FACTOR_ONE_MINUS : 0));
}

static BlendFunction random_function(Random *random)
{
    BlendFunction function = {.equation = (uint8_t)(random_below(random, 8) % 5)};
    function.source = random_factor(random);
    function.target = random_factor(random);
    return function;
}

static void check_item(const Case *test, unsigned item, unsigned round)
{
    const Format *format = &test->format;
    double operands[TARGET + 4], actual[4];
    for (unsigned column = 0; column < TARGET; column++)
        operands[column] = clamped(format, bits_float(inputs.word[column][item]));
    unpack_columns(format, &inputs, TARGET, item, operands + TARGET);
    unpack_columns(format, &outputs, 0, item, actual);
    for (unsigned field = 0; field < 4; field++) {
        int i = format_field_component(format, field);
        if (i >= 0)
            assert_near(actual[i], expected_blend(test, operands, (unsigned)i),
                        component_step(format, (unsigned)i) * (format->encoding == ENCODING_FLOAT ? 4 : 0.53),
                        "round %u", round);
    }
}

static void blends_by_the_formulas(void **state)
{
    (void)state;
    const Format formats[] = {COLOR_FORMATS, format_plain(ENCODING_UNORM, 1, 8), format_plain(ENCODING_SNORM, 4, 8)};
    Random random = {1};
    for (unsigned round = 0; round < 720; round++) {
        Case test = {formats[round % COUNT(formats)], {.blends = true, .color = random_function(&random)}};
        test.state.alpha = random_below(&random, 2) ? test.state.color : random_function(&random);
        test.state.color_mask = (uint8_t)MIN(random_below(&random, 48), 15);
        test.state.color_mask |= random_below(&random, 2) ? 15 : 0;
        fill_inputs(&random, &test.format);
        run_columns(write_blend, &test, &inputs, NULL, &outputs);
        for (unsigned item = 0; item < ITEMS; item++)
            check_item(&test, item, round);
    }
}

static void clear_and_opaque_sources_are_exact(void **state)
{
    (void)state;
    BlendFunction over = {BLEND_ADD, FACTOR_SOURCE_ALPHA, FACTOR_ONE_MINUS + FACTOR_SOURCE_ALPHA};
    Case test = {FORMAT_RGBA8, {.blends = true, .color = over, .alpha = over, .color_mask = 15}};
    for (unsigned alpha = 0; alpha < 2; alpha++) {
        for (unsigned item = 0; item < ITEMS; item++) {
            for (unsigned i = 0; i < 4; i++)
                inputs.word[SOURCE + i][item] = float_bits(i == 3 ? (float)alpha : (float)item / 255);
            inputs.word[TARGET][item] = (255 - item) * 0x01010101U;
        }
        run_columns(write_blend, &test, &inputs, NULL, &outputs);
        for (unsigned item = 0; item < ITEMS; item++)
            assert_int_equal(outputs.word[0][item], alpha ? item * 0x010101U | 0xff000000 : inputs.word[TARGET][item]);
    }
}

static void logic_operations_follow_their_tables(void **state)
{
    (void)state;
    enum { S = 0x33, D = 0x55 };
    const int expected[] = {0,        S & D,    S & ~D, S,      ~S & D, D,      S ^ D,    S | D,
                            ~(S | D), ~(S ^ D), ~D,     S | ~D, ~S,     ~S | D, ~(S & D), ~0};
    inputs.word[SOURCE][0] = S;
    inputs.word[TARGET][0] = D;
    for (size_t op = 0; op < COUNT(expected); op++) {
        Case test = {format_plain(ENCODING_UINT, 1, 8),
                     {.blends = true, .has_logic_op = true, .logic_op = (uint8_t)op, .color_mask = 1}};
        run_columns(write_blend, &test, &inputs, NULL, &outputs);
        assert_int_equal(outputs.word[0][0], expected[op] & 0xff);
    }
}

static void states_that_only_overwrite_say_so(void **state)
{
    (void)state;
    BlendFunction by_target_alpha = {BLEND_ADD, FACTOR_TARGET_ALPHA, FACTOR_ONE_MINUS + FACTOR_TARGET_ALPHA};
    BlendState wanted = {.blends = true, .color = by_target_alpha, .alpha = {.equation = BLEND_MAX}, .color_mask = 7};
    BlendState simple = blend_simplified(wanted, &FORMAT_RGBX8);
    assert_memory_equal(&simple, &(BlendState){.color_mask = 15}, sizeof simple);
    assert_false(blend_reads_target(&simple));
    assert_int_equal(blend_simplified(wanted, &FORMAT_ALPHA8).color_mask, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blends_by_the_formulas), cmocka_unit_test(clear_and_opaque_sources_are_exact),
        cmocka_unit_test(logic_operations_follow_their_tables), cmocka_unit_test(states_that_only_overwrite_say_so)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
