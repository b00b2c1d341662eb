/* Shaders: IR whose inputs, outputs, uniforms and samples are still abstract.
 *
 * This is the seam between the GLSL front end, which makes these requests, and the fixed stages, which answer them
 * with code for the formats and state of one draw. */
#pragma once

#include "ir/ir.h"

enum {
    MAX_ATTRIBUTES = 32,     /* 16 generic ones, then the fixed-function inputs */
    MAX_VARYING_WORDS = 192, /* 128 for the user, and room for the built-in ones */
    MAX_CLIP_DISTANCES = 8,
    MAX_COLOR_TARGETS = 8,
    MAX_STAGE_SAMPLERS = 32,
    MAX_STAGE_BLOCKS = 14,
};

typedef enum Stage { STAGE_VERTEX, STAGE_GEOMETRY, STAGE_FRAGMENT, STAGE_COUNT } Stage;

/* Inputs and outputs, one word each. An output that is never written is 0. */
typedef enum Slot {
    /* Written by vertex and geometry shaders, and read by the next stage. */
    SLOT_POSITION = 0,
    SLOT_POINT_SIZE = SLOT_POSITION + 4,
    SLOT_LAYER,
    SLOT_PRIMITIVE_ID, /* as a geometry shader's input, gl_PrimitiveIDIn */
    SLOT_EDGE_FLAG,    /* a float: 0 hides the edge that starts here. If never written, edges show. */
    SLOT_CLIP_DISTANCE,
    SLOT_VARYING = SLOT_CLIP_DISTANCE + MAX_CLIP_DISTANCES,
    VERTEX_SLOTS = SLOT_VARYING + MAX_VARYING_WORDS,
    /* Read by vertex shaders. */
    SLOT_VERTEX_ID = VERTEX_SLOTS,
    SLOT_INSTANCE_ID,
    SLOT_ATTRIBUTE, /* + 4 * location + component */
    /* Read by fragment shaders. */
    SLOT_FRAG_COORD = SLOT_ATTRIBUTE + 4 * MAX_ATTRIBUTES,
    SLOT_FRONT_FACING = SLOT_FRAG_COORD + 4, /* a condition */
    SLOT_POINT_COORD,
    /* Written by fragment shaders. */
    SLOT_FRAG_DEPTH = SLOT_POINT_COORD + 2,
    SLOT_COLOR,                                             /* + 4 * location + component */
    SLOT_SECOND_COLOR = SLOT_COLOR + 4 * MAX_COLOR_TARGETS, /* for dual-source blending */
    SLOT_COUNT = SLOT_SECOND_COLOR + 4
} Slot;

typedef enum Interpolation {
    INTERPOLATE_SMOOTH,
    INTERPOLATE_LINEAR, /* noperspective */
    INTERPOLATE_FLAT,
    INTERPOLATE_COLOR,       /* smooth or flat, as the draw's shade model says */
    INTERPOLATE_CENTROID = 4 /* added to one of the above */
} Interpolation;

typedef enum Topology {
    TOPOLOGY_POINTS, /* in the order of GL's numbers */
    TOPOLOGY_LINES,
    TOPOLOGY_LINE_LOOP,
    TOPOLOGY_LINE_STRIP,
    TOPOLOGY_TRIANGLES,
    TOPOLOGY_TRIANGLE_STRIP,
    TOPOLOGY_TRIANGLE_FAN,
    TOPOLOGY_QUADS,
    TOPOLOGY_QUAD_STRIP,
    TOPOLOGY_POLYGON,
    TOPOLOGY_LINES_ADJACENCY,
    TOPOLOGY_LINE_STRIP_ADJACENCY,
    TOPOLOGY_TRIANGLES_ADJACENCY,
    TOPOLOGY_TRIANGLE_STRIP_ADJACENCY,
    TOPOLOGY_COUNT
} Topology;

typedef enum TextureTarget {
    TEXTURE_2D,
    TEXTURE_1D,
    TEXTURE_3D,
    TEXTURE_CUBE,
    TEXTURE_RECTANGLE,
    TEXTURE_1D_ARRAY,
    TEXTURE_2D_ARRAY,
    TEXTURE_BUFFER,
    TEXTURE_2D_MULTISAMPLE,
    TEXTURE_2D_MULTISAMPLE_ARRAY,
    TEXTURE_TARGET_COUNT
} TextureTarget;

typedef enum SampleKind {
    SAMPLE_IMPLICIT, /* the level of detail comes from the quad, plus `lod` as a bias. Fragment shaders only. */
    SAMPLE_LOD,
    SAMPLE_GRADIENT,
    SAMPLE_FETCH, /* integer coordinates; `lod` is the level, or the sample of a multisample texture */
    SAMPLE_SIZE   /* `lod` is the level */
} SampleKind;

