/* What the files of the GLX vendor share.
 *
 * We speak no GLX protocol: configs are invented on the server's core visuals, and pictures are sent as images. Our
 * functions have GLX's own names, which libglvnd asks for and other programs link. They must never call libGLX, whose
 * lock is not recursive. */
#pragma once

#define GLX_GLXEXT_PROTOTYPES
#include "winsys/x11/libraries.h"

#include <GL/glxproto.h>

#include "winsys/binding.h"
#include "winsys/x11/server.h"

/* GLX's own errors, which count from the extension's first, apart from the core ones. */
enum { GLX_ERROR_FLAG = 0x100 };
#define GLX_ERROR(code) (GLX_ERROR_FLAG | (code))

/* Hands the program's X error handler an error, as if the server had sent it. */
void glx_fail(Display *display, int error, int request, XID resource);

/* The only macro that hides a return. It serves functions that fail with zero. */
#define REQUIRE(condition, display, error, request, resource)                                                          \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            glx_fail(display, error, request, resource);                                                               \
            return 0;                                                                                                  \
        }                                                                                                              \
    } while (0)

void *glx_proc_address(const GLubyte *bytes);

/* NULL if the visual does not support GL. */
const Config *glx_visual_config(Display *display, int screen, VisualID visual);

/* A reference to a drawable's surface, or NULL. A plain window gets one at first use, with `config` or else its
 * visual's. */
Surface *glx_surface(Display *display, GLXDrawable drawable, const Config *config);

void glx_forget_destroyed_windows(Display *display);
/* The display that the thread's context was made current through, or NULL. */
Display *glx_current_display(void);

/* The owner of every GLX context's name. A context may be used through any connection to its server. */
extern const char glx_contexts;
