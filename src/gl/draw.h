/* Draws. The context's state is boiled down to a plan, part by part as dirty bits ask, so that a draw which changes
 * little costs little.
 *
 * Invariant: a part of the plan whose bit is clean is right, and the objects that it points into are alive. A part
 * that breaks a rule stays dirty, so every draw raises its error. */
#pragma once

#include "gl/program.h"
#include "gl/vertex_array.h"

/* Storage that is filled from front to back with copies of client memory, and replaced when it is full.
 * It doubles until a frame fits, and is then reused without touching new pages. */
typedef struct Stream {
    Storage *storage;
    size_t used;
    bool is_kept; /* its pieces outlive frames, so it stays small */
} Stream;

typedef struct DrawPlan {
    unsigned changes;         /* the DrawChange bits that the renderer has not been told */
    uint32_t modes;           /* a bit for each primitive mode that may be drawn */
    uint32_t client_arrays;   /* a bit for each attribute that has to be copied */
    bool renders;             /* false with no vertex shader, or when the condition says no */
    bool captures;            /* vertices go to selection or feedback instead */
    unsigned harmless;        /* the Dirty bits that leave the plan as it is */
    Executable *executable;   /* or NULL */
    Stream vertices, indices; /* for client memory */
    DrawState state;          /* its texture bindings hold references */
    uint8_t textures_held[STAGE_COUNT];
    Feedback feedback;
} DrawPlan;

void draw_plan_free(Context *ctx);

/* Brings the plan up to date, and checks that it allows a primitive mode. False after an error. */
bool require_mode(Context *ctx, GLenum mode);

/* Catches a forgotten dirty bit: a build with assertions derives a clean plan again, and asserts that nothing differs.
 * False after an error. */
#ifdef NDEBUG
#define draw_plan_confirm(ctx) true
#else
bool draw_plan_confirm(Context *ctx);
#endif

/* Brings only the plan's target up to date. False after an error. */
bool draw_plan_target(Context *ctx);

/* Room for `size` bytes, at `*offset` in the stream's storage. NULL if memory ran out. */
uint8_t *stream_take(Stream *stream, size_t size, uint32_t *offset);

/* Points the plan's client arrays at copies of the elements that the call reads. False if it reads none, or after an
 * error. */
bool client_arrays_copy(Context *ctx, const DrawCall *call);

/* For vertices that come from elsewhere than the vertex array: gives every attribute of an up-to-date plan its current
 * value, for the caller to replace, and then draws with it. */
void draw_plan_constant_arrays(Context *ctx);
void draw_submit(Context *ctx, const DrawCall *call);

/* 0 for a type that indices cannot have. */
static inline unsigned index_size_of(GLenum type)
{
    return type == GL_UNSIGNED_BYTE ? 1 : type == GL_UNSIGNED_SHORT ? 2 : type == GL_UNSIGNED_INT ? 4 : 0;
}

/* Every draw call is one of these. */
void draw_arrays(Context *ctx, GLenum mode, GLint first, GLsizei count, GLsizei instances);
void draw_elements(Context *ctx, GLenum mode, GLsizei count, GLenum type, const void *indices, GLsizei instances,
                   GLint base_vertex);
