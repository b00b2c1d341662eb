/* Scenes of the pipeline's stages, of shaders' arithmetic, and of fixed function. */
#include <stdio.h>

#include "gl/pipeline/recipe.h"
#include "hashes/frames.h"

void hash_recipes(void **state)
{
    (void)state;
    static const Recipe recipes[] = {
        {"small triangles", TRIANGLES, DEPTH | PERSPECTIVE | CULL | INDICES | QUERIES, 5, 600, 0.1f, 1},
        {"clipping", TRIANGLES, DEPTH | PERSPECTIVE | OUTSIDE | USER_PLANES | DEPTH_CLAMP | VIEWPORT, 6, 20, 1, 2},
        {"points and lines", POINTS | LINES, DEPTH | PERSPECTIVE | OUTSIDE | WIDTHS | PROVOKING, 8, 30, 1, 3},
        {"polygon modes", TRIANGLES, DEPTH | OFFSET | POLYGON_MODES | RESTART | INDICES | INSTANCES, 6, 20, 1, 4},
        {"fragments", TRIANGLES, DEPTH | STENCIL | SCISSOR | BLEND | DISCARD | FRAG_DEPTH | CLEARS, 10, 15, 1, 5},
        {"samples", TRIANGLES | LINES, DEPTH | BLEND | MULTISAMPLE | COVERAGE | SAMPLE_MASK | QUERIES, 8, 12, 1, 6},
        {"geometry shaders", TRIANGLES | POINTS, DEPTH | GEOMETRY | PRIMITIVE_ID | FEEDBACK | LAYERED, 8, 15, 1, 7},
        {"everything", POINTS | LINES | TRIANGLES, EVERY_FEATURE, 14, 20, 1, 8},
    };
    Outcome *outcomes = render_recipes("CLIPSPACE_THREADS=2", recipes, COUNT(recipes));
    for (size_t i = 0; i < COUNT(recipes); i++) {
        assert_true(outcomes[i].primitives_generated > 0);
        hash_bytes(&outcomes[i], sizeof outcomes[i]);
        end_frame("recipe %s", recipes[i].name);
    }
    free_outcomes(outcomes, COUNT(recipes));
}

/* `p` runs through both signs, and `wild` through denormals, infinities and NaNs as well. */
void hash_shaders(void **state)
{
    (void)state;
    static const char *const bodies[][2] = {
        {"trigonometry", "result = vec4(sin(p.x * 9.0), cos(p.y * 40.0), tan(p.x), atan(p.y, p.x));"},
        {"inverse trigonometry", "result = vec4(asin(p.x * 0.2), acos(p.y * 0.2), tanh(p.x), asinh(p.y));"},
        {"powers", "result = vec4(exp(p.x), log(p.y), pow(abs(p.x), p.y), inversesqrt(p.x));"},
        {"rounding", "result = vec4(mod(p.x, p.y), roundEven(p.x * 4.0), ceil(p.y), smoothstep(-1.0, 2.0, p.x));"},
        {"vectors", "vec3 n = normalize(vec3(p, 1)); result = vec4(refract(n.zxy, n, 0.7), distance(p, n.xy));"},
        {"matrices", "result = inverse(mat4(p, 1, 2, 3, p, 4, 5, 6, p, p.yx, 7, 8)) * p.xyyx;"},
        {"derivatives", "result = vec4(dFdx(p), fwidth(p.x * p.y), gl_FragCoord.w);"},
        {"integers", "ivec4 i = ivec4(bits); result = vec4(i.x / (i.y >> 28), bits.z % (bits.w >> 29), i.z >> i.w, "
                     "i.x * i.y);"},
        {"special values", "result = vec4(wild.x * wild.y + wild.z, wild.x / wild.w, min(wild.y, wild.z), "
                           "max(wild.w, wild.x)) + sqrt(wild) * vec4(isnan(wild.yzwx));"},
        {"conversions", "result = vec4(int(wild.x), uint(wild.y), floor(wild.z), clamp(wild.w, 0.0, 1.0));"},
        {"loops and arrays", "float a[5] = float[](1, 2, 3, 4, 5); vec2 z = p * 0.3; int n = 0;"
                             "for (; n < 20 && dot(z, z) < 4.0; n++) {"
                             "    z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + p * 0.3;"
                             "    if (z.x < 0.0) continue;"
                             "    a[(n + int(bits.x >> 8)) % 5] += z.y;"
                             "}"
                             "result = vec4(z, n, a[bits.y % 5u]);"},
    };
    bind_target(GL_RGBA32F, 0);
    for (size_t i = 0; i < COUNT(bodies); i++) {
        char source[1000];
        snprintf(source, sizeof source,
                 "in vec2 uv; out vec4 result; void main() { vec2 p = uv * 2.0 - 1.5;"
                 "uvec4 bits = uint(gl_FragCoord.x + gl_FragCoord.y * 64.0) * uvec4(7919, 104729, 1299709, 15485863);"
                 "bits *= bits ^ bits >> 7; vec4 wild = uintBitsToFloat(bits); %s }",
                 bodies[i][1]);
        use_program(NULL, source);
        draw_floor();
        hash_pixels(GL_RGBA, GL_FLOAT);
        end_frame("shader %s", bodies[i][0]);
    }
}

