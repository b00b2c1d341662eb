/* EGL with no window system. */
#include "fork.h"
#include "winsys/egl_support.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define PBUFFER(...) LIST(EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, __VA_ARGS__)

static EGLDisplay display;
static EGLConfig config;

static int initialize(void **state)
{
    (void)state;
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    assert_true(eglInitialize(display, NULL, NULL));
    config = first_config(display, PBUFFER(EGL_ALPHA_SIZE, 8));
    return 0;
}

static int terminate(void **state)
{
    (void)state;
    close_display(display);
    return 0;
}

static EGLSurface pbuffer(EGLConfig of)
{
    return eglCreatePbufferSurface(display, of, LIST(EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE));
}

static EGLContext enter(EGLSurface surface)
{
    EGLContext context = es_context(display, EGL_NO_CONFIG_KHR);
    assert_true(eglMakeCurrent(display, surface, surface, context));
    assert_renderer_is_ours();
    return context;
}

static void every_headless_display_draws_without_loading_x(void **state)
{
    (void)state;
    EGLDeviceEXT device;
    EGLint count = 0, major = 0, minor = 0;
    assert_true(EGL_EXTENSION(PFNEGLQUERYDEVICESEXTPROC, eglQueryDevicesEXT)(1, &device, &count) && count == 1);
    PFNEGLQUERYDEVICESTRINGEXTPROC device_string =
        EGL_EXTENSION(PFNEGLQUERYDEVICESTRINGEXTPROC, eglQueryDeviceStringEXT);
    assert_string_equal(device_string(device, EGL_RENDERER_EXT), "Clipspace");
    assert_fails(device_string(device, EGL_WIDTH), EGL_BAD_PARAMETER);

    EGLDisplay displays[] = {eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL),
                             eglGetDisplay(EGL_DEFAULT_DISPLAY), display};
    for (int i = 0; i < 3; i++) {
        display = displays[i];
        assert_true(eglInitialize(display, &major, &minor) && major == 1 && minor == 5);
        EGLAttrib owner = 0;
        EGL_EXTENSION(PFNEGLQUERYDISPLAYATTRIBEXTPROC, eglQueryDisplayAttribEXT)(display, EGL_DEVICE_EXT, &owner);
        assert_ptr_equal(owner, device);
        assert_null(first_config(display, LIST(EGL_SURFACE_TYPE, EGL_WINDOW_BIT)));
        enter(pbuffer(first_config(display, PBUFFER(EGL_CONFORMANT, EGL_OPENGL_BIT))));
        draw_flag(SIZE, SIZE);
        assert_int_equal(count_pixels(RED), SIZE * SIZE / 4);
        close_display(display);
    }
    assert_false(is_mapped("libxcb-shm"));
    assert_false(is_mapped("libX11-xcb"));
}

static void the_smallest_config_that_fits_comes_first(void **state)
{
    (void)state;
    EGLConfig plain = first_config(display, PBUFFER(EGL_RED_SIZE, 1));
    assert_int_equal(config_value(display, plain, EGL_BUFFER_SIZE), 24);
    assert_int_equal(config_value(display, plain, EGL_DEPTH_SIZE) + config_value(display, plain, EGL_SAMPLES), 0);
    EGLConfig deep = first_config(display, PBUFFER(EGL_DEPTH_SIZE, 16, EGL_SAMPLES, 2));
    assert_int_equal(config_value(display, deep, EGL_DEPTH_SIZE), 24);
    assert_int_equal(config_value(display, deep, EGL_STENCIL_SIZE), 0);
    assert_int_equal(config_value(display, deep, EGL_SAMPLES), 4);
    assert_ptr_equal(
        first_config(display, LIST(EGL_RED_SIZE, 99, EGL_CONFIG_ID, config_value(display, deep, EGL_CONFIG_ID))), deep);
    assert_ptr_equal(first_config(display, PBUFFER(EGL_RENDERABLE_TYPE, EGL_OPENGL_ES_BIT)), plain);
    assert_null(first_config(display, PBUFFER(EGL_RED_SIZE, 9)));
    assert_null(first_config(display, PBUFFER(EGL_RENDERABLE_TYPE, EGL_OPENVG_BIT)));

    EGLint count;
    assert_fails(eglChooseConfig(display, LIST(EGL_WIDTH, 1), NULL, 0, &count), EGL_BAD_ATTRIBUTE);
    assert_fails(eglChooseConfig(display, LIST(EGL_RED_SIZE, -2), NULL, 0, &count), EGL_BAD_ATTRIBUTE);
    assert_fails(eglGetConfigs(display, NULL, 0, NULL), EGL_BAD_PARAMETER);
    assert_fails(eglGetConfigAttrib(display, (char *)config + 4, EGL_RED_SIZE, &count), EGL_BAD_CONFIG);
}

