/* Sampling: every target, filter and common format. Each pixel takes two samples of a slightly turned texture.
 * The variant is the target, the format and the filter. */
#include "harness.h"

enum { SIZE = 512, DEPTH = 8, ANISOTROPIC = 1, FETCH };

static const struct Kind {
    GLenum target;
    const char *sampler, *lookup;
} kinds[] = {
    {GL_TEXTURE_1D, "sampler1D", "texture(image, p.x)"},
    {GL_TEXTURE_2D, "sampler2D", "texture(image, p)"},
    {GL_TEXTURE_RECTANGLE, "sampler2DRect", "texture(image, fract(p) * 512.0)"},
    {GL_TEXTURE_3D, "sampler3D", "texture(image, vec3(p, uv.x))"},
    {GL_TEXTURE_2D_ARRAY, "sampler2DArray", "texture(image, vec3(p, uv.x * 7.0))"},
    {GL_TEXTURE_CUBE_MAP, "samplerCube", "texture(image, vec3(p - 1.0, 0.6))"},
    {GL_TEXTURE_BUFFER, "samplerBuffer", "texelFetch(image, int(gl_FragCoord.x + gl_FragCoord.y * 300.0 + p.x))"},
};

static void upload(GLenum target, GLint format, const unsigned char *texels)
{
    GLuint buffer;
    if (target == GL_TEXTURE_BUFFER) {
        glGenBuffers(1, &buffer);
        glBindBuffer(target, buffer);
        glBufferData(target, 4L * SIZE * SIZE, texels, GL_STATIC_DRAW);
        glTexBuffer(target, format, buffer);
    } else if (target == GL_TEXTURE_1D) {
        glTexImage1D(target, 0, format, SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    } else if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY) {
        glTexImage3D(target, 0, format, SIZE, SIZE, DEPTH, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    } else {
        for (int face = 0; face < (target == GL_TEXTURE_CUBE_MAP ? 6 : 1); face++)
            glTexImage2D(target == GL_TEXTURE_CUBE_MAP ? (GLenum)(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face) : target, 0,
                         format, SIZE, SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    }
}

static void set_filter(GLenum target, GLenum filter)
{
    if (filter == ANISOTROPIC)
        glTexParameterf(target, GL_TEXTURE_MAX_ANISOTROPY_EXT, 4);
    filter = filter == ANISOTROPIC ? GL_LINEAR_MIPMAP_LINEAR : filter == FETCH ? GL_NEAREST : filter;
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, (GLint)filter);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
    if (filter != GL_NEAREST && filter != GL_LINEAR)
        glGenerateMipmap(target);
}

static void setup(void)
{
    static unsigned char texels[DEPTH * SIZE * SIZE][4];
    GLenum target = scene->variant[0], filter = scene->variant[2];
    const struct Kind *kind = kinds;
    while (kind->target != target)
        kind++;
    for (int i = 0; i < DEPTH * SIZE * SIZE; i++)
        for (int c = 0; c < 4; c++)
            texels[i][c] =
                (unsigned char)(128 + 100 * sinf((float)((i % SIZE + (i >> 9)) * (c + 1)) * 6.2831853f / SIZE));
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    upload(target, (GLint)scene->variant[1], texels[0]);
    if (target != GL_TEXTURE_BUFFER)
        set_filter(target, filter);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    fullscreen_program("#version 330 core\nin vec2 uv; uniform float time; uniform %s image; out vec4 color;\n"
                       "vec4 look(vec2 p) { return %s; }\n"
                       "void main() { vec2 p = mat2(3.2, 0.3, -0.2, %s) * uv + time * 0.1; color = (look(p) + look(p * "
                       "1.1 + 0.3)) * 0.5; }",
                       kind->sampler, filter == FETCH ? "texelFetch(image, ivec2(p * 512.0) & 511, 0)" : kind->lookup,
                       filter == ANISOTROPIC ? "6.0" : "1.8");
}

static void draw(float t)
{
    set_float("time", t);
    draw_fullscreen();
}

#define SAMPLED(name, target, format, filter)                                                                          \
    {                                                                                                                  \
        name, 1280, 720, setup, draw,                                                                                  \
        {                                                                                                              \
            target, format, filter                                                                                     \
        }                                                                                                              \
    }

const Scene scenes[] = {
    SAMPLED("fetch", GL_TEXTURE_2D, GL_RGBA8, FETCH),
    SAMPLED("nearest", GL_TEXTURE_2D, GL_RGBA8, GL_NEAREST),
    SAMPLED("bilinear", GL_TEXTURE_2D, GL_RGBA8, GL_LINEAR),
    SAMPLED("mipmap-nearest", GL_TEXTURE_2D, GL_RGBA8, GL_LINEAR_MIPMAP_NEAREST),
    SAMPLED("trilinear", GL_TEXTURE_2D, GL_RGBA8, GL_LINEAR_MIPMAP_LINEAR),
    SAMPLED("anisotropic", GL_TEXTURE_2D, GL_RGBA8, ANISOTROPIC),
    SAMPLED("texture-1d", GL_TEXTURE_1D, GL_RGBA8, GL_LINEAR),
    SAMPLED("texture-rectangle", GL_TEXTURE_RECTANGLE, GL_RGBA8, GL_LINEAR),
    SAMPLED("texture-3d", GL_TEXTURE_3D, GL_RGBA8, GL_LINEAR),
    SAMPLED("texture-array", GL_TEXTURE_2D_ARRAY, GL_RGBA8, GL_LINEAR_MIPMAP_LINEAR),
    SAMPLED("texture-cube", GL_TEXTURE_CUBE_MAP, GL_RGBA8, GL_LINEAR_MIPMAP_LINEAR),
    SAMPLED("texture-buffer", GL_TEXTURE_BUFFER, GL_RGBA8, GL_NEAREST),
    SAMPLED("texture-r8", GL_TEXTURE_2D, GL_R8, GL_LINEAR),
    SAMPLED("texture-rgb8", GL_TEXTURE_2D, GL_RGB8, GL_LINEAR),
    SAMPLED("texture-rgb565", GL_TEXTURE_2D, GL_RGB565, GL_LINEAR),
    SAMPLED("texture-srgb", GL_TEXTURE_2D, GL_SRGB8_ALPHA8, GL_LINEAR),
    SAMPLED("texture-r11g11b10f", GL_TEXTURE_2D, GL_R11F_G11F_B10F, GL_LINEAR),
    SAMPLED("texture-rgba16f", GL_TEXTURE_2D, GL_RGBA16F, GL_LINEAR),
    SAMPLED("texture-r32f", GL_TEXTURE_2D, GL_R32F, GL_LINEAR),
    SAMPLED("texture-rgba32f", GL_TEXTURE_2D, GL_RGBA32F, GL_LINEAR),
    SAMPLED("texture-s3tc", GL_TEXTURE_2D, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, GL_LINEAR),
    SAMPLED("texture-rgtc", GL_TEXTURE_2D, GL_COMPRESSED_RG_RGTC2, GL_LINEAR),
    {0},
};
