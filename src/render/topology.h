/* Which elements make up each primitive (OpenGL 3.3, sections 2.6.1 and 2.18). Quads and polygons count as the
 * triangles that they are split into, around their provoking vertex. */
#pragma once

#include "ir/shader.h"

typedef struct TopologyInfo {
    uint8_t shape;
    uint8_t size;        /* vertices of a primitive, adjacent ones included */
    uint8_t first, step; /* elements needed for the first group of primitives, and for each one more */
    uint8_t group;       /* primitives in a group: 1, or 2 for quads */
    uint8_t back, ahead; /* how far a group reaches before its place, and past `first` */
    bool returns;        /* to element 0, wherever the primitive is */
} TopologyInfo;

extern const TopologyInfo topologies[TOPOLOGY_COUNT];

static inline uint32_t primitive_count(Topology topology, uint32_t elements)
{
    const TopologyInfo *info = &topologies[topology];
    if (elements < info->first)
        return 0;
    return ((elements - info->first) / info->step + 1) * info->group + (topology == TOPOLOGY_LINE_LOOP);
}

/* Whether primitives share no vertices, so that two runs are simply a longer one. */
static inline bool is_independent(Topology topology)
{
    return topologies[topology].first == topologies[topology].step;
}

static inline bool takes_edge_flags(Topology topology)
{
    return topology == TOPOLOGY_TRIANGLES || topology == TOPOLOGY_QUADS || topology == TOPOLOGY_POLYGON;
}

static inline uint32_t primitive_id(Topology topology, uint32_t index)
{
    return topology == TOPOLOGY_POLYGON ? 0 : index >> (topologies[topology].group - 1);
}

/* Some consecutive primitives of a run of elements. */
typedef struct Stretch {
    Topology topology;
    uint32_t elements; /* of the whole run */
    uint32_t first, count;
    bool first_provokes;
} Stretch;

/* Writes `size` elements for each primitive, in the order that a geometry shader sees. The provoking vertex is the
 * first or last that is not adjacent. */
void list_elements(const Stretch *stretch, uint32_t *elements);

/* A bit for each edge of a triangle, from vertex i to the next, that lies inside its quad or polygon. */
unsigned inner_edges(const Stretch *stretch, uint32_t index);

/* Whether a triangle's edges go round from its last vertex rather than its first. Those of a quad or polygon start at
 * the vertex that they share, so that they follow each other and a stipple runs on. */
static inline bool outline_starts_last(const Stretch *stretch)
{
    return !stretch->first_provokes && stretch->topology >= TOPOLOGY_QUADS && stretch->topology <= TOPOLOGY_POLYGON;
}

/* Whether a line's stipple starts over with the primitive. */
bool starts_figure(Topology topology, uint32_t index);