void hash_vertex_formats(void **state)
{
    (void)state;
    static const GLenum types[] = {GL_BYTE,       GL_UNSIGNED_BYTE, GL_SHORT, GL_UNSIGNED_SHORT,    GL_INT,
                                   GL_HALF_FLOAT, GL_UNSIGNED_INT,  GL_FIXED, GL_INT_2_10_10_10_REV};
    bind_target(GL_RGBA32F, 0);
    use_program("in vec4 position; flat out vec4 value; void main() { value = position;"
                "gl_Position = vec4(vec2(gl_VertexID % 16, gl_VertexID / 16) / 8.0 - 0.95, 0, 1); }",
                "flat in vec4 value; out vec4 result; void main() { result = value; }");
    make_buffer(GL_ARRAY_BUFFER, 4096, noise(1, GL_UNSIGNED_BYTE));
    glEnableVertexAttribArray(0);
    for (size_t i = 0; i < COUNT(types); i++) {
        for (int normalized = 0; normalized < 2; normalized++) {
            glVertexAttribPointer(0, 4, types[i], normalized, 0, NULL);
            glDrawArrays(GL_POINTS, 0, 256);
            hash_pixels(GL_RGBA, GL_FLOAT);
        }
        end_frame("vertices of type %#x", types[i]);
    }
}

void hash_fixed_function(void **state)
{
    (void)state;
    static const GLenum switches[] = {GL_LIGHTING, GL_LIGHT0, GL_NORMALIZE, GL_COLOR_MATERIAL, GL_TEXTURE_2D, GL_FOG};
    for (size_t i = 0; i < COUNT(switches); i++)
        glEnable(switches[i]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise(1, GL_UNSIGNED_BYTE));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glMaterialfv(GL_FRONT, GL_SPECULAR, (float[]){1, 1, 1, 1});
    glMaterialf(GL_FRONT, GL_SHININESS, 7);
    glLightfv(GL_LIGHT0, GL_POSITION, (float[]){1, 2, 3, 1});
    glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 70);
    glLightf(GL_LIGHT0, GL_SPOT_EXPONENT, 2);
    glFogf(GL_FOG_DENSITY, 0.2f);
    glMatrixMode(GL_PROJECTION);
    glFrustum(-0.3, 0.3, -0.3, 0.3, 1, 9);
    glMatrixMode(GL_MODELVIEW);
    glTranslatef(-0.5f, -0.5f, -3);
    glRotatef(25, 1, 2, 3);
    bind_target(GL_RGBA32F, 0);
    const float *numbers = noise(2, GL_FLOAT);
    glBegin(GL_QUADS);
    for (int vertex = 0; vertex < 24; vertex++, numbers += 9) {
        glColor3fv(numbers);
        glNormal3fv(numbers + 3);
        glTexCoord2fv(numbers + 6);
        glVertex3fv(numbers + 6);
    }
    glEnd();
    hash_pixels(GL_RGBA, GL_FLOAT);
    end_frame("fixed function");
}
