/* Selection and feedback, which report primitives instead of drawing them (GL 3.3 compatibility, 5.2 and 5.3). */
#include "gl/legacy/legacy.h"

static void report_word(ReportBuffer *buffer, uint32_t word)
{
    if (buffer->used < buffer->size)
        memcpy((uint32_t *)buffer->words + buffer->used, &word, sizeof word);
    buffer->used++;
}

static void report_number(Context *ctx, float number)
{
    report_word(&ctx->legacy.render.feedback, float_bits(number));
}

static void report_vector(Context *ctx, Vec4 vector, int count)
{
    for (int i = 0; i < count; i++)
        report_number(ctx, vector[i]);
}

static void report_vertex(Context *ctx, const ShadedVertex *vertex)
{
    GLenum type = ctx->legacy.render.feedback_type;
    report_vector(ctx, vertex->position, type == GL_2D ? 2 : type == GL_4D_COLOR_TEXTURE ? 4 : 3);
    report_vector(ctx, vertex->color, type >= GL_3D_COLOR ? 4 : 0);
    report_vector(ctx, vertex->coordinates[0], type >= GL_3D_COLOR_TEXTURE ? 4 : 0);
}

static void report_primitive(Context *ctx, const Captured *primitive)
{
    report_number(ctx, primitive->count == 1      ? GL_POINT_TOKEN
                       : primitive->count > 2     ? GL_POLYGON_TOKEN
                       : primitive->starts_figure ? GL_LINE_RESET_TOKEN
                                                  : GL_LINE_TOKEN);
    if (primitive->count > 2)
        report_number(ctx, (float)primitive->count);
    for (unsigned i = 0; i < primitive->count; i++)
        report_vertex(ctx, &primitive->vertices[i]);
}

void render_mode_note_hit(Context *ctx, float depth)
{
    RenderModeState *render = &ctx->legacy.render;
    if (render->mode != GL_SELECT)
        return;
    render->nearest = render->hit ? MIN(render->nearest, depth) : depth;
    render->farthest = render->hit ? MAX(render->farthest, depth) : depth;
    render->hit = true;
}

static void select_primitive(Context *ctx, const Captured *primitive)
{
    for (unsigned i = 0; i < primitive->count; i++)
        render_mode_note_hit(ctx, primitive->vertices[i].position[2]);
}

void render_mode_draw(Context *ctx, const DrawCall *call)
{
    capture_draw(ctx, call, ctx->legacy.render.mode == GL_SELECT ? select_primitive : report_primitive);
}

bool render_mode_report_pixels(Context *ctx, GLenum token)
{
    if (ctx->legacy.render.mode == GL_FEEDBACK) {
        report_number(ctx, (float)token);
        report_vertex(ctx, &ctx->legacy.raster.vertex);
    }
    return ctx->legacy.render.mode != GL_RENDER;
}

void gl_pass_through(Context *ctx, GLfloat token)
{
    if (ctx->legacy.render.mode == GL_FEEDBACK)
        report_vector(ctx, (Vec4){GL_PASS_THROUGH_TOKEN, token}, 2);
}

/* Comes before each change of the name stack. Outside selection, those are ignored. */
static void close_hit(RenderModeState *render)
{
    if (render->hit) {
        report_word(&render->selection, render->name_count);
        report_word(&render->selection, (uint32_t)((double)clamp_unit(render->nearest) * UINT32_MAX + 0.5));
        report_word(&render->selection, (uint32_t)((double)clamp_unit(render->farthest) * UINT32_MAX + 0.5));
        for (GLint i = 0; i < render->name_count; i++)
            report_word(&render->selection, render->names[i]);
        render->hits++;
        render->hit = false;
    }
}

void gl_init_names(Context *ctx)
{
    close_hit(&ctx->legacy.render);
    ctx->legacy.render.name_count = 0;
}

void gl_push_name(Context *ctx, GLuint name)
{
    RenderModeState *render = &ctx->legacy.render;
    if (render->mode != GL_SELECT)
        return;
    REQUIRE(ctx, render->name_count < MAX_NAME_DEPTH, GL_STACK_OVERFLOW, "the name stack is full");
    close_hit(render);
    render->names[render->name_count++] = name;
}

