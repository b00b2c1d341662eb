/* Everything that generated shaders depend on. Matrices, colours and other numbers are uniforms, and never here.
 *
 * Invariant: a key has no padding, and whatever has no effect is zero, so equivalent states have equal bytes. */
#pragma once

#include <stdio.h>

#include "gl/legacy/legacy.h"

enum { LIGHT_ON = 1, LIGHT_LOCAL = 2, LIGHT_SPOT = 4, LIGHT_FADES = 8 };

typedef struct CombinerKey {
    uint16_t function, source[3], operand[3], scale;
} CombinerKey;

typedef struct UnitKey {
    uint16_t generate[4];   /* each coordinate's mode, or 0 */
    CombinerKey rgb, alpha; /* every environment is put in this form */
    bool has_coordinates;   /* a later stage reads them */
    bool samples, shadow;
    uint8_t target;
} UnitKey;

typedef struct VariantKey {
    uint16_t size; /* the bytes that count */
    uint8_t purpose, clip_planes;
    bool two_sided, edge_flag;
    bool makes_vertex, makes_fragment; /* without either, the key ends here */

    uint8_t lights[GLSL_MAX_LIGHTS];
    uint16_t tracked_materials, varying_materials; /* MaterialParts */
    bool lighting, local_viewer, separate_specular;
    bool normalize, rescale_normal, attenuates_points;
    bool color_sum, unbounded_texels; /* some may lie outside [0, 1] */
    uint16_t unit_count;
    uint16_t fog_source, fog_mode; /* 0 for none */
    UnitKey units[FIXED_UNITS];
} VariantKey;

void key_derive(Context *ctx, VariantKey *key);

/* The generic attributes and the texture unit that generated shaders use for their own ends. */
enum { LOCATION_MATERIAL = 1 /* + the MaterialPart */, IMAGE_UNIT = MAX_TEXTURE_UNITS - 1 };

/* A shader as it is written: globals and the body of main() grow side by side. Its own uniforms are named like
 * built-in ones, with `clipspace_` for `gl_` and a number for a subscript, so that draws copy no unused elements. */
typedef struct ShaderText {
    FILE *globals, *body;
} ShaderText;

#define DECLARE(text, ...) ((void)fprintf((text)->globals, __VA_ARGS__))
#define WRITE(text, ...) ((void)fprintf((text)->body, __VA_ARGS__))

void write_vertex_shader(const ShaderText *text, const VariantKey *key);
void write_fragment_shader(const ShaderText *text, const VariantKey *key);
