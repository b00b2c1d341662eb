/* Texture environments, generated coordinates and the switches of each unit (GL 3.3 compatibility, 2.12.3 and 3.9.16).
 */
#include "gl/legacy/legacy.h"

void texturing_init(Context *ctx)
{
    FixedUnit unit = {.environment.mode = GL_MODULATE};
    unit.environment.rgb = unit.environment.alpha =
        (Combiner){GL_MODULATE, {GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT}, {GL_SRC_ALPHA, GL_SRC_ALPHA, GL_SRC_ALPHA}, 1};
    unit.environment.rgb.operand[0] = unit.environment.rgb.operand[1] = GL_SRC_COLOR;
    for (int i = 0; i < 4; i++) {
        Vec4 plane = {i == 0, i == 1, 0, 0};
        unit.generators[i] = (CoordinateGenerator){GL_EYE_LINEAR, plane, plane};
    }
    for (int i = 0; i < FIXED_UNITS; i++)
        ctx->legacy.units[i] = unit;
    ctx->legacy.spare_unit = unit;
}

static bool is_scale(float value)
{
    return value == 1 || value == 2 || value == 4;
}

static bool is_boolean(float value)
{
    return value == GL_TRUE || value == GL_FALSE;
}

static const GLenum sources[] = {GL_TEXTURE,
                                 GL_CONSTANT,
                                 GL_PRIMARY_COLOR,
                                 GL_PREVIOUS,
                                 GL_TEXTURE0,
                                 GL_TEXTURE1,
                                 GL_TEXTURE2,
                                 GL_TEXTURE3,
                                 GL_TEXTURE4,
                                 GL_TEXTURE5,
                                 GL_TEXTURE6,
                                 GL_TEXTURE7,
                                 0};
static const GLenum operands[] = {GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, 0};
static const GLenum functions[] = {GL_DOT3_RGB,    GL_DOT3_RGBA, GL_REPLACE, GL_MODULATE, GL_ADD, GL_ADD_SIGNED,
                                   GL_INTERPOLATE, GL_SUBTRACT,  0};
enum { FOR_COLOR_ONLY = 2 }; /* of the operands and functions */

#define CHOICE(field, list) PARAMETER(STATE_ENUM, 1, TextureEnvironment, field), DIRTY_VARIANT, .choices = (list)
#define SCALE(field) PARAMETER(STATE_FLOAT, 1, TextureEnvironment, field), DIRTY_VARIANT, .allows = is_scale

static const Parameter environment_parameters[] = {
    {GL_TEXTURE_ENV_MODE, PARAMETER(STATE_ENUM, 1, TextureEnvironment, mode), .dirty = DIRTY_VARIANT,
     CHOICES(GL_MODULATE, GL_REPLACE, GL_DECAL, GL_BLEND, GL_ADD, GL_COMBINE)},
    {GL_TEXTURE_ENV_COLOR, PARAMETER(STATE_UNIT, 4, TextureEnvironment, color), .dirty = DIRTY_EFFECTS},
    {GL_COMBINE_RGB, CHOICE(rgb.function, functions)},
    {GL_COMBINE_ALPHA, CHOICE(alpha.function, functions + FOR_COLOR_ONLY)},
    {GL_SRC0_RGB, CHOICE(rgb.source[0], sources)},
    {GL_SRC1_RGB, CHOICE(rgb.source[1], sources)},
    {GL_SRC2_RGB, CHOICE(rgb.source[2], sources)},
    {GL_SRC0_ALPHA, CHOICE(alpha.source[0], sources)},
    {GL_SRC1_ALPHA, CHOICE(alpha.source[1], sources)},
    {GL_SRC2_ALPHA, CHOICE(alpha.source[2], sources)},
    {GL_OPERAND0_RGB, CHOICE(rgb.operand[0], operands)},
    {GL_OPERAND1_RGB, CHOICE(rgb.operand[1], operands)},
    {GL_OPERAND2_RGB, CHOICE(rgb.operand[2], operands)},
    {GL_OPERAND0_ALPHA, CHOICE(alpha.operand[0], operands + FOR_COLOR_ONLY)},
    {GL_OPERAND1_ALPHA, CHOICE(alpha.operand[1], operands + FOR_COLOR_ONLY)},
    {GL_OPERAND2_ALPHA, CHOICE(alpha.operand[2], operands + FOR_COLOR_ONLY)},
    {GL_RGB_SCALE, SCALE(rgb.scale)},
    {GL_ALPHA_SCALE, SCALE(alpha.scale)},
    {0},
};

static const Parameter filter_parameters[] = {
    {GL_TEXTURE_LOD_BIAS, PARAMETER(STATE_FLOAT, 1, TextureUnit, lod_bias), .dirty = DIRTY_TEXTURES},
    {0},
};

static const Parameter sprite_parameters[] = {
    {GL_COORD_REPLACE, STATE_BOOL, 1, .dirty = DIRTY_FRAGMENT, .allows = is_boolean},
    {0},
};

/* The owner of a target's parameters, or NULL after an error. */
static void *find_environment(Context *ctx, GLenum target, const Parameter **parameters)
{
    LegacyState *legacy = &ctx->legacy;
    GLuint unit = ctx->textures.active;
    switch (target) {
    case GL_TEXTURE_ENV:
        *parameters = environment_parameters;
        return unit < FIXED_UNITS ? &legacy->units[unit].environment : &legacy->spare_unit.environment;
    case GL_TEXTURE_FILTER_CONTROL: *parameters = filter_parameters; return &ctx->textures.units[unit];
    case GL_POINT_SPRITE:
        REQUIRE_FIXED_UNIT_OR(NULL, ctx);
        *parameters = sprite_parameters;
        return &legacy->point.replaces_coordinates[unit];
    default: context_error(ctx, GL_INVALID_ENUM, "%s is not a texture environment", enum_name(target)); return NULL;
    }
}

