/* Arithmetic: a table of encodings, and the few operations that take more than one instruction. */
#include "jit/x86/x86.h"

typedef struct Encoding {
    uint32_t opcode;
    bool narrow; /* works on bytes or 16-bit words, so it cannot broadcast an operand */
    bool has_immediate;
    uint8_t immediate;
    uint8_t by_constant; /* for shifts: the opcode extension of the form with an immediate count */
} Encoding;

#define WITH(value) .has_immediate = true, .immediate = (value)
enum { INTEGER = P66 | M0F, EXTENDED = P66 | M0F38, ROUND = P66 | M0F3A | 0x08, COMPARE = M0F | 0xc2 };

static const Encoding encodings[OP_constant] = {
    [OP_fsqrt] = {.opcode = M0F | 0x51},
    [OP_fround] = {.opcode = ROUND, WITH(8)},
    [OP_ffloor] = {.opcode = ROUND, WITH(9)},
    [OP_fceil] = {.opcode = ROUND, WITH(10)},
    [OP_ftrunc] = {.opcode = ROUND, WITH(11)},
    [OP_f2i] = {.opcode = PF3 | M0F | 0x5b},
    [OP_f2i_round] = {.opcode = P66 | M0F | 0x5b},
    [OP_i2f] = {.opcode = M0F | 0x5b},
    [OP_iabs] = {.opcode = EXTENDED | 0x1e},
    [OP_fadd] = {.opcode = M0F | 0x58},
    [OP_fsub] = {.opcode = M0F | 0x5c},
    [OP_fmul] = {.opcode = M0F | 0x59},
    [OP_fdiv] = {.opcode = M0F | 0x5e},
    [OP_fmin] = {.opcode = M0F | 0x5d},
    [OP_fmax] = {.opcode = M0F | 0x5f},
    [OP_feq] = {.opcode = COMPARE, WITH(0)},
    [OP_flt] = {.opcode = COMPARE, WITH(1)},
    [OP_fle] = {.opcode = COMPARE, WITH(2)},
    [OP_fne] = {.opcode = COMPARE, WITH(4)},
    [OP_iadd] = {.opcode = INTEGER | 0xfe},
    [OP_isub] = {.opcode = INTEGER | 0xfa},
    [OP_imul] = {.opcode = EXTENDED | 0x40},
    [OP_imin] = {.opcode = EXTENDED | 0x39},
    [OP_imax] = {.opcode = EXTENDED | 0x3d},
    [OP_umin] = {.opcode = EXTENDED | 0x3b},
    [OP_umax] = {.opcode = EXTENDED | 0x3f},
    [OP_ieq] = {.opcode = INTEGER | 0x76},
    [OP_igt] = {.opcode = INTEGER | 0x66},
    [OP_and] = {.opcode = INTEGER | 0xdb},
    [OP_or] = {.opcode = INTEGER | 0xeb},
    [OP_xor] = {.opcode = INTEGER | 0xef},
    [OP_andnot] = {.opcode = INTEGER | 0xdf},
    [OP_shl] = {.opcode = EXTENDED | 0x47, .by_constant = 6},
    [OP_shr] = {.opcode = EXTENDED | 0x45, .by_constant = 2},
    [OP_sar] = {.opcode = EXTENDED | 0x46, .by_constant = 4},
    [OP_shl16] = {.by_constant = 6},
    [OP_shr16] = {.by_constant = 2},
    [OP_sar16] = {.by_constant = 4},
    [OP_add16] = {.opcode = INTEGER | 0xfd, .narrow = true},
    [OP_sub16] = {.opcode = INTEGER | 0xf9, .narrow = true},
    [OP_mul16] = {.opcode = INTEGER | 0xd5, .narrow = true},
    [OP_mulhi16] = {.opcode = INTEGER | 0xe4, .narrow = true},
    [OP_mulround16] = {.opcode = EXTENDED | 0x0b, .narrow = true},
    [OP_umin16] = {.opcode = EXTENDED | 0x3a, .narrow = true},
    [OP_addsat16] = {.opcode = INTEGER | 0xdd, .narrow = true},
    [OP_subsat16] = {.opcode = INTEGER | 0xd9, .narrow = true},
    [OP_dot16] = {.opcode = INTEGER | 0xf5, .narrow = true},
    [OP_dot8] = {.opcode = EXTENDED | 0x04, .narrow = true},
    [OP_addsat8] = {.opcode = INTEGER | 0xdc, .narrow = true},
    [OP_subsat8] = {.opcode = INTEGER | 0xd8, .narrow = true},
    [OP_ffma] = {.opcode = EXTENDED | 0x98},
    [OP_ffms] = {.opcode = EXTENDED | 0x9a},
    [OP_ffnma] = {.opcode = EXTENDED | 0x9c},
};

