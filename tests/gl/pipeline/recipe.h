/* Seeded scenes of random draws, rendered in child processes so that each can have its own driver and settings.
 * A test that uses them must open no context of its own. */
#pragma once

#include "gl/pipeline/canvas.h"

/* What may vary from draw to draw, or is switched on for the scene. */
typedef enum Feature {
    DEPTH = 1 << 0,
    STENCIL = 1 << 1,
    SCISSOR = 1 << 2,
    BLEND = 1 << 3, /* and colour masks */
    CULL = 1 << 4,
    PERSPECTIVE = 1 << 5,
    OUTSIDE = 1 << 6, /* vertices beyond every side of the view, and behind the eye */
    USER_PLANES = 1 << 7,
    DEPTH_CLAMP = 1 << 8,
    OFFSET = 1 << 9,
    POLYGON_MODES = 1 << 10,
    PROVOKING = 1 << 11,
    INDICES = 1 << 12,
    RESTART = 1 << 13,
    INSTANCES = 1 << 14,
    GEOMETRY = 1 << 15,
    DISCARD = 1 << 16,
    FRAG_DEPTH = 1 << 17,
    PRIMITIVE_ID = 1 << 18,
    CLEARS = 1 << 19,
    WIDTHS = 1 << 20, /* of points and lines */
    VIEWPORT = 1 << 21,
    QUERIES = 1 << 22,
    FEEDBACK = 1 << 23,
    MULTISAMPLE = 1 << 24,
    COVERAGE = 1 << 25, /* alpha to coverage, centroids, and switching multisampling off */
    SAMPLE_MASK = 1 << 26,
    LAYERED = 1 << 27,
    EVERY_FEATURE = (1 << 28) - 1
} Feature;

/* Sets of primitive types, with a bit for each GL number. */
enum {
    POINTS = 1 << GL_POINTS,
    LINES =
        1 << GL_LINES | 1 << GL_LINE_LOOP | 1 << GL_LINE_STRIP | 1 << GL_LINES_ADJACENCY | 1 << GL_LINE_STRIP_ADJACENCY,
    TRIANGLES = 1 << GL_TRIANGLES | 1 << GL_TRIANGLE_STRIP | 1 << GL_TRIANGLE_FAN | 1 << GL_TRIANGLES_ADJACENCY |
                1 << GL_TRIANGLE_STRIP_ADJACENCY,
};

typedef struct Recipe {
    const char *name;
    unsigned modes; /* taken in turn */
    unsigned features;
    int draws, vertices;
    float step; /* the most that a vertex lies from the one before, in device coordinates */
    uint64_t seed;
} Recipe;

enum { FEEDBACK_FLOATS = 1 << 16 };

typedef struct Outcome {
    Picture layers[LAYERS];
    GLuint samples_passed, primitives_generated, primitives_written;
    float feedback[FEEDBACK_FLOATS];
} Outcome;

/* `setting` is "llvmpipe", or NAME=VALUE for Clipspace's environment. */
Outcome *render_recipes(const char *setting, const Recipe *recipes, size_t count);
void free_outcomes(Outcome *outcomes, size_t count);

/* draws.c: one recipe, in the current context. */
void draw_recipe(const Recipe *recipe, Outcome *outcome);

/* programs.c. `output` is GL_POINTS, GL_LINES or GL_TRIANGLES, and matters only with GEOMETRY. */
void use_recipe_program(unsigned features, GLenum mode, GLenum output);
