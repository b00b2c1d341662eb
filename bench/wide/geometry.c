/* Work before the rasterizer: every primitive type, geometry shaders, feedback, skinning and vertex formats. */
#include "harness.h"

static GLuint program;
static Mesh mesh;
static GLsizei count;

static const char plain_vertex[] = GLSL(
    layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal;
    uniform mat4 model, view, projection; out vec3 shade;
    void main() { shade = normal * 0.5 + 0.5; gl_Position = projection * view * model * vec4(position, 1.0); });
static const char plain_fragment[] = GLSL(in vec3 shade; out vec4 color; void main() { color = vec4(shade, 1.0); });

static void knot_setup(const char *vertex, const char *geometry, const char *fragment)
{
    program = link_program(vertex, geometry, fragment);
    mesh = surface_mesh(knot, 400, 40);
    set_camera(program, 0, 0.5f, 4.2f);
    glEnable(GL_DEPTH_TEST);
}

static void turn(float t)
{
    set_matrix(program, "model", placement(0, 0, 0, t - 0.8f, 1));
}

static void knot_draw(float t)
{
    turn(t);
    draw_mesh(mesh);
}

/* The variant is the primitive type, and the size of points and lines. */
static void primitives_setup(void)
{
    enum { COLUMNS = 400, ROWS = 40 };
    static GLuint indices[COLUMNS * (2 * ROWS + 3)];
    GLenum mode = scene->variant[0];
    knot_setup(plain_vertex, NULL, plain_fragment);
    glPointSize((float)scene->variant[1]);
    glLineWidth((float)scene->variant[1]);
    glEnable(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(~0U);
    for (GLuint x = 0; x < COLUMNS; x++) {
        for (GLuint y = 0; y <= ROWS; y++) {
            indices[count++] = x * (ROWS + 1) + y;
            if (mode != GL_LINE_STRIP && mode != GL_LINE_LOOP)
                indices[count++] = (x + 1) * (ROWS + 1) + y;
        }
        indices[count++] = ~0U;
    }
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
}

static void primitives_draw(float t)
{
    turn(t);
    glDrawElements(scene->variant[0], count, GL_UNSIGNED_INT, NULL);
}

static void cloud_setup(void)
{
    knot_setup(plain_vertex, NULL, plain_fragment);
    mesh = surface_mesh(knot, 2000, 250);
}

static void cloud_draw(float t)
{
    turn(t);
    glDrawArrays(GL_POINTS, 0, 2001 * 251);
}

static void wireframe_setup(void)
{
    knot_setup(plain_vertex, NULL, plain_fragment);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
}

static void unindexed_draw(float t)
{
    turn(t);
    glDrawArrays(scene->variant[0], 0, (GLsizei)scene->variant[1]);
}

static void plain_setup(void)
{
    knot_setup(plain_vertex, NULL, plain_fragment);
}

static void shuffled_setup(void)
{
    plain_setup();
    GLuint(*triangles)[3] = glMapBuffer(GL_ELEMENT_ARRAY_BUFFER, GL_READ_WRITE);
    for (int i = mesh.indices / 3 - 1; i > 0; i--) {
        int other = (int)(random_unit() * (float)i);
        for (int k = 0; k < 3; k++) {
            GLuint index = triangles[i][k];
            triangles[i][k] = triangles[other][k];
            triangles[other][k] = index;
        }
    }
    glUnmapBuffer(GL_ELEMENT_ARRAY_BUFFER);
}

static const char face_fragment[] = GLSL(in vec3 face; out vec4 color; void main() { color = vec4(face, 1.0); });

static void explode_setup(void)
{
    knot_setup(plain_vertex, GLSL(
        layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; in vec3 shade[]; out vec3 face;
        void main() {
            vec4 middle = (gl_in[0].gl_Position + gl_in[1].gl_Position + gl_in[2].gl_Position) / 3.0;
            for (int i = 0; i < 3; i++) {
                face = shade[0]; gl_Position = mix(gl_in[i].gl_Position, middle, 0.1); EmitVertex();
            }
        }), face_fragment);
}

static void billboards_setup(void)
{
    knot_setup(plain_vertex, GLSL(
        layout(points) in; layout(triangle_strip, max_vertices = 4) out; in vec3 shade[]; out vec3 face;
        void main() {
            for (int i = 0; i < 4; i++) {
                face = shade[0]; gl_Position = gl_in[0].gl_Position + vec4(i & 1, i >> 1, 0, 0) * 0.04; EmitVertex();
            }
        }), face_fragment);
}

static void feedback_setup(void)
{
    GLuint buffer;
    plain_setup();
    mesh = surface_mesh(knot, 1000, 200);
    glTransformFeedbackVaryings(program, 2, (const char *[]){"gl_Position", "shade"}, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    set_camera(program, 0, 0.5f, 4.2f);
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, 200000L * 28, NULL, GL_STREAM_COPY);
}

static void feedback_draw(float t)
{
    turn(t);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, 200000);
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
}