/* Only AVX-512 can broadcast as part of another instruction. */
static Operand last_operand(Backend *backend, Operand operand, bool narrow)
{
    return operand.broadcast && (narrow || full_length(backend) != ZMM) ? reg(x86_in_register(backend, operand, SPARE))
                                                                        : operand;
}

static void swap(Operand *a, Operand *b)
{
    Operand first = *a;
    *a = *b;
    *b = first;
}

static void simple(Backend *backend, Op op, unsigned result, Operand a, Operand b)
{
    const Encoding *encoding = &encodings[op];
    if (op_info[op].arity == 1 || ((op_info[op].flags & COMMUTES) && a.in_memory))
        swap(&a, &b);
    unsigned source = x86_in_register(backend, a, TEMPORARY);
    b = last_operand(backend, b, encoding->narrow);
    bool through_mask = (op_info[op].flags & COMPARES) && full_length(backend) == ZMM;
    vector(backend, encoding->opcode, through_mask ? 1 : result, source, b);
    if (encoding->has_immediate)
        byte(backend, encoding->immediate);
    if (through_mask)
        vector(backend, PF3 | M0F38 | 0x38 /* vpmovm2d */, result, 0, reg(1));
}

static void shift_by_constant(Backend *backend, Op op, unsigned result, Operand a, uint32_t count)
{
    bool halves = op_info[op].arity == 1;
    Operand source = reg(x86_in_register(backend, a, TEMPORARY));
    vector(backend, INTEGER | (halves ? 0x71 : 0x72), encodings[op].by_constant, result, source);
    byte(backend, halves ? count & 15 : MIN(count, 32U));
}

/* For instructions that overwrite their first operand and read a second register and a third operand: puts one of
 * the three in `result`, and gives the role (0, 1 or 2) that each plays. */
static void cast_roles(Backend *backend, unsigned result, Operand operands[3], int roles[3])
{
    int first = -1;
    for (int i = 0; i < 3; i++)
        if (!operands[i].in_memory && operands[i].base == result)
            first = i;
    for (int i = 0; i < 3 && first < 0; i++)
        if (operands[i].in_memory || i == 2)
            x86_load(backend, result, operands[first = i]);
    int second = (first + 1) % 3, third = (first + 2) % 3;
    if (operands[second].in_memory) {
        second = third;
        third = (first + 1) % 3;
    }
    Operand source = reg(x86_in_register(backend, operands[second], TEMPORARY));
    operands[2] = last_operand(backend, operands[third], false);
    operands[1] = source;
    roles[first] = 0;
    roles[second] = 1;
    roles[third] = 2;
}

static void multiply_add(Backend *backend, Op op, unsigned result, Operand operands[3])
{
    static const uint32_t form_by_addend[] = {0x20 /* 231 */, 0x00 /* 132 */, 0x10 /* 213 */};
    int roles[3];
    cast_roles(backend, result, operands, roles);
    vector(backend, encodings[op].opcode + form_by_addend[roles[2]], result, operands[1].base, operands[2]);
}

static void select_lanes(Backend *backend, unsigned result, Operand operands[3])
{
    if (full_length(backend) == ZMM) {
        static const unsigned truth[] = {0xf0, 0xcc, 0xaa};
        int roles[3];
        cast_roles(backend, result, operands, roles);
        vector(backend, P66 | M0F3A | 0x25 /* vpternlogd */, result, operands[1].base, operands[2]);
        byte(backend, (truth[roles[0]] & truth[roles[1]]) | (~truth[roles[0]] & truth[roles[2]]));
        return;
    }
    /* With all three in memory, the result's register is free to serve as a third temporary. */
    Operand yes = last_operand(backend, operands[1], false);
    unsigned condition = x86_in_register(backend, operands[0], TEMPORARY);
    unsigned no = x86_in_register(backend, operands[2],
                                  !operands[0].in_memory               ? TEMPORARY
                                  : yes.in_memory || yes.base != SPARE ? SPARE
                                                                       : result);
    vector(backend, P66 | M0F3A | 0x4a /* vblendvps */, result, no, yes);
    byte(backend, condition << 4);
}

static void shuffle_bytes(Backend *backend, unsigned result, Operand a, int32_t indices)
{
    vector(backend, EXTENDED | 0x00 /* vpshufb */, result, x86_in_register(backend, a, TEMPORARY),
           constant_at(indices));
}

static void from_half(Backend *backend, unsigned result, Operand a, bool high)
{
    if (full_length(backend) == ZMM) {
        if (high) {
            shift_by_constant(backend, OP_shr, TEMPORARY, a, 16);
            a = reg(TEMPORARY);
        }
        vector(backend, PF3 | M0F38 | 0x33 /* vpmovdw */, x86_in_register(backend, a, TEMPORARY), 0, reg(TEMPORARY));
    } else {
        static const uint8_t halves[2][16] = {{0, 1, 4, 5, 8, 9, 12, 13}, {2, 3, 6, 7, 10, 11, 14, 15}};
        shuffle_bytes(backend, TEMPORARY, a, frame_quad_constant(backend, halves[high]));
        vector(backend, WIDE | P66 | M0F3A | 0x00 /* vpermq */, TEMPORARY, 0, reg(TEMPORARY));
        byte(backend, 0x08);
    }
    vector(backend, EXTENDED | 0x13 /* vcvtph2ps */, result, 0, reg(TEMPORARY));
}

