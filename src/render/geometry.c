/* Running a batch: shading each piece's vertices, then taking its primitives through the geometry shader and
 * feedback to the rasterizer. */
#include <stdlib.h>

#include "render/assembler.h"

enum { POOL_SHARE = 16 << 10, GEOMETRY_VERTICES = 2048 /* that one call of a geometry routine has room for */ };

uint32_t pool_take(Assembler *a, size_t size)
{
    size = ROUND_UP(size, 16U);
    if (size > a->pool_end - a->pool_next) {
        Renderer *renderer = a->renderer;
        size_t share = ROUND_UP(MAX(size, (size_t)POOL_SHARE), 64U);
        uint64_t start = atomic_fetch_add_explicit(&renderer->pool_used, share, memory_order_relaxed);
        if (start + share > renderer->pool_size) {
            renderer->pool_is_full = a->failed = true;
            return 0;
        }
        a->pool_start = a->pool_next = (uint32_t)start;
        a->pool_end = (uint32_t)(start + share);
    }
    a->pool_next += (uint32_t)size;
    return a->pool_next - (uint32_t)size;
}

static void run_out_of_memory(Assembler *a)
{
    a->renderer->out_of_memory = a->failed = a->starved = true;
}

bool buffer_reserve(Assembler *a, Buffer *buffer, size_t size)
{
    if (size >= buffer->size) {
        free(buffer->bytes);
        buffer->bytes = calloc(1, size + size / 2 + 1);
        buffer->size = buffer->bytes ? size + size / 2 + 1 : 0;
    }
    if (!buffer->bytes)
        run_out_of_memory(a);
    return buffer->bytes;
}

void run_routine(Assembler *a, const Routine *routine, const void *const arguments[IR_ARGUMENTS], uint32_t count)
{
    if (!routine_run(routine, arguments, count)) {
        scene_note_failure(a->renderer);
        a->failed = a->starved = true;
    }
}

static void capture(Assembler *a, const uint32_t *numbers, unsigned count)
{
    const Feedback *feedback = a->renderer->feedback;
    StorageRange *room = a->feedback_room;
    for (int i = 0; i < MAX_FEEDBACK_BUFFERS; i++) {
        uint64_t size = (uint64_t)feedback->stride[i] * count;
        if (size && (!room[i].storage || size > room[i].size || room[i].offset + size > room[i].storage->size))
            return;
    }
    for (unsigned vertex = 0; vertex < count; vertex++) {
        const float *cold = cold_vertex(a, numbers[vertex]);
        for (uint32_t i = 0; i < feedback->word_count; i++) {
            const struct FeedbackWord *word = &feedback->words[i];
            memcpy(room[word->buffer].storage->bytes + room[word->buffer].offset + word->offset,
                   cold + slots_below(&a->plan->layout.cold, word->slot), 4);
        }
        for (int i = 0; i < MAX_FEEDBACK_BUFFERS; i++) {
            room[i].offset += feedback->stride[i];
            room[i].size -= feedback->stride[i];
        }
    }
    a->batch->primitives_written++;
}

static void add_polygon(Assembler *a, const Primitive *primitive, bool has_edge_flags)
{
    const GeometryPlan *plan = a->plan;
    Triangle triangle = {.info = primitive->id & INFO_PRIMITIVE_ID};
    for (unsigned i = 0, from = plan->raster.first_vertex_provokes ? 0 : 2; i < 3;
         i++, from = from == 2 ? 0 : from + 1) {
        uint32_t number = primitive->vertex[from];
        bool hidden = primitive->hidden_edges >> from & 1;
        if (has_edge_flags && plan->edge_flag_word != NO_WORD)
            hidden |= cold_vertex(a, number)[plan->edge_flag_word] == 0;
        triangle.vertex[i] = hot_offset(a, number);
        triangle.info |= (uint32_t)hidden << (INFO_HIDDEN_EDGES_SHIFT + i);
    }
    if (plan->has_unfilled_face)
        add_unfilled_triangle(a, &triangle);
    else
        add_triangle(a, triangle);
}