void gl_pop_name(Context *ctx)
{
    RenderModeState *render = &ctx->legacy.render;
    if (render->mode != GL_SELECT)
        return;
    REQUIRE(ctx, render->name_count, GL_STACK_UNDERFLOW, "the name stack is empty");
    close_hit(render);
    render->name_count--;
}

void gl_load_name(Context *ctx, GLuint name)
{
    RenderModeState *render = &ctx->legacy.render;
    if (render->mode != GL_SELECT)
        return;
    REQUIRE(ctx, render->name_count, GL_INVALID_OPERATION, "the name stack is empty");
    close_hit(render);
    render->names[render->name_count - 1] = name;
}

/* False after an error. */
static bool set_buffer(Context *ctx, GLenum mode, ReportBuffer *buffer, GLsizei size, void *words)
{
    REQUIRE_OR(false, ctx, ctx->legacy.render.mode != mode, GL_INVALID_OPERATION, "the buffer is in use");
    REQUIRE_OR(false, ctx, size >= 0 && (words || !size), GL_INVALID_VALUE,
               "the size is negative, or there is no buffer");
    *buffer = (ReportBuffer){.words = words, .size = size};
    return true;
}

void gl_select_buffer(Context *ctx, GLsizei size, GLuint *buffer)
{
    set_buffer(ctx, GL_SELECT, &ctx->legacy.render.selection, size, buffer);
}

void gl_feedback_buffer(Context *ctx, GLsizei size, GLenum type, GLfloat *buffer)
{
    REQUIRE(ctx, type >= GL_2D && type <= GL_4D_COLOR_TEXTURE, GL_INVALID_ENUM, "%s is not a type of feedback",
            enum_name(type));
    if (set_buffer(ctx, GL_FEEDBACK, &ctx->legacy.render.feedback, size, buffer))
        ctx->legacy.render.feedback_type = type;
}

static ReportBuffer *buffer_of(RenderModeState *render, GLenum mode)
{
    return mode == GL_SELECT ? &render->selection : &render->feedback;
}

GLint gl_render_mode(Context *ctx, GLenum mode)
{
    RenderModeState *render = &ctx->legacy.render;
    REQUIRE_OR(0, ctx, mode >= GL_RENDER && mode <= GL_SELECT, GL_INVALID_ENUM, "%s is not a render mode",
               enum_name(mode));
    REQUIRE_OR(0, ctx, mode == GL_RENDER || buffer_of(render, mode)->words, GL_INVALID_OPERATION,
               "%s has not been given a buffer", enum_name(mode));
    gl_init_names(ctx);
    ReportBuffer *buffer = buffer_of(render, render->mode);
    GLint result = buffer->used > buffer->size ? -1 : render->mode == GL_SELECT ? render->hits : (GLint)buffer->used;
    buffer->used = render->hits = 0;
    STATE_SET(ctx, render->mode, mode, DIRTY_VARIANT);
    return result;
}

static const StateRow rows[] = {
    {GL_RENDER_MODE, LEGACY(STATE_ENUM, 1, render.mode)},
    {GL_NAME_STACK_DEPTH, LEGACY(STATE_INT, 1, render.name_count)},
    {GL_MAX_NAME_STACK_DEPTH, CONSTANT(API_COMPAT, MAX_NAME_DEPTH)},
    {GL_SELECTION_BUFFER_POINTER, LEGACY(STATE_POINTER, 1, render.selection.words)},
    {GL_SELECTION_BUFFER_SIZE, LEGACY(STATE_INT, 1, render.selection.size)},
    {GL_FEEDBACK_BUFFER_POINTER, LEGACY(STATE_POINTER, 1, render.feedback.words)},
    {GL_FEEDBACK_BUFFER_SIZE, LEGACY(STATE_INT, 1, render.feedback.size)},
    {GL_FEEDBACK_BUFFER_TYPE, LEGACY(STATE_ENUM, 1, render.feedback_type)},
};

STATE_TABLE(render_mode_state_table, rows);
