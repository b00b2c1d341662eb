/* Running a batch: shading each piece's vertices, listing its primitives, and taking them through any geometry
 * shader. */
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
    enum { AT_ONCE = 64 };
    const GeometryPlan *plan = a->plan;
    Stretch strip = {.topology = plan->output_topology, .first_provokes = plan->raster.first_vertex_provokes};
    for (uint32_t end = first + count; first < end; first += strip.elements) {
        strip.elements = 1;
        while (first + strip.elements < end && !float_bits(cold_vertex(a, first + strip.elements)[plan->strip_word]))
            strip.elements++;
        uint32_t total = primitive_count(strip.topology, strip.elements), corners[3 * AT_ONCE];
        for (strip.first = 0; strip.first < total; strip.first += AT_ONCE) {
            strip.count = MIN(total - strip.first, (uint32_t)AT_ONCE);
            list_elements(&strip, corners);
            add_primitives(a, &strip, corners, first, 0);
        }
    }
}

static void run_geometry_shader(Assembler *a, const Piece *piece, uint32_t count)
{
    GeometryItems *items = &a->primitives;
    uint32_t each = a->plan->max_vertices, padded = padded_count(a->plan->geometry, count);
    for (int i = 0; i < topologies[piece->topology].size; i++)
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

static void feed_geometry_shader(Assembler *a, const Piece *piece, const uint32_t *corners, uint32_t vertex_count)
{
    uint32_t count = 0, most = MAX(GEOMETRY_VERTICES / (a->plan->max_vertices + 1U) & ~63U, 64U);
    uint32_t size = topologies[piece->topology].size, stride = a->plan->input_stride;
    for (uint32_t instance = 0; instance < piece->instance_count; instance++) {
        for (uint32_t index = 0; index < piece->primitive_count && !a->failed; index++) {
            for (uint32_t i = 0; i < size; i++)
                a->primitives.input[i][count] = (corners[index * size + i] + instance * vertex_count) * stride;
            a->primitives.primitive_id[count++] =
                piece->first_id + primitive_id(piece->topology, piece->first_primitive + index);
            if (count == most) {
                run_geometry_shader(a, piece, count);
                count = 0;
            }
        }
    }
    if (count)
        run_geometry_shader(a, piece, count);
}

/* The vertices of each primitive of one instance. Only a geometry shader gets the adjacent ones. */
static const uint32_t *list_corners(Assembler *a, const Stretch *stretch, const Window *window)
{
    const TopologyInfo *info = &topologies[stretch->topology];
    uint32_t *corners = a->corners;
    if (info->step == info->shape && info->size == info->shape)
        return a->numbers;
    list_elements(stretch, corners);
    for (uint32_t i = 0, count = stretch->count * info->size, first = window->first, last = window->count; i < count;
         i++)
        corners[i] = a->numbers[MIN(corners[i] - first, last)];
    for (uint32_t i = 0; i < stretch->count * info->shape && info->size > info->shape && !a->plan->geometry; i++)
        corners[i] = corners[info->shape == SHAPE_LINE ? i / 2 * 4 + 1 + i % 2 : 2 * i];
    return corners;
}

static Window find_vertices(Assembler *a, const Piece *piece)
{
    const TopologyInfo *info = &topologies[piece->topology];
    unsigned shift = info->group - 1;
    uint32_t start = (piece->first_primitive >> shift) * info->step;
    uint64_t end = (uint64_t)((piece->first_primitive + piece->primitive_count - 1) >> shift) * info->step +
                   info->first + info->ahead;
    Window window = {.first = start - MIN(start, info->back)};
    window.count = (uint32_t)MIN(end, piece->element_count) - window.first;
    window.vertex_count = SIMD_CHOOSE(a->renderer->isa, number_vertices)(a, piece, window.first, window.count,
                                                                         info->returns && window.first);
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
    Stretch stretch = {piece->topology, piece->element_count, piece->first_primitive, piece->primitive_count,
                       a->plan->raster.first_vertex_provokes};
    const uint32_t *corners = list_corners(a, &stretch, &window);
    if (a->plan->geometry) {
        feed_geometry_shader(a, piece, corners, window.vertex_count);
        return;
    }
    uint64_t kept = a->triangles_kept;
    a->primitive_number = piece->primitive_number;
    for (uint32_t instance = 0; instance < piece->instance_count; instance++)
        add_primitives(a, &stretch, corners, instance * window.vertex_count, piece->first_id);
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
    a->primitive_number = renderer->capture.counted;
    if (batch->clear)
        bin_clear(a, batch->clear->area);
    for (const Piece *piece = batch->pieces; piece && !a->failed; piece = piece->next)
        run_piece(a, piece);
    bin_finish(a);
    batch->done = !a->failed || a->starved;
    if (renderer->capture.counts && batch->done)
        renderer->capture.counted = a->primitive_number;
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
