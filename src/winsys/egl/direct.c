/* The part of EGL that libglvnd answers itself, for programs that reach us without it. */
#include "winsys/egl/internal.h"

static _Thread_local EGLenum bound_api;

EGLBoolean eglBindAPI(EGLenum api)
{
    egl_begin(__func__);
    REQUIRE(egl_supports_api(api), EGL_BAD_PARAMETER, "Clipspace has OpenGL and OpenGL ES");
    bound_api = api;
    return EGL_TRUE;
}

EGLenum egl_current_api(void)
{
    return bound_api ? bound_api : egl_default_api();
}

void egl_forget_api(void)
{
    bound_api = 0;
}

EGLenum eglQueryAPI(void)
{
    egl_begin(__func__);
    return egl_current_api();
}

/* A native display can only be Xlib's. */
EGLDisplay eglGetDisplay(EGLNativeDisplayType display_id)
{
    return egl_get_platform_display(display_id ? EGL_PLATFORM_X11_KHR : EGL_NONE, display_id, NULL);
}

EGLDisplay eglGetPlatformDisplay(EGLenum platform, void *native_display, const EGLAttrib *attrib_list)
{
    egl_begin(__func__);
    REQUIRE(platform != EGL_NONE, EGL_BAD_PARAMETER, "no platform is named");
    return egl_get_platform_display(platform, native_display, attrib_list);
}

EGLDisplay eglGetPlatformDisplayEXT(EGLenum platform, void *native_display, const EGLint *attrib_list)
{
    egl_begin(__func__);
    REQUIRE(platform != EGL_NONE, EGL_BAD_PARAMETER, "no platform is named");
    return egl_display_for(platform, native_display, (Attributes){.narrow = attrib_list});
}

Session *egl_current_session(void)
{
    Session *session = binding_session();
    return session && egl_is_display(session->handle.key.owner) ? session : NULL;
}

EGLContext eglGetCurrentContext(void)
{
    egl_begin(__func__);
    return egl_current_session();
}

EGLDisplay eglGetCurrentDisplay(void)
{
    egl_begin(__func__);
    const Session *session = egl_current_session();
    return session ? (EGLDisplay)session->handle.key.owner : EGL_NO_DISPLAY;
}

EGLSurface eglGetCurrentSurface(EGLint readdraw)
{
    egl_begin(__func__);
    REQUIRE(readdraw == EGL_DRAW || readdraw == EGL_READ, EGL_BAD_PARAMETER, "ask for EGL_DRAW or EGL_READ");
    if (!egl_current_session())
        return EGL_NO_SURFACE;
    return readdraw == EGL_DRAW ? binding_draw_surface() : binding_read_surface();
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *procname)
{
    egl_begin(__func__);
    return procname ? (EntryPoint)egl_proc_address(procname) : NULL;
}
