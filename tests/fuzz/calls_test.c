/* Long inputs of seeded noise for the fuzzer of calls. With no search for coverage they are quick, and need no
 * libFuzzer. CLIPSPACE_TEST_PROGRAMS says how many, and CLIPSPACE_TEST_SEED where to start. */
#include "fuzz/arguments.h"

enum { SEQUENCES = 100, BYTES = 4000 };

static void any_calls_leave_a_working_driver(void **state)
{
    uint64_t first = test_setting("CLIPSPACE_TEST_SEED", 1), count = test_setting("CLIPSPACE_TEST_PROGRAMS", SEQUENCES);
    for (uint64_t seed = first; seed < first + count; seed++) {
        uint8_t input[BYTES];
        Random random = {seed};
        for (int i = 0; i < BYTES; i++)
            input[i] = (uint8_t)random_bits(&random);
        print_message("seed %lu\r", seed);
        make_calls(input, BYTES);
    }
    open_core(state);
    use_color_program();
    draw_everywhere();
    assert_int_equal(count_pixels(WHITE), SIZE * SIZE);
    close_context(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_calls_leave_a_working_driver)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
