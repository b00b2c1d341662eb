/* The libglvnd GLX vendor: its entry point, the tables behind it, and X errors.
 *
 * As with EGL, a dispatch stub of ours may be called for another vendor's drawable or context. */
#include "winsys/glx/internal.h"

#include <glvnd/libglxabi.h>

#include "winsys/exports.h"

static const __GLXapiExports *glvnd;

// clang-format off
#define FUNCTIONS(X)                                                                                                   \
    X(glXChooseFBConfig) X(glXChooseVisual) X(glXCopyContext) X(glXCreateContext) X(glXCreateContextAttribsARB)        \
    X(glXCreateGLXPixmap) X(glXCreateNewContext) X(glXCreatePbuffer) X(glXCreatePixmap) X(glXCreateWindow)             \
    X(glXDestroyContext) X(glXDestroyGLXPixmap) X(glXDestroyPbuffer) X(glXDestroyPixmap) X(glXDestroyWindow)           \
    X(glXGetClientString) X(glXGetConfig) X(glXGetCurrentContext) X(glXGetCurrentDisplay) X(glXGetCurrentDrawable)     \
    X(glXGetCurrentReadDrawable) X(glXGetFBConfigAttrib) X(glXGetFBConfigs) X(glXGetProcAddress)                       \
    X(glXGetProcAddressARB) X(glXGetSelectedEvent) X(glXGetSwapIntervalMESA) X(glXGetVisualFromFBConfig)               \
    X(glXIsDirect) X(glXMakeContextCurrent) X(glXMakeCurrent) X(glXQueryContext) X(glXQueryDrawable)                   \
    X(glXQueryExtension) X(glXQueryExtensionsString) X(glXQueryServerString) X(glXQueryVersion) X(glXSelectEvent)      \
    X(glXSwapBuffers) X(glXSwapIntervalEXT) X(glXSwapIntervalMESA) X(glXSwapIntervalSGI) X(glXUseXFont) X(glXWaitGL)   \
    X(glXWaitX)
// clang-format on

static const NamedFunction functions[] = {FUNCTIONS(AS_NAMED_FUNCTION){0}};

enum { STUB_INTERVAL_EXT, STUB_INTERVAL_MESA, STUB_INTERVAL_SGI, STUB_GET_INTERVAL_MESA, STUB_COUNT };

static int dispatch_indices[STUB_COUNT];

static EntryPoint vendors_function(__GLXvendorInfo *vendor, int stub)
{
    return vendor ? glvnd->fetchDispatchEntry(vendor, dispatch_indices[stub]) : NULL;
}

static void stub_interval_ext(Display *display, GLXDrawable drawable, int interval)
{
    EntryPoint function = vendors_function(glvnd->vendorFromDrawable(display, drawable), STUB_INTERVAL_EXT);
    if (function)
        ((PFNGLXSWAPINTERVALEXTPROC)function)(display, drawable, interval);
}

static int stub_interval_mesa(unsigned interval)
{
    EntryPoint function = vendors_function(glvnd->getCurrentDynDispatch(), STUB_INTERVAL_MESA);
    return function ? ((PFNGLXSWAPINTERVALMESAPROC)function)(interval) : GLX_BAD_CONTEXT;
}

static int stub_interval_sgi(int interval)
{
    EntryPoint function = vendors_function(glvnd->getCurrentDynDispatch(), STUB_INTERVAL_SGI);
    return function ? ((PFNGLXSWAPINTERVALSGIPROC)function)(interval) : GLX_BAD_CONTEXT;
}

static int stub_get_interval_mesa(void)
{
    EntryPoint function = vendors_function(glvnd->getCurrentDynDispatch(), STUB_GET_INTERVAL_MESA);
    return function ? ((PFNGLXGETSWAPINTERVALMESAPROC)function)() : 0;
}

static const NamedFunction stubs[STUB_COUNT + 1] = {
    [STUB_INTERVAL_EXT] = {"glXSwapIntervalEXT", (EntryPoint)stub_interval_ext},
    [STUB_INTERVAL_MESA] = {"glXSwapIntervalMESA", (EntryPoint)stub_interval_mesa},
    [STUB_INTERVAL_SGI] = {"glXSwapIntervalSGI", (EntryPoint)stub_interval_sgi},
    [STUB_GET_INTERVAL_MESA] = {"glXGetSwapIntervalMESA", (EntryPoint)stub_get_interval_mesa},
};

void glx_fail(Display *display, int error, int request, XID resource)
{
    int opcode = 0, first_event, first_error = 0;
    if (!x11_load(X11_XLIB))
        return;
    x11.XQueryExtension(display, GLX_EXTENSION_NAME, &opcode, &first_event, &first_error);
    LockDisplay(display);
    xError packet = {.type = X_Error,
                     .errorCode = error & GLX_ERROR_FLAG ? first_error + (error & ~GLX_ERROR_FLAG) : error,
                     .sequenceNumber = display->request,
                     .resourceID = resource,
                     .majorCode = opcode,
                     .minorCode = request};
    x11._XError(display, &packet);
    UnlockDisplay(display);
}

const char *glXGetClientString(Display *dpy, int name)
{
    (void)dpy;
    switch (name) {
    case GLX_VENDOR: return "Clipspace";
    case GLX_VERSION: return "1.4";
    case GLX_EXTENSIONS:
        return "GLX_ARB_create_context GLX_ARB_create_context_profile GLX_ARB_create_context_robustness "
               "GLX_ARB_framebuffer_sRGB GLX_ARB_get_proc_address GLX_ARB_multisample "
               "GLX_EXT_create_context_es2_profile GLX_EXT_create_context_es_profile GLX_EXT_framebuffer_sRGB "
               "GLX_EXT_no_config_context GLX_EXT_swap_control GLX_EXT_visual_info GLX_EXT_visual_rating "
               "GLX_MESA_swap_control GLX_SGI_swap_control";
    default: return NULL;
    }
}

const char *glXQueryServerString(Display *dpy, int screen, int name)
{
    (void)screen;
    return glXGetClientString(dpy, name);
}

const char *glXQueryExtensionsString(Display *dpy, int screen)
{
    return glXQueryServerString(dpy, screen, GLX_EXTENSIONS);
}

/* libglvnd asks with its lock held, and would quietly turn to another vendor if we said no. */
static Bool is_screen_supported(Display *display, int screen)
{
    (void)display, (void)screen;
    return True;
}

void *glx_proc_address(const GLubyte *bytes)
{
    const char *name = (const char *)bytes;
    return strncmp(name, "glX", 3) ? (void *)gl_proc_address(name) : named_function(functions, name);
}

static void *get_dispatch_address(const GLubyte *name)
{
    return named_function(stubs, (const char *)name);
}

static void set_dispatch_index(const GLubyte *name, int index)
{
    int stub = named_function_index(stubs, (const char *)name);
    if (stub >= 0)
        dispatch_indices[stub] = index;
}

EXPORTED Bool __glx_Main(uint32_t version, const __GLXapiExports *exports, __GLXvendorInfo *vendor,
                         __GLXapiImports *imports)
{
    (void)vendor;
    if (GLX_VENDOR_ABI_GET_MAJOR_VERSION(version) != GLX_VENDOR_ABI_MAJOR_VERSION || !x11_load(X11_XCB) ||
        !x11_load(X11_XLIB))
        return False;
    glvnd = exports;
    imports->isScreenSupported = is_screen_supported;
    imports->getProcAddress = glx_proc_address;
    imports->getDispatchAddress = get_dispatch_address;
    imports->setDispatchIndex = set_dispatch_index;
    return True;
}
