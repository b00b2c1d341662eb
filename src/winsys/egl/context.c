/* Contexts, and making them current (EGL 1.5, sections 3.7, 3.8 and 3.11). */
#include "winsys/egl/internal.h"

static bool read_flags(ContextRequest *request, EGLint flags)
{
    EGLint known = EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR;
    if (request->profile != PROFILE_ES)
        known |= EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR | EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR;
    REQUIRE(!(flags & ~known), EGL_BAD_ATTRIBUTE, "a context flag is unknown, or is not for this API");
    request->debug |= (flags & EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR) != 0;
    request->robust_access |= (flags & EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR) != 0;
    request->forward_compatible |= (flags & EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR) != 0;
    return true;
}

static bool read_attribute(ContextRequest *request, EGLint *profile_mask, EGLint name, EGLint value)
{
    switch (name) {
    case EGL_CONTEXT_MAJOR_VERSION: request->major = value; return true;
    case EGL_CONTEXT_MINOR_VERSION: request->minor = value; return true;
    case EGL_CONTEXT_FLAGS_KHR: return read_flags(request, value);
    case EGL_CONTEXT_OPENGL_DEBUG: request->debug = value; return true;
    case EGL_CONTEXT_OPENGL_ROBUST_ACCESS:
    case EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT: request->robust_access = value; return true;
    case EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE:
        return read_flags(request, value ? EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR : 0);
    case EGL_CONTEXT_OPENGL_PROFILE_MASK:
        REQUIRE(request->profile != PROFILE_ES, EGL_BAD_ATTRIBUTE, "OpenGL ES has no profiles");
        *profile_mask = value;
        return true;
    case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY:
    case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT:
        REQUIRE(value == EGL_NO_RESET_NOTIFICATION || value == EGL_LOSE_CONTEXT_ON_RESET, EGL_BAD_ATTRIBUTE,
                "unknown reset notification strategy");
        request->lose_on_reset = value == EGL_LOSE_CONTEXT_ON_RESET;
        return true;
    default: REFUSE(EGL_BAD_ATTRIBUTE, "unknown context attribute");
    }
}

static bool read_request(Attributes list, ContextRequest *request)
{
    *request = (ContextRequest){.profile = egl_current_api() == EGL_OPENGL_API ? PROFILE_CORE : PROFILE_ES, .major = 1};
    EGLint mask = EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT;
    for (EGLint name, value; next_attribute(&list, &name, &value);)
        if (!read_attribute(request, &mask, name, value))
            return false;
    bool has_profiles = request->major > 3 || (request->major == 3 && request->minor >= 2);
    if (mask == EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT)
        request->profile = PROFILE_COMPATIBILITY;
    else
        REQUIRE(mask == EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT || !has_profiles, EGL_BAD_MATCH,
                "the profile mask must name either core or compatibility");
    return true;
}

EGLContext eglCreateContext(EGLDisplay dpy, EGLConfig config, EGLContext share_context, const EGLint *attrib_list)
{
    EglDisplay *display = egl_display(__func__, dpy);
    ContextRequest request;
    if (!display || (config && !egl_config(display, config)) ||
        !read_request((Attributes){.narrow = attrib_list}, &request))
        return EGL_NO_CONTEXT;
    HELD Session *share = share_context ? egl_object(display, HANDLE_CONTEXT, share_context) : NULL;
    if (share_context && !share)
        return EGL_NO_CONTEXT;
    egl_blame(&display->handle);

    Refusal refusal;
    request.share = share ? share->gl : NULL;
    HELD Session *session = session_create(sizeof *session, &request, config, &refusal);
    REQUIRE(session, refusal.kind == REFUSED_MEMORY ? EGL_BAD_ALLOC : EGL_BAD_MATCH, refusal.reason);
    return egl_publish(display, HANDLE_CONTEXT, session);
}

