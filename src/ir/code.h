/* The IR as data, for the passes and the back ends. Everyone else uses the builder.
 *
 * There are two forms. The *source* form is what the builder's callers write: variables, breaks, and conditions that
 * may differ between lanes. ir_flatten turns it into the *flat* form, which runs: plain SSA in which every branch
 * is taken by all lanes together. Its only constructs are
 *
 *     IF c; body; PHI(taken, skipped)...; END_IF          entered if c holds in any lane
 *     LOOP; CARRY(first, next)...; body; END_LOOP c       repeated while c holds in any lane
 *
 * A value is the index of its instruction. */
#pragma once

#include <stdio.h>

#include "ir/ir.h"

enum {
    COMMUTES = 1, /* in its first two operands */
    COMPARES = 2,
    PLACED = 4, /* not a pure function of its operands, so never shared or moved */
    EFFECT = 8, /* kept even if nothing uses it */
    POINTER = 16,
    OPENS = 32,
    CLOSES = 64,
};

/* clang-format off */
#define IR_OTHER_OPS(X) \
    /* name            operands flags */ \
    X(constant,        0, 0)                         /* immediate: the bits */ \
    X(shuffle,         2, 0)                         /* immediate: four 2-bit lane numbers */ \
    X(any,             1, 0) \
    X(lane,            0, 0) \
    X(first_item,      0, 0) \
    X(argument,        0, POINTER) \
    X(arrays,          0, POINTER)                   /* the routine's memory for indexed arrays */ \
    X(load_pointer,    1, POINTER) \
    X(offset_pointer,  2, POINTER) \
    X(stream,          1, POINTER) \
    /* Memory: (pointer, offsets, value, mask) or what applies of them, with the byte offset as the immediate. */ \
    X(load,            1, 0) \
    X(load_lanes,      1, 0) \
    X(gather,          2, 0)                         /* each quad: `pieces` runs of 4 / pieces words */ \
    X(load_by_block,   1, 0) \
    X(load_block,      2, 0) \
    X(store_block,     3, PLACED | EFFECT) \
    X(store_lanes,     2, PLACED | EFFECT) \
    X(store_bits,      2, PLACED | EFFECT) \
    X(store_row,       4, PLACED | EFFECT) \
    X(scatter,         4, PLACED | EFFECT) \
    /* Control. An opener's immediate is its closer. */ \
    X(if,              1, PLACED | OPENS) \
    X(end_if,          0, PLACED | CLOSES) \
    X(loop,            0, PLACED | OPENS) \
    X(end_loop,        1, PLACED | CLOSES) \
    X(phi,             2, PLACED) \
    X(carry,           2, PLACED) \
    /* Only in the source form. The immediate is a variable; a block is the variable that says it was left. */ \
    X(gather_word,     2, 0)                         /* word `part` of `pieces` consecutive ones */ \
    X(block,           0, PLACED | OPENS) \
    X(end_block,       0, PLACED | CLOSES) \
    X(break,           0, PLACED | EFFECT) \
    X(declare,         1, PLACED) \
    X(get,             0, PLACED) \
    X(set,             1, PLACED) \
    X(get_indexed,     1, PLACED) \
    X(set_indexed,     2, PLACED) \
    /* Only in shaders. */ \
    X(input,           0, 0) \
    X(uniform,         1, 0) \
    X(operand,         2, 0)                         /* (earlier operands, value) of a sample */ \
    X(sample,          1, 0) \
    X(result,          1, 0) \
    X(output,          1, PLACED | EFFECT) \
    X(record,          2, PLACED | EFFECT) \
    X(discard,         0, PLACED | EFFECT) \
    X(emit_vertex,     0, PLACED | EFFECT) \
    X(end_primitive,   0, PLACED | EFFECT)

#define IR_AS_ENUM(name, ...) OP_##name,
typedef enum Op {
    OP_none,
    IR_UNARY_OPS(IR_AS_ENUM) IR_BINARY_OPS(IR_AS_ENUM) IR_TERNARY_OPS(IR_AS_ENUM) IR_IMMEDIATE_OPS(IR_AS_ENUM)
    IR_OTHER_OPS(IR_AS_ENUM)
    OP_COUNT
} Op;
/* clang-format on */

