/* The way into and out of every entry point.
 *
 * A call passes if the context's `gate` has one of the call's bits, and the context shares nothing. Otherwise
 * call_admit() decides: the thread has no context, the API lacks the call, vertices from glBegin are waiting,
 * or the share group must be locked.
 * A caller that has changed its floating-point mode also takes the lock, under which the mode is ours.
 *
 * Invariant: within a call, no other thread is in a call on the same share group. */
#pragma once

#include "gl/context.h"

/* Never NULL: a thread with no context has `no_context`, whose gate is closed. */
extern Context no_context;
extern _Thread_local Context *thread_context __attribute__((tls_model("initial-exec")));

typedef struct CallInfo {
    const char *name;
    uint8_t apis;   /* 0 for a call that we lack; also GATE_VERTICES and CALL_IS_EXACT */
    bool is_listed; /* display lists have a recorder for it */
} CallInfo;

extern const CallInfo call_infos[CALL_COUNT];

bool call_admit(Context *ctx, Call call);
void call_lock(Context *ctx, Call call);
void call_unlock(Context *ctx);

/* Added to the APIs of a frequent call that does no arithmetic, and so need not read the floating-point mode. */
enum { CALL_IS_EXACT = 16 };

ALWAYS_INLINE bool call_needs_lock(Context *ctx, bool is_exact)
{
    return atomic_load_explicit(&ctx->shares, memory_order_relaxed) || (!is_exact && !float_mode_is_ordinary());
}

ALWAYS_INLINE bool call_begin(Context *ctx, Call call, unsigned apis)
{
    atomic_store_explicit(&ctx->call, call, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst); /* share_group_join() supplies the other half of this fence */
    return LIKELY(ctx->gate & apis && !call_needs_lock(ctx, apis & CALL_IS_EXACT)) || call_admit(ctx, call);
}

/* For a call that the context's API has. */
static inline bool call_passes_gate(Context *ctx, Call call)
{
    return ctx->gate & call_infos[call].apis || batch_admit(ctx, call);
}

ALWAYS_INLINE void call_end(Context *ctx)
{
    atomic_store_explicit(&ctx->call, CALL_NONE, memory_order_release);
    if (UNLIKELY(ctx->lock_depth))
        call_unlock(ctx);
}

/* The whole of a call that we lack. */
intptr_t call_missing(Call call);

/* Generated: NULL for an unknown name. */
EntryPoint entry_point_find(const char *name);
