/* A driver-neutral OpenGL 3.3 benchmark: what a scene is, and the helpers that scenes share. */
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define GLSL(...) "#version 330 core\n" #__VA_ARGS__

typedef struct {
    const char *name;
    int width, height;
    void (*setup)(void);
    void (*draw)(float seconds); /* the output framebuffer is bound and cleared */
    unsigned variant[3];         /* for scenes that share their functions */
} Scene;

typedef struct {
    float m[16];
} Mat4; /* column-major */
typedef struct {
    GLuint vao;
    GLsizei indices;
} Mesh; /* attributes: 0 position, 1 normal, 2 uv */
typedef void Surface(float u, float v, float position[3]);

extern const Scene scenes[]; /* ends with an entry that has no name */
extern const Scene *scene;   /* the one being run; a name that starts with "legacy" gets a compatibility context */

Mat4 multiply(Mat4 a, Mat4 b);
Mat4 placement(float x, float y, float z, float angle, float scale);
Mat4 look_at_origin(float x, float y, float z);
Mat4 perspective(float degrees, float aspect, float near, float far);
float random_unit(void);

Surface plane, sphere, knot;
Mesh surface_mesh(Surface *surface, int columns, int rows);
Mesh cube_mesh(void);
void draw_mesh(Mesh mesh);
void draw_fullscreen(void);
extern const char fullscreen_vertex_shader[]; /* passes on `vec2 uv` */
GLuint fullscreen_program(const char *fragment_format, ...) __attribute__((format(printf, 1, 2)));
void set_float(const char *name, float value); /* in the current program */

GLuint link_program(const char *vertex, const char *geometry, const char *fragment);
void set_matrix(GLuint program, const char *name, Mat4 value);
void set_camera(GLuint program, float x, float y, float z);
GLuint pattern_texture(int size, GLenum min_filter);
GLuint target_texture(GLenum internal_format, int width, int height);
GLuint framebuffer(const GLuint *colors, int color_count, GLuint depth);
void bind_texture(GLuint program, const char *sampler, int unit, GLuint texture);
void bind_output(void);
GLuint output_framebuffer(void);
