/* Which elements make up each primitive (OpenGL 3.3, sections 2.6.1 and 2.18). Quads and polygons count as the
 * triangles that they are split into, around their provoking vertex. */
#pragma once

#include "render/scene.h"

typedef struct TopologyInfo {
    uint8_t shape;
    uint8_t size;        /* vertices of a primitive, adjacent ones included */
    uint8_t first, step; /* elements needed for the first group of primitives, and for each one more */
    uint8_t group;       /* primitives in a group */
    uint8_t back, ahead; /* how far a group reaches before its place, and past `first` */
} TopologyInfo;

extern const TopologyInfo topologies[TOPOLOGY_COUNT];

static inline uint32_t primitive_count(Topology topology, uint32_t elements)
{
    const TopologyInfo *info = &topologies[topology];
    if (elements < info->first)
        return 0;
    return ((elements - info->first) / info->step + 1) * info->group + (topology == TOPOLOGY_LINE_LOOP);
}

typedef struct Primitive {
    /* In the order that a geometry shader sees. The provoking vertex is the first or last that is not adjacent. */
    uint32_t vertex[MAX_PRIMITIVE_VERTICES];
    uint32_t id;
    uint8_t hidden_edges;
    bool starts_figure; /* a line's stipple starts over */
} Primitive;

Primitive topology_primitive(Topology topology, uint32_t index, uint32_t elements, bool first_provokes);
