/* The compatibility profile, as the rest of the GL layer sees it.
 *
 * It is a layer over the core. Fixed function is GLSL that is generated for whichever stage a program lacks, blocks of
 * glBegin and glEnd become vertex arrays, and pixel rectangles become textured quads. */
#pragma once

#include "gl/draw.h"
#include "gl/generated/calls.h"
#include "gl/legacy/state.h"

void legacy_init(Context *ctx);
void legacy_free(Context *ctx);

/* While vertices wait in the batch, the context's gate has only this bit, which the calls that give vertices share. */
enum { GATE_VERTICES = 8 };

/* Prepares for any other call, by drawing the batch. False, with an error, between glBegin and glEnd. */
bool batch_admit(Context *ctx, Call call);

/* Parts of the draw plan. The first sets DIRTY_PROGRAM if another executable is needed. */
bool variant_plan(Context *ctx, DrawPlan *plan);
bool variant_plan_builtins(Context *ctx, DrawPlan *plan);
void legacy_amend_raster(const Context *ctx, RasterState *raster);
void legacy_amend_fragment(const Context *ctx, FragmentState *fragment, FragmentConstants *constants);
void variants_free(struct VariantCache *cache); /* accepts NULL */

/* Takes the place of a draw during selection and feedback. */
void render_mode_draw(Context *ctx, const DrawCall *call);

/* glVertexAttrib*. */
void vertex_command(Context *ctx, unsigned input, Vec4 value, GLenum type);

void accumulation_clear(Context *ctx);
