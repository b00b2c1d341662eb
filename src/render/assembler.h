/* A worker's state while it turns batches into binned triangles, and the steps on the way:
 *
 *     geometry.c   shading a piece, and listing its primitives
 *     primitive.c  layers; sending each primitive its way
 *     capture.c    transform feedback
 *     elements.*   finding the distinct vertices
 *     clip.c       clipping
 *     widen.c      points, lines and unfilled polygons, as triangles
 *     bin.c        culling, and sorting into tiles */
#pragma once

#include "base/simd.h"
#include "render/scene.h"
#include "render/topology.h"

enum { BIN_CAPACITY = 4096, MOST_BINNED_TILES = 16, WIDE_CAPACITY = 16, VERTEX_HASH_SIZE = 8192 };

typedef struct Buffer {
    uint8_t *bytes;
    size_t size;
} Buffer;

typedef struct Assembler {
    Renderer *renderer;
    Batch *batch;
    const GeometryPlan *plan;
    uint8_t *pool;
    uint32_t pool_start, pool_next, pool_end; /* this worker's share, and how much is taken */
    uint64_t round;                           /* in which it was taken */
    bool failed;                              /* the pool is full, or */
    bool starved;                             /* memory ran out, and the rest of the batch is dropped */

    /* The vertices that primitives now refer to, by number. */
    uint32_t hot; /* an offset in the pool */
    const uint8_t *cold;
    Buffer cold_records[STAGE_FRAGMENT];
    uint64_t primitive_number; /* in the draw, for feedback */
    uint32_t stipple_count;

    uint32_t layer;
    uint32_t pending_count; /* in `pending` */
    uint32_t binned_count, touched_count, wide_count, wide_box;
    uint64_t triangles_kept;
    uint32_t last_group;
    Buffer tile_counts; /* zero between uses */

    CullList pending, fan;
    Triangle wide[WIDE_CAPACITY];
    uint32_t numbers[PIECE_VERTICES];                            /* the vertex of each element */
    uint32_t corners[MAX_PRIMITIVE_VERTICES * PIECE_PRIMITIVES]; /* the vertices of each primitive */
    VertexItems vertices;
    Triangle binned[BIN_CAPACITY];
    struct BinPlace {
        uint32_t tile, rank; /* among the triangles of that tile */
    } places[BIN_CAPACITY];
    uint32_t touched[BIN_CAPACITY];
    uint16_t hashed[VERTEX_HASH_SIZE];
    GeometryItems primitives;
} Assembler;

static inline WindowVertex *hot_vertex(const Assembler *a, uint32_t offset)
{
    return (WindowVertex *)(a->pool + offset);
}

static inline uint32_t hot_offset(const Assembler *a, uint32_t number)
{
    return a->hot + number * a->plan->layout.hot_stride;
}

static inline uint32_t vertex_number(const Assembler *a, uint32_t offset)
{
    return (offset - a->hot) / a->plan->layout.hot_stride;
}

static inline const float *cold_vertex(const Assembler *a, uint32_t number)
{
    return (const float *)(a->cold + (size_t)number * a->plan->layout.cold_stride);
}

static inline void set_outline(const GeometryPlan *plan, WindowVertex *vertex, float along, float across,
                               float reach_along, float reach_across)
{
    if (plan->outline_word != NO_WORD)
        memcpy(&vertex->words[plan->outline_word], (float[]){along, across, reach_along, reach_across},
               OUTLINE_WORDS * sizeof(float));
}

/* geometry.c. Both set `failed` if they fail. */
uint32_t pool_take(Assembler *a, size_t size);                  /* an offset, or 0 */
bool buffer_reserve(Assembler *a, Buffer *buffer, size_t size); /* a buffer that grows is zeroed */
void run_routine(Assembler *a, const Routine *routine, const void *const arguments[IR_ARGUMENTS], uint32_t count);

/* primitive.c. `corners` holds the vertices of each primitive, less `base`, with no adjacent ones among them. */
void add_primitives(Assembler *a, const Stretch *stretch, const uint32_t *corners, uint32_t base, uint32_t first_id);

/* elements.simd.c */

/* Fills `numbers` for `count` elements from `first`, and then for element 0 if `with_first`. Fills
 * `vertices.vertex`, and returns how many it holds. */
typedef uint32_t NumberVertices(Assembler *a, const Piece *piece, uint32_t first, uint32_t count, bool with_first);
SIMD_DECLARE(NumberVertices, number_vertices);

/* Appends separate triangles to `pending`, which has room. `hot` is the offset of vertex 0. */
typedef void ListTriangles(Assembler *a, const uint32_t *numbers, uint32_t count, uint32_t hot, uint32_t first_id);
SIMD_DECLARE(ListTriangles, list_triangles);

/* clip.c. New vertices have the flat words of the provoking one. */

enum { MAX_CLIP_PLANES = 10 + MAX_CLIP_DISTANCES, MAX_POLYGON = 3 + MAX_CLIP_PLANES };

typedef struct Polygon {
    uint32_t count;
    uint32_t hidden_edges;
    uint32_t vertex[MAX_POLYGON];   /* the offset of each corner's hot record */
    uint32_t original[MAX_POLYGON]; /* and of the one that it is a copy of, or 0 if clipping made it */
} Polygon;

/* The corners are all new records. There are none if nothing is left. */
void clip_triangle(Assembler *a, const Triangle *triangle, Polygon *polygon);
/* Gives the offsets of the ends. False if nothing is left. */
bool clip_line(Assembler *a, const uint32_t numbers[2], uint32_t ends[2]);
bool point_is_visible(const Assembler *a, uint32_t number);

/* capture.c. The vertices are `base` more than the corners. */
void capture_primitives(Assembler *a, const uint32_t *corners, uint32_t base, uint32_t count, Shape shape);

/* widen.c */
void add_point(Assembler *a, uint32_t number, uint32_t info);
void add_line(Assembler *a, const uint32_t numbers[2], uint32_t info);
/* Edges go round from `first_corner`, where 0 is the provoking vertex. */
void add_unfilled_triangle(Assembler *a, const Triangle *triangle, uint32_t first_corner);

/* bin.c */
void bin_pending(Assembler *a); /* before the vertices' cold records go */
void bin_clear(Assembler *a, Rect area);
void bin_finish(Assembler *a);
void bin_set_layer(Assembler *a, uint32_t layer);

static inline void cull_list_set(CullList *list, uint32_t at, Triangle triangle)
{
    for (int i = 0; i < 3; i++)
        list->vertex[i][at] = triangle.vertex[i];
    list->info[at] = triangle.info;
}

static inline void add_triangle(Assembler *a, Triangle triangle)
{
    cull_list_set(&a->pending, a->pending_count++, triangle);
    if (a->pending_count == CULL_CAPACITY)
        bin_pending(a);
}

static inline Triangle fan_triangle(const uint32_t *vertices, uint32_t index, uint32_t info)
{
    return (Triangle){{vertices[0], vertices[index + 1], vertices[index + 2]}, info};
}
