/* The host exits, or unloads the driver, while other threads compile and draw. This runs on the stand-ins, because
 * libglvnd frees its own dispatch table at exit, whichever driver it has loaded. */
#include <dlfcn.h>

#include <GL/osmesa.h>

#include "safety/busy.h"
#include "safety/isolated.h"

enum { ROUNDS = 12 };

static void draw_and_return(void)
{
    start_drawing();
}

static void exit_while_threads_draw(void)
{
    for (int round = 0; round < ROUNDS; round++)
        run_child(draw_and_return);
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
    for (;; note_frame()) {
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        ISOLATED_TEST(exit_while_threads_draw, 10, 128),
        ISOLATED_TEST(unload_while_a_thread_draws, 10, 64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
