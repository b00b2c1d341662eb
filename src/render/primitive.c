/* What happens to each primitive once its vertices are final: it is counted, captured for transform feedback, and
 * sent to the rasterizer. Filled triangles that need nothing more go there in bulk. */
#include "render/assembler.h"

static void add_polygon(Assembler *a, const Stretch *stretch, uint32_t index, const uint32_t numbers[3], uint32_t info)
{
    const GeometryPlan *plan = a->plan;
    bool has_edge_flags = plan->edge_flag_word != NO_WORD && takes_edge_flags(stretch->topology);
    unsigned inner = inner_edges(stretch, index);
    Triangle triangle = {.info = info};
    for (unsigned i = 0, from = stretch->first_provokes ? 0 : 2; i < 3; i++, from = from == 2 ? 0 : from + 1) {
        bool hidden =
            (inner >> from & 1) || (has_edge_flags && cold_vertex(a, numbers[from])[plan->edge_flag_word] == 0);
        triangle.vertex[i] = hot_offset(a, numbers[from]);
        triangle.info |= (uint32_t)hidden << (INFO_HIDDEN_EDGES_SHIFT + i);
    }
    if (plan->has_unfilled_face)
        add_unfilled_triangle(a, &triangle, outline_starts_last(stretch) || stretch->first_provokes ? 0 : 1);
    else
        add_triangle(a, triangle);
}

ALWAYS_INLINE void add_each(Assembler *a, const Stretch *stretch, const uint32_t *corners, uint32_t base,
                            uint32_t first_id, Shape shape)
{
    const GeometryPlan *plan = a->plan;
    for (uint32_t index = stretch->first; index < stretch->first + stretch->count; index++) {
        uint32_t numbers[3], info = (first_id + primitive_id(stretch->topology, index)) & INFO_PRIMITIVE_ID;
        for (unsigned i = 0; i < shape; i++)
            numbers[i] = base + *corners++;
        if (plan->layer_word != NO_WORD) {
            uint32_t provoking = numbers[stretch->first_provokes ? 0 : shape - 1];
            uint32_t layer = float_bits(cold_vertex(a, provoking)[plan->layer_word]);
            bin_set_layer(a, layer < a->renderer->target.layers ? layer : 0);
        }
        if (plan->stipple_word != NO_WORD && starts_figure(stretch->topology, index))
            a->stipple_count = 0;
        if (shape == SHAPE_POLYGON)
            add_polygon(a, stretch, index, numbers, info);
        else if (shape == SHAPE_LINE)
            add_line(a, numbers, info);
        else
            add_point(a, numbers[0], info);
    }
}

static void add_in_bulk(Assembler *a, uint32_t total, const uint32_t *corners, uint32_t base, uint32_t first_id)
{
    for (uint32_t done = 0, count; done < total; done += count) {
        count = MIN(total - done, CULL_CAPACITY - a->pending_count);
        SIMD_CHOOSE(a->renderer->isa, list_triangles)
        (a, corners + (size_t)3 * done, count, hot_offset(a, base), first_id + done);
        if (a->pending_count == CULL_CAPACITY)
            bin_pending(a);
    }
}

void add_primitives(Assembler *a, const Stretch *stretch, const uint32_t *corners, uint32_t base, uint32_t first_id)
{
    enum { WORTH_BULK = 4 };
    const GeometryPlan *plan = a->plan;
    Shape shape = topologies[stretch->topology].shape;
    a->batch->primitives_generated += stretch->count;
    if (a->renderer->capture.feedback)
        capture_primitives(a, corners, base, stretch->count, shape);
    if (!plan->layout.hot_stride)
        return;
    if (shape == SHAPE_POINT)
        add_each(a, stretch, corners, base, first_id, SHAPE_POINT);
    else if (shape == SHAPE_LINE)
        add_each(a, stretch, corners, base, first_id, SHAPE_LINE);
    else if (stretch->count < WORTH_BULK || plan->has_unfilled_face || plan->layer_word != NO_WORD ||
             (plan->shows_primitive_ids && primitive_id(stretch->topology, 1) != 1))
        add_each(a, stretch, corners, base, first_id, SHAPE_POLYGON);
    else
        add_in_bulk(a, stretch->count, corners, base, first_id + stretch->first);
}
