/* glTexParameter*, glSamplerParameter* and their queries, from one table (GL 3.3, 3.8.8). */
#include "gl/texture/texture_object.h"

/* A value that an enumerated parameter takes, and what it means to the renderer. A list ends with no APIs. */
typedef struct Choice {
    GLenum value;
    uint8_t apis, meaning;
    bool suits_rectangles;
} Choice;

static const Choice wraps[] = {
    {GL_REPEAT, API_ANY, WRAP_REPEAT, false},
    {GL_CLAMP_TO_EDGE, API_ANY, WRAP_CLAMP_TO_EDGE, true},
    {GL_MIRRORED_REPEAT, API_ANY, WRAP_MIRRORED_REPEAT, false},
    {GL_CLAMP_TO_BORDER, API_ANY, WRAP_CLAMP_TO_BORDER, true},
    {GL_MIRROR_CLAMP_TO_EDGE, API_ANY, WRAP_MIRROR_CLAMP_TO_EDGE, false},
    {GL_CLAMP, API_COMPAT, WRAP_CLAMP, true},
    {0},
};

enum { MIPMAP_SHIFT = 2 };
#define FILTERS(within, between) (FILTER_##within | FILTER_##between << MIPMAP_SHIFT)

/* The last two are also the filters for magnifying. */
static const Choice filters[] = {
    {GL_NEAREST_MIPMAP_NEAREST, API_ANY, FILTERS(NEAREST, NEAREST), false},
    {GL_LINEAR_MIPMAP_NEAREST, API_ANY, FILTERS(LINEAR, NEAREST), false},
    {GL_NEAREST_MIPMAP_LINEAR, API_ANY, FILTERS(NEAREST, LINEAR), false},
    {GL_LINEAR_MIPMAP_LINEAR, API_ANY, FILTERS(LINEAR, LINEAR), false},
    {GL_NEAREST, API_ANY, FILTER_NEAREST, true},
    {GL_LINEAR, API_ANY, FILTER_LINEAR, true},
    {0},
};

#define ANYWHERE(value)                                                                                                \
    {                                                                                                                  \
        value, API_ANY, 0, true                                                                                        \
    }

static const Choice compare_modes[] = {ANYWHERE(GL_NONE), ANYWHERE(GL_COMPARE_REF_TO_TEXTURE), {0}};
static const Choice decodings[] = {ANYWHERE(GL_DECODE_EXT), ANYWHERE(GL_SKIP_DECODE_EXT), {0}};
static const Choice depth_modes[] = {
    ANYWHERE(GL_LUMINANCE), ANYWHERE(GL_INTENSITY), ANYWHERE(GL_ALPHA), ANYWHERE(GL_RED), {0}};
static const Choice components[] = {ANYWHERE(GL_RED),
                                    ANYWHERE(GL_GREEN),
                                    ANYWHERE(GL_BLUE),
                                    ANYWHERE(GL_ALPHA),
                                    ANYWHERE(GL_ZERO),
                                    ANYWHERE(GL_ONE),
                                    {0}};
static const Choice comparisons[] = {ANYWHERE(GL_NEVER),  ANYWHERE(GL_LESS),    ANYWHERE(GL_EQUAL),
                                     ANYWHERE(GL_LEQUAL), ANYWHERE(GL_GREATER), ANYWHERE(GL_NOTEQUAL),
                                     ANYWHERE(GL_GEQUAL), ANYWHERE(GL_ALWAYS),  {0}};

typedef struct Parameter {
    GLenum name;
    uint8_t type, count, apis;
    uint16_t offset; /* in TextureParameters, which begin with a sampler's */
    const Choice *choices;
} Parameter;

#define IN(field) offsetof(TextureParameters, field)

