/* Linking, and the tables that make an executable quick to use. */
#include <stdlib.h>

#include "base/cpu.h"
#include "gl/context.h"

bool bindings_append(BindingList *list, GlslBinding binding)
{
    if (!list->count || is_power_of_two(list->count)) {
        GlslBinding *items = reallocarray(list->items, MAX(2 * list->count, 1), sizeof *items);
        if (!items)
            return false;
        list->items = items;
    }
    binding.name = strdup(binding.name);
    if (binding.name)
        list->items[list->count++] = binding;
    return binding.name;
}

void bindings_free(BindingList *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        free((char *)list->items[i].name);
    free(list->items);
    *list = (BindingList){0};
}

static bool bindings_copy(BindingList *to, const BindingList *from)
{
    for (uint32_t i = 0; i < from->count; i++)
        if (!bindings_append(to, from->items[i]))
            return false;
    return true;
}

static bool link_settings_copy(LinkSettings *to, const LinkSettings *from)
{
    to->feedback_mode = from->feedback_mode;
    return bindings_copy(&to->attributes, &from->attributes) && bindings_copy(&to->outputs, &from->outputs) &&
           bindings_copy(&to->feedback, &from->feedback);
}

void link_settings_free(LinkSettings *settings)
{
    bindings_free(&settings->attributes);
    bindings_free(&settings->outputs);
    bindings_free(&settings->feedback);
}

static void destroy_executable(Object *object)
{
    Executable *executable = (Executable *)object;
    variants_free(executable->variants);
    free(executable->store);
    free(executable->slots);
    free(executable->block_bindings);
    free(executable->uniforms_by_name);
    glsl_program_free(executable->linked);
    program_release(executable->code);
    for (uint32_t i = 0; i < executable->unit_count; i++)
        glsl_unit_release(executable->units[i]);
    free((void *)executable->units);
    link_settings_free(&executable->settings);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        glsl_unit_release(executable->additions.generated[stage]);
    dossier_free(&executable->dossier);
}

static GlslProgram *run_linker(GlslApi api, const Executable *executable, const GlslVariant *variant)
{
    const LinkSettings *settings = &executable->settings;
    const char **feedback_names = (const char **)calloc(settings->feedback.count + 1, sizeof *feedback_names);
    if (!feedback_names)
        return NULL;
    for (uint32_t i = 0; i < settings->feedback.count; i++)
        feedback_names[i] = settings->feedback.items[i].name;
    FloatMode callers = float_mode_enter();
    GlslProgram *linked = glsl_link(&(GlslLinkOptions){
        .api = api,
        .units = executable->units,
        .unit_count = executable->unit_count,
        .attribute_bindings = settings->attributes.items,
        .attribute_binding_count = settings->attributes.count,
        .output_bindings = settings->outputs.items,
        .output_binding_count = settings->outputs.count,
        .feedback_names = feedback_names,
        .feedback_name_count = settings->feedback.count,
        .feedback_separate = settings->feedback_mode == GL_SEPARATE_ATTRIBS,
        .variant = *variant,
    });
    float_mode_leave(callers);
    free((void *)feedback_names);
    return linked;
}

static uint32_t name_table_size(const GlslProgram *linked)
{
    return 2 * linked->uniform_count + 1;
}

static void index_uniform(Executable *executable, uint32_t index)
{
    static const char *const depth_range[] = {"gl_DepthRange.near", "gl_DepthRange.far", "gl_DepthRange.diff"};
    const GlslUniform *uniform = &executable->linked->uniforms[index];
    uint32_t size = name_table_size(executable->linked);
    uint32_t place = hash_bytes(uniform->name, strlen(uniform->name)) % size;
    while (executable->uniforms_by_name[place])
        place = (place + 1) % size;
    executable->uniforms_by_name[place] = index + 1;
    for (size_t i = 0; uniform->built_in && i < COUNT(depth_range); i++)
        if (strcmp(uniform->name, depth_range[i]) == 0)
            executable->depth_range[i] = executable->store + uniform->offset;
}

static bool build_uniform_tables(Executable *executable)
{
    const GlslProgram *linked = executable->linked;
    executable->store = calloc(linked->store_size + STORAGE_PADDING, 1);
    executable->slots = calloc(linked->location_count + 1, sizeof(UniformSlot));
    executable->block_bindings = calloc(linked->block_count + 1, sizeof(GLuint));
    executable->uniforms_by_name = calloc(name_table_size(linked), sizeof(uint32_t));
    if (!executable->store || !executable->slots || !executable->block_bindings || !executable->uniforms_by_name)
        return false;
    if (linked->store_size)
        memcpy(executable->store, linked->initial_store, linked->store_size);
    for (uint32_t i = 0; i < linked->uniform_count; i++)
        index_uniform(executable, i);
    executable->slot_count = linked->location_count;
    for (uint32_t i = 0; i < linked->location_count; i++) {
        const GlslUniform *uniform = &linked->uniforms[linked->locations[i].uniform];
        uint32_t element = linked->locations[i].element;
        executable->slots[i] = (UniformSlot){.offset = uniform->offset + element * uniform->array_stride,
                                             .elements = uniform->size - element,
                                             .scalar = uniform->type.scalar,
                                             .columns = uniform->type.columns,
                                             .rows = uniform->type.rows,
                                             .is_array = uniform->is_array};
    }
    return true;
}

