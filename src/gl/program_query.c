/* What can be asked of a program and its inputs and outputs (GL 3.3 section 6.1.10), under the names of
 * ARB_shader_objects too. Uniforms are in uniform_query.c. */
#include "gl/context.h"
#include "gl/strings.h"

static const Executable *interface_of(const ProgramObject *program)
{
    static GlslProgram nothing_linked;
    static const Executable nothing = {.linked = &nothing_linked};
    return program->executable ? program->executable : &nothing;
}

const Executable *require_interface(Context *ctx, GLuint name)
{
    const ProgramObject *program = require_program(ctx, name);
    return program ? interface_of(program) : NULL;
}

static GLint longest_name(const GlslProgram *linked, GLenum query)
{
    GLint longest = 0;
    for (uint32_t i = 0; query == GL_ACTIVE_ATTRIBUTE_MAX_LENGTH && i < linked->attribute_count; i++)
        longest = MAX(longest, name_size(linked->attributes[i].name, false));
    for (uint32_t i = 0; query == GL_ACTIVE_UNIFORM_MAX_LENGTH && i < linked->uniform_count; i++)
        longest = MAX(longest, name_size(linked->uniforms[i].name, linked->uniforms[i].is_array));
    for (uint32_t i = 0; query == GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH && i < linked->block_count; i++)
        longest = MAX(longest, name_size(linked->blocks[i].name, false));
    for (uint32_t i = 0; query == GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH && i < linked->feedback_varying_count; i++)
        longest = MAX(longest, name_size(linked->feedback_varyings[i].name, false));
    return longest;
}

enum { NO_ANSWER = -1 };

static GLint64 geometry_parameter(Context *ctx, const GlslProgram *linked, GLenum name)
{
    const Shader *shader = linked->stages[STAGE_GEOMETRY].shader;
    REQUIRE_OR(NO_ANSWER, ctx, !is_es(ctx), GL_INVALID_ENUM, "OpenGL ES 3.0 has no geometry shaders");
    REQUIRE_OR(NO_ANSWER, ctx, shader, GL_INVALID_OPERATION, "the program has no linked geometry shader");
    if (name == GL_GEOMETRY_VERTICES_OUT)
        return shader_info(shader)->max_vertices;
    return name == GL_GEOMETRY_INPUT_TYPE ? linked->geometry_input : shader_info(shader)->output_topology;
}

static GLint64 program_parameter(Context *ctx, const ProgramObject *program, GLenum name)
{
    const GlslProgram *linked = interface_of(program)->linked;
    switch (name) {
    case GL_DELETE_STATUS: return program->header.delete_pending;
    case GL_LINK_STATUS: return linked->linked;
    case GL_VALIDATE_STATUS: return program->validated;
    case GL_INFO_LOG_LENGTH: return log_size(program->log);
    case GL_ATTACHED_SHADERS: return program->shader_count;
    case GL_ACTIVE_ATTRIBUTES: return linked->attribute_count;
    case GL_ACTIVE_UNIFORMS: return linked->uniform_count;
    case GL_ACTIVE_UNIFORM_BLOCKS: return linked->block_count;
    case GL_TRANSFORM_FEEDBACK_VARYINGS: return linked->feedback_varying_count;
    case GL_TRANSFORM_FEEDBACK_BUFFER_MODE: return program->settings.feedback_mode;
    case GL_PROGRAM_BINARY_RETRIEVABLE_HINT: return program->binary_retrievable;
    case GL_PROGRAM_BINARY_LENGTH: return 0;
    case GL_ACTIVE_ATTRIBUTE_MAX_LENGTH:
    case GL_ACTIVE_UNIFORM_MAX_LENGTH:
    case GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH:
    case GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH: return longest_name(linked, name);
    case GL_GEOMETRY_VERTICES_OUT:
    case GL_GEOMETRY_INPUT_TYPE:
    case GL_GEOMETRY_OUTPUT_TYPE: return geometry_parameter(ctx, linked, name);
    default:
        context_error(ctx, GL_INVALID_ENUM, "%s is not a parameter of a program", enum_name(name));
        return NO_ANSWER;
    }
}

void gl_get_programiv(Context *ctx, GLuint program, GLenum pname, GLint *params)
{
    const ProgramObject *object = require_program(ctx, program);
    GLint64 answer = object ? program_parameter(ctx, object, pname) : NO_ANSWER;
    if (answer != NO_ANSWER)
        state_return(answer, GL_INT, params);
}

void gl_get_program_info_log(Context *ctx, GLuint program, GLsizei bufSize, GLsizei *length, GLchar *infoLog)
{
    const ProgramObject *object = require_program(ctx, program);
    if (object)
        return_string(ctx, object->log, bufSize, length, infoLog);
}

void gl_get_attached_shaders(Context *ctx, GLuint program, GLsizei maxCount, GLsizei *count, GLuint *shaders)
{
    REQUIRE(ctx, maxCount >= 0, GL_INVALID_VALUE, "the count is negative");
    const ProgramObject *object = require_program(ctx, program);
    if (!object)
        return;
    uint32_t returned = MIN(object->shader_count, (uint32_t)maxCount);
    state_convert(STATE_NAME, (const void *)object->shaders, returned, GL_UNSIGNED_INT, shaders);
    state_return(returned, GL_INT, count);
}

