/* The rows and initial values of the fixed stages' state (GL 3.3 section 6.2). */
#include "gl/context.h"

#define RASTER(bits) .dirty = DIRTY_RASTER, .groups = (bits)
#define FRAGMENT(bits) .dirty = DIRTY_FRAGMENT, .groups = (bits)

#define RASTER_SWITCH(where, field, bits) FIELD(STATE_SWITCH, 1, where, field), RASTER((bits) | GL_ENABLE_BIT)
#define FRAGMENT_SWITCH(where, field, bits) FIELD(STATE_SWITCH, 1, where, field), FRAGMENT((bits) | GL_ENABLE_BIT)
#define CLIP_DISTANCE(i) RASTER_SWITCH(API_DESKTOP, view.clip_distance[i], GL_TRANSFORM_BIT)
#define STENCIL(kind, face, field) FIELD(kind, 1, API_ANY, stencil.side[face].field), FRAGMENT(GL_STENCIL_BUFFER_BIT)
#define COLOR_ENUM(where, field) FIELD(STATE_ENUM, 1, where, color.field), FRAGMENT(GL_COLOR_BUFFER_BIT)
#define BLEND(where, field) COLOR_ENUM(where, field), .indices = MAX_COLOR_TARGETS, .stride = sizeof(GLenum)
#define HINT(where, field) FIELD(STATE_ENUM, 1, where, hints.field), .groups = GL_HINT_BIT

