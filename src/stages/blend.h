/* Blending, logic operations and the colour mask: what a fragment's colour does to one target. */
#pragma once

#include "image/format.h"
#include "ir/ir.h"

typedef enum BlendEquation { BLEND_ADD, BLEND_SUBTRACT, BLEND_REVERSE_SUBTRACT, BLEND_MIN, BLEND_MAX } BlendEquation;

typedef enum BlendFactor {
    FACTOR_ZERO,
    FACTOR_SOURCE_COLOR,
    FACTOR_SOURCE_ALPHA,
    FACTOR_TARGET_COLOR,
    FACTOR_TARGET_ALPHA,
    FACTOR_CONSTANT_COLOR,
    FACTOR_CONSTANT_ALPHA,
    FACTOR_SECOND_COLOR,
    FACTOR_SECOND_ALPHA,
    FACTOR_ALPHA_SATURATE,
    FACTOR_ONE_MINUS = 16, /* added to one of the above */
    FACTOR_ONE = FACTOR_ONE_MINUS + FACTOR_ZERO
} BlendFactor;

typedef struct BlendFunction {
    uint8_t equation, source, target;
} BlendFunction;

typedef struct BlendState {
    bool blends;
    BlendFunction color, alpha;
    bool has_logic_op;
    uint8_t logic_op;   /* GL's number, less GL_CLEAR */
    uint8_t color_mask; /* bit 0 is red */
} BlendState;

/* Zeroes whatever cannot matter for the format, so that equivalent states are equal bytes. A mask that covers
 * every field becomes 15, and one that covers none becomes 0. */
BlendState blend_simplified(BlendState state, const Format *format);

/* Whether the result of a simplified state depends on what the target held. */
bool blend_reads_target(const BlendState *state);

typedef struct BlendInputs {
    Value color[4], second[4], constant[4];
    Value target[4]; /* the texel's words, if blend_reads_target() */
} BlendInputs;

/* The words of the new texel. */
void blend(Ir *ir, const BlendState *state, const Format *format, const BlendInputs *inputs, Value words[4]);
