/* Selection, feedback and the attribute stacks. */
#include "gl/legacy/fixed.h"

static void selection_names_what_is_in_view(void **state)
{
    (void)state;
    GLuint hits[9] = {0};
    glSelectBuffer(9, hits);
    glRenderMode(GL_SELECT);
    glEnable(GL_CULL_FACE);
    glPushName(1);
    glRecti(-9, -9, -1, -1);
    glLoadName(2);
    glRecti(9, 0, 0, 9);
    glLoadName(3);
    glBegin(GL_LINES);
    glVertex3f(1, 1, 3);
    glVertex3f(9, 9, -3);
    glEnd();
    glPushName(4);
    paint();
    assert_int_equal(glRenderMode(GL_SELECT), 2);
    assert_memory_equal(hits, ((GLuint[]){1, 0, UINT32_MAX, 3, 2, 1U << 31, 1U << 31, 3, 4}), sizeof hits);
    assert_raises(glPopName(), GL_STACK_UNDERFLOW);
    for (GLuint name = 0; name < 3; name++) {
        glPushName(name);
        paint();
    }
    assert_int_equal(glRenderMode(GL_RENDER), -1);
    assert_int_equal(count_pixels(CLEAR), SIZE * SIZE);
}

static void feedback_describes_clipped_primitives(void **state)
{
    (void)state;
    float words[32] = {0};
    assert_raises(glRenderMode(GL_FEEDBACK), GL_INVALID_OPERATION);
    glFeedbackBuffer(32, GL_2D, words);
    glRenderMode(GL_FEEDBACK);
    glBegin(GL_LINE_STRIP);
    glVertex2i(-4, 0);
    glVertex2i(4, 8);
    glVertex2i(4, 9);
    glEnd();
    glPassThrough(7);
    glBegin(GL_TRIANGLES);
    glVertex2i(8, 8);
    glVertex2i(-8, 8);
    glVertex2i(8, 4);
    glEnd();
    glBitmap(0, 0, 0, 0, 0, 0, NULL);
    assert_int_equal(glRenderMode(GL_RENDER), 25);
    assert_floats(words, GL_LINE_RESET_TOKEN, 0, 4, 4, 8, GL_LINE_TOKEN, 4, 8, 4, 9, GL_PASS_THROUGH_TOKEN, 7,
                  GL_POLYGON_TOKEN, 4, 8, 8, 0, 8, 0, 6, 8, 4, GL_BITMAP_TOKEN, 0, 0);

    glFeedbackBuffer(32, GL_4D_COLOR_TEXTURE, words);
    glRenderMode(GL_FEEDBACK);
    glBegin(GL_POINTS);
    glColor3f(2, 0.5F, 0);
    glTexCoord2f(3, 4);
    glVertex4f(2, 4, 0, 2);
    glEnd();
    assert_int_equal(glRenderMode(GL_RENDER), 13);
    assert_floats(words, GL_POINT_TOKEN, 1, 2, 0.5F, 2, 1, 0.5F, 0, 1, 3, 4, 0, 1);
}

static void only_the_pushed_groups_come_back(void **state)
{
    (void)state;
    glPushAttrib(GL_ENABLE_BIT | GL_FOG_BIT);
    glEnable(GL_BLEND);
    glEnable(GL_LIGHT3);
    glEnable(GL_TEXTURE_2D);
    glFogf(GL_FOG_END, 9);
    glLineWidth(3);
    glPopAttrib();
    assert_false(glIsEnabled(GL_BLEND) || glIsEnabled(GL_LIGHT3) || glIsEnabled(GL_TEXTURE_2D));
    assert_state(GL_FOG_END, 1);
    assert_state(GL_LINE_WIDTH, 3);
    assert_raises(glPopAttrib(), GL_STACK_UNDERFLOW);
    for (int i = 0; i < get_integer(GL_MAX_ATTRIB_STACK_DEPTH); i++)
        assert_raises(glPushAttrib(GL_ALL_ATTRIB_BITS), GL_NO_ERROR);
    assert_raises(glPushAttrib(0), GL_STACK_OVERFLOW);
}

