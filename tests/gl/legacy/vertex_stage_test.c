/* Matrices, clip planes, lighting and generated coordinates. */
#include "gl/legacy/fixed.h"

static void matrices_compose_and_stack(void **state)
{
    (void)state;
    glTranslatef(1, 2, 3);
    glPushMatrix();
    glRotated(90, 0, 0, 5);
    glScalef(2, 3, 4);
    assert_state(GL_MODELVIEW_MATRIX, 0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 1, 2, 3, 1);
    assert_state(GL_TRANSPOSE_MODELVIEW_MATRIX, 0, -3, 0, 1, 2, 0, 0, 2);
    assert_state(GL_MODELVIEW_STACK_DEPTH, 2);
    glLoadIdentity();
    glRotatef(-600, 1, 1, 1);
    assert_state(GL_MODELVIEW_MATRIX, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0);
    glPopMatrix();
    glMultTransposeMatrixf(FLOATS(1, 0, 0, 7, 0, 1, 0, 6, 0, 0, 1, -3, 0, 0, 0, 1));
    glRecti(0, 0, 2, 2);
    assert_int_equal(count_pixels(WHITE), 4);
    assert_pixel(9, 9, WHITE);
    assert_raises(glPopMatrix(), GL_STACK_UNDERFLOW);
    for (int i = 1; i < get_integer(GL_MAX_MODELVIEW_STACK_DEPTH); i++)
        assert_raises(glPushMatrix(), GL_NO_ERROR);
    assert_raises(glPushMatrix(), GL_STACK_OVERFLOW);

    glLoadIdentity();
    glFrustum(-1, 1, -2, 2, 1, 3);
    assert_state(GL_MODELVIEW_MATRIX, 1, 0, 0, 0, 0, 0.5F, 0, 0, 0, 0, -2, -1, 0, 0, -3, 0);
    assert_raises(glFrustum(-1, 1, -1, 1, 0, 3), GL_INVALID_VALUE);
}

static void clip_planes_stay_where_they_were_given(void **state)
{
    (void)state;
    glTranslatef(16, 0, 0);
    glClipPlane(GL_CLIP_PLANE3, (const double[]){1, 0, 0, 0});
    glLoadIdentity();
    glEnable(GL_CLIP_PLANE3);
    paint();
    assert_int_equal(count_pixels(WHITE), (SIZE - 16) * SIZE);
    double plane[4];
    glGetClipPlane(GL_CLIP_PLANE3, plane);
    assert_true(plane[0] == 1 && plane[3] == -16);

    use_program("#version 110\nvoid main() { gl_Position = ftransform(); gl_ClipVertex = gl_Vertex; }",
                "#version 110\nvoid main() { gl_FragColor = vec4(1, 0, 0, 1); }");
    paint();
    assert_int_equal(count_pixels(RED), (SIZE - 16) * SIZE);
}

static void light_plainly(void)
{
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT, FLOATS(0, 0, 0, 1));
    glMaterialfv(GL_FRONT_AND_BACK, GL_DIFFUSE, FLOATS(1, 1, 1, 1));
}

static void each_term_of_lighting_counts(void **state)
{
    (void)state;
    glEnable(GL_LIGHTING);
    assert_paints(0x0a0a0aff);
    light_plainly();
    glNormal3f(0.8F, 0, 0.6F);
    glMaterialfv(GL_FRONT, GL_DIFFUSE, FLOATS(1, 0, 0, 0.4F));
    glMaterialfv(GL_FRONT, GL_SPECULAR, FLOATS(0, 1, 0, 1));
    glMateriali(GL_FRONT, GL_SHININESS, 2);
    glMaterialfv(GL_FRONT, GL_EMISSION, FLOATS(0, 0, 0.2F, 1));
    glLightfv(GL_LIGHT0, GL_AMBIENT, FLOATS(0, 0, 1, 1));
    assert_paints(0x995c6666);

    enable_texture(GL_RGB, 1, (const uint32_t[]){BLACK});
    assert_paints(0x00000066);
    glLightModeli(GL_LIGHT_MODEL_COLOR_CONTROL, GL_SEPARATE_SPECULAR_COLOR);
    assert_paints(0x005c0066);
    assert_raises(glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 100), GL_INVALID_VALUE);
    assert_raises(glLightf(GL_LIGHT0, GL_SHININESS, 1), GL_INVALID_ENUM);
}

static uint32_t color_of_point(void)
{
    glBegin(GL_POINTS);
    glVertex2f(8.5F, 8.5F);
    glEnd();
    return read_pixel(8, 8);
}

static void local_lights_fade_and_aim(void **state)
{
    (void)state;
    light_plainly();
    glTranslatef(8.5F, 8.5F, 0);
    glLightfv(GL_LIGHT0, GL_POSITION, FLOATS(0, 0, 2, 1));
    glLoadIdentity();
    float position[4];
    glGetLightfv(GL_LIGHT0, GL_POSITION, position);
    assert_floats(position, 8.5F, 8.5F, 2, 1);
    glLightf(GL_LIGHT0, GL_QUADRATIC_ATTENUATION, 1);
    assert_int_equal(color_of_point(), 0x333333ff);

    glLightf(GL_LIGHT0, GL_QUADRATIC_ATTENUATION, 0);
    glLightfv(GL_LIGHT0, GL_SPOT_DIRECTION, FLOATS(4, 0, -3));
    glLightf(GL_LIGHT0, GL_SPOT_EXPONENT, 1);
    glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 54);
    assert_int_equal(color_of_point(), 0x999999ff);
    glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 53);
    assert_int_equal(color_of_point(), BLACK);
}

