/* Windows, pixmaps and pbuffers (EGL 1.5, sections 3.5, 3.6 and 3.10).
 *
 * EGL gives no access to a front buffer, so a window has one image, which every swap preserves. */
#include "winsys/egl/internal.h"

typedef struct Settings {
    EGLint width, height, largest, render_buffer, colorspace, swap_behavior, mipmap_level;
} Settings;

typedef struct EglSurface {
    Surface base;
    Settings settings;
    uintptr_t native;
} EglSurface;

static bool read_pbuffer_setting(Settings *settings, EGLint name, EGLint value)
{
    switch (name) {
    case EGL_WIDTH:
    case EGL_HEIGHT:
        REQUIRE(value >= 0, EGL_BAD_PARAMETER, "a size is negative");
        *(name == EGL_WIDTH ? &settings->width : &settings->height) = value;
        return true;
    case EGL_LARGEST_PBUFFER: settings->largest = value != 0; return true;
    case EGL_TEXTURE_FORMAT:
    case EGL_TEXTURE_TARGET:
        REQUIRE(value == EGL_NO_TEXTURE, EGL_BAD_ATTRIBUTE, "no config can be bound to a texture");
        return true;
    case EGL_MIPMAP_TEXTURE: return true;
    default: REFUSE(EGL_BAD_ATTRIBUTE, "unknown pbuffer attribute");
    }
}

static bool read_setting(Settings *settings, SurfaceKind kind, EGLint name, EGLint value)
{
    switch (name) {
    case EGL_GL_COLORSPACE:
        REQUIRE(value == EGL_GL_COLORSPACE_LINEAR || value == EGL_GL_COLORSPACE_SRGB, EGL_BAD_ATTRIBUTE,
                "unknown colour space");
        settings->colorspace = value;
        return true;
    case EGL_RENDER_BUFFER:
        REQUIRE(kind == SURFACE_WINDOW && (value == EGL_BACK_BUFFER || value == EGL_SINGLE_BUFFER), EGL_BAD_ATTRIBUTE,
                "only a window chooses between the back and single buffers");
        settings->render_buffer = value;
        return true;
    case EGL_VG_COLORSPACE:
    case EGL_VG_ALPHA_FORMAT:
        REQUIRE(value == EGL_VG_COLORSPACE_sRGB || value == EGL_VG_ALPHA_FORMAT_NONPRE, EGL_BAD_MATCH,
                "no config supports OpenVG");
        return true;
    default:
        REQUIRE(kind == SURFACE_OFFSCREEN, EGL_BAD_ATTRIBUTE, "unknown surface attribute");
        return read_pbuffer_setting(settings, name, value);
    }
}

static EGLint native_error(SurfaceKind kind)
{
    return kind == SURFACE_WINDOW ? EGL_BAD_NATIVE_WINDOW : EGL_BAD_NATIVE_PIXMAP;
}

static Output *open_output(EglDisplay *display, uintptr_t native, SurfaceKind kind)
{
    HELD Server *server = egl_server(display);
    REQUIRE(server, native_error(kind), "the display has no X server");
    Output *output = x11_output_create(server, native, kind);
    REQUIRE(output, native_error(kind), "the X server has no such true-colour drawable");
    return output;
}

/* A window or pixmap may have only one surface. An empty object under its name stands for that surface. */
static bool claim_native(EglDisplay *display, uintptr_t native)
{
    HELD Handle *claim = handle_create(sizeof *claim, NULL);
    return claim && handle_publish(claim, HANDLE_NATIVE, display, native);
}

static void unclaim_native(EglDisplay *display, uintptr_t native)
{
    HELD Handle *claim = handle_find(HANDLE_NATIVE, display, native);
    if (claim)
        handle_withdraw(claim);
}