static bool build_code(Executable *executable)
{
    const Shader *shaders[STAGE_COUNT];
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        shaders[stage] = executable->linked->stages[stage].shader;
    if (!shaders[STAGE_VERTEX])
        return true;
    const bool *reads = &shader_usage(shaders[STAGE_VERTEX])->reads[SLOT_ATTRIBUTE];
    for (unsigned word = 0; word < 4 * MAX_ATTRIBUTES; word++)
        executable->attributes_read |= (uint32_t)reads[word] << word / 4;
    executable->code = program_create(shaders);
    return executable->code;
}

Executable *executable_link(Context *ctx, GlslUnit *const *units, uint32_t unit_count, const LinkSettings *settings,
                            const GlslVariant *variant, char **log)
{
    *log = NULL;
    Executable *executable = object_create(sizeof *executable, 0, destroy_executable);
    if (!executable)
        return NULL;
    executable->additions = *variant;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (variant->generated[stage])
            glsl_unit_retain(variant->generated[stage]);
    executable->units = (GlslUnit **)calloc(unit_count + 1, sizeof *units);
    for (uint32_t i = 0; executable->units && i < unit_count; i++)
        executable->units[executable->unit_count++] = glsl_unit_retain(units[i]);
    if (executable->units && link_settings_copy(&executable->settings, settings))
        executable->linked = run_linker(glsl_api(ctx), executable, variant);

    const GlslProgram *linked = executable->linked;
    if (linked && (!linked->linked || (build_uniform_tables(executable) && build_code(executable))))
        *log = strdup(linked->log);
    if (*log && linked->linked)
        return executable;
    object_release(executable);
    return NULL;
}

GlslProgram *executable_link_with_journal(const Context *ctx, const Executable *executable)
{
    GlslVariant variant = executable->additions;
    variant.keeps_journal = true;
    return run_linker(glsl_api(ctx), executable, &variant);
}

ElementName element_name(const char *text)
{
    enum { MOST_DIGITS = 9 };
    ElementName whole = {text, strlen(text), 0};
    const char *bracket = strrchr(text, '[');
    size_t digits = bracket ? strspn(bracket + 1, "0123456789") : 0;
    if (!digits || digits > MOST_DIGITS || strcmp(bracket + 1 + digits, "]") != 0 || (digits > 1 && bracket[1] == '0'))
        return whole;
    return (ElementName){text, bracket - text, strtoul(bracket + 1, NULL, 10)};
}

bool names_element_of(ElementName wanted, const char *name, bool is_array, uint32_t size)
{
    return strncmp(name, wanted.text, wanted.length) == 0 && !name[wanted.length] &&
           (is_array || !wanted.text[wanted.length]) && wanted.element < size;
}

const GlslUniform *executable_find_uniform(const Executable *executable, ElementName name)
{
    const uint32_t *table = executable->uniforms_by_name;
    uint32_t size = name_table_size(executable->linked);
    for (uint32_t place = hash_bytes(name.text, name.length) % size; table && table[place];
         place = (place + 1) % size) {
        const GlslUniform *uniform = &executable->linked->uniforms[table[place] - 1];
        if (names_element_of(name, uniform->name, uniform->is_array, uniform->size))
            return uniform;
    }
    return NULL;
}

GLuint sampler_unit(const Executable *executable, const GlslSampler *sampler)
{
    GLuint unit;
    memcpy(&unit, executable->store + sampler->offset, sizeof unit);
    return MIN(unit, MAX_TEXTURE_UNITS - 1U);
}

int executable_unit_in_conflict(const Executable *executable)
{
    GLenum types[MAX_TEXTURE_UNITS] = {0};
    for (const GlslStage *stage = executable->linked->stages; stage < executable->linked->stages + STAGE_COUNT;
         stage++) {
        for (unsigned i = 0; stage->shader && i < shader_info(stage->shader)->sampler_count; i++) {
            GLuint unit = sampler_unit(executable, &stage->samplers[i]);
            if (types[unit] && types[unit] != stage->samplers[i].gl_type)
                return (int)unit;
            types[unit] = stage->samplers[i].gl_type;
        }
    }
    return -1;
}
