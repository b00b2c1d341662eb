/* Telling src/explain what a context does. Call these only while `ctx->explainer` is set. */
#pragma once

#include "explain/explain.h"
#include "gl/texture/texture.h"

struct Executable;

void observe_init(Context *ctx); /* sets it, on a debug context or if the environment asks */

#define OBSERVE(ctx, event, ...) (UNLIKELY((ctx)->explainer) ? observe_##event(ctx, __VA_ARGS__) : (void)0)

void observe_draw(Context *ctx, const DrawCall *call);      /* and hands it to the renderer */
void observe_idle_draw(Context *ctx, const DrawCall *call); /* one that has no program, or no vertices */
void observe_clear(Context *ctx, const Target *target, const Clear *clear, GLbitfield buffers);
void observe_frame_end(Context *ctx, ImageSlice picture, const char *cause);
void observe_upload(Context *ctx, Upload upload);
void observe_lookup(Context *ctx, GLuint program, const char *name, const GlslUniform *uniform);
void observe_uniform_write(Context *ctx, GLint location);
void observe_failure(Context *ctx, GLuint name, const char *log, bool was_used);
