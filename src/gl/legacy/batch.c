#include "gl/legacy/batch.h"

#include <stdlib.h>

#include "render/topology.h"

enum { FIRST_CAPACITY = 64, MOST_VERTICES = 1 << 26 };

bool batch_grow(VertexBatch *batch)
{
    uint32_t capacity = MAX(2 * batch->capacity, FIRST_CAPACITY);
    batch->failed |= capacity > MOST_VERTICES;
    for (uint32_t i = 0; i < batch->columns_allocated && !batch->failed; i++) {
        Vec4 *values = reallocarray(batch->columns[i].values, capacity, sizeof *values);
        batch->failed = !values;
        if (values)
            batch->columns[i].values = values;
    }
    if (!batch->failed)
        batch->capacity = capacity;
    return !batch->failed;
}

void batch_add_column(VertexBatch *batch, unsigned input, const Vec4 *source)
{
    Column *column = &batch->columns[batch->column_count];
    batch->varying |= 1ULL << input;
    if (batch->column_count == batch->columns_allocated) {
        column->values = reallocarray(NULL, MAX(batch->capacity, 1), sizeof(Vec4));
        if (!column->values) {
            batch->failed = true;
            return;
        }
        batch->columns_allocated++;
    }
    column->source = source;
    batch->inputs[batch->column_count++] = input;
    for (uint32_t i = 0; i < batch->count; i++)
        column->values[i] = *source;
}

void batch_begin(VertexBatch *batch, GLenum mode, const Vec4 *position)
{
    if (!batch->varying)
        batch_add_column(batch, ATTRIBUTE_VERTEX, position);
    if (batch->run_count == batch->run_capacity) {
        uint32_t capacity = MAX(2 * batch->run_capacity, FIRST_CAPACITY);
        Run *runs = reallocarray(batch->runs, capacity, 2 * sizeof *runs);
        if (!runs) {
            batch->failed = true;
            return;
        }
        batch->runs = runs;
        batch->run_capacity = capacity;
    }
    batch->runs[batch->run_count++] = (Run){.first = batch->count, .mode = mode};
}

/* Whether primitives share no vertices, so that two runs are simply a longer one. */
static bool is_independent(Topology topology)
{
    return topologies[topology].first == topologies[topology].step;
}

void batch_end(VertexBatch *batch)
{
    if (batch->failed)
        return;
    Run *run = &batch->runs[batch->run_count - 1];
    run->count = batch->count - run->first;
    if (is_independent(run->mode))
        run->count -= run->count % topologies[run->mode].step;
    batch->count = run->first + run->count;
    batch->run_count -= !run->count;
}

void batch_clear(VertexBatch *batch)
{
    batch->count = batch->column_count = batch->run_count = 0;
    batch->varying = 0;
    batch->failed = false;
}

void batch_free(VertexBatch *batch)
{
    for (uint32_t i = 0; i < batch->columns_allocated; i++)
        free(batch->columns[i].values);
    free(batch->runs);
}

/* Long runs fill the renderer's vectors by themselves. */
static bool is_short_surface(const Run *run)
{
    enum { SHORT = 128 };
    return run->mode >= GL_TRIANGLES && run->mode <= GL_POLYGON && run->count < SHORT;
}

/* Joins the neighbours that need no indices for it. Returns how many runs are left. */
static uint32_t join_runs(const VertexBatch *batch, Run *joined)
{
    uint32_t count = 0;
    for (const Run *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        if (count && joined[count - 1].mode == run->mode && is_independent(run->mode))
            joined[count - 1].count += run->count;
        else
            joined[count++] = *run;
    }
    return count;
}

/* Turns each series of short strips, fans and polygons into one run of indexed triangles, in place. */
static uint32_t index_runs(Run *runs, uint32_t count, const Storage *storage, uint32_t offset)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        Run run = runs[i];
        bool continues = kept && runs[kept - 1].indexed;
        if (!is_short_surface(&run) || (!continues && (i + 1 == count || !is_short_surface(&runs[i + 1])))) {
            runs[kept++] = run;
            continue;
        }
        if (!continues)
            runs[kept++] = (Run){.first = offset, .mode = GL_TRIANGLES, .indexed = true};
        uint32_t triangles = primitive_count(run.mode, run.count);
        uint32_t *indices = (uint32_t *)(storage->bytes + offset);
        list_elements(&(Stretch){.topology = run.mode, .elements = run.count, .count = triangles}, indices);
        for (uint32_t j = 0; j < 3 * triangles; j++)
            indices[j] += run.first;
        offset += triangles * sizeof(uint32_t[3]);
        runs[kept - 1].count += 3 * triangles;
    }
    return kept;
}

bool mesh_build(VertexBatch *batch, Stream *stream, Mesh *mesh)
{
    if (batch->failed)
        return false;
    Run *merged = batch->runs + batch->run_capacity;
    uint32_t joined = join_runs(batch, merged);
    size_t column_size = batch->count * sizeof(Vec4), size = batch->column_count * column_size, index_size = 0;
    *mesh = (Mesh){.vertex_count = batch->count,
                   .column_count = batch->column_count,
                   .materials = (uint32_t)(batch->varying >> INPUT_MATERIAL),
                   .runs = batch->runs,
                   .merged = merged,
                   .run_count = batch->run_count};
    for (const Run *run = merged; run < merged + joined; run++) {
        mesh->modes |= 1U << run->mode;
        if (joined > 1 && is_short_surface(run))
            index_size += run->count * sizeof(uint32_t[3]);
    }
    uint8_t *bytes = stream_take(stream, size + index_size, &mesh->offset);
    if (!bytes)
        return false;
    mesh->storage = stream->storage;
    memcpy(mesh->inputs, batch->inputs, sizeof mesh->inputs);
    for (uint32_t i = 0; i < batch->column_count; i++)
        memcpy(bytes + i * column_size, batch->columns[i].values, column_size);
    mesh->merged_count = index_runs(merged, joined, mesh->storage, mesh->offset + size);
    return true;
}
