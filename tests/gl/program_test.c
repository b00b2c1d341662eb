/* Shaders, programs, uniforms and uniform blocks. */
#include "gl/support.h"

static GLint program_parameter(GLuint program, GLenum name)
{
    GLint value = -1;
    glGetProgramiv(program, name, &value);
    return value;
}

static void deleted_objects_last_while_they_are_used(void **state)
{
    (void)state;
    GLuint program = use_color_program(), shader;
    glGetAttachedShaders(program, 1, NULL, &shader);
    glDeleteProgram(program);
    assert_true(glIsProgram(program) && glIsShader(shader) && program_parameter(program, GL_DELETE_STATUS));
    draw_everywhere();
    glUseProgram(0);
    assert_false(glIsProgram(program) || glIsShader(shader));
    assert_pixel(0, 0, WHITE);
}

static void a_failed_relink_leaves_the_old_code_in_use(void **state)
{
    (void)state;
    GLuint program = use_color_program(), broken = glCreateShader(GL_FRAGMENT_SHADER);
    GLint color = uniform_location("color");
    glShaderSource(broken, 1, (const char *[]){"nonsense"}, NULL);
    glCompileShader(broken);
    glAttachShader(program, broken);
    glLinkProgram(program);
    assert_false(program_parameter(program, GL_LINK_STATUS));
    assert_true(program_parameter(program, GL_INFO_LOG_LENGTH) > 0);
    assert_raises(glUseProgram(program), GL_INVALID_OPERATION);
    glUniform4f(color, 0, 1, 0, 1);
    draw_everywhere();
    assert_pixel(0, 0, GREEN);
}

static void sources_join_by_their_lengths(void **state)
{
    (void)state;
    GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    char source[16];
    glShaderSource(shader, 3, (const char *[]){"abc", "de", "fg"}, (GLint[]){2, 3, -1});
    glGetShaderSource(shader, sizeof source, NULL, source);
    assert_string_equal(source, "abdefg");
}

static void uniforms_of_every_shape_arrive(void **state)
{
    (void)state;
    GLuint program = use_program(NULL, "struct Light { bvec2 on; uint level; }; uniform Light lights[2];"
                                       "uniform mat2x3 matrix; uniform float weights[3]; out vec4 result;"
                                       "void main() { result = vec4(lights[1].on == bvec2(false, true),"
                                       "lights[0].level == 7u, matrix[1] == vec3(2, 4, 6), weights[2]); }");
    glUniform2f(uniform_location("lights[1].on"), -0.0F, 0.1F);
    glUniform1ui(uniform_location("lights[0].level"), 7);
    glUniformMatrix2x3fv(uniform_location("matrix"), 1, GL_TRUE, (float[]){1, 2, 3, 4, 5, 6});
    glUniform1fv(uniform_location("weights[1]"), 4, (float[]){0, 1, 9, 9});
    draw_everywhere();
    assert_pixel(0, 0, WHITE);

    GLint values[2];
    glGetUniformiv(program, uniform_location("lights[1].on"), values);
    assert_true(values[0] == 0 && values[1] == 1);
    assert_int_equal(uniform_location("weights"), uniform_location("weights[0]"));
    const char *const absent[] = {"weights[3]", "weights[01]", "weights[]", "matrix[0]", "lights", "weight"};
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++)
        assert_int_equal(glGetUniformLocation(program, absent[i]), -1);
    assert_raises(glUniform1f(-1, 0), GL_NO_ERROR);
    assert_raises(glUniform1f(1000, 0), GL_INVALID_OPERATION);
    assert_raises(glUniform1i(uniform_location("lights[0].level"), 0), GL_INVALID_OPERATION);
}

static void active_variables_are_described(void **state)
{
    (void)state;
    GLuint program = use_program("in vec4 position; layout(location = 3) in mat2 turn; uniform vec2 steps[5];"
                                 "void main() { gl_Position = position + (turn * steps[4]).xyxy; }",
                                 "layout(location = 1) out vec4 result; void main() { result = vec4(1); }");
    char name[16];
    GLint size;
    GLenum type;
    glGetActiveUniform(program, 0, sizeof name, NULL, &size, &type, name);
    assert_string_equal(name, "steps[0]");
    assert_true(size == 5 && type == GL_FLOAT_VEC2);
    assert_int_equal(program_parameter(program, GL_ACTIVE_UNIFORM_MAX_LENGTH), sizeof "steps[0]");
    assert_int_equal(program_parameter(program, GL_ACTIVE_ATTRIBUTES), 2);
    assert_int_equal(glGetAttribLocation(program, "turn"), 3);
    assert_int_equal(glGetFragDataLocation(program, "result"), 1);
}

