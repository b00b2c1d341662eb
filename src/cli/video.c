#include "video.h"

#include "draft.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* One palette for the whole animation, so that colours do not flicker. */
#define GIF_ARGUMENTS                                                                                                  \
    "-vf", "vflip,split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4", "-f", "gif"

/* What every player takes: H.264 with halved chroma, which needs an even size. */
#define MP4_ARGUMENTS                                                                                                  \
    "-vf", "vflip,pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p", "-c:v", "libx264",       \
        "-crf", "18", "-colorspace", "bt709", "-movflags", "+faststart", "-f", "mp4"

bool is_video(const char *path)
{
    return has_extension(path, "gif mp4");
}

static pid_t start_encoder(char *const *arguments, int input, const char *path)
{
    pid_t encoder;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    int error = posix_spawnp(&encoder, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        fail("cannot run ffmpeg to write '%s': %s; install it, or write numbered PNGs", path, strerror(error));
    return encoder;
}

Video video_start(const char *path, int width, int height, double fps, bool with_alpha)
{
    char *size = format_text("%dx%d", width, height), *rate = format_text("%.10g", fps);
    char *file = format_text("file:%s", draft_begin(path)); /* never an option or a URL */
#define INPUT_ARGUMENTS                                                                                                \
    "ffmpeg", "-v", "error", "-xerror", "-y", "-f", "rawvideo", "-pixel_format", with_alpha ? "rgba" : "rgb0",         \
        "-video_size", size, "-framerate", rate, "-i", "pipe:0"
    char *gif[] = {INPUT_ARGUMENTS, GIF_ARGUMENTS, file, NULL}, *mp4[] = {INPUT_ARGUMENTS, MP4_ARGUMENTS, file, NULL};

    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        fail("cannot make a pipe: %s", strerror(errno));
    Video video = {path, start_encoder(has_extension(path, "gif") ? gif : mp4, ends[0], path), ends[1]};
    draft_set_writer(video.encoder);
    close(ends[0]);
    free(size);
    free(rate);
    free(file);
    return video;
}

void video_add(Video *video, const Picture *picture)
{
    if (!write_all(video->pipe, picture->pixels, (size_t)picture->width * (size_t)picture->height * 4))
        fail("ffmpeg stopped before it had written '%s'", video->path);
}

void video_finish(Video *video)
{
    int status = 0;
    close(video->pipe);
    bool ended = waitpid(video->encoder, &status, 0) == video->encoder;
    draft_set_writer(0);
    if (!ended || status != 0)
        fail("ffmpeg could not write '%s'", video->path);
    draft_commit();
}