static const Parameter parameters[] = {
    {GL_TEXTURE_MIN_FILTER, STATE_ENUM, 1, API_ANY, IN(sampler.min_filter), filters},
    {GL_TEXTURE_MAG_FILTER, STATE_ENUM, 1, API_ANY, IN(sampler.mag_filter), &filters[4]},
    {GL_TEXTURE_WRAP_S, STATE_ENUM, 1, API_ANY, IN(sampler.wrap[0]), wraps},
    {GL_TEXTURE_WRAP_T, STATE_ENUM, 1, API_ANY, IN(sampler.wrap[1]), wraps},
    {GL_TEXTURE_WRAP_R, STATE_ENUM, 1, API_ANY, IN(sampler.wrap[2]), wraps},
    {GL_TEXTURE_COMPARE_MODE, STATE_ENUM, 1, API_ANY, IN(sampler.compare_mode), compare_modes},
    {GL_TEXTURE_COMPARE_FUNC, STATE_ENUM, 1, API_ANY, IN(sampler.compare_func), comparisons},
    {GL_TEXTURE_SRGB_DECODE_EXT, STATE_ENUM, 1, API_ANY, IN(sampler.srgb_decode), decodings},
    {GL_TEXTURE_MIN_LOD, STATE_FLOAT, 1, API_ANY, IN(sampler.min_lod), NULL},
    {GL_TEXTURE_MAX_LOD, STATE_FLOAT, 1, API_ANY, IN(sampler.max_lod), NULL},
    {GL_TEXTURE_LOD_BIAS, STATE_FLOAT, 1, API_DESKTOP, IN(sampler.lod_bias), NULL},
    {GL_TEXTURE_MAX_ANISOTROPY, STATE_FLOAT, 1, API_ANY, IN(sampler.max_anisotropy), NULL},
    {GL_TEXTURE_BORDER_COLOR, STATE_UNIT, 4, API_ANY, IN(sampler.border), NULL},
    {GL_TEXTURE_BASE_LEVEL, STATE_INT, 1, API_ANY, IN(base_level), NULL},
    {GL_TEXTURE_MAX_LEVEL, STATE_INT, 1, API_ANY, IN(max_level), NULL},
    {GL_TEXTURE_SWIZZLE_R, STATE_ENUM, 1, API_ANY, IN(swizzle[0]), components},
    {GL_TEXTURE_SWIZZLE_G, STATE_ENUM, 1, API_ANY, IN(swizzle[1]), components},
    {GL_TEXTURE_SWIZZLE_B, STATE_ENUM, 1, API_ANY, IN(swizzle[2]), components},
    {GL_TEXTURE_SWIZZLE_A, STATE_ENUM, 1, API_ANY, IN(swizzle[3]), components},
    {GL_TEXTURE_SWIZZLE_RGBA, STATE_ENUM, 4, API_DESKTOP, IN(swizzle), components},
    {GL_DEPTH_TEXTURE_MODE, STATE_ENUM, 1, API_COMPAT, IN(depth_mode), depth_modes},
    {GL_TEXTURE_PRIORITY, STATE_UNIT, 1, API_COMPAT, IN(priority), NULL},
    {GL_GENERATE_MIPMAP, STATE_BOOL, 1, API_COMPAT, IN(generate_mipmap), NULL},
};

typedef union Values {
    GLint ints[4];
    float floats[4];
    GLboolean boolean;
} Values;

static const Choice *find_choice(const Choice *choices, GLenum value)
{
    while (choices->apis && choices->value != value)
        choices++;
    return choices;
}

static void derive(SamplerParameters *given)
{
    unsigned minify = find_choice(filters, given->min_filter)->meaning;
    SamplerState *state = &given->derived;
    *state = (SamplerState){.magnify = find_choice(filters, given->mag_filter)->meaning,
                            .minify = minify % (1 << MIPMAP_SHIFT),
                            .mipmap = minify >> MIPMAP_SHIFT,
                            .compares = given->compare_mode != GL_NONE,
                            .compare = given->compare_func - GL_NEVER,
                            .min_lod = given->min_lod,
                            .max_lod = given->max_lod,
                            .max_anisotropy = given->max_anisotropy};
    for (size_t axis = 0; axis < COUNT(state->wrap); axis++)
        state->wrap[axis] = find_choice(wraps, given->wrap[axis])->meaning;
    memcpy(state->border, given->border, sizeof state->border);
}