static void skinning_setup(void)
{
    knot_setup(GLSL(
        layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal; layout(location = 2) in vec2 uv0;
        uniform mat4 model, view, projection, bones[64]; out vec3 shade;
        void main() {
            float along = uv0.x * 60.0; int i = int(along); float w = fract(along);
            mat4 skin = (bones[i] * (1.0 - w) + bones[i + 1] * w + bones[i + 2] * (1.0 - w) + bones[i + 3] * w) * 0.5;
            shade = mat3(skin) * normal * 0.5 + 0.5;
            gl_Position = projection * view * model * (skin * vec4(position, 1.0));
        }), NULL, plain_fragment);
    Mat4 bones[64];
    for (int i = 0; i < 64; i++)
        bones[i] = placement(0, 0, 0, 0.2f * sinf((float)i), 1);
    glUniformMatrix4fv(glGetUniformLocation(program, "bones"), 64, GL_FALSE, bones[0].m);
}

static void instances_setup(void)
{
    enum { INSTANCES = 20000 };
    static GLshort offsets[INSTANCES][4];
    GLuint buffer;
    knot_setup(GLSL(
        layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal; layout(location = 3) in vec3 offset;
        uniform mat4 model, view, projection; out vec3 shade;
        void main() { shade = normal * 0.5 + 0.5; gl_Position = projection * view * model * vec4(position * 0.01 + offset * 1.5, 1.0); }),
        NULL, plain_fragment);
    mesh = cube_mesh();
    for (int i = 0; i < 4 * INSTANCES; i++)
        offsets[i / 4][i % 4] = (GLshort)(65000 * (random_unit() - 0.5f));
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof offsets, offsets, GL_STATIC_DRAW);
    glVertexAttribPointer(3, 4, GL_SHORT, GL_TRUE, 0, NULL);
    glVertexAttribDivisor(3, 1);
    glEnableVertexAttribArray(3);
    glEnable(GL_CULL_FACE);
}

static void instances_draw(float t)
{
    turn(t);
    glDrawElementsInstanced(GL_TRIANGLES, mesh.indices, GL_UNSIGNED_INT, NULL, 20000);
}

static void inside_setup(void)
{
    plain_setup();
    set_camera(program, 0.9f, 0.3f, 0.5f);
}

const Scene scenes[] = {
    {"points", 1280, 720, primitives_setup, primitives_draw, {GL_POINTS, 1}},
    {"points-large", 1280, 720, primitives_setup, primitives_draw, {GL_POINTS, 9}},
    {"point-cloud", 1280, 720, cloud_setup, cloud_draw, {0}},
    {"lines", 1280, 720, primitives_setup, primitives_draw, {GL_LINES, 1}},
    {"line-strips", 1280, 720, primitives_setup, primitives_draw, {GL_LINE_STRIP, 1}},
    {"line-loops-wide", 1280, 720, primitives_setup, primitives_draw, {GL_LINE_LOOP, 3}},
    {"triangle-strips", 1280, 720, primitives_setup, primitives_draw, {GL_TRIANGLE_STRIP, 1}},
    {"triangle-fan", 1280, 720, plain_setup, unindexed_draw, {GL_TRIANGLE_FAN, 4000}},
    {"wireframe", 1280, 720, wireframe_setup, knot_draw, {0}},
    {"shuffled", 1280, 720, shuffled_setup, knot_draw, {0}},
    {"mesh-small", 128, 128, plain_setup, knot_draw, {0}},
    {"near-clipped", 1280, 720, inside_setup, knot_draw, {0}},
    {"geometry-explode", 1280, 720, explode_setup, knot_draw, {0}},
    {"geometry-billboards", 1280, 720, billboards_setup, unindexed_draw, {GL_POINTS, 16000}},
    {"feedback", 64, 64, feedback_setup, feedback_draw, {0}},
    {"skinning", 256, 256, skinning_setup, knot_draw, {0}},
    {"instances", 1280, 720, instances_setup, instances_draw, {0}},
    {0},
};
