/* Windows, pixmaps and pbuffers (GLX 1.4, sections 3.3.5, 3.3.6 and 3.3.10), and swap intervals.
 *
 * A GLX window has the id of the X one, so a program that mixes the two up still reaches one surface. */
#include "winsys/glx/internal.h"

typedef struct GlxSurface {
    Surface base;
    bool implicit; /* made for a plain window, which glXCreateWindow may still take */
    unsigned long event_mask;
} GlxSurface;

static GlxSurface *find_surface(Display *display, GLXDrawable drawable)
{
    HELD Server *server = server_of_xlib(display);
    return handle_find(HANDLE_SURFACE, server, drawable);
}

/* A GLX window goes with its X window, whose destruction we are not told of. */
static bool window_is_gone(Surface *surface)
{
    uint32_t width, height;
    return surface->is.kind == SURFACE_WINDOW && !surface_measure(surface, &width, &height);
}

static void withdraw_if_window_is_gone(void *surface)
{
    if (window_is_gone(surface))
        handle_withdraw(surface);
}

void glx_forget_destroyed_windows(Display *display)
{
    HELD Server *server = server_of_xlib(display);
    handle_visit(HANDLE_SURFACE, server, withdraw_if_window_is_gone);
}

/* Gives a reference, or NULL. `native` is None for a pbuffer. */
static GlxSurface *create_surface(Display *display, XID native, SurfaceRequest request)
{
    HELD Server *server = server_of_xlib(display);
    if (!server ||
        (request.kind != SURFACE_OFFSCREEN && !(request.output = x11_output_create(server, native, request.kind))))
        return NULL;
    XID name = request.kind == SURFACE_WINDOW ? native : x11.xcb_generate_id(server->connection);
    request.buffering = request.config.double_buffered ? BUFFERING_DOUBLE : BUFFERING_SINGLE;
    if (request.kind == SURFACE_PIXMAP) /* which no swap shows */
        request.buffering = BUFFERING_SINGLE;
    HELD GlxSurface *surface = surface_create(sizeof *surface, &request);
    return surface && handle_publish(surface, HANDLE_SURFACE, server, name) ? handle_retain(surface) : NULL;
}

static const Config *window_config(Display *display, Window window)
{
    HELD Server *server = server_of_xlib(display);
    VisualID visual = server ? server_window_visual(server, window) : 0;
    const Config *config = NULL;
    for (int screen = 0; visual && !config && screen < ScreenCount(display); screen++)
        config = glx_visual_config(display, screen, visual);
    return config;
}

Surface *glx_surface(Display *display, GLXDrawable drawable, const Config *config)
{
    GlxSurface *surface = find_surface(display, drawable);
    if (surface)
        return &surface->base;
    config = config && config->id ? config : window_config(display, drawable);
    if (!config)
        return NULL;
    glx_forget_destroyed_windows(display);
    surface = create_surface(display, drawable, (SurfaceRequest){.kind = SURFACE_WINDOW, .config = *config});
    if (surface)
        surface->implicit = true;
    return (Surface *)surface;
}

GLXWindow glXCreateWindow(Display *dpy, GLXFBConfig config, Window win, const int *attribList)
{
    (void)attribList;
    REQUIRE(config, dpy, GLX_ERROR(GLXBadFBConfig), X_GLXCreateWindow, 0);
    HELD GlxSurface *old = find_surface(dpy, win);
    REQUIRE(!old || old->implicit, dpy, BadAlloc, X_GLXCreateWindow, win);
    if (old)
        handle_withdraw(old);
    HELD GlxSurface *surface =
        create_surface(dpy, win, (SurfaceRequest){.kind = SURFACE_WINDOW, .config = *(const Config *)config});
    REQUIRE(surface, dpy, BadWindow, X_GLXCreateWindow, win);
    return win;
}

GLXPixmap glXCreatePixmap(Display *dpy, GLXFBConfig config, Pixmap pixmap, const int *attribList)
{
    (void)attribList;
    REQUIRE(config, dpy, GLX_ERROR(GLXBadFBConfig), X_GLXCreatePixmap, 0);
    HELD GlxSurface *surface =
        create_surface(dpy, pixmap, (SurfaceRequest){.kind = SURFACE_PIXMAP, .config = *(const Config *)config});
    REQUIRE(surface, dpy, BadPixmap, X_GLXCreatePixmap, pixmap);
    return surface->base.handle.key.name;
}

GLXPixmap glXCreateGLXPixmap(Display *dpy, XVisualInfo *visual, Pixmap pixmap)
{
    const Config *config = glx_visual_config(dpy, visual->screen, visual->visualid);
    REQUIRE(config, dpy, BadValue, X_GLXCreateGLXPixmap, visual->visualid);
    return glXCreatePixmap(dpy, (GLXFBConfig)config, pixmap, NULL);
}

