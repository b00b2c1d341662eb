/* Texture environments, fog, the alpha test, stipples and points. */
#include "gl/legacy/fixed.h"

static void environments_depend_on_the_format(void **state)
{
    (void)state;
    static const struct {
        GLenum mode, format;
        uint32_t result;
    } cases[] = {
        {GL_REPLACE, GL_RGBA, 0x33ff0099},      {GL_REPLACE, GL_RGB, 0x33ff00cc},
        {GL_REPLACE, GL_ALPHA, 0xff663399},     {GL_REPLACE, GL_LUMINANCE, 0x333333cc},
        {GL_REPLACE, GL_INTENSITY, 0x33333333}, {GL_MODULATE, GL_LUMINANCE_ALPHA, 0x33140a7a},
        {GL_DECAL, GL_RGBA, 0x85c214cc},        {GL_BLEND, GL_RGBA, 0xcc00337a},
        {GL_BLEND, GL_INTENSITY, 0xcc525ca3},   {GL_ADD, GL_RGBA, 0xffff337a},
        {GL_ADD, GL_INTENSITY, 0xff9966ff},
    };
    give_color(0xff6633cc);
    glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, FLOATS(0, 0, 1, 0));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        enable_texture(cases[i].format, 1, (const uint32_t[]){0x33ff0099});
        glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, (GLint)cases[i].mode);
        assert_paints(cases[i].result);
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1); /* incomplete, and so disabled */
    assert_paints(0xff6633cc);
}

static void combiners_chain_across_units(void **state)
{
    (void)state;
    give_color(0x808080ff);
    enable_texture(GL_RGBA, 1, (const uint32_t[]){0xff8080ff});
    glActiveTexture(GL_TEXTURE3);
    enable_texture(GL_RGBA, 2, (const uint32_t[]){BLACK, 0x20604033});
    glMultiTexCoord2f(GL_TEXTURE3, 0.75F, 0);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
    glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_SUBTRACT);
    glTexEnvi(GL_TEXTURE_ENV, GL_RGB_SCALE, 4);
    glTexEnvi(GL_TEXTURE_ENV, GL_OPERAND0_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    assert_paints(0x007f00cc);

    glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_DOT3_RGBA);
    glTexEnvi(GL_TEXTURE_ENV, GL_RGB_SCALE, 1);
    glTexEnvi(GL_TEXTURE_ENV, GL_SRC0_RGB, GL_TEXTURE0);
    glTexEnvi(GL_TEXTURE_ENV, GL_SRC1_RGB, GL_CONSTANT);
    glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, FLOATS(0.7F, 0.5F, 0.5F, 0));
    assert_paints(0x66666666);
    GLint source = 0;
    glGetTexEnviv(GL_TEXTURE_ENV, GL_SRC0_RGB, &source);
    assert_int_equal(source, GL_TEXTURE0);
    assert_raises(glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_ALPHA, GL_DOT3_RGB), GL_INVALID_ENUM);
    assert_raises(glTexEnvi(GL_TEXTURE_ENV, GL_RGB_SCALE, 3), GL_INVALID_VALUE);
}

static void depth_textures_compare(void **state)
{
    (void)state;
    enable_texture(GL_RGBA, 1, NULL);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, 1, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT, FLOATS(0.4F));
    assert_paints(0x666666ff);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_R_TO_TEXTURE);
    glTexCoord4f(0, 0, 0.6F, 2);
    assert_paints(WHITE);
    glTexCoord4f(0, 0, 0.6F, 1);
    assert_paints(BLACK);
    glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_TEXTURE_MODE, GL_ALPHA);
    assert_paints(0xffffff00);
}

static void fog_and_the_color_sum_come_last(void **state)
{
    (void)state;
    give_color(BLACK);
    glSecondaryColor3f(1, 0, 0);
    glEnable(GL_COLOR_SUM);
    assert_paints(RED);
    glEnable(GL_FOG);
    glFogfv(GL_FOG_COLOR, FLOATS(0, 0, 1, 0));
    glTranslatef(0, 0, -0.5F);
    assert_paints(0x9b0064ff);
    glFogi(GL_FOG_MODE, GL_EXP2);
    assert_paints(0xc70038ff);
    glFogi(GL_FOG_MODE, GL_LINEAR);
    glFogi(GL_FOG_COORD_SRC, GL_FOG_COORD);
    glFogCoordf(0.8F);
    assert_paints(0x3300ccff);
}

static void alpha_is_tested(void **state)
{
    (void)state;
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_GREATER, 0.5F);
    give_color(0xff000070);
    assert_paints(CLEAR);
    glAlphaFunc(GL_GREATER, 0.4F);
    assert_paints(0xff000070);
}

