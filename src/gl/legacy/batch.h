/* Vertices that are given one at a time, and the meshes that they become.
 *
 * A batch has a column only for each input that has changed since its first vertex. The others are drawn as constants.
 *
 * Invariant: each column has a value for every vertex, so an input must get its column before it changes. */
#pragma once

#include "gl/draw.h"
#include "gl/legacy/matrix.h"

typedef enum MaterialPart {
    MATERIAL_EMISSION,
    MATERIAL_AMBIENT,
    MATERIAL_DIFFUSE,
    MATERIAL_SPECULAR,
    MATERIAL_SHININESS,
    MATERIAL_BACK, /* added to those, for the back face */
    MATERIAL_PARTS = 2 * MATERIAL_BACK
} MaterialPart;

/* The inputs of a vertex are the attributes, and then the MaterialParts. */
enum {
    ATTRIBUTE_COLOR_INDEX = ATTRIBUTE_FIXED_END, /* which nothing reads */
    INPUT_MATERIAL = MAX_ATTRIBUTES,
    INPUT_COUNT = INPUT_MATERIAL + MATERIAL_PARTS
};

/* The vertices of one glBegin, or of several that are drawn together. */
typedef struct Run {
    uint32_t first, count; /* if indexed, `first` is a byte offset */
    uint8_t mode;
    bool indexed;
} Run;

typedef struct Column {
    Vec4 *values;
    const Vec4 *source; /* where the next one comes from */
} Column;

typedef struct VertexBatch {
    uint32_t count, capacity; /* vertices */
    uint32_t column_count, columns_allocated;
    uint64_t varying; /* a bit for each input that has a column */
    uint32_t run_count, run_capacity;
    Run *runs;   /* with as much room again for merging them */
    bool failed; /* memory ran out, and the vertices will be dropped */
    uint8_t inputs[INPUT_COUNT];
    Column columns[INPUT_COUNT];
} VertexBatch;

void batch_begin(VertexBatch *batch, GLenum mode, const Vec4 *position);
void batch_end(VertexBatch *batch);
void batch_add_column(VertexBatch *batch, unsigned input, const Vec4 *source);
bool batch_grow(VertexBatch *batch);
void batch_clear(VertexBatch *batch);
void batch_free(VertexBatch *batch);

/* Changes the value of an input other than the position, which lives at `source`. */
ALWAYS_INLINE void batch_set(VertexBatch *batch, unsigned input, Vec4 *source, Vec4 value)
{
    if (UNLIKELY(!(batch->varying >> input & 1)) && batch->count && !same_bits(*source, value))
        batch_add_column(batch, input, source);
    *source = value;
}

ALWAYS_INLINE void batch_add_vertex(VertexBatch *batch)
{
    if (UNLIKELY(batch->count == batch->capacity) && !batch_grow(batch))
        return;
    uint32_t vertex = batch->count++;
    for (const Column *column = batch->columns, *end = column + batch->column_count; column < end; column++)
        column->values[vertex] = *column->source;
}

typedef struct Mesh {
    Storage *storage; /* not retained */
    uint32_t offset;  /* of the first column */
    uint32_t vertex_count, column_count;
    uint32_t modes, materials; /* a bit for each primitive mode, and each MaterialPart that has a column */
    uint8_t inputs[INPUT_COUNT];
    const Run *runs, *merged; /* the same primitives, for states that cannot tell the difference */
    uint32_t run_count, merged_count;
} Mesh;

/* Copies the batch into a stream. The mesh's runs stay in the batch. False if memory ran out. */
bool mesh_build(VertexBatch *batch, Stream *stream, Mesh *mesh);
bool mesh_build_to_keep(VertexBatch *batch, Stream *stream, Mesh *mesh); /* slower, for a mesh that draws faster */
void mesh_draw(Context *ctx, const Mesh *mesh);
