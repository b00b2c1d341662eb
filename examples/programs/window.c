#include "window.h"

#include <stdio.h>
#include <stdlib.h>

static void give_up(const char *reason)
{
    fprintf(stderr, "%s\n", reason);
    exit(EXIT_FAILURE);
}

GLFWwindow *open_window(const char *title)
{
    if (!glfwInit())
        give_up("There is no display to open a window on.");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfwCreateWindow(800, 600, title, NULL, NULL);
    if (!window)
        give_up("The driver does not offer OpenGL 3.3.");
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    printf("Drawing with %s\n", (const char *)glGetString(GL_RENDERER));
    fflush(stdout);
    return window;
}

bool begin_frame(GLFWwindow *window, float *aspect)
{
    glfwWaitEventsTimeout(1.0 / 60);
    int width, height;
    glfwGetFramebufferSize(window, &width, &height);
    *aspect = height > 0 ? (float)width / (float)height : 1;

    /* After the divide by w, x and y run from -1 to 1. The viewport stretches that square over these pixels. */
    glViewport(0, 0, width, height);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    return !glfwWindowShouldClose(window) && glfwGetKey(window, GLFW_KEY_ESCAPE) != GLFW_PRESS;
}

static void give_up_with_log(PFNGLGETSHADERINFOLOGPROC get_log, GLuint object)
{
    char log[1024];
    get_log(object, sizeof log, NULL, log);
    give_up(log);
}

/* A shader that fails to compile raises no error, and draws nothing. Always ask. */
static void attach_shader(GLuint program, GLenum stage, const char *text)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled)
        give_up_with_log(glGetShaderInfoLog, shader);
    glAttachShader(program, shader);
}

GLuint use_shaders(const char *vertex_shader, const char *fragment_shader)
{
    GLint linked;
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_shader);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_shader);
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked)
        give_up_with_log(glGetProgramInfoLog, program);
    glUseProgram(program);
    return program;
}
