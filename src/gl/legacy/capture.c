/* Getting vertices back from the pipeline, for the raster position, selection and feedback.
 *
 * Transform feedback runs the vertex stages, whether they are fixed or the program's. What it leaves undone follows
 * here: clipping, the viewport, culling and polygon modes (GL 3.3 compatibility, 2.22 and 3.6). */
#include <stdlib.h>

#include "gl/legacy/variant.h"
#include "render/topology.h"

enum {
    VERTEX_VECTORS = sizeof(ShadedVertex) / sizeof(Vec4),
    VIEW_PLANES = 6,
    PLANES = VIEW_PLANES + MAX_CLIP_DISTANCES,
    MOST_CORNERS = 3 + PLANES,
};

typedef struct Capturer {
    Context *ctx;
    CaptureHandler *handle;
    Feedback feedback;
    uint8_t destinations[4 * VERTEX_VECTORS]; /* the word of a ShadedVertex that each captured word is */
    Stretch stretch;                          /* of one instance */
    bool has_back_colors, has_edge_flags, starts_figure;
} Capturer;

static void add_word(Capturer *capturer, unsigned slot, size_t destination)
{
    Feedback *feedback = &capturer->feedback;
    capturer->destinations[feedback->word_count] = destination;
    feedback->words[feedback->word_count++] = (struct FeedbackWord){slot, feedback->stride[0], 0};
    feedback->stride[0] += sizeof(float);
}

static void choose_words(Capturer *capturer, const GlslProgram *linked, const Shader *last_stage)
{
    const Context *ctx = capturer->ctx;
    bool wants_positions = ctx->legacy.render.mode == GL_SELECT && ctx->legacy.purpose == FOR_PRIMITIVES;
    const GlslFeedbackWord *word = linked->feedback_words;
    for (unsigned i = 0; i < (wants_positions ? 1 : CAPTURED_OUTPUTS); i++)
        for (unsigned j = 0; j < linked->feedback_varyings[i].type.rows; j++)
            add_word(capturer, word++->slot, 4 * i + j);
    FOR_EACH_BIT (i, ctx->plan.state.raster.clip_distances)
        if (shader_usage(last_stage)->writes[SLOT_CLIP_DISTANCE + i])
            add_word(capturer, SLOT_CLIP_DISTANCE + i, offsetof(ShadedVertex, clip_distances) / sizeof(float) + i);
    capturer->has_back_colors = !wants_positions && ctx->legacy.variant->key.two_sided &&
                                linked->feedback_varyings[CAPTURED_BACK_COLOR].type.rows;
    capturer->has_edge_flags =
        takes_edge_flags(capturer->stretch.topology) && shader_usage(last_stage)->writes[SLOT_EDGE_FLAG];
    if (capturer->has_edge_flags)
        add_word(capturer, SLOT_EDGE_FLAG, offsetof(ShadedVertex, edge_flag) / sizeof(float));
}

static ShadedVertex read_vertex(const Capturer *capturer, const uint8_t *bytes)
{
    ShadedVertex vertex = {0};
    for (size_t i = 0; i < capturer->feedback.word_count; i++)
        memcpy((float *)&vertex + capturer->destinations[i], bytes + i * sizeof(float), sizeof(float));
    if (capturer->ctx->plan.state.raster.clamp_vertex_colors) {
        vertex.color = vector_clamp_unit(vertex.color);
        vertex.back_color = vector_clamp_unit(vertex.back_color);
        vertex.secondary_color = vector_clamp_unit(vertex.secondary_color);
    }
    return vertex;
}

static float distance_inside(const RasterState *raster, const ShadedVertex *vertex, unsigned plane)
{
    if (plane >= VIEW_PLANES)
        return ((const float *)vertex->clip_distances)[plane - VIEW_PLANES];
    unsigned axis = plane / 2;
    float along = vertex->position[axis], w = vertex->position[3];
    if (axis == 2 && raster->depth_clamp)
        return w;
    return plane % 2 ? w - along : (axis == 2 && raster->depth_zero_to_one ? 0 : w) + along;
}

