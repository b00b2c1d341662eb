/* The host forks, exits or unloads the driver while other threads compile and draw. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include <GL/osmesa.h>

#include "safety/frames.h"
#include "safety/isolated.h"

enum { ROUNDS = 12 };

static uint64_t expected;
static atomic_uint frames_drawn;

static void *draw_forever(void *share)
{
    enter_context(create_context(TEST_CORE, 3, 3, share));
    for (;;) {
        draw_modern_frame(frames_drawn);
        frames_drawn++;
    }
    return NULL;
}

static void wait_for_frames(unsigned count)
{
    for (unsigned wanted = frames_drawn + count; frames_drawn < wanted;)
        usleep(500);
}

static void start_thread(void *(*body)(void *), void *argument)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, body, argument), 0);
    wait_for_frames(1);
}

/* One thread has a context of its own, and one shares with the caller's. */
static void start_drawing(void)
{
    enter_new_context(TEST_CORE);
    expected = draw_modern_frame(0);
    start_thread(draw_forever, EGL_NO_CONTEXT);
    start_thread(draw_forever, eglGetCurrentContext());
}

static void just_exit(void)
{
}

static void draw_with_inherited_context(void)
{
    assert_int_equal(draw_modern_frame(1), expected);
}

static void draw_with_new_context(void)
{
    enter_new_context(TEST_CORE);
    assert_int_equal(draw_modern_frame(2), expected);
}

static void fork_repeatedly(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        glClear(GL_COLOR_BUFFER_BIT); /* work that is pending at the fork */
        run_child(just_exit);
        run_child(draw_with_inherited_context);
        run_child(draw_with_new_context);
    }
    draw_with_inherited_context();
}

static void a_child_of_an_idle_process_draws(void)
{
    enter_new_context(TEST_CORE);
    expected = draw_modern_frame(0);
    fork_repeatedly();
}

static void a_child_of_a_busy_process_draws(void)
{
    start_drawing();
    fork_repeatedly();
}

static void exit_while_threads_draw(void)
{
    for (int round = 0; round < ROUNDS; round++)
        run_child(start_drawing);
}

static void *clear_forever(void *library)
{
#define FIND(name) __typeof__(&(name)) found_##name = dlsym(library, #name)
    FIND(OSMesaCreateContext);
    FIND(OSMesaMakeCurrent);
    FIND(glClear);
    FIND(glFinish);
    static uint32_t pixels[512 * 512];
    assert_true(found_OSMesaMakeCurrent(found_OSMesaCreateContext(GL_RGBA, NULL), pixels, GL_UNSIGNED_BYTE, 512, 512));
    for (;; frames_drawn++) {
        pixels[0] = WHITE;
        found_glClear(GL_COLOR_BUFFER_BIT);
        found_glFinish();
        assert_int_equal(pixels[0], CLEAR);
    }
    return NULL;
}

static void unload_while_a_thread_draws(void)
{
    void *library = dlopen(DRIVER, RTLD_NOW);
    assert_non_null(library);
    start_thread(clear_forever, library);
    assert_int_equal(dlclose(library), 0);
    wait_for_frames(3);
}

/* In a child, the scratch memory of threads that did not come along would count as leaked. */
__attribute__((visibility("default"))) int __lsan_is_turned_off(void)
{
    return true;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ISOLATED_TEST(a_child_of_an_idle_process_draws, 10, 64),
#ifndef CLIPSPACE_SANITIZE /* see fork.h */
        ISOLATED_TEST(a_child_of_a_busy_process_draws, 30, 128),
#endif
        ISOLATED_TEST(exit_while_threads_draw, 10, 128),
        ISOLATED_TEST(unload_while_a_thread_draws, 10, 64),
    };
    (void)a_child_of_a_busy_process_draws;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
