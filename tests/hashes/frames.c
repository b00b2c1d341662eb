/* What the scenes share. */
#include "hashes/frames.h"

void hash_pixels(GLenum format, GLenum type)
{
    static uint8_t pixels[SIZE * SIZE * 16];
    size_t pixel = type == GL_UNSIGNED_BYTE ? 4 : 16, size = pixel * SIZE * SIZE;
    glReadPixels(0, 0, SIZE, SIZE, format, type, pixels);
    assert_error(GL_NO_ERROR);
    assert_true(memcmp(pixels, pixels + pixel, size - pixel) != 0);
    hash_bytes(pixels, size);
}

void bind_target(GLenum format, int samples)
{
    GLuint framebuffer, renderbuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, SIZE, SIZE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
    glClear(GL_COLOR_BUFFER_BIT);
}

const void *noise(uint64_t seed, GLenum type)
{
    static union {
        uint32_t bits;
        float number;
    } words[1 << 14];
    Random random = {seed};
    for (size_t i = 0; i < COUNT(words); i++) {
        if (type == GL_FLOAT)
            words[i].number = random_between(&random, -0.25f, 1.25f);
        else
            words[i].bits = random_bits(&random);
    }
    return words;
}

void draw_floor(void)
{
    static const float corners[] = {-1.5f, -1, 0, 1, 1.25f, -1.125f, 0, 1, -11, 8, 3, 9, 13, 11, 5, 12};
    GLuint buffer = feed_attribute(0, 4, 4, corners);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDeleteBuffers(1, &buffer);
}
