/* A program's uniforms, each set in one way whatever its type, and whether or not it lies in a block. */
#pragma once

#include "driver.h"

typedef enum Scalar { SCALAR_FLOAT, SCALAR_INT, SCALAR_UINT, SCALAR_BOOL, SCALAR_SAMPLER } Scalar;

typedef struct UniformType {
    GLenum gl_type;
    const char *name;
    Scalar scalar;
    int columns, rows; /* a vector is one column */
} UniformType;

enum { MOST_COMPONENTS = 16 };

/* One element, if the uniform is an array. */
typedef struct Uniform {
    char *name;      /* as the shader spells it: lights[1].color, weights[2] */
    char *base_name; /* without a last [2] */
    int element;
    const UniformType *type;
    GLint location;
    GLuint buffer; /* of its block, or 0 */
    GLint offset, column_stride, row_stride;
} Uniform;

typedef struct Uniforms {
    Uniform *items;
    GLuint *buffers;
    size_t count, buffer_count;
} Uniforms;

/* Also gives each block a zeroed buffer. */
Uniforms uniforms_list(GLuint program);
void uniforms_bind_blocks(const Uniforms *uniforms);
void uniforms_free(Uniforms *uniforms);

/* `values` are column-major. The program must be in use. */
void uniform_set(const Uniform *uniform, const double *values);
/* Whether the shader gives it a value other than zero. */
bool uniform_is_initialized(const Uniform *uniform, GLuint program);