static ShadedVertex between(const ShadedVertex *from, const ShadedVertex *to, float share)
{
    ShadedVertex mixed = *from;
    for (size_t i = 0; i < VERTEX_VECTORS; i++)
        ((Vec4 *)&mixed)[i] += (((const Vec4 *)to)[i] - ((const Vec4 *)from)[i]) * share;
    return mixed;
}

/* Returns how many corners are left. The edge that closes a polygon is no part of a line. */
static unsigned clip(const RasterState *raster, ShadedVertex *corners, unsigned count, unsigned plane)
{
    ShadedVertex kept[MOST_CORNERS + 1];
    unsigned kept_count = 0;
    for (unsigned i = 0; i < count && kept_count < MOST_CORNERS; i++) {
        const ShadedVertex *here = &corners[i], *next = &corners[(i + 1) % count];
        float from = distance_inside(raster, here, plane), to = distance_inside(raster, next, plane);
        if (from >= 0)
            kept[kept_count++] = *here;
        if ((from >= 0) != (to >= 0) && (count > 2 || i == 0))
            kept[kept_count++] = between(here, next, from / (from - to));
    }
    kept_count = MIN(kept_count, MOST_CORNERS);
    memcpy(corners, kept, kept_count * sizeof *kept);
    return kept_count;
}

static bool is_inside(const RasterState *raster, const ShadedVertex *corners, unsigned count, unsigned plane)
{
    bool inside = true;
    for (unsigned i = 0; i < count; i++)
        inside &= distance_inside(raster, &corners[i], plane) >= 0;
    return inside;
}

static Vec4 in_window(const RasterState *raster, Vec4 position)
{
    Vec4 device = position / (position[3] != 0 ? position[3] : 1);
    float y = raster->flip_y ? -device[1] : device[1];
    float z = clamp_unit(raster->depth_zero_to_one ? device[2] : device[2] / 2 + 0.5F);
    return (Vec4){raster->viewport_x + raster->viewport_width / 2 * (device[0] + 1),
                  raster->viewport_y + raster->viewport_height / 2 * (y + 1),
                  raster->depth_near + z * (raster->depth_far - raster->depth_near), position[3]};
}

/* `visible` has room for MOST_CORNERS. */
static Captured project(const Capturer *capturer, const ShadedVertex *given, unsigned count, ShadedVertex *visible)
{
    const RasterState *raster = &capturer->ctx->plan.state.raster;
    memcpy(visible, given, count * sizeof *given);
    for (unsigned plane = 0; plane < PLANES; plane++)
        if (!is_inside(raster, visible, count, plane))
            count = clip(raster, visible, count, plane);
    for (unsigned i = 0; i < count; i++)
        visible[i].position = in_window(raster, visible[i].position);
    return (Captured){visible, count, capturer->starts_figure};
}

static Face face_of(const RasterState *raster, const Captured *polygon)
{
    float area = 0;
    for (unsigned i = 0; i < polygon->count; i++) {
        Vec4 here = polygon->vertices[i].position, next = polygon->vertices[(i + 1) % polygon->count].position;
        area += here[0] * next[1] - next[0] * here[1];
    }
    return (area > 0) != (raster->front_is_clockwise != raster->flip_y) ? FACE_FRONT : FACE_BACK;
}

static void report_point_or_line(Capturer *capturer, const ShadedVertex *given, unsigned count)
{
    ShadedVertex visible[MOST_CORNERS];
    Captured primitive = project(capturer, given, count, visible);
    if (primitive.count) {
        capturer->handle(capturer->ctx, &primitive);
        capturer->starts_figure = false;
    }
}

static void use_back_colors(ShadedVertex *vertices, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        vertices[i].color = vertices[i].back_color;
}

static void report_triangle(Capturer *capturer, ShadedVertex *given, unsigned inner)
{
    const RasterState *raster = &capturer->ctx->plan.state.raster;
    ShadedVertex visible[MOST_CORNERS];
    Captured polygon = project(capturer, given, 3, visible);
    Face face = face_of(raster, &polygon);
    if (polygon.count < 3 || raster->cull[face])
        return;
    if (face == FACE_BACK && capturer->has_back_colors) {
        use_back_colors(given, 3);
        use_back_colors(visible, polygon.count);
    }
    if (raster->polygon_mode[face] == POLYGON_FILL) {
        capturer->handle(capturer->ctx, &polygon);
        return;
    }
    for (unsigned n = 0, i = outline_starts_last(&capturer->stretch) ? 2 : 0; n < 3; n++, i = (i + 1) % 3) {
        if (inner >> i & 1 || (capturer->has_edge_flags && given[i].edge_flag[0] == 0))
            continue;
        const ShadedVertex edge[] = {given[i], given[(i + 1) % 3]};
        report_point_or_line(capturer, edge, raster->polygon_mode[face] == POLYGON_LINE ? 2 : 1);
    }
}

