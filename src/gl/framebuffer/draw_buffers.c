/* Choosing the buffers that are drawn to and read from (GL 3.3, 4.2.1 and 4.3.1). */
#include "gl/framebuffer/framebuffer_object.h"

/* Sets of colour buffers: the default framebuffer's, one bit for those that no surface has, then the attachments. */
enum { FRONT = 1 << POINT_FRONT, BACK = 1 << POINT_BACK, ABSENT = 4, ATTACHMENT_SHIFT = 3, UNKNOWN = -1 };

static int desktop_buffers_named(const Context *ctx, GLenum name)
{
    switch (name) {
    case GL_FRONT_LEFT: return FRONT;
    case GL_BACK_LEFT: return BACK;
    case GL_FRONT: return FRONT | ABSENT;
    case GL_BACK: return BACK | ABSENT;
    case GL_LEFT: return FRONT | BACK;
    case GL_FRONT_AND_BACK: return FRONT | BACK | ABSENT;
    case GL_RIGHT:
    case GL_FRONT_RIGHT:
    case GL_BACK_RIGHT: return ABSENT;
    default: return ctx->api == API_COMPAT && name >= GL_AUX0 && name <= GL_AUX3 ? ABSENT : UNKNOWN;
    }
}

/* In ES, GL_BACK also names the one buffer of a single-buffered surface. */
static int buffers_named(const Context *ctx, const Framebuffer *framebuffer, GLenum name)
{
    if (name == GL_NONE)
        return 0;
    if (name >= GL_COLOR_ATTACHMENT0 && name <= GL_COLOR_ATTACHMENT31)
        return name - GL_COLOR_ATTACHMENT0 < MAX_COLOR_TARGETS ? 1 << (ATTACHMENT_SHIFT + name - GL_COLOR_ATTACHMENT0)
                                                               : ABSENT;
    if (is_es(ctx))
        return name != GL_BACK ? UNKNOWN : framebuffer->surface_points == FRONT ? FRONT : BACK;
    return desktop_buffers_named(ctx, name);
}

static void use_front(Drawable *drawable)
{
    if (drawable && drawable->use_front)
        drawable->use_front(drawable);
}

/* The attachment points that a name selects, as a bit for each. Raises an error and returns -1 if it is wrong. */
static int select_points(Context *ctx, const Framebuffer *framebuffer, GLenum name)
{
    int named = buffers_named(ctx, framebuffer, name);
    REQUIRE_OR(-1, ctx, named != UNKNOWN, GL_INVALID_ENUM, "%s is not a colour buffer", enum_name(name));
    int present = framebuffer->surface_points ? framebuffer->surface_points : FRONT | BACK;
    int points = framebuffer_is_default(framebuffer) ? named & present : named >> ATTACHMENT_SHIFT;
    REQUIRE_OR(-1, ctx, points || !named, GL_INVALID_OPERATION, "framebuffer %u has no %s", framebuffer->object.name,
               enum_name(name));
    if (framebuffer_is_default(framebuffer) && (points & FRONT)) {
        use_front(ctx->draw_drawable);
        use_front(ctx->read_drawable);
    }
    return points;
}

static uint8_t first_point(int points)
{
    return points ? __builtin_ctz(points) : POINT_NONE;
}

static void select_no_draw_buffers(Framebuffer *framebuffer)
{
    memset(framebuffer->draw_buffers, 0, sizeof framebuffer->draw_buffers);
    memset(framebuffer->draw_points, POINT_NONE, sizeof framebuffer->draw_points);
}

void framebuffer_reset_buffers(const Context *ctx, Framebuffer *framebuffer)
{
    bool is_default = framebuffer_is_default(framebuffer), has_back = framebuffer->surface_points != FRONT;
    GLenum name = !is_default ? GL_COLOR_ATTACHMENT0 : has_back || is_es(ctx) ? GL_BACK : GL_FRONT;
    select_no_draw_buffers(framebuffer);
    framebuffer->draw_buffers[0] = framebuffer->read_buffer = name;
    framebuffer->draw_points[0] = framebuffer->read_point = is_default && has_back ? POINT_BACK : 0;
}

/* Drawing to the front and back at once takes two targets, and a shader's one colour goes to both. */
void gl_draw_buffer(Context *ctx, GLenum buf)
{
    Framebuffer *framebuffer = ctx->framebuffers.draw;
    int points = select_points(ctx, framebuffer, buf);
    if (points < 0)
        return;
    select_no_draw_buffers(framebuffer);
    framebuffer->draw_buffers[0] = buf;
    framebuffer->draw_points[0] = first_point(points);
    framebuffer->draw_points[1] = first_point(points & (points - 1));
    ctx->dirty |= DIRTY_TARGET;
}

void gl_draw_buffers(Context *ctx, GLsizei n, const GLenum *bufs)
{
    Framebuffer *framebuffer = ctx->framebuffers.draw;
    REQUIRE(ctx, n >= 0 && n <= MAX_COLOR_TARGETS, GL_INVALID_VALUE, "the count must be from 0 to %d",
            MAX_COLOR_TARGETS);
    uint8_t chosen[MAX_COLOR_TARGETS];
    for (int i = 0, taken = 0; i < n; i++) {
        GLenum name = bufs[i];
        bool is_single = __builtin_popcount(buffers_named(ctx, framebuffer, name)) <= 1 || (name == GL_BACK && n == 1);
        REQUIRE(ctx, is_single, GL_INVALID_ENUM, "%s is not one colour buffer", enum_name(name));
        int points = select_points(ctx, framebuffer, name);
        if (points < 0)
            return;
        REQUIRE(ctx, !(taken & points), GL_INVALID_OPERATION, "%s is named twice", enum_name(name));
        REQUIRE(ctx, !is_es(ctx) || !points || name == GL_BACK || points == 1 << i, GL_INVALID_OPERATION,
                "draw buffer %d can only be GL_COLOR_ATTACHMENT%d or GL_NONE", i, i);
        taken |= points;
        chosen[i] = first_point(points);
    }
    REQUIRE(ctx, !is_es(ctx) || !framebuffer_is_default(framebuffer) || n == 1, GL_INVALID_OPERATION,
            "the default framebuffer takes one draw buffer");
    select_no_draw_buffers(framebuffer);
    for (GLsizei i = 0; i < n; i++) {
        framebuffer->draw_buffers[i] = bufs[i];
        framebuffer->draw_points[i] = chosen[i];
    }
    ctx->dirty |= DIRTY_TARGET;
}

void gl_read_buffer(Context *ctx, GLenum src)
{
    Framebuffer *framebuffer = ctx->framebuffers.read;
    int points = select_points(ctx, framebuffer, src);
    if (points < 0)
        return;
    framebuffer->read_buffer = src;
    framebuffer->read_point = first_point(points);
}
