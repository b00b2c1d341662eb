/* Deriving the plan of a draw from the context, and checking the rules that do not depend on the call. */
#include "gl/context.h"

enum {
    POINT_MODES = 1 << GL_POINTS,
    LINE_MODES = 1 << GL_LINES | 1 << GL_LINE_LOOP | 1 << GL_LINE_STRIP,
    TRIANGLE_MODES = 1 << GL_TRIANGLES | 1 << GL_TRIANGLE_STRIP | 1 << GL_TRIANGLE_FAN,
    POLYGON_MODES = 1 << GL_QUADS | 1 << GL_QUAD_STRIP | 1 << GL_POLYGON,
    ADJACENT_LINE_MODES = 1 << GL_LINES_ADJACENCY | 1 << GL_LINE_STRIP_ADJACENCY,
    ADJACENT_TRIANGLE_MODES = 1 << GL_TRIANGLES_ADJACENCY | 1 << GL_TRIANGLE_STRIP_ADJACENCY,
};

static uint32_t modes_of_api(const Context *ctx)
{
    return POINT_MODES | LINE_MODES | TRIANGLE_MODES | (ctx->api == API_COMPAT ? POLYGON_MODES : 0) |
           (is_es(ctx) ? 0 : ADJACENT_LINE_MODES | ADJACENT_TRIANGLE_MODES);
}

static const Shader *geometry_shader(const DrawPlan *plan)
{
    return plan->executable ? plan->executable->linked->stages[STAGE_GEOMETRY].shader : NULL;
}

/* GL 3.3 section 2.12.1. */
static uint32_t modes_of_geometry_shader(const DrawPlan *plan)
{
    if (!geometry_shader(plan))
        return UINT32_MAX;
    switch (plan->executable->linked->geometry_input) {
    case TOPOLOGY_POINTS: return POINT_MODES;
    case TOPOLOGY_LINES: return LINE_MODES;
    case TOPOLOGY_TRIANGLES: return TRIANGLE_MODES;
    case TOPOLOGY_LINES_ADJACENCY: return ADJACENT_LINE_MODES;
    default: return ADJACENT_TRIANGLE_MODES;
    }
}

/* Bitmaps, pixel rectangles, the raster position and selection are not captured. */
static bool feedback_applies(const Context *ctx)
{
    return feedback_is_capturing(ctx->feedback.bound) && ctx->legacy.purpose == FOR_PRIMITIVES && !ctx->plan.captures;
}

/* GL 3.3 table 2.10. ES 3.0 allows only the mode itself, but programs rely on this rule, which ES 3.2 has too. */
static uint32_t modes_of_feedback(const Context *ctx)
{
    const FeedbackObject *object = ctx->feedback.bound;
    if (!feedback_applies(ctx))
        return UINT32_MAX;
    uint32_t modes = object->mode == GL_POINTS  ? POINT_MODES
                     : object->mode == GL_LINES ? LINE_MODES | ADJACENT_LINE_MODES
                                                : TRIANGLE_MODES | POLYGON_MODES | ADJACENT_TRIANGLE_MODES;
    const Shader *geometry = geometry_shader(&ctx->plan);
    if (geometry)
        return modes >> shader_info(geometry)->output_topology & 1 ? UINT32_MAX : 0;
    return modes;
}

static bool plan_program(Context *ctx, DrawPlan *plan)
{
    Executable *executable = ctx->api == API_COMPAT ? plan->executable : ctx->programs.executable;
    plan->executable = executable && executable->code ? executable : NULL;
    plan->state.program = plan->executable ? executable->code : NULL;
    plan->state.uniforms = plan->executable ? executable->store : NULL;
    return true;
}

static unsigned sampler_count(const DrawPlan *plan, Stage stage)
{
    const Shader *shader = plan->executable ? plan->executable->linked->stages[stage].shader : NULL;
    return shader ? shader_info(shader)->sampler_count : 0;
}

static void release_textures(DrawPlan *plan, Stage stage, unsigned kept)
{
    for (unsigned i = kept; i < plan->textures_held[stage]; i++) {
        image_release(plan->state.bindings[stage].textures[i].image);
        plan->state.bindings[stage].textures[i].image = NULL;
    }
    plan->textures_held[stage] = kept;
}

