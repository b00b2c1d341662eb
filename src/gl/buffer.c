/* The data of buffer objects (GL 3.3 section 2.9), and what a write does about recorded work that reads them:
 * nothing, if it does not read those bytes; move to a new store, if little has to be copied; and otherwise wait. */
#include "gl/context.h"

enum { LARGEST_COPY = 256 * 1024 };

static void adopt_storage(Context *ctx, Buffer *buffer, Storage *storage)
{
    storage_release(buffer->storage);
    buffer->storage = storage;
    ctx->dirty |= buffer->dirties;
}

static bool move_to_copy(Context *ctx, Buffer *buffer, size_t kept)
{
    Storage *copy = storage_create(buffer->size);
    if (!copy)
        return false;
    memcpy(copy->bytes, buffer->storage->bytes, kept);
    adopt_storage(ctx, buffer, copy);
    return true;
}

/* Only the first `kept` bytes of the old contents are still wanted. */
static uint8_t *open_for_writing(Context *ctx, Buffer *buffer, size_t offset, size_t size, size_t kept)
{
    if (!buffer->storage)
        return NULL;
    unsigned pending =
        offset < buffer->defined ? renderer_pending_access_to(ctx->renderer, buffer->storage, offset, size) : 0;
    bool worth_copying = kept <= LARGEST_COPY && (!kept || buffer->size <= LARGEST_COPY);
    if (pending == ACCESS_READ && worth_copying && move_to_copy(ctx, buffer, kept))
        buffer->defined = kept;
    else if (pending)
        renderer_sync_storage(ctx->renderer, buffer->storage, ACCESS_WRITE);
    buffer->defined = MAX(buffer->defined, offset + size);
    return buffer->storage->bytes + offset;
}

uint8_t *buffer_bytes_to_write(Context *ctx, Buffer *buffer, size_t offset, size_t size)
{
    return open_for_writing(ctx, buffer, offset, size, buffer->defined);
}

/* The same, when the range's old contents are not wanted. */
static uint8_t *bytes_to_replace(Context *ctx, Buffer *buffer, size_t offset, size_t size)
{
    size_t kept = offset + size >= buffer->defined ? MIN(offset, buffer->defined) : buffer->defined;
    return open_for_writing(ctx, buffer, offset, size, kept);
}

const uint8_t *buffer_bytes_to_read(Context *ctx, Buffer *buffer, size_t offset)
{
    if (!buffer->storage)
        return NULL;
    renderer_sync_storage(ctx->renderer, buffer->storage, ACCESS_READ);
    return buffer->storage->bytes + offset;
}

void buffer_unmap(Context *ctx, Buffer *buffer)
{
    if (buffer->mapped)
        ctx->dirty |= buffer->dirties;
    buffer->mapped = false;
    buffer->access_flags = 0;
    buffer->map_offset = buffer->map_length = 0;
}

static bool is_usage(GLenum usage)
{
    return usage >= GL_STREAM_DRAW && usage <= GL_DYNAMIC_COPY && usage % 4 != 3;
}

void gl_buffer_data(Context *ctx, GLenum target, GLsizeiptr size, const void *data, GLenum usage)
{
    REQUIRE(ctx, is_usage(usage), GL_INVALID_ENUM, "%s is not a buffer usage", enum_name(usage));
    REQUIRE(ctx, size >= 0, GL_INVALID_VALUE, "the size is negative");
    Buffer *buffer = buffer_require_bound(ctx, target);
    if (!buffer)
        return;
    if (!size || size != buffer->size || atomic_load(&buffer->storage->references) > 1) {
        Storage *storage = size ? storage_create(size) : NULL;
        REQUIRE_MEMORY(ctx, storage || !size);
        if (storage && data) /* first, as `data` may lie in a mapping of the old store */
            memcpy(storage->bytes, data, size);
        adopt_storage(ctx, buffer, storage);
    } else if (data) {
        memmove(buffer->storage->bytes, data, size);
    } else {
        memset(buffer->storage->bytes, 0, buffer->defined);
    }
    buffer_unmap(ctx, buffer);
    buffer->size = size;
    buffer->defined = data ? size : 0;
    buffer->usage = usage;
    buffer->access = is_es(ctx) ? GL_WRITE_ONLY : GL_READ_WRITE;
}

