/* The state that only the compatibility profile has. Whatever glPushAttrib saves is plain data. */
#pragma once

#include "gl/legacy/batch.h"
#include "gl/object.h"

enum {
    FIXED_UNITS = GLSL_MAX_TEXTURE_COORDS,
    FIXED_TARGETS = TEXTURE_RECTANGLE + 1, /* the texture targets that can be enabled */
    MAX_MATRIX_DEPTH = 64,
    MAX_ATTRIB_DEPTH = 16,
    MAX_NAME_DEPTH = 64,
    MAX_LIST_NESTING = 64,
    MAX_EVAL_ORDER = 30,
    MAX_PIXEL_MAP_SIZE = 256,
    EVALUATOR_MAPS = GL_MAP1_VERTEX_4 - GL_MAP1_COLOR_4 + 1,
    PIXEL_MAPS = GL_PIXEL_MAP_A_TO_A - GL_PIXEL_MAP_I_TO_I + 1,
};

enum { STACK_MODELVIEW, STACK_PROJECTION, STACK_TEXTURE /* + the unit */, STACK_COUNT = STACK_TEXTURE + FIXED_UNITS };

typedef struct MatrixStack {
    Matrix top;
    Matrix *below; /* allocated by the first push */
    GLint depth;   /* 1 when nothing is below */
} MatrixStack;

typedef struct TransformState {
    GLenum matrix_mode;
    bool normalize, rescale_normal;
    Vec4 clip_planes[MAX_CLIP_DISTANCES]; /* in eye space */
} TransformState;

typedef struct Light {
    Vec4 ambient, diffuse, specular;
    Vec4 position, spot_direction; /* in eye space */
    float spot_exponent, spot_cutoff, attenuation[3];
} Light;

typedef struct LightingState {
    bool enabled, light_enabled[GLSL_MAX_LIGHTS], color_material;
    bool local_viewer, two_sided;
    GLenum color_control, shade_model, color_material_face, color_material_mode;
    uint32_t tracked; /* the MaterialParts that those last two name */
    Vec4 ambient;
    Light lights[GLSL_MAX_LIGHTS];
    Vec4 material[MATERIAL_PARTS]; /* the tracked parts lag behind the colour: see material_track() */
    float color_indexes[2][3];
} LightingState;

typedef struct Combiner {
    GLenum function, source[3], operand[3];
    float scale;
} Combiner;

typedef struct TextureEnvironment {
    GLenum mode;
    Vec4 color;
    Combiner rgb, alpha;
} TextureEnvironment;

typedef struct CoordinateGenerator {
    GLenum mode;
    Vec4 object_plane, eye_plane;
} CoordinateGenerator;

typedef struct FixedUnit {
    TextureEnvironment environment;
    CoordinateGenerator generators[4];
} FixedUnit;

typedef struct UnitSwitches {
    bool target[FIXED_TARGETS], generate[4];
} UnitSwitches;

typedef struct FogState {
    bool enabled, color_sum;
    GLenum mode, source;
    Vec4 color;
    float density, start, end, index;
} FogState;

typedef struct PointState {
    bool smooth, sprite, replaces_coordinates[FIXED_UNITS];
    float min_size, max_size, attenuation[3];
} PointState;

typedef struct StippleState {
    bool line, polygon;
    GLint line_pattern, line_repeat;
    uint32_t rows[32]; /* bit x of row y */
} StippleState;

typedef struct AlphaTest {
    bool enabled;
    GLenum func;
    float reference;
} AlphaTest;

/* Colour indices are kept for glGet*, and have no other effect. */
typedef struct IndexState {
    bool logic_op;
    float clear;
    GLuint mask;
} IndexState;

/* A vertex as it leaves the shaders. */
typedef struct ShadedVertex {
    Vec4 position, color, secondary_color, fog, coordinates[FIXED_UNITS], back_color;
    Vec4 clip_distances[MAX_CLIP_DISTANCES / 4], edge_flag;
} ShadedVertex;

