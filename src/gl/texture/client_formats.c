/* Client pixels: a format names the components and their order, and a type gives their bits (GL 3.3, 3.7.2). */
#include "gl/texture/formats.h"

enum { ZERO = SWIZZLE_ZERO, ONE = SWIZZLE_ONE };

typedef struct ComponentOrder {
    GLenum name, integer_name;
    uint8_t count, swizzle[4];
    uint8_t apis, integer_apis;
} ComponentOrder;

static const ComponentOrder orders[] = {
    {GL_RGBA, GL_RGBA_INTEGER, 4, {0, 1, 2, 3}, API_ANY, API_ANY},
    {GL_RGB, GL_RGB_INTEGER, 3, {0, 1, 2, ONE}, API_ANY, API_ANY},
    {GL_RG, GL_RG_INTEGER, 2, {0, 1, ZERO, ONE}, API_ANY, API_ANY},
    {GL_RED, GL_RED_INTEGER, 1, {0, ZERO, ZERO, ONE}, API_ANY, API_ANY},
    {GL_BGRA, GL_BGRA_INTEGER, 4, {2, 1, 0, 3}, API_ANY, API_DESKTOP},
    {GL_BGR, GL_BGR_INTEGER, 3, {2, 1, 0, ONE}, API_DESKTOP, API_DESKTOP},
    {GL_ABGR_EXT, 0, 4, {3, 2, 1, 0}, API_DESKTOP, 0},
    {GL_GREEN, GL_GREEN_INTEGER, 1, {ZERO, 0, ZERO, ONE}, API_DESKTOP, API_DESKTOP},
    {GL_BLUE, GL_BLUE_INTEGER, 1, {ZERO, ZERO, 0, ONE}, API_DESKTOP, API_DESKTOP},
    {GL_ALPHA, GL_ALPHA_INTEGER, 1, {ZERO, ZERO, ZERO, 0}, API_COMPAT | API_ES, API_COMPAT},
    {GL_LUMINANCE, GL_LUMINANCE_INTEGER_EXT, 1, {0, 0, 0, ONE}, API_COMPAT | API_ES, API_COMPAT},
    {GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA_INTEGER_EXT, 2, {0, 0, 0, 1}, API_COMPAT | API_ES, API_COMPAT},
    {GL_DEPTH_COMPONENT, 0, 1, {0, ZERO, ZERO, ONE}, API_ANY, 0},
    {GL_DEPTH_STENCIL, 0, 1, {0, ZERO, ZERO, ONE}, API_ANY, 0},
    {GL_STENCIL_INDEX, 0, 1, {0, ZERO, ZERO, ONE}, API_DESKTOP, 0},
};

typedef struct ClientType {
    GLenum name;
    uint8_t encoding, bytes, apis;
    uint8_t bits[4]; /* of a packed type's fields, from the first component */
    bool reversed;   /* whether the first component is in the lowest bits */
} ClientType;

static const ClientType types[] = {
    {GL_UNSIGNED_BYTE, ENCODING_UNORM, 1, API_ANY, {0}, false},
    {GL_BYTE, ENCODING_SNORM, 1, API_ANY, {0}, false},
    {GL_UNSIGNED_SHORT, ENCODING_UNORM, 2, API_ANY, {0}, false},
    {GL_SHORT, ENCODING_SNORM, 2, API_ANY, {0}, false},
    {GL_UNSIGNED_INT, ENCODING_UNORM, 4, API_ANY, {0}, false},
    {GL_INT, ENCODING_SNORM, 4, API_ANY, {0}, false},
    {GL_FLOAT, ENCODING_FLOAT, 4, API_ANY, {0}, false},
    {GL_HALF_FLOAT, ENCODING_FLOAT, 2, API_ANY, {0}, false},
    {GL_HALF_FLOAT_OES, ENCODING_FLOAT, 2, API_ES, {0}, false},
    {GL_UNSIGNED_BYTE_3_3_2, ENCODING_UNORM, 1, API_DESKTOP, {3, 3, 2}, false},
    {GL_UNSIGNED_BYTE_2_3_3_REV, ENCODING_UNORM, 1, API_DESKTOP, {3, 3, 2}, true},
    {GL_UNSIGNED_SHORT_5_6_5, ENCODING_UNORM, 2, API_ANY, {5, 6, 5}, false},
    {GL_UNSIGNED_SHORT_5_6_5_REV, ENCODING_UNORM, 2, API_DESKTOP, {5, 6, 5}, true},
    {GL_UNSIGNED_SHORT_4_4_4_4, ENCODING_UNORM, 2, API_ANY, {4, 4, 4, 4}, false},
    {GL_UNSIGNED_SHORT_4_4_4_4_REV, ENCODING_UNORM, 2, API_DESKTOP, {4, 4, 4, 4}, true},
    {GL_UNSIGNED_SHORT_5_5_5_1, ENCODING_UNORM, 2, API_ANY, {5, 5, 5, 1}, false},
    {GL_UNSIGNED_SHORT_1_5_5_5_REV, ENCODING_UNORM, 2, API_DESKTOP, {5, 5, 5, 1}, true},
    {GL_UNSIGNED_INT_8_8_8_8, ENCODING_UNORM, 4, API_DESKTOP, {8, 8, 8, 8}, false},
    {GL_UNSIGNED_INT_8_8_8_8_REV, ENCODING_UNORM, 4, API_DESKTOP, {8, 8, 8, 8}, true},
    {GL_UNSIGNED_INT_10_10_10_2, ENCODING_UNORM, 4, API_DESKTOP, {10, 10, 10, 2}, false},
    {GL_UNSIGNED_INT_2_10_10_10_REV, ENCODING_UNORM, 4, API_ANY, {10, 10, 10, 2}, true},
    {GL_UNSIGNED_INT_10F_11F_11F_REV, ENCODING_FLOAT, 4, API_ANY, {11, 11, 10}, true},
    {GL_UNSIGNED_INT_5_9_9_9_REV, ENCODING_SHARED_EXPONENT, 4, API_ANY, {9, 9, 9, 5}, true},
    {GL_UNSIGNED_INT_24_8, ENCODING_UNORM, 4, API_ANY, {24}, false},
    {GL_FLOAT_32_UNSIGNED_INT_24_8_REV, ENCODING_FLOAT, 8, API_ANY, {32}, true},
};

