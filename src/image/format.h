/* A format is a plain description of a texel's bits. Textures, targets, client pixels and vertex attributes all use
 * it, and code for any of them is generated from it. Equal formats are equal bytes, so they can be part of keys. */
#pragma once

#include "base/util.h"

typedef enum Encoding {
    ENCODING_UNORM,
    ENCODING_SNORM,
    ENCODING_FLOAT, /* of 32, 16, 11 or 10 bits */
    ENCODING_UINT,
    ENCODING_SINT,
    ENCODING_SRGB,            /* alpha is plain UNORM */
    ENCODING_SHARED_EXPONENT, /* RGB9_E5 */
    /* Only for vertex attributes: */
    ENCODING_USCALED, /* integers that are read as floats */
    ENCODING_SSCALED,
    ENCODING_FIXED,       /* 16.16 */
    ENCODING_DOUBLE,      /* read as floats */
    ENCODING_BIASED_SNORM /* (2c + 1) / (2^b - 1), the rule of GL before 4.2 */
} Encoding;

enum { SWIZZLE_ZERO = 4, SWIZZLE_ONE = 5 };

/* A texel is `bytes` long and little-endian. Field i is `bits[i]` wide (0 if absent) and starts at bit `shift[i]`.
 * `swizzle` gives the field, or the constant, that each of red, green, blue and alpha reads. A field is written
 * from the first component that reads it. Depth and stencil are one-field formats, in images of their own. */
typedef struct Format {
    uint8_t encoding;
    uint8_t bytes; /* 0 for no format */
    uint8_t bits[4];
    uint8_t shift[4];
    uint8_t swizzle[4];
} Format;

static inline unsigned format_words(const Format *format)
{
    return DIVIDE_UP(format->bytes, 4U);
}

static inline bool format_is_integer(const Format *format)
{
    return format->encoding == ENCODING_UINT || format->encoding == ENCODING_SINT;
}

static inline bool formats_equal(const Format *a, const Format *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

/* The same bits, read without decoding sRGB. */
static inline Format format_without_srgb(Format format)
{
    if (format.encoding == ENCODING_SRGB)
        format.encoding = ENCODING_UNORM;
    return format;
}

/* `count` fields of `bits` each, one after another from red. Missing colours read as 0, and missing alpha as 1. */
static inline Format format_plain(Encoding encoding, unsigned count, unsigned bits)
{
    Format format = {.encoding = (uint8_t)encoding,
                     .bytes = (uint8_t)(count * bits / 8),
                     .swizzle = {SWIZZLE_ZERO, SWIZZLE_ZERO, SWIZZLE_ZERO, SWIZZLE_ONE}};
    for (unsigned field = 0; field < count; field++) {
        format.bits[field] = (uint8_t)bits;
        format.shift[field] = (uint8_t)(field * bits);
        format.swizzle[field] = (uint8_t)field;
    }
    return format;
}

/* The component (0 is red) that a field is written from, or -1 if none reads it. */
static inline int format_field_component(const Format *format, unsigned field)
{
    for (int component = 0; component < 4; component++)
        if (format->swizzle[component] == field && format->bits[field])
            return component;
    return -1;
}

/* Whether every field is one whole byte of a single word. */
static inline bool format_has_byte_fields(const Format *format)
{
    for (unsigned field = 0; field < 4; field++)
        if (format->bits[field] && (format->bits[field] != 8 || format->shift[field] % 8))
            return false;
    return format->bytes <= 4;
}

/* In an image of such a format the spare byte is always 0, so that depths can be compared as whole words. */
static inline bool format_is_depth24(const Format *format)
{
    return format->bits[0] == 24 && format->shift[0] == 0;
}

/* These are filtered, blended and averaged as integers, two fields to a word. */
static inline bool format_is_linear_bytes(const Format *format)
{
    return format->encoding == ENCODING_UNORM && format_has_byte_fields(format);
}
