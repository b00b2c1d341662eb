#include "winsys/window.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>

Window open_window(Display *display, VisualID visual, int width, int height)
{
    int count;
    XVisualInfo wanted = {.visualid = visual ? visual : XVisualIDFromVisual(DefaultVisual(display, 0))};
    XVisualInfo *info = XGetVisualInfo(display, VisualIDMask, &wanted, &count);
    assert_non_null(info);
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {.colormap = XCreateColormap(display, root, info->visual, AllocNone)};
    Window window = XCreateWindow(display, root, 0, 0, width, height, 0, info->depth, InputOutput, info->visual,
                                  CWColormap | CWBorderPixel | CWBackPixel, &attributes);
    XFree(info);
    XMapWindow(display, window);
    return window;
}

uint32_t screen_pixel(Display *display, Drawable drawable, int x, int y)
{
    Window root;
    int left, top;
    unsigned width, height, border, depth;
    assert_true(XGetGeometry(display, drawable, &root, &left, &top, &width, &height, &border, &depth));
    XImage *image = XGetImage(display, drawable, x, (int)height - 1 - y, 1, 1, AllPlanes, ZPixmap);
    assert_non_null(image);
    uint32_t pixel = XGetPixel(image, 0, 0);
    XDestroyImage(image);
    if (depth == 16)
        pixel = (pixel >> 11) * 255 / 31 << 16 | (pixel >> 5 & 63) * 255 / 63 << 8 | (pixel & 31) * 255 / 31;
    return pixel << 8 | 0xff;
}

void clear_to(uint32_t color)
{
    glClearColor((float)(color >> 24) / 255, (float)(color >> 16 & 255) / 255, (float)(color >> 8 & 255) / 255,
                 (float)(color & 255) / 255);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void draw_flag(int width, int height)
{
    assert_renderer_is_ours();
    glViewport(0, 0, width, height);
    clear_to(BLUE);
    GLuint program = use_color_program();
    set_color(RED);
    draw_rectangle(-1, -1, 0, 0, 0);
    set_color(GREEN);
    draw_rectangle(0, -1, 1, 0, 0);
    glDeleteProgram(program);
    assert_error(GL_NO_ERROR);
}

void assert_shows_flag(Display *display, Drawable drawable, int width, int height)
{
    assert_int_equal(screen_pixel(display, drawable, 0, 0), RED);
    assert_int_equal(screen_pixel(display, drawable, width / 2 - 2, height / 2 - 2), RED);
    assert_int_equal(screen_pixel(display, drawable, width - 1, 0), GREEN);
    assert_int_equal(screen_pixel(display, drawable, 0, height - 1), BLUE);
    assert_int_equal(screen_pixel(display, drawable, width - 1, height - 1), BLUE);
}

void assert_renderer_is_ours(void)
{
    assert_non_null(glGetString(GL_RENDERER));
    assert_memory_equal(glGetString(GL_RENDERER), "Clipspace", strlen("Clipspace"));
}

bool is_mapped(const char *name)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    bool found = false;
    for (char line[1024]; fgets(line, sizeof line, maps);)
        found |= strstr(line, name) != NULL;
    fclose(maps);
    return found;
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void *on_another_thread(void *(*function)(void *), void *argument)
{
    pthread_t thread;
    void *result = NULL;
    assert_int_equal(pthread_create(&thread, NULL, function, argument), 0);
    pthread_join(thread, &result);
    return result;
}
