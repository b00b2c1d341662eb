/* OSMesa: a single-buffered surface whose output is the program's memory.
 *
 * Invariant: the program's buffer is written only by a flush while it is the one last given. It may be freed before
 * the call that replaces it or destroys the context, so neither of those writes to it. */
#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>
#include <stdlib.h>

#include "winsys/binding.h"
#include "winsys/exports.h"

typedef struct ComponentOrder {
    GLenum format;
    uint8_t count, field_of[4]; /* red, green, blue and alpha */
} ComponentOrder;

static const ComponentOrder orders[] = {
    {OSMESA_RGBA, 4, {0, 1, 2, 3}},          {OSMESA_BGRA, 4, {2, 1, 0, 3}},
    {OSMESA_ARGB, 4, {1, 2, 3, 0}},          {OSMESA_RGB, 3, {0, 1, 2, SWIZZLE_ONE}},
    {OSMESA_BGR, 3, {2, 1, 0, SWIZZLE_ONE}}, {OSMESA_RGB_565, 3, {2, 1, 0, SWIZZLE_ONE}},
};

typedef struct Canvas {
    Output output;
    uint8_t *buffer; /* or NULL, once it may be gone */
    GLenum type;
    Format format;
    GLint width, height, row_length;
    bool y_down;
} Canvas;

typedef struct osmesa_context {
    Session base;
    const ComponentOrder *order;
    Surface *surface; /* or NULL, before the first buffer */
    Canvas *canvas;   /* the surface's output */
    void *depth_copy;
} OsmesaContext;

static const char contexts; /* the owner of their names */

static bool canvas_measure(Output *output, uint32_t *width, uint32_t *height)
{
    *width = ((Canvas *)output)->width;
    *height = ((Canvas *)output)->height;
    return true;
}

static bool canvas_show(Output *output, Context *ctx, Image *image)
{
    const Canvas *canvas = (Canvas *)output;
    if (!canvas->buffer)
        return true;
    ptrdiff_t stride = (ptrdiff_t)(canvas->row_length ? canvas->row_length : canvas->width) * canvas->format.bytes;
    Pixels pixels = {canvas->format, canvas->buffer, stride};
    if (canvas->y_down)
        pixels = (Pixels){canvas->format, canvas->buffer + stride * (canvas->height - 1), -stride};
    int width = canvas->row_length ? MIN(canvas->row_length, canvas->width) : canvas->width;
    return gl_read_drawable(ctx, image, (Rect){0, 0, width, canvas->height}, &pixels);
}

static void canvas_destroy(Output *output)
{
    free(output);
}

/* No format if the type does not go with the order. */
static Format canvas_format(const ComponentOrder *order, GLenum type)
{
    Format format = {.encoding = type == GL_FLOAT ? ENCODING_FLOAT : ENCODING_UNORM};
    int bits = type == GL_UNSIGNED_BYTE ? 8 : type == GL_UNSIGNED_SHORT ? 16 : type == GL_FLOAT ? 32 : 0;
    if (order->format == OSMESA_RGB_565) {
        format = (Format){ENCODING_UNORM, type == GL_UNSIGNED_SHORT_5_6_5 ? 2 : 0, {5, 6, 5}, {0, 5, 11}, {0}};
    } else {
        format.bytes = order->count * bits / 8;
        for (int i = 0; i < order->count; i++) {
            format.bits[i] = bits;
            format.shift[i] = i * bits;
        }
    }
    memcpy(format.swizzle, order->field_of, sizeof format.swizzle);
    return format;
}

/* Wide types are rendered at their own precision. No format leaves the choice to the config. */
static Format image_format(const ComponentOrder *order, GLenum type)
{
    if (type != GL_UNSIGNED_SHORT && type != GL_FLOAT)
        return (Format){0};
    Format format = canvas_format(&orders[0], type);
    if (order->count == 3) {
        format.bits[3] = format.shift[3] = 0;
        format.swizzle[3] = SWIZZLE_ONE;
    }
    return format;
}

static OsmesaContext *find_context(OSMesaContext name)
{
    return handle_find(HANDLE_CONTEXT, &contexts, (uintptr_t)name);
}