void return_active(Context *ctx, const GlslVariable *variable, const char *suffix, ActiveOutputs to)
{
    return_joined(ctx, variable->name, suffix, to.room, to.length, to.name);
    if (to.room >= 0) {
        state_return(variable->size, GL_INT, to.size);
        state_return(variable->type.gl_type, GL_UNSIGNED_INT, to.type);
    }
}

void gl_get_active_attrib(Context *ctx, GLuint program, GLuint index, GLsizei bufSize, GLsizei *length, GLint *size,
                          GLenum *type, GLchar *name)
{
    const Executable *executable = require_interface(ctx, program);
    if (!executable)
        return;
    REQUIRE(ctx, index < executable->linked->attribute_count, GL_INVALID_VALUE, "there is no active attribute %u",
            index);
    return_active(ctx, &executable->linked->attributes[index], "", (ActiveOutputs){bufSize, length, size, type, name});
}

void gl_get_transform_feedback_varying(Context *ctx, GLuint program, GLuint index, GLsizei bufSize, GLsizei *length,
                                       GLsizei *size, GLenum *type, GLchar *name)
{
    const Executable *executable = require_interface(ctx, program);
    if (!executable)
        return;
    REQUIRE(ctx, index < executable->linked->feedback_varying_count, GL_INVALID_VALUE,
            "there is no captured varying %u", index);
    return_active(ctx, &executable->linked->feedback_varyings[index], "",
                  (ActiveOutputs){bufSize, length, size, type, name});
}

/* The element that a name picks out, whose location and index are -1 if there is none. */
static GlslVariable find_element(const GlslVariable *variables, uint32_t count, const char *name)
{
    ElementName wanted = element_name(name ? name : "");
    for (uint32_t i = 0; i < count; i++) {
        GlslVariable found = variables[i];
        if (!found.built_in && found.location >= 0 &&
            names_element_of(wanted, found.name, found.is_array, found.size)) {
            found.location += (int32_t)wanted.element * found.type.columns;
            return found;
        }
    }
    return (GlslVariable){.location = -1, .index = UINT32_MAX};
}

GLint gl_get_attrib_location(Context *ctx, GLuint program, const GLchar *name)
{
    const Executable *executable = require_linked(ctx, program);
    if (!executable)
        return -1;
    return find_element(executable->linked->attributes, executable->linked->attribute_count, name).location;
}

static GlslVariable find_output(Context *ctx, GLuint program, const GLchar *name)
{
    const Executable *executable = require_linked(ctx, program);
    if (!executable)
        return find_element(NULL, 0, name);
    return find_element(executable->linked->outputs, executable->linked->output_count, name);
}

GLint gl_get_frag_data_location(Context *ctx, GLuint program, const GLchar *name)
{
    return find_output(ctx, program, name).location;
}

GLint gl_get_frag_data_index(Context *ctx, GLuint program, const GLchar *name)
{
    return (GLint)find_output(ctx, program, name).index;
}

/* ARB_shader_objects has one call where the core has one for shaders and one for programs. */

void gl_delete_object_arb(Context *ctx, GLhandleARB obj)
{
    (gl_is_shader(ctx, obj) ? gl_delete_shader : gl_delete_program)(ctx, obj);
}

void gl_get_info_log_arb(Context *ctx, GLhandleARB obj, GLsizei maxLength, GLsizei *length, GLcharARB *infoLog)
{
    (gl_is_shader(ctx, obj) ? gl_get_shader_info_log : gl_get_program_info_log)(ctx, obj, maxLength, length, infoLog);
}

void gl_get_object_parameteriv_arb(Context *ctx, GLhandleARB obj, GLenum pname, GLint *params)
{
    if (pname != GL_OBJECT_TYPE_ARB)
        (gl_is_shader(ctx, obj) ? gl_get_shaderiv : gl_get_programiv)(ctx, obj, pname, params);
    else if (gl_is_shader(ctx, obj))
        state_return(GL_SHADER_OBJECT_ARB, GL_INT, params);
    else if (require_program(ctx, obj))
        state_return(GL_PROGRAM_OBJECT_ARB, GL_INT, params);
}

void gl_get_object_parameterfv_arb(Context *ctx, GLhandleARB obj, GLenum pname, GLfloat *params)
{
    GLint answer = NO_ANSWER;
    gl_get_object_parameteriv_arb(ctx, obj, pname, &answer);
    if (answer != NO_ANSWER)
        state_return(answer, GL_FLOAT, params);
}

GLhandleARB gl_get_handle_arb(Context *ctx, GLenum pname)
{
    REQUIRE_OR(0, ctx, pname == GL_PROGRAM_OBJECT_ARB, GL_INVALID_ENUM, "only GL_PROGRAM_OBJECT_ARB has a handle");
    return object_name(ctx->programs.current);
}
