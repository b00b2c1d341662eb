/* clipspace info: all that it prints is what the driver answers to ordinary queries. */
#include "commands.h"
#include "driver.h"

#include <EGL/egl.h>

static void print_limits(void)
{
    static const struct {
        const char *label;
        GLenum name;
    } limits[] = {
        {"Texture size", GL_MAX_TEXTURE_SIZE},
        {"Renderbuffer size", GL_MAX_RENDERBUFFER_SIZE},
        {"Samples", GL_MAX_SAMPLES},
        {"Draw buffers", GL_MAX_DRAW_BUFFERS},
        {"Vertex attributes", GL_MAX_VERTEX_ATTRIBS},
        {"Texture units", GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS},
        {"Uniform block bytes", GL_MAX_UNIFORM_BLOCK_SIZE},
        {"Geometry vertices", GL_MAX_GEOMETRY_OUTPUT_VERTICES},
    };
    puts("\nLimits:");
    for (size_t i = 0; i < COUNT(limits); i++)
        printf("  %-22s%d\n", limits[i].label, driver_integer(limits[i].name));
}

static void print_extensions(void)
{
    int count = driver_integer(GL_NUM_EXTENSIONS);
    printf("\nExtensions (%d):\n", count);
    for (int i = 0; i < count; i++)
        printf("  %s\n", (const char *)glGetStringi(GL_EXTENSIONS, (GLuint)i));
}

/* Leaves an OpenGL ES context current. */
static const char *embedded_version(EGLDisplay display)
{
    eglBindAPI(EGL_OPENGL_ES_API);
    EGLContext context = eglCreateContext(display, NULL, NULL, (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE});
    bool works = context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
    return works ? driver_string(GL_VERSION) : "none";
}

int command_info(const Options *options)
{
    EGLDisplay display = driver_open(options->driver);
    EGLContext desktop = eglGetCurrentContext();
    const char *renderer = driver_string(GL_RENDERER), *detail = strchr(renderer, '(');
    printf("Renderer:   %s\n", renderer);
    if (options->driver == DRIVER_CLIPSPACE && detail)
        printf("CPU path:   %.*s\n", (int)strcspn(detail + 1, ",)"), detail + 1);
    printf("OpenGL:     %s\n", driver_string(GL_VERSION));
    printf("GLSL:       %s\n", driver_string(GL_SHADING_LANGUAGE_VERSION));
    printf("OpenGL ES:  %s\n", embedded_version(display));
    printf("EGL:        %s\n", eglQueryString(display, EGL_VERSION));
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, desktop);
    print_limits();
    print_extensions();
    driver_close(display);
    return EXIT_SUCCESS;
}
