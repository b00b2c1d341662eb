/* Times one scene on whichever EGL driver the environment selects.
 * Every frame moves and is read back whole, so a driver can neither skip nor reuse one. */
#include "harness.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdarg.h>
#include <string.h>
#include <time.h>

#define TAU 6.2831853f
enum { POSES = 8, MAX_LAPS = 4096 };

const Scene *scene;
static GLuint output;

_Noreturn static void fail(const char *what, const char *detail)
{
    fprintf(stderr, "%s: %s\n", what, detail);
    exit(1);
}

Mat4 multiply(Mat4 a, Mat4 b)
{
    Mat4 r = {{0}};
    for (int column = 0; column < 4; column++)
        for (int k = 0; k < 4; k++)
            for (int row = 0; row < 4; row++)
                r.m[column * 4 + row] += a.m[k * 4 + row] * b.m[column * 4 + k];
    return r;
}

Mat4 placement(float x, float y, float z, float angle, float scale)
{
    float c = cosf(angle) * scale, s = sinf(angle) * scale;
    return (Mat4){{c, 0, -s, 0, 0, scale, 0, 0, s, 0, c, 0, x, y, z, 1}};
}

Mat4 look_at_origin(float x, float y, float z)
{
    float d = sqrtf(x * x + y * y + z * z), h = hypotf(x, z);
    float sx = z / h, sz = -x / h, fx = x / d, fy = y / d, fz = z / d;
    return (Mat4){{sx, fy * sz, fx, 0, 0, fz * sx - fx * sz, fy, 0, sz, -fy * sx, fz, 0, 0, 0, -d, 1}};
}

Mat4 perspective(float degrees, float aspect, float near, float far)
{
    float f = 1 / tanf(degrees * TAU / 720), depth = near - far;
    return (Mat4){{f / aspect, 0, 0, 0, 0, f, 0, 0, 0, 0, (far + near) / depth, -1, 0, 0, 2 * far * near / depth, 0}};
}

float random_unit(void)
{
    static unsigned state = 1;
    state = state * 1664525 + 1013904223;
    return (float)(state >> 8) / (1 << 24);
}

void plane(float u, float v, float p[3])
{
    p[0] = 2 * u - 1;
    p[1] = 0;
    p[2] = 1 - 2 * v;
}

void sphere(float u, float v, float p[3])
{
    float latitude = (v - 0.5f) * TAU * 0.499f;
    p[0] = cosf(latitude) * sinf(u * TAU);
    p[1] = sinf(latitude);
    p[2] = cosf(latitude) * cosf(u * TAU);
}

void knot(float u, float v, float p[3])
{
    float t = u * TAU, radius = 1 + 0.4f * cosf(3 * t) + 0.22f * cosf(v * TAU);
    p[0] = radius * cosf(2 * t);
    p[1] = radius * sinf(2 * t);
    p[2] = 0.5f * sinf(3 * t) + 0.22f * sinf(v * TAU);
}

static Mesh upload_mesh(const float *vertices, size_t vertex_count, const GLuint *indices, GLsizei index_count)
{
    Mesh mesh = {.indices = index_count};
    GLuint buffers[2];
    glGenVertexArrays(1, &mesh.vao);
    glBindVertexArray(mesh.vao);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, vertex_count * 8 * sizeof(float), vertices, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, index_count * sizeof(GLuint), indices, GL_STATIC_DRAW);
    for (int i = 0; i < 3; i++) {
        glVertexAttribPointer(i, i == 2 ? 2 : 3, GL_FLOAT, GL_FALSE, 8 * sizeof(float),
                              (void *)(i * 3 * sizeof(float)));
        glEnableVertexAttribArray(i);
    }
    return mesh;
}

