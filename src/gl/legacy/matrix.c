#include "gl/legacy/matrix.h"

#include <math.h>

#include "gl/fixed_state.h"

Matrix matrix_transpose(const Matrix *matrix)
{
    const Vec4 *column = matrix->column;
    Matrix transpose;
    for (int i = 0; i < 4; i++)
        transpose.column[i] = (Vec4){column[0][i], column[1][i], column[2][i], column[3][i]};
    return transpose;
}

static double cofactor(const Matrix *matrix, int column, int row)
{
    double minor[3][3], sum = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            minor[i][j] = matrix->column[i + (i >= column)][j + (j >= row)];
    for (int i = 0; i < 3; i++)
        sum += minor[0][i] *
               (minor[1][(i + 1) % 3] * minor[2][(i + 2) % 3] - minor[1][(i + 2) % 3] * minor[2][(i + 1) % 3]);
    return (column + row) % 2 ? -sum : sum;
}

Matrix matrix_inverse(const Matrix *matrix)
{
    double determinant = 0;
    for (int row = 0; row < 4; row++)
        determinant += matrix->column[0][row] * cofactor(matrix, 0, row);
    Matrix inverse = identity_matrix;
    for (int i = 0; determinant != 0 && i < 4; i++)
        for (int j = 0; j < 4; j++)
            inverse.column[i][j] = (float)(cofactor(matrix, j, i) / determinant);
    return inverse;
}

static float dot3(Vec4 a, Vec4 b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Matrix matrix_for_normals(const Matrix *matrix)
{
    const Vec4 *axis = matrix->column;
    if (axis[0][3] != 0 || axis[1][3] != 0 || axis[2][3] != 0) {
        Matrix inverse = matrix_inverse(matrix);
        return matrix_transpose(&inverse);
    }
    Vec4 first = vector_cross(axis[1], axis[2]);
    float determinant = dot3(axis[0], first);
    if (determinant == 0)
        return identity_matrix;
    return (Matrix){{first / determinant, vector_cross(axis[2], axis[0]) / determinant,
                     vector_cross(axis[0], axis[1]) / determinant, identity_matrix.column[3]}};
}

Vec4 matrix_carry_plane(const Matrix *matrix, Vec4 plane)
{
    Matrix inverse = matrix_inverse(matrix), carrier = matrix_transpose(&inverse);
    return matrix_apply(&carrier, plane);
}

Vec4 vector_cross(Vec4 a, Vec4 b)
{
    return (Vec4){a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0], 0};
}

float vector_length(Vec4 vector)
{
    return sqrtf(dot3(vector, vector));
}

Vec4 vector_normalize(Vec4 vector)
{
    float length = vector_length(vector);
    vector[3] = 0;
    return vector / (length > 0 ? length : 1);
}

Vec4 vector_clamp_unit(Vec4 vector)
{
    return (Vec4){clamp_unit(vector[0]), clamp_unit(vector[1]), clamp_unit(vector[2]), clamp_unit(vector[3])};
}

/* cos(a) is sin(90 - a), whose series converges quickly once a is within half a turn. */
double cosine_of_degrees(double angle)
{
    double turn = fabs(angle) < 360 ? fabs(angle) : fmod(fabs(angle), 360);
    double x = (90 - (turn > 180 ? 360 - turn : turn)) * (M_PI / 180), sum = 1;
    for (int n = 16; n > 0; n -= 2)
        sum = 1 - sum * (x * x / (n * (n + 1)));
    return x * sum;
}
