/* Every encoding of a field, as IR (GL 3.3, sections 2.1.2 to 2.1.5 and 3.8.3).
 *
 * Invariant: unpacking and packing again gives the same bits, for every field of up to 24 bits (but for the most
 * negative SNORM value, and NaNs); and the largest normalised value is exactly 1. */
#include "stages/texel.h"

#include <math.h>

enum { EXPONENT_SHIFT = 27, SHARED_MANTISSA_BITS = 9, SHARED_BIAS = 15 + SHARED_MANTISSA_BITS };

static uint32_t low_bits(unsigned count)
{
    return count < 32 ? (1U << count) - 1 : UINT32_MAX;
}

void texel_gather(Ir *ir, const Format *format, Value pointer, Value offsets, Value *words)
{
    unsigned count = format_words(format);
    for (unsigned first = 0; first < count; first += 4) {
        unsigned wanted = MIN(count - first, 4);
        Value gathered[4];
        ir_gather_words(ir, MEMORY_FIXED, pointer, offsets, (int32_t)first * 4, wanted == 3 ? 4 : wanted, gathered);
        memcpy(words + first, gathered, wanted * sizeof(Value));
    }
}

Value texel_offset(Ir *ir, const Format *format, Value index)
{
    if (is_power_of_two(format->bytes))
        return ir_shl(ir, index, ir_int(ir, (uint32_t)__builtin_ctz(format->bytes)));
    return ir_imul(ir, index, ir_int(ir, format->bytes));
}

Value texel_select(Ir *ir, unsigned swizzle, const Value values[4], bool integer)
{
    if (swizzle < 4)
        return values[swizzle];
    return integer ? ir_int(ir, swizzle == SWIZZLE_ONE) : ir_float(ir, swizzle == SWIZZLE_ONE);
}

/* sRGB. The curves are polynomials of least maximum error that pass through (1, 1). */

/* Within 0.011% of the exact value. */
static Value decode_srgb(Ir *ir, Value encoded)
{
    static const float curve[] = {0.000860824133F, 0.0349463411F, 0.492426842F, 0.801120043F,
                                  -0.607906401F,   0.391328543F,  -0.112776183F};
    Value dark = ir_fle(ir, encoded, ir_float(ir, 0.04045F));
    Value line = ir_fmul(ir, encoded, ir_float(ir, 1 / 12.92F));
    return ir_select(ir, dark, line, ir_polynomial(ir, encoded, curve, COUNT(curve)));
}

/* Within 0.04 of an 8-bit step. The curve is a function of the square root. */
static Value encode_srgb(Ir *ir, Value linear)
{
    static const float curve[] = {-0.0421586558F, 1.57311749F, -1.8789748F,  3.81379819F,
                                  -4.83562231F,   3.26234365F, -0.892503619F};
    Value dark = ir_flt(ir, linear, ir_float(ir, 0.0031308F));
    Value line = ir_fmul(ir, linear, ir_float(ir, 12.92F));
    return ir_select(ir, dark, line, ir_polynomial(ir, ir_fsqrt(ir, linear), curve, COUNT(curve)));
}

static bool is_srgb_field(const Format *format, unsigned field)
{
    return format->encoding == ENCODING_SRGB && format_field_component(format, field) != 3;
}

/* Unpacking */

Value texel_field(Ir *ir, const Format *format, const Value *words, unsigned field)
{
    unsigned bits = format->bits[field], shift = format->shift[field] % 32;
    Value word = words[format->shift[field] / 32];
    if (bits == 8 && (shift == 8 || shift == 16))
        return ir_bytes(ir, word, IR_BYTES(shift / 8, IR_ZERO_BYTE, IR_ZERO_BYTE, IR_ZERO_BYTE));
    word = ir_shr(ir, word, ir_int(ir, shift));
    return shift + bits < 32 ? ir_and(ir, word, ir_int(ir, low_bits(bits))) : word;
}

static Value signed_field(Ir *ir, const Format *format, const Value *words, unsigned field)
{
    unsigned bits = format->bits[field], shift = format->shift[field];
    Value at_top = ir_shl(ir, words[shift / 32], ir_int(ir, 32 - shift % 32 - bits));
    return ir_sar(ir, at_top, ir_int(ir, 32 - bits));
}

