/* The calls that set the per-fragment operations (GL 3.3 section 4.1), and the FragmentState they make.
 *
 * Each *_of function both checks a GL number and translates it: it returns UNKNOWN for one that is not allowed. */
#include "gl/context.h"

enum { UNKNOWN = UINT8_MAX };

static uint8_t compare_of(GLenum func)
{
    return func >= GL_NEVER && func <= GL_ALWAYS ? func - GL_NEVER : UNKNOWN;
}

static uint8_t stencil_op_of(GLenum op)
{
    switch (op) {
    case GL_KEEP: return STENCIL_KEEP;
    case GL_ZERO: return STENCIL_ZERO;
    case GL_REPLACE: return STENCIL_REPLACE;
    case GL_INCR: return STENCIL_INCREMENT;
    case GL_DECR: return STENCIL_DECREMENT;
    case GL_INVERT: return STENCIL_INVERT;
    case GL_INCR_WRAP: return STENCIL_INCREMENT_WRAP;
    case GL_DECR_WRAP: return STENCIL_DECREMENT_WRAP;
    default: return UNKNOWN;
    }
}

static uint8_t equation_of(GLenum equation)
{
    switch (equation) {
    case GL_FUNC_ADD: return BLEND_ADD;
    case GL_FUNC_SUBTRACT: return BLEND_SUBTRACT;
    case GL_FUNC_REVERSE_SUBTRACT: return BLEND_REVERSE_SUBTRACT;
    case GL_MIN: return BLEND_MIN;
    case GL_MAX: return BLEND_MAX;
    default: return UNKNOWN;
    }
}

static uint8_t factor_of(GLenum factor)
{
    static const GLenum plain_and_inverse[][2] = {
        [FACTOR_ZERO] = {GL_ZERO, GL_ONE},
        [FACTOR_SOURCE_COLOR] = {GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR},
        [FACTOR_SOURCE_ALPHA] = {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA},
        [FACTOR_TARGET_COLOR] = {GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR},
        [FACTOR_TARGET_ALPHA] = {GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA},
        [FACTOR_CONSTANT_COLOR] = {GL_CONSTANT_COLOR, GL_ONE_MINUS_CONSTANT_COLOR},
        [FACTOR_CONSTANT_ALPHA] = {GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA},
        [FACTOR_SECOND_COLOR] = {GL_SRC1_COLOR, GL_ONE_MINUS_SRC1_COLOR},
        [FACTOR_SECOND_ALPHA] = {GL_SRC1_ALPHA, GL_ONE_MINUS_SRC1_ALPHA},
        [FACTOR_ALPHA_SATURATE] = {GL_SRC_ALPHA_SATURATE, GL_SRC_ALPHA_SATURATE},
    };
    for (size_t i = 0; i < COUNT(plain_and_inverse); i++) {
        if (factor == plain_and_inverse[i][0])
            return i;
        if (factor == plain_and_inverse[i][1])
            return FACTOR_ONE_MINUS + i;
    }
    return UNKNOWN;
}

static bool reads_second_source(GLenum factor)
{
    unsigned plain = factor_of(factor) % FACTOR_ONE_MINUS;
    return plain == FACTOR_SECOND_COLOR || plain == FACTOR_SECOND_ALPHA;
}

void gl_sample_coverage(Context *ctx, GLfloat value, GLboolean invert)
{
    STATE_SET(ctx, ctx->multisample.coverage_value, clamp_unit(value), DIRTY_FRAGMENT);
    STATE_SET(ctx, ctx->multisample.coverage_invert, invert, DIRTY_FRAGMENT);
}

void gl_sample_maski(Context *ctx, GLuint maskNumber, GLbitfield mask)
{
    REQUIRE(ctx, maskNumber == 0, GL_INVALID_VALUE, "the sample mask has one word");
    STATE_SET(ctx, ctx->multisample.mask_value, mask, DIRTY_FRAGMENT);
}

void gl_depth_func(Context *ctx, GLenum func)
{
    REQUIRE(ctx, compare_of(func) != UNKNOWN, GL_INVALID_ENUM, "%s is not a comparison", enum_name(func));
    STATE_SET(ctx, ctx->depth.func, func, DIRTY_FRAGMENT);
}

void gl_depth_mask(Context *ctx, GLboolean flag)
{
    STATE_SET(ctx, ctx->depth.write, flag, DIRTY_FRAGMENT);
}

void gl_stencil_func_separate(Context *ctx, GLenum face, GLenum func, GLint ref, GLuint mask)
{
    REQUIRE(ctx, compare_of(func) != UNKNOWN, GL_INVALID_ENUM, "%s is not a comparison", enum_name(func));
    FOR_EACH_BIT (i, require_faces(ctx, face)) {
        STATE_SET(ctx, ctx->stencil.side[i].func, func, DIRTY_FRAGMENT);
        STATE_SET(ctx, ctx->stencil.side[i].reference, ref, DIRTY_FRAGMENT);
        STATE_SET(ctx, ctx->stencil.side[i].value_mask, mask, DIRTY_FRAGMENT);
    }
}

