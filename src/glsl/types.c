/* The table of basic types, and the rules of std140 (OpenGL 3.3 section 2.11.4). */
#include "glsl/types.h"

#include "glsl/names.h"

#define PLAIN(text, kind, width, height, number, features)                                                             \
    {                                                                                                                  \
        .name = (text), .base = (kind), .columns = (width), .rows = (height), .contains = 1 << (kind),                 \
        .words = (width) * (height), .gl_type = (number), .available = (features)                                      \
    }
#define VECTORS(scalar, prefix, kind, scalar_number, vector_number, features)                                          \
    PLAIN(scalar, kind, 1, 1, scalar_number, features), PLAIN(prefix "vec2", kind, 1, 2, vector_number, features),     \
        PLAIN(prefix "vec3", kind, 1, 3, (vector_number) + 1, features),                                               \
        PLAIN(prefix "vec4", kind, 1, 4, (vector_number) + 2, features)
#define SAMPLER(text, texture, result, compares, number, features, reserved_in)                                        \
    {                                                                                                                  \
        .name = (text), .base = BASE_SAMPLER, .columns = 1, .rows = 1, .contains = 1 << BASE_SAMPLER, .words = 1,      \
        .target = (texture), .sample_type = (result), .shadow = (compares), .gl_type = (number),                       \
        .available = (features), .reserved = (reserved_in)                                                             \
    }
#define SHADOW(suffix, texture, number, features, reserved_in)                                                         \
    SAMPLER("sampler" suffix "Shadow", texture, SAMPLE_FLOAT, true, number, features, reserved_in)
#define FLOATS(suffix, texture, number, features, reserved_in)                                                         \
    SAMPLER("sampler" suffix, texture, SAMPLE_FLOAT, false, number, features, reserved_in)
#define INTEGERS(suffix, texture, signed_number, unsigned_number, features)                                            \
    SAMPLER("isampler" suffix, texture, SAMPLE_INT, false, signed_number, features, ES300),                            \
        SAMPLER("usampler" suffix, texture, SAMPLE_UINT, false, unsigned_number, features, ES300)

enum { FIRST_MATRIX = 16, FIRST_SAMPLER = FIRST_MATRIX + 9, HAS_MULTISAMPLE = V150 | ARB_MULTISAMPLE };

