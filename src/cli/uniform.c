#include "uniform.h"

#include "names.h"

/* clang-format off */
static const UniformType types[] = {
    {GL_FLOAT,             "float",     SCALAR_FLOAT,   1, 1}, {GL_FLOAT_VEC2,        "vec2",   SCALAR_FLOAT, 1, 2},
    {GL_FLOAT_VEC3,        "vec3",      SCALAR_FLOAT,   1, 3}, {GL_FLOAT_VEC4,        "vec4",   SCALAR_FLOAT, 1, 4},
    {GL_INT,               "int",       SCALAR_INT,     1, 1}, {GL_INT_VEC2,          "ivec2",  SCALAR_INT,   1, 2},
    {GL_INT_VEC3,          "ivec3",     SCALAR_INT,     1, 3}, {GL_INT_VEC4,          "ivec4",  SCALAR_INT,   1, 4},
    {GL_UNSIGNED_INT,      "uint",      SCALAR_UINT,    1, 1}, {GL_UNSIGNED_INT_VEC2, "uvec2",  SCALAR_UINT,  1, 2},
    {GL_UNSIGNED_INT_VEC3, "uvec3",     SCALAR_UINT,    1, 3}, {GL_UNSIGNED_INT_VEC4, "uvec4",  SCALAR_UINT,  1, 4},
    {GL_BOOL,              "bool",      SCALAR_BOOL,    1, 1}, {GL_BOOL_VEC2,         "bvec2",  SCALAR_BOOL,  1, 2},
    {GL_BOOL_VEC3,         "bvec3",     SCALAR_BOOL,    1, 3}, {GL_BOOL_VEC4,         "bvec4",  SCALAR_BOOL,  1, 4},
    {GL_FLOAT_MAT2,        "mat2",      SCALAR_FLOAT,   2, 2}, {GL_FLOAT_MAT2x3,      "mat2x3", SCALAR_FLOAT, 2, 3},
    {GL_FLOAT_MAT2x4,      "mat2x4",    SCALAR_FLOAT,   2, 4}, {GL_FLOAT_MAT3x2,      "mat3x2", SCALAR_FLOAT, 3, 2},
    {GL_FLOAT_MAT3,        "mat3",      SCALAR_FLOAT,   3, 3}, {GL_FLOAT_MAT3x4,      "mat3x4", SCALAR_FLOAT, 3, 4},
    {GL_FLOAT_MAT4x2,      "mat4x2",    SCALAR_FLOAT,   4, 2}, {GL_FLOAT_MAT4x3,      "mat4x3", SCALAR_FLOAT, 4, 3},
    {GL_FLOAT_MAT4,        "mat4",      SCALAR_FLOAT,   4, 4},
    {GL_SAMPLER_2D,        "sampler2D", SCALAR_SAMPLER, 1, 1},
    {GL_NONE,              "sampler",   SCALAR_SAMPLER, 1, 1}, /* every other type is a sampler of some kind */
};
/* clang-format on */

static const UniformType *find_type(GLenum gl_type)
{
    const UniformType *type = types;
    while (type->gl_type != gl_type && type->gl_type != GL_NONE)
        type++;
    return type;
}

static void make_buffers(Uniforms *uniforms, GLuint program)
{
    GLint count = 0;
    glGetProgramiv(program, GL_ACTIVE_UNIFORM_BLOCKS, &count);
    uniforms->buffer_count = (size_t)count;
    uniforms->buffers = allocate(uniforms->buffer_count, sizeof(GLuint));
    glGenBuffers(count, uniforms->buffers);
    for (GLuint block = 0; block < uniforms->buffer_count; block++) {
        GLint size = 0;
        glGetActiveUniformBlockiv(program, block, GL_UNIFORM_BLOCK_DATA_SIZE, &size);
        void *zeros = allocate((size_t)size, 1);
        glUniformBlockBinding(program, block, block);
        glBindBuffer(GL_UNIFORM_BUFFER, uniforms->buffers[block]);
        glBufferData(GL_UNIFORM_BUFFER, size, zeros, GL_DYNAMIC_DRAW);
        free(zeros);
    }
}

static GLint property(GLuint program, GLuint index, GLenum name)
{
    GLint value = 0;
    glGetActiveUniformsiv(program, 1, &index, name, &value);
    return value;
}

static void place_in_block(Uniform *uniform, const Uniforms *uniforms, GLuint program, GLuint index)
{
    GLint block = property(program, index, GL_UNIFORM_BLOCK_INDEX);
    if (block < 0)
        return;
    GLint stride = property(program, index, GL_UNIFORM_MATRIX_STRIDE), scalar = sizeof(float);
    bool by_rows = uniform->type->columns > 1 && property(program, index, GL_UNIFORM_IS_ROW_MAJOR);
    uniform->buffer = uniforms->buffers[block];
    uniform->offset = property(program, index, GL_UNIFORM_OFFSET) +
                      uniform->element * property(program, index, GL_UNIFORM_ARRAY_STRIDE);
    uniform->column_stride = by_rows ? scalar : stride;
    uniform->row_stride = by_rows ? stride : scalar;
}