static void report_all(Capturer *capturer, unsigned corners)
{
    const Stretch *stretch = &capturer->stretch;
    const StorageRange *room = capturer->feedback.room;
    size_t stride = capturer->feedback.stride[0];
    for (size_t i = 0; i < room->offset / stride / corners; i++) {
        ShadedVertex given[3];
        for (size_t j = 0; j < corners; j++)
            given[j] = read_vertex(capturer, room->storage->bytes + (i * corners + j) * stride);
        const ShadedVertex *provoking = &given[stretch->first_provokes ? 0 : corners - 1];
        for (size_t j = 0; capturer->ctx->plan.state.fragment.flat_colors && j < corners; j++) {
            given[j].color = provoking->color;
            given[j].back_color = provoking->back_color;
        }
        uint32_t index = i % stretch->count;
        capturer->starts_figure |= starts_figure(stretch->topology, index);
        if (corners == 3)
            report_triangle(capturer, given, inner_edges(stretch, index));
        else
            report_point_or_line(capturer, given, corners);
    }
}

/* The context's renderer carries out all that it has recorded along with the draw. A raster position that fixed
 * function computes depends on none of that, so it takes a renderer of its own. NULL if memory ran out. */
static Renderer *choose_renderer(Context *ctx)
{
    LegacyState *legacy = &ctx->legacy;
    if (legacy->purpose != FOR_CAPTURE || ctx->programs.executable)
        return ctx->renderer;
    if (!legacy->side_renderer)
        legacy->side_renderer = renderer_create();
    return legacy->side_renderer;
}

static void run_vertex_stages(Context *ctx, Renderer *renderer, const DrawCall *call, Feedback *feedback)
{
    DrawState *state = &ctx->plan.state;
    Target target = state->target;
    if (renderer != ctx->renderer) /* whose scene has the images */
        state->target = (Target){.width = 1, .height = 1, .layers = 1, .samples = 1};
    state->feedback = feedback;
    state->raster.discard = true;
    renderer_draw(renderer, state, CHANGED_ALL, call);
    state->target = target;
    state->feedback = NULL;
    ctx->plan.changes = CHANGED_ALL;
    ctx->dirty |= DIRTY_RASTER | DIRTY_RULES;
    REQUIRE_MEMORY(ctx, !renderer_take_out_of_memory(renderer));
}

void capture_draw(Context *ctx, const DrawCall *call, CaptureHandler *handle)
{
    const GlslProgram *linked = ctx->plan.executable->linked;
    const Shader *geometry = linked->stages[STAGE_GEOMETRY].shader;
    Stretch stretch = {.topology = geometry ? shader_info(geometry)->output_topology : call->topology,
                       .elements = call->count,
                       .count = primitive_count(call->topology, call->count),
                       .first_provokes = ctx->plan.state.raster.first_vertex_provokes};
    Capturer capturer = {.ctx = ctx, .handle = handle, .stretch = stretch};
    choose_words(&capturer, linked, geometry ? geometry : linked->stages[STAGE_VERTEX].shader);
    unsigned corners = topologies[stretch.topology].shape;
    double size = (double)stretch.count * call->instances * corners * capturer.feedback.stride[0] *
                  (geometry ? shader_info(geometry)->max_vertices : 1);
    if (size == 0)
        return;
    Renderer *renderer = choose_renderer(ctx);
    Storage *storage = renderer && size < INT32_MAX ? storage_create((size_t)size) : NULL;
    REQUIRE_MEMORY(ctx, storage);
    capturer.feedback.room[0] = (StorageRange){storage, 0, storage->size};
    run_vertex_stages(ctx, renderer, call, &capturer.feedback);
    report_all(&capturer, corners);
    storage_release(storage);
}
