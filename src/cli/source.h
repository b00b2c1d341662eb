/* A shader's text on its way to the driver. */
#pragma once

#include "model.h"
#include "outline.h"

typedef struct Source {
    const char *path; /* null if the tool wrote it */
    char *text;       /* null if the stage is absent; lines end in \n alone */
    Outline outline;
} Source;

/* Shadertoy's: it has a mainImage and no main. */
bool source_is_toy(const Source *source);

/* The text as desktop GLSL, with whatever its dialect leaves undeclared. Lines keep their numbers. */
char *source_translate(const Source *source, Stage stage);

/* A vertex shader that writes the inputs of `next`. Reports to `errors` each that it cannot guess. */
char *supply_vertex_shader(const Source *next, bool covers_screen, FILE *errors);
/* A fragment shader that lights the model. `previous` is the user's last stage, or null. */
char *supply_fragment_shader(const Source *previous, const Model *model, bool has_own_texture);