EGLBoolean eglDestroyContext(EGLDisplay dpy, EGLContext ctx)
{
    return egl_destroy(egl_display(__func__, dpy), HANDLE_CONTEXT, ctx);
}

static bool suits(const Session *session, const Surface *surface)
{
    return !surface || !session->config.id || configs_compatible(&session->config, &surface->is.config);
}

EGLBoolean eglMakeCurrent(EGLDisplay dpy, EGLSurface draw, EGLSurface read, EGLContext ctx)
{
    if (!ctx && !draw && !read) /* allowed on a terminated display */
        return egl_any_display(__func__, dpy) && binding_set(NULL, NULL, NULL, true) == BIND_DONE;

    EglDisplay *display = egl_display(__func__, dpy);
    REQUIRE(!display || (ctx && !draw == !read), EGL_BAD_MATCH, "give a context with two surfaces or none");
    HELD Session *session = egl_object(display, HANDLE_CONTEXT, ctx);
    HELD Surface *draw_surface = session && draw ? egl_object(display, HANDLE_SURFACE, draw) : NULL;
    HELD Surface *read_surface = draw_surface ? egl_object(display, HANDLE_SURFACE, read) : NULL;
    if (!session || (draw && !read_surface))
        return EGL_FALSE;
    egl_blame(&session->handle);
    REQUIRE(suits(session, draw_surface) && suits(session, read_surface), EGL_BAD_MATCH,
            "the context and the surface have configs with different buffers");

    BindResult result = binding_set(session, draw_surface, read_surface, true);
    REQUIRE(result != BIND_BUSY, EGL_BAD_ACCESS, "the context or a surface is current on another thread");
    REQUIRE(result != BIND_NO_MEMORY, EGL_BAD_ALLOC, "out of memory");
    return EGL_TRUE;
}

static EGLint render_buffer(const Session *session)
{
    const Surface *surface = session == binding_session() ? binding_draw_surface() : NULL;
    return !surface ? EGL_NONE : surface->is.buffering == BUFFERING_SINGLE ? EGL_SINGLE_BUFFER : EGL_BACK_BUFFER;
}

EGLBoolean eglQueryContext(EGLDisplay dpy, EGLContext ctx, EGLint attribute, EGLint *value)
{
    HELD Session *session = egl_object(egl_display(__func__, dpy), HANDLE_CONTEXT, ctx);
    if (!session)
        return EGL_FALSE;
    REQUIRE(value, EGL_BAD_PARAMETER, "there is no room for the answer");
    bool is_es = session->request.profile == PROFILE_ES;
    switch (attribute) {
    case EGL_CONFIG_ID: *value = session->config.id; break;
    case EGL_CONTEXT_CLIENT_TYPE: *value = is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API; break;
    case EGL_CONTEXT_CLIENT_VERSION: *value = session->request.major; break;
    case EGL_RENDER_BUFFER: *value = render_buffer(session); break;
    default: REFUSE(EGL_BAD_ATTRIBUTE, "unknown context attribute");
    }
    return EGL_TRUE;
}

EGLBoolean eglWaitClient(void)
{
    egl_begin(__func__);
    REQUIRE(binding_finish(), EGL_BAD_CURRENT_SURFACE, "the current surface's window no longer exists");
    return EGL_TRUE;
}

EGLBoolean eglWaitGL(void)
{
    return eglWaitClient();
}

EGLBoolean eglWaitNative(EGLint engine)
{
    egl_begin(__func__);
    REQUIRE(engine == EGL_CORE_NATIVE_ENGINE, EGL_BAD_PARAMETER, "unknown engine");
    return EGL_TRUE;
}

/* libglvnd calls this on every vendor, whichever has the current context. */
EGLBoolean eglReleaseThread(void)
{
    egl_begin(__func__);
    egl_forget_api();
    if (egl_current_session())
        binding_set(NULL, NULL, NULL, true);
    return EGL_TRUE;
}