/* The unmapped buffer on a target, if the range fits it. */
static Buffer *require_range(Context *ctx, GLenum target, GLintptr offset, GLsizeiptr size)
{
    Buffer *buffer = buffer_require_bound(ctx, target);
    if (!buffer)
        return NULL;
    REQUIRE_OR(NULL, ctx, range_fits(offset, size, buffer->size), GL_INVALID_VALUE,
               "%td bytes from offset %td are not inside the %td bytes of buffer %u", size, offset, buffer->size,
               buffer->object.name);
    REQUIRE_OR(NULL, ctx, !buffer->mapped, GL_INVALID_OPERATION, "buffer %u is mapped", buffer->object.name);
    return buffer;
}

void gl_buffer_sub_data(Context *ctx, GLenum target, GLintptr offset, GLsizeiptr size, const void *data)
{
    Buffer *buffer = require_range(ctx, target, offset, size);
    if (buffer && size && data)
        memcpy(bytes_to_replace(ctx, buffer, offset, size), data, size);
}

void gl_get_buffer_sub_data(Context *ctx, GLenum target, GLintptr offset, GLsizeiptr size, void *data)
{
    Buffer *buffer = require_range(ctx, target, offset, size);
    if (buffer && size && data)
        memcpy(data, buffer_bytes_to_read(ctx, buffer, offset), size);
}

void gl_copy_buffer_sub_data(Context *ctx, GLenum readTarget, GLenum writeTarget, GLintptr readOffset,
                             GLintptr writeOffset, GLsizeiptr size)
{
    Buffer *from = require_range(ctx, readTarget, readOffset, size);
    Buffer *to = from ? require_range(ctx, writeTarget, writeOffset, size) : NULL;
    if (!to || !size)
        return;
    REQUIRE(ctx, from != to || readOffset + size <= writeOffset || writeOffset + size <= readOffset, GL_INVALID_VALUE,
            "the two ranges overlap");
    uint8_t *bytes = bytes_to_replace(ctx, to, writeOffset, size);
    memcpy(bytes, buffer_bytes_to_read(ctx, from, readOffset), size);
}

static uint8_t *open_mapping(Context *ctx, Buffer *buffer, size_t offset, size_t length, GLbitfield access)
{
    if (!(access & GL_MAP_WRITE_BIT))
        return (uint8_t *)buffer_bytes_to_read(ctx, buffer, offset);
    if (access & GL_MAP_INVALIDATE_BUFFER_BIT)
        return open_for_writing(ctx, buffer, 0, offset + length, 0) + offset;
    if (access & GL_MAP_UNSYNCHRONIZED_BIT) {
        buffer->defined = MAX(buffer->defined, offset + length);
        return buffer->storage->bytes + offset;
    }
    if (access & GL_MAP_INVALIDATE_RANGE_BIT)
        return bytes_to_replace(ctx, buffer, offset, length);
    return buffer_bytes_to_write(ctx, buffer, offset, length);
}

void *gl_map_buffer_range(Context *ctx, GLenum target, GLintptr offset, GLsizeiptr length, GLbitfield access)
{
    const GLbitfield discards = GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_UNSYNCHRONIZED_BIT;
    bool reads = access & GL_MAP_READ_BIT, writes = access & GL_MAP_WRITE_BIT;
    Buffer *buffer = require_range(ctx, target, offset, length);
    if (!buffer)
        return NULL;
    REQUIRE_OR(NULL, ctx, access < 2 * GL_MAP_UNSYNCHRONIZED_BIT, GL_INVALID_VALUE, "the access has unknown bits");
    REQUIRE_OR(NULL, ctx, length, GL_INVALID_OPERATION, "there are no bytes to map");
    REQUIRE_OR(NULL, ctx, reads || writes, GL_INVALID_OPERATION, "the access neither reads nor writes");
    REQUIRE_OR(NULL, ctx, !reads || !(access & discards), GL_INVALID_OPERATION,
               "a mapping that reads cannot invalidate or be unsynchronized");
    REQUIRE_OR(NULL, ctx, writes || !(access & GL_MAP_FLUSH_EXPLICIT_BIT), GL_INVALID_OPERATION,
               "only a mapping that writes can be flushed");

    uint8_t *bytes = open_mapping(ctx, buffer, offset, length, access);
    buffer->mapped = true;
    buffer->access = GL_READ_WRITE;
    if (reads != writes)
        buffer->access = reads ? GL_READ_ONLY : GL_WRITE_ONLY;
    buffer->access_flags = access;
    buffer->map_offset = offset;
    buffer->map_length = length;
    ctx->dirty |= buffer->dirties;
    return bytes;
}

