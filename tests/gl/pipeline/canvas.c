#include "gl/pipeline/canvas.h"

static GLuint make_layers(GLenum format, bool multisampled)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(multisampled ? GL_TEXTURE_2D_MULTISAMPLE_ARRAY : GL_TEXTURE_2D_ARRAY, texture);
    if (multisampled)
        glTexImage3DMultisample(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, 4, format, WIDTH, HEIGHT, LAYERS, GL_TRUE);
    else
        glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, format, WIDTH, HEIGHT, LAYERS);
    return texture;
}

/* A negative layer stands for all of them. */
static GLuint bind_layer(const Canvas *canvas, int layer)
{
    const GLenum points[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_STENCIL_ATTACHMENT};
    const GLuint textures[] = {canvas->color, canvas->depth_stencil};
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (int i = 0; i < 2; i++) {
        if (layer < 0)
            glFramebufferTexture(GL_FRAMEBUFFER, points[i], textures[i], 0);
        else
            glFramebufferTextureLayer(GL_FRAMEBUFFER, points[i], textures[i], 0, layer);
    }
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
    return framebuffer;
}

Canvas open_canvas(bool multisampled, bool layered)
{
    Canvas canvas = {0, make_layers(GL_RGBA8, multisampled), make_layers(GL_DEPTH24_STENCIL8, multisampled)};
    canvas.framebuffer = bind_layer(&canvas, -1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    if (!layered)
        canvas.framebuffer = bind_layer(&canvas, 0);
    glViewport(0, 0, WIDTH, HEIGHT);
    return canvas;
}

void read_canvas(const Canvas *canvas, int layer, Picture *picture)
{
    Canvas resolved = open_canvas(false, false);
    bind_layer(canvas, layer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved.framebuffer);
    glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT,
                      GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved.framebuffer);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, picture->color);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, picture->depth_stencil);
    glDeleteTextures(2, (GLuint[]){resolved.color, resolved.depth_stencil});
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
}

float total_alpha(void)
{
    uint8_t pixels[SIZE * SIZE][4];
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    int total = 0;
    for (int i = 0; i < SIZE * SIZE; i++)
        total += pixels[i][3];
    return (float)total / 255;
}
