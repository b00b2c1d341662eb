/* Programs that keep a journal: the same lowering, with stores that tell what one chosen invocation did.
 *
 * The journal is a buffer in the place of the stage's last uniform block. Each entry is the index of a GlslNote,
 * followed by the words of that note's values. */
#pragma once

#include "glsl/glsl.h"

enum { JOURNAL_BLOCK = MAX_STAGE_BLOCKS - 1, JOURNAL_WORDS = 1 << 20 };

typedef struct Journal {
    /* gl_VertexID and gl_InstanceID, or the whole parts of gl_FragCoord.xy. Zeros choose every invocation of a geometry
     * shader, so the draw must have one primitive. */
    uint32_t chosen[2];
    /* What floats and integers hold before they are first written. With 0, the program computes what it always does. */
    uint32_t unwritten[2];
    uint32_t length; /* of `words`; over JOURNAL_WORDS if entries were left out */
    uint32_t words[JOURNAL_WORDS];
} Journal;

typedef enum GlslNoteKind {
    NOTE_INPUT,
    NOTE_ASSIGNMENT,
    NOTE_BRANCH, /* an if's condition */
    NOTE_RETURN,
    NOTE_SAMPLE, /* the texel, then the coordinates */
    NOTE_PRINT,  /* the name is the format */
    NOTE_DISCARD,
    NOTE_OUTPUT,
    NOTE_NOT_FINITE, /* the result of an operator or built-in function, then its operands */
    NOTE_UNWRITTEN   /* a variable was read while it held Journal.unwritten */
} GlslNoteKind;

/* A place in the source that makes entries. */
typedef struct GlslNote {
    GlslNoteKind kind;
    Stage stage;
    const GlslUnit *unit; /* NULL, like the line, for inputs and outputs */
    uint32_t line;
    const char *name;
    const GlslType *types;
    uint32_t value_count, word_count;
    bool may_be_unwritten;
} GlslNote;

/* Has a unit keep the text that it was compiled from, memory allowing. Call it before the unit is shared. */
void glsl_unit_keep_source(GlslUnit *unit, const char *source);
const char *glsl_unit_source(const GlslUnit *unit); /* or NULL */
/* The kept text from the start of a line, as #line numbers them; or NULL. */
const char *glsl_unit_line(const GlslUnit *unit, uint32_t line);

/* Whether it declares a uniform of this name, used or not. */
bool glsl_unit_declares_uniform(const GlslUnit *unit, const char *name, size_t length);
