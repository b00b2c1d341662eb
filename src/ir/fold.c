/* Simplifying an instruction as it is built.
 *
 * Every rule makes the program smaller or cheaper, so folding ends. Float rules look at one operation and its
 * constants only, and keep its value but for the sign of a zero and the flushing of a denormal. */
#include "ir/code.h"

enum { ONE = 0x3f800000 };
#define ALL_ONES 0xffffffffU
#define SIGN 0x80000000U

static bool is(const Ir *ir, Value value, uint32_t bits)
{
    return ir->instrs[value].op == OP_constant && ir->instrs[value].immediate == bits;
}

static bool is_zero(const Ir *ir, Value value)
{
    return is(ir, value, 0) || is(ir, value, SIGN);
}

/* x, if the value is x ^ bits. */
static Value flipped(const Ir *ir, Value value, uint32_t bits)
{
    const Instr *instr = &ir->instrs[value];
    return instr->op == OP_xor && is(ir, instr->args[1], bits) ? instr->args[0] : 0;
}

static Value fold_float_constant(Ir *ir, Op op, Value a, uint32_t constant)
{
    bool zero = !(constant & ~SIGN);
    if (((op == OP_fadd || op == OP_fsub) && zero) || ((op == OP_fmul || op == OP_fdiv) && constant == ONE))
        return a;
    uint32_t exponent = constant >> 23 & 0xff;
    if (op == OP_fdiv && !(constant & 0x7fffff) && exponent >= 1 && exponent <= 253)
        return ir_fmul(ir, a, ir_int(ir, (constant & SIGN) | (254 - exponent) << 23));
    return 0;
}

/* a `op` constant. */
static Value fold_with_constant(Ir *ir, Op op, Value a, Value b)
{
    uint32_t constant = ir->instrs[b].immediate, inner;
    Instr left = ir->instrs[a];
    bool associates = op == OP_iadd || op == OP_imul || op == OP_and || op == OP_or || op == OP_xor || op == OP_umin;
    if (associates && left.op == op && ir_constant(ir, left.args[1], &inner)) {
        Value merged = ir_int(ir, ir_evaluate(op, inner, constant, 0));
        return ir_emit(ir, (Instr){.op = op, .args = {left.args[0], merged}});
    }
    if (op == OP_umin && left.op == OP_and && ir_constant(ir, left.args[1], &inner) && inner <= constant)
        return a;
    switch (op) {
    case OP_isub: return ir_iadd(ir, a, ir_int(ir, -constant));
    case OP_iadd:
    case OP_xor:
    case OP_shl:
    case OP_shr:
    case OP_sar:
    case OP_add16:
    case OP_sub16:
    case OP_umax: return constant ? 0 : a;
    case OP_imul:
        if (is_power_of_two(constant))
            return ir_shl(ir, a, ir_int(ir, (uint32_t)__builtin_ctz(constant)));
        return constant ? 0 : b;
    case OP_umin:
    case OP_and: return constant == ALL_ONES ? a : constant ? 0 : b;
    case OP_or: return constant == ALL_ONES ? b : constant ? 0 : a;
    case OP_andnot: return constant == ALL_ONES ? ir_not(ir, a) : constant ? 0 : b;
    default: return fold_float_constant(ir, op, a, constant);
    }
}

static Value fold_binary(Ir *ir, Op op, Value a, Value b)
{
    Value plain;
    switch (op) {
    case OP_and:
        if ((plain = flipped(ir, a, ALL_ONES)))
            return ir_andnot(ir, plain, b);
        if ((plain = flipped(ir, b, ALL_ONES)))
            return ir_andnot(ir, plain, a);
        return a == b ? a : 0;
    case OP_or:
    case OP_imin:
    case OP_imax:
    case OP_umin:
    case OP_umax: return a == b ? a : 0;
    case OP_xor:
    case OP_isub:
    case OP_igt: return a == b ? ir_int(ir, 0) : 0;
    case OP_ieq: return a == b ? ir_bool(ir, true) : 0;
    case OP_andnot:
        if (a == b || is(ir, a, ALL_ONES))
            return ir_int(ir, 0);
        if ((plain = flipped(ir, a, ALL_ONES)))
            return ir_and(ir, plain, b);
        return is(ir, a, 0) ? b : 0;
    default: return 0;
    }
}

