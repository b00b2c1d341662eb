/* Whole frames as games, viewers and simulators draw them: several passes, and the usual techniques together. */
#include "harness.h"

enum { WIDTH = 1280, HEIGHT = 720, OBJECTS = 60, BLOOM_LEVELS = 5 };

static GLuint programs[3], textures[BLOOM_LEVELS], fbos[BLOOM_LEVELS], world_texture;
static Mesh mesh, ground;

static const char world_vertex[] = GLSL(
    layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal; layout(location = 2) in vec2 uv0;
    uniform mat4 model, view, projection; out vec3 world, n; out vec2 uv;
    void main() {
        world = (model * vec4(position, 1)).xyz; n = mat3(model) * normal; uv = uv0;
        gl_Position = projection * view * vec4(world, 1);
    });

static const char plain_fragment[] = GLSL(
    in vec3 n; in vec2 uv; uniform sampler2D image; out vec4 color;
    void main() { color = texture(image, uv * 4.0) * (0.3 + 1.5 * max(dot(normalize(n), vec3(0.5, 0.7, 0.5)), 0.0)); });

static GLuint world_program(const char *vertex, const char *fragment)
{
    GLuint program = link_program(vertex, NULL, fragment);
    set_camera(program, 2, 4, 11);
    return program;
}

static void make_world(void)
{
    mesh = surface_mesh(sphere, 32, 16);
    ground = surface_mesh(plane, 4, 4);
    world_texture = pattern_texture(512, GL_LINEAR_MIPMAP_LINEAR);
    glEnable(GL_CULL_FACE);
}

static void draw_world(GLuint program, float t)
{
    glUseProgram(program);
    glEnable(GL_DEPTH_TEST);
    bind_texture(program, "image", 0, world_texture);
    for (int i = 0; i < OBJECTS; i++) {
        float radius = sqrtf((float)i) * 0.9f, angle = (float)i * 2.4f + t;
        set_matrix(program, "model", placement(radius * cosf(angle), 0.6f, radius * sinf(angle), angle, 0.6f));
        draw_mesh(mesh);
    }
    set_matrix(program, "model", placement(0, 0, 0, t, 14));
    draw_mesh(ground);
    glDisable(GL_DEPTH_TEST);
}

static void draw_world_into(GLuint fbo, float t)
{
    glBindFramebuffer(GL_FRAMEBUFFER, fbo);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_world(programs[0], t);
    bind_output();
    glUseProgram(programs[1]);
}

static void set_filter(GLenum target, GLint minify, GLint magnify)
{
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, minify);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, magnify);
}

/* deferred, occlusion: positions, normals and colours first; then 40 light volumes, or 16 probes a pixel. */
static void buffers_setup(void)
{
    make_world();
    programs[0] = world_program(world_vertex, GLSL(
        in vec3 world, n; in vec2 uv; uniform sampler2D image; out vec4 buffers[3];
        void main() { buffers[0] = vec4(world, 1); buffers[1] = vec4(normalize(n), 0); buffers[2] = texture(image, uv * 4.0); }));
    for (int i = 0; i < 3; i++) {
        textures[i] = target_texture(i < 2 ? GL_RGBA16F : GL_RGBA8, WIDTH, HEIGHT);
        set_filter(GL_TEXTURE_2D, GL_NEAREST, GL_NEAREST);
    }
    fbos[0] = framebuffer(textures, 3, target_texture(GL_DEPTH_COMPONENT24, WIDTH, HEIGHT));
}

static void draw_buffers(float t)
{
    draw_world_into(fbos[0], t);
    for (int i = 0; i < 3; i++)
        bind_texture(programs[1], (const char *[]){"positions", "normals", "colors"}[i], i, textures[i]);
}

static void deferred_setup(void)
{
    buffers_setup();
    programs[1] = world_program(world_vertex, GLSL(
        uniform sampler2D positions, normals, colors; uniform mat4 model; uniform vec3 eye; out vec4 color;
        void main() {
            vec2 at = gl_FragCoord.xy / vec2(textureSize(colors, 0));
            vec3 p = texture(positions, at).xyz, n = texture(normals, at).xyz, d = model[3].xyz - p, l = normalize(d);
            float shine = pow(max(dot(n, normalize(l + normalize(eye - p))), 0.0), 16.0);
            color = vec4((texture(colors, at).rgb * max(dot(n, l), 0.0) + shine) * max(1.0 - length(d) / 2.0, 0.0), 1);
        }));
    glBlendFunc(GL_ONE, GL_ONE);
}

