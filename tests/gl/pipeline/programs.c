/* The shaders of recipes. Red is interpolated with perspective and green without; blue shows what is flat. */
#include <stdio.h>

#include "gl/pipeline/recipe.h"

static const char common[] = "#define SHADE Shade { CENTROID vec2 curved; noperspective float straight; "
                             "flat float level; }\n";

static const char vertex[] = "layout(location = 0) in vec4 position; layout(location = 1) in vec4 color;"
                             "out SHADE shade;"
                             "void main() {"
                             "    gl_Position = position + vec4(0.0625, 0.03125, 0, 0) * float(gl_InstanceID);"
                             "    gl_PointSize = 1.0 + floor(color.r * 12.0);"
                             "\n#if USER_PLANES\n"
                             "    gl_ClipDistance[0] = position.x + position.y + 0.5;"
                             "    gl_ClipDistance[1] = color.g - 0.125;"
                             "\n#endif\n"
                             "    shade.curved = color.ra; shade.straight = color.g; shade.level = color.b;"
                             "}";

/* It emits a number of vertices that differs between primitives, and may end a strip halfway. */
static const char geometry[] = "layout(INPUT) in; layout(OUTPUT, max_vertices = 7) out;"
                               "in SHADE given[]; out SHADE shade;"
                               "void main() {"
                               "    int count = 2 + int(given[0].level * 6.0);"
                               "    for (int i = 0; i < count; i++) {"
                               "        int k = i % gl_in.length();"
                               "        gl_Position = gl_in[k].gl_Position;"
                               "        gl_Position.xy += vec2(i / 2, i % 2) * 0.0625;"
                               "        gl_PointSize = gl_in[k].gl_PointSize;"
                               "\n#if USER_PLANES\n"
                               "        gl_ClipDistance[0] = gl_in[k].gl_ClipDistance[0];"
                               "        gl_ClipDistance[1] = gl_in[k].gl_ClipDistance[1];"
                               "\n#endif\n"
                               "        gl_PrimitiveID = gl_PrimitiveIDIn + 1;"
                               "        gl_Layer = int(given[0].straight * 2.0);"
                               "        shade.curved = given[k].curved; shade.straight = given[k].straight;"
                               "        shade.level = given[k].level;"
                               "        EmitVertex();"
                               "        if (i == 2 && given[0].curved.x < 0.5) EndPrimitive();"
                               "    }"
                               "}";

static const char fragment[] =
    "in SHADE shade; out vec4 result;"
    "void main() {"
    "    result = vec4(shade.curved.x, shade.straight, shade.level * 0.5, shade.curved.y);"
    "    result.b += gl_FrontFacing ? 0.25 : 0.0;\n"
    "#if PRIMITIVE_ID\n result.b += float(gl_PrimitiveID % 4) / 16.0;\n#endif\n"
    "#if DISCARD\n if ((int(gl_FragCoord.x) / 3 + int(gl_FragCoord.y) / 5) % 3 == 0) discard;\n#endif\n"
    "#if FRAG_DEPTH\n gl_FragDepth = 1.0 - gl_FragCoord.z * shade.level;\n#endif\n"
    "}";

static const char *input_name(GLenum mode)
{
    if (mode >= GL_LINES_ADJACENCY)
        return 1 << mode & LINES ? "lines_adjacency" : "triangles_adjacency";
    return mode == GL_POINTS ? "points" : 1 << mode & LINES ? "lines" : "triangles";
}

void use_recipe_program(unsigned features, GLenum mode, GLenum output)
{
    const char *const bodies[] = {vertex, geometry, fragment};
    const char *output_name = output == GL_POINTS ? "points" : output == GL_LINES ? "line_strip" : "triangle_strip";
    char sources[3][2000];
    for (int i = 0; i < 3; i++)
        snprintf(sources[i], sizeof sources[i],
                 "#define INPUT %s\n#define OUTPUT %s\n#define CENTROID %s\n"
                 "#define PRIMITIVE_ID %u\n#define DISCARD %u\n#define FRAG_DEPTH %u\n#define USER_PLANES %u\n%s%s",
                 input_name(mode), output_name, features & COVERAGE ? "centroid" : "", features & PRIMITIVE_ID,
                 features & DISCARD, features & FRAG_DEPTH, features & USER_PLANES, common, bodies[i]);
    GLuint program = assemble_program(sources[0], features & GEOMETRY ? sources[1] : NULL, sources[2]);
    if (features & FEEDBACK)
        glTransformFeedbackVaryings(program, 2, (const char *[]){"gl_Position", "Shade.level"}, GL_INTERLEAVED_ATTRIBS);
    link_and_use(program);
    glDeleteProgram(program);
}
