/* Connections and visuals. */
#include "winsys/x11/server.h"

#include <stdlib.h>

#include "winsys/x11/libraries.h"

enum { TRANSLUCENT_DEPTH = 32 };

static const char xlib_displays; /* the owner of the servers that are named by an Xlib display */

static void server_finish(void *object)
{
    Server *server = object;
    if (server->owns_connection)
        x11.xcb_disconnect(server->connection);
    for (int i = 0; i < server->screen_count; i++)
        free(server->screen_configs[i]);
    free(server->screen_configs);
}

Server *server_of_xcb(void *connection)
{
    if (!x11_load(X11_XCB) || x11.xcb_connection_has_error(connection))
        return NULL;
    int screen_count = x11.xcb_get_setup(connection)->roots_len;
    HELD Server *server = handle_create(sizeof *server, server_finish);
    if (!server || !(server->screen_configs = calloc(screen_count, sizeof *server->screen_configs)))
        return NULL;
    server->connection = connection;
    server->screen_count = screen_count;
    return handle_retain(server);
}

Server *server_connect(void)
{
    if (!x11_load(X11_XCB))
        return NULL;
    int screen = 0;
    xcb_connection_t *connection = x11.xcb_connect(NULL, &screen);
    Server *server = server_of_xcb(connection);
    if (!server) {
        x11.xcb_disconnect(connection);
        return NULL;
    }
    server->owns_connection = true;
    server->default_screen = screen;
    return server;
}

static int forget_xlib_display(Display *display, XExtCodes *codes)
{
    (void)codes;
    HELD Server *server = handle_find(HANDLE_DISPLAY, &xlib_displays, (uintptr_t)display);
    if (server) {
        server->connection = NULL; /* the server frees our resources along with the connection */
        handle_withdraw_owned(server);
        handle_withdraw(server);
    }
    return 0;
}

Server *server_of_xlib(void *xlib_display)
{
    Display *display = xlib_display;
    Server *known = handle_find(HANDLE_DISPLAY, &xlib_displays, (uintptr_t)display);
    if (known || !x11_load(X11_XLIB))
        return known;
    HELD Server *server = server_of_xcb(x11.XGetXCBConnection(display));
    XExtCodes *codes = server ? x11.XAddExtension(display) : NULL;
    if (!codes)
        return NULL;
    x11.XESetCloseDisplay(display, codes->extension, forget_xlib_display);
    server->default_screen = DefaultScreen(display);
    handle_publish(server, HANDLE_DISPLAY, &xlib_displays, (uintptr_t)display);
    return handle_find(HANDLE_DISPLAY, &xlib_displays, (uintptr_t)display); /* another thread's, if it came first */
}

static const xcb_screen_t *find_screen(const Server *server, int number)
{
    if (!server->connection || number < 0 || number >= server->screen_count)
        return NULL;
    xcb_screen_iterator_t screens = x11.xcb_setup_roots_iterator(x11.xcb_get_setup(server->connection));
    for (; number; number--)
        x11.xcb_screen_next(&screens);
    return screens.data;
}

/* The visuals of one depth; returns how many. */
static int list_visuals(const xcb_screen_t *screen, int depth, const xcb_visualtype_t **visuals)
{
    xcb_depth_iterator_t depths = x11.xcb_screen_allowed_depths_iterator(screen);
    for (; depths.rem; x11.xcb_depth_next(&depths)) {
        if (depths.data->depth == depth) {
            *visuals = x11.xcb_depth_visuals(depths.data);
            return depths.data->visuals_len;
        }
    }
    return 0;
}

static Format visual_format(const xcb_setup_t *setup, const xcb_visualtype_t *visual, int depth)
{
    int bits = 0;
    const xcb_format_t *layouts = x11.xcb_setup_pixmap_formats(setup);
    for (int i = 0; i < setup->pixmap_formats_len; i++)
        if (layouts[i].depth == depth && layouts[i].scanline_pad == 32)
            bits = layouts[i].bits_per_pixel;
    if ((bits != 16 && bits != 32) || visual->_class < XCB_VISUAL_CLASS_TRUE_COLOR ||
        setup->image_byte_order != XCB_IMAGE_ORDER_LSB_FIRST)
        return (Format){0};

    uint32_t masks[4] = {visual->red_mask, visual->green_mask, visual->blue_mask};
    masks[3] = depth == TRANSLUCENT_DEPTH ? ~(masks[0] | masks[1] | masks[2]) : 0;
    Format format = {.encoding = ENCODING_UNORM, .bytes = bits / 8};
    for (int i = 0; i < 4; i++) {
        format.bits[i] = __builtin_popcount(masks[i]);
        format.shift[i] = masks[i] ? __builtin_ctz(masks[i]) : 0;
        format.swizzle[i] = masks[i] ? i : SWIZZLE_ONE;
    }
    return format;
}

Format server_pixel_format(const Server *server, uint32_t visual, int depth)
{
    const xcb_screen_t *screen;
    for (int number = 0; (screen = find_screen(server, number)); number++) {
        const xcb_visualtype_t *visuals;
        for (int i = 0, count = list_visuals(screen, depth, &visuals); i < count; i++)
            if (visual ? visuals[i].visual_id == visual : visuals[i]._class == XCB_VISUAL_CLASS_TRUE_COLOR)
                return visual_format(x11.xcb_get_setup(server->connection), &visuals[i], depth);
    }
    return (Format){0};
}

uint32_t server_window_visual(const Server *server, uint32_t drawable)
{
    xcb_connection_t *connection = server->connection;
    xcb_generic_error_t *error = NULL;
    xcb_get_window_attributes_reply_t *attributes =
        x11.xcb_get_window_attributes_reply(connection, x11.xcb_get_window_attributes(connection, drawable), &error);
    xcb_visualid_t visual = attributes ? attributes->visual : 0;
    free(attributes);
    free(error);
    return visual;
}

bool server_has_screen(const Server *server, int number)
{
    const xcb_screen_t *screen = find_screen(server, number);
    return screen && server_pixel_format(server, screen->root_visual, screen->root_depth).bytes;
}

/* The true-colour visual of that depth after `skipped` others, not counting the root's; or 0. */
static uint32_t spare_visual(const xcb_screen_t *screen, int depth, int skipped)
{
    const xcb_visualtype_t *visuals;
    for (int i = 0, count = list_visuals(screen, depth, &visuals); i < count; i++)
        if (visuals[i]._class == XCB_VISUAL_CLASS_TRUE_COLOR && visuals[i].visual_id != screen->root_visual &&
            !skipped--)
            return visuals[i].visual_id;
    return 0;
}

void server_assign_visuals(const Server *server, int number, Config *configs, int count, bool distinct)
{
    const xcb_screen_t *screen = find_screen(server, number);
    int opaque_used = 0, translucent_used = 0;
    for (Config *config = configs; screen && config < configs + count; config++) {
        uint32_t own = 0, shared = screen->root_visual;
        if (config->translucent) {
            shared = spare_visual(screen, TRANSLUCENT_DEPTH, 0);
            own = distinct ? spare_visual(screen, TRANSLUCENT_DEPTH, translucent_used++) : 0;
        } else if (distinct && !config_suits_most(config)) {
            own = spare_visual(screen, screen->root_depth, opaque_used++);
        }
        config->visual = (int)(own ? own : shared);
        config->screen = number;
    }
}
