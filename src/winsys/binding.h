/* Contexts, and what each thread has current. EGL, GLX and OSMesa share one binding, as they share GL's entry points.
 *
 * Invariant: a context is bound on at most one thread, and a binding holds references to all that it names. */
#pragma once

#include "winsys/surface.h"

/* A GL context as a window system knows it. */
typedef struct Session {
    Handle handle;
    Context *gl;
    ContextRequest request;
    Config config; /* with id 0 for none */
    bool bound;    /* under winsys_lock() */
} Session;

/* `size` is that of a struct that begins with a Session. `config` may be NULL. Gives NULL and the reason if refused;
 * with CLIPSPACE_VERBOSE set, the reason also goes to standard error. */
void *session_create(size_t size, const ContextRequest *request, const Config *config, Refusal *refusal);

typedef enum BindResult { BIND_DONE, BIND_BUSY, BIND_NO_MEMORY } BindResult;

/* Any of the three may be NULL, but not one surface without the other. With `exclusive`, a surface that another thread
 * has current is busy, as a context always is. On failure the old binding stays. */
BindResult binding_set(Session *session, Surface *draw, Surface *read, bool exclusive);

/* Borrowed from the binding, or NULL. */
Session *binding_session(void);
void *binding_session_of(const void *owner); /* only if its name has that owner */
Surface *binding_draw_surface(void);
Surface *binding_read_surface(void);

/* Finishes the thread's rendering. */
void binding_flush(void);
/* Also waits until the output has drawn what it was sent. False if the output is gone. */
bool binding_finish(void);
/* Follows the size of the thread's window. */
void binding_refresh(void);
/* Any surface may be swapped, current or not. */
SwapResult binding_swap(Surface *surface);