/* Its vertices are numbers, with no adjacent ones among them. */
static void add_primitive(Assembler *a, Topology topology, const Primitive *primitive)
{
    const GeometryPlan *plan = a->plan;
    Shape shape = topologies[topology].shape;
    a->batch->primitives_generated++;
    if (a->renderer->feedback)
        capture(a, primitive->vertex, shape);
    if (!plan->layout.hot_stride)
        return;
    if (plan->layer_word != NO_WORD) {
        uint32_t provoking = primitive->vertex[plan->raster.first_vertex_provokes ? 0 : shape - 1];
        uint32_t layer = float_bits(cold_vertex(a, provoking)[plan->layer_word]);
        bin_set_layer(a, layer < a->renderer->target.layers ? layer : 0);
    }
    if (primitive->starts_figure)
        a->stipple_count = 0;
    if (shape == SHAPE_POLYGON)
        add_polygon(a, primitive,
                    topology == TOPOLOGY_TRIANGLES || topology == TOPOLOGY_QUADS || topology == TOPOLOGY_POLYGON);
    else if (shape == SHAPE_LINE)
        add_line(a, primitive->vertex, primitive->id & INFO_PRIMITIVE_ID);
    else
        add_point(a, primitive->vertex[0], primitive->id & INFO_PRIMITIVE_ID);
}

/* Idle lanes repeat the last item, so that they cannot loop for longer than it does. */
static void repeat_last(uint32_t *items, uint32_t count, uint32_t padded)
{
    for (uint32_t i = count; i < padded; i++)
        items[i] = items[count - 1];
}

static uint32_t padded_count(const Routine *routine, uint32_t count)
{
    unsigned lanes = routine_lanes(routine);
    return (count + lanes - 1) & ~(lanes - 1);
}

/* Runs a stage for `count` items that leave `each` vertices, and makes those current if it is the last. */
static bool shade(Assembler *a, const Piece *piece, Stage stage, void *items, uint32_t count, uint32_t each)
{
    const GeometryPlan *plan = a->plan;
    const Routine *routine = stage == STAGE_VERTEX ? plan->vertex : plan->geometry;
    bool is_last = stage == STAGE_GEOMETRY || !plan->geometry;
    size_t room = (size_t)padded_count(routine, count) * each, hot_stride = is_last ? plan->layout.hot_stride : 0;
    Buffer *cold = &a->cold_records[stage];
    if (!buffer_reserve(a, cold, room * (is_last ? plan->layout.cold_stride : plan->input_stride)))
        return false;
    a->cold = cold->bytes;
    a->hot = pool_take(a, room * hot_stride);
    if (a->failed)
        return false;
    VertexOutput output = {a->pool + a->hot, cold->bytes, a->cold_records[STAGE_VERTEX].bytes};
    const StageInputs *inputs = &piece->inputs[stage];
    run_routine(
        a, routine,
        (const void *[]){items, &output, &plan->viewport, piece->attributes, inputs->uniforms, inputs->resources},
        count);
    a->pool_next = a->hot + (uint32_t)((size_t)count * each * hot_stride);
    return !a->failed;
}

/* The pool gets back the vertices of which nothing was kept. */
static void finish_vertices(Assembler *a, uint64_t kept_before)
{
    bin_pending(a);
    if (a->triangles_kept == kept_before && a->hot >= a->pool_start && a->hot < a->pool_next && a->last_group < a->hot)
        a->pool_next = a->hot;
}

static void add_strips(Assembler *a, uint32_t first, uint32_t count)
{
    const GeometryPlan *plan = a->plan;
    for (uint32_t end = first + count, length; first < end; first += length) {
        for (length = 1; first + length < end && !float_bits(cold_vertex(a, first + length)[plan->strip_word]);)
            length++;
        for (uint32_t i = 0; i < primitive_count(plan->output_topology, length); i++) {
            Primitive primitive =
                topology_primitive(plan->output_topology, i, length, plan->raster.first_vertex_provokes);
            for (int k = 0; k < 3; k++)
                primitive.vertex[k] += first;
            add_primitive(a, plan->output_topology, &primitive);
        }
    }
}

