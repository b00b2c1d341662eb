/* Capturing what a draw needs, and finding its routines.
 *
 * Only what changed is looked at, and a snapshot that comes out equal to the last one is the last one. So draws
 * that differ only in their vertex uniforms share a PixelState, and their triangles are drawn together. */
#include "image/apron.h"
#include "render/lazy.h"
#include "render/scene.h"

/* Routines for long runs and large triangles are compiled only where they are likely to repay it: these are counts of
 * tiles. */
enum { WORTH_COVER_TILE = 32, WORTH_LONG_RUNS = 64 };

static const uint8_t zeros[64];

static SamplerKey *sampler_keys(Keys *keys, Stage stage)
{
    return stage == STAGE_VERTEX     ? keys->vertex.samplers
           : stage == STAGE_GEOMETRY ? keys->geometry.samplers
                                     : keys->fragment.samplers;
}

/* Copies `size` bytes of a key, and forgets the routine if they differ. */
static void update_key(void *key, const void *bytes, size_t size, const Routine **routine)
{
    if (memcmp(key, bytes, size) != 0) {
        memcpy(key, bytes, size);
        *routine = NULL;
    }
}

static Routine *held(Renderer *renderer, Routine *routine)
{
    bool kept = routine && scene_hold(renderer, HOLD_ROUTINE, routine);
    routine_release(routine);
    return kept ? routine : NULL;
}

static bool find_fixed(Renderer *renderer, const Routine **routine, RoutineWriter *write, const void *key, size_t size,
                       const char *name)
{
    if (!*routine)
        *routine = held(renderer, routine_cached(write, key, size, &(RoutineOptions){.name = name, .lanes = 16}));
    return *routine;
}

static bool snapshot_pipeline(Renderer *renderer, const DrawState *state)
{
    Recording *last = &renderer->last;
    Keys *keys = &renderer->keys, fresh;
    memset(&fresh.vertex, 0, offsetof(VertexKey, attributes));
    memset(&fresh.geometry, 0, offsetof(GeometryKey, samplers));
    memset(&fresh.fragment, 0, offsetof(FragmentKey, samplers));
    memset(&fresh.cull, 0, sizeof fresh - offsetof(Keys, cull));
    PixelPlan plan;
    plan_pipeline(renderer, state, &fresh, &plan);
    update_key(&keys->vertex, &fresh.vertex, offsetof(VertexKey, attributes), &last->routines[STAGE_VERTEX]);
    update_key(&keys->geometry, &fresh.geometry, offsetof(GeometryKey, samplers), &last->routines[STAGE_GEOMETRY]);
    if (!last->rasterizes)
        return true;

    update_key(&keys->fragment, &fresh.fragment, offsetof(FragmentKey, samplers), &last->routines[STAGE_FRAGMENT]);
    update_key(&keys->cull, &fresh.cull, sizeof fresh.cull, &last->cull);
    update_key(&keys->setup, &fresh.setup, sizeof fresh.setup, &last->setup);
    update_key(&keys->cover, &fresh.cover, sizeof fresh.cover, &last->cover);
    if (!last->cover)
        last->cover_tile = NULL;
    fresh.cover.fills_tile = true;
    if (renderer->tile_count >= WORTH_COVER_TILE &&
        !find_fixed(renderer, &last->cover_tile, write_cover_routine, &fresh.cover, sizeof fresh.cover, "cover tile"))
        return false;
    if (!find_fixed(renderer, &last->cull, write_cull_routine, &keys->cull, sizeof keys->cull, "cull") ||
        !find_fixed(renderer, &last->setup, write_setup_routine, &keys->setup, sizeof keys->setup, "setup") ||
        !find_fixed(renderer, &last->cover, write_cover_routine, &keys->cover, sizeof keys->cover, "cover"))
        return false;
    plan.setup = last->setup;
    plan.cover = last->cover;
    plan.cover_tile = last->cover_tile;
    return (last->pixel_plan = scene_snapshot(renderer, last->pixel_plan, &plan, sizeof plan));
}

