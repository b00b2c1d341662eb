/* Each allocation of a context and a typical frame fails in turn, once or from then on. The frame is right or the
 * failure is reported, and with memory back the same context draws the right picture. */
#include <stdlib.h>
#include <sys/mman.h>

#include "safety/faults.h"
#include "safety/frames.h"
#include "safety/isolated.h"

enum { NOTHING_FAILED = 77, FEWEST_ALLOCATIONS = 30 };

static struct {
    TestApi api;
    uint64_t (*draw)(unsigned variant);
    uint64_t *expected; /* shared between processes, as each starts with cold caches */
    unsigned number;
    bool lasting;
} trial;

/* Tries again if memory ran out. */
static void enter_despite_failures(void)
{
    EGLContext context = create_context(trial.api, 3, 3, EGL_NO_CONTEXT);
    if (context && try_to_enter_context(context))
        return;
    assert_int_equal(eglGetError(), EGL_BAD_ALLOC);
    fail_allocation(0, false);
    enter_context(context ? context : create_context(trial.api, 3, 3, EGL_NO_CONTEXT));
    assert_int_equal(trial.draw(0), *trial.expected);
    exit(0);
}

static void draw_with_a_failure(void)
{
    fail_allocation(trial.number, trial.lasting);
    enter_despite_failures();
    uint64_t picture = trial.draw(0);
    GLenum error = glGetError();
    if (!an_allocation_failed()) {
        assert_error(error);
        *trial.expected = picture;
        exit(NOTHING_FAILED);
    }
    if (error != GL_NO_ERROR || picture != *trial.expected)
        assert_int_equal(error, GL_OUT_OF_MEMORY);
    fail_allocation(0, false);
    assert_int_equal(trial.draw(0), *trial.expected);
    assert_error(GL_NO_ERROR);
    leave_context();
}

static void fail_each_allocation(TestApi api, uint64_t (*draw)(unsigned variant))
{
    open_display();
    trial.api = api;
    trial.draw = draw;
    trial.expected = mmap(NULL, sizeof(uint64_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(child_status(start_child(draw_with_a_failure)), NOTHING_FAILED);
    for (int status = 0; status != NOTHING_FAILED;) {
        trial.number += !trial.number || trial.lasting;
        status = child_status(start_child(draw_with_a_failure));
        if (status && status != NOTHING_FAILED)
            fail_msg("allocation %u", trial.number);
        trial.lasting = !trial.lasting;
    }
    print_message("%u allocations\n", trial.number - 1);
    assert_true(trial.number > FEWEST_ALLOCATIONS);
}

static void any_allocation_of_a_modern_frame_may_fail(void)
{
    fail_each_allocation(TEST_CORE, draw_modern_frame);
}

static void any_allocation_of_a_legacy_frame_may_fail(void)
{
    fail_each_allocation(TEST_COMPAT, draw_legacy_frame);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ISOLATED_TEST(any_allocation_of_a_modern_frame_may_fail, 5, 64),
        ISOLATED_TEST(any_allocation_of_a_legacy_frame_may_fail, 5, 64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
