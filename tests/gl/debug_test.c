/* KHR_debug. */
#include <stdio.h>
#include <stdlib.h>

#include "gl/support.h"

typedef struct Heard {
    int count;
    char text[512];
} Heard;

static void listen_in(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const GLchar *message,
                      const void *user)
{
    (void)source, (void)type, (void)id, (void)severity;
    Heard *heard = (Heard *)user;
    heard->count++;
    (void)snprintf(heard->text, sizeof heard->text, "%.*s", length, message);
}

static void say(GLuint id, GLenum severity, const char *text)
{
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, id, severity, -1, text);
}

static void errors_name_the_call_and_the_rule(void **state)
{
    (void)state;
    Heard heard = {0};
    glDebugMessageCallback(listen_in, &heard);
    assert_raises(glDepthFunc(GL_BLEND), GL_INVALID_ENUM);
    assert_int_equal(heard.count, 0);
    glEnable(GL_DEBUG_OUTPUT);
    assert_raises(glDepthFunc(GL_BLEND), GL_INVALID_ENUM);
    assert_string_equal(heard.text, "GL_INVALID_ENUM in glDepthFunc: GL_BLEND is not a comparison");
    use_color_program();
    assert_raises(glUniform1i(uniform_location("color"), 1), GL_INVALID_OPERATION);
    assert_non_null(strstr(heard.text, "uniform color is a GL_FLOAT_VEC4"));
    glDisable(GL_DEBUG_OUTPUT);
}

static void filters_end_with_their_group(void **state)
{
    (void)state;
    Heard heard = {0};
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageCallback(listen_in, &heard);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "group");
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_FALSE);
    glDebugMessageControl(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, GL_DONT_CARE, 1, (GLuint[]){7}, GL_TRUE);
    say(7, GL_DEBUG_SEVERITY_LOW, "seven");
    say(8, GL_DEBUG_SEVERITY_HIGH, "eight");
    assert_string_equal(heard.text, "seven");
    glPopDebugGroup();
    say(7, GL_DEBUG_SEVERITY_LOW, "seven");
    assert_string_equal(heard.text, "group");
    assert_int_equal(heard.count, 3);
    glDisable(GL_DEBUG_OUTPUT);
    assert_raises(glPopDebugGroup(), GL_STACK_UNDERFLOW);
}

static void the_log_gives_whole_messages_in_order(void **state)
{
    (void)state;
    glEnable(GL_DEBUG_OUTPUT);
    say(1, GL_DEBUG_SEVERITY_HIGH, "one");
    say(2, GL_DEBUG_SEVERITY_HIGH, "two");
    say(3, GL_DEBUG_SEVERITY_HIGH, "three");
    GLuint ids[3];
    char text[10];
    assert_int_equal(glGetDebugMessageLog(3, sizeof text, NULL, NULL, ids, NULL, NULL, text), 2);
    assert_memory_equal(text, "one\0two", 8);
    assert_int_equal(ids[1], 2);
    assert_int_equal(get_integer(GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH), sizeof "three");
}

static void objects_keep_their_labels(void **state)
{
    (void)state;
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, 0, NULL);
    char label[4];
    GLsizei length;
    glObjectLabel(GL_BUFFER, buffer, -1, "vertices");
    glGetObjectLabel(GL_BUFFER, buffer, sizeof label, &length, label);
    assert_string_equal(label, "ver");
    assert_int_equal(length, 3);
    assert_raises(glObjectLabel(GL_SHADER, glCreateProgram(), -1, ""), GL_INVALID_VALUE);
}

static void an_endless_loop_is_reported_as_a_lost_context(void **state)
{
    (void)state;
    Heard heard = {0};
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageCallback(listen_in, &heard);
    setenv("CLIPSPACE_SHADER_TIMEOUT_MS", "20", 1);
    use_program(NULL, "uniform float step; out vec4 result;"
                      "void main() { float x = 0.0; while (x < gl_FragCoord.x) x += step; result = vec4(x); }");
    draw_everywhere();
    assert_raises(glFinish(), GL_CONTEXT_LOST);
    unsetenv("CLIPSPACE_SHADER_TIMEOUT_MS");
    assert_non_null(strstr(heard.text, "looped past the time limit"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CORE_TEST(errors_name_the_call_and_the_rule),   CORE_TEST(filters_end_with_their_group),
        ES_TEST(the_log_gives_whole_messages_in_order), CORE_TEST(an_endless_loop_is_reported_as_a_lost_context),
        CORE_TEST(objects_keep_their_labels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
