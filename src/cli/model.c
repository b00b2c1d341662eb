#include "model.h"

#include "bare.h"

#include <errno.h>
#include <sys/stat.h>

typedef struct Box {
    vec3 low, high;
} Box;

static const Box empty_box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

/* Scanners mark missing points with NaN; those must not spoil the framing. */
static bool is_finite(const vec3 point)
{
    return isfinite(point[0] + point[1] + point[2]);
}

static void box_add(Box *box, const vec3 point)
{
    if (!is_finite(point))
        return;
    for (int i = 0; i < 3; i++) {
        box->low[i] = point[i] < box->low[i] ? point[i] : box->low[i];
        box->high[i] = point[i] > box->high[i] ? point[i] : box->high[i];
    }
}

void model_world_position(vec4 out, const Model *model, const Part *part, size_t vertex)
{
    const float *position = model->meshes[part->mesh].arrays[ARRAY_POSITION] + 3 * vertex;
    mat4_mul_vec4(out, part->transform, (vec4){position[0], position[1], position[2], 1});
}

/* Returns false if there is nothing to measure. */
static bool measure(Model *model)
{
    const Part *end = model->parts + model->part_count;
    Box box = empty_box;
    vec4 point;
    for (const Part *part = model->parts; part < end; part++) {
        for (size_t i = 0; i < model->meshes[part->mesh].vertex_count; i++) {
            model_world_position(point, model, part, i);
            box_add(&box, point);
        }
    }
    for (int i = 0; i < 3; i++) {
        model->centre[i] = box.low[i] / 2 + box.high[i] / 2;
        model->extent[i] = box.high[i] - box.low[i];
    }
    for (const Part *part = model->parts; part < end; part++) {
        for (size_t i = 0; i < model->meshes[part->mesh].vertex_count; i++) {
            model_world_position(point, model, part, i);
            vec3_sub(point, point, model->centre);
            float distance = vec3_length(point);
            if (distance > model->radius && is_finite(point))
                model->radius = distance;
        }
    }
    if (model->radius == 0)
        model->radius = 1;
    return is_finite(model->centre);
}

static void load_file(Model *model, const Options *options)
{
    struct stat status;
    int error = stat(options->model, &status) != 0 ? errno : S_ISDIR(status.st_mode) ? EISDIR : 0;
    if (error) {
        Suggestion suggestion = {.typed = options->model};
        if (!strpbrk(options->model, "./"))
            shape_suggest(&suggestion);
        fail("cannot read the model '%s': %s%s", options->model, strerror(error), suggestion_hint(&suggestion));
    }
    if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode))
        fail("cannot read the model '%s': it is not a file", options->model);
    if (options->subdivisions)
        fail_usage("--subdivisions applies only to the built-in shapes, not to '%s'", options->model);
    if (bare_read(model, options->model))
        return;
    if (!S_ISREG(status.st_mode)) /* Assimp opens it several times */
        fail("cannot read the model '%s' from a pipe; save it as a file", options->model);
    import_model(model, options->model);
}

/* Exporters that know no normals may write zeros. */
static void complete_normals(Mesh *mesh)
{
    for (size_t i = 0; mesh->arrays[ARRAY_NORMAL] && i < 3 * mesh->vertex_count; i++)
        if (fabsf(mesh->arrays[ARRAY_NORMAL][i]) > 0)
            return;
    free(mesh->arrays[ARRAY_NORMAL]);
    mesh->arrays[ARRAY_NORMAL] = NULL;
    if (mesh->indices[PRIMITIVE_TRIANGLE].count)
        mesh_make_normals(mesh);
}

Model model_load(const Options *options)
{
    if (!options->model && (!options->shaders[STAGE_FRAGMENT] || options->shaders[STAGE_VERTEX]))
        fail_usage("name a model: a file, or triangle, quad, plane, cube or sphere");
    Model model = {0};
    if (!options->model)
        shape_make(&model, "quad", options->subdivisions);
    else if (!shape_make(&model, options->model, options->subdivisions))
        load_file(&model, options);
    if (!model.part_count || !measure(&model))
        fail("the model '%s' holds nothing to draw", options->model);
    for (Mesh *mesh = model.meshes; mesh < model.meshes + model.mesh_count; mesh++)
        complete_normals(mesh);
    return model;
}

void mesh_free(Mesh *mesh)
{
    for (int array = 0; array < ARRAY_COUNT; array++)
        free(mesh->arrays[array]);
    for (int primitive = 0; primitive < PRIMITIVE_COUNT; primitive++)
        free(mesh->indices[primitive].items);
}

void model_free(Model *model)
{
    for (size_t i = 0; i < model->mesh_count; i++)
        mesh_free(&model->meshes[i]);
    for (size_t i = 0; i < model->skin_count; i++) {
        free(model->skins[i].name);
        free(model->skins[i].picture.pixels);
    }
    free(model->meshes);
    free(model->parts);
    free(model->skins);
}

Material material_plain(const Mesh *mesh)
{
    float grey = mesh->arrays[ARRAY_COLOR] ? 1 : 0.8F;
    return (Material){.color = {grey, grey, grey, 1}};
}

bool mesh_is_cloud(const Mesh *mesh)
{
    for (int primitive = 0; primitive < PRIMITIVE_COUNT; primitive++)
        if (mesh->indices[primitive].count)
            return false;
    return true;
}

void model_set_mesh(Model *model, Mesh mesh)
{
    mesh.material = material_plain(&mesh);
    *APPEND(model->meshes, model->mesh_count) = mesh;
    Part *part = APPEND(model->parts, model->part_count);
    part->mesh = 0;
    mat4_identity(part->transform);
}

float *mesh_project_uv(const Mesh *mesh)
{
    const float *positions = mesh->arrays[ARRAY_POSITION];
    Box box = empty_box;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        box_add(&box, positions + 3 * i);
    vec3 size;
    vec3_sub(size, box.high, box.low);
    int axes[2] = {0, 1};
    if (size[0] < size[2] && size[0] < size[1])
        axes[0] = 2;
    else if (size[1] < size[2])
        axes[1] = 2;

    float *uv = allocate(mesh->vertex_count, 2 * sizeof(float));
    for (size_t i = 0; i < 2 * mesh->vertex_count; i++) {
        int axis = axes[i % 2];
        if (size[axis] > 0)
            uv[i] = (positions[i / 2 * 3 + axis] - box.low[axis]) / size[axis];
    }
    return uv;
}
