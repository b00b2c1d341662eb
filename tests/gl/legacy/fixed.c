#include "gl/legacy/fixed.h"

int open_legacy(void **state)
{
    open_compat(state);
    glMatrixMode(GL_PROJECTION);
    glOrtho(0, SIZE, 0, SIZE, -1, 1);
    glMatrixMode(GL_MODELVIEW);
    return 0;
}

void check_floats(const float *found, const float *wanted, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_float_equal(found[i], wanted[i], 1e-4);
}

void check_state(GLenum name, const float *wanted, size_t count)
{
    float found[16] = {0};
    glGetFloatv(name, found);
    check_floats(found, wanted, count);
}

void paint(void)
{
    glRecti(0, 0, SIZE, SIZE);
}

void give_color(uint32_t color)
{
    glColor4ub(color >> 24, color >> 16, color >> 8, color);
}

void give_square(int x, int y, int size)
{
    glVertex2i(x, y);
    glVertex2i(x + size, y);
    glVertex2i(x + size, y + size);
    glVertex2i(x, y + size);
}

GLuint enable_texture(GLenum internal_format, GLsizei width, const uint32_t *colors)
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)internal_format, width, 1, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, colors);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glEnable(GL_TEXTURE_2D);
    return texture;
}
