/* One job at a time. Workers spin briefly between jobs, since a frame is several in a row, and then sleep.
 *
 * Invariant: a worker looks at the job only while it is counted in `attendance`, and the job's owner returns only
 * once it has closed the door and the count is 0. So the owner never waits for a worker that is still asleep. */
#include "base/pool.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/cpu.h"

enum {
    WORTH_A_WORKER = 20000, /* nanoseconds of work */
    SPIN_TIME = 100000,     /* nanoseconds */
    WORKER_STACK = 256 << 10,
    DOOR_OPEN = 1 << 30,
};

typedef struct Job {
    PoolTask *task;
    void *context;
    uint32_t count;
    atomic_uint next;
} Job;

static struct {
    pthread_once_t once;
    pthread_mutex_t owner;
    int size, started;
    Job *job;
    _Alignas(64) atomic_uint generation;
    atomic_uint sleepers;
    _Alignas(64) atomic_uint attendance;
} pool = {.once = PTHREAD_ONCE_INIT, .owner = PTHREAD_MUTEX_INITIALIZER};

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#else
    __asm__ volatile("yield");
#endif
}

/* Whether `word` left `value` within the spin time. */
static bool spin_while(atomic_uint *word, unsigned value)
{
    for (int64_t deadline = nanoseconds() + SPIN_TIME; nanoseconds() < deadline;) {
        for (int i = 0; i < 32; i++) {
            if (atomic_load(word) != value)
                return true;
            relax();
        }
    }
    return false;
}

static void sleep_while(atomic_uint *word, unsigned value)
{
    while (atomic_load(word) == value)
        syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, NULL, NULL, 0);
}

static void wake(atomic_uint *word, int count)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, count, NULL, NULL, 0);
}

static void work_on(Job *job, int worker)
{
    for (uint32_t index; (index = atomic_fetch_add_explicit(&job->next, 1, memory_order_relaxed)) < job->count;)
        job->task(job->context, index, worker);
}

static bool enter(void)
{
    unsigned seen = atomic_load(&pool.attendance);
    while (seen & DOOR_OPEN)
        if (atomic_compare_exchange_weak(&pool.attendance, &seen, seen + 1))
            return true;
    return false;
}

static void wait_for_job(unsigned last_generation)
{
    if (spin_while(&pool.generation, last_generation))
        return;
    atomic_fetch_add(&pool.sleepers, 1);
    sleep_while(&pool.generation, last_generation);
    atomic_fetch_sub(&pool.sleepers, 1);
}

static void *worker_main(void *number)
{
    pthread_setname_np(pthread_self(), "clipspace");
    float_mode_enter();
    for (;;) {
        unsigned generation = atomic_load(&pool.generation);
        if (enter()) {
            work_on(pool.job, *(const int *)number);
            if (atomic_fetch_sub(&pool.attendance, 1) == 1 && atomic_load(&pool.sleepers))
                wake(&pool.attendance, 1);
        }
        wait_for_job(generation);
    }
    return NULL;
}

/* Workers are born with every signal blocked, so that the host's handlers run on the host's threads. */
static void start_workers(int wanted)
{
    static int numbers[MAX_WORKERS];
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, WORKER_STACK);
    for (pthread_t thread; pool.started < wanted; pool.started++) {
        numbers[pool.started] = pool.started + 1;
        if (pthread_create(&thread, &attributes, worker_main, &numbers[pool.started]))
            break;
    }
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void before_fork(void)
{
    pthread_mutex_lock(&pool.owner);
}

static void after_fork_in_parent(void)
{
    pthread_mutex_unlock(&pool.owner);
}

static void after_fork_in_child(void)
{
    pool.started = 0;
    pool.sleepers = 0;
    pthread_mutex_unlock(&pool.owner);
}

static void set_up(void)
{
    pool.size = cpu_thread_limit();
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

int pool_size(void)
{
    pthread_once(&pool.once, set_up);
    return pool.size;
}

static void wait_for_workers(void)
{
    atomic_fetch_and(&pool.attendance, ~(unsigned)DOOR_OPEN);
    for (unsigned inside; (inside = atomic_load(&pool.attendance));) {
        if (spin_while(&pool.attendance, inside))
            continue;
        atomic_fetch_add(&pool.sleepers, 1);
        sleep_while(&pool.attendance, inside);
        atomic_fetch_sub(&pool.sleepers, 1);
    }
}

static void share(Job *job, int helpers)
{
    pool.job = job;
    atomic_store(&pool.attendance, DOOR_OPEN);
    atomic_fetch_add(&pool.generation, 1);
    if (pool.started < helpers)
        start_workers(helpers);
    if (atomic_load(&pool.sleepers))
        wake(&pool.generation, helpers);
    work_on(job, 0);
    wait_for_workers();
}

void pool_run(PoolTask *task, void *context, uint32_t count, uint64_t cost)
{
    Job job = {.task = task, .context = context, .count = count};
    uint64_t useful = MIN(cost / WORTH_A_WORKER, count), available = (uint64_t)pool_size();
    int workers = (int)MIN(useful, available);
    FloatMode callers = float_mode_enter();
    if (workers > 1 && !pthread_mutex_trylock(&pool.owner)) {
        share(&job, workers - 1);
        pthread_mutex_unlock(&pool.owner);
    } else {
        work_on(&job, 0);
    }
    float_mode_leave(callers);
}
