/* The host forks, with work pending, and while other threads compile and draw. */
#include "safety/busy.h"
#include "safety/frames.h"
#include "safety/isolated.h"

enum { ROUNDS = 12 };

static uint64_t expected;

static void just_exit(void)
{
}

static void draw_with_inherited_context(void)
{
    assert_int_equal(draw_modern_frame(1), expected);
}

static void draw_with_new_context(void)
{
    enter_new_context(TEST_CORE);
    assert_int_equal(draw_modern_frame(2), expected);
}

static void fork_repeatedly(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        glClear(GL_COLOR_BUFFER_BIT); /* work that is pending at the fork */
        run_child(just_exit);
        run_child(draw_with_inherited_context);
        run_child(draw_with_new_context);
    }
    draw_with_inherited_context();
}

static void a_child_of_an_idle_process_draws(void)
{
    enter_new_context(TEST_CORE);
    expected = draw_modern_frame(0);
    fork_repeatedly();
}

static void a_child_of_a_busy_process_draws(void)
{
    expected = start_drawing();
    fork_repeatedly();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ISOLATED_TEST(a_child_of_an_idle_process_draws, 10, 64),
        ISOLATED_TEST(a_child_of_a_busy_process_draws, 30, 128),
    };
    if (SANITIZED) /* see fork.h */
        cmocka_set_skip_filter("*busy*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
