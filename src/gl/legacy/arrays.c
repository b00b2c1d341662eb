/* The arrays of the fixed-function attributes (GL 3.3 compatibility, 2.8). */
#include "gl/legacy/vertex.h"

#define TYPE(type) (1 << ((type)-GL_BYTE))

enum {
    REALS = TYPE(GL_HALF_FLOAT) | TYPE(GL_FLOAT) | TYPE(GL_DOUBLE),
    WIDE = REALS | TYPE(GL_SHORT) | TYPE(GL_INT),
    ANY_TYPE = WIDE | TYPE(GL_BYTE) | TYPE(GL_UNSIGNED_BYTE) | TYPE(GL_UNSIGNED_SHORT) | TYPE(GL_UNSIGNED_INT),
    PACKED = 1 << 15,
};

typedef enum ArrayFact { FACT_ENABLED, FACT_SIZE, FACT_TYPE, FACT_STRIDE, FACT_POINTER, FACT_BUFFER, FACTS } ArrayFact;

typedef struct FixedArray {
    GLenum names[FACTS];
    uint8_t index;
    uint8_t least, most; /* sizes */
    uint8_t mode;
    uint16_t types;
} FixedArray;

#define NAMES(array, size)                                                                                             \
    {                                                                                                                  \
        array, size, array##_TYPE, array##_STRIDE, array##_POINTER, array##_BUFFER_BINDING                             \
    }

static const FixedArray fixed_arrays[] = {
    {NAMES(GL_VERTEX_ARRAY, GL_VERTEX_ARRAY_SIZE), ARRAY_VERTEX, 2, 4, AS_FLOAT, WIDE | PACKED},
    {NAMES(GL_NORMAL_ARRAY, 0), ATTRIBUTE_NORMAL, 3, 3, AS_NORMALIZED, WIDE | TYPE(GL_BYTE) | PACKED},
    {NAMES(GL_COLOR_ARRAY, GL_COLOR_ARRAY_SIZE), ATTRIBUTE_COLOR, 3, 4, AS_NORMALIZED, ANY_TYPE | PACKED},
    {NAMES(GL_TEXTURE_COORD_ARRAY, GL_TEXTURE_COORD_ARRAY_SIZE), ATTRIBUTE_TEX_COORD, 1, 4, AS_FLOAT, WIDE | PACKED},
    {NAMES(GL_SECONDARY_COLOR_ARRAY, GL_SECONDARY_COLOR_ARRAY_SIZE), ATTRIBUTE_SECONDARY_COLOR, 3, 4, AS_NORMALIZED,
     ANY_TYPE | PACKED},
    {NAMES(GL_FOG_COORD_ARRAY, 0), ATTRIBUTE_FOG_COORD, 1, 1, AS_FLOAT, REALS},
    {NAMES(GL_INDEX_ARRAY, 0), ATTRIBUTE_COLOR_INDEX, 1, 1, AS_FLOAT, WIDE | TYPE(GL_UNSIGNED_BYTE)},
    {{GL_EDGE_FLAG_ARRAY, 0, 0, GL_EDGE_FLAG_ARRAY_STRIDE, GL_EDGE_FLAG_ARRAY_POINTER,
      GL_EDGE_FLAG_ARRAY_BUFFER_BINDING},
     ATTRIBUTE_EDGE_FLAG,
     1,
     1,
     AS_FLOAT,
     TYPE(GL_UNSIGNED_BYTE)},
};

/* NULL unless some array has a fact of that name. */
static const FixedArray *find_array(GLenum name, ArrayFact fact)
{
    for (const FixedArray *array = fixed_arrays; array < fixed_arrays + COUNT(fixed_arrays); array++)
        if (array->names[fact] == name)
            return array;
    return NULL;
}

static unsigned array_index(const Context *ctx, const FixedArray *array)
{
    return array->index + (array->index == ATTRIBUTE_TEX_COORD ? ctx->legacy.client_unit - GL_TEXTURE0 : 0);
}

void gl_client_active_texture(Context *ctx, GLenum texture)
{
    REQUIRE(ctx, texture - GL_TEXTURE0 < FIXED_UNITS, GL_INVALID_ENUM, "%s has no texture coordinates",
            enum_name(texture));
    ctx->legacy.client_unit = texture;
}

