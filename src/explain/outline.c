/* A draw's primitives in clip space, captured by transform feedback, and the geometric steps of its funnel. */
#include <math.h>

#include "explain/explainer.h"
#include "render/topology.h"

enum { MOST_CORNERS = 12 << 20, SAMPLED_ELEMENTS = 96 };

const char *const clip_plane_names[CLIP_PLANES] = {"left", "right", "bottom", "top", "near", "far"};

float plane_distance(const RasterState *raster, const float position[4], unsigned plane)
{
    float along = position[plane / 2], w = position[3];
    if (plane >= 4 && raster->depth_clamp)
        return w;
    return plane % 2 ? w - along : along + (plane == 4 && raster->depth_zero_to_one ? 0 : w);
}

double triangle_determinant(const float (*corners)[4])
{
    double sum = 0, size = 0;
    for (int i = 0; i < 3; i++) {
        const float *a = corners[(i + 1) % 3], *b = corners[(i + 2) % 3];
        double term = corners[i][3] * ((double)a[0] * b[1] - (double)a[1] * b[0]);
        sum += term;
        size += fabs(term);
    }
    return fabs(sum) > 1e-14 * size ? sum : 0;
}

bool is_front_facing(const RasterState *raster, double determinant)
{
    return (determinant < 0) == raster->front_is_clockwise;
}

void window_position(const RasterState *raster, const float position[4], float device[3], float window[3])
{
    for (int i = 0; i < 3; i++)
        device[i] = position[i] * (1 / position[3]);
    window[0] = raster->viewport_x + (1 + device[0]) * raster->viewport_width / 2;
    window[1] = raster->viewport_y + (1 + (raster->flip_y ? -device[1] : device[1])) * raster->viewport_height / 2;
    window[2] = raster->depth_near + (raster->depth_zero_to_one ? device[2] : (1 + device[2]) / 2) *
                                         (raster->depth_far - raster->depth_near);
}

Rect primitive_box(const Take *take, const Outline *outline, uint64_t primitive)
{
    const RasterState *raster = &take->state.raster;
    Rect whole = target_area(&take->state.target);
    bool is_filled = outline->corners == 3 && !raster->polygon_mode[FACE_FRONT] && !raster->polygon_mode[FACE_BACK];
    float point_size = raster->program_point_size ? MAX_POINT_SIZE : raster->point_size;
    float margin = 2 + (is_filled ? 0 : MAX(raster->line_width, outline->corners == 2 ? 0 : point_size));
    float low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (unsigned corner = 0; corner < outline->corners; corner++) {
        const float *position = outline->positions[primitive * outline->corners + corner];
        float device[3], window[3];
        window_position(raster, position, device, window);
        if (!(position[3] > 0 && fabsf(window[0]) + fabsf(window[1]) < 1e6f))
            return whole;
        for (int i = 0; i < 2; i++) {
            low[i] = MIN(low[i], window[i] - margin);
            high[i] = MAX(high[i], window[i] + margin);
        }
    }
    return rect_intersection(whole, (Rect){(int32_t)low[0], (int32_t)low[1], (int32_t)high[0], (int32_t)high[1]});
}

static bool is_finite(const float (*corners)[4], unsigned count)
{
    for (unsigned i = 0; i < 4 * count; i++)
        if (!isfinite(corners[i / 4][i % 4]))
            return false;
    return true;
}

/* A primitive is outside if all its corners are behind the eye, or beyond one plane. */
static bool is_inside(const RasterState *raster, const float (*corners)[4], unsigned count)
{
    unsigned outside = UINT32_MAX;
    for (unsigned i = 0; i < count; i++) {
        unsigned planes = (unsigned)(corners[i][3] <= 0) << CLIP_PLANES;
        for (unsigned plane = 0; plane < CLIP_PLANES; plane++)
            planes |= (unsigned)(plane_distance(raster, corners[i], plane) < 0) << plane;
        outside &= planes;
    }
    return !outside;
}

static void tally(const Take *take, Outline *outline, uint64_t primitive)
{
    const RasterState *raster = &take->state.raster;
    const float(*corners)[4] = outline->positions + primitive * outline->corners;
    if (!is_finite(corners, outline->corners))
        return;
    outline->finite++;
    Rect box = primitive_box(take, outline, primitive), *all = &outline->box;
    if (!rect_is_empty(box))
        *all = (Rect){MIN(all->x0, box.x0), MIN(all->y0, box.y0), MAX(all->x1, box.x1), MAX(all->y1, box.y1)};
    if (!is_inside(raster, corners, outline->corners))
        return;
    outline->inside++;
    bool is_triangle = outline->corners == 3;
    double determinant = is_triangle ? triangle_determinant(corners) : 1;
    if (determinant == 0)
        return;
    outline->with_area++;
    outline->unculled += !is_triangle || !raster->cull[is_front_facing(raster, determinant) ? FACE_FRONT : FACE_BACK];
}

static Outline capture(const Draw *draw, const Take *take, unsigned corners, uint64_t primitives)
{
    Explainer *explainer = draw->explainer;
    Storage *storage = scratch_storage(explainer, MIN(primitives * corners, MOST_CORNERS) * sizeof(float[4]));
    Feedback *feedback = ARENA_NEW(&explainer->arena, Feedback);
    feedback->room[0] = (StorageRange){storage, 0, storage->size};
    feedback->stride[0] = sizeof(float[4]);
    for (uint16_t i = 0; i < 4; i++)
        feedback->words[feedback->word_count++] = (struct FeedbackWord){SLOT_POSITION + i, 4 * i, 0};
    Take *copy = take_without_tests(draw, take);
    copy->state.feedback = feedback;
    copy->state.raster.discard = true;
    RenderCounts before = renderer_counts(explainer->renderer);
    perform(draw, copy);
    RenderCounts after = renderer_counts(explainer->renderer);
    return (Outline){.corners = corners,
                     .total = after.primitives_generated - before.primitives_generated,
                     .count = after.primitives_written - before.primitives_written,
                     .positions = (const float(*)[4])storage->bytes,
                     .box = {MAX_IMAGE_SIZE, MAX_IMAGE_SIZE, 0, 0}};
}

Outline capture_outline(const Draw *draw, const Take *take)
{
    const Shader *geometry = draw->linked->stages[STAGE_GEOMETRY].shader;
    const DrawCall *call = &take->call;
    unsigned corners = topologies[geometry ? shader_info(geometry)->output_topology : call->topology].shape;
    uint64_t most = geometry ? capture(draw, take, corners, 0).total
                             : (uint64_t)primitive_count(call->topology, call->count) * call->instances;
    Outline outline = capture(draw, take, corners, most);
    for (uint64_t primitive = 0; primitive < outline.count; primitive++)
        tally(take, &outline, primitive);
    if (outline.count < outline.total)
        outline.box = target_area(&take->state.target);
    return outline;
}

Outline sample_outline(const Draw *draw, const Take *take)
{
    Take *copy = take_copy(draw, take);
    copy->call.count = MIN(copy->call.count, SAMPLED_ELEMENTS);
    copy->call.instances = 1;
    return capture_outline(draw, copy);
}

bool outlines_agree(const Outline *a, const Outline *b)
{
    return a->count == b->count && memcmp(a->positions, b->positions, a->count * a->corners * sizeof(float[4])) == 0;
}