void *gl_map_buffer(Context *ctx, GLenum target, GLenum access)
{
    REQUIRE_OR(NULL, ctx, is_es(ctx) ? access == GL_WRITE_ONLY : access >= GL_READ_ONLY && access <= GL_READ_WRITE,
               GL_INVALID_ENUM, "%s is not a way to map a buffer", enum_name(access));
    const Buffer *buffer = buffer_require_bound(ctx, target);
    GLbitfield bits = (access != GL_WRITE_ONLY ? GL_MAP_READ_BIT : 0) | (access != GL_READ_ONLY ? GL_MAP_WRITE_BIT : 0);
    return buffer ? gl_map_buffer_range(ctx, target, 0, buffer->size, bits) : NULL;
}

void gl_flush_mapped_buffer_range(Context *ctx, GLenum target, GLintptr offset, GLsizeiptr length)
{
    const Buffer *buffer = buffer_require_bound(ctx, target);
    if (!buffer)
        return;
    REQUIRE(ctx, offset >= 0 && length >= 0, GL_INVALID_VALUE, "the offset or length is negative");
    REQUIRE(ctx, buffer->access_flags & GL_MAP_FLUSH_EXPLICIT_BIT, GL_INVALID_OPERATION,
            "the buffer is not mapped with GL_MAP_FLUSH_EXPLICIT_BIT");
    REQUIRE(ctx, range_fits(offset, length, buffer->map_length), GL_INVALID_VALUE, "the range is outside the mapping");
}

GLboolean gl_unmap_buffer(Context *ctx, GLenum target)
{
    Buffer *buffer = buffer_require_bound(ctx, target);
    if (!buffer)
        return GL_FALSE;
    REQUIRE_OR(GL_FALSE, ctx, buffer->mapped, GL_INVALID_OPERATION, "buffer %u is not mapped", buffer->object.name);
    buffer_unmap(ctx, buffer);
    return GL_TRUE;
}

void buffer_get_parameter(Context *ctx, GLenum target, GLenum name, GLenum type, void *value)
{
    const Buffer *buffer = buffer_require_bound(ctx, target);
    if (!buffer)
        return;
    switch (name) {
    case GL_BUFFER_SIZE: state_return(buffer->size, type, value); break;
    case GL_BUFFER_USAGE: state_return(buffer->usage, type, value); break;
    case GL_BUFFER_ACCESS: state_return(buffer->access, type, value); break;
    case GL_BUFFER_ACCESS_FLAGS: state_return(buffer->access_flags, type, value); break;
    case GL_BUFFER_MAPPED: state_return(buffer->mapped, type, value); break;
    case GL_BUFFER_MAP_OFFSET: state_return(buffer->map_offset, type, value); break;
    case GL_BUFFER_MAP_LENGTH: state_return(buffer->map_length, type, value); break;
    default: context_error(ctx, GL_INVALID_ENUM, "%s is not a buffer parameter", enum_name(name));
    }
}

void gl_get_buffer_pointerv(Context *ctx, GLenum target, GLenum pname, void **params)
{
    REQUIRE(ctx, pname == GL_BUFFER_MAP_POINTER, GL_INVALID_ENUM, "%s is not a buffer's pointer", enum_name(pname));
    const Buffer *buffer = buffer_require_bound(ctx, target);
    if (buffer && params)
        *params = buffer->mapped ? buffer->storage->bytes + buffer->map_offset : NULL;
}
