/* A camera that orbits its target. It is a turn about the up axis and then a tilt, so no direction is special. */
#pragma once

#include "model.h"

typedef struct Camera {
    vec3 target;
    float around, above; /* degrees */
    float distance;
    float fov;
    Up up;
} Camera;

/* Where the options put it. What they leave open is chosen to show the whole model. */
Camera camera_place(const Options *options, const Model *model);

void camera_view(mat4 out, const Camera *camera);
/* The near and far planes are chosen to hold the model, with room for a shader to move it. */
void camera_projection(mat4 out, const Camera *camera, const Model *model, float aspect);
void camera_position(vec3 out, const Camera *camera);

/* Slides the target across the picture, by fractions of its height. */
void camera_pan(Camera *camera, float right, float up);
