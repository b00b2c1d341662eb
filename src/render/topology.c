#include "render/topology.h"

const TopologyInfo topologies[TOPOLOGY_COUNT] = {
    [TOPOLOGY_POINTS] = {SHAPE_POINT, 1, 1, 1, 1, 0, 0},
    [TOPOLOGY_LINES] = {SHAPE_LINE, 2, 2, 2, 1, 0, 0},
    [TOPOLOGY_LINE_LOOP] = {SHAPE_LINE, 2, 2, 1, 1, 0, 0},
    [TOPOLOGY_LINE_STRIP] = {SHAPE_LINE, 2, 2, 1, 1, 0, 0},
    [TOPOLOGY_TRIANGLES] = {SHAPE_POLYGON, 3, 3, 3, 1, 0, 0},
    [TOPOLOGY_TRIANGLE_STRIP] = {SHAPE_POLYGON, 3, 3, 1, 1, 0, 0},
    [TOPOLOGY_TRIANGLE_FAN] = {SHAPE_POLYGON, 3, 3, 1, 1, 0, 0},
    [TOPOLOGY_QUADS] = {SHAPE_POLYGON, 3, 4, 4, 2, 0, 0},
    [TOPOLOGY_QUAD_STRIP] = {SHAPE_POLYGON, 3, 4, 2, 2, 0, 0},
    [TOPOLOGY_POLYGON] = {SHAPE_POLYGON, 3, 3, 1, 1, 0, 0},
    [TOPOLOGY_LINES_ADJACENCY] = {SHAPE_LINE, 4, 4, 4, 1, 0, 0},
    [TOPOLOGY_LINE_STRIP_ADJACENCY] = {SHAPE_LINE, 4, 4, 1, 1, 0, 0},
    [TOPOLOGY_TRIANGLES_ADJACENCY] = {SHAPE_POLYGON, 6, 6, 6, 1, 0, 0},
    [TOPOLOGY_TRIANGLE_STRIP_ADJACENCY] = {SHAPE_POLYGON, 6, 6, 2, 1, 2, 1},
};

/* Moves the first corner to the end. That keeps the winding. */
static Primitive rotated(Primitive p, unsigned size)
{
    Primitive turned = p;
    for (unsigned i = 0; i < size; i++)
        turned.vertex[i] = p.vertex[(i + size / 3) % size];
    turned.hidden_edges = (uint8_t)(p.hidden_edges >> 1 | (p.hidden_edges & 1) << 2);
    return turned;
}

/* Triangle `index` of `count` that fan out from the first of a polygon's corners, which provokes. */
static Primitive polygon_part(uint32_t hub, uint32_t b, uint32_t c, uint32_t index, uint32_t count, bool first_provokes)
{
    Primitive p = {
        {hub, b, c}, .hidden_edges = (uint8_t)((index > 0) | (index + 1 < count) << 2), .starts_figure = !index};
    return first_provokes ? p : rotated(p, 3);
}

static Primitive quad_part(bool in_strip, uint32_t index, bool first_provokes)
{
    uint32_t first = index / 2 * (in_strip ? 2 : 4), half = index % 2;
    uint32_t corners[4] = {first, first + 1, first + 2 + in_strip, first + 3 - in_strip};
    unsigned hub = first_provokes ? 0 : 3 - in_strip;
    Primitive p = polygon_part(corners[hub], corners[(hub + 1 + half) % 4], corners[(hub + 2 + half) % 4], half, 2,
                               first_provokes);
    p.id = index / 2;
    return p;
}

/* Table 2.4 of the specification. */
static Primitive strip_with_adjacency(uint32_t index, uint32_t elements, bool first_provokes)
{
    uint32_t at = 2 * index, before = index ? at - 2 : 1;
    uint32_t after = index + 1 == primitive_count(TOPOLOGY_TRIANGLE_STRIP_ADJACENCY, elements) ? at + 5 : at + 6;
    if (index % 2 == 0)
        return (Primitive){{at, before, at + 2, after, at + 4, at + 3}, index, 0, true};
    Primitive p = {{at + 2, before, at, at + 3, at + 4, after}, index, 0, true};
    return first_provokes ? rotated(p, 6) : p;
}

Primitive topology_primitive(Topology topology, uint32_t index, uint32_t elements, bool first_provokes)
{
    const TopologyInfo *info = &topologies[topology];
    Primitive p = {.id = index, .starts_figure = !index || info->step > 1 || info->shape != SHAPE_LINE};
    for (uint32_t i = 0; i < MAX_PRIMITIVE_VERTICES; i++)
        p.vertex[i] = index * info->step + i;
    switch (topology) {
    case TOPOLOGY_LINE_LOOP: p.vertex[1] = index + 1 == elements ? 0 : index + 1; return p;
    case TOPOLOGY_TRIANGLE_STRIP:
        if (index % 2) {
            p.vertex[first_provokes ? 2 : 0] = index + 1;
            p.vertex[1] = first_provokes ? index + 2 : index;
        }
        return p;
    case TOPOLOGY_TRIANGLE_FAN: p.vertex[0] = 0; return first_provokes ? rotated(p, 3) : p;
    case TOPOLOGY_POLYGON: return polygon_part(0, index + 1, index + 2, index, elements - 2, first_provokes);
    case TOPOLOGY_QUADS:
    case TOPOLOGY_QUAD_STRIP: return quad_part(topology == TOPOLOGY_QUAD_STRIP, index, first_provokes);
    case TOPOLOGY_TRIANGLE_STRIP_ADJACENCY: return strip_with_adjacency(index, elements, first_provokes);
    default: return p;
    }
}
