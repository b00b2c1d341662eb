#include "output.h"

#include "draft.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

/* Where the frame's number goes in a file's name. */
typedef struct Slot {
    const char *start, *end; /* null if there is none */
    int digits;
} Slot;

/* Finds %d or %04d. The name never reaches printf, so any other % is just a character. */
static Slot find_slot(const char *path)
{
    const char *slash = strrchr(path, '/');
    for (const char *at = strchr(slash ? slash : path, '%'); at; at = strchr(at + 1, '%')) {
        size_t digits = strspn(at + 1, "0123456789");
        if (digits <= 2 && at[1 + digits] == 'd')
            return (Slot){at, at + digits + 2, (int)strtol(at + 1, NULL, 10)};
    }
    return (Slot){0};
}

static char *frame_path(const Output *output, int frame)
{
    const char *path = output->options->output, *extension = strrchr(path, '.');
    Slot slot = find_slot(path);
    if (slot.start)
        return format_text("%.*s%0*d%s", (int)(slot.start - path), path, slot.digits, frame, slot.end);
    if (output->options->frames.given && extension && !is_stream(path))
        return format_text("%.*s%04d%s", (int)(extension - path), path, frame, extension);
    return format_text("%s", path);
}

/* Without --frames, an animation lasts for one turn of the turntable, whether or not that is on. */
static Range choose_frames(const Options *options)
{
    const char *path = options->output;
    if (options->frames.given || !(is_video(path) || find_slot(path).start))
        return options->frames;
    return (Range){.last = (int)fmax(1, round(options->turn_time * options->fps)) - 1};
}

Output output_plan(const Options *options)
{
    const char *path = options->output;
    if (!path)
        fail_usage("name the file to write with -o, such as -o picture.png");
    Output output = {options, choose_frames(options), .with_alpha = options->background[3] < 1};
    if (is_standard_output(path)) {
        if (isatty(STDOUT_FILENO))
            fail_usage("standard output is a terminal; send the PNG to a file or a pipe");
        return output;
    }
    if (!has_extension(path, "png") && !is_video(path) && !is_stream(path))
        fail_usage("cannot tell what to write to '%s'; end its name in .png, .gif or .mp4", path);
    if (output.with_alpha && has_extension(path, "mp4"))
        fail_usage("an MP4 cannot have a transparent background; write PNGs or a GIF");
    char *first = is_video(path) ? format_text("%s", path) : frame_path(&output, output.frames.first);
    draft_check(first);
    free(first);
    return output;
}

static void write_png(const Output *output, int frame, const Picture *picture)
{
    size_t size;
    char *bytes = picture_encode_png(picture, output->with_alpha, &size);
    if (!is_standard_output(output->options->output)) {
        char *path = frame_path(output, frame);
        draft_write_file(path, bytes, size);
        free(path);
    } else if (!write_all(STDOUT_FILENO, bytes, size)) {
        fail("cannot write to standard output: %s", strerror(errno));
    }
    free(bytes);
}

void output_write(Output *output, int frame, Picture *picture)
{
    const Options *options = output->options;
    if (output->with_alpha)
        picture_unpremultiply(picture);
    if (!is_video(options->output)) {
        write_png(output, frame, picture);
        return;
    }
    if (!output->video.encoder)
        output->video = video_start(options->output, picture->width, picture->height, options->fps, output->with_alpha);
    video_add(&output->video, picture);
}

void output_finish(Output *output)
{
    if (output->video.encoder)
        video_finish(&output->video);
}
