#include "inputs.h"

#include "names.h"

typedef struct Wiring {
    Inputs *inputs;
    const Program *program;
    const Options *options;
    const Model *model;
    Textures *textures;
    FILE *errors;
} Wiring;

static bool is_fixed_function(const char *name)
{
    return strncmp(name, "gl_", 3) == 0;
}

/* Attributes */

static void report_missing_array(const Wiring *wiring, const char *name, Array array)
{
    static const char *const outcomes[ARRAY_COUNT] = {
        [ARRAY_NORMAL] = "normals, so the attribute '%s' is zero",
        [ARRAY_UV] = "texture coordinates, so the attribute '%s' is projected from the positions",
        [ARRAY_COLOR] = "vertex colours, so the attribute '%s' is white",
    };
    for (size_t i = 0; i < wiring->model->mesh_count; i++)
        if (wiring->model->meshes[i].arrays[array])
            return;
    char *outcome = format_text(outcomes[array], name);
    warn("the model has no %s; feed it with --attribute %s=SOURCE", outcome, name);
    free(outcome);
}

static void apply_attribute_setting(const Wiring *wiring, Attribute *attribute, const Setting *setting)
{
    attribute->array = setting->count ? ARRAY_COUNT : name_array(setting->text, strlen(setting->text));
    if (setting->count > 4 || (!setting->count && attribute->array == ARRAY_COUNT))
        fprintf(wiring->errors, "clipspace: --attribute %s takes position, normal, uv, color or up to 4 numbers\n",
                setting->name);
    for (size_t i = 0; i < setting->count && i < 4; i++)
        attribute->constant[i] = (float)setting->numbers[i];
}

static bool has_position(const Inputs *inputs)
{
    for (size_t i = 0; i < inputs->attribute_count; i++)
        if (inputs->attributes[i].array == ARRAY_POSITION)
            return true;
    return false;
}

/* Once the rest are known, the first nameless attribute is taken for the position if none is. */
static void guess_attribute(const Wiring *wiring, Attribute *attribute, const char *name)
{
    if (has_position(wiring->inputs)) {
        warn("nothing feeds the attribute '%s'; feed it with --attribute %s=position|normal|uv|color|V,V,...", name,
             name);
        return;
    }
    attribute->array = ARRAY_POSITION;
    warn("taking the attribute '%s' for the position; say so with --attribute %s=position", name, name);
}

static void connect_attributes(const Wiring *wiring)
{
    Inputs *inputs = wiring->inputs;
    GLuint program = wiring->program->id, count = (GLuint)program_integer(wiring->program, GL_ACTIVE_ATTRIBUTES);
    char **unknown = allocate(count, sizeof *unknown);
    inputs->attributes = allocate(count, sizeof(Attribute));
    for (GLuint i = 0; i < count; i++) {
        char name[1024] = "";
        glGetActiveAttrib(program, i, sizeof name, NULL, &(GLint){0}, &(GLenum){0}, name);
        if (is_fixed_function(name)) {
            if (!is_one_of(name, strlen(name), "gl_VertexID gl_InstanceID"))
                warn("nothing feeds '%s'; declare position, normal, uv or color as an attribute instead", name);
            continue;
        }
        Attribute *attribute = &inputs->attributes[inputs->attribute_count++];
        *attribute = (Attribute){(GLuint)glGetAttribLocation(program, name), name_array(name, strlen(name)), {[3] = 1}};
        const Setting *setting = settings_find(&wiring->options->attributes, name);
        if (setting)
            apply_attribute_setting(wiring, attribute, setting);
        else if (attribute->array == ARRAY_COUNT)
            unknown[inputs->attribute_count - 1] = format_text("%s", name);
        if (attribute->array == ARRAY_COLOR)
            memcpy(attribute->constant, (vec4){1, 1, 1, 1}, sizeof(vec4));
        if (attribute->array != ARRAY_COUNT && !name_is_supplied(name))
            report_missing_array(wiring, name, attribute->array);
    }
    for (size_t i = 0; i < inputs->attribute_count; i++) {
        if (unknown[i])
            guess_attribute(wiring, &inputs->attributes[i], unknown[i]);
        free(unknown[i]);
    }
    free((void *)unknown);
}

/* Samplers */

