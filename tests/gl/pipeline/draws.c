/* The random draws of a recipe. No two arguments of one call take random numbers, since compilers differ on which
 * comes first, and the frames' hashes must not. */
#include <math.h>
#include <stdlib.h>

#include "gl/pipeline/recipe.h"

enum { RESTART_INDEX = 0xfffff };

typedef struct Cook {
    const Recipe *recipe;
    Random random;
    GLenum mode;
    size_t captured; /* floats */
} Cook;

/* True for `eighths` in eight of the draws of a recipe that has the feature. */
static bool sometimes(Cook *cook, Feature feature, uint32_t eighths)
{
    return (cook->recipe->features & feature) && random_below(&cook->random, 8) < eighths;
}

static bool toggle(Cook *cook, Feature feature, uint32_t eighths, GLenum capability)
{
    bool on = sometimes(cook, feature, eighths);
    (on ? glEnable : glDisable)(capability);
    return on;
}

static int below(Cook *cook, int limit)
{
    return (int)random_below(&cook->random, (uint32_t)limit);
}

static float between(Cook *cook, float low, float high)
{
    return random_between(&cook->random, low, high);
}

static void choose_stencil(Cook *cook, GLenum face)
{
    static const GLenum operations[] = {GL_KEEP, GL_ZERO,   GL_REPLACE,   GL_INCR,
                                        GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};
    int mask = below(cook, 256), reference = below(cook, 4);
    glStencilFuncSeparate(face, GL_NEVER + below(cook, 8), reference, mask);
    GLenum on_pass = operations[below(cook, 8)], on_depth_failure = operations[below(cook, 8)];
    glStencilOpSeparate(face, operations[below(cook, 8)], on_depth_failure, on_pass);
    glStencilMaskSeparate(face, below(cook, 2) ? 255 : below(cook, 256));
}

static void choose_fragment_state(Cook *cook)
{
    toggle(cook, DEPTH, 7, GL_DEPTH_TEST);
    glDepthFunc(sometimes(cook, DEPTH, 3) ? GL_LESS + below(cook, 7) : GL_LESS);
    glDepthMask(!sometimes(cook, DEPTH, 1));
    if (toggle(cook, STENCIL, 4, GL_STENCIL_TEST)) {
        choose_stencil(cook, GL_FRONT);
        choose_stencil(cook, GL_BACK);
    }
    if (toggle(cook, SCISSOR, 4, GL_SCISSOR_TEST)) {
        int height = below(cook, HEIGHT), width = below(cook, WIDTH), y = below(cook, HEIGHT / 2) - 8;
        glScissor(below(cook, WIDTH / 2) - 8, y, width, height);
    }
    toggle(cook, BLEND, 3, GL_BLEND);
    int mask = 15;
    if (sometimes(cook, BLEND, 2)) {
        mask = below(cook, 2);
        mask *= below(cook, 16);
    }
    glColorMask(mask & 1, mask >> 1 & 1, mask >> 2 & 1, mask >> 3);
    toggle(cook, COVERAGE, 2, GL_SAMPLE_ALPHA_TO_COVERAGE);
    (sometimes(cook, COVERAGE, 2) ? glDisable : glEnable)(GL_MULTISAMPLE);
    if (toggle(cook, SAMPLE_MASK, 3, GL_SAMPLE_MASK))
        glSampleMaski(0, below(cook, 16));
}