TextureParameters texture_parameters_default(const Context *ctx, TextureTarget target)
{
    const TargetInfo *info = &target_infos[target];
    GLenum wrap = info->levels == 1 ? GL_CLAMP_TO_EDGE : GL_REPEAT, filter = info->multisample ? GL_NEAREST : GL_LINEAR;
    TextureParameters defaults = {.sampler = {.wrap = {wrap, wrap, wrap},
                                              .min_filter = info->levels == 1 ? filter : GL_NEAREST_MIPMAP_LINEAR,
                                              .mag_filter = filter,
                                              .compare_func = GL_LEQUAL,
                                              .srgb_decode = GL_DECODE_EXT,
                                              .min_lod = -1000,
                                              .max_lod = 1000,
                                              .max_anisotropy = 1},
                                  .max_level = 1000,
                                  .swizzle = {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA},
                                  .depth_mode = ctx->api == API_COMPAT ? GL_LUMINANCE : GL_RED,
                                  .priority = 1};
    derive(&defaults.sampler);
    return defaults;
}

static bool belongs_to_samplers(const Parameter *parameter)
{
    return parameter->offset < sizeof(SamplerParameters);
}

/* Raises an error and returns NULL if there is no such parameter. */
static const Parameter *find_parameter(Context *ctx, GLenum name, bool of_texture, ParameterForm form)
{
    const Parameter *row = parameters, *end = parameters + COUNT(parameters);
    while (row < end && row->name != name)
        row++;
    REQUIRE_OR(NULL, ctx, row < end && row->apis & ctx->api && (of_texture || belongs_to_samplers(row)),
               GL_INVALID_ENUM, "%s is not a parameter of %s", enum_name(name), of_texture ? "textures" : "samplers");
    REQUIRE_OR(NULL, ctx, row->count == 1 || form != PARAMETER_SCALAR, GL_INVALID_ENUM, "%s takes a vector",
               enum_name(name));
    return row;
}

static bool is_raw_border(const Parameter *parameter, ParameterForm form)
{
    return parameter->name == GL_TEXTURE_BORDER_COLOR && form == PARAMETER_RAW;
}

static Values convert_values(const Parameter *parameter, ParameterForm form, GLenum type, const void *given)
{
    Values values = {0};
    if (is_raw_border(parameter, form)) {
        memcpy(&values, given, sizeof values);
    } else if (parameter->name == GL_TEXTURE_BORDER_COLOR && type == GL_INT) {
        for (unsigned i = 0; i < parameter->count; i++)
            values.floats[i] = (float)(((const GLint *)given)[i] / (double)INT32_MAX);
    } else {
        bool is_float = parameter->type == STATE_FLOAT || parameter->type == STATE_UNIT;
        state_convert(type == GL_FLOAT ? STATE_FLOAT : STATE_INT, given, parameter->count,
                      is_float                        ? GL_FLOAT
                      : parameter->type == STATE_BOOL ? GL_BOOL
                                                      : GL_INT,
                      &values);
    }
    return values;
}

/* `texture` is NULL for a sampler. */
static bool check_values(Context *ctx, const Parameter *parameter, const Texture *texture, const Values *values)
{
    GLenum name = parameter->name;
    bool rectangle = texture && texture->target == TEXTURE_RECTANGLE;
    for (unsigned i = 0; parameter->choices && i < parameter->count; i++) {
        const Choice *choice = find_choice(parameter->choices, values->ints[i]);
        REQUIRE_OR(false, ctx, choice->apis & ctx->api && (!rectangle || choice->suits_rectangles), GL_INVALID_ENUM,
                   "%s cannot be %s", enum_name(name), enum_name(values->ints[i]));
    }
    REQUIRE_OR(false, ctx, parameter->type != STATE_INT || values->ints[0] >= 0, GL_INVALID_VALUE,
               "%s cannot be negative", enum_name(name));
    REQUIRE_OR(false, ctx, name != GL_TEXTURE_MAX_ANISOTROPY || values->floats[0] >= 1, GL_INVALID_VALUE,
               "the anisotropy must be at least 1");
    if (!texture)
        return true;
    const TargetInfo *info = &target_infos[texture->target];
    REQUIRE_OR(false, ctx, name != GL_TEXTURE_BASE_LEVEL || !values->ints[0] || info->levels > 1, GL_INVALID_OPERATION,
               "%s has only level 0", enum_name(info->name));
    REQUIRE_OR(false, ctx, !info->multisample || !belongs_to_samplers(parameter), GL_INVALID_ENUM,
               "a multisample texture has no sampler state");
    return true;
}

