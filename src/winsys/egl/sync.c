/* Fences and images (EGL 1.5, sections 3.8.1 and 3.9).
 *
 * Invariant: every fence is signalled. Rendering is done by the thread that asks for it, so a fence is made by
 * finishing the work before it. */
#include "winsys/egl/internal.h"

static EGLSync create_sync(const char *command, EGLDisplay dpy, EGLenum type, Attributes list, EGLint type_error)
{
    EglDisplay *display = egl_display(command, dpy);
    if (!display)
        return EGL_NO_SYNC;
    EGLint name, value;
    REQUIRE(type == EGL_SYNC_FENCE, type_error, "the only type of sync object is the fence");
    REQUIRE(!next_attribute(&list, &name, &value), EGL_BAD_ATTRIBUTE, "a fence has no attributes");
    REQUIRE(binding_session_of(display), EGL_BAD_MATCH, "no context of the display is current");
    HELD Handle *fence = handle_create(sizeof *fence, NULL);
    REQUIRE(fence, EGL_BAD_ALLOC, "out of memory");
    binding_flush();
    return egl_publish(display, HANDLE_SYNC, fence);
}

EGLSync eglCreateSync(EGLDisplay dpy, EGLenum type, const EGLAttrib *attrib_list)
{
    return create_sync(__func__, dpy, type, (Attributes){.wide = attrib_list}, EGL_BAD_PARAMETER);
}

EGLSyncKHR eglCreateSyncKHR(EGLDisplay dpy, EGLenum type, const EGLint *attrib_list)
{
    return create_sync(__func__, dpy, type, (Attributes){.narrow = attrib_list}, EGL_BAD_ATTRIBUTE);
}

EGLBoolean eglDestroySync(EGLDisplay dpy, EGLSync sync)
{
    return egl_destroy(egl_display(__func__, dpy), HANDLE_SYNC, sync);
}

EGLint eglClientWaitSync(EGLDisplay dpy, EGLSync sync, EGLint flags, EGLTime timeout)
{
    (void)flags, (void)timeout;
    HELD Handle *fence = egl_object(egl_display(__func__, dpy), HANDLE_SYNC, sync);
    return fence ? EGL_CONDITION_SATISFIED : EGL_FALSE;
}

EGLBoolean eglWaitSync(EGLDisplay dpy, EGLSync sync, EGLint flags)
{
    EglDisplay *display = egl_display(__func__, dpy);
    HELD Handle *fence = egl_object(display, HANDLE_SYNC, sync);
    if (!fence)
        return EGL_FALSE;
    REQUIRE(binding_session_of(display), EGL_BAD_MATCH, "no context of the display is current");
    REQUIRE(!flags, EGL_BAD_PARAMETER, "the flags must be 0");
    return EGL_TRUE;
}

EGLBoolean eglGetSyncAttribKHR(EGLDisplay dpy, EGLSyncKHR sync, EGLint attribute, EGLint *value)
{
    HELD Handle *fence = egl_object(egl_display("eglGetSyncAttrib", dpy), HANDLE_SYNC, sync);
    if (!fence)
        return EGL_FALSE;
    REQUIRE(value, EGL_BAD_PARAMETER, "there is no room for the answer");
    switch (attribute) {
    case EGL_SYNC_TYPE: *value = EGL_SYNC_FENCE; break;
    case EGL_SYNC_STATUS: *value = EGL_SIGNALED; break;
    case EGL_SYNC_CONDITION: *value = EGL_SYNC_PRIOR_COMMANDS_COMPLETE; break;
    default: REFUSE(EGL_BAD_ATTRIBUTE, "unknown sync attribute");
    }
    return EGL_TRUE;
}

EGLBoolean eglGetSyncAttrib(EGLDisplay dpy, EGLSync sync, EGLint attribute, EGLAttrib *value)
{
    EGLint narrow = 0;
    EGLBoolean found = eglGetSyncAttribKHR(dpy, sync, attribute, value ? &narrow : NULL);
    if (found && value)
        *value = narrow;
    return found;
}

/* No context has the extensions that use an image, so none can be made. */
EGLImage eglCreateImage(EGLDisplay dpy, EGLContext ctx, EGLenum target, EGLClientBuffer buffer,
                        const EGLAttrib *attrib_list)
{
    (void)ctx, (void)target, (void)buffer, (void)attrib_list;
    REQUIRE(!egl_display(__func__, dpy), EGL_BAD_PARAMETER, "Clipspace has no source of EGL images");
    return EGL_NO_IMAGE;
}

EGLBoolean eglDestroyImage(EGLDisplay dpy, EGLImage image)
{
    (void)image;
    REQUIRE(!egl_display(__func__, dpy), EGL_BAD_PARAMETER, "the display has no such image");
    return EGL_FALSE;
}
