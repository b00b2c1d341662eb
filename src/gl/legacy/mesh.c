/* Making a batch quick to draw: runs are joined, short ones become indexed triangles, and a mesh that will be drawn
 * many times keeps only one of each vertex. */
#include <stdlib.h>

#include "gl/legacy/batch.h"
#include "render/topology.h"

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

static bool vertices_equal(const VertexBatch *batch, uint32_t a, uint32_t b)
{
    for (const Column *column = batch->columns; column < batch->columns + batch->column_count; column++)
        if (!same_bits(column->values[a], column->values[b]))
            return false;
    return true;
}

static uint64_t vertex_hash(const VertexBatch *batch, uint32_t vertex)
{
    uint64_t hash = 0;
    for (const Column *column = batch->columns; column < batch->columns + batch->column_count; column++)
        hash = hash_mix(hash, hash_bytes(&column->values[vertex], sizeof(Vec4)));
    return hash;
}

/* Gives each vertex the number of the distinct one that it equals, and returns how many of those there are. The
 * renderer shades a vertex once only for primitives that are near each other, so the table need hold only recent ones.
 */
static uint32_t number_vertices(const VertexBatch *batch, uint32_t *numbers)
{
    enum { RECENT = 4096 };
    uint32_t *latest = calloc(RECENT, sizeof *latest), distinct = 0;
    if (!latest)
        return batch->count;
    for (uint32_t vertex = 0; vertex < batch->count; vertex++) {
        uint32_t *entry = &latest[vertex_hash(batch, vertex) % RECENT];
        numbers[vertex] = *entry < vertex && vertices_equal(batch, *entry, vertex) ? numbers[*entry] : distinct++;
        *entry = vertex;
    }
    free(latest);
    return distinct;
}

static void copy_columns(const VertexBatch *batch, const uint32_t *numbers, const Mesh *mesh)
{
    Vec4 *to = (Vec4 *)(mesh->storage->bytes + mesh->offset);
    for (uint32_t i = 0; i < batch->column_count; i++, to += mesh->vertex_count) {
        if (!numbers)
            memcpy(to, batch->columns[i].values, batch->count * sizeof *to);
        for (uint32_t vertex = 0; numbers && vertex < batch->count; vertex++)
            to[numbers[vertex]] = batch->columns[i].values[vertex];
    }
}

/* Makes the runs go through `numbers`, which lie at an offset in the storage. */
static void renumber(Run *runs, uint32_t count, const Storage *storage, uint32_t offset)
{
    const uint32_t *numbers = (const uint32_t *)(storage->bytes + offset);
    for (Run *run = runs; run < runs + count; run++) {
        uint32_t *indices = run->indexed ? (uint32_t *)(storage->bytes + run->first) : NULL;
        for (uint32_t i = 0; indices && i < run->count; i++)
            indices[i] = numbers[indices[i]];
        if (!indices)
            *run = (Run){offset + run->first * sizeof *numbers, run->count, run->mode, true};
    }
}

/* `numbers` is NULL if every vertex is kept. */
static bool build(VertexBatch *batch, const uint32_t *numbers, uint32_t vertex_count, Stream *stream, Mesh *mesh)
{
    Run *merged = batch->runs + batch->run_capacity;
    uint32_t joined = join_runs(batch, merged);
    size_t columns_size = (size_t)batch->column_count * vertex_count * sizeof(Vec4);
    size_t numbers_size = numbers ? batch->count * sizeof *numbers : 0, indices_size = 0;
    *mesh = (Mesh){.vertex_count = vertex_count,
                   .column_count = batch->column_count,
                   .materials = (uint32_t)(batch->varying >> INPUT_MATERIAL),
                   .runs = batch->runs,
                   .merged = merged,
                   .run_count = batch->run_count};
    for (const Run *run = merged; run < merged + joined; run++) {
        mesh->modes |= 1U << run->mode;
        if (joined > 1 && is_short_surface(run))
            indices_size += run->count * sizeof(uint32_t[3]);
    }
    if (!stream_take(stream, columns_size + numbers_size + indices_size, &mesh->offset))
        return false;
    mesh->storage = stream->storage;
    memcpy(mesh->inputs, batch->inputs, sizeof mesh->inputs);
    copy_columns(batch, numbers, mesh);
    uint32_t offset = mesh->offset + columns_size;
    mesh->merged_count = index_runs(merged, joined, mesh->storage, offset + numbers_size);
    if (numbers) {
        memcpy(mesh->storage->bytes + offset, numbers, numbers_size);
        renumber(batch->runs, batch->run_count, mesh->storage, offset);
        renumber(merged, mesh->merged_count, mesh->storage, offset);
    }
    return true;
}

bool mesh_build(VertexBatch *batch, Stream *stream, Mesh *mesh)
{
    return !batch->failed && build(batch, NULL, batch->count, stream, mesh);
}

bool mesh_build_to_keep(VertexBatch *batch, Stream *stream, Mesh *mesh)
{
    uint32_t *numbers = batch->failed ? NULL : calloc(batch->count + 1, sizeof *numbers);
    uint32_t distinct = numbers ? number_vertices(batch, numbers) : batch->count;
    bool is_worth_indices = numbers && distinct < batch->count - batch->count / 4;
    bool built = is_worth_indices ? build(batch, numbers, distinct, stream, mesh) : mesh_build(batch, stream, mesh);
    free(numbers);
    return built;
}
