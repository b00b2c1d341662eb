/* Contexts, and making them current (GLX 1.4, section 3.3.7, and GLX_ARB_create_context). */
#include "winsys/glx/internal.h"

const char glx_contexts;
static _Thread_local Display *current_display;
static const ContextRequest any_version = {.major = 1};

Display *glx_current_display(void)
{
    return binding_session_of(&glx_contexts) ? current_display : NULL;
}

/* Gives a reference. A context keeps its name for as long as it is current, even once destroyed. */
static Session *require_session(Display *display, GLXContext context, int request)
{
    if (context && context == binding_session_of(&glx_contexts))
        return handle_retain(context);
    Session *session = handle_find(HANDLE_CONTEXT, &glx_contexts, (uintptr_t)context);
    REQUIRE(session, display, GLX_ERROR(GLXBadContext), request, 0);
    return session;
}

static GLXContext create_context(Display *display, const Config *config, GLXContext share_name, ContextRequest wanted,
                                 int request)
{
    const int errors[] = {[REFUSED_VERSION] =
                              GLX_ERROR(wanted.profile == PROFILE_ES ? GLXBadProfileARB : GLXBadFBConfig),
                          [REFUSED_UNDEFINED] = BadMatch,
                          [REFUSED_SHARE] = BadMatch,
                          [REFUSED_MEMORY] = BadAlloc};
    HELD Session *share = share_name ? require_session(display, share_name, request) : NULL;
    if (share_name && !share)
        return NULL;
    wanted.share = share ? share->gl : NULL;
    Refusal refusal;
    HELD Session *session = session_create(sizeof *session, &wanted, config, &refusal);
    REQUIRE(session, display, errors[refusal.kind], request, 0);
    handle_publish(session, HANDLE_CONTEXT, &glx_contexts, (uintptr_t)session);
    return (GLXContext)session;
}

GLXContext glXCreateContext(Display *dpy, XVisualInfo *vis, GLXContext shareList, Bool direct)
{
    (void)direct;
    const Config *config = glx_visual_config(dpy, vis->screen, vis->visualid);
    REQUIRE(config, dpy, BadValue, X_GLXCreateContext, vis->visualid);
    return create_context(dpy, config, shareList, any_version, X_GLXCreateContext);
}

GLXContext glXCreateNewContext(Display *dpy, GLXFBConfig config, int renderType, GLXContext shareList, Bool direct)
{
    (void)direct;
    REQUIRE(config, dpy, GLX_ERROR(GLXBadFBConfig), X_GLXCreateNewContext, 0);
    REQUIRE(renderType == GLX_RGBA_TYPE, dpy, renderType == GLX_COLOR_INDEX_TYPE ? BadMatch : BadValue,
            X_GLXCreateNewContext, 0);
    return create_context(dpy, (const Config *)config, shareList, any_version, X_GLXCreateNewContext);
}

/* These two return the X error, or Success. */
static int read_profile(ContextRequest *request, int mask)
{
    switch (mask) {
    case GLX_CONTEXT_CORE_PROFILE_BIT_ARB: request->profile = PROFILE_CORE; return Success;
    case GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB: request->profile = PROFILE_COMPATIBILITY; return Success;
    case GLX_CONTEXT_ES_PROFILE_BIT_EXT: request->profile = PROFILE_ES; return Success;
    default: return GLX_ERROR(GLXBadProfileARB);
    }
}

static int read_attribute(ContextRequest *request, int name, int value)
{
    enum {
        KNOWN_FLAGS =
            GLX_CONTEXT_DEBUG_BIT_ARB | GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB | GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB
    };
    switch (name) {
    case GLX_CONTEXT_MAJOR_VERSION_ARB: request->major = value; return Success;
    case GLX_CONTEXT_MINOR_VERSION_ARB: request->minor = value; return Success;
    case GLX_CONTEXT_PROFILE_MASK_ARB: return read_profile(request, value);
    case GLX_SCREEN: return Success;
    case GLX_RENDER_TYPE: return value == GLX_RGBA_TYPE ? Success : value == GLX_COLOR_INDEX_TYPE ? BadMatch : BadValue;
    case GLX_CONTEXT_FLAGS_ARB:
        request->debug = value & GLX_CONTEXT_DEBUG_BIT_ARB;
        request->forward_compatible = value & GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB;
        request->robust_access = value & GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB;
        return value & ~KNOWN_FLAGS ? BadValue : Success;
    case GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB:
        request->lose_on_reset = value == GLX_LOSE_CONTEXT_ON_RESET_ARB;
        return request->lose_on_reset || value == GLX_NO_RESET_NOTIFICATION_ARB ? Success : BadValue;
    default: return BadValue;
    }
}