void gl_stencil_op_separate(Context *ctx, GLenum face, GLenum sfail, GLenum dpfail, GLenum dppass)
{
    const GLenum ops[] = {sfail, dpfail, dppass};
    for (size_t i = 0; i < COUNT(ops); i++)
        REQUIRE(ctx, stencil_op_of(ops[i]) != UNKNOWN, GL_INVALID_ENUM, "%s is not a stencil operation",
                enum_name(ops[i]));
    FOR_EACH_BIT (i, require_faces(ctx, face)) {
        STATE_SET(ctx, ctx->stencil.side[i].fail, sfail, DIRTY_FRAGMENT);
        STATE_SET(ctx, ctx->stencil.side[i].depth_fail, dpfail, DIRTY_FRAGMENT);
        STATE_SET(ctx, ctx->stencil.side[i].pass, dppass, DIRTY_FRAGMENT);
    }
}

void gl_stencil_mask_separate(Context *ctx, GLenum face, GLuint mask)
{
    FOR_EACH_BIT (i, require_faces(ctx, face))
        STATE_SET(ctx, ctx->stencil.side[i].write_mask, mask, DIRTY_FRAGMENT);
}

#define REQUIRE_DRAW_BUFFER(ctx, index)                                                                                \
    REQUIRE(ctx, (index) < MAX_COLOR_TARGETS, GL_INVALID_VALUE, "the index is not below GL_MAX_DRAW_BUFFERS")

static void set_for_buffers(Context *ctx, GLenum field[MAX_COLOR_TARGETS], bool indexed, GLuint index, GLenum value)
{
    if (indexed) {
        STATE_SET(ctx, field[index], value, DIRTY_FRAGMENT);
        return;
    }
    GLenum values[MAX_COLOR_TARGETS];
    for (size_t i = 0; i < COUNT(values); i++)
        values[i] = value;
    state_update(ctx, field, values, sizeof values, DIRTY_FRAGMENT);
}

void blend_set_equations(Context *ctx, bool indexed, GLuint index, GLenum rgb, GLenum alpha)
{
    REQUIRE_DRAW_BUFFER(ctx, index);
    GLenum suspect = equation_of(rgb) == UNKNOWN ? rgb : alpha;
    REQUIRE(ctx, equation_of(suspect) != UNKNOWN, GL_INVALID_ENUM, "%s is not a blend equation", enum_name(suspect));
    set_for_buffers(ctx, ctx->color.rgb.equation, indexed, index, rgb);
    set_for_buffers(ctx, ctx->color.alpha.equation, indexed, index, alpha);
}

void blend_set_factors(Context *ctx, bool indexed, GLuint index, GLenum source_rgb, GLenum target_rgb,
                       GLenum source_alpha, GLenum target_alpha)
{
    REQUIRE_DRAW_BUFFER(ctx, index);
    const GLenum factors[] = {source_rgb, target_rgb, source_alpha, target_alpha};
    for (size_t i = 0; i < COUNT(factors); i++)
        REQUIRE(ctx, factor_of(factors[i]) != UNKNOWN && !(is_es(ctx) && reads_second_source(factors[i])),
                GL_INVALID_ENUM, "%s is not a blend factor", enum_name(factors[i]));
    set_for_buffers(ctx, ctx->color.rgb.source, indexed, index, source_rgb);
    set_for_buffers(ctx, ctx->color.rgb.target, indexed, index, target_rgb);
    set_for_buffers(ctx, ctx->color.alpha.source, indexed, index, source_alpha);
    set_for_buffers(ctx, ctx->color.alpha.target, indexed, index, target_alpha);
}

void gl_blend_color(Context *ctx, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha)
{
    const float color[] = {red, green, blue, alpha};
    for (size_t i = 0; i < COUNT(color); i++)
        STATE_SET(ctx, ctx->color.blend_color[i], is_es(ctx) ? clamp_unit(color[i]) : color[i], DIRTY_FRAGMENT);
}

void gl_logic_op(Context *ctx, GLenum opcode)
{
    REQUIRE(ctx, opcode >= GL_CLEAR && opcode <= GL_SET, GL_INVALID_ENUM, "%s is not a logic operation",
            enum_name(opcode));
    STATE_SET(ctx, ctx->color.logic_op, opcode, DIRTY_FRAGMENT);
}

void gl_color_maski(Context *ctx, GLuint index, GLboolean r, GLboolean g, GLboolean b, GLboolean a)
{
    REQUIRE_DRAW_BUFFER(ctx, index);
    const bool mask[] = {r, g, b, a};
    state_update(ctx, ctx->color.mask[index], mask, sizeof mask, DIRTY_FRAGMENT);
}

