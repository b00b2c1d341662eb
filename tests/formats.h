/* Formats of every encoding, and what their bits mean, in plain C: the reference for generated code. */
#pragma once

#include <math.h>

#include "image/format.h"
#include "test.h"

#define FIELDS(...)                                                                                                    \
    {                                                                                                                  \
        __VA_ARGS__                                                                                                    \
    }
#define TEST_FORMAT(encoding, bytes, bits, shifts, swizzle)                                                            \
    ((Format){ENCODING_##encoding, bytes, bits, shifts, swizzle})
#define FORMAT_RGBA8 format_plain(ENCODING_UNORM, 4, 8)
#define FORMAT_BGRA8 TEST_FORMAT(UNORM, 4, FIELDS(8, 8, 8, 8), FIELDS(0, 8, 16, 24), FIELDS(2, 1, 0, 3))
#define FORMAT_RGBX8 TEST_FORMAT(UNORM, 4, FIELDS(8, 8, 8), FIELDS(0, 8, 16), FIELDS(0, 1, 2, SWIZZLE_ONE))
#define FORMAT_LUMINANCE_ALPHA8 TEST_FORMAT(UNORM, 2, FIELDS(8, 8), FIELDS(0, 8), FIELDS(0, 0, 0, 1))
#define FORMAT_ALPHA8 TEST_FORMAT(UNORM, 1, FIELDS(8), FIELDS(0), FIELDS(SWIZZLE_ZERO, SWIZZLE_ZERO, SWIZZLE_ZERO, 0))
#define FORMAT_RGB565 TEST_FORMAT(UNORM, 2, FIELDS(5, 6, 5), FIELDS(11, 5, 0), FIELDS(0, 1, 2, SWIZZLE_ONE))
#define FORMAT_RGB10_A2(encoding)                                                                                      \
    TEST_FORMAT(encoding, 4, FIELDS(10, 10, 10, 2), FIELDS(0, 10, 20, 30), FIELDS(0, 1, 2, 3))
#define FORMAT_R11G11B10 TEST_FORMAT(FLOAT, 4, FIELDS(11, 11, 10), FIELDS(0, 11, 22), FIELDS(0, 1, 2, SWIZZLE_ONE))
#define FORMAT_RGB9_E5                                                                                                 \
    TEST_FORMAT(SHARED_EXPONENT, 4, FIELDS(9, 9, 9, 5), FIELDS(0, 9, 18, 27), FIELDS(0, 1, 2, SWIZZLE_ONE))
#define FORMAT_DEPTH24(shift)                                                                                          \
    TEST_FORMAT(UNORM, 4, FIELDS(24), FIELDS(shift), FIELDS(0, SWIZZLE_ZERO, SWIZZLE_ZERO, SWIZZLE_ONE))

/* Formats that can be filtered and blended, for a test to add its own to. */
#define COLOR_FORMATS                                                                                                  \
    FORMAT_RGBA8, FORMAT_BGRA8, FORMAT_RGBX8, FORMAT_LUMINANCE_ALPHA8, FORMAT_ALPHA8, FORMAT_RGB565,                   \
        FORMAT_RGB10_A2(UNORM), format_plain(ENCODING_SRGB, 4, 8), format_plain(ENCODING_FLOAT, 4, 16),                \
        format_plain(ENCODING_FLOAT, 4, 32)

static inline uint64_t reference_bits(const uint8_t *texel, unsigned shift, unsigned count)
{
    uint64_t bits = 0;
    for (unsigned bit = 0; bit < count; bit++)
        bits |= (uint64_t)(texel[(shift + bit) / 8] >> (shift + bit) % 8 & 1) << bit;
    return bits;
}

static inline double reference_float(uint64_t bits, unsigned count)
{
    int exponent_bits = count == 64 ? 11 : count == 32 ? 8 : 5, highest = (1 << exponent_bits) - 1;
    int mantissa_bits = MAX((int)count - exponent_bits - (count >= 16), 1);
    int exponent = (int)(bits >> mantissa_bits) & highest;
    double fraction = ldexp((double)(bits & ((1ULL << mantissa_bits) - 1)), -mantissa_bits);
    double size = ldexp(fraction + (exponent != 0), MAX(exponent, 1) - highest / 2);
    if (exponent == highest)
        size = fraction ? NAN : INFINITY;
    return count >= 16 && bits >> (count - 1) ? -size : size;
}

static inline double reference_field(const Format *format, const uint8_t *texel, unsigned field, bool is_alpha)
{
    unsigned count = format->bits[field];
    uint64_t bits = reference_bits(texel, format->shift[field], count);
    double range = ldexp(1, (int)count), plain = (double)bits, unit = plain / (range - 1);
    double with_sign = plain >= range / 2 ? plain - range : plain;
    switch (format->encoding) {
    case ENCODING_UNORM: return unit;
    case ENCODING_SRGB: return is_alpha ? unit : unit <= 0.04045 ? unit / 12.92 : pow((unit + 0.055) / 1.055, 2.4);
    case ENCODING_SNORM: return fmax(with_sign / (range / 2 - 1), -1);
    case ENCODING_BIASED_SNORM: return (2 * with_sign + 1) / (range - 1);
    case ENCODING_FLOAT:
    case ENCODING_DOUBLE: return reference_float(bits, count);
    case ENCODING_SHARED_EXPONENT: return ldexp(plain, (int)reference_bits(texel, 27, 5) - 24);
    case ENCODING_FIXED: return with_sign / 65536;
    case ENCODING_SINT:
    case ENCODING_SSCALED: return with_sign;
    default: return plain;
    }
}

static inline void reference_unpack(const Format *format, const void *texel, double rgba[4])
{
    for (unsigned i = 0; i < 4; i++)
        rgba[i] = format->swizzle[i] < 4 ? reference_field(format, texel, format->swizzle[i], i == 3)
                                         : format->swizzle[i] == SWIZZLE_ONE;
}

/* The number that a word of generated code's canonical form stands for. */
static inline double component_value(const Format *format, uint32_t word)
{
    if (format_is_integer(format))
        return format->encoding == ENCODING_UINT ? (double)word : (double)(int32_t)word;
    return bits_float(word);
}

/* The distance between neighbouring values of a component, for values up to 1. */
static inline double component_step(const Format *format, unsigned component)
{
    int bits = format->swizzle[component] < 4 ? format->bits[format->swizzle[component]] : 32;
    switch (format->encoding) {
    case ENCODING_FLOAT: return ldexp(1, bits < 16 ? 5 - bits : bits == 16 ? -10 : -23);
    case ENCODING_SNORM: return 1 / (ldexp(1, bits - 1) - 1);
    case ENCODING_SRGB: return 2.3 / 255;
    default: return 1 / (ldexp(1, bits) - 1);
    }
}

/* Random bits, except that floats are from 0.125 to 1. */
static inline void random_texel(Random *random, const Format *format, uint8_t *texel)
{
    for (bool tame = false; !tame;) {
        for (unsigned byte = 0; byte < format->bytes; byte++)
            texel[byte] = (uint8_t)random_bits(random);
        for (unsigned field = 0; field < 4 && format->encoding == ENCODING_FLOAT && format->bits[field] >= 16;
             field++) {
            uint8_t *top = &texel[(format->shift[field] + format->bits[field]) / 8 - 1];
            *top = format->bits[field] == 32 ? 0x3e : 0x30 + *top % 12;
        }
        if (format_is_depth24(format))
            texel[3] = 0;
        tame = true;
        for (unsigned field = 0; field < 3 && format->encoding == ENCODING_FLOAT && format->bits[field]; field++)
            tame &= fabs(reference_field(format, texel, field, false) - 0.5625) <= 0.4375;
    }
}

#define assert_near(actual, expected, tolerance, ...)                                                                  \
    do {                                                                                                               \
        if (!(fabs((double)(actual) - (expected)) <= (tolerance))) {                                                   \
            print_error(__VA_ARGS__);                                                                                  \
            fail_msg(": %.9g should be %.9g", (double)(actual), (double)(expected));                                   \
        }                                                                                                              \
    } while (0)
