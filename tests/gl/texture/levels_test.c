/* Levels, completeness and mipmap generation. */
#include <stdio.h>

#include "gl/texture/textures.h"

static uint32_t sample_level(int level)
{
    char expression[64];
    assert_true(snprintf(expression, sizeof expression, "textureLod(t, vec2(0.5), %d.0)", level) > 0);
    return sample("sampler2D", expression);
}

static void make_mipmapped(void)
{
    make_texture(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
}

/* No guess from a smaller level gives 7x3, so these are stored apart and then gathered. */
static void levels_may_come_in_any_order(void **state)
{
    (void)state;
    static const int orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    static const uint32_t colors[] = {RED, GREEN, BLUE};
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
        make_mipmapped();
        for (const int *level = orders[i]; level < orders[i] + 3; level++)
            fill_level(GL_TEXTURE_2D, *level, 7 >> *level, *level ? 1 : 3, colors[*level]);
        for (int level = 0; level < 3; level++)
            assert_int_equal(sample_level(level), colors[level]);
    }
}

static void an_incomplete_texture_is_black(void **state)
{
    (void)state;
    make_mipmapped();
    assert_int_equal(sample_level(0), BLACK);
    fill_level(GL_TEXTURE_2D, 0, 2, 2, RED);
    assert_int_equal(sample_level(0), BLACK);
    fill_level(GL_TEXTURE_2D, 1, 2, 2, GREEN);
    assert_int_equal(sample_level(0), BLACK);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    assert_int_equal(sample_level(0), RED);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
    assert_int_equal(sample_level(0), BLACK);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 1);
    assert_int_equal(sample_level(0), GREEN);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 0);
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGB8, 1, 1, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL);
    assert_int_equal(sample_level(0), BLACK);
}

static void draws_see_the_texels_of_their_time(void **state)
{
    (void)state;
    make_texture(GL_TEXTURE_2D);
    use_program(NULL, "uniform sampler2D t; out vec4 color; void main() { color = texture(t, vec2(0)); }");
    fill_level(GL_TEXTURE_2D, 0, 1, 1, RED);
    draw_everywhere();
    fill_level(GL_TEXTURE_2D, 0, 1, 1, GREEN);
    draw_rectangle(-0.5F, -1, 1, 1, 0);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[]){0, 0, 255, 255});
    draw_rectangle(0.5F, -1, 1, 1, 0);
    assert_pixel(0, 0, RED);
    assert_pixel(SIZE / 2, 0, GREEN);
    assert_pixel(SIZE - 1, 0, BLUE);
}

static void define_red_and_blue(void)
{
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 (GLubyte[]){200, 0, 0, 255, 0, 0, 100, 255});
}

static void mipmaps_are_generated(void **state)
{
    (void)state;
    make_texture(GL_TEXTURE_2D);
    define_red_and_blue();
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    assert_int_equal(sample_level(1), 0x640032ff);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8UI, 2, 2, 0, GL_RED_INTEGER, GL_UNSIGNED_BYTE, NULL);
    assert_raises(glGenerateMipmap(GL_TEXTURE_2D), GL_INVALID_OPERATION);
}

static void automatic_mipmaps_follow_the_base_level(void **state)
{
    (void)state;
    make_mipmapped();
    glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
    define_red_and_blue();
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[]){0, 0, 0, 255});
    assert_int_equal(sample_level(1), 0x000032ff);
}

static void immutable_storage_clamps_its_levels(void **state)
{
    (void)state;
    make_mipmapped();
    assert_raises(glTexStorage2D(GL_TEXTURE_2D, 4, GL_RGBA8, 4, 4), GL_INVALID_OPERATION);
    assert_raises(glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA, 4, 4), GL_INVALID_ENUM);
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, 4, 4);
    glTexSubImage2D(GL_TEXTURE_2D, 1, 1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[]){0, 255, 0, 255});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 9);
    assert_int_equal(sample_level(0), GREEN);
    assert_raises(fill_level(GL_TEXTURE_2D, 0, 4, 4, RED), GL_INVALID_OPERATION);
}

static void sizes_past_the_limits_are_refused(void **state)
{
    (void)state;
    GLint limit = get_integer(GL_MAX_TEXTURE_SIZE);
    make_texture(GL_TEXTURE_2D);
    fill_level(GL_TEXTURE_2D, 0, 2, 2, RED);
    assert_raises(glTexImage2D(GL_TEXTURE_2D, 1, GL_R8, limit, 1, 0, GL_RED, GL_FLOAT, NULL), GL_INVALID_VALUE);
    assert_raises(glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, limit, limit, 0, GL_RED, GL_FLOAT, NULL),
                  GL_OUT_OF_MEMORY);
    assert_raises(glTexSubImage2D(GL_TEXTURE_2D, 0, INT32_MAX, 0, 2, 1, GL_RED, GL_FLOAT, NULL), GL_INVALID_VALUE);
    assert_raises(fill_level(GL_TEXTURE_2D, -1, 1, 1, RED), GL_INVALID_VALUE);
    assert_int_equal(sample_level(0), RED);

    glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_R8, limit, 1, 0, GL_RED, GL_FLOAT, NULL);
    assert_int_equal(level_parameter(GL_PROXY_TEXTURE_2D, 0, GL_TEXTURE_WIDTH), limit);
    glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_RGBA32F, limit, limit, 0, GL_RED, GL_FLOAT, NULL);
    assert_int_equal(level_parameter(GL_PROXY_TEXTURE_2D, 0, GL_TEXTURE_WIDTH), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CORE_TEST(levels_may_come_in_any_order),
        CORE_TEST(an_incomplete_texture_is_black),
        CORE_TEST(draws_see_the_texels_of_their_time),
        ES_TEST(mipmaps_are_generated),
        COMPAT_TEST(automatic_mipmaps_follow_the_base_level),
        ES_TEST(immutable_storage_clamps_its_levels),
        CORE_TEST(sizes_past_the_limits_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
