/* Clipping (OpenGL 3.3, section 2.22), for the few primitives that need it.
 *
 * An edge is always cut from its inside end outward, and a vertex that needed no clipping keeps its place to the
 * bit, so triangles that shared an edge still do. Polygons are cut at the guard band rather than the view's sides. */
#include <math.h>

#include "render/assembler.h"

enum { PLANE_NEAR, PLANE_FAR, PLANE_GUARD, PLANE_USER = PLANE_GUARD + 4, PLANE_SIDE = PLANE_USER + MAX_CLIP_DISTANCES };

typedef struct ClipVertex {
    double position[4], distance[MAX_CLIP_DISTANCES];
    double weight[2]; /* of the primitive's second and third vertex */
    int original;     /* which of them it is, or -1 */
    bool is_placed;   /* by the vertex routine, which found it inside all but perhaps the sides */
    bool hides_edge;
} ClipVertex;

typedef struct Clipper {
    Assembler *a;
    uint32_t planes;
    const WindowVertex *source[3];
    double w[3];
} Clipper;

static uint32_t planes_of(const GeometryPlan *plan, bool with_sides)
{
    uint32_t planes = 15U << PLANE_GUARD | (uint32_t)plan->layout.clip_distances << PLANE_USER;
    return planes | (plan->layout.depth_clamp ? 0 : 1U << PLANE_NEAR | 1U << PLANE_FAR) |
           (with_sides ? 15U << PLANE_SIDE : 0);
}

static double distance_to(const GeometryPlan *plan, const ClipVertex *v, unsigned plane)
{
    double w = v->position[3], sign = plane % 2 ? -1 : 1, distance;
    if (plane >= PLANE_SIDE)
        return w + sign * v->position[(plane - PLANE_SIDE) / 2];
    if (plane >= PLANE_USER) {
        distance = v->distance[plane - PLANE_USER];
    } else if (plane >= PLANE_GUARD) {
        unsigned axis = (plane - PLANE_GUARD) / 2;
        double window = v->position[axis] * plan->viewport.scale[axis] + w * plan->viewport.offset[axis];
        distance = w * plan->viewport.guard_band + sign * window;
    } else {
        distance = (plane == PLANE_NEAR && plan->layout.depth_zero_to_one ? 0 : w) + sign * v->position[2];
    }
    return v->is_placed ? MAX(distance, 0) : distance;
}

/* False if it is not finite. */
static bool load_vertex(Clipper *c, int which, uint32_t number, ClipVertex *v)
{
    const VertexLayout *layout = &c->a->plan->layout;
    const float *cold = cold_vertex(c->a, number);
    c->source[which] = hot_vertex(c->a, hot_offset(c->a, number));
    c->w[which] = cold[3];
    *v = (ClipVertex){{cold[0], cold[1], cold[2], cold[3]},
                      .weight = {which == 1, which == 2},
                      .original = which,
                      .is_placed = c->source[which]->x != MUST_CLIP};
    double sum = v->position[0] + v->position[1] + v->position[2] + v->position[3];
    for (unsigned i = 0; layout->clip_distances >> i; i++)
        if (layout->clip_distances >> i & 1)
            sum += v->distance[i] = cold[slots_below(&layout->cold, SLOT_CLIP_DISTANCE + i)];
    return isfinite(sum);
}

static void lerp(double *out, const double *from, const double *to, double t, int count)
{
    for (int i = 0; i < count; i++)
        out[i] = from[i] + t * (to[i] - from[i]);
}

static ClipVertex cut(const ClipVertex *inside, const ClipVertex *outside, double inside_distance,
                      double outside_distance)
{
    double t = inside_distance / (inside_distance - outside_distance);
    ClipVertex v = {.original = -1};
    if (t == 0)
        return *inside;
    lerp(v.position, inside->position, outside->position, t, 4);
    lerp(v.distance, inside->distance, outside->distance, t, MAX_CLIP_DISTANCES);
    lerp(v.weight, inside->weight, outside->weight, t, 2);
    return v;
}

static uint32_t clip_polygon(const GeometryPlan *plan, unsigned plane, ClipVertex *vertices, uint32_t count)
{
    double distances[MAX_POLYGON];
    bool crosses = false;
    for (uint32_t i = 0; i < count; i++)
        crosses |= (distances[i] = distance_to(plan, &vertices[i], plane)) < 0;
    if (!crosses)
        return count;
    ClipVertex kept[MAX_POLYGON + 1];
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count && kept_count < MAX_POLYGON; i++) {
        uint32_t next = i + 1 == count ? 0 : i + 1;
        bool inside = distances[i] >= 0;
        if (inside)
            kept[kept_count++] = vertices[i];
        if (inside == (distances[next] >= 0))
            continue;
        uint32_t from = inside ? i : next, to = inside ? next : i;
        kept[kept_count] = cut(&vertices[from], &vertices[to], distances[from], distances[to]);
        kept[kept_count++].hides_edge = inside ? plane >= PLANE_GUARD && plane < PLANE_USER : vertices[i].hides_edge;
    }
    count = MIN(kept_count, (uint32_t)MAX_POLYGON);
    memcpy(vertices, kept, count * sizeof *kept);
    return count;
}

