/* The current raster position (GL 3.3 compatibility, 2.25). */
#include "gl/legacy/vertex.h"

/* Everything but the position comes from the current values, as they are. */
static void place_in_window(Context *ctx, Vec4 position)
{
    RasterPosition *raster = &ctx->legacy.raster;
    *raster = (RasterPosition){
        .vertex = {.position = position,
                   .color = vector_clamp_unit(current_value(ctx, ATTRIBUTE_COLOR)),
                   .secondary_color = vector_clamp_unit(current_value(ctx, ATTRIBUTE_SECONDARY_COLOR))},
        .valid = true,
        .index = 1};
    if (ctx->legacy.fog.source == GL_FOG_COORD)
        raster->vertex.fog = current_value(ctx, ATTRIBUTE_FOG_COORD);
    for (unsigned i = 0; i < FIXED_UNITS; i++)
        raster->vertex.coordinates[i] = current_value(ctx, ATTRIBUTE_TEX_COORD + i);
}

void raster_position_init(Context *ctx)
{
    place_in_window(ctx, (Vec4){0, 0, 0, 1});
}

void window_position_set(Context *ctx, unsigned count, GLenum type, const void *values)
{
    REQUIRE_POINTER(ctx, values);
    const float *range = ctx->view.depth_range;
    Vec4 position = vector_convert(ctx, count, type, AS_FLOAT, values);
    position[2] = range[0] + clamp_unit(position[2]) * (range[1] - range[0]);
    place_in_window(ctx, position);
    render_mode_note_hit(ctx, position[2]);
}

static void take_position(Context *ctx, const Captured *point)
{
    ctx->legacy.raster.vertex = *point->vertices;
    ctx->legacy.raster.valid = true;
    render_mode_note_hit(ctx, point->vertices->position[2]);
}

void raster_position_set(Context *ctx, unsigned count, GLenum type, const void *values)
{
    REQUIRE_POINTER(ctx, values);
    purpose_set(ctx, FOR_CAPTURE);
    if (require_mode(ctx, GL_POINTS)) {
        draw_plan_constant_arrays(ctx);
        *(Vec4 *)ctx->plan.state.attributes[ATTRIBUTE_VERTEX].constant =
            vector_convert(ctx, count, type, AS_FLOAT, values);
        ctx->legacy.raster.valid = false;
        capture_draw(ctx, &(DrawCall){.topology = TOPOLOGY_POINTS, .count = 1, .instances = 1}, take_position);
    }
    purpose_set(ctx, FOR_PRIMITIVES);
}

static void *locate_coordinates(Context *ctx, GLenum name, GLuint index, StateValues *scratch)
{
    (void)name, (void)index, (void)scratch;
    REQUIRE_FIXED_UNIT_OR(NULL, ctx);
    return &ctx->legacy.raster.vertex.coordinates[ctx->textures.active];
}

static const StateRow rows[] = {
    {GL_CURRENT_RASTER_POSITION, LEGACY(STATE_FLOAT, 4, raster.vertex.position)},
    {GL_CURRENT_RASTER_POSITION_VALID, LEGACY(STATE_BOOL, 1, raster.valid)},
    {GL_CURRENT_RASTER_COLOR, LEGACY(STATE_UNIT, 4, raster.vertex.color)},
    {GL_CURRENT_RASTER_SECONDARY_COLOR, LEGACY(STATE_UNIT, 4, raster.vertex.secondary_color)},
    {GL_CURRENT_RASTER_DISTANCE, LEGACY(STATE_FLOAT, 1, raster.vertex.fog)},
    {GL_CURRENT_RASTER_INDEX, LEGACY(STATE_FLOAT, 1, raster.index)},
    {GL_CURRENT_RASTER_TEXTURE_COORDS, LEGACY_LOCATED(STATE_FLOAT, 4, locate_coordinates)},
};

STATE_TABLE(raster_position_state_table, rows);
