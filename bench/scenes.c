/* The benchmark's scenes: each loads a different part of the pipeline. */
#include "harness.h"

static GLuint program, second_program, textures[3], fbos[2];
static Mesh mesh, ground;

static const char lit_vertex[] = GLSL(
    layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal; layout(location = 2) in vec2 uv0;
    uniform mat4 model, view, projection;
    out vec3 world, n; out vec2 uv;
    void main() {
        world = vec3(model * vec4(position, 1.0));
        n = mat3(transpose(inverse(model))) * normal;
        uv = uv0;
        gl_Position = projection * view * model * vec4(position, 1.0);
    });

static const char phong_fragment[] = GLSL(
    in vec3 world, n; uniform vec3 eye; out vec4 color;
    void main() {
        vec3 N = normalize(n), L = normalize(vec3(4, 6, 5) - world), H = normalize(L + normalize(eye - world));
        color = vec4(vec3(0.8, 0.5, 0.2) * (0.15 + max(dot(N, L), 0.0)) + pow(max(dot(N, H), 0.0), 48.0), 1.0);
    });

static const char textured_vertex[] = GLSL(
    layout(location = 0) in vec3 position; layout(location = 2) in vec2 uv0;
    uniform mat4 model, view, projection; out vec2 uv;
    void main() { uv = uv0; gl_Position = projection * view * model * vec4(position, 1.0); });

static const char textured_fragment[] =
    GLSL(
    in vec2 uv; uniform vec4 tint = vec4(1.0); uniform sampler2D image; out vec4 color;
    void main() { color = texture(image, uv) * tint; });

static void opaque(void)
{
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
}

static void set_time(float t)
{
    glUniform1f(glGetUniformLocation(program, "time"), t);
}

/* triangle: the fixed cost of a frame. */
static void triangle_setup(void)
{
    program = link_program(GLSL(
        uniform mat4 view, projection; uniform float time; out vec3 shade;
        void main() {
            float a = time + float(gl_VertexID) * 2.0943951;
            shade = vec3(equal(ivec3(gl_VertexID), ivec3(0, 1, 2)));
            gl_Position = projection * view * vec4(-sin(a), cos(a), 0.0, 1.0);
        }), NULL, GLSL(in vec3 shade; out vec4 color; void main() { color = vec4(shade, 1.0); }));
    mesh = cube_mesh();
    set_camera(program, 0, 0, 3);
    opaque();
}

static void triangle_draw(float t)
{
    set_time(t);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* mesh, dense: per-pixel lighting on 72 thousand and on 2 million triangles. */
static void knot_setup(int columns, int rows)
{
    program = link_program(lit_vertex, NULL, phong_fragment);
    mesh = surface_mesh(knot, columns, rows);
    set_camera(program, 0, 0.5f, 4.2f);
    opaque();
}

static void mesh_setup(void)
{
    knot_setup(600, 60);
}

static void dense_setup(void)
{
    knot_setup(4000, 250);
}

static void knot_draw(float t)
{
    set_matrix(program, "model", placement(0, 0, 0, t - 0.8f, 1));
    draw_mesh(mesh);
}

/* msaa: the mesh with four samples a pixel, resolved. */
static void msaa_setup(void)
{
    GLuint buffers[2];
    mesh_setup();
    glGenFramebuffers(1, fbos);
    glBindFramebuffer(GL_FRAMEBUFFER, fbos[0]);
    glGenRenderbuffers(2, buffers);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, i ? GL_DEPTH_COMPONENT24 : GL_RGBA8, 1920, 1080);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  buffers[i]);
    }
}