static const StateRow rows[] = {
    {GL_VIEWPORT, FIELD(STATE_INT, 4, API_ANY, view.viewport), RASTER(GL_VIEWPORT_BIT)},
    {GL_DEPTH_RANGE, FIELD(STATE_UNIT, 2, API_ANY, view.depth_range), RASTER(GL_VIEWPORT_BIT)},
    {GL_SCISSOR_BOX, FIELD(STATE_INT, 4, API_ANY, view.scissor), RASTER(GL_SCISSOR_BIT)},
    {GL_SCISSOR_TEST, RASTER_SWITCH(API_ANY, view.scissor_test, GL_SCISSOR_BIT)},
    {GL_DEPTH_CLAMP, RASTER_SWITCH(API_ANY, view.depth_clamp, GL_TRANSFORM_BIT)},
    {GL_CLIP_ORIGIN, FIELD(STATE_ENUM, 1, API_ANY, view.clip_origin), RASTER(GL_TRANSFORM_BIT)},
    {GL_CLIP_DEPTH_MODE, FIELD(STATE_ENUM, 1, API_ANY, view.clip_depth_mode), RASTER(GL_TRANSFORM_BIT)},
    {GL_CLIP_DISTANCE0, CLIP_DISTANCE(0)},
    {GL_CLIP_DISTANCE1, CLIP_DISTANCE(1)},
    {GL_CLIP_DISTANCE2, CLIP_DISTANCE(2)},
    {GL_CLIP_DISTANCE3, CLIP_DISTANCE(3)},
    {GL_CLIP_DISTANCE4, CLIP_DISTANCE(4)},
    {GL_CLIP_DISTANCE5, CLIP_DISTANCE(5)},
    {GL_CLIP_DISTANCE6, CLIP_DISTANCE(6)},
    {GL_CLIP_DISTANCE7, CLIP_DISTANCE(7)},

    {GL_PRIMITIVE_RESTART, FIELD(STATE_SWITCH, 1, API_DESKTOP, primitive.restart)},
    {GL_PRIMITIVE_RESTART_INDEX, FIELD(STATE_UINT, 1, API_DESKTOP, primitive.restart_index)},
    {GL_PRIMITIVE_RESTART_FIXED_INDEX, FIELD(STATE_SWITCH, 1, API_ES, primitive.restart_fixed_index)},
    {GL_PROVOKING_VERTEX, FIELD(STATE_ENUM, 1, API_DESKTOP, primitive.provoking_vertex), RASTER(GL_LIGHTING_BIT)},
    {GL_RASTERIZER_DISCARD, FIELD(STATE_SWITCH, 1, API_ANY, primitive.discard), RASTER(0)},

    {GL_POINT_SIZE, FIELD(STATE_FLOAT, 1, API_DESKTOP, primitive.point_size), RASTER(GL_POINT_BIT)},
    {GL_POINT_FADE_THRESHOLD_SIZE, FIELD(STATE_FLOAT, 1, API_DESKTOP, primitive.point_fade_size), RASTER(GL_POINT_BIT)},
    {GL_POINT_SPRITE_COORD_ORIGIN, FIELD(STATE_ENUM, 1, API_DESKTOP, primitive.point_origin), RASTER(GL_POINT_BIT)},
    {GL_PROGRAM_POINT_SIZE, RASTER_SWITCH(API_DESKTOP, primitive.program_point_size, 0)},
    {GL_LINE_WIDTH, FIELD(STATE_FLOAT, 1, API_ANY, primitive.line_width), RASTER(GL_LINE_BIT)},
    {GL_LINE_SMOOTH, RASTER_SWITCH(API_DESKTOP, primitive.line_smooth, GL_LINE_BIT)},

    {GL_CULL_FACE, RASTER_SWITCH(API_ANY, primitive.cull, GL_POLYGON_BIT)},
    {GL_CULL_FACE_MODE, FIELD(STATE_ENUM, 1, API_ANY, primitive.cull_face), RASTER(GL_POLYGON_BIT)},
    {GL_FRONT_FACE, FIELD(STATE_ENUM, 1, API_ANY, primitive.front_face), RASTER(GL_POLYGON_BIT)},
    {GL_POLYGON_MODE, FIELD(STATE_ENUM, 2, API_DESKTOP, primitive.polygon_mode), RASTER(GL_POLYGON_BIT)},
    {GL_POLYGON_SMOOTH, RASTER_SWITCH(API_DESKTOP, primitive.polygon_smooth, GL_POLYGON_BIT)},
    {GL_POLYGON_OFFSET_FILL, RASTER_SWITCH(API_ANY, primitive.offset[POLYGON_FILL], GL_POLYGON_BIT)},
    {GL_POLYGON_OFFSET_LINE, RASTER_SWITCH(API_DESKTOP, primitive.offset[POLYGON_LINE], GL_POLYGON_BIT)},
    {GL_POLYGON_OFFSET_POINT, RASTER_SWITCH(API_DESKTOP, primitive.offset[POLYGON_POINT], GL_POLYGON_BIT)},
    {GL_POLYGON_OFFSET_FACTOR, FIELD(STATE_FLOAT, 1, API_ANY, primitive.offset_factor), RASTER(GL_POLYGON_BIT)},
    {GL_POLYGON_OFFSET_UNITS, FIELD(STATE_FLOAT, 1, API_ANY, primitive.offset_units), RASTER(GL_POLYGON_BIT)},

    {GL_MULTISAMPLE, FIELD(STATE_SWITCH, 1, API_DESKTOP, multisample.enabled), .dirty = DIRTY_RASTER | DIRTY_FRAGMENT,
     .groups = GL_MULTISAMPLE_BIT | GL_ENABLE_BIT},
    {GL_SAMPLE_ALPHA_TO_COVERAGE, FRAGMENT_SWITCH(API_ANY, multisample.alpha_to_coverage, GL_MULTISAMPLE_BIT)},
    {GL_SAMPLE_ALPHA_TO_ONE, FRAGMENT_SWITCH(API_DESKTOP, multisample.alpha_to_one, GL_MULTISAMPLE_BIT)},
    {GL_SAMPLE_COVERAGE, FRAGMENT_SWITCH(API_ANY, multisample.coverage, GL_MULTISAMPLE_BIT)},
    {GL_SAMPLE_COVERAGE_VALUE, FIELD(STATE_FLOAT, 1, API_ANY, multisample.coverage_value),
     FRAGMENT(GL_MULTISAMPLE_BIT)},
    {GL_SAMPLE_COVERAGE_INVERT, FIELD(STATE_BOOL, 1, API_ANY, multisample.coverage_invert),
     FRAGMENT(GL_MULTISAMPLE_BIT)},
    {GL_SAMPLE_MASK, FIELD(STATE_SWITCH, 1, API_DESKTOP, multisample.mask), FRAGMENT(0)},
    {GL_SAMPLE_MASK_VALUE, FIELD(STATE_UINT, 1, API_DESKTOP, multisample.mask_value), .indices = 1,
     .indexed_only = true},

    {GL_DEPTH_TEST, FRAGMENT_SWITCH(API_ANY, depth.test, GL_DEPTH_BUFFER_BIT)},
    {GL_DEPTH_FUNC, FIELD(STATE_ENUM, 1, API_ANY, depth.func), FRAGMENT(GL_DEPTH_BUFFER_BIT)},
    {GL_DEPTH_WRITEMASK, FIELD(STATE_BOOL, 1, API_ANY, depth.write), FRAGMENT(GL_DEPTH_BUFFER_BIT)},

    {GL_STENCIL_TEST, FRAGMENT_SWITCH(API_ANY, stencil.test, GL_STENCIL_BUFFER_BIT)},
    {GL_STENCIL_FUNC, STENCIL(STATE_ENUM, FACE_FRONT, func)},
    {GL_STENCIL_REF, STENCIL(STATE_INT, FACE_FRONT, reference)},
    {GL_STENCIL_VALUE_MASK, STENCIL(STATE_UINT, FACE_FRONT, value_mask)},
    {GL_STENCIL_WRITEMASK, STENCIL(STATE_UINT, FACE_FRONT, write_mask)},
    {GL_STENCIL_FAIL, STENCIL(STATE_ENUM, FACE_FRONT, fail)},
    {GL_STENCIL_PASS_DEPTH_FAIL, STENCIL(STATE_ENUM, FACE_FRONT, depth_fail)},
    {GL_STENCIL_PASS_DEPTH_PASS, STENCIL(STATE_ENUM, FACE_FRONT, pass)},
    {GL_STENCIL_BACK_FUNC, STENCIL(STATE_ENUM, FACE_BACK, func)},
    {GL_STENCIL_BACK_REF, STENCIL(STATE_INT, FACE_BACK, reference)},
    {GL_STENCIL_BACK_VALUE_MASK, STENCIL(STATE_UINT, FACE_BACK, value_mask)},
    {GL_STENCIL_BACK_WRITEMASK, STENCIL(STATE_UINT, FACE_BACK, write_mask)},
    {GL_STENCIL_BACK_FAIL, STENCIL(STATE_ENUM, FACE_BACK, fail)},
    {GL_STENCIL_BACK_PASS_DEPTH_FAIL, STENCIL(STATE_ENUM, FACE_BACK, depth_fail)},
    {GL_STENCIL_BACK_PASS_DEPTH_PASS, STENCIL(STATE_ENUM, FACE_BACK, pass)},

    {GL_BLEND, FRAGMENT_SWITCH(API_ANY, color.blend, GL_COLOR_BUFFER_BIT), .indices = MAX_COLOR_TARGETS,
     .stride = sizeof(bool)},
    {GL_COLOR_WRITEMASK, FIELD(STATE_BOOL, 4, API_ANY, color.mask), FRAGMENT(GL_COLOR_BUFFER_BIT),
     .indices = MAX_COLOR_TARGETS, .stride = sizeof(bool[4])},
    {GL_BLEND_EQUATION_RGB, BLEND(API_ANY, rgb.equation)},
    {GL_BLEND_SRC_RGB, BLEND(API_ANY, rgb.source)},
    {GL_BLEND_DST_RGB, BLEND(API_ANY, rgb.target)},
    {GL_BLEND_SRC, BLEND(API_DESKTOP, rgb.source)},
    {GL_BLEND_DST, BLEND(API_DESKTOP, rgb.target)},
    {GL_BLEND_EQUATION_ALPHA, BLEND(API_ANY, alpha.equation)},
    {GL_BLEND_SRC_ALPHA, BLEND(API_ANY, alpha.source)},
    {GL_BLEND_DST_ALPHA, BLEND(API_ANY, alpha.target)},
    {GL_BLEND_COLOR, FIELD(STATE_UNIT, 4, API_ANY, color.blend_color), FRAGMENT(GL_COLOR_BUFFER_BIT)},
    {GL_COLOR_LOGIC_OP, FRAGMENT_SWITCH(API_DESKTOP, color.logic, GL_COLOR_BUFFER_BIT)},
    {GL_LOGIC_OP_MODE, COLOR_ENUM(API_DESKTOP, logic_op)},
    {GL_DITHER, FIELD(STATE_SWITCH, 1, API_ANY, color.dither), .groups = GL_COLOR_BUFFER_BIT | GL_ENABLE_BIT},
    {GL_CLAMP_VERTEX_COLOR, FIELD(STATE_ENUM, 1, API_COMPAT, color.clamp_vertex),
     RASTER(GL_LIGHTING_BIT | GL_ENABLE_BIT)},
    {GL_CLAMP_FRAGMENT_COLOR, FIELD(STATE_ENUM, 1, API_COMPAT, color.clamp_fragment),
     FRAGMENT(GL_COLOR_BUFFER_BIT | GL_ENABLE_BIT)},

    {GL_LINE_SMOOTH_HINT, HINT(API_DESKTOP, line_smooth)},
    {GL_POLYGON_SMOOTH_HINT, HINT(API_DESKTOP, polygon_smooth)},
    {GL_TEXTURE_COMPRESSION_HINT, HINT(API_DESKTOP, texture_compression)},
    {GL_FRAGMENT_SHADER_DERIVATIVE_HINT, HINT(API_ANY, derivative)},
    {GL_GENERATE_MIPMAP_HINT, HINT(API_COMPAT | API_ES, generate_mipmap)},
    {GL_PERSPECTIVE_CORRECTION_HINT, HINT(API_COMPAT, perspective_correction)},
    {GL_POINT_SMOOTH_HINT, HINT(API_COMPAT, point_smooth)},
    {GL_FOG_HINT, HINT(API_COMPAT, fog)},
};

