/* Arrays in the program's own memory. It may change them once a draw returns, so each draw copies what it reads. */
#include "gl/context.h"

enum { SMALLEST_STREAM = 64 * 1024, LARGEST_STREAM = 8 << 20, STREAM_ALIGNMENT = 16 };

uint8_t *stream_take(Stream *stream, size_t size, uint32_t *offset)
{
    Storage *storage = stream->storage;
    if (storage && atomic_load(&storage->references) == 1) /* no recorded draw reads it */
        stream->used = 0;
    if (!storage || size > storage->size - stream->used) {
        size_t usual = storage && !stream->is_kept ? MIN(2 * (size_t)storage->size, LARGEST_STREAM) : SMALLEST_STREAM;
        storage = size <= INT32_MAX ? storage_create(ROUND_UP(MAX(size, usual), STREAM_ALIGNMENT)) : NULL;
        if (!storage)
            return NULL;
        storage_release(stream->storage);
        *stream = (Stream){storage, 0, stream->is_kept};
    }
    *offset = (uint32_t)stream->used;
    stream->used += ROUND_UP(size, STREAM_ALIGNMENT);
    return storage->bytes + *offset;
}

/* From `first` to `last`, or empty if those are the wrong way round. */
typedef struct Elements {
    int64_t first, last;
} Elements;

ALWAYS_INLINE Elements scan_indices(const uint8_t *indices, size_t size, size_t count, int64_t restart)
{
    Elements found = {INT64_MAX / 2, INT64_MIN / 2};
    for (size_t i = 0; i < count; i++) {
        uint32_t index = 0;
        memcpy(&index, indices + i * size, size);
        if (index != restart)
            found = (Elements){MIN(found.first, index), MAX(found.last, index)};
    }
    return found;
}

static Elements vertices_of(Context *ctx, const DrawCall *call)
{
    if (!call->index_size)
        return (Elements){call->first, (int64_t)call->first + call->count - 1};
    renderer_sync_storage(ctx->renderer, call->indices, ACCESS_READ);
    const uint8_t *indices = call->indices->bytes + call->first;
    size_t count = MIN(call->count, (call->indices->size - call->first) / call->index_size);
    int64_t restart = call->restarts ? (int64_t)call->restart_index : -1;
    Elements found = call->index_size == 1   ? scan_indices(indices, 1, count, restart)
                     : call->index_size == 2 ? scan_indices(indices, 2, count, restart)
                                             : scan_indices(indices, 4, count, restart);
    return (Elements){MAX(found.first + call->base_vertex, 0), found.last + call->base_vertex};
}

/* Bytes of client memory that one or more arrays read. Interleaved arrays share one, and so one copy. */
typedef struct Span {
    uintptr_t begin, end;
    uint32_t arrays; /* a bit for each */
} Span;

static size_t add_span(Span *spans, size_t count, Span added)
{
    for (Span *span = spans; span < spans + count; span++) {
        if (added.begin <= span->end && span->begin <= added.end) {
            *span = (Span){MIN(span->begin, added.begin), MAX(span->end, added.end), span->arrays | added.arrays};
            return count;
        }
    }
    spans[count] = added;
    return count + 1;
}

bool client_arrays_copy(Context *ctx, const DrawCall *call)
{
    DrawPlan *plan = &ctx->plan;
    const VertexArray *bound = ctx->arrays.bound;
    Elements vertices = vertices_of(ctx, call);
    if (vertices.first > vertices.last)
        return false;

    Span spans[MAX_ATTRIBUTES];
    size_t span_count = 0, total = 0;
    FOR_EACH_BIT (i, plan->client_arrays) {
        const AttributeArray *array = &bound->arrays[array_feeding(bound, i)];
        Elements read = array->divisor ? (Elements){0, (call->instances - 1) / array->divisor} : vertices;
        REQUIRE_MEMORY_OR(false, ctx, read.last - read.first < INT32_MAX / array->step);
        uintptr_t begin = (uintptr_t)array->layout.pointer + (uintptr_t)read.first * array->step;
        uintptr_t end = begin + (read.last - read.first) * array->step + array->format.bytes;
        span_count = add_span(spans, span_count, (Span){begin, end, 1U << i});
    }
    for (size_t i = 0; i < span_count; i++)
        total += ROUND_UP(spans[i].end - spans[i].begin, STREAM_ALIGNMENT);

    uint32_t offset;
    REQUIRE_MEMORY_OR(false, ctx, stream_take(&plan->vertices, total, &offset));
    for (const Span *span = spans; span < spans + span_count; span++) {
        memcpy(plan->vertices.storage->bytes + offset, (const void *)span->begin, span->end - span->begin);
        FOR_EACH_BIT (i, span->arrays) {
            uintptr_t pointer = (uintptr_t)bound->arrays[array_feeding(bound, i)].layout.pointer;
            plan->state.attributes[i].storage = plan->vertices.storage;
            plan->state.attributes[i].offset = offset + (int64_t)(pointer - span->begin);
        }
        offset += ROUND_UP(span->end - span->begin, STREAM_ALIGNMENT);
    }
    plan->changes |= CHANGED_ATTRIBUTES;
    return true;
}
