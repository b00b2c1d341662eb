#include "base/pool.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "test.h"

enum { WORKERS = 4, TASKS = 500, COSTLY = 1000000000 };

typedef struct Tally {
    atomic_int runs[TASKS];
    atomic_bool busy[MAX_WORKERS], is_wrong;
    atomic_uint workers; /* a bit for each that took part */
    bool needs_everyone;
} Tally;

static void count_task(void *context, uint32_t index, int worker)
{
    Tally *tally = context;
    volatile float tiny = 0x1p-126f, third = 1;
    tiny /= 2;
    third /= 3;
    if (atomic_exchange(&tally->busy[worker], true) || float_bits(tiny) || float_bits(third) != 0x3eaaaaab)
        tally->is_wrong = true;
    tally->runs[index]++;
    tally->workers |= 1U << worker;
    while (tally->needs_everyone && tally->workers != (1U << WORKERS) - 1)
        sched_yield();
    tally->busy[worker] = false;
}

/* The workers that took part, or 0 if a task did not run once, alone on its worker and in our float mode. */
static unsigned run_job(uint64_t cost, bool needs_everyone)
{
    Tally tally = {.needs_everyone = needs_everyone};
    pool_run(count_task, &tally, TASKS, cost);
    for (int i = 0; i < TASKS; i++)
        if (tally.runs[i] != 1)
            return 0;
    return tally.is_wrong ? 0 : tally.workers;
}

static void small_jobs_stay_on_the_caller(void **state)
{
    (void)state;
    assert_int_equal(pool_size(), WORKERS);
    assert_int_equal(run_job(100, false), 1);
}

static void large_jobs_wake_every_worker(void **state)
{
    (void)state;
    for (int i = 0; i < 10; i++) {
        assert_int_equal(run_job(COSTLY, true), (1U << WORKERS) - 1);
        usleep(i % 2 * 2000);
    }
}

static void note_first_task(void *firsts, uint32_t index, int worker)
{
    atomic_int *first = firsts;
    if (first[worker] < 0)
        first[worker] = (int)index;
    for (int i = 0; i < WORKERS; i++)
        while (first[i] < 0)
            sched_yield();
}

static void workers_start_apart_unless_the_job_is_in_order(void **state)
{
    (void)state;
    atomic_int apart[WORKERS] = {-1, -1, -1, -1}, in_order[WORKERS] = {-1, -1, -1, -1};
    pool_run(note_first_task, apart, TASKS, COSTLY);
    pool_run_in_order(note_first_task, in_order, TASKS, COSTLY);
    for (int i = 0; i < WORKERS; i++) {
        assert_int_equal(apart[i], ((int[]){0, TASKS / 2 - 1, TASKS / 2, TASKS - 1})[i]);
        assert_in_range(in_order[i], 0, WORKERS - 1);
    }
}

static void the_callers_float_mode_is_set_aside(void **state)
{
    (void)state;
    fesetround(FE_DOWNWARD);
    unsigned workers = run_job(0, false);
    volatile float third = 1;
    third /= 3;
    fesetround(FE_TONEAREST);
    assert_int_equal(workers, 1);
    assert_int_equal(float_bits(third), 0x3eaaaaaa);
}

static void *run_many_jobs(void *failures)
{
    for (int i = 0; i < 200; i++)
        *(atomic_int *)failures += !run_job(COSTLY, false);
    return NULL;
}

/* qemu-user 7.2 aborts if the child of a process with threads starts one. For sanitizers, see fork.h. */
#if defined(EMULATED) || defined(CLIPSPACE_SANITIZE)
enum { FORKS = 0 };
#else
enum { FORKS = 5 };
#endif

static void callers_may_overlap_and_fork(void **state)
{
    (void)state;
    atomic_int failures = 0;
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_many_jobs, &failures), 0);
    for (int i = 0; i < FORKS; i++) {
        pid_t child = fork();
        if (!child) {
            alarm(60);
            _exit(!run_job(COSTLY, true));
        }
        int status = -1;
        waitpid(child, &status, 0);
        failures += status != 0;
    }
    for (size_t i = 0; i < COUNT(threads); i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(failures, 0);
}

int main(void)
{
    setenv("CLIPSPACE_THREADS", "4", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_jobs_stay_on_the_caller), cmocka_unit_test(large_jobs_wake_every_worker),
        cmocka_unit_test(workers_start_apart_unless_the_job_is_in_order),
        cmocka_unit_test(the_callers_float_mode_is_set_aside), cmocka_unit_test(callers_may_overlap_and_fork)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
