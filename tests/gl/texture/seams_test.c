/* Where a texture repeats, filters mix its first texels with its last, however they were written. */
#include "gl/texture/textures.h"

enum { SIDE = 8 };

/* The corner mixes the four corner texels equally. */
static void assert_corner(uint32_t color)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    assert_int_equal(nearest_within(sample("sampler2D", "textureLod(t, vec2(0), 0.0)"), color, 1), color);
}

static GLuint make_repeating(GLenum format, GLsizei levels)
{
    GLuint texture = make_texture(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexStorage2D(GL_TEXTURE_2D, levels, format, SIDE, SIDE);
    assert_corner(CLEAR);
    return texture;
}

static void draw_into(GLuint texture)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
}

static void after_each_upload(void **state)
{
    (void)state;
    make_repeating(GL_RGBA8, 1);
    for (uint32_t i = 0; i < 4; i++) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, i % 2 * (SIDE - 1), i / 2 * (SIDE - 1), 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                        (uint8_t[4]){0xf0});
        assert_corner((i + 1) * 0x3c000000);
    }
}

static void after_clears_and_draws(void **state)
{
    (void)state;
    for (GLsizei levels = 1; levels <= 2; levels++) { /* only the first is cleared lazily */
        GLuint texture = make_repeating(GL_RGBA8, levels);
        draw_into(texture);
        glClearBufferfv(GL_COLOR, 0, (float[]){1, 0, 0, 1});
        assert_corner(RED);
        draw_into(texture);
        use_color_program();
        draw_everywhere();
        assert_corner(WHITE);
    }
}

static void after_copies_and_blits(void **state)
{
    (void)state;
    GLuint texture = make_repeating(GL_RGBA8, 1);
    glClearBufferfv(GL_COLOR, 0, (float[]){0, 1, 0, 1});
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, SIDE, SIDE);
    assert_corner(GREEN);
    for (int scale = 1; scale <= 2; scale++) {
        glClearBufferfv(GL_COLOR, 0, (float[]){scale == 1, 0, scale == 2, 1});
        draw_into(texture);
        glBlitFramebuffer(0, 0, scale * SIDE, scale * SIDE, 0, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT, GL_LINEAR);
        assert_corner(scale == 1 ? RED : BLUE);
    }
}

static void after_making_mipmaps(void **state)
{
    (void)state;
    draw_into(make_repeating(GL_RGBA8, 2));
    glClearBufferfv(GL_COLOR, 0, (float[]){0, 0, 1, 1});
    assert_corner(BLUE);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
    assert_corner(BLUE);
}

static void after_a_compressed_upload(void **state)
{
    (void)state;
    const uint16_t red_blocks[4][4] = {{0xf800}, {0xf800}, {0xf800}, {0xf800}};
    make_repeating(GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, 1);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, sizeof red_blocks,
                              red_blocks);
    assert_corner(RED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CORE_TEST(after_each_upload), CORE_TEST(after_clears_and_draws),
                                       CORE_TEST(after_copies_and_blits), CORE_TEST(after_making_mipmaps),
                                       CORE_TEST(after_a_compressed_upload)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
