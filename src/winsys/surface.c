/* Allocates a surface's images, follows its window's size, and paces its swaps. */
#include "winsys/surface.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

#include "base/clock.h"

enum { NS_PER_SECOND = 1000000000, FRAME_NS = NS_PER_SECOND / 60 };

static const Format depth_format = {ENCODING_UNORM, 4, {24}, {0}, {0, SWIZZLE_ZERO, SWIZZLE_ZERO, SWIZZLE_ONE}};
static const Format stencil_format = {ENCODING_UINT, 1, {8}, {0}, {0, SWIZZLE_ZERO, SWIZZLE_ZERO, SWIZZLE_ONE}};

static Format color_format(const Config *config)
{
    uint8_t encoding = config->srgb ? ENCODING_SRGB : ENCODING_UNORM;
    if (config->alpha_bits)
        return (Format){encoding, 4, {8, 8, 8, 8}, {0, 8, 16, 24}, {0, 1, 2, 3}};
    return (Format){encoding, 4, {8, 8, 8}, {0, 8, 16}, {0, 1, 2, SWIZZLE_ONE}};
}

static void replace_image(Image **place, Image *image)
{
    Image *old = *place;
    *place = image ? image_retain(image) : NULL;
    image_release(old);
}

static void assign_images(Drawable *to, const Drawable *from)
{
    to->width = from->width;
    to->height = from->height;
    to->samples = from->samples;
    replace_image(&to->color[DRAWABLE_FRONT], from->color[DRAWABLE_FRONT]);
    replace_image(&to->color[DRAWABLE_BACK], from->color[DRAWABLE_BACK]);
    replace_image(&to->depth, from->depth);
    replace_image(&to->stencil, from->stencil);
}

static bool add_image(const Drawable *images, Image **place, Format format)
{
    ImageShape shape = {format, MAX(images->width, 1), MAX(images->height, 1), 1, 1, images->samples, false};
    *place = image_create(&shape);
    return *place;
}

/* If memory runs out, the old images stay. */
static bool resize(Surface *surface, uint32_t width, uint32_t height)
{
    const SurfaceRequest *is = &surface->is;
    Drawable fresh = {.width = MIN(width, MAX_IMAGE_SIZE),
                      .height = MIN(height, MAX_IMAGE_SIZE),
                      .samples = MAX(is->config.samples, 1)};
    if (surface->images.samples && fresh.width == surface->images.width && fresh.height == surface->images.height)
        return true;

    bool complete = add_image(&fresh, &fresh.color[DRAWABLE_FRONT], is->color) &&
                    (is->buffering != BUFFERING_DOUBLE || add_image(&fresh, &fresh.color[DRAWABLE_BACK], is->color)) &&
                    (!is->config.depth_bits || add_image(&fresh, &fresh.depth, depth_format)) &&
                    (!is->config.stencil_bits || add_image(&fresh, &fresh.stencil, stencil_format));
    if (is->buffering == BUFFERING_RETAINED)
        replace_image(&fresh.color[DRAWABLE_BACK], fresh.color[DRAWABLE_FRONT]);
    if (complete)
        assign_images(&surface->images, &fresh);
    surface_copy_images(NULL, &fresh);
    return complete;
}

static void surface_finish(void *object)
{
    Surface *surface = object;
    surface_copy_images(NULL, &surface->images);
    if (surface->is.output)
        surface->is.output->destroy(surface->is.output);
}

void *surface_create(size_t size, const SurfaceRequest *request)
{
    Output *output = request->output;
    HELD Surface *surface = handle_create(size, surface_finish);
    if (!surface) {
        if (output)
            output->destroy(output);
        return NULL;
    }
    surface->is = *request;
    if (!request->color.bytes)
        surface->is.color = color_format(&request->config);

    uint32_t width = request->width, height = request->height;
    if (output && !output->measure(output, &width, &height))
        return NULL;
    bool fits = output || request->largest || MAX(width, height) <= MAX_IMAGE_SIZE;
    return fits && resize(surface, width, height) ? handle_retain(surface) : NULL;
}

bool surface_measure(Surface *surface, uint32_t *width, uint32_t *height)
{
    Output *output = surface->is.output;
    lock_take(&surface->lock);
    *width = surface->images.width;
    *height = surface->images.height;
    bool exists = !output || output->measure(output, width, height);
    lock_give(&surface->lock);
    return exists;
}

