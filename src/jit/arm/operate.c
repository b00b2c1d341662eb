/* Arithmetic: a table of encodings, and the operations whose meaning NEON reaches only in several steps. */
#include "jit/arm/arm.h"

static const uint32_t opcodes[OP_constant] = {
    [OP_fsqrt] = 0x6ea1f800,   [OP_ffloor] = 0x4e219800,   [OP_fceil] = 0x4ea18800,     [OP_ftrunc] = 0x4ea19800,
    [OP_fround] = 0x4e218800,  [OP_f2i] = 0x4ea1b800,      [OP_f2i_round] = 0x4e21a800, [OP_i2f] = 0x4e21d800,
    [OP_iabs] = 0x4ea0b800,    [OP_fadd] = 0x4e20d400,     [OP_fsub] = 0x4ea0d400,      [OP_fmul] = 0x6e20dc00,
    [OP_fdiv] = 0x6e20fc00,    [OP_feq] = 0x4e20e400,      [OP_flt] = 0x6ea0e400,       [OP_fle] = 0x6e20e400,
    [OP_iadd] = 0x4ea08400,    [OP_isub] = 0x6ea08400,     [OP_imul] = 0x4ea09c00,      [OP_imin] = 0x4ea06c00,
    [OP_imax] = 0x4ea06400,    [OP_umin] = 0x6ea06c00,     [OP_umax] = 0x6ea06400,      [OP_ieq] = 0x6ea08c00,
    [OP_igt] = 0x4ea03400,     [OP_and] = 0x4e201c00,      [OP_or] = 0x4ea01c00,        [OP_xor] = 0x6e201c00,
    [OP_andnot] = 0x4e601c00,  [OP_shl] = 0x6ea04400,      [OP_shr] = 0x6ea04400,       [OP_sar] = 0x4ea04400,
    [OP_add16] = 0x4e608400,   [OP_sub16] = 0x6e608400,    [OP_mul16] = 0x4e609c00,     [OP_mulround16] = 0x6e60b400,
    [OP_umin16] = 0x6e606c00,  [OP_addsat16] = 0x6e600c00, [OP_subsat16] = 0x6e602c00,  [OP_addsat8] = 0x6e200c00,
    [OP_subsat8] = 0x6e202c00, [OP_ffma] = 0x4e20cc00,     [OP_ffms] = 0x4e20cc00,      [OP_ffnma] = 0x4ea0cc00,
};

#define UPPER_HALF 0x40000000U
#define TABLE 0x4e000000U /* tbl */

static unsigned word_constant(Backend *backend, unsigned v, uint32_t word)
{
    return arm_constant(backend, v, frame_word_constant(backend, word));
}

/* Any of the registers may be the same, and `no` and `yes` may be V_A or V_B. */
static void choose(Backend *backend, unsigned result, unsigned condition, unsigned yes, unsigned no)
{
    if (result == no) {
        emit(backend, INSERT_TRUE, result, yes, condition);
    } else if (result == yes) {
        emit(backend, INSERT_FALSE, result, no, condition);
    } else {
        arm_copy(backend, result, condition);
        emit(backend, 0x6e601c00 /* bsl */, result, yes, no);
    }
}

static bool is_flushed(const Backend *backend, Value value)
{
    const Instr *instr = &backend->code->instrs[value];
    if (instr->op == OP_constant)
        return (instr->immediate & 0x7f800000) || !(instr->immediate << 1);
    return (instr->op >= OP_fadd && instr->op <= OP_fmax) || (instr->op >= OP_ffma && instr->op <= OP_ffnma) ||
           instr->op == OP_i2f;
}

/* NEON's own minimum differs on NaN and on zeros. */
static void extreme(Backend *backend, const Instr *instr, unsigned result, unsigned a, unsigned b)
{
    emit(backend, opcodes[OP_flt], V_C, instr->op == OP_fmin ? b : a, instr->op == OP_fmin ? a : b);
    choose(backend, result, V_C, a, b);
    if (!is_flushed(backend, instr->args[0]) || !is_flushed(backend, instr->args[1]))
        emit(backend, opcodes[OP_fmul], result, result, word_constant(backend, V_C, float_bits(1)));
}

