/* The libglvnd EGL vendor: its entry point, and the tables behind it.
 *
 * libglvnd dispatches core functions itself. For an extension function it takes a dispatch stub from the first vendor
 * that has one, so ours must also find the way to other vendors' displays and devices. */
#include "winsys/egl/internal.h"

#include <glvnd/libeglabi.h>

#include "winsys/exports.h"

static const __EGLapiExports *glvnd;

// clang-format off
#define FUNCTIONS(X)                                                                                                   \
    X(eglBindAPI) X(eglBindTexImage) X(eglChooseConfig) X(eglClientWaitSync) X(eglCopyBuffers) X(eglCreateContext)     \
    X(eglCreateImage) X(eglCreatePbufferFromClientBuffer) X(eglCreatePbufferSurface) X(eglCreatePixmapSurface)         \
    X(eglCreatePlatformPixmapSurface) X(eglCreatePlatformPixmapSurfaceEXT) X(eglCreatePlatformWindowSurface)           \
    X(eglCreatePlatformWindowSurfaceEXT) X(eglCreateSync) X(eglCreateSyncKHR) X(eglCreateWindowSurface)                \
    X(eglDebugMessageControlKHR) X(eglDestroyContext) X(eglDestroyImage) X(eglDestroySurface) X(eglDestroySync)        \
    X(eglGetConfigAttrib) X(eglGetConfigs) X(eglGetCurrentContext) X(eglGetCurrentDisplay) X(eglGetCurrentSurface)     \
    X(eglGetDisplay) X(eglGetError) X(eglGetPlatformDisplay) X(eglGetPlatformDisplayEXT) X(eglGetProcAddress)          \
    X(eglGetSyncAttrib) X(eglGetSyncAttribKHR) X(eglInitialize) X(eglLabelObjectKHR) X(eglMakeCurrent) X(eglQueryAPI)  \
    X(eglQueryContext) X(eglQueryDebugKHR) X(eglQueryDeviceAttribEXT) X(eglQueryDeviceStringEXT) X(eglQueryDevicesEXT) \
    X(eglQueryDisplayAttribEXT) X(eglQueryString) X(eglQuerySurface) X(eglReleaseTexImage) X(eglReleaseThread)         \
    X(eglSurfaceAttrib) X(eglSwapBuffers) X(eglSwapInterval) X(eglTerminate) X(eglWaitClient) X(eglWaitGL)             \
    X(eglWaitNative) X(eglWaitSync)

/* name, what its first argument is, result, parameters, arguments */
#define STUBS(X)                                                                                                       \
    X(eglQueryDeviceAttribEXT, Device, EGLBoolean, (void *first, EGLint name, EGLAttrib *value), (first, name, value)) \
    X(eglQueryDeviceStringEXT, Device, const char *, (void *first, EGLint name), (first, name))                        \
    X(eglCreateSyncKHR, Display, EGLSync, (void *first, EGLenum type, const EGLint *list), (first, type, list))        \
    X(eglDestroySyncKHR, Display, EGLBoolean, (void *first, EGLSync sync), (first, sync))                              \
    X(eglWaitSyncKHR, Display, EGLint, (void *first, EGLSync sync, EGLint flags), (first, sync, flags))                \
    X(eglClientWaitSyncKHR, Display, EGLint, (void *first, EGLSync sync, EGLint flags, EGLTime timeout),               \
      (first, sync, flags, timeout))                                                                                   \
    X(eglGetSyncAttribKHR, Display, EGLBoolean, (void *first, EGLSync sync, EGLint name, EGLint *value),               \
      (first, sync, name, value))

static const NamedFunction functions[] = {
    FUNCTIONS(AS_NAMED_FUNCTION)
    {"eglClientWaitSyncKHR", (EntryPoint)eglClientWaitSync},
    {"eglDestroySyncKHR", (EntryPoint)eglDestroySync},
    {"eglWaitSyncKHR", (EntryPoint)eglWaitSync},
    {0},
};
// clang-format on

#define AS_INDEX(name, ...) STUB_##name,
enum { STUBS(AS_INDEX) STUB_COUNT };

static int dispatch_indices[STUB_COUNT];

enum { NO_SUCH_Display = EGL_BAD_DISPLAY, NO_SUCH_Device = EGL_BAD_DEVICE_EXT };

static EntryPoint vendors_function(__EGLvendorInfo *vendor, int stub, EGLint error)
{
    EntryPoint function = vendor ? glvnd->fetchDispatchEntry(vendor, dispatch_indices[stub]) : NULL;
    if (function)
        glvnd->setLastVendor(vendor);
    else
        glvnd->setEGLError(error);
    return function;
}

#define AS_STUB(name, Object, Result, parameters, arguments)                                                           \
    static Result stub_##name parameters                                                                               \
    {                                                                                                                  \
        glvnd->threadInit();                                                                                           \
        EntryPoint function = vendors_function(glvnd->getVendorFrom##Object(first), STUB_##name, NO_SUCH_##Object);    \
        return function ? ((__typeof__(name) *)function)arguments : 0;                                                 \
    }
STUBS(AS_STUB)

#define AS_NAMED_STUB(name, ...) {#name, (EntryPoint)stub_##name},
static const NamedFunction stubs[] = {STUBS(AS_NAMED_STUB){0}};

void *egl_proc_address(const char *name)
{
    return name[0] == 'e' ? named_function(functions, name) : (void *)gl_proc_address(name);
}

/* Where libglvnd is used, it alone keeps the thread's API. */
static void *get_vendor_function(const char *name)
{
    return strcmp(name, "eglBindAPI") ? egl_proc_address(name) : NULL;
}

static void *get_dispatch_address(const char *name)
{
    return named_function(stubs, name);
}

static void set_dispatch_index(const char *name, int index)
{
    int stub = named_function_index(stubs, name);
    if (stub >= 0)
        dispatch_indices[stub] = index;
}

EGLBoolean egl_supports_api(EGLenum api)
{
    return api == EGL_OPENGL_API || api == EGL_OPENGL_ES_API;
}

static const char *get_vendor_string(int name)
{
    return name == __EGL_VENDOR_STRING_PLATFORM_EXTENSIONS ? EGL_PLATFORMS : NULL;
}

EGLenum egl_default_api(void)
{
    return glvnd ? glvnd->getCurrentApi() : EGL_OPENGL_ES_API;
}

EXPORTED EGLBoolean __egl_Main(uint32_t version, const __EGLapiExports *exports, __EGLvendorInfo *vendor,
                               __EGLapiImports *imports)
{
    (void)vendor;
    if (EGL_VENDOR_ABI_GET_MAJOR_VERSION(version) != EGL_VENDOR_ABI_MAJOR_VERSION)
        return EGL_FALSE;
    glvnd = exports;
    imports->getPlatformDisplay = egl_get_platform_display;
    imports->getSupportsAPI = egl_supports_api;
    imports->getVendorString = get_vendor_string;
    imports->getProcAddress = get_vendor_function;
    imports->getDispatchAddress = get_dispatch_address;
    imports->setDispatchIndex = set_dispatch_index;
    return EGL_TRUE;
}
