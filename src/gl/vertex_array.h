/* Vertex array objects, and the current values of attributes. Both have room for the fixed-function attributes. */
#pragma once

#include "gl/buffer.h"

/* How an attribute's numbers reach the shader. */
typedef enum AttributeMode { AS_FLOAT, AS_NORMALIZED, AS_INTEGER } AttributeMode;

/* What a gl*Pointer call says. */
typedef struct ArrayLayout {
    GLint size; /* or GL_BGRA */
    GLenum type;
    AttributeMode mode;
    GLsizei stride;
    const void *pointer;
} ArrayLayout;

typedef struct AttributeArray {
    Buffer *buffer; /* or NULL */
    Format format;
    uint32_t step; /* the stride, or for 0 the size of an element */
    GLuint divisor;
    ArrayLayout layout;
} AttributeArray;

typedef struct VertexArray {
    Object object;
    uint32_t enabled, in_client_memory; /* a bit for each array */
    Buffer *elements;                   /* or NULL */
    AttributeArray arrays[MAX_ATTRIBUTES];
} VertexArray;

/* glVertexPointer's array feeds attribute 0, unless that attribute's own is enabled. */
enum { ARRAY_VERTEX = MAX_ATTRIBUTES - 1 };

static inline unsigned array_feeding(const VertexArray *vertex_array, unsigned attribute)
{
    return attribute || vertex_array->enabled & 1 ? attribute : ARRAY_VERTEX;
}

typedef struct CurrentAttribute {
    union {
        float floats[4];
        uint32_t words[4];
    };
    GLenum type; /* GL_FLOAT, GL_INT or GL_UNSIGNED_INT */
} CurrentAttribute;

typedef struct ArrayState {
    NameTable names;
    VertexArray *bound, *unnamed; /* never NULL; the core profile cannot draw with the unnamed one */
    CurrentAttribute current[MAX_ATTRIBUTES];
} ArrayState;

bool arrays_init(Context *ctx); /* false if memory ran out */
void arrays_free(Context *ctx);

/* The bound one, if the API allows it to be used; otherwise NULL, after an error. */
VertexArray *require_vertex_array(Context *ctx);

/* The format of an element. Its `bytes` are 0 if the type is not one of an attribute. */
Format vertex_format(const Context *ctx, GLint size, GLenum type, AttributeMode mode);

/* These take any index below MAX_ATTRIBUTES. The first checks the rules that all arrays share. */
void array_set_layout(Context *ctx, unsigned index, const ArrayLayout *layout);
void array_enable(Context *ctx, unsigned index, bool enabled);

/* `count` numbers of a type, or one packed word, with (0, 0, 0, 1) for the rest. */
CurrentAttribute attribute_convert(const Context *ctx, unsigned count, GLenum type, AttributeMode mode,
                                   const void *values);

/* glVertexAttrib*, glVertexAttribP* and glGetVertexAttrib*. */
void attribute_set(Context *ctx, GLuint index, unsigned count, GLenum type, AttributeMode mode, const void *values);
void attribute_set_packed(Context *ctx, GLuint index, unsigned count, GLenum type, bool normalized,
                          const GLuint *value);
void attribute_get(Context *ctx, GLuint index, GLenum name, AttributeMode mode, GLenum type, void *values);

static inline bool is_packed_attribute(GLenum type)
{
    return type == GL_INT_2_10_10_10_REV || type == GL_UNSIGNED_INT_2_10_10_10_REV;
}

#define REQUIRE_ATTRIBUTE(ctx, index)                                                                                  \
    REQUIRE(ctx, (index) < MAX_VERTEX_ATTRIBS, GL_INVALID_VALUE, "index %u is not below GL_MAX_VERTEX_ATTRIBS", index)
