#include <stdlib.h>

#include "render/scene.h"

enum { VARIANTS_KEPT = 96 };

Program *program_create(const Shader *const shaders[STAGE_COUNT])
{
    Program *program = calloc(1, sizeof *program);
    if (!program)
        return NULL;
    program->references = 1;
    program->attributes = attributes_read(shaders[STAGE_VERTEX]);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        program->variants[stage].limit = VARIANTS_KEPT;
        if (shaders[stage] && !(program->shaders[stage] = shader_clone(shaders[stage]))) {
            program_release(program);
            return NULL;
        }
    }
    return program;
}

Program *program_retain(Program *program)
{
    atomic_fetch_add_explicit(&program->references, 1, memory_order_relaxed);
    return program;
}

void program_release(Program *program)
{
    if (!program || atomic_fetch_sub(&program->references, 1) != 1)
        return;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        cache_clear(&program->variants[stage]);
        free(program->shaders[stage]);
    }
    free(program);
}
