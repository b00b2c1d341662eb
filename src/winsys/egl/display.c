/* Displays, the one device behind them, and looking up the objects that they own. */
#include <stdlib.h>

#include "winsys/egl/internal.h"

static const char our_device; /* its address is our EGLDeviceEXT */
static EglDisplay *_Atomic displays;

static const char client_extensions[] =
    "EGL_EXT_client_extensions EGL_EXT_device_base EGL_EXT_device_enumeration EGL_EXT_device_query "
    "EGL_EXT_platform_base EGL_KHR_client_get_all_proc_addresses EGL_KHR_debug " EGL_PLATFORMS;

static const char display_extensions[] =
    "EGL_EXT_create_context_robustness EGL_KHR_config_attribs EGL_KHR_create_context EGL_KHR_fence_sync "
    "EGL_KHR_get_all_proc_addresses EGL_KHR_gl_colorspace EGL_KHR_no_config_context EGL_KHR_surfaceless_context "
    "EGL_KHR_wait_sync EGL_MESA_configless_context";

static EglDisplay *find_or_add_display(EGLenum platform, void *native, int screen)
{
    winsys_lock();
    EglDisplay *display = displays;
    while (display && (display->platform != platform || display->native != native || display->screen != screen))
        display = display->next;
    if (!display && (display = handle_create(sizeof *display, NULL))) {
        display->next = displays;
        display->platform = platform;
        display->native = native;
        display->screen = screen;
        displays = display;
    }
    winsys_unlock();
    return display;
}

EGLDisplay egl_display_for(EGLenum platform, void *native, Attributes list)
{
    EGLint screen_attribute = EGL_NONE;
    switch (platform) {
    case EGL_NONE:
    case EGL_PLATFORM_SURFACELESS_MESA:
        REQUIRE(!native, EGL_BAD_PARAMETER, "this platform has no native display");
        break;
    case EGL_PLATFORM_DEVICE_EXT: REQUIRE(native == &our_device, EGL_BAD_PARAMETER, "not Clipspace's device"); break;
    case EGL_PLATFORM_X11_KHR: screen_attribute = EGL_PLATFORM_X11_SCREEN_KHR; break;
    case EGL_PLATFORM_XCB_EXT: screen_attribute = EGL_PLATFORM_XCB_SCREEN_EXT; break;
    default: REFUSE(EGL_BAD_PARAMETER, "Clipspace has the surfaceless, device, X11 and XCB platforms");
    }
    int screen = -1;
    for (EGLint name; next_attribute(&list, &name, &screen);)
        REQUIRE(name == screen_attribute && screen >= 0, EGL_BAD_ATTRIBUTE, "unknown display attribute");

    EglDisplay *display = find_or_add_display(platform, native, screen);
    REQUIRE(display, EGL_BAD_ALLOC, "out of memory");
    return display;
}

EGLDisplay egl_get_platform_display(EGLenum platform, void *native, const EGLAttrib *attributes)
{
    egl_begin(platform == EGL_NONE ? "eglGetDisplay" : "eglGetPlatformDisplay");
    return egl_display_for(platform, native, (Attributes){.wide = attributes});
}

bool egl_is_display(const void *name)
{
    const EglDisplay *display = displays;
    while (display && display != name)
        display = display->next;
    return display;
}

EglDisplay *egl_any_display(const char *command, EGLDisplay name)
{
    egl_begin(command);
    REQUIRE(name && egl_is_display(name), EGL_BAD_DISPLAY, "no such display");
    EglDisplay *display = name;
    egl_blame(&display->handle);
    return display;
}

EglDisplay *egl_display(const char *command, EGLDisplay name)
{
    EglDisplay *display = egl_any_display(command, name);
    REQUIRE(!display || display->initialized, EGL_NOT_INITIALIZED, "the display is not initialized");
    return display;
}

void *egl_object(const EglDisplay *display, HandleKind kind, void *name)
{
    if (!display)
        return NULL;
    Handle *object = handle_find(kind, display, (uintptr_t)name);
    REQUIRE(object || kind != HANDLE_CONTEXT, EGL_BAD_CONTEXT, "the display has no such context");
    REQUIRE(object || kind != HANDLE_SURFACE, EGL_BAD_SURFACE, "the display has no such surface");
    REQUIRE(object, EGL_BAD_PARAMETER, "the display has no such sync object");
    egl_blame(object);
    return object;
}

void *egl_publish(const EglDisplay *display, HandleKind kind, void *object)
{
    handle_publish(object, kind, display, (uintptr_t)object);
    return object;
}

EGLBoolean egl_destroy(const EglDisplay *display, HandleKind kind, void *name)
{
    HELD Handle *object = egl_object(display, kind, name);
    if (object)
        handle_withdraw(object);
    return object != NULL;
}

static bool is_x11(const EglDisplay *display)
{
    return display->platform == EGL_PLATFORM_X11_KHR || display->platform == EGL_PLATFORM_XCB_EXT;
}

static bool has_windows(const EglDisplay *display)
{
    const char *x_display = getenv("DISPLAY");
    return is_x11(display) || (display->platform == EGL_NONE && x_display && *x_display);
}

