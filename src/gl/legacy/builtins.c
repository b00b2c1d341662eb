/* The uniforms that hold GL's state (GLSL 1.20 section 7.5). Each is a row, and is refreshed only when it is stale. */
#include <float.h>
#include <stdlib.h>

#include "gl/legacy/variant.h"

typedef struct BuiltinRow BuiltinRow;

/* `index` is that of the light, unit or plane. */
typedef void Fill(const Context *ctx, const BuiltinRow *row, unsigned index, float *words);

struct BuiltinRow {
    const char *name; /* without its prefix and subscript */
    uint16_t dirty;
    Fill *fill;
    uint32_t offset, stride, count; /* where in the context `copy` finds the words; the others say what they use */
};

static const float *stored(const Context *ctx, const BuiltinRow *row, unsigned index)
{
    return (const float *)((const char *)ctx + row->offset + (size_t)index * row->stride);
}

static void copy(const Context *ctx, const BuiltinRow *row, unsigned index, float *words)
{
    if (row->count == 4)
        *(Vec4 *)words = *(const Vec4 *)stored(ctx, row, index);
    else
        memcpy(words, stored(ctx, row, index), row->count * sizeof(float));
}

static bool clamps_fragments(const Context *ctx)
{
    return clamp_applies(ctx->color.clamp_fragment, &ctx->plan.state.target);
}

static void fragment_color(const Context *ctx, const BuiltinRow *row, unsigned index, float *words)
{
    Vec4 color = *(const Vec4 *)stored(ctx, row, index);
    *(Vec4 *)words = clamps_fragments(ctx) ? vector_clamp_unit(color) : color;
}

static void color_range(const Context *ctx, const BuiltinRow *row, unsigned index, float *words)
{
    (void)row, (void)index;
    words[0] = clamps_fragments(ctx) ? 0 : -FLT_MAX;
    words[1] = clamps_fragments(ctx) ? 1 : FLT_MAX;
}

static void unit_number(const Context *ctx, const BuiltinRow *row, unsigned index, float *words)
{
    (void)ctx, (void)row;
    memcpy(words, &index, sizeof index);
}

enum { BOTH_STACKS = STACK_COUNT, INVERSE = 1, TRANSPOSE = 2 };

/* The offset is a stack, and the count says what is done to its top. */
static void matrix(const Context *ctx, const BuiltinRow *row, unsigned index, float *words)
{
    Matrix value = row->offset == BOTH_STACKS
                       ? matrix_product(top_matrix(ctx, STACK_PROJECTION), top_matrix(ctx, STACK_MODELVIEW))
                       : *top_matrix(ctx, row->offset + index);
    if (row->count & INVERSE)
        value = matrix_inverse(&value);
    if (row->count & TRANSPOSE)
        value = matrix_transpose(&value);
    memcpy(words, &value, sizeof value);
}

static void normal_matrix(const Context *ctx, const BuiltinRow *row, unsigned index, float *words)
{
    (void)row, (void)index;
    Matrix value = matrix_for_normals(top_matrix(ctx, STACK_MODELVIEW));
    for (size_t i = 0; i < 3; i++)
        memcpy(words + 3 * i, &value.column[i], sizeof(float[3]));
}

static void normal_scale(const Context *ctx, const BuiltinRow *row, unsigned index, float *words)
{
    (void)row, (void)index;
    *words = 1 / vector_length(matrix_for_normals(top_matrix(ctx, STACK_MODELVIEW)).column[2]);
}

static void half_vector(const Context *ctx, const BuiltinRow *row, unsigned index, float *words)
{
    (void)row;
    Vec4 toward = vector_normalize(ctx->legacy.lighting.lights[index].position);
    *(Vec4 *)words = vector_normalize(toward + (Vec4){0, 0, 1, 0}) + (Vec4){0, 0, 0, 1};
}

static void cosine(const Context *ctx, const BuiltinRow *row, unsigned index, float *words)
{
    *words = (float)cosine_of_degrees(*stored(ctx, row, index));
}

/* In these two, the count is a MaterialPart. */
static void light_product(const Context *ctx, const BuiltinRow *row, unsigned index, float *words)
{
    Vec4 material = ctx->legacy.lighting.material[row->count];
    *(Vec4 *)words = *(const Vec4 *)stored(ctx, row, index) * material;
    words[3] = material[3];
}

static void scene_color(const Context *ctx, const BuiltinRow *row, unsigned index, float *words)
{
    (void)index;
    const Vec4 *material = ctx->legacy.lighting.material + row->count;
    *(Vec4 *)words = material[MATERIAL_EMISSION] + material[MATERIAL_AMBIENT] * ctx->legacy.lighting.ambient;
    words[3] = material[MATERIAL_DIFFUSE][3];
}

