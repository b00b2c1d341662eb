/* S3TC and RGTC blocks (EXT_texture_compression_s3tc; GL 3.3, appendix C): two endpoints, a palette made from them,
 * and an index for each texel.
 *
 * The encoders take extreme texels as endpoints, and choose indices against the palette that the decoder builds. */
#include "image/codec.h"

#include <stdlib.h>

enum { ALPHA = 3, OPAQUE = 255, RAMP_STEPS = 8, COLOR_STEPS = 4 };

/* The point `step / steps` of the way from one value to another, rounded. */
static int32_t between(int32_t from, int32_t to, int32_t step, int32_t steps)
{
    return ((from + 128) * (steps - step) + (to + 128) * step + steps / 2) / steps - 128;
}

/* One channel */

static void ramp_palette(uint64_t bits, bool is_signed, int32_t palette[RAMP_STEPS])
{
    int32_t lowest = is_signed ? -INT8_MAX : 0, ends[2];
    for (unsigned end = 0; end < 2; end++) {
        ends[end] = is_signed ? (int8_t)bit_field(bits, 8 * end, 8) : bit_field(bits, 8 * end, 8);
        palette[end] = MAX(ends[end], lowest);
    }
    palette[6] = lowest;
    palette[7] = is_signed ? INT8_MAX : UINT8_MAX;
    if (ends[0] > ends[1])
        for (int32_t step = 1; step < 7; step++)
            palette[step + 1] = between(palette[0], palette[1], step, 7);
    else
        for (int32_t step = 1; step < 5; step++)
            palette[step + 1] = between(palette[0], palette[1], step, 5);
}

static uint64_t encode_ramp(const int32_t values[BLOCK_TEXELS], bool is_signed)
{
    int32_t low = values[0], high = values[0], palette[RAMP_STEPS];
    for (unsigned i = 1; i < BLOCK_TEXELS; i++) {
        low = MIN(low, values[i]);
        high = MAX(high, values[i]);
    }
    uint64_t bits = (uint8_t)MAX(high, -INT8_MAX) | (uint64_t)(uint8_t)MAX(low, -INT8_MAX) << 8;
    ramp_palette(bits, is_signed, palette);
    for (unsigned i = 0; i < BLOCK_TEXELS; i++) {
        uint64_t best = 0;
        for (unsigned step = 1; step < RAMP_STEPS; step++)
            if (abs(palette[step] - values[i]) < abs(palette[best] - values[i]))
                best = step;
        bits |= best << (16 + 3 * i);
    }
    return bits;
}

/* Colours */

static const struct {
    uint8_t shift, bits;
} endpoint_fields[3] = {{11, 5}, {5, 6}, {0, 5}};

/* Returns whether the last entry is a colour, and not black or transparent. */
static bool color_palette(BlockPart part, uint64_t bits, int32_t palette[4][COLOR_STEPS])
{
    bool four = part == PART_DXT_COLORS || bit_field(bits, 0, 16) > bit_field(bits, 16, 16);
    for (unsigned channel = 0; channel < 3; channel++) {
        int32_t *steps = palette[channel];
        unsigned count = endpoint_fields[channel].bits;
        for (unsigned end = 0; end < 2; end++)
            steps[end] = widen_to_byte(bit_field(bits, 16 * end + endpoint_fields[channel].shift, count), count);
        steps[2] = four ? between(steps[0], steps[1], 1, 3) : between(steps[0], steps[1], 1, 2);
        steps[3] = four ? between(steps[0], steps[1], 2, 3) : 0;
    }
    for (unsigned step = 0; step < COLOR_STEPS; step++)
        palette[ALPHA][step] = four || step < 3 ? OPAQUE : 0;
    return four;
}

static bool is_cut_out(BlockPart part, const BlockTexels *texels, unsigned i)
{
    return part == PART_DXT1_CUTOUT && texels->channel[ALPHA][i] <= OPAQUE / 2;
}