/* A shader's only sampler is for the model's texture, whatever its name. */
static bool wants_base_texture(const Wiring *wiring, const Uniform *uniform)
{
    static const char names[] = "texture tex map sampler image channel basetexture basecolortexture albedo albedomap "
                                "diffuse diffusemap diffusetexture texturediffuse texturediffuse1 maintex";
    const Uniforms *uniforms = &wiring->inputs->uniforms;
    size_t samplers = 0;
    for (size_t i = 0; i < uniforms->count; i++)
        samplers += uniforms->items[i].type->scalar == SCALAR_SAMPLER;
    bool exists = textures_given(wiring->textures, "") != NULL;
    for (size_t i = 0; i < wiring->model->mesh_count; i++)
        exists |= wiring->model->meshes[i].material.textured;
    const char *member = strrchr(uniform->name, '.'), *name = member ? member + 1 : uniform->name;
    return exists && (samplers == 1 || name_means(name, strlen(name), names));
}

static void connect_sampler(const Wiring *wiring, const Uniform *uniform)
{
    Inputs *inputs = wiring->inputs;
    Texture *texture = textures_given(wiring->textures, uniform->name);
    if (settings_find(&wiring->options->uniforms, uniform->name))
        fprintf(wiring->errors, "clipspace: '%s' is a sampler; feed it with --texture %s=FILE\n", uniform->name,
                uniform->name);
    if (uniform->type->gl_type != GL_SAMPLER_2D) {
        warn("nothing feeds the sampler '%s': --texture feeds only a sampler2D", uniform->name);
    } else if (!texture && !wants_base_texture(wiring, uniform)) {
        texture = textures_checkerboard(wiring->textures);
        if (!name_is_supplied(uniform->name))
            warn("nothing feeds the sampler '%s', so it is a checkerboard; feed it with --texture %s=FILE",
                 uniform->name, uniform->name);
    }
    uniform_set(uniform, &(double){(double)inputs->sampler_count});
    *APPEND(inputs->samplers, inputs->sampler_count) = (Sampler){uniform, texture};
}

/* glslViewer's u_tex0Resolution and Shadertoy's iChannelResolution[0] are the size of a sampler's picture. */
static bool set_texture_size(const Wiring *wiring, const Uniform *uniform)
{
    const char *suffix = strstr(uniform->base_name, "Resolution");
    if (!suffix || strcmp(suffix, "Resolution") != 0 || uniform->type->columns > 1)
        return false;
    bool is_toy = strcmp(uniform->base_name, "iChannelResolution") == 0;
    char *name = is_toy ? format_text("iChannel%d", uniform->element)
                        : format_text("%.*s", (int)(suffix - uniform->base_name), uniform->base_name);
    const Texture *texture = textures_given(wiring->textures, name);
    for (size_t i = 0; i < wiring->inputs->sampler_count && !texture; i++) {
        const Sampler *sampler = &wiring->inputs->samplers[i];
        if (strcmp(sampler->uniform->name, name) == 0)
            texture =
                sampler->texture ? sampler->texture : textures_base(wiring->textures, &wiring->model->meshes->material);
    }
    free(name);
    if (texture)
        uniform_set(uniform, (double[4]){texture->picture.width, texture->picture.height, 1});
    return texture || is_toy;
}

/* Other uniforms */

static bool fits(Scalar scalar, double value)
{
    double low = scalar == SCALAR_INT ? INT32_MIN : 0, high = scalar == SCALAR_INT ? INT32_MAX : UINT32_MAX;
    return scalar == SCALAR_FLOAT || (value == trunc(value) && value >= low && value <= high);
}

/* A setting names one element, or a whole array from its start. Returns whether one reaches this uniform. */
static bool apply_uniform_setting(const Wiring *wiring, const Uniform *uniform)
{
    const UniformType *type = uniform->type;
    const Setting *own = settings_find(&wiring->options->uniforms, uniform->name);
    const Setting *setting = own ? own : settings_find(&wiring->options->uniforms, uniform->base_name);
    size_t width = (size_t)type->columns * (size_t)type->rows, first = own ? 0 : width * (size_t)uniform->element;
    if (!setting || first >= setting->count)
        return false;
    bool is_right = own ? setting->count == width : setting->count % width == 0;
    for (size_t i = 0; i < setting->count; i++)
        is_right &= fits(type->scalar, setting->numbers[i]);
    if (is_right)
        uniform_set(uniform, setting->numbers + first);
    else if (first == 0)
        fprintf(wiring->errors, "clipspace: the uniform %s %s takes %zu %snumber%s%s, not '%s'\n", type->name,
                setting->name, width, type->scalar == SCALAR_FLOAT ? "" : "whole ", width == 1 ? "" : "s",
                own ? "" : " for each element", setting->text);
    return true;
}

