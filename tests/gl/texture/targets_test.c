/* Every kind of texture, and texture objects themselves. */
#include "gl/texture/textures.h"

static const uint32_t four_colors[] = {RED, GREEN, BLUE, WHITE};

static void flat_targets_address_their_texels(void **state)
{
    (void)state;
    make_texture(GL_TEXTURE_1D);
    glTexImage1D(GL_TEXTURE_1D, 0, GL_RGBA8, 4, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, four_colors);
    assert_int_equal(sample("sampler1D", "texture(t, 0.6)"), BLUE);
    make_texture(GL_TEXTURE_RECTANGLE);
    glTexImage2D(GL_TEXTURE_RECTANGLE, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, four_colors);
    assert_int_equal(sample("sampler2DRect", "texture(t, vec2(1.5, 0.5))"), GREEN);
    assert_raises(glTexParameteri(GL_TEXTURE_RECTANGLE, GL_TEXTURE_WRAP_S, GL_REPEAT), GL_INVALID_ENUM);
}

static void layered_targets_address_their_layers(void **state)
{
    (void)state;
    make_texture(GL_TEXTURE_1D_ARRAY);
    glTexImage2D(GL_TEXTURE_1D_ARRAY, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, four_colors);
    assert_int_equal(sample("sampler1DArray", "texture(t, vec2(0.25, 1))"), BLUE);
    make_texture(GL_TEXTURE_2D_ARRAY);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, 1, 1, 4, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, four_colors);
    assert_int_equal(sample("sampler2DArray", "texture(t, vec3(0, 0, 3))"), WHITE);
    make_texture(GL_TEXTURE_3D);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, 1, 2, 2, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, four_colors);
    glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 1, 1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, four_colors);
    assert_int_equal(sample("sampler3D", "texture(t, vec3(0.75))"), RED);
}

static void a_cube_needs_six_faces(void **state)
{
    (void)state;
    make_texture(GL_TEXTURE_CUBE_MAP);
    for (GLenum face = 0; face < 6; face++) {
        assert_int_equal(sample("samplerCube", "texture(t, vec3(1, 0, 0))"), BLACK);
        fill_level(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, 2, 2, four_colors[face % 4]);
    }
    assert_int_equal(sample("samplerCube", "texture(t, vec3(0, 1, 0))"), BLUE);
    assert_raises(fill_level(GL_TEXTURE_CUBE_MAP_POSITIVE_X, 0, 2, 1, RED), GL_INVALID_VALUE);
}

static void a_buffer_texture_follows_its_buffer(void **state)
{
    (void)state;
    make_texture(GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32F, make_buffer(GL_TEXTURE_BUFFER, 8, (float[]){0, 1}));
    assert_int_equal(sample("samplerBuffer", "texelFetch(t, 1)"), RED);
    glBufferData(GL_TEXTURE_BUFFER, 12, (float[]){1, 0, 1}, GL_STATIC_DRAW);
    draw_everywhere();
    assert_pixel(0, 0, BLACK);
    assert_int_equal(sample("samplerBuffer", "textureSize(t) == 3"), WHITE);
    assert_raises(glTexBuffer(GL_TEXTURE_BUFFER, GL_RGB8, 0), GL_INVALID_ENUM);
}

static void a_multisample_texture_keeps_each_sample(void **state)
{
    (void)state;
    GLuint texture = make_texture(GL_TEXTURE_2D_MULTISAMPLE), framebuffer;
    glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 4, GL_RGBA8, 4, 4, GL_TRUE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SAMPLE_MASK);
    glSampleMaski(0, 1 << 2);
    use_color_program();
    draw_everywhere();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    assert_int_equal(sample("sampler2DMS", "texelFetch(t, ivec2(1), 2)"), WHITE);
    assert_int_equal(sample("sampler2DMS", "texelFetch(t, ivec2(1), 1)"), CLEAR);
}

static void a_border_is_dropped(void **state)
{
    (void)state;
    make_texture(GL_TEXTURE_1D);
    glTexImage1D(GL_TEXTURE_1D, 0, GL_RGBA8, 4, 1, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, four_colors);
    assert_int_equal(sample("sampler1D", "texture(t, 0.1)"), GREEN);
}

static void names_and_bindings(void **state)
{
    (void)state;
    GLuint texture = make_texture(GL_TEXTURE_2D);
    assert_raises(glBindTexture(GL_TEXTURE_3D, texture), GL_INVALID_OPERATION);
    assert_raises(glBindTexture(GL_TEXTURE_2D, texture + 100), GL_INVALID_OPERATION);
    glActiveTexture(GL_TEXTURE5);
    assert_int_equal(get_integer(GL_TEXTURE_BINDING_2D), 0);
    glDeleteTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0);
    assert_int_equal(get_integer(GL_TEXTURE_BINDING_2D), 0);
    assert_false(glIsTexture(texture));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CORE_TEST(flat_targets_address_their_texels),
        CORE_TEST(layered_targets_address_their_layers),
        ES_TEST(a_cube_needs_six_faces),
        CORE_TEST(a_buffer_texture_follows_its_buffer),
        CORE_TEST(a_multisample_texture_keeps_each_sample),
        COMPAT_TEST(a_border_is_dropped),
        CORE_TEST(names_and_bindings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
