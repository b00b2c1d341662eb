/* Attachments, completeness, and draw and read buffers. */
#include "gl/framebuffer/framebuffers.h"

static GLint attachment_parameter(GLenum attachment, GLenum name)
{
    GLint value = -1;
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, attachment, name, &value);
    return value;
}

static GLuint bind_new_texture(GLenum target)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    return texture;
}

static void each_rule_of_completeness(void **state)
{
    (void)state;
    make_framebuffer(GL_NONE, 0);
    assert_status(GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT);
    assert_raises(glClear(GL_COLOR_BUFFER_BIT), GL_INVALID_FRAMEBUFFER_OPERATION);
    attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_RGBA8, 0);
    assert_status(GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
    attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 0);
    assert_status(GL_FRAMEBUFFER_COMPLETE);
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 2);
    assert_status(GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE);
    GLuint texture = bind_new_texture(GL_TEXTURE_2D_ARRAY);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, 4, 4, 2);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    assert_status(GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, 2);
    assert_status(GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
    glDeleteTextures(1, &texture);
    assert_status(GL_FRAMEBUFFER_COMPLETE);
}

static void drawing_follows_a_texture_whose_levels_move(void **state)
{
    (void)state;
    GLuint texture = bind_new_texture(GL_TEXTURE_2D);
    uint32_t texels[4];
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    make_framebuffer(GL_NONE, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    use_color_program();
    draw_everywhere();
    glGenerateMipmap(GL_TEXTURE_2D);
    set_color(GREEN);
    draw_everywhere();
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, texels);
    assert_int_equal(texels[3], GREEN);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 1);
    assert_pixel(0, 0, WHITE);
}

static void a_geometry_shader_chooses_the_face(void **state)
{
    (void)state;
    GLuint texture = bind_new_texture(GL_TEXTURE_CUBE_MAP);
    glTexStorage2D(GL_TEXTURE_CUBE_MAP, 1, GL_RGBA8, SIZE, SIZE);
    make_framebuffer(GL_NONE, 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    assert_true(attachment_parameter(GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_LAYERED));
    paint(0, 0, SIZE, SIZE, BLUE);
    link_and_use(assemble_program("in vec4 position; void main() { gl_Position = position; }",
                                  "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;"
                                  "void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; "
                                  "gl_Layer = 3; EmitVertex(); } }",
                                  "out vec4 color; void main() { color = vec4(1); }"));
    draw_everywhere();
    for (GLenum face = 0; face < 6; face++) {
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, texture, 0);
        assert_pixel(1, 1, face == 3 ? WHITE : BLUE);
    }
}

static void a_clear_reaches_every_layer_of_each_attachment(void **state)
{
    (void)state;
    uint32_t texels[3];
    make_framebuffer(GL_NONE, 0);
    for (GLsizei i = 0; i < 2; i++) {
        GLuint texture = bind_new_texture(GL_TEXTURE_2D_ARRAY);
        glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, 1, 1, 1 + 2 * i);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, texture, 0);
    }
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    paint(0, 0, 1, 1, BLUE);
    glGetTexImage(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, texels);
    assert_memory_equal(texels, ((uint32_t[]){BLUE, BLUE, BLUE}), sizeof texels);
}

static void draw_buffers_route_the_outputs(void **state)
{
    (void)state;
    make_framebuffer(GL_RGBA8, 0);
    attach_renderbuffer(GL_COLOR_ATTACHMENT3, GL_RGB565, 0);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT3, GL_COLOR_ATTACHMENT0});
    assert_raises(glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT0}), GL_INVALID_OPERATION);
    assert_raises(glDrawBuffer(GL_BACK), GL_INVALID_OPERATION);
    use_program(NULL,
                "out vec4 colors[2]; void main() { colors[0] = vec4(1, 0, 0, 0); colors[1] = vec4(0, 1, 0, 1); }");
    draw_everywhere();
    assert_pixel(0, 0, GREEN);
    glReadBuffer(GL_COLOR_ATTACHMENT3);
    assert_pixel(0, 0, RED);
    assert_int_equal(get_integer(GL_DRAW_BUFFER1), GL_COLOR_ATTACHMENT0);
}

static void attachments_describe_themselves(void **state)
{
    (void)state;
    GLint samples = 0;
    assert_int_equal(attachment_parameter(GL_BACK, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE), GL_FRAMEBUFFER_DEFAULT);
    assert_int_equal(attachment_parameter(GL_STENCIL, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE), 8);
    make_framebuffer(GL_RGB10_A2, 1);
    GLuint both = attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH32F_STENCIL8, 4);
    assert_int_equal(attachment_parameter(GL_STENCIL_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME), both);
    assert_int_equal(attachment_parameter(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE), GL_FLOAT);
    assert_int_equal(get_integer(GL_ALPHA_BITS), 2);
    glGetInternalformativ(GL_RENDERBUFFER, GL_RGB10_A2, GL_SAMPLES, 1, &samples);
    assert_int_equal(get_integer(GL_SAMPLES), samples);
    assert_raises(glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, (GLenum[]){GL_COLOR}), GL_INVALID_ENUM);
}

static void each_draw_buffer_has_its_own_blending(void **state)
{
    (void)state;
    make_framebuffer(GL_RGBA8, 0);
    attach_renderbuffer(GL_COLOR_ATTACHMENT1, GL_RGBA8, 0);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    paint(0, 0, SIZE, SIZE, 0x99999999);
    use_program(NULL, "layout(location = 0) out vec4 a; layout(location = 1) out vec4 b;"
                      "void main() { a = b = vec4(0.2); }");
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glBlendEquationi(1, GL_FUNC_REVERSE_SUBTRACT);
    glBlendFuncSeparatei(0, GL_ONE, GL_ONE, GL_ZERO, GL_ONE);
    assert_raises(glBlendFunci(8, GL_ONE, GL_ONE), GL_INVALID_VALUE);
    draw_everywhere();
    assert_pixel(0, 0, 0xcccccc99);
    glReadBuffer(GL_COLOR_ATTACHMENT1);
    assert_pixel(0, 0, 0x66666666);
    GLint equation;
    glGetIntegeri_v(GL_BLEND_EQUATION_ALPHA, 1, &equation);
    assert_int_equal(equation, GL_FUNC_REVERSE_SUBTRACT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CORE_TEST(each_rule_of_completeness),
        CORE_TEST(drawing_follows_a_texture_whose_levels_move),
        CORE_TEST(a_geometry_shader_chooses_the_face),
        CORE_TEST(a_clear_reaches_every_layer_of_each_attachment),
        CORE_TEST(draw_buffers_route_the_outputs),
        ES_TEST(attachments_describe_themselves),
        CORE_TEST(each_draw_buffer_has_its_own_blending),
        ES_TEST(each_draw_buffer_has_its_own_blending),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
