/* Blending and logic operations (GL 3.3, sections 4.1.7 to 4.1.10), as IR.
 *
 * Linear 8-bit targets blend two fields at a time in 16-bit halves; all others blend in floats.
 * Invariant: in both, a factor that is exactly 0 or 1 gives exactly nothing or exactly the colour. */
#include "stages/blend.h"

#include "stages/texel.h"

enum { ALPHA = 3, ALL_COLORS = 15 };

/* A logic operation's number is its truth table, with one bit for each of these cases. */
enum { BOTH = 1, ONLY_SOURCE = 2, ONLY_TARGET = 4, NEITHER = 8, LOGIC_COPY = BOTH | ONLY_SOURCE };

static const BlendFunction replace = {BLEND_ADD, FACTOR_ONE, FACTOR_ZERO};

static BlendFactor base_factor(unsigned factor)
{
    return factor & ~(unsigned)FACTOR_ONE_MINUS;
}

static bool functions_equal(BlendFunction a, BlendFunction b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

/* Simplifying */

static uint8_t simplified_factor(uint8_t factor, bool for_alpha, const Format *format)
{
    BlendFactor base = base_factor(factor);
    bool opaque = format->swizzle[ALPHA] == SWIZZLE_ONE;
    if (for_alpha && base == FACTOR_ALPHA_SATURATE)
        return FACTOR_ONE;
    if (opaque && base == FACTOR_TARGET_ALPHA)
        return factor == base ? FACTOR_ONE : FACTOR_ZERO;
    /* Each colour factor is odd, and followed by its alpha. */
    return for_alpha && base % 2 ? factor + 1 : factor;
}

static BlendFunction simplified_function(BlendFunction function, bool for_alpha, const Format *format)
{
    if (function.equation == BLEND_MIN || function.equation == BLEND_MAX)
        return (BlendFunction){function.equation, FACTOR_ONE, FACTOR_ONE};
    return (BlendFunction){function.equation, simplified_factor(function.source, for_alpha, format),
                           simplified_factor(function.target, for_alpha, format)};
}

static unsigned stored_components(const Format *format)
{
    unsigned components = 0;
    for (unsigned field = 0; field < 4; field++)
        if (format_field_component(format, field) >= 0)
            components |= 1U << format_field_component(format, field);
    return components;
}

BlendState blend_simplified(BlendState state, const Format *format)
{
    unsigned stored = stored_components(format), written = state.color_mask & stored;
    if (!written)
        return (BlendState){0};
    BlendState simple = {.color_mask = (uint8_t)(written == stored ? ALL_COLORS : written)};
    if (state.has_logic_op) { /* which turns blending off, even where it does not apply itself */
        simple.has_logic_op =
            state.logic_op != LOGIC_COPY && format->encoding != ENCODING_FLOAT && format->encoding != ENCODING_SRGB;
        simple.logic_op = simple.has_logic_op ? state.logic_op : 0;
        return simple;
    }
    if (!state.blends || format_is_integer(format))
        return simple;
    BlendFunction color = simplified_function(state.color, false, format);
    BlendFunction alpha = simplified_function(state.alpha, true, format);
    if (!(written >> ALPHA))
        alpha = simplified_function(color, true, format);
    else if (written == 1 << ALPHA)
        color = alpha;
    simple.blends = !functions_equal(color, replace) || !functions_equal(alpha, replace);
    if (simple.blends) {
        simple.color = color;
        simple.alpha = alpha;
    }
    return simple;
}

static bool function_reads_target(BlendFunction function)
{
    BlendFactor source = base_factor(function.source);
    return function.target != FACTOR_ZERO || source == FACTOR_TARGET_COLOR || source == FACTOR_TARGET_ALPHA ||
           source == FACTOR_ALPHA_SATURATE;
}

bool blend_reads_target(const BlendState *state)
{
    if (state->color_mask != ALL_COLORS)
        return true;
    if (state->has_logic_op)
        return (state->logic_op ^ state->logic_op >> 1) & (BOTH | ONLY_TARGET);
    return state->blends && (function_reads_target(state->color) || function_reads_target(state->alpha));
}

/* What both kinds of arithmetic share */

typedef struct Blender {
    Ir *ir;
    const Format *format;
    Value source[4], second[4], constant[4], target[4]; /* as floats, clamped to the format's range */
    Value target_word;
} Blender;

static const Value *factor_operand(const Blender *blender, BlendFactor base)
{
    switch (base) {
    case FACTOR_SOURCE_COLOR:
    case FACTOR_SOURCE_ALPHA: return blender->source;
    case FACTOR_CONSTANT_COLOR:
    case FACTOR_CONSTANT_ALPHA: return blender->constant;
    case FACTOR_SECOND_COLOR:
    case FACTOR_SECOND_ALPHA: return blender->second;
    default: return blender->target;
    }
}

static Value clamp_to_format(Ir *ir, const Format *format, Value number)
{
    if (!number)
        return ir_float(ir, 0);
    if (format->encoding == ENCODING_FLOAT)
        return number;
    return ir_fclamp(ir, number, ir_float(ir, format->encoding == ENCODING_SNORM ? -1 : 0), ir_float(ir, 1));
}

/* In floats */

static Value float_factor(const Blender *blender, unsigned factor, unsigned component)
{
    Ir *ir = blender->ir;
    BlendFactor base = base_factor(factor);
    Value one = ir_float(ir, 1), value = ir_float(ir, 0);
    if (base == FACTOR_ALPHA_SATURATE)
        value = ir_fmin(ir, blender->source[ALPHA], ir_fsub(ir, one, blender->target[ALPHA]));
    else if (base != FACTOR_ZERO)
        value = factor_operand(blender, base)[base % 2 ? component : ALPHA];
    return factor == base ? value : ir_fsub(ir, one, value); /* not clamped again: up to 2 for SNORM */
}

/* A term whose factor is GL_ZERO is left out, so an infinity in it does no harm. */
static Value float_term(const Blender *blender, Value color, unsigned factor, unsigned component)
{
    if (factor == FACTOR_ZERO)
        return ir_float(blender->ir, 0);
    return factor == FACTOR_ONE ? color : ir_fmul(blender->ir, color, float_factor(blender, factor, component));
}

static Value blend_component(const Blender *blender, BlendFunction function, unsigned component)
{
    Ir *ir = blender->ir;
    Value source = float_term(blender, blender->source[component], function.source, component);
    Value target = float_term(blender, blender->target[component], function.target, component);
    switch (function.equation) {
    case BLEND_SUBTRACT: return ir_fsub(ir, source, target);
    case BLEND_REVERSE_SUBTRACT: return ir_fsub(ir, target, source);
    case BLEND_MIN: return ir_fmin(ir, source, target);
    case BLEND_MAX: return ir_fmax(ir, source, target);
    default: return ir_fadd(ir, source, target);
    }
}

static void blend_floats(const Blender *blender, const BlendState *state, Value words[4])
{
    Value rgba[4];
    for (unsigned component = 0; component < 4; component++)
        rgba[component] = blend_component(blender, component == ALPHA ? state->alpha : state->color, component);
    texel_pack(blender->ir, blender->format, rgba, words);
}

/* In 16-bit halves. A pair holds the fields in bytes `first` and `first + 2` of the texel. Colours have eight bits
 * of fraction, which hide the truncation of products. */

enum { COLOR_ONE = 255 * 256, FACTOR_UNIT = 0xffff };

static int component_in_byte(const Format *format, unsigned byte)
{
    for (unsigned field = 0; field < 4; field++)
        if (format->bits[field] && format->shift[field] == 8 * byte)
            return format_field_component(format, field);
    return -1;
}

/* The rounded product is in the low half, and the high half is that of ROUNDING_BIAS. */
static Value to_half_word(Ir *ir, Value number, unsigned unit, unsigned addend)
{
    return ir_ffma(ir, number, ir_float(ir, (float)unit), ir_float(ir, ROUNDING_BIAS + (float)addend));
}

static Value pair_of_floats(const Blender *blender, const Value rgba[4], unsigned first, unsigned unit)
{
    Ir *ir = blender->ir;
    int low = component_in_byte(blender->format, first), high = component_in_byte(blender->format, first + 2);
    Value pair = to_half_word(ir, rgba[MAX(low, 0)], unit, 0);
    if (high < 0)
        return pair;
    unsigned cancels_bias = 0x10000 - (float_bits(ROUNDING_BIAS) >> 16);
    return ir_iadd(ir, pair, ir_shl(ir, to_half_word(ir, rgba[high], unit, cancels_bias), ir_int(ir, 16)));
}

static Value pair_factor(const Blender *blender, unsigned factor, unsigned first)
{
    Ir *ir = blender->ir;
    BlendFactor base = base_factor(factor);
    unsigned alpha_field = blender->format->swizzle[ALPHA];
    Value pair;
    if (base == FACTOR_TARGET_COLOR) {
        pair = ir_bytes(ir, blender->target_word, IR_BYTES(first, first, first + 2, first + 2));
    } else if (base == FACTOR_TARGET_ALPHA && alpha_field < 4) {
        unsigned byte = blender->format->shift[alpha_field] / 8U;
        pair = ir_bytes(ir, blender->target_word, IR_BYTES(byte, byte, byte, byte));
    } else if (base % 2 && base != FACTOR_ALPHA_SATURATE) {
        pair = pair_of_floats(blender, factor_operand(blender, base), first, FACTOR_UNIT);
    } else {
        pair = ir_bytes(ir, to_half_word(ir, float_factor(blender, base, ALPHA), FACTOR_UNIT, 0), IR_BYTES(0, 1, 0, 1));
    }
    return factor == base ? pair : ir_not(ir, pair);
}

static Value pair_term(const Blender *blender, Value color, unsigned factor, unsigned first)
{
    if (factor == FACTOR_ZERO)
        return ir_int(blender->ir, 0);
    return factor == FACTOR_ONE ? color : ir_mulhi16(blender->ir, color, pair_factor(blender, factor, first));
}

static Value apply_to_pair(const Blender *blender, BlendFunction function, unsigned first)
{
    Ir *ir = blender->ir;
    Value source = pair_of_floats(blender, blender->source, first, COLOR_ONE);
    Value target = ir_bytes(ir, blender->target_word, IR_BYTES(IR_ZERO_BYTE, first, IR_ZERO_BYTE, first + 2));
    source = pair_term(blender, source, function.source, first);
    target = pair_term(blender, target, function.target, first);
    switch (function.equation) {
    case BLEND_SUBTRACT: return ir_subsat16(ir, source, target);
    case BLEND_REVERSE_SUBTRACT: return ir_subsat16(ir, target, source);
    case BLEND_MIN: return ir_umin16(ir, source, target);
    case BLEND_MAX: return ir_add16(ir, ir_subsat16(ir, source, target), target);
    default: return ir_addsat16(ir, source, target);
    }
}

/* Whether the colours' function, applied to alpha, is alpha's function. */
static bool one_function_serves(const BlendState *state, const Format *format)
{
    return state->color.source != FACTOR_ALPHA_SATURATE && state->color.target != FACTOR_ALPHA_SATURATE &&
           functions_equal(simplified_function(state->color, true, format), state->alpha);
}

/* Returns the pair's two bytes, in their places. */
static Value blend_pair(const Blender *blender, const BlendState *state, unsigned first)
{
    Ir *ir = blender->ir;
    uint32_t alpha_half = 0, picks = IR_BYTES(IR_ZERO_BYTE, IR_ZERO_BYTE, IR_ZERO_BYTE, IR_ZERO_BYTE), none = picks;
    for (unsigned half = 0; half < 2; half++) {
        unsigned byte = first + 2 * half;
        int component = component_in_byte(blender->format, byte);
        if (component >= 0)
            picks ^= (IR_ZERO_BYTE ^ (2 * half + 1)) << 8 * byte;
        if (component == ALPHA)
            alpha_half = 0xffffU << 16 * half;
    }
    if (picks == none)
        return ir_int(ir, 0);
    Value pair = apply_to_pair(blender, state->color, first);
    if (alpha_half && !one_function_serves(state, blender->format))
        pair = texel_merge(ir, apply_to_pair(blender, state->alpha, first), pair, alpha_half);
    return ir_bytes(ir, ir_addsat16(ir, pair, ir_int(ir, 0x00800080)), picks);
}

static void blend_colors(Ir *ir, const BlendState *state, const Format *format, const BlendInputs *inputs,
                         const Value target[4], Value words[4])
{
    Blender blender = {.ir = ir, .format = format, .target_word = target[0]};
    for (unsigned component = 0; component < 4; component++) {
        blender.source[component] = clamp_to_format(ir, format, inputs->color[component]);
        blender.second[component] = clamp_to_format(ir, format, inputs->second[component]);
        blender.constant[component] = clamp_to_format(ir, format, inputs->constant[component]);
    }
    texel_unpack(ir, format, target, blender.target);
    if (!format_is_linear_bytes(format)) {
        blend_floats(&blender, state, words);
        return;
    }
    Value even = blend_pair(&blender, state, 0);
    words[0] = ir_or(ir, even, blend_pair(&blender, state, 1));
}

/* Logic operations */

/* The function of the target that two neighbouring bits of a truth table describe. */
static Value logic_of_target(Ir *ir, unsigned table, Value target)
{
    switch (table & 3) {
    case BOTH: return target;
    case ONLY_SOURCE: return ir_not(ir, target);
    default: return ir_bool(ir, table & 3);
    }
}

static Value logic_operation(Ir *ir, unsigned table, Value source, Value target)
{
    Value where_set = ir_and(ir, source, logic_of_target(ir, table, target));
    return ir_or(ir, where_set, ir_andnot(ir, source, logic_of_target(ir, table >> 2, target)));
}

void blend(Ir *ir, const BlendState *state, const Format *format, const BlendInputs *inputs, Value words[4])
{
    unsigned count = format_words(format);
    Value target[4];
    for (unsigned word = 0; word < 4; word++)
        target[word] = word < count && blend_reads_target(state) ? inputs->target[word] : ir_int(ir, 0);
    if (state->blends)
        blend_colors(ir, state, format, inputs, target, words);
    else
        texel_pack(ir, format, inputs->color, words);

    uint32_t fields[4], written[4];
    texel_write_mask(format, ALL_COLORS, fields);
    texel_write_mask(format, state->color_mask, written);
    for (unsigned word = 0; word < count; word++) {
        if (state->has_logic_op)
            words[word] =
                ir_and(ir, logic_operation(ir, state->logic_op, words[word], target[word]), ir_int(ir, fields[word]));
        if (state->color_mask != ALL_COLORS)
            words[word] = texel_merge(ir, words[word], target[word], written[word]);
    }
}
