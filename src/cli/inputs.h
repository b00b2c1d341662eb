/* Decides what feeds each of a program's inputs: an option first, then what its name asks for, then a harmless
 * default, which is reported with the option that would replace it. */
#pragma once

#include "facts.h"
#include "program.h"
#include "textures.h"

typedef struct Attribute {
    GLuint location;
    Array array;   /* ARRAY_COUNT if it is a constant */
    vec4 constant; /* also for a mesh that lacks the array */
} Attribute;

typedef struct Feed {
    const Uniform *uniform;
    const Fact *fact;
} Feed;

typedef struct Sampler {
    const Uniform *uniform;
    Texture *texture; /* null for each mesh's own */
} Sampler;

typedef struct Inputs {
    Uniforms uniforms;
    Attribute *attributes;
    Feed *feeds;       /* the uniforms that change between draws; the rest are set once */
    Sampler *samplers; /* in order of texture unit */
    size_t attribute_count, feed_count, sampler_count;
} Inputs;

/* Puts the program in use. Returns null, or why the options do not fit the program, for the caller to free. */
char *inputs_connect(Inputs *inputs, const Program *program, const Options *options, const Model *model,
                     Textures *textures);
void inputs_free(Inputs *inputs);