STATE_TABLE(fixed_state_table, rows);

void fixed_state_init(Context *ctx)
{
    const struct StencilSide side = {GL_ALWAYS, GL_KEEP, GL_KEEP, GL_KEEP, 0, UINT32_MAX, UINT32_MAX};
    bool clamps = ctx->api == API_COMPAT;
    ctx->view =
        (ViewState){.depth_range = {0, 1}, .clip_origin = GL_LOWER_LEFT, .clip_depth_mode = GL_NEGATIVE_ONE_TO_ONE};
    ctx->primitive = (PrimitiveState){
        .cull_face = GL_BACK,
        .front_face = GL_CCW,
        .provoking_vertex = GL_LAST_VERTEX_CONVENTION,
        .polygon_mode = {GL_FILL, GL_FILL},
        .line_width = 1,
        .point_size = 1,
        .point_fade_size = 1,
        .point_origin = GL_UPPER_LEFT,
        .program_point_size = is_es(ctx),
    };
    ctx->multisample = (MultisampleState){.enabled = true, .coverage_value = 1, .mask_value = UINT32_MAX};
    ctx->depth = (DepthState){.write = true, .func = GL_LESS};
    ctx->stencil = (StencilState){.side = {side, side}};
    ctx->color = (ColorState){
        .dither = true,
        .logic_op = GL_COPY,
        .clamp_vertex = clamps ? GL_TRUE : GL_FALSE,
        .clamp_fragment = clamps ? GL_FIXED_ONLY : GL_FALSE,
    };
    blend_set_equations(ctx, false, 0, GL_FUNC_ADD, GL_FUNC_ADD);
    blend_set_factors(ctx, false, 0, GL_ONE, GL_ZERO, GL_ONE, GL_ZERO);
    gl_color_mask(ctx, true, true, true, true);
    ctx->hints = (Hints){GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE,
                         GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE};
}
