#include "gl/call.h"

#include <linux/membarrier.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/pool.h"

Context no_context;
_Thread_local Context *thread_context __attribute__((tls_model("initial-exec"))) = &no_context;

static void lock(Context *ctx, Call call)
{
    if (ctx->lock_depth++) /* a callback has called GL */
        return;
    ShareGroup *group = ctx->shared;
    atomic_store(&ctx->call, CALL_NONE); /* or share_group_join(), which holds the lock, would wait for us */
    lock_take(&group->lock);
    atomic_store_explicit(&ctx->call, call, memory_order_relaxed);
    if (group->last_caller != ctx) /* any object that the derived state points into may have changed */
        ctx->dirty = DIRTY_ALL;
    group->last_caller = ctx;
    ctx->callers_float_mode = float_mode_enter();
}

void call_unlock(Context *ctx)
{
    if (--ctx->lock_depth)
        return;
    float_mode_leave(ctx->callers_float_mode);
    lock_give(&ctx->shared->lock);
}

static bool is_available(Context *ctx, Call call)
{
    REQUIRE_OR(false, ctx, call_infos[call].apis, GL_INVALID_OPERATION, "Clipspace does not have this call");
    REQUIRE_OR(false, ctx, call_infos[call].apis & ctx->api, GL_INVALID_OPERATION, "this call is not part of %s",
               is_es(ctx) ? "OpenGL ES 3.0" : "this profile of OpenGL 3.3");
    return true;
}

bool call_admit(Context *ctx, Call call)
{
    if (ctx == &no_context)
        return false;
    if (call_needs_lock(ctx, false))
        lock(ctx, call);
    if (is_available(ctx, call) && call_passes_gate(ctx, call))
        return true;
    call_end(ctx);
    return false;
}

intptr_t call_missing(Call call)
{
    call_begin(thread_context, call, 0);
    return 0;
}

static intptr_t entry_unknown(void)
{
    return call_missing(CALL_UNKNOWN);
}

EntryPoint gl_proc_address(const char *name)
{
    if (!name || strncmp(name, "gl", 2) != 0)
        return NULL;
    EntryPoint found = entry_point_find(name);
    return found ? found : (EntryPoint)entry_unknown;
}

bool share_group_create(Context *ctx)
{
    ShareGroup *group = calloc(1, sizeof *group);
    if (!group)
        return false;
    group->members = 1;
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
        lock(thread_context, CALL_WINDOW_SYSTEM);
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
    group->members++;
    lock_give(&group->lock);
    ctx->shared = group;
    atomic_store(&ctx->shares, true);
}

void share_group_leave(Context *ctx)
{
    ShareGroup *group = ctx->shared;
    lock_take(&group->lock);
    bool last = --group->members == 0;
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
