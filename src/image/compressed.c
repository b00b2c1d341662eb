/* Whole compressed images: which parts each format's blocks have, and the walk over the blocks. */
#include "image/codec.h"

enum { PART_BYTES = 8, ALPHA = 3 };

typedef struct Layout {
    uint8_t encoding, channels, bits; /* of the plain format */
    uint8_t parts[2];
} Layout;

static const Layout layouts[COMPRESSION_COUNT] = {
    [COMPRESSION_RGTC_RED] = {ENCODING_UNORM, 1, 8, {PART_RAMP}},
    [COMPRESSION_RGTC_SIGNED_RED] = {ENCODING_SNORM, 1, 8, {PART_SIGNED_RAMP}},
    [COMPRESSION_RGTC_RG] = {ENCODING_UNORM, 2, 8, {PART_RAMP, PART_RAMP}},
    [COMPRESSION_RGTC_SIGNED_RG] = {ENCODING_SNORM, 2, 8, {PART_SIGNED_RAMP, PART_SIGNED_RAMP}},
    [COMPRESSION_DXT1_RGB] = {ENCODING_UNORM, 3, 8, {PART_DXT1_OPAQUE}},
    [COMPRESSION_DXT1_RGBA] = {ENCODING_UNORM, 4, 8, {PART_DXT1_CUTOUT}},
    [COMPRESSION_DXT3] = {ENCODING_UNORM, 4, 8, {PART_NIBBLES, PART_DXT_COLORS}},
    [COMPRESSION_DXT5] = {ENCODING_UNORM, 4, 8, {PART_RAMP, PART_DXT_COLORS}},
    [COMPRESSION_ETC2_RGB] = {ENCODING_UNORM, 3, 8, {PART_ETC_OPAQUE}},
    [COMPRESSION_ETC2_PUNCHTHROUGH] = {ENCODING_UNORM, 4, 8, {PART_ETC_CUTOUT}},
    [COMPRESSION_ETC2_RGBA] = {ENCODING_UNORM, 4, 8, {PART_EAC_ALPHA, PART_ETC_OPAQUE}},
    [COMPRESSION_EAC_RED] = {ENCODING_UNORM, 1, 16, {PART_EAC}},
    [COMPRESSION_EAC_SIGNED_RED] = {ENCODING_SNORM, 1, 16, {PART_SIGNED_EAC}},
    [COMPRESSION_EAC_RG] = {ENCODING_UNORM, 2, 16, {PART_EAC, PART_EAC}},
    [COMPRESSION_EAC_SIGNED_RG] = {ENCODING_SNORM, 2, 16, {PART_SIGNED_EAC, PART_SIGNED_EAC}},
};

static unsigned part_count(const Layout *layout)
{
    return layout->parts[1] ? 2 : 1;
}

/* Where there are colours, a part of one channel is their alpha. */
static unsigned part_channel(const Layout *layout, unsigned part)
{
    return layout->channels > 2 ? ALPHA : part;
}

unsigned compressed_block_bytes(Compression compression)
{
    return PART_BYTES * part_count(&layouts[compression]);
}

size_t compressed_size(Compression compression, uint32_t width, uint32_t height)
{
    return DIVIDE_UP((size_t)width, BLOCK_SIZE) * DIVIDE_UP((size_t)height, BLOCK_SIZE) *
           compressed_block_bytes(compression);
}

Format compressed_plain_format(Compression compression)
{
    const Layout *layout = &layouts[compression];
    Format format = format_plain(layout->encoding, layout->channels, layout->bits);
    if (layout->channels == 3)
        format.bytes = 4;
    return format;
}

bool compressed_can_encode(Compression compression)
{
    return compression != COMPRESSION_NONE && layouts[compression].parts[0] < PART_ETC_OPAQUE;
}

