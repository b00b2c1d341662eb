/* Lights and materials (GL 3.3 compatibility, 2.13). The sums themselves are in vertex_source.c. */
#include "gl/legacy/vertex.h"

static const Vec4 black = {0, 0, 0, 1}, white = {1, 1, 1, 1}, dim = {0.2F, 0.2F, 0.2F, 1};

void lighting_init(Context *ctx)
{
    LightingState *lighting = &ctx->legacy.lighting;
    *lighting = (LightingState){.color_control = GL_SINGLE_COLOR,
                                .shade_model = GL_SMOOTH,
                                .ambient = dim,
                                .color_indexes = {{0, 1, 1}, {0, 1, 1}}};
    for (unsigned i = 0; i < GLSL_MAX_LIGHTS; i++)
        lighting->lights[i] =
            (Light){black, i ? black : white, i ? black : white, {0, 0, 1, 0}, {0, 0, -1, 0}, 0, 180, {1, 0, 0}};
    const Vec4 material[MATERIAL_BACK] = {black, dim, {0.8F, 0.8F, 0.8F, 1}, black, black};
    for (unsigned i = 0; i < MATERIAL_PARTS; i++)
        lighting->material[i] = material[i % MATERIAL_BACK];
    gl_color_material(ctx, GL_FRONT_AND_BACK, GL_AMBIENT_AND_DIFFUSE);
}

static bool is_exponent(float value)
{
    return value >= 0 && value <= 128;
}

static bool is_cutoff(float value)
{
    return (value >= 0 && value <= 90) || value == 180;
}

#define LIGHT_COLOR(field) PARAMETER(STATE_UNIT, 4, Light, field), .dirty = DIRTY_LIGHTS
#define LIGHT_SHAPE(number, field) PARAMETER(STATE_FLOAT, number, Light, field), .dirty = DIRTY_LIGHTS | DIRTY_VARIANT

static const Parameter light_parameters[] = {
    {GL_POSITION, LIGHT_SHAPE(4, position)},
    {GL_AMBIENT, LIGHT_COLOR(ambient)},
    {GL_DIFFUSE, LIGHT_COLOR(diffuse)},
    {GL_SPECULAR, LIGHT_COLOR(specular)},
    {GL_SPOT_DIRECTION, LIGHT_SHAPE(3, spot_direction)},
    {GL_SPOT_EXPONENT, LIGHT_SHAPE(1, spot_exponent), .allows = is_exponent},
    {GL_SPOT_CUTOFF, LIGHT_SHAPE(1, spot_cutoff), .allows = is_cutoff},
    {GL_CONSTANT_ATTENUATION, LIGHT_SHAPE(1, attenuation[0]), .allows = is_not_negative},
    {GL_LINEAR_ATTENUATION, LIGHT_SHAPE(1, attenuation[1]), .allows = is_not_negative},
    {GL_QUADRATIC_ATTENUATION, LIGHT_SHAPE(1, attenuation[2]), .allows = is_not_negative},
    {0},
};

static Light *find_light(Context *ctx, GLenum light)
{
    REQUIRE_OR(NULL, ctx, light - GL_LIGHT0 < GLSL_MAX_LIGHTS, GL_INVALID_ENUM, "%s is not a light", enum_name(light));
    return &ctx->legacy.lighting.lights[light - GL_LIGHT0];
}

void light_set(Context *ctx, GLenum light, GLenum name, Given given)
{
    Light *found = find_light(ctx, light);
    if (!found || !parameter_set(ctx, light_parameters, found, name, given) ||
        (name != GL_POSITION && name != GL_SPOT_DIRECTION))
        return;
    Vec4 *vector = name == GL_POSITION ? &found->position : &found->spot_direction;
    *vector = matrix_apply(top_matrix(ctx, STACK_MODELVIEW), *vector);
    found->spot_direction[3] = 0;
    ctx->dirty |= DIRTY_LIGHTS | DIRTY_VARIANT;
}