static void choose_raster_state(Cook *cook)
{
    if (toggle(cook, CULL, 4, GL_CULL_FACE))
        glCullFace(below(cook, 2) ? GL_FRONT : GL_BACK);
    glFrontFace(sometimes(cook, CULL, 4) ? GL_CW : GL_CCW);
    toggle(cook, USER_PLANES, 8, GL_CLIP_DISTANCE0); /* with none enabled, llvmpipe uses all that are written */
    toggle(cook, USER_PLANES, 4, GL_CLIP_DISTANCE1);
    toggle(cook, DEPTH_CLAMP, 5, GL_DEPTH_CLAMP);
    toggle(cook, OFFSET, 5, GL_POLYGON_OFFSET_FILL);
    toggle(cook, OFFSET, 5, GL_POLYGON_OFFSET_LINE);
    toggle(cook, OFFSET, 5, GL_POLYGON_OFFSET_POINT);
    float units = between(cook, -100, 100);
    glPolygonOffset(between(cook, -2, 2), units);
    glPolygonMode(GL_FRONT_AND_BACK, sometimes(cook, POLYGON_MODES, 4) ? GL_POINT + below(cook, 2) : GL_FILL);
    glProvokingVertex(sometimes(cook, PROVOKING, 4) ? GL_FIRST_VERTEX_CONVENTION : GL_LAST_VERTEX_CONVENTION);
    toggle(cook, WIDTHS, 4, GL_PROGRAM_POINT_SIZE);
    glPointSize(sometimes(cook, WIDTHS, 6) ? (float)(1 + below(cook, 9)) : 1);
    glLineWidth(sometimes(cook, WIDTHS, 6) ? (float)(1 + below(cook, 5)) : 1);
    if (sometimes(cook, VIEWPORT, 4)) {
        int height = HEIGHT - below(cook, 60), width = WIDTH - below(cook, 60), y = below(cook, 60) - 30;
        glViewport(below(cook, 60) - 30, y, width, height);
        float far = between(cook, 0, 1);
        glDepthRange(between(cook, 0, 1), far);
    }
}

/* A random walk, which stays in the view unless the recipe lets it out. */
static GLuint feed_vertices(Cook *cook)
{
    const Recipe *recipe = cook->recipe;
    float(*vertices)[8] = calloc(recipe->vertices, sizeof *vertices);
    float at[3] = {0}, limit = recipe->features & OUTSIDE ? 1.5f : 0.875f;
    for (int i = 0; i < recipe->vertices; i++) {
        float w = recipe->features & PERSPECTIVE ? between(cook, 0.5f, 3) : 1;
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = between(cook, fmaxf(at[axis] - recipe->step, -limit), fminf(at[axis] + recipe->step, limit));
            vertices[i][axis] = at[axis] * w;
        }
        vertices[i][3] = recipe->vertices < 100 && sometimes(cook, OUTSIDE, 1) ? between(cook, -1, 0.01f) : w;
        for (int channel = 4; channel < 8; channel++)
            vertices[i][channel] = between(cook, 0, 1);
    }
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, (GLsizeiptr)(recipe->vertices * sizeof *vertices), vertices);
    free(vertices);
    for (GLuint i = 0; i < 2; i++) {
        glVertexAttribPointer(i, 4, GL_FLOAT, GL_FALSE, sizeof *vertices, (const void *)(i * sizeof(float[4])));
        glEnableVertexAttribArray(i);
    }
    return buffer;
}

static void draw_indexed(Cook *cook, int instances)
{
    int count = cook->recipe->vertices;
    bool restarts = toggle(cook, RESTART, 6, GL_PRIMITIVE_RESTART);
    GLuint *indices = calloc(count, sizeof *indices);
    for (int i = 0; i < count; i++)
        indices[i] = restarts && !below(cook, 12) ? RESTART_INDEX : abs(i - below(cook, 2) * 7) % count;
    GLuint buffer = make_buffer(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *indices), indices);
    free(indices);
    glDrawElementsInstanced(cook->mode, count, GL_UNSIGNED_INT, NULL, instances);
    glDisable(GL_PRIMITIVE_RESTART);
    glDeleteBuffers(1, &buffer);
}

static GLuint end_query(GLenum target, GLuint query)
{
    GLuint result = 0;
    glEndQuery(target);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
    glDeleteQueries(1, &query);
    return result;
}

static GLuint begin_query(GLenum target)
{
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(target, query);
    return query;
}

