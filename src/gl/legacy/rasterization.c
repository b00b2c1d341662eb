/* Points, stipples, fog and the alpha test (GL 3.3 compatibility, chapter 3 and 4.1.4). */
#include "gl/legacy/bitmap.h"
#include "gl/legacy/variant.h"

void rasterization_init(Context *ctx)
{
    LegacyState *legacy = &ctx->legacy;
    legacy->fog = (FogState){.mode = GL_EXP, .source = GL_FRAGMENT_DEPTH, .density = 1, .end = 1};
    legacy->point = (PointState){.max_size = MAX_POINT_SIZE, .attenuation = {1, 0, 0}};
    legacy->stipple = (StippleState){.line_pattern = UINT16_MAX, .line_repeat = 1};
    memset(legacy->stipple.rows, UINT8_MAX, sizeof legacy->stipple.rows);
    legacy->alpha_test.func = GL_ALWAYS;
}

#define FOG_NUMBER(field) PARAMETER(STATE_FLOAT, 1, FogState, field), .dirty = DIRTY_EFFECTS

static const Parameter fog_parameters[] = {
    {GL_FOG_MODE, PARAMETER(STATE_ENUM, 1, FogState, mode), DIRTY_VARIANT, CHOICES(GL_LINEAR, GL_EXP, GL_EXP2)},
    {GL_FOG_COORD_SRC, PARAMETER(STATE_ENUM, 1, FogState, source), DIRTY_VARIANT,
     CHOICES(GL_FRAGMENT_DEPTH, GL_FOG_COORD)},
    {GL_FOG_COLOR, PARAMETER(STATE_UNIT, 4, FogState, color), .dirty = DIRTY_EFFECTS},
    {GL_FOG_DENSITY, FOG_NUMBER(density), .allows = is_not_negative},
    {GL_FOG_START, FOG_NUMBER(start)},
    {GL_FOG_END, FOG_NUMBER(end)},
    {GL_FOG_INDEX, FOG_NUMBER(index)},
    {0},
};

void fog_set(Context *ctx, GLenum name, Given given)
{
    parameter_set(ctx, fog_parameters, &ctx->legacy.fog, name, given);
}

#define POINT_NUMBERS(number, field) PARAMETER(STATE_FLOAT, number, PointState, field), .dirty = DIRTY_RASTER

static const Parameter point_parameters[] = {
    {GL_POINT_SIZE_MIN, POINT_NUMBERS(1, min_size), .allows = is_not_negative},
    {GL_POINT_SIZE_MAX, POINT_NUMBERS(1, max_size), .allows = is_not_negative},
    {GL_POINT_DISTANCE_ATTENUATION, POINT_NUMBERS(3, attenuation)},
    {0},
};

void point_set(Context *ctx, GLenum name, Given given)
{
    if (ctx->api == API_COMPAT && name != GL_POINT_FADE_THRESHOLD_SIZE && name != GL_POINT_SPRITE_COORD_ORIGIN)
        parameter_set(ctx, point_parameters, &ctx->legacy.point, name, given);
    else
        point_parameter(ctx, name, given.type, given.values);
    ctx->dirty |= DIRTY_RASTER;
}

void gl_alpha_func(Context *ctx, GLenum func, GLfloat ref)
{
    REQUIRE(ctx, func >= GL_NEVER && func <= GL_ALWAYS, GL_INVALID_ENUM, "%s is not a comparison", enum_name(func));
    STATE_SET(ctx, ctx->legacy.alpha_test.func, func, DIRTY_FRAGMENT);
    STATE_SET(ctx, ctx->legacy.alpha_test.reference, ref, DIRTY_FRAGMENT);
}

void gl_line_stipple(Context *ctx, GLint factor, GLushort pattern)
{
    STATE_SET(ctx, ctx->legacy.stipple.line_repeat, CLAMP(factor, 1, 256), DIRTY_RASTER);
    STATE_SET(ctx, ctx->legacy.stipple.line_pattern, pattern, DIRTY_RASTER);
}

void gl_polygon_stipple(Context *ctx, const GLubyte *mask)
{
    Bitmap bitmap;
    if (!bitmap_locate(ctx, UNPACK, 32, 32, mask, &bitmap) || !bitmap.first)
        return;
    for (int y = 0; y < 32; y++) {
        uint32_t row = 0;
        for (int x = 0; x < 32; x++)
            row |= (uint32_t)bitmap_get(&bitmap, x, y) << x;
        STATE_SET(ctx, ctx->legacy.stipple.rows[y], row, DIRTY_FRAGMENT);
    }
}

void gl_get_polygon_stipple(Context *ctx, GLubyte *mask)
{
    Bitmap bitmap;
    if (!bitmap_locate(ctx, PACK, 32, 32, mask, &bitmap) || !bitmap.first)
        return;
    for (int y = 0; y < 32; y++)
        for (int x = 0; x < 32; x++)
            bitmap_put(&bitmap, x, y, ctx->legacy.stipple.rows[y] >> x & 1);
}

void gl_getn_polygon_stipple(Context *ctx, GLsizei bufSize, GLubyte *pattern)
{
    WITHIN_ROOM(ctx, bufSize, gl_get_polygon_stipple(ctx, pattern));
}