void light_get(Context *ctx, GLenum light, GLenum name, GLenum type, void *values)
{
    const Light *found = find_light(ctx, light);
    if (found)
        parameter_get(ctx, light_parameters, found, name, type, values);
}

static const Parameter model_parameters[] = {
    {GL_LIGHT_MODEL_AMBIENT, PARAMETER(STATE_UNIT, 4, LightingState, ambient), .dirty = DIRTY_LIGHTS},
    {GL_LIGHT_MODEL_LOCAL_VIEWER, PARAMETER(STATE_BOOL, 1, LightingState, local_viewer), .dirty = DIRTY_VARIANT},
    {GL_LIGHT_MODEL_TWO_SIDE, PARAMETER(STATE_BOOL, 1, LightingState, two_sided), .dirty = DIRTY_VARIANT},
    {GL_LIGHT_MODEL_COLOR_CONTROL, PARAMETER(STATE_ENUM, 1, LightingState, color_control), .dirty = DIRTY_VARIANT,
     CHOICES(GL_SINGLE_COLOR, GL_SEPARATE_SPECULAR_COLOR)},
    {0},
};

void light_model_set(Context *ctx, GLenum name, Given given)
{
    parameter_set(ctx, model_parameters, &ctx->legacy.lighting, name, given);
}

void gl_shade_model(Context *ctx, GLenum mode)
{
    REQUIRE(ctx, mode == GL_FLAT || mode == GL_SMOOTH, GL_INVALID_ENUM, "%s is not a shade model", enum_name(mode));
    STATE_SET(ctx, ctx->legacy.lighting.shade_model, mode, DIRTY_FRAGMENT);
}

/* A bit for each MaterialPart that is named, or 0 after an error. */
static uint32_t require_parts(Context *ctx, GLenum face, GLenum name)
{
    unsigned faces = require_faces(ctx, face), parts = 0;
    switch (name) {
    case GL_EMISSION: parts = 1 << MATERIAL_EMISSION; break;
    case GL_AMBIENT: parts = 1 << MATERIAL_AMBIENT; break;
    case GL_DIFFUSE: parts = 1 << MATERIAL_DIFFUSE; break;
    case GL_AMBIENT_AND_DIFFUSE: parts = 1 << MATERIAL_AMBIENT | 1 << MATERIAL_DIFFUSE; break;
    case GL_SPECULAR: parts = 1 << MATERIAL_SPECULAR; break;
    case GL_SHININESS: parts = 1 << MATERIAL_SHININESS; break;
    default: context_error(ctx, GL_INVALID_ENUM, "%s is not a part of a material", enum_name(name));
    }
    return (faces >> FACE_FRONT & 1 ? parts : 0) | (faces >> FACE_BACK & 1 ? parts << MATERIAL_BACK : 0);
}

void material_set(Context *ctx, GLenum face, GLenum name, Given given)
{
    REQUIRE_POINTER(ctx, given.values);
    Vec4 value = given_vector(ctx, given, parameter_count(name), parameter_count(name) == 4);
    if (name == GL_COLOR_INDEXES) {
        FOR_EACH_BIT (side, require_faces(ctx, face))
            memcpy(ctx->legacy.lighting.color_indexes[side], &value, sizeof(float[3]));
        return;
    }
    REQUIRE(ctx, name != GL_SHININESS || is_exponent(value[0]), GL_INVALID_VALUE, "shininess is from 0 to 128");
    FOR_EACH_BIT (part, require_parts(ctx, face, name))
        vertex_command(ctx, INPUT_MATERIAL + part, value, GL_FLOAT);
}

void material_track(Context *ctx)
{
    Vec4 color = current_value(ctx, ATTRIBUTE_COLOR);
    FOR_EACH_BIT (part, tracked_materials(ctx))
        state_update(ctx, &ctx->legacy.lighting.material[part], &color, sizeof color, DIRTY_MATERIAL);
}

