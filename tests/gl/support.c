#include "gl/support.h"

#include <stdlib.h>

#include <EGL/eglext.h>

static EGLDisplay display;
static EGLConfig config;
static const char *vendor_file = CLIPSPACE_VENDOR_FILE, *renderer_name = "Clipspace";

void choose_llvmpipe(void)
{
    assert_null(display);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    vendor_file = "/usr/share/glvnd/egl_vendor.d/50_mesa.json";
    renderer_name = "llvmpipe";
}

EGLDisplay open_display(void)
{
    if (display)
        return display;
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", vendor_file, 1);
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    assert_true(eglInitialize(display, NULL, NULL));
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_BIT,
                             EGL_RED_SIZE,
                             8,
                             EGL_ALPHA_SIZE,
                             8,
                             EGL_DEPTH_SIZE,
                             24,
                             EGL_STENCIL_SIZE,
                             8,
                             EGL_NONE};
    EGLint count = 0;
    assert_true(eglChooseConfig(display, wanted, &config, 1, &count) && count == 1);
    return display;
}

EGLContext create_context(TestApi api, int major, int minor, EGLContext share)
{
    open_display();
    assert_true(eglBindAPI(api == TEST_ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                 major,
                                 EGL_CONTEXT_MINOR_VERSION,
                                 minor,
                                 api == TEST_ES ? EGL_NONE : EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                 api == TEST_CORE ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                                  : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
                                 EGL_NONE};
    return eglCreateContext(display, config, share, attributes);
}

static bool is_es(void)
{
    return strncmp((const char *)glGetString(GL_VERSION), "OpenGL ES", strlen("OpenGL ES")) == 0;
}

bool try_to_enter_context(EGLContext context)
{
    EGLSurface surface =
        eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_NONE});
    return surface && eglMakeCurrent(display, surface, surface, context);
}

void enter_context(EGLContext context)
{
    assert_non_null(context);
    assert_true(try_to_enter_context(context));
    assert_memory_equal(glGetString(GL_RENDERER), renderer_name, strlen(renderer_name));
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    if (!is_es() && get_integer(GL_CONTEXT_PROFILE_MASK) == GL_CONTEXT_CORE_PROFILE_BIT) {
        GLuint vertex_array;
        glGenVertexArrays(1, &vertex_array);
        glBindVertexArray(vertex_array);
    }
}

void leave_context(void)
{
    eglDestroySurface(display, eglGetCurrentSurface(EGL_DRAW));
    eglDestroyContext(display, eglGetCurrentContext());
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

static int open_context(TestApi api, void **state)
{
    *state = create_context(api, 3, api == TEST_ES ? 0 : 3, EGL_NO_CONTEXT);
    enter_context(*state);
    return 0;
}

int open_core(void **state)
{
    return open_context(TEST_CORE, state);
}

int open_compat(void **state)
{
    return open_context(TEST_COMPAT, state);
}

int open_es(void **state)
{
    return open_context(TEST_ES, state);
}

int close_context(void **state)
{
    (void)state;
    GLenum error = glGetError();
    leave_context();
    assert_int_equal(error, GL_NO_ERROR);
    return 0;
}

uint32_t read_pixel(int x, int y)
{
    uint32_t bytes = 0;
    glReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &bytes);
    return __builtin_bswap32(bytes);
}

uint32_t nearest_within(uint32_t color, uint32_t wanted, int tolerance)
{
    for (int shift = 0; shift < 32; shift += 8)
        if (abs((int)(color >> shift & 0xff) - (int)(wanted >> shift & 0xff)) > tolerance)
            return color;
    return wanted;
}

int count_pixels(uint32_t color)
{
    uint32_t pixels[SIZE * SIZE] = {0};
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    int count = 0;
    for (int i = 0; i < SIZE * SIZE; i++)
        count += __builtin_bswap32(pixels[i]) == color;
    return count;
}

GLint get_integer(GLenum name)
{
    GLint values[16] = {-1};
    glGetIntegerv(name, values);
    return values[0];
}

GLuint compile_shader(GLenum type, const char *source)
{
    const char *preamble =
        is_es() ? "#version 300 es\nprecision highp float; precision highp int;\n" : "#version 330\n";
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 2, (const char *[]){strstr(source, "#version") ? "" : preamble, source}, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[2000] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!compiled)
        fail_msg("%s", log);
    return shader;
}

GLuint assemble_program(const char *vertex, const char *geometry, const char *fragment)
{
    const char *const sources[] = {vertex, geometry, fragment};
    const GLenum types[] = {GL_VERTEX_SHADER, GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER};
    GLuint program = glCreateProgram();
    for (int i = 0; i < 3; i++) {
        if (sources[i]) {
            GLuint shader = compile_shader(types[i], sources[i]);
            glAttachShader(program, shader);
            glDeleteShader(shader);
        }
    }
    glBindAttribLocation(program, 0, "position");
    return program;
}

void link_and_use(GLuint program)
{
    glLinkProgram(program);
    GLint linked = 0;
    char log[2000] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked)
        fail_msg("%s", log);
    glUseProgram(program);
}

GLuint use_program(const char *vertex, const char *fragment)
{
    const char *plain = "in vec4 position; out vec2 uv;"
                        "void main() { gl_Position = position; uv = position.xy * 0.5 + 0.5; }";
    GLuint program = assemble_program(vertex ? vertex : plain, NULL, fragment);
    link_and_use(program);
    return program;
}

GLuint use_color_program(void)
{
    GLuint program = use_program(NULL, "uniform vec4 color; out vec4 result; void main() { result = color; }");
    set_color(WHITE);
    return program;
}

GLint uniform_location(const char *name)
{
    GLint location = glGetUniformLocation(get_integer(GL_CURRENT_PROGRAM), name);
    assert_true(location >= 0);
    return location;
}

void set_color(uint32_t color)
{
    float values[4];
    for (int i = 0; i < 4; i++)
        values[i] = (float)(color >> (24 - 8 * i) & 0xff) / 255;
    glUniform4fv(uniform_location("color"), 1, values);
}

GLuint make_buffer(GLenum target, GLsizeiptr size, const void *data)
{
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, data, GL_STATIC_DRAW);
    return buffer;
}

GLuint feed_attribute(GLuint location, GLint size, GLsizei count, const float *values)
{
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, (GLsizeiptr)sizeof(float) * size * count, values);
    glVertexAttribPointer(location, size, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(location);
    return buffer;
}

void draw_rectangle(float x0, float y0, float x1, float y1, float z)
{
    GLuint buffer = feed_attribute(0, 3, 4, (float[]){x0, y0, z, x1, y0, z, x0, y1, z, x1, y1, z});
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDisableVertexAttribArray(0);
    glDeleteBuffers(1, &buffer);
}

void draw_everywhere(void)
{
    draw_rectangle(-1, -1, 1, 1, 0);
}
