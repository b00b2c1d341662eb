/* Threads that draw until their process ends. */
#pragma once

#include <stdint.h>

/* The thread calls note_frame() after each frame. This returns after its first. */
void start_thread(void *(*body)(void *), void *argument);
void note_frame(void);
void wait_for_frames(unsigned count);

/* Enters a context, and starts a thread with a context of its own and one that shares with the caller's. Returns the
 * picture of draw_modern_frame(). */
uint64_t start_drawing(void);
