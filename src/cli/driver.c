#include "driver.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <errno.h>
#include <libgen.h>
#include <unistd.h>

char *driver_file(const char *name)
{
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        fail("cannot find the tool's own folder: %s", strerror(errno));
    char *path = format_text("%s/%s", dirname(self), name);
    free(self);
    if (access(path, R_OK) != 0)
        fail("part of the driver is missing: %s: %s", path, strerror(errno));
    if (strchr(path, ':'))
        fail("the loader cannot use a path that has a colon in it: %s", path);
    return path;
}

void driver_select(Driver driver)
{
    if (driver == DRIVER_SYSTEM)
        return;
    char *vendor_file = driver_file("clipspace.json");
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", vendor_file, true);
    free(vendor_file);
}

void driver_confirm(Driver driver)
{
    const char *renderer = driver_string(GL_RENDERER);
    bool is_ours = strncmp(renderer, "Clipspace", strlen("Clipspace")) == 0;
    if (driver == DRIVER_CLIPSPACE && !is_ours)
        fail("asked for Clipspace, but got the driver '%s'", renderer);
    if (driver == DRIVER_SYSTEM && !*renderer)
        fail("the system's driver needs libglvnd's libEGL.so.1 and libOpenGL.so.0 (packages libegl1 and libopengl0)");
    if (driver == DRIVER_SYSTEM && is_ours)
        warn("the system's driver is Clipspace itself here");
}

static bool start_context(EGLDisplay display)
{
    /* clang-format off */
    static const EGLint config_needs[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,
        EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
        EGL_NONE};
    static const EGLint context_needs[] = {
        EGL_CONTEXT_MAJOR_VERSION, 3,
        EGL_CONTEXT_MINOR_VERSION, 3,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
        EGL_NONE};
    /* clang-format on */
    EGLConfig config;
    EGLint count;
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglChooseConfig(display, config_needs, &config, 1, &count) || count == 0)
        return false;
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, context_needs);
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

/* Drivers list their GPUs before their software renderers, so the first device that works is the best. */
void *driver_open(Driver driver)
{
    driver_select(driver);
    PFNEGLQUERYDEVICESEXTPROC query_devices = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    if (query_devices)
        query_devices(COUNT(devices), devices, &count);
    for (EGLint i = 0; i < count; i++) {
        EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        if (start_context(display)) {
            driver_confirm(driver);
            return display;
        }
        eglTerminate(display);
    }
    if (driver == DRIVER_SYSTEM)
        fail("this machine has no driver that offers OpenGL 3.3 through EGL");
    fail("cannot load the Clipspace driver that %s names", driver_file("clipspace.json"));
}

void driver_close(void *display)
{
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
}

void driver_check(const char *doing)
{
    GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY)
        fail("out of memory while %s", doing);
    if (error != GL_NO_ERROR)
        fail("the driver reported error 0x%04x while %s", error, doing);
}

int driver_integer(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

const char *driver_string(GLenum name)
{
    const char *text = (const char *)glGetString(name);
    return text ? text : "";
}
