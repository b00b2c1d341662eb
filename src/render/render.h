/* The renderer: records draws and clears, and carries them out on every core when their results are needed.
 *
 * It copies or retains whatever it is given, and clamps every index, so callers may change or release anything
 * once a call returns. The exception is the bytes of a Storage or Image: see "Hazards". One thread uses a
 * Renderer at a time; programs, storage and images may be shared between renderers. */
#pragma once

#include "image/image.h"
#include "ir/shader.h"
#include "stages/sample.h"
#include "stages/state.h"
#include "stages/triangle.h"

enum { MAX_FEEDBACK_BUFFERS = 4, MAX_POINT_SIZE = 1024, MAX_LINE_WIDTH = 256 };

typedef struct Renderer Renderer;

Renderer *renderer_create(void); /* NULL if memory ran out */
void renderer_destroy(Renderer *renderer);

/* Carries out everything recorded. */
void renderer_flush(Renderer *renderer);

/* Whether work was dropped for lack of memory since the last time that this was asked. */
bool renderer_take_out_of_memory(Renderer *renderer);

/* Whether a shader has looped past the time limit. From then on, nothing more is drawn. */
bool renderer_is_lost(const Renderer *renderer);

/* Programs: linked shaders, with the code compiled for them so far. Reference-counted. */

typedef struct Program Program;

/* Copies the shaders. The geometry and fragment ones may be NULL. NULL if memory ran out. */
Program *program_create(const Shader *const shaders[STAGE_COUNT]);
Program *program_retain(Program *program);
void program_release(Program *program); /* accepts NULL */

/* State */

/* All images have the same number of samples (1 or MAX_SAMPLES), and are at least this large. Colour formats are 1,
 * 2, 4, 8 or 16 bytes. Depth is one UNORM field of 16 or 24 bits from bit 0, or a 32-bit float; stencil is a byte. */
typedef struct Target {
    uint32_t width, height;
    uint32_t layers; /* 1, or how many layers from each slice's own gl_Layer can choose */
    uint32_t samples;
    ImageSlice color[MAX_COLOR_TARGETS], depth, stencil;
    Format color_format[MAX_COLOR_TARGETS]; /* the image's, or the same without sRGB encoding */
} Target;

static inline Rect target_area(const Target *target)
{
    return (Rect){0, 0, (int32_t)target->width, (int32_t)target->height};
}

typedef struct Attribute {
    Format format; /* no format: every vertex reads `constant` */
    /* Element i starts at offset + i * stride. Those past the end of the storage read the last one that fits, or
     * zeros. The offset may be negative, for a copy of a client array that begins at its first used element. */
    Storage *storage;
    int64_t offset;
    uint32_t stride, divisor;
    uint32_t constant[4];
} Attribute;

typedef struct StorageRange {
    Storage *storage; /* NULL reads as zeros */
    uint32_t offset, size;
} StorageRange;

typedef enum PolygonMode { POLYGON_FILL, POLYGON_LINE, POLYGON_POINT } PolygonMode;

/* The last two belong to the compatibility profile, and are both plain discs when multisampling. */
typedef enum PointStyle { POINT_SPRITE, POINT_WHOLE_PIXELS, POINT_SMOOTH } PointStyle;

typedef struct RasterState {
    float viewport_x, viewport_y, viewport_width, viewport_height;
    float depth_near, depth_far;
    Rect scissor; /* always applies */
    float offset_factor, offset_units;
    float line_width;
    float point_size, min_point_size, max_point_size;
    uint16_t line_stipple_pattern, line_stipple_factor; /* a factor of 0 is no stipple */
    bool offset[3];                                     /* by PolygonMode */
    bool cull[2];                                       /* by Face */
    uint8_t polygon_mode[2];                            /* by Face */
    uint8_t clip_distances;                             /* a bit for each that is enabled */
    bool front_is_clockwise, first_vertex_provokes;
    bool discard;                                /* GL_RASTERIZER_DISCARD */
    bool depth_clamp, depth_zero_to_one, flip_y; /* the last two are ARB_clip_control */
    bool multisample;                            /* otherwise a pixel's samples all lie at its centre */
    bool program_point_size;                     /* if the shader writes one */
    bool point_origin_lower_left;
    bool crops_to_viewport;   /* points and lines, as ES programs expect, rather than clipping them before widening */
    bool smooth_lines;        /* unless multisampling, their coverage scales alpha */
    uint8_t point_style;      /* PointStyle */
    bool clamp_vertex_colors; /* varyings that are `is_color`, to [0, 1] */
} RasterState;

