/* Framebuffer objects: their names and bindings, and the default framebuffer. */
#include "gl/framebuffer/framebuffer_object.h"

static void framebuffer_destroy(Object *object)
{
    Framebuffer *framebuffer = (Framebuffer *)object;
    for (unsigned point = 0; point < POINT_COUNT; point++) {
        object_release(framebuffer->attachments[point].texture);
        object_release(framebuffer->attachments[point].renderbuffer);
    }
}

static Framebuffer *create_default(const Context *ctx)
{
    static const uint8_t points[] = {POINT_FRONT, POINT_BACK, POINT_DEPTH, POINT_STENCIL};
    Framebuffer *framebuffer = object_create(sizeof(Framebuffer), 0, framebuffer_destroy);
    if (!framebuffer)
        return NULL;
    for (size_t i = 0; i < COUNT(points); i++) {
        Renderbuffer *buffer = object_create(sizeof(Renderbuffer), 0, renderbuffer_destroy);
        framebuffer->attachments[points[i]].renderbuffer = buffer;
        if (!buffer) {
            object_release(framebuffer);
            return NULL;
        }
    }
    framebuffer_reset_buffers(ctx, framebuffer);
    return framebuffer;
}

bool framebuffers_init(Context *ctx)
{
    FramebufferState *state = &ctx->framebuffers;
    state->clamp_read_color = GL_FIXED_ONLY;
    state->clear_depth = 1;
    state->srgb = is_es(ctx);
    state->default_draw = create_default(ctx);
    state->default_read = create_default(ctx);
    state->draw = object_retain(state->default_draw);
    state->read = object_retain(state->default_read);
    return state->draw && state->read;
}

static void release_target(Target *target)
{
    for (unsigned point = 0; point < POINT_COUNT; point++)
        image_release(target_slice(target, point)->image);
    *target = (Target){0};
}

void framebuffers_free(Context *ctx)
{
    FramebufferState *state = &ctx->framebuffers;
    release_target(&state->target);
    object_release(state->draw);
    object_release(state->read);
    object_release(state->default_draw);
    object_release(state->default_read);
    object_release(state->renderbuffer);
    names_free(&state->names);
}

static void set_surface_image(Framebuffer *framebuffer, unsigned point, Image *image)
{
    Aspects aspect = point_aspect(point);
    TextureImage *buffer = &framebuffer->attachments[point].renderbuffer->image;
    ImageSlice *slice = &buffer->planes[aspect == ASPECT_STENCIL ? PLANE_STENCIL : PLANE_MAIN];
    if (slice->image == image)
        return;
    texture_image_release(buffer);
    if (!image)
        return;
    const ImageShape *shape = &image->shape;
    buffer->format = internal_format_of_image(image, aspect);
    buffer->format_name = buffer->format->name;
    buffer->size = (Extent){(GLsizei)shape->width, (GLsizei)shape->height, 1};
    buffer->samples = shape->samples > 1 ? shape->samples : 0;
    slice->image = image_retain(image);
}

/* A surface starts out with its back buffer selected if it has one. A program's choice outlasts other surfaces of
 * the same kind. */
static void set_surface(const Context *ctx, Framebuffer *framebuffer, const SurfaceImages *images)
{
    const SurfaceImages none = {0};
    images = images ? images : &none;
    set_surface_image(framebuffer, POINT_FRONT, images->front);
    set_surface_image(framebuffer, POINT_BACK, images->back);
    set_surface_image(framebuffer, POINT_DEPTH, images->depth);
    set_surface_image(framebuffer, POINT_STENCIL, images->stencil);
    unsigned points = (images->front ? 1 << POINT_FRONT : 0) | (images->back ? 1 << POINT_BACK : 0);
    if (points && points != framebuffer->surface_points) {
        framebuffer->surface_points = points;
        framebuffer_reset_buffers(ctx, framebuffer);
    }
}

void framebuffers_set_surfaces(Context *ctx, const SurfaceImages *draw, const SurfaceImages *read)
{
    set_surface(ctx, ctx->framebuffers.default_draw, draw);
    set_surface(ctx, ctx->framebuffers.default_read, read);
    ctx->dirty |= DIRTY_TARGET;
}

