/* `view` on an X server, driven by real key and mouse events. What it shows must be what `render` draws. */
#include "screen.h"

#define SIZE "--size 320x240 "
#define VIEW "clipspace view --background black " SIZE

static void the_mouse_orbits_zooms_and_pans(void **state)
{
    (void)state;
    window_open(VIEW "cube --orbit 0,0");
    await_picture(render("cube --orbit 0,0 " SIZE));
    assert_shell("xdotool mousemove 200 100 mousedown 1 mousemove 100 150 mouseup 1 mousemove 20 20");
    await_picture(render("cube --orbit 40,20 " SIZE));
    assert_shell("xdotool click 5 click 5 click 4 click 5");
    await_picture(render("cube --orbit 40,20 --zoom 0.756144 " SIZE));

    Coverage before = coverage(screenshot(320, 240));
    assert_shell("xdotool mousedown 3 mousemove 80 20 mouseup 3 key c");
    await_log("--target");
    Image panned = render("cube $(cat window.log) " SIZE);
    await_picture(panned);
    assert_in_range(coverage(panned).left - before.left, 50, 70);
    window_quit("Escape");
}

static void keys_steer_the_view(void **state)
{
    (void)state;
    window_open(VIEW "cube --orbit 0,0");
    Image first = render("cube --orbit 0,0 " SIZE);
    await_picture(first);
    assert_shell("xdotool key Right Right Right Left Up plus plus minus");
    await_picture(render("cube --orbit 30,15 --zoom 1.15 " SIZE));
    assert_shell("xdotool key w");
    await_picture(render("cube --orbit 30,15 --zoom 1.15 --wireframe " SIZE));
    assert_shell("xdotool key r");
    await_picture(first);
    assert_shell("xdotool search --name clipspace windowsize 480 240");
    await_picture(render("cube --orbit 0,0 --size 480x240"));
    window_quit("q");
}

static void saving_reloads_and_an_error_keeps_the_last_good_shader(void **state)
{
    (void)state;
    write_text("a.frag", "void main() { gl_FragColor = vec4(0, 1, 0, 1); }");
    window_open(VIEW "a.frag");
    await_color(1, 1, 0x00ff00);
    write_text("a.frag", "void main() { gl_FragColor = vec4(0, 0, 1, 1); }");
    await_color(1, 1, 0x0000ff);

    write_text("new", "void main() {\n    gl_FragColor = oops;\n}");
    assert_shell("mv new a.frag");
    await_log("a.frag:2:");
    await_color(1, 1, 0x800000);
    Image shown = screenshot(320, 240);
    assert_color(shown, 160, 230, 0x0000ff);
    int lettering = 0;
    for (int i = 0; i < 320 * 30; i++)
        lettering += color_at(shown, i % 320, i / 320) == 0xffffff;
    assert_true(lettering > 200);

    write_text("a.frag", "void main() { gl_FragColor = vec4(1, 1, 0, 1); }");
    await_color(1, 1, 0xffff00);
    window_quit("q");
}

static void shaders_see_the_clock_and_the_mouse(void **state)
{
    (void)state;
    write_text("a.frag",
               "void mainImage(out vec4 c, vec2 p) { c = vec4(iMouse.xy / iResolution.xy, iTime > 0.3, 1); }");
    window_open(VIEW "a.frag");
    await_color(1, 1, 0x0000ff);
    assert_shell("xdotool mousedown 1 mousemove 64 96 mouseup 1 mousemove 10 10");
    await_color(1, 1, 0x3399ff);
    assert_shell("xdotool key space r sleep 0.6");
    await_color(1, 1, 0x000000);
    assert_shell("xdotool key space");
    await_color(1, 1, 0x0000ff);
    window_quit("q");
}

static void without_a_display_it_points_to_render(void **state)
{
    (void)state;
    assert_int_equal(shell("env -u DISPLAY clipspace view cube"), 1);
    assert_printed("'clipspace render' needs none");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_mouse_orbits_zooms_and_pans, window_kill),
        cmocka_unit_test_teardown(keys_steer_the_view, window_kill),
        cmocka_unit_test_teardown(saving_reloads_and_an_error_keeps_the_last_good_shader, window_kill),
        cmocka_unit_test_teardown(shaders_see_the_clock_and_the_mouse, window_kill),
        cmocka_unit_test(without_a_display_it_points_to_render),
    };
    return cmocka_run_group_tests(tests, open_screen, close_screen);
}
