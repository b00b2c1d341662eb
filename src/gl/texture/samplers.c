/* Sampler objects. Unlike other objects, they exist as soon as they are named. */
#include "gl/texture/parameters.h"

void gl_gen_samplers(Context *ctx, GLsizei count, GLuint *samplers)
{
    REQUIRE(ctx, count >= 0, GL_INVALID_VALUE, "the count is negative");
    for (GLsizei i = 0; samplers && i < count; i++) {
        Sampler *sampler = names_create_next(&ctx->shared->samplers, sizeof *sampler, NULL);
        samplers[i] = object_name(sampler);
        REQUIRE_MEMORY(ctx, sampler);
        sampler->parameters = texture_parameters_default(ctx, TEXTURE_2D).sampler;
    }
}

GLboolean gl_is_sampler(Context *ctx, GLuint sampler)
{
    return names_find(&ctx->shared->samplers, sampler) != NULL;
}

void gl_bind_sampler(Context *ctx, GLuint unit, GLuint sampler)
{
    REQUIRE(ctx, unit < MAX_TEXTURE_UNITS, GL_INVALID_VALUE, "there are only %d texture units", MAX_TEXTURE_UNITS);
    Sampler *object = names_find(&ctx->shared->samplers, sampler);
    REQUIRE(ctx, object || !sampler, GL_INVALID_OPERATION, "%u is not a sampler", sampler);
    OBJECT_BIND(ctx->textures.units[unit].sampler, object);
    ctx->dirty |= DIRTY_TEXTURES;
}

static void unbind_sampler(Context *ctx, Object *object)
{
    for (GLuint unit = 0; unit < MAX_TEXTURE_UNITS; unit++)
        if (ctx->textures.units[unit].sampler == (Sampler *)object)
            gl_bind_sampler(ctx, unit, 0);
}

void gl_delete_samplers(Context *ctx, GLsizei count, const GLuint *samplers)
{
    names_delete(ctx, &ctx->shared->samplers, count, samplers, unbind_sampler);
}