void legacy_amend_raster(const Context *ctx, RasterState *raster)
{
    const LegacyState *legacy = &ctx->legacy;
    if (legacy->purpose >= FOR_RECTANGLES) {
        *raster = (RasterState){.viewport_width = (float)ctx->plan.state.target.width,
                                .viewport_height = (float)ctx->plan.state.target.height,
                                .depth_far = 1,
                                .scissor = raster->scissor,
                                .depth_clamp = true,
                                .depth_zero_to_one = true,
                                .multisample = raster->multisample,
                                .clamp_vertex_colors = raster->clamp_vertex_colors};
    }
    raster->min_point_size = CLAMP(legacy->point.min_size, 1, MAX_POINT_SIZE);
    raster->max_point_size = CLAMP(legacy->point.max_size, raster->min_point_size, MAX_POINT_SIZE);
    raster->program_point_size |= legacy->variant->key.makes_vertex; /* ours writes a size only to attenuate it */
    raster->point_style = legacy->point.sprite   ? POINT_SPRITE
                          : legacy->point.smooth ? POINT_SMOOTH
                                                 : POINT_WHOLE_PIXELS;
    raster->line_stipple_pattern = legacy->stipple.line ? legacy->stipple.line_pattern : 0;
    raster->line_stipple_factor = legacy->stipple.line ? legacy->stipple.line_repeat : 0;
}

void legacy_amend_fragment(const Context *ctx, FragmentState *fragment, FragmentConstants *constants)
{
    const LegacyState *legacy = &ctx->legacy;
    if (legacy->writes_only_depth) {
        *fragment = (FragmentState){
            .tests = {.depth_test = true, .depth_write = ctx->depth.write, .depth_compare = COMPARE_ALWAYS}};
        return;
    }
    const AlphaTest *alpha = &legacy->alpha_test;
    fragment->alpha_test = alpha->enabled && alpha->func != GL_ALWAYS;
    fragment->alpha_compare = fragment->alpha_test ? alpha->func - GL_NEVER : 0;
    constants->alpha_reference = fragment->clamp_colors ? clamp_unit(alpha->reference) : alpha->reference;
    fragment->flat_colors = legacy->lighting.shade_model == GL_FLAT;
    fragment->polygon_stipple = legacy->stipple.polygon && legacy->purpose == FOR_PRIMITIVES;
    if (fragment->polygon_stipple)
        memcpy(constants->stipple, legacy->stipple.rows, sizeof constants->stipple);
    for (unsigned unit = 0; legacy->point.sprite && unit < FIXED_UNITS; unit++)
        fragment->sprite_coordinates |= legacy->point.replaces_coordinates[unit] << unit;
}

static const StateRow rows[] = {
    {GL_FOG, LEGACY_SWITCH(fog.enabled, 0, DIRTY_VARIANT)},
    {GL_COLOR_SUM, LEGACY_SWITCH(fog.color_sum, 0, DIRTY_VARIANT)},
    {GL_FOG_MODE, LEGACY(STATE_ENUM, 1, fog.mode)},
    {GL_FOG_COORD_SRC, LEGACY(STATE_ENUM, 1, fog.source)},
    {GL_FOG_COLOR, LEGACY(STATE_UNIT, 4, fog.color)},
    {GL_FOG_DENSITY, LEGACY(STATE_FLOAT, 1, fog.density)},
    {GL_FOG_START, LEGACY(STATE_FLOAT, 1, fog.start)},
    {GL_FOG_END, LEGACY(STATE_FLOAT, 1, fog.end)},
    {GL_FOG_INDEX, LEGACY(STATE_FLOAT, 1, fog.index)},

    {GL_POINT_SMOOTH, LEGACY_SWITCH(point.smooth, 0, DIRTY_RASTER)},
    {GL_POINT_SPRITE, LEGACY_SWITCH(point.sprite, 0, DIRTY_RASTER | DIRTY_FRAGMENT)},
    {GL_POINT_SIZE_MIN, LEGACY(STATE_FLOAT, 1, point.min_size)},
    {GL_POINT_SIZE_MAX, LEGACY(STATE_FLOAT, 1, point.max_size)},
    {GL_POINT_DISTANCE_ATTENUATION, LEGACY(STATE_FLOAT, 3, point.attenuation)},

    {GL_LINE_STIPPLE, LEGACY_SWITCH(stipple.line, GL_LINE_BIT, DIRTY_RASTER)},
    {GL_LINE_STIPPLE_PATTERN, LEGACY(STATE_INT, 1, stipple.line_pattern), GL_LINE_BIT, DIRTY_RASTER},
    {GL_LINE_STIPPLE_REPEAT, LEGACY(STATE_INT, 1, stipple.line_repeat), GL_LINE_BIT, DIRTY_RASTER},
    {GL_POLYGON_STIPPLE, LEGACY_SWITCH(stipple.polygon, GL_POLYGON_BIT, DIRTY_FRAGMENT)},

    {GL_ALPHA_TEST, LEGACY_SWITCH(alpha_test.enabled, GL_COLOR_BUFFER_BIT, DIRTY_FRAGMENT)},
    {GL_ALPHA_TEST_FUNC, LEGACY(STATE_ENUM, 1, alpha_test.func), GL_COLOR_BUFFER_BIT, DIRTY_FRAGMENT},
    {GL_ALPHA_TEST_REF, LEGACY(STATE_UNIT, 1, alpha_test.reference), GL_COLOR_BUFFER_BIT, DIRTY_FRAGMENT},
};

STATE_TABLE(rasterization_state_table, rows);
