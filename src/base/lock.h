/* A mutex that a forked child finds open, whichever of its parent's threads held it. Zero is an open lock.
 *
 * What the lock guards may be half changed in the child. State that every child needs is instead held across the fork
 * with pthread_atfork. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

typedef struct Lock {
    pthread_mutex_t mutex;
    atomic_uint generation; /* of the process that last took it */
} Lock;

void lock_take(Lock *lock);
void lock_give(Lock *lock);
