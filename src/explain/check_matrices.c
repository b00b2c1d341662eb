/* Guesses at what a matrix was meant to be. Where a guess can be tried, the draw is run again with it. */
#include <math.h>

#include "explain/explainer.h"

enum { MOST_REORDERED = 4 };

static double degrees_of(float zoom)
{
    return 2 * atan(1 / (double)zoom) * 180 / M_PI;
}

static bool is_near(double a, double b, double tolerance)
{
    return fabs(a - b) <= tolerance * fabs(b);
}

static bool is_round_angle(double degrees)
{
    return fabs(degrees - round(2 * degrees) / 2) < 0.002;
}

static void check_field_of_view(Draw *draw, const Matrix *matrix, const Lens *lens)
{
    double acts_as = degrees_of(lens->zoom[1]);
    for (int meant = 20; meant <= 120 && !is_round_angle(acts_as); meant += 5) {
        double zoom = 1 / tan(meant / 2.0);
        if (!is_near(lens->zoom[1], fabs(zoom), 2e-5))
            continue;
        report(draw,
               (Finding){FINDING_DEGREES_AS_RADIANS, ALWAYS,
                         TEXT(draw, "the field of view in `%s` is exactly %d radians, which acts as %.1f degrees%s",
                              matrix->name, meant, acts_as, zoom < 0 ? " and turns the picture upside down" : ""),
                         .fix = TEXT(draw, "Convert to radians: pass radians(%d), which is %.4f.", meant,
                                     meant * M_PI / 180)});
        return;
    }
}

/* A scaled model can make a product look like any lens, so a product must also fit the viewport or a round angle. */
static void check_lens(Draw *draw, const Matrix *matrix)
{
    const RasterState *raster = &draw->take->state.raster;
    double wanted = raster->viewport_width / raster->viewport_height;
    bool is_pure = is_perspective(matrix->values);
    Lens lens = {{INFINITY, fabsf(matrix->values[5])}, 0, 0};
    if (!lens_of(matrix->values, &lens) && !(is_pure && isinf(matrix->values[0])))
        return;
    double aspect = is_pure ? fabsf(matrix->values[5] / matrix->values[0]) : lens.zoom[1] / lens.zoom[0];
    bool is_rounded_down = is_near(aspect, floor(wanted), 1e-5) && !is_near(aspect, wanted, 0.02);
    if (is_pure || is_rounded_down || is_near(aspect, wanted, 1e-3))
        check_field_of_view(draw, matrix, &lens);
    if (is_rounded_down && (is_pure || is_round_angle(degrees_of(lens.zoom[1]))))
        report(draw, (Finding){FINDING_INTEGER_ASPECT, ALWAYS,
                               TEXT(draw, "the aspect ratio in `%s` is %.0f, but the viewport is %gx%g, which is %.3f",
                                    matrix->name, aspect, raster->viewport_width, raster->viewport_height, wanted),
                               .fix = "Integer division rounds down. Write (float)width / height."});
}

/* A sky box sets z to w in its shader, and has an ordinary matrix. */
static void check_near_plane(Draw *draw, const Matrix *matrix)
{
    const float *m = matrix->values;
    const Outline *outline = &draw->outline;
    Lens lens;
    if (!outline->count || !(is_perspective(m) || lens_of(m, &lens)))
        return;
    for (int column = 0; column < 4; column++)
        if (!is_near(m[4 * column + 2], m[4 * column + 3], 1e-6))
            return;
    for (uint64_t i = 0; i < outline->count * outline->corners; i++)
        if (!is_near(outline->positions[i][2], outline->positions[i][3], 1e-5))
            return;
    draw->has_cause = true;
    report(draw,
           (Finding){FINDING_NEAR_PLANE_ZERO, draw->take->state.fragment.tests.depth_test ? ALWAYS : IF_BLANK,
                     TEXT(draw, "`%s` has its near plane at 0, so z equals w at every vertex, and every depth is 1",
                          matrix->name),
                     .fix = "Put the near plane at a small positive distance, such as 0.1."});
}

static void transpose(const float from[16], float to[16])
{
    for (int i = 0; i < 16; i++)
        to[i] = from[i % 4 * 4 + i / 4];
}

/* Every matrix but one is the identity. */
static Outline outline_through(const Draw *draw, const Matrix *kept, const float values[16])
{
    Take *take = take_copy(draw, draw->take);
    for (const Matrix *matrix = draw->matrices; matrix < draw->matrices + draw->matrix_count; matrix++)
        take_set_matrix(draw, take, matrix->uniform, matrix == kept ? values : identity_matrix);
    return sample_outline(draw, take);
}

static bool have_same_w(const Outline *a, const Outline *b)
{
    for (uint64_t i = 0; i < MIN(a->count, b->count) * a->corners; i++)
        if (a->positions[i][3] != b->positions[i][3])
            return false;
    return true;
}