static const Type basic_types[] = {
    VECTORS("float", "", BASE_FLOAT, 0x1406, 0x8B50, EVERYWHERE),
    VECTORS("int", "i", BASE_INT, 0x1404, 0x8B53, EVERYWHERE),
    VECTORS("uint", "u", BASE_UINT, 0x1405, 0x8DC6, SINCE_130),
    VECTORS("bool", "b", BASE_BOOL, 0x8B56, 0x8B57, EVERYWHERE),
    PLAIN("mat2", BASE_FLOAT, 2, 2, 0x8B5A, EVERYWHERE),
    PLAIN("mat2x3", BASE_FLOAT, 2, 3, 0x8B65, SINCE_120),
    PLAIN("mat2x4", BASE_FLOAT, 2, 4, 0x8B66, SINCE_120),
    PLAIN("mat3x2", BASE_FLOAT, 3, 2, 0x8B67, SINCE_120),
    PLAIN("mat3", BASE_FLOAT, 3, 3, 0x8B5B, EVERYWHERE),
    PLAIN("mat3x4", BASE_FLOAT, 3, 4, 0x8B68, SINCE_120),
    PLAIN("mat4x2", BASE_FLOAT, 4, 2, 0x8B69, SINCE_120),
    PLAIN("mat4x3", BASE_FLOAT, 4, 3, 0x8B6A, SINCE_120),
    PLAIN("mat4", BASE_FLOAT, 4, 4, 0x8B5C, EVERYWHERE),
    FLOATS("2D", TEXTURE_2D, 0x8B5E, EVERYWHERE, 0),
    FLOATS("1D", TEXTURE_1D, 0x8B5D, DESKTOP, ES),
    FLOATS("3D", TEXTURE_3D, 0x8B5F, DESKTOP | ES300 | OES_TEXTURE_3D, ES),
    FLOATS("Cube", TEXTURE_CUBE, 0x8B60, EVERYWHERE, 0),
    FLOATS("2DRect", TEXTURE_RECTANGLE, 0x8B63, V140 | ARB_RECTANGLE, EVERYWHERE),
    FLOATS("1DArray", TEXTURE_1D_ARRAY, 0x8DC0, V130 | EXT_TEXTURE_ARRAY, ES300),
    FLOATS("2DArray", TEXTURE_2D_ARRAY, 0x8DC1, SINCE_130 | EXT_TEXTURE_ARRAY, 0),
    FLOATS("Buffer", TEXTURE_BUFFER, 0x8DC2, V140, SINCE_130),
    FLOATS("2DMS", TEXTURE_2D_MULTISAMPLE, 0x9108, HAS_MULTISAMPLE, ES300),
    FLOATS("2DMSArray", TEXTURE_2D_MULTISAMPLE_ARRAY, 0x910B, HAS_MULTISAMPLE, ES300),
    SHADOW("1D", TEXTURE_1D, 0x8B61, DESKTOP, ES),
    SHADOW("2D", TEXTURE_2D, 0x8B62, DESKTOP | ES300 | EXT_SHADOW_SAMPLERS, ES),
    SHADOW("Cube", TEXTURE_CUBE, 0x8DC5, SINCE_130, 0),
    SHADOW("2DRect", TEXTURE_RECTANGLE, 0x8B64, V140 | ARB_RECTANGLE, EVERYWHERE),
    SHADOW("1DArray", TEXTURE_1D_ARRAY, 0x8DC3, V130 | EXT_TEXTURE_ARRAY, ES300),
    SHADOW("2DArray", TEXTURE_2D_ARRAY, 0x8DC4, SINCE_130 | EXT_TEXTURE_ARRAY, 0),
    INTEGERS("1D", TEXTURE_1D, 0x8DC9, 0x8DD1, V130),
    INTEGERS("2D", TEXTURE_2D, 0x8DCA, 0x8DD2, SINCE_130),
    INTEGERS("3D", TEXTURE_3D, 0x8DCB, 0x8DD3, SINCE_130),
    INTEGERS("Cube", TEXTURE_CUBE, 0x8DCC, 0x8DD4, SINCE_130),
    INTEGERS("2DRect", TEXTURE_RECTANGLE, 0x8DCD, 0x8DD5, V140),
    INTEGERS("1DArray", TEXTURE_1D_ARRAY, 0x8DCE, 0x8DD6, V130),
    INTEGERS("2DArray", TEXTURE_2D_ARRAY, 0x8DCF, 0x8DD7, SINCE_130),
    INTEGERS("Buffer", TEXTURE_BUFFER, 0x8DD0, 0x8DD8, V140),
    INTEGERS("2DMS", TEXTURE_2D_MULTISAMPLE, 0x9109, 0x910A, HAS_MULTISAMPLE),
    INTEGERS("2DMSArray", TEXTURE_2D_MULTISAMPLE_ARRAY, 0x910C, 0x910D, HAS_MULTISAMPLE),
};

const Type void_type = {.name = "void", .base = BASE_VOID, .contains = 1 << BASE_VOID, .available = EVERYWHERE};

const Type *vector_type(Base base, unsigned size)
{
    return &basic_types[base * 4 + size - 1];
}

const Type *matrix_type(unsigned columns, unsigned rows)
{
    return columns == 1 ? vector_type(BASE_FLOAT, rows) : &basic_types[FIRST_MATRIX + (columns - 2) * 3 + rows - 2];
}

const Type *sampler_type(TextureTarget target, bool shadow)
{
    for (size_t i = FIRST_SAMPLER; i < COUNT(basic_types); i++)
        if (basic_types[i].target == target && basic_types[i].shadow == shadow)
            return &basic_types[i];
    return NULL;
}

const Type *basic_type_at(size_t index)
{
    return index < COUNT(basic_types) ? &basic_types[index] : NULL;
}

const Type *basic_type_named(const char *name, Features *available)
{
    static const char *const long_squares[] = {"mat2x2", "mat3x3", "mat4x4"};
    *available = SINCE_120;
    for (unsigned i = 0; i < COUNT(long_squares); i++)
        if (same_text(name, long_squares[i]))
            return matrix_type(i + 2, i + 2);
    const Type *found = same_text(name, void_type.name) ? &void_type : NULL;
    size_t end = strstr(name, "sampler") ? COUNT(basic_types) : FIRST_SAMPLER;
    for (size_t i = 0; !found && i < end; i++)
        if (same_text(name, basic_types[i].name))
            found = &basic_types[i];
    *available = found ? found->available : 0;
    return found;
}