static bool read_attribute(ContextRequest *request, Config *config, GLenum *format, int name, int value)
{
    switch (name) {
    case OSMESA_FORMAT: *format = value; break;
    case OSMESA_DEPTH_BITS: config->depth_bits = value ? 24 : 0; break;
    case OSMESA_STENCIL_BITS: config->stencil_bits = value ? 8 : 0; break;
    case OSMESA_ACCUM_BITS: break;
    case OSMESA_CONTEXT_MAJOR_VERSION: request->major = value; return value >= 1;
    case OSMESA_CONTEXT_MINOR_VERSION: request->minor = value; break;
    case OSMESA_PROFILE:
        request->profile = value == OSMESA_CORE_PROFILE ? PROFILE_CORE : PROFILE_COMPATIBILITY;
        return value == OSMESA_CORE_PROFILE || value == OSMESA_COMPAT_PROFILE;
    default: return false;
    }
    return value >= 0;
}

OSMesaContext OSMesaCreateContextAttribs(const int *attributes, OSMesaContext share)
{
    ContextRequest request = {.major = 1};
    Config config = {.id = 1};
    GLenum format = OSMESA_RGBA;
    for (const int *pair = attributes; pair && *pair; pair += 2)
        if (!read_attribute(&request, &config, &format, pair[0], pair[1]))
            return NULL;
    const ComponentOrder *order = orders;
    while (order < orders + COUNT(orders) && order->format != format)
        order++;
    HELD OsmesaContext *sharer = find_context(share);
    if (order == orders + COUNT(orders) || (share && !sharer))
        return NULL;

    Refusal refusal;
    request.share = sharer ? sharer->base.gl : NULL;
    config.alpha_bits = order->count == 4 ? 8 : 0;
    HELD OsmesaContext *context = session_create(sizeof *context, &request, &config, &refusal);
    if (context) {
        context->order = order;
        handle_publish(context, HANDLE_CONTEXT, &contexts, (uintptr_t)context);
    }
    return context;
}

OSMesaContext OSMesaCreateContextExt(GLenum format, GLint depth_bits, GLint stencil_bits, GLint accumulation_bits,
                                     OSMesaContext share)
{
    const int attributes[] = {OSMESA_FORMAT, (int)format,       OSMESA_DEPTH_BITS, depth_bits, OSMESA_STENCIL_BITS,
                              stencil_bits,  OSMESA_ACCUM_BITS, accumulation_bits, 0};
    return OSMesaCreateContextAttribs(attributes, share);
}

OSMesaContext OSMesaCreateContext(GLenum format, OSMesaContext share)
{
    return OSMesaCreateContextExt(format, 24, 8, 0, share);
}

static void replace_surface(OsmesaContext *context, Surface *surface)
{
    handle_release(context->surface);
    context->surface = handle_retain(surface);
    context->canvas = surface ? (Canvas *)surface->is.output : NULL;
}

static void set_buffer(OsmesaContext *context, void *buffer)
{
    if (context->canvas)
        context->canvas->buffer = buffer;
}

void OSMesaDestroyContext(OSMesaContext context)
{
    HELD OsmesaContext *found = find_context(context);
    if (!found)
        return;
    handle_withdraw(found);
    set_buffer(found, NULL);
    if (OSMesaGetCurrentContext() == found)
        binding_set(NULL, NULL, NULL, false);
    replace_surface(found, NULL);
    free(found->depth_copy);
}

/* A reference. The old surface is kept, with its depth and stencil, while only the buffer changes. */
static Surface *surface_for(const OsmesaContext *context, GLenum type, GLsizei width, GLsizei height)
{
    const Canvas *old = context->canvas;
    if (old && old->type == type && old->width == width && old->height == height)
        return handle_retain(context->surface);
    Format format = canvas_format(context->order, type);
    Canvas *canvas = format.bytes ? malloc(sizeof *canvas) : NULL;
    if (!canvas)
        return NULL;
    *canvas = (Canvas){.output = {.measure = canvas_measure, .show = canvas_show, .destroy = canvas_destroy},
                       .type = type,
                       .format = format,
                       .width = width,
                       .height = height,
                       .row_length = old ? old->row_length : 0,
                       .y_down = old && old->y_down};
    SurfaceRequest request = {
        .config = context->base.config, .color = image_format(context->order, type), .output = &canvas->output};
    return surface_create(sizeof(Surface), &request);
}

GLboolean OSMesaMakeCurrent(OSMesaContext context, void *buffer, GLenum type, GLsizei width, GLsizei height)
{
    if (!context && !buffer)
        return !OSMesaGetCurrentContext() || binding_set(NULL, NULL, NULL, false) == BIND_DONE;
    HELD OsmesaContext *found = find_context(context);
    if (!found || !buffer || MIN(width, height) < 1 || MAX(width, height) > MAX_IMAGE_SIZE)
        return GL_FALSE;
    HELD Surface *surface = surface_for(found, type, width, height);
    if (!surface)
        return GL_FALSE;
    if (OSMesaGetCurrentContext() == found && found->canvas->buffer != buffer)
        set_buffer(found, NULL);
    if (binding_set(&found->base, surface, surface, false) != BIND_DONE)
        return GL_FALSE;
    replace_surface(found, surface);
    set_buffer(found, buffer);
    return GL_TRUE;
}