void material_get(Context *ctx, GLenum face, GLenum name, GLenum type, void *values)
{
    const LightingState *lighting = &ctx->legacy.lighting;
    REQUIRE(ctx, (face == GL_FRONT || face == GL_BACK) && name != GL_AMBIENT_AND_DIFFUSE, GL_INVALID_ENUM,
            "one part of one face must be named");
    material_track(ctx);
    unsigned count = parameter_count(name);
    if (name == GL_COLOR_INDEXES) {
        state_convert(STATE_FLOAT, lighting->color_indexes[face == GL_BACK], count, type, values);
        return;
    }
    FOR_EACH_BIT (part, require_parts(ctx, face, name))
        state_convert(count == 4 ? STATE_UNIT : STATE_FLOAT, &lighting->material[part], count, type, values);
}

void gl_color_material(Context *ctx, GLenum face, GLenum mode)
{
    LightingState *lighting = &ctx->legacy.lighting;
    REQUIRE(ctx, mode != GL_SHININESS, GL_INVALID_ENUM, "GL_SHININESS is not a colour");
    uint32_t parts = require_parts(ctx, face, mode);
    if (!parts)
        return;
    material_track(ctx);
    lighting->color_material_face = face;
    lighting->color_material_mode = mode;
    STATE_SET(ctx, lighting->tracked, parts, DIRTY_VARIANT);
}

/* When tracking stops, the material keeps the last colour. */
static void set_color_material(Context *ctx, GLenum name, bool on)
{
    (void)name;
    material_track(ctx);
    STATE_SET(ctx, ctx->legacy.lighting.color_material, on, DIRTY_VARIANT);
}

#define LIGHT_SWITCH(i) LEGACY_SWITCH(lighting.light_enabled[i], 0, DIRTY_VARIANT)

static const StateRow rows[] = {
    {GL_LIGHTING, LEGACY_SWITCH(lighting.enabled, 0, DIRTY_VARIANT)},
    {GL_LIGHT0, LIGHT_SWITCH(0)},
    {GL_LIGHT1, LIGHT_SWITCH(1)},
    {GL_LIGHT2, LIGHT_SWITCH(2)},
    {GL_LIGHT3, LIGHT_SWITCH(3)},
    {GL_LIGHT4, LIGHT_SWITCH(4)},
    {GL_LIGHT5, LIGHT_SWITCH(5)},
    {GL_LIGHT6, LIGHT_SWITCH(6)},
    {GL_LIGHT7, LIGHT_SWITCH(7)},
    {GL_COLOR_MATERIAL, LEGACY_SWITCH(lighting.color_material, 0, DIRTY_VARIANT), .set = set_color_material},
    {GL_COLOR_MATERIAL_FACE, LEGACY(STATE_ENUM, 1, lighting.color_material_face)},
    {GL_COLOR_MATERIAL_PARAMETER, LEGACY(STATE_ENUM, 1, lighting.color_material_mode)},
    {GL_LIGHT_MODEL_AMBIENT, LEGACY(STATE_UNIT, 4, lighting.ambient)},
    {GL_LIGHT_MODEL_LOCAL_VIEWER, LEGACY(STATE_BOOL, 1, lighting.local_viewer)},
    {GL_LIGHT_MODEL_TWO_SIDE, LEGACY(STATE_BOOL, 1, lighting.two_sided)},
    {GL_LIGHT_MODEL_COLOR_CONTROL, LEGACY(STATE_ENUM, 1, lighting.color_control)},
    {GL_SHADE_MODEL, LEGACY(STATE_ENUM, 1, lighting.shade_model)},
    {GL_VERTEX_PROGRAM_TWO_SIDE, LEGACY_SWITCH(program_two_sided, 0, DIRTY_VARIANT)},
    {GL_MAX_LIGHTS, CONSTANT(API_COMPAT, GLSL_MAX_LIGHTS)},
};

STATE_TABLE(lighting_state_table, rows);
