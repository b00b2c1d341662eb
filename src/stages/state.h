/* The fixed state that fragment code is specialised on. Plain bytes with no padding, so it can be part of a key. */
#pragma once

#include "ir/shader.h"
#include "stages/blend.h"
#include "stages/compare.h"

typedef enum StencilOp {
    STENCIL_KEEP,
    STENCIL_ZERO,
    STENCIL_REPLACE,
    STENCIL_INCREMENT,
    STENCIL_DECREMENT,
    STENCIL_INVERT,
    STENCIL_INCREMENT_WRAP,
    STENCIL_DECREMENT_WRAP
} StencilOp;

typedef enum Face { FACE_FRONT, FACE_BACK } Face;

typedef struct StencilFace {
    uint8_t compare;
    uint8_t on_fail, on_depth_fail, on_pass; /* StencilOp */
} StencilFace;

/* Tests that have no buffer to test against are ignored. */
typedef struct DepthStencilState {
    bool depth_test, depth_write;
    uint8_t depth_compare;
    bool stencil_test;
    StencilFace stencil[2];
} DepthStencilState;

typedef struct FragmentState {
    DepthStencilState tests;
    BlendState blend[MAX_COLOR_TARGETS];
    bool alpha_to_coverage, alpha_to_one;
    bool alpha_test;
    uint8_t alpha_compare;
    bool clamp_colors;          /* to [0, 1], before the alpha test, also for float targets */
    bool flat_colors;           /* the shade model, for INTERPOLATE_COLOR */
    bool polygon_stipple;       /* applies to filled polygons */
    uint8_t sprite_coordinates; /* a bit for each unit whose gl_TexCoord points replace */
} FragmentState;

/* The numbers that go with it. Changing them compiles nothing. */
typedef struct FragmentConstants {
    float blend_color[4];
    float alpha_reference;
    uint32_t stencil_reference[2], stencil_read_mask[2], stencil_write_mask[2]; /* 0 to 255 */
    uint32_t killed_samples;                                                    /* a bit for each */
    uint32_t stipple[32];                                                       /* bit x % 32 of row y % 32 */
} FragmentConstants;
