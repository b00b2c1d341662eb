/* Matrix stacks and clip planes (GL 3.3 compatibility, 2.12.1 and 2.23). */
#include <math.h>
#include <stdlib.h>

#include "gl/legacy/vertex.h"

void transform_init(Context *ctx)
{
    ctx->legacy.transform.matrix_mode = GL_MODELVIEW;
    for (unsigned i = 0; i < STACK_COUNT; i++)
        ctx->legacy.stacks[i] = (MatrixStack){.top = identity_matrix, .depth = 1};
}

void transform_free(Context *ctx)
{
    for (unsigned i = 0; i < STACK_COUNT; i++)
        free(ctx->legacy.stacks[i].below);
}

void gl_matrix_mode(Context *ctx, GLenum mode)
{
    REQUIRE(ctx, mode >= GL_MODELVIEW && mode <= GL_TEXTURE, GL_INVALID_ENUM, "%s is not a matrix mode",
            enum_name(mode));
    ctx->legacy.transform.matrix_mode = mode;
}

/* NULL after an error. */
static MatrixStack *stack_of_mode(Context *ctx, GLenum mode)
{
    if (mode != GL_TEXTURE)
        return &ctx->legacy.stacks[mode - GL_MODELVIEW];
    REQUIRE_FIXED_UNIT_OR(NULL, ctx);
    return &ctx->legacy.stacks[STACK_TEXTURE + ctx->textures.active];
}

static void set_top(Context *ctx, MatrixStack *stack, const Matrix *matrix)
{
    stack->top = *matrix;
    ctx->dirty |= DIRTY_MATRICES;
}

static void apply(Context *ctx, bool multiplies, const Matrix *matrix)
{
    MatrixStack *stack = stack_of_mode(ctx, ctx->legacy.transform.matrix_mode);
    if (!stack)
        return;
    Matrix result = multiplies ? matrix_product(&stack->top, matrix) : *matrix;
    set_top(ctx, stack, &result);
}

void gl_push_matrix(Context *ctx)
{
    MatrixStack *stack = stack_of_mode(ctx, ctx->legacy.transform.matrix_mode);
    if (!stack)
        return;
    REQUIRE(ctx, stack->depth < MAX_MATRIX_DEPTH, GL_STACK_OVERFLOW, "the matrix stack is full");
    if (!stack->below)
        stack->below = calloc(MAX_MATRIX_DEPTH, sizeof(Matrix));
    REQUIRE_MEMORY(ctx, stack->below);
    stack->below[stack->depth++] = stack->top;
}

void gl_pop_matrix(Context *ctx)
{
    MatrixStack *stack = stack_of_mode(ctx, ctx->legacy.transform.matrix_mode);
    if (!stack)
        return;
    REQUIRE(ctx, stack->depth > 1, GL_STACK_UNDERFLOW, "no matrix has been pushed");
    set_top(ctx, stack, &stack->below[--stack->depth]);
}

void gl_load_identity(Context *ctx)
{
    apply(ctx, false, &identity_matrix);
}

void matrix_load(Context *ctx, bool multiplies, bool transposed, GLenum type, const void *values)
{
    REQUIRE_POINTER(ctx, values);
    Matrix matrix;
    size_t column_size = 4 * (type == GL_DOUBLE ? sizeof(double) : sizeof(float));
    for (int i = 0; i < 4; i++)
        matrix.column[i] = vector_convert(ctx, 4, type, AS_FLOAT, (const char *)values + i * column_size);
    if (transposed)
        matrix = matrix_transpose(&matrix);
    apply(ctx, multiplies, &matrix);
}

void matrix_translate(Context *ctx, double x, double y, double z)
{
    Matrix matrix = identity_matrix;
    matrix.column[3] = (Vec4){x, y, z, 1};
    apply(ctx, true, &matrix);
}

void matrix_scale(Context *ctx, double x, double y, double z)
{
    apply(ctx, true, &(Matrix){{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, 0}, {0, 0, 0, 1}}});
}

/* Each axis of space keeps its part along the axis of rotation, and turns the rest. */
void matrix_rotate(Context *ctx, double angle, double x, double y, double z)
{
    Vec4 axis = vector_normalize((Vec4){x, y, z, 0});
    float cosine = (float)cosine_of_degrees(angle), sine = (float)cosine_of_degrees(angle - 90);
    Matrix matrix = identity_matrix;
    for (int i = 0; i < 3 && vector_length(axis) > 0; i++) {
        Vec4 along = axis * axis[i], across = matrix.column[i] - along;
        matrix.column[i] = along + across * cosine + vector_cross(axis, across) * sine;
    }
    apply(ctx, true, &matrix);
}

void gl_ortho(Context *ctx, GLdouble left, GLdouble right, GLdouble bottom, GLdouble top, GLdouble zNear, GLdouble zFar)
{
    REQUIRE(ctx, left != right && bottom != top && zNear != zFar, GL_INVALID_VALUE, "the volume is empty");
    double width = right - left, height = top - bottom, depth = zFar - zNear;
    apply(ctx, true,
          &(Matrix){{{2 / width, 0, 0, 0},
                     {0, 2 / height, 0, 0},
                     {0, 0, -2 / depth, 0},
                     {-(right + left) / width, -(top + bottom) / height, -(zFar + zNear) / depth, 1}}});
}

