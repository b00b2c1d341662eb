/* glBegin and glEnd (GL 3.3 compatibility, 2.6 and 2.7).
 *
 * glEnd draws nothing. Blocks gather in the batch until some other kind of call arrives, which the closed gate sends
 * through batch_admit().
 *
 * Invariant: while the gate is closed, no state has changed since the first glBegin but the inputs of vertices. */
#include "gl/call.h"
#include "gl/legacy/list.h"
#include "gl/legacy/variant.h"
#include "gl/legacy/vertex.h"

enum { FULL_BATCH = 1 << 13 }; /* vertices: enough to share out, and few enough to stay in the cache */

static Vec4 *input_value(Context *ctx, unsigned input)
{
    return input < INPUT_MATERIAL ? (Vec4 *)ctx->arrays.current[input].floats
                                  : &ctx->legacy.lighting.material[input - INPUT_MATERIAL];
}

void immediate_init(Context *ctx)
{
    *input_value(ctx, ATTRIBUTE_NORMAL) = (Vec4){0, 0, 1, 1};
    *input_value(ctx, ATTRIBUTE_COLOR) = (Vec4){1, 1, 1, 1};
    *input_value(ctx, ATTRIBUTE_EDGE_FLAG) = *input_value(ctx, ATTRIBUTE_COLOR_INDEX) = (Vec4){1, 0, 0, 1};
}

/* Merged runs differ in their edges, their first vertices and the numbers of their primitives. */
static bool may_merge(const Context *ctx)
{
    const GlslStage *stages = ctx->plan.executable->linked->stages;
    const Shader *fragment = stages[STAGE_FRAGMENT].shader;
    return !ctx->legacy.variant->key.edge_flag && !ctx->plan.state.raster.first_vertex_provokes && fragment &&
           !stages[STAGE_GEOMETRY].shader && !shader_usage(fragment)->reads[SLOT_PRIMITIVE_ID];
}

/* Fixed function takes materials in the place of generic attributes, and a program's shader the other way round. */
static void feed_columns(Context *ctx, const Mesh *mesh)
{
    draw_plan_constant_arrays(ctx);
    bool takes_materials = ctx->legacy.variant->key.makes_vertex;
    for (uint32_t i = 0; i < mesh->column_count; i++) {
        unsigned input = mesh->inputs[i];
        bool is_material = input >= INPUT_MATERIAL;
        bool is_generic = input != ATTRIBUTE_VERTEX && input < MAX_VERTEX_ATTRIBS;
        if (takes_materials ? is_generic : is_material)
            continue;
        GLenum type = is_material ? GL_FLOAT : ctx->arrays.current[input].type;
        Encoding encoding = type == GL_FLOAT ? ENCODING_FLOAT : type == GL_INT ? ENCODING_SINT : ENCODING_UINT;
        ctx->plan.state.attributes[is_material ? LOCATION_MATERIAL + input - INPUT_MATERIAL : input] =
            (Attribute){.format = format_plain(encoding, 4, 32),
                        .storage = mesh->storage,
                        .offset = mesh->offset + (int64_t)i * mesh->vertex_count * sizeof(Vec4),
                        .stride = sizeof(Vec4)};
    }
}

static void draw_runs(Context *ctx, const Mesh *mesh)
{
    FOR_EACH_BIT (mode, mesh->modes)
        if (!require_mode(ctx, mode))
            return;
    feed_columns(ctx, mesh);
    bool merges = may_merge(ctx);
    const Run *runs = merges ? mesh->merged : mesh->runs;
    for (const Run *run = runs; run < runs + (merges ? mesh->merged_count : mesh->run_count); run++)
        draw_submit(ctx, &(DrawCall){.topology = run->mode,
                                     .first = run->first,
                                     .count = run->count,
                                     .instances = 1,
                                     .indices = run->indexed ? mesh->storage : NULL,
                                     .index_size = run->indexed ? sizeof(uint32_t) : 0});
}

