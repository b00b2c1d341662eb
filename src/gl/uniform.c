/* Setting and reading the default uniforms (GL 3.3 section 2.11.4). Draws copy the store, so it is written in place. */
#include "gl/context.h"

/* The slot of a location that takes `count` elements, or NULL: after an error, or for -1, which is ignored. */
ALWAYS_INLINE const UniformSlot *require_slot(Context *ctx, GLint location, GLsizei count, const void *values)
{
    const Executable *executable = ctx->programs.executable;
    REQUIRE_OR(NULL, ctx, executable, GL_INVALID_OPERATION, "no program is in use");
    REQUIRE_OR(NULL, ctx, count >= 0, GL_INVALID_VALUE, "the count is negative");
    if (UNLIKELY((GLuint)location >= executable->slot_count)) {
        REQUIRE_OR(NULL, ctx, location == -1, GL_INVALID_OPERATION, "the program in use has no location %d", location);
        OBSERVE(ctx, uniform_write, location);
        return NULL;
    }
    const UniformSlot *slot = &executable->slots[location];
    REQUIRE_OR(NULL, ctx, count <= 1 || slot->is_array, GL_INVALID_OPERATION,
               "the count is %d, and the uniform is not an array", count);
    REQUIRE_OR(NULL, ctx, values || !count, GL_INVALID_VALUE, "the pointer is NULL");
    return slot;
}

static __attribute__((cold)) void refuse_type(Context *ctx, GLint location)
{
    const GlslProgram *linked = ctx->programs.executable->linked;
    const GlslUniform *uniform = &linked->uniforms[linked->locations[location].uniform];
    context_error(ctx, GL_INVALID_OPERATION, "uniform %s is a %s, which this call cannot set", uniform->name,
                  enum_name(uniform->type.gl_type));
}

static void set_samplers(Context *ctx, uint32_t *to, const GLint *units, size_t count)
{
    for (size_t i = 0; i < count; i++)
        REQUIRE(ctx, (GLuint)units[i] < MAX_TEXTURE_UNITS, GL_INVALID_VALUE,
                "a sampler holds a texture unit, from 0 to %d, and %d is not one", MAX_TEXTURE_UNITS - 1, units[i]);
    state_update(ctx, to, units, count * sizeof *units, DIRTY_TEXTURES);
}

static void set_booleans(uint32_t *to, GLenum type, const void *values, size_t count)
{
    uint32_t significant = type == GL_FLOAT ? INT32_MAX : UINT32_MAX; /* -0.0 is false */
    memcpy(to, values, count * sizeof *to);
    for (size_t i = 0; i < count; i++)
        to[i] = (to[i] & significant) != 0;
}

void uniform_set(Context *ctx, GLint location, GLsizei count, unsigned rows, GLenum type, const void *values)
{
    const UniformSlot *slot = require_slot(ctx, location, count, values);
    if (!slot)
        return;
    GlslScalar scalar = type == GL_FLOAT ? GLSL_FLOAT : type == GL_INT ? GLSL_INT : GLSL_UINT;
    bool sets_samplers = slot->scalar == GLSL_SAMPLER && scalar == GLSL_INT;
    if (slot->rows != rows || slot->columns != 1 ||
        (slot->scalar != scalar && slot->scalar != GLSL_BOOL && !sets_samplers)) {
        refuse_type(ctx, location);
        return;
    }
    uint32_t *to = (uint32_t *)(ctx->programs.executable->store + slot->offset);
    size_t words = MIN((uint32_t)count, slot->elements) * rows;
    if (!words)
        return;
    if (sets_samplers) {
        set_samplers(ctx, to, values, words);
        return;
    }
    ctx->dirty |= DIRTY_UNIFORMS;
    if (slot->scalar == GLSL_BOOL)
        set_booleans(to, type, values, words);
    else
        memcpy(to, values, words * sizeof *to);
}

void uniform_set_matrix(Context *ctx, GLint location, GLsizei count, unsigned columns, unsigned rows, bool transpose,
                        const float *values)
{
    const UniformSlot *slot = require_slot(ctx, location, count, values);
    if (!slot)
        return;
    if (slot->rows != rows || slot->columns != columns) {
        refuse_type(ctx, location);
        return;
    }
    OBSERVE(ctx, uniform_write, location);
    float *to = (float *)(ctx->programs.executable->store + slot->offset);
    size_t size = columns * rows, words = MIN((uint32_t)count, slot->elements) * size;
    ctx->dirty |= DIRTY_UNIFORMS;
    if (!transpose && words)
        memcpy(to, values, words * sizeof *to);
    for (size_t first = 0; transpose && first < words; first += size)
        for (unsigned column = 0; column < columns; column++)
            for (unsigned row = 0; row < rows; row++)
                to[first + column * rows + row] = values[first + row * columns + column];
}

void uniform_get(Context *ctx, GLuint program, GLint location, GLenum type, GLsizei room, void *values)
{
    const Executable *executable = require_linked(ctx, program);
    if (!executable)
        return;
    REQUIRE(ctx, (GLuint)location < executable->slot_count, GL_INVALID_OPERATION, "program %u has no location %d",
            program, location);
    const UniformSlot *slot = &executable->slots[location];
    unsigned count = slot->columns * slot->rows;
    uint32_t words[16];
    REQUIRE(ctx, room >= (GLsizei)(count * sizeof *words), GL_INVALID_OPERATION, "the uniform needs more than %d bytes",
            room);
    if (slot->scalar == GLSL_BOOL)
        set_booleans(words, GL_INT, executable->store + slot->offset, count);
    else
        memcpy(words, executable->store + slot->offset, count * sizeof *words);
    StateType from = slot->scalar == GLSL_FLOAT ? STATE_FLOAT : slot->scalar == GLSL_UINT ? STATE_UINT : STATE_INT;
    state_convert(from, words, count, type, values);
}
