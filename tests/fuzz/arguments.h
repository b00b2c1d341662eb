/* Arguments for GL calls, made from the bytes of a fuzzer's input. Past its end, every byte is 0.
 *
 * Invariant: memory behind a pointer is enough for any counts that come with it, so a fault is the driver's. */
#pragma once

#include "gl/support.h"

typedef void Step(void);

typedef struct Enums {
    const GLenum *values;
    size_t count;
} Enums;

/* Generated from gl.xml. */
extern const Enums enums_Any, enums_InternalFormat;
extern Step *const every_call[];
extern const size_t every_call_count;

/* calls.c: carries out one input, on a new context. */
void make_calls(const uint8_t *data, size_t size);

/* scenes.c: steps of several calls, which make state that single calls would seldom reach. */
extern Step *const scene_steps[];
extern const size_t scene_step_count;

extern uint8_t output[]; /* for whatever GL writes */
extern GLsync last_sync;

void start_taking(const uint8_t *data, size_t size);
bool input_is_left(void);

uint8_t take_byte(void);
uint32_t take_below(size_t limit);
GLbitfield take_bits(void);
GLenum take_enum(const Enums *group); /* mostly one of the group */
GLint take_integer(void);             /* any */
GLint take_count(void);               /* at most 64, and perhaps negative */
GLint take_extent(void);              /* a count, or more than every limit */
GLint take_name(void);
float take_float(void);
GLsync take_sync(void);

/* A list that is being made calls only lower ones, as one that called itself twice would take years. */
GLuint take_list(void);
GLsizei take_list_count(void);

/* Wild, until an array is in client memory, which GL cannot check. */
GLint take_vertex(void);
GLenum take_index_type(void);

const void *take_data(void);
const void *take_address(GLenum binding); /* an offset if a buffer is bound there */
const void *take_array(void);
const void *take_pixel_output(void);
const void *const *take_index_lists(void);
const char *take_string(void);
const char *const *take_strings(void);
const GLint *take_counts(void);
const GLint *take_integers(void);
const GLenum *take_enums(const Enums *group);
const float *take_floats(void);
const double *take_doubles(void);

#define TAKE_ONE_OF(...) take_enum(&(Enums){(const GLenum[]){__VA_ARGS__}, sizeof((GLenum[]){__VA_ARGS__}) / 4})
