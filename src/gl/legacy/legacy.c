/* The life of the compatibility profile's state, and the rows that have no better home. */
#include "gl/legacy/legacy.h"

#include <stdlib.h>

#include "gl/legacy/list.h"
#include "gl/legacy/vertex.h"

void legacy_init(Context *ctx)
{
    if (ctx->api != API_COMPAT)
        return;
    ctx->legacy.render = (RenderModeState){.mode = GL_RENDER, .feedback_type = GL_2D};
    ctx->legacy.list.geometry.is_kept = true;
    ctx->legacy.client_unit = GL_TEXTURE0;
    ctx->legacy.index.mask = UINT32_MAX;
    transform_init(ctx);
    lighting_init(ctx);
    texturing_init(ctx);
    rasterization_init(ctx);
    immediate_init(ctx);
    raster_position_init(ctx);
    pixel_transfer_init(ctx);
    evaluators_init(ctx);
}

void legacy_free(Context *ctx)
{
    list_abandon(ctx);
    attrib_stacks_free(ctx);
    evaluators_free(ctx);
    transform_free(ctx);
    batch_free(&ctx->legacy.batch);
    renderer_destroy(ctx->legacy.side_renderer);
    variants_free(ctx->legacy.variants);
    storage_release(ctx->legacy.list.geometry.storage);
    free(ctx->legacy.accumulation.pixels);
}

void gl_clear_index(Context *ctx, GLfloat c)
{
    ctx->legacy.index.clear = c;
}

void gl_index_mask(Context *ctx, GLuint mask)
{
    ctx->legacy.index.mask = mask;
}

static const StateRow rows[] = {
    {GL_RGBA_MODE, CONSTANT(API_COMPAT, GL_TRUE)},
    {GL_INDEX_MODE, CONSTANT(API_COMPAT, GL_FALSE)},
    {GL_INDEX_BITS, CONSTANT(API_COMPAT, 0)},
    {GL_AUX_BUFFERS, CONSTANT(API_COMPAT, 0)},
    {GL_INDEX_LOGIC_OP, LEGACY_SWITCH(index.logic_op, GL_COLOR_BUFFER_BIT, 0)},
    {GL_INDEX_CLEAR_VALUE, LEGACY(STATE_FLOAT, 1, index.clear), .groups = GL_COLOR_BUFFER_BIT},
    {GL_INDEX_WRITEMASK, LEGACY(STATE_UINT, 1, index.mask), .groups = GL_COLOR_BUFFER_BIT},
};

STATE_TABLE(legacy_state_table, rows);
