/* What the files of the compatibility profile share. */
#pragma once

#include "gl/context.h"
#include "gl/legacy/parameters.h"

#define LEGACY(kind, number, field) FIELD(kind, number, API_COMPAT, legacy.field)
#define LEGACY_SWITCH(field, bits, stale)                                                                              \
    LEGACY(STATE_SWITCH, 1, field), .groups = (bits) | GL_ENABLE_BIT, .dirty = (stale)
#define LEGACY_LOCATED(kind, number, locator) LOCATED(kind, number, API_COMPAT, locator)

#define REQUIRE_POINTER(ctx, pointer) REQUIRE(ctx, pointer, GL_INVALID_VALUE, "the pointer is NULL")
#define REQUIRE_FIXED_UNIT_OR(result, ctx)                                                                             \
    REQUIRE_OR(result, ctx, (ctx)->textures.active < FIXED_UNITS, GL_INVALID_OPERATION,                                \
               "the active texture unit is not below GL_MAX_TEXTURE_COORDS")

static inline Vec4 current_value(const Context *ctx, unsigned attribute)
{
    return *(const Vec4 *)ctx->arrays.current[attribute].floats;
}

static inline const Matrix *top_matrix(const Context *ctx, unsigned stack)
{
    return &ctx->legacy.stacks[stack].top;
}

/* transform.c */
void transform_init(Context *ctx);
void transform_free(Context *ctx);
void matrix_load(Context *ctx, bool multiplies, bool transposed, GLenum type, const void *values);
void matrix_rotate(Context *ctx, double angle, double x, double y, double z);
void matrix_scale(Context *ctx, double x, double y, double z);
void matrix_translate(Context *ctx, double x, double y, double z);
Vec4 plane_in_eye_space(const Context *ctx, Vec4 plane);

/* lighting.c */
void lighting_init(Context *ctx);
void light_set(Context *ctx, GLenum light, GLenum name, Given given);
void light_get(Context *ctx, GLenum light, GLenum name, GLenum type, void *values);
void light_model_set(Context *ctx, GLenum name, Given given);
void material_set(Context *ctx, GLenum face, GLenum name, Given given);
void material_get(Context *ctx, GLenum face, GLenum name, GLenum type, void *values);

/* Brings the material up to date with the current colour, so that glColor* does not have to. */
void material_track(Context *ctx);

static inline uint32_t tracked_materials(const Context *ctx)
{
    return ctx->legacy.lighting.color_material ? ctx->legacy.lighting.tracked : 0;
}

/* texturing.c */
void texturing_init(Context *ctx);
void environment_set(Context *ctx, GLenum target, GLenum name, Given given);
void environment_get(Context *ctx, GLenum target, GLenum name, GLenum type, void *values);
void generator_set(Context *ctx, GLenum coordinate, GLenum name, Given given);
void generator_get(Context *ctx, GLenum coordinate, GLenum name, GLenum type, void *values);

/* rasterization.c */
void rasterization_init(Context *ctx);
void fog_set(Context *ctx, GLenum name, Given given);
void point_set(Context *ctx, GLenum name, Given given);

/* arrays.c */
void fixed_array_set(Context *ctx, GLenum array, GLint size, GLenum type, GLsizei stride, const void *pointer);
void fixed_array_enable(Context *ctx, GLenum array, bool enabled);

/* capture.c: runs the plan's vertex stages, and hands over each primitive that is left after clipping. Its positions
 * are in window coordinates, with the w of clip space. */
typedef struct Captured {
    const ShadedVertex *vertices;
    unsigned count;     /* 1, 2, or more for a polygon */
    bool starts_figure; /* a line's stipple starts over */
} Captured;

typedef void CaptureHandler(Context *ctx, const Captured *primitive);
void capture_draw(Context *ctx, const DrawCall *call, CaptureHandler *handle);

/* raster_position.c */
void raster_position_init(Context *ctx);
void raster_position_set(Context *ctx, unsigned count, GLenum type, const void *values);
void window_position_set(Context *ctx, unsigned count, GLenum type, const void *values);

/* render_mode.c: reports a bitmap or pixel rectangle. False in GL_RENDER mode, where it has to be drawn instead. */
bool render_mode_report_pixels(Context *ctx, GLenum token);
void render_mode_note_hit(Context *ctx, float depth);

/* pixel_transfer.c */
void pixel_transfer_init(Context *ctx);
void pixel_transfer_changed(Context *ctx);
void pixel_transfer_set(Context *ctx, GLenum name, Given given);
void pixel_map_set(Context *ctx, GLenum map, GLsizei size, GLenum type, const void *values);
void pixel_map_get(Context *ctx, GLenum map, GLenum type, void *values);
void pixel_map_get_within(Context *ctx, GLenum map, GLenum type, GLsizei room, void *values);
Vec4 color_of_index(const Context *ctx, uint32_t index);
uint32_t stencil_of_index(const Context *ctx, uint32_t index);

/* evaluators.c */
void evaluators_init(Context *ctx);
void evaluators_free(Context *ctx);

typedef struct MapAxis {
    double low, high;
    GLint stride, order;
} MapAxis;

void map_set(Context *ctx, GLenum target, const MapAxis *u, const MapAxis *v, GLenum type, const void *points);
int64_t map_value_count(GLenum target, const MapAxis *u, const MapAxis *v); /* 0 if the map is not valid */
void map_get(Context *ctx, GLenum target, GLenum query, GLenum type, GLsizei room, void *values);
void map_grid_set(Context *ctx, unsigned dimensions, GLint u_count, double u1, double u2, GLint v_count, double v1,
                  double v2);
void evaluate_given(Context *ctx, unsigned dimensions, GLenum type, const void *coordinates);

/* attrib_stacks.c */
void attrib_stacks_free(Context *ctx);

static inline void purpose_set(Context *ctx, Purpose purpose)
{
    STATE_SET(ctx, ctx->legacy.purpose, purpose, DIRTY_VARIANT | DIRTY_RASTER | DIRTY_FRAGMENT | DIRTY_RULES);
}
