/* The calls that set the viewport and rasterization (GL 3.3 sections 2.13 and 3), and the RasterState they make. */
#include "gl/context.h"

void gl_viewport(Context *ctx, GLint x, GLint y, GLsizei width, GLsizei height)
{
    REQUIRE(ctx, width >= 0 && height >= 0, GL_INVALID_VALUE, "the width or height is negative");
    const GLint box[] = {x, y, MIN(width, MAX_VIEWPORT_SIZE), MIN(height, MAX_VIEWPORT_SIZE)};
    state_update(ctx, ctx->view.viewport, box, sizeof box, DIRTY_RASTER);
    context_refresh_drawables(ctx);
}

void gl_scissor(Context *ctx, GLint x, GLint y, GLsizei width, GLsizei height)
{
    REQUIRE(ctx, width >= 0 && height >= 0, GL_INVALID_VALUE, "the width or height is negative");
    const GLint box[] = {x, y, width, height};
    state_update(ctx, ctx->view.scissor, box, sizeof box, DIRTY_RASTER);
}

void gl_depth_rangef(Context *ctx, GLfloat n, GLfloat f)
{
    const float range[] = {clamp_unit(n), clamp_unit(f)};
    state_update(ctx, ctx->view.depth_range, range, sizeof range, DIRTY_RASTER);
}

void gl_clip_control(Context *ctx, GLenum origin, GLenum depth)
{
    REQUIRE(ctx, origin == GL_LOWER_LEFT || origin == GL_UPPER_LEFT, GL_INVALID_ENUM, "%s is not an origin",
            enum_name(origin));
    REQUIRE(ctx, depth == GL_NEGATIVE_ONE_TO_ONE || depth == GL_ZERO_TO_ONE, GL_INVALID_ENUM, "%s is not a depth mode",
            enum_name(depth));
    STATE_SET(ctx, ctx->view.clip_origin, origin, DIRTY_RASTER);
    STATE_SET(ctx, ctx->view.clip_depth_mode, depth, DIRTY_RASTER);
}

void gl_primitive_restart_index(Context *ctx, GLuint index)
{
    ctx->primitive.restart_index = index;
}

void gl_provoking_vertex(Context *ctx, GLenum mode)
{
    REQUIRE(ctx, mode == GL_FIRST_VERTEX_CONVENTION || mode == GL_LAST_VERTEX_CONVENTION, GL_INVALID_ENUM,
            "%s is not a vertex convention", enum_name(mode));
    STATE_SET(ctx, ctx->primitive.provoking_vertex, mode, DIRTY_RASTER);
}

void gl_point_size(Context *ctx, GLfloat size)
{
    REQUIRE(ctx, size > 0, GL_INVALID_VALUE, "the size must be positive");
    STATE_SET(ctx, ctx->primitive.point_size, size, DIRTY_RASTER);
}

void point_parameter(Context *ctx, GLenum name, GLenum type, const void *values)
{
    float value = type == GL_INT ? (float)*(const GLint *)values : *(const float *)values;
    switch (name) {
    case GL_POINT_FADE_THRESHOLD_SIZE:
        REQUIRE(ctx, value >= 0, GL_INVALID_VALUE, "the size is negative");
        ctx->primitive.point_fade_size = value;
        break;
    case GL_POINT_SPRITE_COORD_ORIGIN:
        REQUIRE(ctx, value == GL_LOWER_LEFT || value == GL_UPPER_LEFT, GL_INVALID_ENUM,
                "the origin must be GL_LOWER_LEFT or GL_UPPER_LEFT");
        STATE_SET(ctx, ctx->primitive.point_origin, (GLenum)value, DIRTY_RASTER);
        break;
    default: context_error(ctx, GL_INVALID_ENUM, "%s is not a point parameter", enum_name(name));
    }
}

void gl_line_width(Context *ctx, GLfloat width)
{
    REQUIRE(ctx, width > 0, GL_INVALID_VALUE, "the width must be positive");
    REQUIRE(ctx, width <= 1 || !(ctx->flags & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT), GL_INVALID_VALUE,
            "a forward-compatible context has no wide lines");
    STATE_SET(ctx, ctx->primitive.line_width, width, DIRTY_RASTER);
}

unsigned require_faces(Context *ctx, GLenum face)
{
    REQUIRE_OR(0, ctx, face == GL_FRONT || face == GL_BACK || face == GL_FRONT_AND_BACK, GL_INVALID_ENUM,
               "%s is not a face", enum_name(face));
    return (face != GL_BACK) << FACE_FRONT | (face != GL_FRONT) << FACE_BACK;
}

void gl_cull_face(Context *ctx, GLenum mode)
{
    if (require_faces(ctx, mode))
        STATE_SET(ctx, ctx->primitive.cull_face, mode, DIRTY_RASTER);
}

