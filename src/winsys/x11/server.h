/* A connection to an X server, its visuals, and its windows and pixmaps as outputs.
 *
 * Everything goes through XCB, even for Xlib's displays: its checked requests keep our errors from reaching the
 * program's handler. A server outlives its connection, which the program may close first; then nothing is sent. */
#pragma once

#include "winsys/surface.h"

/* GLX's configs for one screen. */
typedef struct ScreenConfigs {
    Config configs[MAX_CONFIGS];
    int count;
    atomic_int chosen_id; /* glXChooseVisual's last answer */
} ScreenConfigs;

typedef struct Server {
    Handle handle;
    struct xcb_connection_t *_Atomic connection; /* NULL once closed */
    bool owns_connection;
    int default_screen;
    _Atomic(ScreenConfigs *) *screen_configs; /* each made on first use */
    int screen_count;
} Server;

/* Each gives a reference, or NULL. An Xlib display has one server, whose objects are withdrawn when it closes. */
Server *server_of_xlib(void *display);
Server *server_of_xcb(void *connection);
Server *server_connect(void);

/* Whether a screen's root has a visual that we can draw to. */
bool server_has_screen(const Server *server, int number);

/* Gives each config a visual of the screen, or 0 if none suits it. With `distinct`, as few as can be share one. */
void server_assign_visuals(const Server *server, int number, Config *configs, int count, bool distinct);

/* 0 if the drawable is not a window. */
uint32_t server_window_visual(const Server *server, uint32_t drawable);

/* How a visual's pixels are laid out; no format unless we can draw to it. With visual 0, any of that depth. */
Format server_pixel_format(const Server *server, uint32_t visual, int depth);

/* NULL if the drawable is not of that kind or cannot be drawn to, or memory ran out. */
Output *x11_output_create(Server *server, uint32_t drawable, SurfaceKind kind);
