/* Sync objects (GL 3.3 section 5.3). A fence is signalled when it is made, and its handle is its name. */
#include "gl/context.h"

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
    const Object *sync = names_create_next(&ctx->shared->syncs, sizeof *sync, NULL);
    REQUIRE_MEMORY_OR(NULL, ctx, sync);
    renderer_flush(ctx->renderer);
    return (GLsync)(uintptr_t)sync->name;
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
    return sync_require(ctx, sync) ? GL_ALREADY_SIGNALED : GL_WAIT_FAILED;
}

void gl_wait_sync(Context *ctx, GLsync sync, GLbitfield flags, GLuint64 timeout)
{
    REQUIRE(ctx, !flags && timeout == GL_TIMEOUT_IGNORED, GL_INVALID_VALUE,
            "the flags must be 0, and the timeout GL_TIMEOUT_IGNORED");
    sync_require(ctx, sync);
}

void gl_get_synciv(Context *ctx, GLsync sync, GLenum pname, GLsizei count, GLsizei *length, GLint *values)
{
    /* GL_OBJECT_TYPE, GL_SYNC_CONDITION, GL_SYNC_STATUS and GL_SYNC_FLAGS */
    static const GLint answers[] = {GL_SYNC_FENCE, GL_SYNC_GPU_COMMANDS_COMPLETE, GL_SIGNALED, 0};
    if (!sync_require(ctx, sync))
        return;
    REQUIRE(ctx, pname - GL_OBJECT_TYPE < COUNT(answers), GL_INVALID_ENUM, "%s is not a parameter of a sync object",
            enum_name(pname));
    REQUIRE(ctx, count >= 0, GL_INVALID_VALUE, "the count is negative");
    state_convert(STATE_INT, &answers[pname - GL_OBJECT_TYPE], count > 0, GL_INT, values);
    state_return(count > 0, GL_INT, length);
}
