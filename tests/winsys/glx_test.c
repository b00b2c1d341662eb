/* GLX, through libglvnd. */
#include "winsys/window.h"

#include <pthread.h>
#include <stdatomic.h>

#include <GL/glx.h>
#include <X11/Xproto.h>

#include <GL/glxproto.h>

enum { WIDTH = 120, HEIGHT = 90 };

#define LIST(...) ((int[]){__VA_ARGS__, None})
#define GLX_EXTENSION(Type, name) ((Type)glXGetProcAddress((const GLubyte *)#name))

static Display *x;
static int x_error, first_glx_error;

static int note_error(Display *display, XErrorEvent *event)
{
    (void)display;
    x_error = event->error_code;
    return 0;
}

static int take_error(void)
{
    XSync(x, False);
    int error = x_error;
    x_error = Success;
    return error;
}

static int connect_to_x(void **state)
{
    (void)state;
    x = XOpenDisplay(NULL);
    XSetErrorHandler(note_error);
    glXQueryExtension(x, &first_glx_error, &(int){0});
    return 0;
}

static int disconnect(void **state)
{
    (void)state;
    GLXContext context = glXGetCurrentContext();
    glXMakeCurrent(x, None, NULL);
    if (context)
        glXDestroyContext(x, context);
    assert_int_equal(take_error(), Success);
    XCloseDisplay(x);
    return 0;
}

static GLXFBConfig first_config(const int *wanted)
{
    int count = 0;
    GLXFBConfig *configs = glXChooseFBConfig(x, 0, wanted, &count);
    GLXFBConfig first = count ? configs[0] : NULL;
    XFree(configs);
    return first;
}

static int config_value(GLXFBConfig config, int name)
{
    int value = -1;
    assert_int_equal(glXGetFBConfigAttrib(x, config, name, &value), Success);
    return value;
}

static unsigned drawable_value(GLXDrawable drawable, int name)
{
    unsigned value = -1;
    glXQueryDrawable(x, drawable, name, &value);
    return value;
}

/* The way of GLX 1.2: a visual, and a plain window. */
static Window enter_window(int *wanted)
{
    XVisualInfo *visual = glXChooseVisual(x, 0, wanted);
    assert_non_null(visual);
    Window window = open_window(x, visual->visualid, WIDTH, HEIGHT);
    assert_true(glXMakeCurrent(x, window, glXCreateContext(x, visual, NULL, True)));
    XFree(visual);
    assert_renderer_is_ours();
    return window;
}

static GLXContext create_with(const int *attributes)
{
    return GLX_EXTENSION(PFNGLXCREATECONTEXTATTRIBSARBPROC, glXCreateContextAttribsARB)(x, first_config(NULL), NULL,
                                                                                        True, attributes);
}

static void a_swap_brings_the_back_buffer_to_the_front(void **state)
{
    (void)state;
    Window window = enter_window(LIST(GLX_RGBA, GLX_DOUBLEBUFFER, GLX_DEPTH_SIZE, 1));
    assert_int_equal(get_integer(GL_DEPTH_BITS), 24);
    draw_flag(WIDTH, HEIGHT);
    glFinish();
    assert_int_equal(screen_pixel(x, window, 0, 0), BLACK);
    glXSwapBuffers(x, window);
    assert_shows_flag(x, window, WIDTH, HEIGHT);
    assert_pixel(0, 0, RED);
    clear_to(WHITE);
    glReadBuffer(GL_FRONT);
    assert_pixel(0, 0, RED);
    assert_pixel(0, HEIGHT - 1, BLUE);
    glXSwapBuffers(x, window);
    clear_to(BLUE);
    assert_pixel(0, 0, WHITE);

    glDrawBuffer(GL_FRONT);
    clear_to(GREEN);
    glFlush();
    assert_int_equal(screen_pixel(x, window, 0, 0), GREEN);
}

