/* Each kind of work at one size and at ten times that, to see that time and memory grow no faster. The variant is
 * the number of triangles, of draws, and of lines in the shader. A frame of a shader scene compiles it anew. */
#include "harness.h"

static GLuint program;
static Mesh mesh;

static void link_lines(unsigned lines)
{
    static char source[1 << 21];
    static int serial;
    char *next = source + sprintf(source, "#version 330 core\nin vec3 n; out vec4 c; void main() { c = vec4(n, %d);\n",
                                  ++serial);
    for (unsigned i = 0; i < lines; i++)
        next += sprintf(next, "c.xyz = c.yzx * 0.%u + abs(c.xyz - 0.%u) * 0.3;\n", 500 + i % 199, 100 + i % 797);
    sprintf(next, "}\n");
    glDeleteProgram(program);
    program = link_program(GLSL(layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal;
                                uniform mat4 model, view, projection; out vec3 n;
                                void main() { n = normal; gl_Position = projection * view * model * vec4(position, 1); }),
                           NULL, source);
    set_camera(program, 0, 0.5f, 4.2f);
}

static void setup(void)
{
    int rows = (int)sqrtf((float)scene->variant[0] / 20);
    mesh = surface_mesh(knot, (int)scene->variant[0] / 2 / rows, rows);
    link_lines(0);
    glEnable(GL_DEPTH_TEST);
}

static void draw(float t)
{
    if (scene->variant[2])
        link_lines(scene->variant[2]);
    GLint model = glGetUniformLocation(program, "model");
    for (unsigned i = 0; i < scene->variant[1]; i++) {
        float x = (float)(i % 101) / 40, y = (float)(i % 67) / 40;
        glUniformMatrix4fv(
            model, 1, GL_FALSE,
            (scene->variant[1] > 1 ? placement(x - 1.2f, y - 0.8f, 0, t, 0.02f) : placement(0, 0, 0, t, 1)).m);
        draw_mesh(mesh);
    }
}

const Scene scenes[] = {
    {"triangles", 1280, 720, setup, draw, {500000, 1, 0}},
    {"triangles-x10", 1280, 720, setup, draw, {5000000, 1, 0}},
    {"draws", 1280, 720, setup, draw, {80, 10000, 0}},
    {"draws-x10", 1280, 720, setup, draw, {80, 100000, 0}},
    {"pixels", 1920, 1080, setup, draw, {2000, 1, 0}},
    {"pixels-x10", 6072, 3415, setup, draw, {2000, 1, 0}},
    {"shader", 32, 32, setup, draw, {80, 1, 300}},
    {"shader-x10", 32, 32, setup, draw, {80, 1, 3000}},
    {0},
};
