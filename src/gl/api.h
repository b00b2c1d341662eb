/* What a window system sees of GL: contexts, the drawables that they render to, and entry points by name.
 *
 * A context is used by one thread at a time; the window system enforces that. */
#pragma once

#include "render/transfer.h"

typedef struct Context Context;

typedef enum Profile { PROFILE_COMPATIBILITY, PROFILE_CORE, PROFILE_ES } Profile;

/* The profile of a desktop version below 3.2 is ignored. */
typedef struct ContextRequest {
    Profile profile;
    int major, minor;
    bool debug, forward_compatible, robust_access, lose_on_reset;
    Context *share; /* or NULL */
} ContextRequest;

typedef enum RefusalKind {
    REFUSED_VERSION,   /* we lack it */
    REFUSED_UNDEFINED, /* no specification has that version with those flags */
    REFUSED_SHARE,
    REFUSED_MEMORY
} RefusalKind;

typedef struct Refusal {
    RefusalKind kind;
    char reason[200];
} Refusal;

/* NULL, with the reason, if the request is refused. */
Context *gl_context_create(const ContextRequest *request, Refusal *refusal);
/* The context is current on no thread. */
void gl_context_destroy(Context *ctx);

enum { ACCUMULATION_BITS = 16 }; /* what a default framebuffer promises for each channel */

typedef enum DrawableBuffer { DRAWABLE_FRONT, DRAWABLE_BACK } DrawableBuffer;

/* A default framebuffer. The window system owns it and its images, which have one level and one layer, and formats
 * that render/render.h allows in a Target. A context retains the images, so the window system may replace or
 * exchange them at any time: in `refresh`, or else followed by gl_drawables_changed(). */
typedef struct Drawable Drawable;
struct Drawable {
    uint32_t width, height;
    uint32_t samples;       /* 1 or MAX_SAMPLES */
    Image *color[2];        /* by DrawableBuffer. A single-buffered drawable has only the front one. */
    Image *depth, *stencil; /* or NULL */

    /* Each may be NULL. `refresh` checks the window's size, and is called on gl_make_current() and glViewport.
     * `show_front` is called on a flush if the front buffer was drawn to, and `use_front` whenever a
     * program chooses to draw to it or read from it. */
    void (*refresh)(Drawable *drawable);
    void (*show_front)(Drawable *drawable, Context *ctx);
    void (*use_front)(Drawable *drawable);
};

/* Flushes the thread's last context. `ctx` may be NULL, and so may both drawables. */
void gl_make_current(Context *ctx, Drawable *draw, Drawable *read);
Context *gl_current_context(void);

/* Tells the calling thread's context that its drawables have other images. */
void gl_drawables_changed(Context *ctx);

/* Tells the calling thread's context that a swap is about to show this image, which ends a frame. */
void gl_drawable_shown(Context *ctx, Image *image);

/* Carries out everything that the context has recorded. */
void gl_context_flush(Context *ctx);

/* Enclose work that uses the thread's context as a GL call would. The first returns that context, or NULL for none.
 * It may take the share group's lock, so no surface's lock may be held: GL calls take those second. */
Context *gl_enter(void);
void gl_leave(Context *ctx);

/* Copies an area of a drawable's image, resolved and with no sRGB decoding. `ctx` is within a call or gl_enter(), or is
 * NULL. False if memory ran out. */
bool gl_read_drawable(Context *ctx, Image *image, Rect area, const Pixels *to);

/* The same for every context. A name that begins with "gl" and that we lack gives a function that raises a GL error;
 * any other gives NULL. The entry points are also symbols under their own names, for a link step to export. */
typedef void (*EntryPoint)(void);
EntryPoint gl_proc_address(const char *name);