static int32_t distance(const BlockTexels *texels, unsigned i, const int32_t *color, size_t channel_stride)
{
    int32_t sum = 0;
    for (unsigned channel = 0; channel < 3; channel++) {
        int32_t difference = texels->channel[channel][i] - color[channel * channel_stride];
        sum += difference * difference;
    }
    return sum;
}

static unsigned farthest_texel(BlockPart part, const BlockTexels *texels, unsigned from)
{
    unsigned farthest = from;
    int32_t most = -1;
    for (unsigned i = 0; i < BLOCK_TEXELS; i++) {
        int32_t apart = distance(texels, i, &texels->channel[0][0] + from, BLOCK_TEXELS);
        if (apart > most && !is_cut_out(part, texels, i)) {
            most = apart;
            farthest = i;
        }
    }
    return farthest;
}

static uint64_t endpoint_of(const BlockTexels *texels, unsigned i)
{
    uint64_t endpoint = 0;
    for (unsigned channel = 0; channel < 3; channel++) {
        int32_t largest = (1 << endpoint_fields[channel].bits) - 1;
        endpoint |= (uint64_t)((texels->channel[channel][i] * largest + 127) / 255) << endpoint_fields[channel].shift;
    }
    return endpoint;
}

static uint64_t encode_colors(BlockPart part, const BlockTexels *texels)
{
    bool cuts = false;
    for (unsigned i = 0; i < BLOCK_TEXELS; i++)
        cuts |= is_cut_out(part, texels, i);
    unsigned extreme = farthest_texel(part, texels, 0);
    uint64_t a = endpoint_of(texels, extreme), b = endpoint_of(texels, farthest_texel(part, texels, extreme));
    uint64_t bits = (a > b) != cuts ? a | b << 16 : b | a << 16;
    int32_t palette[4][COLOR_STEPS];
    unsigned steps = color_palette(part, bits, palette) ? 4 : 3;
    for (unsigned i = 0; i < BLOCK_TEXELS; i++) {
        uint64_t best = 0;
        int32_t least = INT32_MAX;
        for (unsigned step = 0; step < steps; step++) {
            int32_t apart = distance(texels, i, &palette[0][0] + step, COLOR_STEPS);
            best = apart < least ? step : best;
            least = MIN(least, apart);
        }
        bits |= (is_cut_out(part, texels, i) ? 3 : best) << (32 + 2 * i);
    }
    return bits;
}

void s3tc_decode(BlockPart part, uint64_t bits, BlockTexels *texels, unsigned channel)
{
    if (part == PART_NIBBLES) {
        for (unsigned i = 0; i < BLOCK_TEXELS; i++)
            texels->channel[channel][i] = widen_to_byte(bit_field(bits, 4 * i, 4), 4);
    } else if (part == PART_RAMP || part == PART_SIGNED_RAMP) {
        int32_t palette[RAMP_STEPS];
        ramp_palette(bits, part == PART_SIGNED_RAMP, palette);
        for (unsigned i = 0; i < BLOCK_TEXELS; i++)
            texels->channel[channel][i] = palette[bit_field(bits, 16 + 3 * i, 3)];
    } else {
        int32_t palette[4][COLOR_STEPS];
        color_palette(part, bits, palette);
        for (channel = 0; channel < (part == PART_DXT1_CUTOUT ? 4 : 3); channel++)
            for (unsigned i = 0; i < BLOCK_TEXELS; i++)
                texels->channel[channel][i] = palette[channel][bit_field(bits, 32 + 2 * i, 2)];
    }
}

uint64_t s3tc_encode(BlockPart part, const BlockTexels *texels, unsigned channel)
{
    if (part == PART_RAMP || part == PART_SIGNED_RAMP)
        return encode_ramp(texels->channel[channel], part == PART_SIGNED_RAMP);
    if (part != PART_NIBBLES)
        return encode_colors(part, texels);
    uint64_t bits = 0;
    for (unsigned i = 0; i < BLOCK_TEXELS; i++)
        bits |= (uint64_t)((texels->channel[channel][i] + 8) / 17) << 4 * i;
    return bits;
}
