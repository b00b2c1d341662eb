/* Shorthands for EGL's attribute lists and errors. */
#pragma once

#include "winsys/window.h"

#include <EGL/eglext.h>

#define LIST(...) ((const EGLint[]){__VA_ARGS__, EGL_NONE})
#define EGL_EXTENSION(Type, name) ((Type)eglGetProcAddress(#name))
#define assert_fails(call, error) (assert_false(call), assert_int_equal(eglGetError(), error))

static inline EGLConfig first_config(EGLDisplay display, const EGLint *wanted)
{
    EGLConfig config = NULL;
    EGLint count = 0;
    assert_true(eglChooseConfig(display, wanted, &config, 1, &count));
    return config;
}

static inline EGLint config_value(EGLDisplay display, EGLConfig config, EGLint name)
{
    EGLint value = -1;
    assert_true(eglGetConfigAttrib(display, config, name, &value));
    return value;
}

static inline EGLint surface_value(EGLDisplay display, EGLSurface surface, EGLint name)
{
    EGLint value = -1;
    assert_true(eglQuerySurface(display, surface, name, &value));
    return value;
}

static inline EGLContext es_context(EGLDisplay display, EGLConfig config)
{
    assert_true(eglBindAPI(EGL_OPENGL_ES_API));
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, LIST(EGL_CONTEXT_MAJOR_VERSION, 3));
    assert_non_null(context);
    return context;
}

static inline void close_display(EGLDisplay display)
{
    assert_true(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
    assert_true(eglTerminate(display));
}
