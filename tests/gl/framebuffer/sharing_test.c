/* Two contexts on two threads, one of which has drawn into a texture and not flushed. */
#include <pthread.h>

#include "gl/framebuffer/framebuffers.h"

typedef struct Scene {
    EGLContext share;
    GLuint texture;
    GLsync fence;
    void (*act)(const struct Scene *scene); /* in the other context, with the texture bound */
    uint32_t seen;                          /* by that context, afterwards */
} Scene;

static uint32_t first_texel(void)
{
    uint32_t texels[2 * 2] = {0};
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, texels);
    return texels[0];
}

static void *other_thread(void *argument)
{
    Scene *scene = argument;
    enter_context(create_context(TEST_CORE, 3, 3, scene->share));
    glBindTexture(GL_TEXTURE_2D, scene->texture);
    scene->act(scene);
    scene->seen = first_texel();
    leave_context();
    return NULL;
}

/* Draws green into level 0, lets the other context act, and returns what that one then sees there. */
static uint32_t draw_and_let(EGLContext context, void (*act)(const Scene *scene))
{
    Scene scene = {.share = context, .act = act};
    glGenTextures(1, &scene.texture);
    glBindTexture(GL_TEXTURE_2D, scene.texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    make_framebuffer(GL_NONE, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, scene.texture, 0);
    use_color_program();
    set_color(GREEN);
    draw_everywhere();
    scene.fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, other_thread, &scene), 0);
    pthread_join(thread, NULL);
    return scene.seen;
}

static void add_a_level_and_sample(const Scene *scene)
{
    (void)scene;
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    use_program(NULL, "uniform sampler2D t; out vec4 color; void main() { color = texelFetch(t, ivec2(0), 1); }");
    draw_everywhere();
}

static void draws_follow_levels_that_another_context_moves(void **state)
{
    draw_and_let(*state, add_a_level_and_sample);
    assert_int_equal(first_texel(), GREEN);
    set_color(BLUE);
    draw_everywhere();
    assert_int_equal(first_texel(), BLUE);
}

static void wait_in_gl(const Scene *scene)
{
    glWaitSync(scene->fence, 0, GL_TIMEOUT_IGNORED);
}

static void wait_in_the_program(const Scene *scene)
{
    glClientWaitSync(scene->fence, 0, 0);
}

static void ask_the_status(const Scene *scene)
{
    GLint status;
    glGetSynciv(scene->fence, GL_SYNC_STATUS, 1, NULL, &status);
}

static void a_fence_brings_the_work_of_its_context(void **state)
{
    assert_int_equal(draw_and_let(*state, wait_in_gl), GREEN);
    assert_int_equal(draw_and_let(*state, wait_in_the_program), GREEN);
    assert_int_equal(draw_and_let(*state, ask_the_status), GREEN);
}

static void a_fence_guards_an_unsynchronized_mapping(void **state)
{
    (void)state;
    const float covering[] = {-1, -1, 3, -1, -1, 3};
    use_color_program();
    feed_attribute(0, 2, 3, covering);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glClientWaitSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), 0, 0);
    memset(glMapBufferRange(GL_ARRAY_BUFFER, 0, sizeof covering, GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT), 0,
           sizeof covering);
    assert_int_equal(count_pixels(WHITE), SIZE * SIZE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CORE_TEST(draws_follow_levels_that_another_context_moves),
        CORE_TEST(a_fence_brings_the_work_of_its_context),
        CORE_TEST(a_fence_guards_an_unsynchronized_mapping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
