/* What can be asked about a program's uniforms and uniform blocks, and the blocks' bindings. */
#include "gl/context.h"
#include "gl/strings.h"

GLint gl_get_uniform_location(Context *ctx, GLuint program, const GLchar *name)
{
    const Executable *executable = require_linked(ctx, program);
    if (!executable || !name)
        return -1;
    ElementName wanted = element_name(name);
    const GlslUniform *uniform = executable_find_uniform(executable, wanted);
    OBSERVE(ctx, lookup, program, name, uniform);
    return uniform && uniform->location >= 0 ? uniform->location + (GLint)wanted.element : -1;
}

void gl_get_uniform_indices(Context *ctx, GLuint program, GLsizei uniformCount, const GLchar *const *uniformNames,
                            GLuint *uniformIndices)
{
    REQUIRE(ctx, uniformCount >= 0, GL_INVALID_VALUE, "the count is negative");
    const Executable *executable = require_interface(ctx, program);
    for (GLsizei i = 0; executable && uniformNames && uniformIndices && i < uniformCount; i++) {
        ElementName wanted = element_name(uniformNames[i] ? uniformNames[i] : "");
        const GlslUniform *uniform = wanted.element ? NULL : executable_find_uniform(executable, wanted);
        uniformIndices[i] = uniform ? (GLuint)(uniform - executable->linked->uniforms) : GL_INVALID_INDEX;
    }
}

static const GlslUniform *require_uniform(Context *ctx, const Executable *executable, GLuint index)
{
    if (!executable)
        return NULL;
    REQUIRE_OR(NULL, ctx, index < executable->linked->uniform_count, GL_INVALID_VALUE, "there is no active uniform %u",
               index);
    return &executable->linked->uniforms[index];
}

void gl_get_active_uniform(Context *ctx, GLuint program, GLuint index, GLsizei bufSize, GLsizei *length, GLint *size,
                           GLenum *type, GLchar *name)
{
    const GlslUniform *uniform = require_uniform(ctx, require_interface(ctx, program), index);
    if (!uniform)
        return;
    GlslVariable variable = {.name = uniform->name, .type = uniform->type, .size = uniform->size};
    return_active(ctx, &variable, uniform->is_array ? "[0]" : "", (ActiveOutputs){bufSize, length, size, type, name});
}

static GLint uniform_parameter(const GlslUniform *uniform, GLenum name)
{
    bool in_block = uniform->block >= 0;
    switch (name) {
    case GL_UNIFORM_TYPE: return (GLint)uniform->type.gl_type;
    case GL_UNIFORM_SIZE: return (GLint)uniform->size;
    case GL_UNIFORM_NAME_LENGTH: return name_size(uniform->name, uniform->is_array);
    case GL_UNIFORM_BLOCK_INDEX: return uniform->block;
    case GL_UNIFORM_OFFSET: return in_block ? (GLint)uniform->offset : -1;
    case GL_UNIFORM_ARRAY_STRIDE: return in_block ? (GLint)uniform->array_stride : -1;
    case GL_UNIFORM_MATRIX_STRIDE: return in_block ? (GLint)uniform->matrix_stride : -1;
    default: return uniform->row_major && uniform->type.columns > 1;
    }
}

void gl_get_active_uniformsiv(Context *ctx, GLuint program, GLsizei uniformCount, const GLuint *uniformIndices,
                              GLenum pname, GLint *params)
{
    REQUIRE(ctx, uniformCount >= 0, GL_INVALID_VALUE, "the count is negative");
    const Executable *executable = require_interface(ctx, program);
    if (!executable || !uniformIndices)
        return;
    for (GLsizei i = 0; i < uniformCount; i++)
        if (!require_uniform(ctx, executable, uniformIndices[i]))
            return;
    REQUIRE(ctx, pname >= GL_UNIFORM_TYPE && pname <= GL_UNIFORM_IS_ROW_MAJOR, GL_INVALID_ENUM,
            "%s is not a parameter of a uniform", enum_name(pname));
    for (GLsizei i = 0; params && i < uniformCount; i++)
        params[i] = uniform_parameter(&executable->linked->uniforms[uniformIndices[i]], pname);
}

GLuint gl_get_uniform_block_index(Context *ctx, GLuint program, const GLchar *uniformBlockName)
{
    const Executable *executable = require_interface(ctx, program);
    if (!executable || !uniformBlockName)
        return GL_INVALID_INDEX;
    size_t length = strlen(uniformBlockName);
    for (uint32_t i = 0; i < executable->linked->block_count; i++) {
        const char *name = executable->linked->blocks[i].name;
        if (strncmp(name, uniformBlockName, length) == 0 && (!name[length] || strcmp(name + length, "[0]") == 0))
            return i;
    }
    return GL_INVALID_INDEX;
}

/* The program's executable, if it has the block. */
static const Executable *require_block(Context *ctx, GLuint program, GLuint index)
{
    const Executable *executable = require_interface(ctx, program);
    if (!executable)
        return NULL;
    REQUIRE_OR(NULL, ctx, index < executable->linked->block_count, GL_INVALID_VALUE,
               "there is no active uniform block %u", index);
    return executable;
}

void gl_get_active_uniform_block_name(Context *ctx, GLuint program, GLuint uniformBlockIndex, GLsizei bufSize,
                                      GLsizei *length, GLchar *uniformBlockName)
{
    const Executable *executable = require_block(ctx, program, uniformBlockIndex);
    if (executable)
        return_string(ctx, executable->linked->blocks[uniformBlockIndex].name, bufSize, length, uniformBlockName);
}

void gl_get_active_uniform_blockiv(Context *ctx, GLuint program, GLuint uniformBlockIndex, GLenum pname, GLint *params)
{
    const Executable *executable = require_block(ctx, program, uniformBlockIndex);
    if (!executable)
        return;
    const GlslBlock *block = &executable->linked->blocks[uniformBlockIndex];
    switch (pname) {
    case GL_UNIFORM_BLOCK_BINDING: state_return(executable->block_bindings[uniformBlockIndex], GL_INT, params); break;
    case GL_UNIFORM_BLOCK_DATA_SIZE: state_return(block->size, GL_INT, params); break;
    case GL_UNIFORM_BLOCK_NAME_LENGTH: state_return(name_size(block->name, false), GL_INT, params); break;
    case GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS: state_return(block->uniform_count, GL_INT, params); break;
    case GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES:
        for (uint32_t i = 0; params && i < block->uniform_count; i++)
            params[i] = (GLint)(block->first_uniform + i);
        break;
    case GL_UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER:
    case GL_UNIFORM_BLOCK_REFERENCED_BY_GEOMETRY_SHADER:
    case GL_UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER: /* in the order of the stages */
        state_return(block->stages >> (pname - GL_UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER) & 1, GL_INT, params);
        break;
    default: context_error(ctx, GL_INVALID_ENUM, "%s is not a parameter of a uniform block", enum_name(pname));
    }
}

void gl_uniform_block_binding(Context *ctx, GLuint program, GLuint uniformBlockIndex, GLuint uniformBlockBinding)
{
    const Executable *executable = require_block(ctx, program, uniformBlockIndex);
    if (!executable)
        return;
    REQUIRE(ctx, uniformBlockBinding < MAX_UNIFORM_BUFFER_BINDINGS, GL_INVALID_VALUE,
            "the binding is not below GL_MAX_UNIFORM_BUFFER_BINDINGS");
    STATE_SET(ctx, executable->block_bindings[uniformBlockIndex], uniformBlockBinding, DIRTY_BLOCKS);
}
