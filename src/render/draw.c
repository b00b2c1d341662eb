/* Recording a draw: splitting it at restart indices, then into pieces that a worker can shade at once. */
#include "render/scene.h"
#include "render/topology.h"

enum {
    BATCH_WORK = PIECE_PRIMITIVES,         /* in primitives */
    STIPPLED_BATCH_WORK = 32 * BATCH_WORK, /* a line's stipple starts over with each batch */
    PIECE_OVERHEAD = 8,
    LONGEST_SCAN = 768,  /* indices; past that, a wait is small beside the draw */
    PRIMITIVE_COST = 15, /* rough nanoseconds */
    SPARE_ELEMENTS = 16, /* for a piece's overlap with its neighbours */
};

typedef struct Recorder {
    Renderer *renderer;
    const DrawState *state;
    Shape shape;
    Span vertices; /* that the draw may use */
    Piece piece;
    int64_t only; /* as in DrawCall, less the primitives passed over; negative once it is drawn */
} Recorder;

static bool add_piece(Recorder *recorder)
{
    Renderer *renderer = recorder->renderer;
    Recording *last = &renderer->last;
    if (UNLIKELY(scene_is_full(renderer))) {
        renderer_flush(renderer);
        if (!snapshot_state(renderer, recorder->state, CHANGED_ALL, recorder->shape))
            return false;
    }
    const PixelState *pixels = last->rasterizes ? last->pixels : NULL;
    Piece *piece = arena_take(&renderer->arena, sizeof *piece, 8);
    if (!piece)
        return false;
    *piece = recorder->piece;
    piece->plan = last->geometry;
    piece->attributes = last->attributes;
    memcpy(piece->inputs, last->inputs, sizeof piece->inputs);

    uint32_t work = piece->primitive_count * piece->instance_count * (1 + piece->plan->max_vertices) + PIECE_OVERHEAD;
    bool continues_stipple = piece->first_primitive && piece->plan->stipple_word != NO_WORD;
    if (last->last_piece && renderer->batches[renderer->batch_count - 1].pixels == pixels &&
        last->batch_work + work <= (continues_stipple ? STIPPLED_BATCH_WORK : BATCH_WORK)) {
        last->last_piece->next = piece;
    } else {
        Batch *batch = scene_add_batch(renderer);
        if (!batch)
            return false;
        *batch = (Batch){.pieces = piece, .pixels = pixels};
    }
    last->last_piece = piece;
    last->batch_work += work;
    last->vertices = span_union(last->vertices, recorder->vertices);
    renderer->geometry_cost += (uint64_t)work * PRIMITIVE_COST;
    recorder->piece.primitive_number += (uint64_t)piece->primitive_count * piece->instance_count;
    return true;
}

static bool add_only_primitive(Recorder *recorder, uint32_t total, uint32_t first_instance, uint32_t instances)
{
    int64_t number = recorder->only - 1, in_run = (int64_t)total * instances;
    recorder->only = number >= in_run ? recorder->only - in_run : -1;
    if (number < 0 || number >= in_run)
        return true;
    recorder->piece.first_instance = first_instance + (uint32_t)(number / total);
    recorder->piece.first_primitive = (uint32_t)(number % total);
    recorder->piece.instance_count = recorder->piece.primitive_count = 1;
    return add_piece(recorder);
}

/* The run is `piece.indices` and `piece.element_count`. */
static bool add_run(Recorder *recorder, uint32_t first_instance, uint32_t instances)
{
    Piece *piece = &recorder->piece;
    const TopologyInfo *info = &topologies[piece->topology];
    uint32_t total = primitive_count(piece->topology, piece->element_count), most = total, together = 1;
    if (!total)
        return true;
    if (UNLIKELY(recorder->only))
        return add_only_primitive(recorder, total, first_instance, instances);
    uint32_t room = PIECE_PRIMITIVES / (1 + recorder->renderer->last.geometry->max_vertices / 4);
    uint32_t elements = 3 * PIECE_PRIMITIVES - SPARE_ELEMENTS;
    if (total > room || piece->element_count > elements)
        most = MIN(room, elements / info->step);
    else if (instances > 1)
        together = MIN(room / total, elements / piece->element_count);
    for (uint32_t done = 0; done < instances; done += piece->instance_count) {
        piece->first_instance = first_instance + done;
        piece->instance_count = MIN(together, instances - done);
        for (piece->first_primitive = 0; piece->first_primitive < total;
             piece->first_primitive += piece->primitive_count) {
            piece->primitive_count = MIN(most, total - piece->first_primitive);
            if (!add_piece(recorder))
                return false;
        }
    }
    return true;
}

ALWAYS_INLINE uint32_t index_at(const uint8_t *indices, size_t at, size_t size)
{
    uint32_t word;
    uint16_t half;
    return size == 4   ? *(uint32_t *)memcpy(&word, indices + 4 * at, 4)
           : size == 2 ? *(uint16_t *)memcpy(&half, indices + 2 * at, 2)
                       : indices[at];
}

