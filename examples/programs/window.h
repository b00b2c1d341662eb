/* What the example programs share: a window, and shaders compiled from strings. */
#pragma once

#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <stdbool.h>

/* Opens an 800x600 window with an OpenGL 3.3 core context, and prints which driver draws it. */
GLFWwindow *open_window(const char *title);

/* Handles events and clears the next frame. Returns false once the user closes the window or presses Esc. */
bool begin_frame(GLFWwindow *window, float *aspect);

/* Compiles and links a program, and puts it in use. */
GLuint use_shaders(const char *vertex_shader, const char *fragment_shader);
