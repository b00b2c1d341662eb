/* glBegin and glEnd, arrays, evaluators and display lists. */
#include "gl/legacy/fixed.h"

static void blocks_keep_their_order_and_state(void **state)
{
    (void)state;
    give_color(RED);
    glRecti(0, 0, 8, 8);
    give_color(GREEN);
    glRecti(4, 0, 12, 8);
    glTranslatef(4, 0, 0);
    give_color(BLUE);
    glRecti(4, 0, 12, 8);
    give_color(WHITE);
    assert_int_equal(count_pixels(RED), 32);
    assert_int_equal(count_pixels(GREEN), 32);
    assert_int_equal(count_pixels(BLUE), 64);
    assert_state(GL_CURRENT_COLOR, 1, 1, 1, 1);
}

static void only_vertices_come_within_a_block(void **state)
{
    (void)state;
    assert_raises(glEnd(), GL_INVALID_OPERATION);
    assert_raises(glBegin(GL_FOG), GL_INVALID_ENUM);
    glBegin(GL_QUADS);
    glTranslatef(9, 9, 0);
    give_square(0, 0, 2);
    glVertex2i(9, 9);
    assert_raises(glEnd(), GL_INVALID_OPERATION);
    assert_int_equal(count_pixels(WHITE), 4);
    assert_pixel(0, 0, WHITE);
}

static void draw_random_blocks(uint64_t seed, bool separately)
{
    Random random = {seed};
    for (int block = 0; block < 40; block++) {
        glBegin(random_below(&random, 4) ? GL_TRIANGLES + random_below(&random, 6) : random_below(&random, 4));
        for (uint32_t left = random_below(&random, 9); left; left--) {
            if (random_below(&random, 3) == 0)
                give_color(random_below(&random, seed & 8 ? 2 : 1000) * 0x9e3779b1U | 0x80);
            uint32_t place = random_below(&random, 16); /* so few that vertices repeat */
            glVertex2f(19.3F * (float)(place & 3), 20.1F * (float)(place >> 2));
        }
        glEnd();
        if (separately)
            glFlush();
    }
}

static void take_picture(uint32_t picture[SIZE * SIZE])
{
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, picture);
    glClear(GL_COLOR_BUFFER_BIT);
    give_color(RED);
}

static void merged_and_compiled_blocks_draw_the_same(void **state)
{
    (void)state;
    static uint32_t wanted[SIZE * SIZE], found[SIZE * SIZE];
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_CULL_FACE);
    give_color(RED);
    for (uint64_t seed = 0; seed < 32; seed++) {
        glNewList(1, GL_COMPILE);
        draw_random_blocks(seed, false);
        glEndList();
        glShadeModel(seed & 1 ? GL_FLAT : GL_SMOOTH);
        glProvokingVertex(seed & 2 ? GL_FIRST_VERTEX_CONVENTION : GL_LAST_VERTEX_CONVENTION);
        glPolygonMode(GL_FRONT_AND_BACK, seed & 4 ? GL_LINE : GL_FILL);
        draw_random_blocks(seed, true);
        assert_true(count_pixels(CLEAR) < SIZE * SIZE);
        take_picture(wanted);
        draw_random_blocks(seed, false);
        take_picture(found);
        assert_memory_equal(found, wanted, sizeof found);
        glCallList(1);
        take_picture(found);
        assert_memory_equal(found, wanted, sizeof found);
    }
}

static void edge_flags_hide_edges(void **state)
{
    (void)state;
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glTranslatef(0.5F, 0.5F, 0);
    glBegin(GL_QUADS);
    glVertex2i(0, 0);
    glEdgeFlag(GL_FALSE);
    glVertex2i(8, 0);
    glVertex2i(8, 8);
    glVertex2i(0, 8);
    glEnd();
    assert_int_equal(count_pixels(WHITE), 8);
    assert_pixel(4, 0, WHITE);
}

static void arrays_feed_draws_elements_and_lists(void **state)
{
    (void)state;
    struct {
        GLubyte color[4];
        float x, y;
    } corners[] = {
        {{0, 255, 0, 255}, 0, 0}, {{0, 255, 0, 255}, 4, 0}, {{0, 255, 0, 255}, 4, 4}, {{0, 255, 0, 255}, 0, 4}};
    glInterleavedArrays(GL_C4UB_V2F, 0, corners);
    assert_state(GL_VERTEX_ARRAY_STRIDE, 12);
    assert_true(glIsEnabled(GL_COLOR_ARRAY));
    glDrawArrays(GL_QUADS, 0, 4);
    glTranslatef(4, 0, 0);
    glBegin(GL_POLYGON);
    for (int i = 0; i < 4; i++)
        glArrayElement(i);
    glEnd();
    glNewList(1, GL_COMPILE);
    glDrawElements(GL_QUAD_STRIP, 4, GL_UNSIGNED_BYTE, (const GLubyte[]){0, 1, 3, 2});
    glEndList();
    memset(corners, 0, sizeof corners);
    glTranslatef(4, 0, 0);
    glCallList(1);
    assert_int_equal(count_pixels(GREEN), 3 * 16);

    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, FLOATS(0, 8, 2, 8, 2, 10, 0, 10));
    glEnableVertexAttribArray(0);
    glDisableClientState(GL_COLOR_ARRAY);
    give_color(RED);
    glDrawArrays(GL_QUADS, 0, 4);
    assert_int_equal(count_pixels(RED), 4);
    assert_raises(glVertexPointer(1, GL_FLOAT, 0, corners), GL_INVALID_VALUE);
    assert_raises(glNormalPointer(GL_UNSIGNED_BYTE, 0, corners), GL_INVALID_ENUM);
}

