/* Random draws give what llvmpipe gives, but for the few pixels where the specification leaves a choice. */
#include <math.h>
#include <stdlib.h>

#include "gl/pipeline/recipe.h"

enum { ANY_MODE = POINTS | LINES | TRIANGLES, COLOR_TOLERANCE = 3, DEPTH_TOLERANCE = 1 << 12, MOST_WRONG_PERCENT = 1 };

static const Recipe recipes[] = {
    {"triangles", TRIANGLES, PERSPECTIVE | PROVOKING | CULL, 10, 24, 0.8f, 1},
    {"lines", LINES, PERSPECTIVE | PROVOKING, 10, 16, 1, 2},
    {"wide lines", LINES, WIDTHS, 5, 12, 1, 2},
    {"points", POINTS, WIDTHS | DEPTH, 4, 100, 1, 3},
    {"long draws", TRIANGLES, INDICES | PROVOKING | DEPTH, 5, 9000, 0.05f, 4},
    {"primitive numbers", TRIANGLES, PRIMITIVE_ID | INSTANCES, 5, 24, 0.8f, 4},
    {"restart", TRIANGLES | LINES, INDICES | RESTART | PROVOKING | INSTANCES, 10, 60, 0.4f, 5},
    {"stencil", TRIANGLES, STENCIL | DEPTH | DISCARD | QUERIES, 14, 18, 2, 6},
    {"scissor", TRIANGLES, SCISSOR | CLEARS | VIEWPORT | BLEND, 14, 12, 2, 7},
    {"clipping", TRIANGLES, OUTSIDE | PERSPECTIVE | USER_PLANES | PROVOKING | DEPTH, 10, 12, 2, 8},
    {"clipped lines", LINES, OUTSIDE | PERSPECTIVE | USER_PLANES | PROVOKING, 10, 24, 2, 9},
    {"depth clamp", TRIANGLES, OUTSIDE | DEPTH_CLAMP | DEPTH | VIEWPORT | FRAG_DEPTH, 10, 12, 2, 10},
    {"polygon offset", TRIANGLES, OFFSET | DEPTH, 6, 12, 2, 11},
    {"polygon modes", TRIANGLES, POLYGON_MODES | CULL | OFFSET | DEPTH | PROVOKING, 10, 12, 1, 12},
    {"geometry shaders", ANY_MODE, GEOMETRY | PRIMITIVE_ID | DEPTH | PERSPECTIVE, 22, 18, 0.5f, 13},
    {"layers", TRIANGLES, GEOMETRY | LAYERED | DEPTH | CLEARS, 8, 24, 0.8f, 14},
    {"feedback", ANY_MODE, GEOMETRY | FEEDBACK | INDICES | INSTANCES, 11, 18, 0.5f, 15},
    {"multisampling", TRIANGLES, MULTISAMPLE | SAMPLE_MASK | DEPTH | STENCIL | QUERIES, 8, 18, 1, 16},
    {"multisampled lines", LINES | POINTS, MULTISAMPLE | WIDTHS, 6, 12, 1, 17},
};

enum { COMPARISONS = sizeof recipes / sizeof *recipes };

/* llvmpipe loses `noperspective` values, our green, behind the eye; and it interpolates across a multisampled line
 * by columns rather than at right angles. */
static int tolerance(const Recipe *recipe, int channel)
{
    if (channel == 1 && (recipe->features & OUTSIDE))
        return UINT8_MAX;
    return (recipe->features & MULTISAMPLE) && (recipe->modes & LINES) ? 5 * COLOR_TOLERANCE : COLOR_TOLERANCE;
}

static bool pixels_differ(const Recipe *recipe, const Picture *ours, const Picture *theirs, int x, int y)
{
    for (int i = 0; i < 4; i++)
        if (abs(ours->color[y][x][i] - theirs->color[y][x][i]) > tolerance(recipe, i))
            return true;
    uint32_t one = ours->depth_stencil[y][x], other = theirs->depth_stencil[y][x];
    return (one & 0xff) != (other & 0xff) || abs((int)(one >> 8) - (int)(other >> 8)) > DEPTH_TOLERANCE;
}

static bool outcomes_agree(const Recipe *recipe, const Outcome *ours, const Outcome *theirs)
{
    int drawn = 0, wrong = 0, wrong_floats = 0;
    for (int layer = 0; layer < LAYERS; layer++) {
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            drawn += theirs->layers[layer].color[i / WIDTH][i % WIDTH][2] != 0;
            wrong += pixels_differ(recipe, &ours->layers[layer], &theirs->layers[layer], i % WIDTH, i / WIDTH);
        }
    }
    for (int i = 0; i < FEEDBACK_FLOATS; i++)
        wrong_floats += !(fabsf(ours->feedback[i] - theirs->feedback[i]) < 1e-5f);
    print_message("%-20s %4d of %5d pixels and %d floats differ; samples %u, %u; primitives %u, %u\n", recipe->name,
                  wrong, drawn, wrong_floats, ours->samples_passed, theirs->samples_passed, ours->primitives_generated,
                  theirs->primitives_generated);
    return drawn > 500 && 100 * wrong <= MOST_WRONG_PERCENT * drawn && !wrong_floats &&
           labs((long)ours->samples_passed - (long)theirs->samples_passed) <= theirs->samples_passed / 1000 &&
           ours->primitives_generated == theirs->primitives_generated &&
           ours->primitives_written == theirs->primitives_written;
}

static void scenes_match(void **state)
{
    (void)state;
    Outcome *ours = render_recipes("CLIPSPACE_THREADS=2", recipes, COMPARISONS);
    Outcome *theirs = render_recipes("llvmpipe", recipes, COMPARISONS);
    int disagreements = 0;
    for (int i = 0; i < COMPARISONS; i++)
        disagreements += !outcomes_agree(&recipes[i], &ours[i], &theirs[i]);
    free_outcomes(ours, COMPARISONS);
    free_outcomes(theirs, COMPARISONS);
    assert_int_equal(disagreements, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(scenes_match)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