static bool describe_attribute(Renderer *renderer, const Attribute *attribute, struct AttributeKey *key,
                               AttributeData *data)
{
    *key = (struct AttributeKey){attribute->format, 0};
    *data = (AttributeData){.first = zeros};
    if (!attribute->format.bytes) {
        memcpy(data->constant, attribute->constant, sizeof data->constant);
        return true;
    }
    key->stepping = attribute->divisor > 1 ? STEP_BY_DIVISOR : attribute->divisor ? STEP_BY_INSTANCE : STEP_BY_VERTEX;
    data->divisor = attribute->divisor;
    int64_t stride = attribute->stride, lowest = 0;
    if (attribute->offset < 0 && stride)
        lowest = DIVIDE_UP(-attribute->offset, stride);
    int64_t start = attribute->offset + lowest * stride;
    if (!attribute->storage || start < 0 || start > (int64_t)attribute->storage->size - attribute->format.bytes)
        return true;
    data->first = attribute->storage->bytes + start;
    data->lowest = (uint32_t)lowest;
    data->stride = attribute->stride;
    data->span =
        stride ? (attribute->storage->size - attribute->format.bytes - (uint32_t)start) / attribute->stride : 0;
    if (!scene_hold_storage(renderer, attribute->storage, ACCESS_READ, attribute->divisor ? EVERYTHING : (Span){0}))
        return false;
    renderer->arrays[renderer->last.array_count++] =
        (struct VertexArray){attribute->storage, attribute->offset, attribute->stride, attribute->format.bytes};
    return true;
}

static bool snapshot_attributes(Renderer *renderer, const DrawState *state)
{
    Recording *last = &renderer->last;
    struct AttributeKey keys[MAX_ATTRIBUTES];
    AttributeData data[MAX_ATTRIBUTES];
    size_t count = 0;
    scene_note_vertices(renderer);
    last->array_count = 0;
    FOR_EACH_BIT (i, state->program->attributes) {
        if (!describe_attribute(renderer, &state->attributes[i], &keys[count], &data[count]))
            return false;
        count++;
    }
    update_key(renderer->keys.vertex.attributes, keys, count * sizeof *keys, &last->routines[STAGE_VERTEX]);
    return (last->attributes = scene_snapshot(renderer, last->attributes, data, count * sizeof *data));
}

/* A block that is shorter than the shader's reach is copied, with zeros after it. */
static bool describe_block(Renderer *renderer, StorageRange range, uint32_t extent, struct BlockData *data)
{
    uint32_t size = 0;
    if (range.storage && range.offset < range.storage->size)
        size = MIN(range.size, range.storage->size - range.offset);
    data->size = MAX(size, extent);
    if (size && size >= extent) {
        data->bytes = range.storage->bytes + range.offset;
        return scene_hold_storage(renderer, range.storage, ACCESS_READ, (Span){range.offset, range.offset + size});
    }
    uint8_t *copy = arena_alloc(&renderer->arena, (size_t)extent + UNIFORM_PADDING);
    if (copy && size)
        memcpy(copy, range.storage->bytes + range.offset, size);
    return (data->bytes = copy);
}

static bool snapshot_resources(Renderer *renderer, const Shader *shader, const StageBindings *bindings)
{
    const ShaderInfo *info = shader_info(shader);
    Recording *last = &renderer->last;
    if (!info->sampler_count && !info->block_count)
        return true;
    size_t size = sizeof(ResourceData) + info->sampler_count * sizeof(SamplerData);
    ResourceData *data = renderer->resources;
    memset(data, 0, sizeof *data);
    for (unsigned i = 0; i < info->block_count; i++)
        if (!describe_block(renderer, bindings->blocks[i], shader_usage(shader)->buffer_extent[1 + i],
                            &data->blocks[i]))
            return false;
    SamplerKey keys[MAX_STAGE_SAMPLERS];
    for (unsigned i = 0; i < info->sampler_count; i++) {
        Image *image = bindings->textures[i].image;
        if (image && !scene_hold_storage(renderer, image->storage, ACCESS_READ, EVERYTHING))
            return false;
        sampler_describe(&bindings->textures[i], &keys[i], &data->samplers[i]);
    }
    samplers_find_twins(keys, data->samplers, info->sampler_count);
    update_key(sampler_keys(&renderer->keys, info->stage), keys, info->sampler_count * sizeof *keys,
               &last->routines[info->stage]);
    const ResourceData **resources = &last->inputs[info->stage].resources;
    return (*resources = scene_snapshot(renderer, *resources, data, size));
}

