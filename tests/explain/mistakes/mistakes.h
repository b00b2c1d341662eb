/* Small programs, each with one mistake that can be switched off: `mistakes NAME broken|fixed`.
 *
 * Each starts on a cleared pbuffer with a depth buffer, and the pixels are read once it returns. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <clipspace/math.h>

enum { WIDTH = 96, HEIGHT = 64 };

typedef struct Mistake {
    const char *name, *ids, *says;
    void (*run)(bool broken);
    struct Mistake *next;
} Mistake;

void enlist(Mistake *mistake);

/* Begins the function of one. Broken, it must give exactly these findings, in order, and a report that `says` this.
 * Fixed, it must give none. `mistakes` with no argument lists them for findings_test.c. */
#define MISTAKE(name, ids, says)                                                                                       \
    static void name(bool broken);                                                                                     \
    static __attribute__((constructor)) void enlist_##name(void)                                                       \
    {                                                                                                                  \
        static Mistake mistake = {#name, ids, says, name, NULL};                                                       \
        enlist(&mistake);                                                                                              \
    }                                                                                                                  \
    static void name(bool broken)

/* One that is not listed, for a test of its own. */
#define PROGRAM(name) MISTAKE(name, NULL, NULL)

/* The bodies of main. They see `position`, the three matrices, `uv`, `image`, `tint` and `color`, and the first line
 * of each is line 10. NULL gives a plain one. The program is put in use. */
GLuint use_shaders(const char *vertex, const char *fragment);
GLuint compile_and_link(const char *vertex, const char *fragment);

#define PROJECTED "gl_Position = projection * view * model * vec4(position, 1.0);"
#define TEXTURED "color = texture(image, uv);"

GLint location_of(const char *name);
void set_matrix(const char *name, mat4 matrix);
void set_projection(float field_of_view, float aspect, float near);
void set_view(float x, float y, float z); /* where the camera stands, looking at the origin */
/* A PROJECTED program, with the camera at (0, 0, 4). */
GLuint use_camera(const char *vertex);

void upload(GLenum target, size_t size, const void *data);
void feed_positions(size_t size, const void *data);
extern const float triangle[9];
void draw_triangle(void);
/* With indices that start at `first`. */
void draw_cube(bool clockwise, unsigned first);

/* 4x4 and bound. With `linear`, it needs no mipmaps. */
GLuint make_texture(bool linear);
void make_framebuffer(GLuint texture, bool with_depth);
void end_frame(void);
