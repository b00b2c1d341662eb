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
