/* The routine that converts a row from one format to another, and resolves its samples on the way.
 *
 * Texels go through red, green, blue and alpha, unless moving their bytes gives the same result. */
#include "render/transfer_rows.h"
#include "stages/texel.h"

static void load_texel(Ir *ir, const Format *format, unsigned argument, Value *words)
{
    Value row = ir_argument(ir, argument);
    if (format->bytes == 4)
        words[0] = ir_load_lanes(ir, MEMORY_FIXED, ir_stream(ir, row, 4), 0);
    else
        texel_gather(ir, format, row, texel_offset(ir, format, ir_item(ir)), words);
}

/* Whether the components keep their values, if not their places. */
static bool keeps_values(const Conversion *conversion)
{
    Encoding encoding = conversion->from.encoding;
    bool in_unit_range = encoding == ENCODING_UNORM || encoding == ENCODING_SRGB;
    return encoding == conversion->to.encoding && !(conversion->flags & CONVERT_SUM_TO_LUMINANCE) &&
           (in_unit_range || !(conversion->flags & CONVERT_CLAMP));
}

bool conversion_is_copy(const Conversion *conversion)
{
    const Format *from = &conversion->from, *to = &conversion->to;
    if (conversion->samples > 1 || conversion->flags & CONVERT_KEEP_OTHER_BITS || from->bytes != to->bytes ||
        !keeps_values(conversion))
        return false;
    if (format_is_depth24(to)) /* whose spare byte must be cleared */
        return false;
    for (unsigned field = 0; field < 4; field++) {
        int component = format_field_component(to, field);
        unsigned source = component < 0 ? 0 : from->swizzle[component];
        if (component >= 0 &&
            (source >= 4 || from->bits[source] != to->bits[field] || from->shift[source] != to->shift[field]))
            return false;
    }
    return true;
}

static bool moves_bytes(const Conversion *conversion)
{
    return keeps_values(conversion) && format_has_byte_fields(&conversion->from) &&
           format_has_byte_fields(&conversion->to) &&
           (conversion->samples == 1 || format_is_linear_bytes(&conversion->from));
}

static Value load_mean_bytes(Ir *ir, const Conversion *conversion)
{
    Value word, sums[2], low_bytes = ir_int(ir, 0x00ff00ff);
    if (conversion->samples == 1) {
        load_texel(ir, &conversion->from, ROW_SOURCE, &word);
        return word;
    }
    sums[0] = sums[1] = ir_int(ir, 0x00010001 * MAX_SAMPLES / 2);
    for (unsigned sample = 0; sample < MAX_SAMPLES; sample++) {
        load_texel(ir, &conversion->from, ROW_SOURCE + sample, &word);
        sums[0] = ir_iadd(ir, sums[0], ir_and(ir, word, low_bytes));
        sums[1] = ir_iadd(ir, sums[1], ir_shr16(ir, word, 8));
    }
    static_assert(MAX_SAMPLES == 4, "the shifts divide by the number of samples");
    Value even = ir_shr16(ir, sums[0], 2);
    return ir_or(ir, even, ir_andnot(ir, low_bytes, ir_shl16(ir, sums[1], 8 - 2)));
}

static Value move_bytes(Ir *ir, const Conversion *conversion)
{
    const Format *from = &conversion->from, *to = &conversion->to;
    uint32_t one = format_is_integer(to) ? 1 : to->encoding == ENCODING_SNORM ? INT8_MAX : UINT8_MAX;
    uint32_t picks = IR_BYTES(IR_ZERO_BYTE, IR_ZERO_BYTE, IR_ZERO_BYTE, IR_ZERO_BYTE), constants = 0;
    for (unsigned field = 0; field < 4; field++) {
        int component = format_field_component(to, field);
        unsigned source = component < 0 ? SWIZZLE_ZERO : from->swizzle[component];
        if (source < 4)
            picks ^= (IR_ZERO_BYTE ^ from->shift[source] / 8U) << to->shift[field];
        else if (source == SWIZZLE_ONE)
            constants |= one << to->shift[field];
    }
    return ir_or(ir, ir_bytes(ir, load_mean_bytes(ir, conversion), picks), ir_int(ir, constants));
}