static void surface_vertex(Surface *surface, float u, float v, float out[8])
{
    float a[3], b[3];
    surface(u, v, out);
    surface(u + 1e-3f, v, a);
    surface(u, v + 1e-3f, b);
    for (int k = 0; k < 3; k++) {
        a[k] -= out[k];
        b[k] -= out[k];
    }
    float n[3] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    float length = sqrtf(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    for (int k = 0; k < 3; k++)
        out[3 + k] = n[k] / length;
    out[6] = u;
    out[7] = v;
}

Mesh surface_mesh(Surface *surface, int columns, int rows)
{
    size_t vertex_count = (size_t)(columns + 1) * (rows + 1);
    float *vertices = malloc(vertex_count * 8 * sizeof(float));
    GLuint *indices = malloc((size_t)columns * rows * 6 * sizeof(GLuint)), *next = indices;
    if (!vertices || !indices)
        fail("mesh", "out of memory");
    for (int x = 0; x <= columns; x++)
        for (int y = 0; y <= rows; y++) {
            GLuint a = x * (rows + 1) + y, b = a + rows + 1;
            surface_vertex(surface, (float)x / columns, (float)y / rows, vertices + a * 8);
            if (x == columns || y == rows)
                continue;
            memcpy(next, (GLuint[]){a, b, b + 1, a, b + 1, a + 1}, 6 * sizeof(GLuint));
            next += 6;
        }
    Mesh mesh = upload_mesh(vertices, vertex_count, indices, next - indices);
    free(vertices);
    free(indices);
    return mesh;
}

Mesh cube_mesh(void)
{
    float vertices[24][8] = {{0}};
    GLuint indices[36];
    for (int face = 0; face < 6; face++) {
        int axis = face / 2;
        float side = face % 2 ? -1 : 1;
        for (int corner = 0; corner < 4; corner++) {
            float *v = vertices[face * 4 + corner];
            v[6] = corner & 1;
            v[7] = (float)(corner >> 1);
            v[axis] = v[3 + axis] = side;
            v[(axis + 1) % 3] = (2 * v[6] - 1) * side;
            v[(axis + 2) % 3] = 2 * v[7] - 1;
        }
        for (int i = 0; i < 6; i++)
            indices[face * 6 + i] = face * 4 + (int[]){0, 1, 3, 0, 3, 2}[i];
    }
    return upload_mesh(vertices[0], 24, indices, 36);
}

void draw_mesh(Mesh mesh)
{
    glBindVertexArray(mesh.vao);
    glDrawElements(GL_TRIANGLES, mesh.indices, GL_UNSIGNED_INT, NULL);
}

const char fullscreen_vertex_shader[] = GLSL(
    out vec2 uv;
    void main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1); gl_Position = vec4(uv * 2.0 - 1.0, 0, 1); });

void draw_fullscreen(void)
{
    static GLuint empty;
    if (!empty)
        glGenVertexArrays(1, &empty);
    glBindVertexArray(empty);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void attach_shader(GLuint program, GLenum stage, const char *source)
{
    char log[2048];
    GLint ok;
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &ok);
    if (!ok) {
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        fail("compile", log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint link_program(const char *vertex, const char *geometry, const char *fragment)
{
    char log[2048];
    GLint ok;
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex);
    if (geometry)
        attach_shader(program, GL_GEOMETRY_SHADER, geometry);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &ok);
    if (!ok) {
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        fail("link", log);
    }
    glUseProgram(program);
    return program;
}

GLuint fullscreen_program(const char *fragment_format, ...)
{
    static char source[1 << 20];
    va_list arguments;
    va_start(arguments, fragment_format);
    vsnprintf(source, sizeof source, fragment_format, arguments);
    va_end(arguments);
    return link_program(fullscreen_vertex_shader, NULL, source);
}

void set_float(const char *name, float value)
{
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glUniform1f(glGetUniformLocation(program, name), value);
}

void set_matrix(GLuint program, const char *name, Mat4 value)
{
    glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_FALSE, value.m);
}

void set_camera(GLuint program, float x, float y, float z)
{
    glUseProgram(program);
    set_matrix(program, "view", look_at_origin(x, y, z));
    set_matrix(program, "projection", perspective(45, (float)scene->width / scene->height, 0.1f, 200));
    glUniform3f(glGetUniformLocation(program, "eye"), x, y, z);
}

static GLuint new_texture(GLenum min_filter, GLenum wrap)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, min_filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
    return texture;
}

GLuint pattern_texture(int size, GLenum min_filter)
{
    unsigned char *texels = malloc((size_t)size * size * 4), *next = texels;
    if (!texels)
        fail("texture", "out of memory");
    float phase = random_unit() * TAU;
    for (int y = 0; y < size; y++)
        for (int x = 0; x < size; x++) {
            float u = (x + 0.5f) / size, v = (y + 0.5f) / size;
            for (int c = 1; c <= 3; c++)
                *next++ = 130 + 90 * sinf(u * TAU * c + phase) * cosf(v * TAU * (4 - c)) + 30 * random_unit();
            *next++ = 255 * fmaxf(0, 1 - 2 * hypotf(u - 0.5f, v - 0.5f));
        }
    GLuint texture = new_texture(min_filter, GL_REPEAT);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    free(texels);
    return texture;
}

