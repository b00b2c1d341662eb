/* The draw calls (GL 3.3 section 2.8.3). */
#include "gl/context.h"

/* Whether the state allows a draw in this mode. The plan is then up to date. */
ALWAYS_INLINE bool prepare(Context *ctx, GLenum mode)
{
    if (UNLIKELY(ctx->dirty & ~ctx->plan.harmless || mode >= TOPOLOGY_COUNT || !(ctx->plan.modes >> mode & 1)))
        return require_mode(ctx, mode);
    ctx->plan.changes |= ctx->dirty ? CHANGED_UNIFORMS : 0;
    ctx->dirty = 0;
    return draw_plan_confirm(ctx);
}

ALWAYS_INLINE void submit(Context *ctx, const DrawCall *call)
{
    DrawPlan *plan = &ctx->plan;
    Feedback *feedback = plan->state.feedback;
    if (UNLIKELY(feedback) && !feedback_open(ctx, call, feedback))
        return;
    if (UNLIKELY(!plan->renders || !call->count || !call->instances)) {
        OBSERVE(ctx, idle_draw, call);
        return;
    }
    if (UNLIKELY(plan->client_arrays) && !client_arrays_copy(ctx, call))
        return;
    if (UNLIKELY(plan->captures)) {
        render_mode_draw(ctx, call);
        return;
    }
    if (UNLIKELY(ctx->explainer))
        observe_draw(ctx, call);
    else
        renderer_draw(ctx->renderer, &plan->state, plan->changes, call);
    plan->changes = 0;
    if (UNLIKELY(feedback)) {
        feedback_close(ctx, feedback);
        plan->changes = CHANGED_PIPELINE;
    }
}

void draw_submit(Context *ctx, const DrawCall *call)
{
    submit(ctx, call);
}

void draw_arrays(Context *ctx, GLenum mode, GLint first, GLsizei count, GLsizei instances)
{
    REQUIRE(ctx, (first | count | instances) >= 0, GL_INVALID_VALUE, "the first vertex or a count is negative");
    if (prepare(ctx, mode))
        submit(ctx, &(DrawCall){.topology = (Topology)mode, .first = first, .count = count, .instances = instances});
}

/* Fills in where the call's indices are. With none to read, its count becomes 0. False after an error. */
ALWAYS_INLINE bool find_indices(Context *ctx, const void *indices, DrawCall *call)
{
    const Buffer *buffer = ctx->arrays.bound->elements;
    if (LIKELY(buffer)) {
        REQUIRE_OR(false, ctx, !buffer->mapped, GL_INVALID_OPERATION, "the element array buffer is mapped");
        call->indices = buffer->storage;
        call->first = (uint32_t)(uintptr_t)indices;
        call->count = (uintptr_t)indices < (size_t)buffer->size ? call->count : 0;
    } else if (indices && call->count) {
        size_t size = (size_t)call->count * call->index_size;
        uint8_t *copy = stream_take(&ctx->plan.indices, size, &call->first);
        REQUIRE_MEMORY_OR(false, ctx, copy);
        memcpy(copy, indices, size);
        call->indices = ctx->plan.indices.storage;
    } else {
        REQUIRE_OR(false, ctx, ctx->api != API_CORE, GL_INVALID_OPERATION, "no element array buffer is bound");
        call->count = 0;
    }
    return true;
}

void draw_elements(Context *ctx, GLenum mode, GLsizei count, GLenum type, const void *indices, GLsizei instances,
                   GLint base_vertex)
{
    unsigned index_size = index_size_of(type);
    REQUIRE(ctx, (count | instances) >= 0, GL_INVALID_VALUE, "a count is negative");
    REQUIRE(ctx, index_size, GL_INVALID_ENUM, "%s is not a type of index", enum_name(type));
    const PrimitiveState *primitive = &ctx->primitive;
    uint32_t largest = UINT32_MAX >> (32 - 8 * index_size);
    DrawCall call = {
        .topology = (Topology)mode,
        .count = count,
        .instances = instances,
        .base_vertex = base_vertex,
        .index_size = index_size,
        .restarts = primitive->restart_fixed_index || (primitive->restart && primitive->restart_index <= largest),
        .restart_index = primitive->restart_fixed_index ? largest : primitive->restart_index,
    };
    if (prepare(ctx, mode) && find_indices(ctx, indices, &call))
        submit(ctx, &call);
}

/* The range is only a hint, and programs get it wrong. */
void gl_draw_range_elements_base_vertex(Context *ctx, GLenum mode, GLuint start, GLuint end, GLsizei count, GLenum type,
                                        const void *indices, GLint basevertex)
{
    REQUIRE(ctx, start <= end, GL_INVALID_VALUE, "the range ends before it starts");
    draw_elements(ctx, mode, count, type, indices, 1, basevertex);
}

/* A multiple draw with an error draws nothing. */
static bool check_counts(Context *ctx, GLenum mode, const GLsizei *counts, const void *starts, GLsizei draws)
{
    REQUIRE_OR(false, ctx, draws >= 0, GL_INVALID_VALUE, "the number of draws is negative");
    REQUIRE_OR(false, ctx, !draws || (counts && starts), GL_INVALID_VALUE, "a list is NULL");
    for (GLsizei i = 0; i < draws; i++)
        REQUIRE_OR(false, ctx, counts[i] >= 0, GL_INVALID_VALUE, "count %d is negative", i);
    return prepare(ctx, mode);
}

void gl_multi_draw_arrays(Context *ctx, GLenum mode, const GLint *first, const GLsizei *count, GLsizei drawcount)
{
    if (!check_counts(ctx, mode, count, first, drawcount))
        return;
    for (GLsizei i = 0; i < drawcount; i++)
        REQUIRE(ctx, first[i] >= 0, GL_INVALID_VALUE, "first vertex %d is negative", i);
    for (GLsizei i = 0; i < drawcount; i++)
        draw_arrays(ctx, mode, first[i], count[i], 1);
}

void gl_multi_draw_elements_base_vertex(Context *ctx, GLenum mode, const GLsizei *count, GLenum type,
                                        const void *const *indices, GLsizei drawcount, const GLint *basevertex)
{
    REQUIRE(ctx, index_size_of(type), GL_INVALID_ENUM, "%s is not a type of index", enum_name(type));
    if (check_counts(ctx, mode, count, (const void *)indices, drawcount))
        for (GLsizei i = 0; i < drawcount; i++)
            draw_elements(ctx, mode, count[i], type, indices[i], 1, basevertex ? basevertex[i] : 0);
}
