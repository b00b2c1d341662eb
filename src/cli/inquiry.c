#include "inquiry.h"

#include "canvas.h"
#include "commands.h"
#include "draft.h"
#include "scene.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 10000, POLLS_BEFORE_KILLING = 200, EXIT_BY_SIGNAL = 128 };

/* Takes the value, which is null to remove the variable. */
static void set_variable(const char *name, char *value)
{
    if (value)
        setenv(name, value, true);
    else
        unsetenv(name);
    free(value);
}

Inquiry inquiry_open(const Options *options, int first_frame)
{
    if (options->driver != DRIVER_CLIPSPACE)
        fail_usage("only Clipspace can explain or trace, so leave out --driver");
    const char *const outputs[] = {options->json, options->html};
    for (size_t i = 0; i < COUNT(outputs); i++)
        if (outputs[i] && !is_standard_output(outputs[i]))
            draft_check(outputs[i]);
    /* A file in memory leaves nothing behind, however we end. */
    int file = memfd_create("clipspace-records", MFD_CLOEXEC);
    Inquiry inquiry = {options, file < 0 ? NULL : fdopen(file, "r"), first_frame, .records = cJSON_CreateArray()};
    if (!inquiry.stream)
        fail("cannot make a file for the driver's records: %s", strerror(errno));
    Range frames = options->examined;
    set_variable("CLIPSPACE_EXPLAIN", format_text("/proc/%d/fd/%d", getpid(), file));
    set_variable("CLIPSPACE_EXPLAIN_FRAMES",
                 frames.given ? format_text("%d:%d", frames.first - first_frame, frames.last - first_frame) : NULL);
    set_variable("CLIPSPACE_EXPLAIN_DRAW", options->draw != NOT_GIVEN ? format_text("%d", options->draw) : NULL);
    set_variable("CLIPSPACE_EXPLAIN_PICTURES", options->html ? format_text("1") : NULL);
    set_variable("CLIPSPACE_TRACE",
                 options->vertex != NOT_GIVEN     ? format_text("vertex=%d,%d", options->vertex, options->instance)
                 : options->pixel[0] != NOT_GIVEN ? format_text("pixel=%d,%d", options->pixel[0], options->pixel[1])
                                                  : NULL);
    return inquiry;
}

void inquiry_free(Inquiry *inquiry)
{
    cJSON_Delete(inquiry->records);
    fclose(inquiry->stream);
}

void inquiry_read(Inquiry *inquiry)
{
    char *line = NULL;
    size_t room = 0;
    clearerr(inquiry->stream);
    for (ssize_t length; !inquiry->has_ended && (length = getline(&line, &room, inquiry->stream)) > 0;) {
        if (line[length - 1] != '\n') { /* it is still being written */
            fseek(inquiry->stream, -length, SEEK_CUR);
            break;
        }
        cJSON *record = cJSON_Parse(line), *frame = FIELD(record, "frame");
        if (frame)
            cJSON_SetNumberValue(frame, frame->valuedouble + inquiry->first_frame);
        inquiry->has_ended = is_type(record, "end");
        cJSON_AddItemToArray(inquiry->records, record);
    }
    free(line);
}

void inquiry_draw_scene(Inquiry *inquiry, int first_frame, int last_frame)
{
    Scene scene = scene_load(inquiry->options);
    void *display = driver_open(DRIVER_CLIPSPACE);
    char *problems = scene_load_shaders(&scene);
    inquiry->shaders_failed = problems;
    if (problems) {
        fputs(problems, stderr);
    } else {
        Shot shot = scene_shot(&scene);
        Canvas canvas = canvas_create(shot.width, shot.height, scene_samples(&scene));
        for (shot.frame = first_frame; shot.frame <= last_frame; shot.frame++) {
            shot.seconds = shot.frame / inquiry->options->fps;
            scene_draw(&scene, &shot);
            canvas_read(&canvas);
        }
        canvas_free(&canvas);
    }
    free(problems);
    scene_free(&scene);
    driver_close(display);
    inquiry_read(inquiry);
}

static volatile sig_atomic_t child_to_signal;

/* A program that is interrupted is still explained, as far as it got. Ctrl-C has reached it already. */
static void pass_on(int number, siginfo_t *origin, void *context)
{
    (void)context;
    if (child_to_signal && origin->si_code != SI_KERNEL)
        kill(child_to_signal, number);
}

static pid_t start_program(const Options *options)
{
    fflush(NULL);
    pid_t child = fork();
    if (child < 0)
        fail("cannot start a process: %s", strerror(errno));
    if (child == 0) {
        if (is_standard_output(options->json) || is_standard_output(options->html))
            dup2(STDERR_FILENO, STDOUT_FILENO);
        _exit(command_run(options));
    }
    child_to_signal = child;
    struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    return child;
}

static bool has_exited(pid_t child, int *status)
{
    if (waitpid(child, status, WNOHANG) == 0) {
        usleep(POLL_MICROSECONDS);
        return false;
    }
    child_to_signal = 0;
    return true;
}

static int follow_program(Inquiry *inquiry, int (*conclude)(Inquiry *))
{
    pid_t child = start_program(inquiry->options);
    int status = 0;
    bool exited = false;
    while (!exited && !inquiry->has_ended) {
        exited = has_exited(child, &status);
        inquiry_read(inquiry);
    }
    if (exited && WIFSIGNALED(status))
        warn("the program was ended by a signal: %s", strsignal(WTERMSIG(status)));
    int verdict = conclude(inquiry);
    fflush(stdout);
    bool stops = !exited && inquiry->options->stop;
    for (int polls = 0; !exited; polls += polls <= POLLS_BEFORE_KILLING) {
        if (stops && (polls == 0 || polls == POLLS_BEFORE_KILLING))
            kill(child, polls ? SIGKILL : SIGTERM);
        exited = has_exited(child, &status);
    }
    int own = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_BY_SIGNAL + WTERMSIG(status);
    return stops || !own || (verdict && cJSON_GetArraySize(inquiry->records)) ? verdict : own;
}

static void check_subject(const Options *options)
{
    bool has_scene = options->model;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        has_scene |= options->shaders[stage] != NULL;
    if (has_scene == (options->program != NULL))
        fail_usage("give either a program after --, or a model or shader");
    const char *last_slash = options->model ? strrchr(options->model, '/') : NULL;
    if (last_slash && !strchr(last_slash, '.') && access(options->model, X_OK) == 0)
        fail_usage("to run a program, put -- before it: -- %s", options->model);
}

int inquire(const Options *options, int (*conclude)(Inquiry *inquiry))
{
    check_subject(options);
    Inquiry inquiry = inquiry_open(options, options->program ? 0 : options->examined.first);
    if (!options->program)
        inquiry_draw_scene(&inquiry, options->examined.first, options->examined.last);
    int status = options->program ? follow_program(&inquiry, conclude) : conclude(&inquiry);
    inquiry_free(&inquiry);
    return status;
}
