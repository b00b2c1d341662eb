/* Splitting a texture binding into what code is specialised on and what it reads.
 *
 * Invariant: the data describes the image truly, whatever the shader takes it for, and the sampling code clamps
 * every index against the data. That is why a texture of the wrong kind gives wrong colours and nothing worse. */
#include "stages/sample.h"

static int32_t fixed_lod(float lod)
{
    enum { LIMIT = 1000 };
    lod = lod > -LIMIT ? MIN(lod, LIMIT) : -LIMIT;
    return (int32_t)(lod * FRACTION_ONE);
}

static void describe_levels(const Image *image, unsigned base, unsigned count, SamplerData *data)
{
    data->texels = image->storage->bytes + image->level[base].offset;
    data->last_level = count - 1;
    for (unsigned index = 0; index < count; index++) {
        const ImageLevel *level = &image->level[base + index];
        data->level[index] = (SamplerLevel){.offset = level->offset - image->level[base].offset,
                                            .row_stride = level->row_stride,
                                            .last = {level->width - 1, level->height - 1, level->depth - 1},
                                            .layer_stride = level->layer_stride,
                                            .sample_stride = level->sample_stride,
                                            .last_sample = image->shape.samples - 1U};
    }
    data->level[count] = data->level[count - 1];
}

static void describe_filters(const SamplerState *state, const ImageLevel *base, SamplerKey *key, SamplerData *data)
{
    bool filters = !format_is_integer(&key->format) && base->width <= MAX_IMAGE_SIZE;
    key->magnify = filters && state->magnify == FILTER_LINEAR ? FILTER_LINEAR : FILTER_NEAREST;
    key->minify = filters && state->minify == FILTER_LINEAR ? FILTER_LINEAR : FILTER_NEAREST;
    key->mipmap = key->has_levels ? MIN(state->mipmap, filters ? FILTER_LINEAR : FILTER_NEAREST) : FILTER_NONE;
    key->seamless = state->seamless && base->depth == 6 && base->width == base->height;
    key->anisotropic = state->max_anisotropy > 1 && key->mipmap && key->minify == FILTER_LINEAR;
    if (key->anisotropic)
        data->max_anisotropy = (float)(int)MIN(state->max_anisotropy, 16);
    if (!key->mipmap && key->magnify == key->minify)
        return;
    data->lod_bias = fixed_lod(state->lod_bias);
    data->min_lod = fixed_lod(state->min_lod);
    data->max_lod = fixed_lod(state->max_lod);
    int32_t highest_that_matters = MAX((int32_t)data->last_level * FRACTION_ONE, 1);
    key->adjusts_lod = data->lod_bias || data->min_lod > 0 || data->max_lod < highest_that_matters;
}

static void describe_wraps(const SamplerState *state, SamplerKey *key, SamplerData *data)
{
    bool linear = key->magnify == FILTER_LINEAR || key->minify == FILTER_LINEAR;
    for (int axis = 0; axis < 3; axis++) {
        Wrap wrap = state->wrap[axis];
        key->wrap[axis] = wrap == WRAP_CLAMP && !linear ? WRAP_CLAMP_TO_EDGE : wrap;
        key->power_of_two[axis] = wrap == WRAP_REPEAT && is_power_of_two(data->level[0].last[axis] + 1);
        if (wrap == WRAP_CLAMP || wrap == WRAP_CLAMP_TO_BORDER)
            memcpy(data->border, state->border, sizeof data->border);
    }
}

bool sampler_needs_apron(const SamplerState *state)
{
    return (state->magnify == FILTER_LINEAR || state->minify == FILTER_LINEAR) &&
           (state->wrap[0] != WRAP_CLAMP_TO_EDGE || state->wrap[1] != WRAP_CLAMP_TO_EDGE);
}

void sampler_describe(const TextureBinding *binding, SamplerKey *key, SamplerData *data)
{
    memset(key, 0, sizeof *key);
    memset(data, 0, sizeof *data);
    const Image *image = binding->image;
    if (!image || binding->base_level >= image->shape.levels || !image->level[0].width)
        return;
    assert(binding->format.bytes == image->shape.format.bytes);
    unsigned count = (unsigned)CLAMP(binding->level_count, 1, image->shape.levels - binding->base_level);
    key->format = binding->format;
    memcpy(key->swizzle, binding->swizzle, sizeof key->swizzle);
    key->has_levels = count > 1;
    key->compares = binding->sampler.compares && !format_is_integer(&key->format);
    key->compare = key->compares ? binding->sampler.compare : 0;
    describe_levels(image, binding->base_level, count, data);
    describe_filters(&binding->sampler, &image->level[binding->base_level], key, data);
    describe_wraps(&binding->sampler, key, data);
}

void samplers_find_twins(SamplerKey *keys, const SamplerData *data, unsigned count)
{
    enum { LAYOUT = offsetof(SamplerData, last_level) };
    for (unsigned later = 1; later < count; later++) {
        for (unsigned first = 0; first < later && data[later].texels; first++) {
            if (memcmp((const char *)&data[first] + LAYOUT, (const char *)&data[later] + LAYOUT,
                       sizeof *data - LAYOUT) == 0) {
                keys[first].has_twins = keys[later].has_twins = true;
                keys[later].after_first_twin = (uint8_t)(later - first);
                break;
            }
        }
    }
}
