/* Display lists (GL 3.3 compatibility, 5.4). A list is a recording of calls, replayed through the ordinary code, which
 * raises their errors then. The recorders are generated; they and entry_points.txt use what is declared here. */
#pragma once

#include "gl/legacy/legacy.h"
#include "gl/texture/texture_image.h"

typedef void Replay(Context *ctx, const void *arguments);

typedef struct Command {
    struct Command *next;
    Replay *replay;
    uint16_t call;
    bool unpacks; /* its pixels are in the list, tightly packed */
    uint64_t arguments[];
} Command;

/* A block of memory that a list owns. */
typedef struct ListBlock {
    struct ListBlock *next;
    Storage *storage; /* a reference that goes with it, or NULL */
    uint64_t bytes[];
} ListBlock;

typedef struct DisplayList {
    Object object;
    Command *first;
    ListBlock *blocks;
} DisplayList;

/* One of the three commands of vertex.h. */
enum { STEP_BEGIN = INPUT_COUNT, STEP_END };

typedef struct Step {
    Vec4 value;
    uint32_t input; /* or a STEP_ */
    GLenum type;    /* or the primitive mode */
} Step;

typedef struct Recorder {
    DisplayList list;
    Command **end;
    bool failed;            /* memory ran out */
    bool unpacks, bypasses; /* what has been learnt of the call being recorded */
    Step *steps;            /* those since the last command */
    size_t step_count, step_capacity;
} Recorder;

void list_abandon(Context *ctx);

/* Records the call in progress. Returns whether it is to be carried out as well. */
bool list_record(Context *ctx, Replay *replay, const void *arguments, size_t size);
bool list_executes(Context *ctx); /* that answer alone */

/* Appends a command. NULL if memory ran out, as for list_allocate(), which gives aligned memory. */
Command *list_append(Context *ctx, Call call, Replay *replay, const void *arguments, size_t size);
void *list_allocate(Context *ctx, size_t size);
void list_hold(Context *ctx, Storage *storage);

/* list_geometry.c. The first records a step, and carries it out if the list's mode says so. */
void list_give(Context *ctx, unsigned input, Vec4 value, GLenum type);
void list_add_step(Context *ctx, unsigned input, Vec4 value, GLenum type);
void list_compile_steps(Context *ctx);

/* list_capture.c: what a call points to, as it is now. These give NULL where replaying is bound to raise an error. */
const void *list_copy(Context *ctx, const void *values, int64_t count, size_t size);
const void *list_copy_names(Context *ctx, GLsizei count, GLenum type, const void *names);
const void *list_copy_bytes(Context *ctx, GLenum target, int64_t size, const void *bytes);
const void *list_copy_image(Context *ctx, GLenum target, unsigned dimensions, Extent size, GLenum format, GLenum type,
                            const void *pixels);

/* And the draws, which are recorded as the vertices that they read. These return what list_record() does. */
bool list_record_arrays(Context *ctx, GLenum mode, const GLint *firsts, const GLsizei *counts, GLsizei draws);
bool list_record_elements(Context *ctx, GLenum mode, const GLsizei *counts, GLenum type, const void *const *indices,
                          GLsizei draws, const GLint *base_vertices);
bool list_refuse(Context *ctx);

size_t list_name_size(GLenum type); /* 0 unless glCallLists takes the type */
