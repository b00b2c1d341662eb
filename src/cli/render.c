/* clipspace render: draws each frame without a window, and writes it out. */
#include "canvas.h"
#include "commands.h"
#include "draft.h"
#include "findings.h"
#include "output.h"
#include "scene.h"

#include <unistd.h>

typedef enum Phase { PHASE_LOAD, PHASE_DRIVER, PHASE_SHADERS, PHASE_DRAW, PHASE_WRITE, PHASE_COUNT } Phase;

typedef struct Stopwatch {
    double last, spent[PHASE_COUNT];
} Stopwatch;

static void end_phase(Stopwatch *stopwatch, Phase phase)
{
    double now = seconds_now();
    stopwatch->spent[phase] += now - stopwatch->last;
    stopwatch->last = now;
}

static void print_timings(const Stopwatch *stopwatch)
{
    static const char *const names[PHASE_COUNT] = {"load", "driver", "shaders", "draw", "write"};
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        fprintf(stderr, "%-8s%9.2f ms\n", names[phase], stopwatch->spent[phase] * 1e3);
}

static void show_progress(int done, int total, double seconds)
{
    static const char full[] = "##############################";
    int width = (int)strlen(full);
    if (total < 2 || !isatty(STDERR_FILENO))
        return;
    fprintf(stderr, "\r[%-*.*s] %d/%d frames, %.0f s left\033[K%s", width, (int)((double)width * done / total), full,
            done, total, seconds / done * (total - done), done == total ? "\n" : "");
}

/* Returns whether every frame was one flat colour. */
static bool render_frames(Scene *scene, Output *output, Stopwatch *stopwatch)
{
    Shot shot = scene_shot(scene);
    Canvas canvas = canvas_create(shot.width, shot.height, scene_samples(scene));
    Range frames = output->frames;
    double start = seconds_now();
    bool all_flat = true;
    for (shot.frame = frames.first; shot.frame <= frames.last; shot.frame++) {
        shot.seconds = shot.frame / scene->options->fps;
        scene_draw(scene, &shot);
        canvas_read(&canvas);
        all_flat = all_flat && picture_is_flat(&canvas.picture);
        end_phase(stopwatch, PHASE_DRAW);
        output_write(output, shot.frame, &canvas.picture);
        end_phase(stopwatch, PHASE_WRITE);
        show_progress(shot.frame - frames.first + 1, frames.last - frames.first + 1, stopwatch->last - start);
    }
    output_finish(output);
    end_phase(stopwatch, PHASE_WRITE);
    canvas_free(&canvas);
    return all_flat;
}

static bool can_be_read_again(const Options *options)
{
    bool has_stream = options->model && is_stream(options->model);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        has_stream |= options->shaders[stage] && is_stream(options->shaders[stage]);
    for (size_t i = 0; i < options->textures.count; i++)
        has_stream |= is_stream(options->textures.items[i].text);
    return !has_stream;
}

/* Draws the first frame again, with the driver looking for the reason. */
static void explain_flat_picture(const Options *options, int frame)
{
    Inquiry inquiry = inquiry_open(options, frame);
    mute_warnings();
    inquiry_draw_scene(&inquiry, frame, frame);
    findings_volunteer(&inquiry);
    inquiry_free(&inquiry);
}

int command_render(const Options *options)
{
    Stopwatch stopwatch = {.last = seconds_now()};
    Output output = output_plan(options);
    Scene scene = scene_load(options);
    end_phase(&stopwatch, PHASE_LOAD);
    bool explains = options->explain || options->json || options->html || options->fail_on_findings;
    Inquiry inquiry = explains ? inquiry_open(options, output.frames.first) : (Inquiry){0};
    void *display = driver_open(options->driver);
    end_phase(&stopwatch, PHASE_DRIVER);
    char *problems = scene_load_shaders(&scene);
    end_phase(&stopwatch, PHASE_SHADERS);

    int status = problems ? EXIT_FAILURE : EXIT_SUCCESS;
    if (problems)
        fputs(problems, stderr);
    bool is_flat = !problems && render_frames(&scene, &output, &stopwatch);
    if (options->timings)
        print_timings(&stopwatch);
    free(problems);
    scene_free(&scene);
    driver_close(display);
    if (explains) {
        inquiry.shaders_failed = status != EXIT_SUCCESS;
        inquiry_read(&inquiry);
        int verdict = findings_report(&inquiry);
        inquiry_free(&inquiry);
        return status ? status : verdict;
    }
    if (is_flat && options->driver == DRIVER_CLIPSPACE && can_be_read_again(options))
        explain_flat_picture(options, output.frames.first);
    return status;
}
