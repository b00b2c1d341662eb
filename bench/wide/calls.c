/* Work for each call: thousands of tiny draws, with something different changing between them, and old-style GL. */
#include "harness.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <string.h>

enum { DRAWS = 2000 };
enum Change { UNIFORM, COLOR, TEXTURE, PROGRAM, BLENDING, SCISSOR, BLOCK, SUB_DATA, ORPHAN, MAP, QUERY };

static GLuint programs[2], textures[2], targets[2], query, list;
static GLint offset_locations[2], tint_location;
static const float corners[8] = {0, 0, 0.03f, 0, 0, 0.04f, 0.03f, 0.04f};

static void draws_setup(void)
{
    static float blocks[DRAWS][64];
    GLuint array, buffers[2];
    for (int i = 2; i--;) {
        textures[i] = pattern_texture(16, GL_LINEAR);
        programs[i] = link_program(
            GLSL(layout(location = 0) in vec2 corner; uniform vec2 offset; layout(std140) uniform Block { vec2 shift; }; out vec2 uv;
                 void main() { uv = corner * 20.0; gl_Position = vec4(corner + offset + shift, 0, 1); }), NULL,
            i ? GLSL(in vec2 uv; out vec4 color; void main() { color = vec4(uv, 0, 1); })
              : GLSL(in vec2 uv; uniform sampler2D image; uniform float tint = 1.0; out vec4 color;
                     void main() { color = texture(image, uv) * tint; }));
        offset_locations[i] = glGetUniformLocation(programs[i], "offset");
    }
    tint_location = glGetUniformLocation(programs[0], "tint");
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, DRAWS * sizeof corners, NULL, GL_STREAM_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof corners, corners);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    for (int i = 0; i < DRAWS; i++)
        blocks[i][0] = 0.01f * random_unit();
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffers[1]);
    glBufferData(GL_UNIFORM_BUFFER, sizeof blocks, blocks, GL_STATIC_DRAW);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glGenQueries(1, &query);
}

/* Returns the first vertex. */
static GLint change(enum Change what, int i)
{
    GLintptr at = (GLintptr)(i * sizeof corners);
    GLint buffer;
    switch (what) {
    case COLOR: glUniform1f(tint_location, (float)(i % 16) / 16); return 0;
    case TEXTURE: glBindTexture(GL_TEXTURE_2D, textures[i % 2]); return 0;
    case PROGRAM: glUseProgram(programs[i % 2]); return 0;
    case BLENDING: (i % 2 ? glEnable : glDisable)(GL_BLEND); return 0;
    case SCISSOR: glEnable(GL_SCISSOR_TEST), glScissor(i % 7, i % 5, 600, 400); return 0;
    case BLOCK:
        glGetIntegerv(GL_UNIFORM_BUFFER_BINDING, &buffer);
        glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer, 256L * i, 16);
        return 0;
    case SUB_DATA: glBufferSubData(GL_ARRAY_BUFFER, at, sizeof corners, corners); return 4 * i;
    case ORPHAN: glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STREAM_DRAW); return 0;
    case MAP:
        memcpy(glMapBufferRange(GL_ARRAY_BUFFER, at, sizeof corners, GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT),
               corners, sizeof corners);
        glUnmapBuffer(GL_ARRAY_BUFFER);
        return 4 * i;
    default: return 0;
    }
}

static void spot(int i, float t, float place[2])
{
    place[0] = (float)(i % 50) / 25 - 1 + 0.01f * t;
    place[1] = (float)(i - i % 50) / 1000 - 1;
}

static void draws_draw(float t)
{
    enum Change what = scene->variant[0];
    for (int i = 0; i < DRAWS; i++) {
        float place[2];
        GLint first = change(what, i);
        spot(i, t, place);
        glUniform2fv(offset_locations[what == PROGRAM ? i % 2 : 0], 1, place);
        if (what == QUERY)
            glBeginQuery(GL_SAMPLES_PASSED, query);
        glDrawArrays(GL_TRIANGLE_STRIP, first, 4);
        if (what == QUERY)
            glEndQuery(GL_SAMPLES_PASSED);
    }
    glDisable(GL_SCISSOR_TEST);
}

