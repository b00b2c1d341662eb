#include "gl/legacy/key.h"

#include "gl/texture/texture_object.h"

static void describe_lighting(const Context *ctx, VariantKey *key)
{
    const LightingState *lighting = &ctx->legacy.lighting;
    key->lighting = true;
    key->local_viewer = lighting->local_viewer;
    key->separate_specular = lighting->color_control == GL_SEPARATE_SPECULAR_COLOR;
    key->tracked_materials = tracked_materials(ctx);
    key->varying_materials = ctx->legacy.varying_materials;
    for (unsigned i = 0; i < GLSL_MAX_LIGHTS; i++) {
        if (!lighting->light_enabled[i])
            continue;
        const Light *light = &lighting->lights[i];
        bool local = light->position[3] != 0;
        bool fades = light->attenuation[0] != 1 || light->attenuation[1] != 0 || light->attenuation[2] != 0;
        key->lights[i] = LIGHT_ON | (local ? LIGHT_LOCAL : 0) | (local && fades ? LIGHT_FADES : 0) |
                         (light->spot_cutoff != 180 ? LIGHT_SPOT : 0);
    }
}

static CombinerKey combiner_key(const Combiner *combiner)
{
    CombinerKey key = {.function = combiner->function, .scale = (uint16_t)combiner->scale};
    int arguments = combiner->function == GL_REPLACE ? 1 : combiner->function == GL_INTERPOLATE ? 3 : 2;
    for (int i = 0; i < arguments; i++) {
        key.source[i] = combiner->source[i];
        key.operand[i] = combiner->operand[i];
    }
    return key;
}

/* GL 3.3 compatibility, tables 3.24 and 3.25. A mode of 0 leaves the colour as it is. */
static CombinerKey mode_as_combiner(GLenum mode, uint16_t operand)
{
    switch (mode) {
    case 0: return (CombinerKey){GL_REPLACE, {GL_PREVIOUS}, {operand}, 1};
    case GL_REPLACE: return (CombinerKey){GL_REPLACE, {GL_TEXTURE}, {operand}, 1};
    case GL_DECAL:
        return (CombinerKey){
            GL_INTERPOLATE, {GL_TEXTURE, GL_PREVIOUS, GL_TEXTURE}, {operand, operand, GL_SRC_ALPHA}, 1};
    case GL_BLEND:
        return (CombinerKey){GL_INTERPOLATE, {GL_CONSTANT, GL_PREVIOUS, GL_TEXTURE}, {operand, operand, operand}, 1};
    default: return (CombinerKey){mode, {GL_TEXTURE, GL_PREVIOUS}, {operand, operand}, 1};
    }
}

static void describe_environment(const TextureEnvironment *environment, GLenum base, UnitKey *unit)
{
    GLenum mode = environment->mode;
    if (mode == GL_COMBINE) {
        unit->rgb = combiner_key(&environment->rgb);
        unit->alpha = unit->rgb.function == GL_DOT3_RGBA ? unit->rgb : combiner_key(&environment->alpha);
        unit->alpha.scale = (uint16_t)environment->alpha.scale; /* which holds for a dot product too */
        return;
    }
    bool has_alpha = base == GL_ALPHA || base == GL_LUMINANCE_ALPHA || base == GL_INTENSITY || base == GL_RGBA;
    GLenum alpha_mode = mode == GL_REPLACE || base == GL_INTENSITY ? mode : GL_MODULATE;
    unit->rgb = mode_as_combiner(base == GL_ALPHA ? 0 : mode, GL_SRC_COLOR);
    unit->alpha = mode_as_combiner(has_alpha && mode != GL_DECAL ? alpha_mode : 0, GL_SRC_ALPHA);
}

/* An incomplete texture disables its unit. */
static void describe_texture(Context *ctx, unsigned index, VariantKey *key)
{
    UnitKey *unit = &key->units[index];
    static const uint8_t by_priority[] = {TEXTURE_CUBE, TEXTURE_3D, TEXTURE_RECTANGLE, TEXTURE_2D, TEXTURE_1D};
    const uint8_t *target = by_priority, *end = by_priority + COUNT(by_priority);
    while (target < end && !ctx->legacy.switches[index].target[*target])
        target++;
    TextureBinding binding = {0};
    if (target == end || texture_unit_binding(ctx, index, *target, SAMPLE_FLOAT, true, &binding))
        return;
    image_release(binding.image);
    Texture *texture = texture_on_unit(ctx, index, *target);
    GLenum base = texture_image(texture, 0, texture->completeness.base)->format->base;
    unit->samples = true;
    unit->target = *target;
    unit->shadow = binding.sampler.compares;
    key->unbounded_texels |= binding.format.encoding != ENCODING_UNORM && binding.format.encoding != ENCODING_SRGB;
    describe_environment(&ctx->legacy.units[index].environment,
                         base_format_aspects(base) == ASPECT_COLOR ? base : texture->parameters.depth_mode, unit);
}