void fixed_array_set(Context *ctx, GLenum array, GLint size, GLenum type, GLsizei stride, const void *pointer)
{
    const FixedArray *found = find_array(array, FACT_ENABLED);
    unsigned type_bit = is_packed_attribute(type) ? PACKED : type >= GL_BYTE && type <= GL_HALF_FLOAT ? TYPE(type) : 0;
    REQUIRE(ctx, found->types & type_bit, GL_INVALID_ENUM, "%s is not a type of this array", enum_name(type));
    REQUIRE(ctx, (size >= found->least && size <= found->most) || (size == GL_BGRA && found->mode == AS_NORMALIZED),
            GL_INVALID_VALUE, "the size must be from %d to %d", found->least, found->most);
    REQUIRE(ctx, type_bit != PACKED || size >= found->most, GL_INVALID_OPERATION, "a packed type needs a size of 4");
    array_set_layout(ctx, array_index(ctx, found), &(ArrayLayout){size, type, found->mode, stride, pointer});
}

void fixed_array_enable(Context *ctx, GLenum array, bool enabled)
{
    const FixedArray *found = find_array(array, FACT_ENABLED);
    REQUIRE(ctx, found, GL_INVALID_ENUM, "%s is not an array", enum_name(array));
    array_enable(ctx, array_index(ctx, found), enabled);
}

/* GL 3.3 compatibility, table 2.6, in the order of GL's numbers. A colour of one word is four bytes. */
static const struct {
    uint8_t coordinates, color, normal, vertex;
} interleavings[] = {{0, 0, 0, 2}, {0, 0, 0, 3}, {0, 1, 0, 2}, {0, 1, 0, 3}, {0, 3, 0, 3}, {0, 0, 3, 3}, {0, 4, 3, 3},
                     {2, 0, 0, 3}, {4, 0, 0, 4}, {2, 1, 0, 3}, {2, 3, 0, 3}, {2, 0, 3, 3}, {2, 4, 3, 3}, {4, 4, 3, 4}};

void gl_interleaved_arrays(Context *ctx, GLenum format, GLsizei stride, const void *pointer)
{
    REQUIRE(ctx, format - GL_V2F < COUNT(interleavings), GL_INVALID_ENUM, "%s is not an interleaved format",
            enum_name(format));
    REQUIRE(ctx, stride >= 0, GL_INVALID_VALUE, "the stride is negative");
    static const GLenum arrays[] = {GL_TEXTURE_COORD_ARRAY, GL_COLOR_ARRAY,     GL_NORMAL_ARRAY,
                                    GL_VERTEX_ARRAY,        GL_EDGE_FLAG_ARRAY, GL_SECONDARY_COLOR_ARRAY,
                                    GL_FOG_COORD_ARRAY,     GL_INDEX_ARRAY};
    uint8_t words[COUNT(arrays)] = {0};
    memcpy(words, &interleavings[format - GL_V2F], sizeof *interleavings);
    GLsizei step = stride ? stride : (GLsizei)sizeof(float) * (words[0] + words[1] + words[2] + words[3]);
    uintptr_t next = (uintptr_t)pointer;
    for (size_t i = 0; i < COUNT(arrays); next += words[i++] * sizeof(float)) {
        fixed_array_enable(ctx, arrays[i], words[i]);
        if (words[i])
            fixed_array_set(ctx, arrays[i], words[i] == 1 ? 4 : words[i], words[i] == 1 ? GL_UNSIGNED_BYTE : GL_FLOAT,
                            step, (const void *)next);
    }
}

/* NULL if the array has no such element. */
static const void *element_bytes(Context *ctx, unsigned index, int64_t element)
{
    const AttributeArray *array = &ctx->arrays.bound->arrays[index];
    int64_t offset = array->divisor ? 0 : element * array->step;
    if (!array->buffer)
        return ctx->arrays.bound->in_client_memory >> index & 1 ? (const char *)array->layout.pointer + offset : NULL;
    offset += (int64_t)MIN((uintptr_t)array->layout.pointer, INT32_MAX);
    return range_fits(offset, array->format.bytes, array->buffer->size)
               ? buffer_bytes_to_read(ctx, array->buffer, offset)
               : NULL;
}

static void give_element(Context *ctx, unsigned index, unsigned input, int64_t element, InputSetter *give)
{
    const AttributeArray *array = &ctx->arrays.bound->arrays[index];
    const ArrayLayout *layout = &array->layout;
    const void *bytes = element_bytes(ctx, index, element);
    double aligned[4] = {0};
    if (bytes)
        memcpy(aligned, bytes, array->format.bytes);
    CurrentAttribute converted = attribute_convert(ctx, MIN(layout->size, 4), layout->type, layout->mode, aligned);
    Vec4 value = *(const Vec4 *)converted.floats;
    give(ctx, input, layout->size == GL_BGRA ? (Vec4){value[2], value[1], value[0], value[3]} : value, converted.type);
}

