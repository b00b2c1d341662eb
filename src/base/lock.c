#include "base/lock.h"

#include <sched.h>

#include "base/util.h"

enum { REOPENING = 1 };

static unsigned generation; /* even, and higher in a child than in its parent */

static void count_fork(void)
{
    generation += 2;
}

__attribute__((constructor)) static void count_forks(void)
{
    pthread_atfork(NULL, NULL, count_fork);
}

void lock_take(Lock *lock)
{
    for (unsigned seen; UNLIKELY((seen = atomic_load(&lock->generation)) != generation);) {
        if (seen == generation + REOPENING ||
            !atomic_compare_exchange_strong(&lock->generation, &seen, generation + REOPENING)) {
            sched_yield();
            continue;
        }
        pthread_mutex_init(&lock->mutex, NULL);
        atomic_store(&lock->generation, generation);
    }
    pthread_mutex_lock(&lock->mutex);
}

void lock_give(Lock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}
