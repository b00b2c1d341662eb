/* The state of the fixed stages, as the program set it and as glGet* returns it. Draws derive the renderer's form. */
#pragma once

#include "gl/limits.h"
#include "gl/types.h"

typedef struct ViewState {
    GLint viewport[4], scissor[4]; /* x, y, width, height */
    float depth_range[2];
    bool scissor_test, depth_clamp;
    bool clip_distance[MAX_CLIP_DISTANCES];
    GLenum clip_origin, clip_depth_mode;
} ViewState;

typedef struct PrimitiveState {
    bool cull, discard;
    GLenum cull_face, front_face, provoking_vertex;
    GLenum polygon_mode[2]; /* by Face */
    bool offset[3];         /* by PolygonMode */
    float offset_factor, offset_units;
    float line_width, point_size, point_fade_size;
    GLenum point_origin;
    bool program_point_size, line_smooth, polygon_smooth;
    bool restart, restart_fixed_index;
    GLuint restart_index;
} PrimitiveState;

typedef struct MultisampleState {
    bool enabled, alpha_to_coverage, alpha_to_one;
    bool coverage, coverage_invert, mask;
    float coverage_value;
    GLuint mask_value;
} MultisampleState;

typedef struct DepthState {
    bool test, write;
    GLenum func;
} DepthState;

typedef struct StencilState {
    bool test;
    struct StencilSide {
        GLenum func, fail, depth_fail, pass;
        GLint reference;
        GLuint value_mask, write_mask;
    } side[2]; /* by Face */
} StencilState;

typedef struct ColorState {
    bool blend[MAX_COLOR_TARGETS];
    bool mask[MAX_COLOR_TARGETS][4];
    struct BlendSide {
        GLenum equation[MAX_COLOR_TARGETS], source[MAX_COLOR_TARGETS], target[MAX_COLOR_TARGETS];
    } rgb, alpha;
    float blend_color[4];
    bool logic, dither;
    GLenum logic_op;
    GLenum clamp_vertex, clamp_fragment; /* GL_TRUE, GL_FALSE or GL_FIXED_ONLY */
} ColorState;

typedef struct Hints {
    GLenum line_smooth, polygon_smooth, texture_compression, derivative, generate_mipmap;
    GLenum perspective_correction, point_smooth, fog;
} Hints;

void fixed_state_init(Context *ctx);
void point_parameter(Context *ctx, GLenum name, GLenum type, const void *values);

/* glBlendEquation* and glBlendFunc*: for every draw buffer, or if `indexed` for one. */
void blend_set_equations(Context *ctx, bool indexed, GLuint index, GLenum rgb, GLenum alpha);
void blend_set_factors(Context *ctx, bool indexed, GLuint index, GLenum source_rgb, GLenum target_rgb,
                       GLenum source_alpha, GLenum target_alpha);

void derive_raster_state(const Context *ctx, const Target *target, RasterState *raster);
void derive_fragment_state(const Context *ctx, const Target *target, FragmentState *fragment,
                           FragmentConstants *constants);

/* A bit for each Face that GL_FRONT, GL_BACK or GL_FRONT_AND_BACK names, or 0 after an error. */
unsigned require_faces(Context *ctx, GLenum face);

/* Whether a setting of glClampColor clamps colours on their way to the target. */
bool clamp_applies(GLenum setting, const Target *target);
bool blends_two_sources(const Context *ctx, unsigned index);

/* The scissor box if the test is on, and otherwise a rectangle that holds any framebuffer. */
Rect scissor_rect(const Context *ctx);

/* A draw buffer's colour mask, with red in bit 0. */
uint8_t color_mask_bits(const Context *ctx, unsigned index);

/* To [0, 1]. NaN becomes 0. */
static inline float clamp_unit(float value)
{
    return value > 0 ? MIN(value, 1.0F) : 0;
}
