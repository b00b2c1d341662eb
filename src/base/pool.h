/* The process's one pool of threads. The calling thread is worker 0; the others start on first use. */
#pragma once

#include "base/util.h"

enum { MAX_WORKERS = 64 };

typedef void PoolTask(void *context, uint32_t index, int worker);

/* One more than the highest `worker` that a task can be given. */
int pool_size(void);

/* Runs task(0) to task(count - 1) in our floating-point mode, and waits for them. `cost` is a rough total in
 * nanoseconds: small jobs wake nobody. Within one call, no two tasks run at once with the same `worker`. While another
 * caller has the pool, the job runs on the calling thread alone.
 *
 * Each worker starts on the same part of every job. So if tasks are numbered by their place in an image, the pixels
 * tend to stay in one core's cache from job to job. */
void pool_run(PoolTask *task, void *context, uint32_t count, uint64_t cost);

/* The same, but the tasks are handed out in their order. */
void pool_run_in_order(PoolTask *task, void *context, uint32_t count, uint64_t cost);
