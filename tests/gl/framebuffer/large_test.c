/* Targets that are too large for the cache are written by other instructions, with the same result. */
#include "gl/support.h"

static void a_large_target_holds_what_was_drawn(void **state)
{
    (void)state;
    enum { WIDTH = 4100, HEIGHT = 3101 };
    GLuint framebuffer, color;
    glGenRenderbuffers(1, &color);
    glBindRenderbuffer(GL_RENDERBUFFER, color);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_R32UI, WIDTH, HEIGHT);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    glViewport(0, 0, WIDTH, HEIGHT);
    use_program(NULL, "out uint place; void main() { place = uint(gl_FragCoord.y) * 4100u + uint(gl_FragCoord.x); }");
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, HEIGHT - 100, WIDTH, 100);
    draw_everywhere();

    static uint32_t places[100 * WIDTH];
    glReadPixels(0, HEIGHT - 100, WIDTH, 100, GL_RED_INTEGER, GL_UNSIGNED_INT, places);
    for (uint32_t i = 0; i < 100 * WIDTH; i++)
        assert_int_equal(places[i], (HEIGHT - 100) * WIDTH + i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CORE_TEST(a_large_target_holds_what_was_drawn)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
