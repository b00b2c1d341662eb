/* Reading the texels of one level, and mixing them.
 *
 * Gathers are most of the cost, and two neighbours in a row cost no more than one texel, so they are read together.
 * Invariant: a weight of 0 gives exactly the first colour, whatever the second is. So the second may be skipped
 * when no lane needs it, or be any bits at all. */
#include "stages/sampling.h"
#include "stages/texel.h"

enum { PAIR_FRACTION_ONE = 64 };

/* Colours */

static unsigned color_parts(const Lookup *lookup)
{
    static const uint8_t parts[] = {[IN_FLOATS] = 4, [IN_PAIRS] = 2, [IN_COMPARISONS] = 1};
    return parts[lookup->arithmetic];
}

ColorVariable color_variable(const Lookup *lookup, Color initial)
{
    ColorVariable variable = {.count = color_parts(lookup)};
    for (unsigned part = 0; part < variable.count; part++)
        variable.part[part] = ir_variable(lookup->ir, initial.part[part]);
    return variable;
}

void color_set(Ir *ir, const ColorVariable *variable, Color color)
{
    for (unsigned part = 0; part < variable->count; part++)
        ir_set(ir, variable->part[part], color.part[part]);
}

Color color_get(Ir *ir, const ColorVariable *variable)
{
    Color color = {0};
    for (unsigned part = 0; part < variable->count; part++)
        color.part[part] = ir_get(ir, variable->part[part]);
    return color;
}

static Value compare_depth(const Lookup *lookup, const Value *words)
{
    Ir *ir = lookup->ir;
    const SamplerKey *key = lookup->key;
    Value one = ir_float(ir, 1), rgba[4];
    if (key->format.encoding != ENCODING_UNORM) {
        texel_unpack(ir, &key->format, words, rgba);
        return ir_and(ir, compare_floats(ir, key->compare, lookup->reference, rgba[0]), one);
    }
    Value depth = texel_field(ir, &key->format, words, 0);
    if (key->compare == COMPARE_LEQUAL) /* the usual one, which takes an instruction less this way */
        return ir_andnot(ir, ir_igt(ir, lookup->reference, depth), one);
    return ir_and(ir, compare_integers(ir, key->compare, lookup->reference, depth), one);
}

static Color color_of_texel(const Lookup *lookup, const Value *words)
{
    Ir *ir = lookup->ir;
    Color color = {0};
    if (lookup->arithmetic == IN_FLOATS) {
        texel_unpack(ir, &lookup->key->format, words, color.part);
    } else if (lookup->arithmetic == IN_COMPARISONS) {
        color.part[0] = compare_depth(lookup, words);
    } else {
        for (unsigned first = 0; first < 2; first++)
            color.part[first] = ir_dot8(ir, words[0], ir_int(ir, 0x00010001U * PAIR_FRACTION_ONE << 8 * first));
    }
    return color;
}

static Value field_of_pairs(const Lookup *lookup, Color color, unsigned field)
{
    Ir *ir = lookup->ir;
    unsigned byte = lookup->key->format.shift[field] / 8U;
    Value pair = color.part[byte % 2];
    Value integer = byte < 2 ? ir_and(ir, pair, ir_int(ir, 0xffff)) : ir_shr(ir, pair, ir_int(ir, 16));
    return ir_fmul(ir, ir_i2f(ir, integer), ir_float(ir, 1.0F / (255 * PAIR_FRACTION_ONE)));
}

void color_to_rgba(const Lookup *lookup, Color color, Value rgba[4])
{
    if (lookup->arithmetic == IN_FLOATS) {
        memcpy(rgba, color.part, sizeof color.part);
        return;
    }
    Value fields[4];
    for (unsigned field = 0; field < 4; field++)
        fields[field] = lookup->arithmetic == IN_PAIRS ? field_of_pairs(lookup, color, field) : color.part[0];
    for (unsigned component = 0; component < 4; component++)
        rgba[component] = texel_select(lookup->ir, lookup->key->format.swizzle[component], fields, false);
}

/* Mixing */

static Value fraction_of(Ir *ir, Value position)
{
    return ir_and(ir, position, ir_int(ir, FRACTION_ONE - 1));
}

