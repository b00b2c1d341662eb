/* A scene: the work recorded since the last flush, all for one target.
 *
 * Recording splits draws into pieces, and groups the pieces into batches. A flush has each thread take batches and
 * turn them into segments: runs of triangles for one tile. Then each thread takes tiles and replays their segments
 * in order. Vertices, triangles and segments live in one block, the *pool*, and are named by offsets into it. When
 * that is full at its budget, the tiles are drawn and it is reused. */
#pragma once

#include "base/pool.h"
#include "jit/cache.h"
#include "render/render.h"
#include "stages/pixel.h"

struct Program {
    atomic_uint references;
    Shader *shaders[STAGE_COUNT];
    RoutineCache variants[STAGE_COUNT];
    uint32_t attributes; /* a bit for each that the vertex shader reads */
};

typedef enum Shape { SHAPE_POINT = 1, SHAPE_LINE, SHAPE_POLYGON } Shape; /* the number of vertices */

enum { NO_WORD = 0xff };

/* What turning a draw's vertices into triangles depends on. */
typedef struct GeometryPlan {
    const Routine *vertex, *geometry, *cull;
    Viewport viewport;
    Rect area; /* the pixels that may be drawn */
    RasterState raster;
    VertexLayout layout;   /* of the last stage's records */
    uint16_t input_stride; /* of the cold records that a geometry shader reads */
    uint16_t max_vertices;
    uint8_t output_topology;
    bool spreads_samples, has_unfilled_face;
    bool shows_primitive_ids;  /* to the fragment shader */
    bool has_only_plain_edges; /* every face that shows is drawn as lines, with no offset */
    float depth_unit;          /* the least step of the depth buffer, or 0 if it is float */
    /* Where slots are in a cold record, and then where added words are in a hot one. */
    uint8_t point_size_word, layer_word, edge_flag_word, strip_word;
    uint8_t point_coordinate_word, stipple_word, outline_word;
    bool rounds_points, smooths_lines;
    uint8_t word_count, interpolation[MAX_HOT_WORDS]; /* never with INTERPOLATE_CENTROID */
    uint8_t sprite_count;
    struct SpriteWord {
        uint8_t word, component;
    } sprite_words[32];
} GeometryPlan;

/* Attachments are numbered like planes: depth, stencil, then the colours. */
enum {
    ATTACHMENT_DEPTH,
    ATTACHMENT_STENCIL,
    ATTACHMENT_COLOR,
    ATTACHMENT_COUNT = ATTACHMENT_COLOR + MAX_COLOR_TARGETS
};

typedef struct Attachment {
    ImageSlice slice;
    unsigned plane;
} Attachment;

/* What drawing triangles into a tile depends on. */
typedef struct PixelPlan {
    const Routine *setup, *cover;
    const Routine *cover_tile; /* with `fills_tile`; only for targets that are large enough to gain by it */
    _Atomic uint64_t *samples_passed;
    Rect area;
    PolygonOffset offset;
    uint32_t record_size;
    uint16_t uses, writes; /* a bit for each attachment */
    bool spreads_samples;
    bool is_deferred;  /* shading waits until it is known what is visible */
    bool reads_tile;   /* in the fragment routine */
    bool drops_hidden; /* what is behind the stored depth has no effect */
    bool may_deepen;   /* a stored depth may become farther */
    bool counts_early, counts_late;
    PixelConstants constants;
} PixelPlan;

typedef struct StageInputs {
    const uint8_t *uniforms;
    const ResourceData *resources;
} StageInputs;

typedef struct PixelState {
    const PixelPlan *plan;
    const Routine *fragment;       /* or NULL */
    const Routine *block_fragment; /* the same `by_blocks`, once it has been used enough; or NULL */
    StageInputs inputs;
} PixelState;

typedef struct ClearState {
    Rect area;
    struct ClearedWords {
        uint32_t texel[4], mask[4];
        bool any, all; /* of the texel's bits are written */
    } attachments[ATTACHMENT_COUNT];
} ClearState;

/* Some primitives of one run of elements that has no restart in it, for one or more instances. */
typedef struct Piece {
    struct Piece *next;
    const GeometryPlan *plan;
    const AttributeData *attributes;
    StageInputs inputs[STAGE_FRAGMENT];
    const uint8_t *indices; /* of the run, or NULL */
    uint32_t base_vertex;   /* added to the index, or to the element's number */
    uint32_t element_count;
    uint32_t first_primitive, primitive_count, first_instance, instance_count;
    uint32_t first_id;         /* the gl_PrimitiveID of the run's first primitive */
    uint64_t primitive_number; /* of its first, in the draw */
    uint8_t topology, index_size;
} Piece;

typedef struct Batch {
    Piece *pieces;
    const PixelState *pixels; /* NULL if nothing is rasterized */
    const ClearState *clear;  /* in place of both */
    /* Results, which a batch that ran out of room makes again. */
    bool done;
    uint32_t first_group;
    uint32_t primitives_generated, primitives_written;
} Batch;

typedef struct Segment {
    struct Segment *next; /* in its tile, or among the wide ones */
    const Batch *batch;
    uint32_t triangles, count;
    uint32_t tile; /* for a wide segment, a box as in CullList.tiles */
    uint32_t order;
    uint32_t layer; /* of a wide segment, or EVERY_LAYER */
} Segment;

enum { EVERY_LAYER = INT32_MAX };

/* Triangles that reach many tiles are not copied to each: their one segment is *wide*, and every tile checks it. */
typedef struct SegmentGroup {
    uint32_t next, count;
    bool is_wide;
    Segment segments[];
} SegmentGroup;