static bool plan_textures(Context *ctx, DrawPlan *plan)
{
    unsigned total = 0;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        unsigned count = sampler_count(plan, stage);
        release_textures(plan, stage, count);
        for (unsigned i = 0; i < count; i++, total++) {
            const GlslSampler *sampler = &plan->executable->linked->stages[stage].samplers[i];
            TextureBinding *binding = &plan->state.bindings[stage].textures[i];
            TextureFault fault = texture_unit_binding(ctx, sampler_unit(plan->executable, sampler), sampler->target,
                                                      sampler->type, sampler->shadow, binding);
            REQUIRE_MEMORY_OR(false, ctx, fault != TEXTURE_OUT_OF_MEMORY);
            if (sampler->wants_first_word && binding->sampler.compares)
                binding->format.swizzle[0] = 0;
        }
    }
    int unit = total > 1 ? executable_unit_in_conflict(plan->executable) : -1;
    REQUIRE_OR(false, ctx, unit < 0, GL_INVALID_OPERATION, "samplers of different types use texture unit %d", unit);
    return true;
}

static bool plan_blocks(Context *ctx, DrawPlan *plan)
{
    for (Stage stage = 0; plan->executable && stage < STAGE_COUNT; stage++) {
        const GlslStage *linked = &plan->executable->linked->stages[stage];
        for (unsigned i = 0; linked->shader && i < shader_info(linked->shader)->block_count; i++) {
            GLuint binding = plan->executable->block_bindings[linked->blocks[i]];
            plan->state.bindings[stage].blocks[i] = buffer_range_storage(&ctx->buffers.uniform_ranges[binding]);
        }
    }
    return true;
}

static bool plan_target(Context *ctx, DrawPlan *plan)
{
    const Target *target = framebuffer_draw_target(ctx);
    if (target)
        plan->state.target = *target;
    return target;
}

static bool plan_raster(Context *ctx, DrawPlan *plan)
{
    derive_raster_state(ctx, &plan->state.target, &plan->state.raster);
    if (ctx->api == API_COMPAT)
        legacy_amend_raster(ctx, &plan->state.raster);
    return true;
}

static bool plan_depth_range(Context *ctx, DrawPlan *plan)
{
    const float *range = ctx->view.depth_range, values[] = {range[0], range[1], range[1] - range[0]};
    for (size_t i = 0; plan->executable && i < COUNT(values); i++)
        if (plan->executable->depth_range[i])
            memcpy(plan->executable->depth_range[i], &values[i], sizeof(float));
    return true;
}

static bool plan_fragment(Context *ctx, DrawPlan *plan)
{
    DrawState *state = &plan->state;
    for (unsigned i = GLSL_MAX_DUAL_SOURCE_DRAW_BUFFERS; i < MAX_COLOR_TARGETS; i++)
        REQUIRE_OR(false, ctx, !state->target.color[i].image || !blends_two_sources(ctx, i), GL_INVALID_OPERATION,
                   "blending with two sources allows only one draw buffer");
    derive_fragment_state(ctx, &state->target, &state->fragment, &state->constants);
    if (ctx->api == API_COMPAT)
        legacy_amend_fragment(ctx, &state->fragment, &state->constants);
    return true;
}

static void plan_feedback(const GlslProgram *linked, Feedback *feedback)
{
    memcpy(feedback->stride, linked->feedback_stride, sizeof feedback->stride);
    feedback->word_count = MIN(linked->feedback_word_count, COUNT(feedback->words));
    for (uint32_t i = 0; i < feedback->word_count; i++) {
        const GlslFeedbackWord *word = &linked->feedback_words[i];
        feedback->words[i] = (struct FeedbackWord){word->slot, word->offset, word->buffer};
    }
}

