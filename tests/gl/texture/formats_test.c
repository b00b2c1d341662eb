/* Internal formats, client formats, and the conversions between them. */
#include "gl/texture/textures.h"

static uint32_t sample_2d(void)
{
    return sample("sampler2D", "texture(t, vec2(0.1))");
}

static void each_base_format_keeps_its_components(void **state)
{
    (void)state;
    static const struct {
        GLint format;
        uint32_t sampled, read_back;
    } cases[] = {
        {GL_RGBA8, 0x336699cc, 0x336699cc},     {GL_RGBA4, 0x336699cc, 0x336699cc},
        {GL_RGBA16F, 0x336699cc, 0x336699cc},   {GL_RGBA16_SNORM, 0x336699cc, 0x336699cc},
        {GL_RGB, 0x336699ff, 0x336699ff},       {3, 0x336699ff, 0x336699ff},
        {GL_RGB32F, 0x336699ff, 0x336699ff},    {GL_RGB10, 0x336699ff, 0x336699ff},
        {GL_RGB9_E5, 0x336699ff, 0x336699ff},   {GL_RG16, 0x336600ff, 0x336600ff},
        {GL_R8, 0x330000ff, 0x330000ff},        {GL_ALPHA, 0x000000cc, 0x000000cc},
        {GL_LUMINANCE, 0x333333ff, 0x330000ff}, {GL_LUMINANCE12_ALPHA4, 0x333333cc, 0x330000cc},
        {GL_INTENSITY, 0x33333333, 0x330000ff}, {GL_SRGB8_ALPHA8, 0x082251cc, 0x336699cc},
        {GL_SR8_EXT, 0x080000ff, 0x330000ff},   {GL_SRG8_EXT, 0x082200ff, 0x336600ff},
    };
    make_texture(GL_TEXTURE_2D);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint32_t texel = 0x336699cc;
        glTexImage2D(GL_TEXTURE_2D, 0, cases[i].format, 1, 1, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, &texel);
        assert_int_equal(nearest_within(sample_2d(), cases[i].sampled, 1), cases[i].sampled);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, &texel);
        assert_int_equal(nearest_within(texel, cases[i].read_back, 1), cases[i].read_back);
        assert_int_equal(level_parameter(GL_TEXTURE_2D, 0, GL_TEXTURE_INTERNAL_FORMAT), cases[i].format);
    }
}

static void client_types_put_components_in_their_bits(void **state)
{
    (void)state;
    static const struct {
        GLenum format, type;
        uint32_t bits, color;
    } cases[] = {
        {GL_BGRA, GL_UNSIGNED_BYTE, 0x44332211, 0x33221144},
        {GL_BGR, GL_UNSIGNED_BYTE, 0x332211, 0x332211ff},
        {GL_GREEN, GL_UNSIGNED_SHORT, 0xffff, GREEN},
        {GL_RED, GL_HALF_FLOAT, 0x3c00, RED},
        {GL_RG, GL_BYTE, 0x7f00, GREEN},
        {GL_RGB, GL_UNSIGNED_BYTE_3_3_2, 0x03, BLUE},
        {GL_RGB, GL_UNSIGNED_SHORT_5_6_5, 0xf800, RED},
        {GL_RGB, GL_UNSIGNED_SHORT_5_6_5_REV, 0xf800, BLUE},
        {GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, 0x1234, 0x11223344},
        {GL_BGRA, GL_UNSIGNED_SHORT_1_5_5_5_REV, 0xfc00, RED},
        {GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, 0x400ffc00, 0x00ff0055},
        {GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV, 0x3c0, RED},
    };
    make_texture(GL_TEXTURE_2D);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint32_t color = 0, bits = 0;
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, cases[i].format, cases[i].type, &cases[i].bits);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, &color);
        glGetTexImage(GL_TEXTURE_2D, 0, cases[i].format, cases[i].type, &bits);
        assert_int_equal(color, cases[i].color);
        assert_int_equal(bits, cases[i].bits);
    }
}

static void integers_are_clamped_and_not_normalised(void **state)
{
    (void)state;
    GLint texel[] = {-300, 300, 51, 0};
    make_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8I, 1, 1, 0, GL_RGBA_INTEGER, GL_INT, texel);
    assert_int_equal(sample("isampler2D", "texture(t, vec2(0)) == ivec4(-128, 127, 51, 1)"), WHITE);
    assert_raises(glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_INT, texel), GL_INVALID_OPERATION);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    assert_int_equal(sample("isampler2D", "texture(t, vec2(0)).rgb == ivec3(0)"), WHITE);
}

static void depth_and_stencil_come_back_interleaved(void **state)
{
    (void)state;
    uint32_t packed = 0x80000042;
    struct {
        float depth;
        uint32_t stencil;
    } wide;
    make_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH24_STENCIL8, 1, 1, 0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, &packed);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, &wide);
    assert_float_equal(wide.depth, 0.5F, 1e-6F);
    assert_int_equal(wide.stencil & 0xff, 0x42);
    assert_int_equal(sample_2d(), 0x800000ff);
    assert_int_equal(level_parameter(GL_TEXTURE_2D, 0, GL_TEXTURE_STENCIL_SIZE), 8);
}

