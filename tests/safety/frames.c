#include "safety/frames.h"

#include <stdio.h>

#include "gl/support.h"

enum { TARGET = 256, TEXTURE = 16 };

static const float corners[] = {-0.9F, -0.8F, 0.1F, 1, 0.7F, -0.9F, -0.3F, 1.1F, -0.6F, 0.7F, 0.6F, 0.9F, 3, 2, -4, 2};
static const uint16_t indices[] = {0, 1, 2, 2, 1, 3};

static uint64_t hash_of_picture(void)
{
    static _Thread_local uint32_t pixels[SIZE * SIZE];
    memset(pixels, 0, sizeof pixels);
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    uint64_t hash = 0;
    for (int i = 0; i < SIZE * SIZE; i++)
        hash = hash * 1000003 + pixels[i];
    return hash;
}

static GLuint make_texture(void)
{
    uint32_t texels[TEXTURE * TEXTURE];
    Random random = {1};
    for (int i = 0; i < TEXTURE * TEXTURE; i++)
        texels[i] = random_bits(&random);
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, TEXTURE, TEXTURE, 0, GL_BGRA, GL_UNSIGNED_BYTE, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

static GLuint make_program(unsigned variant)
{
    char heading[64];
    snprintf(heading, sizeof heading, "#version 330\n#define VARIANT %u\n", variant);
    const char *const bodies[] = {
        "layout(location = 0) in vec4 position; uniform Block { vec4 shifts[4]; }; out vec2 uv;"
        "void main() { gl_Position = position + shifts[gl_InstanceID] * 0.125; uv = position.xy * 1.7; }",
        "in vec2 uv; uniform sampler2D image; uniform vec4 tint; uniform int other = -1; out vec4 result;"
        "void main() { result = other == VARIANT ? tint : texture(image, uv) * tint + sin(uv.x / 3.0) * 0.1; }"};
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 2, (const char *[]){heading, bodies[i]}, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glUniform4f(glGetUniformLocation(program, "tint"), 0.9F, 0.7F, 1, 0.6F);
    return program;
}

static void attach_storage(GLuint renderbuffer, GLenum attachment, GLsizei samples, GLenum format)
{
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, TARGET, TARGET);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

static void draw_instances(void)
{
    GLuint query = 0, passed = 0;
    glViewport(0, 0, TARGET, TARGET);
    glClearColor(0.1F, 0.3F, 0.7F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glDrawElementsInstanced(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, NULL, 4);
    glEndQuery(GL_SAMPLES_PASSED);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glBufferSubData(GL_ARRAY_BUFFER, 0, 4 * sizeof(float), corners + 1);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDrawArrays(GL_LINE_LOOP, 0, 4);
    glDisable(GL_BLEND);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
    glDeleteQueries(1, &query);
}

static void blit(GLuint from, GLuint to, GLint size)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, TARGET, TARGET, 0, 0, size, size, GL_COLOR_BUFFER_BIT, GL_LINEAR);
}

uint64_t draw_modern_frame(unsigned variant)
{
    GLuint texture = make_texture(), program = make_program(variant);
    GLuint array = 0, framebuffers[2] = {0}, renderbuffers[3] = {0};
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    GLuint buffers[3];
    buffers[0] = make_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    buffers[1] = make_buffer(GL_UNIFORM_BUFFER, sizeof corners, corners);
    buffers[2] = feed_attribute(0, 4, 4, corners);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffers[1]);

    glGenFramebuffers(2, framebuffers);
    glGenRenderbuffers(3, renderbuffers);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[1]);
    attach_storage(renderbuffers[0], GL_COLOR_ATTACHMENT0, 0, GL_RGBA8);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[0]);
    attach_storage(renderbuffers[1], GL_COLOR_ATTACHMENT0, 4, GL_RGBA8);
    attach_storage(renderbuffers[2], GL_DEPTH_ATTACHMENT, 4, GL_DEPTH_COMPONENT24);
    draw_instances();
    blit(framebuffers[0], framebuffers[1], TARGET);
    blit(framebuffers[1], 0, SIZE);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glUseProgram(0);
    glDeleteProgram(program);
    glDeleteTextures(1, &texture);
    glDeleteBuffers(3, buffers);
    glDeleteVertexArrays(1, &array);
    glDeleteFramebuffers(2, framebuffers);
    glDeleteRenderbuffers(3, renderbuffers);
    return hash_of_picture();
}

static void draw_quad(void)
{
    glBegin(GL_TRIANGLE_STRIP);
    for (const float *corner = corners; corner < corners + 16; corner += 4) {
        glNormal3fv(corner + 1);
        glTexCoord2fv(corner);
        glVertex4fv(corner);
    }
    glEnd();
}

uint64_t draw_legacy_frame(unsigned variant)
{
    (void)variant;
    static const GLenum switches[] = {GL_LIGHTING, GL_LIGHT0, GL_FOG, GL_TEXTURE_2D, GL_NORMALIZE};
    GLuint texture = make_texture(), list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glRotatef(33.3F, 0.1F, 0.2F, 0.9F);
    draw_quad();
    glEndList();

    glLoadIdentity();
    glClear(GL_COLOR_BUFFER_BIT);
    glPushAttrib(GL_ENABLE_BIT);
    for (size_t i = 0; i < sizeof switches / sizeof *switches; i++)
        glEnable(switches[i]);
    glPushMatrix();
    glCallList(list);
    draw_quad();
    glPopMatrix();
    glPopAttrib();
    for (size_t i = 0; i < sizeof switches / sizeof *switches; i++)
        glDisable(switches[i]); /* in case the push failed */

    glLineWidth(3);
    glVertexPointer(4, GL_FLOAT, 0, corners);
    glEnableClientState(GL_VERTEX_ARRAY);
    glDrawElements(GL_LINES, 6, GL_UNSIGNED_SHORT, indices);
    glWindowPos2i(2, 2);
    glDrawPixels(4, 4, GL_RGBA, GL_UNSIGNED_BYTE, corners);
    glDeleteLists(list, 1);
    glDeleteTextures(1, &texture);
    return hash_of_picture();
}
