/* Vectors and matrices. */
#pragma once

#include "base/util.h"

typedef float Vec4 __attribute__((vector_size(16), aligned(4), may_alias));

typedef struct Matrix {
    Vec4 column[4];
} Matrix;

static const Matrix identity_matrix = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

static inline bool same_bits(Vec4 a, Vec4 b)
{
    typedef uint64_t Halves __attribute__((vector_size(16)));
    Halves difference = (Halves)a ^ (Halves)b;
    return !(difference[0] | difference[1]);
}

static inline Vec4 matrix_apply(const Matrix *matrix, Vec4 vector)
{
    const Vec4 *column = matrix->column;
    return column[0] * vector[0] + column[1] * vector[1] + column[2] * vector[2] + column[3] * vector[3];
}

static inline Matrix matrix_product(const Matrix *left, const Matrix *right)
{
    Matrix product;
    for (int i = 0; i < 4; i++)
        product.column[i] = matrix_apply(left, right->column[i]);
    return product;
}

Matrix matrix_transpose(const Matrix *matrix);
Matrix matrix_inverse(const Matrix *matrix); /* the identity, if there is none */

/* Its upper left 3x3 is that of the inverse transpose, which carries normals. */
Matrix matrix_for_normals(const Matrix *matrix);

/* The plane that holds the images of a plane's points. */
Vec4 matrix_carry_plane(const Matrix *matrix, Vec4 plane);

/* These three ignore w, or make it 0. */
Vec4 vector_cross(Vec4 a, Vec4 b);
Vec4 vector_normalize(Vec4 vector); /* zero stays zero */
float vector_length(Vec4 vector);

Vec4 vector_clamp_unit(Vec4 vector);

/* Exact at right angles, and the same on every machine. */
double cosine_of_degrees(double angle);