static void deferred_draw(float t)
{
    draw_buffers(t);
    glEnable(GL_BLEND);
    for (int i = 0; i < 40; i++) {
        float radius = sqrtf((float)i), angle = (float)i * 2.4f - t;
        set_matrix(programs[1], "model", placement(radius * cosf(angle), 1.4f, radius * sinf(angle), 0, 2));
        draw_mesh(mesh);
    }
    glDisable(GL_BLEND);
}

static void occlusion_setup(void)
{
    buffers_setup();
    programs[1] = world_program(fullscreen_vertex_shader, GLSL(
        in vec2 uv; uniform sampler2D positions, normals, colors; uniform mat4 view, projection;
        uniform vec3 eye, probes[16]; out vec4 color;
        void main() {
            vec3 p = texture(positions, uv).xyz, n = texture(normals, uv).xyz;
            vec3 turn = vec3(ivec2(gl_FragCoord.xy) % 4, 2) - 1.5, tangent = normalize(turn - n * dot(turn, n));
            mat3 frame = mat3(tangent, cross(n, tangent), n);
            float open = 0.0;
            for (int i = 0; i < 16; i++) {
                vec3 probe = p + frame * probes[i];
                vec4 clip = projection * view * vec4(probe, 1);
                float gap = distance(eye, probe) - distance(eye, texture(positions, clip.xy / clip.w * 0.5 + 0.5).xyz);
                open += 1.0 - smoothstep(0.0, 0.2, gap) * smoothstep(0.0, 1.0, 0.5 / max(abs(gap), 0.01));
            }
            color = texture(colors, uv) * open / 16.0;
        }));
    float probes[16 * 3];
    for (int i = 0; i < 16 * 3; i++)
        probes[i] = (i % 3 == 2 ? random_unit() : random_unit() - 0.5f) * 0.5f;
    glUniform3fv(glGetUniformLocation(programs[1], "probes"), 16, probes);
}

static void occlusion_draw(float t)
{
    draw_buffers(t);
    draw_fullscreen();
}

/* bloom: a bright scene, halved four times, added back up and tone-mapped. */
static void bloom_setup(void)
{
    make_world();
    programs[0] = world_program(world_vertex, plain_fragment);
    programs[1] = fullscreen_program("%s", GLSL(
        in vec2 uv; uniform sampler2D image; out vec4 color;
        void main() {
            vec2 d = 1.0 / vec2(textureSize(image, 0));
            color = (texture(image, uv) * 4.0 + texture(image, uv + d) + texture(image, uv - d) +
                     texture(image, uv + vec2(d.x, -d.y)) + texture(image, uv - vec2(d.x, -d.y))) / 8.0;
        }));
    programs[2] = fullscreen_program(
        "%s", GLSL(
        in vec2 uv; uniform sampler2D image; out vec4 color;
        void main() { color = vec4(pow(1.0 - exp(-0.3 * texture(image, uv).rgb), vec3(1.0 / 2.2)), 1); }));
    for (int i = 0; i < BLOOM_LEVELS; i++) {
        textures[i] = target_texture(GL_RGBA16F, WIDTH >> i, HEIGHT >> i);
        fbos[i] = framebuffer(&textures[i], 1, i ? 0 : target_texture(GL_DEPTH_COMPONENT24, WIDTH, HEIGHT));
    }
    glBlendFunc(GL_ONE, GL_ONE);
}

static void bloom_pass(int from, int to)
{
    glBindFramebuffer(GL_FRAMEBUFFER, fbos[to]);
    glViewport(0, 0, WIDTH >> to, HEIGHT >> to);
    bind_texture(programs[1], "image", 0, textures[from]);
    draw_fullscreen();
}