typedef struct OpInfo {
    const char *name;
    uint8_t arity, flags;
} OpInfo;

extern const OpInfo op_info[OP_COUNT];

/* Whether the operation is a row of ops.h. */
static inline bool op_is_arithmetic(unsigned op)
{
    return op > OP_none && op < OP_constant;
}

/* How a value of the flat form varies. With neither bit, it is computed once per call and shared by all lanes. */
enum {
    RATE_VARIES = 1, /* between lanes */
    RATE_CHANGES = 2 /* while the routine runs */
};

typedef struct Instr {
    uint8_t op;
    uint8_t part, pieces; /* for gathers and rows, `part` is the quad's first lane that holds an offset */
    uint8_t rate;
    uint32_t immediate;
    union {
        Value args[4]; /* optional ones are 0 */
        struct {
            Value operands[3];
            /* Loads of changing memory: the last store before them. Variable accesses: their array, or themselves.
             * A declaration: its length. Openers and closers: the first variable not yet declared. */
            uint32_t extra;
        };
    };
    Value region; /* the opener of the innermost construct, or 0 */
    uint32_t line;
} Instr;

/* A finished list of instructions. Entry 0 is unused. */
typedef struct Code {
    Instr *instrs;
    uint32_t count;
    uint32_t variable_count; /* of the source form */
    /* The flat form. Instructions before `body` run once per call, and the rest once for every `lanes` items. */
    uint32_t body, lanes, array_bytes;
} Code;

typedef struct VariableInfo {
    Value last_access;      /* the instruction that last told its value */
    Value last_indexed_set; /* for an array's first variable */
    Variable array;
    uint32_t length;
} VariableInfo;

struct Ir {
    Arena *arena;
    Instr *instrs;
    struct Link {
        Value older; /* in the same hash bucket */
        bool open;   /* for openers */
    } * links;
    Value *buckets;
    uint32_t count, capacity;
    Value region, loop, last_store;
    uint32_t line;
    LIST(VariableInfo) variables;
    LIST(Value) outer_loops;
};

/* build.c */
Value ir_emit(Ir *ir, Instr instr); /* folds and shares, unless the operation is PLACED */
Value ir_open(Ir *ir, Op op, Value condition);
void ir_close(Ir *ir, Op op, Value condition);
void ir_truncate(Ir *ir, uint32_t count); /* forgets what came after ir_size() was `count` */
Code ir_code(const Ir *ir);

/* fold.c: a simpler value for a pure instruction, or 0. May put the operands in their canonical order. */
Value ir_fold(Ir *ir, Instr *instr);

/* The items that a call is to run. Each group of lanes may go round loops `fuel` times in all. One that runs out has
 * had no lasting effect, and the call returns with `first` naming it; otherwise `first` ends at or past `count`. */
typedef struct RoutineRun {
    uint32_t first, count;
    uint64_t fuel;
} RoutineRun;

/* interpret.c */
uint32_t ir_evaluate(Op op, uint32_t a, uint32_t b, uint32_t c);
size_t interpreter_scratch_size(const Code *code);
void interpret(const Code *code, const void *const *arguments, void *scratch, RoutineRun *run);

/* passes.c: the source form, flattened and put through each pass in turn. */
Code ir_compile(Arena *arena, const Code *source, unsigned lanes);

/* flatten.c: the flat form, not yet pruned. */
Code ir_flatten(Arena *arena, const Code *written, unsigned lanes);

/* prune.c: a copy without dead code. For the flat form, what does not change comes first. */
Code ir_prune(Arena *arena, const Code *code);

/* print.c */
void ir_print(FILE *file, const Code *code);

/* verify.c: the first instruction of a flat form that breaks a rule, or 0. */
Value ir_verify(const Code *code);

/* Whether its second operand is offsets from the first. */
static inline bool op_has_offsets(unsigned op)
{
    return op == OP_gather || op == OP_scatter || op == OP_store_row || op == OP_load_block || op == OP_store_block;
}

static inline bool op_is_opener(unsigned op)
{
    return op_info[op].flags & OPENS;
}