static void stipples_leave_gaps(void **state)
{
    (void)state;
    GLubyte pattern[128] = {0x80}, returned[128];
    glPolygonStipple(pattern);
    glEnable(GL_POLYGON_STIPPLE);
    paint();
    assert_int_equal(count_pixels(WHITE), 4);
    assert_pixel(32, 32, WHITE);
    glPixelStorei(GL_PACK_LSB_FIRST, GL_TRUE);
    glGetPolygonStipple(returned);
    assert_int_equal(returned[0], 1);

    glEnable(GL_LINE_STIPPLE);
    glLineStipple(2, 0x0003);
    give_color(RED);
    glBegin(GL_LINES);
    glVertex2f(0, 5.5F);
    glVertex2f(SIZE, 5.5F);
    glEnd();
    assert_int_equal(count_pixels(RED), 8);
    assert_pixel(33, 5, RED);
}

static void draw_point(void)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glBegin(GL_POINTS);
    glVertex2i(24, 32);
    glEnd();
}

static void points_shrink_and_become_sprites(void **state)
{
    (void)state;
    glPointSize(16);
    glPointParameterfv(GL_POINT_DISTANCE_ATTENUATION, FLOATS(2, 2, 4));
    glTranslatef(0, 0, -0.5F);
    draw_point();
    assert_int_equal(count_pixels(WHITE), 8 * 8);
    glPointParameterf(GL_POINT_SIZE_MAX, 4);
    draw_point();
    assert_int_equal(count_pixels(WHITE), 4 * 4);

    enable_texture(GL_RGBA, 2, (const uint32_t[]){RED, GREEN});
    glTexEnvi(GL_POINT_SPRITE, GL_COORD_REPLACE, GL_TRUE);
    draw_point();
    assert_int_equal(count_pixels(RED), 16);
    glEnable(GL_POINT_SPRITE);
    draw_point();
    assert_int_equal(count_pixels(RED), 8);
    assert_pixel(25, 32, GREEN);
}

/* The pattern is on for the first side and off for the next, wherever the outline starts. */
static void a_stipple_runs_on_round_an_outline(void **state)
{
    (void)state;
    glTranslatef(0.5F, 0.5F, 0);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glEnable(GL_LINE_STIPPLE);
    glLineStipple(8, 0x5555);
    for (int i = 0; i < 4; i++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glProvokingVertex(i % 2 ? GL_FIRST_VERTEX_CONVENTION : GL_LAST_VERTEX_CONVENTION);
        glBegin(i < 2 ? GL_QUADS : GL_POLYGON);
        give_square(4, 4, 8);
        glEnd();
        assert_pixel(8, 12, read_pixel(8, 4));
        assert_pixel(12, 8, read_pixel(8, 4) ^ WHITE);
        assert_pixel(4, 8, read_pixel(8, 4) ^ WHITE);
    }
}

static void colors_are_clamped_however_they_are_interpolated(void **state)
{
    (void)state;
    use_program("#version 130\nflat out vec4 gl_FrontColor;\n"
                "void main() { gl_Position = ftransform(); gl_FrontColor = vec4(2); }",
                "#version 130\nflat in vec4 gl_Color;\nvoid main() { gl_FragColor = gl_Color * 0.2; }");
    assert_paints(0x33333333);
    glClampColor(GL_CLAMP_VERTEX_COLOR, GL_FALSE);
    assert_paints(0x66666666);
}

static void a_dot_product_in_alpha_has_the_alpha_scale(void **state)
{
    (void)state;
    enable_texture(GL_RGBA, 1, (const uint32_t[]){WHITE});
    glColor3f(0.6F, 0.5F, 0.5F);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
    glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_DOT3_RGBA);
    glTexEnvi(GL_TEXTURE_ENV, GL_RGB_SCALE, 2);
    glTexEnvi(GL_TEXTURE_ENV, GL_ALPHA_SCALE, 4);
    assert_paints(0x666666cc);
}

static void the_color_sum_is_clamped_before_fog(void **state)
{
    (void)state;
    glEnable(GL_COLOR_SUM);
    glSecondaryColor3f(1, 0, 0);
    glEnable(GL_FOG);
    glFogi(GL_FOG_MODE, GL_LINEAR);
    glTranslatef(0, 0, -0.6F);
    assert_paints(0x666666ff);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEGACY_TEST(environments_depend_on_the_format),
        LEGACY_TEST(combiners_chain_across_units),
        LEGACY_TEST(depth_textures_compare),
        LEGACY_TEST(fog_and_the_color_sum_come_last),
        LEGACY_TEST(alpha_is_tested),
        LEGACY_TEST(stipples_leave_gaps),
        LEGACY_TEST(points_shrink_and_become_sprites),
        LEGACY_TEST(a_stipple_runs_on_round_an_outline),
        LEGACY_TEST(colors_are_clamped_however_they_are_interpolated),
        LEGACY_TEST(a_dot_product_in_alpha_has_the_alpha_scale),
        LEGACY_TEST(the_color_sum_is_clamped_before_fog),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
