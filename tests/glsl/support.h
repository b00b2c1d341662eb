/* Compiling, linking and running shaders without a renderer. */
#pragma once

#include "base/cpu.h"
#include "glsl/glsl.h"
#include "test.h"

#define V330 "#version 330 core\n"
#define ES300 "#version 300 es\n"

/* A stage's units, of which the unused are NULL. */
typedef struct Sources {
    const char *vertex, *geometry, *fragment, *second_vertex;
} Sources;

GlslUnit *compile_text(Stage stage, const char *source);
/* The sources must compile. `options` may be NULL. The caller frees the program, linked or not. */
GlslProgram *try_link(Sources sources, const GlslLinkOptions *options);
GlslProgram *link_sources(Sources sources, const GlslLinkOptions *options);
void assert_contains(const char *text, const char *part);
const GlslUniform *uniform_named(const GlslProgram *program, const char *name); /* or NULL */

enum { LANES = 16, MOST_VERTICES = 8, BUFFER_BYTES = 4096 };

typedef union Word {
    float f;
    int32_t i;
    uint32_t u;
} Word;

/* What a stage reads and writes, for each lane. A sample gives (1000 * its sampler's word in the store + the first
 * coordinate, the second coordinate, the level of detail, the reference). */
typedef struct Machine {
    Word inputs[MOST_VERTICES][SLOT_COUNT][LANES];
    Word outputs[SLOT_COUNT][LANES];
    Word buffers[1 + MAX_STAGE_BLOCKS][BUFFER_BYTES / 4]; /* the store, then the stage's blocks */
    Word discarded[LANES], emitted_count[LANES], emitted_x[MOST_VERTICES][LANES];
} Machine;

/* Zeroed, but for the program's initial uniforms. free() releases it. */
Machine *new_machine(const GlslProgram *program);
Word *uniform_words(Machine *machine, const GlslProgram *program, const char *name);
void run_stage(const GlslProgram *program, Stage stage, Machine *machine);
/* False if the stage is too large or does not end. */
bool run_stage_on(const GlslProgram *program, Stage stage, Machine *machine, Isa isa);
/* The RoutineWriter behind those. Its context is a GlslStage, and the routine's argument a Machine. */
void write_stage(Ir *ir, const void *context);
