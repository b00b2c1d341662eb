/* glBlitFramebuffer (GL 3.3, 4.3.2): one transfer_blit() for each image that is written. */
#include <stdlib.h>

#include "gl/framebuffer/framebuffer_object.h"

typedef struct Pair {
    unsigned from, to; /* attachment points */
} Pair;

/* The pairs of attachments that the mask selects, where both exist. Returns their number. */
static unsigned find_pairs(const Context *ctx, GLbitfield mask, Pair pairs[POINT_COUNT])
{
    const Framebuffer *read = ctx->framebuffers.read, *draw = ctx->framebuffers.draw;
    unsigned count = 0;
    for (unsigned i = 0; i < POINT_COUNT; i++) {
        Pair pair = i < MAX_COLOR_TARGETS ? (Pair){read->read_point, draw->draw_points[i]} : (Pair){i, i};
        if (mask & point_aspect(i) && attachment_format(read, pair.from) && attachment_format(draw, pair.to))
            pairs[count++] = pair;
    }
    return count;
}

/* Integers of either sign are kinds of their own, and all else is converted freely. */
static Encoding color_kind(const InternalFormat *format)
{
    return format_is_integer(&format->format) ? format->format.encoding : ENCODING_FLOAT;
}

static bool depths_match(const InternalFormat *a, const InternalFormat *b)
{
    return a->format.encoding == b->format.encoding && a->format.bits[0] == b->format.bits[0];
}

static bool is_same_slice(ImageSlice a, ImageSlice b)
{
    return a.image == b.image && a.level == b.level && a.layer == b.layer;
}

static bool check_pair(Context *ctx, Pair pair, bool linear, bool resolves)
{
    const Framebuffer *read = ctx->framebuffers.read, *draw = ctx->framebuffers.draw;
    const InternalFormat *from = attachment_format(read, pair.from), *to = attachment_format(draw, pair.to);
    bool alike;
    if (pair.to < MAX_COLOR_TARGETS) {
        REQUIRE_OR(false, ctx, !linear || color_kind(from) == ENCODING_FLOAT, GL_INVALID_OPERATION,
                   "integers cannot be filtered");
        alike = is_es(ctx) && resolves ? formats_equal(&from->format, &to->format) : color_kind(from) == color_kind(to);
    } else {
        bool both_have_depth = from->format.bytes && to->format.bytes;
        alike = !both_have_depth || depths_match(from, to);
    }
    REQUIRE_OR(false, ctx, alike, GL_INVALID_OPERATION, "%s cannot be blitted to %s", enum_name(from->name),
               enum_name(to->name));
    REQUIRE_OR(false, ctx,
               !is_es(ctx) || !is_same_slice(attachment_slice(read, pair.from), attachment_slice(draw, pair.to)),
               GL_INVALID_OPERATION, "the source and the destination are the same image");
    return true;
}

static bool check_samples(Context *ctx, const Blit *blit, GLsizei read_samples, GLsizei draw_samples)
{
    const Rect *from = &blit->from_area, *to = &blit->to_area;
    REQUIRE_OR(false, ctx, !is_es(ctx) || !draw_samples, GL_INVALID_OPERATION, "the destination is multisampled");
    bool same_size = llabs((int64_t)from->x1 - from->x0) == llabs((int64_t)to->x1 - to->x0) &&
                     llabs((int64_t)from->y1 - from->y0) == llabs((int64_t)to->y1 - to->y0);
    bool match = is_es(ctx) ? memcmp(from, to, sizeof(Rect)) == 0 : same_size;
    REQUIRE_OR(false, ctx, match || !(read_samples || draw_samples), GL_INVALID_OPERATION,
               "the rectangles of a multisample blit differ");
    return true;
}

static ImageView attachment_view(const Context *ctx, const Framebuffer *framebuffer, unsigned point)
{
    ImageSlice slice = attachment_slice(framebuffer, point);
    return (ImageView){slice, framebuffer_color_format(ctx, slice.image)};
}

void gl_blit_framebuffer(Context *ctx, GLint srcX0, GLint srcY0, GLint srcX1, GLint srcY1, GLint dstX0, GLint dstY0,
                         GLint dstX1, GLint dstY1, GLbitfield mask, GLenum filter)
{
    FramebufferState *state = &ctx->framebuffers;
    Blit blit = {.from_area = {srcX0, srcY0, srcX1, srcY1},
                 .to_area = {dstX0, dstY0, dstX1, dstY1},
                 .linear = filter == GL_LINEAR};
    REQUIRE(ctx, !(mask & ~(ASPECT_COLOR | ASPECT_DEPTH_STENCIL)), GL_INVALID_VALUE,
            "the mask has bits that name no buffer");
    REQUIRE(ctx, blit.linear || filter == GL_NEAREST, GL_INVALID_ENUM, "the filter must be GL_NEAREST or GL_LINEAR");
    REQUIRE(ctx, !blit.linear || !(mask & ASPECT_DEPTH_STENCIL), GL_INVALID_OPERATION,
            "depth and stencil cannot be filtered");
    Verdict source;
    Target target;
    if (!framebuffer_require_complete(ctx, state->read, &source) || !framebuffer_current_target(ctx, &target) ||
        !check_samples(ctx, &blit, source.samples, target.samples > 1))
        return;
    Pair pairs[POINT_COUNT];
    unsigned count = find_pairs(ctx, mask, pairs);
    for (unsigned i = 0; i < count; i++)
        if (!check_pair(ctx, pairs[i], blit.linear, source.samples))
            return;
    if (!condition_allows_rendering(ctx))
        return;

    blit.scissor = rect_intersection(scissor_rect(ctx), target_area(&target));
    for (unsigned i = 0; i < count; i++) {
        blit.from = attachment_view(ctx, state->read, pairs[i].from);
        blit.to = attachment_view(ctx, state->draw, pairs[i].to);
        blit.first_sample = pairs[i].to >= MAX_COLOR_TARGETS || format_is_integer(&blit.from.format);
        REQUIRE_MEMORY(ctx, transfer_blit(ctx->renderer, &blit));
    }
}
