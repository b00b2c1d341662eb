/* Reaches a driver as any program does: through libglvnd, steered by its environment variables. */
#pragma once

#include "options.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

/* The path of one of the driver's files, which lie beside the tool. Fails if it is missing. */
char *driver_file(const char *name);

/* Call before the first EGL call, and `driver_confirm` once a context is current. */
void driver_select(Driver driver);
void driver_confirm(Driver driver);

/* Makes an OpenGL 3.3 context current, with no window, and returns its EGLDisplay. */
void *driver_open(Driver driver);
void driver_close(void *display);

/* Fails if the driver has recorded an error. `doing` completes "while ...". */
void driver_check(const char *doing);

int driver_integer(GLenum name);
const char *driver_string(GLenum name);
