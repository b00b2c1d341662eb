/* GL 3.3 section 2.16, and ES 3.0 section 2.15. */
#include "gl/context.h"

static void deactivate(FeedbackObject *object)
{
    if (object->executable)
        object->executable->feedback_users--;
    OBJECT_BIND(object->executable, NULL);
    object->active = object->paused = false;
}

static void destroy_feedback(Object *header)
{
    FeedbackObject *object = (FeedbackObject *)header;
    deactivate(object);
    for (size_t i = 0; i < MAX_FEEDBACK_BUFFERS; i++)
        object_release(object->ranges[i].buffer);
}

bool feedback_init(Context *ctx)
{
    ctx->feedback.bound = ctx->feedback.unnamed = object_create(sizeof(FeedbackObject), 0, destroy_feedback);
    return ctx->feedback.unnamed;
}

void feedback_free(Context *ctx)
{
    object_release(ctx->feedback.unnamed);
    names_free(&ctx->feedback.names);
}

void gl_gen_transform_feedbacks(Context *ctx, GLsizei n, GLuint *ids)
{
    names_generate(ctx, &ctx->feedback.names, n, ids);
}

GLboolean gl_is_transform_feedback(Context *ctx, GLuint id)
{
    return names_find(&ctx->feedback.names, id) != NULL;
}

void gl_bind_transform_feedback(Context *ctx, GLenum target, GLuint id)
{
    FeedbackState *state = &ctx->feedback;
    REQUIRE(ctx, target == GL_TRANSFORM_FEEDBACK, GL_INVALID_ENUM, "the target must be GL_TRANSFORM_FEEDBACK");
    REQUIRE(ctx, !feedback_is_capturing(state->bound), GL_INVALID_OPERATION, "transform feedback is active");
    FeedbackObject *object = id ? names_find(&state->names, id) : state->unnamed;
    if (!object)
        object = names_adopt(ctx, &state->names, id, false, sizeof *object, destroy_feedback);
    if (object)
        state->bound = object;
}

static void unbind_feedback(Context *ctx, Object *object)
{
    if (&ctx->feedback.bound->object == object)
        ctx->feedback.bound = ctx->feedback.unnamed;
}

void gl_delete_transform_feedbacks(Context *ctx, GLsizei n, const GLuint *ids)
{
    for (GLsizei i = 0; ids && i < n; i++) {
        const FeedbackObject *object = names_find(&ctx->feedback.names, ids[i]);
        REQUIRE(ctx, !object || !object->active, GL_INVALID_OPERATION, "transform feedback %u is active", ids[i]);
    }
    names_delete(ctx, &ctx->feedback.names, n, ids, unbind_feedback);
}

void gl_begin_transform_feedback(Context *ctx, GLenum primitiveMode)
{
    FeedbackObject *object = ctx->feedback.bound;
    Executable *executable = ctx->programs.executable;
    REQUIRE(ctx, primitiveMode == GL_POINTS || primitiveMode == GL_LINES || primitiveMode == GL_TRIANGLES,
            GL_INVALID_ENUM, "the mode must be GL_POINTS, GL_LINES or GL_TRIANGLES");
    REQUIRE(ctx, !object->active, GL_INVALID_OPERATION, "transform feedback is active already");
    REQUIRE(ctx, executable && executable->linked->feedback_varying_count, GL_INVALID_OPERATION,
            "no program that captures varyings is in use");
    for (int i = 0; i < MAX_FEEDBACK_BUFFERS; i++)
        REQUIRE(ctx, object->ranges[i].buffer || !executable->linked->feedback_stride[i], GL_INVALID_OPERATION,
                "no buffer is bound to transform feedback index %d", i);
    object->active = true;
    object->mode = primitiveMode;
    object->executable = object_retain(executable);
    executable->feedback_users++;
    memset(object->written, 0, sizeof object->written);
    ctx->dirty |= DIRTY_RULES;
}

void gl_end_transform_feedback(Context *ctx)
{
    REQUIRE(ctx, ctx->feedback.bound->active, GL_INVALID_OPERATION, "transform feedback is not active");
    deactivate(ctx->feedback.bound);
    ctx->dirty |= DIRTY_RULES;
}