const Target *framebuffer_draw_target(Context *ctx)
{
    Target *target = &ctx->framebuffers.target;
    release_target(target);
    if (!framebuffer_current_target(ctx, target))
        return NULL;
    for (unsigned point = 0; point < POINT_COUNT; point++)
        if (target_slice(target, point)->image)
            image_retain(target_slice(target, point)->image);
    return target;
}

Framebuffer *framebuffer_bound(Context *ctx, GLenum target)
{
    REQUIRE_OR(NULL, ctx, target == GL_FRAMEBUFFER || target == GL_READ_FRAMEBUFFER || target == GL_DRAW_FRAMEBUFFER,
               GL_INVALID_ENUM, "%s is not a framebuffer target", enum_name(target));
    return target == GL_READ_FRAMEBUFFER ? ctx->framebuffers.read : ctx->framebuffers.draw;
}

void gl_gen_framebuffers(Context *ctx, GLsizei n, GLuint *framebuffers)
{
    names_generate(ctx, &ctx->framebuffers.names, n, framebuffers);
}

GLboolean gl_is_framebuffer(Context *ctx, GLuint framebuffer)
{
    return names_find(&ctx->framebuffers.names, framebuffer) != NULL;
}

void gl_bind_framebuffer(Context *ctx, GLenum target, GLuint framebuffer)
{
    FramebufferState *state = &ctx->framebuffers;
    if (!framebuffer_bound(ctx, target))
        return;
    Framebuffer *object = names_find(&state->names, framebuffer);
    if (framebuffer && !object) {
        object =
            names_adopt(ctx, &state->names, framebuffer, ctx->api != API_CORE, sizeof *object, framebuffer_destroy);
        if (!object)
            return;
        framebuffer_reset_buffers(ctx, object);
    }
    if (target != GL_DRAW_FRAMEBUFFER)
        OBJECT_BIND(state->read, object ? object : state->default_read);
    if (target != GL_READ_FRAMEBUFFER) {
        OBJECT_BIND(state->draw, object ? object : state->default_draw);
        ctx->dirty |= DIRTY_TARGET;
    }
}

static void unbind_framebuffer(Context *ctx, Object *object)
{
    FramebufferState *state = &ctx->framebuffers;
    if (&state->read->object == object)
        OBJECT_BIND(state->read, state->default_read);
    if (&state->draw->object == object)
        OBJECT_BIND(state->draw, state->default_draw);
    ctx->dirty |= DIRTY_TARGET;
}

void gl_delete_framebuffers(Context *ctx, GLsizei n, const GLuint *framebuffers)
{
    names_delete(ctx, &ctx->framebuffers.names, n, framebuffers, unbind_framebuffer);
}

/* The contents may become undefined, and keeping them is one way to do that. So only the checks remain. */
void gl_invalidate_framebuffer(Context *ctx, GLenum target, GLsizei numAttachments, const GLenum *attachments)
{
    const Framebuffer *framebuffer = framebuffer_bound(ctx, target);
    if (!framebuffer)
        return;
    REQUIRE(ctx, numAttachments >= 0, GL_INVALID_VALUE, "the count is negative");
    for (GLsizei i = 0; i < numAttachments; i++) {
        GLenum name = attachments[i];
        if (framebuffer_is_default(framebuffer))
            REQUIRE(ctx, name == GL_COLOR || name == GL_DEPTH || name == GL_STENCIL, GL_INVALID_ENUM,
                    "the default framebuffer has only GL_COLOR, GL_DEPTH and GL_STENCIL");
        else if (!attachment_points(ctx, framebuffer, name))
            return;
    }
}

void gl_invalidate_sub_framebuffer(Context *ctx, GLenum target, GLsizei numAttachments, const GLenum *attachments,
                                   GLint x, GLint y, GLsizei width, GLsizei height)
{
    (void)x, (void)y;
    REQUIRE(ctx, width >= 0 && height >= 0, GL_INVALID_VALUE, "the size is negative");
    gl_invalidate_framebuffer(ctx, target, numAttachments, attachments);
}