static const ComponentOrder *find_order(const Context *ctx, GLenum format)
{
    for (const ComponentOrder *order = orders; order < orders + COUNT(orders); order++)
        if ((order->name == format && order->apis & ctx->api) ||
            (order->integer_name == format && order->integer_apis & ctx->api))
            return order;
    return NULL;
}

static const ClientType *find_type(const Context *ctx, GLenum name)
{
    for (const ClientType *type = types; type < types + COUNT(types); type++)
        if (type->name == name && type->apis & ctx->api)
            return type;
    return NULL;
}

/* How many components a packed type holds; 0 for the others, and 1 for depth with stencil. */
static unsigned packed_count(const ClientType *type)
{
    if (type->encoding == ENCODING_SHARED_EXPONENT)
        return 3;
    return (unsigned)strnlen((const char *)type->bits, sizeof type->bits);
}

static Format lay_out(const ComponentOrder *order, const ClientType *type)
{
    bool packed = type->bits[0];
    Format format = {.encoding = type->encoding, .bytes = packed ? type->bytes : type->bytes * order->count};
    memcpy(format.swizzle, order->swizzle, sizeof format.swizzle);
    for (unsigned field = 0, used = 0; packed ? field < 4 && type->bits[field] : field < order->count; field++) {
        format.bits[field] = packed ? type->bits[field] : 8 * type->bytes;
        format.shift[field] = packed && !type->reversed ? 8 * type->bytes - used - format.bits[field] : used;
        used += format.bits[field];
    }
    return format;
}

static bool fits_packed_type(const ComponentOrder *order, const ClientType *type)
{
    unsigned count = packed_count(type);
    if (count == 1)
        return order->name == GL_DEPTH_STENCIL;
    return count == 3 ? order->name == GL_RGB : order->count == count;
}

static bool work_out(Context *ctx, GLenum format, GLenum type, ClientFormat *found)
{
    const ComponentOrder *order = find_order(ctx, format);
    const ClientType *words = find_type(ctx, type);
    REQUIRE_OR(false, ctx, order, GL_INVALID_ENUM, "unknown pixel format");
    REQUIRE_OR(false, ctx, words, GL_INVALID_ENUM, "unknown pixel type");
    bool packed = packed_count(words), integer = format != order->name;
    bool normalised = words->encoding == ENCODING_UNORM || words->encoding == ENCODING_SNORM;
    GLenum mismatch = is_es(ctx) || packed ? GL_INVALID_OPERATION : GL_INVALID_ENUM;
    REQUIRE_OR(false, ctx, packed ? fits_packed_type(order, words) : format != GL_DEPTH_STENCIL, mismatch,
               "the pixel type does not have the format's components");
    REQUIRE_OR(false, ctx, !integer || normalised, mismatch, "an integer pixel format needs an integer type");

    Format layout = lay_out(order, words);
    if (normalised && (integer || format == GL_STENCIL_INDEX))
        layout.encoding = words->encoding == ENCODING_UNORM ? ENCODING_UINT : ENCODING_SINT;
    *found = (ClientFormat){.aspects = base_format_aspects(format),
                            .bytes = layout.bytes,
                            .unit_bytes = MIN(words->bytes, 4),
                            .integer = integer,
                            .luminance = order->name == GL_LUMINANCE || order->name == GL_LUMINANCE_ALPHA};
    found->planes[format == GL_STENCIL_INDEX ? PLANE_STENCIL : PLANE_MAIN] = layout;
    if (format == GL_DEPTH_STENCIL)
        found->planes[PLANE_STENCIL] =
            (Format){ENCODING_UINT, layout.bytes, {8}, {words->reversed ? 32 : 0}, {0, ZERO, ZERO, ONE}};
    return true;
}

/* Small uploads come by the thousand, all in one format. */
bool client_format_find(Context *ctx, GLenum format, GLenum type, ClientFormat *found)
{
    static _Thread_local struct {
        GLenum format, type;
        Api api;
        ClientFormat answer;
    } last;
    if (last.format != format || last.type != type || last.api != ctx->api) {
        if (!work_out(ctx, format, type, found))
            return false;
        last = (__typeof__(last)){format, type, ctx->api, *found};
    }
    *found = last.answer;
    return true;
}
