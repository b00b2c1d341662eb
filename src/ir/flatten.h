/* What the parts of ir_flatten share.
 *
 * Flattening replays the source form into a second builder, tracking each variable's current value. That one walk
 * builds SSA, propagates constants, unrolls loops and turns divergent control flow into masks. */
#pragma once

#include "ir/code.h"

typedef struct Binding {
    Value value;
    /* The depth of divergence at which the value was last assigned in all lanes, running or not. Leaving that depth
     * must restore the lanes that were not running. */
    uint32_t spoiled_at;
} Binding;

typedef struct Change {
    Variable variable;
    Binding before;
} Change;

/* An `if`, or the rest of a construct from which some lanes may have broken away. */
typedef struct Conditional {
    Value condition; /* divergent: the lanes that run inside */
    Value outer_running;
    Block guarded; /* the block that the other lanes broke to, or 0 for an `if` */
    Variable first_inner;
    uint32_t first_change;
    bool divergent, branches;
} Conditional;

typedef struct ArrayPlace {
    uint32_t length;
    uint32_t offset; /* in the routine's array memory, once `in_memory` */
    bool in_memory, needs_memory;
} ArrayPlace;

typedef struct Flattener {
    Arena *arena;
    const Instr *source;
    Ir *ir;
    unsigned lanes;
    Value *values;     /* by source value */
    uint32_t *weights; /* the cost of the source up to each instruction */
    Binding *bindings;
    uint32_t *stamps, stamp; /* for visiting each variable once */
    LIST(Change) changes;
    LIST(Conditional) conditionals;
    LIST(Block) blocks;
    Value running, yes, no;
    uint32_t divergence;
    uint64_t steps;
    struct LoopFacts **loops; /* by source value */
    ArrayPlace *arrays;       /* by first variable */
    uint32_t array_bytes;
    bool must_restart;
} Flattener;

static inline bool varies(const Flattener *f, Value value)
{
    return f->ir->instrs[value].rate & RATE_VARIES;
}

/* flatten.c */
void replay(Flattener *f, Value begin, Value end);

/* flatten_branches.c */
void bind(Flattener *f, Variable variable, Binding binding);
void undo_changes(Flattener *f, uint32_t count);
void open_conditional(Flattener *f, Value condition, Block guarded, Variable first_inner, uint32_t weight);
void close_conditional(Flattener *f);

/* flatten_loops.c */
void replay_loop(Flattener *f, Value loop);

/* flatten_memory.c */
Value replay_memory(Flattener *f, Instr instr); /* with operands already mapped */
Value replay_variable(Flattener *f, const Instr *instr);
