// A vertex's journey, one matrix at a time.
//
//   clipspace view triangle --vert matrices.vert --frag color.frag

attribute vec3 position;
attribute vec3 color;

uniform mat4 modelMatrix;      // where the model stands in the world
uniform mat4 viewMatrix;       // the world, as seen from the camera
uniform mat4 projectionMatrix; // the camera's lens

varying vec3 vColor;

void main()
{
    // The fourth coordinate, 1, marks a point: it is what lets a matrix move it.
    vec4 inWorld = modelMatrix * vec4(position, 1.0);
    vec4 fromCamera = viewMatrix * inWorld;

    // Clip space. What is visible has x, y and z between -w and w. The pipeline then
    // divides by w, which grows with distance, and so far things come out small.
    gl_Position = projectionMatrix * fromCamera;

    vColor = color;
}