static void es_takes_only_its_own_pairs(void **state)
{
    (void)state;
    const float texel[] = {2, 0.5F};
    make_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE_ALPHA, 1, 1, 0, GL_LUMINANCE_ALPHA, GL_FLOAT, texel);
    assert_int_equal(sample("sampler2D", "texture(t, vec2(0)) == vec4(2, 2, 2, 0.5)"), WHITE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_BGRA, 1, 1, 0, GL_BGRA, GL_UNSIGNED_BYTE, (GLubyte[]){255, 0, 0, 255});
    assert_int_equal(sample_2d(), BLUE);
    assert_raises(glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_FLOAT, NULL), GL_INVALID_OPERATION);
    assert_raises(glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL),
                  GL_INVALID_OPERATION);
    assert_raises(glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA12, 1, 1, 0, GL_RGBA, GL_UNSIGNED_SHORT, NULL),
                  GL_INVALID_VALUE);
}

static void compressed_blocks_are_decoded_and_kept(void **state)
{
    (void)state;
    const GLenum format = GL_COMPRESSED_RGB_S3TC_DXT1_EXT;
    const uint16_t red_then_blue[] = {0xf800, 0, 0, 0, 0x001f, 0, 0, 0}, green[] = {0x07e0, 0, 0, 0};
    uint16_t kept[8];
    make_texture(GL_TEXTURE_2D);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, format, 6, 3, 0, sizeof red_then_blue, red_then_blue);
    assert_int_equal(sample("sampler2D", "texelFetch(t, ivec2(5, 2), 0)"), BLUE);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 4, 0, 2, 3, format, sizeof green, green);
    assert_int_equal(sample("sampler2D", "texelFetch(t, ivec2(3, 0), 0) + texelFetch(t, ivec2(4, 0), 0)"), RED | GREEN);
    glGetCompressedTexImage(GL_TEXTURE_2D, 0, kept);
    assert_memory_equal(kept, red_then_blue, 8);
    assert_memory_equal(&kept[4], green, 8);
    assert_raises(glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 2, 0, 4, 3, format, 8, green), GL_INVALID_OPERATION);
    assert_raises(glCompressedTexImage2D(GL_TEXTURE_2D, 0, format, 8, 8, 0, 8, green), GL_INVALID_VALUE);
}

static void plain_pixels_are_compressed_on_request(void **state)
{
    (void)state;
    GLubyte texels[16], block[8];
    memset(texels, 0x66, sizeof texels);
    make_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RED_RGTC1, 4, 4, 0, GL_RED, GL_UNSIGNED_BYTE, texels);
    assert_int_equal(level_parameter(GL_TEXTURE_2D, 0, GL_TEXTURE_COMPRESSED_IMAGE_SIZE), sizeof block);
    glGetCompressedTexImage(GL_TEXTURE_2D, 0, block);
    make_texture(GL_TEXTURE_2D);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RED_RGTC1, 4, 4, 0, sizeof block, block);
    assert_int_equal(sample_2d(), 0x660000ff);
}

/* Both halves have the base colour (8, 4, 2) of four bits, and every texel adds 2. */
static void es_decodes_etc2(void **state)
{
    (void)state;
    const GLubyte block[8] = {0x88, 0x44, 0x22};
    make_texture(GL_TEXTURE_2D);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB8_ETC2, 4, 4, 0, sizeof block, block);
    assert_int_equal(sample_2d(), 0x8a4624ff);
}

static void es_keeps_sixteen_bits(void **state)
{
    (void)state;
    GLuint texture = make_texture(GL_TEXTURE_2D), framebuffer;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R16_SNORM, 1, 1, 0, GL_RED, GL_SHORT, (GLshort[]){-257});
    assert_int_equal(sample("sampler2D", "round(texture(t, vec2(0)).r * 32767.0) == -257.0"), WHITE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG16, 1, 1, 0, GL_RG, GL_UNSIGNED_SHORT, NULL);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    use_program(NULL, "out vec4 color; void main() { color = vec4(1234, 54321, 9, 9) / 65535.0; }");
    draw_everywhere();
    GLushort read[4];
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_SHORT, read);
    assert_memory_equal(read, ((GLushort[]){1234, 54321, 0, 65535}), sizeof read);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COMPAT_TEST(each_base_format_keeps_its_components),
        CORE_TEST(client_types_put_components_in_their_bits),
        CORE_TEST(integers_are_clamped_and_not_normalised),
        CORE_TEST(depth_and_stencil_come_back_interleaved),
        ES_TEST(es_takes_only_its_own_pairs),
        CORE_TEST(compressed_blocks_are_decoded_and_kept),
        CORE_TEST(plain_pixels_are_compressed_on_request),
        ES_TEST(es_decodes_etc2),
        ES_TEST(es_keeps_sixteen_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
