/* Buffer objects. A buffer's Storage is replaced whenever that saves waiting for recorded work, so whoever keeps a
 * pointer to it across calls adds a bit to `dirties`. */
#pragma once

#include "gl/limits.h"
#include "gl/object.h"

typedef struct Buffer {
    Object object;
    Storage *storage; /* NULL while the size is 0 */
    GLsizeiptr size;
    size_t defined; /* the bytes from here on have never been written */
    GLenum usage;
    unsigned dirties; /* the Dirty bits to set when the storage is replaced, mapped or unmapped */
    bool mapped;
    GLenum access;
    GLbitfield access_flags;
    GLintptr map_offset;
    GLsizeiptr map_length;
} Buffer;

/* An indexed binding. */
typedef struct BufferRange {
    Buffer *buffer;
    GLint64 offset, size; /* a size of 0 is the whole buffer */
} BufferRange;

/* The element array's binding belongs to the vertex array, and indexed feedback bindings to the feedback object. */
typedef struct BufferBindings {
    Buffer *array, *copy_read, *copy_write, *pixel_pack, *pixel_unpack, *texture, *uniform, *feedback;
    BufferRange uniform_ranges[MAX_UNIFORM_BUFFER_BINDINGS];
} BufferBindings;

static inline bool range_fits(int64_t offset, int64_t size, int64_t whole)
{
    return offset >= 0 && size >= 0 && offset <= whole && size <= whole - offset;
}

/* The bytes of a range that fits the buffer, once it is safe to read or write them. */
const uint8_t *buffer_bytes_to_read(Context *ctx, Buffer *buffer, size_t offset);
uint8_t *buffer_bytes_to_write(Context *ctx, Buffer *buffer, size_t offset, size_t size);

/* The part of the range that lies inside its buffer. */
StorageRange buffer_range_storage(const BufferRange *range);

/* NULL after an error. */
Buffer *buffer_require_bound(Context *ctx, GLenum target);
void buffer_unmap(Context *ctx, Buffer *buffer);
void buffer_get_parameter(Context *ctx, GLenum target, GLenum name, GLenum type, void *value);
void buffers_free(Context *ctx);
