#include "canvas.h"

static void attach(GLenum attachment, GLenum format, const Picture *picture, int samples)
{
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, format, picture->width,
                                     picture->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

static GLuint make_framebuffer(const Picture *picture, int samples)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, picture, samples);
    return framebuffer;
}

Canvas canvas_create(int width, int height, int samples)
{
    int most_pixels = driver_integer(GL_MAX_RENDERBUFFER_SIZE), most_samples = driver_integer(GL_MAX_SAMPLES);
    if (width > most_pixels || height > most_pixels)
        fail("--size is more than this driver's limit of %dx%d", most_pixels, most_pixels);
    if (samples > most_samples)
        fail("--samples is more than this driver's limit of %d", most_samples);

    Canvas canvas = {.picture = {width, height, resize(NULL, (size_t)width * (size_t)height, 4)}};
    canvas.resolved = make_framebuffer(&canvas.picture, 1);
    canvas.drawn = samples > 1 ? make_framebuffer(&canvas.picture, samples) : canvas.resolved;
    attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, &canvas.picture, samples);
    driver_check("making the framebuffer");
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        fail("the driver cannot draw %dx%d pixels with %d samples each", width, height, samples);
    return canvas;
}

void canvas_read(Canvas *canvas)
{
    int width = canvas->picture.width, height = canvas->picture.height;
    if (canvas->drawn != canvas->resolved) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->resolved);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->resolved);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, canvas->picture.pixels);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->drawn);
    driver_check("drawing");
}

void canvas_free(Canvas *canvas)
{
    free(canvas->picture.pixels);
}
