/* Triangles, a vector of them at a time: culling when they are made, and set-up in each tile that they reach.
 * Points and lines have become triangles by then. */
#pragma once

#include "stages/vertex.h"

enum { MAX_SAMPLES = 4, TILE_SHIFT = 6, TILE_SIZE = 1 << TILE_SHIFT };

/* In sixteenths of a pixel from its lower left corner. */
extern const uint8_t sample_positions[MAX_SAMPLES][2];

/* How far a sample lies from its pixel's centre along an axis, in subpixels. */
static inline int32_t sample_offset(unsigned sample, unsigned axis)
{
    return (sample_positions[sample][axis] - 8) * (SUBPIXELS / 16);
}

/* Vertices are the offsets of their hot records. The first one provokes. */
typedef struct Triangle {
    uint32_t vertex[3];
    uint32_t info;
} Triangle;

enum {
    INFO_PRIMITIVE_ID = (1 << 27) - 1,
    INFO_HIDDEN_EDGES_SHIFT = 27, /* a bit for each edge, from vertex i to the next, that lies inside a polygon */
    INFO_NOT_POLYGON = 1 << 30,   /* part of a point or a line: never culled, offset or stippled */
    INFO_BACK_SHIFT = 31,         /* for those, their facing; a polygon's is worked out */
};

/* The arguments of both routines. */
enum { TRIANGLE_INPUT, TRIANGLE_VERTICES, TRIANGLE_AREA /* a Rect */, SETUP_OUTPUT, SETUP_RECORDS, SETUP_OFFSET };

enum { CULL_CAPACITY = 256 };

typedef struct CullList {
    uint32_t vertex[3][CULL_CAPACITY], info[CULL_CAPACITY];
    /* Results: a byte each for the first column and row of tiles and the last, and a bit for each triangle. */
    uint32_t tiles[CULL_CAPACITY];
    struct CullBits {
        uint16_t visible, must_clip, unused[6];
    } bits[CULL_CAPACITY / 16];
} CullList;

typedef struct CullKey {
    bool culls_counterclockwise, culls_clockwise;
    bool spreads_samples;
} CullKey;

/* Both run 16 lanes. */
void write_cull_routine(Ir *ir, const void *key);

enum { SETUP_CAPACITY = 128 };

/* Edge i covers sample s of pixel (x, y) if a[i] * x + b[i] * y + c[s][i] >= 0. The sum wraps, so it is right only
 * where its true value fits in 32 bits: all over a triangle that is not `huge`. */
typedef struct Setups {
    int32_t a[3][SETUP_CAPACITY], b[3][SETUP_CAPACITY], c[MAX_SAMPLES][3][SETUP_CAPACITY];
    float x[SETUP_CAPACITY], y[SETUP_CAPACITY]; /* of the first vertex, in pixels */
    float z[3][SETUP_CAPACITY];                 /* there, and its slopes */
    uint32_t back[SETUP_CAPACITY];              /* a condition */
    /* The 4x4 blocks of the tile that it may touch: the first's column and row, and how many more follow. */
    struct BlockBox {
        uint8_t column, row, more_columns : 7, empty : 1, more_rows : 7, huge : 1;
    } box[SETUP_CAPACITY];
} Setups;

enum { BOX_EMPTY = 1 << 23 }; /* of a BlockBox as a word */

/* What a fragment routine reads of a triangle, in rows of four words:
 *
 *     x, y, and the slopes of w0 / w          always
 *     z, its slopes, and 1 / w0               if `has_depth`
 *     Triangle.info, with its facing          if `has_info`
 *     four words, their x slopes, y slopes    for each row of hot words
 *
 * At (dx, dy) from the first vertex, a smooth word is value + (dx * x slope + dy * y slope) * w / w0. */
typedef struct RecordLayout {
    bool exists, has_depth, has_info;
    uint8_t word_count;
    uint8_t interpolation[MAX_HOT_WORDS]; /* never INTERPOLATE_COLOR */
} RecordLayout;

static inline int32_t record_info_offset(const RecordLayout *layout)
{
    return 16 * (1 + layout->has_depth);
}

static inline int32_t record_row_offset(const RecordLayout *layout, unsigned row)
{
    return record_info_offset(layout) + 16 * (layout->has_info + 3 * (int32_t)row);
}

static inline uint32_t record_size(const RecordLayout *layout)
{
    return layout->exists ? (uint32_t)record_row_offset(layout, DIVIDE_UP(layout->word_count, 4U)) : 0;
}

typedef struct PolygonOffset {
    float factor, units; /* the units are already scaled, unless the depth buffer is float */
} PolygonOffset;

typedef struct SetupKey {
    bool spreads_samples, front_is_clockwise;
    bool offsets, float_depth;
    RecordLayout record;
} SetupKey;

void write_setup_routine(Ir *ir, const void *key);