/* Where the rounded reciprocal is not good enough, its error is added back. */
static Value divide_by_largest(Ir *ir, Value number, unsigned bits)
{
    double reciprocal = 1.0 / low_bits(bits);
    float rounded = (float)reciprocal;
    if (bits > 24 || (bits <= 16 && rounded * (float)low_bits(bits) == 1))
        return ir_fmul(ir, number, ir_float(ir, rounded));
    Value error = ir_fmul(ir, number, ir_float(ir, (float)(reciprocal - rounded)));
    return ir_ffma(ir, number, ir_float(ir, rounded), error);
}

static Value unsigned_to_float(Ir *ir, Value integer, unsigned bits)
{
    return bits < 32 ? ir_i2f(ir, integer) : ir_u2f(ir, integer);
}

static Value unpack_float(Ir *ir, const Format *format, const Value *words, unsigned field)
{
    unsigned bits = format->bits[field], shift = format->shift[field];
    if (bits == 32)
        return words[shift / 32];
    if (bits == 16)
        return ir_from_half(ir, words[shift / 32], shift / 16 % 2);
    return ir_from_half(ir, ir_shl(ir, texel_field(ir, format, words, field), ir_int(ir, 15 - bits)), 0);
}

/* Rounds half away from zero. What is too small for a normal float becomes 0. */
static Value unpack_double(Ir *ir, Value low, Value high)
{
    enum { REBIAS = 1023 - 127 };
    Value magnitude = ir_and(ir, high, ir_int(ir, INT32_MAX));
    Value top = ir_shl(ir, ir_isub(ir, magnitude, ir_int(ir, REBIAS << 20)), ir_int(ir, 3));
    Value rest = ir_shr(ir, ir_iadd(ir, ir_shr(ir, low, ir_int(ir, 28)), ir_int(ir, 1)), ir_int(ir, 1));
    Value bits = ir_and(ir, ir_igt(ir, magnitude, ir_int(ir, ((REBIAS + 1) << 20) - 1)), ir_iadd(ir, top, rest));
    bits = ir_select(ir, ir_igt(ir, magnitude, ir_int(ir, ((REBIAS + 255) << 20) - 1)), ir_float(ir, INFINITY), bits);
    bits = ir_select(ir, ir_igt(ir, magnitude, ir_int(ir, 0x7ff00000)), ir_float(ir, NAN), bits);
    return ir_or(ir, bits, ir_xor(ir, high, magnitude));
}

static Value power_of_two(Ir *ir, Value exponent, int bias)
{
    return ir_shl(ir, ir_iadd(ir, exponent, ir_int(ir, (uint32_t)(127 + bias))), ir_int(ir, 23));
}

static Value unpack_signed(Ir *ir, Encoding encoding, Value integer, unsigned bits)
{
    Value number = ir_i2f(ir, integer);
    switch (encoding) {
    case ENCODING_SNORM: return ir_fmax(ir, divide_by_largest(ir, number, bits - 1), ir_float(ir, -1));
    case ENCODING_BIASED_SNORM:
        return divide_by_largest(ir, ir_ffma(ir, number, ir_float(ir, 2), ir_float(ir, 1)), bits);
    case ENCODING_FIXED: return ir_fmul(ir, number, ir_float(ir, 0x1p-16F));
    case ENCODING_SSCALED: return number;
    default: return integer;
    }
}

static Value unpack_unsigned(Ir *ir, const Format *format, const Value *words, unsigned field)
{
    Value integer = texel_field(ir, format, words, field);
    if (format->encoding == ENCODING_UINT)
        return integer;
    Value number = unsigned_to_float(ir, integer, format->bits[field]);
    if (format->encoding == ENCODING_USCALED)
        return number;
    if (format->encoding == ENCODING_SHARED_EXPONENT)
        return ir_fmul(ir, number, power_of_two(ir, ir_shr(ir, words[0], ir_int(ir, EXPONENT_SHIFT)), -SHARED_BIAS));
    number = divide_by_largest(ir, number, format->bits[field]);
    return is_srgb_field(format, field) ? decode_srgb(ir, number) : number;
}

