/* clipspace view: the scene in a window. It draws only when something has changed, so a still picture costs nothing. */
#include "banner.h"
#include "commands.h"
#include "glfw.h"
#include "scene.h"

#include <sys/stat.h>

static const double seconds_between_checks = 0.1, shortest_frame = 1.0 / 60;
static const float degrees_a_pixel = 0.4F, degrees_a_key = 15, zoom_step = 1.15F;

/* Editors save by writing in place or by renaming a new file, and one of these shows either. */
typedef struct Stamp {
    uint64_t file, size, seconds, nanoseconds;
} Stamp;

typedef struct Viewer {
    GLFWwindow *window;
    Scene scene;
    Shot shot;
    Banner banner;
    char *problems; /* of the newest shaders, or null */
    Stamp stamps[STAGE_COUNT];
    double cursor[2];
    bool paused, needs_drawing;
} Viewer;

static bool shaders_changed(Viewer *viewer)
{
    Stamp stamps[STAGE_COUNT] = {0};
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        const char *path = viewer->scene.options->shaders[stage];
        struct stat status;
        if (path && stat(path, &status) == 0)
            stamps[stage] = (Stamp){status.st_ino, (uint64_t)status.st_size, (uint64_t)status.st_ctim.tv_sec,
                                    (uint64_t)status.st_ctim.tv_nsec};
    }
    bool changed = memcmp(stamps, viewer->stamps, sizeof stamps) != 0;
    memcpy(viewer->stamps, stamps, sizeof stamps);
    return changed;
}

static void load_shaders(Viewer *viewer)
{
    bool is_reload = viewer->scene.program.id || viewer->problems;
    free(viewer->problems);
    viewer->problems = scene_load_shaders(&viewer->scene);
    if (viewer->problems || is_reload)
        fputs(viewer->problems ? viewer->problems : "clipspace: reloaded the shaders\n", stderr);
    viewer->needs_drawing = true;
}

static Viewer *wake(GLFWwindow *window)
{
    Viewer *viewer = glfw.GetWindowUserPointer(window);
    viewer->needs_drawing = true;
    return viewer;
}

static void orbit(Camera *camera, float around, float above)
{
    camera->around = fmodf(camera->around + around, 360);
    camera->above = fmaxf(-90, fminf(90, camera->above + above));
}

static void zoom(Viewer *viewer, float steps)
{
    float radius = viewer->scene.model.radius, *distance = &viewer->shot.camera.distance;
    *distance = fmaxf(radius * 1e-4F, fminf(radius * 1e4F, *distance / powf(zoom_step, steps)));
}

static void print_camera(const Camera *camera)
{
    vec3 position;
    camera_position(position, camera);
    printf("--camera %g,%g,%g --target %g,%g,%g\n", position[0], position[1], position[2], camera->target[0],
           camera->target[1], camera->target[2]);
    fflush(stdout);
}

/* Letters and signs come as text, so that they are the same on any keyboard layout. */
static void on_character(GLFWwindow *window, unsigned character)
{
    Viewer *viewer = wake(window);
    switch (character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character) {
    case '+':
    case '=': zoom(viewer, 1); break;
    case '-': zoom(viewer, -1); break;
    case ' ': viewer->paused = !viewer->paused; break;
    case 'w': viewer->shot.wireframe = !viewer->shot.wireframe; break;
    case 'r': viewer->shot = scene_shot(&viewer->scene); break;
    case 'c': print_camera(&viewer->shot.camera); break;
    case 'q': glfw.SetWindowShouldClose(window, true); break;
    default: break;
    }
}

static void on_key(GLFWwindow *window, int key, int code, int action, int modifiers)
{
    (void)code, (void)modifiers;
    if (action == GLFW_RELEASE)
        return;
    orbit(&wake(window)->shot.camera, degrees_a_key * (float)((key == GLFW_KEY_RIGHT) - (key == GLFW_KEY_LEFT)),
          degrees_a_key * (float)((key == GLFW_KEY_UP) - (key == GLFW_KEY_DOWN)));
    if (key == GLFW_KEY_ESCAPE)
        glfw.SetWindowShouldClose(window, true);
}

/* The cursor in the framebuffer's pixels, from the bottom left. */
static void place_mouse(const Viewer *viewer, float *out)
{
    int width, height;
    glfw.GetWindowSize(viewer->window, &width, &height);
    out[0] = (float)(viewer->cursor[0] / width * viewer->shot.width);
    out[1] = (float)((1 - viewer->cursor[1] / height) * viewer->shot.height);
}

static bool is_held(GLFWwindow *window, int button)
{
    return glfw.GetMouseButton(window, button) == GLFW_PRESS;
}

static void on_cursor(GLFWwindow *window, double x, double y)
{
    Viewer *viewer = glfw.GetWindowUserPointer(window);
    float right = (float)(x - viewer->cursor[0]), down = (float)(y - viewer->cursor[1]);
    float height = (float)viewer->shot.height;
    bool drags = is_held(window, GLFW_MOUSE_BUTTON_LEFT);
    viewer->cursor[0] = x;
    viewer->cursor[1] = y;
    if (drags)
        orbit(&wake(window)->shot.camera, -degrees_a_pixel * right, degrees_a_pixel * down);
    else if (is_held(window, GLFW_MOUSE_BUTTON_RIGHT) || is_held(window, GLFW_MOUSE_BUTTON_MIDDLE))
        camera_pan(&wake(window)->shot.camera, -right / height, down / height);

    /* Shadertoy's mouse moves only in a drag, and glslViewer's always. */
    bool hovers = scene_feeds(&viewer->scene, offsetof(Facts, mouse)) &&
                  !source_is_toy(&viewer->scene.program.sources[STAGE_FRAGMENT]);
    if (drags || hovers)
        place_mouse(viewer, wake(window)->shot.mouse);
}

