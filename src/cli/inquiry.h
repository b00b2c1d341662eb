/* Asks the driver to examine frames, of a program or of a scene, and reads the records that it writes.
 *
 * The tool knows only what docs/explain.md says: some environment variables, and a stream of JSON lines. */
#pragma once

#include "options.h"

#include <cJSON.h>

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

/* Reading records. What is missing is "", or NOT_GIVEN. */
#define FIELD cJSON_GetObjectItemCaseSensitive
const char *text_of(const cJSON *record, const char *key);
long long number_of(const cJSON *record, const char *key);
bool is_type(const cJSON *record, const char *type);

#define FOR_EACH(item, array) for (cJSON *item = (array) ? (array)->child : NULL; item; item = item->next)

/* Copies of the records of one type, without what is only for pictures unless `whole`. */
cJSON *inquiry_collect(const Inquiry *inquiry, const char *type, bool whole);

/* Prints a program's own text, with whatever could steer a terminal replaced, and later lines indented. */
void print_safely(FILE *out, const char *text, int indent);
/* "FILE:LINE" or "vertex shader, line LINE", for the caller to free. */
char *place_text(const Inquiry *inquiry, const cJSON *record);
void write_whole_file(const char *path, const char *text);
void write_json(const char *path, const cJSON *json);