static void passes_setup(void)
{
    draws_setup();
    for (int i = 0; i < 2; i++) {
        textures[i] = target_texture(GL_RGBA8, 64, 64);
        targets[i] = framebuffer(&textures[i], 1, 0);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    fullscreen_program("%s", GLSL(in vec2 uv; uniform sampler2D image; out vec4 color;
                                  void main() { color = mix(texture(image, uv), vec4(uv, 0, 1), 0.25); }));
}

static void passes_draw(float t)
{
    (void)t;
    for (int i = 0; i <= 100; i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, i < 100 ? targets[i % 2] : output_framebuffer());
        glBindTexture(GL_TEXTURE_2D, textures[1 - i % 2]);
        draw_fullscreen();
    }
}

static void begin_end_draw(float t)
{
    for (int i = 0; i < 5 * DRAWS; i++) {
        float place[2];
        spot(i % DRAWS, t + (float)i / DRAWS, place);
        glBegin(GL_TRIANGLE_STRIP);
        for (int k = 0; k < 8; k += 2) {
            glColor3f(place[0], place[1], (float)k / 8);
            glVertex2f(place[0] + corners[k] / 2, place[1] + corners[k + 1] / 2);
        }
        glEnd();
    }
}

static void emit_ball(void)
{
    for (int x = 0; x < 16; x++) {
        glBegin(GL_QUAD_STRIP);
        for (int k = 0; k < 26; k++) {
            float p[3];
            sphere((float)(x + k % 2) / 16, (float)(k >> 1) / 12, p);
            glNormal3fv(p);
            glVertex3fv(p);
        }
        glEnd();
    }
}

static void lit_setup(void)
{
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    glEnable(GL_NORMALIZE);
    glEnable(GL_DEPTH_TEST);
    glNewList(list = glGenLists(1), GL_COMPILE);
    emit_ball();
    glEndList();
}

static void balls_draw(float t)
{
    for (int i = 0; i < 200; i++) {
        float place[2];
        spot(i * 10 + i / 5 % 10, t, place);
        glPushMatrix();
        glTranslatef(place[0], place[1], 0);
        glRotatef(40 * t, 1, 1, 0);
        glScalef(0.05f, 0.05f, 0.05f);
        glMaterialfv(GL_FRONT, GL_DIFFUSE, (float[]){place[0] * place[0], 0.5f, 0.7f, 1});
        if (scene->variant[0])
            glCallList(list);
        else
            emit_ball();
        glPopMatrix();
    }
}

static void client_arrays_draw(float t)
{
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, corners);
    for (int i = 0; i < DRAWS; i++) {
        float place[2];
        spot(i, t, place);
        glLoadMatrixf(placement(place[0], place[1], 0, 0, 1).m);
        glColor3f(place[0], place[1], 1);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
}

static void contexts_draw(float t)
{
    (void)t;
    EGLDisplay display = eglGetCurrentDisplay();
    EGLContext own = eglGetCurrentContext(), other = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, other);
    glGetString(GL_EXTENSIONS);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, own);
    eglDestroyContext(display, other);
}

static void no_setup(void)
{
}

#define BETWEEN_DRAWS(name, what)                                                                                      \
    {                                                                                                                  \
        name, 640, 480, draws_setup, draws_draw,                                                                       \
        {                                                                                                              \
            what                                                                                                       \
        }                                                                                                              \
    }

const Scene scenes[] = {
    BETWEEN_DRAWS("draws-uniform", UNIFORM),
    BETWEEN_DRAWS("draws-color", COLOR),
    BETWEEN_DRAWS("draws-texture", TEXTURE),
    BETWEEN_DRAWS("draws-program", PROGRAM),
    BETWEEN_DRAWS("draws-blending", BLENDING),
    BETWEEN_DRAWS("draws-scissor", SCISSOR),
    BETWEEN_DRAWS("draws-block", BLOCK),
    BETWEEN_DRAWS("draws-query", QUERY),
    BETWEEN_DRAWS("stream-sub-data", SUB_DATA),
    BETWEEN_DRAWS("stream-orphan", ORPHAN),
    BETWEEN_DRAWS("stream-map", MAP),
    {"small-passes", 64, 64, passes_setup, passes_draw, {0}},
    {"new-context", 64, 64, no_setup, contexts_draw, {0}},
    {"legacy-begin-end", 640, 480, no_setup, begin_end_draw, {0}},
    {"legacy-lit", 640, 480, lit_setup, balls_draw, {0}},
    {"legacy-lists", 640, 480, lit_setup, balls_draw, {1}},
    {"legacy-client-arrays", 640, 480, no_setup, client_arrays_draw, {0}},
    {0},
};