static void every_config_has_the_buffers_that_it_claims(void **state)
{
    (void)state;
    EGLConfig configs[64];
    EGLint count = 0;
    assert_true(eglGetConfigs(display, configs, 64, &count) && count >= 12);
    for (int i = 0; i < count; i++) {
        enter(pbuffer(configs[i]));
        assert_int_equal(get_integer(GL_ALPHA_BITS), config_value(display, configs[i], EGL_ALPHA_SIZE));
        assert_int_equal(get_integer(GL_DEPTH_BITS), config_value(display, configs[i], EGL_DEPTH_SIZE));
        assert_int_equal(get_integer(GL_STENCIL_BITS), config_value(display, configs[i], EGL_STENCIL_SIZE));
        assert_int_equal(get_integer(GL_SAMPLES), config_value(display, configs[i], EGL_SAMPLES));
        clear_to(CLEAR);
        use_color_program();
        draw_rectangle(-1, -1, -1 + 1.0F / SIZE, 1, 0); /* half of the first column */
        if (get_integer(GL_SAMPLES))
            assert_pixel_near(0, 0, get_integer(GL_ALPHA_BITS) ? 0x80808080 : 0x808080ff, 1);
        assert_pixel(1, 0, get_integer(GL_ALPHA_BITS) ? CLEAR : BLACK);
    }
}

static void an_srgb_surface_encodes(void **state)
{
    (void)state;
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, LIST(EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_SRGB));
    enter(surface);
    assert_int_equal(surface_value(display, surface, EGL_GL_COLORSPACE), EGL_GL_COLORSPACE_SRGB);
    clear_to(0x80808080);
    assert_pixel_near(0, 0, 0xbcbcbc80, 1);
}

static void pbuffers_check_their_size(void **state)
{
    (void)state;
    assert_fails(eglCreatePbufferSurface(display, config, LIST(EGL_WIDTH, -1)), EGL_BAD_PARAMETER);
    assert_fails(eglCreatePbufferSurface(display, config, LIST(EGL_WIDTH, 16385, EGL_HEIGHT, 1)), EGL_BAD_ALLOC);
    assert_fails(eglCreatePbufferSurface(display, config, LIST(EGL_RED_SIZE, 1)), EGL_BAD_ATTRIBUTE);
    assert_fails(eglCreateWindowSurface(display, config, 1, NULL), EGL_BAD_NATIVE_WINDOW);
    EGLSurface cut =
        eglCreatePbufferSurface(display, config, LIST(EGL_WIDTH, 99999, EGL_HEIGHT, 1, EGL_LARGEST_PBUFFER, 1));
    assert_int_equal(surface_value(display, cut, EGL_WIDTH), 16384);

    EGLSurface empty = eglCreatePbufferSurface(display, config, NULL);
    assert_int_equal(surface_value(display, empty, EGL_HEIGHT), 0);
    enter(empty);
    draw_flag(SIZE, SIZE);
    assert_true(eglSwapBuffers(display, empty));
    assert_fails(eglSwapBuffers(display, cut), EGL_BAD_SURFACE);
}

static void draw_and_read_surfaces_may_differ(void **state)
{
    (void)state;
    EGLSurface first = pbuffer(config), second = pbuffer(config);
    EGLContext context = enter(first);
    clear_to(RED);
    assert_true(eglMakeCurrent(display, second, first, context));
    clear_to(GREEN);
    assert_pixel(0, 0, RED);
    assert_true(eglMakeCurrent(display, second, second, context));
    assert_pixel(0, 0, GREEN);
    assert_true(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_UNDEFINED);

    assert_fails(eglMakeCurrent(display, first, EGL_NO_SURFACE, context), EGL_BAD_MATCH);
    assert_fails(eglMakeCurrent(display, context, context, context), EGL_BAD_SURFACE);
    assert_fails(eglMakeCurrent(display, first, first, first), EGL_BAD_CONTEXT);
    EGLContext deep = es_context(display, first_config(display, PBUFFER(EGL_DEPTH_SIZE, 24)));
    assert_fails(eglMakeCurrent(display, first, first, deep), EGL_BAD_MATCH);
    assert_ptr_equal(eglGetCurrentContext(), context);
}

