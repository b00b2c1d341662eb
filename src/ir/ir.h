/* The IR's builder: how shaders and fixed stages are written down.
 *
 * Code describes one item, a vertex or a pixel, and runs on many lanes at once. Four neighbouring lanes form a
 * quad. The builder folds constants and shares equal expressions as it goes. What is equal across lanes, what can
 * be hoisted, which loops unroll and which branches become masks is worked out later, so callers need not care.
 *
 * A Value can be used from where it is made until the end of the enclosing if, else, block or loop; constants can
 * be used anywhere. Anything else travels in a Variable. C leaves the order of arguments open, so nested calls may
 * be emitted in either order: that is harmless for pure operations, and only for them. */
#pragma once

#include "base/arena.h"
#include "ir/ops.h"

typedef struct Ir Ir;
typedef uint32_t Value; /* 0 is no value */
typedef uint32_t Variable;
typedef uint32_t Block;

/* The arena must have an escape, and owns everything. Folding needs our floating-point mode (base/cpu.h). */
Ir *ir_create(Arena *arena);
Arena *ir_arena(const Ir *ir);
uint32_t ir_size(const Ir *ir);

/* The source line that instructions are attributed to from now on. */
void ir_set_position(Ir *ir, uint32_t line);

/* Constants */

Value ir_int(Ir *ir, uint32_t bits);
Value ir_float(Ir *ir, float number);
Value ir_bool(Ir *ir, bool truth);
bool ir_constant(const Ir *ir, Value value, uint32_t *bits);

/* The operations of ops.h */

#define IR_DECLARE_1(name, flags, meaning) Value ir_##name(Ir *ir, Value a);
#define IR_DECLARE_2(name, flags, meaning) Value ir_##name(Ir *ir, Value a, Value b);
#define IR_DECLARE_3(name, flags, meaning) Value ir_##name(Ir *ir, Value a, Value b, Value c);
#define IR_DECLARE_IMMEDIATE(name, flags, meaning) Value ir_##name(Ir *ir, Value a, uint32_t immediate);
IR_UNARY_OPS(IR_DECLARE_1)
IR_BINARY_OPS(IR_DECLARE_2)
IR_TERNARY_OPS(IR_DECLARE_3)
IR_IMMEDIATE_OPS(IR_DECLARE_IMMEDIATE)

/* For ir_bytes: the source byte (0 to 3, or IR_ZERO_BYTE) of each byte of the result, lowest first. */
enum { IR_ZERO_BYTE = 0x80 };
#define IR_BYTES(b0, b1, b2, b3) ((uint32_t)(b0) | (uint32_t)(b1) << 8 | (uint32_t)(b2) << 16 | (uint32_t)(b3) << 24)

/* Functions made of them (math.c) */

Value ir_not(Ir *ir, Value a);
Value ir_ine(Ir *ir, Value a, Value b);
Value ir_ilt(Ir *ir, Value a, Value b);
Value ir_ile(Ir *ir, Value a, Value b);
Value ir_ult(Ir *ir, Value a, Value b);
Value ir_ule(Ir *ir, Value a, Value b);
Value ir_ineg(Ir *ir, Value a);
Value ir_iclamp(Ir *ir, Value a, Value low, Value high);
Value ir_udiv(Ir *ir, Value a, Value b); /* dividing by 0 gives all ones, and leaves `a` as the remainder */
Value ir_urem(Ir *ir, Value a, Value b);
Value ir_idiv(Ir *ir, Value a, Value b); /* rounds toward 0 */
Value ir_irem(Ir *ir, Value a, Value b);
Value ir_u2f(Ir *ir, Value a);
Value ir_f2u(Ir *ir, Value a); /* negative numbers wrap, as through f2i */
Value ir_fneg(Ir *ir, Value a);
Value ir_fabs(Ir *ir, Value a);
Value ir_fclamp(Ir *ir, Value a, Value low, Value high); /* NaN gives `low` */
Value ir_saturate(Ir *ir, Value a);
Value ir_fract(Ir *ir, Value a);
Value ir_lerp(Ir *ir, Value from, Value to, Value weight); /* from + weight * (to - from) */
Value ir_canonical(Ir *ir, Value a);                       /* every NaN becomes 0x7fc00000 */
Value ir_polynomial(Ir *ir, Value x, const float *coefficients /* lowest power first */, size_t count);
Value ir_rsqrt(Ir *ir, Value a);
Value ir_sin(Ir *ir, Value a);
Value ir_cos(Ir *ir, Value a);
Value ir_exp2(Ir *ir, Value a);
Value ir_log2(Ir *ir, Value a);
Value ir_pow(Ir *ir, Value base, Value exponent);

/* Across lanes */

/* In each quad: lanes l0 and l1 of `a`, then lanes l2 and l3 of `b`. */
Value ir_shuffle(Ir *ir, Value a, Value b, unsigned l0, unsigned l1, unsigned l2, unsigned l3);
Value ir_quad_lane(Ir *ir, Value a, unsigned lane);
void ir_transpose(Ir *ir, Value rows[4]);

/* A quad's pixels are (0,0), (1,0), (0,1), (1,1). These are the differences along the lane's own row or column. */
Value ir_ddx(Ir *ir, Value a);
Value ir_ddy(Ir *ir, Value a);

