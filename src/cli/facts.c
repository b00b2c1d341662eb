#include "facts.h"

#include "names.h"

#define AT(field) offsetof(Facts, field)

/* The first row that matches wins: names.h would also read "mv" as "v" with a prefix. */
static const Fact known_facts[] = {
    {AT(mvp), true, "mvp modelviewprojection modelviewproj worldviewprojection worldviewproj wvp pvm matrix"},
    {AT(view_projection), true, "viewprojection viewproj projectionview projview vp"},
    {AT(model_view), true, "modelview worldview mv"},
    {AT(inverse_view), true, "inverseview viewinverse invview"},
    {AT(world_normal), true, "worldnormal worldinversetranspose"},
    {AT(normal), true, "normal n"},
    {AT(model), true, "model world m"},
    {AT(view), true, "view camera v"},
    {AT(projection), true, "projection proj perspective p"},
    {AT(camera), false, "camera cameraposition camerapos campos viewpos viewposition eye eyepos eyeposition"},
    {AT(time), false, "time globaltime elapsedtime channeltime"},
    {AT(time_step), false, "timedelta deltatime delta"},
    {AT(frame), false, "frame"},
    {AT(frame_rate), false, "framerate"},
    {AT(date), false, "date"},
    {AT(resolution), false, "resolution screensize viewportsize"},
    {AT(mouse), false, "mouse"},
    {AT(base_color), false, "basecolor basecolorfactor diffuse diffusecolor"},
    {AT(alpha_cutoff), false, "alphacutoff"},
    {AT(is_blended), false, "isblended"},
    {AT(is_solid), false, "issolid"},
};

/* The inverse transpose of the upper 3x3. A matrix that flattens the model has none, and leaves normals alone. */
static void normal_matrix(mat4 out, const mat4 m)
{
    mat4 linear;
    mat4_copy(linear, m);
    memcpy(linear[3], (vec4){0, 0, 0, 1}, sizeof(vec4));
    mat4_identity(out);
    mat4_inverse(out, linear);
    mat4_transpose(out, out);
}

void facts_derive(Facts *facts)
{
    mat4_mul(facts->model_view, facts->view, facts->model);
    mat4_mul(facts->view_projection, facts->projection, facts->view);
    mat4_mul(facts->mvp, facts->projection, facts->model_view);
    mat4_inverse(facts->inverse_view, facts->view);
    normal_matrix(facts->normal, facts->model_view);
    normal_matrix(facts->world_normal, facts->model);
    memcpy(facts->camera, facts->inverse_view[3], sizeof(vec4));
}

const Fact *fact_find(const char *name, bool is_matrix)
{
    const char *member = strrchr(name, '.');
    if (member && is_matrix)
        name = member + 1;
    for (const Fact *fact = known_facts; fact < known_facts + COUNT(known_facts); fact++)
        if (fact->is_matrix == is_matrix &&
            (is_matrix ? name_means_matrix(name, fact->names) : name_means(name, strlen(name), fact->names)))
            return fact;
    return NULL;
}

void fact_send(const Fact *fact, const Facts *facts, const Uniform *uniform)
{
    const float *source = (const float *)((const char *)facts + fact->field);
    double values[MOST_COMPONENTS];
    int rows = uniform->type->rows;
    for (int i = 0; i < uniform->type->columns * rows; i++)
        values[i] = source[i / rows * 4 + i % rows];
    uniform_set(uniform, values);
}

static const Fact *overridden_fact(const Setting *setting)
{
    const Fact *fact = setting->count == MOST_COMPONENTS ? fact_find(setting->name, true) : NULL;
    return fact && fact->field <= AT(projection) ? fact : NULL;
}

bool setting_overrides_facts(const Setting *setting)
{
    return overridden_fact(setting) != NULL;
}

void facts_override(Facts *facts, const Settings *uniforms)
{
    for (size_t i = 0; i < uniforms->count; i++) {
        const Fact *fact = overridden_fact(&uniforms->items[i]);
        for (size_t j = 0; fact && j < MOST_COMPONENTS; j++)
            ((float *)((char *)facts + fact->field))[j] = (float)uniforms->items[i].numbers[j];
    }
}