static EGLSurface create_surface(const char *command, EGLDisplay dpy, EGLConfig config_name, SurfaceKind kind,
                                 uintptr_t native, Attributes list)
{
    static const EGLint type_bits[] = {
        [SURFACE_OFFSCREEN] = EGL_PBUFFER_BIT, [SURFACE_WINDOW] = EGL_WINDOW_BIT, [SURFACE_PIXMAP] = EGL_PIXMAP_BIT};
    EglDisplay *display = egl_display(command, dpy);
    REQUIRE(!display || (display->configs[0].surface_types & type_bits[kind]), native_error(kind),
            "this display has only pbuffers");
    const Config *config = egl_config(display, config_name);
    if (!config)
        return EGL_NO_SURFACE;
    REQUIRE(config->surface_types & type_bits[kind], EGL_BAD_MATCH, "this config has only pbuffers");

    Settings settings = {.render_buffer = kind == SURFACE_PIXMAP ? EGL_SINGLE_BUFFER : EGL_BACK_BUFFER,
                         .colorspace = EGL_GL_COLORSPACE_LINEAR,
                         .swap_behavior = EGL_BUFFER_PRESERVED};
    for (EGLint name, value; next_attribute(&list, &name, &value);)
        if (!read_setting(&settings, kind, name, value))
            return EGL_NO_SURFACE;

    SurfaceRequest request = {
        .kind = kind,
        .config = *config,
        .buffering = settings.render_buffer == EGL_SINGLE_BUFFER ? BUFFERING_SINGLE : BUFFERING_RETAINED,
        .width = settings.width,
        .height = settings.height,
        .largest = settings.largest,
    };
    request.config.srgb = settings.colorspace == EGL_GL_COLORSPACE_SRGB;
    if (kind != SURFACE_OFFSCREEN && !(request.output = open_output(display, native, kind)))
        return EGL_NO_SURFACE;
    HELD EglSurface *surface = surface_create(sizeof *surface, &request);
    REQUIRE(surface, EGL_BAD_ALLOC, "the surface is too large, or memory ran out");
    REQUIRE(!native || claim_native(display, native), EGL_BAD_ALLOC, "the drawable already has a surface");
    surface->settings = settings;
    surface->native = native;
    return egl_publish(display, HANDLE_SURFACE, surface);
}

EGLSurface eglCreatePbufferSurface(EGLDisplay dpy, EGLConfig config, const EGLint *attrib_list)
{
    return create_surface(__func__, dpy, config, SURFACE_OFFSCREEN, 0, (Attributes){.narrow = attrib_list});
}

EGLSurface eglCreateWindowSurface(EGLDisplay dpy, EGLConfig config, EGLNativeWindowType win, const EGLint *attrib_list)
{
    return create_surface(__func__, dpy, config, SURFACE_WINDOW, win, (Attributes){.narrow = attrib_list});
}

EGLSurface eglCreatePixmapSurface(EGLDisplay dpy, EGLConfig config, EGLNativePixmapType pixmap,
                                  const EGLint *attrib_list)
{
    return create_surface(__func__, dpy, config, SURFACE_PIXMAP, pixmap, (Attributes){.narrow = attrib_list});
}

/* These point to the drawable: an XID of Xlib's, or XCB's narrower one. Both begin with its 32 bits. */
#define DEFINE_PLATFORM_SURFACE(function, kind, native, Attribute, width)                                              \
    EGLSurface function(EGLDisplay dpy, EGLConfig config, void *native, const Attribute *attrib_list)                  \
    {                                                                                                                  \
        Attributes list = {.width = attrib_list};                                                                      \
        return create_surface(__func__, dpy, config, kind, native ? *(const uint32_t *)native : 0, list);              \
    }

DEFINE_PLATFORM_SURFACE(eglCreatePlatformWindowSurface, SURFACE_WINDOW, native_window, EGLAttrib, wide)
DEFINE_PLATFORM_SURFACE(eglCreatePlatformPixmapSurface, SURFACE_PIXMAP, native_pixmap, EGLAttrib, wide)
DEFINE_PLATFORM_SURFACE(eglCreatePlatformWindowSurfaceEXT, SURFACE_WINDOW, native_window, EGLint, narrow)
DEFINE_PLATFORM_SURFACE(eglCreatePlatformPixmapSurfaceEXT, SURFACE_PIXMAP, native_pixmap, EGLint, narrow)