void mesh_draw(Context *ctx, const Mesh *mesh)
{
    if (!mesh->run_count)
        return;
    STATE_SET(ctx, ctx->legacy.varying_materials, mesh->materials, DIRTY_VARIANT);
    draw_runs(ctx, mesh);
    STATE_SET(ctx, ctx->legacy.varying_materials, 0, DIRTY_VARIANT);
}

void immediate_flush(Context *ctx)
{
    VertexBatch *batch = &ctx->legacy.batch;
    Mesh mesh;
    ctx->gate = ctx->api;
    if (batch->run_count && mesh_build(batch, &ctx->plan.vertices, &mesh))
        mesh_draw(ctx, &mesh);
    else if (batch->run_count || batch->failed)
        context_error(ctx, GL_OUT_OF_MEMORY, "there was no memory for the vertices of glBegin");
    batch_clear(batch);
}

bool batch_admit(Context *ctx, Call call)
{
    if (!ctx->legacy.inside)
        immediate_flush(ctx);
    bool is_recorded = ctx->legacy.list.records && call_infos[call].is_listed;
    REQUIRE_OR(false, ctx, !ctx->legacy.inside || is_recorded || call == CALL_WINDOW_SYSTEM, GL_INVALID_OPERATION,
               "this call cannot come between glBegin and glEnd");
    return true;
}

/* glBegin and glEnd seldom compute, so they set the floating-point mode only when they do. */
static bool check_mode(Context *ctx, GLenum mode)
{
    if (float_mode_is_ordinary())
        return require_mode(ctx, mode);
    FloatMode callers = float_mode_enter();
    bool is_allowed = require_mode(ctx, mode);
    float_mode_leave(callers);
    return is_allowed;
}

void immediate_begin(Context *ctx, GLenum mode)
{
    REQUIRE(ctx, !ctx->legacy.inside, GL_INVALID_OPERATION, "the last glBegin has not had its glEnd");
    bool is_checked = ctx->gate == GATE_VERTICES && is_primitive_mode(mode) && ctx->plan.modes >> mode & 1;
    if (!is_checked && !check_mode(ctx, mode))
        return;
    ctx->legacy.inside = true;
    ctx->gate = GATE_VERTICES;
    batch_begin(&ctx->legacy.batch, mode, input_value(ctx, ATTRIBUTE_VERTEX));
}

void immediate_end(Context *ctx)
{
    REQUIRE(ctx, ctx->legacy.inside, GL_INVALID_OPERATION, "there has been no glBegin");
    ctx->legacy.inside = false;
    batch_end(&ctx->legacy.batch);
    if (ctx->legacy.batch.count >= FULL_BATCH) {
        FloatMode callers = float_mode_enter();
        immediate_flush(ctx);
        float_mode_leave(callers);
    }
}

/* Between blocks, a new material draws the batch: a column for it would need another shader. */
static __attribute__((noinline)) void set_material(Context *ctx, unsigned input, Vec4 value)
{
    Vec4 *part = input_value(ctx, input);
    if (tracked_materials(ctx) >> (input - INPUT_MATERIAL) & 1 || same_bits(*part, value))
        return;
    if (ctx->gate == GATE_VERTICES && !ctx->legacy.inside)
        immediate_flush(ctx);
    ctx->dirty |= DIRTY_MATERIAL;
    batch_set(&ctx->legacy.batch, input, part, value);
}

ALWAYS_INLINE void set_input(Context *ctx, unsigned input, Vec4 value, GLenum type)
{
    if (UNLIKELY(input >= INPUT_MATERIAL)) {
        set_material(ctx, input, value);
        return;
    }
    ctx->dirty |= DIRTY_ARRAYS;
    ctx->arrays.current[input].type = type;
    if (input != ATTRIBUTE_VERTEX) {
        batch_set(&ctx->legacy.batch, input, input_value(ctx, input), value);
        return;
    }
    *input_value(ctx, input) = value;
    if (ctx->legacy.inside)
        batch_add_vertex(&ctx->legacy.batch);
}

