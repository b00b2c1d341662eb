/* The names of buffer objects, and the places where they are bound. */
#include "gl/context.h"

static const GLenum targets[] = {
    GL_ARRAY_BUFFER,      GL_ELEMENT_ARRAY_BUFFER, GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER,         GL_TEXTURE_BUFFER,
    GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER,  GL_UNIFORM_BUFFER,   GL_TRANSFORM_FEEDBACK_BUFFER,
};

static Buffer **binding_of(Context *ctx, GLenum target)
{
    switch (target) {
    case GL_ARRAY_BUFFER: return &ctx->buffers.array;
    case GL_ELEMENT_ARRAY_BUFFER: return &ctx->arrays.bound->elements;
    case GL_COPY_READ_BUFFER: return &ctx->buffers.copy_read;
    case GL_COPY_WRITE_BUFFER: return &ctx->buffers.copy_write;
    case GL_PIXEL_PACK_BUFFER: return &ctx->buffers.pixel_pack;
    case GL_PIXEL_UNPACK_BUFFER: return &ctx->buffers.pixel_unpack;
    case GL_UNIFORM_BUFFER: return &ctx->buffers.uniform;
    case GL_TRANSFORM_FEEDBACK_BUFFER: return &ctx->buffers.feedback;
    case GL_TEXTURE_BUFFER: return is_es(ctx) ? NULL : &ctx->buffers.texture;
    default: return NULL;
    }
}

static Buffer **require_binding(Context *ctx, GLenum target)
{
    Buffer **binding = binding_of(ctx, target);
    REQUIRE_OR(NULL, ctx, binding, GL_INVALID_ENUM, "%s is not a buffer target", enum_name(target));
    return binding;
}

Buffer *buffer_require_bound(Context *ctx, GLenum target)
{
    Buffer **binding = require_binding(ctx, target);
    if (!binding)
        return NULL;
    REQUIRE_OR(NULL, ctx, *binding, GL_INVALID_OPERATION, "no buffer is bound to %s", enum_name(target));
    return *binding;
}

static void destroy_buffer(Object *object)
{
    storage_release(((Buffer *)object)->storage);
}

/* Finds the buffer that binding a name gives, which is NULL for 0. False after an error. */
static bool find_or_create(Context *ctx, GLuint name, Buffer **buffer)
{
    NameTable *names = &ctx->shared->buffers;
    *buffer = names_find(names, name);
    if (*buffer || !name)
        return true;
    *buffer = names_adopt(ctx, names, name, ctx->api != API_CORE, sizeof(Buffer), destroy_buffer);
    if (!*buffer)
        return false;
    (*buffer)->usage = GL_STATIC_DRAW;
    (*buffer)->access = is_es(ctx) ? GL_WRITE_ONLY : GL_READ_WRITE;
    return true;
}

void gl_gen_buffers(Context *ctx, GLsizei n, GLuint *buffers)
{
    names_generate(ctx, &ctx->shared->buffers, n, buffers);
}

GLboolean gl_is_buffer(Context *ctx, GLuint buffer)
{
    return names_find(&ctx->shared->buffers, buffer) != NULL;
}

void gl_bind_buffer(Context *ctx, GLenum target, GLuint buffer)
{
    Buffer **binding = require_binding(ctx, target), *bound;
    if (binding && find_or_create(ctx, buffer, &bound))
        OBJECT_BIND(*binding, bound);
}

static BufferRange *require_indexed_binding(Context *ctx, GLenum target, GLuint index)
{
    if (target == GL_UNIFORM_BUFFER) {
        REQUIRE_OR(NULL, ctx, index < MAX_UNIFORM_BUFFER_BINDINGS, GL_INVALID_VALUE,
                   "the index is not below GL_MAX_UNIFORM_BUFFER_BINDINGS");
        return &ctx->buffers.uniform_ranges[index];
    }
    REQUIRE_OR(NULL, ctx, target == GL_TRANSFORM_FEEDBACK_BUFFER, GL_INVALID_ENUM, "%s is not an indexed target",
               enum_name(target));
    REQUIRE_OR(NULL, ctx, index < MAX_FEEDBACK_BUFFERS, GL_INVALID_VALUE,
               "the index is not below GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS");
    REQUIRE_OR(NULL, ctx, !ctx->feedback.bound->active, GL_INVALID_OPERATION, "transform feedback is active");
    return &ctx->feedback.bound->ranges[index];
}

