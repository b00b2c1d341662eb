#include "gl/legacy/rectangles.h"

#include <math.h>
#include <stdlib.h>

#include "gl/legacy/bitmap.h"
#include "gl/legacy/variant.h"
#include "gl/legacy/vertex.h"

/* The current values, which the raster position's replace for the length of a draw. */
typedef struct Borrowed {
    CurrentAttribute values[MAX_ATTRIBUTES];
} Borrowed;

static void give(Context *ctx, unsigned attribute, Vec4 value)
{
    immediate_set(ctx, attribute, value, GL_FLOAT);
}

/* False after an error. Call end_quads() either way. */
static bool begin_quads(Context *ctx, Purpose purpose, Borrowed *borrowed)
{
    const ShadedVertex *raster = &ctx->legacy.raster.vertex;
    memcpy(borrowed->values, ctx->arrays.current, sizeof borrowed->values);
    give(ctx, ATTRIBUTE_COLOR, raster->color);
    give(ctx, ATTRIBUTE_SECONDARY_COLOR, raster->secondary_color);
    give(ctx, ATTRIBUTE_FOG_COORD, raster->fog);
    for (unsigned i = 0; i < FIXED_UNITS; i++)
        give(ctx, ATTRIBUTE_TEX_COORD + i, raster->coordinates[i]);
    purpose_set(ctx, purpose);
    immediate_begin(ctx, GL_QUADS);
    return ctx->legacy.inside;
}

static void end_quads(Context *ctx, const Borrowed *borrowed)
{
    if (ctx->legacy.inside)
        immediate_end(ctx);
    immediate_flush(ctx);
    purpose_set(ctx, FOR_PRIMITIVES);
    memcpy(ctx->arrays.current, borrowed->values, sizeof borrowed->values);
    ctx->dirty |= DIRTY_ARRAYS;
}

/* The nudge decides a centre that lies on the boundary of two pixels as placement_covers() does. */
static double image_coordinate(const Placement *placement, int axis, double window)
{
    return (window - placement->origin[axis]) / placement->zoom[axis] + copysign(0x1p-9, placement->zoom[axis]);
}

/* With a placement, the corners also get their places in its image. */
static void add_quad(Context *ctx, Rect area, float depth, const Placement *textured)
{
    const Target *target = &ctx->plan.state.target;
    if (rect_is_empty(area))
        return;
    Vec4 x = {area.x0, area.x1, area.x1, area.x0}, y = {area.y0, area.y0, area.y1, area.y1};
    Vec4 device_x = 2 * x / (float)target->width - 1, device_y = 2 * y / (float)target->height - 1;
    for (int i = 0; i < 4; i++) {
        if (textured)
            give(ctx, ATTRIBUTE_NORMAL,
                 (Vec4){image_coordinate(textured, 0, x[i]), image_coordinate(textured, 1, y[i])});
        give(ctx, ATTRIBUTE_VERTEX, (Vec4){device_x[i], device_y[i], depth, 1});
    }
}

static int32_t first_pixel_from(double edge)
{
    return edge > 0 ? (int32_t)ceil(MIN(edge, MAX_IMAGE_SIZE) - 0.5) : 0;
}

Rect placement_covers(const Context *ctx, const Placement *placement, Rect area)
{
    const double *origin = placement->origin, *zoom = placement->zoom;
    const Target *target = &ctx->plan.state.target;
    int32_t x0 = first_pixel_from(origin[0] + area.x0 * zoom[0]), x1 = first_pixel_from(origin[0] + area.x1 * zoom[0]);
    int32_t y0 = first_pixel_from(origin[1] + area.y0 * zoom[1]), y1 = first_pixel_from(origin[1] + area.y1 * zoom[1]);
    Rect drawable = rect_intersection(scissor_rect(ctx), target_area(target));
    return rect_intersection((Rect){MIN(x0, x1), MIN(y0, y1), MAX(x0, x1), MAX(y0, y1)}, drawable);
}