static void set_default(const Uniform *uniform)
{
    const UniformType *type = uniform->type;
    const char *name = uniform->base_name;
    if (type->columns == 1 &&
        name_means(name, strlen(name), "color colour tint tintcolor objectcolor lightcolor opacity")) {
        uniform_set(uniform, (double[]){1, 1, 1, 1});
        return;
    }
    double values[MOST_COMPONENTS] = {0};
    for (int i = 0; type->columns > 1 && i < type->columns && i < type->rows; i++)
        values[i * type->rows + i] = 1;
    uniform_set(uniform, values);
    int width = type->columns * type->rows;
    if (uniform->element == 0)
        warn("nothing feeds the uniform %s %s, so it is %s; set it with --uniform %s=%.*s", type->name, name,
             type->columns > 1 ? "the identity" : "zero", name, 2 * width - 1, width > 4 ? "V,V,..." : "V,V,V,V");
}

static void connect_uniform(const Wiring *wiring, const Uniform *uniform)
{
    Inputs *inputs = wiring->inputs;
    if (is_fixed_function(uniform->name)) {
        if (strncmp(uniform->name, "gl_DepthRange", strlen("gl_DepthRange")) != 0)
            warn("nothing feeds '%s'; declare a uniform such as modelViewMatrix instead", uniform->name);
        return;
    }
    if (apply_uniform_setting(wiring, uniform) || set_texture_size(wiring, uniform))
        return;
    const Fact *fact = fact_find(uniform->base_name, uniform->type->columns > 1);
    if (fact)
        *APPEND(inputs->feeds, inputs->feed_count) = (Feed){uniform, fact};
    else if (!uniform_is_initialized(uniform, wiring->program->id))
        set_default(uniform);
}

/* A setting for an input that the compiler dropped as unused is no mistake. One for a name that is nowhere is. */
static void report_stray_settings(const Wiring *wiring, const Settings *settings, const char *option)
{
    for (size_t index = 0; index < settings->count; index++) {
        const Setting *setting = &settings->items[index];
        char *word = format_text("%.*s", (int)strcspn(setting->name, "[."), setting->name);
        bool is_known = !*word || setting_overrides_facts(setting) || program_mentions(wiring->program, word);
        Suggestion suggestion = {.typed = setting->name};
        for (size_t i = 0; i < wiring->inputs->uniforms.count; i++) {
            const Uniform *uniform = &wiring->inputs->uniforms.items[i];
            is_known |= strcmp(uniform->base_name, setting->name) == 0;
            suggestion_offer(&suggestion, uniform->base_name);
        }
        if (!is_known)
            warn("%s %s: the shaders have no such input%s", option, setting->name, suggestion_hint(&suggestion));
        free(word);
    }
}

char *inputs_connect(Inputs *inputs, const Program *program, const Options *options, const Model *model,
                     Textures *textures)
{
    char *problems;
    size_t size;
    Wiring wiring = {inputs, program, options, model, textures, text_open(&problems, &size)};
    glUseProgram(program->id);
    *inputs = (Inputs){.uniforms = uniforms_list(program->id)};
    report_stray_settings(&wiring, &options->uniforms, "--uniform");
    report_stray_settings(&wiring, &options->textures, "--texture");
    report_stray_settings(&wiring, &options->attributes, "--attribute");
    connect_attributes(&wiring);
    const Uniform *uniforms = inputs->uniforms.items;
    for (size_t i = 0; i < inputs->uniforms.count; i++)
        if (uniforms[i].type->scalar == SCALAR_SAMPLER)
            connect_sampler(&wiring, &uniforms[i]);
    for (size_t i = 0; i < inputs->uniforms.count; i++)
        if (uniforms[i].type->scalar != SCALAR_SAMPLER)
            connect_uniform(&wiring, &uniforms[i]);
    fclose(wiring.errors);
    if (size > 0) {
        inputs_free(inputs);
        return problems;
    }
    free(problems);
    return NULL;
}

void inputs_free(Inputs *inputs)
{
    uniforms_free(&inputs->uniforms);
    free(inputs->attributes);
    free(inputs->feeds);
    free(inputs->samplers);
    *inputs = (Inputs){0};
}