void gl_frustum(Context *ctx, GLdouble left, GLdouble right, GLdouble bottom, GLdouble top, GLdouble zNear,
                GLdouble zFar)
{
    REQUIRE(ctx, zNear > 0 && zFar > 0, GL_INVALID_VALUE, "the near and far distances must be positive");
    REQUIRE(ctx, left != right && bottom != top && zNear != zFar, GL_INVALID_VALUE, "the frustum is empty");
    double width = right - left, height = top - bottom, depth = zFar - zNear;
    apply(ctx, true,
          &(Matrix){{{2 * zNear / width, 0, 0, 0},
                     {0, 2 * zNear / height, 0, 0},
                     {(right + left) / width, (top + bottom) / height, -(zFar + zNear) / depth, -1},
                     {0, 0, -2 * zFar * zNear / depth, 0}}});
}

Vec4 plane_in_eye_space(const Context *ctx, Vec4 plane)
{
    return matrix_carry_plane(top_matrix(ctx, STACK_MODELVIEW), plane);
}

static Vec4 *find_clip_plane(Context *ctx, GLenum plane)
{
    REQUIRE_OR(NULL, ctx, plane - GL_CLIP_PLANE0 < MAX_CLIP_DISTANCES, GL_INVALID_ENUM, "%s is not a clip plane",
               enum_name(plane));
    return &ctx->legacy.transform.clip_planes[plane - GL_CLIP_PLANE0];
}

void gl_clip_plane(Context *ctx, GLenum plane, const GLdouble *equation)
{
    Vec4 *stored = find_clip_plane(ctx, plane);
    if (!stored)
        return;
    REQUIRE_POINTER(ctx, equation);
    *stored = plane_in_eye_space(ctx, vector_convert(ctx, 4, GL_DOUBLE, AS_FLOAT, equation));
    ctx->dirty |= DIRTY_EFFECTS;
}

void gl_get_clip_plane(Context *ctx, GLenum plane, GLdouble *equation)
{
    const Vec4 *stored = find_clip_plane(ctx, plane);
    if (stored)
        state_convert(STATE_FLOAT, stored, 4, GL_DOUBLE, equation);
}

static void *locate_matrix(Context *ctx, GLenum name, GLuint index, StateValues *scratch)
{
    (void)index;
    bool transposed = name >= GL_TRANSPOSE_MODELVIEW_MATRIX;
    MatrixStack *stack =
        stack_of_mode(ctx, GL_MODELVIEW + name - (transposed ? GL_TRANSPOSE_MODELVIEW_MATRIX : GL_MODELVIEW_MATRIX));
    if (!stack)
        return NULL;
    Matrix matrix = transposed ? matrix_transpose(&stack->top) : stack->top;
    return memcpy(scratch->floats, &matrix, sizeof matrix);
}

static void *locate_depth(Context *ctx, GLenum name, GLuint index, StateValues *scratch)
{
    (void)index, (void)scratch;
    MatrixStack *stack = stack_of_mode(ctx, GL_MODELVIEW + name - GL_MODELVIEW_STACK_DEPTH);
    return stack ? &stack->depth : NULL;
}

static const StateRow rows[] = {
    {GL_MATRIX_MODE, LEGACY(STATE_ENUM, 1, transform.matrix_mode)},
    {GL_NORMALIZE, LEGACY_SWITCH(transform.normalize, GL_TRANSFORM_BIT, DIRTY_VARIANT)},
    {GL_RESCALE_NORMAL, LEGACY_SWITCH(transform.rescale_normal, GL_TRANSFORM_BIT, DIRTY_VARIANT)},
    {GL_MODELVIEW_MATRIX, LEGACY_LOCATED(STATE_FLOAT, 16, locate_matrix)},
    {GL_PROJECTION_MATRIX, LEGACY_LOCATED(STATE_FLOAT, 16, locate_matrix)},
    {GL_TEXTURE_MATRIX, LEGACY_LOCATED(STATE_FLOAT, 16, locate_matrix)},
    {GL_TRANSPOSE_MODELVIEW_MATRIX, LEGACY_LOCATED(STATE_FLOAT, 16, locate_matrix)},
    {GL_TRANSPOSE_PROJECTION_MATRIX, LEGACY_LOCATED(STATE_FLOAT, 16, locate_matrix)},
    {GL_TRANSPOSE_TEXTURE_MATRIX, LEGACY_LOCATED(STATE_FLOAT, 16, locate_matrix)},
    {GL_MODELVIEW_STACK_DEPTH, LEGACY_LOCATED(STATE_INT, 1, locate_depth)},
    {GL_PROJECTION_STACK_DEPTH, LEGACY_LOCATED(STATE_INT, 1, locate_depth)},
    {GL_TEXTURE_STACK_DEPTH, LEGACY_LOCATED(STATE_INT, 1, locate_depth)},
    {GL_MAX_MODELVIEW_STACK_DEPTH, CONSTANT(API_COMPAT, MAX_MATRIX_DEPTH)},
    {GL_MAX_PROJECTION_STACK_DEPTH, CONSTANT(API_COMPAT, MAX_MATRIX_DEPTH)},
    {GL_MAX_TEXTURE_STACK_DEPTH, CONSTANT(API_COMPAT, MAX_MATRIX_DEPTH)},
};

STATE_TABLE(transform_state_table, rows);