Value has_fraction(Ir *ir, Value position)
{
    return ir_igt(ir, fraction_of(ir, position), ir_int(ir, 0));
}

static Value mix_part(const Lookup *lookup, Value from, Value to, Value position)
{
    Ir *ir = lookup->ir;
    if (from == to)
        return from;
    if (lookup->arithmetic == IN_PAIRS) {
        Value weight = ir_shr16(ir, ir_bytes(ir, position, IR_BYTES(IR_ZERO_BYTE, 0, IR_ZERO_BYTE, 0)), 1);
        return ir_add16(ir, from, ir_mulround16(ir, ir_sub16(ir, to, from), weight));
    }
    Value weight = ir_fmul(ir, ir_i2f(ir, fraction_of(ir, position)), ir_float(ir, 1.0F / FRACTION_ONE));
    Value mixed = ir_lerp(ir, from, to, weight);
    bool may_be_infinite = lookup->arithmetic == IN_FLOATS && lookup->key->format.encoding == ENCODING_FLOAT;
    return may_be_infinite ? ir_select(ir, has_fraction(ir, position), mixed, from) : mixed;
}

Color mix_colors(const Lookup *lookup, Color from, Color to, Value position)
{
    for (unsigned part = 0; part < color_parts(lookup); part++)
        from.part[part] = mix_part(lookup, from.part[part], to.part[part], position);
    return from;
}

/* Reading */

Value texel_address(const Lookup *lookup, const Level *level, Value x, Value y, Value layer)
{
    Ir *ir = lookup->ir;
    Value address = ir_iadd(ir, texel_offset(ir, &lookup->key->format, x), level->offset);
    if (layer)
        address = ir_iadd(ir, address, ir_imul(ir, layer, level->layer_stride));
    return y ? ir_iadd(ir, address, ir_imul(ir, y, level->row_stride)) : address;
}

static void gather_texel(const Lookup *lookup, const Level *level, Value x, Value y, Value layer, Value *words)
{
    texel_gather(lookup->ir, &lookup->key->format, lookup->texels, texel_address(lookup, level, x, y, layer), words);
}

Color read_texel(const Lookup *lookup, const Level *level, Value x, Value y, Value layer)
{
    Value words[MAX_TEXEL_WORDS];
    gather_texel(lookup, level, x, y, layer, words);
    return color_of_texel(lookup, words);
}

static Value either(Ir *ir, Value a, Value b)
{
    return a && b ? ir_or(ir, a, b) : a | b;
}

/* The border is packed like a texel, once for the draw, so it has the format's range and components. */
static Color color_or_border(const Lookup *lookup, Value *words, Value outside)
{
    Ir *ir = lookup->ir;
    if (outside) {
        Value rgba[4], border[MAX_TEXEL_WORDS];
        for (int32_t component = 0; component < 4; component++)
            rgba[component] =
                ir_load(ir, lookup->data, lookup->data_offset + (int32_t)offsetof(SamplerData, border) + 4 * component);
        texel_pack(ir, &lookup->key->format, rgba, border);
        for (unsigned word = 0; word < format_words(&lookup->key->format); word++)
            words[word] = ir_select(ir, outside, border[word], words[word]);
    }
    return color_of_texel(lookup, words);
}

/* Part of the footprint: its taps on every axis, and the row that has been chosen so far. */
typedef struct Footprint {
    const Lookup *lookup;
    const Level *level;
    Taps taps[3];
    Value index[3], outside;
} Footprint;

/* Whether the two texels of a row's pair fit one gather. */
static bool reads_pairs(const Lookup *lookup)
{
    return lookup->linear && lookup->key->format.bytes <= 8;
}

static void gather_pair(const Footprint *row, Value *first, Value *second)
{
    Ir *ir = row->lookup->ir;
    const Format *format = &row->lookup->key->format;
    Value address = texel_address(row->lookup, row->level, row->taps[0].index[0], row->index[1], row->index[2]);
    Value words[4];
    ir_gather_words(ir, MEMORY_FIXED, row->lookup->texels, address, 0, DIVIDE_UP(format->bytes, 2U), words);
    unsigned count = format_words(format);
    for (unsigned word = 0; word < count; word++) {
        first[word] = words[word];
        second[word] = format->bytes < 4 ? ir_shr(ir, words[0], ir_int(ir, 8U * format->bytes)) : words[count + word];
    }
}

