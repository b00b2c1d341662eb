/* The GLSL front end: source text to checked units, and units to IR with everything that GL can ask about them.
 *
 * Units and linked programs are immutable, so threads may share them. Types are GL's numbers (GL_FLOAT_VEC3...). */
#pragma once

#include "ir/shader.h"

/* The limits that the linker enforces and that the gl_Max* constants report. Components are words. */
enum {
    GLSL_MAX_VERTEX_ATTRIBS = 16,
    GLSL_MAX_UNIFORM_COMPONENTS = 16384, /* default uniforms, for each stage */
    GLSL_MAX_VARYING_COMPONENTS = 128,   /* also each stage's inputs and outputs */
    GLSL_MAX_TEXTURE_UNITS = MAX_STAGE_SAMPLERS,
    GLSL_MAX_COMBINED_TEXTURE_UNITS = STAGE_COUNT * MAX_STAGE_SAMPLERS,
    GLSL_MAX_STAGE_BLOCKS = MAX_STAGE_BLOCKS,
    GLSL_MAX_COMBINED_BLOCKS = STAGE_COUNT * MAX_STAGE_BLOCKS,
    GLSL_MAX_BLOCK_SIZE = 65536, /* bytes */
    GLSL_MAX_DRAW_BUFFERS = MAX_COLOR_TARGETS,
    GLSL_MAX_DUAL_SOURCE_DRAW_BUFFERS = 1,
    GLSL_MAX_CLIP_DISTANCES = MAX_CLIP_DISTANCES, /* also user clip planes */
    GLSL_MAX_GEOMETRY_OUTPUT_VERTICES = 256,
    GLSL_MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS = 1024,
    GLSL_MIN_TEXEL_OFFSET = -8,
    GLSL_MAX_TEXEL_OFFSET = 7,
    GLSL_MAX_FEEDBACK_BUFFERS = 4, /* also the most varyings in separate mode */
    GLSL_MAX_FEEDBACK_INTERLEAVED_COMPONENTS = 128,
    GLSL_MAX_FEEDBACK_SEPARATE_COMPONENTS = 128,
    GLSL_MAX_LIGHTS = 8,
    GLSL_MAX_TEXTURE_COORDS = 8, /* also the fixed-function texture units */
};

/* The attribute locations of the fixed-function inputs. */
typedef enum FixedAttribute {
    ATTRIBUTE_VERTEX = 0, /* gl_Vertex is generic attribute 0 */
    ATTRIBUTE_NORMAL = GLSL_MAX_VERTEX_ATTRIBS,
    ATTRIBUTE_COLOR,
    ATTRIBUTE_SECONDARY_COLOR,
    ATTRIBUTE_FOG_COORD,
    ATTRIBUTE_EDGE_FLAG, /* a float */
    ATTRIBUTE_TEX_COORD, /* + the unit */
    ATTRIBUTE_FIXED_END = ATTRIBUTE_TEX_COORD + GLSL_MAX_TEXTURE_COORDS
} FixedAttribute;

static inline const char *stage_name(Stage stage)
{
    static const char *const names[] = {"vertex", "geometry", "fragment"};
    return names[stage];
}

/* Compiling */

/* The kind of context, which decides the versions that compile and what a shader without #version is. */
typedef enum GlslApi { GLSL_API_CORE, GLSL_API_COMPATIBILITY, GLSL_API_ES } GlslApi;

typedef struct GlslUnit GlslUnit;

/* `source` is the shader's strings, joined; it is not kept. A unit that has errors still has a log.
 * NULL if memory ran out. */
GlslUnit *glsl_compile(Stage stage, GlslApi api, const char *source, size_t length);
GlslUnit *glsl_unit_retain(GlslUnit *unit);
void glsl_unit_release(GlslUnit *unit); /* accepts NULL */
bool glsl_unit_compiled(const GlslUnit *unit);
const char *glsl_unit_log(const GlslUnit *unit); /* "" if there is nothing to say */
Stage glsl_unit_stage(const GlslUnit *unit);

/* Linking */

/* From glBindAttribLocation or glBindFragDataLocationIndexed. Of two with one name, the later counts. */
typedef struct GlslBinding {
    const char *name;
    uint32_t location, index;
} GlslBinding;

/* What the compatibility profile adds to a program at draw time. Zero adds nothing.
 *
 * Linking the same units again with a variant gives a program whose `uniforms`, `locations`, `blocks` and store
 * begin with those of the plain one, and whose generic attributes have the same locations. */
typedef struct GlslVariant {
    /* Stand-ins for a missing vertex or fragment stage. They are exempt from the rules on mixing versions. A
     * uniform that they share by name with the program's own units is the same uniform. */
    GlslUnit *generated[STAGE_COUNT];
    /* A bit for each user clip plane, unless the last vertex stage writes gl_ClipDistance itself. Distances are
     * dot(gl_ClipPlane[i], gl_ClipVertex), with gl_Position standing in if that is not written. */
    uint8_t clip_planes;
    bool two_sided;            /* back faces read gl_BackColor and gl_BackSecondaryColor */
    bool edge_flag;            /* ATTRIBUTE_EDGE_FLAG goes to SLOT_EDGE_FLAG */
    bool captures_what_exists; /* a feedback name that is no output is a varying of size 0, and no error */
    bool keeps_journal;        /* see journal.h; the stages may then number their blocks and samplers differently */
} GlslVariant;

