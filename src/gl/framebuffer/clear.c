/* glClear and glClearBuffer* (GL 3.3, 4.2.3). */
#include "gl/framebuffer/framebuffer_object.h"

enum { EVERY_DRAW_BUFFER = -1 };

void gl_clear_color(Context *ctx, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha)
{
    memcpy(ctx->framebuffers.clear_color, (float[]){red, green, blue, alpha}, sizeof ctx->framebuffers.clear_color);
}

void gl_clear_color_iui_ext(Context *ctx, GLuint red, GLuint green, GLuint blue, GLuint alpha)
{
    memcpy(ctx->framebuffers.clear_color, (GLuint[]){red, green, blue, alpha}, sizeof ctx->framebuffers.clear_color);
}

void gl_clear_color_ii_ext(Context *ctx, GLint red, GLint green, GLint blue, GLint alpha)
{
    gl_clear_color_iui_ext(ctx, red, green, blue, alpha);
}

void gl_clear_depthf(Context *ctx, GLfloat d)
{
    ctx->framebuffers.clear_depth = clamp_unit(d);
}

void gl_clear_depth(Context *ctx, GLdouble depth)
{
    gl_clear_depthf(ctx, (float)depth);
}

void gl_clear_stencil(Context *ctx, GLint s)
{
    ctx->framebuffers.clear_stencil = s;
}

/* Draws reach only the layers that every attachment has, but a clear reaches all that each one has (4.4.7). */
static void clear_further_layers(Context *ctx, Target target, const Clear *clear)
{
    for (;;) {
        uint32_t fewest = UINT32_MAX;
        for (unsigned point = 0; point < POINT_COUNT; point++) {
            ImageSlice *slice = target_slice(&target, point);
            uint32_t layer = slice->layer + target.layers,
                     depth = slice->image ? slice->image->level[slice->level].depth : 0;
            *slice = layer < depth ? (ImageSlice){slice->image, slice->level, layer} : (ImageSlice){0};
            fewest = slice->image ? MIN(fewest, depth - layer) : fewest;
        }
        if (fewest == UINT32_MAX)
            return;
        target.layers = fewest;
        renderer_clear(ctx->renderer, &target, clear);
    }
}

static bool framebuffer_is_layered(const Framebuffer *framebuffer)
{
    bool layered = false;
    for (unsigned point = 0; point < POINT_COUNT; point++)
        layered |= framebuffer->attachments[point].layered;
    return layered;
}

/* `color` is four floats or integers, and is only read for GL_COLOR_BUFFER_BIT. */
static void clear_buffers(Context *ctx, GLbitfield buffers, GLint draw_buffer, const void *color, float depth,
                          GLint stencil)
{
    Target target;
    if (!framebuffer_current_target(ctx, &target) || ctx->primitive.discard || ctx->legacy.render.mode > GL_RENDER ||
        !condition_allows_rendering(ctx))
        return;
    Clear clear = {.area = rect_intersection(scissor_rect(ctx), target_area(&target)),
                   .clears_depth = buffers & GL_DEPTH_BUFFER_BIT && ctx->depth.write && target.depth.image,
                   .depth = clamp_unit(depth),
                   .stencil = stencil};
    if (buffers & GL_STENCIL_BUFFER_BIT && target.stencil.image)
        clear.stencil_mask = ctx->stencil.side[FACE_FRONT].write_mask;
    for (int i = 0; buffers & GL_COLOR_BUFFER_BIT && i < MAX_COLOR_TARGETS; i++) {
        /* The second target of GL_FRONT_AND_BACK still belongs to draw buffer 0. */
        int owner = ctx->framebuffers.draw->draw_buffers[i] == GL_NONE ? 0 : i;
        if (target.color[i].image && (draw_buffer == EVERY_DRAW_BUFFER || draw_buffer == owner)) {
            clear.color_mask[i] = color_mask_bits(ctx, owner);
            memcpy(clear.color[i], color, sizeof clear.color[i]);
        }
    }
    if (rect_is_empty(clear.area))
        return;
    renderer_clear(ctx->renderer, &target, &clear);
    OBSERVE(ctx, clear, &target, &clear, buffers);
    if (framebuffer_is_layered(ctx->framebuffers.draw))
        clear_further_layers(ctx, target, &clear);
}

void gl_clear(Context *ctx, GLbitfield mask)
{
    const FramebufferState *state = &ctx->framebuffers;
    GLbitfield known = ASPECT_COLOR | ASPECT_DEPTH_STENCIL | (ctx->api == API_COMPAT ? GL_ACCUM_BUFFER_BIT : 0);
    REQUIRE(ctx, !(mask & ~known), GL_INVALID_VALUE, "the mask has bits that name no buffer");
    clear_buffers(ctx, mask, EVERY_DRAW_BUFFER, state->clear_color, state->clear_depth, state->clear_stencil);
    if (mask & GL_ACCUM_BUFFER_BIT)
        accumulation_clear(ctx);
}

/* The aspects that a glClearBuffer* call names, if they are among those that it can clear; else 0, with an error. */
static Aspects named_aspects(Context *ctx, GLenum buffer, GLint draw_buffer, Aspects first_choice,
                             Aspects second_choice)
{
    static const Aspects by_name[] = {ASPECT_COLOR, ASPECT_DEPTH, ASPECT_STENCIL};
    Aspects aspects = buffer - GL_COLOR < COUNT(by_name) ? by_name[buffer - GL_COLOR]
                      : buffer == GL_DEPTH_STENCIL       ? ASPECT_DEPTH_STENCIL
                                                         : 0;
    REQUIRE_OR(0, ctx, aspects == first_choice || aspects == second_choice, GL_INVALID_ENUM,
               "this call cannot clear %s", enum_name(buffer));
    REQUIRE_OR(0, ctx, draw_buffer >= 0 && draw_buffer < (aspects == ASPECT_COLOR ? MAX_COLOR_TARGETS : 1),
               GL_INVALID_VALUE, "%s has no draw buffer %d", enum_name(buffer), draw_buffer);
    return aspects;
}

void gl_clear_bufferfv(Context *ctx, GLenum buffer, GLint drawbuffer, const GLfloat *value)
{
    Aspects aspects = named_aspects(ctx, buffer, drawbuffer, ASPECT_COLOR, ASPECT_DEPTH);
    if (aspects)
        clear_buffers(ctx, aspects, drawbuffer, value, *value, 0);
}

void gl_clear_bufferiv(Context *ctx, GLenum buffer, GLint drawbuffer, const GLint *value)
{
    Aspects aspects = named_aspects(ctx, buffer, drawbuffer, ASPECT_COLOR, ASPECT_STENCIL);
    if (aspects)
        clear_buffers(ctx, aspects, drawbuffer, value, 0, *value);
}

void gl_clear_bufferuiv(Context *ctx, GLenum buffer, GLint drawbuffer, const GLuint *value)
{
    if (named_aspects(ctx, buffer, drawbuffer, ASPECT_COLOR, ASPECT_COLOR))
        clear_buffers(ctx, ASPECT_COLOR, drawbuffer, value, 0, 0);
}

void gl_clear_bufferfi(Context *ctx, GLenum buffer, GLint drawbuffer, GLfloat depth, GLint stencil)
{
    if (named_aspects(ctx, buffer, drawbuffer, ASPECT_DEPTH_STENCIL, ASPECT_DEPTH_STENCIL))
        clear_buffers(ctx, ASPECT_DEPTH_STENCIL, drawbuffer, NULL, depth, stencil);
}
