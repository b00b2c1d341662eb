#include "render/topology.h"

#include "render/scene.h"

const TopologyInfo topologies[TOPOLOGY_COUNT] = {
    [TOPOLOGY_POINTS] = {SHAPE_POINT, 1, 1, 1, 1, 0, 0, false},
    [TOPOLOGY_LINES] = {SHAPE_LINE, 2, 2, 2, 1, 0, 0, false},
    [TOPOLOGY_LINE_LOOP] = {SHAPE_LINE, 2, 2, 1, 1, 0, 0, true},
    [TOPOLOGY_LINE_STRIP] = {SHAPE_LINE, 2, 2, 1, 1, 0, 0, false},
    [TOPOLOGY_TRIANGLES] = {SHAPE_POLYGON, 3, 3, 3, 1, 0, 0, false},
    [TOPOLOGY_TRIANGLE_STRIP] = {SHAPE_POLYGON, 3, 3, 1, 1, 0, 0, false},
    [TOPOLOGY_TRIANGLE_FAN] = {SHAPE_POLYGON, 3, 3, 1, 1, 0, 0, true},
    [TOPOLOGY_QUADS] = {SHAPE_POLYGON, 3, 4, 4, 2, 0, 0, false},
    [TOPOLOGY_QUAD_STRIP] = {SHAPE_POLYGON, 3, 4, 2, 2, 0, 0, false},
    [TOPOLOGY_POLYGON] = {SHAPE_POLYGON, 3, 3, 1, 1, 0, 0, true},
    [TOPOLOGY_LINES_ADJACENCY] = {SHAPE_LINE, 4, 4, 4, 1, 0, 0, false},
    [TOPOLOGY_LINE_STRIP_ADJACENCY] = {SHAPE_LINE, 4, 4, 1, 1, 0, 0, false},
    [TOPOLOGY_TRIANGLES_ADJACENCY] = {SHAPE_POLYGON, 6, 6, 6, 1, 0, 0, false},
    [TOPOLOGY_TRIANGLE_STRIP_ADJACENCY] = {SHAPE_POLYGON, 6, 6, 2, 1, 2, 1, false},
};

enum { HUB = INT8_MAX /* element 0 */ };

/* A primitive's elements, from its group's place: for an even and an odd one whose last vertex provokes, then for
 * those whose first does. Topologies with no row take their elements in order. */
typedef int8_t Pattern[4][MAX_PRIMITIVE_VERTICES];

static const Pattern *const patterns[TOPOLOGY_COUNT] = {
    [TOPOLOGY_TRIANGLE_STRIP] = &(const Pattern){{0, 1, 2}, {1, 0, 2}, {0, 1, 2}, {0, 2, 1}},
    [TOPOLOGY_TRIANGLE_FAN] = &(const Pattern){{HUB, 1, 2}, {HUB, 1, 2}, {1, 2, HUB}, {1, 2, HUB}},
    [TOPOLOGY_QUADS] = &(const Pattern){{0, 1, 3}, {1, 2, 3}, {0, 1, 2}, {0, 2, 3}},
    [TOPOLOGY_QUAD_STRIP] = &(const Pattern){{2, 0, 3}, {0, 1, 3}, {0, 1, 3}, {0, 3, 2}},
    [TOPOLOGY_POLYGON] = &(const Pattern){{1, 2, HUB}, {1, 2, HUB}, {HUB, 1, 2}, {HUB, 1, 2}},
    [TOPOLOGY_TRIANGLE_STRIP_ADJACENCY] =
        &(const Pattern){{0, -2, 2, 6, 4, 3}, {2, -2, 0, 3, 4, 6}, {0, -2, 2, 6, 4, 3}, {0, 3, 4, 6, 2, -2}},
};

/* The primitives at a run's ends have no neighbour there, and take other elements (table 2.4). */
static void mend_ends(const Stretch *stretch, uint32_t *elements, uint32_t *end)
{
    bool has_last = stretch->first + stretch->count == primitive_count(stretch->topology, stretch->elements);
    if (stretch->topology == TOPOLOGY_LINE_LOOP) {
        end[-1] = has_last ? 0 : end[-1];
        return;
    }
    if (!stretch->first)
        elements[1] = 1;
    uint32_t beyond = 2 * (stretch->first + stretch->count) + 4;
    for (int i = 1; i <= MAX_PRIMITIVE_VERTICES && has_last; i++)
        end[-i] -= end[-i] == beyond;
}

void list_elements(const Stretch *stretch, uint32_t *elements)
{
    static const Pattern in_order = {{0, 1, 2, 3, 4, 5}, {0, 1, 2, 3, 4, 5}, {0, 1, 2, 3, 4, 5}, {0, 1, 2, 3, 4, 5}};
    const TopologyInfo info = topologies[stretch->topology];
    const Pattern *pattern = patterns[stretch->topology] ? patterns[stretch->topology] : &in_order;
    uint32_t *out = elements, row = 2U * stretch->first_provokes;
    for (uint32_t index = stretch->first, end = index + stretch->count; index < end; index++) {
        const int8_t *offsets = (*pattern)[row + index % 2];
        uint32_t place = (index >> (info.group - 1)) * info.step;
        for (unsigned i = 0; i < info.size; i++)
            *out++ = offsets[i] == HUB ? 0 : place + (uint32_t)offsets[i];
    }
    if (stretch->count && (stretch->topology == TOPOLOGY_LINE_LOOP || info.back))
        mend_ends(stretch, elements, out);
}

unsigned inner_edges(const Stretch *stretch, uint32_t index)
{
    bool is_polygon = stretch->topology == TOPOLOGY_POLYGON;
    if (!is_polygon && topologies[stretch->topology].group == 1)
        return 0;
    unsigned from_hub = is_polygon ? index > 0 : index % 2;
    unsigned to_hub = is_polygon ? index + 3 < stretch->elements : !from_hub;
    return stretch->first_provokes ? from_hub | to_hub << 2 : to_hub << 1 | from_hub << 2;
}

bool starts_figure(Topology topology, uint32_t index)
{
    const TopologyInfo *info = &topologies[topology];
    bool is_one_figure = topology == TOPOLOGY_POLYGON || (info->shape == SHAPE_LINE && info->step == 1);
    return is_one_figure ? !index : index % info->group == 0;
}
