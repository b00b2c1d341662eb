/* Contexts that share objects. Each records work for a renderer of its own, which whoever holds the group's lock may
 * carry out.
 *
 * Invariant: once a group has had two members, each of them takes the lock for every call. */
#include <linux/membarrier.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/pool.h"
#include "gl/call.h"

bool share_group_create(Context *ctx)
{
    ShareGroup *group = calloc(1, sizeof *group);
    if (!group)
        return false;
    group->members = ctx;
    ctx->shared = group;
    return true;
}

/* A context that was alone took no lock, and may be in the middle of a call on another thread. */
static void start_locking(Context *ctx)
{
    if (atomic_exchange(&ctx->shares, true) || ctx == thread_context)
        return;
    if (atomic_load(&ctx->is_current)) {
        syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0);
        syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0);
    }
    while (atomic_load(&ctx->call) != CALL_NONE)
        sched_yield();
}

/* A child goes on with the forking thread's context, so no other thread may be changing the objects that it shares. */
static _Thread_local bool locked_for_fork;

static void before_fork(void)
{
    locked_for_fork = atomic_load(&thread_context->shares);
    if (locked_for_fork)
        call_lock(thread_context, CALL_WINDOW_SYSTEM);
}

static void after_fork(void)
{
    if (locked_for_fork)
        call_end(thread_context);
}

/* A call takes the group's lock before the pool's, and so must a fork, which runs the latest handler first. */
static void hold_group_across_forks(void)
{
    pool_size();
    pthread_atfork(before_fork, after_fork, after_fork);
}

void share_group_join(Context *ctx, Context *other)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, hold_group_across_forks);
    ShareGroup *group = other->shared;
    lock_take(&group->lock);
    start_locking(other);
    ctx->next_member = group->members;
    group->members = ctx;
    lock_give(&group->lock);
    ctx->shared = group;
    atomic_store(&ctx->shares, true);
}

void share_group_leave(Context *ctx)
{
    ShareGroup *group = ctx->shared;
    lock_take(&group->lock);
    Context **link = &group->members;
    while (*link != ctx)
        link = &(*link)->next_member;
    *link = ctx->next_member;
    bool last = !group->members;
    group->last_caller = NULL;
    lock_give(&group->lock);
    if (!last)
        return;
    NameTable *tables[] = {&group->lists,    &group->textures, &group->samplers, &group->renderbuffers,
                           &group->programs, &group->buffers,  &group->syncs};
    for (size_t i = 0; i < COUNT(tables); i++)
        names_free(tables[i]);
    free(group);
}

void share_group_finish(Context *ctx)
{
    for (Context *member = ctx->shared->members; member; member = member->next_member)
        context_finish(member);
}
