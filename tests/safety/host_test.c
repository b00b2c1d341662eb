/* Whatever the host has done to its process, the picture is the same, and the process is left as it was found. */
#include <dirent.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "safety/faults.h"
#include "safety/frames.h"
#include "safety/isolated.h"

static uint64_t *expected; /* from a process where nothing is unusual */

static uint64_t draw_both_frames(void)
{
    enter_new_context(TEST_COMPAT);
    uint64_t modern = draw_modern_frame(0);
    glViewport(0, 0, SIZE, SIZE);
    uint64_t legacy = draw_legacy_frame(0);
    assert_error(GL_NO_ERROR);
    assert_true(modern && legacy);
    leave_context();
    return modern ^ legacy;
}

static void draw_as_usual(void)
{
    *expected = draw_both_frames();
}

static int find_expected(void **state)
{
    (void)state;
    expected = mmap(NULL, sizeof *expected, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    run_child(draw_as_usual);
    return 0;
}

static void *check_frames(void *unused)
{
    assert_int_equal(draw_both_frames(), *expected);
    return unused;
}

static void rounding_modes_change_nothing(void)
{
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (int i = 0; i < 3; i++) {
        fesetround(modes[i]);
        check_frames(NULL);
        volatile float one = 1, tiny = 1e-20F, denormal = 1e-40F;
        assert_true(modes[i] == FE_UPWARD ? one + tiny > one : one - tiny < one);
        assert_true(denormal * one != 0);
    }
}

static void unmasked_traps_do_not_fire(void)
{
    feenableexcept(FE_ALL_EXCEPT);
    int traps = fegetexcept(); /* none, on a processor that cannot trap */
    check_frames(NULL);
    assert_int_equal(fegetexcept(), traps);
    fedisableexcept(FE_ALL_EXCEPT);
}

static void a_decimal_comma_changes_nothing(void)
{
    setenv("LOCPATH", LOCALES, 1);
    assert_non_null(setlocale(LC_ALL, "de_DE"));
    check_frames(NULL);
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
}

static void a_small_stack_is_enough(void)
{
    run_on_stack(check_frames, NULL, 128);
}

static void executable_memory_may_be_denied(void)
{
    deny_executable_memory();
    check_frames(NULL);
    assert_true(executable_memory_was_asked_for() || getenv("CLIPSPACE_CPU"));
}

static int count_workers(void)
{
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (struct dirent *task; (task = readdir(tasks));)
        count += task->d_name[0] != '.';
    closedir(tasks);
    return count - 1;
}

static void threads_keep_to_the_affinity_mask(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    unsetenv("CLIPSPACE_THREADS");
    int before = count_workers();
    check_frames(NULL);
    assert_int_equal(count_workers(), before);
}

/* A worker that took this signal would end the process. */
static void workers_take_no_signals(void)
{
    check_frames(NULL);
    assert_true(count_workers() >= 2);
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &wanted, NULL);
    kill(getpid(), SIGUSR1);
    check_frames(NULL);
    assert_int_equal(sigtimedwait(&wanted, NULL, &(struct timespec){0}), SIGUSR1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ISOLATED_TEST(rounding_modes_change_nothing, 5, 64),     ISOLATED_TEST(unmasked_traps_do_not_fire, 5, 64),
        ISOLATED_TEST(a_decimal_comma_changes_nothing, 5, 64),   ISOLATED_TEST(a_small_stack_is_enough, 5, 64),
        ISOLATED_TEST(executable_memory_may_be_denied, 5, 64),   ISOLATED_TEST(workers_take_no_signals, 5, 64),
        ISOLATED_TEST(threads_keep_to_the_affinity_mask, 5, 64),
    };
    return cmocka_run_group_tests(tests, find_expected, NULL);
}