static bool snapshot_uniforms(Renderer *renderer, const ShaderInfo *info, const uint8_t *uniforms)
{
    if (info->uniforms_end <= info->uniforms_begin)
        return true;
    /* The copy starts at a whole row, since dynamic indexing reads rows. */
    uint32_t begin = info->uniforms_begin, padding = begin % 16, size = info->uniforms_end - begin;
    const uint8_t **copied = &renderer->last.inputs[info->stage].uniforms;
    if (*copied && !memcmp(*copied + begin, uniforms + begin, size))
        return true;
    uint8_t *copy = arena_take(&renderer->arena, (size_t)padding + size + UNIFORM_PADDING, 16);
    if (copy)
        *copied = (uint8_t *)memcpy(copy + padding, uniforms + begin, size) - begin;
    return copy;
}

static Routine *held_variant(Renderer *renderer, Program *program, Stage stage)
{
    static const struct {
        RoutineWriter *write;
        const char *name;
        size_t key, samplers;
    } kinds[STAGE_COUNT] = {
        {write_vertex_routine, "vertex", offsetof(Keys, vertex), offsetof(Keys, vertex.samplers)},
        {write_geometry_routine, "geometry", offsetof(Keys, geometry), offsetof(Keys, geometry.samplers)},
        {write_fragment_routine, "fragment", offsetof(Keys, fragment), offsetof(Keys, fragment.samplers)},
    };
    const Shader *shader = program->shaders[stage];
    ShaderVariant variant = {shader, (const char *)&renderer->keys + kinds[stage].key};
    size_t size = kinds[stage].samplers - kinds[stage].key +
                  (shader ? shader_info(shader)->sampler_count : 0) * sizeof(SamplerKey);
    RoutineOptions options = {.name = kinds[stage].name,
                              .runs_long = stage == STAGE_FRAGMENT && renderer->keys.fragment.runs_long};
    if (stage == STAGE_FRAGMENT && renderer->keys.fragment.reports_bits)
        options.lanes = 16;
    return held(renderer,
                cache_routine(&program->variants[stage], variant.key, size, kinds[stage].write, &variant, &options));
}

/* The first fragment routine is the quickest to compile. Once it has been used enough, two others take over. */
static Routine *best_fragment(Renderer *renderer, Program *program, Routine *first)
{
    FragmentKey *key = &renderer->keys.fragment;
    renderer->last.block_fragment = NULL;
    if (key->reports_bits || !routine_is_used_more_than(first, renderer->tile_count, WORTH_LONG_RUNS))
        return first;
    key->runs_long = key->by_blocks = true;
    renderer->last.block_fragment = held_variant(renderer, program, STAGE_FRAGMENT);
    key->by_blocks = false;
    Routine *by_quads = routine_could_widen(first) ? held_variant(renderer, program, STAGE_FRAGMENT) : NULL;
    key->runs_long = false;
    return by_quads ? by_quads : first;
}

static bool find_variant(Renderer *renderer, Program *program, Stage stage)
{
    Recording *last = &renderer->last;
    if (last->routines[stage])
        return true;
    Routine *routine = held_variant(renderer, program, stage);
    if (routine && stage == STAGE_FRAGMENT)
        routine = best_fragment(renderer, program, routine);
    return (last->routines[stage] = routine);
}

