/* Vertex and geometry routines, and the records that they leave.
 *
 * A shaded vertex has two records. The *hot* one lasts until its pixels are drawn: a WindowVertex, then the words
 * that are interpolated. The *cold* one lasts only for its piece of the draw, and holds the slots that assembly,
 * clipping, feedback or a geometry shader needs. */
#pragma once

#include "stages/resources.h"

enum {
    SUBPIXEL_BITS = 8,
    SUBPIXELS = 1 << SUBPIXEL_BITS,
    /* In pixels each way. It keeps an edge function within 32 bits across any tile that the edge passes through. */
    GUARD_BAND = 30000,
    MUST_CLIP = INT32_MIN,
    MAX_HOT_WORDS = MAX_VARYING_WORDS + 8,
    PIECE_PRIMITIVES = 2048,
    PIECE_VERTICES = 3 * PIECE_PRIMITIVES + IR_MAX_LANES,
    MAX_PRIMITIVE_VERTICES = 6,
};

/* `x` and `y` are in subpixels, with pixel centres at whole pixels. A vertex that must be clipped has x = MUST_CLIP,
 * and in `y` a bit for each plane that it is outside of. */
typedef struct WindowVertex {
    int32_t x, y;
    float z, inverse_w;
    float words[];
} WindowVertex;

typedef struct SlotSet {
    uint64_t bits[DIVIDE_UP(VERTEX_SLOTS, 64)];
} SlotSet;

static inline bool slots_have(const SlotSet *set, unsigned slot)
{
    return set->bits[slot / 64] >> slot % 64 & 1;
}

static inline void slots_add(SlotSet *set, unsigned slot)
{
    set->bits[slot / 64] |= 1ULL << slot % 64;
}

/* How many members come before a slot. */
static inline unsigned slots_below(const SlotSet *set, unsigned slot)
{
    unsigned count = (unsigned)__builtin_popcountll(set->bits[slot / 64] & ((1ULL << slot % 64) - 1));
    for (unsigned i = 0; i < slot / 64; i++)
        count += (unsigned)__builtin_popcountll(set->bits[i]);
    return count;
}

typedef struct VertexLayout {
    SlotSet cold;    /* in this order, and after a geometry shader a word that says whether a strip starts here */
    SlotSet clamped; /* to [0, 1] */
    uint16_t cold_stride, hot_stride; /* bytes, in whole rows; no hot record is written if the stride is 0 */
    uint8_t varying_count;            /* the first hot words */
    uint8_t clip_distances;
    bool depth_clamp, depth_zero_to_one;
    uint32_t primitive_id_word; /* 1 + the hot word for a geometry shader's gl_PrimitiveID, or 0 */
    uint32_t unused;
} VertexLayout;

/* From device coordinates to those of WindowVertex. */
typedef struct Viewport {
    float scale[3], offset[3];
    float guard_band; /* in subpixels, and at most GUARD_BAND pixels */
} Viewport;

typedef struct VertexOutput {
    uint8_t *hot, *cold;
    const uint8_t *inputs; /* for a geometry shader: the vertex shader's cold records */
} VertexOutput;

/* The arguments of both routines. */
enum { VERTEX_ITEMS, VERTEX_OUTPUT, VERTEX_VIEWPORT, VERTEX_ATTRIBUTES };

typedef enum Stepping { STEP_BY_VERTEX, STEP_BY_INSTANCE, STEP_BY_DIVISOR } Stepping;

typedef struct AttributeData {
    const uint8_t *first;                   /* element `lowest` */
    uint32_t lowest, span, stride, divisor; /* `span` more elements follow */
    uint32_t constant[4];
} AttributeData;

typedef struct VertexItems {
    uint32_t vertex[PIECE_VERTICES], instance[PIECE_VERTICES];
} VertexItems;

/* Attributes are numbered among those that the shader reads, here and in the array of AttributeData. */
typedef struct VertexKey {
    VertexLayout layout;
    struct AttributeKey {
        Format format;
        uint16_t stepping;
    } attributes[MAX_ATTRIBUTES];
    SamplerKey samplers[MAX_STAGE_SAMPLERS];
} VertexKey;

uint32_t attributes_read(const Shader *shader); /* a bit for each */
void write_vertex_routine(Ir *ir, const void *variant);

/* Primitive i leaves `emitted[i]` vertices, from number i * max_vertices on. */
typedef struct GeometryItems {
    uint32_t input[MAX_PRIMITIVE_VERTICES][PIECE_PRIMITIVES]; /* offsets of cold records */
    uint32_t primitive_id[PIECE_PRIMITIVES];
    uint32_t emitted[PIECE_PRIMITIVES];
} GeometryItems;

typedef struct GeometryKey {
    VertexLayout layout;
    SlotSet inputs;
    SamplerKey samplers[MAX_STAGE_SAMPLERS];
} GeometryKey;

void write_geometry_routine(Ir *ir, const void *variant);

/* What the two share (vertex_output.c): a host that keeps the outputs, and the writing of records. */
typedef struct VertexHost {
    ResourceHost resources;
    const VertexLayout *layout;
    Variable outputs[VERTEX_SLOTS];
} VertexHost;

void vertex_host_init(VertexHost *host, Ir *ir, const Shader *shader, const VertexLayout *layout,
                      const SamplerKey *samplers);
void store_vertex(VertexHost *host, Value number, Value starts_strip /* or no value */);
