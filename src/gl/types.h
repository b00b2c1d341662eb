/* GL's types and numbers, and the three APIs that a context can speak. */
#pragma once

#include "base/util.h"
#include "gl/generated/enums.h"

typedef void GLvoid;
typedef char GLchar, GLcharARB;
typedef int8_t GLbyte;
typedef uint8_t GLubyte, GLboolean;
typedef int16_t GLshort;
typedef uint16_t GLushort, GLhalf;
typedef int32_t GLint, GLsizei, GLfixed;
typedef uint32_t GLuint, GLenum, GLbitfield, GLhandleARB;
typedef int64_t GLint64, GLint64EXT;
typedef uint64_t GLuint64, GLuint64EXT;
typedef intptr_t GLintptr, GLsizeiptr, GLintptrARB, GLsizeiptrARB;
typedef float GLfloat, GLclampf;
typedef double GLdouble, GLclampd;
typedef struct SyncHandle *GLsync;
typedef void *GLeglImageOES;
typedef void (*GLDEBUGPROC)(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                            const GLchar *message, const void *user);

typedef struct Context Context;

/* A context has one of the first three; tables and checks use sets of them. */
typedef enum Api {
    API_COMPAT = 1,
    API_CORE = 2,
    API_ES = 4, /* 3.0, which also answers requests for 2.0 */
    API_DESKTOP = API_COMPAT | API_CORE,
    API_ANY = API_DESKTOP | API_ES
} Api;

/* "GL_TEXTURE_2D", or a number in hexadecimal. The text lasts until the thread has asked for four more. */
const char *enum_name(GLenum value);