void gl_front_face(Context *ctx, GLenum mode)
{
    REQUIRE(ctx, mode == GL_CW || mode == GL_CCW, GL_INVALID_ENUM, "%s is not a winding", enum_name(mode));
    STATE_SET(ctx, ctx->primitive.front_face, mode, DIRTY_RASTER);
}

void gl_polygon_mode(Context *ctx, GLenum face, GLenum mode)
{
    REQUIRE(ctx, mode >= GL_POINT && mode <= GL_FILL, GL_INVALID_ENUM, "%s is not a polygon mode", enum_name(mode));
    REQUIRE(ctx, face == GL_FRONT_AND_BACK || ctx->api == API_COMPAT, GL_INVALID_ENUM,
            "in the core profile the face must be GL_FRONT_AND_BACK");
    FOR_EACH_BIT (side, require_faces(ctx, face))
        STATE_SET(ctx, ctx->primitive.polygon_mode[side], mode, DIRTY_RASTER);
}

void gl_polygon_offset(Context *ctx, GLfloat factor, GLfloat units)
{
    STATE_SET(ctx, ctx->primitive.offset_factor, factor, DIRTY_RASTER);
    STATE_SET(ctx, ctx->primitive.offset_units, units, DIRTY_RASTER);
}

void gl_hint(Context *ctx, GLenum target, GLenum mode)
{
    const StateRow *row = state_find(ctx, target);
    REQUIRE(ctx, row && row->groups == GL_HINT_BIT, GL_INVALID_ENUM, "%s is not a hint", enum_name(target));
    REQUIRE(ctx, mode >= GL_DONT_CARE && mode <= GL_NICEST, GL_INVALID_ENUM, "%s is not a preference", enum_name(mode));
    memcpy((char *)ctx + row->offset, &mode, sizeof mode);
}

static int32_t inside_any_framebuffer(int64_t coordinate)
{
    return (int32_t)CLAMP(coordinate, 0, MAX_IMAGE_SIZE);
}

Rect scissor_rect(const Context *ctx)
{
    const GLint *box = ctx->view.scissor;
    if (!ctx->view.scissor_test)
        return (Rect){0, 0, MAX_IMAGE_SIZE, MAX_IMAGE_SIZE};
    return (Rect){inside_any_framebuffer(box[0]), inside_any_framebuffer(box[1]),
                  inside_any_framebuffer((int64_t)box[0] + box[2]), inside_any_framebuffer((int64_t)box[1] + box[3])};
}

void derive_raster_state(const Context *ctx, const Target *target, RasterState *raster)
{
    const ViewState *view = &ctx->view;
    const PrimitiveState *primitive = &ctx->primitive;
    *raster = (RasterState){
        .viewport_x = (float)view->viewport[0],
        .viewport_y = (float)view->viewport[1],
        .viewport_width = (float)view->viewport[2],
        .viewport_height = (float)view->viewport[3],
        .depth_near = view->depth_range[0],
        .depth_far = view->depth_range[1],
        .scissor = scissor_rect(ctx),
        .offset_factor = primitive->offset_factor,
        .offset_units = primitive->offset_units,
        .line_width = CLAMP(primitive->line_width, 1, MAX_LINE_WIDTH),
        .point_size = primitive->point_size,
        .min_point_size = 1,
        .max_point_size = MAX_POINT_SIZE,
        .cull = {primitive->cull && primitive->cull_face != GL_BACK,
                 primitive->cull && primitive->cull_face != GL_FRONT},
        .polygon_mode = {GL_FILL - primitive->polygon_mode[FACE_FRONT], GL_FILL - primitive->polygon_mode[FACE_BACK]},
        .front_is_clockwise = primitive->front_face == GL_CW,
        .first_vertex_provokes = primitive->provoking_vertex == GL_FIRST_VERTEX_CONVENTION,
        .discard = primitive->discard,
        .depth_clamp = view->depth_clamp,
        .depth_zero_to_one = view->clip_depth_mode == GL_ZERO_TO_ONE,
        .flip_y = view->clip_origin == GL_UPPER_LEFT,
        .multisample = ctx->multisample.enabled && target->samples > 1,
        .program_point_size = primitive->program_point_size,
        .point_origin_lower_left = primitive->point_origin == GL_LOWER_LEFT,
        .crops_to_viewport = is_es(ctx),
        .smooth_lines = primitive->line_smooth,
        .clamp_vertex_colors = clamp_applies(ctx->color.clamp_vertex, target),
    };
    memcpy(raster->offset, primitive->offset, sizeof raster->offset);
    for (unsigned i = 0; i < MAX_CLIP_DISTANCES; i++)
        raster->clip_distances |= view->clip_distance[i] << i;
}