static void run_geometry_shader(Assembler *a, const Piece *piece, uint32_t count)
{
    GeometryItems *items = &a->primitives;
    uint32_t each = a->plan->max_vertices, padded = padded_count(a->plan->geometry, count);
    for (int i = 0; i < MAX_PRIMITIVE_VERTICES; i++)
        repeat_last(items->input[i], count, padded);
    repeat_last(items->primitive_id, count, padded);
    if (!shade(a, piece, STAGE_GEOMETRY, items, count, each))
        return;
    uint64_t kept = a->triangles_kept;
    for (uint32_t i = 0; i < count; i++)
        add_strips(a, i * each, items->emitted[i]);
    finish_vertices(a, kept);
}

/* The elements that a piece's primitives use. Element 0 may be needed as well, and then comes after them. */
typedef struct Window {
    uint32_t first, count;
    uint32_t vertex_count; /* of each instance */
} Window;

static Primitive numbered_primitive(const Assembler *a, const Piece *piece, const Window *window, uint32_t index,
                                    uint32_t instance)
{
    Primitive primitive = topology_primitive(piece->topology, piece->first_primitive + index, piece->element_count,
                                             a->plan->raster.first_vertex_provokes);
    for (unsigned i = 0; i < topologies[piece->topology].size; i++) {
        uint32_t element = primitive.vertex[i] - window->first;
        primitive.vertex[i] = a->numbers[MIN(element, window->count)] + instance * window->vertex_count;
    }
    primitive.id += piece->first_id;
    return primitive;
}

static void feed_geometry_shader(Assembler *a, const Piece *piece, const Window *window)
{
    uint32_t count = 0, most = MAX(GEOMETRY_VERTICES / (a->plan->max_vertices + 1U) & ~63U, 64U);
    unsigned size = topologies[piece->topology].size;
    for (uint32_t instance = 0; instance < piece->instance_count; instance++) {
        for (uint32_t index = 0; index < piece->primitive_count && !a->failed; index++) {
            Primitive primitive = numbered_primitive(a, piece, window, index, instance);
            for (unsigned i = 0; i < MAX_PRIMITIVE_VERTICES; i++)
                a->primitives.input[i][count] = i < size ? primitive.vertex[i] * a->plan->input_stride : 0;
            a->primitives.primitive_id[count++] = primitive.id;
            if (count == most) {
                run_geometry_shader(a, piece, count);
                count = 0;
            }
        }
    }
    if (count)
        run_geometry_shader(a, piece, count);
}

static void add_plain_triangles(Assembler *a, const Piece *piece, uint32_t first_vertex)
{
    for (uint32_t done = 0, count; done < piece->primitive_count; done += count) {
        count = MIN(piece->primitive_count - done, CULL_CAPACITY - a->pending_count);
        SIMD_CHOOSE(a->renderer->isa, list_triangles)
        (a, a->numbers + (size_t)3 * done, count, hot_offset(a, first_vertex),
         piece->first_id + piece->first_primitive + done);
        if (a->pending_count == CULL_CAPACITY)
            bin_pending(a);
    }
    a->batch->primitives_generated += piece->primitive_count;
}

static void add_instance(Assembler *a, const Piece *piece, const Window *window, uint32_t instance)
{
    const GeometryPlan *plan = a->plan;
    if (piece->topology == TOPOLOGY_TRIANGLES && plan->layout.hot_stride && !plan->has_unfilled_face &&
        !a->renderer->feedback) {
        add_plain_triangles(a, piece, instance * window->vertex_count);
        return;
    }
    for (uint32_t index = 0; index < piece->primitive_count; index++) {
        Primitive primitive = numbered_primitive(a, piece, window, index, instance);
        uint32_t *vertex = primitive.vertex;
        if (topologies[piece->topology].size == 4)
            memmove(vertex, vertex + 1, 2 * sizeof *vertex);
        if (topologies[piece->topology].size == 6)
            memcpy(vertex + 1, (uint32_t[]){vertex[2], vertex[4]}, 2 * sizeof *vertex);
        add_primitive(a, piece->topology, &primitive);
    }
}

