/* The raster position, bitmaps, pixel rectangles, pixel transfer and the accumulation buffer. */
#include "gl/legacy/fixed.h"

static void draw_row(GLsizei width, const uint32_t *colors)
{
    glDrawPixels(width, 1, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, colors);
}

static void the_raster_position_is_a_vertex(void **state)
{
    (void)state;
    glTranslatef(1, 2, 0);
    give_color(GREEN);
    glRasterPos3f(3, 4, -0.5F);
    give_color(RED);
    assert_state(GL_CURRENT_RASTER_POSITION, 4, 6, 0.75F, 1);
    assert_state(GL_CURRENT_RASTER_COLOR, 0, 1, 0, 1);
    assert_state(GL_CURRENT_RASTER_DISTANCE, 0.5F);
    glRasterPos2i(-2, 0);
    assert_state(GL_CURRENT_RASTER_POSITION_VALID, GL_FALSE);
    draw_row(1, (const uint32_t[]){RED});
    assert_int_equal(count_pixels(RED), 0);
    glWindowPos2i(-2, 0);
    assert_state(GL_CURRENT_RASTER_POSITION, -2, 0, 0, 1);

    use_program("#version 110\nvoid main() { gl_Position = gl_Vertex; gl_FrontColor = gl_Color.grba; }",
                "#version 110\nvoid main() { gl_FragColor = gl_Color; }");
    glRasterPos2f(0.5F, 0);
    assert_state(GL_CURRENT_RASTER_POSITION, 48, 32, 0.5F, 1);
    assert_state(GL_CURRENT_RASTER_COLOR, 0, 1, 0, 1);
}

static void bitmaps_draw_and_advance(void **state)
{
    (void)state;
    give_color(RED);
    glRasterPos2i(10, 10);
    give_color(GREEN);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glNewList(1, GL_COMPILE_AND_EXECUTE);
    glBitmap(9, 2, 1, 0, 12, 0, (const GLubyte[]){0xd0, 0x00, 0x00, 0xff});
    glEndList();
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glCallList(1);
    assert_int_equal(count_pixels(RED), 8);
    assert_pixel(9, 10, RED);
    assert_pixel(11, 10, CLEAR);
    assert_pixel(29, 11, RED);
    assert_state(GL_CURRENT_RASTER_POSITION, 34, 10);
    assert_paints(GREEN);
}

static void images_zoom_and_meet_the_fragment_stages(void **state)
{
    (void)state;
    glWindowPos2i(4, 3);
    glPixelZoom(-2, 3);
    draw_row(3, (const uint32_t[]){RED, GREEN, BLUE});
    assert_int_equal(count_pixels(RED), 6);
    assert_int_equal(count_pixels(BLUE), 0);
    assert_pixel(0, 5, GREEN);

    glPixelZoom(1, 1);
    glWindowPos2f(7.5F, 0);
    enable_texture(GL_RGBA, 1, (const uint32_t[]){BLUE});
    draw_row(2, (const uint32_t[]){WHITE, RED});
    assert_pixel(7, 0, BLUE);
    assert_pixel(8, 0, BLACK);

    use_program("#version 110\nvoid main() { gl_Position = vec4(0); }",
                "#version 110\nvoid main() { gl_FragColor = gl_Color.grba; }");
    draw_row(2, (const uint32_t[]){GREEN, RED});
    assert_pixel(7, 0, RED);
    assert_pixel(8, 0, GREEN);
}

static void depth_and_stencil_are_drawn_and_copied(void **state)
{
    (void)state;
    float depths[2];
    GLubyte stencils[2];
    glEnable(GL_DEPTH_TEST);
    glDrawPixels(2, 1, GL_DEPTH_COMPONENT, GL_FLOAT, FLOATS(0.25F, 1));
    assert_int_equal(count_pixels(WHITE), 1);
    glStencilMask(0x0f);
    glPixelTransferi(GL_INDEX_SHIFT, 1);
    glDrawPixels(2, 1, GL_STENCIL_INDEX, GL_UNSIGNED_SHORT, (const GLushort[]){0x10f, 2});
    glPixelTransferi(GL_INDEX_SHIFT, 0);
    glWindowPos2i(5, 5);
    glCopyPixels(0, 0, 2, 1, GL_DEPTH_STENCIL);
    glReadPixels(5, 5, 2, 1, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    glReadPixels(5, 5, 2, 1, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, stencils);
    assert_floats(depths, 0.25F, 1);
    assert_memory_equal(stencils, ((GLubyte[]){0x0e, 4}), 2);
    assert_int_equal(count_pixels(WHITE), 1);
}

static void copies_may_overlap(void **state)
{
    (void)state;
    draw_row(3, (const uint32_t[]){RED, GREEN, BLUE});
    glCopyPixels(-1, 0, 4, 1, GL_COLOR);
    const uint32_t wanted[] = {RED, RED, GREEN, BLUE, CLEAR};
    for (int x = 0; x < 5; x++)
        assert_pixel(x, 0, wanted[x]);
}

static void pixels_are_scaled_and_mapped(void **state)
{
    (void)state;
    glPixelTransferf(GL_RED_SCALE, 0.2F);
    glPixelTransferf(GL_BLUE_BIAS, 0.4F);
    draw_row(1, (const uint32_t[]){RED});
    assert_pixel(0, 0, 0x0a00ccff); /* reading does it again */

    glPixelMapfv(GL_PIXEL_MAP_B_TO_B, 3, FLOATS(0, 1, 0));
    glPixelTransferi(GL_MAP_COLOR, GL_TRUE);
    assert_pixel(0, 0, CLEAR);
    assert_pixel(1, 0, 0x0000ff00);

    glPixelTransferi(GL_MAP_COLOR, GL_FALSE);
    glPixelTransferf(GL_BLUE_BIAS, 0);
    glPixelMapusv(GL_PIXEL_MAP_I_TO_G, 2, (const GLushort[]){0x3333, 0xffff});
    glDrawPixels(2, 1, GL_COLOR_INDEX, GL_BITMAP, (const GLubyte[]){0x40});
    assert_pixel(0, 0, 0x00330000);
    assert_pixel(1, 0, 0x00ff0000);
    enable_texture(GL_RGBA, 1, NULL);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_COLOR_INDEX, GL_UNSIGNED_BYTE, (const GLubyte[]){2});
    assert_paints(0x00330000);
    float map[2];
    glGetPixelMapfv(GL_PIXEL_MAP_I_TO_G, map);
    assert_floats(map, 0.2F, 1);
    assert_raises(glPixelMapfv(GL_PIXEL_MAP_I_TO_G, 3, FLOATS(0, 0, 0)), GL_INVALID_VALUE);
}

