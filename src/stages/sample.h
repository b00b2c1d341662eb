/* Texture sampling. A binding splits into a key, which code is specialised on, and data, which that code reads. */
#pragma once

#include "image/image.h"
#include "ir/shader.h"
#include "stages/compare.h"

typedef enum Wrap {
    WRAP_REPEAT,
    WRAP_MIRRORED_REPEAT,
    WRAP_CLAMP_TO_EDGE,
    WRAP_CLAMP_TO_BORDER,
    WRAP_CLAMP, /* GL_CLAMP */
    WRAP_MIRROR_CLAMP_TO_EDGE
} Wrap;

typedef enum Filter { FILTER_NONE /* only between levels */, FILTER_NEAREST, FILTER_LINEAR } Filter;

typedef struct SamplerState {
    uint8_t wrap[3];
    uint8_t magnify, minify, mipmap; /* Filter */
    bool compares, seamless;
    uint8_t compare;
    float min_lod, max_lod, lod_bias, max_anisotropy;
    uint32_t border[4]; /* floats or integers, as the format has */
} SamplerState;

typedef struct TextureBinding {
    Image *image;  /* NULL for an incomplete texture, which reads (0, 0, 0, 1) */
    Format format; /* how to read the image: its own format, or another of the same size */
    uint8_t base_level, level_count;
    uint8_t swizzle[4]; /* of red, green, blue and alpha, after unpacking and comparison */
    SamplerState sampler;
} TextureBinding;

/* Plain bytes, with whatever cannot matter set to 0. */
typedef struct SamplerKey {
    Format format; /* no format for an incomplete texture */
    uint8_t swizzle[4];
    uint8_t wrap[3];
    bool power_of_two[3]; /* of an axis that repeats */
    uint8_t magnify, minify, mipmap;
    bool compares;
    uint8_t compare;
    bool seamless, anisotropic;
    bool has_levels;  /* more than one */
    bool adjusts_lod; /* by a bias or clamps */
    /* Twins are samplers whose data differ only in their texels. All of them read the first one's. */
    bool has_twins;
    uint8_t after_first_twin; /* by how many samplers */
} SamplerKey;

/* Positions within a texel, and between levels, are integers with this many bits of fraction. */
enum { FRACTION_BITS = 8, FRACTION_ONE = 1 << FRACTION_BITS };

typedef struct SamplerLevel {
    uint32_t offset, row_stride; /* the offset is from the base level */
    uint32_t last[3];            /* the size on each axis, less one */
    uint32_t layer_stride, sample_stride, last_sample;
} SamplerLevel;

typedef struct SamplerData {
    const uint8_t *texels; /* of the base level */
    uint32_t last_level;
    int32_t lod_bias, min_lod, max_lod; /* with FRACTION_BITS */
    float max_anisotropy;
    uint32_t border[4];
    uint32_t padding;
    /* From the base level. The last is repeated once, so that a level always has a next. */
    SamplerLevel level[MAX_IMAGE_LEVELS + 1];
} SamplerData;

/* Whether the image's apron (image/apron.h) must be up to date. */
bool sampler_needs_apron(const SamplerState *state);

/* Sets every byte of both. */
void sampler_describe(const TextureBinding *binding, SamplerKey *key, SamplerData *data);

/* Finds the twins among a stage's samplers, whose data must be one array when the code runs. Lookups in twins at the
 * same coordinates, as in the maps of one material, then share their levels, addresses and weights. */
void samplers_find_twins(SamplerKey *keys, const SamplerData *data, unsigned count);

/* Answers a shader's request. The sampler's data is at pointer + offset. */
void sample_texture(Ir *ir, const SamplerKey *key, Value pointer, int32_t offset, const SampleRequest *request,
                    Value result[4]);
