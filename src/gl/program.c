/* Program objects (GL 3.3 section 2.11.2): what goes into them, linking, and use. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "gl/context.h"

static void destroy_program(Object *object)
{
    ProgramObject *program = (ProgramObject *)object;
    for (uint32_t i = 0; i < program->shader_count; i++)
        object_release(program->shaders[i]);
    free((void *)program->shaders);
    link_settings_free(&program->settings);
    object_release(program->executable);
    free(program->log);
}

GLuint gl_create_program(Context *ctx)
{
    ProgramObject *program = glsl_object_create(ctx, GL_PROGRAM, sizeof *program, destroy_program);
    if (program)
        program->settings.feedback_mode = GL_INTERLEAVED_ATTRIBS;
    return object_name(program);
}

void gl_delete_program(Context *ctx, GLuint program)
{
    if (program)
        glsl_object_delete(ctx, (GlslObject *)require_program(ctx, program));
}

void gl_attach_shader(Context *ctx, GLuint program, GLuint shader)
{
    ProgramObject *object = require_program(ctx, program);
    ShaderObject *attached = object ? require_shader(ctx, shader) : NULL;
    if (!attached)
        return;
    for (uint32_t i = 0; i < object->shader_count; i++) {
        REQUIRE(ctx, object->shaders[i] != attached, GL_INVALID_OPERATION, "shader %u is attached already", shader);
        REQUIRE(ctx, !is_es(ctx) || object->shaders[i]->type != attached->type, GL_INVALID_OPERATION,
                "OpenGL ES allows one shader of each type");
    }
    ShaderObject **shaders =
        (ShaderObject **)reallocarray((void *)object->shaders, object->shader_count + 1, sizeof *shaders);
    REQUIRE_MEMORY(ctx, shaders);
    object->shaders = shaders;
    shaders[object->shader_count++] = object_retain(attached);
}

void gl_detach_shader(Context *ctx, GLuint program, GLuint shader)
{
    ProgramObject *object = require_program(ctx, program);
    ShaderObject *detached = object ? require_shader(ctx, shader) : NULL;
    if (!detached)
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < object->shader_count; i++)
        if (object->shaders[i] != detached)
            object->shaders[kept++] = object->shaders[i];
    REQUIRE(ctx, kept < object->shader_count, GL_INVALID_OPERATION, "shader %u is not attached", shader);
    object->shader_count = kept;
    glsl_object_release(ctx, &detached->header);
}

static void bind_name(Context *ctx, BindingList *list, GlslBinding binding)
{
    REQUIRE(ctx, binding.name, GL_INVALID_VALUE, "the name is NULL");
    REQUIRE(ctx, strncmp(binding.name, "gl_", 3) != 0, GL_INVALID_OPERATION, "names that begin with gl_ are reserved");
    for (GlslBinding *old = list->items; old && old < list->items + list->count; old++) {
        if (strcmp(old->name, binding.name) == 0) {
            *old = (GlslBinding){old->name, binding.location, binding.index};
            return;
        }
    }
    REQUIRE_MEMORY(ctx, bindings_append(list, binding));
}

void gl_bind_attrib_location(Context *ctx, GLuint program, GLuint index, const GLchar *name)
{
    REQUIRE_ATTRIBUTE(ctx, index);
    ProgramObject *object = require_program(ctx, program);
    if (object)
        bind_name(ctx, &object->settings.attributes, (GlslBinding){name, index, 0});
}

void gl_bind_frag_data_location_indexed(Context *ctx, GLuint program, GLuint colorNumber, GLuint index,
                                        const GLchar *name)
{
    REQUIRE(ctx, index <= 1, GL_INVALID_VALUE, "the index must be 0 or 1");
    GLuint limit = index ? GLSL_MAX_DUAL_SOURCE_DRAW_BUFFERS : MAX_COLOR_TARGETS;
    REQUIRE(ctx, colorNumber < limit, GL_INVALID_VALUE, "the colour number must be below %u", limit);
    ProgramObject *object = require_program(ctx, program);
    if (object)
        bind_name(ctx, &object->settings.outputs, (GlslBinding){name, colorNumber, index});
}

void gl_transform_feedback_varyings(Context *ctx, GLuint program, GLsizei count, const GLchar *const *varyings,
                                    GLenum bufferMode)
{
    REQUIRE(ctx, bufferMode == GL_INTERLEAVED_ATTRIBS || bufferMode == GL_SEPARATE_ATTRIBS, GL_INVALID_ENUM,
            "%s is not a buffer mode", enum_name(bufferMode));
    REQUIRE(ctx, count >= 0, GL_INVALID_VALUE, "the count is negative");
    REQUIRE(ctx, bufferMode == GL_INTERLEAVED_ATTRIBS || count <= MAX_FEEDBACK_BUFFERS, GL_INVALID_VALUE,
            "at most %d varyings can be captured separately", MAX_FEEDBACK_BUFFERS);
    ProgramObject *object = require_program(ctx, program);
    if (!object)
        return;
    for (GLsizei i = 0; i < count; i++)
        REQUIRE(ctx, varyings && varyings[i], GL_INVALID_VALUE, "name %d is NULL", i);
    bindings_free(&object->settings.feedback);
    object->settings.feedback_mode = bufferMode;
    for (GLsizei i = 0; i < count; i++)
        REQUIRE_MEMORY(ctx, bindings_append(&object->settings.feedback, (GlslBinding){.name = varyings[i]}));
}

static PRINTF_LIKE(1) char *format_log(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *log;
    int length = vasprintf(&log, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : log;
}

static Executable *link_attached(Context *ctx, const ProgramObject *program, char **log)
{
    for (uint32_t i = 0; i < program->shader_count; i++) {
        const ShaderObject *shader = program->shaders[i];
        if (!shader->unit || !glsl_unit_compiled(shader->unit)) {
            *log = format_log("error: shader %u %s\n%s", object_name(shader),
                              shader->unit ? "did not compile:" : "has not been compiled",
                              shader->unit ? glsl_unit_log(shader->unit) : "");
            return NULL;
        }
    }
    GlslUnit **units = (GlslUnit **)calloc(program->shader_count + 1, sizeof *units);
    if (!units)
        return NULL;
    for (uint32_t i = 0; i < program->shader_count; i++)
        units[i] = program->shaders[i]->unit;
    Executable *executable =
        executable_link(ctx, units, program->shader_count, &program->settings, &(GlslVariant){0}, log);
    free((void *)units);
    return executable;
}

static void use_executable(Context *ctx, Executable *executable)
{
    if (ctx->programs.executable != executable)
        ctx->dirty |= DIRTY_PROGRAM;
    OBJECT_BIND(ctx->programs.executable, executable);
}

static void forget_link(ProgramObject *program)
{
    OBJECT_BIND(program->executable, NULL);
    free(program->log);
    program->log = NULL;
    program->validated = false;
}

void gl_link_program(Context *ctx, GLuint program)
{
    ProgramObject *object = require_program(ctx, program);
    if (!object)
        return;
    REQUIRE(ctx, !object->executable || !object->executable->feedback_users, GL_INVALID_OPERATION,
            "transform feedback is using program %u", program);
    forget_link(object);
    object->executable = link_attached(ctx, object, &object->log);
    REQUIRE_MEMORY(ctx, object->log);
    if (!object->executable)
        debug_report_log(ctx, program, object->log);
    else if (object == ctx->programs.current)
        use_executable(ctx, object->executable);
}

Executable *require_linked(Context *ctx, GLuint name)
{
    const ProgramObject *program = require_program(ctx, name);
    if (!program)
        return NULL;
    if (!program->executable)
        OBSERVE(ctx, failure, name, program->log, true);
    REQUIRE_OR(NULL, ctx, program->executable, GL_INVALID_OPERATION, "program %u has not been linked successfully",
               name);
    return program->executable;
}

void gl_use_program(Context *ctx, GLuint program)
{
    REQUIRE(ctx, !feedback_is_capturing(ctx->feedback.bound), GL_INVALID_OPERATION, "transform feedback is active");
    Executable *executable = program ? require_linked(ctx, program) : NULL;
    if (program && !executable)
        return;
    ProgramObject *last = ctx->programs.current;
    ctx->programs.current = object_retain(names_find(&ctx->shared->programs, program));
    glsl_object_release(ctx, (GlslObject *)last);
    use_executable(ctx, executable);
}

void programs_free(Context *ctx)
{
    glsl_object_release(ctx, (GlslObject *)ctx->programs.current);
    object_release(ctx->programs.executable);
}

void gl_validate_program(Context *ctx, GLuint program)
{
    ProgramObject *object = require_program(ctx, program);
    if (!object)
        return;
    int unit = object->executable ? executable_unit_in_conflict(object->executable) : -1;
    object->validated = object->executable && unit < 0;
    if (object->executable) { /* otherwise the linker's log still says why */
        free(object->log);
        object->log = unit < 0 ? NULL : format_log("error: samplers of different types use texture unit %d\n", unit);
    }
}

