/* Asks the driver to examine frames, of a program or of a scene, and reads the records that it writes.
 *
 * The tool knows only what docs/explain.md says: some environment variables, and a stream of JSON lines. */
#pragma once

#include "records.h"

typedef struct Inquiry {
    const Options *options;
    FILE *stream;
    int first_frame; /* our number for the frame that the driver calls 0 */
    cJSON *records;
    bool has_ended, shaders_failed;
} Inquiry;

/* Call it before the driver makes a context. */
Inquiry inquiry_open(const Options *options, int first_frame);
void inquiry_read(Inquiry *inquiry); /* takes the records that have come since the last time */
void inquiry_draw_scene(Inquiry *inquiry, int first_frame, int last_frame);
void inquiry_free(Inquiry *inquiry);

/* The whole of a command: runs the program or draws the scene, and calls `conclude` as soon as the frames are over.
 * Returns what that returns, unless that is 0 and the program failed. */
int inquire(const Options *options, int (*conclude)(Inquiry *inquiry));