/* Whether a condition holds in any running lane. It may choose between ways to the same result, and nothing else:
 * results must not depend on which items share a vector. */
Value ir_any(Ir *ir, Value condition);

/* Variables and control flow */

/* A variable starts as 0 each time that its declaration is reached, and lives to the end of the enclosing
 * construct. Declare as far in as possible: a counter declared inside the block that its loop breaks to stays
 * equal across lanes even when they leave at different times. */
Variable ir_variable(Ir *ir, Value initial /* or no value */);
Value ir_get(Ir *ir, Variable variable);
void ir_set(Ir *ir, Variable variable, Value value);

/* `count` variables with consecutive numbers, which can also be chosen by a run-time index, in words from the
 * first. The index is clamped. They stay in registers if every index turns out to be constant. */
Variable ir_array(Ir *ir, uint32_t count);
Value ir_get_indexed(Ir *ir, Variable first, Value index);
void ir_set_indexed(Ir *ir, Variable first, Value index, Value value);

void ir_if(Ir *ir, Value condition);
void ir_else(Ir *ir);
void ir_end_if(Ir *ir);

/* A loop that runs very long makes its group of lanes start again, so whatever is stored before a loop ends must be
 * harmless to store twice.
 *
 * ir_break jumps to the end of any enclosing block; a loop repeats until something breaks out of it. So `for` is
 * block { declarations; loop { if (!test) break outer; block { body } step } }, `continue` breaks to the inner
 * block, and `return` to a block around the inlined function. */
Block ir_block(Ir *ir);
void ir_end_block(Ir *ir);
void ir_loop(Ir *ir);
void ir_end_loop(Ir *ir);
void ir_break(Ir *ir, Block block);
void ir_break_if(Ir *ir, Value condition, Block block);

/* Memory
 *
 * A pointer is a Value of its own kind, equal in all lanes, which only the functions below take. Offsets are in
 * bytes, under 2 GiB, and need no alignment. Loads may be hoisted and run in lanes that are switched off, so every
 * address must be valid whatever the control flow: clamp, do not branch. Stores obey the control flow. Where
 * lanes overlap, the highest wins in one-word scatters, and the highest quad in row stores. */

enum { IR_ARGUMENTS = 6, IR_MAX_LANES = 64 };

typedef enum Memory {
    MEMORY_FIXED,   /* nothing writes it while the routine runs */
    MEMORY_CHANGING /* the routine may store to it: loads keep their place */
} Memory;

Value ir_argument(Ir *ir, unsigned index);
Value ir_load_pointer(Ir *ir, Value pointer, int32_t offset); /* from fixed memory */
Value ir_offset_pointer(Ir *ir, Value pointer, Value offset); /* `offset` must be equal in all lanes */

/* A routine runs items 0 to count - 1, rounded up to a whole number of its lanes. */
Value ir_item(Ir *ir);
Value ir_lane(Ir *ir); /* the item's place among the lanes: its low two bits are its place in the quad */
/* `pointer`, moved on by `stride` bytes (1, 2, 4, 8...) for each item that came before the first lane. */
Value ir_stream(Ir *ir, Value pointer, uint32_t stride);

/* One word of fixed memory, for all lanes. */
Value ir_load(Ir *ir, Value pointer, int32_t offset);

/* Consecutive words, one for each lane. */
Value ir_load_lanes(Ir *ir, Memory memory, Value pointer, int32_t offset);
void ir_store_lanes(Ir *ir, Value pointer, int32_t offset, Value value);
/* A condition as one bit for each lane. It ignores the control flow. */
void ir_store_bits(Ir *ir, Value pointer, int32_t offset, Value condition);

/* `words` (1, 2 or 4) consecutive words from pointer + offsets + offset, in each lane. Reading several together is
 * much cheaper than one by one. Where `offsets` turns out equal in all lanes, this is a plain load. */
void ir_gather_words(Ir *ir, Memory memory, Value pointer, Value offsets, int32_t offset, unsigned words, Value *out);
Value ir_gather(Ir *ir, Value pointer, Value offsets, int32_t offset); /* one word of fixed memory */
void ir_scatter_words(Ir *ir, Value pointer, Value offsets, int32_t offset, unsigned words, const Value *values);

/* A block is 16 neighbouring lanes. The first gives each block one word of fixed memory, from entries that are 16
 * bytes apart. The others move 16 consecutive words, at an offset that is equal across the block. */
Value ir_load_by_block(Ir *ir, Value pointer, int32_t offset);
Value ir_load_block(Ir *ir, Memory memory, Value pointer, Value offsets, int32_t offset);
void ir_store_block(Ir *ir, Value pointer, Value offsets, int32_t offset, Value value);

/* Four consecutive words for each quad, one in each of its lanes, from the offset that the quad's lane `lane`
 * holds. This is the cheapest indirect access. `mask` (or no value) says which lanes are stored. */
Value ir_load_row(Ir *ir, Memory memory, Value pointer, Value offsets, unsigned lane, int32_t offset);
void ir_store_row(Ir *ir, Value pointer, Value offsets, unsigned lane, int32_t offset, Value value, Value mask);