typedef struct GlslLinkOptions {
    GlslApi api;
    GlslUnit *const *units; /* in any order; they are not kept */
    uint32_t unit_count;
    const GlslBinding *attribute_bindings, *output_bindings;
    uint32_t attribute_binding_count, output_binding_count;
    const char *const *feedback_names;
    uint32_t feedback_name_count;
    bool feedback_separate;
    GlslVariant variant;
} GlslLinkOptions;

typedef enum GlslScalar { GLSL_FLOAT, GLSL_INT, GLSL_UINT, GLSL_BOOL, GLSL_SAMPLER } GlslScalar;

typedef struct GlslType {
    uint32_t gl_type;
    uint8_t scalar;        /* GlslScalar */
    uint8_t columns, rows; /* a vec3 has 1 column of 3 rows */
} GlslType;

/* An active attribute, fragment output or captured varying. */
typedef struct GlslVariable {
    const char *name; /* with no "[0]"; a captured varying's is as it was asked for */
    GlslType type;
    uint32_t size; /* elements; 1 if not an array */
    bool is_array;
    bool built_in;    /* GL reports location -1 for these */
    int32_t location; /* the first of size * columns; a FixedAttribute for built-ins; -1 if it has none */
    uint32_t index;   /* of a fragment output: 1 is the second source of blending */
} GlslVariable;

/* An active uniform. Structures, and arrays of them, are flattened to one of these for each leaf. */
typedef struct GlslUniform {
    const char *name; /* "lights[2].color"; an array of scalars, vectors or matrices has no final "[0]" */
    GlslType type;
    uint32_t size; /* elements; 1 if not an array */
    bool is_array;
    bool built_in;    /* gl_DepthRange.near, gl_LightSource[0].position...: the GL layer fills these */
    uint8_t stages;   /* a bit for each Stage that reads it */
    int32_t block;    /* -1 for the default uniforms */
    int32_t location; /* of element 0, and the others follow it; -1 in blocks and for built-ins */
    /* Bytes, in the store or block. In the store, words are packed with no padding and matrices lie by columns; a
     * bool is 0 or any other word, and a sampler is one word for the GL layer to keep its unit in. The strides are
     * 0 for what is not an array or a matrix. */
    uint32_t offset, array_stride, matrix_stride;
    bool row_major;
} GlslUniform;

/* One element of a default uniform. */
typedef struct GlslLocation {
    uint32_t uniform, element;
} GlslLocation;

/* An active uniform block. An array of blocks is one of these for each element, named "Lights[2]". */
typedef struct GlslBlock {
    const char *name;
    uint32_t size;                         /* bytes */
    uint32_t first_uniform, uniform_count; /* its members, which the elements of an array share */
    uint8_t stages;                        /* a bit for each Stage that uses it */
} GlslBlock;

typedef struct GlslSampler {
    uint32_t offset; /* of the word in the store that holds its texture unit */
    uint32_t gl_type;
    uint8_t target; /* TextureTarget */
    uint8_t type;   /* SampleType */
    bool shadow;
    bool wants_first_word; /* a shadow function of GLSL 1.30 reads it, so a depth mode of alpha does not apply */
} GlslSampler;

typedef struct GlslStage {
    Shader *shader; /* NULL if the program lacks the stage. Its ShaderInfo has the counts and the geometry layout. */
    GlslSampler samplers[MAX_STAGE_SAMPLERS];
    uint8_t blocks[MAX_STAGE_BLOCKS]; /* indices in GlslProgram.blocks */
    uint8_t own_block_count;          /* of a stage that keeps a journal, whose ShaderInfo counts up to that */
} GlslStage;

typedef struct GlslFeedbackWord {
    uint16_t slot, offset; /* the offset is in bytes, within a vertex */
    uint8_t buffer;
} GlslFeedbackWord;

/* If `linked` is false, all but the log is zero. */
typedef struct GlslProgram {
    bool linked;
    const char *log;
    GlslStage stages[STAGE_COUNT];
    Topology geometry_input; /* points, lines, triangles, or one of the last two with adjacency */

    const GlslVariable *attributes, *outputs;
    uint32_t attribute_count, output_count;

    const GlslUniform *uniforms;
    const GlslLocation *locations; /* by location */
    const GlslBlock *blocks;
    uint32_t uniform_count, location_count, block_count;
    const void *initial_store; /* it also holds constant tables that no GlslUniform describes */
    uint32_t store_size;       /* bytes */

    const GlslVariable *feedback_varyings;
    const GlslFeedbackWord *feedback_words;
    uint32_t feedback_varying_count, feedback_word_count;
    uint32_t feedback_stride[GLSL_MAX_FEEDBACK_BUFFERS]; /* bytes; 0 for an unused buffer */

    const struct GlslNote *notes; /* of a program that keeps a journal */
    uint32_t note_count;
} GlslProgram;

/* Outside ES, a program links without a vertex or a fragment shader. NULL if memory ran out. */
GlslProgram *glsl_link(const GlslLinkOptions *options);
void glsl_program_free(GlslProgram *program); /* accepts NULL */
