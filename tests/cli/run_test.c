/* `run` and `info`. The examples' tests run GLX programs through `run` as well. */
#include "tool.h"

static void info_names_the_versions_and_the_cpu_path(void **state)
{
    (void)state;
    assert_shell("CLIPSPACE_CPU=interpreter clipspace info");
    assert_printed("CPU path:   interpreter\n");
    assert_printed("OpenGL:     3.3");
    assert_printed("OpenGL ES:  OpenGL ES ");
    assert_printed("  GL_ARB_");
}

static void the_program_gets_its_arguments_and_gives_its_status(void **state)
{
    (void)state;
    assert_shell("echo in | clipspace run -- sh -c 'cat; printf \"[%%s]\" \"$@\"' - 'a b' '$c' --help");
    assert_string_equal(printed, "in\n[a b][$c][--help]");
    assert_int_equal(shell("clipspace run sh -c 'exit 42'"), 42);
    assert_int_equal(finish(start("clipspace run -- sh -c 'kill -TERM $$'")), 128 + 15);
    assert_int_equal(shell("clipspace run -- ./absent"), 127);
    assert_printed("cannot run './absent'");
    assert_int_equal(shell("clipspace run"), 2);
}

static void the_programs_own_driver_becomes_clipspace(void **state)
{
    (void)state;
    assert_shell("clipspace run -- clipspace info --driver system");
    assert_printed("Renderer:   Clipspace");
    assert_shell(
        "LD_LIBRARY_PATH=/kept clipspace run --gl-version 4.1 -- printenv LD_LIBRARY_PATH CLIPSPACE_GL_VERSION");
    assert_printed("/osmesa:/kept\n4.1\n");
    assert_shell("clipspace run --gl-version 4.1 -- clipspace info");
    assert_printed("OpenGL:     4.1");
    assert_int_equal(shell("clipspace run --gl-version four -- true"), 2);
}

static void mesa_cannot_step_in_unnoticed(void **state)
{
    (void)state;
    shell("clipspace run -- env -u __EGL_VENDOR_LIBRARY_FILENAMES clipspace info --driver system");
    assert_printed("this program has loaded Mesa");

    assert_shell("mkdir 'a copy' && cd \"$BUILD\" && "
                 "cp -P -r clipspace clipspace.json libclipspace.so libGLX_clipspace.so.0 osmesa \"$OLDPWD/a copy\"");
    assert_shell("ln -s 'a copy/clipspace' linked && ./linked run -- true");
    assert_int_equal(shell("rm 'a copy/libGLX_clipspace.so.0' && ./linked run -- true"), 1);
    assert_printed("part of the driver is missing");
    assert_int_equal(shell("echo damaged >'a copy/libclipspace.so' && ./linked render cube -o a.png"), 1);
    assert_printed("cannot load the Clipspace driver");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(info_names_the_versions_and_the_cpu_path),
        cmocka_unit_test(the_program_gets_its_arguments_and_gives_its_status),
        cmocka_unit_test(the_programs_own_driver_becomes_clipspace),
        cmocka_unit_test(mesa_cannot_step_in_unnoticed),
    };
    return RUN_TOOL_TESTS(tests);
}
