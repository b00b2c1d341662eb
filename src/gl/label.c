/* KHR_debug's labels on objects. */
#include <stdlib.h>

#include "gl/context.h"
#include "gl/strings.h"

static NameTable *table_of(Context *ctx, GLenum identifier)
{
    switch (identifier) {
    case GL_BUFFER: return &ctx->shared->buffers;
    case GL_SHADER:
    case GL_PROGRAM: return &ctx->shared->programs;
    case GL_TEXTURE: return &ctx->shared->textures;
    case GL_SAMPLER: return &ctx->shared->samplers;
    case GL_RENDERBUFFER: return &ctx->shared->renderbuffers;
    case GL_DISPLAY_LIST: return ctx->api == API_COMPAT ? &ctx->shared->lists : NULL;
    case GL_FRAMEBUFFER: return &ctx->framebuffers.names;
    case GL_VERTEX_ARRAY: return &ctx->arrays.names;
    case GL_QUERY: return &ctx->queries.names;
    case GL_TRANSFORM_FEEDBACK: return &ctx->feedback.names;
    default: return NULL;
    }
}

static Object *find_labelled(Context *ctx, GLenum identifier, GLuint name)
{
    NameTable *table = table_of(ctx, identifier);
    REQUIRE_OR(NULL, ctx, table, GL_INVALID_ENUM, "%s is not a kind of object", enum_name(identifier));
    Object *object = names_find(table, name);
    bool found = object && (table != &ctx->shared->programs || ((GlslObject *)object)->kind == identifier);
    REQUIRE_OR(NULL, ctx, found, GL_INVALID_VALUE, "there is no %s named %u", enum_name(identifier), name);
    return object;
}

static void set_label(Context *ctx, Object *object, GLsizei length, const GLchar *label)
{
    if (!object)
        return;
    char *copy = label ? take_string(ctx, label, length, MAX_LABEL_LENGTH) : NULL;
    if (label && !copy)
        return;
    free(object->label);
    object->label = copy;
}

static void get_label(Context *ctx, const Object *object, GLsizei room, GLsizei *length, GLchar *label)
{
    if (!object)
        return;
    return_string(ctx, object->label, room, length, label);
    if (!label && length && object->label)
        *length = (GLsizei)strlen(object->label);
}

void gl_object_label(Context *ctx, GLenum identifier, GLuint name, GLsizei length, const GLchar *label)
{
    set_label(ctx, find_labelled(ctx, identifier, name), length, label);
}

void gl_get_object_label(Context *ctx, GLenum identifier, GLuint name, GLsizei bufSize, GLsizei *length, GLchar *label)
{
    get_label(ctx, find_labelled(ctx, identifier, name), bufSize, length, label);
}

void gl_object_ptr_label(Context *ctx, const void *ptr, GLsizei length, const GLchar *label)
{
    set_label(ctx, sync_require(ctx, ptr), length, label);
}

void gl_get_object_ptr_label(Context *ctx, const void *ptr, GLsizei bufSize, GLsizei *length, GLchar *label)
{
    get_label(ctx, sync_require(ctx, ptr), bufSize, length, label);
}
