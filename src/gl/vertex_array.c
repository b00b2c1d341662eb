/* Vertex array objects and their arrays (GL 3.3 sections 2.8 and 2.10). */
#include "gl/context.h"

static void destroy_vertex_array(Object *object)
{
    VertexArray *vertex_array = (VertexArray *)object;
    object_release(vertex_array->elements);
    for (size_t i = 0; i < MAX_ATTRIBUTES; i++)
        object_release(vertex_array->arrays[i].buffer);
}

static void init_vertex_array(const Context *ctx, VertexArray *vertex_array)
{
    AttributeArray array = {.format = vertex_format(ctx, 4, GL_FLOAT, AS_FLOAT),
                            .layout = {.size = 4, .type = GL_FLOAT}};
    for (size_t i = 0; i < MAX_ATTRIBUTES; i++)
        vertex_array->arrays[i] = array;
    vertex_array->arrays[ATTRIBUTE_SECONDARY_COLOR].layout.size = 3;
}

bool arrays_init(Context *ctx)
{
    ArrayState *state = &ctx->arrays;
    for (size_t i = 0; i < MAX_ATTRIBUTES; i++)
        state->current[i] = (CurrentAttribute){.floats = {0, 0, 0, 1}, .type = GL_FLOAT};
    state->bound = state->unnamed = object_create(sizeof(VertexArray), 0, destroy_vertex_array);
    if (state->unnamed)
        init_vertex_array(ctx, state->unnamed);
    return state->unnamed;
}

void arrays_free(Context *ctx)
{
    object_release(ctx->arrays.unnamed);
    names_free(&ctx->arrays.names);
}

void gl_gen_vertex_arrays(Context *ctx, GLsizei n, GLuint *arrays)
{
    names_generate(ctx, &ctx->arrays.names, n, arrays);
}

GLboolean gl_is_vertex_array(Context *ctx, GLuint array)
{
    return names_find(&ctx->arrays.names, array) != NULL;
}

/* The binding holds no reference: a vertex array belongs to one context, and deleting it unbinds it. */
void gl_bind_vertex_array(Context *ctx, GLuint array)
{
    ArrayState *state = &ctx->arrays;
    if (state->bound->object.name == array)
        return;
    VertexArray *found = array ? names_find(&state->names, array) : state->unnamed;
    if (!found) {
        found = names_adopt(ctx, &state->names, array, false, sizeof *found, destroy_vertex_array);
        if (!found)
            return;
        init_vertex_array(ctx, found);
    }
    state->bound = found;
    ctx->dirty |= DIRTY_ARRAYS;
}

static void unbind_vertex_array(Context *ctx, Object *object)
{
    if (&ctx->arrays.bound->object == object)
        gl_bind_vertex_array(ctx, 0);
}

void gl_delete_vertex_arrays(Context *ctx, GLsizei n, const GLuint *arrays)
{
    names_delete(ctx, &ctx->arrays.names, n, arrays, unbind_vertex_array);
}

VertexArray *require_vertex_array(Context *ctx)
{
    REQUIRE_OR(NULL, ctx, ctx->api != API_CORE || ctx->arrays.bound->object.name, GL_INVALID_OPERATION,
               "the core profile needs a vertex array object to be bound");
    return ctx->arrays.bound;
}

static bool check_size(Context *ctx, const ArrayLayout *layout)
{
    bool packed = is_packed_attribute(layout->type);
    if (layout->size == GL_BGRA && !is_es(ctx) && layout->mode != AS_INTEGER) {
        REQUIRE_OR(false, ctx, (packed || layout->type == GL_UNSIGNED_BYTE) && layout->mode == AS_NORMALIZED,
                   GL_INVALID_OPERATION, "GL_BGRA needs normalized unsigned bytes or a packed type");
        return true;
    }
    REQUIRE_OR(false, ctx, layout->size >= 1 && layout->size <= 4, GL_INVALID_VALUE, "the size must be from 1 to 4");
    return true;
}

void array_set_layout(Context *ctx, unsigned index, const ArrayLayout *layout)
{
    VertexArray *vertex_array = require_vertex_array(ctx);
    if (!vertex_array || !check_size(ctx, layout))
        return;
    Format format = vertex_format(ctx, layout->size, layout->type, layout->mode);
    Buffer *buffer = ctx->buffers.array;
    REQUIRE(ctx, format.bytes, GL_INVALID_ENUM, "%s is not a type of this array", enum_name(layout->type));
    REQUIRE(ctx, layout->stride >= 0, GL_INVALID_VALUE, "the stride is negative");
    REQUIRE(ctx, !is_packed_attribute(layout->type) || layout->size >= 4 || index >= MAX_VERTEX_ATTRIBS,
            GL_INVALID_OPERATION, "a packed type needs a size of 4");
    REQUIRE(ctx, buffer || !layout->pointer || !vertex_array->object.name || ctx->api == API_COMPAT,
            GL_INVALID_OPERATION, "no buffer is bound to GL_ARRAY_BUFFER, and a vertex array object needs one");

    AttributeArray *array = &vertex_array->arrays[index];
    OBJECT_BIND(array->buffer, buffer);
    array->format = format;
    array->step = layout->stride ? layout->stride : format.bytes;
    array->layout = *layout;
    vertex_array->in_client_memory &= ~(1U << index);
    if (buffer)
        buffer->dirties |= DIRTY_ARRAYS;
    else if (layout->pointer)
        vertex_array->in_client_memory |= 1U << index;
    ctx->dirty |= DIRTY_ARRAYS;
}