static bool snapshot_routines(Renderer *renderer, Program *program, bool pipeline_changed)
{
    Recording *last = &renderer->last;
    bool same = last->routines[STAGE_VERTEX] && (last->routines[STAGE_GEOMETRY] || !program->shaders[STAGE_GEOMETRY]);
    if (!find_variant(renderer, program, STAGE_VERTEX) ||
        (program->shaders[STAGE_GEOMETRY] && !find_variant(renderer, program, STAGE_GEOMETRY)) ||
        (last->shades && !find_variant(renderer, program, STAGE_FRAGMENT)))
        return false;
    if (same && !pipeline_changed)
        return true;
    GeometryPlan *plan = &renderer->geometry_plan;
    plan->vertex = last->routines[STAGE_VERTEX];
    plan->geometry = last->routines[STAGE_GEOMETRY];
    plan->cull = last->cull;
    return (last->geometry = scene_snapshot(renderer, last->geometry, plan, sizeof *plan));
}

/* Finishes the drawing of any texture that is about to be read. */
static void sync_textures(Renderer *renderer, const DrawState *state)
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        const Shader *shader = state->program->shaders[stage];
        for (unsigned i = 0; shader && i < shader_info(shader)->sampler_count; i++) {
            const TextureBinding *binding = &state->bindings[stage].textures[i];
            if (binding->image)
                renderer_sync_image(renderer, binding->image, ACCESS_READ);
            if (binding->image && sampler_needs_apron(&binding->sampler))
                apron_renew(binding->image);
        }
    }
}

static bool switch_program(Renderer *renderer, Program *program)
{
    Recording *last = &renderer->last;
    last->program = program;
    last->attributes = NULL;
    memset(last->inputs, 0, sizeof last->inputs);
    memset(last->routines, 0, sizeof last->routines);
    memset(renderer->keys.vertex.attributes, 0, sizeof renderer->keys.vertex.attributes);
    return scene_hold(renderer, HOLD_PROGRAM, program);
}

/* Anything that flushes comes first. Returns what must be captured. */
static unsigned prepare(Renderer *renderer, const DrawState *state, unsigned changes)
{
    const Recording *last = &renderer->last;
    if (scene_is_full(renderer) || state->feedback)
        renderer_flush(renderer);
    if ((changes & CHANGED_PIPELINE) && memcmp(&renderer->target, &state->target, offsetof(Target, color_format)) != 0)
        renderer_flush(renderer);
    if ((changes & CHANGED_BINDINGS) || last->program != state->program)
        sync_textures(renderer, state);
    return last->program == state->program ? changes : CHANGED_ALL;
}

bool snapshot_state(Renderer *renderer, const DrawState *state, unsigned changes, Shape shape)
{
    Recording *last = &renderer->last;
    Program *program = state->program;
    changes = prepare(renderer, state, changes | (shape != last->shape ? CHANGED_PIPELINE : 0));
    if (!changes)
        return true;
    if (last->program != program && !(scene_set_target(renderer, &state->target) && switch_program(renderer, program)))
        return false;
    last->shape = shape;
    if (((changes & CHANGED_PIPELINE) && !snapshot_pipeline(renderer, state)) ||
        ((changes & CHANGED_ATTRIBUTES) && !snapshot_attributes(renderer, state)))
        return false;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        const Shader *shader = program->shaders[stage];
        if (shader &&
            (((changes & CHANGED_BINDINGS) && !snapshot_resources(renderer, shader, &state->bindings[stage])) ||
             ((changes & CHANGED_UNIFORMS) && !snapshot_uniforms(renderer, shader_info(shader), state->uniforms))))
            return false;
    }
    if (!snapshot_routines(renderer, program, changes & CHANGED_PIPELINE))
        return false;
    if (!last->rasterizes)
        return true;
    PixelState pixels = {.plan = last->pixel_plan};
    if (last->shades)
        pixels = (PixelState){last->pixel_plan, last->routines[STAGE_FRAGMENT], last->block_fragment,
                              last->inputs[STAGE_FRAGMENT]};
    return (last->pixels = scene_snapshot(renderer, last->pixels, &pixels, sizeof pixels));
}