static void a_flush_shows_a_single_buffer(void **state)
{
    (void)state;
    Window window = enter_window(LIST(GLX_RGBA));
    assert_false(get_integer(GL_DOUBLEBUFFER));
    draw_flag(WIDTH, HEIGHT);
    glFlush();
    assert_shows_flag(x, window, WIDTH, HEIGHT);
    XResizeWindow(x, window, 300, 200);
    draw_flag(300, 200);
    glXWaitGL();
    assert_shows_flag(x, window, 300, 200);
    assert_int_equal(drawable_value(window, GLX_HEIGHT), 200);
}

static void every_config_draws_in_its_own_visual(void **state)
{
    (void)state;
    int count = 0;
    GLXFBConfig *configs = glXGetFBConfigs(x, 0, &count);
    assert_true(count >= 48);
    for (int i = 0; i < count; i++) {
        Window window = open_window(x, config_value(configs[i], GLX_VISUAL_ID), WIDTH, HEIGHT);
        GLXWindow drawable = glXCreateWindow(x, configs[i], window, NULL);
        GLXContext context = glXCreateNewContext(x, configs[i], GLX_RGBA_TYPE, NULL, True);
        assert_true(glXMakeContextCurrent(x, drawable, drawable, context));
        assert_int_equal(get_integer(GL_SAMPLES), config_value(configs[i], GLX_SAMPLES));
        assert_int_equal(get_integer(GL_DOUBLEBUFFER), config_value(configs[i], GLX_DOUBLEBUFFER));
        assert_int_equal(drawable_value(drawable, GLX_FBCONFIG_ID), config_value(configs[i], GLX_FBCONFIG_ID));
        glEnable(GL_FRAMEBUFFER_SRGB);
        clear_to(0x8000ffff);
        glXSwapBuffers(x, drawable);
        uint32_t shown = config_value(configs[i], GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB) ? 0xbc00ffff : 0x8000ffff;
        assert_int_equal(screen_pixel(x, window, 5, 5), shown);
        glReadBuffer(GL_FRONT);
        assert_pixel(5, 5, shown);
        glXMakeCurrent(x, None, NULL);
        glXDestroyContext(x, context);
        glXDestroyWindow(x, drawable);
        XDestroyWindow(x, window);
    }
    XFree(configs);
}

static void the_default_visual_has_what_most_programs_need(void **state)
{
    (void)state;
    XVisualInfo visual = {.visualid = XVisualIDFromVisual(DefaultVisual(x, 0))};
    const int expected[][2] = {{GLX_USE_GL, 1}, {GLX_DOUBLEBUFFER, 1}, {GLX_DEPTH_SIZE, 24}, {GLX_STENCIL_SIZE, 8}};
    for (int i = 0, value; i < 4; i++) {
        assert_int_equal(glXGetConfig(x, &visual, expected[i][0], &value), Success);
        assert_int_equal(value, expected[i][1]);
    }
    assert_null(glXChooseVisual(x, 0, LIST(GLX_DOUBLEBUFFER))); /* colour index */
    assert_null(first_config(LIST(GLX_STEREO, True)));
}

static void pbuffers_and_pixmaps_share_a_context(void **state)
{
    (void)state;
    GLXFBConfig config = first_config(LIST(GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT | GLX_PIXMAP_BIT));
    GLXPbuffer pbuffer = glXCreatePbuffer(x, config, LIST(GLX_PBUFFER_WIDTH, WIDTH, GLX_PBUFFER_HEIGHT, HEIGHT));
    Pixmap pixmap = XCreatePixmap(x, DefaultRootWindow(x), WIDTH, HEIGHT, 24);
    GLXPixmap drawable = glXCreatePixmap(x, config, pixmap, NULL);
    GLXContext context = glXCreateNewContext(x, config, GLX_RGBA_TYPE, NULL, True);
    assert_true(glXMakeCurrent(x, pbuffer, context));
    draw_flag(WIDTH, HEIGHT);
    assert_true(glXMakeContextCurrent(x, drawable, pbuffer, context));
    glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glXWaitGL();
    assert_shows_flag(x, pixmap, WIDTH, HEIGHT);
    glXDestroyPixmap(x, drawable);
    glXDestroyPbuffer(x, pbuffer);
    assert_int_equal(take_error(), Success);
    assert_int_equal(glXCreatePbuffer(x, config, LIST(GLX_PBUFFER_WIDTH, 20000, GLX_PBUFFER_HEIGHT, 1)), None);
    assert_int_equal(take_error(), BadAlloc);
}

