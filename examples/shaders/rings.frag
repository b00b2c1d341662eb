// No model at all: a colour for each pixel, from its place and the time, in Shadertoy's form.
//
//   clipspace render rings.frag --frames 60 -o rings.gif

void mainImage(out vec4 color, in vec2 pixel)
{
    // 0 at the centre, and 1 at the top edge.
    float radius = length(2.0 * pixel - iResolution.xy) / iResolution.y;
    float turns = 2.0 * radius - 0.5 * iTime;
    color = vec4(0.5 + 0.5 * cos(radians(360.0) * (turns + vec3(0.0, 0.25, 0.5))), 1.0);
}
