/* From the shader files that the options name to a linked program. */
#pragma once

#include "driver.h"
#include "source.h"

typedef struct Program {
    GLuint id;
    Source sources[STAGE_COUNT];
} Program;

/* Returns null, or what went wrong, in the form of a compiler's errors, for the caller to free. */
char *program_build(Program *program, const Options *options, const Model *model);
void program_free(Program *program);

/* Whether a shader of the user's has this word in it. */
bool program_mentions(const Program *program, const char *word);
int program_integer(const Program *program, GLenum name);
