/* Seeded sequences of calls, mostly valid, on a few names: whatever is deleted, mapped or relinked while something
 * uses it, the driver survives, and afterwards still draws the right picture. */
#include "gl/support.h"

enum { NAMES = 4, CALLS = 20000 };

#define PICK(random, ...)                                                                                              \
    ((const GLenum[]){__VA_ARGS__})[random_below(random, sizeof((GLenum[]){__VA_ARGS__}) / sizeof(GLenum))]

static GLint small_or_wild(Random *random)
{
    return random_below(random, 16) ? (GLint)random_below(random, 5) * 16 : (GLint)random_bits(random);
}

static void call_on_buffers(Random *random, GLuint name)
{
    static const float data[16] = {-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1};
    GLenum target =
        PICK(random, GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_UNIFORM_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER);
    GLint offset = small_or_wild(random), size = 16 * (GLint)random_below(random, 5);
    switch (random_below(random, 12)) {
    case 0: glDeleteBuffers(1, &name); break;
    case 1: glBufferData(target, size, offset ? data : NULL, GL_STATIC_DRAW); break;
    case 2: glBufferSubData(target, offset, size, data); break;
    case 3: glCopyBufferSubData(GL_ARRAY_BUFFER, target, offset, 0, size); break;
    case 4: glMapBufferRange(target, offset, size, GL_MAP_WRITE_BIT | (random_bits(random) & 0x3c)); break;
    case 5:
    case 6: glUnmapBuffer(target); break;
    case 7: glBindBufferRange(target, 0, name, offset, size); break;
    case 8: glBindBufferBase(target, 0, name); break;
    default: glBindBuffer(target, name);
    }
}

static void call_on_arrays(Random *random, GLuint name)
{
    GLenum type = PICK(random, GL_FLOAT, GL_BYTE, GL_HALF_FLOAT, GL_UNSIGNED_INT, GL_INT_2_10_10_10_REV);
    GLint stride = small_or_wild(random);
    intptr_t offset = get_integer(GL_ARRAY_BUFFER_BINDING) ? small_or_wild(random) : 0;
    switch (random_below(random, 4)) {
    case 0: glEnableVertexAttribArray(name / 2); break;
    case 1: glVertexAttribDivisor(name / 2, stride); break;
    default: glVertexAttribPointer(0, (GLint)name + 1, type, name & 1, stride, (void *)offset);
    }
}

static GLuint make_capturing_program(void)
{
    GLuint program = assemble_program("in vec4 position; uniform Block { vec4 shift[2]; }; uniform int which;"
                                      "void main() { gl_Position = position + shift[which]; }",
                                      NULL, "out vec4 result; void main() { result = vec4(1); }");
    glTransformFeedbackVaryings(program, 1, (const char *[]){"gl_Position"}, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    return program;
}

static void call_on_programs(Random *random, GLuint *program)
{
    switch (random_below(random, 24)) {
    case 0: glDeleteProgram(*program); break;
    case 1: glLinkProgram(*program); break;
    case 2: *program = make_capturing_program(); break;
    case 3:
    case 4: glBeginTransformFeedback(PICK(random, GL_POINTS, GL_TRIANGLES)); break;
    case 5: glEndTransformFeedback(); break;
    case 6: glPauseTransformFeedback(); break;
    case 7: glResumeTransformFeedback(); break;
    case 8: glUniform1i(0, small_or_wild(random)); break;
    default: glUseProgram(*program);
    }
}

static void call_a_draw(Random *random)
{
    GLenum mode = random_below(random, GL_TRIANGLE_STRIP_ADJACENCY + 2);
    GLenum type = PICK(random, GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT);
    GLsizei count = (GLsizei)random_below(random, 10), instances = (GLsizei)random_below(random, 3);
    GLint first = small_or_wild(random);
    if (get_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING) && random_below(random, 2))
        glDrawElementsInstancedBaseVertex(mode, count, type, (void *)(intptr_t)first, instances, small_or_wild(random));
    else
        glDrawArraysInstanced(mode, first, count, instances);
}

static void any_sequence_leaves_a_working_context(void **state)
{
    (void)state;
    Random random = {3};
    GLuint programs[NAMES] = {0};
    for (int i = 0; i < CALLS; i++) {
        GLuint name = random_below(&random, NAMES);
        switch (random_below(&random, 6)) {
        case 0: call_on_arrays(&random, name); break;
        case 1: call_on_programs(&random, &programs[name]); break;
        case 2: call_a_draw(&random); break;
        default: call_on_buffers(&random, name);
        }
    }
    glEndTransformFeedback();
    glDeleteBuffers(NAMES, (GLuint[NAMES]){0, 1, 2, 3});
    glVertexAttribDivisor(0, 0);
    glGetError();
    use_color_program();
    set_color(GREEN);
    draw_everywhere();
    assert_int_equal(count_pixels(GREEN), SIZE * SIZE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COMPAT_TEST(any_sequence_leaves_a_working_context),
        ES_TEST(any_sequence_leaves_a_working_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
