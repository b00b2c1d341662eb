/* Types, and where their parts lie in memory.
 *
 * Scalars, vectors, matrices and samplers are rows of one table, so their addresses can be compared. Arrays and
 * structures are made in an arena. A value of any type is a run of words: columns, elements and fields in order. */
#pragma once

#include "glsl/glsl.h"
#include "glsl/language.h"

/* Begins like GlslScalar. */
typedef enum Base { BASE_FLOAT, BASE_INT, BASE_UINT, BASE_BOOL, BASE_SAMPLER, BASE_VOID, BASE_STRUCT, BASE_ARRAY } Base;

/* Packed is for values and default uniforms. The others are std140, with matrices by columns or by rows. */
typedef enum Layout { LAYOUT_PACKED, LAYOUT_COLUMNS, LAYOUT_ROWS, LAYOUT_COUNT } Layout;

typedef enum Precision { PRECISION_NONE, PRECISION_LOW, PRECISION_MEDIUM, PRECISION_HIGH } Precision;

typedef struct Type Type;
typedef struct Interface Interface;

typedef struct Field {
    const char *name;
    const Type *type;
    uint32_t offset[LAYOUT_COUNT]; /* bytes */
    uint8_t precision;
} Field;

struct Type {
    const char *name; /* not of arrays */
    uint8_t base, columns, rows;
    uint8_t contains;            /* a bit for its own Base, and each within it */
    uint8_t target, sample_type; /* of a sampler */
    bool shadow;
    uint8_t depth; /* of structures within it */
    uint32_t gl_type;
    Features available, reserved; /* where its name is a keyword, and where a reserved word */
    uint32_t words;
    uint32_t length; /* elements (0 while unsized) or fields */
    uint32_t struct_size[LAYOUT_COUNT];
    const Type *element;
    const Field *fields;
    Interface *interface; /* for the instance of a block, which has no fields of its own */
};

extern const Type void_type;

const Type *matrix_type(unsigned columns, unsigned rows);
const Type *vector_type(Base base, unsigned size);
const Type *sampler_type(TextureTarget target, bool shadow); /* of floats; NULL if there is none */
/* The keyword's type, or NULL. Sets `*available` to the features that offer this spelling. */
const Type *basic_type_named(const char *name, Features *available);
const Type *basic_type_at(size_t index); /* NULL past the last */

/* The caller has checked the size against MAX_TYPE_WORDS. */
const Type *array_type(Arena *arena, const Type *element, uint32_t length);
/* Fills in the offsets of `fields`, and keeps them. */
const Type *struct_type(Arena *arena, const char *name, Field *fields, uint32_t count);

static inline const Type *scalar_type(Base base)
{
    return vector_type(base, 1);
}

static inline bool is_array(const Type *type)
{
    return type->base == BASE_ARRAY;
}

static inline bool is_unsized(const Type *type)
{
    return is_array(type) && !type->length;
}

/* A scalar, vector or matrix. */
static inline bool is_plain(const Type *type)
{
    return type->base <= BASE_BOOL;
}

static inline bool is_scalar(const Type *type)
{
    return is_plain(type) && type->words == 1;
}

static inline bool is_matrix(const Type *type)
{
    return type->columns > 1;
}

static inline bool is_vector(const Type *type)
{
    return type->columns == 1 && type->rows > 1;
}

static inline bool is_integer(const Type *type)
{
    return type->base == BASE_INT || type->base == BASE_UINT;
}

static inline bool type_contains(const Type *type, Base base)
{
    return type->contains >> base & 1;
}

static inline const Type *without_arrays(const Type *type)
{
    while (is_array(type))
        type = type->element;
    return type;
}

/* Of an element of an array, or a field of a structure. */
static inline const Type *part_type(const Type *type, uint32_t index)
{
    return is_array(type) ? type->element : type->fields[index].type;
}

/* What indexing an array, matrix or vector gives, and how many of those it has. */
const Type *indexed_type(const Type *type);
uint32_t indexed_length(const Type *type);
const Field *field_named(const Type *type, const char *name);

/* Within one shader a structure equals only itself; across shaders, one with the same name and fields. */
bool types_equal(const Type *a, const Type *b);
bool types_match(const Type *a, const Type *b, bool with_precision);
const char *type_text(Arena *arena, const Type *type);
GlslType type_reflection(const Type *type);

/* In bytes. The stride is from one element, column or component to the next. */
uint32_t type_size(const Type *type, Layout layout);
uint32_t type_alignment(const Type *type, Layout layout);
uint32_t type_stride(const Type *type, Layout layout);
uint32_t part_offset(const Type *type, uint32_t index, Layout layout);

enum { STD140_VECTOR = 16 };