GLXContext glXCreateContextAttribsARB(Display *dpy, GLXFBConfig config, GLXContext share_context, Bool direct,
                                      const int *attrib_list)
{
    (void)direct;
    ContextRequest request = {.profile = PROFILE_CORE, .major = 1};
    for (const int *pair = attrib_list; pair && *pair; pair += 2) {
        int error = read_attribute(&request, pair[0], pair[1]);
        REQUIRE(error == Success, dpy, error, X_GLXCreateContextAttribsARB, pair[0]);
    }
    return create_context(dpy, (const Config *)config, share_context, request, X_GLXCreateContextAttribsARB);
}

void glXDestroyContext(Display *dpy, GLXContext ctx)
{
    HELD Session *session = require_session(dpy, ctx, X_GLXDestroyContext);
    if (session)
        handle_withdraw(session);
    glx_forget_destroyed_windows(dpy);
}

Bool glXMakeContextCurrent(Display *dpy, GLXDrawable draw, GLXDrawable read, GLXContext ctx)
{
    const int request = X_GLXMakeContextCurrent;
    REQUIRE(!draw == !read && (ctx || !draw), dpy, BadMatch, request, draw);
    HELD Session *session = ctx ? require_session(dpy, ctx, request) : NULL;
    if (ctx && !session)
        return False;
    HELD Surface *draw_surface = draw ? glx_surface(dpy, draw, &session->config) : NULL;
    HELD Surface *read_surface = read ? glx_surface(dpy, read, &session->config) : NULL;
    REQUIRE(!draw || (draw_surface && read_surface), dpy, GLX_ERROR(GLXBadDrawable), request,
            draw_surface ? read : draw);
    BindResult result = binding_set(session, draw_surface, read_surface, false);
    REQUIRE(result == BIND_DONE, dpy, result == BIND_BUSY ? BadAccess : BadAlloc, request, 0);
    current_display = dpy;
    return True;
}

Bool glXMakeCurrent(Display *dpy, GLXDrawable drawable, GLXContext ctx)
{
    return glXMakeContextCurrent(dpy, drawable, drawable, ctx);
}

int glXQueryContext(Display *dpy, GLXContext ctx, int attribute, int *value)
{
    HELD Session *session = require_session(dpy, ctx, X_GLXQueryContext);
    if (!session)
        return GLX_BAD_CONTEXT;
    switch (attribute) {
    case GLX_FBCONFIG_ID: *value = session->config.id; return Success;
    case GLX_VISUAL_ID: *value = session->config.visual; return Success;
    case GLX_SCREEN: *value = session->config.screen; return Success;
    case GLX_RENDER_TYPE: *value = GLX_RGBA_TYPE; return Success;
    default: return GLX_BAD_ATTRIBUTE;
    }
}

Bool glXIsDirect(Display *dpy, GLXContext ctx)
{
    HELD Session *session = require_session(dpy, ctx, X_GLXIsDirect);
    return session != NULL;
}

/* State is never copied between contexts. BadMatch is GLX's error for two that cannot share it. */
void glXCopyContext(Display *dpy, GLXContext src, GLXContext dst, unsigned long mask)
{
    (void)src, (void)dst, (void)mask;
    glx_fail(dpy, BadMatch, X_GLXCopyContext, 0);
}

void glXWaitGL(void)
{
    binding_finish();
}

/* What we send goes through the program's own connection, so it already follows what the program drew. Only a new
 * size is left to notice. */
void glXWaitX(void)
{
    binding_refresh();
}