GLuint target_texture(GLenum internal_format, int width, int height)
{
    GLuint texture = new_texture(GL_LINEAR, GL_CLAMP_TO_EDGE);
    GLenum format = internal_format == GL_DEPTH_COMPONENT24 ? GL_DEPTH_COMPONENT : GL_RGBA;
    glTexImage2D(GL_TEXTURE_2D, 0, internal_format, width, height, 0, format, GL_FLOAT, NULL);
    return texture;
}

GLuint framebuffer(const GLuint *colors, int color_count, GLuint depth)
{
    GLuint fbo;
    GLenum attachments[8] = {GL_NONE};
    glGenFramebuffers(1, &fbo);
    glBindFramebuffer(GL_FRAMEBUFFER, fbo);
    for (int i = 0; i < color_count; i++)
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[i] = GL_COLOR_ATTACHMENT0 + i, GL_TEXTURE_2D, colors[i], 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth, 0);
    glDrawBuffers(color_count ? color_count : 1, attachments);
    glReadBuffer(attachments[0]);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        fail("framebuffer", "incomplete");
    return fbo;
}

void bind_texture(GLuint program, const char *sampler, int unit, GLuint texture)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glUniform1i(glGetUniformLocation(program, sampler), unit);
}

GLuint output_framebuffer(void)
{
    return output;
}

void bind_output(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, output);
    glViewport(0, 0, scene->width, scene->height);
}

static void open_context(void)
{
    static const EGLint core_3_3[] = {
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        fail("EGL", "no surfaceless display");
    const EGLint *attributes = strncmp(scene->name, "legacy", 6) ? core_3_3 : NULL;
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        fail("EGL", "no 3.3 core context");

    GLuint buffers[2];
    glGenFramebuffers(1, &output);
    glGenRenderbuffers(2, buffers);
    bind_output();
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, i ? GL_DEPTH24_STENCIL8 : GL_RGBA8, scene->width, scene->height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, buffers[i]);
    }
    glClearColor(0.1f, 0.12f, 0.15f, 1);
}

static void render(int pose, unsigned char *pixels)
{
    bind_output();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    scene->draw(0.5f + 0.1f * pose);
    bind_output();
    glReadPixels(0, 0, scene->width, scene->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    if (glGetError())
        fail(scene->name, "GL error");
}

static void save_ppm(const char *path, const unsigned char *pixels)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        fail(path, "cannot write");
    fprintf(file, "P6 %d %d 255\n", scene->width, scene->height);
    for (int y = scene->height - 1; y >= 0; y--)
        for (int x = 0; x < scene->width; x++)
            fwrite(pixels + (y * scene->width + x) * 4, 1, 3, file);
    if (fclose(file))
        fail(path, "cannot write");
}

static double now_ms(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e3 + t.tv_nsec / 1e6;
}

/* Not getrusage: its peak carries over from the parent process. */
static long peak_mib(void)
{
    char line[256];
    long kib = 0;
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        fail("/proc/self/status", "cannot read");
    while (fgets(line, sizeof line, status))
        sscanf(line, "VmHWM: %ld", &kib);
    fclose(status);
    return kib / 1024;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median over laps of POSES frames each, in milliseconds a frame. */
static double time_frames(double budget_ms, unsigned char *pixels)
{
    static double laps[MAX_LAPS];
    int count = 0;
    for (double end = now_ms() + budget_ms; count < MAX_LAPS && (!count || now_ms() < end); count++) {
        double start = now_ms();
        for (int pose = 1; pose <= POSES; pose++)
            render(pose, pixels);
        laps[count] = (now_ms() - start) / POSES;
    }
    qsort(laps, count, sizeof *laps, by_value);
    return laps[count / 2];
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        for (scene = scenes; scene->name; scene++)
            puts(scene->name);
        return 0;
    }
    for (scene = scenes; scene->name && strcmp(scene->name, argv[1]) != 0;)
        scene++;
    if (!scene->name)
        fail(argv[1], "no such scene (usage: SCENE SECONDS [OUT.ppm])");
    unsigned char *pixels = malloc((size_t)scene->width * scene->height * 4);
    if (!pixels)
        fail("pixels", "out of memory");

    double start = now_ms(), seconds = strtod(argv[2], NULL);
    open_context();
    scene->setup();
    render(0, pixels);
    double first = now_ms() - start, frame = seconds > 0 ? time_frames(seconds * 1e3, pixels) : 0;
    if (argc > 3)
        save_ppm(argv[3], pixels);
    printf("%.3f\t%.4f\t%ld\t%s\n", first, frame, peak_mib(), glGetString(GL_RENDERER));
    return 0;
}