int32_t placement_source(const Placement *placement, int axis, int32_t pixel)
{
    double last = (axis ? placement->image.size.height : placement->image.size.width) - 1;
    double coordinate = image_coordinate(placement, axis, pixel + 0.5);
    return coordinate > 0 ? (int32_t)MIN(coordinate, last) : 0;
}

static Rect whole_cover(const Context *ctx, const Placement *placement)
{
    return placement_covers(ctx, placement, box_area((Box){.size = placement->image.size}));
}

static void bind_image(Context *ctx, Image *image)
{
    DrawPlan *plan = &ctx->plan;
    const GlslStage *stage = &plan->executable->linked->stages[STAGE_FRAGMENT];
    for (unsigned i = 0; i < shader_info(stage->shader)->sampler_count; i++) {
        if (sampler_unit(plan->executable, &stage->samplers[i]) != IMAGE_UNIT)
            continue;
        TextureBinding *binding = &plan->state.bindings[STAGE_FRAGMENT].textures[i];
        image_release(binding->image);
        *binding = (TextureBinding){.image = image_retain(image),
                                    .format = image->shape.format,
                                    .level_count = 1,
                                    .swizzle = {0, 1, 2, 3},
                                    .sampler = {.wrap = {WRAP_CLAMP_TO_EDGE, WRAP_CLAMP_TO_EDGE, WRAP_CLAMP_TO_EDGE},
                                                .magnify = FILTER_NEAREST,
                                                .minify = FILTER_NEAREST,
                                                .mipmap = FILTER_NONE,
                                                .max_anisotropy = 1}};
        plan->changes |= CHANGED_BINDINGS;
    }
}

static void draw_textured(Context *ctx, const Placement *placement)
{
    Borrowed borrowed;
    if (begin_quads(ctx, placement->aspects == ASPECT_COLOR ? FOR_COLOR_IMAGE : FOR_DEPTH_IMAGE, &borrowed)) {
        bind_image(ctx, placement->image.planes[PLANE_MAIN].image);
        add_quad(ctx, whole_cover(ctx, placement), ctx->legacy.raster.vertex.position[2], placement);
    }
    end_quads(ctx, &borrowed);
}

static void add_row_of_pixels(Context *ctx, const Placement *placement, int32_t y, const Vec4 *pixels)
{
    bool is_color = placement->aspects == ASPECT_COLOR;
    for (int32_t x = 0; x < placement->image.size.width; x++) {
        if (is_color)
            give(ctx, ATTRIBUTE_COLOR, pixels[x]);
        add_quad(ctx, placement_covers(ctx, placement, (Rect){x, y, x + 1, y + 1}),
                 is_color ? ctx->legacy.raster.vertex.position[2] : pixels[x][0], NULL);
    }
    immediate_end(ctx); /* so that a full batch is drawn */
    immediate_begin(ctx, GL_QUADS);
}

/* A program's fragment shader takes each pixel as gl_Color or gl_FragCoord.z, so each is a quad. */
static void draw_pixel_by_pixel(Context *ctx, const Placement *placement)
{
    Extent size = placement->image.size;
    Vec4 *pixels = calloc((size_t)size.width * size.height, sizeof *pixels);
    ImageView view = texture_image_view(&placement->image, PLANE_MAIN, 0);
    Pixels wide = {format_plain(ENCODING_FLOAT, 4, 32), (uint8_t *)pixels, (ptrdiff_t)(size.width * sizeof *pixels)};
    if (pixels && transfer_read(ctx->renderer, &view, box_area((Box){.size = size}), &wide, 0)) {
        Borrowed borrowed;
        begin_quads(ctx, FOR_RECTANGLES, &borrowed);
        for (int32_t y = 0; ctx->legacy.inside && y < size.height; y++)
            add_row_of_pixels(ctx, placement, y, pixels + (size_t)y * size.width);
        end_quads(ctx, &borrowed);
    } else {
        context_error(ctx, GL_OUT_OF_MEMORY, "memory ran out");
    }
    free(pixels);
}

