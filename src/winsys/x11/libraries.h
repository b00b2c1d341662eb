/* The X libraries' functions, loaded only once a program has handed us an X display. */
#pragma once

#define Drawable XDrawable /* the name is also that of a default framebuffer */
#pragma GCC visibility push(default)
#include <GL/glx.h>
#pragma GCC visibility pop
#include <X11/Xlib-xcb.h>
#include <X11/Xlibint.h>
#include <X11/Xutil.h>
#undef Drawable

#include <stdbool.h>
#include <xcb/shm.h>

// clang-format off
#define XCB_FUNCTIONS(X)                                                                                               \
    X(xcb_connect) X(xcb_disconnect) X(xcb_connection_has_error) X(xcb_get_setup) X(xcb_get_file_descriptor)           \
    X(xcb_get_maximum_request_length) X(xcb_get_extension_data) X(xcb_generate_id) X(xcb_flush)                        \
    X(xcb_request_check) X(xcb_discard_reply) X(xcb_setup_roots_iterator) X(xcb_screen_next)                           \
    X(xcb_screen_allowed_depths_iterator) X(xcb_depth_next) X(xcb_depth_visuals) X(xcb_setup_pixmap_formats)           \
    X(xcb_get_geometry) X(xcb_get_geometry_reply) X(xcb_get_window_attributes) X(xcb_get_window_attributes_reply)      \
    X(xcb_create_gc_checked) X(xcb_free_gc_checked) X(xcb_put_image_checked)

#define SHM_FUNCTIONS(X)                                                                                               \
    X(xcb_shm_id) X(xcb_shm_attach_fd_checked) X(xcb_shm_detach_checked) X(xcb_shm_put_image_checked)

#define XLIB_FUNCTIONS(X)                                                                                              \
    X(XAddExtension) X(XESetCloseDisplay) X(XQueryExtension) X(XGetVisualInfo)                                         \
    X(_XError) X(XQueryFont) X(XFreeFontInfo) X(XTextExtents16) X(XCreatePixmap) X(XFreePixmap) X(XCreateGC)           \
    X(XFreeGC) X(XSetForeground) X(XFillRectangle) X(XDrawString16) X(XGetImage)
// clang-format on

typedef struct X11Functions {
#define AS_MEMBER(name) __typeof__(name) *name;
    XCB_FUNCTIONS(AS_MEMBER)
    SHM_FUNCTIONS(AS_MEMBER)
    XLIB_FUNCTIONS(AS_MEMBER)
    AS_MEMBER(XGetXCBConnection)
#undef AS_MEMBER
} X11Functions;

extern X11Functions x11;

typedef enum X11Library { X11_XCB, X11_SHM, X11_XLIB } X11Library;

/* Whether the library's members of `x11` may be used. */
bool x11_load(X11Library library);
