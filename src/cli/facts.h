/* All that the tool can tell a shader about a draw, and the names by which shaders ask for it. */
#pragma once

#include "uniform.h"

#include <clipspace/math.h>

typedef struct Facts {
    mat4 model, view, projection;
    /* facts_derive computes these from the three above. */
    mat4 model_view, view_projection, mvp, inverse_view, normal, world_normal;
    vec4 camera;

    vec4 time, time_step, frame, frame_rate, date, resolution, mouse;
    vec4 base_color, alpha_cutoff, is_blended, is_solid;
} Facts;

void facts_derive(Facts *facts);

typedef struct Fact {
    size_t field;
    bool is_matrix;
    const char *names;
} Fact;

/* The fact that a uniform of this name and shape asks for, or null. */
const Fact *fact_find(const char *name, bool is_matrix);
void fact_send(const Fact *fact, const Facts *facts, const Uniform *uniform);

/* Applies --uniform to the model, view and projection matrices, so that their products follow. */
void facts_override(Facts *facts, const Settings *uniforms);
bool setting_overrides_facts(const Setting *setting);