/* Binaries would save no time over compiling, so there are no formats of them, which ES 3.0 allows. */

void gl_program_parameteri(Context *ctx, GLuint program, GLenum pname, GLint value)
{
    ProgramObject *object = require_program(ctx, program);
    if (!object)
        return;
    REQUIRE(ctx, pname == GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_INVALID_ENUM, "%s cannot be set", enum_name(pname));
    REQUIRE(ctx, value == GL_FALSE || value == GL_TRUE, GL_INVALID_VALUE, "the value must be GL_FALSE or GL_TRUE");
    object->binary_retrievable = value;
}

void gl_get_program_binary(Context *ctx, GLuint program, GLsizei bufSize, GLsizei *length, GLenum *binaryFormat,
                           void *binary)
{
    (void)bufSize, (void)binaryFormat, (void)binary;
    state_return(0, GL_INT, length);
    if (require_linked(ctx, program))
        context_error(ctx, GL_INVALID_OPERATION, "GL_NUM_PROGRAM_BINARY_FORMATS is 0");
}

void gl_program_binary(Context *ctx, GLuint program, GLenum binaryFormat, const void *binary, GLsizei length)
{
    (void)binaryFormat, (void)binary, (void)length;
    ProgramObject *object = require_program(ctx, program);
    if (!object)
        return;
    forget_link(object);
    context_error(ctx, GL_INVALID_ENUM, "GL_NUM_PROGRAM_BINARY_FORMATS is 0");
}

static const StateRow rows[] = {
    {GL_CURRENT_PROGRAM, FIELD(STATE_NAME, 1, API_ANY, programs.current)},
    {GL_SHADER_COMPILER, CONSTANT(API_ANY, GL_TRUE)},
    {GL_NUM_SHADER_BINARY_FORMATS, CONSTANT(API_ANY, 0)},
    {GL_NUM_PROGRAM_BINARY_FORMATS, CONSTANT(API_ES, 0)},
    {GL_SHADER_BINARY_FORMATS, .type = STATE_CONSTANT, .count = 0, .apis = API_ANY},
    {GL_PROGRAM_BINARY_FORMATS, .type = STATE_CONSTANT, .count = 0, .apis = API_ES},
};

STATE_TABLE(program_state_table, rows);
