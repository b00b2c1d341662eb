/* Where frames go: one PNG, numbered PNGs, PNGs on standard output, or a video. */
#pragma once

#include "options.h"
#include "video.h"

typedef struct Output {
    const Options *options;
    Range frames;
    bool with_alpha;
    Video video; /* started by the first frame */
} Output;

/* Writes nothing yet, but fails now for what would fail later. */
Output output_plan(const Options *options);
/* May change the picture. */
void output_write(Output *output, int frame, Picture *picture);
void output_finish(Output *output);
