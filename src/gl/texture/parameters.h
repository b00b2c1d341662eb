/* The parameters of textures and samplers, as the program set them. */
#pragma once

#include "gl/context.h"

enum { MAX_ANISOTROPY = 16, MAX_LOD_BIAS = 16 };

typedef struct SamplerParameters {
    GLenum wrap[3], min_filter, mag_filter, compare_mode, compare_func, srgb_decode;
    float min_lod, max_lod, lod_bias, max_anisotropy;
    uint32_t border[4];   /* floats, or the integers of glTexParameterI* */
    SamplerState derived; /* the same, for the renderer */
} SamplerParameters;

/* Plain data. After changing any, call texture_changed(). */
typedef struct TextureParameters {
    SamplerParameters sampler;
    GLint base_level, max_level;
    GLenum swizzle[4], depth_mode;
    float priority;
    bool generate_mipmap;
} TextureParameters;

struct Sampler {
    Object object;
    SamplerParameters parameters;
};

TextureParameters texture_parameters_default(const Context *ctx, TextureTarget target);

typedef enum ParameterForm {
    PARAMETER_SCALAR,
    PARAMETER_VECTOR,
    PARAMETER_RAW /* a vector, and a border colour's integers are not normalised */
} ParameterForm;

/* Every glTexParameter*, glSamplerParameter* and their queries. `type` is that of the values. */
void texture_parameter_set(Context *ctx, GLenum target, GLenum name, ParameterForm form, GLenum type,
                           const void *values);
void texture_parameter_get(Context *ctx, GLenum target, GLenum name, ParameterForm form, GLenum type, void *values);
void sampler_parameter_set(Context *ctx, GLuint sampler, GLenum name, ParameterForm form, GLenum type,
                           const void *values);
void sampler_parameter_get(Context *ctx, GLuint sampler, GLenum name, ParameterForm form, GLenum type, void *values);
void texture_level_parameter_get(Context *ctx, GLenum target, GLint level, GLenum name, GLenum type, void *value);