static void popped_state_draws_as_it_did(void **state)
{
    (void)state;
    GLuint texture = enable_texture(GL_RGBA, 2, (const uint32_t[]){WHITE, BLACK});
    give_color(GREEN);
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_G, GL_ZERO);
    enable_texture(GL_RGBA, 1, (const uint32_t[]){RED});
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE);
    glTexCoord1f(0.75F);
    assert_paints(RED);
    glViewport(0, 0, 1, 1);
    glDrawBuffer(GL_NONE);
    glPixelTransferf(GL_RED_BIAS, 1);
    glActiveTexture(GL_TEXTURE2);
    paint();
    glPopAttrib();
    assert_paints(GREEN);
    assert_int_equal(get_integer(GL_TEXTURE_BINDING_2D), texture);

    glPushAttrib(GL_TEXTURE_BIT);
    glDeleteTextures(1, &texture);
    glPopAttrib();
    assert_int_equal(get_integer(GL_TEXTURE_BINDING_2D), 0);
}

static void client_state_has_its_own_stack(void **state)
{
    (void)state;
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, sizeof(float[8]), FLOATS(0, 0, 2, 0, 2, 2, 0, 2));
    glVertexPointer(2, GL_FLOAT, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY);
    glPushClientAttrib(GL_CLIENT_ALL_ATTRIB_BITS);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glInterleavedArrays(GL_C3F_V3F, 0, &buffer);
    glPixelStorei(GL_PACK_SKIP_ROWS, 3);
    glPopClientAttrib();
    glDrawArrays(GL_QUADS, 0, 4);
    assert_state(GL_PACK_SKIP_ROWS, 0);
    assert_int_equal(count_pixels(WHITE), 4);
    assert_int_equal(get_integer(GL_ARRAY_BUFFER_BINDING), buffer);
}

static void the_core_profile_has_none_of_this(void **state)
{
    (void)state;
    assert_raises(glBegin(GL_POINTS), GL_INVALID_OPERATION);
    assert_raises(glVertex2i(0, 0), GL_INVALID_OPERATION);
    assert_raises(glEnable(GL_LIGHTING), GL_INVALID_ENUM);
    assert_raises(glPointParameterf(GL_POINT_SIZE_MIN, 1), GL_INVALID_ENUM);
}

static void feedback_follows_edge_flags_and_faces(void **state)
{
    (void)state;
    float words[32] = {0};
    glFeedbackBuffer(32, GL_2D, words);
    glRenderMode(GL_FEEDBACK);
    glPolygonMode(GL_FRONT, GL_LINE);
    glBegin(GL_POLYGON);
    glVertex2i(1, 1);
    glEdgeFlag(GL_FALSE);
    glVertex2i(5, 1);
    glEdgeFlag(GL_TRUE);
    glVertex2i(5, 5);
    glVertex2i(1, 5);
    glEnd();
    assert_int_equal(glRenderMode(GL_RENDER), 15);
    assert_floats(words, GL_LINE_RESET_TOKEN, 1, 1, 5, 1, GL_LINE_TOKEN, 5, 5, 1, 5, GL_LINE_TOKEN, 1, 5, 1, 1);

    glEnable(GL_LIGHTING);
    glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, GL_TRUE);
    glMaterialfv(GL_BACK, GL_EMISSION, FLOATS(0.5F, 2, 0, 1));
    glFeedbackBuffer(32, GL_3D_COLOR, words);
    glRenderMode(GL_FEEDBACK);
    glBegin(GL_TRIANGLES);
    glVertex2i(1, 1);
    glVertex2i(1, 5);
    glVertex2i(5, 1);
    glEnd();
    assert_int_equal(glRenderMode(GL_RENDER), 23);
    assert_floats(words, GL_POLYGON_TOKEN, 3, 1, 1, 0.5F, 0.54F, 1, 0.04F, 1);
}

static void a_refused_name_leaves_the_hit_open(void **state)
{
    (void)state;
    GLuint hits[9] = {0};
    glSelectBuffer(9, hits);
    glRenderMode(GL_SELECT);
    paint();
    assert_raises(glLoadName(1), GL_INVALID_OPERATION);
    paint();
    assert_int_equal(glRenderMode(GL_RENDER), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEGACY_TEST(selection_names_what_is_in_view),       LEGACY_TEST(feedback_describes_clipped_primitives),
        LEGACY_TEST(only_the_pushed_groups_come_back),      LEGACY_TEST(popped_state_draws_as_it_did),
        LEGACY_TEST(client_state_has_its_own_stack),        CORE_TEST(the_core_profile_has_none_of_this),
        LEGACY_TEST(feedback_follows_edge_flags_and_faces), LEGACY_TEST(a_refused_name_leaves_the_hit_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