static bool plan_rules(Context *ctx, DrawPlan *plan)
{
    plan->modes = modes_of_api(ctx) & modes_of_geometry_shader(plan) & modes_of_feedback(ctx);
    plan->renders = plan->executable && condition_allows_rendering(ctx);
    Query *occlusion = ctx->queries.active[COUNTER_SAMPLES];
    plan->state.samples_passed = occlusion ? &occlusion->count : NULL;
    plan->state.feedback = plan->executable && feedback_applies(ctx) ? &plan->feedback : NULL;
    if (plan->state.feedback)
        plan_feedback(plan->executable->linked, &plan->feedback);
    return true;
}

static void plan_constant(const Context *ctx, DrawPlan *plan, unsigned index)
{
    Attribute *attribute = &plan->state.attributes[index];
    *attribute = (Attribute){0};
    memcpy(attribute->constant, ctx->arrays.current[index].words, sizeof attribute->constant);
}

void draw_plan_constant_arrays(Context *ctx)
{
    DrawPlan *plan = &ctx->plan;
    FOR_EACH_BIT (i, plan->executable->attributes_read)
        plan_constant(ctx, plan, i);
    plan->client_arrays = 0;
    plan->changes |= CHANGED_ATTRIBUTES;
    ctx->dirty |= DIRTY_ARRAYS;
}

/* An array that is enabled but has no data acts as if it were not. */
static bool plan_arrays(Context *ctx, DrawPlan *plan)
{
    const VertexArray *bound = require_vertex_array(ctx);
    if (!bound)
        return false;
    uint32_t read = plan->executable ? plan->executable->attributes_read : 0;
    uint32_t in_client_memory = bound->enabled & bound->in_client_memory;
    plan->client_arrays = read & ((in_client_memory & ~1U) | (in_client_memory >> array_feeding(bound, 0) & 1));
    FOR_EACH_BIT (i, read | bound->enabled) {
        const AttributeArray *array = &bound->arrays[array_feeding(bound, i)];
        const Buffer *buffer = bound->enabled >> array_feeding(bound, i) & 1 ? array->buffer : NULL;
        REQUIRE_OR(false, ctx, !buffer || !buffer->mapped, GL_INVALID_OPERATION, "the buffer of array %u is mapped", i);
        Attribute *attribute = &plan->state.attributes[i];
        if ((buffer && buffer->storage) || plan->client_arrays >> i & 1) {
            *attribute = (Attribute){.format = array->format,
                                     .storage = buffer ? buffer->storage : NULL,
                                     .offset = (int64_t)MIN((uintptr_t)array->layout.pointer, INT32_MAX),
                                     .stride = array->step,
                                     .divisor = array->divisor};
        } else {
            plan_constant(ctx, plan, i);
        }
    }
    return true;
}

/* In the order in which they depend on each other. Textures come before the target, whose images they can move. */
static const struct PlanPart {
    unsigned stale_after; /* Dirty bits */
    unsigned changes;     /* DrawChange bits; 0 for the parts that only the compatibility profile has */
    bool (*derive)(Context *ctx, DrawPlan *plan);
} parts[] = {
    {DIRTY_ALL, 0, variant_plan},
    {DIRTY_PROGRAM, CHANGED_ALL, plan_program},
    {DIRTY_PROGRAM | DIRTY_TEXTURES, CHANGED_BINDINGS, plan_textures},
    {DIRTY_PROGRAM | DIRTY_BLOCKS, CHANGED_BINDINGS, plan_blocks},
    {DIRTY_TARGET, CHANGED_PIPELINE, plan_target},
    {DIRTY_TARGET | DIRTY_RASTER, CHANGED_PIPELINE, plan_raster},
    {DIRTY_PROGRAM | DIRTY_RASTER, CHANGED_UNIFORMS, plan_depth_range},
    {DIRTY_TARGET | DIRTY_FRAGMENT, CHANGED_PIPELINE, plan_fragment},
    {DIRTY_PROGRAM | DIRTY_RULES, CHANGED_PIPELINE, plan_rules},
    {DIRTY_PROGRAM | DIRTY_ARRAYS, CHANGED_ATTRIBUTES, plan_arrays},
    {DIRTY_ALL, 0, variant_plan_builtins},
};

