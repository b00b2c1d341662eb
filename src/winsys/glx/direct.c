/* The part of GLX that libglvnd answers itself, for programs that reach us without it. */
#include "winsys/glx/internal.h"

/* We need nothing of the server's GLX but the numbers of its errors, so any server will do. */
Bool glXQueryExtension(Display *dpy, int *errorb, int *event)
{
    int opcode, first_event = 0, first_error = 0;
    if (!x11_load(X11_XLIB))
        return False;
    x11.XQueryExtension(dpy, GLX_EXTENSION_NAME, &opcode, &first_event, &first_error);
    if (errorb)
        *errorb = first_error;
    if (event)
        *event = first_event;
    return True;
}

Bool glXQueryVersion(Display *dpy, int *maj, int *min)
{
    if (maj)
        *maj = 1;
    if (min)
        *min = 4;
    return glXQueryExtension(dpy, NULL, NULL);
}

GLXContext glXGetCurrentContext(void)
{
    return binding_session_of(&glx_contexts);
}

Display *glXGetCurrentDisplay(void)
{
    return glx_current_display();
}

static GLXDrawable name_of_current(const Surface *surface)
{
    return surface && glXGetCurrentContext() ? surface->handle.key.name : None;
}

GLXDrawable glXGetCurrentDrawable(void)
{
    return name_of_current(binding_draw_surface());
}

GLXDrawable glXGetCurrentReadDrawable(void)
{
    return name_of_current(binding_read_surface());
}

EntryPoint glXGetProcAddress(const GLubyte *procname)
{
    return procname ? (EntryPoint)glx_proc_address(procname) : NULL;
}

EntryPoint glXGetProcAddressARB(const GLubyte *procname)
{
    return glXGetProcAddress(procname);
}