static void colors_accumulate(void **state)
{
    (void)state;
    glClearAccum(0, 0, 0.8F, 0);
    glClear(GL_ACCUM_BUFFER_BIT);
    give_color(RED);
    paint();
    glAccum(GL_ACCUM, 0.4F);
    glAccum(GL_MULT, 0.5F);
    glAccum(GL_ADD, 0.2F);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
    glAccum(GL_RETURN, 1);
    assert_pixel(3, 3, 0x663399ff);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 2, 2);
    glAccum(GL_LOAD, 10);
    glAccum(GL_RETURN, 1);
    assert_int_equal(count_pixels(WHITE), 4);
}

/* The query writes nothing with one byte too few, and then succeeds with just enough. It names them `room`. */
#define assert_needs(size, query)                                                                                      \
    for (GLsizei room = (size)-1; room <= (size); room++) {                                                            \
        memset(answer, 7, sizeof answer);                                                                              \
        assert_raises(query, room < (size) ? GL_INVALID_OPERATION : GL_NO_ERROR);                                      \
        assert_int_equal(answer[0] == 0x07070707, room < (size));                                                      \
    }

static void sized_queries_keep_to_their_room(void **state)
{
    (void)state;
    GLint answer[32];
    enable_texture(GL_RGBA, 2, (const uint32_t[]){RED, GREEN});
    assert_needs(8, EXTENSION(glGetnTexImageARB)(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, room, answer));
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RED_RGTC1, 4, 4, 0, 8, "8 bytes");
    assert_needs(8, EXTENSION(glGetnCompressedTexImageARB)(GL_TEXTURE_2D, 0, room, answer));
    assert_needs(128, EXTENSION(glGetnPolygonStippleARB)(room, (GLubyte *)answer));
    assert_needs(2, EXTENSION(glGetnPixelMapusvARB)(GL_PIXEL_MAP_R_TO_R, room, (GLushort *)answer));
    assert_needs(16, EXTENSION(glGetnMapivARB)(GL_MAP2_NORMAL, GL_DOMAIN, room, answer));
    assert_needs(12, EXTENSION(glGetnMapivARB)(GL_MAP1_NORMAL, GL_COEFF, room, answer));
    assert_int_equal(answer[2], 1);
}

static void a_raster_position_leaves_other_drawing_alone(void **state)
{
    (void)state;
    GLuint query = 0, primitives = 0;
    glGenQueries(1, &query);
    glBeginQuery(GL_PRIMITIVES_GENERATED, query);
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glRecti(0, 0, 2, 2);
    glRasterPos2i(9, 9);
    glRecti(4, 0, 6, 2);
    glEndQuery(GL_PRIMITIVES_GENERATED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &primitives);
    assert_int_equal(primitives, 4);
    assert_int_equal(count_pixels(WHITE), 8);
    assert_int_equal(count_pixels(BLUE), SIZE * SIZE - 8);
}

static void an_image_just_past_a_centre_loses_no_pixel(void **state)
{
    (void)state;
    glWindowPos2f(3.501F, 0);
    draw_row(3, (const uint32_t[]){RED, GREEN, BLUE});
    assert_pixel(3, 0, CLEAR);
    assert_pixel(4, 0, RED);
    assert_pixel(5, 0, GREEN);
    assert_pixel(6, 0, BLUE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEGACY_TEST(the_raster_position_is_a_vertex),
        LEGACY_TEST(bitmaps_draw_and_advance),
        LEGACY_TEST(images_zoom_and_meet_the_fragment_stages),
        LEGACY_TEST(depth_and_stencil_are_drawn_and_copied),
        LEGACY_TEST(copies_may_overlap),
        LEGACY_TEST(pixels_are_scaled_and_mapped),
        LEGACY_TEST(colors_accumulate),
        LEGACY_TEST(sized_queries_keep_to_their_room),
        LEGACY_TEST(a_raster_position_leaves_other_drawing_alone),
        LEGACY_TEST(an_image_just_past_a_centre_loses_no_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