static Value fold_select(Ir *ir, Value condition, Value yes, Value no)
{
    uint32_t bits;
    if (ir_constant(ir, condition, &bits))
        return bits ? yes : no;
    if (yes == no)
        return yes;
    Value plain = flipped(ir, condition, ALL_ONES);
    if (plain)
        return ir_select(ir, plain, no, yes);
    if (ir->instrs[yes].op == OP_select && ir->instrs[yes].args[0] == condition)
        return ir_select(ir, condition, ir->instrs[yes].args[1], no);
    if (ir->instrs[no].op == OP_select && ir->instrs[no].args[0] == condition)
        return ir_select(ir, condition, yes, ir->instrs[no].args[2]);
    if (is(ir, no, 0))
        return ir_and(ir, condition, yes);
    if (is(ir, yes, 0))
        return ir_andnot(ir, condition, no);
    return is(ir, yes, ALL_ONES) ? ir_or(ir, condition, no) : 0;
}

static Value fold_multiply_add(Ir *ir, Op op, Value a, Value b, Value c)
{
    if (is(ir, b, ONE))
        return op == OP_ffma ? ir_fadd(ir, a, c) : op == OP_ffms ? ir_fsub(ir, a, c) : ir_fsub(ir, c, a);
    return op != OP_ffnma && is_zero(ir, c) ? ir_fmul(ir, a, b) : 0;
}

static Value fold_arithmetic(Ir *ir, Instr *instr)
{
    const OpInfo *info = &op_info[instr->op];
    Value *args = instr->args;
    unsigned constants = 0;
    for (unsigned i = 0; i < info->arity; i++)
        constants |= (unsigned)(ir->instrs[args[i]].op == OP_constant) << i;
    if (constants == (1U << info->arity) - 1) {
        uint32_t b = info->arity == 1 ? instr->immediate : ir->instrs[args[1]].immediate;
        return ir_int(ir, ir_evaluate(instr->op, ir->instrs[args[0]].immediate, b, ir->instrs[args[2]].immediate));
    }
    /* Constants go second; otherwise the older value goes first. */
    if ((info->flags & COMMUTES) && !(constants & 2) && ((constants & 1) || args[0] > args[1])) {
        Value first = args[0];
        args[0] = args[1];
        args[1] = first;
        constants = (constants & 4) | (constants & 1) << 1;
    }
    if (info->arity == 2)
        return constants & 2 ? fold_with_constant(ir, instr->op, args[0], args[1])
                             : fold_binary(ir, instr->op, args[0], args[1]);
    if (instr->op == OP_select)
        return fold_select(ir, args[0], args[1], args[2]);
    return info->arity == 3 ? fold_multiply_add(ir, instr->op, args[0], args[1], args[2]) : 0;
}

/* A lane of a value that is already equal across its quad is that value. */
static Value fold_shuffle(const Ir *ir, const Instr *instr)
{
    enum { IDENTITY = 0xe4, EVERY_FIELD = 0x55 };
    if (instr->args[0] != instr->args[1])
        return 0;
    const Instr *source = &ir->instrs[instr->args[0]];
    bool equal = source->op == OP_shuffle && source->args[0] == source->args[1] && source->immediate % EVERY_FIELD == 0;
    return equal || !(source->rate & RATE_VARIES) || instr->immediate == IDENTITY ? instr->args[0] : 0;
}

/* Constant steps of a pointer become part of the access. */
static void fold_displacement(const Ir *ir, Instr *instr)
{
    const Instr *pointer = &ir->instrs[instr->args[0]];
    uint32_t step;
    if (pointer->op == OP_offset_pointer && ir_constant(ir, pointer->args[1], &step)) {
        instr->args[0] = pointer->args[0];
        instr->immediate += step;
    }
}

Value ir_fold(Ir *ir, Instr *instr)
{
    if (op_is_arithmetic(instr->op))
        return fold_arithmetic(ir, instr);
    switch (instr->op) {
    case OP_shuffle: return fold_shuffle(ir, instr);
    case OP_any: return ir->instrs[instr->args[0]].rate & RATE_VARIES ? 0 : instr->args[0];
    case OP_offset_pointer: return is(ir, instr->args[1], 0) ? instr->args[0] : 0;
    case OP_load:
    case OP_load_lanes:
    case OP_load_pointer:
    case OP_gather: fold_displacement(ir, instr); return 0;
    default: return 0;
    }
}