void immediate_set(Context *ctx, unsigned input, Vec4 value, GLenum type)
{
    set_input(ctx, input, value, type);
}

void vertex_command(Context *ctx, unsigned input, Vec4 value, GLenum type)
{
    if (UNLIKELY(ctx->legacy.list.records))
        list_give(ctx, input, value, type);
    else
        set_input(ctx, input, value, type);
}

void gl_begin(Context *ctx, GLenum mode)
{
    if (ctx->legacy.list.records)
        list_give(ctx, STEP_BEGIN, (Vec4){0}, mode);
    else
        immediate_begin(ctx, mode);
}

void gl_end(Context *ctx)
{
    if (ctx->legacy.list.records)
        list_give(ctx, STEP_END, (Vec4){0}, 0);
    else
        immediate_end(ctx);
}

void gl_edge_flag(Context *ctx, GLboolean flag)
{
    vertex_command(ctx, ATTRIBUTE_EDGE_FLAG, (Vec4){flag != 0, 0, 0, 1}, GL_FLOAT);
}

void gl_edge_flagv(Context *ctx, const GLboolean *flag)
{
    REQUIRE_POINTER(ctx, flag);
    gl_edge_flag(ctx, *flag);
}

void vertex_give_packed(Context *ctx, unsigned attribute, GLenum unit, unsigned count, GLenum type, const GLuint *value)
{
    REQUIRE(ctx, is_packed_attribute(type), GL_INVALID_ENUM, "%s is not a packed type", enum_name(type));
    if (attribute == ATTRIBUTE_TEX_COORD)
        vertex_give_coordinates(ctx, unit, count, type, value);
    else
        vertex_give(ctx, attribute, count, type, value);
}

void vertex_rectangle(Context *ctx, GLenum type, const void *first, const void *second)
{
    REQUIRE_POINTER(ctx, first && second);
    Vec4 a = vector_convert(ctx, 2, type, AS_FLOAT, first), b = vector_convert(ctx, 2, type, AS_FLOAT, second);
    const Vec4 corners[] = {a, {b[0], a[1], 0, 1}, b, {a[0], b[1], 0, 1}};
    bool was_inside = ctx->legacy.inside;
    gl_begin(ctx, GL_POLYGON);
    if (was_inside || (!ctx->legacy.inside && !ctx->legacy.list.records))
        return;
    for (size_t i = 0; i < COUNT(corners); i++)
        vertex_command(ctx, ATTRIBUTE_VERTEX, corners[i], GL_FLOAT);
    gl_end(ctx);
}

static void *locate_coordinates(Context *ctx, GLenum name, GLuint index, StateValues *scratch)
{
    (void)name, (void)index, (void)scratch;
    REQUIRE_FIXED_UNIT_OR(NULL, ctx);
    return input_value(ctx, ATTRIBUTE_TEX_COORD + ctx->textures.active);
}

#define CURRENT(kind, number, attribute) FIELD(kind, number, API_COMPAT, arrays.current[attribute])

static const StateRow rows[] = {
    {GL_CURRENT_COLOR, CURRENT(STATE_UNIT, 4, ATTRIBUTE_COLOR)},
    {GL_CURRENT_SECONDARY_COLOR, CURRENT(STATE_UNIT, 4, ATTRIBUTE_SECONDARY_COLOR)},
    {GL_CURRENT_NORMAL, CURRENT(STATE_UNIT, 3, ATTRIBUTE_NORMAL)},
    {GL_CURRENT_FOG_COORD, CURRENT(STATE_FLOAT, 1, ATTRIBUTE_FOG_COORD)},
    {GL_CURRENT_INDEX, CURRENT(STATE_FLOAT, 1, ATTRIBUTE_COLOR_INDEX)},
    {GL_EDGE_FLAG, CURRENT(STATE_FLOAT, 1, ATTRIBUTE_EDGE_FLAG)},
    {GL_CURRENT_TEXTURE_COORDS, LEGACY_LOCATED(STATE_FLOAT, 4, locate_coordinates)},
};

STATE_TABLE(immediate_state_table, rows);
