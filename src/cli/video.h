/* GIF and MP4, made by an ffmpeg process that is fed raw frames through a pipe. */
#pragma once

#include "picture.h"

#include <sys/types.h>

typedef struct Video {
    const char *path;
    pid_t encoder;
    int pipe;
} Video;

bool is_video(const char *path);
Video video_start(const char *path, int width, int height, double fps, bool with_alpha);
void video_add(Video *video, const Picture *picture);
void video_finish(Video *video);
