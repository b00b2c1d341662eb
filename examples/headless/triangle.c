/* Draws a triangle with no window, and prints it. This is standard EGL and OpenGL ES: any driver will run it. */
#include <EGL/egl.h>
#include <GLES3/gl3.h>
#include <stdbool.h>
#include <stdio.h>

enum { WIDTH = 24, HEIGHT = 6 };

static bool make_context(void)
{
    const EGLint needs[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_NONE};
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    EGLConfig config;
    EGLint count;
    if (!eglInitialize(display, NULL, NULL) || !eglChooseConfig(display, needs, &config, 1, &count) || count == 0)
        return false;
    EGLSurface surface =
        eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE});
    EGLContext context = eglCreateContext(display, config, NULL, (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    return context && eglMakeCurrent(display, surface, surface, context);
}

static void attach_shader(GLuint program, GLenum type, const char *source)
{
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

int main(void)
{
    if (!make_context()) {
        fprintf(stderr, "no OpenGL ES 3 context: EGL error %#x\n", (unsigned)eglGetError());
        return 1;
    }
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, "attribute vec4 position; void main() { gl_Position = position; }");
    attach_shader(program, GL_FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(1); }");
    glBindAttribLocation(program, 0, "position");
    glLinkProgram(program);
    glUseProgram(program);

    static const float corners[] = {-1, -1, 1, -1, 0, 1};
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glEnableVertexAttribArray(0);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);

    GLubyte pixels[HEIGHT][WIDTH][4] = {0};
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    printf("%s\n", (const char *)glGetString(GL_RENDERER));
    for (int y = HEIGHT - 1; y >= 0; y--) {
        for (int x = 0; x < WIDTH; x++)
            putchar(pixels[y][x][0] ? '#' : '.');
        putchar('\n');
    }
    return 0;
}