/* Returns the features of the program, and in `output` the kind of primitive that it makes. */
static unsigned choose_program(Cook *cook, GLenum *output)
{
    static const GLenum kinds[] = {GL_POINTS, GL_LINES, GL_TRIANGLES, GL_TRIANGLES};
    static const struct {
        Feature feature;
        uint32_t eighths;
    } odds[] = {{GEOMETRY, 5}, {DISCARD, 2},  {FRAG_DEPTH, 2}, {PRIMITIVE_ID, 6},
                {FEEDBACK, 4}, {COVERAGE, 2}, {USER_PLANES, 8}};
    unsigned features = 0;
    for (size_t i = 0; i < sizeof odds / sizeof *odds; i++)
        features |= sometimes(cook, odds[i].feature, odds[i].eighths) ? odds[i].feature : 0;
    *output = kinds[features & GEOMETRY       ? below(cook, 4)
                    : cook->mode == GL_POINTS ? 0
                    : 1 << cook->mode & LINES ? 1
                                              : 2];
    if (cook->mode >= GL_LINES_ADJACENCY && !(features & GEOMETRY))
        features &= ~FEEDBACK;
    use_recipe_program(features, cook->mode, *output);
    return features;
}

static void draw_once(Cook *cook, Outcome *outcome)
{
    do
        cook->mode = (cook->mode + 1) % (GL_TRIANGLE_STRIP_ADJACENCY + 1);
    while (!(cook->recipe->modes >> cook->mode & 1));
    GLenum output;
    bool captures = (choose_program(cook, &output) & FEEDBACK) && cook->captured < FEEDBACK_FLOATS;
    choose_fragment_state(cook);
    choose_raster_state(cook);
    if (sometimes(cook, CLEARS, 1)) {
        glClearColor(between(cook, 0, 1), 0.2f, 0.4f, 1);
        glClear(below(cook, 2) ? GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT : GL_DEPTH_BUFFER_BIT);
    }
    GLuint vertices = feed_vertices(cook), written = 0;
    if (captures) {
        glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, get_integer(GL_COPY_READ_BUFFER),
                          (GLintptr)(cook->captured * sizeof(float)), FEEDBACK_FLOATS / 4 * sizeof(float));
        cook->captured += FEEDBACK_FLOATS / 4;
        written = begin_query(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
        glBeginTransformFeedback(output);
    }
    int instances = sometimes(cook, INSTANCES, 4) ? 2 + below(cook, 2) : 1;
    if (sometimes(cook, INDICES, 6))
        draw_indexed(cook, instances);
    else
        glDrawArraysInstanced(cook->mode, 0, cook->recipe->vertices, instances);
    if (captures) {
        glEndTransformFeedback();
        outcome->primitives_written += end_query(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, written);
    }
    glDeleteBuffers(1, &vertices);
}

void draw_recipe(const Recipe *recipe, Outcome *outcome)
{
    Cook cook = {recipe, {recipe->seed}, GL_TRIANGLE_STRIP_ADJACENCY, 0};
    Canvas canvas = open_canvas(recipe->features & MULTISAMPLE, recipe->features & LAYERED);
    make_buffer(GL_COPY_READ_BUFFER, sizeof outcome->feedback, outcome->feedback);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glPrimitiveRestartIndex(RESTART_INDEX);
    GLuint generated = begin_query(GL_PRIMITIVES_GENERATED);
    GLuint passed = recipe->features & QUERIES ? begin_query(GL_SAMPLES_PASSED) : 0;
    for (int i = 0; i < recipe->draws; i++)
        draw_once(&cook, outcome);
    outcome->primitives_generated = end_query(GL_PRIMITIVES_GENERATED, generated);
    outcome->samples_passed = passed ? end_query(GL_SAMPLES_PASSED, passed) : 0;
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, sizeof outcome->feedback, outcome->feedback);
    glDisable(GL_SCISSOR_TEST);
    for (int layer = 0; layer < LAYERS; layer++)
        read_canvas(&canvas, layer, &outcome->layers[layer]);
}
