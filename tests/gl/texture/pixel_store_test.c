/* Pixel storage modes and pixel buffers. */
#include "gl/texture/textures.h"

static void unpacking_skips_and_pads(void **state)
{
    (void)state;
    GLubyte source[256], texels[8];
    for (int i = 0; i < 256; i++)
        source[i] = (GLubyte)i;
    make_texture(GL_TEXTURE_3D);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 5);
    glPixelStorei(GL_UNPACK_IMAGE_HEIGHT, 4);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 2);
    glPixelStorei(GL_UNPACK_SKIP_IMAGES, 3);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_R8, 2, 2, 2, 0, GL_RED, GL_UNSIGNED_BYTE, source);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glGetTexImage(GL_TEXTURE_3D, 0, GL_RED, GL_UNSIGNED_BYTE, texels);
    assert_memory_equal(texels, ((GLubyte[]){113, 114, 121, 122, 145, 146, 153, 154}), sizeof texels);
}

static void packing_leaves_the_gaps_alone(void **state)
{
    (void)state;
    GLubyte bytes[9];
    memset(bytes, 9, sizeof bytes);
    make_texture(GL_TEXTURE_2D);
    fill_level(GL_TEXTURE_2D, 0, 1, 2, 0x01020304);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGB, GL_UNSIGNED_BYTE, bytes);
    assert_memory_equal(bytes, ((GLubyte[]){1, 2, 3, 9, 1, 2, 3, 9, 9}), sizeof bytes);
}

static void bytes_are_swapped_both_ways(void **state)
{
    (void)state;
    const GLushort source[] = {0x1234, 0x5678};
    GLushort texel[2];
    make_texture(GL_TEXTURE_2D);
    glPixelStorei(GL_UNPACK_SWAP_BYTES, GL_TRUE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG16, 1, 1, 0, GL_RG, GL_UNSIGNED_SHORT, source);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RG, GL_UNSIGNED_SHORT, texel);
    assert_memory_equal(texel, ((GLushort[]){0x3412, 0x7856}), sizeof texel);
    glPixelStoref(GL_PACK_SWAP_BYTES, 0.25F);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RG, GL_UNSIGNED_SHORT, texel);
    assert_memory_equal(texel, source, sizeof texel);
}

static void pixels_go_through_buffers(void **state)
{
    (void)state;
    GLuint buffer = make_buffer(GL_PIXEL_PACK_BUFFER, 8, NULL);
    glClearColor(0, 1, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (void *)4);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glClearColor(1, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    make_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, (void *)4);
    assert_int_equal(sample("sampler2D", "texture(t, vec2(0))"), GREEN);
}

static void upload_from_offset(GLenum type, const void *offset)
{
    glTexImage3D(GL_TEXTURE_3D, 0, GL_R8, 1, 1, 1, 0, GL_RED, type, offset);
}

static void a_buffer_must_hold_every_pixel(void **state)
{
    (void)state;
    make_texture(GL_TEXTURE_3D);
    make_buffer(GL_PIXEL_UNPACK_BUFFER, 8, NULL);
    assert_raises(upload_from_offset(GL_FLOAT, (void *)4), GL_NO_ERROR);
    assert_raises(upload_from_offset(GL_FLOAT, (void *)8), GL_INVALID_OPERATION);
    assert_raises(upload_from_offset(GL_FLOAT, (void *)2), GL_INVALID_OPERATION);
    glMapBuffer(GL_PIXEL_UNPACK_BUFFER, GL_READ_ONLY);
    assert_raises(upload_from_offset(GL_FLOAT, NULL), GL_INVALID_OPERATION);
    glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER);
    /* Their product is 0 in 64 bits. */
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 1 << 30);
    glPixelStorei(GL_UNPACK_IMAGE_HEIGHT, 1 << 30);
    glPixelStorei(GL_UNPACK_SKIP_IMAGES, 1 << 30);
    assert_raises(upload_from_offset(GL_FLOAT, NULL), GL_INVALID_OPERATION);
}

static void wrong_modes_are_refused(void **state)
{
    (void)state;
    assert_raises(glPixelStorei(GL_PACK_ALIGNMENT, 3), GL_INVALID_VALUE);
    assert_raises(glPixelStorei(GL_UNPACK_SKIP_ROWS, -1), GL_INVALID_VALUE);
    assert_raises(glPixelStorei(GL_DEPTH_FUNC, 1), GL_INVALID_ENUM);
    assert_raises(glPixelStorei(GL_PACK_SWAP_BYTES, 1), GL_INVALID_ENUM);
    assert_int_equal(get_integer(GL_PACK_ALIGNMENT), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CORE_TEST(unpacking_skips_and_pads),       CORE_TEST(packing_leaves_the_gaps_alone),
        CORE_TEST(bytes_are_swapped_both_ways),    CORE_TEST(pixels_go_through_buffers),
        CORE_TEST(a_buffer_must_hold_every_pixel), ES_TEST(wrong_modes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
