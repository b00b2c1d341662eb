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

static void call_on_fixed_state(Random *random, GLint n)
{
    GLenum compare = GL_NEVER + random_below(random, 8);
    GLenum name = PICK(random, GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_DEPTH_CLAMP, GL_STENCIL_TEST, GL_SCISSOR_TEST,
                       GL_FRAMEBUFFER_SRGB, GL_MULTISAMPLE, GL_SAMPLE_COVERAGE, GL_POLYGON_OFFSET_FILL, GL_LINE_SMOOTH,
                       GL_PROGRAM_POINT_SIZE, GL_COLOR_LOGIC_OP, GL_CLIP_DISTANCE0, GL_TEXTURE_2D, GL_LIGHTING,
                       GL_LIGHT0, GL_COLOR_MATERIAL, GL_FOG, GL_ALPHA_TEST, GL_POINT_SPRITE);
    float fraction = (float)n / NAMES;
    switch (random_below(random, 24)) {
    case 0: glDepthFunc(compare); break;
    case 1: glDepthMask(n & 1); break;
    case 2: glDepthRangef(0, fraction); break;
    case 3: glStencilFunc(compare, n, n); break;
    case 4: glStencilMask(n); break;
    case 5: glBlendFunci(n & 1, GL_SRC_COLOR + n, GL_ONE); break;
    case 6: glBlendColor(fraction, 0, 0, 0); break;
    case 7: glColorMask(n & 1, 1, 1, 1); break;
    case 8: glViewport(n, 0, 8, 8); break;
    case 9: glScissor(n, 0, 8, 8); break;
    case 10: glFrontFace(GL_CW + (n & 1)); break;
    case 11: glPolygonOffset(fraction, 0); break;
    case 12: glSampleCoverage(fraction, n & 1); break;
    case 13: glClampColor(GL_CLAMP_VERTEX_COLOR + (n & 1), PICK(random, GL_FALSE, GL_FIXED_ONLY)); break;
    case 14: glColor3f(fraction, 0, 0); break;
    case 15: glFogf(GL_FOG_DENSITY, fraction); break;
    case 16: glPushAttrib(random_bits(random)); break;
    case 17: glPopAttrib(); break;
    default: (n & 1 ? glEnable : glDisable)(name);
    }
}

static void call_on_images(Random *random, GLuint name)
{
    GLenum format = PICK(random, GL_RGBA8, GL_SRGB8_ALPHA8, GL_RGBA16F), point = GL_COLOR_ATTACHMENT0 + (name & 1);
    GLint level = (GLint)random_below(random, 2);
    switch (random_below(random, 16)) {
    case 0: glDeleteTextures(1, &name); break;
    case 1: glDeleteFramebuffers(1, &name); break;
    case 2: glGenerateMipmap(GL_TEXTURE_2D); break;
    case 3: glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, level); break;
    case 4: glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, level ? GL_LINEAR : GL_LINEAR_MIPMAP_LINEAR); break;
    case 5: glBindFramebuffer(GL_FRAMEBUFFER, name); break;
    case 6: glBindRenderbuffer(GL_RENDERBUFFER, name); break;
    case 7: glRenderbufferStorage(GL_RENDERBUFFER, format, 4, 4); break;
    case 8: glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, name); break;
    case 9: glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, name, level); break;
    case 10: glDrawBuffer(point); break;
    case 11:
    case 12: glBindTexture(GL_TEXTURE_2D, name); break;
    default: glTexImage2D(GL_TEXTURE_2D, level, (GLint)format, 2 >> level, 2 >> level, 0, GL_RGBA, GL_FLOAT, NULL);
    }
}

/* Where assertions are on, each draw also checks that the one change before it has reached the plan. */
static void a_draw_after_each_change_of_state(void **state)
{
    (void)state;
    Random random = {4};
    const GLuint programs[] = {0, use_program(NULL, "uniform sampler2D t; in vec2 uv; out vec4 color;"
                                                    "void main() { color = texture(t, uv) * gl_DepthRange.far; }")};
    feed_attribute(0, 2, 3, (float[]){-1, -1, 3, -1, -1, 3});
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    for (int i = 0; i < CALLS / 4; i++) {
        GLuint name = random_below(&random, NAMES);
        if (i % 100 == 0)
            glUseProgram(programs[name & 1]);
        else if (random_below(&random, 2))
            call_on_fixed_state(&random, (GLint)name);
        else
            call_on_images(&random, name);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        if (!get_integer(GL_ATTRIB_STACK_DEPTH))
            glPushAttrib(GL_ALL_ATTRIB_BITS);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    while (get_integer(GL_ATTRIB_STACK_DEPTH))
        glPopAttrib();
    glGetError();
    use_color_program();
    draw_everywhere();
    assert_int_equal(count_pixels(WHITE), SIZE * SIZE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COMPAT_TEST(any_sequence_leaves_a_working_context),
        ES_TEST(any_sequence_leaves_a_working_context),
        COMPAT_TEST(a_draw_after_each_change_of_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
