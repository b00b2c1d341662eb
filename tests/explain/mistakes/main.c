/* With a third argument, `debug`, the context is a debug one and its messages are printed. */
#include <EGL/egl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mistakes.h"

const float triangle[9] = {-0.7F, -0.6F, 0, 0.7F, -0.6F, 0, 0.1F, 0.8F, 0};

static void attach(GLuint program, GLenum type, const char *source)
{
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

GLuint compile_and_link(const char *vertex, const char *fragment)
{
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex);
    attach(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    glUseProgram(program);
    return program;
}

GLuint use_shaders(const char *vertex, const char *fragment)
{
    char sources[2][1024];
    snprintf(sources[0], sizeof sources[0],
             "#version 330\nlayout(location = 0) in vec3 position; uniform mat4 projection, view, model; out vec2 uv;\n"
             "void main() { uv = position.xy + 0.5;\n#line 10\n%s\n}",
             vertex ? vertex : "gl_Position = vec4(position, 1.0);");
    snprintf(sources[1], sizeof sources[1],
             "#version 330\nin vec2 uv; uniform sampler2D image; uniform vec4 tint; out vec4 color;\n"
             "void main() {\n#line 10\n%s\n}",
             fragment ? fragment : "color = vec4(uv, 0.5, 1.0);");
    return compile_and_link(sources[0], sources[1]);
}

GLint location_of(const char *name)
{
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    return glGetUniformLocation((GLuint)program, name);
}

void set_matrix(const char *name, mat4 matrix)
{
    glUniformMatrix4fv(location_of(name), 1, GL_FALSE, &matrix[0][0]);
}

void set_projection(float field_of_view, float aspect, float near)
{
    mat4 projection;
    mat4_perspective(projection, field_of_view, aspect, near, 100);
    set_matrix("projection", projection);
}

void set_view(float x, float y, float z)
{
    mat4 view;
    mat4_look_at(view, (vec3){x, y, z}, (vec3){0, 0, 0}, (vec3){0, 1, 0});
    set_matrix("view", view);
}

GLuint use_camera(const char *vertex)
{
    GLuint program = use_shaders(vertex ? vertex : PROJECTED, NULL);
    mat4 model;
    mat4_identity(model);
    set_matrix("model", model);
    set_view(0, 0, 4);
    set_projection(radians(45), (float)WIDTH / HEIGHT, 0.1F);
    return program;
}

void upload(GLenum target, size_t size, const void *data)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
}

void feed_positions(size_t size, const void *data)
{
    upload(GL_ARRAY_BUFFER, size, data);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

void draw_triangle(void)
{
    feed_positions(sizeof triangle, triangle);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void draw_cube(bool clockwise, unsigned first)
{
    static const char faces[] = "046062137175015054267273023031457476";
    float corners[8][3];
    GLuint indices[36];
    for (int i = 0; i < 24; i++)
        corners[i / 3][i % 3] = (float)(i / 3 >> i % 3 & 1) - 0.5F;
    for (int i = 0; i < 36; i++)
        indices[clockwise ? 35 - i : i] = first + (GLuint)(faces[i] - '0');
    feed_positions(sizeof corners, corners);
    upload(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    glDrawElements(GL_TRIANGLES, 36, GL_UNSIGNED_INT, NULL);
}

GLuint make_texture(bool linear)
{
    GLuint texture;
    GLubyte texels[64];
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i] = (GLubyte)(60 + 3 * i);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    if (linear)
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return texture;
}

void make_framebuffer(GLuint texture, bool with_depth)
{
    GLuint framebuffer, depth;
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    if (with_depth) {
        glGenRenderbuffers(1, &depth);
        glBindRenderbuffer(GL_RENDERBUFFER, depth);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, WIDTH, HEIGHT);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    }
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void end_frame(void)
{
    static GLuint pixels[WIDTH * HEIGHT];
    GLuint digest = 0;
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        digest = digest * 31 + pixels[i];
    printf("picture %08x\n", digest);
}

static void print_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const GLchar *text,
                          const void *user)
{
    (void)source, (void)type, (void)severity, (void)user;
    printf("message %u: %.*s\n", id, length, text);
}

static bool open_context(bool debug)
{
    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8,
        EGL_NONE};
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    EGLConfig config;
    EGLint count;
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglChooseConfig(display, wanted, &config, 1, &count))
        return false;
    EGLSurface surface =
        eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE});
    EGLContext context = eglCreateContext(display, config, NULL, (EGLint[]){EGL_CONTEXT_OPENGL_DEBUG, debug, EGL_NONE});
    if (!eglMakeCurrent(display, surface, surface, context))
        return false;
    glDebugMessageCallback(print_message, NULL);
    return strncmp((const char *)glGetString(GL_RENDERER), "Clipspace", strlen("Clipspace")) == 0;
}

static Mistake *mistakes;

void enlist(Mistake *mistake)
{
    mistake->next = mistakes;
    mistakes = mistake;
}

static int list_mistakes(void)
{
    for (const Mistake *mistake = mistakes; mistake; mistake = mistake->next)
        if (mistake->ids)
            printf("%s\t%s\t%s\n", mistake->name, mistake->ids, mistake->says);
    return EXIT_SUCCESS;
}

int main(int count, char **arguments)
{
    if (count < 3)
        return list_mistakes();
    const Mistake *mistake = mistakes;
    while (mistake && strcmp(mistake->name, arguments[1]) != 0)
        mistake = mistake->next;
    if (!mistake || !open_context(count > 3))
        return EXIT_FAILURE;
    glClearColor(0.1F, 0.1F, 0.2F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    mistake->run(strcmp(arguments[2], "broken") == 0);
    end_frame();
    return EXIT_SUCCESS;
}
