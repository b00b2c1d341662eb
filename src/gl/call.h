/* The way into and out of every entry point.
 *
 * A call passes if the context's `gate` has one of the call's bits, and the context shares nothing. Otherwise
 * call_admit() decides: the thread has no context, the API lacks the call, or the share group must be locked.
 *
 * Invariant: within a call, no other thread is in a call on the same share group. */
#pragma once

#include "gl/context.h"

/* Never NULL: a thread with no context has `no_context`, whose gate is closed. */
extern Context no_context;
extern _Thread_local Context *thread_context __attribute__((tls_model("initial-exec")));

typedef struct CallInfo {
    const char *name;
    uint8_t apis; /* 0 for a call that we lack */
} CallInfo;

extern const CallInfo call_infos[CALL_COUNT];

bool call_admit(Context *ctx, Call call);
void call_unlock(Context *ctx);

ALWAYS_INLINE bool call_begin(Context *ctx, Call call, unsigned apis)
{
    atomic_store_explicit(&ctx->call, call, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst); /* share_group_join() supplies the other half of this fence */
    return LIKELY(ctx->gate & apis && !atomic_load_explicit(&ctx->shares, memory_order_relaxed)) ||
           call_admit(ctx, call);
}

ALWAYS_INLINE void call_end(Context *ctx)
{
    atomic_store_explicit(&ctx->call, CALL_NONE, memory_order_release);
    if (UNLIKELY(ctx->lock_depth))
        call_unlock(ctx);
}

bool share_group_create(Context *ctx); /* false if memory ran out */
void share_group_join(Context *ctx, Context *other);
void share_group_leave(Context *ctx);

/* The whole of a call that we lack. */
intptr_t call_missing(Call call);

/* Generated: NULL for an unknown name. */
EntryPoint entry_point_find(const char *name);