/* `sampler` is the texture's own, unless `texture` is NULL. */
static void set_parameter(Context *ctx, Texture *texture, SamplerParameters *sampler, GLenum name, ParameterForm form,
                          GLenum type, const void *given)
{
    const Parameter *parameter = find_parameter(ctx, name, texture, form);
    if (!parameter)
        return;
    Values values = convert_values(parameter, form, type, given);
    if (!check_values(ctx, parameter, texture, &values))
        return;
    if (name == GL_TEXTURE_PRIORITY)
        values.floats[0] = clamp_unit(values.floats[0]);
    if (name == GL_TEXTURE_MAX_ANISOTROPY)
        values.floats[0] = MIN(values.floats[0], MAX_ANISOTROPY);

    char *field = (texture ? (char *)&texture->parameters : (char *)sampler) + parameter->offset;
    size_t size = parameter->count * state_type_size(parameter->type);
    if (memcmp(field, &values, size) == 0)
        return;
    memcpy(field, &values, size);
    derive(sampler);
    ctx->dirty |= DIRTY_TEXTURES;
    if (texture && parameter->type == STATE_INT)
        texture_changed(ctx, texture);
}

static void get_parameter(Context *ctx, const void *owner, bool of_texture, GLenum name, ParameterForm form,
                          GLenum type, void *values)
{
    const Parameter *parameter = find_parameter(ctx, name, of_texture, form);
    if (!parameter)
        return;
    const void *field = (const char *)owner + parameter->offset;
    if (is_raw_border(parameter, form))
        memcpy(values, field, sizeof(Values));
    else if (name == GL_TEXTURE_BORDER_COLOR)
        framebuffer_return_color(ctx, field, parameter->count, type, values);
    else
        state_convert(parameter->type, field, parameter->count, type, values);
}

static Texture *texture_with_parameters(Context *ctx, GLenum target)
{
    REQUIRE_OR(NULL, ctx, target != GL_TEXTURE_BUFFER, GL_INVALID_ENUM, "a buffer texture has no parameters");
    return texture_bound(ctx, target);
}

void texture_parameter_set(Context *ctx, GLenum target, GLenum name, ParameterForm form, GLenum type,
                           const void *values)
{
    Texture *texture = texture_with_parameters(ctx, target);
    if (texture)
        set_parameter(ctx, texture, &texture->parameters.sampler, name, form, type, values);
}

void texture_parameter_get(Context *ctx, GLenum target, GLenum name, ParameterForm form, GLenum type, void *values)
{
    const Texture *texture = texture_with_parameters(ctx, target);
    if (!texture)
        return;
    GLint fact;
    if (name == GL_TEXTURE_IMMUTABLE_FORMAT)
        fact = texture->immutable_levels > 0;
    else if (name == GL_TEXTURE_IMMUTABLE_LEVELS)
        fact = texture->immutable_levels;
    else if (name == GL_TEXTURE_RESIDENT && ctx->api == API_COMPAT)
        fact = GL_TRUE;
    else {
        get_parameter(ctx, &texture->parameters, true, name, form, type, values);
        return;
    }
    state_convert(STATE_INT, &fact, 1, type, values);
}

static SamplerParameters *sampler_parameters(Context *ctx, GLuint name)
{
    Sampler *sampler = names_find(&ctx->shared->samplers, name);
    REQUIRE_OR(NULL, ctx, sampler, GL_INVALID_OPERATION, "%u is not a sampler", name);
    return &sampler->parameters;
}

void sampler_parameter_set(Context *ctx, GLuint sampler, GLenum name, ParameterForm form, GLenum type,
                           const void *values)
{
    SamplerParameters *owner = sampler_parameters(ctx, sampler);
    if (owner)
        set_parameter(ctx, NULL, owner, name, form, type, values);
}

void sampler_parameter_get(Context *ctx, GLuint sampler, GLenum name, ParameterForm form, GLenum type, void *values)
{
    const SamplerParameters *owner = sampler_parameters(ctx, sampler);
    if (owner)
        get_parameter(ctx, owner, false, name, form, type, values);
}
