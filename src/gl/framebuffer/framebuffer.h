/* Framebuffers and renderbuffers, as the rest of the GL layer sees them. */
#pragma once

#include "gl/object.h"
#include "render/render.h"

typedef struct Framebuffer Framebuffer;
typedef struct Renderbuffer Renderbuffer;

/* A surface's images, all of one size and number of samples. Any may be NULL: `back` is, if it is single-buffered.
 * The colour images' format is ENCODING_SRGB if the surface can encode sRGB. */
typedef struct SurfaceImages {
    Image *front, *back, *depth, *stencil;
} SurfaceImages;

typedef struct FramebufferState {
    NameTable names;
    Framebuffer *draw, *read;                 /* never NULL */
    Framebuffer *default_draw, *default_read; /* the surfaces */
    Renderbuffer *renderbuffer;               /* or NULL */
    bool srgb;                                /* GL_FRAMEBUFFER_SRGB */
    bool front_drawn;                         /* set when the front buffer becomes a target; whoever shows it resets */
    GLenum clamp_read_color;
    float clear_color[4], clear_depth; /* glClearColorI*EXT put integers' bits in the colour */
    GLint clear_stencil;
    Target target; /* the last one given to draws; its images are retained */
} FramebufferState;

/* Sets up `framebuffers` in a zeroed context whose API is known. False if memory ran out. */
bool framebuffers_init(Context *ctx);
void framebuffers_free(Context *ctx); /* also after a failed framebuffers_init */

/* Gives the default framebuffer its images, and retains them. Either surface may be NULL. Call it again when a
 * surface is resized, or swaps its images. */
void framebuffers_set_surfaces(Context *ctx, const SurfaceImages *draw, const SurfaceImages *read);

/* Where draws go: color[i] is draw buffer i. If the framebuffer is incomplete, this raises
 * GL_INVALID_FRAMEBUFFER_OPERATION and returns NULL. The answer and its images last until the next call. */
const Target *framebuffer_draw_target(Context *ctx);

/* Answers a query of up to four colour components, which are clamped if fragments are (ARB_color_buffer_float). */
void framebuffer_return_color(const Context *ctx, const void *floats, unsigned count, GLenum type, void *to);

/* Takes a texture or renderbuffer that is being deleted out of the bound framebuffers. */
void framebuffers_detach(Context *ctx, const Object *object);