static void fog_scale(const Context *ctx, const BuiltinRow *row, unsigned index, float *words)
{
    (void)row, (void)index;
    const FogState *fog = &ctx->legacy.fog;
    *words = 1 / (fog->end - fog->start);
}

enum {
    LIT = DIRTY_LIGHTS | DIRTY_MATERIAL,
    CLAMPED = DIRTY_EFFECTS | DIRTY_FRAGMENT | DIRTY_TARGET,
};

#define OF_LIGHT(field) AT(legacy.lighting.lights[0].field), sizeof(Light)
#define OF_UNIT(field) AT(legacy.units[0].field), sizeof(FixedUnit)

/* clang-format off */
#define MATRICES(name, stack)                                                                     \
    {name, DIRTY_MATRICES, matrix, stack, 0, 0},                                                  \
    {name "Inverse", DIRTY_MATRICES, matrix, stack, 0, INVERSE},                                  \
    {name "Transpose", DIRTY_MATRICES, matrix, stack, 0, TRANSPOSE},                              \
    {name "InverseTranspose", DIRTY_MATRICES, matrix, stack, 0, INVERSE | TRANSPOSE}
#define MATERIAL(name, part, count) {name, DIRTY_MATERIAL, copy, AT(legacy.lighting.material[part]), 0, count}
#define FACE(name, first)                                                                         \
    MATERIAL(name "Material.emission", (first) + MATERIAL_EMISSION, 4),                           \
    MATERIAL(name "Material.ambient", (first) + MATERIAL_AMBIENT, 4),                             \
    MATERIAL(name "Material.diffuse", (first) + MATERIAL_DIFFUSE, 4),                             \
    MATERIAL(name "Material.specular", (first) + MATERIAL_SPECULAR, 4),                           \
    MATERIAL(name "Material.shininess", (first) + MATERIAL_SHININESS, 1),                         \
    {name "LightModelProduct.sceneColor", LIT, scene_color, 0, 0, first},                         \
    {name "LightProduct.ambient", LIT, light_product, OF_LIGHT(ambient), (first) + MATERIAL_AMBIENT}, \
    {name "LightProduct.diffuse", LIT, light_product, OF_LIGHT(diffuse), (first) + MATERIAL_DIFFUSE}, \
    {name "LightProduct.specular", LIT, light_product, OF_LIGHT(specular), (first) + MATERIAL_SPECULAR}
#define PLANES(name, i)                                                                           \
    {"EyePlane" name, DIRTY_EFFECTS, copy, OF_UNIT(generators[i].eye_plane), 4},                  \
    {"ObjectPlane" name, DIRTY_EFFECTS, copy, OF_UNIT(generators[i].object_plane), 4}
/* clang-format on */

static const BuiltinRow rows[] = {
    MATRICES("ModelViewProjectionMatrix", BOTH_STACKS),
    MATRICES("ModelViewMatrix", STACK_MODELVIEW),
    MATRICES("ProjectionMatrix", STACK_PROJECTION),
    MATRICES("TextureMatrix", STACK_TEXTURE),
    {"NormalMatrix", DIRTY_MATRICES, .fill = normal_matrix},
    {"NormalScale", DIRTY_MATRICES, .fill = normal_scale},
    {"ClipPlane", DIRTY_EFFECTS, copy, AT(legacy.transform.clip_planes), sizeof(Vec4), 4},
    FACE("Front", 0),
    FACE("Back", MATERIAL_BACK),
    {"LightModel.ambient", DIRTY_LIGHTS, copy, AT(legacy.lighting.ambient), 0, 4},
    {"LightSource.ambient", DIRTY_LIGHTS, copy, OF_LIGHT(ambient), 4},
    {"LightSource.diffuse", DIRTY_LIGHTS, copy, OF_LIGHT(diffuse), 4},
    {"LightSource.specular", DIRTY_LIGHTS, copy, OF_LIGHT(specular), 4},
    {"LightSource.position", DIRTY_LIGHTS, copy, OF_LIGHT(position), 4},
    {"LightSource.halfVector", DIRTY_LIGHTS, .fill = half_vector},
    {"LightSource.spotDirection", DIRTY_LIGHTS, copy, OF_LIGHT(spot_direction), 3},
    {"LightSource.spotExponent", DIRTY_LIGHTS, copy, OF_LIGHT(spot_exponent), 1},
    {"LightSource.spotCutoff", DIRTY_LIGHTS, copy, OF_LIGHT(spot_cutoff), 1},
    {"LightSource.spotCosCutoff", DIRTY_LIGHTS, cosine, OF_LIGHT(spot_cutoff), 1},
    {"LightSource.constantAttenuation", DIRTY_LIGHTS, copy, OF_LIGHT(attenuation[0]), 1},
    {"LightSource.linearAttenuation", DIRTY_LIGHTS, copy, OF_LIGHT(attenuation[1]), 1},
    {"LightSource.quadraticAttenuation", DIRTY_LIGHTS, copy, OF_LIGHT(attenuation[2]), 1},
    PLANES("S", 0),
    PLANES("T", 1),
    PLANES("R", 2),
    PLANES("Q", 3),
    {"TextureEnvColor", CLAMPED, fragment_color, OF_UNIT(environment.color), 4},
    {"Fog.color", CLAMPED, fragment_color, AT(legacy.fog.color), 0, 4},
    {"Fog.density", DIRTY_EFFECTS, copy, AT(legacy.fog.density), 0, 1},
    {"Fog.start", DIRTY_EFFECTS, copy, AT(legacy.fog.start), 0, 1},
    {"Fog.end", DIRTY_EFFECTS, copy, AT(legacy.fog.end), 0, 1},
    {"Fog.scale", DIRTY_EFFECTS, .fill = fog_scale},
    {"Point.size", DIRTY_RASTER, copy, AT(primitive.point_size), 0, 1},
    {"Point.sizeMin", DIRTY_RASTER, copy, AT(legacy.point.min_size), 0, 1},
    {"Point.sizeMax", DIRTY_RASTER, copy, AT(legacy.point.max_size), 0, 1},
    {"Point.fadeThresholdSize", DIRTY_RASTER, copy, AT(primitive.point_fade_size), 0, 1},
    {"Point.distanceConstantAttenuation", DIRTY_RASTER, copy, AT(legacy.point.attenuation[0]), 0, 1},
    {"Point.distanceLinearAttenuation", DIRTY_RASTER, copy, AT(legacy.point.attenuation[1]), 0, 1},
    {"Point.distanceQuadraticAttenuation", DIRTY_RASTER, copy, AT(legacy.point.attenuation[2]), 0, 1},
    /* Only generated shaders have these. */
    {"ColorRange", CLAMPED, .fill = color_range},
    {"Unit", 0, .fill = unit_number},
};

