/* clipspace run: sets up the environment, then becomes the program, so its status and signals need no relaying.
 *
 * libglvnd passes over a vendor that fails to load without a word, and Mesa draws instead. So each
 * library is loaded here first, and Mesa is made to speak up if the program reaches it all the same. */
#include "commands.h"
#include "driver.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 }; /* as shells report them */

/* Checks that the library loads, and puts its folder first on the loader's path. */
static void supply_library(const char *name, const char *entry_point)
{
    char *path = driver_file(name);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library || !dlsym(library, entry_point))
        fail("part of the driver cannot be loaded: %s", dlerror());
    const char *others = getenv("LD_LIBRARY_PATH");
    bool has_others = others && *others;
    char *folders = format_text("%s%s%s", dirname(path), has_others ? ":" : "", has_others ? others : "");
    setenv("LD_LIBRARY_PATH", folders, true);
    free(folders);
    free(path);
}

/* Where the system lacks one of libglvnd's libraries, the tool's own search path leads to our stand-in. */
static bool system_has(const char *name)
{
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    return library && !dlsym(library, "__egl_Main");
}

int command_run(const Options *options)
{
    if (!options->program)
        fail_usage("name a program to run: clipspace run -- PROGRAM [ARGUMENTS]");
    driver_close(driver_open(DRIVER_CLIPSPACE));
    supply_library("osmesa/libOSMesa.so.8", "OSMesaCreateContext");
    if (!system_has("libEGL.so.1") || !system_has("libGL.so.1")) /* the stand-ins work only all together */
        supply_library("stand-ins/libEGL.so.1", "eglGetDisplay");
    supply_library("libGLX_clipspace.so.0", "__glx_Main");
    setenv("__GLX_VENDOR_LIBRARY_NAME", "clipspace", true);
    setenv("CLIPSPACE_VERBOSE", "1", false);
    if (options->gl_version)
        setenv("CLIPSPACE_GL_VERSION", options->gl_version, true);

    /* A program may clear the loader's path or bring its own Mesa. Mesa prints an override that it cannot parse, and
     * goes on. Barring it outright would break an X server that the program starts, as xvfb-run does. */
    const char *alarm = "(clipspace run: this program has loaded Mesa, and is not drawing with Clipspace)";
    setenv("MESA_GL_VERSION_OVERRIDE", alarm, true);
    setenv("MESA_GLES_VERSION_OVERRIDE", alarm, true);

    execvp(options->program[0], options->program);
    int error = errno;
    fprintf(stderr, "clipspace: cannot run '%s': %s\n", options->program[0], strerror(error));
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}
