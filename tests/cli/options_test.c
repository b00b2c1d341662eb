/* The command line, and the options that frame and draw a scene. */
#include "tool.h"

#include <string.h>

static void help_describes_each_command(void **state)
{
    (void)state;
    assert_shell("clipspace --help");
    assert_printed("render");
    assert_shell("clipspace render --help");
    assert_printed("--frames A:B");
    assert_printed("(default: 800x600)");
    assert_shell("clipspace help view");
    assert_printed("orbit");
    assert_null(strstr(printed, "--frames"));
    assert_shell("clipspace --version");
    assert_printed(CLIPSPACE_VERSION);
    assert_int_equal(shell("clipspace"), 2);
}

static void the_manual_has_every_option(void **state)
{
    (void)state;
    assert_shell("for option in $(for command in render run explain trace; do clipspace $command --help; done | "
                 "grep -o '^  --[a-z-]*'); do "
                 "grep -q -e \"$option\" \"$EXAMPLES/../docs/tool.md\" \"$EXAMPLES/../docs/explain.md\" || { echo "
                 "$option; exit 1; }; done");
}

static void mistakes_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"cube --wirefarme", "did you mean '--wireframe'?"},
        {"cube --fragment a.frag", "did you mean '--frag'?"},
        {"cube --nonsense", "see 'clipspace render --help'"},
        {"spehre", "did you mean 'sphere'?"},
        {"", "name a model"},
        {"cube sphere", "give one model"},
        {"cube --size", "--size needs a value"},
        {"cube --size 800", "--size takes WxH"},
        {"cube --size 0x10", "from 1 to 16384"},
        {"cube --size 99999999999999999999x1", "from 1 to 16384"},
        {"cube --fov nan", "--fov takes DEGREES"},
        {"cube --time 1,5", "--time takes SECONDS"},
        {"cube --camera 1,2", "--camera takes X,Y,Z"},
        {"cube --camera 0,0,0", "stands on the point"},
        {"cube --camera 1,1,1 --orbit 0,0", "give one of them"},
        {"cube --cull sideways", "none|back|front"},
        {"cube --background 255,0,0", "from 0 to 1"},
        {"cube --wireframe=no", "takes no value"},
        {"cube --frames 5:2", "--frames takes A:B"},
        {"cube --uniform tint", "--uniform takes NAME=V,V,..."},
        {"cube --uniform tint=1,,2", "--uniform takes NAME=V,V,..."},
        {"cube --samples 64", "this driver's limit"},
        {"cube --gl-version 4.1", "does not apply to 'render'"},
        {"cube --texture absent.png", "cannot read the texture 'absent.png': No such file"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        assert_refused(cases[i][0], cases[i][1]);
    assert_int_equal(shell("clipspace rendre cube"), 2);
    assert_printed("did you mean 'render'?");
}

static void values_follow_a_space_or_an_equals_sign(void **state)
{
    (void)state;
    Image spaced = render("cube --size 40x30 --orbit -40,10");
    assert_int_equal(spaced.width, 40);
    assert_int_equal(spaced.height, 30);
    assert_same(spaced, render("--size=40x30 --orbit=-40,10 -- cube"));
}

static void the_camera_goes_where_it_is_put(void **state)
{
    (void)state;
    assert_box(render("quad " FACING), 16, 16, 48, 48);
    assert_box(render("quad " FACING "--camera 0,0,4"), 24, 24, 40, 40);
    assert_box(render("quad " FACING "--camera 0,0,4 --zoom 2"), 16, 16, 48, 48);
    assert_box(render("quad " FACING "--camera 0,0,4 --fov 53.13"), 16, 16, 48, 48);
    assert_box(render("quad " FACING "--camera 1,1,2 --target 1,1,0"), 0, 32, 32, 64);
    assert_box(render("quad " FACING "--camera 0,0,4 --size 128x64"), 56, 24, 72, 40);

    write_text("normal.frag", "varying vec3 vNormal; void main() { gl_FragColor = vec4(0.5 + 0.5 * vNormal, 1.0); }");
    assert_color(render("cube normal.frag --orbit 0,0"), 32, 32, 0x8080ff);
    assert_color(render("cube normal.frag --orbit 90,0"), 32, 32, 0xff8080);
    assert_color(render("cube normal.frag --camera 0,3,0"), 32, 32, 0x80ff80);
    assert_color(render("cube normal.frag --up z --orbit 0,0"), 32, 32, 0x800080);
    assert_color(render("cube normal.frag --up z --camera 0,0,3"), 32, 32, 0x8080ff);
    assert_color(render("cube normal.frag --orbit 0,0 --turntable --turn-time 8 --time 2"), 32, 32, 0x008080);
}

