/* The life of a context, and the other calls that a window system makes. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "gl/call.h"

/* Versions are 10 * major + minor. */
enum { DESKTOP_VERSION = 33, ES_VERSION = 30 };

static PRINTF_LIKE(3) bool refuse(Refusal *refusal, RefusalKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    refusal->kind = kind;
    (void)vsnprintf(refusal->reason, sizeof refusal->reason, format, arguments);
    va_end(arguments);
    return false;
}

static bool is_desktop_version(int major, int minor)
{
    static const int last_minor[] = {0, 5, 1, 3, 6};
    return major >= 1 && major < (int)COUNT(last_minor) && minor >= 0 && minor <= last_minor[major];
}

/* CLIPSPACE_GL_VERSION raises the version for programs that ask for more than they use. */
static int desktop_version(void)
{
    const char *text = getenv("CLIPSPACE_GL_VERSION");
    if (!text || strlen(text) != 3 || text[1] != '.' || !is_desktop_version(text[0] - '0', text[2] - '0'))
        return DESKTOP_VERSION;
    return MAX(10 * (text[0] - '0') + text[2] - '0', DESKTOP_VERSION);
}

/* Each request gets the highest version that is backward compatible with it. */
static bool choose_api(Context *ctx, const ContextRequest *request, Refusal *refusal)
{
    int major = request->major, minor = request->minor, version = ES_VERSION;
    if (request->profile == PROFILE_ES) {
        if ((major != 2 && major != 3) || minor != 0)
            return refuse(refusal, REFUSED_VERSION, "OpenGL ES %d.%d was asked for, and Clipspace has 2.0 and 3.0",
                          major, minor);
        ctx->api = API_ES;
    } else {
        if (!is_desktop_version(major, minor))
            return refuse(refusal, REFUSED_UNDEFINED, "there is no OpenGL %d.%d", major, minor);
        int wanted = 10 * major + minor;
        version = desktop_version();
        if (wanted > version)
            return refuse(refusal, REFUSED_VERSION,
                          "OpenGL %d.%d was asked for, and Clipspace has %d.%d. If the program uses no more than "
                          "that, set CLIPSPACE_GL_VERSION=%d.%d",
                          major, minor, version / 10, version % 10, major, minor);
        bool core = wanted > 31 ? request->profile == PROFILE_CORE : wanted == 31 || request->forward_compatible;
        ctx->api = core ? API_CORE : API_COMPAT;
    }
    ctx->gate = ctx->api;
    ctx->major = version / 10;
    ctx->minor = version % 10;
    return true;
}

static bool choose_flags(Context *ctx, const ContextRequest *request, Refusal *refusal)
{
    if (request->forward_compatible && (is_es(ctx) || request->major < 3))
        return refuse(refusal, REFUSED_UNDEFINED, "only OpenGL 3.0 and later can be forward-compatible");
    ctx->reset_strategy = request->lose_on_reset ? GL_LOSE_CONTEXT_ON_RESET : GL_NO_RESET_NOTIFICATION;
    if (request->share && request->share->reset_strategy != ctx->reset_strategy)
        return refuse(refusal, REFUSED_SHARE, "contexts that share objects need the same reset strategy");
    ctx->robust_access = request->robust_access;
    ctx->flags = (request->debug ? GL_CONTEXT_FLAG_DEBUG_BIT : 0) |
                 (request->forward_compatible ? GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT : 0) |
                 (request->robust_access ? GL_CONTEXT_FLAG_ROBUST_ACCESS_BIT : 0);
    return true;
}

static bool init_state(Context *ctx, Context *share)
{
    ctx->renderer = renderer_create();
    if (!ctx->renderer)
        return false;
    if (share)
        share_group_join(ctx, share);
    else if (!share_group_create(ctx))
        return false;
    ctx->dirty = DIRTY_ALL;
    ctx->plan.harmless = DIRTY_UNIFORMS;
    debug_init(ctx);
    observe_init(ctx);
    fixed_state_init(ctx);
    if (!arrays_init(ctx) || !feedback_init(ctx) || !textures_init(ctx) || !framebuffers_init(ctx))
        return false;
    legacy_init(ctx);
    return true;
}

Context *gl_context_create(const ContextRequest *request, Refusal *refusal)
{
    refuse(refusal, REFUSED_MEMORY, "memory ran out");
    Context *ctx = calloc(1, sizeof *ctx);
    if (!ctx)
        return NULL;
    if (choose_api(ctx, request, refusal) && choose_flags(ctx, request, refusal) && init_state(ctx, request->share))
        return ctx;
    gl_context_destroy(ctx);
    return NULL;
}

void gl_context_destroy(Context *ctx)
{
    if (ctx->shared && call_begin(ctx, CALL_WINDOW_SYSTEM, API_ANY)) {
        legacy_free(ctx);
        context_finish(ctx);
        explainer_destroy(ctx->explainer);
        ctx->explainer = NULL;
        draw_plan_free(ctx);
        framebuffers_free(ctx);
        textures_free(ctx);
        feedback_free(ctx);
        programs_free(ctx);
        arrays_free(ctx);
        buffers_free(ctx);
        queries_free(ctx);
        debug_free(ctx);
        call_end(ctx);
        share_group_leave(ctx);
    }
    renderer_destroy(ctx->renderer);
    free(ctx->extension_string);
    free(ctx);
}

