/* What the files that write a texture lookup share. sample.c decides what is looked up, sample_lod.c in which
 * levels, sample_wrap.c at which texels, and sample_filter.c reads and mixes them; sample_cube.c knows the faces.
 *
 * Invariant: every index passes a mask or a clamp against the level's own size before it becomes an address, so
 * every lane reads inside the image or its apron, whatever its coordinates and whether or not it is running. */
#pragma once

#include "stages/sample.h"

/* How texels are held while they are mixed. */
typedef enum Arithmetic {
    IN_FLOATS,     /* red to alpha; integer formats too, which are never mixed */
    IN_PAIRS,      /* linear bytes: two words of two fields each, with six bits of fraction */
    IN_COMPARISONS /* one float */
} Arithmetic;

typedef struct Color {
    Value part[4]; /* as many as the arithmetic has, then no values */
} Color;

typedef struct Lookup {
    Ir *ir;
    const SamplerKey *key;
    const SampleRequest *request;
    Value data; /* with `data_offset`, where the SamplerData is */
    int32_t data_offset;
    Value texels;
    unsigned axes; /* how many are filtered */
    bool normalized;
    uint8_t wrap[3];
    Arithmetic arithmetic;
    bool linear;   /* whether any lane may filter within a level */
    Value nearest; /* the lanes that do not, where only some do */
    Value reference;
    Value coordinate[3];
    Value layer; /* or face, not yet clamped; or no value */
} Lookup;

#define LOOKUP_LOAD(lookup, member)                                                                                    \
    ir_load((lookup)->ir, (lookup)->data, (lookup)->data_offset + (int32_t)offsetof(SamplerData, member))

/* A SamplerLevel, for each lane. */
typedef struct Level {
    Value offset, row_stride, last[3], layer_stride, sample_stride, last_sample;
    bool is_base; /* in every lane */
} Level;

/* sample_lod.c */

/* How the coordinates on each axis change from pixel to pixel. */
typedef struct Gradients {
    Value along[2][3]; /* x, then y */
} Gradients;

typedef struct Detail {
    Value lod;     /* with FRACTION_BITS, biased and clamped, but not yet to the levels that exist */
    bool per_quad; /* whether a quad's lanes agree on it */
    /* With anisotropy: how many probes (a float) are spread along a line, and that line's length on each axis. */
    Value probes, line[2];
} Detail;

/* `gradients` may be NULL, for those of the lookup's coordinates. */
Detail choose_detail(const Lookup *lookup, const Gradients *gradients);
Gradients request_gradients(const Lookup *lookup, unsigned axes);

/* `index` is at most one past the last level; no value is the base level. */
Level load_level(const Lookup *lookup, Value index, bool per_quad);

/* sample_wrap.c */

/* The two texels that a coordinate lies between on one axis. Without linear filtering there is only the first. */
typedef struct Taps {
    Value index[2]; /* always inside the level. Within a layer, the apron lets what follows the first be the second. */
    Value outside[2]; /* whether the border stands in for it; or no value */
    Value position;   /* its low FRACTION_BITS are the weight of the second */
} Taps;

Taps find_taps(const Lookup *lookup, const Level *level, unsigned axis);

/* The distance from the first texel's centre, with FRACTION_BITS, from -1 texel to one past the last. */
Value unwrapped_position(const Lookup *lookup, const Level *level, unsigned axis);

/* sample_filter.c */

/* How much of the second of two colours to take, in the lookup's arithmetic. */
typedef struct Weight {
    Value amount, is_nonzero;
} Weight;

/* From the low FRACTION_BITS of a position. */
Weight weight_at(const Lookup *lookup, Value position);

/* A weight of 0 gives exactly `from`. */
Color mix_colors(const Lookup *lookup, Color from, Color to, Weight weight);

/* The texels of one level that a lookup mixes. */
typedef struct Footprint {
    Value address[2][2]; /* of the first texel in each row, by the taps on the third and second axes */
    Value row_step;      /* from the first row's pointer to the second's, if they share their addresses; or no value */
    Value outside[3][2];
    Weight weight[3];
} Footprint;

Footprint find_footprint(const Lookup *lookup, const Level *level);
Color filter_footprint(const Lookup *lookup, const Footprint *footprint);

/* Indices that do not apply are no value. */
Value texel_address(const Lookup *lookup, const Level *level, const Value index[3]);
Color read_texel(const Lookup *lookup, Value address);
void color_to_rgba(const Lookup *lookup, Color color, Value rgba[4]);

typedef struct ColorVariable {
    Variable part[4];
    unsigned count;
} ColorVariable;

ColorVariable color_variable(const Lookup *lookup, Color initial);
void color_set(Ir *ir, const ColorVariable *variable, Color color);
Color color_get(Ir *ir, const ColorVariable *variable);

/* sample_cube.c */

/* Turns the request's direction into the lookup's face and coordinates, and its gradients, if any, likewise. */
void project_onto_cube(Lookup *lookup, Gradients *gradients);
Color filter_across_faces(const Lookup *lookup, const Level *level);
