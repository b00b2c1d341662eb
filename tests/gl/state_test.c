/* Contexts, strings, errors, and the queries and setters of plain state. */
#include <fenv.h>
#include <math.h>
#include <stdlib.h>

#include "gl/support.h"

static void assert_version(TestApi api, int major, int minor, const char *wanted)
{
    enter_context(create_context(api, major, minor, EGL_NO_CONTEXT));
    assert_memory_equal(glGetString(GL_VERSION), wanted, strlen(wanted));
    leave_context();
}

static void requests_get_the_highest_compatible_version(void **state)
{
    (void)state;
    assert_version(TEST_CORE, 2, 1, "3.3 (Compatibility Profile)");
    assert_version(TEST_COMPAT, 3, 1, "3.3 (Core Profile)");
    assert_version(TEST_COMPAT, 3, 2, "3.3 (Compatibility Profile)");
    assert_version(TEST_ES, 2, 0, "OpenGL ES 3.0");
    assert_null(create_context(TEST_CORE, 4, 1, EGL_NO_CONTEXT));
    assert_null(create_context(TEST_CORE, 2, 7, EGL_NO_CONTEXT));
    assert_null(create_context(TEST_ES, 3, 1, EGL_NO_CONTEXT));
}

static void the_version_can_be_raised(void **state)
{
    (void)state;
    setenv("CLIPSPACE_GL_VERSION", "4.1", 1);
    assert_version(TEST_CORE, 4, 1, "4.1 (Core Profile)");
    assert_null(create_context(TEST_CORE, 4, 2, EGL_NO_CONTEXT));
    unsetenv("CLIPSPACE_GL_VERSION");
}

static void calls_that_are_missing_raise_an_error(void **state)
{
    (void)state;
    assert_raises(glDispatchCompute(1, 1, 1), GL_INVALID_OPERATION);
    assert_raises(glBegin(GL_POINTS), GL_INVALID_OPERATION);
    assert_raises(EXTENSION(glProgramStringARB)(0, 0, 0, ""), GL_INVALID_OPERATION);
}

static void the_first_error_is_kept(void **state)
{
    (void)state;
    glEnable(GL_RGBA);
    glLineWidth(-1);
    assert_error(GL_INVALID_ENUM);
    assert_error(GL_NO_ERROR);
}

static void both_lists_of_extensions_agree(void **state)
{
    (void)state;
    const char *all = (const char *)glGetString(GL_EXTENSIONS);
    GLint count = get_integer(GL_NUM_EXTENSIONS);
    assert_non_null(strstr(all, "GL_KHR_debug "));
    for (GLint i = 0; i < count; i++) {
        const char *name = (const char *)glGetStringi(GL_EXTENSIONS, i);
        assert_memory_equal(all, name, strlen(name));
        all += strlen(name) + 1;
    }
    assert_string_equal(all, "");
    assert_raises(glGetStringi(GL_EXTENSIONS, count), GL_INVALID_VALUE);
}

static void queries_convert_between_types(void **state)
{
    (void)state;
    GLint integers[4];
    GLboolean boolean;
    GLdouble real;
    glLineWidth(2.6F);
    assert_int_equal(get_integer(GL_LINE_WIDTH), 3);
    glBlendColor(1, 0, -1, 0.5F);
    glGetIntegerv(GL_BLEND_COLOR, integers);
    assert_memory_equal(integers, ((GLint[]){INT32_MAX, 0, -INT32_MAX, 1 << 30}), sizeof integers);
    glPolygonOffset(0.25F, 0);
    glGetBooleanv(GL_POLYGON_OFFSET_FACTOR, &boolean);
    assert_int_equal(boolean, GL_TRUE);
    glGetDoublev(GL_DEPTH_FUNC, &real);
    assert_true(real == GL_LESS);
    glGetIntegerv(GL_VIEWPORT, integers);
    assert_memory_equal(integers, ((GLint[]){0, 0, SIZE, SIZE}), sizeof integers);
}

static void indexed_state_is_separate(void **state)
{
    (void)state;
    glEnable(GL_BLEND);
    glDisablei(GL_BLEND, 2);
    assert_true(glIsEnabledi(GL_BLEND, 7) && !glIsEnabledi(GL_BLEND, 2));
    assert_raises(glEnablei(GL_BLEND, 8), GL_INVALID_VALUE);
    assert_raises(glEnablei(GL_DEPTH_TEST, 0), GL_INVALID_ENUM);
    assert_raises(get_integer(GL_UNIFORM_BUFFER_START), GL_INVALID_ENUM);
}

