#include "gl/framebuffer/framebuffers.h"

GLuint make_framebuffer(GLenum format, GLsizei samples)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (format)
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, format, samples);
    return framebuffer;
}

GLuint attach_renderbuffer(GLenum attachment, GLenum format, GLsizei samples)
{
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, SIZE, SIZE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

static float component(uint32_t color, int shift)
{
    return (float)(color >> shift & 0xff) / 255;
}

void paint(GLint x, GLint y, GLsizei width, GLsizei height, uint32_t color)
{
    glEnable(GL_SCISSOR_TEST);
    glScissor(x, y, width, height);
    glClearColor(component(color, 24), component(color, 16), component(color, 8), component(color, 0));
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}
