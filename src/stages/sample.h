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
    Format format;
} SamplerKey;

typedef struct SamplerData {
    const uint8_t *texels;
} SamplerData;

/* Sets every byte of both. */
void sampler_describe(const TextureBinding *binding, SamplerKey *key, SamplerData *data);

/* Answers a shader's request. The sampler's data is at pointer + offset. */
void sample_texture(Ir *ir, const SamplerKey *key, Value pointer, int32_t offset, const SampleRequest *request,
                    Value result[4]);
