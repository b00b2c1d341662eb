/* Texture lookups as the specification words them, in doubles: the reference for the generated sampler. */
#pragma once

#include "stages/sample.h"

typedef struct ReferenceLookup {
    const TextureBinding *binding;
    TextureTarget target;
    double coordinate[3], reference, lod;
    int offset[3];
    bool on_edge; /* set where rounding could choose another texel */
} ReferenceLookup;

unsigned target_axes(TextureTarget target);
void reference_sample(ReferenceLookup *lookup, double rgba[4]);
