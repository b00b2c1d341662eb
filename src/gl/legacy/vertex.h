/* The calls that give vertices. Hundreds of entry points come down to three commands: begin, end and set an input.
 * Each is recorded in the open display list, carried out, or both. */
#pragma once

#include "gl/legacy/legacy.h"

/* `count` numbers of a type, with (0, 0, 0, 1) for the rest. The common types are converted in the entry point. */
ALWAYS_INLINE Vec4 vector_convert(const Context *ctx, unsigned count, GLenum type, AttributeMode mode,
                                  const void *values)
{
    if (type != GL_FLOAT && type != GL_DOUBLE && type != GL_UNSIGNED_BYTE && (type != GL_INT || mode != AS_FLOAT)) {
        CurrentAttribute converted = attribute_convert(ctx, count, type, mode, values);
        return *(const Vec4 *)converted.floats;
    }
    float numbers[4] = {0, 0, 0, 1};
#pragma GCC unroll 4
    for (unsigned i = 0; i < count; i++)
        numbers[i] = type == GL_FLOAT    ? ((const float *)values)[i]
                     : type == GL_DOUBLE ? (float)((const double *)values)[i]
                     : type == GL_INT    ? (float)((const GLint *)values)[i]
                                         : (float)((const GLubyte *)values)[i] / (mode == AS_FLOAT ? 1 : UINT8_MAX);
    return (Vec4){numbers[0], numbers[1], numbers[2], numbers[3]};
}

ALWAYS_INLINE void vertex_give(Context *ctx, unsigned attribute, unsigned count, GLenum type, const void *values)
{
    REQUIRE_POINTER(ctx, values);
    bool normalized = attribute >= ATTRIBUTE_NORMAL && attribute <= ATTRIBUTE_SECONDARY_COLOR;
    vertex_command(ctx, attribute, vector_convert(ctx, count, type, normalized ? AS_NORMALIZED : AS_FLOAT, values),
                   GL_FLOAT);
}

ALWAYS_INLINE void vertex_give_coordinates(Context *ctx, GLenum unit, unsigned count, GLenum type, const void *values)
{
    REQUIRE(ctx, unit - GL_TEXTURE0 < MAX_TEXTURE_UNITS, GL_INVALID_ENUM, "%s is not a texture unit", enum_name(unit));
    if (unit - GL_TEXTURE0 < FIXED_UNITS)
        vertex_give(ctx, ATTRIBUTE_TEX_COORD + unit - GL_TEXTURE0, count, type, values);
}

/* `unit` is GL_TEXTURE0 for what is not a texture coordinate. */
void vertex_give_packed(Context *ctx, unsigned attribute, GLenum unit, unsigned count, GLenum type,
                        const GLuint *value);
void vertex_rectangle(Context *ctx, GLenum type, const void *first, const void *second);

/* The commands, carried out and never recorded. */
void immediate_init(Context *ctx);
void immediate_begin(Context *ctx, GLenum mode);
void immediate_end(Context *ctx);
void immediate_flush(Context *ctx); /* draws the batch, outside glBegin and glEnd */
void immediate_set(Context *ctx, unsigned input, Vec4 value, GLenum type);

/* arrays.c: gives one element of each enabled array to `give`, the position last. */
typedef void InputSetter(Context *ctx, unsigned input, Vec4 value, GLenum type);
void arrays_give_element(Context *ctx, int64_t element, InputSetter *give);

static inline bool is_primitive_mode(GLenum mode)
{
    return mode < TOPOLOGY_COUNT;
}