static bool connect_display(EglDisplay *display)
{
    if (display->server && display->server->connection)
        return true;
    HELD Server *server = !display->native                            ? server_connect()
                          : display->platform == EGL_PLATFORM_X11_KHR ? server_of_xlib(display->native)
                                                                      : server_of_xcb(display->native);
    int screen = server && display->screen < 0 ? server->default_screen : display->screen;
    if (!server || !server_has_screen(server, screen))
        return false;
    handle_release(display->server);
    display->server = handle_retain(server);
    server_assign_visuals(server, screen, display->configs, display->config_count, false);
    return true;
}

Server *egl_server(EglDisplay *display)
{
    lock_take(&display->lock);
    if (!display->server && has_windows(display))
        connect_display(display);
    Server *server = handle_retain(display->server);
    lock_give(&display->lock);
    return server;
}

static bool initialize(EglDisplay *display)
{
    enum { X_TRUE_COLOR = 4 };
    if (!display->initialized)
        display->config_count = configs_list(display->configs, is_x11(display) ? VARY_TRANSLUCENCY : 0);
    /* Even when initialized: Xlib may have closed the display, and opened another at the same address. */
    if (is_x11(display) && !connect_display(display))
        return false;
    for (Config *config = display->configs; config < display->configs + display->config_count; config++) {
        bool native = has_windows(display) && (config->visual || !config->translucent);
        config->surface_types =
            EGL_PBUFFER_BIT | EGL_SWAP_BEHAVIOR_PRESERVED_BIT | (native ? EGL_WINDOW_BIT | EGL_PIXMAP_BIT : 0);
        config->visual_type = native ? X_TRUE_COLOR : EGL_NONE;
    }
    return true;
}

EGLBoolean eglInitialize(EGLDisplay dpy, EGLint *major, EGLint *minor)
{
    EglDisplay *display = egl_any_display(__func__, dpy);
    if (!display)
        return EGL_FALSE;
    lock_take(&display->lock);
    bool initialized = initialize(display);
    display->initialized = initialized;
    lock_give(&display->lock);
    REQUIRE(initialized, EGL_NOT_INITIALIZED, "no X server with a true-colour screen, or no libxcb and libX11-xcb");
    if (major)
        *major = 1;
    if (minor)
        *minor = 5;
    return EGL_TRUE;
}

EGLBoolean eglTerminate(EGLDisplay dpy)
{
    EglDisplay *display = egl_any_display(__func__, dpy);
    if (!display)
        return EGL_FALSE;
    lock_take(&display->lock);
    display->initialized = false;
    handle_withdraw_owned(display);
    /* The program may now close its XCB connection unseen, although a surface is still current. */
    if (display->server && display->native && display->platform == EGL_PLATFORM_XCB_EXT)
        display->server->connection = NULL;
    handle_release(display->server);
    display->server = NULL;
    lock_give(&display->lock);
    return EGL_TRUE;
}

const char *eglQueryString(EGLDisplay dpy, EGLint name)
{
    egl_begin(__func__);
    if (!dpy && name == EGL_EXTENSIONS)
        return client_extensions;
    if ((dpy || name != EGL_VERSION) && !egl_display(__func__, dpy))
        return NULL;
    switch (name) {
    case EGL_VENDOR: return "Clipspace";
    case EGL_VERSION: return "1.5 Clipspace " CLIPSPACE_VERSION;
    case EGL_CLIENT_APIS: return "OpenGL OpenGL_ES";
    case EGL_EXTENSIONS: return display_extensions;
    default: REFUSE(EGL_BAD_PARAMETER, "unknown string");
    }
}

EGLBoolean eglQueryDevicesEXT(EGLint max_devices, EGLDeviceEXT *devices, EGLint *num_devices)
{
    egl_begin(__func__);
    REQUIRE(num_devices && (!devices || max_devices > 0), EGL_BAD_PARAMETER, "there is no room for the answer");
    if (devices)
        devices[0] = (EGLDeviceEXT)&our_device;
    *num_devices = 1;
    return EGL_TRUE;
}

const char *eglQueryDeviceStringEXT(EGLDeviceEXT device, EGLint name)
{
    egl_begin(__func__);
    REQUIRE(device == &our_device, EGL_BAD_DEVICE_EXT, "no such device");
    REQUIRE(name == EGL_EXTENSIONS || name == EGL_VENDOR || name == EGL_RENDERER_EXT, EGL_BAD_PARAMETER,
            "unknown string");
    return name == EGL_EXTENSIONS ? "EGL_EXT_device_query_name EGL_MESA_device_software" : "Clipspace";
}

EGLBoolean eglQueryDeviceAttribEXT(EGLDeviceEXT device, EGLint attribute, EGLAttrib *value)
{
    (void)attribute, (void)value;
    egl_begin(__func__);
    REQUIRE(device == &our_device, EGL_BAD_DEVICE_EXT, "no such device");
    REFUSE(EGL_BAD_ATTRIBUTE, "the device has no attributes");
}

EGLBoolean eglQueryDisplayAttribEXT(EGLDisplay dpy, EGLint attribute, EGLAttrib *value)
{
    if (!egl_display(__func__, dpy))
        return EGL_FALSE;
    REQUIRE(attribute == EGL_DEVICE_EXT, EGL_BAD_ATTRIBUTE, "unknown display attribute");
    REQUIRE(value, EGL_BAD_PARAMETER, "there is no room for the answer");
    *value = (EGLAttrib)&our_device;
    return EGL_TRUE;
}
