/* The types of vertex attributes: the formats of arrays, and current values (GL 3.3 section 2.7).
 *
 * Signed normalized numbers follow the rule of the API's version: (2c + 1) / (2^b - 1) in GL 3.3, where no number
 * is 0, and c / (2^(b-1) - 1) in ES 3.0. */
#include "gl/context.h"

typedef struct AttributeType {
    GLenum type;
    uint8_t bits;     /* 0 for the packed types */
    uint8_t encoding; /* UINT or SINT for those that can be read in any AttributeMode */
    uint8_t apis;
} AttributeType;

static const AttributeType attribute_types[] = {
    {GL_FLOAT, 32, ENCODING_FLOAT, API_ANY},
    {GL_UNSIGNED_BYTE, 8, ENCODING_UINT, API_ANY},
    {GL_BYTE, 8, ENCODING_SINT, API_ANY},
    {GL_UNSIGNED_SHORT, 16, ENCODING_UINT, API_ANY},
    {GL_SHORT, 16, ENCODING_SINT, API_ANY},
    {GL_UNSIGNED_INT, 32, ENCODING_UINT, API_ANY},
    {GL_INT, 32, ENCODING_SINT, API_ANY},
    {GL_DOUBLE, 64, ENCODING_DOUBLE, API_DESKTOP},
    {GL_HALF_FLOAT, 16, ENCODING_FLOAT, API_ANY},
    {GL_HALF_FLOAT_OES, 16, ENCODING_FLOAT, API_ES},
    {GL_FIXED, 32, ENCODING_FIXED, API_ANY},
    {GL_UNSIGNED_INT_2_10_10_10_REV, 0, ENCODING_UINT, API_ANY},
    {GL_INT_2_10_10_10_REV, 0, ENCODING_SINT, API_ANY},
};

static Encoding encoding_in_mode(const Context *ctx, Encoding encoding, AttributeMode mode)
{
    if (encoding == ENCODING_UINT && mode != AS_INTEGER)
        return mode == AS_FLOAT ? ENCODING_USCALED : ENCODING_UNORM;
    if (encoding == ENCODING_SINT && mode == AS_FLOAT)
        return ENCODING_SSCALED;
    if (encoding == ENCODING_SINT && mode == AS_NORMALIZED)
        return is_es(ctx) ? ENCODING_SNORM : ENCODING_BIASED_SNORM;
    return encoding;
}

Format vertex_format(const Context *ctx, GLint size, GLenum type, AttributeMode mode)
{
    const AttributeType *row = attribute_types, *end = attribute_types + COUNT(attribute_types);
    while (row < end && (row->type != type || !(row->apis & ctx->api)))
        row++;
    if (row == end)
        return (Format){0};
    Format format = {.encoding = encoding_in_mode(ctx, row->encoding, mode),
                     .swizzle = {SWIZZLE_ZERO, SWIZZLE_ZERO, SWIZZLE_ZERO, SWIZZLE_ONE}};
    if (mode == AS_INTEGER && (!row->bits || !format_is_integer(&format)))
        return (Format){0};
    unsigned count = MIN(size, 4);
    for (unsigned i = 0; i < count; i++) {
        format.bits[i] = row->bits ? row->bits : i < 3 ? 10 : 2;
        format.shift[i] = i * format.bits[0];
        format.swizzle[i] = size == GL_BGRA && i < 3 ? 2 - i : i;
    }
    format.bytes = row->bits ? count * row->bits / 8 : 4;
    return format;
}

static int64_t read_integer(const Format *format, unsigned field, bool is_signed, const uint8_t *bytes)
{
    unsigned bits = format->bits[field], shift = format->shift[field] % 8;
    uint64_t word = 0;
    memcpy(&word, bytes + format->shift[field] / 8, DIVIDE_UP(shift + bits, 8));
    word <<= 64 - shift - bits;
    return is_signed ? (int64_t)word >> (64 - bits) : (int64_t)(word >> (64 - bits));
}

static float half_value(GLhalf half)
{
    uint32_t exponent = half >> 10 & 31, fraction = half & 1023;
    float magnitude = exponent == 31 ? bits_float(0x7f800000 | fraction << 13)
                      : exponent     ? bits_float((exponent + 112) << 23 | fraction << 13)
                                     : (float)fraction * 0x1p-24F;
    return half >> 15 ? -magnitude : magnitude;
}

static uint32_t convert_field(const Format *format, unsigned field, const void *values)
{
    if (format->encoding == ENCODING_FLOAT)
        return float_bits(half_value(((const GLhalf *)values)[field]));
    if (format->encoding == ENCODING_FIXED)
        return float_bits((float)((const GLfixed *)values)[field] / 0x1p16F);
    if (format->encoding == ENCODING_DOUBLE)
        return float_bits((float)((const double *)values)[field]);
    bool is_signed =
        format->encoding != ENCODING_UINT && format->encoding != ENCODING_UNORM && format->encoding != ENCODING_USCALED;
    int64_t number = read_integer(format, field, is_signed, values);
    double value = (double)number, largest = (double)((1ULL << format->bits[field]) - 1);
    switch (format->encoding) {
    case ENCODING_UNORM: return float_bits((float)(value / largest));
    case ENCODING_SNORM: return float_bits((float)MAX(2 * value / (largest - 1), -1));
    case ENCODING_BIASED_SNORM: return float_bits((float)((2 * value + 1) / largest));
    default: return format_is_integer(format) ? (uint32_t)number : float_bits((float)value);
    }
}

CurrentAttribute attribute_convert(const Context *ctx, unsigned count, GLenum type, AttributeMode mode,
                                   const void *values)
{
    CurrentAttribute value = {.floats = {0, 0, 0, 1}, .type = GL_FLOAT};
    if (LIKELY(type == GL_FLOAT)) {
        for (unsigned i = 0; i < count; i++)
            value.floats[i] = ((const float *)values)[i];
        return value;
    }
    Format format = vertex_format(ctx, (GLint)count, type, mode);
    if (mode == AS_INTEGER)
        value = (CurrentAttribute){.words = {0, 0, 0, 1},
                                   .type = format.encoding == ENCODING_SINT ? GL_INT : GL_UNSIGNED_INT};
    for (unsigned i = 0; i < count; i++)
        value.words[i] = convert_field(&format, i, values);
    return value;
}

void attribute_set(Context *ctx, GLuint index, unsigned count, GLenum type, AttributeMode mode, const void *values)
{
    REQUIRE_ATTRIBUTE(ctx, index);
    REQUIRE(ctx, values, GL_INVALID_VALUE, "the pointer is NULL");
    CurrentAttribute value = attribute_convert(ctx, count, type, mode, values);
    if (ctx->api == API_COMPAT)
        vertex_command(ctx, index, *(const Vec4 *)value.floats, value.type);
    else
        state_update(ctx, &ctx->arrays.current[index], &value, sizeof value, DIRTY_ARRAYS);
}

void attribute_set_packed(Context *ctx, GLuint index, unsigned count, GLenum type, bool normalized, const GLuint *value)
{
    REQUIRE(ctx, is_packed_attribute(type), GL_INVALID_ENUM, "%s is not a packed type", enum_name(type));
    attribute_set(ctx, index, count, type, normalized ? AS_NORMALIZED : AS_FLOAT, value);
}