void arrays_give_element(Context *ctx, int64_t element, InputSetter *give)
{
    const VertexArray *bound = ctx->arrays.bound;
    FOR_EACH_BIT (i, bound->enabled & ~(1U | 1U << ARRAY_VERTEX))
        give_element(ctx, i, i, element, give);
    unsigned position = array_feeding(bound, ATTRIBUTE_VERTEX);
    if (bound->enabled >> position & 1)
        give_element(ctx, position, ATTRIBUTE_VERTEX, element, give);
}

void gl_array_element(Context *ctx, GLint i)
{
    const VertexBatch *batch = &ctx->legacy.batch;
    if (!ctx->primitive.restart || (GLuint)i != ctx->primitive.restart_index) {
        REQUIRE(ctx, i >= 0, GL_INVALID_VALUE, "the index is negative");
        arrays_give_element(ctx, i, vertex_command);
    } else if (ctx->legacy.inside && !batch->failed) {
        GLenum mode = batch->runs[batch->run_count - 1].mode;
        gl_end(ctx);
        gl_begin(ctx, mode);
    }
}

static void *locate_fact(Context *ctx, GLenum name, GLuint index, StateValues *scratch)
{
    (void)index;
    ArrayFact fact = 0;
    while (!find_array(name, fact))
        fact++;
    const FixedArray *found = find_array(name, fact);
    unsigned which = array_index(ctx, found);
    AttributeArray *array = &ctx->arrays.bound->arrays[which];
    switch (fact) {
    case FACT_ENABLED: scratch->bools[0] = ctx->arrays.bound->enabled >> which & 1; return scratch->bools;
    case FACT_SIZE: return &array->layout.size;
    case FACT_TYPE: return &array->layout.type;
    case FACT_STRIDE: return &array->layout.stride;
    case FACT_POINTER: return (void *)&array->layout.pointer;
    default: return (void *)&array->buffer;
    }
}

/* clang-format off */
#define FACT(name, kind) {name, LEGACY_LOCATED(kind, 1, locate_fact), .set = fixed_array_enable}
#define ARRAY_FACTS(array)                                                                              \
    FACT(array, STATE_SWITCH), FACT(array##_STRIDE, STATE_INT), FACT(array##_POINTER, STATE_POINTER),   \
    FACT(array##_BUFFER_BINDING, STATE_NAME)
/* clang-format on */

static const StateRow rows[] = {
    ARRAY_FACTS(GL_VERTEX_ARRAY),
    ARRAY_FACTS(GL_NORMAL_ARRAY),
    ARRAY_FACTS(GL_COLOR_ARRAY),
    ARRAY_FACTS(GL_TEXTURE_COORD_ARRAY),
    ARRAY_FACTS(GL_SECONDARY_COLOR_ARRAY),
    ARRAY_FACTS(GL_FOG_COORD_ARRAY),
    ARRAY_FACTS(GL_INDEX_ARRAY),
    ARRAY_FACTS(GL_EDGE_FLAG_ARRAY),
    FACT(GL_VERTEX_ARRAY_SIZE, STATE_INT),
    FACT(GL_COLOR_ARRAY_SIZE, STATE_INT),
    FACT(GL_TEXTURE_COORD_ARRAY_SIZE, STATE_INT),
    FACT(GL_SECONDARY_COLOR_ARRAY_SIZE, STATE_INT),
    FACT(GL_VERTEX_ARRAY_TYPE, STATE_ENUM),
    FACT(GL_NORMAL_ARRAY_TYPE, STATE_ENUM),
    FACT(GL_COLOR_ARRAY_TYPE, STATE_ENUM),
    FACT(GL_TEXTURE_COORD_ARRAY_TYPE, STATE_ENUM),
    FACT(GL_SECONDARY_COLOR_ARRAY_TYPE, STATE_ENUM),
    FACT(GL_FOG_COORD_ARRAY_TYPE, STATE_ENUM),
    FACT(GL_INDEX_ARRAY_TYPE, STATE_ENUM),
    {GL_CLIENT_ACTIVE_TEXTURE, LEGACY(STATE_ENUM, 1, client_unit)},
};

STATE_TABLE(fixed_array_state_table, rows);