static void decode_block(const Layout *layout, const uint8_t *bytes, BlockTexels *block)
{
    for (unsigned index = 0; index < part_count(layout); index++) {
        BlockPart part = layout->parts[index];
        uint64_t bits;
        memcpy(&bits, bytes + index * PART_BYTES, sizeof bits);
        if (part < PART_ETC_OPAQUE)
            s3tc_decode(part, bits, block, part_channel(layout, index));
        else
            etc_decode(part, __builtin_bswap64(bits), block, part_channel(layout, index));
    }
}

/* `width` by `height` of a block's texels, of `bytes` each. */
static void store_block(const Layout *layout, const BlockTexels *block, unsigned bytes, uint32_t width, uint32_t height,
                        uint8_t *texels, ptrdiff_t stride)
{
    uint32_t words[BLOCK_TEXELS] = {0}, mask = (1U << layout->bits) - 1;
    for (unsigned channel = 0; channel < 4; channel++) {
        for (unsigned i = 0; i < BLOCK_TEXELS && channel < layout->channels; i++)
            words[i] |= ((uint32_t)block->channel[channel][i] & mask) << channel * layout->bits;
    }
    for (unsigned i = 0; i < BLOCK_TEXELS && layout->channels == 3; i++)
        words[i] |= 0xff000000U;
    for (uint32_t y = 0; y < height; y++, texels += stride) {
        if (bytes == sizeof words[0])
            memcpy(texels, &words[y * BLOCK_SIZE], width * sizeof words[0]);
        else
            for (uint32_t byte = 0; byte < width * bytes; byte++)
                texels[byte] = (uint8_t)(words[y * BLOCK_SIZE + (byte >> (bytes - 1))] >> 8 * (byte & (bytes - 1)));
    }
}

void compressed_decode(Compression compression, const uint8_t *blocks, uint32_t width, uint32_t height, uint8_t *texels,
                       ptrdiff_t stride)
{
    const Layout *layout = &layouts[compression];
    unsigned bytes = compressed_plain_format(compression).bytes;
    BlockTexels block = {0};
    for (uint32_t y = 0; y < height; y += BLOCK_SIZE) {
        for (uint32_t x = 0; x < width; x += BLOCK_SIZE, blocks += compressed_block_bytes(compression)) {
            decode_block(layout, blocks, &block);
            store_block(layout, &block, bytes, MIN(width - x, BLOCK_SIZE), MIN(height - y, BLOCK_SIZE),
                        texels + y * stride + (size_t)x * bytes, stride);
        }
    }
}

/* A block that reaches past the image repeats the image's edge. */
static void load_block(const Layout *layout, const uint8_t *texels, ptrdiff_t stride, unsigned bytes, uint32_t width,
                       uint32_t height, BlockTexels *block)
{
    for (unsigned i = 0; i < BLOCK_TEXELS; i++) {
        const uint8_t *texel =
            texels + MIN(i / BLOCK_SIZE, height - 1) * stride + MIN(i % BLOCK_SIZE, width - 1) * bytes;
        for (unsigned channel = 0; channel < layout->channels; channel++)
            block->channel[channel][i] = layout->encoding == ENCODING_SNORM ? (int8_t)texel[channel] : texel[channel];
    }
}

void compressed_encode(Compression compression, const uint8_t *texels, ptrdiff_t stride, uint32_t width,
                       uint32_t height, uint8_t *blocks)
{
    assert(compressed_can_encode(compression));
    const Layout *layout = &layouts[compression];
    unsigned bytes = compressed_plain_format(compression).bytes;
    BlockTexels block = {0};
    for (uint32_t y = 0; y < height; y += BLOCK_SIZE) {
        for (uint32_t x = 0; x < width; x += BLOCK_SIZE) {
            load_block(layout, texels + y * stride + (size_t)x * bytes, stride, bytes, width - x, height - y, &block);
            for (unsigned index = 0; index < part_count(layout); index++, blocks += PART_BYTES) {
                uint64_t bits = s3tc_encode(layout->parts[index], &block, part_channel(layout, index));
                memcpy(blocks, &bits, sizeof bits);
            }
        }
    }
}