static void es_lacks_desktop_state(void **state)
{
    (void)state;
    assert_raises(glEnable(GL_LINE_SMOOTH), GL_INVALID_ENUM);
    assert_raises(glBlendFunc(GL_SRC1_COLOR, GL_ONE), GL_INVALID_ENUM);
    assert_raises(get_integer(GL_CONTEXT_FLAGS), GL_INVALID_ENUM);
    assert_int_equal(get_integer(GL_MAX_CLIP_DISTANCES), 0);
    assert_raises(glLogicOp(GL_XOR), GL_INVALID_OPERATION);
    assert_int_equal(get_integer(GL_BLEND_SRC_RGB), GL_ONE);
}

static void each_draw_sees_the_state_of_its_time(void **state)
{
    (void)state;
    use_color_program();
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 8, 4);
    glColorMask(GL_TRUE, GL_FALSE, GL_FALSE, GL_TRUE);
    draw_everywhere();
    glScissor(0, 4, 2, INT32_MAX);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    draw_everywhere();
    glEnable(GL_CULL_FACE);
    glFrontFace(GL_CW);
    glDisable(GL_SCISSOR_TEST);
    draw_everywhere();
    assert_int_equal(count_pixels(RED), 8 * 4);
    assert_int_equal(count_pixels(GREEN), 2 * (SIZE - 4));
}

static void depth_and_stencil_tests_apply(void **state)
{
    (void)state;
    use_color_program();
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_DECR_WRAP, GL_INCR);
    draw_rectangle(-1, -1, 0, 1, -0.5F);
    draw_rectangle(-1, -1, 1, 0, 0.5F);
    glDisable(GL_DEPTH_TEST);
    glStencilFunc(GL_EQUAL, 1, 0xff);
    set_color(GREEN);
    draw_everywhere();
    assert_pixel(0, 0, WHITE);
    assert_int_equal(count_pixels(GREEN), SIZE * SIZE / 2);
}

static void blending_and_logic_operations_apply(void **state)
{
    (void)state;
    use_color_program();
    draw_everywhere();
    glEnable(GL_BLEND);
    glBlendEquationSeparate(GL_FUNC_REVERSE_SUBTRACT, GL_MAX);
    glBlendFunc(GL_ONE_MINUS_CONSTANT_COLOR, GL_ONE);
    glBlendColor(1, 0, 0, 0);
    draw_everywhere();
    assert_pixel(0, 0, RED);
    glEnable(GL_COLOR_LOGIC_OP);
    glLogicOp(GL_XOR);
    draw_everywhere();
    assert_pixel(0, 0, 0x00ffff00);
}

static void clip_control_flips_and_rescales(void **state)
{
    (void)state;
    use_color_program();
    glEnable(GL_DEPTH_TEST);
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    draw_rectangle(-1, -1, 1, 0, 0.25F);
    float depth = 0;
    glReadPixels(0, SIZE - 1, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
    assert_float_equal(depth, 0.25, 1e-6);
    assert_pixel(0, 0, CLEAR);
}

static void the_callers_floating_point_mode_changes_nothing(void **state)
{
    (void)state;
    float values[4];
    assert_int_equal(fesetround(FE_DOWNWARD), 0);
    feenableexcept(FE_INVALID | FE_OVERFLOW);
    glSampleCoverage(NAN, GL_FALSE);
    glVertexAttrib2d(1, 0.1, 1e300);
    int traps = fedisableexcept(FE_ALL_EXCEPT), rounding = fegetround();
    assert_int_equal(fesetround(FE_TONEAREST), 0);
    glGetVertexAttribfv(1, GL_CURRENT_VERTEX_ATTRIB, values);
    assert_true(values[0] == 0.1F && isinf(values[1]));
    assert_int_equal(rounding, FE_DOWNWARD);
    assert_true(traps == 0 || traps == (FE_INVALID | FE_OVERFLOW)); /* most Arm cores cannot trap */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(requests_get_the_highest_compatible_version),
        cmocka_unit_test(the_version_can_be_raised),
        CORE_TEST(calls_that_are_missing_raise_an_error),
        CORE_TEST(the_first_error_is_kept),
        COMPAT_TEST(both_lists_of_extensions_agree),
        ES_TEST(both_lists_of_extensions_agree),
        CORE_TEST(queries_convert_between_types),
        CORE_TEST(indexed_state_is_separate),
        ES_TEST(es_lacks_desktop_state),
        CORE_TEST(each_draw_sees_the_state_of_its_time),
        ES_TEST(depth_and_stencil_tests_apply),
        CORE_TEST(blending_and_logic_operations_apply),
        CORE_TEST(the_callers_floating_point_mode_changes_nothing),
        CORE_TEST(clip_control_flips_and_rescales),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
