/* Rules of rasterization whose results can be worked out by hand. */
#include <math.h>

#include "gl/pipeline/canvas.h"

/* Positions are in pixels. */
static void draw_at(GLenum mode, int count, const float (*pixels)[2])
{
    float positions[8][2];
    for (int i = 0; i < 2 * count; i++)
        positions[i / 2][i % 2] = pixels[i / 2][i % 2] * 2 / SIZE - 1;
    feed_attribute(0, 2, count, positions[0]);
    glDrawArrays(mode, 0, count);
}

static void lines_leave_out_their_last_pixel(void **state)
{
    (void)state;
    static const int steps[][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    use_color_program();
    for (int i = 0; i < 8; i++) {
        int x = 32 + 10 * steps[i][0], y = 32 + 10 * steps[i][1];
        glClear(GL_COLOR_BUFFER_BIT);
        draw_at(GL_LINES, 2, (const float[][2]){{32.5f, 32.5f}, {(float)x + 0.5f, (float)y + 0.5f}});
        assert_int_equal(count_pixels(WHITE), 10);
        assert_pixel(32, 32, WHITE);
        assert_pixel(x, y, CLEAR);
    }
}

static void smooth_lines_cover_their_area(void **state)
{
    (void)state;
    use_color_program();
    glEnable(GL_LINE_SMOOTH);
    for (int i = 0; i < 12; i++) {
        float width = 1 + (float)i / 2, angle = (float)i * 0.6f;
        glClear(GL_COLOR_BUFFER_BIT);
        glLineWidth(width);
        draw_at(GL_LINES, 2, (const float[][2]){{32, 32}, {32 + 20 * cosf(angle), 32 + 20 * sinf(angle)}});
        assert_float_equal(total_alpha(), 20 * width, 0.5f);
    }
}

static void smooth_lines_write_depth_only_where_they_show(void **state)
{
    (void)state;
    use_color_program();
    glEnable(GL_LINE_SMOOTH);
    glEnable(GL_DEPTH_TEST);
    draw_at(GL_LINES, 2, (const float[][2]){{10, 20}, {30, 20}});
    set_color(RED);
    draw_rectangle(-1, -1, 1, 1, 0.5f);
    assert_pixel_near(15, 19, 0xffffff80, 1);
    assert_pixel_near(15, 20, 0xffffff80, 1);
    assert_int_equal(count_pixels(RED), SIZE * SIZE - 40);
}

/* Each varying is a function of the position that the fragment shader can check, wherever the triangle is cut. */
static void varyings_survive_clipping(void **state)
{
    (void)state;
    use_program("in vec4 position; out vec4 clip; noperspective out vec2 device; flat out int id;"
                "void main() {"
                "    gl_Position = clip = position; device = position.xy / position.w; id = gl_VertexID;"
                "}",
                "in vec4 clip; noperspective in vec2 device; flat in int id; out vec4 result;"
                "void main() {"
                "    vec3 here = vec3(gl_FragCoord.xy / 32.0, gl_FragCoord.z * 2.0) - 1.0;"
                "    bool right = distance(clip.xyz / clip.w, here) < 0.01 && distance(device, here.xy) < 0.01 &&"
                "                 abs(clip.w * gl_FragCoord.w - 1.0) < 0.01 && id % 3 == 2;"
                "    result = vec4(!right, right, 0, 1);"
                "}");
    Random random = {1};
    int drawn = 0;
    for (int trial = 0; trial < 100; trial++) {
        float positions[12];
        for (int i = 0; i < 12; i++)
            positions[i] = random_between(&random, i % 4 == 3 ? -1 : -3, 3);
        feed_attribute(0, 4, 3, positions);
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        assert_int_equal(count_pixels(RED), 0);
        drawn += count_pixels(GREEN);
    }
    assert_true(drawn > 5 * SIZE * SIZE);
}

static void one_unit_of_offset_settles_a_tie(void **state)
{
    (void)state;
    use_color_program();
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_POLYGON_OFFSET_FILL);
    for (int i = 0; i < 20; i++) {
        glClear(GL_DEPTH_BUFFER_BIT);
        for (int units = 0; units >= -1; units--) {
            set_color(units ? GREEN : RED);
            glPolygonOffset(0, (float)units);
            draw_rectangle(-1, -1, 1, 1, -0.95f + 0.1f * (float)i);
        }
        assert_int_equal(count_pixels(GREEN), SIZE * SIZE);
    }
}

