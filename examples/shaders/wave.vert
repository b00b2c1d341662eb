// Ripples on a plane. A vertex shader can only move the vertices that there are, so the plane needs many:
// try --subdivisions 4 --wireframe.
//
//   clipspace view plane --vert wave.vert --orbit 20,-55 --uniform height=0.06
//
// It is written as for three.js, which declares position and the matrices for you. So does clipspace.

uniform float time;
uniform float height;

varying vec3 vColor;

void main()
{
    float swell = sin(12.0 * position.x - 3.0 * time);

    // Move the vertex before it is projected. Moved after, it would only slide across the picture.
    vec3 raised = position + normal * height * swell;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(raised, 1.0);

    vColor = mix(vec3(0.1, 0.3, 0.8), vec3(0.7, 0.95, 1.0), 0.5 + 0.5 * swell);
}
