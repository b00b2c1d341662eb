#include "sample_reference.h"

#include <stdlib.h>

#include "formats.h"

unsigned target_axes(TextureTarget target)
{
    return target == TEXTURE_3D                                                             ? 3
           : target == TEXTURE_1D || target == TEXTURE_1D_ARRAY || target == TEXTURE_BUFFER ? 1
                                                                                            : 2;
}

/* Table 3.17: the axis (from 1, and negative if reversed) of each face's s, t and major direction. */
static const int cube_axes[6][3] = {{-3, -2, 1}, {3, -2, -1}, {1, 3, 2}, {1, -3, -2}, {1, -2, 3}, {-1, -2, -3}};

static unsigned choose_face(const double direction[3], double st[2])
{
    unsigned major = 0;
    for (unsigned axis = 1; axis < 3; axis++)
        major = fabs(direction[axis]) > fabs(direction[major]) ? axis : major;
    unsigned face = 2 * major + (direction[major] < 0);
    for (unsigned i = 0; i < 2; i++)
        st[i] =
            copysign(0.5, cube_axes[face][i]) * direction[abs(cube_axes[face][i]) - 1] / fabs(direction[major]) + 0.5;
    return face;
}

/* Moves a texel that is just off its face onto the neighbouring one. */
static void cross_face(int index[3], int size)
{
    double direction[3], st[2];
    for (unsigned i = 0; i < 3; i++) {
        int axis = cube_axes[index[2]][i];
        direction[abs(axis) - 1] =
            copysign(1, axis) * (i < 2 ? CLAMP((2 * index[i] + 1.0) / size - 1, -1.001, 1.001) : 1);
    }
    index[2] = (int)choose_face(direction, st);
    for (unsigned i = 0; i < 2; i++)
        index[i] = (int)(st[i] * size);
}

static int wrapped(Wrap wrap, int index, int size, bool linear)
{
    int period = (index % (2 * size) + 2 * size) % (2 * size);
    switch (wrap) {
    case WRAP_REPEAT: return period % size;
    case WRAP_MIRRORED_REPEAT: return period < size ? period : 2 * size - 1 - period;
    case WRAP_MIRROR_CLAMP_TO_EDGE: return MIN(index < 0 ? -1 - index : index, size - 1);
    case WRAP_CLAMP_TO_BORDER: return index;
    default: return wrap == WRAP_CLAMP && linear ? index : CLAMP(index, 0, size - 1);
    }
}

/* The test's border colours are 0 or 1, which every format can hold. */
static void texel_value(const ReferenceLookup *lookup, unsigned level, const int index[3], const int size[3],
                        double rgba[4])
{
    const TextureBinding *binding = lookup->binding;
    const Format *format = &binding->format;
    bool inside = true;
    for (unsigned axis = 0; axis < 3; axis++)
        inside &= index[axis] >= 0 && index[axis] < size[axis];
    for (unsigned i = 0; i < 4; i++)
        rgba[i] = format->swizzle[i] < 4
                      ? binding->sampler.border[format_field_component(format, format->swizzle[i])] != 0
                      : format->swizzle[i] == SWIZZLE_ONE;
    if (inside)
        reference_unpack(format, image_texel((ImageSlice){binding->image, level, index[2]}, index[0], index[1], 0),
                         rgba);
    if (binding->sampler.compares) {
        unsigned outcome = lookup->reference < rgba[0]    ? COMPARE_LESS
                           : lookup->reference == rgba[0] ? COMPARE_EQUAL
                                                          : COMPARE_GREATER;
        rgba[0] = (binding->sampler.compare & outcome) != 0;
    }
}

static void add_level(ReferenceLookup *lookup, unsigned level, bool linear, double share, double sum[4])
{
    const SamplerState *sampler = &lookup->binding->sampler;
    const ImageLevel *shape = &lookup->binding->image->level[level];
    int size[3] = {(int)shape->width, (int)shape->height, (int)shape->depth}, layer = 0;
    unsigned axes = target_axes(lookup->target);
    bool seamless = lookup->target == TEXTURE_CUBE && sampler->seamless;
    double u[3] = {lookup->coordinate[0], lookup->coordinate[1], lookup->coordinate[2]};
    if (lookup->target == TEXTURE_CUBE)
        layer = (int)choose_face(lookup->coordinate, u);
    else if (lookup->target == TEXTURE_1D_ARRAY || lookup->target == TEXTURE_2D_ARRAY)
        layer = CLAMP((int)floor(u[axes] + 0.5), 0, size[2] - 1);
    for (unsigned axis = 0; axis < axes; axis++) {
        u[axis] = u[axis] * (lookup->target == TEXTURE_RECTANGLE ? 1 : size[axis]) + lookup->offset[axis];
        lookup->on_edge |= !linear && fabs(u[axis] - round(u[axis])) < 1e-3;
        u[axis] = (sampler->wrap[axis] == WRAP_CLAMP ? CLAMP(u[axis], 0, size[axis]) : u[axis]) - (linear ? 0.5 : 0);
    }
    double values[8][4] = {0}, weights[8], missing = 0;
    unsigned taps = linear ? 1U << axes : 1;
    for (unsigned tap = 0; tap < taps; tap++) {
        int index[3] = {0, 0, layer}, off_face = 0;
        weights[tap] = share;
        for (unsigned axis = 0; axis < axes; axis++) {
            double fraction = linear ? u[axis] - floor(u[axis]) : 0;
            index[axis] = (int)floor(u[axis]) + (int)(tap >> axis & 1);
            weights[tap] *= tap >> axis & 1 ? fraction : 1 - fraction;
            off_face += index[axis] < 0 || index[axis] >= size[axis];
            index[axis] = seamless ? index[axis] : wrapped(sampler->wrap[axis], index[axis], size[axis], linear);
        }
        if (seamless && off_face == 1)
            cross_face(index, size[0]);
        if (seamless && off_face == 2)
            missing = weights[tap];
        else
            texel_value(lookup, level, index, size, values[tap]);
    }
    for (unsigned tap = 0; tap < taps; tap++)
        for (unsigned i = 0; i < 4; i++)
            sum[i] += (weights[tap] + missing / 3) * values[tap][i];
}

void reference_sample(ReferenceLookup *lookup, double rgba[4])
{
    const TextureBinding *binding = lookup->binding;
    const SamplerState *sampler = &binding->sampler;
    double lod = CLAMP(lookup->lod + sampler->lod_bias, sampler->min_lod, sampler->max_lod),
           sum[6] = {[SWIZZLE_ONE] = 1};
    bool linear = (lod > 0 ? sampler->minify : sampler->magnify) == FILTER_LINEAR;
    lod = sampler->mipmap == FILTER_NONE ? 0 : CLAMP(lod, 0, binding->level_count - 1);
    if (sampler->mipmap == FILTER_NEAREST)
        lod = ceil(lod + 0.5) - 1;
    unsigned level = binding->base_level + (unsigned)lod;
    add_level(lookup, level, linear, 1 - (lod - floor(lod)), sum);
    if (lod > floor(lod))
        add_level(lookup, level + 1, linear, lod - floor(lod), sum);
    for (unsigned i = 0; i < 4; i++)
        rgba[i] = sum[binding->swizzle[i]];
}