void gl_vertex_attrib_pointer(Context *ctx, GLuint index, GLint size, GLenum type, GLboolean normalized, GLsizei stride,
                              const void *pointer)
{
    REQUIRE_ATTRIBUTE(ctx, index);
    array_set_layout(ctx, index, &(ArrayLayout){size, type, normalized ? AS_NORMALIZED : AS_FLOAT, stride, pointer});
}

void gl_vertex_attrib_i_pointer(Context *ctx, GLuint index, GLint size, GLenum type, GLsizei stride,
                                const void *pointer)
{
    REQUIRE_ATTRIBUTE(ctx, index);
    array_set_layout(ctx, index, &(ArrayLayout){size, type, AS_INTEGER, stride, pointer});
}

void array_enable(Context *ctx, unsigned index, bool enabled)
{
    VertexArray *vertex_array = require_vertex_array(ctx);
    if (vertex_array)
        STATE_SET(ctx, vertex_array->enabled, (vertex_array->enabled & ~(1U << index)) | (uint32_t)enabled << index,
                  DIRTY_ARRAYS);
}

void gl_enable_vertex_attrib_array(Context *ctx, GLuint index)
{
    REQUIRE_ATTRIBUTE(ctx, index);
    array_enable(ctx, index, true);
}

void gl_disable_vertex_attrib_array(Context *ctx, GLuint index)
{
    REQUIRE_ATTRIBUTE(ctx, index);
    array_enable(ctx, index, false);
}

void gl_vertex_attrib_divisor(Context *ctx, GLuint index, GLuint divisor)
{
    REQUIRE_ATTRIBUTE(ctx, index);
    STATE_SET(ctx, ctx->arrays.bound->arrays[index].divisor, divisor, DIRTY_ARRAYS);
}

static void get_current(Context *ctx, GLuint index, AttributeMode mode, GLenum type, void *values)
{
    REQUIRE(ctx, index || ctx->api != API_COMPAT, GL_INVALID_OPERATION,
            "attribute 0 is the vertex, which has no current value");
    const CurrentAttribute *current = &ctx->arrays.current[index];
    if (mode == AS_INTEGER)
        state_convert(STATE_INT, current->words, 4, type, values);
    else if (current->type == GL_FLOAT)
        state_convert(STATE_FLOAT, current->words, 4, type, values);
    else
        state_convert(current->type == GL_INT ? STATE_INT : STATE_UINT, current->words, 4, type, values);
}

void attribute_get(Context *ctx, GLuint index, GLenum name, AttributeMode mode, GLenum type, void *values)
{
    REQUIRE_ATTRIBUTE(ctx, index);
    const AttributeArray *array = &ctx->arrays.bound->arrays[index];
    switch (name) {
    case GL_CURRENT_VERTEX_ATTRIB: get_current(ctx, index, mode, type, values); break;
    case GL_VERTEX_ATTRIB_ARRAY_ENABLED: state_return(ctx->arrays.bound->enabled >> index & 1, type, values); break;
    case GL_VERTEX_ATTRIB_ARRAY_SIZE: state_return(array->layout.size, type, values); break;
    case GL_VERTEX_ATTRIB_ARRAY_TYPE: state_return(array->layout.type, type, values); break;
    case GL_VERTEX_ATTRIB_ARRAY_STRIDE: state_return(array->layout.stride, type, values); break;
    case GL_VERTEX_ATTRIB_ARRAY_NORMALIZED: state_return(array->layout.mode == AS_NORMALIZED, type, values); break;
    case GL_VERTEX_ATTRIB_ARRAY_INTEGER: state_return(array->layout.mode == AS_INTEGER, type, values); break;
    case GL_VERTEX_ATTRIB_ARRAY_DIVISOR: state_return(array->divisor, type, values); break;
    case GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING: state_return(object_name(array->buffer), type, values); break;
    default: context_error(ctx, GL_INVALID_ENUM, "%s is not a parameter of an attribute", enum_name(name));
    }
}

void gl_get_vertex_attrib_pointerv(Context *ctx, GLuint index, GLenum pname, void **pointer)
{
    REQUIRE_ATTRIBUTE(ctx, index);
    REQUIRE(ctx, pname == GL_VERTEX_ATTRIB_ARRAY_POINTER, GL_INVALID_ENUM, "%s is not an attribute's pointer",
            enum_name(pname));
    if (pointer)
        *pointer = (void *)ctx->arrays.bound->arrays[index].layout.pointer;
}

static void *locate_elements(Context *ctx, GLenum name, GLuint index, StateValues *scratch)
{
    (void)name, (void)index, (void)scratch;
    return (void *)&ctx->arrays.bound->elements;
}

static const StateRow rows[] = {
    {GL_VERTEX_ARRAY_BINDING, FIELD(STATE_NAME, 1, API_ANY, arrays.bound)},
    {GL_ELEMENT_ARRAY_BUFFER_BINDING, LOCATED(STATE_NAME, 1, API_ANY, locate_elements)},
};

STATE_TABLE(array_state_table, rows);
