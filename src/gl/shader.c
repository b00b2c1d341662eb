/* Shader objects (GL 3.3 section 2.11.1), and the lifetime that they have in common with programs. */
#include <stdlib.h>

#include "base/cpu.h"
#include "gl/context.h"
#include "gl/strings.h"

GlslApi glsl_api(const Context *ctx)
{
    return is_es(ctx) ? GLSL_API_ES : ctx->api == API_CORE ? GLSL_API_CORE : GLSL_API_COMPATIBILITY;
}

void *glsl_object_create(Context *ctx, GLenum kind, size_t size, void (*destroy)(Object *))
{
    GlslObject *object = names_create_next(&ctx->shared->programs, size, destroy);
    REQUIRE_MEMORY_OR(NULL, ctx, object);
    object->kind = kind;
    return object;
}

static void remove_if_unused(Context *ctx, GlslObject *object)
{
    if (!object->delete_pending || object->object.references > 1)
        return;
    ProgramObject *program = object->kind == GL_PROGRAM ? (ProgramObject *)object : NULL;
    while (program && program->shader_count)
        glsl_object_release(ctx, &program->shaders[--program->shader_count]->header);
    names_remove(&ctx->shared->programs, object->object.name);
}

void glsl_object_delete(Context *ctx, GlslObject *object)
{
    if (object) {
        object->delete_pending = true;
        remove_if_unused(ctx, object);
    }
}

void glsl_object_release(Context *ctx, GlslObject *object)
{
    if (object) {
        object->object.references--; /* the table still has its own */
        remove_if_unused(ctx, object);
    }
}

static void *require_kind(Context *ctx, GLuint name, GLenum kind)
{
    const char *wanted = kind == GL_SHADER ? "shader" : "program", *other = kind == GL_SHADER ? "program" : "shader";
    GlslObject *object = names_find(&ctx->shared->programs, name);
    REQUIRE_OR(NULL, ctx, object, GL_INVALID_VALUE, "there is no %s named %u", wanted, name);
    REQUIRE_OR(NULL, ctx, object->kind == kind, GL_INVALID_OPERATION, "%u is a %s, not a %s", name, other, wanted);
    return object;
}

ShaderObject *require_shader(Context *ctx, GLuint name)
{
    return require_kind(ctx, name, GL_SHADER);
}

ProgramObject *require_program(Context *ctx, GLuint name)
{
    return require_kind(ctx, name, GL_PROGRAM);
}

static bool is_kind(const Context *ctx, GLuint name, GLenum kind)
{
    const GlslObject *object = names_find(&ctx->shared->programs, name);
    return object && object->kind == kind;
}

GLboolean gl_is_shader(Context *ctx, GLuint shader)
{
    return is_kind(ctx, shader, GL_SHADER);
}

GLboolean gl_is_program(Context *ctx, GLuint program)
{
    return is_kind(ctx, program, GL_PROGRAM);
}

static void destroy_shader(Object *object)
{
    ShaderObject *shader = (ShaderObject *)object;
    free(shader->source);
    glsl_unit_release(shader->unit);
}

GLuint gl_create_shader(Context *ctx, GLenum type)
{
    REQUIRE_OR(0, ctx,
               type == GL_VERTEX_SHADER || type == GL_FRAGMENT_SHADER || (type == GL_GEOMETRY_SHADER && !is_es(ctx)),
               GL_INVALID_ENUM, "%s is not a type of shader in this API", enum_name(type));
    ShaderObject *shader = glsl_object_create(ctx, GL_SHADER, sizeof *shader, destroy_shader);
    if (shader) {
        shader->type = type;
        shader->stage = type == GL_VERTEX_SHADER     ? STAGE_VERTEX
                        : type == GL_FRAGMENT_SHADER ? STAGE_FRAGMENT
                                                     : STAGE_GEOMETRY;
    }
    return object_name(shader);
}

void gl_delete_shader(Context *ctx, GLuint shader)
{
    if (shader)
        glsl_object_delete(ctx, (GlslObject *)require_shader(ctx, shader));
}

/* A piece ends at its terminator even if its length goes on, as when a program counts the terminator. */
static size_t piece_length(const GLchar *const *pieces, const GLint *lengths, GLsizei index)
{
    return lengths && lengths[index] >= 0 ? strnlen(pieces[index], lengths[index]) : strlen(pieces[index]);
}

