/* Appending instructions, with folding and sharing of equal expressions.
 *
 * Invariant: a value that is shared dominates its new use, because its construct is still open. */
#include "ir/code.h"

/* clang-format off */
#define INFO_1(name, flags, meaning) [OP_##name] = {#name, 1, flags},
#define INFO_2(name, flags, meaning) [OP_##name] = {#name, 2, flags},
#define INFO_3(name, flags, meaning) [OP_##name] = {#name, 3, flags},
#define INFO(name, arity, flags) [OP_##name] = {#name, arity, flags},
const OpInfo op_info[OP_COUNT] = {
    {"none", 0, PLACED},
    IR_UNARY_OPS(INFO_1) IR_BINARY_OPS(INFO_2) IR_TERNARY_OPS(INFO_3) IR_IMMEDIATE_OPS(INFO_1) IR_OTHER_OPS(INFO)
};
/* clang-format on */

enum {
    NEARBY_BUCKETS = 4096,
    FIRST_CAPACITY = 512,
    MOST_INSTRUCTIONS = 1 << 22 /* more count as running out of memory */
};

/* Buckets lie near that of the newest operand, so that building a long routine stays in the cache. */
static Value *bucket_of(const Ir *ir, const Instr *instr)
{
    uint64_t head = (uint64_t)instr->immediate << 32 | (uint32_t)(instr->op | instr->part << 8 | instr->pieces << 16);
    uint64_t front = (uint64_t)instr->args[1] << 32 | instr->args[0];
    uint64_t back = (uint64_t)instr->args[3] << 32 | instr->args[2];
    uint64_t hash = hash_mix(hash_mix(0, head), front + back * 0x2545f4914f6cdd1dULL);
    Value newest = MAX(instr->args[0], MAX(instr->args[1], instr->args[2]));
    return &ir->buckets[(newest ? (uint64_t)2 * newest + hash % NEARBY_BUCKETS : hash) & (ir->capacity * 2 - 1)];
}

static void link_into(Ir *ir, Value *bucket, Value value)
{
    ir->links[value].older = *bucket;
    *bucket = value;
}

static void reserve(Ir *ir, uint32_t capacity)
{
    if (capacity > MOST_INSTRUCTIONS)
        longjmp(*ir->arena->escape, ARENA_EXHAUSTED);
    Instr *instrs = arena_take(ir->arena, capacity * sizeof *instrs, 32);
    struct Link *links = arena_take(ir->arena, capacity * sizeof *links, 8);
    if (ir->count) {
        memcpy(instrs, ir->instrs, ir->count * sizeof *instrs);
        memcpy(links, ir->links, ir->count * sizeof *links);
    }
    ir->instrs = instrs;
    ir->links = links;
    ir->buckets = ARENA_ARRAY(ir->arena, Value, (size_t)capacity * 2);
    ir->capacity = capacity;
    for (Value value = 1; value < ir->count; value++)
        if (!(op_info[instrs[value].op].flags & PLACED))
            link_into(ir, bucket_of(ir, &instrs[value]), value);
}

Ir *ir_create(Arena *arena)
{
    Ir *ir = ARENA_NEW(arena, Ir);
    ir->arena = arena;
    reserve(ir, FIRST_CAPACITY);
    ir->instrs[0] = (Instr){0};
    ir->links[0] = (struct Link){.open = true};
    ir->count = ir->last_store = 1;
    LIST_PUSH(arena, ir->variables, (VariableInfo){0});
    return ir;
}

Arena *ir_arena(const Ir *ir)
{
    return ir->arena;
}

uint32_t ir_size(const Ir *ir)
{
    return ir->count;
}

void ir_set_position(Ir *ir, uint32_t line)
{
    ir->line = line;
}

Code ir_code(const Ir *ir)
{
    assert(!ir->region);
    return (Code){.instrs = ir->instrs, .count = ir->count, .variable_count = ir->variables.count};
}

static bool same_expression(const Instr *a, const Instr *b)
{
    return a->op == b->op && a->immediate == b->immediate && a->part == b->part && a->pieces == b->pieces &&
           !memcmp(a->args, b->args, sizeof a->args);
}

/* On top of the rate that the caller gave. */
static unsigned rate_of(const Ir *ir, const Instr *instr)
{
    unsigned rate = instr->rate | ir->instrs[instr->args[0]].rate | ir->instrs[instr->args[1]].rate |
                    ir->instrs[instr->args[2]].rate;
    return instr->op == OP_any ? rate & RATE_CHANGES : rate;
}

Value ir_emit(Ir *ir, Instr instr)
{
    bool placed = op_info[instr.op].flags & PLACED;
    if (!placed) {
        Value simpler = ir_fold(ir, &instr);
        if (simpler)
            return simpler;
    }
    if (UNLIKELY(ir->count == ir->capacity))
        reserve(ir, ir->capacity * 2);

    Value value = ir->count;
    ir->links[value] = (struct Link){0};
    if (!placed) {
        Value *bucket = bucket_of(ir, &instr), known = *bucket;
        while (known && !same_expression(&ir->instrs[known], &instr))
            known = ir->links[known].older;
        if (known && ir->links[ir->instrs[known].region].open)
            return known;
        link_into(ir, bucket, value);
    }
    /* What never changes is hoisted, so it belongs to no construct. */
    instr.rate = (uint8_t)(rate_of(ir, &instr) | (placed ? RATE_CHANGES : 0));
    instr.region = instr.rate & RATE_CHANGES ? ir->region : 0;
    instr.line = ir->line;
    ir->instrs[ir->count++] = instr;
    if (op_info[instr.op].flags & EFFECT)
        ir->last_store = value;
    return value;
}