static void add_elements(Uniforms *uniforms, GLuint program, GLuint index)
{
    char name[1024];
    GLsizei length = 0;
    GLint size = 0;
    GLenum gl_type = GL_NONE;
    glGetActiveUniform(program, index, sizeof name, &length, &size, &gl_type, name);
    bool is_array = length > 3 && strcmp(name + length - 3, "[0]") == 0;
    if (is_array)
        name[length - 3] = 0;
    size_t hidden = strncmp(name, RENAMED_PREFIX, strlen(RENAMED_PREFIX)) == 0 ? strlen(RENAMED_PREFIX) : 0;
    for (int element = 0; element < size; element++) {
        char *full_name = is_array ? format_text("%s[%d]", name, element) : format_text("%s", name);
        Uniform uniform = {.name = format_text("%s", full_name + hidden),
                           .base_name = format_text("%s", name + hidden),
                           .element = element,
                           .type = find_type(gl_type),
                           .location = glGetUniformLocation(program, full_name)};
        place_in_block(&uniform, uniforms, program, index);
        *APPEND(uniforms->items, uniforms->count) = uniform;
        free(full_name);
    }
}

Uniforms uniforms_list(GLuint program)
{
    Uniforms uniforms = {0};
    make_buffers(&uniforms, program);
    GLint count = 0;
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    for (GLint index = 0; index < count; index++)
        add_elements(&uniforms, program, (GLuint)index);
    return uniforms;
}

void uniforms_bind_blocks(const Uniforms *uniforms)
{
    for (GLuint block = 0; block < uniforms->buffer_count; block++)
        glBindBufferBase(GL_UNIFORM_BUFFER, block, uniforms->buffers[block]);
}

void uniforms_free(Uniforms *uniforms)
{
    for (size_t i = 0; i < uniforms->count; i++) {
        free(uniforms->items[i].name);
        free(uniforms->items[i].base_name);
    }
    glDeleteBuffers((GLsizei)uniforms->buffer_count, uniforms->buffers);
    free(uniforms->buffers);
    free(uniforms->items);
}

typedef union Components {
    GLfloat floats[MOST_COMPONENTS];
    GLint integers[MOST_COMPONENTS];
    GLuint naturals[MOST_COMPONENTS];
} Components;

static void set_in_block(const Uniform *uniform, const Components *components)
{
    int rows = uniform->type->rows;
    glBindBuffer(GL_UNIFORM_BUFFER, uniform->buffer);
    for (int i = 0; i < uniform->type->columns * rows; i++) {
        GLint offset = uniform->offset + i / rows * uniform->column_stride + i % rows * uniform->row_stride;
        glBufferSubData(GL_UNIFORM_BUFFER, offset, sizeof(GLuint), &components->naturals[i]);
    }
}

void uniform_set(const Uniform *uniform, const double *values)
{
    static const PFNGLUNIFORM1FVPROC set_floats[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    static const PFNGLUNIFORM1IVPROC set_integers[] = {glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
    static const PFNGLUNIFORM1UIVPROC set_naturals[] = {glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv};
    static const PFNGLUNIFORMMATRIX2FVPROC set_matrix[3][3] = {
        {glUniformMatrix2fv, glUniformMatrix2x3fv, glUniformMatrix2x4fv},
        {glUniformMatrix3x2fv, glUniformMatrix3fv, glUniformMatrix3x4fv},
        {glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv},
    };
    const UniformType *type = uniform->type;
    Components components = {0};
    for (int i = 0; i < type->columns * type->rows; i++) {
        if (type->scalar == SCALAR_FLOAT)
            components.floats[i] = (float)values[i];
        else
            components.naturals[i] = type->scalar == SCALAR_BOOL ? values[i] != 0 : (GLuint)llrint(trunc(values[i]));
    }
    if (uniform->buffer)
        set_in_block(uniform, &components);
    else if (type->columns > 1)
        set_matrix[type->columns - 2][type->rows - 2](uniform->location, 1, GL_FALSE, components.floats);
    else if (type->scalar == SCALAR_FLOAT)
        set_floats[type->rows - 1](uniform->location, 1, components.floats);
    else if (type->scalar == SCALAR_UINT)
        set_naturals[type->rows - 1](uniform->location, 1, components.naturals);
    else
        set_integers[type->rows - 1](uniform->location, 1, components.integers);
}

bool uniform_is_initialized(const Uniform *uniform, GLuint program)
{
    GLfloat values[MOST_COMPONENTS] = {0};
    if (uniform->location >= 0)
        glGetUniformfv(program, uniform->location, values);
    for (int i = 0; i < MOST_COMPONENTS; i++)
        if (values[i] != 0)
            return true;
    return false;
}
