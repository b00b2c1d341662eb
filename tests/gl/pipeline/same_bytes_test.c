/* Neither the number of threads, nor the CPU path, nor when pixels are shaded changes a byte. */
#include "gl/pipeline/recipe.h"

enum { SMALL_SCENES = 24, ANY_MODE = POINTS | LINES | TRIANGLES };

/* The first three overflow the memory for one pass. */
static const Recipe large_scenes[] = {
    {"many triangles", 1 << GL_TRIANGLES, DEPTH | STENCIL | BLEND | PERSPECTIVE | QUERIES, 4, 240000, 0.05f, 1},
    {"many of all", ANY_MODE, EVERY_FEATURE & ~(FEEDBACK | MULTISAMPLE | WIDTHS | POLYGON_MODES), 4, 30000, 0.02f, 2},
    {"much feedback", 1 << GL_LINE_STRIP, DEPTH | FEEDBACK | QUERIES, 3, 130000, 0.03f, 3},
    {"overdraw", TRIANGLES, DEPTH | PERSPECTIVE | MULTISAMPLE | OUTSIDE, 2, 1500, 1, 4},
};

static void assert_same(const Recipe *recipes, size_t count, const char *const *settings)
{
    Outcome *first = render_recipes("CLIPSPACE_THREADS=1", recipes, count);
    for (; *settings; settings++) {
        Outcome *other = render_recipes(*settings, recipes, count);
        for (size_t i = 0; i < count; i++) {
            assert_true(first[i].primitives_generated > 0);
            if (memcmp((const char *)&first[i], (const char *)&other[i], sizeof *first) != 0)
                fail_msg("%s changes '%s' with seed %d", *settings, recipes[i].name, (int)recipes[i].seed);
        }
        free_outcomes(other, count);
    }
    free_outcomes(first, count);
}

static void mixed_state(void **state)
{
    (void)state;
    Recipe recipes[SMALL_SCENES];
    Random random = {5};
    for (int i = 0; i < SMALL_SCENES; i++) {
        uint32_t features = random_bits(&random);
        features |= i % 2 ? random_bits(&random) : DEPTH;
        recipes[i] =
            (Recipe){"mixed", i % 3 ? ANY_MODE : TRIANGLES, features, 14, i % 4 ? 40 : 700, i % 4 ? 1 : 0.1f, i};
    }
    assert_same(recipes, SMALL_SCENES,
                (const char *[]){"CLIPSPACE_THREADS=5", "CLIPSPACE_VISIBILITY_FIRST=0", "CLIPSPACE_CPU=avx2",
                                 "CLIPSPACE_CPU=interpreter", NULL});
}

static void several_passes(void **state)
{
    (void)state;
    assert_same(large_scenes, sizeof large_scenes / sizeof *large_scenes,
                (const char *[]){"CLIPSPACE_THREADS=3", "CLIPSPACE_THREADS=17", "CLIPSPACE_VISIBILITY_FIRST=0",
                                 "CLIPSPACE_CPU=avx2", NULL});
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(mixed_state), cmocka_unit_test(several_passes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
