/* Vertex arrays, draws, transform feedback and queries. What vertices were drawn is read back as feedback. */
#include "gl/support.h"

enum { ROOM = 16 };

#define assert_captured(...)                                                                                           \
    assert_floats_captured((const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}) / sizeof(float))

/* Captures the output `value` of each point. */
static void begin_capture(const char *vertex)
{
    GLuint program = assemble_program(vertex, NULL, "void main() {}");
    glTransformFeedbackVaryings(program, 1, (const char *[]){"value"}, GL_INTERLEAVED_ATTRIBS);
    link_and_use(program);
    GLuint buffer = make_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, ROOM * sizeof(float), (float[ROOM]){0});
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
}

static const char *const passes_x = "in float position; out float value; void main() { value = position; }";
static const char *const passes_all = "in vec4 position; out vec4 value; void main() { value = position; }";

/* Ends the capture. The rest of the buffer must be untouched. */
static void assert_floats_captured(const float *wanted, size_t count)
{
    glEndTransformFeedback();
    const float *found = glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, ROOM * sizeof(float), GL_MAP_READ_BIT);
    for (size_t i = 0; i < ROOM; i++)
        assert_float_equal(found[i], (i < count ? wanted[i] : 0), 1e-6);
    glUnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
}

static void draw_one(GLint size, GLenum type, GLboolean normalized, const void *bytes)
{
    glVertexAttribPointer(0, size, type, normalized, 0, bytes);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_POINTS, 0, 1);
}

static void arrays_of_each_type_convert(void **state)
{
    (void)state;
    begin_capture(passes_all);
    draw_one(GL_BGRA, GL_UNSIGNED_BYTE, GL_TRUE, (GLubyte[]){0, 51, 255, 102});
    draw_one(2, GL_DOUBLE, GL_FALSE, (double[]){1.5, -2});
    draw_one(1, GL_FIXED, GL_FALSE, (GLint[]){0x18000});
    draw_one(4, GL_INT_2_10_10_10_REV, GL_FALSE, (GLuint[]){1023 | 5 << 10 | 2U << 30});
    assert_captured(1, 0.2F, 0, 0.4F, 1.5F, -2, 0, 1, 1.5F, 0, 0, 1, -1, 5, 0, -2);
}

static void each_api_has_its_rule_for_signed_fractions(void **state)
{
    (void)state;
    begin_capture(passes_x);
    draw_one(1, GL_BYTE, GL_TRUE, (GLbyte[]){1});
    assert_captured(strstr((const char *)glGetString(GL_VERSION), "ES") ? 1.0F / 127 : 3.0F / 255);
}

static void current_values_feed_disabled_arrays(void **state)
{
    (void)state;
    begin_capture(passes_all);
    glVertexAttrib2s(0, -3, 4);
    glDrawArrays(GL_POINTS, 0, 1);
    glVertexAttrib4Nub(0, 255, 0, 51, 0);
    glDrawArrays(GL_POINTS, 0, 1);
    glVertexAttribP3ui(0, GL_INT_2_10_10_10_REV, GL_FALSE, 1 | 1022 << 10 | 3 << 20);
    glDrawArrays(GL_POINTS, 0, 1);
    assert_captured(-3, 4, 0, 1, 1, 0, 0.2F, 0, 1, -2, 3, 1);

    GLint integers[4];
    glVertexAttribI2i(3, -7, INT32_MAX);
    glGetVertexAttribIiv(3, GL_CURRENT_VERTEX_ATTRIB, integers);
    assert_memory_equal(integers, ((GLint[]){-7, INT32_MAX, 0, 1}), sizeof integers);
}

