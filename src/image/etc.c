/* ETC2 and EAC blocks (OpenGL ES 3.0, appendix C.1). Bit 63 is the high bit of the first byte, and a block numbers
 * its texels down each column in turn. */
#include "image/codec.h"

#include <stdlib.h>

enum { ALPHA = 3, OPAQUE = 255, TRANSPARENT_INDEX = 2 };

static unsigned column_order(unsigned i)
{
    return i % BLOCK_SIZE * BLOCK_SIZE + i / BLOCK_SIZE;
}

static int32_t clamp_byte(int32_t value)
{
    return CLAMP(value, 0, UINT8_MAX);
}

/* Colours. Every mode but the planar one comes down to four colours for each half of the block. */

typedef struct Palette {
    int32_t color[4][3];
} Palette;

static void set_color(Palette *palette, unsigned index, const int32_t base[3], unsigned bits, int32_t modifier)
{
    for (unsigned channel = 0; channel < 3; channel++)
        palette->color[index][channel] = clamp_byte(widen_to_byte(base[channel], bits) + modifier);
}

/* The individual and differential modes. */
static Palette modulated_palette(const int32_t base[3], unsigned bits, int32_t table, bool opaque)
{
    static const uint8_t modifiers[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                            {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    Palette palette;
    for (unsigned index = 0; index < 4; index++) {
        int32_t modifier = opaque || index % 2 ? modifiers[table][index % 2] : 0;
        set_color(&palette, index, base, bits, index < 2 ? modifier : -modifier);
    }
    return palette;
}

static const uint8_t distances[8] = {3, 6, 11, 16, 23, 32, 41, 64};

static Palette t_palette(uint64_t bits)
{
    int32_t alone[3] = {bit_field(bits, 59, 2) << 2 | bit_field(bits, 56, 2), bit_field(bits, 52, 4),
                        bit_field(bits, 48, 4)};
    int32_t middle[3] = {bit_field(bits, 44, 4), bit_field(bits, 40, 4), bit_field(bits, 36, 4)};
    int32_t distance = distances[bit_field(bits, 34, 2) << 1 | bit_field(bits, 32, 1)];
    Palette palette;
    set_color(&palette, 0, alone, 4, 0);
    for (int32_t index = 1; index < 4; index++)
        set_color(&palette, (unsigned)index, middle, 4, (2 - index) * distance);
    return palette;
}

static Palette h_palette(uint64_t bits)
{
    int32_t base[2][3] = {{bit_field(bits, 59, 4), bit_field(bits, 56, 3) << 1 | bit_field(bits, 52, 1),
                           bit_field(bits, 51, 1) << 3 | bit_field(bits, 47, 3)},
                          {bit_field(bits, 43, 4), bit_field(bits, 39, 4), bit_field(bits, 35, 4)}};
    bool ordered = (base[0][0] << 8 | base[0][1] << 4 | base[0][2]) >= bit_field(bits, 35, 12);
    int32_t distance = distances[bit_field(bits, 34, 1) << 2 | bit_field(bits, 32, 1) << 1 | ordered];
    Palette palette;
    for (unsigned index = 0; index < 4; index++)
        set_color(&palette, index, base[index / 2], 4, index % 2 ? -distance : distance);
    return palette;
}

static void decode_planar(uint64_t bits, BlockTexels *texels)
{
    /* At the origin, four texels across, and four texels down. */
    int32_t corners[3][3] = {
        {bit_field(bits, 57, 6), bit_field(bits, 34, 5) << 1 | bit_field(bits, 32, 1), bit_field(bits, 13, 6)},
        {bit_field(bits, 56, 1) << 6 | bit_field(bits, 49, 6), bit_field(bits, 25, 7), bit_field(bits, 6, 7)},
        {bit_field(bits, 48, 1) << 5 | bit_field(bits, 43, 2) << 3 | bit_field(bits, 39, 3), bit_field(bits, 19, 6),
         bit_field(bits, 0, 6)}};
    for (unsigned channel = 0; channel < 3; channel++) {
        int32_t *at = corners[channel];
        for (unsigned corner = 0; corner < 3; corner++)
            at[corner] = widen_to_byte(at[corner], channel == 1 ? 7 : 6);
        for (int32_t i = 0; i < BLOCK_TEXELS; i++)
            texels->channel[channel][i] =
                clamp_byte((i % BLOCK_SIZE * (at[1] - at[0]) + i / BLOCK_SIZE * (at[2] - at[0]) + 4 * at[0] + 2) >> 2);
    }
}

static void paint(uint64_t bits, const Palette halves[2], bool opaque, BlockTexels *texels)
{
    bool stacked = bit_field(bits, 32, 1);
    for (unsigned i = 0; i < BLOCK_TEXELS; i++) {
        unsigned place = column_order(i), half = (stacked ? i : place) / (BLOCK_TEXELS / 2);
        int32_t index = bit_field(bits, 16 + place, 1) << 1 | bit_field(bits, place, 1);
        bool shows = opaque || index != TRANSPARENT_INDEX;
        for (unsigned channel = 0; channel < 3; channel++)
            texels->channel[channel][i] = shows ? halves[half].color[index][channel] : 0;
        if (!shows)
            texels->channel[ALPHA][i] = 0;
    }
}

/* A differential colour that leaves its range in red, green or blue chooses the T, H or planar mode. */
static void decode_colors(uint64_t bits, bool cutout, BlockTexels *texels)
{
    bool flag = bit_field(bits, 33, 1), differential = cutout || flag, opaque = !cutout || flag, overflows[3];
    int32_t base[2][3];
    for (unsigned channel = 0; channel < 3; channel++) {
        int32_t byte = bit_field(bits, 56 - 8 * channel, 8);
        base[0][channel] = byte >> (differential ? 3 : 4);
        base[1][channel] = differential ? base[0][channel] + (byte & 3) - (byte & 4) : byte & 15;
        overflows[channel] = base[1][channel] < 0 || base[1][channel] > 31;
    }
    for (unsigned i = 0; cutout && i < BLOCK_TEXELS; i++)
        texels->channel[ALPHA][i] = OPAQUE;
    Palette halves[2];
    if (overflows[0] || overflows[1]) {
        halves[0] = halves[1] = overflows[0] ? t_palette(bits) : h_palette(bits);
    } else if (overflows[2]) {
        decode_planar(bits, texels);
        return;
    } else {
        for (unsigned half = 0; half < 2; half++)
            halves[half] =
                modulated_palette(base[half], differential ? 5 : 4, bit_field(bits, 37 - 3 * half, 3), opaque);
    }
    paint(bits, halves, opaque, texels);
}

/* One channel */

static int32_t eac_value(BlockPart part, int32_t base, int32_t multiplier, int32_t modifier)
{
    if (part == PART_EAC_ALPHA)
        return clamp_byte(base + multiplier * modifier);
    int32_t change = multiplier ? 8 * multiplier * modifier : modifier;
    if (part == PART_EAC) {
        int32_t value = CLAMP(8 * base + 4 + change, 0, 2047);
        return value << 5 | value >> 6;
    }
    int32_t value = 8 * MAX((int8_t)base, -INT8_MAX) + change, size = MIN(abs(value), 1023);
    size = size << 5 | size >> 5;
    return value < 0 ? -size : size;
}

static void decode_eac(BlockPart part, uint64_t bits, int32_t values[BLOCK_TEXELS])
{
    /* The last four modifiers of each table. The first four are their complements. */
    static const uint8_t modifiers[16][4] = {{2, 5, 8, 14}, {2, 6, 9, 12}, {1, 4, 7, 12}, {1, 3, 5, 12},
                                             {2, 5, 7, 11}, {2, 6, 8, 10}, {3, 6, 7, 10}, {2, 4, 7, 10},
                                             {1, 5, 7, 9},  {1, 4, 7, 9},  {1, 3, 7, 9},  {1, 4, 6, 9},
                                             {2, 3, 6, 9},  {0, 1, 2, 9},  {3, 5, 7, 8},  {2, 4, 6, 8}};
    int32_t palette[8];
    for (unsigned index = 0; index < 8; index++) {
        int32_t modifier = modifiers[bit_field(bits, 48, 4)][index % 4];
        palette[index] =
            eac_value(part, bit_field(bits, 56, 8), bit_field(bits, 52, 4), index < 4 ? ~modifier : modifier);
    }
    for (unsigned i = 0; i < BLOCK_TEXELS; i++)
        values[i] = palette[bit_field(bits, 45 - 3 * column_order(i), 3)];
}

void etc_decode(BlockPart part, uint64_t bits, BlockTexels *texels, unsigned channel)
{
    if (part == PART_ETC_OPAQUE || part == PART_ETC_CUTOUT)
        decode_colors(bits, part == PART_ETC_CUTOUT, texels);
    else
        decode_eac(part, bits, texels->channel[channel]);
}