static void bind_range(Context *ctx, GLenum target, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size)
{
    BufferRange *range = require_indexed_binding(ctx, target, index);
    if (!range)
        return;
    bool uniform = target == GL_UNIFORM_BUFFER;
    int alignment = uniform ? UNIFORM_BUFFER_ALIGNMENT : 4;
    REQUIRE(ctx, offset >= 0 && offset % alignment == 0, GL_INVALID_VALUE,
            "the offset must be a multiple of %d, and not negative", alignment);
    REQUIRE(ctx, uniform || size % 4 == 0, GL_INVALID_VALUE, "the size must be a multiple of 4");
    Buffer *buffer;
    if (!find_or_create(ctx, name, &buffer))
        return;
    Buffer **plain = binding_of(ctx, target);
    OBJECT_BIND(*plain, buffer);
    if (range->buffer == buffer && range->offset == offset && range->size == size)
        return;
    OBJECT_BIND(range->buffer, buffer);
    range->offset = offset;
    range->size = size;
    if (uniform)
        ctx->dirty |= DIRTY_BLOCKS;
    if (uniform && buffer)
        buffer->dirties |= DIRTY_BLOCKS;
}

void gl_bind_buffer_base(Context *ctx, GLenum target, GLuint index, GLuint buffer)
{
    bind_range(ctx, target, index, buffer, 0, 0);
}

void gl_bind_buffer_range(Context *ctx, GLenum target, GLuint index, GLuint buffer, GLintptr offset, GLsizeiptr size)
{
    REQUIRE(ctx, size > 0 || !buffer, GL_INVALID_VALUE, "the size must be positive");
    bind_range(ctx, target, index, buffer, buffer ? offset : 0, buffer ? size : 0);
}

void gl_bind_buffer_offset_ext(Context *ctx, GLenum target, GLuint index, GLuint buffer, GLintptr offset)
{
    REQUIRE(ctx, target == GL_TRANSFORM_FEEDBACK_BUFFER, GL_INVALID_ENUM,
            "the target must be GL_TRANSFORM_FEEDBACK_BUFFER");
    bind_range(ctx, target, index, buffer, offset, 0);
}

StorageRange buffer_range_storage(const BufferRange *range)
{
    const Buffer *buffer = range->buffer;
    if (!buffer || range->offset >= buffer->size)
        return (StorageRange){0};
    GLint64 rest = buffer->size - range->offset;
    return (StorageRange){buffer->storage, range->offset, range->size ? MIN(range->size, rest) : rest};
}

static void unbind_ranges(BufferRange *ranges, size_t count, const Buffer *buffer)
{
    for (size_t i = 0; i < count; i++) {
        if (ranges[i].buffer == buffer) {
            object_release(ranges[i].buffer);
            ranges[i] = (BufferRange){0};
        }
    }
}

static void unbind_buffer(Context *ctx, Object *object)
{
    Buffer *buffer = (Buffer *)object;
    buffer_unmap(ctx, buffer);
    ctx->dirty |= buffer->dirties;
    for (size_t i = 0; i < COUNT(targets); i++) {
        Buffer **binding = binding_of(ctx, targets[i]);
        if (binding && *binding == buffer)
            OBJECT_BIND(*binding, NULL);
    }
    for (size_t i = 0; i < MAX_ATTRIBUTES; i++)
        if (ctx->arrays.bound->arrays[i].buffer == buffer)
            OBJECT_BIND(ctx->arrays.bound->arrays[i].buffer, NULL);
    unbind_ranges(ctx->buffers.uniform_ranges, MAX_UNIFORM_BUFFER_BINDINGS, buffer);
    unbind_ranges(ctx->feedback.bound->ranges, MAX_FEEDBACK_BUFFERS, buffer);
}

