/* The parameters of textures and samplers reach the sampler. */
#include "gl/texture/textures.h"

static void make_black_and_white(void)
{
    make_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 (GLubyte[]){0, 0, 0, 255, 255, 255, 255, 255});
}

static void wrap_modes_and_the_border(void **state)
{
    (void)state;
    static const uint32_t cases[][2] = {{GL_REPEAT, WHITE},
                                        {GL_MIRRORED_REPEAT, BLACK},
                                        {GL_CLAMP_TO_EDGE, BLACK},
                                        {GL_CLAMP_TO_BORDER, GREEN},
                                        {GL_MIRROR_CLAMP_TO_EDGE, BLACK}};
    make_black_and_white();
    glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (GLint[]){0, INT32_MAX, 0, INT32_MAX});
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, (float)cases[i][0]);
        assert_int_equal(sample("sampler2D", "texture(t, vec2(-0.25, 0.5))"), cases[i][1]);
    }
    assert_int_equal(sample("sampler2D", "texture(t, vec2(-1.75, 0.5))"), WHITE); /* mirrored once, then clamped */
}

static void a_sampler_overrides_the_texture(void **state)
{
    (void)state;
    GLuint sampler;
    make_black_and_white();
    glGenSamplers(1, &sampler);
    glBindSampler(0, sampler);
    assert_int_equal(sample("sampler2D", "texture(t, vec2(0.5))"), BLACK); /* its default filter needs mipmaps */
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    draw_everywhere();
    assert_pixel_near(0, 0, 0x808080ff, 1);
    assert_raises(glSamplerParameteri(sampler, GL_TEXTURE_BASE_LEVEL, 0), GL_INVALID_ENUM);
    glDeleteSamplers(1, &sampler);
    draw_everywhere();
    assert_pixel(0, 0, WHITE);
}

static void swizzles_choose_components(void **state)
{
    (void)state;
    make_texture(GL_TEXTURE_2D);
    fill_level(GL_TEXTURE_2D, 0, 1, 1, 0x11223344);
    glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, (GLint[]){GL_ALPHA, GL_ONE, GL_ZERO, GL_GREEN});
    assert_raises(glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, (GLint[]){GL_RED, GL_RED, GL_RED, GL_RGB}),
                  GL_INVALID_ENUM);
    assert_int_equal(sample("sampler2D", "texture(t, vec2(0))"), 0x44ff0022);
}

static void depth_is_spread_or_compared(void **state)
{
    (void)state;
    make_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, 1, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT, (float[]){0.2F});
    assert_int_equal(sample("sampler2D", "texture(t, vec2(0))"), 0x333333ff);
    glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_TEXTURE_MODE, GL_ALPHA);
    assert_int_equal(sample("sampler2D", "texture(t, vec2(0))"), 0x00000033);
    glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_TEXTURE_MODE, GL_RED);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_FUNC, GL_GREATER);
    assert_int_equal(sample("sampler2DShadow", "texture(t, vec3(0.1)), texture(t, vec3(0.3)), 0, 1"), GREEN);
}

static void the_level_of_detail_is_biased_and_clamped(void **state)
{
    (void)state;
    static const char quarter_by_half[] = "textureGrad(t, vec2(0.5), vec2(0.25, 0), vec2(0, 0.5))";
    make_texture(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    fill_level(GL_TEXTURE_2D, 0, 4, 4, RED);
    fill_level(GL_TEXTURE_2D, 1, 2, 2, GREEN);
    fill_level(GL_TEXTURE_2D, 2, 1, 1, BLUE);
    assert_int_equal(sample("sampler2D", quarter_by_half), GREEN);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, 1);
    assert_int_equal(sample("sampler2D", quarter_by_half), BLUE);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_LOD, 1);
    assert_int_equal(sample("sampler2D", quarter_by_half), GREEN);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, 0);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, 4);
    assert_int_equal(sample("sampler2D", quarter_by_half), RED);
}

static void queries_convert_their_values(void **state)
{
    (void)state;
    GLint integer;
    GLuint raw[4];
    make_texture(GL_TEXTURE_2D);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MIN_LOD, 2.75F);
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MIN_LOD, &integer);
    assert_int_equal(integer, 3);
    glTexParameterIuiv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (GLuint[]){1, 2, 3, UINT32_MAX});
    glGetTexParameterIuiv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, raw);
    assert_memory_equal(raw, ((GLuint[]){1, 2, 3, UINT32_MAX}), sizeof raw);
    assert_raises(glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, 0), GL_INVALID_ENUM);
    assert_raises(glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP), GL_INVALID_ENUM);
    assert_raises(glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, -1), GL_INVALID_VALUE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CORE_TEST(wrap_modes_and_the_border),       ES_TEST(wrap_modes_and_the_border),
        CORE_TEST(a_sampler_overrides_the_texture), CORE_TEST(swizzles_choose_components),
        COMPAT_TEST(depth_is_spread_or_compared),   CORE_TEST(the_level_of_detail_is_biased_and_clamped),
        CORE_TEST(queries_convert_their_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