static void normals_are_rescaled_on_request(void **state)
{
    (void)state;
    light_plainly();
    glScalef(5, 5, 5);
    glNormal3f(0, 0, 0.6F);
    assert_paints(0x1f1f1fff);
    glEnable(GL_RESCALE_NORMAL);
    assert_paints(0x999999ff);
    glEnable(GL_NORMALIZE);
    assert_paints(WHITE);
}

static void back_faces_have_their_own_material(void **state)
{
    (void)state;
    light_plainly();
    glMaterialfv(GL_BACK, GL_DIFFUSE, FLOATS(0, 1, 0, 1));
    glFrontFace(GL_CW);
    glNormal3f(0, 0, -1);
    assert_paints(BLACK);
    glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, GL_TRUE);
    assert_paints(GREEN);
}

static void materials_follow_colors_and_vertices(void **state)
{
    (void)state;
    light_plainly();
    glEnable(GL_COLOR_MATERIAL);
    give_color(BLUE);
    assert_paints(BLUE);
    give_color(RED);
    glDisable(GL_COLOR_MATERIAL);
    give_color(GREEN);
    assert_paints(RED);

    glBegin(GL_QUADS);
    give_square(0, 0, 4);
    glMaterialfv(GL_FRONT, GL_DIFFUSE, FLOATS(0, 1, 0, 1));
    give_square(4, 0, 4);
    glEnd();
    assert_pixel(1, 1, RED);
    assert_pixel(5, 1, GREEN);
    float diffuse[4];
    glGetMaterialfv(GL_FRONT, GL_DIFFUSE, diffuse);
    assert_floats(diffuse, 0, 1, 0, 1);
}

static void check_generated(GLenum mode, float s, float t)
{
    glTexGeni(GL_S, GL_TEXTURE_GEN_MODE, (GLint)mode);
    glTexGeni(GL_T, GL_TEXTURE_GEN_MODE, (GLint)mode);
    glRasterPos2f(2, 4);
    assert_state(GL_CURRENT_RASTER_TEXTURE_COORDS, s, t, 0, 1);
}

static void coordinates_are_generated(void **state)
{
    (void)state;
    glEnable(GL_TEXTURE_GEN_S);
    glEnable(GL_TEXTURE_GEN_T);
    glTranslatef(1, 0, 0);
    glTexGenfv(GL_T, GL_EYE_PLANE, FLOATS(3, 0, 0, 0));
    glNormal3f(0, 1, 0);
    check_generated(GL_OBJECT_LINEAR, 2, 4);
    check_generated(GL_EYE_LINEAR, 3, 6);
    check_generated(GL_REFLECTION_MAP, 0.6F, -0.8F);
    check_generated(GL_SPHERE_MAP, 0.71213F, 0.21716F);
    glMatrixMode(GL_TEXTURE);
    glTranslatef(5, 0, 0);
    check_generated(GL_NORMAL_MAP, 5, 1);
    assert_raises(glTexGeni(GL_R, GL_TEXTURE_GEN_MODE, GL_SPHERE_MAP), GL_INVALID_ENUM);
}

static void shaders_see_the_state_as_it_changes(void **state)
{
    (void)state;
    use_program("#version 120\nvoid main() { gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex; }",
                "#version 120\nvoid main() { gl_FragColor = vec4(gl_FrontLightProduct[2].diffuse.r, gl_Fog.scale,"
                "gl_TextureMatrixInverse[1][0][0], gl_LightSource[2].spotCosCutoff); }");
    assert_paints(0x00ffff00);
    glLightfv(GL_LIGHT2, GL_DIFFUSE, FLOATS(0.5F, 0, 0, 0));
    assert_paints(0x66ffff00);
    glFogf(GL_FOG_END, 5);
    assert_paints(0x6633ff00);
    glActiveTexture(GL_TEXTURE1);
    glMatrixMode(GL_TEXTURE);
    glScalef(2.5F, 1, 1);
    glLightf(GL_LIGHT2, GL_SPOT_CUTOFF, 60);
    assert_paints(0x66336680);
}

static void a_missing_stage_is_fixed_function(void **state)
{
    (void)state;
    light_plainly();
    glNormal3f(0, 0, 0.6F);
    link_and_use(assemble_program(NULL, NULL,
                                  "#version 110\nuniform vec4 tint;\nvoid main() { gl_FragColor = gl_Color * tint; }"));
    glUniform4f(uniform_location("tint"), 1, 0, 0, 1);
    assert_paints(0x990000ff);
    glUniform4f(uniform_location("tint"), 0, 1, 0, 1);
    assert_paints(0x009900ff);

    enable_texture(GL_RGBA, 2, (const uint32_t[]){RED, BLUE});
    link_and_use(assemble_program("#version 110\nvoid main() { gl_Position = ftransform(); gl_FrontColor = vec4(1);"
                                  "gl_TexCoord[0] = vec4(1.5, 0, 0, 2); }",
                                  NULL, NULL));
    assert_paints(BLUE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEGACY_TEST(matrices_compose_and_stack),           LEGACY_TEST(clip_planes_stay_where_they_were_given),
        LEGACY_TEST(each_term_of_lighting_counts),         LEGACY_TEST(local_lights_fade_and_aim),
        LEGACY_TEST(normals_are_rescaled_on_request),      LEGACY_TEST(back_faces_have_their_own_material),
        LEGACY_TEST(materials_follow_colors_and_vertices), LEGACY_TEST(coordinates_are_generated),
        LEGACY_TEST(shaders_see_the_state_as_it_changes),  LEGACY_TEST(a_missing_stage_is_fixed_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