void environment_set(Context *ctx, GLenum target, GLenum name, Given given)
{
    const Parameter *parameters = NULL;
    void *owner = find_environment(ctx, target, &parameters);
    if (owner)
        parameter_set(ctx, parameters, owner, name, given);
}

void environment_get(Context *ctx, GLenum target, GLenum name, GLenum type, void *values)
{
    const Parameter *parameters = NULL;
    const void *owner = find_environment(ctx, target, &parameters);
    if (owner && target == GL_TEXTURE_ENV && name == GL_TEXTURE_ENV_COLOR)
        framebuffer_return_color(ctx, &((const TextureEnvironment *)owner)->color, 4, type, values);
    else if (owner)
        parameter_get(ctx, parameters, owner, name, type, values);
}

static const Parameter generator_parameters[] = {
    {GL_TEXTURE_GEN_MODE, PARAMETER(STATE_ENUM, 1, CoordinateGenerator, mode), .dirty = DIRTY_VARIANT,
     CHOICES(GL_EYE_LINEAR, GL_OBJECT_LINEAR, GL_SPHERE_MAP, GL_REFLECTION_MAP, GL_NORMAL_MAP)},
    {GL_OBJECT_PLANE, PARAMETER(STATE_FLOAT, 4, CoordinateGenerator, object_plane), .dirty = DIRTY_EFFECTS},
    {GL_EYE_PLANE, PARAMETER(STATE_FLOAT, 4, CoordinateGenerator, eye_plane), .dirty = DIRTY_EFFECTS},
    {0},
};

static CoordinateGenerator *find_generator(Context *ctx, GLenum coordinate)
{
    REQUIRE_FIXED_UNIT_OR(NULL, ctx);
    REQUIRE_OR(NULL, ctx, coordinate >= GL_S && coordinate <= GL_Q, GL_INVALID_ENUM, "%s is not a texture coordinate",
               enum_name(coordinate));
    return &ctx->legacy.units[ctx->textures.active].generators[coordinate - GL_S];
}

void generator_set(Context *ctx, GLenum coordinate, GLenum name, Given given)
{
    CoordinateGenerator *generator = find_generator(ctx, coordinate);
    if (!generator)
        return;
    CoordinateGenerator changed = *generator;
    if (!parameter_set(ctx, generator_parameters, &changed, name, given))
        return;
    bool is_linear = changed.mode == GL_EYE_LINEAR || changed.mode == GL_OBJECT_LINEAR;
    REQUIRE(ctx, is_linear || coordinate <= (changed.mode == GL_SPHERE_MAP ? GL_T : GL_R), GL_INVALID_ENUM,
            "%s does not generate %s", enum_name(changed.mode), enum_name(coordinate));
    if (name == GL_EYE_PLANE) {
        changed.eye_plane = plane_in_eye_space(ctx, changed.eye_plane);
        ctx->dirty |= DIRTY_EFFECTS;
    }
    *generator = changed;
}

void generator_get(Context *ctx, GLenum coordinate, GLenum name, GLenum type, void *values)
{
    const CoordinateGenerator *generator = find_generator(ctx, coordinate);
    if (generator)
        parameter_get(ctx, generator_parameters, generator, name, type, values);
}

/* On the units that only shaders have, these are off and stay so. */
static void *locate_switch(Context *ctx, GLenum name, GLuint index, StateValues *scratch)
{
    (void)index;
    scratch->bools[0] = false;
    if (ctx->textures.active >= FIXED_UNITS)
        return scratch->bools;
    UnitSwitches *switches = &ctx->legacy.switches[ctx->textures.active];
    switch (name) {
    case GL_TEXTURE_1D: return &switches->target[TEXTURE_1D];
    case GL_TEXTURE_2D: return &switches->target[TEXTURE_2D];
    case GL_TEXTURE_3D: return &switches->target[TEXTURE_3D];
    case GL_TEXTURE_CUBE_MAP: return &switches->target[TEXTURE_CUBE];
    case GL_TEXTURE_RECTANGLE: return &switches->target[TEXTURE_RECTANGLE];
    default: return &switches->generate[name - GL_TEXTURE_GEN_S];
    }
}

static void set_switch(Context *ctx, GLenum name, bool on)
{
    if (on)
        REQUIRE_FIXED_UNIT_OR(, ctx);
    StateValues scratch;
    state_update(ctx, locate_switch(ctx, name, 0, &scratch), &on, sizeof on, DIRTY_VARIANT);
}

#define UNIT_SWITCH LEGACY_LOCATED(STATE_SWITCH, 1, locate_switch), .set = set_switch

static const StateRow rows[] = {
    {GL_TEXTURE_1D, UNIT_SWITCH},
    {GL_TEXTURE_2D, UNIT_SWITCH},
    {GL_TEXTURE_3D, UNIT_SWITCH},
    {GL_TEXTURE_CUBE_MAP, UNIT_SWITCH},
    {GL_TEXTURE_RECTANGLE, UNIT_SWITCH},
    {GL_TEXTURE_GEN_S, UNIT_SWITCH},
    {GL_TEXTURE_GEN_T, UNIT_SWITCH},
    {GL_TEXTURE_GEN_R, UNIT_SWITCH},
    {GL_TEXTURE_GEN_Q, UNIT_SWITCH},
    {GL_MAX_TEXTURE_UNITS, CONSTANT(API_COMPAT, FIXED_UNITS)},
    {GL_MAX_TEXTURE_COORDS, CONSTANT(API_COMPAT, FIXED_UNITS)},
};

STATE_TABLE(texturing_state_table, rows);