static void refusals_are_x_errors_that_a_program_can_recover_from(void **state)
{
    (void)state;
    enum { MAJOR = GLX_CONTEXT_MAJOR_VERSION_ARB, MINOR = GLX_CONTEXT_MINOR_VERSION_ARB };
    assert_null(create_with(LIST(MAJOR, 4, MINOR, 5)));
    assert_int_equal(take_error(), first_glx_error + GLXBadFBConfig);
    assert_null(create_with(LIST(MAJOR, 3, MINOR, 3, GLX_CONTEXT_PROFILE_MASK_ARB, 3)));
    assert_int_equal(take_error(), first_glx_error + GLXBadProfileARB);
    assert_null(create_with(LIST(GLX_CONTEXT_PROFILE_MASK_ARB, 0)));
    assert_int_equal(take_error(), first_glx_error + GLXBadProfileARB);
    assert_null(create_with(LIST(MAJOR, 2, MINOR, 1, GLX_CONTEXT_PROFILE_MASK_ARB, GLX_CONTEXT_ES_PROFILE_BIT_EXT)));
    assert_int_equal(take_error(), first_glx_error + GLXBadProfileARB);
    assert_null(create_with(LIST(MAJOR, 1, MINOR, 6)));
    assert_int_equal(take_error(), BadMatch);
    assert_null(create_with(LIST(GLX_WIDTH, 1)));
    assert_int_equal(take_error(), BadValue);

    GLXContext es = create_with(LIST(MAJOR, 2, GLX_CONTEXT_PROFILE_MASK_ARB, GLX_CONTEXT_ES2_PROFILE_BIT_EXT));
    assert_false(glXMakeCurrent(x, 12345, es));
    assert_int_equal(take_error(), first_glx_error + GLXBadDrawable);
    assert_true(glXMakeCurrent(x, None, es));
    assert_non_null(strstr((const char *)glGetString(GL_VERSION), "OpenGL ES"));
    assert_true(glXMakeCurrent(x, None, create_with(LIST(MAJOR, 3, MINOR, 2))));
    assert_int_equal(get_integer(GL_CONTEXT_PROFILE_MASK), GL_CONTEXT_CORE_PROFILE_BIT);
    glXDestroyContext(x, es);
}

typedef struct Loader {
    Window window;
    GLXContext context;
    GLuint buffer;
} Loader;

static void *load_in_background(void *argument)
{
    Loader *loader = argument;
    if (!glXMakeCurrent(x, loader->window, loader->context))
        return NULL;
    loader->buffer = make_buffer(GL_ARRAY_BUFFER, 4, "abc");
    glXMakeCurrent(x, None, NULL);
    return loader;
}

static void a_loader_thread_may_have_the_same_window(void **state)
{
    (void)state;
    Loader loader = {enter_window(LIST(GLX_RGBA, GLX_DOUBLEBUFFER)), glXGetCurrentContext(), 0};
    assert_null(on_another_thread(load_in_background, &loader));
    assert_int_equal(take_error(), BadAccess);
    loader.context = glXCreateNewContext(x, first_config(NULL), GLX_RGBA_TYPE, loader.context, True);
    draw_flag(WIDTH, HEIGHT);
    assert_non_null(on_another_thread(load_in_background, &loader));
    assert_true(glIsBuffer(loader.buffer));
    glXSwapBuffers(x, loader.window);
    assert_shows_flag(x, loader.window, WIDTH, HEIGHT);
    glXDestroyContext(x, loader.context);
}

static atomic_int viewports;
static atomic_bool swaps_are_over;

static void *keep_setting_the_viewport(void *argument)
{
    Loader *loader = argument;
    bool is_current = glXMakeCurrent(x, loader->window, loader->context);
    for (; !swaps_are_over; viewports++)
        glViewport(0, 0, WIDTH, HEIGHT);
    glXMakeCurrent(x, None, NULL);
    return is_current ? loader : NULL;
}

