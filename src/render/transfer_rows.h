/* What uploads, readbacks, blits and mipmaps share: routines that write one row of pixels, and running them. */
#pragma once

#include "jit/routine.h"
#include "render/transfer.h"

/* A row routine's arguments. The source is one row for each sample, or whatever the routine takes it to be. */
enum { ROW_SOURCE = 0, ROW_DESTINATION = MAX_SAMPLES, ROW_PARAMETERS };

/* Ends a row routine: stores each item's texel, and uses up `words`. Texels of under four bytes spill into the next
 * one's place, which that one then overwrites. */
void row_store(Ir *ir, const Format *format, Value *words);

typedef struct Row {
    const Routine *routine;
    const uint8_t *from[MAX_SAMPLES];
    unsigned samples, from_bytes; /* no samples: `from[0]` is not a row, and is passed as it is */
    uint8_t *to;
    unsigned to_bytes;
    bool reads_destination;
    uint32_t *parameters; /* or NULL. The first word is set to the number of the first item's pixel. */
} Row;

/* Runs a routine over `width` pixels, and touches no byte outside them. False if memory ran out. */
bool row_run(const Row *row, uint32_t width);

/* Calls `task` for rows 0 to `count - 1`, on every core if the job is large enough, and says whether all succeeded.
 * `pixel_cost` is in picoseconds. */
typedef bool RowTask(const void *context, uint32_t row);
bool rows_spread(RowTask *task, const void *context, uint32_t count, uint32_t width, unsigned pixel_cost);

/* Conversions (transfer_convert.c) */

typedef struct Conversion {
    Format from, to;
    uint8_t samples; /* averaged, if more than one */
    uint8_t flags;   /* ConvertFlags */
} Conversion;

/* Whether copying bytes does the conversion. */
bool conversion_is_copy(const Conversion *conversion);
Routine *conversion_routine(const Conversion *conversion);

/* Red, green, blue and alpha as they were unpacked from one format, made ready to be packed into another. */
void convert_components(Ir *ir, const Format *from, const Format *to, Value rgba[4]);

/* Between images (transfer.c) */

/* Finishes the work that conflicts with overwriting an area, and deals with the image's lazy clears. */
void transfer_prepare_write(Renderer *renderer, const ImageSlice *slice, Rect area);

/* One sample's pixels of an image, from (x, y). */
Pixels view_pixels(const ImageView *view, int32_t x, int32_t y, unsigned sample);

typedef struct Reading {
    const ImageView *from;
    Rect area;
    Pixels to;
    unsigned flags;
    bool resolves; /* otherwise it reads one sample */
    unsigned sample;
    /* If the whole source goes, the same way up, into the whole of an image: that image, which then takes over the
     * source's lazy clear. Otherwise NULL. */
    Image *heir;
} Reading;

bool transfer_read_samples(Renderer *renderer, const Reading *reading);