static void blocks_read_their_bound_range(void **state)
{
    (void)state;
    GLuint program = use_program(NULL, "layout(std140) uniform Paint { vec4 color; }; out vec4 result;"
                                       "void main() { result = color; }");
    GLuint buffer = make_buffer(GL_UNIFORM_BUFFER, 32, (float[]){1, 0, 0, 1, 0, 1, 0, 1});
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Paint"), 5);
    glBindBufferRange(GL_UNIFORM_BUFFER, 5, buffer, 16, 16);
    draw_everywhere();
    glBufferSubData(GL_UNIFORM_BUFFER, 20, 8, (float[]){0, 1});
    draw_rectangle(0, -1, 1, 1, 0);
    assert_pixel(0, 0, GREEN);
    assert_pixel(SIZE - 1, 0, BLUE);
    assert_raises(glBindBufferRange(GL_UNIFORM_BUFFER, 5, buffer, 4, 16), GL_INVALID_VALUE);
}

static void shaders_see_the_depth_range(void **state)
{
    (void)state;
    use_program(NULL, "out vec4 result; void main() {"
                      "result = vec4(gl_DepthRange.near, gl_DepthRange.far, gl_DepthRange.diff, 1); }");
    draw_everywhere();
    glDepthRangef(0.2F, 0.8F);
    draw_everywhere();
    assert_pixel_near(0, 0, 0x33cc99ff, 1);
}

static void samplers_of_two_types_cannot_share_a_unit(void **state)
{
    (void)state;
    GLuint program = use_program(NULL, "uniform sampler2D plane; uniform samplerCube cube; out vec4 result;"
                                       "void main() { result = texture(plane, vec2(0)) * texture(cube, vec3(1)); }");
    assert_raises(draw_everywhere(), GL_INVALID_OPERATION);
    glValidateProgram(program);
    assert_false(program_parameter(program, GL_VALIDATE_STATUS));
    assert_raises(glUniform1i(uniform_location("cube"), -1), GL_INVALID_VALUE);
    glUniform1i(uniform_location("cube"), 1);
    draw_everywhere();
    assert_pixel(0, 0, BLACK);
}

static void the_old_names_reach_the_same_objects(void **state)
{
    (void)state;
    GLuint program = use_color_program();
    GLhandleARB shader = EXTENSION(glCreateShaderObjectARB)(GL_VERTEX_SHADER);
    float type = 0;
    assert_int_equal(EXTENSION(glGetHandleARB)(GL_PROGRAM_OBJECT_ARB), program);
    EXTENSION(glGetObjectParameterfvARB)(shader, GL_OBJECT_SUBTYPE_ARB, &type);
    assert_true(type == GL_VERTEX_SHADER);
    EXTENSION(glDeleteObjectARB)(shader);
    assert_false(glIsShader(shader));
}

static void there_are_no_binary_formats(void **state)
{
    (void)state;
    GLuint program = use_color_program();
    assert_int_equal(get_integer(GL_NUM_PROGRAM_BINARY_FORMATS), 0);
    assert_int_equal(program_parameter(program, GL_PROGRAM_BINARY_LENGTH), 0);
    assert_raises(glProgramBinary(program, 1, "", 1), GL_INVALID_ENUM);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CORE_TEST(deleted_objects_last_while_they_are_used),
        CORE_TEST(a_failed_relink_leaves_the_old_code_in_use),
        CORE_TEST(sources_join_by_their_lengths),
        CORE_TEST(uniforms_of_every_shape_arrive),
        ES_TEST(active_variables_are_described),
        CORE_TEST(blocks_read_their_bound_range),
        ES_TEST(shaders_see_the_depth_range),
        CORE_TEST(samplers_of_two_types_cannot_share_a_unit),
        COMPAT_TEST(the_old_names_reach_the_same_objects),
        ES_TEST(there_are_no_binary_formats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