static void load_mean_components(Ir *ir, const Conversion *conversion, Value rgba[4])
{
    Value samples[MAX_SAMPLES][4], words[MAX_TEXEL_WORDS];
    for (unsigned sample = 0; sample < MAX_SAMPLES; sample++) {
        load_texel(ir, &conversion->from, ROW_SOURCE + sample % conversion->samples, words);
        texel_unpack(ir, &conversion->from, words, samples[sample]);
    }
    for (unsigned i = 0; i < 4; i++) {
        Value sum = ir_fadd(ir, samples[0][i], samples[1][i]);
        sum = ir_fadd(ir, sum, ir_fadd(ir, samples[2][i], samples[3][i]));
        rgba[i] = conversion->samples == 1 ? samples[0][i] : ir_fmul(ir, sum, ir_float(ir, 1.0F / MAX_SAMPLES));
    }
}

static Value convert_component(Ir *ir, const Format *from, const Format *to, Value value)
{
    if (!format_is_integer(from) && !format_is_integer(to))
        return value;
    if (!format_is_integer(to))
        return from->encoding == ENCODING_UINT ? ir_u2f(ir, value) : ir_i2f(ir, value);
    if (!format_is_integer(from))
        return to->encoding == ENCODING_UINT ? ir_f2u(ir, value) : ir_f2i(ir, value);
    if (from->encoding == to->encoding)
        return value;
    return from->encoding == ENCODING_UINT ? ir_umin(ir, value, ir_int(ir, INT32_MAX))
                                           : ir_imax(ir, value, ir_int(ir, 0));
}

void convert_components(Ir *ir, const Format *from, const Format *to, Value rgba[4])
{
    for (unsigned component = 0; component < 4; component++)
        rgba[component] = convert_component(ir, from, to, rgba[component]);
}

static void convert_texel(Ir *ir, const Conversion *conversion, Value *words)
{
    Value rgba[4];
    load_mean_components(ir, conversion, rgba);
    convert_components(ir, &conversion->from, &conversion->to, rgba);
    bool integer = format_is_integer(&conversion->to);
    if (conversion->flags & CONVERT_SUM_TO_LUMINANCE)
        for (unsigned component = 1; component < 3; component++)
            rgba[0] = (integer ? ir_iadd : ir_fadd)(ir, rgba[0], rgba[component]);
    if (conversion->flags & CONVERT_CLAMP && !integer)
        for (unsigned component = 0; component < 4; component++)
            rgba[component] = ir_saturate(ir, rgba[component]);
    texel_pack(ir, &conversion->to, rgba, words);
}

static void keep_other_bits(Ir *ir, const Format *format, Value *words)
{
    uint32_t fields[4];
    texel_write_mask(format, 15, fields);
    Value row = ir_argument(ir, ROW_DESTINATION), offsets = texel_offset(ir, format, ir_item(ir));
    for (unsigned word = 0; word < format_words(format); word++) {
        Value old;
        ir_gather_words(ir, MEMORY_CHANGING, row, offsets, (int32_t)word * 4, 1, &old);
        words[word] = texel_merge(ir, words[word], old, fields[word]);
    }
}

static void write_conversion(Ir *ir, const void *key)
{
    const Conversion *conversion = key;
    Value words[4];
    if (moves_bytes(conversion))
        words[0] = move_bytes(ir, conversion);
    else
        convert_texel(ir, conversion, words);
    if (conversion->flags & CONVERT_KEEP_OTHER_BITS)
        keep_other_bits(ir, &conversion->to, words);
    row_store(ir, &conversion->to, words);
}

Routine *conversion_routine(const Conversion *conversion)
{
    return routine_cached(write_conversion, conversion, sizeof *conversion,
                          &(RoutineOptions){.name = "convert", .lanes = 16});
}