/* NEON saturates, and turns NaN into 0. */
static void to_integer(Backend *backend, Op op, unsigned result, unsigned a)
{
    emit(backend, opcodes[OP_flt], V_C, word_constant(backend, V_B, float_bits(0x1p31f)), a);
    emit(backend, opcodes[op], result, a, 0);
    emit(backend, 0x4f046400 /* movi 0x80 << 24 */, V_B, 0, 0);
    emit(backend, INSERT_FALSE, result, V_B, V_C);
}

static void shift_by_constant(Backend *backend, Op op, unsigned result, unsigned a, uint32_t count)
{
    uint32_t width = op_info[op].arity == 1 ? 16 : 32;
    count = MIN(count, width);
    if (!count)
        arm_copy(backend, result, a);
    else if ((op == OP_shl || op == OP_shl16) && count < width)
        emit(backend, 0x4f005400 /* shl */, result, a, width + count);
    else
        emit(backend, op == OP_sar || op == OP_sar16 ? 0x4f000400 /* sshr */ : 0x6f000400 /* ushr */, result, a,
             2 * width - count);
}

/* NEON takes a signed byte for the count, and shifts right if it is negative. */
static void shift(Backend *backend, Op op, unsigned result, unsigned a, unsigned b)
{
    emit(backend, 0x4f010400 /* movi 32 */, V_C, 0, 0);
    emit(backend, opcodes[OP_umin], V_C, b, V_C);
    if (op != OP_shl)
        emit(backend, 0x6ea0b800 /* neg */, V_C, V_C, 0);
    emit(backend, opcodes[op], result, a, V_C);
}

/* Widens the products of both halves, and brings them back together. */
static void long_multiply(Backend *backend, uint32_t multiply, uint32_t combine, unsigned result, unsigned a,
                          unsigned b)
{
    emit(backend, multiply, V_C, a, b);
    emit(backend, multiply | UPPER_HALF, V_B, a, b);
    emit(backend, combine, result, V_C, V_B);
}

static void dot_bytes(Backend *backend, const Instr *instr, unsigned result, unsigned a, unsigned b)
{
    const Instr *factor = &backend->code->instrs[instr->args[1]];
    bool is_constant = factor->op == OP_constant;
    bool has_low = !is_constant || (factor->immediate & 0x00ff00ff),
         has_high = !has_low || !is_constant || (factor->immediate & 0xff00ff00);
    if (has_high) {
        shift_by_constant(backend, OP_shr16, V_C, a, 8);
        shift_by_constant(backend, OP_sar16, SPARE, b, 8);
        emit(backend, opcodes[OP_mul16], has_low ? V_C : result, V_C, SPARE);
    }
    if (has_low) {
        shift_by_constant(backend, OP_shl16, V_B, b, 8);
        shift_by_constant(backend, OP_sar16, V_B, V_B, 8);
        arm_copy(backend, V_A, a);
        emit(backend, 0x6f07b7e0 /* bic 0xff00 */, V_A, 0, 0);
        emit(backend, opcodes[OP_mul16], has_high ? V_A : result, V_A, V_B);
    }
    if (has_low && has_high)
        emit(backend, 0x4e600c00 /* sqadd */, result, V_A, V_C);
}

static void multiply_add(Backend *backend, Op op, unsigned result, unsigned a, unsigned b, unsigned c)
{
    unsigned sum = result == a || result == b ? V_C : result;
    if (op == OP_ffms)
        emit(backend, 0x6ea0f800 /* fneg */, sum, c, 0);
    else
        arm_copy(backend, sum, c);
    emit(backend, opcodes[op], sum, a, b);
    arm_copy(backend, result, sum);
}

static void shuffle(Backend *backend, const Instr *instr, unsigned result, unsigned a, unsigned b)
{
    static const struct {
        uint8_t lanes;
        uint32_t opcode;
    } direct[] = {{0x88, 0x4e801800 /* uzp1 */},
                  {0xdd, 0x4e805800 /* uzp2 */},
                  {0x44, 0x4ec03800 /* zip1 */},
                  {0xee, 0x4ec07800 /* zip2 */}};
    uint32_t lanes = instr->immediate;
    bool single = instr->args[0] == instr->args[1];
    if (single && lanes == (lanes & 3) * 0x55) {
        emit(backend, REPEAT_LANE | (lanes & 3) << 19, result, a, 0);
        return;
    }
    for (size_t i = 0; i < COUNT(direct); i++) {
        if (direct[i].lanes == lanes) {
            emit(backend, direct[i].opcode, result, a, b);
            return;
        }
    }
    uint8_t indices[16];
    for (unsigned i = 0; i < sizeof indices; i++)
        indices[i] = (uint8_t)((lanes >> i / 4 * 2 & 3) * 4 + i % 4 + (i >= 8 && !single ? 16 : 0));
    if (!single) { /* a table of two is consecutive registers */
        arm_copy(backend, V_A, a);
        arm_copy(backend, V_B, b);
    }
    emit(backend, TABLE | (uint32_t)!single << 13, result, single ? a : V_A,
         arm_constant(backend, V_C, frame_quad_constant(backend, indices)));
}

