/* What the compatibility profile adds to rasterization. */
#include <math.h>

#include "gl/pipeline/canvas.h"

static void use_pixel_coordinates(void)
{
    glOrtho(0, SIZE, 0, SIZE, -1, 1);
}

static void draw_point(float x, float y, float size)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glPointSize(size);
    glBegin(GL_POINTS);
    glVertex2f(x, y);
    glEnd();
}

static void points_take_whole_pixels(void **state)
{
    (void)state;
    use_pixel_coordinates();
    draw_point(10, 20, 1);
    assert_pixel(10, 20, WHITE);
    draw_point(10.5f, 20.5f, 2.4f);
    assert_int_equal(count_pixels(WHITE), 4);
    assert_pixel(11, 21, WHITE);
}

static void smooth_points_are_discs(void **state)
{
    (void)state;
    use_pixel_coordinates();
    glEnable(GL_POINT_SMOOTH);
    draw_point(32, 32.5f, 20);
    assert_float_equal(total_alpha(), 100 * (float)M_PI, 1);
    assert_pixel(32, 32, WHITE);
    assert_pixel_near(32, 42, 0xffffff7d, 2);
    assert_pixel(40, 40, CLEAR);
}

/* The strip is long enough to be shaded in several pieces. It goes to and fro below the row that is looked at. */
static void stipple_runs_on_along_a_strip(void **state)
{
    (void)state;
    use_pixel_coordinates();
    glEnable(GL_LINE_STIPPLE);
    glLineStipple(1, 1);
    for (int turns = 5000; turns < 5016; turns += 2) {
        glClear(GL_COLOR_BUFFER_BIT);
        glBegin(GL_LINE_STRIP);
        for (int i = 0; i <= turns; i++)
            glVertex2f(0.5f + (float)(i % 2 * 3), 0.5f);
        glVertex2f(0.5f, 1.5f);
        glVertex2f(60.5f, 1.5f);
        glEnd();
        for (int x = 0; x < 32; x++)
            assert_pixel(x, 1, (3 * turns + 1 + x) % 16 ? CLEAR : WHITE);
    }
}

static void outlines_leave_out_diagonals_and_unflagged_edges(void **state)
{
    (void)state;
    use_pixel_coordinates();
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    for (int i = 0; i < 4; i++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glProvokingVertex(i / 2 ? GL_FIRST_VERTEX_CONVENTION : GL_LAST_VERTEX_CONVENTION);
        glBegin(i % 2 ? GL_QUADS : GL_POLYGON);
        for (int corner = 0; corner < 4; corner++) {
            glEdgeFlag(corner != 1);
            glVertex2f(corner == 1 || corner == 2 ? 30.5f : 10.5f, corner >= 2 ? 20.5f : 10.5f);
        }
        glEnd();
        assert_int_equal(count_pixels(WHITE), 20 + 20 + 10);
        assert_pixel(30, 15, CLEAR);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {COMPAT_TEST(points_take_whole_pixels), COMPAT_TEST(smooth_points_are_discs),
                                       COMPAT_TEST(stipple_runs_on_along_a_strip),
                                       COMPAT_TEST(outlines_leave_out_diagonals_and_unflagged_edges)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