OSMesaContext OSMesaGetCurrentContext(void)
{
    return binding_session_of(&contexts);
}

void OSMesaPixelStore(GLint name, GLint value)
{
    const OsmesaContext *context = OSMesaGetCurrentContext();
    if (!context || !context->canvas)
        return;
    if (name == OSMESA_ROW_LENGTH && value >= 0)
        context->canvas->row_length = value;
    else if (name == OSMESA_Y_UP)
        context->canvas->y_down = !value;
}

void OSMesaGetIntegerv(GLint name, GLint *value)
{
    const OsmesaContext *context = OSMesaGetCurrentContext();
    const Canvas *canvas = context && context->canvas ? context->canvas : &(Canvas){0};
    switch (name) {
    case OSMESA_WIDTH: *value = canvas->width; break;
    case OSMESA_HEIGHT: *value = canvas->height; break;
    case OSMESA_FORMAT: *value = context ? (GLint)context->order->format : 0; break;
    case OSMESA_TYPE: *value = (GLint)canvas->type; break;
    case OSMESA_ROW_LENGTH: *value = canvas->row_length; break;
    case OSMESA_Y_UP: *value = !canvas->y_down; break;
    case OSMESA_MAX_WIDTH:
    case OSMESA_MAX_HEIGHT: *value = MAX_IMAGE_SIZE; break;
    default: break;
    }
}

GLboolean OSMesaGetColorBuffer(OSMesaContext context, GLint *width, GLint *height, GLint *format, void **buffer)
{
    HELD OsmesaContext *found = find_context(context);
    const Canvas *canvas = found && found->canvas ? found->canvas : &(Canvas){0};
    if (found == OSMesaGetCurrentContext())
        binding_flush();
    *width = canvas->width;
    *height = canvas->height;
    *format = canvas->buffer ? (GLint)found->order->format : 0;
    *buffer = canvas->buffer;
    return canvas->buffer != NULL;
}

GLboolean OSMesaGetDepthBuffer(OSMesaContext context, GLint *width, GLint *height, GLint *bytes_per_value,
                               void **buffer)
{
    *width = *height = *bytes_per_value = 0;
    *buffer = NULL;
    HELD OsmesaContext *found = find_context(context);
    Image *depth = found && found->surface ? found->surface->images.depth : NULL;
    if (!depth)
        return GL_FALSE;
    Rect area = {0, 0, found->canvas->width, found->canvas->height};
    ptrdiff_t stride = area.x1 * (ptrdiff_t)sizeof(uint32_t);
    void *copy = realloc(found->depth_copy, stride * area.y1);
    if (!copy)
        return GL_FALSE;
    found->depth_copy = copy;
    Context *ctx = gl_enter();
    bool is_read = gl_read_drawable(ctx, depth, area, &(Pixels){depth->shape.format, copy, stride});
    gl_leave(ctx);
    if (!is_read)
        return GL_FALSE;
    *width = area.x1;
    *height = area.y1;
    *bytes_per_value = sizeof(uint32_t);
    *buffer = copy;
    return GL_TRUE;
}

void OSMesaColorClamp(GLboolean enable)
{
    glClampColor(GL_CLAMP_FRAGMENT_COLOR, enable ? GL_TRUE : GL_FIXED_ONLY);
}

void OSMesaPostprocess(OSMesaContext context, const char *filter, unsigned enable)
{
    (void)context, (void)filter, (void)enable;
}

// clang-format off
#define FUNCTIONS(X)                                                                                                   \
    X(OSMesaColorClamp) X(OSMesaCreateContext) X(OSMesaCreateContextAttribs) X(OSMesaCreateContextExt)                 \
    X(OSMesaDestroyContext) X(OSMesaGetColorBuffer) X(OSMesaGetCurrentContext) X(OSMesaGetDepthBuffer)                 \
    X(OSMesaGetIntegerv) X(OSMesaGetProcAddress) X(OSMesaMakeCurrent) X(OSMesaPixelStore) X(OSMesaPostprocess)
// clang-format on

OSMESAproc OSMesaGetProcAddress(const char *name)
{
    static const NamedFunction functions[] = {FUNCTIONS(AS_NAMED_FUNCTION){0}};
    return name[0] == 'O' ? (OSMESAproc)named_function(functions, name) : gl_proc_address(name);
}
