/* What the tests of window systems share: X windows, and a picture that shows which way is up. */
#pragma once

#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include "gl/support.h"
#include "x_server.h"

/* Mapped, and `visual` 0 means the default one. */
Window open_window(Display *display, VisualID visual, int width, int height);

/* As the server has it, with y counting up from the bottom as in GL, and alpha 255. */
uint32_t screen_pixel(Display *display, Drawable drawable, int x, int y);

/* Red at the lower left, green at the lower right, and blue above. */
void draw_flag(int width, int height);
void assert_shows_flag(Display *display, Drawable drawable, int width, int height);

void clear_to(uint32_t color);
void assert_renderer_is_ours(void);
/* Whether a file with that in its name is mapped into this process. */
bool is_mapped(const char *name);
double seconds_now(void);
/* Runs a function on a thread of its own, and gives its result. */
void *on_another_thread(void *(*function)(void *), void *argument);
