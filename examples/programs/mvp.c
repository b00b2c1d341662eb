/* One triangle, placed by one matrix.
 *
 * The model, view and projection matrices are the same for every vertex, so the program multiplies them once a
 * frame, and the shader is left with a single product. */
#include "window.h"

#include <clipspace/math.h>

static const char vertex_shader[] = "#version 330 core\n"
                                    "layout(location = 0) in vec3 corner;\n"
                                    "uniform mat4 mvp;\n"
                                    "void main() { gl_Position = mvp * vec4(corner, 1.0); }\n";

static const char fragment_shader[] = "#version 330 core\n"
                                      "out vec4 pixel;\n"
                                      "void main() { pixel = vec4(1.0, 0.6, 0.0, 1.0); }\n";

static const vec3 corners[] = {{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}};

static void upload_triangle(void)
{
    GLuint vertex_array, buffer;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(vec3), NULL);
    glEnableVertexAttribArray(0);
}

int main(void)
{
    GLFWwindow *window = open_window("One matrix");
    GLint mvp_location = glGetUniformLocation(use_shaders(vertex_shader, fragment_shader), "mvp");
    upload_triangle();

    for (float aspect; begin_frame(window, &aspect); glfwSwapBuffers(window)) {
        mat4 model, view, projection, mvp;
        mat4_identity(model);
        mat4_translate(model, model, (vec3){1, 0, 0});
        mat4_look_at(view, (vec3){0, 0, 4}, (vec3){0, 0, 0}, (vec3){0, 1, 0});
        mat4_perspective(projection, radians(60), aspect, 0.1F, 100);

        /* Read a product from the right: the vertex meets the model matrix first. */
        mat4_mul(mvp, view, model);
        mat4_mul(mvp, projection, mvp);
        glUniformMatrix4fv(mvp_location, 1, GL_FALSE, &mvp[0][0]);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    glfwTerminate();
    return 0;
}
