/* Loads and stores. Indirect ones read each offset from memory into RAX and move a piece of a quad at a time. */
#include "jit/x86/x86.h"

enum {
    VINSERT_QUAD = P66 | M0F3A | TOUCHES_16 | 0x38,
    VEXTRACT_QUAD = P66 | M0F3A | TOUCHES_16 | 0x39,
};

static Operand lane_of(Operand vector, unsigned lane)
{
    vector.displacement += vector.broadcast ? 0 : 4 * (int32_t)lane;
    vector.broadcast = false;
    return vector;
}

static Operand indirect(Backend *x, Operand base, Operand offsets, unsigned lane)
{
    plain(x, MOV_LOAD, RAX, lane_of(offsets, lane));
    base.indexed = true;
    return base;
}

/* The operand as a whole vector in memory. */
static Operand staged(Backend *x, Operand operand, unsigned slot)
{
    if (operand.in_memory && !operand.broadcast)
        return operand;
    Operand copy = at((General)SCRATCH, (int32_t)(slot * x->vector_bytes));
    vector(x, VSTORE, x86_in_register(x, operand, TEMPORARY), 0, copy);
    return copy;
}

static void gather_quad(Backend *x, unsigned r, Operand base, Operand offsets, unsigned lane, unsigned pieces)
{
    static const uint32_t first_piece[] = {[1] = VLOAD, [2] = WIDE | PF3 | M0F | TOUCHES_8 | 0x7e, [4] = VMOVD_IN};
    sized(x, first_piece[pieces], XMM, r, 0, indirect(x, base, offsets, lane));
    for (unsigned i = 1; i < pieces; i++) {
        uint32_t insert = P66 | M0F3A | 0x22 | (pieces == 2 ? WIDE | TOUCHES_8 : TOUCHES_4);
        sized(x, insert, XMM, r, r, indirect(x, base, offsets, lane + i));
        byte(x, i);
    }
}

static void gather(Backend *x, const Instr *instr, unsigned result, Operand base, Operand offsets)
{
    gather_quad(x, result, base, offsets, instr->part, instr->pieces);
    for (unsigned quad = 1; quad < x->lanes / 4; quad++) {
        unsigned lane = 4 * quad + instr->part;
        Operand source = reg(TEMPORARY);
        if (instr->pieces == 1)
            source = indirect(x, base, offsets, lane);
        else
            gather_quad(x, TEMPORARY, base, offsets, lane, instr->pieces);
        vector(x, VINSERT_QUAD, result, result, source);
        byte(x, quad);
    }
}

static void extract_quad(Backend *x, Operand to, unsigned from, unsigned quad)
{
    vector(x, VEXTRACT_QUAD, from, 0, to);
    byte(x, quad);
}

static void store_rows(Backend *x, const Instr *instr, Operand base, const Operand operands[4])
{
    unsigned value = x86_in_register(x, operands[2], SPARE);
    for (unsigned quad = 0; quad < x->lanes / 4; quad++) {
        Operand row = indirect(x, base, operands[1], 4 * quad + instr->part);
        if (quad)
            extract_quad(x, row, value, quad);
        else
            sized(x, VSTORE, XMM, value, 0, row);
    }
}

static void store_rows_under_mask(Backend *x, const Instr *instr, Operand base, const Operand operands[4])
{
    unsigned value = x86_in_register(x, operands[2], SPARE);
    vector(x, VSIGNS_TO_MASK, 2, 0, reg(x86_in_register(x, operands[3], TEMPORARY)));
    for (unsigned quad = 0; quad < x->lanes / 4; quad++) {
        if (quad) {
            extract_quad(x, reg(TEMPORARY), value, quad);
            sized(x, WIDE | P66 | M0F3A | 0x30 /* kshiftrw */, XMM, 2, 0, reg(2));
            byte(x, 4);
        }
        Operand row = indirect(x, base, operands[1], 4 * quad + instr->part);
        sized(x, VSTORE | EVEX_ONLY | UNDER_K2, XMM, quad ? TEMPORARY : value, 0, row);
    }
}

/* AVX2's masked store is slow on AMD, so this rewrites the whole row. */
static void blend_rows(Backend *x, const Instr *instr, Operand base, const Operand operands[4])
{
    Operand value = staged(x, operands[2], 0), mask = staged(x, operands[3], 1);
    for (unsigned quad = 0; quad < x->lanes / 4; quad++) {
        Operand row = indirect(x, base, operands[1], 4 * quad + instr->part);
        sized(x, VLOAD, XMM, TEMPORARY, 0, row);
        sized(x, VLOAD, XMM, SPARE, 0, lane_of(mask, 4 * quad));
        sized(x, P66 | M0F3A | 0x4a /* vblendvps */, XMM, TEMPORARY, TEMPORARY, lane_of(value, 4 * quad));
        byte(x, SPARE << 4);
        sized(x, VSTORE, XMM, TEMPORARY, 0, row);
    }
}

/* A lane that is switched off stores to a staging slot instead, which needs no branch. */
static void scatter(Backend *x, const Instr *instr, Operand base, const Operand operands[4])
{
    Operand value = staged(x, operands[2], 0), mask = instr->args[3] ? staged(x, operands[3], 1) : operands[3];
    for (unsigned lane = 0; lane < x->lanes; lane++) {
        Operand word = indirect(x, base, operands[1], lane);
        plain(x, MOV_LOAD, RDX, lane_of(value, lane));
        if (instr->args[3]) {
            plain(x, LEA, RAX, word);
            plain(x, 0x80, 7 /* cmp */, lane_of(mask, lane));
            byte(x, 0);
            plain(x, WIDE | M0F | 0x44 /* cmove */, RAX, reg(SCRATCH));
            word = at(RAX, 0);
        }
        plain(x, MOV_STORE, RDX, word);
    }
}

void x86_access_memory(Backend *x, const Instr *instr, unsigned part, unsigned result, const Operand operands[4])
{
    Operand base = at(x86_pointer(x, instr->args[0]), (int32_t)instr->immediate);
    Operand lanes = lane_of(base, part * x->lanes), within_block = lane_of(base, part * x->lanes % 16);
    switch (instr->op) {
    case OP_load_lanes: x86_load(x, result, lanes); break;
    case OP_store_lanes: vector(x, VSTORE, x86_in_register(x, operands[1], TEMPORARY), 0, lanes); break;
    case OP_load_block: x86_load(x, result, indirect(x, within_block, operands[1], 0)); break;
    case OP_store_block:
        vector(x, VSTORE, x86_in_register(x, operands[2], TEMPORARY), 0, indirect(x, within_block, operands[1], 0));
        break;
    case OP_gather: gather(x, instr, result, base, operands[1]); break;
    case OP_scatter: scatter(x, instr, base, operands); break;
    case OP_store_row:
        (!instr->args[3]         ? store_rows
         : full_length(x) == ZMM ? store_rows_under_mask
                                 : blend_rows)(x, instr, base, operands);
        break;
    default:
        x86_lane_bits(x, operands[1]);
        base.displacement += (int32_t)(part * x->lanes / 8);
        plain(x, full_length(x) == ZMM ? P66 | MOV_STORE : 0x88 /* mov of a byte */, RAX, base);
    }
}