void gl_delete_buffers(Context *ctx, GLsizei n, const GLuint *buffers)
{
    names_delete(ctx, &ctx->shared->buffers, n, buffers, unbind_buffer);
}

void buffers_free(Context *ctx)
{
    for (size_t i = 0; i < COUNT(targets); i++) {
        Buffer **binding = targets[i] == GL_ELEMENT_ARRAY_BUFFER ? NULL : binding_of(ctx, targets[i]);
        if (binding)
            object_release(*binding);
    }
    for (size_t i = 0; i < MAX_UNIFORM_BUFFER_BINDINGS; i++)
        object_release(ctx->buffers.uniform_ranges[i].buffer);
}

static void *locate_range(Context *ctx, GLenum name, GLuint index, StateValues *scratch)
{
    (void)scratch;
    switch (name) {
    case GL_UNIFORM_BUFFER_BINDING: return (void *)&ctx->buffers.uniform_ranges[index].buffer;
    case GL_UNIFORM_BUFFER_START: return &ctx->buffers.uniform_ranges[index].offset;
    case GL_UNIFORM_BUFFER_SIZE: return &ctx->buffers.uniform_ranges[index].size;
    case GL_TRANSFORM_FEEDBACK_BUFFER_BINDING: return (void *)&ctx->feedback.bound->ranges[index].buffer;
    case GL_TRANSFORM_FEEDBACK_BUFFER_START: return &ctx->feedback.bound->ranges[index].offset;
    default: return &ctx->feedback.bound->ranges[index].size;
    }
}

#define RANGE(kind, limit) LOCATED(kind, 1, API_ANY, locate_range), .indices = (limit), .indexed_only = true

static const StateRow rows[] = {
    {GL_ARRAY_BUFFER_BINDING, FIELD(STATE_NAME, 1, API_ANY, buffers.array)},
    {GL_COPY_READ_BUFFER, FIELD(STATE_NAME, 1, API_ANY, buffers.copy_read)},
    {GL_COPY_WRITE_BUFFER, FIELD(STATE_NAME, 1, API_ANY, buffers.copy_write)},
    {GL_PIXEL_PACK_BUFFER_BINDING, FIELD(STATE_NAME, 1, API_ANY, buffers.pixel_pack)},
    {GL_PIXEL_UNPACK_BUFFER_BINDING, FIELD(STATE_NAME, 1, API_ANY, buffers.pixel_unpack)},
    {GL_TEXTURE_BUFFER, FIELD(STATE_NAME, 1, API_DESKTOP, buffers.texture)},
    {GL_UNIFORM_BUFFER_BINDING, FIELD(STATE_NAME, 1, API_ANY, buffers.uniform)},
    {GL_UNIFORM_BUFFER_BINDING, RANGE(STATE_NAME, MAX_UNIFORM_BUFFER_BINDINGS)},
    {GL_UNIFORM_BUFFER_START, RANGE(STATE_INT64, MAX_UNIFORM_BUFFER_BINDINGS)},
    {GL_UNIFORM_BUFFER_SIZE, RANGE(STATE_INT64, MAX_UNIFORM_BUFFER_BINDINGS)},
    {GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, FIELD(STATE_NAME, 1, API_ANY, buffers.feedback)},
    {GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, RANGE(STATE_NAME, MAX_FEEDBACK_BUFFERS)},
    {GL_TRANSFORM_FEEDBACK_BUFFER_START, RANGE(STATE_INT64, MAX_FEEDBACK_BUFFERS)},
    {GL_TRANSFORM_FEEDBACK_BUFFER_SIZE, RANGE(STATE_INT64, MAX_FEEDBACK_BUFFERS)},
};

STATE_TABLE(buffer_state_table, rows);
