/* Lowering: checked trees to scalar IR, with every function inlined.
 *
 * A value is an array of IR values, one for each word of its type. A bool is a condition, and a sampler is the
 * offset of its word among the default uniforms. Constant expressions are lowered too, and the builder folds them. */
#pragma once

#include "glsl/unit.h"

typedef enum PlaceKind { PLACE_VALUES, PLACE_CONSTANT, PLACE_VARIABLES, PLACE_INPUT, PLACE_UNIFORM } PlaceKind;

/* Where a variable, or a part of one, is kept. */
typedef struct Place {
    uint8_t kind, layout;
    bool picks_instance;   /* its first index chooses a vertex or a block, not an offset */
    bool starts_unwritten; /* and a journal tells of reads that find it so */
    uint8_t instance;      /* what that index chose */
    uint8_t components[4]; /* of a vector: the word of each, from the offset */
    uint32_t offset;       /* words */
    Value dynamic;         /* added to the offset: in bytes for uniforms, else in words. May be no value. */
    const Type *type;
    const uint32_t *words; /* the Values, the constant's bits or the Variables */
    struct Global *global; /* NULL for a local */
} Place;

/* One inlined call. */
typedef struct Frame {
    const struct UnitLink *unit;
    Place *locals;
    Place result;
    Block return_to; /* 0 if the function returns only at its end */
    Block break_to, continue_to;
} Frame;

typedef struct Lowering {
    Ir *ir;
    Arena *arena;
    Log *log;
    struct StageLink *stage; /* NULL while folding a constant */
    Frame *frame;
    struct Scribe *scribe; /* NULL unless the stage keeps a journal */
    Block discard_to;
    uint32_t depth;
    size_t work, lookups;
} Lowering;

/* places.c */
void spend_work(Lowering *l, size_t words);
Value *new_values(Lowering *l, uint32_t count);
Place new_place(PlaceKind kind, const Type *type, const uint32_t *words);
/* `initial` may be NULL, for zeros. */
Place new_variables(Lowering *l, const Type *type, bool indexed, const Value *initial);
Place field_place(Place place, const Field *field);
Place swizzled_place(Place place, const Type *type, const uint8_t swizzle[4]);
Place indexed_place(Lowering *l, Place place, Value index);
const Value *load_place(Lowering *l, const Place *place);
void store_place(Lowering *l, const Place *place, const Value *values);

/* lower_expressions.c */
void lowering_enter(Lowering *l);
Place lower_place(Lowering *l, const Expr *expr);
const Value *lower_value(Lowering *l, const Expr *expr);

/* arithmetic.c */

/* While `factors` is set, the value is the product of the two, not yet rounded, which a sum may fuse with. */
typedef struct Operand {
    const Type *type;
    const Value *values, *factors;
} Operand;

const Value *rounded(Lowering *l, Operand operand);
Operand apply_binary(Lowering *l, unsigned op, Operand left, Operand right, const Type *result);
const Value *apply_unary(Lowering *l, unsigned op, const Type *type, const Value *values);
Value convert_scalar(Ir *ir, Value value, Base from, Base to);
Value dot_product(Ir *ir, const Value *a, size_t a_step, const Value *b, size_t count);

/* lower_statements.c */
const Value *lower_call(Lowering *l, const Expr *call);
void inline_without_arguments(Lowering *l, const struct UnitLink *unit, const Function *function);

/* builtin_functions.c and textures.c */
const Value *lower_builtin(Lowering *l, const Expr *call);
const Value *lower_texture(Lowering *l, const Expr *call);

/* notes.c: the entries of a journal. An operation's first value is its result. */
void notes_begin(Lowering *l);
void notes_end(Lowering *l);
void note_assignment(Lowering *l, const Expr *target, const Value *values);
void note_statement(Lowering *l, const Stmt *statement, const Value *values);
void note_sample(Lowering *l, const Expr *call, const SampleRequest *request, const Value *texel);
void note_operation(Lowering *l, const char *name, Position position, const Operand *values, uint32_t count);
void note_outputs(Lowering *l);
void note_read(Lowering *l, const Expr *expr, const Place *place, const Value *values);
Place noted_unwritten(Lowering *l, Place place);
const Value *lower_print(Lowering *l, const Expr *call);

/* lower_stage.c: what lies outside the shader. */
Value read_input(Lowering *l, const Place *place, uint32_t word);
Value read_uniform(Lowering *l, const Place *place, uint32_t word);
void write_outputs(Lowering *l);
