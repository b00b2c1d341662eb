#include "glfw.h"

#include "support.h"

#include <dlfcn.h>

Glfw glfw;

static void *find(void *library, const char *name)
{
    void *function = library ? dlsym(library, name) : NULL;
    if (!function)
        fail("a window needs GLFW 3 (the package libglfw3): %s", dlerror());
    return function;
}

void glfw_load(void)
{
    void *library = dlopen("libglfw.so.3", RTLD_LAZY);
#define LOAD(name) glfw.name = find(library, "glfw" #name);
    GLFW_FUNCTIONS(LOAD)
}