static void msaa_draw(float t)
{
    glBindFramebuffer(GL_FRAMEBUFFER, fbos[0]);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    knot_draw(t);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, output_framebuffer());
    glBlitFramebuffer(0, 0, 1920, 1080, 0, 0, 1920, 1080, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

/* wave: half a million triangles displaced in the vertex shader. */
static void wave_setup(void)
{
    program = link_program(GLSL(
        layout(location = 0) in vec3 position; uniform mat4 model, view, projection; uniform float time; out float height;
        void main() {
            vec4 p = model * vec4(position, 1.0);
            p.y += height = sin(p.x * 10.0 + time) * sin(p.z * 7.0 - time) * 0.1;
            gl_Position = projection * (view * p);
        }), NULL, GLSL(
        in float height; out vec4 color;
        void main() { color = vec4(mix(vec3(0.0, 0.2, 0.5), vec3(0.7, 0.9, 1.0), height * 5.0 + 0.5), 1.0); }));
    mesh = surface_mesh(plane, 512, 512);
    set_camera(program, 0, 1.6f, 2.6f);
    set_matrix(program, "model", placement(0, 0, 0, 0.3f, 1.5f));
    glEnable(GL_DEPTH_TEST);
}

static void wave_draw(float t)
{
    set_time(t);
    draw_mesh(mesh);
}

/* cubes: 5,000 textured draws in no order, a matrix upload before each. */
static float spots[5000][3];
static void scatter(float radius)
{
    for (int i = 0; i < 5000; i++)
        for (int k = 0; k < 3; k++)
            spots[i][k] = (2 * random_unit() - 1) * radius;
}

static void draw_scattered(int count, float t, float scale)
{
    GLint model = glGetUniformLocation(program, "model");
    for (int i = 0; i < count; i++) {
        glUniformMatrix4fv(model, 1, GL_FALSE, placement(spots[i][0], spots[i][1], spots[i][2], t + i, scale).m);
        draw_mesh(mesh);
    }
}

static void cubes_setup(void)
{
    program = link_program(textured_vertex, NULL, textured_fragment);
    mesh = cube_mesh();
    pattern_texture(512, GL_LINEAR_MIPMAP_LINEAR);
    scatter(20);
    set_camera(program, 5, 8, 45);
    opaque();
}

static void cubes_draw(float t)
{
    draw_scattered(5000, t, 0.5f);
}

/* camera: a simulator's small sensor image of 30 objects. */
static void camera_setup(void)
{
    program = link_program(lit_vertex, NULL, phong_fragment);
    mesh = surface_mesh(sphere, 24, 16);
    scatter(2);
    set_camera(program, 1, 2, 6);
    opaque();
}

static void camera_draw(float t)
{
    draw_scattered(30, t, 0.5f);
}

/* floor: three trilinear 1024x1024 textures to the horizon, clipped at the near plane. */
static void floor_setup(void)
{
    program = link_program(lit_vertex, NULL, GLSL(
        in vec3 world, n; in vec2 uv; uniform vec3 eye; uniform sampler2D albedo, bumps, gloss; out vec4 color;
        void main() {
            vec2 st = uv * 24.0;
            vec3 N = normalize(n + texture(bumps, st).xyz - 0.5), L = normalize(vec3(0, 4, -3) - world);
            float shine = pow(max(dot(reflect(-L, N), normalize(eye - world)), 0.0), 16.0) * texture(gloss, st).r;
            color = vec4(texture(albedo, st).rgb * (0.3 + max(dot(N, L), 0.0)) + shine, 1.0);
        }));
    mesh = surface_mesh(plane, 8, 8);
    for (int i = 0; i < 3; i++)
        textures[i] = pattern_texture(1024, GL_LINEAR_MIPMAP_LINEAR);
    for (int i = 0; i < 3; i++)
        bind_texture(program, (const char *[]){"albedo", "bumps", "gloss"}[i], i, textures[i]);
    set_camera(program, 0, 2.5f, 5);
    opaque();
}

static void floor_draw(float t)
{
    set_matrix(program, "model", placement(0, 0, 0, t, 60));
    draw_mesh(mesh);
}

/* sprites: 2,000 rotated, bilinear, alpha-blended quads in one instanced draw. */
static void sprites_setup(void)
{
    program = link_program(GLSL(
        uniform float time; out vec2 uv;
        void main() {
            float i = float(gl_InstanceID), a = time + i;
            uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
            vec2 corner = mat2(cos(a), sin(a), -sin(a), cos(a)) * (uv - 0.5) * 64.0;
            gl_Position = vec4(fract(i * vec2(0.7548777, 0.5698403)) * 2.0 - 1.0 + corner / vec2(960, 540), 0, 1);
        }), NULL, textured_fragment);
    mesh = cube_mesh();
    pattern_texture(64, GL_LINEAR);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

static void sprites_draw(float t)
{
    set_time(t);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 2000);
}

/* raymarch: arithmetic and divergent loops only. */
static void raymarch_setup(void)
{
    program = link_program(fullscreen_vertex_shader, NULL, GLSL(
        in vec2 uv; uniform float time; out vec4 color;
        float field(vec3 p) {
            vec3 q = vec3(mod(p.x, 2.0) - 1.0, p.y, mod(p.z, 2.0) - 1.0);
            float ball = length(q) - 0.5 - 0.1 * sin(time), ground = p.y + 0.6 + 0.05 * sin(p.x * 3.0 + time);
            float h = clamp(0.5 + (ground - ball) / 0.6, 0.0, 1.0);
            return mix(ground, ball, h) - 0.3 * h * (1.0 - h);
        }
        void main() {
            vec3 origin = vec3(0, 1.5, time), ray = normalize(vec3((uv - 0.5) * vec2(1.78, 1) - vec2(0, 0.4), 1));
            float t = 0.0;
            for (int i = 0; i < 64; i++) {
                float d = field(origin + ray * t);
                if (d < 0.002 || t > 30.0) break;
                t += d;
            }
            vec3 p = origin + ray * t; vec2 e = vec2(0.01, 0);
            vec3 n = normalize(vec3(field(p + e.xyy), field(p + e.yxy), field(p + e.yyx)) - field(p));
            color = vec4(pow(vec3(0.9, 0.6, 0.4) * max(dot(n, vec3(0.58)), 0.05) * exp(-0.08 * t), vec3(0.4545)), 1);
        }));
}

static void raymarch_draw(float t)
{
    set_time(t);
    draw_fullscreen();
}

/* shadow: a 2048x2048 depth pass, then nine filtered comparisons a pixel. */
static void shadow_setup(void)
{
    second_program = link_program(textured_vertex, NULL, GLSL(void main() {}));
    program = link_program(lit_vertex, NULL, GLSL(
        in vec3 world, n; uniform mat4 light; uniform sampler2DShadow depths; out vec4 color;
        void main() {
            vec4 p = light * vec4(world, 1.0);
            vec3 s = p.xyz / p.w * 0.5 + 0.5;
            float lit = 0.0;
            for (int y = -1; y <= 1; y++)
                for (int x = -1; x <= 1; x++) lit += texture(depths, s + vec3(vec2(x, y) / 2048.0, -0.002));
            color = vec4(vec3(0.2 + lit / 9.0 * max(dot(normalize(n), normalize(vec3(3, 8, 4))), 0.0)), 1.0);
        }));
    mesh = surface_mesh(knot, 300, 30);
    ground = surface_mesh(plane, 1, 1);
    fbos[0] = framebuffer(NULL, 0, target_texture(GL_DEPTH_COMPONENT24, 2048, 2048));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    Mat4 view = look_at_origin(3, 8, 4), projection = perspective(70, 1, 3, 30);
    set_camera(program, 0, 3, 6);
    set_matrix(program, "light", multiply(projection, view));
    glUseProgram(second_program);
    set_matrix(second_program, "view", view);
    set_matrix(second_program, "projection", projection);
    opaque();
}

static void shadow_pass(GLuint pass, float t)
{
    glUseProgram(pass);
    set_matrix(pass, "model", placement(0, -1.7f, 0, 0, 6));
    draw_mesh(ground);
    for (int i = -1; i <= 1; i++) {
        set_matrix(pass, "model", placement(2.6f * i, 0, 0, t + i, 0.9f));
        draw_mesh(mesh);
    }
}

static void shadow_draw(float t)
{
    glBindFramebuffer(GL_FRAMEBUFFER, fbos[0]);
    glViewport(0, 0, 2048, 2048);
    glClear(GL_DEPTH_BUFFER_BIT);
    shadow_pass(second_program, t);
    bind_output();
    shadow_pass(program, t);
}

/* blur: the mesh into a half-float target, then two seven-tap passes. */
static void blur_setup(void)
{
    second_program = link_program(fullscreen_vertex_shader, NULL, GLSL(
        in vec2 uv; uniform sampler2D image; uniform vec2 stride; out vec4 color;
        const float weight[4] = float[](0.28, 0.2, 0.11, 0.05);
        void main() {
            color = texture(image, uv) * weight[0];
            for (int i = 1; i < 4; i++)
                color += (texture(image, uv + stride * float(i)) + texture(image, uv - stride * float(i))) * weight[i];
        }));
    knot_setup(150, 16);
    for (int i = 0; i < 2; i++)
        textures[i] = target_texture(GL_RGBA16F, 1280, 720);
    fbos[0] = framebuffer(&textures[0], 1, target_texture(GL_DEPTH_COMPONENT24, 1280, 720));
    fbos[1] = framebuffer(&textures[1], 1, 0);
}

static void blur_draw(float t)
{
    glBindFramebuffer(GL_FRAMEBUFFER, fbos[0]);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUseProgram(program);
    knot_draw(t);
    glUseProgram(second_program);
    for (int pass = 0; pass < 2; pass++) {
        glBindFramebuffer(GL_FRAMEBUFFER, pass ? output_framebuffer() : fbos[1]);
        bind_texture(second_program, "image", 0, textures[pass]);
        glUniform2f(glGetUniformLocation(second_program, "stride"), pass ? 0 : 1.5f / 1280, pass ? 1.5f / 720 : 0);
        draw_fullscreen();
    }
}

/* compile: a frame is one never-seen program compiled, linked and drawn, as in a test suite. */
static void compile_setup(void)
{
    mesh = surface_mesh(sphere, 12, 8);
    pattern_texture(64, GL_LINEAR_MIPMAP_LINEAR);
    opaque();
}

static void compile_draw(float t)
{
    static int serial;
    char source[1024];
    snprintf(source, sizeof source, GLSL(
        in vec3 world, n; in vec2 uv; uniform vec3 eye; uniform sampler2D image; out vec4 color;
        void main() {
            vec3 N = normalize(n), V = normalize(eye - world), base = texture(image, uv).rgb, sum = vec3(0);
            for (int i = 0; i < 3; i++) {
                vec3 L = normalize(vec3(i * 3 - 3, 4, 5.0 + %d.0e-6) - world);
                sum += base * max(dot(N, L), 0.0) * 0.4 + pow(max(dot(N, normalize(L + V)), 0.0), 32.0) * 0.2;
            }
            color = vec4(pow(sum, vec3(0.4545)), 1.0);
        }), ++serial);
    program = link_program(lit_vertex, NULL, source);
    set_camera(program, 0, 0, 3);
    knot_draw(t);
    glDeleteProgram(program);
}

const Scene scenes[] = {
    {"triangle", 800, 600, triangle_setup, triangle_draw, {0}},
    {"camera", 128, 128, camera_setup, camera_draw, {0}},
    {"mesh", 1920, 1080, mesh_setup, knot_draw, {0}},
    {"dense", 1920, 1080, dense_setup, knot_draw, {0}},
    {"wave", 1920, 1080, wave_setup, wave_draw, {0}},
    {"cubes", 1920, 1080, cubes_setup, cubes_draw, {0}},
    {"floor", 1920, 1080, floor_setup, floor_draw, {0}},
    {"sprites", 1920, 1080, sprites_setup, sprites_draw, {0}},
    {"raymarch", 1280, 720, raymarch_setup, raymarch_draw, {0}},
    {"shadow", 1280, 720, shadow_setup, shadow_draw, {0}},
    {"blur", 1280, 720, blur_setup, blur_draw, {0}},
    {"msaa", 1920, 1080, msaa_setup, msaa_draw, {0}},
    {"compile", 64, 64, compile_setup, compile_draw, {0}},
    {0},
};
