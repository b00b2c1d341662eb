/* Shows pictures in an X window or pixmap: through memory shared with the server where it can be, else in requests.
 *
 * Invariant: while `in_flight`, the server may still be reading the shared buffer. Any reply proves that it has
 * finished, and a swap asks for the window's size anyway, so the program draws its next frame while the server copies.
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "winsys/x11/libraries.h"
#include "winsys/x11/server.h"

typedef struct X11Output {
    Output output;
    Server *server;
    xcb_drawable_t drawable;
    xcb_gcontext_t pen;
    Format format;
    uint8_t depth;
    uint8_t *buffer;
    size_t buffer_size;
    Rect shown;            /* the picture that the buffer holds */
    xcb_shm_seg_t segment; /* or 0, if the buffer is private */
    bool may_share, in_flight;
} X11Output;

/* The window may be destroyed at any moment, and the error that follows is not the program's. */
static void ignore_errors(xcb_connection_t *connection, xcb_void_cookie_t request)
{
    x11.xcb_discard_reply(connection, request.sequence);
}

static bool succeeds(xcb_connection_t *connection, xcb_void_cookie_t request)
{
    xcb_generic_error_t *error = x11.xcb_request_check(connection, request);
    bool succeeded = !error;
    free(error);
    return succeeded;
}

static bool output_measure(Output *base, uint32_t *width, uint32_t *height)
{
    X11Output *output = (X11Output *)base;
    xcb_connection_t *connection = output->server->connection;
    if (!connection)
        return false;
    xcb_generic_error_t *error = NULL;
    xcb_get_geometry_reply_t *geometry =
        x11.xcb_get_geometry_reply(connection, x11.xcb_get_geometry(connection, output->drawable), &error);
    free(error);
    output->in_flight = false;
    if (!geometry)
        return false;
    *width = geometry->width;
    *height = geometry->height;
    output->depth = geometry->depth;
    free(geometry);
    return true;
}

/* Memory is passed as a file descriptor. A System V id could name someone else's memory from inside a container. */
static bool can_share_memory(xcb_connection_t *connection)
{
    struct sockaddr_storage address = {0};
    socklen_t length = sizeof address;
    if (getsockname(x11.xcb_get_file_descriptor(connection), (struct sockaddr *)&address, &length) ||
        address.ss_family != AF_UNIX || !x11_load(X11_SHM))
        return false;
    const xcb_query_extension_reply_t *extension = x11.xcb_get_extension_data(connection, x11.xcb_shm_id);
    return extension && extension->present;
}

static void free_buffer(X11Output *output, xcb_connection_t *connection)
{
    if (output->segment && connection)
        ignore_errors(connection, x11.xcb_shm_detach_checked(connection, output->segment));
    if (output->buffer)
        munmap(output->buffer, output->buffer_size);
    output->buffer = NULL;
    output->buffer_size = 0;
    output->shown = (Rect){0};
    output->segment = 0;
}

static bool reserve_buffer(X11Output *output, xcb_connection_t *connection, size_t size)
{
    if (size == output->buffer_size)
        return true;
    free_buffer(output, connection);
    int file = output->may_share ? memfd_create("clipspace window", MFD_CLOEXEC) : -1;
    int flags = file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
    bool sized = file < 0 || !ftruncate(file, (off_t)size);
    void *buffer = sized ? mmap(NULL, size, PROT_READ | PROT_WRITE, flags, file, 0) : MAP_FAILED;
    if (buffer == MAP_FAILED) {
        if (file >= 0)
            close(file);
        return false;
    }
    output->buffer = buffer;
    output->buffer_size = size;
    if (file >= 0) { /* which XCB closes */
        xcb_shm_seg_t segment = x11.xcb_generate_id(connection);
        output->may_share = succeeds(connection, x11.xcb_shm_attach_fd_checked(connection, segment, file, true));
        output->segment = output->may_share ? segment : 0;
    }
    return true;
}