static void place(const Viewport *viewport, const ClipVertex *v, WindowVertex *out)
{
    double inverse_w = 1 / v->position[3], window[3], limit = viewport->guard_band;
    for (int i = 0; i < 3; i++)
        window[i] = v->position[i] * inverse_w * viewport->scale[i] + viewport->offset[i];
    *out = (WindowVertex){(int32_t)lrint(CLAMP(window[0], -limit, limit)),
                          (int32_t)lrint(CLAMP(window[1], -limit, limit)), (float)window[2], (float)inverse_w};
}

static void write_vertex(const Clipper *c, const ClipVertex *v, const WindowVertex *provoking, WindowVertex *out)
{
    const GeometryPlan *plan = c->a->plan;
    memcpy(out, c->source[MAX(v->original, 0)], plan->layout.hot_stride);
    if (!v->is_placed)
        place(&plan->viewport, v, out);
    for (unsigned i = 0; i < plan->word_count; i++) {
        if (plan->interpolation[i] == INTERPOLATE_FLAT) {
            memcpy(&out->words[i], &provoking->words[i], sizeof(float));
        } else if (v->original < 0) {
            double first = c->source[0]->words[i], value = first;
            for (int k = 1; k < 3; k++) {
                double scale = plan->interpolation[i] == INTERPOLATE_LINEAR ? c->w[k] / v->position[3] : 1;
                value += v->weight[k - 1] * scale * (c->source[k]->words[i] - first);
            }
            out->words[i] = (float)value;
        }
    }
    /* A filled face may share its draw with an unfilled one, but is neither stippled nor smoothed. */
    if (plan->stipple_word != NO_WORD)
        out->words[plan->stipple_word] = -2;
    set_outline(plan, out, 0, 0, 2, 2);
}

/* Returns the offset of the records, or 0. */
static uint32_t write_vertices(const Clipper *c, const ClipVertex *vertices, uint32_t count, int provoking)
{
    for (uint32_t i = 0; i < count; i++)
        if (!(vertices[i].position[3] > 0x1p-120))
            return 0;
    uint32_t stride = c->a->plan->layout.hot_stride, first = pool_take(c->a, (size_t)count * stride);
    for (uint32_t i = 0; first && i < count; i++)
        write_vertex(c, &vertices[i], c->source[provoking], hot_vertex(c->a, first + i * stride));
    return first;
}

void clip_triangle(Assembler *a, const Triangle *triangle, Polygon *polygon)
{
    Clipper c = {.a = a, .planes = planes_of(a->plan, false)};
    ClipVertex vertices[MAX_POLYGON];
    uint32_t count = 3;
    polygon->count = polygon->hidden_edges = 0;
    for (int i = 0; i < 3; i++) {
        if (!load_vertex(&c, i, vertex_number(a, triangle->vertex[i]), &vertices[i]))
            return;
        vertices[i].hides_edge = triangle->info >> (INFO_HIDDEN_EDGES_SHIFT + i) & 1;
    }
    bool all_placed = vertices[0].is_placed && vertices[1].is_placed && vertices[2].is_placed;
    FOR_EACH_BIT (plane, all_placed ? 0 : c.planes)
        count = clip_polygon(a->plan, plane, vertices, count);
    uint32_t first = count < 3 ? 0 : write_vertices(&c, vertices, count, 0);
    polygon->count = first ? count : 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        polygon->hidden_edges |= (uint32_t)vertices[i].hides_edge << i;
        polygon->vertex[i] = first + i * a->plan->layout.hot_stride;
        polygon->original[i] = vertices[i].original < 0 ? 0 : triangle->vertex[vertices[i].original];
    }
}

bool point_is_visible(const Assembler *a, uint32_t number)
{
    const float *position = cold_vertex(a, number);
    return hot_vertex(a, hot_offset(a, number))->x != MUST_CLIP &&
           (a->plan->raster.crops_to_viewport || MAX(fabsf(position[0]), fabsf(position[1])) <= position[3]);
}

bool clip_line(Assembler *a, const uint32_t numbers[2], uint32_t ends[2])
{
    if (point_is_visible(a, numbers[0]) && point_is_visible(a, numbers[1])) {
        ends[0] = hot_offset(a, numbers[0]);
        ends[1] = hot_offset(a, numbers[1]);
        return true;
    }
    Clipper c = {.a = a, .planes = planes_of(a->plan, !a->plan->raster.crops_to_viewport)};
    ClipVertex v[2];
    if (!load_vertex(&c, 0, numbers[0], &v[0]) || !load_vertex(&c, 1, numbers[1], &v[1]))
        return false;
    c.source[2] = c.source[0];
    FOR_EACH_BIT (plane, c.planes) {
        double distances[2] = {distance_to(a->plan, &v[0], plane), distance_to(a->plan, &v[1], plane)};
        int out = distances[1] < 0;
        if (distances[!out] < 0)
            return false;
        if (distances[out] < 0)
            v[out] = cut(&v[!out], &v[out], distances[!out], distances[out]);
    }
    ends[0] = write_vertices(&c, v, 2, !a->plan->raster.first_vertex_provokes);
    ends[1] = ends[0] + a->plan->layout.hot_stride;
    return ends[0];
}