static void pair(Backend *backend, uint32_t first, uint32_t second, unsigned result, unsigned a, unsigned b)
{
    emit(backend, first, result, a, b);
    emit(backend, second, result, result, 0);
}

static void compute(Backend *backend, const Instr *instr, unsigned result, unsigned a, unsigned b, unsigned c)
{
    Op op = instr->op;
    switch (op) {
    case OP_f2i:
    case OP_f2i_round: to_integer(backend, op, result, a); break;
    case OP_from_half:
        pair(backend, instr->immediate & 1 ? 0x0f108400 /* shrn 16 */ : 0x0e612800 /* xtn */, 0x0e217800 /* fcvtl */,
             result, a, 0);
        break;
    case OP_to_half: pair(backend, 0x0e216800 /* fcvtn */, 0x2f10a400 /* uxtl */, result, a, 0); break;
    case OP_fne: pair(backend, opcodes[OP_feq], 0x6e205800 /* not */, result, a, b); break;
    case OP_any: pair(backend, 0x6eb0a800 /* umaxv */, REPEAT_LANE, result, a, 0); break;
    case OP_fmin:
    case OP_fmax: extreme(backend, instr, result, a, b); break;
    case OP_flt:
    case OP_fle:
    case OP_andnot: emit(backend, opcodes[op], result, b, a); break;
    case OP_shl:
    case OP_shr:
    case OP_sar: shift(backend, op, result, a, b); break;
    case OP_shl16:
    case OP_shr16:
    case OP_sar16: shift_by_constant(backend, op, result, a, instr->immediate & 15); break;
    case OP_mulhi16: long_multiply(backend, 0x2e60c000 /* umull */, 0x4e405800 /* uzp2 */, result, a, b); break;
    case OP_umulhi: long_multiply(backend, 0x2ea0c000 /* umull */, 0x4e805800 /* uzp2 */, result, a, b); break;
    case OP_dot16: long_multiply(backend, 0x0e60c000 /* smull */, 0x4ea0bc00 /* addp */, result, a, b); break;
    case OP_dot8: dot_bytes(backend, instr, result, a, b); break;
    case OP_ffma:
    case OP_ffms:
    case OP_ffnma: multiply_add(backend, op, result, a, b, c); break;
    case OP_select: choose(backend, result, a, b, c); break;
    case OP_bytes:
        emit(backend, TABLE, result, a, arm_constant(backend, V_C, frame_byte_choices(backend, instr->immediate)));
        break;
    case OP_shuffle: shuffle(backend, instr, result, a, b); break;
    default: emit(backend, opcodes[op], result, a, b);
    }
}

void backend_operate(Backend *backend, const Instr *instr, unsigned part, unsigned result, const Place places[4])
{
    frame_reserve(backend);
    Op op = instr->op;
    if (op == OP_lane) {
        arm_constant(backend, result, frame_lane_numbers(backend, part));
    } else if (op == OP_first_item) {
        emit(backend, 0x4e040c00 /* dup */, result, FIRST_ITEM, 0);
    } else if (op_info[op].flags & POINTER) {
        arm_make_pointer(backend, instr, places[1]);
    } else if (op > OP_any) {
        arm_access_memory(backend, instr, part, result, places);
    } else if (shifts_by_constant(backend->code, instr)) {
        shift_by_constant(backend, op, result, arm_in_register(backend, places[0], V_A),
                          backend->code->instrs[instr->args[1]].immediate);
    } else {
        unsigned a = arm_in_register(backend, places[0], V_A), b = arm_in_register(backend, places[1], V_B);
        compute(backend, instr, result, a, b, arm_in_register(backend, places[2], V_C));
    }
}