typedef struct RasterPosition {
    ShadedVertex vertex; /* in window coordinates */
    bool valid;
    float index;
} RasterPosition;

typedef struct PixelModes {
    Vec4 scale, bias;
    float depth_scale, depth_bias, zoom[2];
    GLint index_shift, index_offset;
    bool map_color, map_stencil;
} PixelModes;

typedef struct PixelMap {
    GLint size;
    float values[MAX_PIXEL_MAP_SIZE];
} PixelMap;

/* A one-dimensional map has an order of 1 in v. */
typedef struct EvaluatorMap {
    GLint order[2];
    float domain[2][2];
    Vec4 *points; /* by u, then v. NULL for the initial point. */
} EvaluatorMap;

typedef struct EvaluatorGrid {
    GLint segments[2];
    float domain[2][2];
} EvaluatorGrid;

/* The first index is the number of dimensions, less one. */
typedef struct EvaluatorModes {
    bool enabled[2][EVALUATOR_MAPS], auto_normal;
    EvaluatorGrid grids[2];
} EvaluatorModes;

/* The program's array that selection or feedback fills. */
typedef struct ReportBuffer {
    void *words;
    GLint size;
    int64_t used; /* may pass the size */
} ReportBuffer;

typedef struct RenderModeState {
    GLenum mode, feedback_type;
    ReportBuffer selection, feedback;
    GLuint names[MAX_NAME_DEPTH];
    GLint name_count, hits;
    bool hit;
    float nearest, farthest; /* of that hit */
} RenderModeState;

typedef struct ListState {
    struct Recorder *recorder; /* between glNewList and glEndList */
    bool records;              /* false while a list is called, too */
    GLuint base, name, nesting;
    Stream geometry; /* small lists share storage */
    GLenum mode;
} ListState;

typedef struct AttribStack {
    struct SavedState *entries[MAX_ATTRIB_DEPTH];
    GLint depth;
} AttribStack;

typedef struct Accumulation {
    Vec4 *pixels; /* allocated on first use */
    uint32_t width, height;
    Vec4 clear;
} Accumulation;

/* What the next draw is for. */
typedef enum Purpose {
    FOR_PRIMITIVES,
    FOR_CAPTURE,     /* the raster position, selection and feedback: vertices come back, and nothing is drawn */
    FOR_RECTANGLES,  /* vertices are in window coordinates, and have been shaded */
    FOR_COLOR_IMAGE, /* the same, and an image replaces the primary colour */
    FOR_DEPTH_IMAGE, /* or the depth */
} Purpose;

typedef struct LegacyState {
    bool inside;       /* between glBegin and glEnd */
    VertexBatch batch; /* blocks that have not been drawn */
    ListState list;

    Purpose purpose;
    bool writes_only_depth;        /* and ignores the tests, as the depth of GL_DEPTH_STENCIL pixels does */
    struct Variant *variant;       /* the plan's, or NULL */
    struct VariantCache *variants; /* for when no program is in use */
    Renderer *side_renderer;       /* for raster positions; made on first use */
    uint32_t varying_materials;    /* the MaterialParts that the vertices being drawn supply */

    MatrixStack stacks[STACK_COUNT];
    TransformState transform;
    LightingState lighting;
    bool program_two_sided;
    GLenum client_unit;
    FixedUnit units[FIXED_UNITS];
    UnitSwitches switches[FIXED_UNITS];
    FixedUnit spare_unit; /* takes what is said to the units that only shaders have */
    FogState fog;
    PointState point;
    StippleState stipple;
    AlphaTest alpha_test;
    IndexState index;
    RasterPosition raster;
    PixelModes pixel_modes;
    PixelMap pixel_maps[PIXEL_MAPS];
    EvaluatorModes evaluator;
    EvaluatorMap maps[2][EVALUATOR_MAPS];
    RenderModeState render;
    AttribStack server_stack, client_stack;
    Accumulation accumulation;
} LegacyState;
