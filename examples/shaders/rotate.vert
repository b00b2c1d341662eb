// The buffer never changes: the shader turns the triangle, by a quarter turn each second.
//
//   clipspace view triangle --vert rotate.vert --frag color.frag

attribute vec3 position;
attribute vec3 color;

uniform mat4 mvp;   // projection * view * model, multiplied once instead of for each vertex
uniform float time; // seconds

varying vec3 vColor;

void main()
{
    float angle = radians(90.0) * time;

    // A matrix is written column by column, and each column is where one axis ends up.
    vec2 xAxis = vec2(cos(angle), sin(angle));
    vec2 yAxis = vec2(-sin(angle), cos(angle));
    vec2 turned = mat2(xAxis, yAxis) * position.xy;

    gl_Position = mvp * vec4(turned, position.z, 1.0);
    vColor = color;
}
