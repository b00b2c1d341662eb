/* The one table of internal formats. A row is a layout that we really store; every other name is an alias of a row.
 *
 * Three channels are padded to four, so that texels are a power of two in size. */
#include "gl/texture/formats.h"

enum {
    ZERO = SWIZZLE_ZERO,
    ONE = SWIZZLE_ONE,
    DESKTOP = FORMAT_DESKTOP,
    LEGACY = FORMAT_LEGACY,
    ES = FORMAT_ES,
    UNSIZED = FORMAT_ES_UNSIZED,
    BOTH = DESKTOP | ES,
    RENDERS = BOTH | FORMAT_ES_RENDERS,
};

/* clang-format off */
#define ONE_FIELD(encoding, n, ...) {ENCODING_##encoding, (n) / 8, {n}, {0}, {__VA_ARGS__}}
#define TWO_FIELDS(encoding, n, ...) {ENCODING_##encoding, (n) / 4, {n, n}, {0, n}, {__VA_ARGS__}}
#define R(encoding, n) ONE_FIELD(encoding, n, 0, ZERO, ZERO, ONE)
#define RG(encoding, n) TWO_FIELDS(encoding, n, 0, 1, ZERO, ONE)
#define RGB(encoding, n) {ENCODING_##encoding, (n) / 2, {n, n, n}, {0, n, 2 * (n)}, {0, 1, 2, ONE}}
#define RGBA(encoding, n) {ENCODING_##encoding, (n) / 2, {n, n, n, n}, {0, n, 2 * (n), 3 * (n)}, {0, 1, 2, 3}}
#define ALPHA(encoding, n) ONE_FIELD(encoding, n, ZERO, ZERO, ZERO, 0)
#define LUMINANCE(encoding, n) ONE_FIELD(encoding, n, 0, 0, 0, ONE)
#define INTENSITY(encoding, n) ONE_FIELD(encoding, n, 0, 0, 0, 0)
#define LUMINANCE_ALPHA(encoding, n) TWO_FIELDS(encoding, n, 0, 0, 0, 1)
#define PACKED(encoding, n, last, alpha) \
    {ENCODING_##encoding, 4, {n, n, n, last}, {0, n, 2 * (n), 3 * (n)}, {0, 1, 2, alpha}}
#define DEPTH24 {ENCODING_UNORM, 4, {24}, {0}, {0, ZERO, ZERO, ONE}}

#define INTEGER_ROWS(channels, base, suffix, flags)                                     \
    {GL_##channels##8UI##suffix, base, channels(UINT, 8), flags, {GL_UNSIGNED_BYTE}, 0},    \
    {GL_##channels##8I##suffix, base, channels(SINT, 8), flags, {GL_BYTE}, 0},              \
    {GL_##channels##16UI##suffix, base, channels(UINT, 16), flags, {GL_UNSIGNED_SHORT}, 0}, \
    {GL_##channels##16I##suffix, base, channels(SINT, 16), flags, {GL_SHORT}, 0},           \
    {GL_##channels##32UI##suffix, base, channels(UINT, 32), flags, {GL_UNSIGNED_INT}, 0},   \
    {GL_##channels##32I##suffix, base, channels(SINT, 32), flags, {GL_INT}, 0}

/* name, base format, layout, flags, client types in ES, compression */
static const InternalFormat formats[] = {
    /* Normalised */
    {GL_RGBA8, GL_RGBA, RGBA(UNORM, 8), RENDERS | UNSIZED, {GL_UNSIGNED_BYTE}, 0},
    {GL_RGB8, GL_RGB, RGB(UNORM, 8), RENDERS | UNSIZED, {GL_UNSIGNED_BYTE}, 0},
    {GL_RG8, GL_RG, RG(UNORM, 8), RENDERS | UNSIZED, {GL_UNSIGNED_BYTE}, 0},
    {GL_R8, GL_RED, R(UNORM, 8), RENDERS | UNSIZED, {GL_UNSIGNED_BYTE}, 0},
    {GL_BGRA8_EXT, GL_RGBA, RGBA(UNORM, 8), ES | FORMAT_ES_RENDERS, {GL_UNSIGNED_BYTE}, 0},
    {GL_SRGB8_ALPHA8, GL_RGBA, RGBA(SRGB, 8), RENDERS, {GL_UNSIGNED_BYTE}, 0},
    {GL_SRGB8, GL_RGB, RGB(SRGB, 8), BOTH, {GL_UNSIGNED_BYTE}, 0},
    {GL_SRG8_EXT, GL_RG, RG(SRGB, 8), BOTH, {GL_UNSIGNED_BYTE}, 0},
    {GL_SR8_EXT, GL_RED, R(SRGB, 8), BOTH, {GL_UNSIGNED_BYTE}, 0},
    {GL_RGBA16, GL_RGBA, RGBA(UNORM, 16), RENDERS, {GL_UNSIGNED_SHORT}, 0},
    {GL_RGB16, GL_RGB, RGB(UNORM, 16), BOTH, {GL_UNSIGNED_SHORT}, 0},
    {GL_RG16, GL_RG, RG(UNORM, 16), RENDERS, {GL_UNSIGNED_SHORT}, 0},
    {GL_R16, GL_RED, R(UNORM, 16), RENDERS, {GL_UNSIGNED_SHORT}, 0},
    {GL_RGBA8_SNORM, GL_RGBA, RGBA(SNORM, 8), BOTH, {GL_BYTE}, 0},
    {GL_RGB8_SNORM, GL_RGB, RGB(SNORM, 8), BOTH, {GL_BYTE}, 0},
    {GL_RG8_SNORM, GL_RG, RG(SNORM, 8), BOTH, {GL_BYTE}, 0},
    {GL_R8_SNORM, GL_RED, R(SNORM, 8), BOTH, {GL_BYTE}, 0},
    {GL_RGBA16_SNORM, GL_RGBA, RGBA(SNORM, 16), BOTH, {GL_SHORT}, 0},
    {GL_RGB16_SNORM, GL_RGB, RGB(SNORM, 16), BOTH, {GL_SHORT}, 0},
    {GL_RG16_SNORM, GL_RG, RG(SNORM, 16), BOTH, {GL_SHORT}, 0},
    {GL_R16_SNORM, GL_RED, R(SNORM, 16), BOTH, {GL_SHORT}, 0},

    /* Packed */
    {GL_RGB565, GL_RGB, {ENCODING_UNORM, 2, {5, 6, 5}, {11, 5, 0}, {0, 1, 2, ONE}}, RENDERS | UNSIZED, {GL_UNSIGNED_SHORT_5_6_5, GL_UNSIGNED_BYTE}, 0},
    {GL_RGBA4, GL_RGBA, {ENCODING_UNORM, 2, {4, 4, 4, 4}, {12, 8, 4, 0}, {0, 1, 2, 3}}, RENDERS | UNSIZED, {GL_UNSIGNED_SHORT_4_4_4_4, GL_UNSIGNED_BYTE}, 0},
    {GL_RGB5_A1, GL_RGBA, {ENCODING_UNORM, 2, {5, 5, 5, 1}, {11, 6, 1, 0}, {0, 1, 2, 3}}, RENDERS | UNSIZED, {GL_UNSIGNED_SHORT_5_5_5_1, GL_UNSIGNED_BYTE, GL_UNSIGNED_INT_2_10_10_10_REV}, 0},
    {GL_RGB10_A2, GL_RGBA, PACKED(UNORM, 10, 2, 3), RENDERS, {GL_UNSIGNED_INT_2_10_10_10_REV}, 0},
    {GL_RGB10_A2UI, GL_RGBA, PACKED(UINT, 10, 2, 3), RENDERS, {GL_UNSIGNED_INT_2_10_10_10_REV}, 0},
    {GL_RGB10, GL_RGB, {ENCODING_UNORM, 4, {10, 10, 10}, {0, 10, 20}, {0, 1, 2, ONE}}, DESKTOP, {0}, 0},
    {GL_R11F_G11F_B10F, GL_RGB, {ENCODING_FLOAT, 4, {11, 11, 10}, {0, 11, 22}, {0, 1, 2, ONE}}, RENDERS, {GL_UNSIGNED_INT_10F_11F_11F_REV, GL_HALF_FLOAT, GL_FLOAT}, 0},
    {GL_RGB9_E5, GL_RGB, PACKED(SHARED_EXPONENT, 9, 5, ONE), BOTH, {GL_UNSIGNED_INT_5_9_9_9_REV, GL_HALF_FLOAT, GL_FLOAT}, 0},

    /* Floating-point */
    {GL_RGBA16F, GL_RGBA, RGBA(FLOAT, 16), RENDERS | UNSIZED, {GL_HALF_FLOAT, GL_FLOAT}, 0},
    {GL_RGB16F, GL_RGB, RGB(FLOAT, 16), RENDERS | UNSIZED, {GL_HALF_FLOAT, GL_FLOAT}, 0},
    {GL_RG16F, GL_RG, RG(FLOAT, 16), RENDERS | UNSIZED, {GL_HALF_FLOAT, GL_FLOAT}, 0},
    {GL_R16F, GL_RED, R(FLOAT, 16), RENDERS | UNSIZED, {GL_HALF_FLOAT, GL_FLOAT}, 0},
    {GL_RGBA32F, GL_RGBA, RGBA(FLOAT, 32), RENDERS | UNSIZED, {GL_FLOAT}, 0},
    {GL_RGB32F, GL_RGB, RGB(FLOAT, 32), BOTH | UNSIZED, {GL_FLOAT}, 0},
    {GL_RG32F, GL_RG, RG(FLOAT, 32), RENDERS | UNSIZED, {GL_FLOAT}, 0},
    {GL_R32F, GL_RED, R(FLOAT, 32), RENDERS | UNSIZED, {GL_FLOAT}, 0},

    /* Integer */
    INTEGER_ROWS(RGBA, GL_RGBA, , RENDERS),
    INTEGER_ROWS(RGB, GL_RGB, , BOTH),
    INTEGER_ROWS(RG, GL_RG, , RENDERS),
    INTEGER_ROWS(R, GL_RED, , RENDERS),
    INTEGER_ROWS(ALPHA, GL_ALPHA, _EXT, LEGACY),
    INTEGER_ROWS(LUMINANCE, GL_LUMINANCE, _EXT, LEGACY),
    INTEGER_ROWS(LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, _EXT, LEGACY),
    INTEGER_ROWS(INTENSITY, GL_INTENSITY, _EXT, LEGACY),

    /* Depth and stencil */
    {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, DEPTH24, RENDERS | UNSIZED, {GL_UNSIGNED_INT}, 0},
    {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, R(UNORM, 16), RENDERS | UNSIZED, {GL_UNSIGNED_SHORT, GL_UNSIGNED_INT}, 0},
    {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, R(FLOAT, 32), RENDERS, {GL_FLOAT}, 0},
    {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, DEPTH24, RENDERS | UNSIZED, {GL_UNSIGNED_INT_24_8}, 0},
    {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, R(FLOAT, 32), RENDERS, {GL_FLOAT_32_UNSIGNED_INT_24_8_REV}, 0},
    {GL_STENCIL_INDEX8, GL_STENCIL_INDEX, {0}, RENDERS, {0}, 0},

    /* Alpha, luminance and intensity */
    {GL_ALPHA8, GL_ALPHA, ALPHA(UNORM, 8), LEGACY | ES | UNSIZED, {GL_UNSIGNED_BYTE}, 0},
    {GL_ALPHA16, GL_ALPHA, ALPHA(UNORM, 16), LEGACY, {0}, 0},
    {GL_ALPHA8_SNORM, GL_ALPHA, ALPHA(SNORM, 8), LEGACY, {0}, 0},
    {GL_ALPHA16_SNORM, GL_ALPHA, ALPHA(SNORM, 16), LEGACY, {0}, 0},
    {GL_ALPHA16F_ARB, GL_ALPHA, ALPHA(FLOAT, 16), LEGACY | ES | UNSIZED, {GL_HALF_FLOAT}, 0},
    {GL_ALPHA32F_ARB, GL_ALPHA, ALPHA(FLOAT, 32), LEGACY | ES | UNSIZED, {GL_FLOAT}, 0},
    {GL_LUMINANCE8, GL_LUMINANCE, LUMINANCE(UNORM, 8), LEGACY | ES | UNSIZED, {GL_UNSIGNED_BYTE}, 0},
    {GL_LUMINANCE16, GL_LUMINANCE, LUMINANCE(UNORM, 16), LEGACY, {0}, 0},
    {GL_LUMINANCE8_SNORM, GL_LUMINANCE, LUMINANCE(SNORM, 8), LEGACY, {0}, 0},
    {GL_LUMINANCE16_SNORM, GL_LUMINANCE, LUMINANCE(SNORM, 16), LEGACY, {0}, 0},
    {GL_LUMINANCE16F_ARB, GL_LUMINANCE, LUMINANCE(FLOAT, 16), LEGACY | ES | UNSIZED, {GL_HALF_FLOAT}, 0},
    {GL_LUMINANCE32F_ARB, GL_LUMINANCE, LUMINANCE(FLOAT, 32), LEGACY | ES | UNSIZED, {GL_FLOAT}, 0},
    {GL_LUMINANCE8_ALPHA8, GL_LUMINANCE_ALPHA, LUMINANCE_ALPHA(UNORM, 8), LEGACY | ES | UNSIZED, {GL_UNSIGNED_BYTE}, 0},
    {GL_LUMINANCE16_ALPHA16, GL_LUMINANCE_ALPHA, LUMINANCE_ALPHA(UNORM, 16), LEGACY, {0}, 0},
    {GL_LUMINANCE8_ALPHA8_SNORM, GL_LUMINANCE_ALPHA, LUMINANCE_ALPHA(SNORM, 8), LEGACY, {0}, 0},
    {GL_LUMINANCE16_ALPHA16_SNORM, GL_LUMINANCE_ALPHA, LUMINANCE_ALPHA(SNORM, 16), LEGACY, {0}, 0},
    {GL_LUMINANCE_ALPHA16F_ARB, GL_LUMINANCE_ALPHA, LUMINANCE_ALPHA(FLOAT, 16), LEGACY | ES | UNSIZED, {GL_HALF_FLOAT}, 0},
    {GL_LUMINANCE_ALPHA32F_ARB, GL_LUMINANCE_ALPHA, LUMINANCE_ALPHA(FLOAT, 32), LEGACY | ES | UNSIZED, {GL_FLOAT}, 0},
    {GL_INTENSITY8, GL_INTENSITY, INTENSITY(UNORM, 8), LEGACY, {0}, 0},
    {GL_INTENSITY16, GL_INTENSITY, INTENSITY(UNORM, 16), LEGACY, {0}, 0},
    {GL_INTENSITY8_SNORM, GL_INTENSITY, INTENSITY(SNORM, 8), LEGACY, {0}, 0},
    {GL_INTENSITY16_SNORM, GL_INTENSITY, INTENSITY(SNORM, 16), LEGACY, {0}, 0},
    {GL_INTENSITY16F_ARB, GL_INTENSITY, INTENSITY(FLOAT, 16), LEGACY, {0}, 0},
    {GL_INTENSITY32F_ARB, GL_INTENSITY, INTENSITY(FLOAT, 32), LEGACY, {0}, 0},
    {GL_SLUMINANCE8, GL_LUMINANCE, LUMINANCE(SRGB, 8), LEGACY, {0}, 0},
    {GL_SLUMINANCE8_ALPHA8, GL_LUMINANCE_ALPHA, LUMINANCE_ALPHA(SRGB, 8), LEGACY, {0}, 0},

    /* Compressed, with the format that they are decoded into */
    {GL_COMPRESSED_RED_RGTC1, GL_RED, R(UNORM, 8), BOTH, {0}, COMPRESSION_RGTC_RED},
    {GL_COMPRESSED_SIGNED_RED_RGTC1, GL_RED, R(SNORM, 8), BOTH, {0}, COMPRESSION_RGTC_SIGNED_RED},
    {GL_COMPRESSED_RG_RGTC2, GL_RG, RG(UNORM, 8), BOTH, {0}, COMPRESSION_RGTC_RG},
    {GL_COMPRESSED_SIGNED_RG_RGTC2, GL_RG, RG(SNORM, 8), BOTH, {0}, COMPRESSION_RGTC_SIGNED_RG},
    {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_RGB, RGB(UNORM, 8), BOTH, {0}, COMPRESSION_DXT1_RGB},
    {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, GL_RGBA, RGBA(UNORM, 8), BOTH, {0}, COMPRESSION_DXT1_RGBA},
    {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, GL_RGBA, RGBA(UNORM, 8), BOTH, {0}, COMPRESSION_DXT3},
    {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, GL_RGBA, RGBA(UNORM, 8), BOTH, {0}, COMPRESSION_DXT5},
    {GL_COMPRESSED_SRGB_S3TC_DXT1_EXT, GL_RGB, RGB(SRGB, 8), BOTH, {0}, COMPRESSION_DXT1_RGB},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT, GL_RGBA, RGBA(SRGB, 8), BOTH, {0}, COMPRESSION_DXT1_RGBA},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT, GL_RGBA, RGBA(SRGB, 8), BOTH, {0}, COMPRESSION_DXT3},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, GL_RGBA, RGBA(SRGB, 8), BOTH, {0}, COMPRESSION_DXT5},
    {GL_ETC1_RGB8_OES, GL_RGB, RGB(UNORM, 8), ES, {0}, COMPRESSION_ETC2_RGB},
    {GL_COMPRESSED_RGB8_ETC2, GL_RGB, RGB(UNORM, 8), ES, {0}, COMPRESSION_ETC2_RGB},
    {GL_COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2, GL_RGBA, RGBA(UNORM, 8), ES, {0}, COMPRESSION_ETC2_PUNCHTHROUGH},
    {GL_COMPRESSED_RGBA8_ETC2_EAC, GL_RGBA, RGBA(UNORM, 8), ES, {0}, COMPRESSION_ETC2_RGBA},
    {GL_COMPRESSED_SRGB8_ETC2, GL_RGB, RGB(SRGB, 8), ES, {0}, COMPRESSION_ETC2_RGB},
    {GL_COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, GL_RGBA, RGBA(SRGB, 8), ES, {0}, COMPRESSION_ETC2_PUNCHTHROUGH},
    {GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, GL_RGBA, RGBA(SRGB, 8), ES, {0}, COMPRESSION_ETC2_RGBA},
    {GL_COMPRESSED_R11_EAC, GL_RED, R(UNORM, 16), ES, {0}, COMPRESSION_EAC_RED},
    {GL_COMPRESSED_SIGNED_R11_EAC, GL_RED, R(SNORM, 16), ES, {0}, COMPRESSION_EAC_SIGNED_RED},
    {GL_COMPRESSED_RG11_EAC, GL_RG, RG(UNORM, 16), ES, {0}, COMPRESSION_EAC_RG},
    {GL_COMPRESSED_SIGNED_RG11_EAC, GL_RG, RG(SNORM, 16), ES, {0}, COMPRESSION_EAC_SIGNED_RG},
};
/* clang-format on */

typedef enum AliasKind { BASE, APPROXIMATED, GENERIC_COMPRESSED } AliasKind;

/* The desktop's other names. Each exists wherever its row does. */
static const struct Alias {
    uint16_t name, row;
    uint8_t kind;
} aliases[] = {
    {GL_RGBA, GL_RGBA8, BASE},
    {GL_RGB, GL_RGB8, BASE},
    {GL_RG, GL_RG8, BASE},
    {GL_RED, GL_R8, BASE},
    {GL_DEPTH_COMPONENT, GL_DEPTH_COMPONENT24, BASE},
    {GL_DEPTH_STENCIL, GL_DEPTH24_STENCIL8, BASE},
    {GL_STENCIL_INDEX, GL_STENCIL_INDEX8, BASE},
    {GL_SRGB, GL_SRGB8, BASE},
    {GL_SRGB_ALPHA, GL_SRGB8_ALPHA8, BASE},
    {GL_RED_SNORM, GL_R8_SNORM, BASE},
    {GL_RG_SNORM, GL_RG8_SNORM, BASE},
    {GL_RGB_SNORM, GL_RGB8_SNORM, BASE},
    {GL_RGBA_SNORM, GL_RGBA8_SNORM, BASE},
    {GL_ALPHA, GL_ALPHA8, BASE},
    {GL_ALPHA_SNORM, GL_ALPHA8_SNORM, BASE},
    {GL_LUMINANCE, GL_LUMINANCE8, BASE},
    {GL_LUMINANCE_SNORM, GL_LUMINANCE8_SNORM, BASE},
    {GL_INTENSITY, GL_INTENSITY8, BASE},
    {GL_INTENSITY_SNORM, GL_INTENSITY8_SNORM, BASE},
    {GL_LUMINANCE_ALPHA, GL_LUMINANCE8_ALPHA8, BASE},
    {GL_LUMINANCE_ALPHA_SNORM, GL_LUMINANCE8_ALPHA8_SNORM, BASE},
    {GL_SLUMINANCE, GL_SLUMINANCE8, BASE},
    {GL_SLUMINANCE_ALPHA, GL_SLUMINANCE8_ALPHA8, BASE},
    {GL_R3_G3_B2, GL_RGB565, APPROXIMATED},
    {GL_RGB4, GL_RGB565, APPROXIMATED},
    {GL_RGB5, GL_RGB565, APPROXIMATED},
    {GL_RGB12, GL_RGB16, APPROXIMATED},
    {GL_RGBA2, GL_RGBA4, APPROXIMATED},
    {GL_RGBA12, GL_RGBA16, APPROXIMATED},
    {GL_DEPTH_COMPONENT32, GL_DEPTH_COMPONENT24, APPROXIMATED},
    {GL_STENCIL_INDEX1, GL_STENCIL_INDEX8, APPROXIMATED},
    {GL_STENCIL_INDEX4, GL_STENCIL_INDEX8, APPROXIMATED},
    {GL_STENCIL_INDEX16, GL_STENCIL_INDEX8, APPROXIMATED},
    {GL_ALPHA4, GL_ALPHA8, APPROXIMATED},
    {GL_ALPHA12, GL_ALPHA16, APPROXIMATED},
    {GL_LUMINANCE4, GL_LUMINANCE8, APPROXIMATED},
    {GL_LUMINANCE12, GL_LUMINANCE16, APPROXIMATED},
    {GL_INTENSITY4, GL_INTENSITY8, APPROXIMATED},
    {GL_INTENSITY12, GL_INTENSITY16, APPROXIMATED},
    {GL_LUMINANCE4_ALPHA4, GL_LUMINANCE8_ALPHA8, APPROXIMATED},
    {GL_LUMINANCE6_ALPHA2, GL_LUMINANCE8_ALPHA8, APPROXIMATED},
    {GL_LUMINANCE12_ALPHA4, GL_LUMINANCE16_ALPHA16, APPROXIMATED},
    {GL_LUMINANCE12_ALPHA12, GL_LUMINANCE16_ALPHA16, APPROXIMATED},
    {GL_COMPRESSED_RED, GL_R8, GENERIC_COMPRESSED},
    {GL_COMPRESSED_RG, GL_RG8, GENERIC_COMPRESSED},
    {GL_COMPRESSED_RGB, GL_RGB8, GENERIC_COMPRESSED},
    {GL_COMPRESSED_RGBA, GL_RGBA8, GENERIC_COMPRESSED},
    {GL_COMPRESSED_SRGB, GL_SRGB8, GENERIC_COMPRESSED},
    {GL_COMPRESSED_SRGB_ALPHA, GL_SRGB8_ALPHA8, GENERIC_COMPRESSED},
    {GL_COMPRESSED_ALPHA, GL_ALPHA8, GENERIC_COMPRESSED},
    {GL_COMPRESSED_LUMINANCE, GL_LUMINANCE8, GENERIC_COMPRESSED},
    {GL_COMPRESSED_INTENSITY, GL_INTENSITY8, GENERIC_COMPRESSED},
    {GL_COMPRESSED_LUMINANCE_ALPHA, GL_LUMINANCE8_ALPHA8, GENERIC_COMPRESSED},
    {GL_COMPRESSED_SLUMINANCE, GL_SLUMINANCE8, GENERIC_COMPRESSED},
    {GL_COMPRESSED_SLUMINANCE_ALPHA, GL_SLUMINANCE8_ALPHA8, GENERIC_COMPRESSED},
};

static const InternalFormat *find_row(GLenum name)
{
    for (size_t i = 0; i < COUNT(formats); i++)
        if (formats[i].name == name)
            return &formats[i];
    return NULL;
}

static const struct Alias *find_alias(GLenum name)
{
    for (size_t i = 0; i < COUNT(aliases); i++)
        if (aliases[i].name == name)
            return &aliases[i];
    return NULL;
}

static bool is_available(const Context *ctx, const InternalFormat *format)
{
    return format->flags & (is_es(ctx) ? ES : ctx->api == API_COMPAT ? DESKTOP | LEGACY : DESKTOP);
}

const InternalFormat *internal_format_find(const Context *ctx, GLenum name)
{
    static const GLenum by_component_count[] = {0, GL_LUMINANCE8, GL_LUMINANCE8_ALPHA8, GL_RGB8, GL_RGBA8};
    if (name < COUNT(by_component_count))
        return ctx->api == API_COMPAT ? find_row(by_component_count[name]) : NULL;
    if (name == GL_BGRA) /* EXT_texture_format_BGRA8888 counts it as sized */
        name = GL_BGRA8_EXT;
    const struct Alias *alias = find_alias(name);
    if (is_es(ctx) && alias)
        return internal_format_for_es_type(name, base_format_aspects(name) == ASPECT_COLOR ? GL_UNSIGNED_BYTE
                                                 : name == GL_DEPTH_STENCIL                ? GL_UNSIGNED_INT_24_8
                                                                                           : GL_UNSIGNED_INT);
    const InternalFormat *format = find_row(alias ? alias->row : name);
    return format && is_available(ctx, format) ? format : NULL;
}

const InternalFormat *internal_format_for_es_type(GLenum unsized, GLenum type)
{
    for (const InternalFormat *row = formats; row < formats + COUNT(formats); row++)
        if (row->flags & UNSIZED && row->es_types[0] == type && internal_format_client_format(row) == unsized)
            return row;
    return NULL;
}

static bool has_same_channels(const Format *a, const Format *b)
{
    for (unsigned channel = 0; channel < 4; channel++) {
        unsigned in_a = a->swizzle[channel], in_b = b->swizzle[channel];
        if ((in_a < 4 ? a->bits[in_a] : 0) != (in_b < 4 ? b->bits[in_b] : 0))
            return false;
    }
    return a->encoding == b->encoding;
}

const InternalFormat *internal_format_of_image(const Image *image, Aspects aspect)
{
    if (aspect == ASPECT_STENCIL)
        return find_row(GL_STENCIL_INDEX8);
    for (const InternalFormat *row = formats; row < formats + COUNT(formats); row++)
        if (base_format_aspects(row->base) == aspect && has_same_channels(&row->format, &image->shape.format))
            return row;
    return find_row(aspect == ASPECT_COLOR ? GL_RGBA8 : GL_DEPTH_COMPONENT24);
}

bool internal_format_is_unsized(GLenum name)
{
    const struct Alias *alias = find_alias(name);
    return alias ? alias->kind != APPROXIMATED : name <= 4;
}

bool internal_format_is_generic_compressed(GLenum name)
{
    const struct Alias *alias = find_alias(name);
    return alias && alias->kind == GENERIC_COMPRESSED;
}

bool internal_format_renders(const Context *ctx, const InternalFormat *format)
{
    if (is_es(ctx))
        return format->flags & FORMAT_ES_RENDERS;
    return !format->compression && format->format.encoding != ENCODING_SHARED_EXPONENT;
}

GLenum internal_format_client_format(const InternalFormat *format)
{
    if (format->name == GL_BGRA8_EXT)
        return GL_BGRA;
    if (!format_is_integer(&format->format))
        return format->base;
    switch (format->base) {
    case GL_RED: return GL_RED_INTEGER;
    case GL_RG: return GL_RG_INTEGER;
    case GL_RGB: return GL_RGB_INTEGER;
    default: return GL_RGBA_INTEGER;
    }
}

/* The desktop lists only formats for general use: not RGTC, sRGB, or DXT1 with its one bit of alpha. */
unsigned internal_formats_compressed(const Context *ctx, GLenum names[MAX_COMPRESSED_FORMATS])
{
    unsigned count = 0;
    for (const InternalFormat *row = formats; row < formats + COUNT(formats); row++) {
        bool general = row->format.bytes == 4 && row->format.encoding == ENCODING_UNORM &&
                       row->compression != COMPRESSION_DXT1_RGBA;
        if (row->compression && is_available(ctx, row) && (general || is_es(ctx)))
            names[count++] = row->name;
    }
    assert(count <= MAX_COMPRESSED_FORMATS);
    return count;
}

Aspects base_format_aspects(GLenum base)
{
    switch (base) {
    case GL_DEPTH_COMPONENT: return ASPECT_DEPTH;
    case GL_STENCIL_INDEX: return ASPECT_STENCIL;
    case GL_DEPTH_STENCIL: return ASPECT_DEPTH_STENCIL;
    default: return ASPECT_COLOR;
    }
}

Format internal_format_plane(const InternalFormat *format, Plane plane)
{
    if (plane == PLANE_MAIN)
        return format->format;
    return base_format_aspects(format->base) & ASPECT_STENCIL ? (Format)R(UINT, 8) : (Format){0};
}

GLint internal_format_bits(const InternalFormat *format, Channel channel)
{
    if (!format)
        return 0;
    const Format *layout = &format->format;
    Aspects aspects = base_format_aspects(format->base);
    bool luminance = format->base == GL_LUMINANCE || format->base == GL_LUMINANCE_ALPHA;
    bool intensity = format->base == GL_INTENSITY;
    switch (channel) {
    case CHANNEL_LUMINANCE: return luminance ? layout->bits[0] : 0;
    case CHANNEL_INTENSITY: return intensity ? layout->bits[0] : 0;
    case CHANNEL_DEPTH: return aspects & ASPECT_DEPTH ? layout->bits[0] : 0;
    case CHANNEL_STENCIL: return aspects & ASPECT_STENCIL ? 8 : 0;
    default:
        if (aspects != ASPECT_COLOR || intensity || (luminance && channel != CHANNEL_ALPHA))
            return 0;
        return layout->swizzle[channel] < 4 ? layout->bits[layout->swizzle[channel]] : 0;
    }
}

GLenum internal_format_type(const InternalFormat *format, Channel channel)
{
    static const GLenum types[] = {
        [ENCODING_UNORM] = GL_UNSIGNED_NORMALIZED,
        [ENCODING_SNORM] = GL_SIGNED_NORMALIZED,
        [ENCODING_FLOAT] = GL_FLOAT,
        [ENCODING_UINT] = GL_UNSIGNED_INT,
        [ENCODING_SINT] = GL_INT,
        [ENCODING_SRGB] = GL_UNSIGNED_NORMALIZED,
        [ENCODING_SHARED_EXPONENT] = GL_FLOAT,
    };
    if (!internal_format_bits(format, channel))
        return GL_NONE;
    return channel == CHANNEL_STENCIL ? GL_UNSIGNED_INT : types[format->format.encoding];
}