/* A bit for each set of texture coordinates that the stages after the vertex shader may read. */
static unsigned coordinates_wanted(const Context *ctx, const VariantKey *key)
{
    if (key->makes_fragment)
        return 0;
    if (key->purpose == FOR_CAPTURE || !ctx->programs.executable)
        return UINT8_MAX;
    const GlslStage *stages = ctx->programs.executable->linked->stages;
    if (stages[STAGE_GEOMETRY].shader || !stages[STAGE_FRAGMENT].shader)
        return UINT8_MAX;
    const ShaderInfo *info = shader_info(stages[STAGE_FRAGMENT].shader);
    unsigned units = 0;
    for (unsigned i = 0; i < info->varying_count; i++)
        if (info->sprite_coordinate[i])
            units |= 1U << (info->sprite_coordinate[i] - 1) / 4;
    return units;
}

static void describe_units(Context *ctx, VariantKey *key)
{
    bool transforms = key->makes_vertex && key->purpose < FOR_RECTANGLES;
    unsigned wanted = coordinates_wanted(ctx, key);
    for (unsigned i = 0; i < FIXED_UNITS; i++) {
        static const UnitSwitches off;
        const UnitSwitches *switches = &ctx->legacy.switches[i];
        if (!(wanted >> i & 1) && memcmp(switches, &off, sizeof off) == 0)
            continue;
        UnitKey *unit = &key->units[i];
        memset(&key->units[key->unit_count], 0, (i + 1 - key->unit_count) * sizeof *unit);
        key->unit_count = i + 1;
        if (key->makes_fragment)
            describe_texture(ctx, i, key);
        unit->has_coordinates = unit->samples || wanted >> i & 1;
        for (unsigned j = 0; transforms && unit->has_coordinates && j < 4; j++)
            unit->generate[j] = switches->generate[j] ? ctx->legacy.units[i].generators[j].mode : 0;
    }
}

static void describe_fixed_function(Context *ctx, VariantKey *key)
{
    const LegacyState *legacy = &ctx->legacy;
    const Executable *program = ctx->programs.executable;
    bool is_lit = legacy->lighting.enabled && !(program && program->code);
    memset(key->lights, 0, offsetof(VariantKey, units) - offsetof(VariantKey, lights));
    if (key->makes_vertex && key->purpose < FOR_RECTANGLES) {
        const float *attenuation = legacy->point.attenuation;
        if (is_lit)
            describe_lighting(ctx, key);
        key->normalize = legacy->transform.normalize;
        key->rescale_normal = legacy->transform.rescale_normal && !key->normalize;
        key->attenuates_points = attenuation[0] != 1 || attenuation[1] != 0 || attenuation[2] != 0;
        key->fog_source = legacy->fog.enabled || !key->makes_fragment ? legacy->fog.source : 0;
    }
    if (key->makes_fragment) {
        key->color_sum = is_lit ? legacy->lighting.color_control == GL_SEPARATE_SPECULAR_COLOR : legacy->fog.color_sum;
        key->fog_mode = legacy->fog.enabled ? legacy->fog.mode : 0;
    }
    describe_units(ctx, key);
    key->size = offsetof(VariantKey, units) + key->unit_count * sizeof(UnitKey);
}

void key_derive(Context *ctx, VariantKey *key)
{
    const LegacyState *legacy = &ctx->legacy;
    const Executable *program = ctx->programs.executable;
    bool has_vertex = program && program->code, in_window = legacy->purpose >= FOR_RECTANGLES;
    memset(key, 0, offsetof(VariantKey, lights));
    key->size = offsetof(VariantKey, lights);
    key->purpose =
        legacy->purpose == FOR_PRIMITIVES && legacy->render.mode != GL_RENDER ? FOR_CAPTURE : legacy->purpose;
    key->makes_vertex = !has_vertex || in_window;
    key->makes_fragment = key->purpose != FOR_CAPTURE && !(program && program->linked->stages[STAGE_FRAGMENT].shader);
    for (unsigned i = 0; !in_window && i < MAX_CLIP_DISTANCES; i++)
        key->clip_planes |= ctx->view.clip_distance[i] << i;
    if (legacy->purpose == FOR_PRIMITIVES) {
        const GLenum *modes = ctx->primitive.polygon_mode;
        key->two_sided =
            has_vertex ? legacy->program_two_sided : legacy->lighting.enabled && legacy->lighting.two_sided;
        key->edge_flag = modes[FACE_FRONT] != GL_FILL || modes[FACE_BACK] != GL_FILL;
    }
    if (key->makes_vertex || key->makes_fragment)
        describe_fixed_function(ctx, key);
}
