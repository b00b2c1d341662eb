/* The OSMesa interface: OpenGL that renders into the program's own memory, with no window system.
 *
 * Clipspace's libOSMesa.so.8 has the same binary interface as the one that Mesa shipped until 25.0, so programs built
 * with either header run on either library. */
#ifndef OSMESA_H
#define OSMESA_H

#include <GL/gl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The version of the interface. */
#define OSMESA_MAJOR_VERSION 11
#define OSMESA_MINOR_VERSION 2
#define OSMESA_PATCH_VERSION 0

/* Orders of a pixel's components in memory. Clipspace refuses OSMESA_COLOR_INDEX. */
#define OSMESA_RGBA GL_RGBA
#define OSMESA_RGB GL_RGB
#define OSMESA_BGRA 0x1
#define OSMESA_ARGB 0x2
#define OSMESA_BGR 0x4
#define OSMESA_RGB_565 0x5
#define OSMESA_COLOR_INDEX GL_COLOR_INDEX

/* For OSMesaPixelStore and OSMesaGetIntegerv. */
#define OSMESA_ROW_LENGTH 0x10 /* in pixels; 0 means the width */
#define OSMESA_Y_UP 0x11       /* whether the bottom row comes first, as it does by default */

/* For OSMesaGetIntegerv. */
#define OSMESA_WIDTH 0x20
#define OSMESA_HEIGHT 0x21
#define OSMESA_FORMAT 0x22
#define OSMESA_TYPE 0x23
#define OSMESA_MAX_WIDTH 0x24
#define OSMESA_MAX_HEIGHT 0x25

/* For OSMesaCreateContextAttribs, as is OSMESA_FORMAT. */
#define OSMESA_DEPTH_BITS 0x30
#define OSMESA_STENCIL_BITS 0x31
#define OSMESA_ACCUM_BITS 0x32
#define OSMESA_PROFILE 0x33
#define OSMESA_CORE_PROFILE 0x34
#define OSMESA_COMPAT_PROFILE 0x35
#define OSMESA_CONTEXT_MAJOR_VERSION 0x36
#define OSMESA_CONTEXT_MINOR_VERSION 0x37

typedef struct osmesa_context *OSMesaContext;
typedef void (*OSMESAproc)(void);

/* Each gives NULL if it fails. The first has a depth buffer; `attributes` are pairs that end with 0. */
GLAPI OSMesaContext OSMesaCreateContext(GLenum format, OSMesaContext share);
GLAPI OSMesaContext OSMesaCreateContextExt(GLenum format, GLint depth_bits, GLint stencil_bits, GLint accumulation_bits,
                                           OSMesaContext share);
GLAPI OSMesaContext OSMesaCreateContextAttribs(const int *attributes, OSMesaContext share);
GLAPI void OSMesaDestroyContext(OSMesaContext context);

/* `buffer` receives the picture at each glFlush or glFinish. `type` is GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT or GL_FLOAT,
 * or GL_UNSIGNED_SHORT_5_6_5 for OSMESA_RGB_565. With no context and no buffer, it releases the current context. */
GLAPI GLboolean OSMesaMakeCurrent(OSMesaContext context, void *buffer, GLenum type, GLsizei width, GLsizei height);
GLAPI OSMesaContext OSMesaGetCurrentContext(void);

GLAPI void OSMesaPixelStore(GLint name, GLint value);
GLAPI void OSMesaGetIntegerv(GLint name, GLint *value);
GLAPI GLboolean OSMesaGetColorBuffer(OSMesaContext context, GLint *width, GLint *height, GLint *format, void **buffer);
/* A copy, bottom row first, that lasts until the next such call. A value is 24 bits of depth in the low end of 32. */
GLAPI GLboolean OSMesaGetDepthBuffer(OSMesaContext context, GLint *width, GLint *height, GLint *bytes_per_value,
                                     void **buffer);
GLAPI OSMESAproc OSMesaGetProcAddress(const char *name);

/* Sets GL_CLAMP_FRAGMENT_COLOR to GL_TRUE or GL_FIXED_ONLY. */
GLAPI void OSMesaColorClamp(GLboolean enable);
/* Names one of Mesa's post-processing filters. Clipspace has none, and ignores every name. */
GLAPI void OSMesaPostprocess(OSMesaContext context, const char *filter, unsigned enable);

#ifdef __cplusplus
}
#endif

#endif