EGLSurface eglCreatePbufferFromClientBuffer(EGLDisplay dpy, EGLenum buftype, EGLClientBuffer buffer, EGLConfig config,
                                            const EGLint *attrib_list)
{
    (void)buftype, (void)buffer, (void)attrib_list;
    REQUIRE(!egl_config(egl_display(__func__, dpy), config), EGL_BAD_PARAMETER, "there are no OpenVG images");
    return EGL_NO_SURFACE;
}

EGLBoolean eglDestroySurface(EGLDisplay dpy, EGLSurface surface)
{
    EglDisplay *display = egl_display(__func__, dpy);
    HELD EglSurface *found = egl_object(display, HANDLE_SURFACE, surface);
    if (!found)
        return EGL_FALSE;
    unclaim_native(display, found->native);
    handle_withdraw(found);
    return EGL_TRUE;
}

static bool query_surface(EglSurface *surface, EGLint attribute, EGLint *value)
{
    const Settings *settings = &surface->settings;
    bool is_pbuffer = surface->base.is.kind == SURFACE_OFFSCREEN;
    uint32_t width, height;
    switch (attribute) {
    case EGL_WIDTH:
    case EGL_HEIGHT:
        surface_measure(&surface->base, &width, &height);
        *value = (EGLint)(attribute == EGL_WIDTH ? width : height);
        break;
    case EGL_CONFIG_ID: *value = surface->base.is.config.id; break;
    case EGL_GL_COLORSPACE: *value = settings->colorspace; break;
    case EGL_RENDER_BUFFER: *value = settings->render_buffer; break;
    case EGL_SWAP_BEHAVIOR: *value = settings->swap_behavior; break;
    case EGL_MULTISAMPLE_RESOLVE: *value = EGL_MULTISAMPLE_RESOLVE_DEFAULT; break;
    case EGL_VG_ALPHA_FORMAT: *value = EGL_VG_ALPHA_FORMAT_NONPRE; break;
    case EGL_VG_COLORSPACE: *value = EGL_VG_COLORSPACE_sRGB; break;
    case EGL_HORIZONTAL_RESOLUTION:
    case EGL_VERTICAL_RESOLUTION:
    case EGL_PIXEL_ASPECT_RATIO: *value = EGL_UNKNOWN; break;
    /* For other surfaces these are no error, and leave the value alone. */
    case EGL_LARGEST_PBUFFER: *value = is_pbuffer ? settings->largest : *value; break;
    case EGL_MIPMAP_LEVEL: *value = is_pbuffer ? settings->mipmap_level : *value; break;
    case EGL_MIPMAP_TEXTURE: *value = is_pbuffer ? EGL_FALSE : *value; break;
    case EGL_TEXTURE_FORMAT:
    case EGL_TEXTURE_TARGET: *value = is_pbuffer ? EGL_NO_TEXTURE : *value; break;
    default: REFUSE(EGL_BAD_ATTRIBUTE, "unknown surface attribute");
    }
    return true;
}

EGLBoolean eglQuerySurface(EGLDisplay dpy, EGLSurface surface, EGLint attribute, EGLint *value)
{
    HELD EglSurface *found = egl_object(egl_display(__func__, dpy), HANDLE_SURFACE, surface);
    REQUIRE(!found || value, EGL_BAD_PARAMETER, "there is no room for the answer");
    return found && query_surface(found, attribute, value);
}

