#include "gl/texture/textures.h"

#include <stdio.h>

GLuint make_texture(GLenum target)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    if (target != GL_TEXTURE_BUFFER && target != GL_TEXTURE_2D_MULTISAMPLE) {
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    return texture;
}

void fill_level(GLenum target, GLint level, GLsizei width, GLsizei height, uint32_t color)
{
    uint32_t texels[16 * 16];
    for (int i = 0; i < width * height; i++)
        texels[i] = __builtin_bswap32(color);
    glTexImage2D(target, level, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

uint32_t sample(const char *sampler_type, const char *expression)
{
    char source[512];
    assert_true(snprintf(source, sizeof source, "uniform highp %s t; out vec4 color; void main() { color = vec4(%s); }",
                         sampler_type, expression) < (int)sizeof source);
    use_program(NULL, source);
    draw_everywhere();
    return read_pixel(0, 0);
}

GLint level_parameter(GLenum target, GLint level, GLenum name)
{
    GLint value = -1;
    glGetTexLevelParameteriv(target, level, name, &value);
    return value;
}
