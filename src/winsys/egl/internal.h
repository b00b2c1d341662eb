/* What the files of the EGL vendor share.
 *
 * Our functions have EGL's own names, so that Khronos's headers check them. libglvnd asks for each by name, and
 * other programs link them. Each begins with egl_begin() or egl_display(), which also clear the thread's error. */
#pragma once

#define EGL_EGLEXT_PROTOTYPES
#define EGL_NO_X11
#define EGLAPI __attribute__((visibility("default")))
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "base/lock.h"
#include "winsys/binding.h"
#include "winsys/x11/server.h"

/* Displays are never freed, as EGL requires. Each owns its contexts, surfaces and syncs. */
typedef struct EglDisplay {
    Handle handle;
    struct EglDisplay *next;
    EGLenum platform; /* EGL_NONE for the default display */
    void *native;
    int screen; /* or -1, for the connection's default */
    atomic_bool initialized;
    Lock lock;      /* over initializing, terminating and `server` */
    Server *server; /* or NULL */
    Config configs[MAX_CONFIGS];
    int config_count;
} EglDisplay;

/* Errors. */
void egl_begin(const char *command);
/* Notes the object that the call is about, for its label. */
void egl_blame(const Handle *object);
void egl_fail(EGLint error, const char *message);

/* These return the zero that every EGL function gives on failure. No other macro hides a return. */
#define REFUSE(error, message)                                                                                         \
    do {                                                                                                               \
        egl_fail(error, message);                                                                                      \
        return 0;                                                                                                      \
    } while (0)
#define REQUIRE(condition, error, message)                                                                             \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            REFUSE(error, message);                                                                                    \
    } while (0)

/* Lookups: each raises the error itself, and gives NULL. They pass on a NULL display, whose error is already raised. */
EglDisplay *egl_any_display(const char *command, EGLDisplay name);
EglDisplay *egl_display(const char *command, EGLDisplay name); /* an initialized one */
const Config *egl_config(const EglDisplay *display, EGLConfig name);
void *egl_object(const EglDisplay *display, HandleKind kind, void *name); /* a reference */

/* Names a new object by its address. */
void *egl_publish(const EglDisplay *display, HandleKind kind, void *object);
EGLBoolean egl_destroy(const EglDisplay *display, HandleKind kind, void *name);

EGLDisplay egl_get_platform_display(EGLenum platform, void *native, const EGLAttrib *attributes);
/* A reference, or NULL. The default display connects only now, when a window or its visual is first needed. */
Server *egl_server(EglDisplay *display);
bool egl_is_display(const void *name);
Session *egl_current_session(void); /* NULL if the thread's context is not EGL's */

/* What eglBindAPI chose. If libglvnd has loaded us, it takes that call, and its choice is the default. */
EGLenum egl_current_api(void);
EGLenum egl_default_api(void);
void egl_forget_api(void);
EGLBoolean egl_supports_api(EGLenum api);

void *egl_proc_address(const char *name);

/* An attribute list of either width; both may be NULL. */
typedef struct Attributes {
    const EGLint *narrow;
    const EGLAttrib *wide;
} Attributes;

static inline bool next_attribute(Attributes *list, EGLint *name, EGLint *value)
{
    *name = list->narrow ? *list->narrow++ : list->wide ? (EGLint)*list->wide++ : EGL_NONE;
    if (*name == EGL_NONE)
        return false;
    *value = list->narrow ? *list->narrow++ : (EGLint)*list->wide++;
    return true;
}

EGLDisplay egl_display_for(EGLenum platform, void *native, Attributes list);

#define EGL_PLATFORMS                                                                                                  \
    "EGL_EXT_platform_device EGL_EXT_platform_x11 EGL_EXT_platform_xcb EGL_KHR_platform_x11 "                          \
    "EGL_MESA_platform_surfaceless"