/* Both threads need the lock of the window and that of the share group. */
static void swaps_go_on_beside_a_loader_thread(void **state)
{
    (void)state;
    Loader loader = {.window = enter_window(LIST(GLX_RGBA, GLX_DOUBLEBUFFER))};
    loader.context = glXCreateNewContext(x, first_config(NULL), GLX_RGBA_TYPE, glXGetCurrentContext(), True);
    draw_flag(WIDTH, HEIGHT);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, keep_setting_the_viewport, &loader), 0);
    for (int i = 0; i < 100 || viewports < 100; i++)
        glXSwapBuffers(x, loader.window);
    swaps_are_over = true;
    void *result = NULL;
    pthread_join(thread, &result);
    assert_non_null(result);
    assert_shows_flag(x, loader.window, WIDTH, HEIGHT);
    glXDestroyContext(x, loader.context);
}

static void destroyed_windows_give_back_their_memory(void **state)
{
    (void)state;
    Window window = enter_window(LIST(GLX_RGBA, GLX_DOUBLEBUFFER));
    glXSwapBuffers(x, window);
    assert_true(is_mapped("clipspace window"));
    GLXContext context = glXGetCurrentContext();
    XDestroyWindow(x, window);
    glXMakeCurrent(x, None, NULL);
    glXDestroyContext(x, context);
    assert_false(is_mapped("clipspace window"));
}

static void a_destroyed_context_lasts_while_it_is_current(void **state)
{
    (void)state;
    Window window = enter_window(LIST(GLX_RGBA));
    GLXContext context = glXGetCurrentContext();
    glXDestroyContext(x, context);
    assert_true(glXIsDirect(x, context));
    draw_flag(WIDTH, HEIGHT);
    assert_true(glXMakeCurrent(x, None, NULL));
    assert_shows_flag(x, window, WIDTH, HEIGHT);
}

static void an_x_font_becomes_display_lists(void **state)
{
    (void)state;
    Window reference = open_window(x, 0, WIDTH, HEIGHT);
    XMoveWindow(x, reference, WIDTH, 0);
    Window window = enter_window(LIST(GLX_RGBA));
    Font font = XLoadFont(x, "fixed");
    GLuint unpacked = make_buffer(GL_PIXEL_UNPACK_BUFFER, 4, "abc");
    glXUseXFont(font, 'a', 26, 100);
    assert_int_equal(get_integer(GL_PIXEL_UNPACK_BUFFER_BINDING), unpacked);
    clear_to(BLACK);
    glWindowPos2i(10, 10);
    glCallLists(2, GL_UNSIGNED_BYTE, (GLubyte[]){100 + 'g' - 'a', 100 + 'f' - 'a'});
    glFinish();

    GC pen = XCreateGC(x, reference, GCFont | GCForeground, &(XGCValues){.font = font, .foreground = 0xffffff});
    XDrawString(x, reference, pen, 10, HEIGHT - 10, "gf", 2);
    XFreeGC(x, pen);
    int lit = 0;
    for (int i = 0; i < 24 * 24; i++) {
        uint32_t wanted = screen_pixel(x, reference, i % 24, i / 24);
        assert_int_equal(screen_pixel(x, window, i % 24, i / 24), wanted);
        lit += wanted == WHITE;
    }
    assert_true(lit > 20);
}