static void bloom_draw(float t)
{
    draw_world_into(fbos[0], t);
    for (int i = 1; i < BLOOM_LEVELS; i++)
        bloom_pass(i - 1, i);
    glEnable(GL_BLEND);
    for (int i = BLOOM_LEVELS - 1; i > 0; i--)
        bloom_pass(i, i - 1);
    glDisable(GL_BLEND);
    bind_output();
    glUseProgram(programs[2]);
    bind_texture(programs[2], "image", 0, textures[0]);
    draw_fullscreen();
}

/* edge-filter: anti-aliasing as a pass that looks at each pixel's neighbours, and blurs only along edges. */
static void edge_filter_setup(void)
{
    make_world();
    programs[0] = world_program(world_vertex, plain_fragment);
    programs[1] = fullscreen_program("%s", GLSL(
        in vec2 uv; uniform sampler2D image; out vec4 color;
        float light(vec4 c) { return dot(c.rgb, vec3(0.3, 0.59, 0.11)); }
        void main() {
            color = texture(image, uv);
            float left = light(textureOffset(image, uv, ivec2(-1, 0))), right = light(textureOffset(image, uv, ivec2(1, 0)));
            float down = light(textureOffset(image, uv, ivec2(0, -1))), up = light(textureOffset(image, uv, ivec2(0, 1)));
            vec2 along = vec2(down - up, right - left);
            if (length(along) < 0.15) return;
            along = normalize(along) / vec2(textureSize(image, 0));
            for (int i = 1; i < 3; i++)
                color += textureLod(image, uv + along * float(i), 0.0) + textureLod(image, uv - along * float(i), 0.0);
            color /= 5.0;
        }));
    textures[0] = target_texture(GL_RGBA8, WIDTH, HEIGHT);
    fbos[0] = framebuffer(textures, 1, target_texture(GL_DEPTH_COMPONENT24, WIDTH, HEIGHT));
}

static void edge_filter_draw(float t)
{
    draw_world_into(fbos[0], t);
    bind_texture(programs[1], "image", 0, textures[0]);
    draw_fullscreen();
}

/* materials: normal maps, four lights and a blurred environment, with the sky drawn last. */
static void materials_setup(void)
{
    enum { SIZE = 128 };
    static float sky[SIZE * SIZE][3];
    make_world();
    glActiveTexture(GL_TEXTURE2);
    glGenTextures(1, textures);
    glBindTexture(GL_TEXTURE_CUBE_MAP, textures[0]);
    for (int face = 0; face < 6; face++) {
        for (int i = 0; i < SIZE * SIZE * 3; i++)
            sky[i / 3][i % 3] = 0.5f + 0.4f * sinf((float)(i / 3 % SIZE + face * i % 3) * 0.1f);
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGB16F, SIZE, SIZE, 0, GL_RGB, GL_FLOAT, sky);
    }
    set_filter(GL_TEXTURE_CUBE_MAP, GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR);
    glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glActiveTexture(GL_TEXTURE1);
    pattern_texture(256, GL_LINEAR_MIPMAP_LINEAR);
    programs[0] = world_program(world_vertex, GLSL(
        in vec3 world, n; in vec2 uv; uniform sampler2D image, bumps; uniform samplerCube sky; uniform vec3 eye;
        out vec4 color;
        void main() {
            vec4 base = pow(texture(image, uv * 4.0), vec4(2.2)), bump = texture(bumps, uv * 8.0);
            vec3 T = normalize(dFdx(world) * dFdy(uv.y) - dFdy(world) * dFdx(uv.y)), N = normalize(n);
            N = normalize(mat3(T, cross(N, T), N) * vec3(bump.xy - 0.5, 2));
            vec3 V = normalize(eye - world), sum = vec3(0);
            float rough = bump.z, a2 = pow(rough, 4.0), nv = max(dot(N, V), 0.01), k = (rough + 1.0) * (rough + 1.0) / 8.0;
            for (int i = 0; i < 4; i++) {
                vec3 d = vec3(i * 4 - 6, 5, 3) - world, L = normalize(d), H = normalize(L + V);
                float nl = max(dot(N, L), 0.0), nh = max(dot(N, H), 0.0), q = nh * nh * (a2 - 1.0) + 1.0;
                float fresnel = 0.04 + 0.96 * pow(clamp(1.0 - dot(H, V), 0.0, 1.0), 5.0);
                float shine = fresnel * a2 / (3.14 * q * q) / (4.0 * mix(nv, 1.0, k) * mix(nl, 1.0, k));
                sum += ((1.0 - fresnel) * base.rgb / 3.14 + shine) * nl * 60.0 / dot(d, d);
            }
            sum += base.rgb * textureLod(sky, N, 5.0).rgb + 0.2 * textureLod(sky, reflect(-V, N), rough * 5.0).rgb;
            color = vec4(pow(sum / (sum + 1.0), vec3(1.0 / 2.2)), 1);
        }));
    glUniform1i(glGetUniformLocation(programs[0], "bumps"), 1);
    glUniform1i(glGetUniformLocation(programs[0], "sky"), 2);
    programs[1] = link_program(GLSL(
        out vec3 ray;
        void main() { ray = vec3(gl_VertexID & 1, gl_VertexID >> 1, 1) * 2.0 - 1.0; gl_Position = ray.xyzz; }), NULL,
        GLSL(in vec3 ray; uniform samplerCube sky; out vec4 color; void main() { color = texture(sky, ray * vec3(2, 1, 1)); }));
    glUniform1i(glGetUniformLocation(programs[1], "sky"), 2);
    glDepthFunc(GL_LEQUAL);
}