const Type *array_type(Arena *arena, const Type *element, uint32_t length)
{
    Type type = {.base = BASE_ARRAY,
                 .contains = element->contains | 1 << BASE_ARRAY,
                 .depth = element->depth,
                 .words = element->words * length,
                 .length = length,
                 .element = element};
    return arena_copy(arena, &type, sizeof type);
}

const Type *struct_type(Arena *arena, const char *name, Field *fields, uint32_t count)
{
    Type type = {.name = name, .base = BASE_STRUCT, .contains = 1 << BASE_STRUCT, .length = count, .fields = fields};
    for (Field *field = fields; field < fields + count; field++) {
        type.contains |= field->type->contains;
        type.depth = (uint8_t)MAX(type.depth, field->type->depth + 1);
        type.words += field->type->words;
        for (Layout layout = 0; layout < LAYOUT_COUNT; layout++) {
            field->offset[layout] = ROUND_UP(type.struct_size[layout], type_alignment(field->type, layout));
            type.struct_size[layout] = field->offset[layout] + type_size(field->type, layout);
        }
    }
    for (Layout layout = 0; layout < LAYOUT_COUNT; layout++)
        type.struct_size[layout] = ROUND_UP(type.struct_size[layout], type_alignment(&type, layout));
    return arena_copy(arena, &type, sizeof type);
}

const Type *indexed_type(const Type *type)
{
    return is_array(type) ? type->element : vector_type(type->base, is_matrix(type) ? type->rows : 1);
}

uint32_t indexed_length(const Type *type)
{
    if (is_array(type))
        return type->length;
    return is_matrix(type) ? type->columns : type->rows;
}

const Field *field_named(const Type *type, const char *name)
{
    for (uint32_t i = 0; i < type->length; i++)
        if (same_text(type->fields[i].name, name))
            return &type->fields[i];
    return NULL;
}

bool types_equal(const Type *a, const Type *b)
{
    while (is_array(a) && is_array(b) && a->length == b->length) {
        a = a->element;
        b = b->element;
    }
    return a == b;
}

bool types_match(const Type *a, const Type *b, bool with_precision)
{
    if (a == b)
        return true;
    if (a->base != b->base || a->base < BASE_STRUCT || a->length != b->length)
        return false;
    if (is_array(a))
        return types_match(a->element, b->element, with_precision);
    for (uint32_t i = 0; i < a->length; i++) {
        const Field *ours = &a->fields[i], *theirs = &b->fields[i];
        if (!same_text(ours->name, theirs->name) || !types_match(ours->type, theirs->type, with_precision) ||
            (with_precision && ours->precision != theirs->precision))
            return false;
    }
    return same_text(a->name, b->name);
}

const char *type_text(Arena *arena, const Type *type)
{
    if (!is_array(type))
        return type->name;
    return arena_printf(arena, "%s[%.0u]", type_text(arena, type->element), type->length);
}

GlslType type_reflection(const Type *type)
{
    return (GlslType){type->gl_type, type->base, type->columns, type->rows};
}

uint32_t type_alignment(const Type *type, Layout layout)
{
    if (layout == LAYOUT_PACKED)
        return 4;
    return type->columns == 1 && type->rows < 3 ? 4U * type->rows : STD140_VECTOR;
}

uint32_t type_stride(const Type *type, Layout layout)
{
    if (layout == LAYOUT_PACKED)
        return 4 * indexed_type(type)->words;
    if (is_array(type))
        return ROUND_UP(type_size(type->element, layout), STD140_VECTOR);
    return is_matrix(type) && layout == LAYOUT_COLUMNS ? STD140_VECTOR : 4;
}

uint32_t part_offset(const Type *type, uint32_t index, Layout layout)
{
    return is_array(type) ? index * type_stride(type, layout) : type->fields[index].offset[layout];
}

uint32_t type_size(const Type *type, Layout layout)
{
    if (layout == LAYOUT_PACKED)
        return 4 * type->words;
    if (is_array(type))
        return type->length * type_stride(type, layout);
    if (type->base == BASE_STRUCT)
        return type->struct_size[layout];
    if (is_matrix(type))
        return STD140_VECTOR * (layout == LAYOUT_COLUMNS ? type->columns : type->rows);
    return 4 * type->words;
}
