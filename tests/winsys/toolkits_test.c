/* What programs really go through: GLFW and SDL2 on GLX and on EGL, judged by screenshot, and Mesa's small utilities.
 */
#include "winsys/window.h"

#include <stdio.h>

#include <GLFW/glfw3.h>
#define GLFW_EXPOSE_NATIVE_X11
#include <GLFW/glfw3native.h>
#include <SDL.h>
#include <SDL_syswm.h>

enum { WIDTH = 320, HEIGHT = 240 };

static void bind_vertex_array(void)
{
    GLuint vertex_array;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
}

static void glfw_shows_the_picture(void **state)
{
    (void)state;
    assert_true(glfwInit());
    for (int variant = 0; variant < 4; variant++) {
        bool hinted = variant & 1, on_egl = variant & 2;
        glfwDefaultWindowHints();
        glfwWindowHint(GLFW_CONTEXT_CREATION_API, on_egl ? GLFW_EGL_CONTEXT_API : GLFW_NATIVE_CONTEXT_API);
        if (hinted) {
            glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
            glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
            glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
            glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
            glfwWindowHint(GLFW_SAMPLES, 4);
        }
        GLFWwindow *window = glfwCreateWindow(WIDTH, HEIGHT, "test", NULL, NULL);
        assert_non_null(window);
        glfwMakeContextCurrent(window);
        glfwSwapInterval(1);
        assert_int_equal(get_integer(GL_SAMPLES), hinted ? 4 : 0);
        assert_int_equal(glfwGetWindowAttrib(window, GLFW_CONTEXT_VERSION_MINOR), 3);
        bind_vertex_array();
        draw_flag(WIDTH, HEIGHT);
        glfwSwapBuffers(window);
        assert_shows_flag(glfwGetX11Display(), glfwGetX11Window(window), WIDTH, HEIGHT);
        glfwDestroyWindow(window);
    }
    glfwTerminate();
}

static void sdl_shows_the_picture(void **state)
{
    (void)state;
    for (int variant = 0; variant < 4; variant++) {
        bool hinted = variant & 1, on_egl = variant & 2;
        SDL_SetHint(SDL_HINT_VIDEO_X11_FORCE_EGL, on_egl ? "1" : "0");
        assert_int_equal(SDL_VideoInit("x11"), 0);
        if (hinted) {
            SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
            SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
            SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
        }
        SDL_Window *window = SDL_CreateWindow("test", 0, 0, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
        SDL_GLContext context = SDL_GL_CreateContext(window);
        assert_non_null(context);
        assert_int_equal(eglGetCurrentContext() != NULL, on_egl);
        bind_vertex_array();
        draw_flag(WIDTH, HEIGHT);
        SDL_GL_SwapWindow(window);
        SDL_SysWMinfo system;
        SDL_VERSION(&system.version);
        assert_true(SDL_GetWindowWMInfo(window, &system));
        assert_shows_flag(system.info.x11.display, system.info.x11.window, WIDTH, HEIGHT);
        SDL_GL_DeleteContext(context);
        SDL_DestroyWindow(window);
        SDL_VideoQuit();
    }
}

static void assert_prints(const char *command, const char *wanted)
{
    FILE *output = popen(command, "r");
    bool found = false;
    for (char line[1024]; fgets(line, sizeof line, output);)
        found |= strstr(line, wanted) != NULL;
    assert_int_equal(pclose(output), 0);
    assert_true(found);
}

static void the_information_programs_name_us(void **state)
{
    (void)state;
    assert_prints("glxinfo", "OpenGL renderer string: Clipspace");
    assert_prints("eglinfo", "EGL vendor string: Clipspace");
    assert_prints("es2_info", "GL_RENDERER: Clipspace");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(glfw_shows_the_picture),
        cmocka_unit_test(sdl_shows_the_picture),
        cmocka_unit_test(the_information_programs_name_us),
    };
    start_x_server(24, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    stop_x_server();
    return failures;
}
