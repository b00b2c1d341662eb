/* PNGs, animations, shards, and what a failure leaves behind. */
#include "tool.h"

#include <signal.h>
#include <unistd.h>

/* Red is the time, green the frame's number, and the top half is blue. */
#define CLOCK "clipspace render clock.frag --size 33x31 --fps 5 "

static void write_clock(void)
{
    write_text("clock.frag",
               "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime, 0.2 * float(iFrame), p.y > 16.0, 1); }");
}

static void assert_files(const char *folder, const char *names)
{
    assert_shell("ls -A %s | tr '\\n' ' '", folder);
    assert_string_equal(printed, names);
}

static void a_png_of_noise_survives_a_strict_decoder(void **state)
{
    (void)state;
    write_text("noise.frag", "#version 330\nout vec4 c; void main() { uvec2 p = uvec2(gl_FragCoord.xy);\n"
                             "uint h = (p.x + 1000u * p.y) * 2654435761u; h = (h ^ h >> 15) * 2246822519u;\n"
                             "c = vec4(uvec3(h >> 24, h >> 16, h >> 8) & 255u, 255) / 255.0; }");
    Image image = render("noise.frag --size 301x203");
    for (uint32_t i = 0; i < 301 * 203; i++) {
        uint32_t hash = (i % 301 + 1000 * (i / 301)) * 2654435761U;
        assert_int_equal(color_at(image, i % 301, 202 - i / 301), (hash ^ hash >> 15) * 2246822519U >> 8);
    }
    assert_shell("ffmpeg -v warning -xerror -err_detect crccheck+explode -i out.png -y out.ppm");
    assert_same(image, image_load("out.ppm"));
}

static void frames_are_numbered(void **state)
{
    (void)state;
    write_clock();
    assert_shell("mkdir a b c && " CLOCK "--frames 2:4 -o a/%%s-%%03d.png && " CLOCK "--frames 2 -o b/f.PNG && " CLOCK
                 "--turn-time 0.4 --time 0.4 -o c/%%d.png");
    assert_string_equal(printed, "");
    assert_files("a", "%s-002.png %s-003.png %s-004.png ");
    assert_files("b", "f0000.PNG f0001.PNG ");
    assert_files("c", "0.png 1.png ");
    assert_color(image_load("a/%s-003.png"), 0, 0, 0x9999ff);
    assert_color(image_load("c/1.png"), 0, 30, 0x993300);
}

static void assert_video_is_right(const char *path, int tolerance)
{
    write_clock();
    assert_shell(CLOCK "--frames 1:4 --output='%s' && ffmpeg -v error -y -i 'file:%s' -vsync 0 decoded%%d.png", path,
                 path);
    assert_shell("ffprobe -v error -count_frames -show_entries stream=nb_read_frames,r_frame_rate -of csv 'file:%s'",
                 path);
    assert_printed("5/1,4");
    Image third = image_load("decoded3.png");
    assert_true(color_is_near(color_at(third, 8, 4), 0x9999ff, tolerance));
    assert_true(color_is_near(color_at(third, 8, 26), 0x999900, tolerance));
}

static void gifs_and_mp4s_hold_every_frame(void **state)
{
    (void)state;
    assert_video_is_right("-a b;$(c):%d.gif", 4);
    assert_video_is_right("-a b;$(c):%d.mp4", 10);
    assert_shell("clipspace render cube --turntable --fps 1 --size 32x32 --background transparent -o spin.gif");
    assert_shell("ffmpeg -v error -i spin.gif spin%%d.png");
    assert_int_equal(alpha_at(image_load("spin4.png"), 0, 0), 0);
    assert_int_equal(alpha_at(image_load("spin4.png"), 16, 16), 255);
}

static void shards_equal_one_run(void **state)
{
    (void)state;
    const char *scene = "clipspace render \"$EXAMPLES/models/rocket.obj\" --turntable --size 96x96 --fps 3";
    assert_shell("mkdir whole shards && %s --frames 0:11 -o whole/%%02d.png", scene);
    assert_shell("PARALLEL_HOME=$PWD parallel -q -j2 %s --frames {} -o shards/%%02d.png ::: 7:11 0:2 3:3 4:6", scene);
    assert_shell("diff -r whole shards && test $(cksum whole/* | cut -d' ' -f1 | sort -u | wc -l) = 12");
}

static void a_terminal_gets_a_progress_bar(void **state)
{
    (void)state;
    write_clock();
    assert_shell("script -qec '" CLOCK "--frames 3 -o bar.png' /dev/null </dev/null");
    assert_printed("[##########                    ] 1/3 frames");
    assert_printed("3/3 frames");
}