static bool update_plan(Context *ctx)
{
    DrawPlan *plan = &ctx->plan;
    if (ctx->dirty & DIRTY_UNIFORMS)
        plan->changes |= CHANGED_UNIFORMS;
#pragma GCC unroll 16
    for (size_t i = 0; i < COUNT(parts); i++) {
        if (ctx->dirty & parts[i].stale_after && (parts[i].changes || ctx->api == API_COMPAT)) {
            plan->changes |= parts[i].changes;
            if (!parts[i].derive(ctx, plan))
                return false;
        }
    }
    ctx->dirty = 0;
    return true;
}

#ifndef NDEBUG
/* Mixes in the members from `first` to `last`, which have no padding between them: padding may hold anything. */
#define MIX_MEMBERS(hash, first, last)                                                                                 \
    ((hash) = hash_mix(hash, hash_bytes(&(first), (const char *)(&(last) + 1) - (const char *)&(first))))

/* A hash of what a draw reads of the plan. */
static uint64_t digest(const DrawPlan *plan)
{
    const DrawState *state = &plan->state;
    const Executable *executable = plan->executable;
    uint64_t hash = 0;
    MIX_MEMBERS(hash, plan->modes, plan->captures);
    MIX_MEMBERS(hash, state->program, state->raster.clamp_vertex_colors);
    MIX_MEMBERS(hash, state->fragment, state->feedback);
    if (!executable)
        return hash;
    FOR_EACH_BIT (i, executable->attributes_read & ~plan->client_arrays) {
        const Attribute *attribute = &state->attributes[i];
        MIX_MEMBERS(hash, attribute->format, attribute->format);
        MIX_MEMBERS(hash, attribute->storage, attribute->constant);
    }
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        const StageBindings *bindings = &state->bindings[stage];
        MIX_MEMBERS(hash, bindings->blocks, bindings->blocks);
        for (unsigned i = 0; i < plan->textures_held[stage]; i++) {
            const TextureBinding *texture = &bindings->textures[i]; /* that of a buffer has a new Image each time */
            hash = hash_mix(hash, texture->image ? (uintptr_t)texture->image->storage : 0);
            MIX_MEMBERS(hash, texture->format, texture->sampler.compare);
            MIX_MEMBERS(hash, texture->sampler.min_lod, texture->sampler.border);
        }
    }
    return hash_mix(hash, hash_bytes(executable->store, executable->linked->store_size));
}

bool draw_plan_confirm(Context *ctx)
{
    if (ctx->legacy.purpose != FOR_PRIMITIVES) /* a pixel rectangle puts its own image into the plan */
        return true;
    uint64_t cached = digest(&ctx->plan);
    unsigned changes = ctx->plan.changes;
    ctx->dirty = DIRTY_ALL;
    if (!update_plan(ctx))
        return false;
    assert(digest(&ctx->plan) == cached);
    ctx->plan.changes = changes;
    return true;
}
#endif

bool draw_plan_target(Context *ctx)
{
    return !(ctx->dirty & DIRTY_TARGET) || plan_target(ctx, &ctx->plan);
}

bool require_mode(Context *ctx, GLenum mode)
{
    REQUIRE_OR(false, ctx, mode < TOPOLOGY_COUNT && modes_of_api(ctx) >> mode & 1, GL_INVALID_ENUM,
               "%#x is not a primitive mode of this API", mode);
    if (ctx->dirty && !update_plan(ctx))
        return false;
    if (LIKELY(ctx->plan.modes >> mode & 1))
        return draw_plan_confirm(ctx);
    REQUIRE_OR(false, ctx, modes_of_geometry_shader(&ctx->plan) >> mode & 1, GL_INVALID_OPERATION,
               "the geometry shader does not take this kind of primitive");
    REQUIRE_OR(false, ctx, modes_of_feedback(ctx) >> mode & 1, GL_INVALID_OPERATION,
               "transform feedback was begun for another kind of primitive");
    return true;
}

void draw_plan_free(Context *ctx)
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        release_textures(&ctx->plan, stage, 0);
    storage_release(ctx->plan.vertices.storage);
    storage_release(ctx->plan.indices.storage);
}
