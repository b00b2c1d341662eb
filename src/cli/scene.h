/* A model and its shaders, ready to draw into whichever framebuffer is bound. Every command that draws shares it.
 *
 * Invariant: a frame depends only on the options and its Shot, never on the frames before it. */
#pragma once

#include "camera.h"
#include "inputs.h"

typedef struct Shot {
    int width, height;
    int frame;
    double seconds; /* since frame 0 */
    Camera camera;  /* before the turntable moves it */
    vec4 mouse;     /* Shadertoy's iMouse */
    bool wireframe;
} Shot;

/* A mesh's buffers, each filled when it is first drawn from. */
typedef struct Buffers {
    GLuint arrays[ARRAY_COUNT], indices[PRIMITIVE_COUNT];
} Buffers;

typedef struct Scene {
    const Options *options;
    Model model;
    Textures textures;
    Program program; /* its id is 0 until shaders have loaded */
    Inputs inputs;
    Buffers *buffers;
    GLuint vertex_array;
} Scene;

/* Reads the model and the textures, and needs no context. */
Scene scene_load(const Options *options);
void scene_free(Scene *scene);

/* Returns null, or the errors for the caller to free. After errors, the scene keeps the shaders that it had. */
char *scene_load_shaders(Scene *scene);
/* Whether the shaders read the field at this offset in Facts. */
bool scene_feeds(const Scene *scene, size_t field);
/* The samples a pixel worth having: a shader that fills the picture has no edges to smooth. */
int scene_samples(const Scene *scene);

/* Frame 0, as the options describe it. */
Shot scene_shot(const Scene *scene);
void scene_draw(Scene *scene, const Shot *shot);