void gl_color_mask(Context *ctx, GLboolean red, GLboolean green, GLboolean blue, GLboolean alpha)
{
    for (GLuint i = 0; i < MAX_COLOR_TARGETS; i++)
        gl_color_maski(ctx, i, red, green, blue, alpha);
}

uint8_t color_mask_bits(const Context *ctx, unsigned index)
{
    const bool *mask = ctx->color.mask[index];
    return mask[0] | mask[1] << 1 | mask[2] << 2 | mask[3] << 3;
}

void gl_clamp_color(Context *ctx, GLenum target, GLenum clamp)
{
    const StateRow *row = state_find(ctx, target);
    REQUIRE(ctx, row && target >= GL_CLAMP_VERTEX_COLOR && target <= GL_CLAMP_READ_COLOR, GL_INVALID_ENUM,
            "%s is not a colour that this profile clamps", enum_name(target));
    REQUIRE(ctx, clamp == GL_TRUE || clamp == GL_FALSE || clamp == GL_FIXED_ONLY, GL_INVALID_ENUM,
            "the setting must be GL_TRUE, GL_FALSE or GL_FIXED_ONLY");
    state_update(ctx, (char *)ctx + row->offset, &clamp, sizeof clamp, row->dirty);
}

bool clamp_applies(GLenum setting, const Target *target)
{
    if (setting != GL_FIXED_ONLY)
        return setting == GL_TRUE;
    for (unsigned i = 0; i < MAX_COLOR_TARGETS; i++) {
        uint8_t encoding = target->color_format[i].encoding;
        if (target->color[i].image && encoding != ENCODING_UNORM && encoding != ENCODING_SNORM &&
            encoding != ENCODING_SRGB)
            return false;
    }
    return true;
}

bool blends_two_sources(const Context *ctx, unsigned index)
{
    const ColorState *color = &ctx->color;
    return color->blend[index] &&
           (reads_second_source(color->rgb.source[index]) || reads_second_source(color->rgb.target[index]) ||
            reads_second_source(color->alpha.source[index]) || reads_second_source(color->alpha.target[index]));
}

static BlendFunction blend_function(const struct BlendSide *side, unsigned index)
{
    return (BlendFunction){equation_of(side->equation[index]), factor_of(side->source[index]),
                           factor_of(side->target[index])};
}

static uint32_t killed_samples(const MultisampleState *multisample)
{
    uint32_t kept = multisample->mask ? multisample->mask_value : UINT32_MAX;
    if (multisample->coverage) {
        unsigned half_samples = (unsigned)(multisample->coverage_value * 2 * MAX_SAMPLES);
        uint32_t covered = (1U << (half_samples + 1) / 2) - 1;
        kept &= multisample->coverage_invert ? ~covered : covered;
    }
    return ~kept & ((1U << MAX_SAMPLES) - 1);
}

static void derive_tests(const Context *ctx, DepthStencilState *tests, FragmentConstants *constants)
{
    *tests = (DepthStencilState){.depth_test = ctx->depth.test,
                                 .depth_write = ctx->depth.write,
                                 .depth_compare = compare_of(ctx->depth.func),
                                 .stencil_test = ctx->stencil.test};
    for (Face face = FACE_FRONT; face <= FACE_BACK; face++) {
        const struct StencilSide *side = &ctx->stencil.side[face];
        tests->stencil[face] = (StencilFace){compare_of(side->func), stencil_op_of(side->fail),
                                             stencil_op_of(side->depth_fail), stencil_op_of(side->pass)};
        constants->stencil_reference[face] = CLAMP(side->reference, 0, UINT8_MAX);
        constants->stencil_read_mask[face] = side->value_mask & UINT8_MAX;
        constants->stencil_write_mask[face] = side->write_mask & UINT8_MAX;
    }
}

void derive_fragment_state(const Context *ctx, const Target *target, FragmentState *fragment,
                           FragmentConstants *constants)
{
    const ColorState *color = &ctx->color;
    bool multisamples = ctx->multisample.enabled && target->samples > 1;
    *fragment = (FragmentState){
        .alpha_to_coverage = multisamples && ctx->multisample.alpha_to_coverage,
        .alpha_to_one = multisamples && ctx->multisample.alpha_to_one,
        .clamp_colors = clamp_applies(color->clamp_fragment, target),
    };
    derive_tests(ctx, &fragment->tests, constants);
    constants->killed_samples = multisamples ? killed_samples(&ctx->multisample) : 0;
    memcpy(constants->blend_color, color->blend_color, sizeof constants->blend_color);

    for (unsigned i = 0; i < MAX_COLOR_TARGETS; i++)
        if (target->color[i].image)
            fragment->blend[i] = (BlendState){.blends = color->blend[i] && !color->logic,
                                              .color = blend_function(&color->rgb, i),
                                              .alpha = blend_function(&color->alpha, i),
                                              .has_logic_op = color->logic,
                                              .logic_op = color->logic_op - GL_CLEAR,
                                              .color_mask = color_mask_bits(ctx, i)};
}