void gl_shader_source(Context *ctx, GLuint shader, GLsizei count, const GLchar *const *string, const GLint *length)
{
    ShaderObject *object = require_shader(ctx, shader);
    if (!object)
        return;
    REQUIRE(ctx, count >= 0, GL_INVALID_VALUE, "the count is negative");
    size_t size = 1;
    for (GLsizei i = 0; i < count; i++) {
        REQUIRE(ctx, string && string[i], GL_INVALID_VALUE, "string %d is NULL", i);
        size += piece_length(string, length, i);
    }
    char *source = size <= INT32_MAX ? malloc(size) : NULL, *end = source;
    REQUIRE_MEMORY(ctx, source);
    for (GLsizei i = 0; i < count; i++)
        end = mempcpy(end, string[i], piece_length(string, length, i));
    *end = '\0';
    free(object->source);
    object->source = source;
}

void gl_compile_shader(Context *ctx, GLuint shader)
{
    ShaderObject *object = require_shader(ctx, shader);
    if (!object)
        return;
    const char *source = object->source ? object->source : "";
    glsl_unit_release(object->unit);
    FloatMode callers = float_mode_enter();
    object->unit = glsl_compile(object->stage, glsl_api(ctx), source, strlen(source));
    float_mode_leave(callers);
    REQUIRE_MEMORY(ctx, object->unit);
    if (ctx->explainer)
        glsl_unit_keep_source(object->unit, source);
    if (!glsl_unit_compiled(object->unit))
        debug_report_log(ctx, shader, glsl_unit_log(object->unit));
}

static const char *shader_log(const ShaderObject *shader)
{
    return shader->unit ? glsl_unit_log(shader->unit) : "";
}

void gl_get_shaderiv(Context *ctx, GLuint shader, GLenum pname, GLint *params)
{
    const ShaderObject *object = require_shader(ctx, shader);
    if (!object)
        return;
    switch (pname) {
    case GL_SHADER_TYPE: state_return(object->type, GL_INT, params); break;
    case GL_DELETE_STATUS: state_return(object->header.delete_pending, GL_INT, params); break;
    case GL_COMPILE_STATUS: state_return(object->unit && glsl_unit_compiled(object->unit), GL_INT, params); break;
    case GL_INFO_LOG_LENGTH: state_return(log_size(shader_log(object)), GL_INT, params); break;
    case GL_SHADER_SOURCE_LENGTH:
        state_return(object->source ? name_size(object->source, false) : 0, GL_INT, params);
        break;
    default: context_error(ctx, GL_INVALID_ENUM, "%s is not a parameter of a shader", enum_name(pname));
    }
}

void gl_get_shader_info_log(Context *ctx, GLuint shader, GLsizei bufSize, GLsizei *length, GLchar *infoLog)
{
    const ShaderObject *object = require_shader(ctx, shader);
    if (object)
        return_string(ctx, shader_log(object), bufSize, length, infoLog);
}

void gl_get_shader_source(Context *ctx, GLuint shader, GLsizei bufSize, GLsizei *length, GLchar *source)
{
    const ShaderObject *object = require_shader(ctx, shader);
    if (object)
        return_string(ctx, object->source, bufSize, length, source);
}

/* Every precision is 32 bits. */
void gl_get_shader_precision_format(Context *ctx, GLenum shadertype, GLenum precisiontype, GLint *range,
                                    GLint *precision)
{
    REQUIRE(ctx, shadertype == GL_VERTEX_SHADER || shadertype == GL_FRAGMENT_SHADER, GL_INVALID_ENUM,
            "only vertex and fragment shaders have precisions");
    REQUIRE(ctx, precisiontype >= GL_LOW_FLOAT && precisiontype <= GL_HIGH_INT, GL_INVALID_ENUM,
            "%s is not a precision", enum_name(precisiontype));
    static const GLint of_floats[] = {127, 127, 23}, of_integers[] = {31, 30, 0};
    const GLint *format = precisiontype <= GL_HIGH_FLOAT ? of_floats : of_integers;
    state_convert(STATE_INT, format, 2, GL_INT, range);
    state_return(format[2], GL_INT, precision);
}

/* The compiler keeps nothing between compiles. */
void gl_release_shader_compiler(Context *ctx)
{
    (void)ctx;
}

void gl_shader_binary(Context *ctx, GLsizei count, const GLuint *shaders, GLenum binaryFormat, const void *binary,
                      GLsizei length)
{
    (void)shaders, (void)binaryFormat, (void)binary;
    REQUIRE(ctx, count >= 0 && length >= 0, GL_INVALID_VALUE, "the count or length is negative");
    context_error(ctx, GL_INVALID_ENUM, "GL_NUM_SHADER_BINARY_FORMATS is 0");
}
