/* Extensions that are too small for a file of their own. Most bring to ES what the desktop has in its core. */
#include <stdio.h>

#include "gl/support.h"

static void require(const char *extension)
{
    for (GLint i = 0; i < get_integer(GL_NUM_EXTENSIONS); i++)
        if (strcmp((const char *)glGetStringi(GL_EXTENSIONS, i), extension) == 0)
            return;
    fail_msg("%s is not advertised", extension);
}

/* A fragment shader in GLSL ES 1.00. */
static void use_extension(const char *extension, const char *code)
{
    char source[512];
    require(extension);
    assert_true(snprintf(source, sizeof source, "#version 100\n#extension %s : require\nprecision highp float; %s",
                         extension, code) < (int)sizeof source);
    use_program("#version 100\nattribute vec4 position; void main() { gl_Position = position; }", source);
}

static GLuint make_storage(GLenum format, GLsizei size)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, size, size);
    return texture;
}

static void draw_into(GLenum attachment, GLuint texture)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
}

static void es_2_shaders_write_and_compare_depth(void **state)
{
    (void)state;
    draw_into(GL_DEPTH_ATTACHMENT, make_storage(GL_DEPTH_COMPONENT24, 1));
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    use_extension("GL_EXT_frag_depth", "void main() { gl_FragDepthEXT = 0.25; }");
    draw_everywhere();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    use_extension("GL_EXT_shadow_samplers", "uniform highp sampler2DShadow t; void main() { gl_FragColor = "
                                            "vec4(shadow2DEXT(t, vec3(0.3)), shadow2DEXT(t, vec3(0.2)), 0, 1); }");
    draw_everywhere();
    assert_pixel(0, 0, GREEN);
}

static void es_2_shaders_choose_levels_and_slices(void **state)
{
    (void)state;
    const GLubyte red_then_green[] = {255, 0, 0, 255, 0, 255, 0, 255};
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, red_then_green);
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[]){0, 0, 255, 255});
    use_extension("GL_EXT_shader_texture_lod",
                  "uniform sampler2D t; void main() { gl_FragColor = texture2DLodEXT(t, vec2(0), 1.0); }");
    draw_everywhere();
    assert_pixel(0, 0, BLUE);

    PFNGLTEXIMAGE3DPROC tex_image_3d = (PFNGLTEXIMAGE3DPROC)eglGetProcAddress("glTexImage3DOES");
    tex_image_3d(GL_TEXTURE_3D, 0, GL_RGBA, 1, 1, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, red_then_green);
    glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    use_extension("GL_OES_texture_3D",
                  "uniform highp sampler3D t; void main() { gl_FragColor = texture3D(t, vec3(0.75)); }");
    draw_everywhere();
    assert_pixel(0, 0, GREEN);
}

static void es_controls_and_clamps_depth(void **state)
{
    (void)state;
    require("GL_EXT_clip_control");
    require("GL_EXT_depth_clamp");
    use_color_program();
    ((PFNGLCLIPCONTROLPROC)eglGetProcAddress("glClipControlEXT"))(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    draw_rectangle(-1, -1, 1, 0, -0.5F);
    assert_int_equal(count_pixels(WHITE), 0);
    glEnable(GL_DEPTH_CLAMP);
    draw_rectangle(-1, -1, 1, 0, -0.5F);
    assert_pixel(0, SIZE - 1, WHITE);
    assert_pixel(0, 0, CLEAR);
}

static void es_adds_a_base_vertex(void **state)
{
    (void)state;
    require("GL_OES_draw_elements_base_vertex");
    use_color_program();
    feed_attribute(0, 2, 4, (float[]){0, 0, -1, -1, 3, -1, -1, 3});
    ((PFNGLDRAWELEMENTSBASEVERTEXPROC)eglGetProcAddress("glDrawElementsBaseVertexOES"))(
        GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (GLubyte[]){0, 1, 2}, 1);
    assert_int_equal(count_pixels(WHITE), SIZE * SIZE);
}

static void es_encodes_srgb_unless_told_not_to(void **state)
{
    (void)state;
    require("GL_EXT_sRGB_write_control");
    draw_into(GL_COLOR_ATTACHMENT0, make_storage(GL_SRGB8_ALPHA8, 1));
    use_color_program();
    set_color(0x33333333);
    draw_everywhere();
    assert_pixel(0, 0, 0x7c7c7c33);
    glDisable(GL_FRAMEBUFFER_SRGB);
    draw_everywhere();
    assert_pixel(0, 0, 0x33333333);
}

static void a_barrier_lets_a_draw_read_its_target(void **state)
{
    (void)state;
    require("GL_ARB_texture_barrier");
    draw_into(GL_COLOR_ATTACHMENT0, make_storage(GL_RGBA8, SIZE));
    glClear(GL_COLOR_BUFFER_BIT);
    use_program(NULL, "uniform sampler2D t; out vec4 color;"
                      "void main() { color = texelFetch(t, ivec2(gl_FragCoord.xy), 0) + 0.2; }");
    for (int i = 0; i < 3; i++) {
        glTextureBarrier();
        draw_everywhere();
    }
    assert_int_equal(count_pixels(0x99999999), SIZE * SIZE);
}

static void mappings_are_aligned(void **state)
{
    (void)state;
    make_buffer(GL_ARRAY_BUFFER, 5, NULL);
    assert_int_equal(get_integer(GL_MIN_MAP_BUFFER_ALIGNMENT), 64);
    assert_int_equal((uintptr_t)glMapBufferRange(GL_ARRAY_BUFFER, 3, 1, GL_MAP_WRITE_BIT) % 64, 3);
}

static void multisample_storage_is_immutable(void **state)
{
    (void)state;
    const GLenum target = GL_TEXTURE_2D_MULTISAMPLE;
    GLuint texture;
    GLint samples = 0;
    assert_raises(glTexStorage2DMultisample(target, 4, GL_RGBA8, 2, 2, GL_TRUE), GL_INVALID_OPERATION);
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    assert_raises(glTexStorage2DMultisample(target, 4, GL_RGBA, 2, 2, GL_TRUE), GL_INVALID_ENUM);
    glTexStorage2DMultisample(target, 2, GL_RGBA8, 2, 2, GL_TRUE);
    glGetTexLevelParameteriv(target, 0, GL_TEXTURE_SAMPLES, &samples);
    assert_int_equal(samples, 4);
    assert_raises(glTexImage2DMultisample(target, 4, GL_RGBA8, 2, 2, GL_TRUE), GL_INVALID_OPERATION);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ES_TEST(es_2_shaders_write_and_compare_depth),
        ES_TEST(es_2_shaders_choose_levels_and_slices),
        ES_TEST(es_controls_and_clamps_depth),
        ES_TEST(es_adds_a_base_vertex),
        ES_TEST(es_encodes_srgb_unless_told_not_to),
        CORE_TEST(a_barrier_lets_a_draw_read_its_target),
        CORE_TEST(mappings_are_aligned),
        CORE_TEST(multisample_storage_is_immutable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
