/* A cube's twelve triangles have 36 corners, but only 8 different ones.
 *
 * So the vertex buffer holds each once, and an element buffer lists the triangles by index. Indices count from 0. */
#include "window.h"

#include <clipspace/math.h>

static const char vertex_shader[] = "#version 330 core\n"
                                    "layout(location = 0) in vec3 place;\n"
                                    "uniform mat4 mvp;\n"
                                    "out vec3 color;\n"
                                    "void main() { gl_Position = mvp * vec4(place - 0.5, 1.0); color = place; }\n";

static const char fragment_shader[] = "#version 330 core\n"
                                      "in vec3 color;\n"
                                      "out vec4 pixel;\n"
                                      "void main() { pixel = vec4(color, 1.0); }\n";

static const vec3 vertices[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}};

/* Each triangle runs anticlockwise as seen from outside, which is how OpenGL tells its front from its back. */
static const GLushort indices[] = {
    4, 5, 7, 4, 7, 6, /* front */
    1, 0, 2, 1, 2, 3, /* back */
    5, 1, 3, 5, 3, 7, /* right */
    0, 4, 6, 0, 6, 2, /* left */
    6, 7, 3, 6, 3, 2, /* top */
    0, 1, 5, 0, 5, 4, /* bottom */
};

/* The vertex array remembers the element buffer too. */
static void upload_cube(void)
{
    GLuint cube, buffers[2];
    glGenBuffers(2, buffers);
    glGenVertexArrays(1, &cube);
    glBindVertexArray(cube);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STATIC_DRAW);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
}

int main(void)
{
    GLFWwindow *window = open_window("An indexed cube");
    GLuint program = use_shaders(vertex_shader, fragment_shader);
    upload_cube();
    glEnable(GL_DEPTH_TEST); /* the nearest surface wins, whichever is drawn last */
    glEnable(GL_CULL_FACE);  /* triangles that face away are dropped before any pixel is shaded */

    for (float aspect; begin_frame(window, &aspect); glfwSwapBuffers(window)) {
        /* The cube spins about the diagonal from black to white, and the camera looks down it. */
        mat4 view, mvp;
        mat4_perspective(mvp, radians(45), aspect, 0.1F, 100);
        mat4_look_at(view, (vec3){1.7F, 1.7F, 1.7F}, (vec3){0, 0, 0}, (vec3){0, 1, 0});
        mat4_mul(mvp, mvp, view);
        mat4_rotate(mvp, mvp, (float)glfwGetTime() / 2, (vec3){1, 1, 1});
        glUniformMatrix4fv(glGetUniformLocation(program, "mvp"), 1, GL_FALSE, &mvp[0][0]);
        glDrawElements(GL_TRIANGLES, sizeof indices / sizeof indices[0], GL_UNSIGNED_SHORT, NULL);
    }
    glfwTerminate();
    return 0;
}