static void links_pipes_and_permissions_are_respected(void **state)
{
    (void)state;
    write_clock();
    assert_shell("echo old >real.png && chmod 600 real.png && ln -s real.png link.png && " CLOCK "-o link.png");
    assert_shell("test -L link.png && stat -c %%a real.png");
    assert_string_equal(printed, "600\n");
    assert_shell(CLOCK "-o - | cmp - real.png && " CLOCK "-o /dev/stdout | cmp - real.png");
}

static void a_hopeless_output_is_refused_first(void **state)
{
    (void)state;
    assert_refused("absent.obj -o nowhere/a.png", "cannot write 'nowhere/a.png': No such file");
    assert_refused("cube -o a.jpg", ".png, .gif or .mp4");
    assert_refused("cube --background transparent -o a.mp4", "cannot have a transparent background");
    assert_int_equal(shell("clipspace render cube"), 2);
    assert_printed("with -o");
}

static void a_failed_write_leaves_the_old_file(void **state)
{
    (void)state;
    static const char *const names[] = {"a.png", "a.gif", "a.mp4"};
    assert_shell("mkdir full && for name in a.gif a.mp4 a.png; do echo old >full/$name; done");
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        /* A limit on the size of files fails writes as a full disk does. */
        assert_int_equal(
            shell("ulimit -f 2; clipspace render sphere --size 200x200 --turn-time 0.1 -o full/%s", names[i]), 1);
        assert_printed(names[i]);
    }
    assert_int_equal(shell("PATH=$BUILD clipspace render cube -o full/a.gif"), 1);
    assert_printed("cannot run ffmpeg");
    assert_files("full", "a.gif a.mp4 a.png ");
    assert_shell("cat full/*");
    assert_string_equal(printed, "old\nold\nold\n");
}

static void an_interrupt_leaves_the_old_file(void **state)
{
    (void)state;
    assert_shell("mkdir stopped && echo old >stopped/a.mp4");
    pid_t tool = start("clipspace render cube --size 64x64 --frames 1000000 -o stopped/a.mp4 2>said");
    for (int tries = 0; tries < 600 && shell("test -s stopped/.clipspace-*") != 0; tries++)
        usleep(50000);
    kill(tool, SIGINT);
    assert_int_equal(finish(tool), 128 + SIGINT);
    assert_files("stopped", "a.mp4 ");
    assert_shell("grep -qx old stopped/a.mp4 && cat said");
    assert_printed("stopped before 'stopped/a.mp4' was written");
}

static void a_failed_report_leaves_the_old_file(void **state)
{
    (void)state;
    static const char *const commands[] = {"explain cube --frame 0:2 --json", "explain cube --html",
                                           "trace cube --vertex 0 >/dev/null --json"};
    assert_shell("mkdir reports && echo old >reports/a");
    for (size_t i = 0; i < sizeof commands / sizeof commands[0]; i++) {
        assert_int_equal(shell("clipspace %s /dev/full", commands[i]), 1);
        assert_printed("cannot write '/dev/full': No space left");
        assert_int_equal(shell("clipspace %s - >/dev/full", commands[i]), 1);
        assert_printed("cannot write to standard output: No space left");
    }
    assert_int_equal(shell("ulimit -f 8; clipspace explain triangle --size 4x4 --html reports/a"), 1);
    assert_printed("cannot write 'reports/a'");
    assert_files("reports", "a ");
    assert_shell("grep -qx old reports/a");
    assert_refused("cube --json - --html -", "only one of");
}

/* Writing the report must not take over the signals that are passed on to the program. */
static void a_signal_after_the_report_reaches_the_program(void **state)
{
    (void)state;
    write_text("waits", "trap 'exit 9' TERM; clipspace render cube --size 8x8 --frames 3 -o - >/dev/null\n"
                        "for i in $(seq 600); do sleep 0.1; done\n");
    pid_t tool = start("clipspace explain --json late.json -- sh waits 2>said");
    for (int tries = 0; tries < 600 && shell("test -s late.json && sleep 0.5") != 0; tries++)
        usleep(50000);
    kill(tool, SIGTERM);
    assert_int_equal(finish(tool), 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_png_of_noise_survives_a_strict_decoder),
        cmocka_unit_test(frames_are_numbered),
        cmocka_unit_test(gifs_and_mp4s_hold_every_frame),
        cmocka_unit_test(shards_equal_one_run),
        cmocka_unit_test(a_terminal_gets_a_progress_bar),
        cmocka_unit_test(links_pipes_and_permissions_are_respected),
        cmocka_unit_test(a_hopeless_output_is_refused_first),
        cmocka_unit_test(a_failed_write_leaves_the_old_file),
        cmocka_unit_test(an_interrupt_leaves_the_old_file),
        cmocka_unit_test(a_failed_report_leaves_the_old_file),
        cmocka_unit_test(a_signal_after_the_report_reaches_the_program),
    };
    return RUN_TOOL_TESTS(tests);
}
