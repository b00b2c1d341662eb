/* Block-compressed formats. Nothing samples them directly: they are decoded into a plain format on upload.
 *
 * Blocks are 4x4 texels, in rows without gaps. sRGB variants have the same bits, so they share a Compression: the
 * caller only changes the encoding of the decoded format. */
#pragma once

#include "image/format.h"

typedef enum Compression {
    COMPRESSION_NONE,
    COMPRESSION_RGTC_RED,
    COMPRESSION_RGTC_SIGNED_RED,
    COMPRESSION_RGTC_RG,
    COMPRESSION_RGTC_SIGNED_RG,
    COMPRESSION_DXT1_RGB,
    COMPRESSION_DXT1_RGBA,
    COMPRESSION_DXT3,
    COMPRESSION_DXT5,
    COMPRESSION_ETC2_RGB, /* also ETC1, which is a subset */
    COMPRESSION_ETC2_PUNCHTHROUGH,
    COMPRESSION_ETC2_RGBA,
    COMPRESSION_EAC_RED,
    COMPRESSION_EAC_SIGNED_RED,
    COMPRESSION_EAC_RG,
    COMPRESSION_EAC_SIGNED_RG,
    COMPRESSION_COUNT
} Compression;

enum { BLOCK_SIZE = 4 };

unsigned compressed_block_bytes(Compression compression);

/* The bytes of one layer. */
size_t compressed_size(Compression compression, uint32_t width, uint32_t height);

/* What decoding writes and encoding reads: R8 or RG8 (UNORM or SNORM) for RGTC, R16 or RG16 for EAC, and four
 * bytes for the rest, of which the last is 255 and no field where there is no alpha. */
Format compressed_plain_format(Compression compression);

/* Writes exactly `width` x `height` plain texels, in rows that are `stride` bytes apart. */
void compressed_decode(Compression compression, const uint8_t *blocks, uint32_t width, uint32_t height, uint8_t *texels,
                       ptrdiff_t stride);

/* The reverse, for RGTC and S3TC. It is quick, and does not search for the best endpoints. */
bool compressed_can_encode(Compression compression);
void compressed_encode(Compression compression, const uint8_t *texels, ptrdiff_t stride, uint32_t width,
                       uint32_t height, uint8_t *blocks);