static void to_half(Backend *backend, unsigned result, Operand a)
{
    vector(backend, P66 | M0F3A | 0x1d /* vcvtps2ph */, x86_in_register(backend, a, TEMPORARY), 0, reg(TEMPORARY));
    byte(backend, 0);
    vector(backend, EXTENDED | 0x33 /* vpmovzxwd */, result, 0, reg(TEMPORARY));
}

static void shuffle(Backend *backend, const Instr *instr, unsigned result, Operand a, Operand b)
{
    b = last_operand(backend, b, false);
    if (instr->args[0] == instr->args[1])
        vector(backend, INTEGER | 0x70 /* vpshufd */, result, 0, b);
    else
        vector(backend, M0F | 0xc6 /* vshufps */, result, x86_in_register(backend, a, TEMPORARY), b);
    byte(backend, instr->immediate);
}

static void shuffle_words(Backend *backend, unsigned result, Operand a, unsigned lanes)
{
    vector(backend, INTEGER | 0x70 /* vpshufd */, result, 0, a);
    byte(backend, lanes);
}

/* The machine multiplies only the even lanes to 64 bits. */
static void multiply_high(Backend *backend, unsigned result, Operand a, Operand b)
{
    const uint32_t multiply = WIDE_IN_EVEX | INTEGER | 0xf4; /* vpmuludq */
    shuffle_words(backend, SPARE, last_operand(backend, a, false), 0xf5);
    shuffle_words(backend, TEMPORARY, reg(x86_in_register(backend, b, TEMPORARY)), 0xf5);
    vector(backend, multiply, SPARE, SPARE, reg(TEMPORARY));
    unsigned first = x86_in_register(backend, a, TEMPORARY);
    vector(backend, multiply, TEMPORARY, first, reg(x86_in_register(backend, b, a.in_memory ? result : TEMPORARY)));
    vector(backend, M0F | 0xc6 /* vshufps */, result, TEMPORARY, reg(SPARE));
    byte(backend, 0xdd);
    shuffle_words(backend, result, reg(result), 0xd8);
}

static void broadcast_general(Backend *backend, unsigned result, General from)
{
    sized(backend, VMOVD_IN, XMM, TEMPORARY, 0, reg(from));
    vector(backend, VBROADCAST, result, 0, reg(TEMPORARY));
}

static void any_lane(Backend *backend, unsigned result, Operand condition)
{
    x86_lane_bits(backend, condition);
    plain(backend, 0xf7, 3 /* neg */, reg(RAX));
    plain(backend, 0x1b /* sbb */, RAX, reg(RAX));
    broadcast_general(backend, result, RAX);
}

void backend_operate(Backend *backend, const Instr *instr, unsigned part, unsigned result, const Place places[4])
{
    frame_reserve(backend);
    Op op = instr->op;
    if (op_is_arithmetic(op) && encodings[op].by_constant && !places[1].kind) {
        uint32_t count = instr->args[1] ? backend->code->instrs[instr->args[1]].immediate : instr->immediate;
        shift_by_constant(backend, op, result, x86_operand(backend, places[0]), count);
        return;
    }
    Operand operands[4] = {0};
    for (unsigned i = 0; i < op_info[op].arity; i++)
        operands[i] = x86_operand(backend, places[i]);
    switch (op) {
    case OP_ffma:
    case OP_ffms:
    case OP_ffnma: multiply_add(backend, op, result, operands); break;
    case OP_umulhi: multiply_high(backend, result, operands[0], operands[1]); break;
    case OP_select: select_lanes(backend, result, operands); break;
    case OP_bytes: shuffle_bytes(backend, result, operands[0], frame_byte_choices(backend, instr->immediate)); break;
    case OP_from_half: from_half(backend, result, operands[0], instr->immediate & 1); break;
    case OP_to_half: to_half(backend, result, operands[0]); break;
    case OP_shuffle: shuffle(backend, instr, result, operands[0], operands[1]); break;
    case OP_any: any_lane(backend, result, operands[0]); break;
    case OP_lane: x86_load(backend, result, constant_at(frame_lane_numbers(backend, part))); break;
    case OP_first_item: broadcast_general(backend, result, (General)FIRST_ITEM); break;
    default:
        if (op_is_arithmetic(op))
            simple(backend, op, result, operands[0], operands[1]);
        else if (op_info[op].flags & POINTER)
            x86_make_pointer(backend, instr, operands[1]);
        else
            x86_access_memory(backend, instr, part, result, operands);
    }
}