/* Bytes or elements from `begin` up to `end`. Zero is empty. */
typedef struct Span {
    uint32_t begin, end;
} Span;

#define EVERYTHING ((Span){0, UINT32_MAX})

static inline Span span_union(Span a, Span b)
{
    return !a.end ? b : !b.end ? a : (Span){MIN(a.begin, b.begin), MAX(a.end, b.end)};
}

typedef struct Hold {
    void *object;
    Span bytes; /* of a storage: those that are used */
    uint8_t kind, access;
} Hold;

typedef enum HoldKind { HOLD_STORAGE, HOLD_IMAGE, HOLD_ROUTINE, HOLD_PROGRAM } HoldKind;

/* The keys and snapshots of the last draw. They point into the scene, so a flush forgets them. */
typedef struct Recording {
    const Program *program;
    Shape shape;
    /* The arrays that `attributes` steps through by vertex, and the vertices that draws have used since the holds
     * were last told. */
    uint32_t array_count;
    Span vertices;
    const GeometryPlan *geometry;
    const AttributeData *attributes;
    StageInputs inputs[STAGE_COUNT];
    const Routine *routines[STAGE_COUNT], *block_fragment, *cull, *setup, *cover, *cover_tile;
    const PixelPlan *pixel_plan;
    const PixelState *pixels;
    bool rasterizes, shades;
    Piece *last_piece;
    uint32_t batch_work;
} Recording;

typedef struct Keys {
    VertexKey vertex;
    GeometryKey geometry;
    FragmentKey fragment;
    CullKey cull;
    SetupKey setup;
    CoverKey cover;
} Keys;

/* A draw with feedback has the scene to itself. */
typedef struct Capture {
    const Feedback *feedback; /* or NULL */
    bool counts;              /* primitives come from a geometry shader */
    uint64_t counted;
    uint32_t limit; /* the primitives that fit */
    uint32_t run_count;
    struct CaptureRun {
        uint16_t from, to; /* in a cold record, and in a vertex of the buffer */
        uint8_t size, buffer;
    } runs[VERTEX_SLOTS];
} Capture;

typedef struct Worker {
    struct Assembler *assembler;
    struct Tile *tile;
} __attribute__((aligned(64))) Worker;

struct Renderer {
    Worker workers[MAX_WORKERS];
    Isa isa;
    bool defers_shading;
    atomic_bool out_of_memory, lost;
    RenderCounts counts;

    Arena arena;
    Batch *batches;
    uint32_t batch_count, batch_capacity;
    uint64_t geometry_cost; /* rough nanoseconds */
    Capture capture;
    size_t held_bytes, weighed_bytes; /* of storage that is read: now, and when we last looked for orphans */
    Hold *holds;                      /* a hash set */
    uint32_t hold_count, hold_capacity;
    Recording last;
    struct VertexArray {
        Storage *storage;
        int64_t offset;
        uint32_t stride, size;
    } arrays[MAX_ATTRIBUTES];
    bool scans_indices; /* for the vertices that they use, since the program writes to buffers that are in use */
    Keys keys;
    GeometryPlan geometry_plan; /* the next snapshot, less its routines */
    ResourceData *resources;    /* room for the next one of these */

    Target target;
    Attachment attachments[ATTACHMENT_COUNT];
    uint32_t plane_count, columns, rows, tile_count;

    struct TileList {
        Segment *first, *last;
    } * tile_lists, wide;
    uint32_t *active_tiles, *active_bits;
    uint32_t tile_capacity;

    uint8_t *pool;
    uint32_t pool_size;
    uint64_t round; /* counts geometry jobs; a worker's share of the pool lasts for one */
    _Alignas(64) atomic_uint_least64_t pool_used;
    atomic_bool pool_is_full;
};

/* holds.c: keeping things alive until the flush. False if memory ran out. */
bool scene_hold(Renderer *renderer, HoldKind kind, void *object); /* anything but storage */
bool scene_hold_storage(Renderer *renderer, Storage *storage, Access access, Span bytes);
void scene_note_vertices(Renderer *renderer); /* adds `last.vertices` to the holds, before `arrays` changes */
void scene_release_holds(Renderer *renderer);
bool scene_holds_too_much(Renderer *renderer);

/* scene.c */
bool scene_set_target(Renderer *renderer, const Target *target);
void scene_note_failure(Renderer *renderer); /* of the thread's last routine_run */
bool scene_is_full(Renderer *renderer);
Batch *scene_add_batch(Renderer *renderer);
/* A copy in the scene, which is `previous` (of the same size, or NULL) if that is equal. NULL if memory ran out. */
const void *scene_snapshot(Renderer *renderer, const void *previous, const void *bytes, size_t size);

/* plan.c: keys and plans from the state, leaving out samplers and attributes. */
void plan_pipeline(Renderer *renderer, const DrawState *state, Keys *keys, PixelPlan *pixels);

/* capture.c */
void capture_plan(Capture *capture, const Feedback *feedback, const VertexLayout *layout, Shape shape);

/* snapshot.c: brings `renderer->last` up to date. False if memory ran out. */
bool snapshot_state(Renderer *renderer, const DrawState *state, unsigned changes, Shape shape);

/* geometry.c and tile.c: the two kinds of task. */
void assemble_batch(Renderer *renderer, Batch *batch, int worker);
void assembler_destroy(struct Assembler *assembler);
void draw_tile(Renderer *renderer, uint32_t index, int worker);
void tile_destroy(struct Tile *tile);
