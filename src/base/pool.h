/* The process's one pool of threads. The calling thread is worker 0; the others start on first use. */
#pragma once

#include "base/util.h"

enum { MAX_WORKERS = 64 };

typedef void PoolTask(void *context, uint32_t index, int worker);

/* One more than the highest `worker` that a task can be given. */
int pool_size(void);

/* Runs task(0) to task(count - 1), handed out in that order, in our floating-point mode, and waits for them.
 * `cost` is a rough total in nanoseconds: small jobs wake nobody. Within one call, no two tasks run at once
 * with the same `worker`. While another caller has the pool, the job runs on the calling thread alone. */
void pool_run(PoolTask *task, void *context, uint32_t count, uint64_t cost);
