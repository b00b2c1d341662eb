/* The flat form as steps on single vectors, in the order in which they will be emitted. */
#pragma once

#include "jit/backend.h"

typedef uint32_t Vector; /* value * parts + part; later ones are temporaries; 0 is none */
enum { NEVER = INT32_MAX };

typedef enum StepKind {
    STEP_OPERATE,
    STEP_COPY,    /* a phi on the path that was taken, or a carry on entry */
    STEP_CAPTURE, /* notes where `result` will get its value from when the next jump is taken */
    STEP_IF,
    STEP_END_IF,
    STEP_LOOP,
    STEP_END_LOOP,
    STEP_BODY
} StepKind;

typedef struct Step {
    const Instr *instr;
    uint8_t kind, part;
    bool makes_offsets; /* a later step reads the result as such */
    Vector result, operands[4];
    uint32_t result_use, next_use[4]; /* the next step that reads each, or NEVER */
} Step;

static inline bool step_reads_offsets(const Step *step)
{
    return step->kind == STEP_OPERATE && op_has_offsets(step->instr->op);
}

typedef struct Schedule {
    LIST(Step) steps;
    unsigned parts;
    uint32_t vector_count;
} Schedule;

Schedule schedule(Arena *arena, const Code *code, unsigned parts);

/* Constants and loads of fixed memory have no step: they are read from where they are. Otherwise PLACE_NONE. */
Place resting_place(const Code *code, Value value, uint32_t part_offset);