Value ir_open(Ir *ir, Op op, Value condition)
{
    Value opener = ir_emit(ir, (Instr){.op = op, .args = {condition, 0, 0, ir->variables.count}});
    ir->links[opener].open = true;
    ir->region = opener;
    if (op == OP_loop) {
        LIST_PUSH(ir->arena, ir->outer_loops, ir->loop);
        ir->loop = ir->last_store = opener;
    }
    return opener;
}

void ir_close(Ir *ir, Op op, Value condition)
{
    Value opener = ir->region;
    assert(ir->instrs[opener].op + 1 == (int)op);
    Value closer = ir_emit(ir, (Instr){.op = op, .args = {condition, 0, 0, ir->variables.count}});
    ir->instrs[opener].immediate = closer;
    ir->links[opener].open = false;
    ir->region = ir->instrs[opener].region;
    if (op == OP_end_loop)
        ir->loop = ir->outer_loops.items[--ir->outer_loops.count];
}

void ir_truncate(Ir *ir, uint32_t count)
{
    assert(ir->region < count);
    while (ir->count > count) {
        const Instr *instr = &ir->instrs[--ir->count];
        if (!(op_info[instr->op].flags & PLACED))
            *bucket_of(ir, instr) = ir->links[ir->count].older;
    }
    ir->last_store = MIN(ir->last_store, count - 1) + !(count - 1);
}

Value ir_int(Ir *ir, uint32_t bits)
{
    return ir_emit(ir, (Instr){.op = OP_constant, .immediate = bits});
}

Value ir_float(Ir *ir, float number)
{
    return ir_int(ir, float_bits(number));
}

Value ir_bool(Ir *ir, bool truth)
{
    return ir_int(ir, truth ? ~0U : 0);
}

bool ir_constant(const Ir *ir, Value value, uint32_t *bits)
{
    if (ir->instrs[value].op != OP_constant)
        return false;
    *bits = ir->instrs[value].immediate;
    return true;
}

#define DEFINE_1(name, flags, meaning)                                                                                 \
    Value ir_##name(Ir *ir, Value a)                                                                                   \
    {                                                                                                                  \
        assert(a);                                                                                                     \
        return ir_emit(ir, (Instr){.op = OP_##name, .args = {a}});                                                     \
    }
#define DEFINE_2(name, flags, meaning)                                                                                 \
    Value ir_##name(Ir *ir, Value a, Value b)                                                                          \
    {                                                                                                                  \
        assert(a &&b);                                                                                                 \
        return ir_emit(ir, (Instr){.op = OP_##name, .args = {a, b}});                                                  \
    }
#define DEFINE_3(name, flags, meaning)                                                                                 \
    Value ir_##name(Ir *ir, Value a, Value b, Value c)                                                                 \
    {                                                                                                                  \
        assert(a &&b &&c);                                                                                             \
        return ir_emit(ir, (Instr){.op = OP_##name, .args = {a, b, c}});                                               \
    }
#define DEFINE_IMMEDIATE(name, flags, meaning)                                                                         \
    Value ir_##name(Ir *ir, Value a, uint32_t immediate)                                                               \
    {                                                                                                                  \
        assert(a);                                                                                                     \
        return ir_emit(ir, (Instr){.op = OP_##name, .immediate = immediate, .args = {a}});                             \
    }
IR_UNARY_OPS(DEFINE_1)
IR_BINARY_OPS(DEFINE_2)
IR_TERNARY_OPS(DEFINE_3)
IR_IMMEDIATE_OPS(DEFINE_IMMEDIATE)

Value ir_shuffle(Ir *ir, Value a, Value b, unsigned l0, unsigned l1, unsigned l2, unsigned l3)
{
    unsigned lanes = l0 | l1 << 2 | l2 << 4 | l3 << 6;
    return ir_emit(ir, (Instr){.op = OP_shuffle, .rate = RATE_VARIES, .immediate = lanes, .args = {a, b}});
}

Value ir_quad_lane(Ir *ir, Value a, unsigned lane)
{
    return ir_shuffle(ir, a, a, lane, lane, lane, lane);
}

void ir_transpose(Ir *ir, Value rows[4])
{
    Value low01 = ir_shuffle(ir, rows[0], rows[1], 0, 1, 0, 1), high01 = ir_shuffle(ir, rows[0], rows[1], 2, 3, 2, 3);
    Value low23 = ir_shuffle(ir, rows[2], rows[3], 0, 1, 0, 1), high23 = ir_shuffle(ir, rows[2], rows[3], 2, 3, 2, 3);
    rows[0] = ir_shuffle(ir, low01, low23, 0, 2, 0, 2);
    rows[1] = ir_shuffle(ir, low01, low23, 1, 3, 1, 3);
    rows[2] = ir_shuffle(ir, high01, high23, 0, 2, 0, 2);
    rows[3] = ir_shuffle(ir, high01, high23, 1, 3, 1, 3);
}

Value ir_ddx(Ir *ir, Value a)
{
    return ir_fsub(ir, ir_shuffle(ir, a, a, 1, 1, 3, 3), ir_shuffle(ir, a, a, 0, 0, 2, 2));
}

Value ir_ddy(Ir *ir, Value a)
{
    return ir_fsub(ir, ir_shuffle(ir, a, a, 2, 3, 2, 3), ir_shuffle(ir, a, a, 0, 1, 0, 1));
}

/* Under divergent control the answer changes with the lanes that run, even for a constant. */
Value ir_any(Ir *ir, Value condition)
{
    return ir_emit(ir, (Instr){.op = OP_any, .rate = RATE_CHANGES, .args = {condition}});
}