static Window find_vertices(Assembler *a, const Piece *piece)
{
    Topology topology = piece->topology;
    const TopologyInfo *info = &topologies[topology];
    unsigned shift = info->group - 1;
    uint32_t start = (piece->first_primitive >> shift) * info->step;
    uint64_t end = (uint64_t)((piece->first_primitive + piece->primitive_count - 1) >> shift) * info->step +
                   info->first + info->ahead;
    Window window = {.first = start - MIN(start, info->back)};
    window.count = (uint32_t)MIN(end, piece->element_count) - window.first;
    bool returns = topology == TOPOLOGY_TRIANGLE_FAN || topology == TOPOLOGY_POLYGON || topology == TOPOLOGY_LINE_LOOP;
    window.vertex_count =
        SIMD_CHOOSE(a->renderer->isa, number_vertices)(a, piece, window.first, window.count, returns && window.first);
    return window;
}

static void run_piece(Assembler *a, const Piece *piece)
{
    a->plan = piece->plan;
    bin_set_layer(a, 0);
    Window window = find_vertices(a, piece);
    VertexItems *items = &a->vertices;
    uint32_t count = 0;
    for (uint32_t instance = 0; instance < piece->instance_count; instance++) {
        for (uint32_t i = 0; i < window.vertex_count; i++, count++) {
            items->vertex[count] = items->vertex[i];
            items->instance[count] = piece->first_instance + instance;
        }
    }
    repeat_last(items->vertex, count, padded_count(a->plan->vertex, count));
    repeat_last(items->instance, count, padded_count(a->plan->vertex, count));
    if (!shade(a, piece, STAGE_VERTEX, items, count, 1))
        return;
    if (a->plan->geometry) {
        feed_geometry_shader(a, piece, &window);
        return;
    }
    uint64_t kept = a->triangles_kept;
    for (uint32_t instance = 0; instance < piece->instance_count; instance++)
        add_instance(a, piece, &window, instance);
    finish_vertices(a, kept);
}

static Assembler *assembler_for(Renderer *renderer, int worker)
{
    Assembler **own = &renderer->workers[worker].assembler;
    if (!*own)
        *own = calloc(1, sizeof **own);
    Assembler *a = *own;
    if (a && a->round != renderer->round) {
        a->round = renderer->round;
        a->pool_next = a->pool_end = 0;
    }
    return a;
}

void assemble_batch(Renderer *renderer, Batch *batch, int worker)
{
    *batch = (Batch){.pieces = batch->pieces, .pixels = batch->pixels, .clear = batch->clear, .done = true};
    Assembler *a = assembler_for(renderer, worker);
    if (!a) {
        renderer->out_of_memory = true;
        return;
    }
    a->renderer = renderer;
    a->batch = batch;
    a->pool = renderer->pool;
    a->failed = a->starved = false;
    a->last_group = a->stipple_count = 0;
    if (renderer->feedback)
        memcpy(a->feedback_room, renderer->feedback->room, sizeof a->feedback_room);
    if (batch->clear)
        bin_clear(a, batch->clear->area);
    for (const Piece *piece = batch->pieces; piece && !a->failed; piece = piece->next)
        run_piece(a, piece);
    bin_finish(a);
    batch->done = !a->failed || a->starved;
    if (renderer->feedback && batch->done)
        memcpy(renderer->feedback->room, a->feedback_room, sizeof a->feedback_room);
}

void assembler_destroy(Assembler *a)
{
    if (!a)
        return;
    for (size_t i = 0; i < COUNT(a->cold_records); i++)
        free(a->cold_records[i].bytes);
    free(a->tile_counts.bytes);
    free(a);
}