static void put_in_requests(const X11Output *output, xcb_connection_t *connection, Rect area, uint32_t stride)
{
    enum { HEADER_ROOM = 64, LARGEST_WORTHWHILE = 1 << 20 };
    size_t room = MIN((size_t)x11.xcb_get_maximum_request_length(connection) * 4 - HEADER_ROOM, LARGEST_WORTHWHILE);
    int band = MAX((int)(room / stride), 1);
    for (int y = 0; y < area.y1; y += band) {
        int rows = MIN(band, area.y1 - y);
        ignore_errors(connection, x11.xcb_put_image_checked(connection, XCB_IMAGE_FORMAT_Z_PIXMAP, output->drawable,
                                                            output->pen, area.x1, rows, 0, y, 0, output->depth,
                                                            rows * stride, output->buffer + (size_t)y * stride));
    }
}

/* X has the top row first. */
static Pixels buffer_pixels(const X11Output *output)
{
    ptrdiff_t stride = (ptrdiff_t)output->buffer_size / output->shown.y1;
    return (Pixels){output->format, output->buffer + output->buffer_size - stride, -stride};
}

static bool output_recall(Output *base, uint32_t width, uint32_t height, Pixels *picture)
{
    const X11Output *output = (X11Output *)base;
    bool has_picture = output->buffer && output->shown.x1 == (int)width && output->shown.y1 == (int)height;
    if (has_picture)
        *picture = buffer_pixels(output);
    return has_picture;
}

static bool output_show(Output *base, Context *ctx, Image *image)
{
    X11Output *output = (X11Output *)base;
    xcb_connection_t *connection = output->server->connection;
    uint32_t width, height;
    if (!connection || (output->in_flight && !output_measure(base, &width, &height)))
        return true;

    Rect area = {0, 0, image->shape.width, image->shape.height};
    uint32_t stride = ROUND_UP(area.x1 * output->format.bytes, 4);
    if (!reserve_buffer(output, connection, (size_t)stride * area.y1))
        return false;
    output->shown = area;
    Pixels top_down = buffer_pixels(output);
    if (!gl_read_drawable(ctx, image, area, &top_down))
        return false;

    if (output->segment)
        ignore_errors(connection, x11.xcb_shm_put_image_checked(connection, output->drawable, output->pen, area.x1,
                                                                area.y1, 0, 0, area.x1, area.y1, 0, 0, output->depth,
                                                                XCB_IMAGE_FORMAT_Z_PIXMAP, false, output->segment, 0));
    else
        put_in_requests(output, connection, area, stride);
    output->in_flight = output->segment;
    x11.xcb_flush(connection);
    return true;
}

static void output_destroy(Output *base)
{
    X11Output *output = (X11Output *)base;
    xcb_connection_t *connection = output->server->connection;
    free_buffer(output, connection);
    if (connection && output->pen) {
        ignore_errors(connection, x11.xcb_free_gc_checked(connection, output->pen));
        x11.xcb_flush(connection);
    }
    handle_release(output->server);
    free(output);
}

static bool output_open(X11Output *output, SurfaceKind kind)
{
    uint32_t width, height;
    if (!output_measure(&output->output, &width, &height))
        return false;
    xcb_connection_t *connection = output->server->connection;
    xcb_visualid_t visual = server_window_visual(output->server, output->drawable);
    output->format = server_pixel_format(output->server, visual, output->depth);
    if (!output->format.bytes || (kind == SURFACE_WINDOW) != (visual != 0))
        return false;
    output->may_share = can_share_memory(connection);
    output->pen = x11.xcb_generate_id(connection);
    ignore_errors(connection, x11.xcb_create_gc_checked(connection, output->pen, output->drawable, 0, NULL));
    return true;
}

Output *x11_output_create(Server *server, uint32_t drawable, SurfaceKind kind)
{
    X11Output *output = malloc(sizeof *output);
    if (!output)
        return NULL;
    *output = (X11Output){.output = {output_measure, output_show, output_recall, output_destroy},
                          .server = handle_retain(server),
                          .drawable = drawable};
    if (output_open(output, kind))
        return &output->output;
    output_destroy(&output->output);
    return NULL;
}
