/* A GL context. Every file of this layer includes this header.
 *
 * To add an entry point, define its function anywhere under src/gl: glTexImage2D is gl_tex_image_2d(Context *ctx,
 * ...). The generator finds it, and gl/generated/calls.h declares it. Families of calls that share one function, and
 * extensions, are listed in entry_points.txt. */
#pragma once

#include "base/cpu.h"
#include "base/lock.h"
#include "gl/api.h"
#include "gl/buffer.h"
#include "gl/debug.h"
#include "gl/draw.h"
#include "gl/feedback.h"
#include "gl/fixed_state.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/generated/calls.h"
#include "gl/legacy/hooks.h"
#include "gl/limits.h"
#include "gl/object.h"
#include "gl/observe.h"
#include "gl/program.h"
#include "gl/query.h"
#include "gl/state.h"
#include "gl/texture/texture.h"
#include "gl/vertex_array.h"

/* Which parts of the derived draw state are stale. */
typedef enum Dirty {
    DIRTY_UNIFORMS = 1 << 0, /* the values of the current program's uniforms */
    DIRTY_ARRAYS = 1 << 1,   /* the vertex array, its buffers, or a current attribute */
    DIRTY_TEXTURES = 1 << 2, /* any texture or sampler, or its binding */
    DIRTY_BLOCKS = 1 << 3,   /* uniform buffers */
    DIRTY_RASTER = 1 << 4,   /* what goes into RasterState */
    DIRTY_FRAGMENT = 1 << 5, /* what goes into FragmentState and FragmentConstants */
    DIRTY_TARGET = 1 << 6,   /* the draw framebuffer, its draw buffers, or any image that may be attached to it */
    DIRTY_PROGRAM = 1 << 7,
    DIRTY_RULES = 1 << 8, /* whatever else decides if and how a draw may go ahead: feedback, queries, conditions */
    /* These belong to the compatibility profile. */
    DIRTY_VARIANT = 1 << 9, /* what generated shaders depend on */
    DIRTY_MATRICES = 1 << 10,
    DIRTY_LIGHTS = 1 << 11,
    DIRTY_MATERIAL = 1 << 12,
    DIRTY_EFFECTS = 1 << 13, /* the numbers of fog, clip planes and texture units */
    DIRTY_ALL = (1 << 14) - 1
} Dirty;

/* The objects that contexts share. */
typedef struct ShareGroup {
    NameTable buffers, textures, samplers, renderbuffers;
    NameTable programs; /* and shaders */
    NameTable syncs, lists;
    Lock lock;
    Context *members; /* a list, through `next_member` */
    const Context *last_caller;
} ShareGroup;

bool share_group_create(Context *ctx); /* false if memory ran out */
void share_group_join(Context *ctx, Context *other);
void share_group_leave(Context *ctx);

/* Carries out what every member has recorded. */
void share_group_finish(Context *ctx);

struct Context {
    /* For gl/call.h. */
    uint32_t gate, lock_depth;
    _Atomic Call call;
    atomic_bool shares, is_current;
    FloatMode callers_float_mode;

    unsigned dirty;

    Api api;
    int major, minor;
    GLbitfield flags;   /* GL_CONTEXT_FLAGS */
    bool robust_access; /* as it was asked for; every context has it */
    bool lost;
    GLenum reset_strategy, reset_status;
    ShareGroup *shared;
    Context *next_member;
    Renderer *renderer;
    uint64_t finishes;    /* how often context_finish() has run. While this stays the same, work may be waiting. */
    Explainer *explainer; /* NULL unless frames are being examined */
    Drawable *draw_drawable, *read_drawable; /* or NULL. */
    SurfaceImages surface_images[2];         /* the two drawables', as `framebuffers` last heard */
    bool has_had_drawable;
    GLenum error;
    char *extension_string, version_string[64], renderer_string[32];

    BufferBindings buffers;
    ViewState view;
    PrimitiveState primitive;
    MultisampleState multisample;
    DepthState depth;
    StencilState stencil;
    ColorState color;
    Hints hints;
    TextureState textures;
    FramebufferState framebuffers;
    PixelStore pixel_store;
    ArrayState arrays;
    ProgramState programs;
    FeedbackState feedback;
    QueryState queries;
    DrawPlan plan;
    DebugState debug;
    LegacyState legacy;
};

static inline bool is_es(const Context *ctx)
{
    return ctx->api & API_ES;
}

/* Raises an error. The message names the rule that was broken; KHR_debug gets it after the name of the call. */
void context_error(Context *ctx, GLenum error, const char *format, ...) PRINTF_LIKE(3) __attribute__((cold));

/* Unless the condition holds, raises an error and returns: REQUIRE(ctx, condition, error, format, ...). */
#define REQUIRE(ctx, condition, ...) REQUIRE_OR(, ctx, condition, __VA_ARGS__)

/* The same in a function that returns something. */
#define REQUIRE_OR(result, ctx, condition, ...)                                                                        \
    do {                                                                                                               \
        if (UNLIKELY(!(condition))) {                                                                                  \
            context_error(ctx, __VA_ARGS__);                                                                           \
            return result;                                                                                             \
        }                                                                                                              \
    } while (0)

#define REQUIRE_MEMORY(ctx, condition) REQUIRE(ctx, condition, GL_OUT_OF_MEMORY, "memory ran out")
#define REQUIRE_MEMORY_OR(result, ctx, condition) REQUIRE_OR(result, ctx, condition, GL_OUT_OF_MEMORY, "memory ran out")

/* Stores state, and sets dirty bits only if it was different. */
static inline void state_update(Context *ctx, void *field, const void *value, size_t size, unsigned dirty)
{
    if (memcmp(field, value, size) != 0) {
        memcpy(field, value, size);
        ctx->dirty |= dirty;
    }
}

#define STATE_SET(ctx, field, value, dirty)                                                                            \
    state_update(ctx, &(field), &(__typeof__(field)){value}, sizeof(field), dirty)

/* Carries out the recorded work. */
void context_finish(Context *ctx);

/* Raises the errors of recorded work that has failed since the last time. */
void context_notice_failures(Context *ctx);

/* Asks the window system whether the drawables have been resized. */
void context_refresh_drawables(Context *ctx);
