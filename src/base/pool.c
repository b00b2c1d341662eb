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
    int sharers; /* 0 for a job in order */
} Job;

/* Tasks that nobody has taken yet. Neighbouring workers eat their shares toward each other, and one that has finished
 * takes the far half of what another has left. */
typedef struct Share {
    _Alignas(8) uint32_t begin;
    uint32_t end;
} Share;

static struct {
    pthread_once_t once;
    pthread_mutex_t owner;
    int size, started;
    _Alignas(64) atomic_uint generation;
    atomic_uint sleepers;
    _Alignas(64) atomic_uint attendance;
    Job job;
    _Alignas(64) atomic_uint next; /* of a job in order */
    struct {
        _Alignas(128) _Atomic Share share;
    } workers[MAX_WORKERS];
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

/* Each pair of workers sleeps under a bit of its own, so that a small job wakes only those that have a share in it. */
static void sleep_while(atomic_uint *word, unsigned value, int worker)
{
    while (atomic_load(word) == value)
        syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, value, NULL, NULL, 1U << worker / 2);
}

static void wake(atomic_uint *word, int last_worker)
{
    syscall(SYS_futex, word, FUTEX_WAKE_BITSET_PRIVATE, MAX_WORKERS, NULL, NULL, (2U << last_worker / 2) - 1);
}

/* Takes one task from the end that the share's owner works at, or else half of them from the other end. */
static Share take(int owner, bool is_own)
{
    _Atomic Share *share = &pool.workers[owner].share;
    Share all = atomic_load(share), taken, left;
    do {
        uint32_t count = is_own ? 1 : (all.end - all.begin + 1) / 2;
        bool from_begin = is_own == (owner % 2 == 0);
        uint32_t middle = from_begin ? all.begin + count : all.end - count;
        taken = from_begin ? (Share){all.begin, middle} : (Share){middle, all.end};
        left = from_begin ? (Share){middle, all.end} : (Share){all.begin, middle};
        if (all.begin == all.end)
            return all;
    } while (!atomic_compare_exchange_weak(share, &all, left));
    return taken;
}

static bool steal(int thief, int sharers)
{
    for (int i = 0; i < sharers; i++) {
        Share taken = take(((thief ^ 1) + i) % sharers, false);
        if (taken.begin < taken.end) {
            atomic_store(&pool.workers[thief].share, taken);
            return true;
        }
    }
    return false;
}

static void work(int worker)
{
    const Job job = pool.job;
    for (uint32_t index; !job.sharers && (index = atomic_fetch_add(&pool.next, 1)) < job.count;)
        job.task(job.context, index, worker);
    if (worker >= job.sharers)
        return;
    do {
        for (Share own = take(worker, true); own.begin < own.end; own = take(worker, true))
            job.task(job.context, own.begin, worker);
    } while (steal(worker, job.sharers));
}

static bool enter(void)
{
    unsigned seen = atomic_load(&pool.attendance);
    while (seen & DOOR_OPEN)
        if (atomic_compare_exchange_weak(&pool.attendance, &seen, seen + 1))
            return true;
    return false;
}

static void wait_for_job(unsigned last_generation, int worker)
{
    if (spin_while(&pool.generation, last_generation))
        return;
    atomic_fetch_add(&pool.sleepers, 1);
    sleep_while(&pool.generation, last_generation, worker);
    atomic_fetch_sub(&pool.sleepers, 1);
}

static void *worker_main(void *number)
{
    int worker = *(const int *)number;
    pthread_setname_np(pthread_self(), "clipspace");
    float_mode_enter();
    for (;;) {
        unsigned generation = atomic_load(&pool.generation);
        if (enter()) {
            work(worker);
            if (atomic_fetch_sub(&pool.attendance, 1) == 1 && atomic_load(&pool.sleepers))
                wake(&pool.attendance, 0);
        }
        wait_for_job(generation, worker);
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
        sleep_while(&pool.attendance, inside, 0);
        atomic_fetch_sub(&pool.sleepers, 1);
    }
}

static void share(Job job, int helpers)
{
    pool.job = job;
    if (!job.sharers)
        atomic_store_explicit(&pool.next, 0, memory_order_relaxed);
    for (uint64_t i = 0, sharers = (uint64_t)job.sharers; i < sharers; i++) {
        Share share = {(uint32_t)(job.count * i / sharers), (uint32_t)(job.count * (i + 1) / sharers)};
        atomic_store_explicit(&pool.workers[i].share, share, memory_order_relaxed);
    }
    atomic_store(&pool.attendance, DOOR_OPEN);
    atomic_fetch_add(&pool.generation, 1);
    if (pool.started < helpers)
        start_workers(helpers);
    if (atomic_load(&pool.sleepers))
        wake(&pool.generation, helpers);
    work(0);
    wait_for_workers();
}

static void run(PoolTask *task, void *context, uint32_t count, uint64_t cost, bool in_order)
{
    uint64_t useful = MIN(cost / WORTH_A_WORKER, count), available = (uint64_t)pool_size();
    int workers = (int)MIN(useful, available);
    FloatMode callers = float_mode_enter();
    if (workers > 1 && !pthread_mutex_trylock(&pool.owner)) {
        share((Job){task, context, count, in_order ? 0 : workers}, workers - 1);
        pthread_mutex_unlock(&pool.owner);
    } else {
        for (uint32_t index = 0; index < count; index++)
            task(context, index, 0);
    }
    float_mode_leave(callers);
}

void pool_run(PoolTask *task, void *context, uint32_t count, uint64_t cost)
{
    run(task, context, count, cost, false);
}

void pool_run_in_order(PoolTask *task, void *context, uint32_t count, uint64_t cost)
{
    run(task, context, count, cost, true);
}
