/* Many threads draw at once, with contexts of their own and with shared ones. */
#include <pthread.h>

#include "safety/frames.h"
#include "safety/isolated.h"

enum { THREADS = 6, FRAMES = 4 };

static uint64_t expected;
static EGLContext share;
static GLuint shared_program, shared_texture;

static void *draw_frames(void *number)
{
    enter_context(create_context(TEST_CORE, 3, 3, share));
    for (unsigned frame = 0; frame < FRAMES; frame++)
        assert_int_equal(draw_modern_frame((uintptr_t)number * frame), expected);
    assert_error(GL_NO_ERROR);
    leave_context();
    return NULL;
}

/* The main thread works too, so the first sharer arrives while it is in a call. */
static void run_threads(void *(*body)(void *number))
{
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, body, (void *)i), 0);
    for (unsigned frame = 0; frame < FRAMES; frame++)
        assert_int_equal(draw_modern_frame(frame), expected);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void prepare(bool shares)
{
    enter_new_context(TEST_CORE);
    expected = draw_modern_frame(0);
    share = shares ? eglGetCurrentContext() : EGL_NO_CONTEXT;
}

static void threads_have_their_own_contexts(void)
{
    prepare(false);
    run_threads(draw_frames);
}

static void threads_make_objects_in_one_share_group(void)
{
    prepare(true);
    run_threads(draw_frames);
}

static void *use_shared_objects(void *number)
{
    enter_context(create_context(TEST_CORE, 3, 3, share));
    glUseProgram(shared_program);
    glBindTexture(GL_TEXTURE_2D, shared_texture);
    for (int i = 0; i < 30; i++) {
        uint32_t green = __builtin_bswap32(GREEN);
        if ((uintptr_t)number % 2)
            glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &green);
        glClear(GL_COLOR_BUFFER_BIT);
        draw_everywhere();
        assert_int_equal(count_pixels(GREEN), SIZE * SIZE);
    }
    leave_context();
    return NULL;
}

static void threads_use_and_replace_the_same_objects(void)
{
    prepare(true);
    shared_program = use_program(NULL, "uniform sampler2D image; in vec2 uv; out vec4 result;"
                                       "void main() { result = texture(image, uv); }");
    glGenTextures(1, &shared_texture);
    glBindTexture(GL_TEXTURE_2D, shared_texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, (uint8_t[]){0, 255, 0, 255});
    glFinish();
    run_threads(use_shared_objects);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ISOLATED_TEST(threads_have_their_own_contexts, 10, 256),
        ISOLATED_TEST(threads_make_objects_in_one_share_group, 10, 256),
        ISOLATED_TEST(threads_use_and_replace_the_same_objects, 10, 256),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
