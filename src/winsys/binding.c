/* Making contexts current. GL is given a view of each surface, which only the binding's own thread changes. */
#include "winsys/binding.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct View {
    Drawable drawable;
    Surface *surface; /* or NULL */
} View;

typedef struct Binding {
    Session *session;
    View draw, read; /* `read` is empty if one surface serves both */
} Binding;

static _Thread_local Binding *current;

static void session_finish(void *object)
{
    Session *session = object;
    if (session->gl)
        gl_context_destroy(session->gl);
}

void *session_create(size_t size, const ContextRequest *request, const Config *config, Refusal *refusal)
{
    *refusal = (Refusal){REFUSED_MEMORY, "out of memory"};
    Session *session = handle_create(size, session_finish);
    if (session && (session->gl = gl_context_create(request, refusal))) {
        session->request = *request;
        session->request.share = NULL;
        session->config = config ? *config : (Config){0};
        return session;
    }
    handle_release(session);
    const char *log = getenv("CLIPSPACE_VERBOSE");
    if (log && *log && strcmp(log, "0") != 0)
        fprintf(stderr, "clipspace: refused a context: %s\n", refusal->reason);
    return NULL;
}

static View *current_view(const Surface *surface)
{
    if (!current)
        return NULL;
    return current->draw.surface == surface ? &current->draw : current->read.surface == surface ? &current->read : NULL;
}

static bool is_bound_elsewhere(const Surface *surface)
{
    return surface && surface->binding_count > (current_view(surface) ? 1 : 0);
}

static void view_refresh(Drawable *drawable)
{
    Surface *surface = ((View *)drawable)->surface;
    if (!is_bound_elsewhere(surface)) /* where the frame in progress would be lost */
        surface_follow_output(surface);
    surface_copy_images(surface, drawable);
}

static void view_show_front(Drawable *drawable, Context *ctx)
{
    surface_show_front(((View *)drawable)->surface, ctx);
}

static void view_use_front(Drawable *drawable)
{
    surface_use_front(((View *)drawable)->surface);
}

static void view_open(View *view, Surface *surface)
{
    if (!surface)
        return;
    view->surface = handle_retain(surface);
    surface_copy_images(surface, &view->drawable);
    if (surface->is.kind == SURFACE_WINDOW)
        view->drawable.refresh = view_refresh;
    if (surface->is.output && surface->is.buffering != BUFFERING_RETAINED)
        view->drawable.show_front = view_show_front;
    if (surface->is.output && surface->is.buffering == BUFFERING_DOUBLE)
        view->drawable.use_front = view_use_front;
}

static void view_close(View *view)
{
    surface_copy_images(NULL, &view->drawable);
    handle_release(view->surface);
}

static void binding_free(Binding *binding)
{
    if (!binding)
        return;
    handle_release(binding->session);
    view_close(&binding->draw);
    view_close(&binding->read);
    free(binding);
}

static bool is_current(const Session *session)
{
    return current && current->session == session;
}

static void count_binding(const Binding *binding, int change)
{
    if (binding->draw.surface)
        binding->draw.surface->binding_count += change;
    if (binding->read.surface)
        binding->read.surface->binding_count += change;
}

static bool claim(const Binding *binding, bool exclusive)
{
    winsys_lock();
    bool busy = binding->session->bound && !is_current(binding->session);
    busy |= exclusive && (is_bound_elsewhere(binding->draw.surface) || is_bound_elsewhere(binding->read.surface));
    if (!busy) {
        binding->session->bound = true;
        count_binding(binding, 1);
    }
    winsys_unlock();
    return !busy;
}

static void unclaim(const Binding *binding)
{
    winsys_lock();
    binding->session->bound = is_current(binding->session);
    count_binding(binding, -1);
    winsys_unlock();
}

static Binding *binding_create(Session *session, Surface *draw, Surface *read)
{
    Binding *binding = calloc(1, sizeof *binding);
    if (binding) {
        binding->session = handle_retain(session);
        view_open(&binding->draw, draw);
        view_open(&binding->read, read == draw ? NULL : read);
    }
    return binding;
}

BindResult binding_set(Session *session, Surface *draw, Surface *read, bool exclusive)
{
    Binding *old = current, *binding = session ? binding_create(session, draw, read) : NULL;
    if (session && !binding)
        return BIND_NO_MEMORY;
    if (binding && !claim(binding, exclusive)) {
        binding_free(binding);
        return BIND_BUSY;
    }
    /* The old context's work is published before another thread can take it or its surfaces. */
    gl_make_current(NULL, NULL, NULL);
    current = binding;
    if (old)
        unclaim(old);
    if (binding) {
        Drawable *draw_view = draw ? &binding->draw.drawable : NULL;
        gl_make_current(session->gl, draw_view, read == draw ? draw_view : &binding->read.drawable);
    }
    binding_free(old);
    return BIND_DONE;
}

Session *binding_session(void)
{
    return current ? current->session : NULL;
}

void *binding_session_of(const void *owner)
{
    return current && current->session->handle.key.owner == owner ? current->session : NULL;
}

Surface *binding_draw_surface(void)
{
    return current ? current->draw.surface : NULL;
}

Surface *binding_read_surface(void)
{
    return current ? current->read.surface : NULL;
}

void binding_flush(void)
{
    if (current)
        gl_context_flush(current->session->gl);
}

bool binding_finish(void)
{
    uint32_t width, height;
    binding_flush();
    return !binding_draw_surface() || surface_measure(binding_draw_surface(), &width, &height);
}

void binding_refresh(void)
{
    if (!current || !current->draw.drawable.refresh)
        return;
    view_refresh(&current->draw.drawable);
    gl_drawables_changed(current->session->gl);
}

SwapResult binding_swap(Surface *surface)
{
    binding_flush();
    View *view = current_view(surface);
    if (view)
        gl_drawable_shown(current->session->gl, view->drawable.color[view->drawable.color[DRAWABLE_BACK] != NULL]);
    SwapResult result = surface_swap(surface);
    if (view) {
        surface_copy_images(surface, &view->drawable);
        gl_drawables_changed(current->session->gl);
    }
    return result;
}