EGLBoolean eglSurfaceAttrib(EGLDisplay dpy, EGLSurface surface, EGLint attribute, EGLint value)
{
    HELD EglSurface *found = egl_object(egl_display(__func__, dpy), HANDLE_SURFACE, surface);
    if (!found)
        return EGL_FALSE;
    switch (attribute) {
    case EGL_MIPMAP_LEVEL: found->settings.mipmap_level = value; return EGL_TRUE;
    case EGL_SWAP_BEHAVIOR:
        REQUIRE(value == EGL_BUFFER_PRESERVED || value == EGL_BUFFER_DESTROYED, EGL_BAD_PARAMETER,
                "unknown swap behaviour");
        found->settings.swap_behavior = value;
        return EGL_TRUE;
    case EGL_MULTISAMPLE_RESOLVE:
        REQUIRE(value != EGL_MULTISAMPLE_RESOLVE_BOX, EGL_BAD_MATCH, "no config lets the resolve filter be chosen");
        REQUIRE(value == EGL_MULTISAMPLE_RESOLVE_DEFAULT, EGL_BAD_PARAMETER, "unknown resolve filter");
        return EGL_TRUE;
    default: REFUSE(EGL_BAD_ATTRIBUTE, "unknown surface attribute");
    }
}

static EGLBoolean refuse_texture(const char *command, EGLDisplay dpy, EGLSurface name, EGLint buffer)
{
    HELD Surface *surface = egl_object(egl_display(command, dpy), HANDLE_SURFACE, name);
    if (!surface)
        return EGL_FALSE;
    REQUIRE(buffer == EGL_BACK_BUFFER, EGL_BAD_PARAMETER, "only the back buffer can be a texture");
    REQUIRE(surface->is.kind == SURFACE_OFFSCREEN, EGL_BAD_SURFACE, "the surface is not a pbuffer");
    REFUSE(EGL_BAD_MATCH, "the pbuffer has no texture format");
}

EGLBoolean eglBindTexImage(EGLDisplay dpy, EGLSurface surface, EGLint buffer)
{
    return refuse_texture(__func__, dpy, surface, buffer);
}

EGLBoolean eglReleaseTexImage(EGLDisplay dpy, EGLSurface surface, EGLint buffer)
{
    return refuse_texture(__func__, dpy, surface, buffer);
}

/* Borrowed from the thread's binding. */
static Surface *current_surface(const EglDisplay *display, EGLSurface name)
{
    HELD Surface *surface = egl_object(display, HANDLE_SURFACE, name);
    REQUIRE(!surface || surface == binding_draw_surface(), EGL_BAD_SURFACE, "the surface is not current");
    return surface;
}

EGLBoolean eglSwapBuffers(EGLDisplay dpy, EGLSurface surface)
{
    Surface *current = current_surface(egl_display(__func__, dpy), surface);
    if (!current)
        return EGL_FALSE;
    SwapResult result = binding_swap(current);
    REQUIRE(result != SWAP_OUTPUT_GONE, EGL_BAD_NATIVE_WINDOW, "the window no longer exists");
    REQUIRE(result != SWAP_NO_MEMORY, EGL_BAD_ALLOC, "out of memory");
    return EGL_TRUE;
}

EGLBoolean eglCopyBuffers(EGLDisplay dpy, EGLSurface surface, EGLNativePixmapType target)
{
    EglDisplay *display = egl_display(__func__, dpy);
    Surface *current = current_surface(display, surface);
    Output *output = current ? open_output(display, target, SURFACE_PIXMAP) : NULL;
    if (!output)
        return EGL_FALSE;
    binding_flush();
    Drawable images = {0};
    surface_copy_images(current, &images);
    Context *ctx = gl_enter();
    bool shown = output->show(output, ctx, images.color[DRAWABLE_FRONT]);
    gl_leave(ctx);
    surface_copy_images(NULL, &images);
    output->destroy(output);
    REQUIRE(shown, EGL_BAD_ALLOC, "out of memory");
    return EGL_TRUE;
}

EGLBoolean eglSwapInterval(EGLDisplay dpy, EGLint interval)
{
    EglDisplay *display = egl_display(__func__, dpy);
    if (!display)
        return EGL_FALSE;
    REQUIRE(binding_session_of(display), EGL_BAD_CONTEXT, "no context of the display is current");
    REQUIRE(binding_draw_surface(), EGL_BAD_SURFACE, "no surface is current");
    surface_set_swap_interval(binding_draw_surface(), interval);
    return EGL_TRUE;
}