ALWAYS_INLINE uint32_t find_index(const uint8_t *indices, uint32_t count, uint32_t wanted, size_t size)
{
    uint32_t at = 0;
    while (at < count && index_at(indices, at, size) != wanted)
        at++;
    return at;
}

static uint32_t run_length(const uint8_t *indices, uint32_t count, const DrawCall *call)
{
    return call->index_size == 4   ? find_index(indices, count, call->restart_index, 4)
           : call->index_size == 2 ? find_index(indices, count, call->restart_index, 2)
                                   : find_index(indices, count, call->restart_index, 1);
}

static bool add_runs(Recorder *recorder, const DrawCall *call, const uint8_t *indices, uint32_t count)
{
    Piece *piece = &recorder->piece;
    for (uint32_t instance = 0; instance < call->instances; instance++) {
        piece->first_id = 0;
        for (uint32_t at = 0; at < count; at += piece->element_count + 1) {
            piece->indices = indices + (size_t)at * call->index_size;
            piece->element_count = run_length(piece->indices, count - at, call);
            if (piece->element_count == count)
                return add_run(recorder, 0, call->instances);
            if (!add_run(recorder, instance, 1))
                return false;
            uint32_t primitives = primitive_count(call->topology, piece->element_count);
            if (primitives)
                piece->first_id += 1 + primitive_id(call->topology, primitives - 1);
        }
    }
    return true;
}

static Span vertex_span(int64_t begin, int64_t end)
{
    return begin >= 0 && end <= UINT32_MAX ? (Span){(uint32_t)begin, (uint32_t)end} : EVERYTHING;
}

static Span indexed_vertices(const Renderer *renderer, const DrawCall *call, const Piece *piece)
{
    if (!renderer->scans_indices || piece->element_count > LONGEST_SCAN)
        return EVERYTHING;
    uint32_t least = UINT32_MAX, most = 0;
    for (uint32_t i = 0; i < piece->element_count; i++) {
        uint32_t index = index_at(piece->indices, i, call->index_size);
        if (!call->restarts || index != call->restart_index) {
            least = MIN(least, index);
            most = MAX(most, index);
        }
    }
    return least <= most ? vertex_span((int64_t)least + call->base_vertex, (int64_t)most + 1 + call->base_vertex)
                         : (Span){0};
}

static bool record(Recorder *recorder, unsigned changes, const DrawCall *call)
{
    Renderer *renderer = recorder->renderer;
    Piece *piece = &recorder->piece;
    if (!snapshot_state(renderer, recorder->state, changes, recorder->shape))
        return false;
    if (recorder->state->feedback) {
        capture_plan(&renderer->capture, recorder->state->feedback, &renderer->last.geometry->layout, recorder->shape);
        renderer->capture.counts = renderer->last.geometry->geometry;
    }
    if (!call->index_size) {
        piece->base_vertex = call->first;
        piece->element_count = call->count;
        recorder->vertices = vertex_span(call->first, call->first + (int64_t)call->count);
        return add_run(recorder, 0, call->instances);
    }
    if (!call->indices || call->first >= call->indices->size)
        return true;
    piece->base_vertex = (uint32_t)call->base_vertex;
    piece->indices = call->indices->bytes + call->first;
    piece->element_count = MIN(call->count, (call->indices->size - call->first) >> call->index_size / 2);
    recorder->vertices = indexed_vertices(renderer, call, piece);
    Span bytes = {call->first, call->first + piece->element_count * call->index_size};
    bool recorded = call->restarts ? add_runs(recorder, call, piece->indices, piece->element_count)
                                   : add_run(recorder, 0, call->instances);
    /* Held last, as recording may have flushed. Until now, the caller's reference has served. */
    if (!scene_hold_storage(renderer, call->indices, ACCESS_READ, bytes))
        renderer_flush(renderer);
    return recorded;
}

static void finish_feedback(Renderer *renderer, Feedback *feedback, uint64_t vertices)
{
    for (int i = 0; i < MAX_FEEDBACK_BUFFERS; i++) {
        feedback->room[i].offset += (uint32_t)vertices * feedback->stride[i];
        feedback->room[i].size -= (uint32_t)vertices * feedback->stride[i];
    }
    renderer->capture.feedback = NULL;
    renderer->capture.counts = false;
}

void renderer_draw(Renderer *renderer, const DrawState *state, unsigned changes, const DrawCall *call)
{
    const Shader *geometry = state->program->shaders[STAGE_GEOMETRY];
    Recorder recorder = {.renderer = renderer,
                         .state = state,
                         .only = call->only,
                         .shape = topologies[geometry ? shader_info(geometry)->output_topology : call->topology].shape,
                         .piece = {.topology = call->topology, .index_size = call->index_size}};
    uint64_t written = renderer->counts.primitives_written;
    bool recorded = record(&recorder, changes, call);
    if (!recorded)
        renderer->out_of_memory = true;
    if (!recorded || state->feedback)
        renderer_flush(renderer);
    if (state->feedback)
        finish_feedback(renderer, state->feedback, (renderer->counts.primitives_written - written) * recorder.shape);
}
