/* Work for each pixel: blending, target formats, tests, and kinds of shader. */
#include "harness.h"

enum { WIDTH = 1280, HEIGHT = 720, LAYERS = 6 };

static GLuint target;

static void layers_program(const char *body)
{
    fullscreen_program("#version 330 core\nin vec2 uv; uniform float time; uniform vec4 table[32]; out vec4 color[4];\n"
                       "void main() { vec4 c = vec4(uv, fract(time), 0.4 + 0.2 * uv.x); %s; color[0] = c; }",
                       body);
}

static void layers_draw(float t)
{
    if (target) {
        glBindFramebuffer(GL_FRAMEBUFFER, target);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    }
    for (int i = 0; i < LAYERS; i++) {
        set_float("time", t + 0.13f * (float)i);
        draw_fullscreen();
    }
    if (target) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, output_framebuffer());
        glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
}

static void single_draw(float t)
{
    set_float("time", t);
    draw_fullscreen();
}

static void opaque_setup(void)
{
    layers_program("");
}

/* The variant is the equation and its factors. */
static void blend_setup(void)
{
    opaque_setup();
    glEnable(GL_BLEND);
    glBlendEquation(scene->variant[0]);
    glBlendFunc(scene->variant[1], scene->variant[2]);
}

/* The variant is the format, and how many targets have it. */
static void format_setup(void)
{
    GLuint colors[4];
    layers_program("color[1] = c.yzwx; color[2] = c * c; color[3] = 1.0 - c");
    for (unsigned i = 0; i < scene->variant[1]; i++)
        colors[i] = target_texture(scene->variant[0], WIDTH, HEIGHT);
    target = framebuffer(colors, (int)scene->variant[1], 0);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

static void multisample_setup(void)
{
    GLuint buffer;
    blend_setup();
    glGenFramebuffers(1, &target);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, WIDTH, HEIGHT);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, buffer);
}

static void logic_setup(void)
{
    layers_program("c = floor(c * 15.0) / 15.0");
    glEnable(GL_COLOR_LOGIC_OP);
    glLogicOp(GL_XOR);
}

static void tested_setup(const char *body)
{
    layers_program(body);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
}

static void discard_setup(void)
{
    tested_setup("if (fract(uv.x * 20.0 + uv.y * 11.0 + time) < 0.5) discard");
}

static void depth_output_setup(void)
{
    tested_setup("gl_FragDepth = fract(uv.x * 3.0 + time)");
}

static void stencil_setup(void)
{
    tested_setup("");
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_GREATER, 4, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
}

static void integer_setup(void)
{
    layers_program(
        "uint h = uint(gl_FragCoord.x) * 1973u + uint(gl_FragCoord.y) * 9277u + uint(time * 100.0);"
        "for (int i = 0; i < 8; i++) { h = (h ^ (h >> 15)) * 0x2c1b3c6du; h += h / (uint(i) + 3u) + h % 7u; }"
        "c = vec4(h & 255u, (h >> 8) & 255u, (h >> 16) & 255u, 255) / 255.0");
}

static void indexing_setup(void)
{
    float table[32 * 4];
    GLint program;
    layers_program("float a[16]; int k = int(gl_FragCoord.x + gl_FragCoord.y + time * 9.0);"
                   "for (int i = 0; i < 16; i++) a[i] = uv.x * float(i) / 16.0;"
                   "for (int i = 0; i < 4; i++) a[(k + 5 * i) & 15] += 0.1;"
                   "c = table[k & 31] * a[(k >> 2) & 15] + table[(k >> 3) & 31] * 0.3");
    for (int i = 0; i < 32 * 4; i++)
        table[i] = random_unit();
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glUniform4fv(glGetUniformLocation(program, "table"), 32, table);
}

static void mandelbrot_setup(void)
{
    layers_program("vec2 p = (uv - vec2(0.7, 0.5)) * vec2(3.2, 2.0) * (0.5 + 0.2 * time), z = p; int i = 0;"
                   "for (; i < 100 && dot(z, z) < 4.0; i++) z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + p;"
                   "c = vec4(vec3(i) / 100.0, 1)");
}

static void lights_setup(void)
{
    layers_program(
        "vec3 p = vec3(uv * 8.0, 0), n = normalize(vec3(sin(p.xy * 3.0) * 0.3, 1)), v = normalize(vec3(4, 4, 6) - p);"
        "c = vec4(0); for (int i = 0; i < 16 + int(table[0].x); i++) {"
        "  vec3 d = vec3(4.0 + 3.0 * vec2(cos(time + float(i)), sin(float(i) * 2.0)), 1) - p + table[i].xyz;"
        "  vec3 l = normalize(d), h = normalize(l + v); float k = max(dot(n, h), 0.0), f = k * k * -0.9 + 1.0;"
        "  float fresnel = 0.04 + 0.96 * pow(1.0 - max(dot(h, v), 0.0), 5.0);"
        "  c.rgb += (vec3(0.3, 0.2, 0.1) + 0.03 / (f * f) * fresnel) * max(dot(n, l), 0.0) / dot(d, d); }");
}

