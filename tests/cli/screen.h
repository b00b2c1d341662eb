/* A private X server, and what is on its screen. With no window manager, windows open at the top left. */
#pragma once

#include "tool.h"

/* Group fixtures: a scratch folder as well. */
int open_screen(void **state);
int close_screen(void **state);

/* Runs one program with a window at a time. Its output goes to window.log. */
void window_open(const char *command);
/* Sends it a key, and requires it to exit with success. */
void window_quit(const char *key);
/* A fixture that ends the program, if a failed test left it running. */
int window_kill(void **state);

/* These wait for what they ask, and fail if it does not come. */
void await_color(int x, int y, uint32_t color);
void await_picture(Image expected);
void await_log(const char *text);

/* The top left of the screen. */
Image screenshot(int width, int height);
