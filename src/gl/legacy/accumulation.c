/* The accumulation buffer (GL 3.3 compatibility, 4.2.4). Only the default framebuffer has one. It is floats, it belongs
 * to the context, and it costs nothing until it is used. */
#include <stdlib.h>

#include "gl/framebuffer/framebuffer_object.h"
#include "gl/legacy/legacy.h"

static bool has_buffer(const Context *ctx)
{
    return framebuffer_is_default(ctx->framebuffers.draw) && ctx->draw_drawable;
}

/* The part of the buffer that an operation changes. Empty if there is nothing to do, or after an error. */
static Rect open_buffer(Context *ctx, Target *target)
{
    Accumulation *buffer = &ctx->legacy.accumulation;
    if (!framebuffer_current_target(ctx, target) || ctx->primitive.discard || !condition_allows_rendering(ctx) ||
        ctx->legacy.render.mode != GL_RENDER)
        return (Rect){0};
    if (!buffer->pixels || buffer->width != target->width || buffer->height != target->height) {
        free(buffer->pixels);
        buffer->width = target->width;
        buffer->height = target->height;
        buffer->pixels = calloc((size_t)target->width * target->height + 1, sizeof(Vec4));
        REQUIRE_MEMORY_OR((Rect){0}, ctx, buffer->pixels);
    }
    return rect_intersection(scissor_rect(ctx), target_area(target));
}

/* Each pixel becomes `kept` times itself, plus `added`, or else `weight` times its own of `colors`. */
static void update(Context *ctx, Rect area, float kept, Vec4 added, float weight, const Vec4 *colors)
{
    const Accumulation *buffer = &ctx->legacy.accumulation;
    for (int32_t y = area.y0; y < area.y1; y++) {
        Vec4 *row = buffer->pixels + (size_t)y * buffer->width;
        for (int32_t x = area.x0; x < area.x1; x++) {
            if (colors)
                added = *colors++ * weight;
            if (kept == 0) /* even if it was infinite */
                row[x] = added;
            else
                row[x] = row[x] * kept + added;
        }
    }
}

void gl_clear_accum(Context *ctx, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha)
{
    Vec4 color = {red, green, blue, alpha};
    ctx->legacy.accumulation.clear = vector_clamp_unit(color) - vector_clamp_unit(-color);
}

void accumulation_clear(Context *ctx)
{
    Target target;
    if (has_buffer(ctx))
        update(ctx, open_buffer(ctx, &target), 0, ctx->legacy.accumulation.clear, 0, NULL);
}

static bool take_colors(Context *ctx, Rect area, const Pixels *scratch, float kept, float weight)
{
    TextureImage source;
    if (!framebuffer_read_image(ctx, ASPECT_COLOR, &source))
        return true;
    ImageView view = texture_image_view(&source, PLANE_MAIN, 0);
    if (!transfer_read(ctx->renderer, &view, area, scratch, 0))
        return false;
    update(ctx, area, kept, (Vec4){0}, weight, (const Vec4 *)scratch->first);
    return true;
}

static bool return_colors(Context *ctx, const ImageView *to, Rect area, const Pixels *scratch, float weight)
{
    const Accumulation *buffer = &ctx->legacy.accumulation;
    if (!transfer_read(ctx->renderer, to, area, scratch, 0))
        return false;
    Vec4 *color = (Vec4 *)scratch->first;
    unsigned mask = color_mask_bits(ctx, 0);
    for (int32_t y = area.y0; y < area.y1; y++)
        for (int32_t x = area.x0; x < area.x1; x++, color++)
            FOR_EACH_BIT (i, mask)
                (*color)[i] = buffer->pixels[(size_t)y * buffer->width + x][i] * weight;
    return transfer_upload(ctx->renderer, scratch, to, area, 0);
}

static void exchange_colors(Context *ctx, const Target *target, Rect area, GLenum op, float value)
{
    size_t stride = (area.x1 - area.x0) * sizeof(Vec4);
    Pixels scratch = {format_plain(ENCODING_FLOAT, 4, 32), malloc(stride * (area.y1 - area.y0)), (ptrdiff_t)stride};
    bool done = scratch.first && (op == GL_RETURN || take_colors(ctx, area, &scratch, op == GL_ACCUM, value));
    for (int i = 0; done && op == GL_RETURN && i < MAX_COLOR_TARGETS; i++)
        if (target->color[i].image)
            done = return_colors(ctx, &(ImageView){target->color[i], format_without_srgb(target->color_format[i])},
                                 area, &scratch, value);
    free(scratch.first);
    REQUIRE_MEMORY(ctx, done);
}

void gl_accum(Context *ctx, GLenum op, GLfloat value)
{
    REQUIRE(ctx, op >= GL_ACCUM && op <= GL_ADD, GL_INVALID_ENUM, "%s is not an accumulation", enum_name(op));
    REQUIRE(ctx, has_buffer(ctx), GL_INVALID_OPERATION, "only the default framebuffer has an accumulation buffer");
    REQUIRE(ctx, framebuffer_is_default(ctx->framebuffers.read) && ctx->read_drawable == ctx->draw_drawable,
            GL_INVALID_OPERATION, "the read and draw framebuffers differ");
    Target target;
    Rect area = open_buffer(ctx, &target);
    if (rect_is_empty(area))
        return;
    if (op == GL_ADD)
        update(ctx, area, 1, (Vec4){value, value, value, value}, 0, NULL);
    else if (op == GL_MULT)
        update(ctx, area, value, (Vec4){0}, 0, NULL);
    else
        exchange_colors(ctx, &target, area, op, value);
}

static void *locate_bits(Context *ctx, GLenum name, GLuint index, StateValues *scratch)
{
    (void)name, (void)index;
    scratch->ints[0] = has_buffer(ctx) ? ACCUMULATION_BITS : 0;
    return scratch->ints;
}

static const StateRow rows[] = {
    {GL_ACCUM_CLEAR_VALUE, LEGACY(STATE_UNIT, 4, accumulation.clear), .groups = GL_ACCUM_BUFFER_BIT},
    {GL_ACCUM_RED_BITS, LEGACY_LOCATED(STATE_INT, 1, locate_bits)},
    {GL_ACCUM_GREEN_BITS, LEGACY_LOCATED(STATE_INT, 1, locate_bits)},
    {GL_ACCUM_BLUE_BITS, LEGACY_LOCATED(STATE_INT, 1, locate_bits)},
    {GL_ACCUM_ALPHA_BITS, LEGACY_LOCATED(STATE_INT, 1, locate_bits)},
};

STATE_TABLE(accumulation_state_table, rows);
