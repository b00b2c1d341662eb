/* Clears, blits, copies and readback. */
#include "gl/framebuffer/framebuffers.h"

static void clears_obey_the_scissor_and_masks(void **state)
{
    (void)state;
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    paint(-5, 2, 8, 4, WHITE);
    assert_int_equal(count_pixels(GREEN), 3 * 4);
    glEnable(GL_RASTERIZER_DISCARD);
    paint(0, 0, SIZE, SIZE, WHITE);
    assert_int_equal(count_pixels(GREEN), 3 * 4);
}

static void each_kind_of_buffer_is_cleared(void **state)
{
    (void)state;
    GLint integers[4];
    GLuint depth_stencil;
    make_framebuffer(GL_RG16I, 0);
    attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 0);
    glClearBufferiv(GL_COLOR, 0, (GLint[]){-7, 9, 5, 5});
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 3, 0x12);
    glStencilMask(0x0f);
    glClearBufferiv(GL_STENCIL, 0, (GLint[]){0xff});
    glReadPixels(3, 3, 1, 1, GL_RGBA_INTEGER, GL_INT, integers);
    glReadPixels(3, 3, 1, 1, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, &depth_stencil);
    assert_memory_equal(integers, ((GLint[]){-7, 9, 0, 1}), sizeof integers);
    assert_int_equal(depth_stencil, 0xffffff1f);
    assert_raises(glClearBufferuiv(GL_DEPTH, 0, &depth_stencil), GL_INVALID_ENUM);
    assert_raises(glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, integers), GL_INVALID_OPERATION);
}

static void srgb_is_encoded_only_when_enabled(void **state)
{
    (void)state;
    make_framebuffer(GL_SRGB8_ALPHA8, 0);
    paint(0, 0, 1, 1, 0x33333333);
    glEnable(GL_FRAMEBUFFER_SRGB);
    paint(1, 0, 1, 1, 0x33333333);
    assert_pixel(0, 0, 0x33333333);
    assert_pixel(1, 0, 0x7c7c7c33);
}

static void reads_skip_what_is_outside(void **state)
{
    (void)state;
    uint32_t pixels[4] = {1, 2, 3, 4};
    paint(0, 0, SIZE, SIZE, RED);
    glReadPixels(-1, SIZE - 1, 2, 2, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, pixels);
    glReadPixels(INT32_MAX, INT32_MIN, 2, 2, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, pixels);
    assert_memory_equal(pixels, ((uint32_t[]){1, RED, 3, 4}), sizeof pixels);
}

static void a_bounded_read_checks_its_room(void **state)
{
    (void)state;
    uint32_t pixels[2] = {1, 2};
    paint(0, 0, SIZE, SIZE, WHITE);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 1);
    assert_raises(EXTENSION(glReadnPixels)(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, 7, pixels), GL_INVALID_OPERATION);
    assert_int_equal(pixels[1], 2);
    EXTENSION(glReadnPixels)(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, 8, pixels);
    assert_int_equal(pixels[1], WHITE);
}

static void reads_clamp_and_sum_on_request(void **state)
{
    (void)state;
    float value;
    make_framebuffer(GL_RGBA32F, 0);
    glClearBufferfv(GL_COLOR, 0, (float[]){2, 0.5F, 0.25F, 1});
    glReadPixels(0, 0, 1, 1, GL_LUMINANCE, GL_FLOAT, &value);
    assert_float_equal(value, 2.75F, 0);
    glClampColor(GL_CLAMP_READ_COLOR, GL_TRUE);
    glReadPixels(0, 0, 1, 1, GL_RED, GL_FLOAT, &value);
    assert_float_equal(value, 1, 0);
}

static void queried_colors_are_clamped_as_fragments_are(void **state)
{
    (void)state;
    float color[4];
    glClearColor(2, -1, 0.5F, 0);
    make_framebuffer(GL_RGBA8_SNORM, 0);
    glGetFloatv(GL_COLOR_CLEAR_VALUE, color);
    assert_memory_equal(color, ((float[]){1, 0, 0.5F, 0}), sizeof color);
    make_framebuffer(GL_RGBA16F, 0);
    glGetFloatv(GL_COLOR_CLEAR_VALUE, color);
    assert_memory_equal(color, ((float[]){2, -1, 0.5F, 0}), sizeof color);
}

static void blits_flip_and_stretch(void **state)
{
    (void)state;
    make_framebuffer(GL_RGBA16F, 0);
    paint(0, 0, 1, 1, RED);
    paint(1, 0, 1, 1, BLUE);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, 2, 1, 8, 0, 0, 4, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    assert_raises(glBlitFramebuffer(0, 0, 1, 1, 0, 0, 1, 1, GL_DEPTH_BUFFER_BIT, GL_LINEAR), GL_INVALID_OPERATION);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    assert_pixel(3, 3, BLUE);
    assert_pixel(4, 3, RED);
    assert_int_equal(count_pixels(CLEAR), SIZE * SIZE - 8 * 4);
}

static void a_blit_resolves_samples(void **state)
{
    (void)state;
    uint32_t pixel;
    make_framebuffer(GL_RGBA8, 4);
    paint(0, 0, SIZE, SIZE, BLACK);
    glEnable(GL_SAMPLE_COVERAGE);
    glSampleCoverage(0.5F, GL_FALSE);
    use_color_program();
    draw_everywhere();
    assert_raises(glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel), GL_INVALID_OPERATION);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    assert_raises(glBlitFramebuffer(0, 0, 4, 4, 0, 0, 8, 8, GL_COLOR_BUFFER_BIT, GL_NEAREST), GL_INVALID_OPERATION);
    glBlitFramebuffer(0, 0, 4, 4, 0, 0, 4, 4, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    assert_pixel_near(2, 2, 0x808080ff, 1);
}

static void the_framebuffer_is_copied_to_textures(void **state)
{
    (void)state;
    uint32_t texels[2];
    paint(0, 0, SIZE, SIZE, 0x11223344);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RG8, 0, 0, 2, 1, 0);
    paint(0, 0, SIZE, SIZE, WHITE);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, -1, 0, 2, 1);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, texels);
    assert_memory_equal(texels, ((uint32_t[]){0x112200ff, RED | GREEN}), sizeof texels);
    assert_raises(glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8UI, 0, 0, 1, 1, 0), GL_INVALID_OPERATION);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CORE_TEST(clears_obey_the_scissor_and_masks),
        CORE_TEST(each_kind_of_buffer_is_cleared),
        CORE_TEST(srgb_is_encoded_only_when_enabled),
        CORE_TEST(reads_skip_what_is_outside),
        CORE_TEST(a_bounded_read_checks_its_room),
        COMPAT_TEST(reads_clamp_and_sum_on_request),
        COMPAT_TEST(queried_colors_are_clamped_as_fragments_are),
        CORE_TEST(blits_flip_and_stretch),
        ES_TEST(a_blit_resolves_samples),
        CORE_TEST(the_framebuffer_is_copied_to_textures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