void gl_pause_transform_feedback(Context *ctx)
{
    REQUIRE(ctx, feedback_is_capturing(ctx->feedback.bound), GL_INVALID_OPERATION,
            "transform feedback is not active, or is paused already");
    ctx->feedback.bound->paused = true;
    ctx->dirty |= DIRTY_RULES;
}

void gl_resume_transform_feedback(Context *ctx)
{
    FeedbackObject *object = ctx->feedback.bound;
    REQUIRE(ctx, object->paused, GL_INVALID_OPERATION, "transform feedback is not paused");
    REQUIRE(ctx, object->executable == ctx->programs.executable, GL_INVALID_OPERATION,
            "the program that began the transform feedback is not in use");
    object->paused = false;
    ctx->dirty |= DIRTY_RULES;
}

static uint64_t vertices_captured(Topology topology, uint64_t count)
{
    switch (topology) {
    case TOPOLOGY_POINTS: return count;
    case TOPOLOGY_LINES: return count - count % 2;
    case TOPOLOGY_LINE_LOOP: return count < 2 ? 0 : 2 * count;
    case TOPOLOGY_LINE_STRIP: return count < 2 ? 0 : 2 * (count - 1);
    case TOPOLOGY_TRIANGLES: return count - count % 3;
    default: return count < 3 ? 0 : 3 * (count - 2);
    }
}

/* ES refuses a draw that would not fit. */
static bool es_allows(Context *ctx, const DrawCall *call, const Feedback *feedback)
{
    REQUIRE_OR(false, ctx, !call->index_size, GL_INVALID_OPERATION,
               "OpenGL ES 3.0 cannot draw with indices during transform feedback");
    uint64_t vertices = vertices_captured(call->topology, call->count) * call->instances;
    for (int i = 0; i < MAX_FEEDBACK_BUFFERS; i++)
        REQUIRE_OR(false, ctx, !feedback->stride[i] || vertices <= feedback->room[i].size / feedback->stride[i],
                   GL_INVALID_OPERATION, "transform feedback buffer %d has no room for the draw", i);
    return true;
}

bool feedback_open(Context *ctx, const DrawCall *call, Feedback *feedback)
{
    const FeedbackObject *object = ctx->feedback.bound;
    for (int i = 0; i < MAX_FEEDBACK_BUFFERS; i++) {
        Buffer *buffer = feedback->stride[i] ? object->ranges[i].buffer : NULL;
        feedback->room[i] = (StorageRange){0};
        if (!buffer)
            continue;
        REQUIRE_OR(false, ctx, !buffer->mapped, GL_INVALID_OPERATION, "transform feedback buffer %d is mapped", i);
        StorageRange whole = buffer_range_storage(&object->ranges[i]);
        uint32_t written = MIN(object->written[i], whole.size);
        feedback->room[i] = (StorageRange){whole.storage, whole.offset + written, whole.size - written};
        buffer->defined = buffer->size;
    }
    return !is_es(ctx) || es_allows(ctx, call, feedback);
}

void feedback_close(Context *ctx, const Feedback *feedback)
{
    FeedbackObject *object = ctx->feedback.bound;
    for (int i = 0; i < MAX_FEEDBACK_BUFFERS; i++)
        if (feedback->room[i].storage)
            object->written[i] = feedback->room[i].offset - (uint32_t)object->ranges[i].offset;
}

static void *locate_status(Context *ctx, GLenum name, GLuint index, StateValues *scratch)
{
    (void)index, (void)scratch;
    return name == GL_TRANSFORM_FEEDBACK_ACTIVE ? &ctx->feedback.bound->active : &ctx->feedback.bound->paused;
}

static const StateRow rows[] = {
    {GL_TRANSFORM_FEEDBACK_BINDING, FIELD(STATE_NAME, 1, API_ES, feedback.bound)},
    {GL_TRANSFORM_FEEDBACK_ACTIVE, LOCATED(STATE_BOOL, 1, API_ES, locate_status)},
    {GL_TRANSFORM_FEEDBACK_PAUSED, LOCATED(STATE_BOOL, 1, API_ES, locate_status)},
};

STATE_TABLE(feedback_state_table, rows);