static void bad_context_requests_are_refused(void **state)
{
    (void)state;
    eglBindAPI(EGL_OPENGL_ES_API);
    assert_fails(eglCreateContext(display, config, NULL, NULL), EGL_BAD_MATCH); /* ES 1 */
    assert_fails(eglCreateContext(display, config, NULL, LIST(EGL_CONTEXT_OPENGL_PROFILE_MASK, 1)), EGL_BAD_ATTRIBUTE);
    assert_fails(
        eglCreateContext(display, config, NULL, LIST(EGL_CONTEXT_FLAGS_KHR, EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR)),
        EGL_BAD_ATTRIBUTE);
    eglBindAPI(EGL_OPENGL_API);
    assert_fails(eglCreateContext(display, config, NULL, LIST(EGL_CONTEXT_MAJOR_VERSION, 0)), EGL_BAD_MATCH);
    assert_fails(eglCreateContext(display, config, NULL, LIST(EGL_CONTEXT_MAJOR_VERSION, 4)), EGL_BAD_MATCH);
    assert_fails(eglCreateContext(display, config, NULL, LIST(EGL_CONTEXT_FLAGS_KHR, 64)), EGL_BAD_ATTRIBUTE);
    assert_fails(eglCreateContext(display, config, NULL,
                                  LIST(EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2,
                                       EGL_CONTEXT_OPENGL_PROFILE_MASK, 3)),
                 EGL_BAD_MATCH);
    assert_fails(eglCreateContext(display, config, config, NULL), EGL_BAD_CONTEXT);

    assert_true(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, eglCreateContext(display, config, NULL, NULL)));
    assert_int_equal(get_integer(GL_CONTEXT_PROFILE_MASK), GL_CONTEXT_COMPATIBILITY_PROFILE_BIT);
}

typedef struct Attempt {
    EGLContext context;
    EGLSurface surface;
} Attempt;

static void *try_to_draw(void *argument)
{
    const Attempt *attempt = argument;
    if (!eglMakeCurrent(display, attempt->surface, attempt->surface, attempt->context))
        return (void *)(intptr_t)eglGetError();
    clear_to(GREEN);
    eglReleaseThread();
    return NULL;
}

static void one_thread_at_a_time_has_a_context_or_surface(void **state)
{
    (void)state;
    EGLSurface surface = pbuffer(config);
    EGLContext context = enter(surface);
    assert_int_equal(on_another_thread(try_to_draw, &(Attempt){context, pbuffer(config)}), EGL_BAD_ACCESS);
    assert_int_equal(on_another_thread(try_to_draw, &(Attempt){es_context(display, config), surface}), EGL_BAD_ACCESS);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    assert_null(on_another_thread(try_to_draw, &(Attempt){context, surface}));
    assert_true(eglMakeCurrent(display, surface, surface, context));
    assert_pixel(0, 0, GREEN);
}

static void what_is_current_outlives_its_name(void **state)
{
    (void)state;
    EGLSurface surface = pbuffer(config);
    EGLContext context = enter(surface);
    assert_true(eglDestroySurface(display, surface));
    assert_fails(eglDestroySurface(display, surface), EGL_BAD_SURFACE);
    assert_true(eglTerminate(display));
    assert_fails(eglDestroyContext(display, context), EGL_NOT_INITIALIZED);
    draw_flag(SIZE, SIZE);
    assert_pixel(0, 0, RED);
    assert_true(eglInitialize(display, NULL, NULL));
    assert_fails(eglDestroyContext(display, context), EGL_BAD_CONTEXT);
}

static void a_fence_publishes_work_to_a_sharer(void **state)
{
    (void)state;
    assert_fails(eglCreateSync(display, EGL_SYNC_FENCE, NULL), EGL_BAD_MATCH);
    EGLContext context = enter(pbuffer(config));
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, 4, "abc");
    EGLSync fence = EGL_EXTENSION(PFNEGLCREATESYNCKHRPROC, eglCreateSyncKHR)(display, EGL_SYNC_FENCE, NULL);
    assert_fails(eglCreateSync(display, EGL_SYNC_CL_EVENT, NULL), EGL_BAD_PARAMETER);

    EGLContext sharer = eglCreateContext(display, config, context, LIST(EGL_CONTEXT_MAJOR_VERSION, 3));
    assert_true(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, sharer));
    assert_int_equal(eglClientWaitSync(display, fence, 0, 0), EGL_CONDITION_SATISFIED);
    assert_true(eglWaitSync(display, fence, 0));
    EGLAttrib status = 0;
    assert_true(eglGetSyncAttrib(display, fence, EGL_SYNC_STATUS, &status) && status == EGL_SIGNALED);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    assert_string_equal(glMapBufferRange(GL_ARRAY_BUFFER, 0, 4, GL_MAP_READ_BIT), "abc");
    assert_true(eglDestroySync(display, fence));
    assert_fails(eglClientWaitSync(display, fence, 0, 0), EGL_BAD_PARAMETER);
}

