/* Moving pixels: uploads, readback, blits and mipmaps of a 1920x1080 image. The variant is the image's format, then
 * the client's format and type. Each frame ends by showing a corner of the result. */
#include "harness.h"

#include <string.h>

enum { WIDTH = 1920, HEIGHT = 1080 };

static GLuint texture, source, destination;
static unsigned char *client, *other;

static void setup(void)
{
    size_t size = (size_t)WIDTH * HEIGHT * 16;
    client = calloc(1, size);
    other = calloc(1, size);
    GLuint depth = target_texture(GL_DEPTH_COMPONENT24, WIDTH, HEIGHT), copy = target_texture(GL_RGBA8, WIDTH, HEIGHT);
    destination = framebuffer(&copy, 1, 0);
    texture = target_texture(scene->variant[0], WIDTH, HEIGHT);
    source = framebuffer(&texture, 1, depth);
    fullscreen_program("%s",
                       GLSL(in vec2 uv; out vec4 color; void main() { color = vec4(sin(uv * 99.0) * 0.5 + 0.5, uv); }));
    glViewport(0, 0, WIDTH, HEIGHT);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_fullscreen();
    glReadPixels(0, 0, WIDTH, HEIGHT, scene->variant[1], scene->variant[2], client);
}

static void show(GLuint from)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, output_framebuffer());
    glBlitFramebuffer(0, 0, 64, 64, 0, 0, 64, 64, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

/* The yardstick for work that memory bandwidth bounds: one RGBA8 image, on one thread. */
static void memcpy_draw(float t)
{
    (void)t;
    memcpy(other, client, (size_t)WIDTH * HEIGHT * 4);
    show(source);
}

static void upload_draw(float t)
{
    (void)t;
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, scene->variant[1], scene->variant[2], client);
    show(source);
}

static void define_draw(float t)
{
    (void)t;
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)scene->variant[0], WIDTH, HEIGHT, 0, scene->variant[1], scene->variant[2],
                 client);
    show(source);
}

static void patches_draw(float t)
{
    (void)t;
    for (int i = 0; i < 2000; i++)
        glTexSubImage2D(GL_TEXTURE_2D, 0, i % 50 * 16, i / 50 * 16, 16, 16, scene->variant[1], scene->variant[2],
                        client);
    show(source);
}

static void read_draw(float t)
{
    (void)t;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
    glReadPixels(0, 0, WIDTH, HEIGHT, scene->variant[1], scene->variant[2], other);
    show(source);
}

static void blit(int width, int height, GLenum filter)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, destination);
    glBlitFramebuffer(0, 0, width, height, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, filter);
    show(destination);
}

static void blit_draw(float t)
{
    (void)t;
    blit(WIDTH, HEIGHT, GL_NEAREST);
}

static void stretch_draw(float t)
{
    (void)t;
    blit(1280, 720, GL_LINEAR);
}

static void mipmap_draw(float t)
{
    (void)t;
    glGenerateMipmap(GL_TEXTURE_2D);
    show(source);
}

#define MOVED(name, draw, format, client_format, type)                                                                 \
    {                                                                                                                  \
        name, 64, 64, setup, draw,                                                                                     \
        {                                                                                                              \
            format, client_format, type                                                                                \
        }                                                                                                              \
    }

const Scene scenes[] = {
    MOVED("memcpy", memcpy_draw, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE),
    MOVED("upload-rgba8", upload_draw, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE),
    MOVED("upload-bgra8", upload_draw, GL_RGBA8, GL_BGRA, GL_UNSIGNED_BYTE),
    MOVED("upload-rgb8", upload_draw, GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE),
    MOVED("upload-rgba16f", upload_draw, GL_RGBA16F, GL_RGBA, GL_FLOAT),
    MOVED("upload-new-image", define_draw, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE),
    MOVED("upload-patches", patches_draw, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE),
    MOVED("read-rgba8", read_draw, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE),
    MOVED("read-bgra8", read_draw, GL_RGBA8, GL_BGRA, GL_UNSIGNED_BYTE),
    MOVED("read-rgb8", read_draw, GL_RGBA8, GL_RGB, GL_UNSIGNED_BYTE),
    MOVED("read-float", read_draw, GL_RGBA16F, GL_RGBA, GL_FLOAT),
    MOVED("read-depth", read_draw, GL_RGBA8, GL_DEPTH_COMPONENT, GL_FLOAT),
    MOVED("blit-rgba8", blit_draw, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE),
    MOVED("blit-rgba16f", blit_draw, GL_RGBA16F, GL_RGBA, GL_UNSIGNED_BYTE),
    MOVED("blit-stretch", stretch_draw, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE),
    MOVED("mipmaps-rgba8", mipmap_draw, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE),
    MOVED("mipmaps-srgb", mipmap_draw, GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE),
    MOVED("mipmaps-rgba16f", mipmap_draw, GL_RGBA16F, GL_RGBA, GL_UNSIGNED_BYTE),
    {0},
};