static void client_memory_is_read_during_the_call(void **state)
{
    (void)state;
    float interleaved[][2] = {{1, 10}, {2, 20}, {3, 30}, {4, 40}};
    GLushort indices[] = {2, 9999, 1};
    begin_capture("in float position; layout(location = 1) in float extra; out float value;"
                  "void main() { value = position + extra; }");
    for (GLuint i = 0; i < 2; i++) {
        glVertexAttribPointer(i, 1, GL_FLOAT, GL_FALSE, sizeof interleaved[0], &interleaved[0][i]);
        glEnableVertexAttribArray(i);
    }
    glEnable(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(9999);
    glDrawElementsBaseVertex(GL_POINTS, 3, GL_UNSIGNED_SHORT, indices, 1);
    interleaved[3][0] = 5;
    glVertexAttribDivisor(1, 2);
    glDrawArraysInstanced(GL_POINTS, 3, 1, 3);
    assert_captured(44, 33, 15, 15, 25);
}

static void multiple_draws_are_separate_draws(void **state)
{
    (void)state;
    begin_capture(passes_x);
    feed_attribute(0, 1, 5, (float[]){1, 2, 3, 4, 5});
    make_buffer(GL_ELEMENT_ARRAY_BUFFER, 3, (GLubyte[]){2, 0, 1});
    glMultiDrawArrays(GL_POINTS, (GLint[]){3, 0}, (GLsizei[]){2, 1}, 2);
    glMultiDrawElementsBaseVertex(GL_POINTS, (GLsizei[]){1, 2}, GL_UNSIGNED_BYTE, (const void *[]){NULL, (void *)1}, 2,
                                  (GLint[]){0, 3});
    assert_raises(glMultiDrawArrays(GL_POINTS, (GLint[]){0, 0}, (GLsizei[]){1, -1}, 2), GL_INVALID_VALUE);
    glDrawElements(GL_POINTS, 1, GL_UNSIGNED_BYTE, (void *)INTPTR_MAX);
    assert_raises(glDrawArrays(GL_LINES, 0, 2), GL_INVALID_OPERATION);
    assert_captured(4, 5, 1, 3, 4, 5);
}

static void a_multiple_draw_with_an_error_draws_nothing(void **state)
{
    (void)state;
    use_color_program();
    feed_attribute(0, 2, 3, (float[]){-1, -1, 3, -1, -1, 3});
    assert_raises(glMultiDrawArrays(GL_TRIANGLES, (GLint[]){0, -1}, (GLsizei[]){3, 3}, 2), GL_INVALID_VALUE);
    assert_raises(glMultiDrawArrays(GL_TRIANGLES, (GLint[]){0, 0}, (GLsizei[]){3, -1}, 2), GL_INVALID_VALUE);
    assert_pixel(0, 0, CLEAR);
}

static void the_core_profile_has_its_own_rules(void **state)
{
    (void)state;
    use_color_program();
    assert_raises(glDrawArrays(GL_QUADS, 0, 4), GL_INVALID_ENUM);
    assert_raises(glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, (float[2]){0}), GL_INVALID_OPERATION);
    glBindVertexArray(0);
    assert_raises(glDrawArrays(GL_POINTS, 0, 1), GL_INVALID_OPERATION);
}

static void es_feedback_pauses_and_never_overflows(void **state)
{
    (void)state;
    begin_capture(passes_x);
    feed_attribute(0, 1, 3, (float[]){1, 2, 3});
    glDrawArrays(GL_POINTS, 0, 1);
    glPauseTransformFeedback();
    glDrawArrays(GL_POINTS, 1, 1);
    assert_raises(glLinkProgram(get_integer(GL_CURRENT_PROGRAM)), GL_INVALID_OPERATION);
    glResumeTransformFeedback();
    glDrawArrays(GL_POINTS, 2, 1);
    assert_raises(glDrawArraysInstanced(GL_POINTS, 0, 3, 5), GL_INVALID_OPERATION);
    assert_captured(1, 3);
}

static GLuint begin_query(GLenum target)
{
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(target, query);
    return query;
}

static GLuint end_query(GLenum target, GLuint query)
{
    GLuint result = UINT32_MAX;
    glEndQuery(target);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
    return result;
}