static SurfaceImages images_of(const Drawable *drawable)
{
    if (!drawable)
        return (SurfaceImages){0};
    return (SurfaceImages){drawable->color[DRAWABLE_FRONT], drawable->color[DRAWABLE_BACK], drawable->depth,
                           drawable->stencil};
}

static void adopt_images(Context *ctx)
{
    SurfaceImages images[] = {images_of(ctx->draw_drawable), images_of(ctx->read_drawable)};
    if (memcmp(images, ctx->surface_images, sizeof images) == 0)
        return;
    memcpy(ctx->surface_images, images, sizeof images);
    framebuffers_set_surfaces(ctx, ctx->draw_drawable ? &images[0] : NULL, ctx->read_drawable ? &images[1] : NULL);
    ctx->dirty |= DIRTY_TARGET;
}

void context_refresh_drawables(Context *ctx)
{
    Drawable *draw = ctx->draw_drawable, *read = ctx->read_drawable;
    if (draw && draw->refresh)
        draw->refresh(draw);
    if (read && read != draw && read->refresh)
        read->refresh(read);
    adopt_images(ctx);
}

void gl_drawables_changed(Context *ctx)
{
    if (call_begin(ctx, CALL_WINDOW_SYSTEM, API_ANY)) {
        adopt_images(ctx);
        call_end(ctx);
    }
}

static void attach_drawables(Context *ctx, Drawable *draw, Drawable *read)
{
    if (!call_begin(ctx, CALL_WINDOW_SYSTEM, API_ANY))
        return;
    ctx->draw_drawable = draw;
    ctx->read_drawable = read;
    context_refresh_drawables(ctx);
    if (draw && !ctx->has_had_drawable) { /* the first one sets the viewport and the scissor box */
        const GLint whole[] = {0, 0, (GLint)draw->width, (GLint)draw->height};
        memcpy(ctx->view.viewport, whole, sizeof whole);
        memcpy(ctx->view.scissor, whole, sizeof whole);
        ctx->has_had_drawable = true;
        ctx->dirty |= DIRTY_RASTER;
    }
    call_end(ctx);
}

void gl_make_current(Context *ctx, Drawable *draw, Drawable *read)
{
    Context *last = gl_current_context();
    if (last) {
        gl_context_flush(last);
        last->draw_drawable = last->read_drawable = NULL;
        atomic_store(&last->is_current, false);
    }
    thread_context = ctx ? ctx : &no_context;
    if (ctx) {
        atomic_store(&ctx->is_current, true);
        attach_drawables(ctx, draw, read);
    }
}

Context *gl_current_context(void)
{
    return thread_context == &no_context ? NULL : thread_context;
}

void context_finish(Context *ctx)
{
    renderer_flush(ctx->renderer);
    ctx->finishes++;
}

void context_notice_failures(Context *ctx)
{
    if (renderer_take_out_of_memory(ctx->renderer))
        context_error(ctx, GL_OUT_OF_MEMORY, "memory ran out, and some rendering was dropped");
    if (ctx->lost || !renderer_is_lost(ctx->renderer))
        return;
    const char *reason = "a shader looped past the time limit, so this context draws nothing more";
    ctx->lost = true;
    if (ctx->reset_strategy == GL_LOSE_CONTEXT_ON_RESET)
        ctx->reset_status = GL_GUILTY_CONTEXT_RESET;
    else if (!ctx->debug.prints_errors) /* the program is not looking for resets, so its user has to be told */
        (void)fprintf(stderr, "clipspace: %s\n", reason);
    context_error(ctx, GL_CONTEXT_LOST, "%s", reason);
}

/* A reset is over once it has been reported. */
GLenum gl_get_graphics_reset_status(Context *ctx)
{
    context_notice_failures(ctx);
    GLenum status = ctx->reset_status;
    ctx->reset_status = GL_NO_ERROR;
    return status;
}

void gl_flush(Context *ctx)
{
    context_finish(ctx);
    context_notice_failures(ctx);
    Drawable *drawable = ctx->draw_drawable;
    if (ctx->framebuffers.front_drawn && drawable && drawable->show_front) {
        ctx->framebuffers.front_drawn = false;
        ctx->dirty |= DIRTY_TARGET; /* so that the next draw sets it again */
        OBSERVE(ctx, frame_end, (ImageSlice){.image = drawable->color[DRAWABLE_FRONT]}, "a flush");
        drawable->show_front(drawable, ctx);
    }
}

void gl_context_flush(Context *ctx)
{
    if (call_begin(ctx, CALL_WINDOW_SYSTEM, API_ANY)) {
        gl_flush(ctx);
        call_end(ctx);
    }
}

Context *gl_enter(void)
{
    Context *ctx = gl_current_context();
    return ctx && call_begin(ctx, CALL_WINDOW_SYSTEM, API_ANY) ? ctx : NULL;
}

void gl_leave(Context *ctx)
{
    if (ctx)
        call_end(ctx);
}

bool gl_read_drawable(Context *ctx, Image *image, Rect area, const Pixels *to)
{
    ImageView view = {.slice.image = image, .format = format_without_srgb(image->shape.format)};
    if (ctx)
        return transfer_read(ctx->renderer, &view, area, to, 0);
    Renderer *renderer = renderer_create();
    bool done = renderer && transfer_read(renderer, &view, area, to, 0);
    renderer_destroy(renderer);
    return done;
}
