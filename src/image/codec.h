/* One block of each compressed format. A block's texels are in rows, and its channels are worked on one at a time. */
#pragma once

#include "image/compressed.h"

enum { BLOCK_TEXELS = BLOCK_SIZE * BLOCK_SIZE };

/* Red to alpha, in the range of the plain format's fields. */
typedef struct BlockTexels {
    int32_t channel[4][BLOCK_TEXELS];
} BlockTexels;

/* Every format is one or two parts of eight bytes. */
typedef enum BlockPart {
    PART_NONE,
    PART_RAMP, /* RGTC, and DXT5's alpha */
    PART_SIGNED_RAMP,
    PART_NIBBLES,    /* DXT3's alpha */
    PART_DXT_COLORS, /* always four */
    PART_DXT1_OPAQUE,
    PART_DXT1_CUTOUT,
    PART_ETC_OPAQUE,
    PART_ETC_CUTOUT,
    PART_EAC_ALPHA,
    PART_EAC,
    PART_SIGNED_EAC
} BlockPart;

/* A part of one channel fills `channel`. A part of colours fills red to blue, and a cutout alpha as well. */
void s3tc_decode(BlockPart part, uint64_t bits, BlockTexels *texels, unsigned channel);
uint64_t s3tc_encode(BlockPart part, const BlockTexels *texels, unsigned channel);
void etc_decode(BlockPart part, uint64_t bits, BlockTexels *texels, unsigned channel);

static inline int32_t bit_field(uint64_t bits, unsigned shift, unsigned count)
{
    return (int32_t)(bits >> shift & ((1U << count) - 1));
}

/* From `count` bits to eight, by repeating the high ones. */
static inline int32_t widen_to_byte(int32_t value, unsigned count)
{
    return value << (8 - count) | value >> (2 * count - 8);
}
