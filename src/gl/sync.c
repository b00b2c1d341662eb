/* Sync objects (GL 3.3 section 5.3). A handle is a fence's name.
 *
 * Making a fence costs nothing. Whoever waits for it or asks about it carries out the work that came before it, even
 * another context's, so a fence is never seen unsignalled. */
#include "gl/context.h"

typedef struct Fence {
    Object object;
    const Context *maker; /* only to compare: it may have been destroyed, which finished its work */
    uint64_t finishes;    /* the maker's, at the time */
} Fence;

static void reach(Context *ctx, const Fence *fence)
{
    for (Context *member = ctx->shared->members; member; member = member->next_member)
        if (member == fence->maker && member->finishes == fence->finishes)
            context_finish(member);
}

static Object *find_sync(const Context *ctx, const void *handle)
{
    uintptr_t name = (uintptr_t)handle;
    return name <= UINT32_MAX ? names_find(&ctx->shared->syncs, (GLuint)name) : NULL;
}

Object *sync_require(Context *ctx, const void *handle)
{
    Object *sync = find_sync(ctx, handle);
    REQUIRE_OR(NULL, ctx, sync, GL_INVALID_VALUE, "%p is not a sync object", handle);
    return sync;
}

GLsync gl_fence_sync(Context *ctx, GLenum condition, GLbitfield flags)
{
    REQUIRE_OR(NULL, ctx, condition == GL_SYNC_GPU_COMMANDS_COMPLETE, GL_INVALID_ENUM,
               "the condition must be GL_SYNC_GPU_COMMANDS_COMPLETE");
    REQUIRE_OR(NULL, ctx, !flags, GL_INVALID_VALUE, "the flags must be 0");
    Fence *fence = names_create_next(&ctx->shared->syncs, sizeof *fence, NULL);
    REQUIRE_MEMORY_OR(NULL, ctx, fence);
    fence->maker = ctx;
    fence->finishes = ctx->finishes;
    return (GLsync)(uintptr_t)fence->object.name;
}

GLboolean gl_is_sync(Context *ctx, GLsync sync)
{
    return find_sync(ctx, sync) != NULL;
}

void gl_delete_sync(Context *ctx, GLsync sync)
{
    if (sync)
        names_remove(&ctx->shared->syncs, object_name(sync_require(ctx, sync)));
}

GLenum gl_client_wait_sync(Context *ctx, GLsync sync, GLbitfield flags, GLuint64 timeout)
{
    (void)timeout;
    REQUIRE_OR(GL_WAIT_FAILED, ctx, !(flags & ~GL_SYNC_FLUSH_COMMANDS_BIT), GL_INVALID_VALUE,
               "the only flag is GL_SYNC_FLUSH_COMMANDS_BIT");
    const Fence *fence = (Fence *)sync_require(ctx, sync);
    if (!fence)
        return GL_WAIT_FAILED;
    reach(ctx, fence);
    return GL_ALREADY_SIGNALED;
}

void gl_wait_sync(Context *ctx, GLsync sync, GLbitfield flags, GLuint64 timeout)
{
    REQUIRE(ctx, !flags && timeout == GL_TIMEOUT_IGNORED, GL_INVALID_VALUE,
            "the flags must be 0, and the timeout GL_TIMEOUT_IGNORED");
    const Fence *fence = (Fence *)sync_require(ctx, sync);
    if (fence && fence->maker != ctx) /* a context's own work is in order anyway */
        reach(ctx, fence);
}

void gl_get_synciv(Context *ctx, GLsync sync, GLenum pname, GLsizei count, GLsizei *length, GLint *values)
{
    /* GL_OBJECT_TYPE, GL_SYNC_CONDITION, GL_SYNC_STATUS and GL_SYNC_FLAGS */
    static const GLint answers[] = {GL_SYNC_FENCE, GL_SYNC_GPU_COMMANDS_COMPLETE, GL_SIGNALED, 0};
    const Fence *fence = (Fence *)sync_require(ctx, sync);
    if (!fence)
        return;
    REQUIRE(ctx, pname - GL_OBJECT_TYPE < COUNT(answers), GL_INVALID_ENUM, "%s is not a parameter of a sync object",
            enum_name(pname));
    REQUIRE(ctx, count >= 0, GL_INVALID_VALUE, "the count is negative");
    if (pname == GL_SYNC_STATUS)
        reach(ctx, fence);
    state_convert(STATE_INT, &answers[pname - GL_OBJECT_TYPE], count > 0, GL_INT, values);
    state_return(count > 0, GL_INT, length);
}
