/* Vectors and matrices for OpenGL programs, in one header. Link with -lm.
 *
 * A matrix is column-major, as OpenGL expects: m[3] is the translation, and
 * &m[0][0] goes to glUniformMatrix4fv untransposed. Space is right-handed, the
 * camera looks down -z, clip space runs from -w to w, and angles are radians.
 *
 * The result is the first argument, and may be the same object as any input. */
#ifndef CLIPSPACE_MATH_H
#define CLIPSPACE_MATH_H

#include <math.h>
#include <stdbool.h>
#include <string.h>

typedef float vec3[3];
typedef float vec4[4];
typedef float mat4[4][4];

static inline float radians(float degrees)
{
    return degrees * 0.017453292519943295F;
}

static inline void vec3_add(vec3 out, const vec3 a, const vec3 b)
{
    for (int i = 0; i < 3; i++)
        out[i] = a[i] + b[i];
}

static inline void vec3_sub(vec3 out, const vec3 a, const vec3 b)
{
    for (int i = 0; i < 3; i++)
        out[i] = a[i] - b[i];
}

static inline void vec3_scale(vec3 out, const vec3 v, float factor)
{
    for (int i = 0; i < 3; i++)
        out[i] = v[i] * factor;
}

static inline float vec3_dot(const vec3 a, const vec3 b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Squares in double precision, so that very long and very short vectors keep their length. */
static inline float vec3_length(const vec3 v)
{
    double x = v[0], y = v[1], z = v[2];
    return (float)sqrt(x * x + y * y + z * z);
}

static inline void vec3_cross(vec3 out, const vec3 a, const vec3 b)
{
    vec3 cross = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    memcpy(out, cross, sizeof cross);
}

/* The zero vector stays zero. */
static inline void vec3_normalize(vec3 out, const vec3 v)
{
    float length = vec3_length(v);
    for (int i = 0; i < 3; i++)
        out[i] = length > 0 ? v[i] / length : 0;
}

static inline void mat4_copy(mat4 out, const mat4 m)
{
    memmove(out, m, sizeof(mat4));
}

static inline void mat4_identity(mat4 out)
{
    const mat4 identity = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
    mat4_copy(out, identity);
}

static inline void mat4_transpose(mat4 out, const mat4 m)
{
    mat4 transposed;
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 4; row++)
            transposed[column][row] = m[row][column];
    mat4_copy(out, transposed);
}

static inline void mat4_mul_vec4(vec4 out, const mat4 m, const vec4 v)
{
    vec4 product;
    for (int row = 0; row < 4; row++)
        product[row] = m[0][row] * v[0] + m[1][row] * v[1] + m[2][row] * v[2] + m[3][row] * v[3];
    memcpy(out, product, sizeof product);
}

/* out = a * b, which applies b first. */
static inline void mat4_mul(mat4 out, const mat4 a, const mat4 b)
{
    mat4 product;
    for (int column = 0; column < 4; column++)
        mat4_mul_vec4(product[column], a, b[column]);
    mat4_copy(out, product);
}

/* out = m * a translation. As with rotate and scale, the last call moves the model first. */
static inline void mat4_translate(mat4 out, const mat4 m, const vec3 offset)
{
    const mat4 translation = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {offset[0], offset[1], offset[2], 1}};
    mat4_mul(out, m, translation);
}

static inline void mat4_scale(mat4 out, const mat4 m, const vec3 factors)
{
    const mat4 scaling = {{factors[0], 0, 0, 0}, {0, factors[1], 0, 0}, {0, 0, factors[2], 0}, {0, 0, 0, 1}};
    mat4_mul(out, m, scaling);
}

/* Turns anticlockwise as seen from the tip of `axis`, which need not have unit length. */
static inline void mat4_rotate(mat4 out, const mat4 m, float angle, const vec3 axis)
{
    vec3 unit;
    vec3_normalize(unit, axis);
    float x = unit[0], y = unit[1], z = unit[2];
    float c = cosf(angle), s = sinf(angle), t = 1 - c;
    const mat4 rotation = {
        {t * x * x + c, t * x * y + s * z, t * x * z - s * y, 0},
        {t * x * y - s * z, t * y * y + c, t * y * z + s * x, 0},
        {t * x * z + s * y, t * y * z - s * x, t * z * z + c, 0},
        {0, 0, 0, 1},
    };
    mat4_mul(out, m, rotation);
}

/* The view matrix of a camera at `eye`. `up` must not lie along the line of sight. */
static inline void mat4_look_at(mat4 out, const vec3 eye, const vec3 target, const vec3 up)
{
    vec3 back, right, top;
    vec3_sub(back, eye, target);
    vec3_normalize(back, back);
    vec3_cross(right, up, back);
    vec3_normalize(right, right);
    vec3_cross(top, back, right);
    const mat4 view = {
        {right[0], top[0], back[0], 0},
        {right[1], top[1], back[1], 0},
        {right[2], top[2], back[2], 0},
        {-vec3_dot(right, eye), -vec3_dot(top, eye), -vec3_dot(back, eye), 1},
    };
    mat4_copy(out, view);
}

/* `fov` is the vertical angle, `aspect` is width / height, and both distances are positive. */
static inline void mat4_perspective(mat4 out, float fov, float aspect, float near_plane, float far_plane)
{
    float focal = 1 / tanf(fov / 2), depth = near_plane - far_plane;
    const mat4 projection = {
        {focal / aspect, 0, 0, 0},
        {0, focal, 0, 0},
        {0, 0, (far_plane + near_plane) / depth, -1},
        {0, 0, 2 * near_plane * (far_plane / depth), 0},
    };
    mat4_copy(out, projection);
}

static inline void mat4_ortho(mat4 out, float left, float right, float bottom, float top, float near_plane,
                              float far_plane)
{
    float width = right - left, height = top - bottom, depth = far_plane - near_plane;
    const mat4 projection = {
        {2 / width, 0, 0, 0},
        {0, 2 / height, 0, 0},
        {0, 0, -2 / depth, 0},
        {-(right + left) / width, -(top + bottom) / height, -(far_plane + near_plane) / depth, 1},
    };
    mat4_copy(out, projection);
}

/* The signed determinant of what is left of m without one column and one row. */
static inline double mat4_cofactor(const mat4 m, int column, int row)
{
    double rest[3][3];
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            rest[i][j] = m[i + (i >= column)][j + (j >= row)];
    double determinant = rest[0][0] * (rest[1][1] * rest[2][2] - rest[1][2] * rest[2][1]) -
                         rest[0][1] * (rest[1][0] * rest[2][2] - rest[1][2] * rest[2][0]) +
                         rest[0][2] * (rest[1][0] * rest[2][1] - rest[1][1] * rest[2][0]);
    return (column + row) % 2 ? -determinant : determinant;
}

/* Returns false, and leaves `out` alone, if m has no inverse. */
static inline bool mat4_inverse(mat4 out, const mat4 m)
{
    double determinant = 0;
    for (int row = 0; row < 4; row++)
        determinant += m[0][row] * mat4_cofactor(m, 0, row);
    if (determinant == 0 || !isfinite(determinant))
        return false;
    mat4 inverse;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            inverse[i][j] = (float)(mat4_cofactor(m, j, i) / determinant);
    mat4_copy(out, inverse);
    return true;
}

#endif