static void the_swap_control_extensions_agree(void **state)
{
    (void)state;
    Window window = enter_window(LIST(GLX_RGBA, GLX_DOUBLEBUFFER));
    GLX_EXTENSION(PFNGLXSWAPINTERVALEXTPROC, glXSwapIntervalEXT)(x, window, 3);
    assert_int_equal(GLX_EXTENSION(PFNGLXGETSWAPINTERVALMESAPROC, glXGetSwapIntervalMESA)(), 3);
    assert_int_equal(GLX_EXTENSION(PFNGLXSWAPINTERVALSGIPROC, glXSwapIntervalSGI)(0), GLX_BAD_VALUE);
    assert_int_equal(GLX_EXTENSION(PFNGLXSWAPINTERVALMESAPROC, glXSwapIntervalMESA)(2), Success);
    assert_int_equal(drawable_value(window, GLX_SWAP_INTERVAL_EXT), 2);
    setenv("CLIPSPACE_VSYNC", "0", true);
    GLX_EXTENSION(PFNGLXSWAPINTERVALEXTPROC, glXSwapIntervalEXT)(x, window, 3);
    unsetenv("CLIPSPACE_VSYNC");
    assert_int_equal(drawable_value(window, GLX_SWAP_INTERVAL_EXT), 0);
}

static void a_glx_window_goes_with_its_x_window(void **state)
{
    (void)state;
    GLXFBConfig config = first_config(NULL);
    Window window = open_window(x, config_value(config, GLX_VISUAL_ID), WIDTH, HEIGHT);
    GLXWindow drawable = glXCreateWindow(x, config, window, NULL);
    XDestroyWindow(x, window);
    glXDestroyWindow(x, drawable);
    assert_int_equal(take_error(), first_glx_error + GLXBadWindow);
}

static void a_context_may_be_robust_and_have_no_config(void **state)
{
    (void)state;
    assert_non_null(strstr(glXQueryExtensionsString(x, 0), "GLX_ARB_create_context_robustness"));
    GLXContext context = GLX_EXTENSION(PFNGLXCREATECONTEXTATTRIBSARBPROC, glXCreateContextAttribsARB)(
        x, NULL, NULL, True,
        LIST(GLX_SCREEN, 0, GLX_CONTEXT_FLAGS_ARB, GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB,
             GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB, GLX_LOSE_CONTEXT_ON_RESET_ARB));
    assert_true(glXMakeCurrent(x, open_window(x, 0, WIDTH, HEIGHT), context));
    assert_renderer_is_ours();
    assert_int_equal(get_integer(GL_CONTEXT_FLAGS), GL_CONTEXT_FLAG_ROBUST_ACCESS_BIT);
    assert_int_equal(get_integer(GL_RESET_NOTIFICATION_STRATEGY), GL_LOSE_CONTEXT_ON_RESET);
    assert_int_equal(GLX_EXTENSION(PFNGLGETGRAPHICSRESETSTATUSARBPROC, glGetGraphicsResetStatusARB)(), GL_NO_ERROR);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    assert_null(glXCreateNewContext(x, first_config(NULL), GLX_RGBA_TYPE, context, True));
    assert_int_equal(take_error(), BadMatch); /* sharers need one strategy */
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, connect_to_x, disconnect)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_swap_brings_the_back_buffer_to_the_front),
        TEST(a_flush_shows_a_single_buffer),
        TEST(every_config_draws_in_its_own_visual),
        TEST(the_default_visual_has_what_most_programs_need),
        TEST(pbuffers_and_pixmaps_share_a_context),
        TEST(refusals_are_x_errors_that_a_program_can_recover_from),
        TEST(a_loader_thread_may_have_the_same_window),
        TEST(swaps_go_on_beside_a_loader_thread),
        TEST(destroyed_windows_give_back_their_memory),
        TEST(a_destroyed_context_lasts_while_it_is_current),
        TEST(an_x_font_becomes_display_lists),
        TEST(the_swap_control_extensions_agree),
        TEST(a_glx_window_goes_with_its_x_window),
        TEST(a_context_may_be_robust_and_have_no_config),
    };
    XInitThreads();
    start_x_server(24, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    stop_x_server();

    /* Without its own GLX, Xvfb has a single visual of each class, which all the configs must share. */
    const struct CMUnitTest one_visual[] = {
        TEST(the_default_visual_has_what_most_programs_need),
        TEST(a_flush_shows_a_single_buffer),
        TEST(every_config_draws_in_its_own_visual),
    };
    start_x_server(24, "GLX");
    failures += cmocka_run_group_tests(one_visual, NULL, NULL);
    stop_x_server();
    return failures;
}
