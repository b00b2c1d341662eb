/* The way in: what the environment asks for, the guard around each event, and the stream. */
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/cpu.h"
#include "explain/explainer.h"

enum { DEFAULT_FRAMES = 3, ARENA_KEPT = 16 << 20 };

/* Recursive, as a listener may call GL. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static Inquiry shared_inquiry;
static Explainer *explainers;
static pid_t their_process;

/* One or two numbers that are not negative, after a prefix. Returns how many. */
static int read_numbers(const char *variable, const char *prefix, int *first, int *second)
{
    const char *text = secure_getenv(variable);
    if (!text || strncmp(text, prefix, strlen(prefix)) != 0)
        return 0;
    int *const numbers[] = {first, second}, count = 0;
    for (text += strlen(prefix); count < 2 && *text >= '0' && *text <= '9'; count++) {
        char *end;
        long number = strtol(text, &end, 10);
        *numbers[count] = (int)MIN(number, UNLIMITED);
        text = end + (*end != '\0');
    }
    return count;
}

static void read_settings(Inquiry *inquiry)
{
    int unused, *traced = inquiry->traced;
    read_numbers("CLIPSPACE_EXPLAIN_DRAW", "", &inquiry->draw, &unused);
    inquiry->wants_pictures = secure_getenv("CLIPSPACE_EXPLAIN_PICTURES");
    if (read_numbers("CLIPSPACE_TRACE", "vertex=", traced, traced + 1))
        inquiry->trace = TRACE_VERTEX;
    else if (read_numbers("CLIPSPACE_TRACE", "pixel=", traced, traced + 1) == 2)
        inquiry->trace = TRACE_PIXEL;
    int given = read_numbers("CLIPSPACE_EXPLAIN_FRAMES", "", &inquiry->first_frame, &inquiry->last_frame);
    if (given == 1)
        inquiry->last_frame = inquiry->first_frame;
    inquiry->frames_left = given ? UNLIMITED : inquiry->trace ? 1 : DEFAULT_FRAMES;
}

static const Inquiry default_inquiry = {.last_frame = UNLIMITED, .frames_left = DEFAULT_FRAMES, .draw = NO_DRAW};

/* Frames are numbered across the process, for as long as the stream has one name. */
static Inquiry *join_stream(const char *path)
{
    if (shared_inquiry.path && strcmp(shared_inquiry.path, path) == 0)
        return &shared_inquiry;
    free(shared_inquiry.path);
    shared_inquiry = default_inquiry;
    shared_inquiry.path = strdup(path);
    read_settings(&shared_inquiry);
    return &shared_inquiry;
}

/* The file is opened for each record, since a program may close descriptors that it does not know. */
void emit(Explainer *explainer, const char *record)
{
    const char *path = explainer->inquiry->path;
    int file = path ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (file < 0)
        return;
    for (size_t left = strlen(record); left;) {
        ssize_t written = write(file, record, left);
        if (written < 0 && errno != EINTR)
            break;
        record += MAX(written, 0);
        left -= (size_t)MAX(written, 0);
    }
    close(file);
}

void emit_problem(Explainer *explainer, const char *message)
{
    Record record = record_begin(&explainer->arena, "problem");
    put_text(&record, "message", message);
    emit(explainer, record_end(&record));
}

Explainer *explainer_create(FindingListener *listener, void *user)
{
    const char *path = secure_getenv("CLIPSPACE_EXPLAIN");
    bool streams = path && *path;
    Explainer *explainer = streams || (listener && !path) ? malloc(sizeof *explainer) : NULL;
    if (!explainer)
        return NULL;
    pthread_mutex_lock(&lock);
    *explainer = (Explainer){.next = their_process == getpid() ? explainers : NULL,
                             .inquiry = streams ? join_stream(path) : &explainer->own_inquiry,
                             .own_inquiry = default_inquiry,
                             .listener = listener,
                             .user = user,
                             .frame_serial = 1};
    explainers = explainer;
    their_process = getpid();
    pthread_mutex_unlock(&lock);
    return explainer;
}

bool explainer_is_finished(const Explainer *explainer)
{
    return explainer->inquiry->is_finished;
}

void give_up(Explainer *explainer)
{
    longjmp(*explainer->arena.escape, ARENA_EXHAUSTED);
}

typedef void Handler(Explainer *explainer, const void *event);

static void handle_or_escape(Explainer *explainer, Handler *handle, const void *event)
{
    jmp_buf escape;
    explainer->arena.escape = explainer->frame.arena.escape = &escape;
    if (setjmp(escape)) {
        explainer->frame.has_side_effects = true; /* what was missed may have been drawn */
        emit(explainer,
             "{\"type\":\"problem\",\"message\":\"memory or time ran out, so something was not examined\"}\n");
    } else if (explainer->renderer || (explainer->renderer = renderer_create())) {
        handle(explainer, event);
    }
    explainer->arena.escape = explainer->frame.arena.escape = NULL;
}

static void guard(Explainer *explainer, Handler *handle, const void *event)
{
    pthread_mutex_lock(&lock);
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (plain && !explainer->arena.escape && !explainer_is_finished(explainer)) {
        locale_t callers_locale = uselocale(plain);
        FloatMode callers_mode = float_mode_enter();
        handle_or_escape(explainer, handle, event);
        float_mode_leave(callers_mode);
        uselocale(callers_locale);
        (explainer->arena.used > ARENA_KEPT ? arena_free : arena_reset)(&explainer->arena);
    }
    if (plain)
        freelocale(plain);
    pthread_mutex_unlock(&lock);
}