/* Shaders may multiply from either side, so this asks whether the three numbers reach w. */
static const char *translation_in_w(const Draw *draw, const Matrix *matrix)
{
    float m[16], flipped[16];
    memcpy(m, matrix->values, sizeof m);
    float row = fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]), column = fabsf(m[12]) + fabsf(m[13]) + fabsf(m[14]);
    if (m[15] != 1 || (row != 0) == (column != 0) || !(row + column >= 0.05f))
        return NULL;
    const char *text = TEXT(draw, "(%g, %g, %g)", m[3] + m[12], m[7] + m[13], m[11] + m[14]);
    transpose(m, flipped);
    m[3] = m[7] = m[11] = m[12] = m[13] = m[14] = 0;
    Outline with = outline_through(draw, matrix, matrix->values), without = outline_through(draw, matrix, m);
    if (!have_same_w(&with, &without))
        return text;
    if (draw->funnel.fragments)
        return NULL;
    /* A flat model has no z for a translation along z to act on. Then the transpose moves it, and this does not. */
    Outline transposed = outline_through(draw, matrix, flipped);
    return outlines_agree(&with, &without) && !outlines_agree(&transposed, &without) ? text : NULL;
}

static bool is_transposed_lens(const Draw *draw, const Matrix *matrix)
{
    float flipped[16];
    Lens lens;
    transpose(matrix->values, flipped);
    if (is_perspective(flipped) || is_perspective(matrix->values))
        return !is_perspective(matrix->values);
    const float *m = matrix->values;
    bool is_affine = m[3] == 0 && m[7] == 0 && m[11] == 0;
    return !draw->funnel.fragments && !is_affine && lens_of(flipped, &lens) && !lens_of(matrix->values, &lens);
}

static void check_transposed(Draw *draw)
{
    Take *take = take_copy(draw, draw->take);
    const char *message = NULL, *lens = NULL;
    for (const Matrix *matrix = draw->matrices; matrix < draw->matrices + draw->matrix_count; matrix++) {
        const char *translation = translation_in_w(draw, matrix);
        if (translation && !message)
            message = TEXT(draw, "`%s` has a translation, %s, in the row that makes w", matrix->name, translation);
        bool is_lens = is_transposed_lens(draw, matrix);
        lens = is_lens ? matrix->name : lens;
        float flipped[16];
        transpose(matrix->values, flipped);
        if (translation || is_lens)
            take_set_matrix(draw, take, matrix->uniform, flipped);
    }
    bool lens_is_cause = !message && lens && !draw->funnel.fragments && count_fragments(draw, take);
    if (!message && !lens_is_cause)
        return;
    report(draw,
           (Finding){FINDING_TRANSPOSED_MATRIX, message ? ALWAYS : IF_BLANK,
                     message ? message : TEXT(draw, "`%s` is a projection only when it is transposed", lens),
                     .fix = TEXT(draw,
                                 "OpenGL reads a matrix by columns, and multiplies as matrix * vector. Transpose it, "
                                 "or change the transpose argument of glUniformMatrix4fv.%s",
                                 trial_text(draw, take))});
}

/* Whether the positions are the projection times what they would be without it. */
static bool is_applied_last(const Draw *draw, const Take *take, const GlslUniform *uniform, const float projection[16])
{
    Take *unprojected = take_copy(draw, take);
    take_set_matrix(draw, unprojected, uniform, identity_matrix);
    Outline after = sample_outline(draw, take), before = sample_outline(draw, unprojected);
    for (uint64_t i = 0; i < MIN(after.count, before.count) * after.corners; i++) {
        for (int row = 0; row < 4; row++) {
            double sum = 0, size = 0;
            for (int column = 0; column < 4; column++) {
                sum += (double)projection[4 * column + row] * before.positions[i][column];
                size += fabs((double)before.positions[i][column]);
            }
            if (!(fabs(sum - after.positions[i][row]) <= 1e-3 * size))
                return false;
        }
    }
    return true;
}

/* Tries the projection in each other matrix's place. */
static void check_order(Draw *draw, const Matrix *projection)
{
    if (draw->matrix_count > MOST_REORDERED || !is_perspective(projection->values) ||
        is_applied_last(draw, draw->take, projection->uniform, projection->values))
        return;
    for (const Matrix *other = draw->matrices; other < draw->matrices + draw->matrix_count; other++) {
        Take *take = take_copy(draw, draw->take);
        take_set_matrix(draw, take, projection->uniform, other->values);
        take_set_matrix(draw, take, other->uniform, projection->values);
        if (other == projection || !is_applied_last(draw, take, other->uniform, projection->values) ||
            !count_fragments(draw, take))
            continue;
        report(draw, (Finding){FINDING_WRONG_MATRIX_ORDER, ALWAYS,
                               TEXT(draw, "`%s` is a projection, but `%s` is applied after it", projection->name,
                                    other->name),
                               .fix = TEXT(draw,
                                           "A product acts from right to left: write projection * view * model * "
                                           "position. Swap `%s` and `%s`.%s",
                                           projection->name, other->name, trial_text(draw, take))});
        return;
    }
}

void check_matrices(Draw *draw)
{
    if (draw->has_cause)
        return;
    if (draw->outline.finite)
        check_transposed(draw);
    for (const Matrix *matrix = draw->matrices; matrix < draw->matrices + draw->matrix_count; matrix++) {
        if (!draw->funnel.fragments)
            check_order(draw, matrix);
        check_lens(draw, matrix);
        check_near_plane(draw, matrix);
    }
}