static int draw_point_just_outside(void)
{
    use_program("in vec4 position; void main() { gl_Position = position; gl_PointSize = 8.0; }",
                "out vec4 result; void main() { result = vec4(1); }");
    glViewport(16, 16, 32, 32);
    draw_at(GL_POINTS, 2, (const float[][2]){{-2, 16}, {2, 48}});
    return count_pixels(WHITE);
}

static void wide_points_are_clipped_by_their_centres(void **state)
{
    (void)state;
    glEnable(GL_PROGRAM_POINT_SIZE);
    assert_int_equal(draw_point_just_outside(), 8 * 8);
}

static void wide_points_are_cropped_in_es(void **state)
{
    (void)state;
    assert_int_equal(draw_point_just_outside(), (3 + 5) * 8);
}

static void small_points_know_their_coordinates(void **state)
{
    (void)state;
    use_program(NULL, "out vec4 result; void main() { result = vec4(gl_PointCoord, dFdx(gl_PointCoord.x), 1); }");
    draw_at(GL_POINTS, 1, (const float[][2]){{10.25f, 20.875f}});
    assert_pixel_near(10, 20, 0xbfdfffff, 1);
    assert_int_equal(count_pixels(CLEAR), SIZE * SIZE - 1);
}

/* A sliver along the whole of the largest target, and a triangle that fills it. */
static void the_widest_target_is_covered_to_its_end(void **state)
{
    (void)state;
    GLint width = get_integer(GL_MAX_RENDERBUFFER_SIZE);
    GLuint framebuffer, color;
    glGenRenderbuffers(1, &color);
    glBindRenderbuffer(GL_RENDERBUFFER, color);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, 8);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    glViewport(0, 0, width, width);
    use_color_program();
    feed_attribute(0, 2, 6, (float[]){-1, -1, 3, -1, -1, 3, -1, -1, 1, -1, 1, 16.0f / (float)width - 1});
    glDrawArrays(GL_TRIANGLES, 0, 3);
    set_color(RED);
    glDrawArrays(GL_TRIANGLES, 3, 3);
    for (int y = 0; y < 8; y++) {
        int edge = (2 * y + 1) * width / 16;
        assert_pixel(edge - 1, y, WHITE);
        assert_pixel(edge, y, RED);
        assert_pixel(width - 1, y, RED);
    }
}

static void geometry_shaders_may_emit_their_limit(void **state)
{
    (void)state;
    link_and_use(assemble_program("void main() { gl_Position = vec4(gl_VertexID % 64, 0, 0, 1); }",
                                  "layout(points) in; layout(triangle_strip, max_vertices = 256) out;"
                                  "void main() {"
                                  "    for (int i = 0; i < 300; i++) {"
                                  "        vec2 corner = gl_in[0].gl_Position.xy + vec2(i % 2, float(i / 2) / 4.0);"
                                  "        gl_Position = vec4(corner / 32.0 - 1.0, 0, 1);"
                                  "        EmitVertex();"
                                  "    }"
                                  "}",
                                  "out vec4 result; void main() { result = vec4(1.0 / 255.0); }"));
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glDrawArrays(GL_POINTS, 0, SIZE * 50);
    assert_int_equal(count_pixels(0x32323232), SIZE * 32);
    assert_int_equal(count_pixels(CLEAR), SIZE * (SIZE - 32));
}

static void positions_that_are_no_number_draw_nothing(void **state)
{
    (void)state;
    static const float bad[] = {NAN, INFINITY, -INFINITY};
    use_color_program();
    for (int i = 0; i < 9; i++) {
        float positions[12] = {0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1};
        positions[i % 3] = bad[i / 3];
        feed_attribute(0, 4, 3, positions);
        glDrawArrays(GL_POINTS, 0, 1);
        glDrawArrays(GL_LINES, 0, 2);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    assert_int_equal(count_pixels(WHITE), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CORE_TEST(lines_leave_out_their_last_pixel),
                                       CORE_TEST(smooth_lines_cover_their_area),
                                       CORE_TEST(smooth_lines_write_depth_only_where_they_show),
                                       CORE_TEST(varyings_survive_clipping),
                                       CORE_TEST(one_unit_of_offset_settles_a_tie),
                                       CORE_TEST(wide_points_are_clipped_by_their_centres),
                                       ES_TEST(wide_points_are_cropped_in_es),
                                       CORE_TEST(small_points_know_their_coordinates),
                                       CORE_TEST(the_widest_target_is_covered_to_its_end),
                                       CORE_TEST(geometry_shaders_may_emit_their_limit),
                                       CORE_TEST(positions_that_are_no_number_draw_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
