/* clipspace: picks the command, and hands it its options. */
#include "commands.h"

#include <errno.h>

#define ABOUT_MODELS                                                                                                   \
    "\nMODEL is a file (OBJ, glTF, PLY, STL, Collada, FBX and more) or a built-in shape:\n"                            \
    "triangle, quad, plane, cube or sphere. With no shaders, it is drawn lit and framed.\n"                            \
    "Shaders may be written for OpenGL 3.3, WebGL, three.js, glslViewer or Shadertoy.\n"

static const Command commands[] = {
    {"render", "[MODEL] [OPTIONS] -o FILE", "Draw a model or a shader to a picture or a video",
     ABOUT_MODELS "\nExamples:\n"
                  "  clipspace render model.obj -o model.png\n"
                  "  clipspace render plane --vert wave.vert --uniform height=0.2 -o wave.png\n"
                  "  clipspace render --frag toy.frag --frames 0:89 -o toy.mp4\n"
                  "  clipspace render model.glb --turntable -o spin.gif\n",
     GROUPS_OF_A_SCENE | GROUP_OUTPUT | GROUP_FINDINGS | GROUP_JSON, command_render},
    {"view", "[MODEL] [OPTIONS]", "Show a model or a shader in a window, and reload shaders when they are saved",
     ABOUT_MODELS "\nIn the window:\n"
                  "  drag, arrow keys   orbit          W       wireframe\n"
                  "  right drag         pan            Space   pause\n"
                  "  wheel, + and -     zoom           C       print the camera's options\n"
                  "  R                  start again    Q, Esc  quit\n",
     GROUPS_OF_A_SCENE, command_view},
    {"run", "[OPTIONS] -- PROGRAM [ARGUMENTS]", "Run an OpenGL program on Clipspace",
     "\nThe program may use EGL, GLX or OSMesa. Its exit status becomes ours.\n", GROUP_PROGRAM, command_run},
    {"explain", "[OPTIONS] -- PROGRAM [ARGUMENTS], or [MODEL] [OPTIONS]", "Say why a picture is blank or wrong",
     "\nIt looks at the first three frames that draw anything. A frame ends at a swap, a readback or exit.\n"
     "With --draw, it also says why that draw shows nothing, even if the rest of the frame is fine.\n"
     "\nExamples:\n"
     "  clipspace explain --html report.html -- ./my_program\n"
     "  clipspace explain --fail-on-findings --json findings.json -- python render_test.py\n"
     "  clipspace explain cube --vert mine.vert\n",
     GROUPS_OF_A_SCENE | GROUP_PROGRAM | GROUP_MOMENT | GROUP_FINDINGS | GROUP_JSON, command_explain},
    {"trace", "--vertex N|--pixel X,Y [OPTIONS] -- PROGRAM [ARGUMENTS], or with [MODEL]",
     "Follow one vertex or pixel through the pipeline, line by line",
     "\nExamples:\n"
     "  clipspace trace --vertex 0 cube --vert mine.vert\n"
     "  clipspace trace --pixel 320,240 --frame 10 --stop -- ./my_program\n",
     GROUPS_OF_A_SCENE | GROUP_PROGRAM | GROUP_MOMENT | GROUP_TRACE | GROUP_JSON, command_trace},
    {"info", "[OPTIONS]", "Say what the driver supports, and which CPU path it uses", "", GROUP_DRIVER, command_info},
};

static void print_commands(FILE *out)
{
    fputs("Usage: clipspace COMMAND [OPTIONS]\n\nOpenGL on the CPU.\n\nCommands:\n", out);
    for (size_t i = 0; i < COUNT(commands); i++)
        fprintf(out, "  %-9s%s\n", commands[i].name, commands[i].summary);
    fputs("\nTry 'clipspace render cube -o cube.png', or 'clipspace COMMAND --help'.\n", out);
}

static const Command *find_command(const char *name)
{
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT(commands); i++) {
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
        suggestion_offer(&suggestion, commands[i].name);
    }
    fail_usage("unknown command '%s'%s", name,
               suggestion.best ? suggestion_hint(&suggestion) : "; see 'clipspace --help'");
}

static int obey(int count, char **arguments)
{
    if (count < 2) {
        print_commands(stderr);
        return EXIT_USAGE;
    }
    if (is_one_of(arguments[1], strlen(arguments[1]), "--help -h help")) {
        if (count > 2)
            options_parse(find_command(arguments[2]), (char *[]){"--help", NULL});
        print_commands(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(arguments[1], "--version") == 0) {
        puts("clipspace " CLIPSPACE_VERSION);
        return EXIT_SUCCESS;
    }
    const Command *command = find_command(arguments[1]);
    Options options = options_parse(command, arguments + 2);
    int status = command->run(&options);
    options_free(&options);
    return status;
}

int main(int count, char **arguments)
{
    int status = obey(count, arguments);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write to standard output: %s", strerror(errno));
    return status;
}
