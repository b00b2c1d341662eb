/* Each example draws what it says, checked against values worked out from its text. */
#include "cli/screen.h"

#include <math.h>

#define SHADER(name) "\"$EXAMPLES/shaders/" name "\" "

static void the_triangle_passes_through_three_matrices(void **state)
{
    (void)state;
    Image image = render("triangle " SHADER("matrices.vert") SHADER("color.frag") FACING "--size 401x401");
    assert_box(image, 113, 100, 288, 251);
    assert_color(image, 200, 200, 0x555555);
    assert_hue(image, 200, 110, 0x0000ff);
}

static void the_triangle_turns_a_quarter_each_second(void **state)
{
    (void)state;
    Image image = render("triangle " SHADER("rotate.vert") SHADER("color.frag") FACING "--size 401x401 --time 1");
    assert_box(image, 100, 113, 251, 288);
    assert_hue(image, 110, 200, 0x0000ff);
}

/* Seen from far below its edge, the plane is the graph of its wave. */
static void the_plane_follows_a_sine(void **state)
{
    (void)state;
    Image image = render(
        "plane " SHADER("wave.vert") "--uniform height=0.25 --camera 0,-57.3,0 --fov 1 --size 200x200 --wireframe");
    for (int x = 10; x < 200; x += 20) {
        double swell = sin(12 * ((x + 0.5) / 200 - 0.5));
        int y = (int)(100 - 200 * 0.25 * swell), hits = 0;
        for (int near = y - 3; near <= y + 3; near++)
            hits += color_at(image, x, near) != 0;
        assert_true(hits > 0);
        assert_color(image, x, y + 30, 0);
    }
}

static void the_geometry_shader_shrinks_each_triangle(void **state)
{
    (void)state;
    Image image = render("quad " SHADER("shrink.geom") FACING "--size 400x400 --samples 1");
    assert_in_range(coverage(image).count, 200 * 200 * 0.48, 200 * 200 * 0.50);
    assert_color(image, 200, 200, 0);
}

static void the_rings_move_outwards(void **state)
{
    (void)state;
    assert_color(render(SHADER("rings.frag") "--size 65x65"), 32, 32, 0xff8000);
    assert_color(render(SHADER("rings.frag") "--size 65x65 --time 1"), 32, 32, 0x0080ff);
}

static void the_rocket_is_lit_and_textured(void **state)
{
    (void)state;
    Image image = render("\"$EXAMPLES/models/rocket.obj\" --size 200x200");
    assert_hue(image, 100, 35, 0xff0000);
    assert_hue(image, 100, 60, 0xffffff);
    assert_true(color_at(image, 115, 60) < color_at(image, 95, 60) - 0x100000);
}

static void open_program(const char *command)
{
    window_open(command);
    await_log("Drawing with Clipspace");
}

static void one_matrix_places_the_triangle(void **state)
{
    (void)state;
    open_program("clipspace run -- \"$BUILD/examples/mvp\"");
    await_color(530, 420, 0xff9900);
    assert_box(screenshot(800, 600), 400, 171, 660, 430); /* one unit is 300 / (4 tan 30) = 130 pixels */
    window_quit("Escape");
}

static void the_cube_shows_its_white_corner(void **state)
{
    (void)state;
    open_program("clipspace run -- \"$BUILD/examples/indexed_cube\"");
    await_color(400, 300, 0xfefefe);
    assert_in_range(coverage(screenshot(800, 600)).count, 104000, 108000);
    window_quit("Escape");
}

static void the_quad_is_textured_and_tinted(void **state)
{
    (void)state;
    open_program("clipspace run -- \"$BUILD/examples/textured_quad\"");
    await_color(500, 500, 0x00cc00);
    Image image = screenshot(800, 600);
    assert_box(image, 160, 60, 640, 540);
    assert_color(image, 300, 400, 0xff0000);
    assert_color(image, 300, 200, 0x000099);
    assert_color(image, 500, 200, 0xffcc99);
    window_quit("Escape");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_triangle_passes_through_three_matrices),
        cmocka_unit_test(the_triangle_turns_a_quarter_each_second),
        cmocka_unit_test(the_plane_follows_a_sine),
        cmocka_unit_test(the_geometry_shader_shrinks_each_triangle),
        cmocka_unit_test(the_rings_move_outwards),
        cmocka_unit_test(the_rocket_is_lit_and_textured),
        cmocka_unit_test_teardown(one_matrix_places_the_triangle, window_kill),
        cmocka_unit_test_teardown(the_cube_shows_its_white_corner, window_kill),
        cmocka_unit_test_teardown(the_quad_is_textured_and_tinted, window_kill),
    };
    return cmocka_run_group_tests(tests, open_screen, close_screen);
}