static char report[400];

static void note_report(EGLenum error, const char *command, EGLint type, EGLLabelKHR thread, EGLLabelKHR object,
                        const char *message)
{
    snprintf(report, sizeof report, "%x %s %x %s %s: %s", error, command, type, (char *)thread, (char *)object,
             message);
}

static void a_refusal_is_explained_through_the_debug_callback(void **state)
{
    (void)state;
    PFNEGLDEBUGMESSAGECONTROLKHRPROC control =
        EGL_EXTENSION(PFNEGLDEBUGMESSAGECONTROLKHRPROC, eglDebugMessageControlKHR);
    PFNEGLLABELOBJECTKHRPROC label = EGL_EXTENSION(PFNEGLLABELOBJECTKHRPROC, eglLabelObjectKHR);
    assert_int_equal(label(display, EGL_OBJECT_CONTEXT_KHR, config, "x"), EGL_BAD_PARAMETER);
    assert_int_equal(label(NULL, EGL_OBJECT_THREAD_KHR, NULL, "main"), EGL_SUCCESS);
    assert_int_equal(label(display, EGL_OBJECT_DISPLAY_KHR, display, "ours"), EGL_SUCCESS);
    assert_int_equal(control(note_report, NULL), EGL_SUCCESS);
    eglBindAPI(EGL_OPENGL_API);
    assert_null(
        eglCreateContext(display, config, NULL, LIST(EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 1)));
    control(NULL, NULL);
    assert_non_null(strstr(report, "3009 eglCreateContext 33ba main ours: "));
    assert_non_null(strstr(report, "CLIPSPACE_GL_VERSION=4.1"));
}

static void a_forked_child_goes_on_drawing(void **state)
{
    (void)state;
    enum { LARGE = 1024 }; /* enough to have started the other threads */
    enter(eglCreatePbufferSurface(display, config, LIST(EGL_WIDTH, LARGE, EGL_HEIGHT, LARGE)));
    draw_flag(LARGE, LARGE);
    glFinish();
    pid_t child = fork_for_test();
    if (!child) {
        alarm(20);
        use_color_program();
        draw_everywhere();
        _exit(read_pixel(0, 0) != WHITE);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    assert_pixel(0, 0, RED);
}

static void a_context_may_be_robust(void **state)
{
    (void)state;
    assert_non_null(strstr(eglQueryString(display, EGL_EXTENSIONS), "EGL_EXT_create_context_robustness"));
    eglBindAPI(EGL_OPENGL_ES_API);
    EGLContext context =
        eglCreateContext(display, config, NULL,
                         LIST(EGL_CONTEXT_MAJOR_VERSION, 2, EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT, EGL_TRUE,
                              EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT, EGL_LOSE_CONTEXT_ON_RESET_EXT));
    assert_true(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    assert_renderer_is_ours();
    assert_true(get_integer(GL_CONTEXT_ROBUST_ACCESS));
    assert_int_equal(get_integer(GL_RESET_NOTIFICATION_STRATEGY), GL_LOSE_CONTEXT_ON_RESET);
    assert_fails(eglCreateContext(display, config, context, LIST(EGL_CONTEXT_MAJOR_VERSION, 2)), EGL_BAD_MATCH);
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, initialize, terminate)

int main(void)
{
    unsetenv("DISPLAY");
    const struct CMUnitTest tests[] = {
        TEST(every_headless_display_draws_without_loading_x),
        TEST(the_smallest_config_that_fits_comes_first),
        TEST(every_config_has_the_buffers_that_it_claims),
        TEST(an_srgb_surface_encodes),
        TEST(pbuffers_check_their_size),
        TEST(draw_and_read_surfaces_may_differ),
        TEST(bad_context_requests_are_refused),
        TEST(one_thread_at_a_time_has_a_context_or_surface),
        TEST(what_is_current_outlives_its_name),
        TEST(a_fence_publishes_work_to_a_sharer),
        TEST(a_refusal_is_explained_through_the_debug_callback),
        TEST(a_forked_child_goes_on_drawing),
        TEST(a_context_may_be_robust),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
