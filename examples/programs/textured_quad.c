/* A textured, tinted square, from a buffer that keeps each vertex's position and texture coordinates together.
 *
 * Two numbers tell OpenGL how to pick an attribute out of such a buffer, both in bytes: the stride from one vertex
 * to the next, and the attribute's offset within a vertex. Let the compiler work them out. */
#include "window.h"

#include <stddef.h>

static const char vertex_shader[] =
    "#version 330 core\n"
    "layout(location = 0) in vec2 position;\n"
    "layout(location = 1) in vec2 uv;\n"
    "out vec2 spot;\n"
    "uniform float aspect;\n"
    "void main() { gl_Position = vec4(position / vec2(aspect, 1), 0, 1); spot = uv; }\n";

static const char fragment_shader[] = "#version 330 core\n"
                                      "in vec2 spot;\n"
                                      "uniform sampler2D picture;\n"
                                      "uniform vec4 tint;\n"
                                      "out vec4 pixel;\n"
                                      "void main() { pixel = tint * texture(picture, spot); }\n";

typedef struct Vertex {
    float position[2];
    float uv[2]; /* 0,0 is the texture's first texel */
} Vertex;

static const Vertex strip[] = {
    {{-0.8F, -0.8F}, {0, 0}},
    {{0.8F, -0.8F}, {1, 0}},
    {{-0.8F, 0.8F}, {0, 1}},
    {{0.8F, 0.8F}, {1, 1}},
};

static void describe_attribute(GLuint location, size_t offset)
{
    glVertexAttribPointer(location, 2, GL_FLOAT, GL_FALSE, sizeof(Vertex), (const void *)offset);
    glEnableVertexAttribArray(location);
}

static void upload_quad(void)
{
    GLuint quad, interleaved;
    glGenVertexArrays(1, &quad);
    glGenBuffers(1, &interleaved);
    glBindVertexArray(quad);
    glBindBuffer(GL_ARRAY_BUFFER, interleaved);
    glBufferData(GL_ARRAY_BUFFER, sizeof strip, strip, GL_STATIC_DRAW);
    describe_attribute(0, offsetof(Vertex, position));
    describe_attribute(1, offsetof(Vertex, uv));
}

static void upload_texture(void)
{
    static const GLubyte texels[2][2][4] = {
        {{255, 0, 0, 255}, {0, 255, 0, 255}},     /* the bottom row: red, green */
        {{0, 0, 255, 255}, {255, 255, 255, 255}}, /* the top row: blue, white */
    };
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    /* The default filter wants mipmaps, and reads black without them. */
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

int main(void)
{
    GLFWwindow *window = open_window("A textured quad");
    GLuint program = use_shaders(vertex_shader, fragment_shader);
    upload_quad();
    upload_texture();
    glUniform4f(glGetUniformLocation(program, "tint"), 1, 0.8F, 0.6F, 1); /* left unset, it would be black */

    for (float aspect; begin_frame(window, &aspect); glfwSwapBuffers(window)) {
        glUniform1f(glGetUniformLocation(program, "aspect"), aspect);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
    glfwTerminate();
    return 0;
}