void surface_follow_output(Surface *surface)
{
    uint32_t width, height;
    surface_measure(surface, &width, &height);
    lock_take(&surface->lock);
    resize(surface, width, height);
    lock_give(&surface->lock);
}

void surface_copy_images(Surface *surface, Drawable *copy)
{
    if (!surface) {
        assign_images(copy, &(Drawable){0});
        return;
    }
    lock_take(&surface->lock);
    assign_images(copy, &surface->images);
    lock_give(&surface->lock);
}

void surface_show_front(Surface *surface, Context *ctx)
{
    lock_take(&surface->lock);
    surface->is.output->show(surface->is.output, ctx, surface->images.color[DRAWABLE_FRONT]);
    lock_give(&surface->lock);
}

/* Copies an image to the front one, after filling it from `pixels` if there are any. */
static bool fill_front(Surface *surface, Image *image, const Pixels *pixels)
{
    Format bytes = surface->is.color;
    bytes.encoding = ENCODING_UNORM;
    Rect all = {0, 0, image->shape.width, image->shape.height};
    Blit blit = {.from = {.slice.image = image, .format = bytes},
                 .to = {.slice.image = surface->images.color[DRAWABLE_FRONT], .format = bytes},
                 .from_area = all,
                 .to_area = all,
                 .scissor = all};
    Renderer *renderer = renderer_create();
    if (!renderer)
        return false;
    bool filled = (!pixels || transfer_upload(renderer, pixels, &blit.from, all, 0)) && transfer_blit(renderer, &blit);
    renderer_flush(renderer);
    renderer_destroy(renderer);
    return filled;
}

void surface_use_front(Surface *surface)
{
    lock_take(&surface->lock);
    Output *output = surface->is.output;
    Drawable single = {.width = surface->images.width, .height = surface->images.height, .samples = 1};
    Pixels shown;
    Image *image = NULL;
    if (!surface->front_in_use && output->recall(output, single.width, single.height, &shown) &&
        add_image(&single, &image, surface->is.color))
        fill_front(surface, image, &shown);
    image_release(image);
    surface->front_in_use = true;
    lock_give(&surface->lock);
}

/* An image sent to X has no vertical blank to wait for, so an interval is kept by the clock, at 60 Hz. A program
 * that never asks for one is not held back. */
static void wait_for_interval(Surface *surface)
{
    int64_t period = (int64_t)surface->swap_interval * FRAME_NS;
    if (!period)
        return;
    lock_take(&surface->lock);
    int64_t now = nanoseconds(), due = MAX(surface->last_swap_ns + period, now);
    surface->last_swap_ns = due;
    lock_give(&surface->lock);
    struct timespec until = {due / NS_PER_SECOND, due % NS_PER_SECOND};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
        continue;
}

static SwapResult swap_locked(Surface *surface, Context *ctx)
{
    Output *output = surface->is.output;
    Image *back = surface->images.color[DRAWABLE_BACK];
    uint32_t width = surface->images.width, height = surface->images.height;
    if (output) {
        if (!output->measure(output, &width, &height))
            return SWAP_OUTPUT_GONE;
        if (!output->show(output, ctx, back))
            return SWAP_NO_MEMORY;
    }
    if (surface->is.buffering == BUFFERING_DOUBLE && (surface->front_in_use || !output) &&
        !fill_front(surface, back, NULL))
        return SWAP_NO_MEMORY;
    return resize(surface, width, height) ? SWAP_DONE : SWAP_NO_MEMORY;
}

SwapResult surface_swap(Surface *surface)
{
    if (surface->is.buffering == BUFFERING_SINGLE)
        return SWAP_DONE;
    if (surface->is.output)
        wait_for_interval(surface);
    Context *ctx = gl_enter();
    lock_take(&surface->lock);
    SwapResult result = swap_locked(surface, ctx);
    lock_give(&surface->lock);
    gl_leave(ctx);
    return result;
}

void surface_set_swap_interval(Surface *surface, int interval)
{
    const char *setting = getenv("CLIPSPACE_VSYNC");
    bool ignored = setting && !strcmp(setting, "0");
    surface->swap_interval = ignored ? 0 : CLAMP(interval, 0, MAX_SWAP_INTERVAL);
}