GLXPbuffer glXCreatePbuffer(Display *dpy, GLXFBConfig config, const int *attribList)
{
    REQUIRE(config, dpy, GLX_ERROR(GLXBadFBConfig), X_GLXCreatePbuffer, 0);
    int width = 0, height = 0, largest = False;
    for (const int *pair = attribList; pair && *pair; pair += 2) {
        width = pair[0] == GLX_PBUFFER_WIDTH ? pair[1] : width;
        height = pair[0] == GLX_PBUFFER_HEIGHT ? pair[1] : height;
        largest = pair[0] == GLX_LARGEST_PBUFFER ? pair[1] : largest;
    }
    REQUIRE(width >= 0 && height >= 0, dpy, BadValue, X_GLXCreatePbuffer, 0);
    SurfaceRequest request = {.config = *(const Config *)config, .width = width, .height = height, .largest = largest};
    HELD GlxSurface *surface = create_surface(dpy, None, request);
    REQUIRE(surface, dpy, BadAlloc, X_GLXCreatePbuffer, 0);
    return surface->base.handle.key.name;
}

static bool destroy_surface(Display *display, GLXDrawable drawable, SurfaceKind kind, int error, int request)
{
    HELD GlxSurface *surface = find_surface(display, drawable);
    REQUIRE(surface && surface->base.is.kind == kind, display, GLX_ERROR(error), request, drawable);
    handle_withdraw(surface);
    REQUIRE(!window_is_gone(&surface->base), display, GLX_ERROR(error), request, drawable);
    return true;
}

void glXDestroyWindow(Display *dpy, GLXWindow window)
{
    destroy_surface(dpy, window, SURFACE_WINDOW, GLXBadWindow, X_GLXDestroyWindow);
}

void glXDestroyPixmap(Display *dpy, GLXPixmap pixmap)
{
    destroy_surface(dpy, pixmap, SURFACE_PIXMAP, GLXBadPixmap, X_GLXDestroyPixmap);
}

void glXDestroyGLXPixmap(Display *dpy, GLXPixmap pixmap)
{
    destroy_surface(dpy, pixmap, SURFACE_PIXMAP, GLXBadPixmap, X_GLXDestroyGLXPixmap);
}

void glXDestroyPbuffer(Display *dpy, GLXPbuffer pbuf)
{
    destroy_surface(dpy, pbuf, SURFACE_OFFSCREEN, GLXBadPbuffer, X_GLXDestroyPbuffer);
}

/* Gives a reference, or raises the error. */
static GlxSurface *require_surface(Display *display, GLXDrawable drawable, int request)
{
    Surface *surface = glx_surface(display, drawable, NULL);
    REQUIRE(surface, display, GLX_ERROR(GLXBadDrawable), request, drawable);
    return (GlxSurface *)surface;
}

void glXQueryDrawable(Display *dpy, GLXDrawable draw, int attribute, unsigned int *value)
{
    HELD GlxSurface *surface = require_surface(dpy, draw, X_GLXGetDrawableAttributes);
    uint32_t other;
    switch (surface ? attribute : None) {
    case GLX_WIDTH: surface_measure(&surface->base, value, &other); break;
    case GLX_HEIGHT: surface_measure(&surface->base, &other, value); break;
    case GLX_PRESERVED_CONTENTS: *value = True; break;
    case GLX_LARGEST_PBUFFER: *value = surface->base.is.largest; break;
    case GLX_FBCONFIG_ID: *value = surface->base.is.config.id; break;
    case GLX_SWAP_INTERVAL_EXT: *value = surface->base.swap_interval; break;
    case GLX_MAX_SWAP_INTERVAL_EXT: *value = MAX_SWAP_INTERVAL; break;
    default: break;
    }
}

/* The only event is that a pbuffer lost its contents, which never happens. */
void glXSelectEvent(Display *dpy, GLXDrawable drawable, unsigned long mask)
{
    HELD GlxSurface *surface = require_surface(dpy, drawable, X_GLXChangeDrawableAttributes);
    if (surface)
        surface->event_mask = mask;
}

void glXGetSelectedEvent(Display *dpy, GLXDrawable drawable, unsigned long *mask)
{
    HELD GlxSurface *surface = require_surface(dpy, drawable, X_GLXGetDrawableAttributes);
    if (surface)
        *mask = surface->event_mask;
}

void glXSwapBuffers(Display *dpy, GLXDrawable drawable)
{
    HELD GlxSurface *surface = require_surface(dpy, drawable, X_GLXSwapBuffers);
    if (surface)
        binding_swap(&surface->base);
}

void glXSwapIntervalEXT(Display *dpy, GLXDrawable drawable, int interval)
{
    HELD GlxSurface *surface = require_surface(dpy, drawable, X_GLXVendorPrivate);
    if (surface && interval < 0)
        glx_fail(dpy, BadValue, X_GLXVendorPrivate, interval);
    else if (surface)
        surface_set_swap_interval(&surface->base, interval);
}

int glXSwapIntervalMESA(unsigned int interval)
{
    if ((int)interval < 0)
        return GLX_BAD_VALUE;
    if (!binding_draw_surface())
        return GLX_BAD_CONTEXT;
    surface_set_swap_interval(binding_draw_surface(), (int)interval);
    return Success;
}

int glXSwapIntervalSGI(int interval)
{
    return interval ? glXSwapIntervalMESA(interval) : GLX_BAD_VALUE;
}

int glXGetSwapIntervalMESA(void)
{
    return binding_draw_surface() ? binding_draw_surface()->swap_interval : 0;
}