static void primitives_are_counted_past_the_buffer(void **state)
{
    (void)state;
    begin_capture(passes_x);
    glDrawArrays(GL_POINTS, 0, 1);
    GLuint generated = begin_query(GL_PRIMITIVES_GENERATED);
    GLuint written = begin_query(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    glDrawArrays(GL_POINTS, 0, 100);
    assert_int_equal(end_query(GL_PRIMITIVES_GENERATED, generated), 100);
    assert_int_equal(end_query(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, written), ROOM - 1);
}

static void occlusion_queries_count_and_condition(void **state)
{
    (void)state;
    use_color_program();
    draw_everywhere();
    GLuint some = begin_query(GL_SAMPLES_PASSED);
    assert_raises(begin_query(GL_ANY_SAMPLES_PASSED), GL_INVALID_OPERATION);
    draw_rectangle(0, 0, 1, 1, 0);
    assert_int_equal(end_query(GL_SAMPLES_PASSED, some), SIZE * SIZE / 4);
    GLuint none = begin_query(GL_ANY_SAMPLES_PASSED);
    draw_rectangle(2, 2, 3, 3, 0);
    assert_int_equal(end_query(GL_ANY_SAMPLES_PASSED, none), GL_FALSE);

    const GLuint conditions[] = {some, none};
    for (int i = 0; i < 2; i++) {
        set_color(i ? RED : GREEN);
        glBeginConditionalRender(conditions[i], GL_QUERY_WAIT);
        draw_everywhere();
        glEndConditionalRender();
    }
    assert_pixel(0, 0, GREEN);
}

static void timers_and_fences_follow_the_work(void **state)
{
    (void)state;
    GLint64 before, stamp;
    GLuint counter;
    glGetInteger64v(GL_TIMESTAMP, &before);
    GLuint timer = begin_query(GL_TIME_ELAPSED);
    glClear(GL_COLOR_BUFFER_BIT);
    GLuint elapsed = end_query(GL_TIME_ELAPSED, timer);
    glGenQueries(1, &counter);
    glQueryCounter(counter, GL_TIMESTAMP);
    glGetQueryObjecti64v(counter, GL_QUERY_RESULT, &stamp);
    assert_in_range(elapsed, 1, stamp - before);

    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    assert_int_equal(glClientWaitSync(fence, 0, 0), GL_ALREADY_SIGNALED);
    glDeleteSync(fence);
    assert_false(glIsSync(fence));
    assert_raises(glWaitSync(fence, 0, GL_TIMEOUT_IGNORED), GL_INVALID_VALUE);
}

/* Odd queries count after shading, since their shader may discard. */
static void many_occlusion_queries_share_a_frame(void **state)
{
    (void)state;
    const GLuint programs[] = {use_color_program(),
                               use_program(NULL, "in vec2 uv; void main() { if (uv.y < 0.5) discard; }")};
    GLuint queries[SIZE];
    glEnable(GL_SCISSOR_TEST);
    for (int i = 0; i < SIZE; i++) {
        glUseProgram(programs[i % 2]);
        glScissor(0, 0, i, SIZE);
        queries[i] = begin_query(GL_SAMPLES_PASSED);
        draw_everywhere();
        glEndQuery(GL_SAMPLES_PASSED);
        draw_everywhere();
    }
    glBeginQuery(GL_SAMPLES_PASSED, queries[1]); /* which starts again from 0 */
    assert_int_equal(end_query(GL_SAMPLES_PASSED, queries[1]), 0);
    for (int i = 2; i < SIZE; i++) {
        GLuint samples = 0;
        glGetQueryObjectuiv(queries[i], GL_QUERY_RESULT, &samples);
        assert_int_equal(samples, i * (i % 2 ? SIZE / 2 : SIZE));
    }
    glBeginQuery(GL_SAMPLES_PASSED, queries[0]);
    draw_everywhere();
    glDeleteQueries(SIZE, queries);
    assert_pixel(0, 0, WHITE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COMPAT_TEST(arrays_of_each_type_convert),
        COMPAT_TEST(each_api_has_its_rule_for_signed_fractions),
        ES_TEST(each_api_has_its_rule_for_signed_fractions),
        CORE_TEST(current_values_feed_disabled_arrays),
        COMPAT_TEST(client_memory_is_read_during_the_call),
        CORE_TEST(multiple_draws_are_separate_draws),
        CORE_TEST(a_multiple_draw_with_an_error_draws_nothing),
        CORE_TEST(the_core_profile_has_its_own_rules),
        ES_TEST(es_feedback_pauses_and_never_overflows),
        CORE_TEST(primitives_are_counted_past_the_buffer),
        CORE_TEST(occlusion_queries_count_and_condition),
        CORE_TEST(timers_and_fences_follow_the_work),
        CORE_TEST(many_occlusion_queries_share_a_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