static void lists_take_what_they_lack_from_their_caller(void **state)
{
    (void)state;
    GLuint first = glGenLists(3);
    glNewList(first, GL_COMPILE);
    give_square(0, 0, 4);
    glEndList();
    glNewList(first + 1, GL_COMPILE);
    glBegin(GL_QUADS);
    glCallList(first);
    give_color(GREEN);
    give_square(4, 0, 4);
    glEnd();
    glTranslatef(0, 4, 0);
    glEndList();
    assert_int_equal(count_pixels(CLEAR), SIZE * SIZE);
    assert_state(GL_CURRENT_COLOR, 1, 1, 1, 1);
    give_color(RED);
    glListBase(first);
    glCallLists(3, GL_2_BYTES, (const GLubyte[]){0, 1, 0, 2, 0, 1});
    assert_int_equal(count_pixels(RED), 16);
    assert_int_equal(count_pixels(GREEN), 48);
    glDeleteLists(first + 1, INT32_MAX);
    assert_true(glIsList(first) && !glIsList(first + 1) && !glIsList(first + 2));
}

static void lists_copy_data_and_defer_errors(void **state)
{
    (void)state;
    uint32_t texels[] = {RED, BLUE};
    enable_texture(GL_RGBA, 1, texels);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
    glNewList(1, GL_COMPILE);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, texels);
    assert_raises(glShadeModel(GL_FOG), GL_NO_ERROR);
    assert_state(GL_LIST_INDEX, 1);
    glEndList();
    texels[1] = GREEN;
    assert_paints(RED);
    assert_raises(glCallList(1), GL_INVALID_ENUM);
    assert_paints(BLUE);
}

static void lists_run_as_they_compile_and_nest_to_a_limit(void **state)
{
    (void)state;
    glNewList(1, GL_COMPILE_AND_EXECUTE);
    glRecti(0, 0, 1, 1);
    glTranslatef(1, 0, 0);
    glCallList(1);
    glEndList();
    assert_int_equal(count_pixels(WHITE), 1);
    glLoadIdentity();
    glScalef(0.5F, 1, 1);
    glCallList(1);
    assert_int_equal(count_pixels(WHITE), get_integer(GL_MAX_LIST_NESTING) / 2);

    glNewList(2, GL_COMPILE_AND_EXECUTE);
    glBegin(GL_POINTS);
    glLoadIdentity();
    glEnd();
    assert_raises(glEndList(), GL_INVALID_OPERATION);
    assert_raises(glCallList(2), GL_INVALID_OPERATION);
}

static void evaluators_give_vertices(void **state)
{
    (void)state;
    glMap1f(GL_MAP1_VERTEX_3, 0, 2, 3, 3, FLOATS(0.5F, 0.5F, 0, 8.5F, 16.5F, 0, 16.5F, 0.5F, 0));
    glMap1f(GL_MAP1_COLOR_4, 0, 5, 4, 2, FLOATS(0, 0, 1, 1, 1, 0, 1, 1));
    glEnable(GL_MAP1_VERTEX_3);
    glEnable(GL_MAP1_COLOR_4);
    glBegin(GL_POINTS);
    glEvalCoord1f(1);
    glEnd();
    assert_pixel(8, 8, 0x3300ffff);
    assert_state(GL_CURRENT_COLOR, 1, 1, 1, 1);

    glMap2f(GL_MAP2_VERTEX_3, 0, 1, 3, 2, 0, 1, 6, 2, FLOATS(0, 0, 0, 16, 0, 0, 0, 16, 0, 16, 16, 0));
    glEnable(GL_MAP2_VERTEX_3);
    glEnable(GL_AUTO_NORMAL);
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    glNormal3f(1, 0, 0);
    glMapGrid2f(4, 0, 1, 2, 0, 1);
    glEvalMesh2(GL_FILL, 0, 3, 0, 2);
    assert_int_equal(count_pixels(0xd6d6d6ff), 12 * 16);
    float points[12];
    glGetMapfv(GL_MAP2_VERTEX_3, GL_COEFF, points);
    assert_floats(points, 0, 0, 0, 0, 16, 0, 16, 0, 0, 16, 16, 0);
    assert_raises(glMap1f(GL_MAP1_VERTEX_3, 0, 1, 2, 1, points), GL_INVALID_VALUE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEGACY_TEST(blocks_keep_their_order_and_state),
        LEGACY_TEST(only_vertices_come_within_a_block),
        LEGACY_TEST(merged_and_compiled_blocks_draw_the_same),
        LEGACY_TEST(edge_flags_hide_edges),
        LEGACY_TEST(arrays_feed_draws_elements_and_lists),
        LEGACY_TEST(lists_take_what_they_lack_from_their_caller),
        LEGACY_TEST(lists_copy_data_and_defer_errors),
        LEGACY_TEST(lists_run_as_they_compile_and_nest_to_a_limit),
        LEGACY_TEST(evaluators_give_vertices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
