/* OSMesa, linked as its programs link it: with no libGL, so GL's functions come from the same library. */
#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>

#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>

#include "test.h"

enum { WIDTH = 5, HEIGHT = 4, UNTOUCHED = 0x55 };

static OSMesaContext enter(GLenum format, void *buffer, GLenum type)
{
    OSMesaContext context = OSMesaCreateContextExt(format, 24, 8, 0, NULL);
    assert_true(OSMesaMakeCurrent(context, buffer, type, WIDTH, HEIGHT));
    assert_memory_equal(glGetString(GL_RENDERER), "Clipspace", strlen("Clipspace"));
    return context;
}

/* The lower left pixel is (1, 0.2, 0, 0.6), and the others are zero. */
static void paint_corner(void)
{
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 1, 1);
    glClearColor(1, 0.2F, 0, 0.6F);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
    glFinish();
}

static void each_format_and_type_has_its_layout(void **state)
{
    (void)state;
    const struct {
        GLenum format, type;
        size_t size;
        const void *pixel;
    } cases[] = {
        {OSMESA_RGBA, GL_UNSIGNED_BYTE, 4, (uint8_t[]){255, 51, 0, 153}},
        {OSMESA_BGRA, GL_UNSIGNED_BYTE, 4, (uint8_t[]){0, 51, 255, 153}},
        {OSMESA_ARGB, GL_UNSIGNED_BYTE, 4, (uint8_t[]){153, 255, 51, 0}},
        {OSMESA_RGB, GL_UNSIGNED_BYTE, 3, (uint8_t[]){255, 51, 0}},
        {OSMESA_BGR, GL_UNSIGNED_BYTE, 3, (uint8_t[]){0, 51, 255}},
        {OSMESA_RGB_565, GL_UNSIGNED_SHORT_5_6_5, 2, (uint16_t[]){31 << 11 | 13 << 5}},
        {OSMESA_RGBA, GL_UNSIGNED_SHORT, 8, (uint16_t[]){65535, 13107, 0, 39321}},
        {OSMESA_RGBA, GL_FLOAT, 16, (float[]){1, 0.2F, 0, 0.6F}},
        {OSMESA_RGB, GL_FLOAT, 12, (float[]){1, 0.2F, 0}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint8_t buffer[WIDTH * HEIGHT * 16 + 1];
        memset(buffer, UNTOUCHED, sizeof buffer);
        OSMesaContext context = enter(cases[i].format, buffer, cases[i].type);
        paint_corner();
        assert_memory_equal(buffer, cases[i].pixel, cases[i].size);
        assert_int_equal(buffer[cases[i].size * WIDTH * HEIGHT - 1], 0);
        assert_int_equal(buffer[cases[i].size * WIDTH * HEIGHT], UNTOUCHED);
        OSMesaDestroyContext(context);
    }
}

static void rows_may_be_longer_and_top_down(void **state)
{
    (void)state;
    uint32_t buffer[HEIGHT][WIDTH + 2];
    memset(buffer, UNTOUCHED, sizeof buffer);
    OSMesaContext context = enter(OSMESA_RGBA, buffer, GL_UNSIGNED_BYTE);
    OSMesaPixelStore(OSMESA_ROW_LENGTH, WIDTH + 2);
    OSMesaPixelStore(OSMESA_Y_UP, 0);
    paint_corner();
    assert_int_equal(buffer[HEIGHT - 1][0], 0x990033ff);
    assert_int_equal(buffer[0][0], 0);
    assert_int_equal(buffer[0][WIDTH], UNTOUCHED * 0x01010101U);
    GLint value = -1;
    OSMesaGetIntegerv(OSMESA_ROW_LENGTH, &value);
    assert_int_equal(value, WIDTH + 2);
    OSMesaDestroyContext(context);
}

static void the_buffers_can_be_asked_for(void **state)
{
    (void)state;
    uint32_t pixels[WIDTH * HEIGHT];
    OSMesaContext context = enter(OSMESA_BGRA, pixels, GL_UNSIGNED_BYTE);
    glClearDepth(0.25);
    glClear(GL_DEPTH_BUFFER_BIT);
    GLint width, height, other;
    void *buffer;
    assert_true(OSMesaGetDepthBuffer(context, &width, &height, &other, &buffer));
    assert_true(width == WIDTH && height == HEIGHT && other == 4);
    assert_int_equal(((uint32_t *)buffer)[WIDTH * HEIGHT - 1], 0x400000);
    assert_true(OSMesaGetColorBuffer(context, &width, &height, &other, &buffer));
    assert_true(buffer == pixels && other == OSMESA_BGRA);
    OSMesaDestroyContext(context);
    assert_null(OSMesaGetCurrentContext());
    assert_false(OSMesaGetColorBuffer(context, &width, &height, &other, &buffer));
}

static void a_buffer_may_be_freed_before_it_is_replaced(void **state)
{
    (void)state;
    size_t size = sizeof(uint32_t) * WIDTH * HEIGHT;
    void *first = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    OSMesaContext context = enter(OSMESA_RGBA, first, GL_UNSIGNED_BYTE);
    glClear(GL_COLOR_BUFFER_BIT);
    uint32_t second[WIDTH * HEIGHT] = {0};
    assert_true(OSMesaMakeCurrent(context, second, GL_UNSIGNED_BYTE, WIDTH, HEIGHT));
    paint_corner();
    glClear(GL_COLOR_BUFFER_BIT);
    OSMesaDestroyContext(context);
    assert_true(second[0] == 0x990033ff && second[1] == 0);
    munmap(first, size);
}

static void attributes_choose_the_profile_and_contexts_share(void **state)
{
    (void)state;
    uint32_t buffer[WIDTH * HEIGHT];
    OSMesaContext first = enter(OSMESA_RGBA, buffer, GL_UNSIGNED_BYTE);
    GLuint program = glCreateProgram();
    int attributes[] = {
        OSMESA_PROFILE, OSMESA_CORE_PROFILE, OSMESA_CONTEXT_MAJOR_VERSION, 3, OSMESA_CONTEXT_MINOR_VERSION, 3, 0};
    OSMesaContext second = OSMesaCreateContextAttribs(attributes, first);
    assert_true(OSMesaMakeCurrent(second, buffer, GL_UNSIGNED_BYTE, 1, 1));
    assert_true(((PFNGLISPROGRAMPROC)OSMesaGetProcAddress("glIsProgram"))(program));
    GLint profile = 0;
    glGetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
    assert_int_equal(profile, GL_CONTEXT_CORE_PROFILE_BIT);

    attributes[3] = 4;
    assert_null(OSMesaCreateContextAttribs(attributes, NULL));
    assert_null(OSMesaCreateContext(OSMESA_COLOR_INDEX, NULL));
    assert_false(OSMesaMakeCurrent(first, buffer, GL_INT, 1, 1));
    assert_false(OSMesaMakeCurrent(first, buffer, GL_UNSIGNED_BYTE, 0, 1));
    assert_false(OSMesaMakeCurrent(first, NULL, GL_UNSIGNED_BYTE, 1, 1));
    assert_ptr_equal(OSMesaGetCurrentContext(), second);
    assert_true(OSMesaMakeCurrent(NULL, NULL, 0, 0, 0));
    assert_null(OSMesaGetCurrentContext());
    OSMesaDestroyContext(first);
    OSMesaDestroyContext(second);
}

static void every_name_of_the_driver_is_one_library(void **state)
{
    (void)state;
    void *library = dlopen("libOSMesa.so.8", RTLD_NOW);
    assert_ptr_equal(dlsym(library, "OSMesaMakeCurrent"), OSMesaMakeCurrent);
    assert_ptr_equal(dlopen("libGLX_clipspace.so.0", RTLD_NOW), library);
    assert_ptr_equal(dlopen("libclipspace.so", RTLD_NOW), library);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_and_type_has_its_layout),
        cmocka_unit_test(rows_may_be_longer_and_top_down),
        cmocka_unit_test(the_buffers_can_be_asked_for),
        cmocka_unit_test(a_buffer_may_be_freed_before_it_is_replaced),
        cmocka_unit_test(attributes_choose_the_profile_and_contexts_share),
        cmocka_unit_test(every_name_of_the_driver_is_one_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