static void materials_draw(float t)
{
    draw_world(programs[0], t);
    glUseProgram(programs[1]);
    glEnable(GL_DEPTH_TEST);
    draw_fullscreen();
}

/* terrain: heights from a texture in the vertex shader, and three ground textures mixed by a map. */
static void terrain_setup(void)
{
    programs[0] = world_program(GLSL(
        layout(location = 2) in vec2 uv0; uniform mat4 model, view, projection; uniform sampler2D map;
        out vec2 uv; out float far;
        void main() {
            uv = uv0;
            vec4 p = view * model * vec4(uv.x * 2.0 - 1.0, textureLod(map, uv, 3.0).r * 0.15 - 0.1, 1.0 - uv.y * 2.0, 1);
            far = -p.z; gl_Position = projection * p;
        }), GLSL(
        in vec2 uv; in float far; uniform sampler2D map, grass, rock, sand; out vec4 color;
        void main() {
            vec3 share = texture(map, uv).rgb;
            color = (texture(grass, uv * 40.0) * share.r + texture(rock, uv * 17.0) * share.g +
                     texture(sand, uv * 63.0) * share.b) / dot(share, vec3(1));
            color = mix(vec4(0.6, 0.7, 0.8, 1), color, exp(-far * 0.02));
        }));
    for (int i = 0; i < 4; i++) {
        glActiveTexture(GL_TEXTURE0 + i);
        bind_texture(programs[0], (const char *[]){"map", "grass", "rock", "sand"}[i], i,
                     pattern_texture(i ? 256 : 512, GL_LINEAR_MIPMAP_LINEAR));
    }
    mesh = surface_mesh(plane, 200, 200);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
}

static void terrain_draw(float t)
{
    set_matrix(programs[0], "model", placement(0, 0, 0, t, 30));
    draw_mesh(mesh);
}

/* Instances of the mesh, or else of a quad. The variant says how many. */
static void instances_draw(float t)
{
    set_float("time", t);
    if (mesh.vao)
        glDrawElementsInstanced(GL_TRIANGLES, mesh.indices, GL_UNSIGNED_INT, NULL, (GLsizei)scene->variant[0]);
    else
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)scene->variant[0]);
}

/* foliage: leaves that are cut out of quads by their texture's alpha, many deep. */
static void foliage_setup(void)
{
    programs[0] = world_program(GLSL(
        uniform mat4 view, projection; uniform float time; out vec2 uv;
        void main() {
            float i = float(gl_InstanceID), a = time + i;
            uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
            vec3 p = (fract(i * vec3(0.8191725, 0.6710436, 0.5497005)) - 0.5) * vec3(18, 4, 12);
            gl_Position = projection * view * vec4(p + vec3(cos(a) * uv.x, uv.y, sin(a) * uv.x) * 0.7, 1);
        }), GLSL(
        in vec2 uv; uniform sampler2D image; out vec4 color;
        void main() { color = texture(image, uv); if (color.a < 0.2) discard; }));
    pattern_texture(128, GL_LINEAR_MIPMAP_LINEAR);
    glBindVertexArray(cube_mesh().vao);
    glEnable(GL_DEPTH_TEST);
}

