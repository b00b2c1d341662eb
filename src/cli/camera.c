#include "camera.h"

/* The world's axes, as seen with y up. */
static const mat4 uprights[] = {
    [UP_Y] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}},
    [UP_Z] = {{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}},
};

static void turn_upright(vec4 out, const Camera *camera, const vec3 v)
{
    mat4_mul_vec4(out, uprights[camera->up], (vec4){v[0], v[1], v[2], 0});
}

/* A flat model is seen face on, and a solid one from a corner, where three of its sides show. */
static void choose_side(Camera *camera, const Model *model)
{
    vec4 extent;
    turn_upright(extent, camera, model->extent);
    float flat = model->radius * 1e-4F;
    if (fabsf(extent[2]) < flat)
        return;
    if (fabsf(extent[1]) < flat) {
        camera->above = 90;
    } else if (fabsf(extent[0]) < flat) {
        camera->around = 90;
    } else {
        camera->around = 30;
        camera->above = 20;
    }
}

static void stand_at(Camera *camera, const vec3 position)
{
    vec4 offset;
    vec3_sub(offset, position, camera->target);
    turn_upright(offset, camera, offset);
    camera->distance = vec3_length(offset);
    if (camera->distance == 0)
        fail_usage("--camera stands on the point that it looks at; move it, or give a --target");
    camera->around = atan2f(offset[0], offset[2]) / radians(1);
    camera->above = atan2f(offset[1], hypotf(offset[0], offset[2])) / radians(1);
}

Camera camera_place(const Options *options, const Model *model)
{
    const float margin = 1.05F;
    Camera camera = {.around = options->orbit.values[0],
                     .above = options->orbit.values[1],
                     .fov = (float)options->fov,
                     .up = options->up};
    memcpy(camera.target, options->target.given ? options->target.values : model->centre, sizeof(vec3));
    float narrowing = fminf(1, (float)options->size[0] / (float)options->size[1]);
    camera.distance = margin * model->radius / sinf(atanf(narrowing * tanf(radians(camera.fov) / 2)));
    if (options->camera.given)
        stand_at(&camera, options->camera.values);
    else if (!options->orbit.given)
        choose_side(&camera, model);
    camera.distance /= (float)options->zoom;
    return camera;
}

void camera_view(mat4 out, const Camera *camera)
{
    vec3 to_origin;
    vec3_scale(to_origin, camera->target, -1);
    mat4_identity(out);
    mat4_translate(out, out, (vec3){0, 0, -camera->distance});
    mat4_rotate(out, out, radians(camera->above), (vec3){1, 0, 0});
    mat4_rotate(out, out, radians(-camera->around), (vec3){0, 1, 0});
    mat4_mul(out, out, uprights[camera->up]);
    mat4_translate(out, out, to_origin);
}

void camera_position(vec3 out, const Camera *camera)
{
    mat4 view;
    camera_view(view, camera);
    for (int i = 0; i < 3; i++)
        out[i] = camera->target[i] + view[i][2] * camera->distance;
}

void camera_projection(mat4 out, const Camera *camera, const Model *model, float aspect)
{
    vec3 offset;
    camera_position(offset, camera);
    vec3_sub(offset, offset, model->centre);
    float distance = vec3_length(offset);
    float near_plane = fmaxf((distance - model->radius) / 8, fminf(camera->distance, model->radius) / 200);
    mat4_perspective(out, radians(camera->fov), aspect, near_plane, 50 * (distance + model->radius));
}

void camera_pan(Camera *camera, float right, float up)
{
    mat4 view;
    camera_view(view, camera);
    float height = 2 * camera->distance * tanf(radians(camera->fov) / 2);
    for (int i = 0; i < 3; i++)
        camera->target[i] += height * (right * view[i][0] + up * view[i][1]);
}