static Value unpack_field(Ir *ir, const Format *format, const Value *words, unsigned field)
{
    switch (format->encoding) {
    case ENCODING_FLOAT: return unpack_float(ir, format, words, field);
    case ENCODING_DOUBLE:
        return unpack_double(ir, words[format->shift[field] / 32], words[format->shift[field] / 32 + 1]);
    case ENCODING_SNORM:
    case ENCODING_SINT:
    case ENCODING_SSCALED:
    case ENCODING_FIXED:
    case ENCODING_BIASED_SNORM:
        return unpack_signed(ir, format->encoding, signed_field(ir, format, words, field), format->bits[field]);
    default: return unpack_unsigned(ir, format, words, field);
    }
}

void texel_unpack(Ir *ir, const Format *format, const Value *words, Value rgba[4])
{
    Value fields[4];
    for (unsigned field = 0; field < 4; field++)
        fields[field] =
            format_field_component(format, field) < 0 ? ir_int(ir, 0) : unpack_field(ir, format, words, field);
    for (unsigned component = 0; component < 4; component++)
        rgba[component] = texel_select(ir, format->swizzle[component], fields, format_is_integer(format));
}

/* Packing */

/* Clamps a float to what an unsigned integer of `bits` bits can hold, and rounds it. */
static Value round_to_unsigned(Ir *ir, Value number, unsigned bits)
{
    Value largest = ir_float(ir, (float)low_bits(bits));
    number = ir_fclamp(ir, number, ir_float(ir, 0), largest);
    if (bits < 32)
        return ir_f2i_round(ir, number);
    return ir_or(ir, ir_f2u(ir, ir_fround(ir, number)), ir_feq(ir, number, largest));
}

static Value round_to_signed(Ir *ir, Value number, unsigned bits, bool symmetric)
{
    float largest = (float)low_bits(bits - 1);
    number = ir_and(ir, number, ir_feq(ir, number, number));
    number = ir_fclamp(ir, number, ir_float(ir, symmetric ? -largest : -largest - 1), ir_float(ir, largest));
    Value integer = ir_f2i_round(ir, number);
    /* 2^31 overflows to INT32_MIN, whose complement is the answer. */
    return bits < 32 ? integer : ir_xor(ir, integer, ir_feq(ir, number, ir_float(ir, largest)));
}

Value texel_to_unorm(Ir *ir, Value number, unsigned bits)
{
    return round_to_unsigned(ir, ir_fmul(ir, number, ir_float(ir, (float)low_bits(bits))), bits);
}

/* The low bits of the result are the field's. Above bit 23 they may be those of ROUNDING_BIAS. */
static Value pack_unorm(Ir *ir, Value number, unsigned bits)
{
    if (bits > 16)
        return texel_to_unorm(ir, number, bits);
    return ir_ffma(ir, ir_saturate(ir, number), ir_float(ir, (float)low_bits(bits)), ir_float(ir, ROUNDING_BIAS));
}

/* Floats of 10 and 11 bits are halves without a sign, and with less mantissa. Finite numbers stay finite. */
static Value pack_small_float(Ir *ir, Value number, unsigned bits)
{
    unsigned dropped = 15 - bits;
    uint32_t infinity = 0x7c00U >> dropped;
    Value half = ir_to_half(ir, ir_fmax(ir, number, ir_float(ir, 0)));
    Value rounded = ir_shr(ir, ir_iadd(ir, half, ir_int(ir, 1U << (dropped - 1))), ir_int(ir, dropped));
    Value finite = ir_umin(ir, rounded, ir_int(ir, infinity - 1));
    Value packed = ir_select(ir, ir_feq(ir, number, ir_float(ir, INFINITY)), ir_int(ir, infinity), finite);
    return ir_or(ir, packed, ir_fne(ir, number, number));
}

static Value pack_float(Ir *ir, Value number, unsigned bits)
{
    if (bits < 16)
        return pack_small_float(ir, number, bits);
    number = ir_canonical(ir, number);
    return bits == 16 ? ir_to_half(ir, number) : number;
}