/* voxels: a hilly field of cubes with sharp texels, most of them hidden. */
static void voxels_setup(void)
{
    programs[0] = world_program(GLSL(
        layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal; layout(location = 2) in vec2 uv0;
        uniform mat4 view, projection; uniform float time; out vec2 uv; out float light;
        void main() {
            vec3 cell = vec3(gl_InstanceID % 64 - 32, -(gl_InstanceID / 4096), 20 - gl_InstanceID / 64 % 64);
            cell.y += floor(2.0 * sin(cell.x * 0.3) * cos(cell.z * 0.2));
            uv = (uv0 + vec2(gl_InstanceID % 4, 0)) / 4.0; light = 0.7 + dot(normal, vec3(0.1, 0.3, 0.2));
            gl_Position = projection * view * vec4(cell * 0.5 + position * 0.25 + vec3(time, 0, 0), 1);
        }), GLSL(
        in vec2 uv; in float light; uniform sampler2D image; out vec4 color;
        void main() { color = texture(image, uv) * light; }));
    pattern_texture(64, GL_NEAREST_MIPMAP_LINEAR);
    set_filter(GL_TEXTURE_2D, GL_NEAREST_MIPMAP_LINEAR, GL_NEAREST);
    mesh = cube_mesh();
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
}

/* text: a screen of 8x14 glyphs from a one-channel atlas, blended. */
static void text_setup(void)
{
    static unsigned char atlas[256 * 256];
    programs[0] = link_program(GLSL(
        uniform float time; out vec2 uv; out vec3 ink;
        void main() {
            vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * vec2(8, 14);
            int glyph = (gl_InstanceID * 7 + int(time * 10.0)) % 256;
            uv = (vec2(glyph % 16, glyph / 16) * 16.0 + corner) / 256.0; ink = vec3(0.9, glyph % 2, 0.6);
            gl_Position = vec4((vec2(gl_InstanceID % 160, gl_InstanceID / 160) * vec2(8, 15) + corner) / vec2(640, 360) - 1.0, 0, 1);
        }), NULL, GLSL(
        in vec2 uv; in vec3 ink; uniform sampler2D image; out vec4 color;
        void main() { color = vec4(ink, texture(image, uv).r); }));
    for (size_t i = 0; i < sizeof atlas; i++)
        atlas[i] = (unsigned char)(255 * random_unit());
    target_texture(GL_R8, 256, 256);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 256, 256, GL_RED, GL_UNSIGNED_BYTE, atlas);
    glBindVertexArray(cube_mesh().vao);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

