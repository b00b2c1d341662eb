/* Routines on every back end: blocks, loops that outlast their fuel, and the cache. */
#include <stdlib.h>

#include "jit/cache.h"
#include "test.h"

enum { ITEMS = 128 };

static bool run_on(Isa isa, unsigned lanes, RoutineWriter *write, const void *input, void *output)
{
    Routine *routine =
        routine_compile(write, NULL, &(RoutineOptions){.name = "test", .lanes = lanes, .has_isa = true, .isa = isa});
    assert_non_null(routine);
    FloatMode callers = float_mode_enter();
    bool finished = routine_run(routine, (const void *[IR_ARGUMENTS]){input, output}, ITEMS);
    float_mode_leave(callers);
    routine_release(routine);
    return finished;
}

/* Adds an entry's second word to the odd lanes of the block that its first word names. */
static void write_blocks(Ir *ir, const void *context)
{
    (void)context;
    Value entries = ir_stream(ir, ir_argument(ir, 0), 1), offsets = ir_load_by_block(ir, entries, 0);
    Value old = ir_load_block(ir, MEMORY_CHANGING, ir_argument(ir, 1), offsets, 64);
    ir_if(ir, ir_ieq(ir, ir_and(ir, ir_lane(ir), ir_int(ir, 1)), ir_int(ir, 1)));
    ir_store_block(ir, ir_argument(ir, 1), offsets, 64, ir_iadd(ir, old, ir_load_by_block(ir, entries, 4)));
    ir_end_if(ir);
}

static void blocks_move_sixteen_words(void **state)
{
    (void)state;
    uint32_t entries[ITEMS / 16][4] = {0}, words[16 + ITEMS];
    for (uint32_t i = 0; i < ITEMS / 16; i++) {
        entries[i][0] = (i * 3 % 8) * 64;
        entries[i][1] = (i * 3 % 8 + 1) * 1000;
    }
    for (Isa isa = 0; isa < ISA_COUNT; isa++) {
        for (unsigned lanes = 16; lanes <= IR_MAX_LANES && cpu_supports(isa); lanes *= 2) {
            for (uint32_t i = 0; i < COUNT(words); i++)
                words[i] = i;
            assert_true(run_on(isa, lanes, write_blocks, entries, words));
            for (uint32_t i = 0; i < COUNT(words); i++)
                assert_int_equal(words[i], i + i % 2 * (i / 16) * 1000);
        }
    }
}

/* Counts by threes up to each item's input, and adds the number of steps to its output. */
static void write_counter(Ir *ir, const void *context)
{
    (void)context;
    Value goal = ir_load_lanes(ir, MEMORY_FIXED, ir_stream(ir, ir_argument(ir, 0), 4), 0);
    Value output = ir_stream(ir, ir_argument(ir, 1), 4);
    Variable steps = ir_variable(ir, ir_load_lanes(ir, MEMORY_CHANGING, output, 0));
    Block done = ir_block(ir);
    Variable count = ir_variable(ir, 0);
    ir_loop(ir);
    ir_break_if(ir, ir_ieq(ir, ir_get(ir, count), goal), done);
    ir_set(ir, count, ir_and(ir, ir_iadd(ir, ir_get(ir, count), ir_int(ir, 3)), ir_int(ir, ~0U >> 1)));
    ir_set(ir, steps, ir_iadd(ir, ir_get(ir, steps), ir_int(ir, 1)));
    ir_end_loop(ir);
    ir_end_block(ir);
    ir_store_lanes(ir, output, 0, ir_get(ir, steps));
}

static void long_loops_finish_and_each_item_runs_once(void **state)
{
    (void)state;
    unsetenv("CLIPSPACE_SHADER_TIMEOUT_MS");
    for (Isa isa = 0; isa < ISA_COUNT; isa++) {
        if (!cpu_supports(isa))
            continue;
        uint32_t goals[ITEMS], steps[ITEMS] = {0}, many = isa == ISA_PORTABLE ? 200000 : 3000000;
        for (uint32_t i = 0; i < ITEMS; i++)
            goals[i] = 3 * (i == 37 ? many : i);
        assert_true(run_on(isa, 16, write_counter, goals, steps));
        for (uint32_t i = 0; i < ITEMS; i++)
            assert_int_equal(steps[i], goals[i] / 3);
    }
}

static void an_endless_loop_times_out(void **state)
{
    (void)state;
    setenv("CLIPSPACE_SHADER_TIMEOUT_MS", "50", true);
    for (Isa isa = 0; isa < ISA_COUNT; isa++) {
        uint32_t goals[ITEMS] = {[70] = ~0U}, steps[ITEMS] = {0};
        if (!cpu_supports(isa))
            continue;
        assert_false(run_on(isa, 16, write_counter, goals, steps));
        assert_true(routine_timed_out());
    }
}

static void write_nothing(Ir *ir, const void *compiles)
{
    (void)ir;
    ++**(int *const *)compiles;
}

static void the_cache_drops_what_was_used_longest_ago(void **state)
{
    (void)state;
    RoutineCache cache = {.limit = 2};
    int compiles = 0, *counter = &compiles;
    const char keys[] = "abacab";
    const int expected[] = {1, 2, 2, 3, 3, 4};
    for (size_t i = 0; i < COUNT(expected); i++) {
        routine_release(cache_routine(&cache, &keys[i], 1, write_nothing, &counter, &(RoutineOptions){0}));
        assert_int_equal(compiles, expected[i]);
    }
    cache_clear(&cache);
    assert_int_equal(cache.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_move_sixteen_words),
        cmocka_unit_test(long_loops_finish_and_each_item_runs_once),
        cmocka_unit_test(an_endless_loop_times_out),
        cmocka_unit_test(the_cache_drops_what_was_used_longest_ago),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