static Value pack_shared_exponent(Ir *ir, const Value rgba[4])
{
    Value clamped[3], largest = ir_float(ir, 0x1p-16F);
    for (int i = 0; i < 3; i++) {
        clamped[i] = ir_fclamp(ir, rgba[i], ir_float(ir, 0), ir_float(ir, 65408));
        largest = ir_imax(ir, largest, clamped[i]);
    }
    /* Rounding the largest to nine bits first lets it carry into the exponent. */
    Value rounded = ir_iadd(ir, largest, ir_int(ir, 1U << (23 - SHARED_MANTISSA_BITS)));
    Value exponent = ir_isub(ir, ir_shr(ir, rounded, ir_int(ir, 23)), ir_int(ir, 127 - 16));
    Value scale = power_of_two(ir, ir_ineg(ir, exponent), SHARED_BIAS);
    Value word = ir_shl(ir, exponent, ir_int(ir, EXPONENT_SHIFT));
    for (unsigned i = 0; i < 3; i++) {
        Value mantissa = ir_f2i(ir, ir_ffma(ir, clamped[i], scale, ir_float(ir, 0.5F)));
        mantissa = ir_umin(ir, mantissa, ir_int(ir, low_bits(SHARED_MANTISSA_BITS)));
        word = ir_or(ir, word, ir_shl(ir, mantissa, ir_int(ir, i * SHARED_MANTISSA_BITS)));
    }
    return word;
}

/* Also says how many of the result's low bits are either the field's or 0. */
static Value pack_field(Ir *ir, const Format *format, unsigned field, Value value, unsigned *clean_bits)
{
    unsigned bits = format->bits[field];
    uint32_t positive = low_bits(bits - 1);
    *clean_bits = bits;
    switch (format->encoding) {
    case ENCODING_UNORM:
    case ENCODING_SRGB:
        *clean_bits = bits > 16 ? 32 : 24;
        return pack_unorm(ir, is_srgb_field(format, field) ? encode_srgb(ir, ir_saturate(ir, value)) : value, bits);
    case ENCODING_SNORM: return round_to_signed(ir, ir_fmul(ir, value, ir_float(ir, (float)positive)), bits, true);
    case ENCODING_SSCALED: return round_to_signed(ir, value, bits, false);
    case ENCODING_USCALED: return round_to_unsigned(ir, value, bits);
    case ENCODING_UINT: return ir_umin(ir, value, ir_int(ir, low_bits(bits)));
    case ENCODING_SINT: return ir_iclamp(ir, value, ir_int(ir, ~positive), ir_int(ir, positive));
    default:
        assert(format->encoding == ENCODING_FLOAT);
        *clean_bits = bits < 16 ? bits : 32;
        return pack_float(ir, value, bits);
    }
}

void texel_pack(Ir *ir, const Format *format, const Value rgba[4], Value *words)
{
    if (format->encoding == ENCODING_SHARED_EXPONENT) {
        words[0] = pack_shared_exponent(ir, rgba);
        return;
    }
    for (unsigned word = 0; word < format_words(format); word++)
        words[word] = ir_int(ir, 0);
    for (unsigned field = 0; field < 4; field++) {
        int component = format_field_component(format, field);
        if (component < 0)
            continue;
        unsigned shift = format->shift[field] % 32, clean_bits;
        Value bits = pack_field(ir, format, field, rgba[component], &clean_bits);
        if (shift + clean_bits < 32)
            bits = ir_and(ir, bits, ir_int(ir, low_bits(format->bits[field])));
        Value *word = &words[format->shift[field] / 32];
        *word = ir_or(ir, *word, ir_shl(ir, bits, ir_int(ir, shift)));
    }
}

void texel_write_mask(const Format *format, unsigned color_mask, uint32_t words[4])
{
    memset(words, 0, 4 * sizeof words[0]);
    for (unsigned field = 0; field < 4; field++) {
        int component = format_field_component(format, field);
        if (component >= 0 && color_mask >> component & 1)
            words[format->shift[field] / 32] |= low_bits(format->bits[field]) << format->shift[field] % 32;
    }
    if (format->encoding == ENCODING_SHARED_EXPONENT && words[0])
        words[0] = UINT32_MAX;
}

Value texel_merge(Ir *ir, Value word, Value old, uint32_t mask)
{
    if (mask == UINT32_MAX)
        return word;
    return ir_or(ir, ir_and(ir, word, ir_int(ir, mask)), ir_and(ir, old, ir_int(ir, ~mask)));
}