/* windows: overlapping panels, each a picture copied pixel for pixel and blended, as a compositor does. */
static void windows_setup(void)
{
    programs[0] = link_program(GLSL(
        uniform float time; out vec2 uv;
        void main() {
            uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
            vec2 corner = floor(fract(float(gl_InstanceID) * vec2(0.7548777, 0.5698403) + time * 0.1) * vec2(768, 208));
            gl_Position = vec4((corner + uv * 512.0) / vec2(640, 360) - 1.0, 0, 1);
        }), NULL, GLSL(in vec2 uv; uniform sampler2D image; out vec4 color; void main() { color = texture(image, uv); }));
    pattern_texture(512, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glBindVertexArray(cube_mesh().vao);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

/* volume: rays through a 3D texture, each step looked up in a table, until they are opaque. */
static void volume_setup(void)
{
    enum { SIZE = 64 };
    static unsigned char density[SIZE][SIZE][SIZE];
    for (int z = 0; z < SIZE; z++)
        for (int y = 0; y < SIZE; y++)
            for (int x = 0; x < SIZE; x++)
                density[z][y][x] = (unsigned char)(128 + 127 * sinf(x * 0.2f) * sinf(y * 0.3f) * sinf(z * 0.1f));
    programs[0] = fullscreen_program("%s", GLSL(
        in vec2 uv; uniform sampler3D density; uniform sampler2D table; uniform float time; out vec4 color;
        void main() {
            vec3 p = vec3(uv, 0), step = normalize(vec3(uv - 0.5 + 0.2 * sin(time), 1)) / 48.0;
            color = vec4(0);
            for (int i = 0; i < 48 && color.a < 0.95; i++, p += step) {
                vec4 here = texture(table, vec2(texture(density, p).r, 0.5));
                color += (1.0 - color.a) * vec4(here.rgb, 1) * here.a * 0.1;
            }
        }));
    glGenTextures(1, textures);
    glBindTexture(GL_TEXTURE_3D, textures[0]);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_R8, SIZE, SIZE, SIZE, 0, GL_RED, GL_UNSIGNED_BYTE, density);
    set_filter(GL_TEXTURE_3D, GL_LINEAR, GL_LINEAR);
    glActiveTexture(GL_TEXTURE1);
    bind_texture(programs[0], "table", 1, pattern_texture(256, GL_LINEAR));
}

static void fullscreen_draw(float t)
{
    set_float("time", t);
    draw_fullscreen();
}

/* simulation: eight steps of a wave equation between two float textures. */
static void simulation_setup(void)
{
    programs[0] = fullscreen_program("%s", GLSL(
        uniform sampler2D state; uniform float time; out vec4 color;
        vec4 at(int x, int y) { return texelFetch(state, (ivec2(gl_FragCoord.xy) + ivec2(x, y)) & 511, 0); }
        void main() {
            color = at(0, 0);
            color.y += 0.2 * (at(1, 0) + at(-1, 0) + at(0, 1) + at(0, -1) - 4.0 * color).x;
            color.x = color.x * 0.9 + color.y + step(distance(gl_FragCoord.xy, vec2(time * 200.0)), 30.0) * 0.1;
        }));
    for (int i = 0; i < 2; i++) {
        textures[i] = target_texture(GL_RGBA32F, scene->width, scene->height);
        fbos[i] = framebuffer(&textures[i], 1, 0);
    }
}

static void simulation_draw(float t)
{
    glBindFramebuffer(GL_FRAMEBUFFER, fbos[0]);
    glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0; i < 8; i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, i < 7 ? fbos[!(i % 2)] : output_framebuffer());
        bind_texture(programs[0], "state", 0, textures[i % 2]);
        fullscreen_draw(t);
    }
}

/* interior: rooms of large walls seen from inside, nearest first, so that nearly all are hidden. */
static void interior_setup(void)
{
    programs[0] = world_program(world_vertex, plain_fragment);
    mesh = cube_mesh();
    pattern_texture(512, GL_LINEAR_MIPMAP_LINEAR);
    glEnable(GL_DEPTH_TEST);
}

static void interior_draw(float t)
{
    for (int i = 0; i < 120; i++) {
        int row = i / 8;
        set_matrix(programs[0], "model", placement((float)(i % 8) * 5 - 17, 0, 2 - (float)row * 5, t + (float)i, 2.2f));
        draw_mesh(mesh);
    }
}

const Scene scenes[] = {
    {"deferred", WIDTH, HEIGHT, deferred_setup, deferred_draw, {0}},
    {"occlusion", WIDTH, HEIGHT, occlusion_setup, occlusion_draw, {0}},
    {"bloom", WIDTH, HEIGHT, bloom_setup, bloom_draw, {0}},
    {"edge-filter", WIDTH, HEIGHT, edge_filter_setup, edge_filter_draw, {0}},
    {"materials", WIDTH, HEIGHT, materials_setup, materials_draw, {0}},
    {"terrain", WIDTH, HEIGHT, terrain_setup, terrain_draw, {0}},
    {"foliage", WIDTH, HEIGHT, foliage_setup, instances_draw, {4000}},
    {"voxels", WIDTH, HEIGHT, voxels_setup, instances_draw, {3 * 4096}},
    {"text", WIDTH, HEIGHT, text_setup, instances_draw, {160 * 48}},
    {"windows", WIDTH, HEIGHT, windows_setup, instances_draw, {12}},
    {"volume", 400, 400, volume_setup, fullscreen_draw, {0}},
    {"simulation", 512, 512, simulation_setup, simulation_draw, {0}},
    {"interior", WIDTH, HEIGHT, interior_setup, interior_draw, {0}},
    {0},
};
