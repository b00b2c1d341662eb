/* A surface is the images of a default framebuffer, and the output that shows them, if any.
 *
 * Invariant: the images and the output are touched only under the surface's own lock, since GLX lets several threads
 * have one window current. GL never sees them directly, but through the copy that each binding takes.
 * A thread that needs both takes its share group's lock before the surface's. */
#pragma once

#include "base/lock.h"
#include "gl/api.h"
#include "winsys/config.h"
#include "winsys/handle.h"

/* Where finished pictures go: an X drawable, or a program's memory. */
typedef struct Output Output;
struct Output {
    bool (*measure)(Output *output, uint32_t *width, uint32_t *height); /* false if it is gone */
    bool (*show)(Output *output, Context *ctx, Image *image);           /* false if memory ran out */
    /* The last picture shown, if it had that size. Only an output that is swapped to needs it. */
    bool (*recall)(Output *output, uint32_t width, uint32_t height, Pixels *picture);
    void (*destroy)(Output *output);
};

typedef enum SurfaceKind { SURFACE_OFFSCREEN, SURFACE_WINDOW, SURFACE_PIXMAP } SurfaceKind;

typedef enum Buffering {
    BUFFERING_SINGLE,   /* a front image, shown at each flush */
    BUFFERING_DOUBLE,   /* two images; a swap shows the back one, and copies it to the front if that is in use */
    BUFFERING_RETAINED, /* one image that is both front and back, shown at each swap */
} Buffering;

typedef struct SurfaceRequest {
    SurfaceKind kind;
    Config config;
    Buffering buffering;
    Format color;           /* or no format, for the config's */
    uint32_t width, height; /* ignored if there is an output */
    bool largest;           /* whether a size past the limit is cut down, rather than refused */
    Output *output;         /* or NULL. The surface owns it, even if creation fails. */
} SurfaceRequest;

typedef struct Surface {
    Handle handle;
    SurfaceRequest is;
    Lock lock;
    Drawable images;
    bool front_in_use;
    atomic_int binding_count;
    atomic_int swap_interval; /* 0 until the program sets it */
    int64_t last_swap_ns;
} Surface;

enum { MAX_SWAP_INTERVAL = 60, MAX_SURFACE_PIXELS = MAX_IMAGE_SIZE * MAX_IMAGE_SIZE };

/* `size` is that of a struct that begins with a Surface. NULL if the output is gone or memory ran out. */
void *surface_create(size_t size, const SurfaceRequest *request);

/* The size that the next frame will have. False, with the last size, if the output is gone. */
bool surface_measure(Surface *surface, uint32_t *width, uint32_t *height);
/* Gives the images that size. If it changes, their contents are lost. */
void surface_follow_output(Surface *surface);

/* Replaces the images that `copy` retains by the surface's, or by none if that is NULL. */
void surface_copy_images(Surface *surface, Drawable *copy);

void surface_show_front(Surface *surface, Context *ctx);
/* Few programs ever name a window's front buffer, so swaps leave it alone until one does. This catches it up. */
void surface_use_front(Surface *surface);

typedef enum SwapResult { SWAP_DONE, SWAP_OUTPUT_GONE, SWAP_NO_MEMORY } SwapResult;

/* The back image keeps its contents, as programs that were written on other software renderers expect. */
SwapResult surface_swap(Surface *surface);

void surface_set_swap_interval(Surface *surface, int interval);
