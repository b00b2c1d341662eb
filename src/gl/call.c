#include "gl/call.h"

Context no_context;
_Thread_local Context *thread_context __attribute__((tls_model("initial-exec"))) = &no_context;

void call_lock(Context *ctx, Call call)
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
        call_lock(ctx, call);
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
