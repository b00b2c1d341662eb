#include "safety/busy.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "safety/frames.h"
#include "safety/isolated.h"

static atomic_uint frames_drawn, threads_drawing;

static void wait_for_more(atomic_uint *counter, unsigned wanted)
{
    while (*counter < wanted)
        usleep(500);
}

void note_frame(void)
{
    static _Thread_local bool has_drawn;
    frames_drawn++;
    threads_drawing += !has_drawn;
    has_drawn = true;
}

void wait_for_frames(unsigned count)
{
    wait_for_more(&frames_drawn, frames_drawn + count);
}

void start_thread(void *(*body)(void *), void *argument)
{
    pthread_t thread;
    unsigned before = threads_drawing;
    assert_int_equal(pthread_create(&thread, NULL, body, argument), 0);
    wait_for_more(&threads_drawing, before + 1);
}

static void *draw_forever(void *share)
{
    enter_context(create_context(TEST_CORE, 3, 3, share));
    for (;; note_frame())
        draw_modern_frame(frames_drawn);
    return NULL;
}

uint64_t start_drawing(void)
{
    enter_new_context(TEST_CORE);
    uint64_t picture = draw_modern_frame(0);
    start_thread(draw_forever, EGL_NO_CONTEXT);
    start_thread(draw_forever, eglGetCurrentContext());
    return picture;
}

/* In a child, or at exit, the memory of the other threads would count as leaked. */
__attribute__((visibility("default"))) int __lsan_is_turned_off(void)
{
    return true;
}
