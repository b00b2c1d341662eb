/* Explanations: why a frame is blank or wrong, and what happened to one vertex or pixel.
 *
 * GL pushes events in. Each draw is examined before it happens, by running variations of it through a renderer of our
 * own into stand-ins for its target, so the program's pictures, queries and buffers never change. What is learnt goes
 * to a stream of records (docs/explain.md), and findings also go to a listener.
 *
 * Invariant: while it examines, the caller's renderer has no pending work on an image or storage that an event names.
 */
#pragma once

#include "glsl/journal.h"
#include "render/transfer.h"

typedef struct Explainer Explainer;

/* `number` is the one in the table of docs/explain.md. */
typedef void FindingListener(void *user, unsigned number, bool is_certain, const char *text);

/* NULL if there is no listener and the environment asks for no stream, or if memory ran out. */
Explainer *explainer_create(FindingListener *listener, void *user);
void explainer_destroy(Explainer *explainer); /* ends the frame; accepts NULL */
bool explainer_is_finished(const Explainer *explainer);
bool explainer_is_examining(const Explainer *explainer); /* otherwise it only counts frames */

/* What is remembered about one linked program. It starts zeroed. */
typedef struct Dossier {
    uint8_t *uniform_flags; /* by uniform */
    struct MissingName {
        char name[64];
        bool is_declared;
    } * missing;
    uint32_t missing_count;
    bool wrote_nowhere, link_was_tried, is_described;
    uint32_t frame, draws; /* how often it was drawn with, in the last frame that it was */
    uint64_t reported;     /* a bit for each finding that the listener has had */
    GlslProgram *noted;    /* the same program, keeping a journal */
    Program *noted_code, *plain_code;
} Dossier;

void dossier_free(Dossier *dossier);

typedef struct ProgramFacts {
    unsigned name; /* 0 for fixed function */
    const GlslProgram *linked;
    const uint8_t *store;
    Dossier *dossier;
} ProgramFacts;

/* `uniform` is NULL if the name was not found. */
void explain_lookup(const ProgramFacts *program, const char *name, const GlslUniform *uniform, bool is_declared);
/* A write to a matrix, or of anything to location -1. */
void explain_uniform_write(Explainer *explainer, const ProgramFacts *program, int location);

void explain_error(Explainer *explainer, const char *text);
/* `what` is "shader 3 did not compile" or the like. */
void explain_shader_failure(Explainer *explainer, const char *what, const char *log, bool was_used);

typedef struct Upload {
    const char *call;
    unsigned texture, alignment, pixel_bytes;
    const uint8_t *first;
    size_t row_bytes, row_stride, rows;
} Upload;

void explain_upload(Explainer *explainer, const Upload *upload);

typedef struct SamplerFacts {
    unsigned unit, texture;
    bool is_empty, unit_names_a_texture;
    char fault[160]; /* why the texture is incomplete, or "" */
    const char *fix;
} SamplerFacts;

typedef struct DrawFacts {
    const char *call_name;
    unsigned framebuffer;
    const DrawState *state; /* its program is NULL if none is in use */
    const DrawCall *call;
    uint32_t client_arrays, stale_attributes; /* a bit for each; the second are not to be read */
    /* The one in use, and the one that runs: the compatibility profile may have added to it. */
    ProgramFacts program, running;
    GlslUnit *const *units;
    uint32_t unit_count;

    void *owner;
    GlslProgram *(*link_with_journal)(void *owner);
    void (*describe_sampler)(void *owner, const GlslSampler *sampler, SamplerFacts *facts);
} DrawFacts;

void explain_draw(Explainer *explainer, const DrawFacts *facts); /* before it happens */
void explain_clear(Explainer *explainer, const Target *target, const Clear *clear, bool depth_was_masked);

/* A picture is being shown or read. That ends the frame, if anything has been drawn or cleared. */
void explain_frame_end(Explainer *explainer, ImageSlice picture, const char *cause);