/* Shadertoy keeps the place of the last click in iMouse.zw, negated once the button is up. */
static void on_button(GLFWwindow *window, int button, int action, int modifiers)
{
    (void)modifiers;
    Viewer *viewer = wake(window);
    if (button != GLFW_MOUSE_BUTTON_LEFT)
        return;
    float *mouse = viewer->shot.mouse;
    if (action == GLFW_PRESS) {
        place_mouse(viewer, mouse);
        place_mouse(viewer, mouse + 2);
    } else {
        mouse[2] = -fabsf(mouse[2]);
        mouse[3] = -fabsf(mouse[3]);
    }
}

static void on_scroll(GLFWwindow *window, double sideways, double up)
{
    (void)sideways;
    zoom(wake(window), (float)up);
}

static void on_refresh(GLFWwindow *window)
{
    wake(window);
}

static void on_resize(GLFWwindow *window, int width, int height)
{
    (void)width, (void)height;
    wake(window);
}

static _Noreturn void refuse_window(void)
{
    const char *reason = NULL;
    glfw.GetError(&reason);
    fail("cannot open a window: %s; 'clipspace render' needs none", reason ? reason : "GLFW gave no reason");
}

/* Clipspace is reached through EGL, which finds it by path. GLX would need the loader's path set before we start. */
static void open_window(Viewer *viewer)
{
    const Options *options = viewer->scene.options;
    int samples = scene_samples(&viewer->scene);
    driver_select(options->driver);
    glfw_load();
    if (!glfw.Init())
        refuse_window();
    if (options->driver == DRIVER_CLIPSPACE)
        glfw.WindowHint(GLFW_CONTEXT_CREATION_API, GLFW_EGL_CONTEXT_API);
    glfw.WindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfw.WindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfw.WindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_COMPAT_PROFILE);
    glfw.WindowHint(GLFW_SAMPLES, samples > 1 ? samples : 0);
    char *title = format_text("%s - clipspace", options->model ? options->model : options->shaders[STAGE_FRAGMENT]);
    GLFWwindow *window = viewer->window = glfw.CreateWindow(options->size[0], options->size[1], title, NULL, NULL);
    free(title);
    if (!window)
        refuse_window();
    glfw.MakeContextCurrent(window);
    driver_confirm(options->driver);
    glfw.GetCursorPos(window, &viewer->cursor[0], &viewer->cursor[1]);
    glfw.SetWindowUserPointer(window, viewer);
    glfw.SetCharCallback(window, on_character);
    glfw.SetKeyCallback(window, on_key);
    glfw.SetCursorPosCallback(window, on_cursor);
    glfw.SetMouseButtonCallback(window, on_button);
    glfw.SetScrollCallback(window, on_scroll);
    glfw.SetWindowRefreshCallback(window, on_refresh);
    glfw.SetFramebufferSizeCallback(window, on_resize);
}

static void draw(Viewer *viewer)
{
    Shot *shot = &viewer->shot;
    viewer->needs_drawing = false;
    glfw.GetFramebufferSize(viewer->window, &shot->width, &shot->height);
    if (shot->width == 0 || shot->height == 0)
        return;
    scene_draw(&viewer->scene, shot);
    if (viewer->problems)
        banner_draw(&viewer->banner, viewer->problems, shot->width, shot->height);
    glfw.SwapBuffers(viewer->window);
    driver_check("drawing");
}

static bool is_moving(const Viewer *viewer)
{
    const Scene *scene = &viewer->scene;
    return !viewer->paused && (scene->options->turntable || scene_feeds(scene, offsetof(Facts, time)) ||
                               scene_feeds(scene, offsetof(Facts, frame)) || scene_feeds(scene, offsetof(Facts, date)));
}

static void run_until_closed(Viewer *viewer)
{
    while (!glfw.WindowShouldClose(viewer->window)) {
        double start = seconds_now();
        if (shaders_changed(viewer))
            load_shaders(viewer);
        bool moves = is_moving(viewer);
        if (viewer->needs_drawing || moves)
            draw(viewer);
        double wait = moves ? start + shortest_frame - seconds_now() : seconds_between_checks;
        glfw.WaitEventsTimeout(fmax(wait, 1e-6));
        if (moves && !viewer->paused) {
            viewer->shot.seconds += seconds_now() - start;
            viewer->shot.frame++;
        }
    }
}

int command_view(const Options *options)
{
    Viewer viewer = {.scene = scene_load(options)};
    viewer.shot = scene_shot(&viewer.scene);
    shaders_changed(&viewer);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        if (options->shaders[stage] && !viewer.stamps[stage].file)
            fail("cannot find the shader '%s'", options->shaders[stage]);
    open_window(&viewer);
    load_shaders(&viewer);
    run_until_closed(&viewer);
    free(viewer.problems);
    scene_free(&viewer.scene);
    glfw.Terminate();
    return EXIT_SUCCESS;
}