/* Totals that only grow; queries take differences. They are up to date after a flush. */
typedef struct RenderCounts {
    uint64_t primitives_generated, primitives_written;
} RenderCounts;

RenderCounts renderer_counts(const Renderer *renderer);

/* Transform feedback. A draw with feedback does its geometry before it returns, and moves the ranges on. */
typedef struct Feedback {
    StorageRange room[MAX_FEEDBACK_BUFFERS];
    uint32_t stride[MAX_FEEDBACK_BUFFERS]; /* bytes; 0 for an unused buffer */
    uint32_t word_count;
    struct FeedbackWord {
        uint16_t slot, offset; /* the offset is in bytes, within a vertex */
        uint8_t buffer;
    } words[VERTEX_SLOTS];
} Feedback;

typedef struct StageBindings {
    TextureBinding textures[MAX_STAGE_SAMPLERS]; /* only the first ShaderInfo.sampler_count are read */
    StorageRange blocks[MAX_STAGE_BLOCKS];
} StageBindings;

/* Which parts of a DrawState differ from the last draw's on this renderer. Saying too much only costs time. */
typedef enum DrawChange {
    CHANGED_UNIFORMS = 1,   /* the bytes that `uniforms` points to */
    CHANGED_ATTRIBUTES = 2, /* `attributes` */
    CHANGED_BINDINGS = 4,   /* `bindings` */
    CHANGED_PIPELINE = 8,   /* anything else */
    CHANGED_ALL = 15
} DrawChange;

typedef struct DrawState {
    Program *program;
    const void *uniforms;
    Target target;
    RasterState raster;
    FragmentState fragment;
    FragmentConstants constants;
    _Atomic uint64_t *samples_passed;     /* what the draw adds to by the next flush, and until then needs; or NULL */
    Feedback *feedback;                   /* or NULL */
    Attribute attributes[MAX_ATTRIBUTES]; /* only those that the vertex shader reads are looked at */
    StageBindings bindings[STAGE_COUNT];
} DrawState;

typedef struct DrawCall {
    Topology topology;
    uint32_t first; /* the first vertex; with indices, the byte offset of the first one */
    uint32_t count, instances;
    int32_t base_vertex;
    Storage *indices;   /* indices past its end are not drawn */
    uint8_t index_size; /* 0 for none, or 1, 2 or 4 */
    bool restarts;
    uint32_t restart_index;
    uint32_t only; /* for traces: 1 + the number of the one primitive to draw, counted across instances; or 0 */
} DrawCall;

void renderer_draw(Renderer *renderer, const DrawState *state, unsigned changes, const DrawCall *call);

typedef struct Clear {
    Rect area;
    uint8_t color_mask[MAX_COLOR_TARGETS]; /* bit 0 is red; 0 leaves the target alone */
    uint32_t color[MAX_COLOR_TARGETS][4];  /* red to alpha, floats or integers as the format has */
    bool clears_depth;
    float depth;
    uint8_t stencil_mask, stencil;
} Clear;

/* Clears every layer of the target. */
void renderer_clear(Renderer *renderer, const Target *target, const Clear *clear);

/* Hazards: before touching the bytes of a Storage or Image, finish the recorded work that conflicts. */

typedef enum Access { ACCESS_READ = 1, ACCESS_WRITE = 2 } Access;

/* How recorded work uses the storage. Where it only reads, a writer can move to a copy instead of waiting. */
unsigned renderer_pending_access(const Renderer *renderer, const Storage *storage);
/* The same for some of its bytes. It may say too much, never too little. */
unsigned renderer_pending_access_to(Renderer *renderer, const Storage *storage, size_t offset, size_t size);
void renderer_sync_storage(Renderer *renderer, const Storage *storage, Access access);

/* The same for an image, and also writes out its lazy clears. The functions of transfer.h do this themselves. */
void renderer_sync_image(Renderer *renderer, Image *image, Access access);