static void noise_setup(void)
{
    layers_program(
        "vec2 p = uv * 6.0 + time; float sum = 0.0, a = 0.5;"
        "for (int i = 0; i < 6; i++) { vec2 g = floor(p), f = smoothstep(0.0, 1.0, fract(p));"
        "  vec4 h = sin(dot(g, vec2(1.3, 7.1)) + vec4(0, 1.3, 7.1, 8.4)) * 0.5 + 0.5;"
        "  sum += a * mix(mix(h.x, h.y, f.x), mix(h.z, h.w, f.x), f.y); p = mat2(1.6, 1.2, -1.2, 1.6) * p; a *= 0.5; }"
        "c = vec4(sum, exp(-sum), atan(sum, uv.x) * 0.6, 1)");
}

static void long_shader_setup(void)
{
    static char body[200000];
    char *next = body;
    for (int i = 0; i < 1000; i++)
        next += sprintf(next, "c = c.yzwx * %.3f + abs(c - %.3f) * 0.3;\n", 0.5 + random_unit() * 0.2, random_unit());
    layers_program(body);
}

const Scene scenes[] = {
    {"overdraw", WIDTH, HEIGHT, opaque_setup, layers_draw, {0}},
    {"blend-over", WIDTH, HEIGHT, blend_setup, layers_draw, {GL_FUNC_ADD, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA}},
    {"blend-over-small", 128, 128, blend_setup, layers_draw, {GL_FUNC_ADD, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA}},
    {"blend-premultiplied", WIDTH, HEIGHT, blend_setup, layers_draw, {GL_FUNC_ADD, GL_ONE, GL_ONE_MINUS_SRC_ALPHA}},
    {"blend-add", WIDTH, HEIGHT, blend_setup, layers_draw, {GL_FUNC_ADD, GL_ONE, GL_ONE}},
    {"blend-multiply", WIDTH, HEIGHT, blend_setup, layers_draw, {GL_FUNC_ADD, GL_DST_COLOR, GL_SRC_COLOR}},
    {"blend-max", WIDTH, HEIGHT, blend_setup, layers_draw, {GL_MAX, GL_ONE, GL_ONE}},
    {"blend-multisample",
     WIDTH,
     HEIGHT,
     multisample_setup,
     layers_draw,
     {GL_FUNC_ADD, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA}},
    {"logic-op", WIDTH, HEIGHT, logic_setup, layers_draw, {0}},
    {"target-r8", WIDTH, HEIGHT, format_setup, layers_draw, {GL_R8, 1}},
    {"target-srgb", WIDTH, HEIGHT, format_setup, layers_draw, {GL_SRGB8_ALPHA8, 1}},
    {"target-rgb10a2", WIDTH, HEIGHT, format_setup, layers_draw, {GL_RGB10_A2, 1}},
    {"target-r11g11b10f", WIDTH, HEIGHT, format_setup, layers_draw, {GL_R11F_G11F_B10F, 1}},
    {"target-rgba16f", WIDTH, HEIGHT, format_setup, layers_draw, {GL_RGBA16F, 1}},
    {"target-rgba32f", WIDTH, HEIGHT, format_setup, layers_draw, {GL_RGBA32F, 1}},
    {"four-targets", WIDTH, HEIGHT, format_setup, layers_draw, {GL_RGBA8, 4}},
    {"discard", WIDTH, HEIGHT, discard_setup, layers_draw, {0}},
    {"depth-output", WIDTH, HEIGHT, depth_output_setup, layers_draw, {0}},
    {"stencil", WIDTH, HEIGHT, stencil_setup, layers_draw, {0}},
    {"integer-maths", WIDTH, HEIGHT, integer_setup, single_draw, {0}},
    {"dynamic-indexing", WIDTH, HEIGHT, indexing_setup, single_draw, {0}},
    {"mandelbrot", WIDTH, HEIGHT, mandelbrot_setup, single_draw, {0}},
    {"sixteen-lights", WIDTH, HEIGHT, lights_setup, single_draw, {0}},
    {"noise", WIDTH, HEIGHT, noise_setup, single_draw, {0}},
    {"long-shader", 256, 256, long_shader_setup, single_draw, {0}},
    {0},
};
