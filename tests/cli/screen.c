#include "screen.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "x_server.h"

enum { TRIES = 600, PAUSE_MICROSECONDS = 50000 };

static pid_t client;
static Display *display;

/* Counts a failed try, and says whether to make another. */
static bool patient(int *tries)
{
    usleep(PAUSE_MICROSECONDS);
    return ++*tries < TRIES;
}

int open_screen(void **state)
{
    enter_scratch(state);
    start_x_server(24, NULL);
    display = XOpenDisplay(NULL);
    assert_non_null(display);
    return 0;
}

int close_screen(void **state)
{
    XCloseDisplay(display);
    stop_x_server();
    return leave_scratch(state);
}

void window_open(const char *command)
{
    char logged[1024];
    snprintf(logged, sizeof logged, "%s >window.log 2>&1", command);
    assert_shell("xdotool mousemove 50 50 && : >window.log"); /* keys go to the window under the pointer */
    client = start(logged);
}

void window_quit(const char *key)
{
    assert_shell("xdotool keydown %s", key);
    int status = finish(client);
    client = 0;
    assert_shell("xdotool keyup %s; cat window.log", key);
    if (status != 0)
        fail_with_output("a clean exit");
}

int window_kill(void **state)
{
    (void)state;
    if (client) {
        kill(client, SIGKILL);
        finish(client);
    }
    client = 0;
    return 0;
}

static void capture(Image image)
{
    XImage *shot = XGetImage(display, DefaultRootWindow(display), 0, 0, (unsigned)image.width, (unsigned)image.height,
                             AllPlanes, ZPixmap);
    for (int i = 0; i < image.width * image.height; i++) {
        unsigned long color = XGetPixel(shot, i % image.width, i / image.width);
        memcpy(image.pixels + 4 * (size_t)i, (uint8_t[]){color >> 16, color >> 8, color, 255}, 4);
    }
    XDestroyImage(shot);
}

Image screenshot(int width, int height)
{
    Image image = image_create(width, height);
    capture(image);
    return image;
}

void await_color(int x, int y, uint32_t color)
{
    Image image = screenshot(x + 1, y + 1);
    for (int tries = 0; !color_is_near(color_at(image, x, y), color, 2) && patient(&tries);)
        capture(image);
    assert_color(image, x, y, color);
}

/* A camera that got there by steps may differ in its last bits, and so may a few edge pixels. */
void await_picture(Image expected)
{
    enum { TOLERANCE = 4, STRAY_PIXELS = 8 };
    Image image = screenshot(expected.width, expected.height);
    for (int tries = 0; count_differences(image, expected, TOLERANCE) > STRAY_PIXELS && patient(&tries);)
        capture(image);
    assert_in_range(count_differences(image, expected, TOLERANCE), 0, STRAY_PIXELS);
}

void await_log(const char *text)
{
    for (int tries = 0; shell("cat window.log") == 0 && !strstr(printed, text) && patient(&tries);)
        ;
    assert_printed(text);
}
