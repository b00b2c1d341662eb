// A geometry shader sees a whole triangle at once, and emits whatever it likes in its place.
// This one pulls each triangle in towards its own centre, which a vertex shader cannot know.
//
//   clipspace view sphere --subdivisions 12 --geom shrink.geom --cull back

#version 330 core

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

in vec3 vNormal[];
out vec3 gColor;

uniform float size = 0.7;

void main()
{
    vec4 centre = (gl_in[0].gl_Position + gl_in[1].gl_Position + gl_in[2].gl_Position) / 3.0;
    vec3 facing = normalize(vNormal[0] + vNormal[1] + vNormal[2]);

    for (int corner = 0; corner < 3; corner++) {
        gl_Position = mix(centre, gl_in[corner].gl_Position, size);
        gColor = 0.5 + 0.5 * facing;
        EmitVertex();
    }
    EndPrimitive();
}