typedef struct FrameEnd {
    ImageSlice picture;
    const char *cause;
} FrameEnd;

static void on_frame_end(Explainer *explainer, const void *event)
{
    const FrameEnd *end = event;
    if (explainer->frame.has_begun || (!end->picture.image && explainer->frame.held.count))
        frame_end(explainer, end->picture.image ? end->picture : explainer->frame.last_target, end->cause);
}

void explain_frame_end(Explainer *explainer, ImageSlice picture, const char *cause)
{
    guard(explainer, on_frame_end, &(FrameEnd){picture, cause});
}

static __attribute__((destructor)) void end_frames_at_exit(void)
{
    if (their_process != getpid())
        return;
    pthread_mutex_lock(&lock);
    for (Explainer *explainer = explainers; explainer; explainer = explainer->next) {
        explainer->listener = NULL; /* what it uses may be gone */
        if (explainer->inquiry->path)
            explain_frame_end(explainer, (ImageSlice){0}, "exit");
    }
    pthread_mutex_unlock(&lock);
}

static void release_stand_ins(const StandIns *images)
{
    for (size_t i = 0; i < COUNT(images->color); i++)
        image_release(images->color[i]);
    image_release(images->depth);
    image_release(images->stencil);
}

void explainer_destroy(Explainer *explainer)
{
    if (!explainer)
        return;
    pthread_mutex_lock(&lock);
    explainer->listener = NULL;
    if (explainer->inquiry->path)
        explain_frame_end(explainer, (ImageSlice){0}, "the end of its context");
    for (Explainer **link = &explainers; *link; link = &(*link)->next) {
        if (*link == explainer) {
            *link = explainer->next;
            break;
        }
    }
    pthread_mutex_unlock(&lock);
    renderer_destroy(explainer->renderer);
    frame_forget(explainer);
    release_stand_ins(&explainer->rehearsal);
    release_stand_ins(&explainer->replay);
    image_release(explainer->probe);
    image_release(explainer->phantom_depth);
    image_release(explainer->white);
    storage_release(explainer->journal);
    arena_free(&explainer->arena);
    arena_free(&explainer->frame.arena);
    free(explainer);
}

/* Asking for state and looking at the error is how programs find out what a driver has. */
static void on_error(Explainer *explainer, const void *text)
{
    static const char probe[] = "GL_INVALID_ENUM in glGet";
    if (explainer->has_had_error || strncmp(text, probe, strlen(probe)) == 0)
        return;
    explainer->has_had_error = true;
    report_outside_draw(explainer,
                        (Finding){FINDING_GL_ERROR, ALWAYS, text,
                                  .fix = "A call that raises an error does nothing, so correct that call. This is the "
                                         "first error; CLIPSPACE_DEBUG=1 prints every one."},
                        NO_DRAW, NULL);
}

void explain_error(Explainer *explainer, const char *text)
{
    guard(explainer, on_error, text);
}

typedef struct Failure {
    const char *what, *log;
    bool was_used;
} Failure;

/* Programs try shaders out and fall back on others, so a failure alone says little. */
static void on_failure(Explainer *explainer, const void *event)
{
    const Failure *failure = event;
    if (explainer->has_had_failure)
        return;
    explainer->has_had_failure = failure->was_used;
    explainer->has_had_error |= failure->was_used; /* errors follow from it */
    int length = (int)strlen(failure->log);
    length -= length && failure->log[length - 1] == '\n';
    report_outside_draw(explainer,
                        (Finding){FINDING_SHADER_FAILED, failure->was_used ? ALWAYS : IF_BLANK_AND_UNEXPLAINED,
                                  arena_printf(&explainer->arena, "%s:\n%.*s", failure->what, length, failure->log),
                                  .fix = "Correct the shader. Have the program check GL_COMPILE_STATUS and "
                                         "GL_LINK_STATUS, and print the info log when either is false."},
                        NO_DRAW, NULL);
}

void explain_shader_failure(Explainer *explainer, const char *what, const char *log, bool was_used)
{
    guard(explainer, on_failure, &(Failure){what, log, was_used});
}

static void on_upload(Explainer *explainer, const void *upload)
{
    check_upload(explainer, upload);
}

void explain_upload(Explainer *explainer, const Upload *upload)
{
    guard(explainer, on_upload, upload);
}

static void on_draw(Explainer *explainer, const void *facts)
{
    examine_draw(explainer, facts);
}

void explain_draw(Explainer *explainer, const DrawFacts *facts)
{
    guard(explainer, on_draw, facts);
}

typedef struct ClearEvent {
    const Target *target;
    const Clear *clear;
    bool depth_was_masked;
} ClearEvent;

static void on_clear(Explainer *explainer, const void *event)
{
    const ClearEvent *clear = event;
    frame_clear(explainer, clear->target, clear->clear, clear->depth_was_masked);
}

void explain_clear(Explainer *explainer, const Target *target, const Clear *clear, bool depth_was_masked)
{
    guard(explainer, on_clear, &(ClearEvent){target, clear, depth_was_masked});
}
