/* Dropping hidden triangles early changes nothing. It is not done while a stencil operation is set, which is the
 * reference here. */
#include "gl/support.h"

enum { DRAWS = 40, TRIANGLES = 40 };

typedef struct Result {
    uint32_t color[SIZE * SIZE];
    float depth[SIZE * SIZE];
    GLuint samples;
} Result;

/* Layers lie within a step or two of each other, or at the ends of the range, and some are steep. */
static void draw_layers(Random *random)
{
    static const float layers[] = {-1, 0.25f, 0.25f + 0x1p-23f, 0.25f + 0x1p-15f, 0.5f, 1};
    float corners[3 * TRIANGLES][3];
    for (int i = 0; i < 3 * TRIANGLES; i += 3) {
        float size = random_below(random, 3) ? 0.4f : 3, x = random_between(random, -1, 1);
        float y = random_between(random, -1, 1), tilt = random_below(random, 2) ? 0 : 0.3f;
        float z = layers[random_below(random, 20) ? 1 + random_below(random, 5) : 0];
        for (int k = 0; k < 3; k++) {
            corners[i + k][0] = x + size * random_between(random, -1, 1);
            corners[i + k][1] = y + size * random_between(random, -1, 1);
            corners[i + k][2] = z + tilt * random_between(random, -1, 1);
        }
    }
    feed_attribute(0, 3, 3 * TRIANGLES, corners[0]);
    glDrawArrays(GL_TRIANGLES, 0, random_below(random, 2) ? 3 * TRIANGLES : 3);
}

static void draw_scene(uint64_t seed, Result *result)
{
    static const GLenum comparisons[] = {GL_LESS, GL_LESS, GL_LEQUAL, GL_LEQUAL, GL_EQUAL, GL_GREATER, GL_ALWAYS};
    Random random = {seed};
    GLuint query;
    glGenQueries(1, &query);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    for (int i = 0; i < DRAWS; i++) {
        set_color(random_bits(&random));
        glDepthFunc(comparisons[random_below(&random, 7)]);
        glPolygonOffset(0, (float)random_below(&random, 5) - 2);
        draw_layers(&random);
        if (!random_below(&random, 16))
            glClear(GL_DEPTH_BUFFER_BIT);
    }
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result->samples);
    if (!get_integer(GL_SAMPLES)) {
        glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, result->color);
        glReadPixels(0, 0, SIZE, SIZE, GL_DEPTH_COMPONENT, GL_FLOAT, result->depth);
    }
}

static void compare_scenes(GLenum depth_format, GLsizei samples)
{
    GLuint framebuffer, buffers[2];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, buffers);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, i ? depth_format : GL_RGBA8, SIZE, SIZE);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, buffers[i]);
    }
    for (uint64_t seed = 1; seed <= 10; seed++) {
        static Result plain, reference;
        glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
        draw_scene(seed, &plain);
        glStencilOp(GL_KEEP, GL_INVERT, GL_KEEP);
        draw_scene(seed, &reference);
        assert_true(plain.samples > SIZE * SIZE);
        assert_memory_equal(&plain, &reference, sizeof plain);
    }
}

static void deep_scenes_come_out_the_same(void **state)
{
    (void)state;
    use_color_program();
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glEnable(GL_POLYGON_OFFSET_FILL);
    for (GLsizei samples = 0; samples <= 4; samples += 4) {
        compare_scenes(GL_DEPTH24_STENCIL8, samples);
        compare_scenes(GL_DEPTH32F_STENCIL8, samples);
    }
}

static void a_hole_in_the_depth_is_noticed(void **state)
{
    (void)state;
    use_color_program();
    glEnable(GL_DEPTH_TEST);
    draw_rectangle(-1, -1, 1, 1, 0);
    set_color(RED);
    draw_rectangle(-1, -1, -0.75f, -0.75f, 0.5f);
    glDepthFunc(GL_ALWAYS);
    draw_rectangle(0, 0, 0.25f, 0.25f, 0.9f);
    glDepthFunc(GL_LESS);
    set_color(GREEN);
    draw_rectangle(-1, -1, 1, 1, 0.5f);
    assert_int_equal(count_pixels(GREEN), SIZE / 8 * SIZE / 8);
    assert_int_equal(count_pixels(RED), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CORE_TEST(deep_scenes_come_out_the_same),
                                       CORE_TEST(a_hole_in_the_depth_is_noticed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