/* Of the fragment operations, only the scissor and the write masks apply to stencil, and to depth that comes with it.
 */
static void write_stencil(Context *ctx, const Placement *placement)
{
    ImageSlice from = placement->image.planes[PLANE_STENCIL], to = ctx->plan.state.target.stencil;
    Rect area = whole_cover(ctx, placement);
    uint8_t mask = ctx->stencil.side[FACE_FRONT].write_mask;
    renderer_sync_image(ctx->renderer, from.image, ACCESS_READ);
    renderer_sync_image(ctx->renderer, to.image, ACCESS_WRITE);
    for (uint32_t sample = 0; sample < to.image->shape.samples; sample++) {
        for (int32_t y = area.y0; y < area.y1; y++) {
            const uint8_t *source = image_texel(from, 0, placement_source(placement, 1, y), 0);
            uint8_t *row = image_texel(to, 0, y, sample);
            for (int32_t x = area.x0; x < area.x1; x++)
                row[x] ^= (row[x] ^ source[placement_source(placement, 0, x)]) & mask;
        }
    }
}

void placement_draw(Context *ctx, const Placement *placement)
{
    const Executable *program = ctx->programs.executable;
    if (placement->aspects & ASPECT_STENCIL)
        write_stencil(ctx, placement);
    if (placement->aspects == ASPECT_STENCIL)
        return;
    ctx->legacy.writes_only_depth = placement->aspects == ASPECT_DEPTH_STENCIL;
    if (program && program->linked->stages[STAGE_FRAGMENT].shader)
        draw_pixel_by_pixel(ctx, placement);
    else
        draw_textured(ctx, placement);
    ctx->legacy.writes_only_depth = false;
}

bool rectangles_are_wanted(Context *ctx, GLenum token)
{
    return draw_plan_target(ctx) && ctx->legacy.raster.valid && !render_mode_report_pixels(ctx, token) &&
           !ctx->primitive.discard && condition_allows_rendering(ctx);
}

/* Each run of set bits is a quad. The placement has no zoom, and a whole origin. */
static void draw_bitmap(Context *ctx, const Bitmap *bitmap, const Placement *placement)
{
    Rect area = whole_cover(ctx, placement);
    if (rect_is_empty(area))
        return;
    int64_t left = (int64_t)placement->origin[0], bottom = (int64_t)placement->origin[1];
    Borrowed borrowed;
    bool began = begin_quads(ctx, FOR_RECTANGLES, &borrowed);
    for (int32_t y = area.y0; began && y < area.y1; y++) {
        for (int32_t x = area.x0, end; x < area.x1; x = end + 1) {
            for (end = x; end < area.x1 && bitmap_get(bitmap, end - left, y - bottom);)
                end++;
            if (end > x)
                add_quad(ctx, (Rect){x, y, end, y + 1}, ctx->legacy.raster.vertex.position[2], NULL);
        }
    }
    end_quads(ctx, &borrowed);
}

void gl_bitmap(Context *ctx, GLsizei width, GLsizei height, GLfloat xorig, GLfloat yorig, GLfloat xmove, GLfloat ymove,
               const GLubyte *bitmap)
{
    const double slack = 0x1p-10; /* a position that was meant to be whole may have come out just below */
    REQUIRE(ctx, width >= 0 && height >= 0, GL_INVALID_VALUE, "the size is negative");
    Bitmap bits;
    if (!bitmap_locate(ctx, UNPACK, width, height, bitmap, &bits))
        return;
    Vec4 *position = &ctx->legacy.raster.vertex.position;
    Placement placement = {.image.size = {width, height, 1},
                           .origin = {floor((*position)[0] - xorig + slack), floor((*position)[1] - yorig + slack)},
                           .zoom = {1, 1}};
    if (rectangles_are_wanted(ctx, GL_BITMAP_TOKEN) && bits.first)
        draw_bitmap(ctx, &bits, &placement);
    if (ctx->legacy.raster.valid)
        *position += (Vec4){xmove, ymove};
}
