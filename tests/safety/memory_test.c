/* Work with no flush stays within the cap on each test's address space, and cycles of objects leave memory flat. */
#include "safety/frames.h"
#include "safety/isolated.h"

enum { MILLION = SANITIZED ? 50000 : 1000000, CYCLES = SANITIZED ? 40 : 2000 };

static void count_samples_of(void (*draw)(void), GLuint expected)
{
    GLuint query, samples = 0;
    enter_new_context(TEST_COMPAT);
    use_program("uniform vec2 shift; uniform int delay; void main() { int corner = gl_VertexID % 3; float z = 0.0;"
                "if (gl_VertexID == 0) for (int i = 0; i < delay; i++) z = z * 0.5 + 0.1;"
                "gl_Position = vec4(vec2(corner == 1, corner == 2) * 0.04 + shift, z, 1); }", /* covers one pixel */
                "uniform vec4 color; out vec4 result; void main() { result = color; }");
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    draw();
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
    assert_error(GL_NO_ERROR);
    assert_int_equal(samples, expected);
}

static void draw_many_vertices(void)
{
    glDrawArrays(GL_TRIANGLES, 0, 3 * 8 * MILLION);
}

/* The other threads fill the budget before the first triangles are ready. */
static void draw_with_a_slow_start(void)
{
    glUniform1i(uniform_location("delay"), 4 * MILLION);
    glDrawArrays(GL_TRIANGLES, 0, 3 * 2 * MILLION);
}

static void draw_many_instances(void)
{
    glEnable(GL_BLEND);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 8 * MILLION);
}

static void draw_many_times(void)
{
    GLint shift = uniform_location("shift"), color = uniform_location("color");
    for (int i = 0; i < MILLION / 2; i++) {
        glUniform2f(shift, (float)(i % 16) / 32, 0);
        glUniform4f(color, (float)i, 0, 0, 1);
        (i % 2 ? glEnable : glDisable)(GL_BLEND);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

static void draw_with_new_storage_each_time(void)
{
    for (int i = 0; i < MILLION / 1000; i++) {
        GLuint buffer = feed_attribute(0, 4, 1 << 16, NULL);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glDeleteBuffers(1, &buffer);
    }
}

static void millions_of_triangles(void)
{
    count_samples_of(draw_many_vertices, 8 * MILLION);
}

static void millions_of_triangles_behind_a_slow_one(void)
{
    count_samples_of(draw_with_a_slow_start, 2 * MILLION);
}

static void millions_of_instances(void)
{
    count_samples_of(draw_many_instances, 8 * MILLION);
}

static void half_a_million_draws(void)
{
    count_samples_of(draw_many_times, MILLION / 2);
}

static void a_gigabyte_of_deleted_buffers(void)
{
    enter_new_context(TEST_CORE);
    use_color_program();
    draw_with_new_storage_each_time();
    glFinish();
    assert_error(GL_NO_ERROR);
}

static void millions_of_immediate_vertices(void)
{
    enter_new_context(TEST_COMPAT);
    for (int i = 0; i < 8 * MILLION / SIZE; i++) {
        glBegin(GL_POINTS);
        for (int x = 0; x < SIZE; x++)
            glVertex2f((float)x / SIZE * 2 - 0.99F, 0.01F);
        glEnd();
    }
    assert_int_equal(count_pixels(WHITE), SIZE);
    assert_error(GL_NO_ERROR);
}

static void storage_beyond_the_cap_is_an_error(void)
{
    enter_new_context(TEST_CORE);
    assert_raises(make_buffer(GL_ARRAY_BUFFER, (GLsizeiptr)1 << 40, NULL), GL_OUT_OF_MEMORY);
    assert_raises(glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 16384, 16384, 0, GL_RGBA, GL_FLOAT, NULL),
                  GL_OUT_OF_MEMORY);
    use_color_program();
    draw_everywhere();
    assert_int_equal(count_pixels(WHITE), SIZE * SIZE);
}

/* Under AddressSanitizer, which holds on to freed memory, its check for leaks takes the place of this one. */
static void assert_flat(void (*cycle)(unsigned number))
{
    enum { SLACK = 256 << 10 };
    size_t settled = 0;
    for (unsigned number = 0; number < CYCLES; number++) {
        cycle(number);
        settled = number == CYCLES / 4 ? bytes_in_use() : settled;
    }
    if (!SANITIZED)
        assert_in_range(bytes_in_use(), 0, settled + SLACK);
}

static void cycle_a_display(unsigned number)
{
    EGLDisplay display = open_display();
    assert_true(eglInitialize(display, NULL, NULL));
    enter_new_context(number % 3);
    use_color_program();
    draw_everywhere();
    assert_pixel(1, 1, WHITE);
    if (number % 2)
        leave_context();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    assert_true(eglTerminate(display));
}

static void cycle_a_program(unsigned number)
{
    assert_true(draw_modern_frame(number));
}

static void cycles_of_displays_and_contexts(void)
{
    assert_flat(cycle_a_display);
}

static void cycles_of_programs_and_other_objects(void)
{
    enter_new_context(TEST_CORE);
    assert_flat(cycle_a_program);
    assert_error(GL_NO_ERROR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ISOLATED_TEST(millions_of_triangles, 20, 96),
        ISOLATED_TEST(millions_of_triangles_behind_a_slow_one, 20, 64),
        ISOLATED_TEST(millions_of_instances, 20, 96),
        ISOLATED_TEST(half_a_million_draws, 20, 96),
        ISOLATED_TEST(a_gigabyte_of_deleted_buffers, 20, 160),
        ISOLATED_TEST(millions_of_immediate_vertices, 20, 128),
        ISOLATED_TEST(storage_beyond_the_cap_is_an_error, 5, 64),
        ISOLATED_TEST(cycles_of_displays_and_contexts, 30, 64),
        ISOLATED_TEST(cycles_of_programs_and_other_objects, 60, 64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