/* The row for a name such as "gl_LightSource[2].position" or "clipspace_LightSource2.position", or NULL. */
static const BuiltinRow *find_row(const char *name, unsigned *index)
{
    const char *prefix_end = strchr(name, '_'), *stem = prefix_end ? prefix_end + 1 : "";
    const char *rest = stem + strcspn(stem, "[.0123456789");
    const char *field = rest + strcspn(rest, ".");
    size_t length = rest - stem;
    *index = strtoul(rest + (*rest == '['), NULL, 10);
    for (const BuiltinRow *row = rows; row < rows + COUNT(rows); row++)
        if (strncmp(row->name, stem, length) == 0 && strcmp(row->name + length, field) == 0)
            return row;
    return NULL;
}

static bool is_ours(const GlslUniform *uniform, const Executable *program)
{
    return uniform->built_in || !program ||
           !executable_find_uniform(program, (ElementName){uniform->name, strlen(uniform->name), 0});
}

bool builtins_find(Variant *variant, const Executable *program)
{
    const GlslProgram *linked = variant->executable->linked;
    const GlslUniform *end = linked->uniforms + linked->uniform_count;
    size_t most = 1;
    for (const GlslUniform *uniform = linked->uniforms; uniform < end; uniform++)
        most += is_ours(uniform, program) ? uniform->size : 0;
    variant->builtins = calloc(most, sizeof(Builtin));
    for (const GlslUniform *uniform = linked->uniforms; variant->builtins && uniform < end; uniform++) {
        unsigned index = 0;
        const BuiltinRow *row = is_ours(uniform, program) ? find_row(uniform->name, &index) : NULL;
        for (uint32_t i = 0; row && i < uniform->size; i++) {
            Builtin builtin = {row, uniform->offset + i * uniform->array_stride, row->dirty | DIRTY_PROGRAM, index + i};
            if (row->fill == unit_number) /* now, as textures are planned first */
                unit_number(NULL, row, index, (float *)(variant->executable->store + builtin.offset));
            else
                variant->builtins[variant->builtin_count++] = builtin;
        }
    }
    return variant->builtins;
}

bool variant_plan_builtins(Context *ctx, DrawPlan *plan)
{
    const Variant *variant = ctx->legacy.variant;
    if (!variant->builtin_count)
        return true;
    if (ctx->programs.executable)
        material_track(ctx);
    unsigned dirty = ctx->dirty;
    for (const Builtin *builtin = variant->builtins; builtin < variant->builtins + variant->builtin_count; builtin++) {
        if (builtin->dirty & dirty) {
            builtin->row->fill(ctx, builtin->row, builtin->index, (float *)(plan->executable->store + builtin->offset));
            plan->changes |= CHANGED_UNIFORMS;
        }
    }
    return true;
}