typedef enum SampleType { SAMPLE_FLOAT, SAMPLE_INT, SAMPLE_UINT } SampleType;

/* Operands that do not apply are no value. The projective divide has been done. A comparison's result is swizzled
 * like a depth texel, so that GLSL 1.30's shadow functions take its first word. */
typedef struct SampleRequest {
    uint8_t sampler; /* among the stage's */
    uint8_t target;  /* TextureTarget */
    uint8_t kind;    /* SampleKind */
    uint8_t type;    /* SampleType */
    struct SampleOperands {
        Value coordinate[3]; /* an array's layer follows the others */
        Value reference;     /* for shadow samplers */
        Value lod;
        Value ddx[3], ddy[3];
        Value offset[3];
    } operands;
} SampleRequest;

/* `vertex` picks among a geometry shader's input vertices, and is otherwise 0. */
Value ir_input(Ir *ir, Slot slot, unsigned vertex);
void ir_output(Ir *ir, Slot slot, Value value);

/* The word at a byte offset in the default uniforms (buffer 0) or the stage's block `buffer - 1`. Offsets that are
 * outside the buffer are clamped. Put the constant part in `offset`; `dynamic_offset` may be no value. */
Value ir_uniform(Ir *ir, unsigned buffer, uint32_t offset, Value dynamic_offset);
void ir_sample(Ir *ir, const SampleRequest *sample, Value result[4]);

/* Stores a word in the stage's last block, at a byte offset that the caller keeps inside it. Only traces do so. */
void ir_record(Ir *ir, Value dynamic_offset, uint32_t offset, Value value);

/* Marks the fragment as discarded. The caller then breaks out of the shader. */
void ir_discard(Ir *ir);

/* Emits the outputs as they were last written. */
void ir_emit_vertex(Ir *ir);
void ir_end_primitive(Ir *ir);

/* What the linker knows about a stage. */
typedef struct ShaderInfo {
    Stage stage;
    /* The bytes of the default uniforms that the stage can read. Draws copy just these, and draws whose fragment
     * ranges are equal share work, so a stage's uniforms should lie together. */
    uint32_t uniforms_begin, uniforms_end;
    uint8_t sampler_count, block_count;

    /* Fragment shaders. The varyings that they read are numbered first, from 0, without gaps. */
    uint8_t varying_count;
    uint8_t interpolation[MAX_VARYING_WORDS];
    uint8_t sprite_coordinate[MAX_VARYING_WORDS]; /* for words of gl_TexCoord: 1 + 4 * unit + component */
    bool is_color[MAX_VARYING_WORDS];             /* gl_Color or gl_SecondaryColor, however interpolated */
    bool broadcasts_color;                        /* gl_FragColor: location 0 goes to every target */
    bool origin_upper_left, pixel_center_integer;

    /* Geometry shaders. */
    Topology output_topology; /* points, line strip or triangle strip */
    uint16_t max_vertices;
    uint8_t input_vertices;
} ShaderInfo;

/* What a shader's live code asks for. */
typedef struct ShaderUsage {
    bool reads[SLOT_COUNT], writes[SLOT_COUNT];
    uint32_t samplers;                            /* a bit for each */
    uint32_t buffer_extent[1 + MAX_STAGE_BLOCKS]; /* the bytes that constant offsets reach */
    bool discards;
} ShaderUsage;

/* Finished and immutable, in one allocation that free() releases. */
typedef struct Shader Shader;

/* Drops dead code and copies what is left out of the arena. NULL if memory ran out. */
Shader *shader_create(Ir *ir, const ShaderInfo *info);
Shader *shader_clone(const Shader *shader);
const ShaderInfo *shader_info(const Shader *shader);
const ShaderUsage *shader_usage(const Shader *shader);

/* The answers to a shader's requests. Each is called with the builder at the place of the request. */
typedef struct ShaderHost ShaderHost;
struct ShaderHost {
    Ir *ir;
    Value (*input)(ShaderHost *host, Slot slot, unsigned vertex);
    void (*output)(ShaderHost *host, Slot slot, Value value);
    Value (*uniform)(ShaderHost *host, unsigned buffer, uint32_t offset, Value dynamic_offset);
    void (*sample)(ShaderHost *host, const SampleRequest *request, Value result[4]);
    void (*record)(ShaderHost *host, Value dynamic_offset, uint32_t offset, Value value);
    void (*discard)(ShaderHost *host);
    void (*emit_vertex)(ShaderHost *host);
    void (*end_primitive)(ShaderHost *host);
};

/* Writes the shader into `host->ir`. */
void shader_inline(const Shader *shader, ShaderHost *host);
