/* EGL on X11: on a server with shared memory, on one without, and on one with 16-bit pixels. */
#include "winsys/egl_support.h"

#include <X11/Xlib-xcb.h>

enum { WIDTH = 201, HEIGHT = 150 };

static Display *x;
static EGLDisplay display;
static EGLConfig config;
static bool server_shares_memory;

static int connect_to_x(void **state)
{
    (void)state;
    x = XOpenDisplay(NULL);
    display = eglGetDisplay(x);
    assert_true(eglInitialize(display, NULL, NULL));
    config = first_config(display, NULL);
    return 0;
}

static int disconnect(void **state)
{
    (void)state;
    close_display(display);
    XCloseDisplay(x);
    return 0;
}

static Window open_config_window(void)
{
    Window window = open_window(x, config_value(display, config, EGL_NATIVE_VISUAL_ID), WIDTH, HEIGHT);
    XSync(x, False);
    return window;
}

static EGLSurface enter(EGLSurface surface)
{
    assert_non_null(surface);
    assert_true(eglMakeCurrent(display, surface, surface, es_context(display, config)));
    return surface;
}

static void swap_flag(EGLSurface surface, Window window, int width, int height)
{
    draw_flag(width, height);
    assert_true(eglSwapBuffers(display, surface) && eglWaitClient());
    assert_shows_flag(x, window, width, height);
}

static void a_swap_shows_the_picture_and_keeps_it(void **state)
{
    (void)state;
    Window window = open_config_window();
    EGLSurface surface = enter(eglCreatePlatformWindowSurface(display, config, &window, NULL));
    clear_to(WHITE);
    glFinish();
    assert_int_equal(screen_pixel(x, window, 0, 0), BLACK);
    swap_flag(surface, window, WIDTH, HEIGHT);
    assert_pixel(0, 0, RED);
    assert_int_equal(is_mapped("clipspace window"), server_shares_memory);
}

static void the_surface_follows_the_window(void **state)
{
    (void)state;
    Window window = open_config_window();
    EGLSurface surface = enter(eglCreateWindowSurface(display, config, window, NULL));
    const int sizes[][2] = {{640, 480}, {9, 8}, {333, 77}};
    for (int i = 0; i < 3; i++) {
        XResizeWindow(x, window, sizes[i][0], sizes[i][1]);
        assert_int_equal(surface_value(display, surface, EGL_WIDTH), sizes[i][0]);
        swap_flag(surface, window, sizes[i][0], sizes[i][1]);
    }
}

/* Xlib's default handler would end the test if an X error reached it. */
static void a_bad_window_is_an_egl_error_only(void **state)
{
    (void)state;
    Window window = open_config_window();
    EGLSurface first = eglCreateWindowSurface(display, config, window, NULL);
    assert_fails(eglCreateWindowSurface(display, config, window, NULL), EGL_BAD_ALLOC);
    assert_fails(eglCreatePixmapSurface(display, config, window, NULL), EGL_BAD_NATIVE_PIXMAP);
    assert_true(eglDestroySurface(display, first));
    EGLSurface surface = enter(eglCreateWindowSurface(display, config, window, NULL));
    XDestroyWindow(x, window);
    assert_fails(eglSwapBuffers(display, surface), EGL_BAD_NATIVE_WINDOW);
    assert_fails(eglCreateWindowSurface(display, config, window, NULL), EGL_BAD_NATIVE_WINDOW);
    XSync(x, False);
}

static void pixmaps_are_drawn_to_and_copied_to(void **state)
{
    (void)state;
    Pixmap drawn = XCreatePixmap(x, DefaultRootWindow(x), WIDTH, HEIGHT, DefaultDepth(x, 0));
    Pixmap copy = XCreatePixmap(x, DefaultRootWindow(x), WIDTH, HEIGHT, DefaultDepth(x, 0));
    EGLSurface surface = enter(eglCreatePixmapSurface(display, config, drawn, NULL));
    draw_flag(WIDTH, HEIGHT);
    glFinish();
    assert_shows_flag(x, drawn, WIDTH, HEIGHT);
    assert_true(eglCopyBuffers(display, surface, copy));
    assert_shows_flag(x, copy, WIDTH, HEIGHT);
}

static void other_displays_reach_the_same_server(void **state)
{
    (void)state;
    EGLDisplay displays[] = {eglGetDisplay(EGL_DEFAULT_DISPLAY),
                             eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, EGL_DEFAULT_DISPLAY, NULL),
                             eglGetPlatformDisplay(EGL_PLATFORM_XCB_EXT, XGetXCBConnection(x), NULL)};
    for (int i = 0; i < 3; i++) {
        close_display(display);
        display = displays[i];
        assert_true(eglInitialize(display, NULL, NULL));
        config = first_config(display, LIST(EGL_SAMPLES, 4));
        Window window = open_config_window();
        swap_flag(enter(eglCreateWindowSurface(display, config, window, NULL)), window, WIDTH, HEIGHT);
    }
    EGLDisplay no_screen =
        eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, x, (EGLAttrib[]){EGL_PLATFORM_X11_SCREEN_KHR, 7, EGL_NONE});
    assert_fails(eglInitialize(no_screen, NULL, NULL), EGL_NOT_INITIALIZED);
}

static void x_may_be_closed_before_egl(void **state)
{
    (void)state;
    EGLSurface surface = enter(eglCreateWindowSurface(display, config, open_config_window(), NULL));
    assert_true(eglSwapBuffers(display, surface));
    XCloseDisplay(x);
    assert_fails(eglSwapBuffers(display, surface), EGL_BAD_NATIVE_WINDOW);
    close_display(display);
    connect_to_x(NULL);
}

static void an_interval_paces_swaps(void **state)
{
    (void)state;
    assert_fails(eglSwapInterval(display, 1), EGL_BAD_CONTEXT);
    EGLSurface surface = enter(eglCreateWindowSurface(display, config, open_config_window(), NULL));
    assert_true(eglSwapInterval(display, 2));
    double start = seconds_now();
    for (int i = 0; i < 4; i++)
        assert_true(eglSwapBuffers(display, surface));
    assert_true(seconds_now() - start >= 0.099);
}

static int run_on_server(const char *name, int depth, bool shares_memory)
{
#define TEST(function) cmocka_unit_test_setup_teardown(function, connect_to_x, disconnect)
    const struct CMUnitTest tests[] = {
        TEST(a_swap_shows_the_picture_and_keeps_it),
        TEST(the_surface_follows_the_window),
        TEST(a_bad_window_is_an_egl_error_only),
        TEST(pixmaps_are_drawn_to_and_copied_to),
        TEST(other_displays_reach_the_same_server),
        TEST(x_may_be_closed_before_egl),
        TEST(an_interval_paces_swaps),
    };
    server_shares_memory = shares_memory;
    start_x_server(depth, shares_memory ? NULL : "MIT-SHM");
    int failures = cmocka_run_group_tests_name(name, tests, NULL, NULL);
    stop_x_server();
    return failures;
}

int main(void)
{
    return run_on_server("shared memory", 24, true) + run_on_server("requests", 24, false) +
           run_on_server("16 bits", 16, true);
}
