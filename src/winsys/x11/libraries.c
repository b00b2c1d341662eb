/* Loads each X library once, and never unloads it. */
#include "winsys/x11/libraries.h"

#include <dlfcn.h>
#include <pthread.h>

X11Functions x11;

static bool loaded[X11_XLIB + 1];

#define LOAD_FUNCTION(name) &&(x11.name = dlsym(file, #name))
#define DEFINE_LOADER(loader, library, file_name, FUNCTIONS)                                                           \
    static void loader(void)                                                                                           \
    {                                                                                                                  \
        void *file = dlopen(file_name, RTLD_LAZY);                                                                     \
        loaded[library] = file FUNCTIONS(LOAD_FUNCTION);                                                               \
    }

DEFINE_LOADER(load_xcb, X11_XCB, "libxcb.so.1", XCB_FUNCTIONS)
DEFINE_LOADER(load_shm, X11_SHM, "libxcb-shm.so.0", SHM_FUNCTIONS)

static void load_xlib(void)
{
    void *file = dlopen("libX11-xcb.so.1", RTLD_LAZY);
    if (file && (x11.XGetXCBConnection = dlsym(file, "XGetXCBConnection"))) {
        file = dlopen("libX11.so.6", RTLD_LAZY);
        loaded[X11_XLIB] = file XLIB_FUNCTIONS(LOAD_FUNCTION);
    }
}

bool x11_load(X11Library library)
{
    static pthread_once_t once[] = {PTHREAD_ONCE_INIT, PTHREAD_ONCE_INIT, PTHREAD_ONCE_INIT};
    static void (*const loaders[])(void) = {[X11_XCB] = load_xcb, [X11_SHM] = load_shm, [X11_XLIB] = load_xlib};
    pthread_once(&once[library], loaders[library]);
    return loaded[library];
}