static void every_shape_is_framed_and_faces_outwards(void **state)
{
    (void)state;
    static const char *const shapes[] = {"triangle", "quad", "plane", "cube", "sphere"};
    for (size_t i = 0; i < sizeof shapes / sizeof shapes[0]; i++) {
        Image image = render("%s --size 48x96 --subdivisions 7", shapes[i]);
        Coverage box = coverage(image);
        assert_true(box.left > 0 && box.right < 48 && box.right - box.left > 24);
        Image fronts = render("%s --size 48x96 --subdivisions 7 --cull back", shapes[i]);
        assert_in_range(count_differences(image, fronts, 8), 0, 4);
    }
}

static void culling_follows_the_winding(void **state)
{
    (void)state;
    static const struct {
        const char *arguments;
        bool shows;
    } cases[] = {
        {"--orbit 180,0", true}, {"--orbit 180,0 --cull back", false}, {"--cull back", true},
        {"--cull front", false}, {"--cull back --winding cw", false},  {"--cull front --winding cw", true},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_int_equal(coverage(render_with_warnings("quad %s", cases[i].arguments)).count > 0, cases[i].shows);
        assert_printed(cases[i].shows ? "" : "[all-culled]");
    }
}

static void edges_and_vertices_can_be_drawn_alone(void **state)
{
    (void)state;
    Image wire = render("quad --wireframe " FACING);
    assert_box(wire, 16, 16, 48, 48);
    assert_color(wire, 40, 24, 0);
    assert_int_equal(coverage(render("quad --points --point-size 4 --samples 1 --subdivisions 2 " FACING)).count,
                     9 * 16);
    assert_int_equal(coverage(render("triangle --points --samples 1 --subdivisions 3")).count, 10 * 4);
}

static int count_partly_covered(Image image)
{
    int count = 0;
    for (int i = 0; i < image.width * image.height; i++)
        count += color_at(image, i % image.width, i / image.width) % 0xffffff != 0;
    return count;
}

static void edges_are_smoothed_by_default(void **state)
{
    (void)state;
    write_text("white.frag", "void main() { gl_FragColor = vec4(1.0); }");
    assert_true(count_partly_covered(render("triangle white.frag")) > 40);
    assert_int_equal(count_partly_covered(render("triangle white.frag --samples 1")), 0);
}

static void backgrounds_take_each_form(void **state)
{
    (void)state;
    assert_color(render("cube --background '#336699'"), 0, 0, 0x336699);
    assert_color(render("cube --background 369"), 0, 0, 0x336699);
    assert_color(render("cube --background 0.2,0.4,0.6"), 0, 0, 0x336699);
    Image white = render("cube --background White");
    assert_color(white, 0, 0, 0xffffff);
    assert_int_equal(white.channels, 3);
    Image veiled = render("cube --background '#33669980'");
    assert_color(veiled, 0, 0, 0x336699);
    assert_int_equal(alpha_at(veiled, 0, 0), 0x80);
}

static void a_transparent_background_leaves_no_fringe(void **state)
{
    (void)state;
    write_text("orange.frag", "uniform float alpha; void main() { gl_FragColor = vec4(1.0, 0.4, 0.0, alpha); }");
    Image image = render("triangle orange.frag --uniform alpha=1 --background transparent");
    int edges = 0;
    for (int i = 0; i < 64 * 64; i++) {
        int alpha = alpha_at(image, i % 64, i / 64);
        edges += alpha % 255 != 0;
        assert_true(alpha == 0 || color_is_near(color_at(image, i % 64, i / 64), 0xff6600, 4));
    }
    assert_true(edges > 40);
    assert_int_equal(alpha_at(image, 0, 0), 0);

    Image half = render("triangle orange.frag --uniform alpha=0.6 --background transparent");
    assert_color(half, 32, 32, 0xff6600);
    assert_int_equal(alpha_at(half, 32, 32), 153);
    assert_color(render("triangle orange.frag --uniform alpha=0.6 --background white"), 32, 32, 0xff6600);
    assert_color(render("triangle orange.frag --uniform alpha=0.6 --background white --blend"), 32, 32, 0xffa366);
}

static void the_system_driver_draws_the_same_scene(void **state)
{
    (void)state;
    assert_shell("clipspace info --driver system");
    assert_null(strstr(printed, "Clipspace"));
    const char *scene = "\"$EXAMPLES/models/rocket.obj\" --size 200x200";
    assert_in_range(count_differences(render("%s", scene), render("%s --driver system", scene), 48), 0, 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_describes_each_command),
        cmocka_unit_test(the_manual_has_every_option),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(values_follow_a_space_or_an_equals_sign),
        cmocka_unit_test(the_camera_goes_where_it_is_put),
        cmocka_unit_test(every_shape_is_framed_and_faces_outwards),
        cmocka_unit_test(culling_follows_the_winding),
        cmocka_unit_test(edges_and_vertices_can_be_drawn_alone),
        cmocka_unit_test(edges_are_smoothed_by_default),
        cmocka_unit_test(backgrounds_take_each_form),
        cmocka_unit_test(a_transparent_background_leaves_no_fringe),
        cmocka_unit_test(the_system_driver_draws_the_same_scene),
    };
    return RUN_TOOL_TESTS(tests);
}