/* Reads the second texels again, from where they really are, if some lane's pair spans the level's edge. */
static void repair_pair(const Footprint *row, Value *second)
{
    Ir *ir = row->lookup->ir;
    unsigned count = format_words(&row->lookup->key->format);
    Variable repaired[2];
    for (unsigned word = 0; word < count; word++)
        repaired[word] = ir_variable(ir, second[word]);
    ir_if(ir, ir_any(ir, row->taps[0].apart));
    gather_texel(row->lookup, row->level, row->taps[0].index[1], row->index[1], row->index[2], second);
    for (unsigned word = 0; word < count; word++)
        ir_set(ir, repaired[word], second[word]);
    ir_end_if(ir);
    for (unsigned word = 0; word < count; word++)
        second[word] = ir_get(ir, repaired[word]);
}

/* Images without levels are often read at their texels' centres, on one axis at least, as are images whose lanes
 * want the nearest texel. For those it pays to ask whether any lane has a weight, where that would save a gather or
 * a costly unpacking. */
static bool may_skip(const Lookup *lookup, unsigned axis)
{
    bool often_centred = lookup->key->mipmap == FILTER_NONE || lookup->nearest;
    return often_centred && lookup->arithmetic != IN_COMPARISONS && (axis > 0 || lookup->arithmetic == IN_FLOATS);
}

static Color filter_axes(const Footprint *footprint, unsigned axes);

/* The colour at one of an axis's two taps, filtered on the axes below it. On the first axis, tap 0 leaves the words
 * of the texel that follows it in `neighbour`, for tap 1. */
static Color color_at_tap(const Footprint *footprint, unsigned axis, unsigned tap, Value *neighbour)
{
    const Lookup *lookup = footprint->lookup;
    const Taps *taps = &footprint->taps[axis];
    Footprint part = *footprint;
    part.index[axis] = taps->index[tap];
    part.outside = either(lookup->ir, footprint->outside, taps->outside[tap]);
    if (axis > 0)
        return filter_axes(&part, axis);
    Value words[MAX_TEXEL_WORDS] = {0};
    if (!reads_pairs(lookup))
        gather_texel(lookup, part.level, part.index[0], part.index[1], part.index[2], words);
    else if (tap == 0)
        gather_pair(&part, words, neighbour);
    else if (taps->apart)
        repair_pair(&part, neighbour);
    return color_or_border(lookup, reads_pairs(lookup) && tap == 1 ? neighbour : words, part.outside);
}

static Color filter_axes(const Footprint *footprint, unsigned axes)
{
    const Lookup *lookup = footprint->lookup;
    Ir *ir = lookup->ir;
    unsigned axis = axes - 1;
    Value position = footprint->taps[axis].position, neighbour[MAX_TEXEL_WORDS] = {0};
    Color first = color_at_tap(footprint, axis, 0, neighbour);
    if (!lookup->linear)
        return first;
    if (!may_skip(lookup, axis))
        return mix_colors(lookup, first, color_at_tap(footprint, axis, 1, neighbour), position);
    ColorVariable result = color_variable(lookup, first);
    ir_if(ir, ir_any(ir, has_fraction(ir, position)));
    color_set(ir, &result, mix_colors(lookup, first, color_at_tap(footprint, axis, 1, neighbour), position));
    ir_end_if(ir);
    return color_get(ir, &result);
}

Color filter_level(const Lookup *lookup, const Level *level)
{
    Footprint footprint = {.lookup = lookup, .level = level};
    if (lookup->layer)
        footprint.index[2] = ir_umin(lookup->ir, lookup->layer, level->last[2]);
    for (unsigned axis = 0; axis < lookup->axes; axis++)
        footprint.taps[axis] = find_taps(lookup, level, axis);
    return filter_axes(&footprint, lookup->axes);
}
