/* The operations that reach across lanes, on every back end. */
#include "stages/columns.h"
#include "test.h"

static Columns in, out;

static void fill_inputs(uint32_t limit)
{
    Random random = {limit};
    for (int i = 0; i < COLUMNS * ITEMS; i++)
        in.word[i / ITEMS][i % ITEMS] = random_below(&random, limit);
}

static void write_quads(Ir *ir, const void *context, const Value *inputs, Value extra, Value *outputs)
{
    (void)context, (void)extra;
    memcpy(outputs, inputs, 4 * sizeof *inputs);
    ir_transpose(ir, outputs);
    outputs[4] = ir_shuffle(ir, inputs[0], inputs[1], 3, 0, 2, 1);
    outputs[5] = ir_quad_lane(ir, inputs[0], 2);
    outputs[6] = ir_f2i(ir, ir_ddx(ir, ir_i2f(ir, inputs[0])));
    outputs[7] = ir_f2i(ir, ir_ddy(ir, ir_i2f(ir, inputs[0])));
    outputs[8] = ir_item(ir);
}

static void quads_exchange_words(void **state)
{
    (void)state;
    static const int picked[4] = {3, 0, 2, 1};
    fill_inputs(1 << 20);
    run_columns(write_quads, NULL, &in, NULL, &out);
    for (int i = 0; i < ITEMS; i++) {
        int quad = i & ~3, lane = i % 4;
        for (int row = 0; row < 4; row++)
            assert_int_equal(out.word[row][i], in.word[lane][quad + row]);
        assert_int_equal(out.word[4][i], in.word[lane / 2][quad + picked[lane]]);
        assert_int_equal(out.word[5][i], in.word[0][quad + 2]);
        assert_int_equal(out.word[6][i], in.word[0][i | 1] - in.word[0][i & ~1]);
        assert_int_equal(out.word[7][i], in.word[0][i | 2] - in.word[0][i & ~2]);
        assert_int_equal(out.word[8][i], i);
    }
}

/* Rows are read from the inputs' last column, and stored in the outputs' second, where many overlap. */
static void write_rows(Ir *ir, const void *lane, const Value *inputs, Value extra, Value *outputs)
{
    Value offsets = ir_shl(ir, inputs[0], ir_int(ir, 2));
    outputs[0] = ir_load_row(ir, MEMORY_FIXED, extra, offsets, *(const unsigned *)lane, 8);
    ir_if(ir, ir_igt(ir, inputs[3], ir_int(ir, 20)));
    ir_store_row(ir, ir_argument(ir, 1), offsets, *(const unsigned *)lane, sizeof out.word[0], inputs[1],
                 ir_igt(ir, inputs[2], ir_int(ir, 30)));
    ir_end_if(ir);
}

static void rows_load_and_store(void **state)
{
    (void)state;
    fill_inputs(100);
    for (unsigned lane = 0; lane < 4; lane++) {
        uint32_t stored[ITEMS] = {0};
        run_columns(write_rows, &lane, &in, in.word[COLUMNS - 1], &out);
        for (unsigned i = 0; i < ITEMS; i++) {
            uint32_t word = in.word[0][i / 4 * 4 + lane] + i % 4;
            assert_int_equal(out.word[0][i], in.word[COLUMNS - 1][word + 2]);
            if (in.word[3][i] > 20 && in.word[2][i] > 30)
                stored[word] = in.word[1][i];
        }
        assert_memory_equal(out.word[1], stored, sizeof stored);
    }
}

static void write_any(Ir *ir, const void *context, const Value *inputs, Value extra, Value *outputs)
{
    (void)context, (void)extra;
    outputs[0] = ir_any(ir, inputs[0]);
    Variable among_running = ir_variable(ir, 0);
    ir_if(ir, inputs[1]);
    ir_set(ir, among_running, ir_any(ir, inputs[2]));
    ir_end_if(ir);
    outputs[1] = ir_get(ir, among_running);
}

/* One lane in every 16 is set, or none, so the answer is the same at every width. */
static void any_sees_every_running_lane(void **state)
{
    (void)state;
    for (int lane = 0; lane <= 16; lane++) {
        for (int i = 0; i < ITEMS; i++) {
            in.word[0][i] = in.word[2][i] = -(uint32_t)(i % 16 == lane);
            in.word[1][i] = -(uint32_t)(i % 2);
        }
        run_columns(write_any, NULL, &in, NULL, &out);
        for (int i = 0; i < ITEMS; i++) {
            assert_int_equal(out.word[0][i], -(uint32_t)(lane < 16));
            assert_int_equal(out.word[1][i], -(uint32_t)(i % 2 && lane % 2));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(quads_exchange_words), cmocka_unit_test(rows_load_and_store),
                                       cmocka_unit_test(any_sees_every_running_lane)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
