/* What a display list keeps of the memory that a call points to: values, pixels and vertex arrays. */
#include "gl/legacy/bitmap.h"
#include "gl/legacy/list.h"
#include "gl/legacy/vertex.h"
#include "gl/texture/texture_object.h"

const void *list_copy(Context *ctx, const void *values, int64_t count, size_t size)
{
    void *copy = values && count >= 0 ? list_allocate(ctx, count * size) : NULL;
    return copy ? memcpy(copy, values, count * size) : NULL;
}

const void *list_copy_names(Context *ctx, GLsizei count, GLenum type, const void *names)
{
    return list_copy(ctx, names, count, list_name_size(type));
}

/* Calls on proxy textures are never recorded. */
static bool starts_unpacking(Context *ctx, GLenum target)
{
    Recorder *recorder = ctx->legacy.list.recorder;
    recorder->unpacks = true;
    for (const TargetInfo *info = target_infos; target && info < target_infos + TEXTURE_TARGET_COUNT; info++)
        recorder->bypasses |= info->proxy == target;
    return !recorder->bypasses;
}

const void *list_copy_bytes(Context *ctx, GLenum target, int64_t size, const void *bytes)
{
    uint8_t *found = NULL;
    if (starts_unpacking(ctx, target) && size >= 0)
        client_bytes_locate(ctx, UNPACK, bytes, size, 1, &found);
    return list_copy(ctx, found, size, 1);
}

static const void *copy_bitmap(Context *ctx, Extent size, const void *pixels)
{
    Bitmap from, to = {.row_stride = DIVIDE_UP((size_t)size.width, 8), .flip = 7};
    if (!bitmap_locate(ctx, UNPACK, size.width, size.height, pixels, &from) || !from.first)
        return NULL;
    to.first = list_allocate(ctx, to.row_stride * size.height);
    if (!to.first)
        return NULL;
    memset(to.first, 0, to.row_stride * size.height);
    for (GLsizei y = 0; y < size.height; y++)
        for (GLsizei x = 0; x < size.width; x++)
            bitmap_put(&to, x, y, bitmap_get(&from, x, y));
    return to.first;
}

const void *list_copy_image(Context *ctx, GLenum target, unsigned dimensions, Extent size, GLenum format, GLenum type,
                            const void *pixels)
{
    if (!starts_unpacking(ctx, target) || size.width < 0 || size.height < 0 || size.depth < 0)
        return NULL;
    if (type == GL_BITMAP)
        return copy_bitmap(ctx, (Extent){size.width, (GLsizei)MIN((int64_t)size.height * size.depth, INT32_MAX), 1},
                           pixels);
    ClientImage image;
    GLenum earlier_error = ctx->error;
    bool is_known = client_format_find(ctx, format == GL_COLOR_INDEX ? GL_STENCIL_INDEX : format, type, &image.format);
    ctx->error = earlier_error; /* replaying will raise this one */
    if (!is_known || !client_image_locate(ctx, UNPACK, dimensions, size, pixels, &image) || !image.first)
        return NULL;
    size_t row_size = (size_t)size.width * image.format.bytes, total;
    if (__builtin_mul_overflow(row_size, (size_t)size.height * size.depth, &total))
        total = SIZE_MAX;
    uint8_t *copy = list_allocate(ctx, total), *next = copy;
    for (GLsizei z = 0; copy && z < size.depth; z++)
        for (GLsizei y = 0; y < size.height; y++, next += row_size)
            memcpy(next, image.first + z * image.layer_stride + y * image.row_stride, row_size);
    if (copy && image.swaps_bytes)
        swap_bytes(copy, total, image.format.unit_bytes);
    return copy;
}

static void replay_error(Context *ctx, const void *arguments)
{
    context_error(ctx, *(const GLenum *)arguments, "a display list has this draw with a bad mode, type or count");
}

/* 0 if the draws are valid. */
static GLenum draw_error(GLenum mode, const GLsizei *counts, const void *starts, GLsizei draws)
{
    if (!is_primitive_mode(mode))
        return GL_INVALID_ENUM;
    bool valid = draws == 0 || (draws > 0 && counts && starts);
    for (GLsizei i = 0; valid && i < draws; i++)
        valid = counts[i] >= 0;
    return valid ? 0 : GL_INVALID_VALUE;
}

bool list_record_arrays(Context *ctx, GLenum mode, const GLint *firsts, const GLsizei *counts, GLsizei draws)
{
    GLenum error = draw_error(mode, counts, firsts, draws);
    if (!error) /* nor may a first be negative */
        error = draw_error(mode, firsts, counts, draws);
    if (error)
        return list_record(ctx, replay_error, &error, sizeof error);
    for (GLsizei i = 0; i < draws; i++) {
        list_add_step(ctx, STEP_BEGIN, (Vec4){0}, mode);
        for (int64_t j = 0; j < counts[i] && !ctx->legacy.list.recorder->failed; j++)
            arrays_give_element(ctx, firsts[i] + j, list_add_step);
        list_add_step(ctx, STEP_END, (Vec4){0}, 0);
    }
    return list_executes(ctx);
}

static void record_indices(Context *ctx, GLenum mode, size_t count, size_t size, const uint8_t *indices, GLint base)
{
    Buffer *buffer = ctx->arrays.bound->elements;
    if (buffer) {
        size_t offset = MIN((uintptr_t)indices, (size_t)buffer->size);
        count = MIN(count, (buffer->size - offset) / size);
        indices = count ? buffer_bytes_to_read(ctx, buffer, offset) : NULL;
    }
    list_add_step(ctx, STEP_BEGIN, (Vec4){0}, mode);
    for (size_t i = 0; indices && i < count; i++) {
        uint32_t index = 0;
        memcpy(&index, indices + i * size, size);
        if (ctx->primitive.restart && index == ctx->primitive.restart_index) {
            list_add_step(ctx, STEP_END, (Vec4){0}, 0);
            list_add_step(ctx, STEP_BEGIN, (Vec4){0}, mode);
        } else {
            arrays_give_element(ctx, MAX((int64_t)index + base, 0), list_add_step);
        }
    }
    list_add_step(ctx, STEP_END, (Vec4){0}, 0);
}

bool list_record_elements(Context *ctx, GLenum mode, const GLsizei *counts, GLenum type, const void *const *indices,
                          GLsizei draws, const GLint *base_vertices)
{
    GLenum error = index_size_of(type) ? draw_error(mode, counts, (const void *)indices, draws) : GL_INVALID_ENUM;
    if (error)
        return list_record(ctx, replay_error, &error, sizeof error);
    for (GLsizei i = 0; i < draws; i++)
        record_indices(ctx, mode, counts[i], index_size_of(type), indices[i], base_vertices ? base_vertices[i] : 0);
    return list_executes(ctx);
}

bool list_refuse(Context *ctx)
{
    context_error(ctx, GL_INVALID_OPERATION, "a display list cannot hold an instanced draw");
    return false;
}
