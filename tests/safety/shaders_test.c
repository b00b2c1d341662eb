/* Shaders that run long, never end, or are very large. tests/glsl/limits_test.c has the compiler's limits. */
#include <stdio.h>
#include <stdlib.h>

#include "safety/isolated.h"

static const char counts[] = "uniform uint rounds, wanted; out vec4 result; void main() { uint x = 1u;"
                             "for (uint i = 0u; i < rounds; i++) x = x * 1664525u + i;"
                             "result = vec4(x != wanted, x == wanted, 0, 1); }";

static void count_to(uint32_t rounds)
{
    uint32_t x = 1;
    for (uint32_t i = 0; i < rounds; i++)
        x = x * 1664525U + i;
    use_program(NULL, counts);
    glUniform1ui(uniform_location("rounds"), rounds);
    glUniform1ui(uniform_location("wanted"), x);
}

static void millions_of_iterations_give_the_right_answer(void)
{
    enter_new_context(TEST_CORE);
    count_to(5000000);
    glViewport(0, 0, 1, 1);
    draw_everywhere();
    assert_pixel(0, 0, GREEN);
    assert_error(GL_NO_ERROR);
}

static void a_slow_frame_is_not_reset(void)
{
    setenv("CLIPSPACE_SHADER_TIMEOUT_MS", "100", 1);
    enter_new_context(TEST_CORE);
    count_to(2000);
    glEnable(GL_BLEND);
    int draws = 1;
    for (double start = 0; draws == 1 || cpu_seconds() - start < 0.4; draws *= 2) {
        start = cpu_seconds();
        for (int i = 0; i < draws; i++)
            draw_everywhere();
        assert_int_equal(count_pixels(GREEN), SIZE * SIZE);
    }
    assert_error(GL_NO_ERROR);
}

static void check_reset(const char *vertex, const char *geometry, const char *fragment)
{
    const EGLint attributes[] = {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET, EGL_NONE};
    EGLDisplay display = open_display();
    eglBindAPI(EGL_OPENGL_API);
    enter_context(eglCreateContext(display, NULL, EGL_NO_CONTEXT, attributes));
    link_and_use(assemble_program(vertex, geometry, fragment));
    GLenum (*reset_status)(void) = EXTENSION(glGetGraphicsResetStatus);
    assert_int_equal(reset_status(), GL_NO_ERROR);
    for (int i = 0; i < 1000; i++)
        draw_everywhere();
    glFinish();
    assert_int_equal(reset_status(), GL_GUILTY_CONTEXT_RESET);
    assert_error(GL_CONTEXT_LOST);
    leave_context();
}

#define FOREVER "uniform float step; float spin() { float x = 0.0; while (x < 1.0) x += step; return x; }"

static void an_endless_loop_resets_only_its_context(void)
{
    setenv("CLIPSPACE_SHADER_TIMEOUT_MS", "100", 1);
    const char *vertex = "in vec4 position; void main() { gl_Position = position; }";
    const char *fragment = "out vec4 result; void main() { result = vec4(1); }";
    check_reset(vertex, NULL, FOREVER "out vec4 result; void main() { result = vec4(spin()); }");
    check_reset(FOREVER "void main() { gl_Position = vec4(spin()); }", NULL, fragment);
    check_reset(vertex,
                "layout(triangles) in; layout(points, max_vertices = 4) out; void main() { for (;;) EmitVertex(); }",
                fragment);
    enter_new_context(TEST_CORE);
    use_color_program();
    draw_everywhere();
    assert_int_equal(count_pixels(WHITE), SIZE * SIZE);
}

static void fifty_thousand_lines_compile_and_run(void)
{
    enum { LINES = 50000 };
    char *source = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&source, &size);
    fputs("uniform uint wanted; out vec4 result; void main() { uint x = uint(gl_FragCoord.w);\n", file);
    uint32_t x = 1;
    for (uint32_t line = 0; line < LINES; line++) {
        fprintf(file, "x = (x ^ x >> 7) * 33u + %uu;\n", line);
        x = (x ^ x >> 7) * 33U + line;
    }
    fputs("result = vec4(x != wanted, x == wanted, 0, 1); }", file);
    fclose(file);
    enter_new_context(TEST_CORE);
    use_program(NULL, source);
    glUniform1ui(uniform_location("wanted"), x);
    glViewport(0, 0, 4, 4);
    draw_everywhere();
    assert_pixel(1, 1, GREEN);
    free(source);
}

/* `before`, which may print its number, and `after` repeat around `middle`. They leave 1 in `r`. */
typedef struct Pattern {
    const char *before, *middle, *after;
    int repeats;
} Pattern;

static void *draw_pattern(void *argument)
{
    const Pattern *pattern = argument;
    char *source = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&source, &size);
    fputs("out vec4 result; void main() { float x = gl_FragCoord.x, r = 0.0;", file);
    for (int i = 0; i < pattern->repeats; i++)
        fprintf(file, pattern->before, i);
    fputs(pattern->middle, file);
    for (int i = 0; i < pattern->repeats; i++)
        fputs(pattern->after, file);
    fputs("result = vec4(r); }", file);
    fclose(file);
    enter_new_context(TEST_CORE);
    use_program(NULL, source);
    glViewport(0, 0, 2, 2);
    draw_everywhere();
    assert_int_equal(count_pixels(WHITE), 4);
    leave_context();
    free(source);
    return NULL;
}

static void deep_and_branching_shaders_draw_on_a_small_stack(void)
{
    enum { MANY = SANITIZED ? 500 : 5000 };
    static Pattern patterns[] = {
        {"if (x > -%d.5) {", "r = 1.0;", "}", 70},
        {"for (float i = %d.0; r < x / x; i++) {", "r++;", "}", 70},
        {"if (x < -%d.5) r = x; else ", "r = 1.0;", "", MANY},
        {"if (x > %d.0) r += x;", "r = min(r + 1.0, 1.0);", "", MANY},
        {"if (x < -%d.5) return;", "r = 1.0;", "", MANY},
        {"while (r < x - %d.0) r++;", "r = min(r, 1.0);", "", MANY},
    };
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
        run_on_stack(draw_pattern, &patterns[i], 256);
}

/* Each of these is within the front end's limits, but would grow too large as machine code. */
static void what_could_not_be_drawn_does_not_link(void)
{
    static const char *const steps[] = {"v = texture(image, v.xy);", "v = sin(v) + atan(v, v.yzwx);"};
    enter_new_context(TEST_CORE);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        char source[2000], log[500] = "";
        int length = sprintf(source, "uniform sampler2D image; out vec4 v; void f0() { %s }", steps[i]);
        for (int level = 0; level < 15; level++)
            length += sprintf(source + length, "void f%d() { f%d(); f%d(); }", level + 1, level, level);
        sprintf(source + length, "void main() { v = gl_FragCoord; f15(); }");
        GLuint program = assemble_program(NULL, NULL, source);
        glLinkProgram(program);
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        assert_non_null(strstr(log, "larger than the limit"));
        assert_error(GL_NO_ERROR);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ISOLATED_TEST(millions_of_iterations_give_the_right_answer, 10, 64),
        ISOLATED_TEST(a_slow_frame_is_not_reset, 10, 64),
        ISOLATED_TEST(an_endless_loop_resets_only_its_context, 10, 64),
        ISOLATED_TEST(fifty_thousand_lines_compile_and_run, 3, 400),
        ISOLATED_TEST(deep_and_branching_shaders_draw_on_a_small_stack, 10, 400),
        ISOLATED_TEST(what_could_not_be_drawn_does_not_link, 5, 600),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
