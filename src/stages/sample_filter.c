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
    Value depth = format_is_depth24(&key->format) ? words[0] : texel_field(ir, &key->format, words, 0);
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

Weight weight_at(const Lookup *lookup, Value position)
{
    Ir *ir = lookup->ir;
    Value fraction = ir_and(ir, position, ir_int(ir, FRACTION_ONE - 1));
    Weight weight = {.is_nonzero = ir_igt(ir, fraction, ir_int(ir, 0))};
    if (lookup->arithmetic == IN_PAIRS)
        weight.amount = ir_shr16(ir, ir_bytes(ir, position, IR_BYTES(IR_ZERO_BYTE, 0, IR_ZERO_BYTE, 0)), 1);
    else
        weight.amount = ir_fmul(ir, ir_i2f(ir, fraction), ir_float(ir, 1.0F / FRACTION_ONE));
    return weight;
}

static Value mix_part(const Lookup *lookup, Value from, Value to, Weight weight)
{
    Ir *ir = lookup->ir;
    if (from == to)
        return from;
    if (lookup->arithmetic == IN_PAIRS)
        return ir_add16(ir, from, ir_mulround16(ir, ir_sub16(ir, to, from), weight.amount));
    Value mixed = ir_lerp(ir, from, to, weight.amount);
    bool may_be_infinite = lookup->arithmetic == IN_FLOATS && lookup->key->format.encoding == ENCODING_FLOAT;
    return may_be_infinite ? ir_select(ir, weight.is_nonzero, mixed, from) : mixed;
}

Color mix_colors(const Lookup *lookup, Color from, Color to, Weight weight)
{
    for (unsigned part = 0; part < color_parts(lookup); part++)
        from.part[part] = mix_part(lookup, from.part[part], to.part[part], weight);
    return from;
}

/* Addresses */

static Value step_along(const Lookup *lookup, const Level *level, unsigned axis, Value index)
{
    if (axis == 0)
        return texel_offset(lookup->ir, &lookup->key->format, index);
    return ir_imul(lookup->ir, index, axis == 1 ? level->row_stride : level->layer_stride);
}

Value texel_address(const Lookup *lookup, const Level *level, const Value index[3])
{
    Value address = level->offset;
    for (unsigned axis = 0; axis < 3; axis++)
        if (index[axis])
            address = ir_iadd(lookup->ir, address, step_along(lookup, level, axis, index[axis]));
    return address;
}

Footprint find_footprint(const Lookup *lookup, const Level *level)
{
    Ir *ir = lookup->ir;
    Footprint footprint = {.row_step = level->is_base ? level->row_stride : 0};
    Value index[2][3] = {{[2] = lookup->layer ? ir_umin(ir, lookup->layer, level->last[2]) : 0}};
    for (unsigned axis = 0; axis < lookup->axes; axis++) {
        Taps taps = find_taps(lookup, level, axis);
        index[0][axis] = taps.index[0];
        index[1][axis] = taps.index[axis == 2];
        memcpy(footprint.outside[axis], taps.outside, sizeof taps.outside);
        if (lookup->linear)
            footprint.weight[axis] = weight_at(lookup, taps.position);
    }
    for (unsigned z = 0; z < (lookup->axes == 3 && lookup->linear ? 2 : 1); z++) {
        Value address = footprint.address[z][0] = texel_address(lookup, level, index[z]);
        footprint.address[z][1] = footprint.row_step ? address : ir_iadd(ir, address, level->row_stride);
    }
    return footprint;
}

/* Reading */

Color read_texel(const Lookup *lookup, Value address)
{
    Value words[MAX_TEXEL_WORDS];
    texel_gather(lookup->ir, &lookup->key->format, lookup->texels, address, words);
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

/* Texels that are too large to share a gather are read apart. */
static void gather_pair(const Lookup *lookup, Value texels, Value address, Value *first, Value *second)
{
    Ir *ir = lookup->ir;
    const Format *format = &lookup->key->format;
    if (format->bytes > 8 || !lookup->linear) {
        texel_gather(ir, format, texels, address, first);
        return;
    }
    Value words[4];
    ir_gather_words(ir, MEMORY_FIXED, texels, address, 0, DIVIDE_UP(format->bytes, 2U), words);
    unsigned count = format_words(format);
    for (unsigned word = 0; word < count; word++) {
        first[word] = words[word];
        second[word] = format->bytes < 4 ? ir_shr(ir, words[0], ir_int(ir, 8U * format->bytes)) : words[count + word];
    }
}

/* Images without levels are often read at their texels' centres, on one axis at least, as are images whose lanes
 * want the nearest texel. For those it pays to ask whether any lane has a weight, where that would save a gather or
 * a costly unpacking. */
static bool may_skip(const Lookup *lookup, unsigned axis)
{
    bool often_centred = lookup->key->mipmap == FILTER_NONE || lookup->nearest;
    return often_centred && lookup->arithmetic != IN_COMPARISONS && (axis > 0 || lookup->arithmetic == IN_FLOATS);
}

/* The taps that have been chosen on the higher axes. */
typedef struct Choice {
    unsigned tap[3];
    Value outside;
} Choice;

static Color filter_axis(const Lookup *lookup, const Footprint *footprint, unsigned axis, Choice choice);

/* The colour at one of an axis's two taps, filtered on the axes below it. On the first axis, tap 0 may leave the words
 * of the texel that follows it in `neighbour`, for tap 1. */
static Color color_at_tap(const Lookup *lookup, const Footprint *footprint, unsigned axis, Choice choice, unsigned tap,
                          Value *neighbour)
{
    Ir *ir = lookup->ir;
    const Format *format = &lookup->key->format;
    choice.tap[axis] = tap;
    choice.outside = either(ir, choice.outside, footprint->outside[axis][tap]);
    if (axis > 0)
        return filter_axis(lookup, footprint, axis - 1, choice);
    Value address = footprint->address[choice.tap[2]][choice.tap[1]], texels = lookup->texels;
    Value words[MAX_TEXEL_WORDS] = {0};
    if (choice.tap[1] && footprint->row_step)
        texels = ir_offset_pointer(ir, texels, footprint->row_step);
    if (tap == 0)
        gather_pair(lookup, texels, address, words, neighbour);
    else if (!neighbour[0])
        texel_gather(ir, format, ir_offset_pointer(ir, texels, ir_int(ir, format->bytes)), address, neighbour);
    return color_or_border(lookup, tap ? neighbour : words, choice.outside);
}

static Color filter_axis(const Lookup *lookup, const Footprint *footprint, unsigned axis, Choice choice)
{
    Ir *ir = lookup->ir;
    Weight weight = footprint->weight[axis];
    Value neighbour[MAX_TEXEL_WORDS] = {0};
    Color first = color_at_tap(lookup, footprint, axis, choice, 0, neighbour);
    if (!lookup->linear)
        return first;
    if (!may_skip(lookup, axis))
        return mix_colors(lookup, first, color_at_tap(lookup, footprint, axis, choice, 1, neighbour), weight);
    ColorVariable result = color_variable(lookup, first);
    ir_if(ir, ir_any(ir, weight.is_nonzero));
    color_set(ir, &result,
              mix_colors(lookup, first, color_at_tap(lookup, footprint, axis, choice, 1, neighbour), weight));
    ir_end_if(ir);
    return color_get(ir, &result);
}

Color filter_footprint(const Lookup *lookup, const Footprint *footprint)
{
    return filter_axis(lookup, footprint, lookup->axes - 1, (Choice){0});
}
