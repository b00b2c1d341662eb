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

static Operand indirect(Backend *backend, Operand base, Operand offsets, unsigned lane)
{
    plain(backend, MOV_LOAD, RAX, lane_of(offsets, lane));
    base.indexed = true;
    return base;
}

/* The operand as a whole vector in memory. */
static Operand staged(Backend *backend, Operand operand, unsigned slot)
{
    if (operand.in_memory && !operand.broadcast)
        return operand;
    Operand copy = at((General)SCRATCH, (int32_t)(slot * backend->vector_bytes));
    vector(backend, VSTORE, x86_in_register(backend, operand, TEMPORARY), 0, copy);
    return copy;
}

static void gather_quad(Backend *backend, unsigned r, Operand base, Operand offsets, unsigned lane, unsigned pieces)
{
    static const uint32_t first_piece[] = {
        [1] = VLOAD, [2] = WIDE_IN_EVEX | PF3 | M0F | TOUCHES_8 | 0x7e, [4] = VMOVD_IN};
    sized(backend, first_piece[pieces], XMM, r, 0, indirect(backend, base, offsets, lane));
    for (unsigned i = 1; i < pieces; i++) {
        uint32_t insert = P66 | M0F3A | 0x22 | (pieces == 2 ? WIDE | TOUCHES_8 : TOUCHES_4);
        sized(backend, insert, XMM, r, r, indirect(backend, base, offsets, lane + i));
        byte(backend, i);
    }
}

static void gather(Backend *backend, const Instr *instr, unsigned result, Operand base, Operand offsets)
{
    gather_quad(backend, result, base, offsets, instr->part, instr->pieces);
    for (unsigned quad = 1; quad < backend->lanes / 4; quad++) {
        unsigned lane = 4 * quad + instr->part;
        Operand source = reg(TEMPORARY);
        if (instr->pieces == 1)
            source = indirect(backend, base, offsets, lane);
        else
            gather_quad(backend, TEMPORARY, base, offsets, lane, instr->pieces);
        vector(backend, VINSERT_QUAD, result, result, source);
        byte(backend, quad);
    }
}

static void extract_quad(Backend *backend, Operand to, unsigned from, unsigned quad)
{
    vector(backend, VEXTRACT_QUAD, from, 0, to);
    byte(backend, quad);
}

static void store_rows(Backend *backend, const Instr *instr, Operand base, const Operand operands[4])
{
    unsigned value = x86_in_register(backend, operands[2], SPARE);
    for (unsigned quad = 0; quad < backend->lanes / 4; quad++) {
        Operand row = indirect(backend, base, operands[1], 4 * quad + instr->part);
        if (quad)
            extract_quad(backend, row, value, quad);
        else
            sized(backend, VSTORE, XMM, value, 0, row);
    }
}

static void store_rows_under_mask(Backend *backend, const Instr *instr, Operand base, const Operand operands[4])
{
    unsigned value = x86_in_register(backend, operands[2], SPARE);
    vector(backend, VSIGNS_TO_MASK, 2, 0, reg(x86_in_register(backend, operands[3], TEMPORARY)));
    for (unsigned quad = 0; quad < backend->lanes / 4; quad++) {
        if (quad) {
            extract_quad(backend, reg(TEMPORARY), value, quad);
            sized(backend, WIDE | P66 | M0F3A | 0x30 /* kshiftrw */, XMM, 2, 0, reg(2));
            byte(backend, 4);
        }
        Operand row = indirect(backend, base, operands[1], 4 * quad + instr->part);
        sized(backend, VSTORE | EVEX_ONLY | UNDER_K2, XMM, quad ? TEMPORARY : value, 0, row);
    }
}

/* AVX2's masked store is slow on AMD, so this rewrites the whole row. */
static void blend_rows(Backend *backend, const Instr *instr, Operand base, const Operand operands[4])
{
    Operand value = staged(backend, operands[2], 0), mask = staged(backend, operands[3], 1);
    for (unsigned quad = 0; quad < backend->lanes / 4; quad++) {
        Operand row = indirect(backend, base, operands[1], 4 * quad + instr->part);
        sized(backend, VLOAD, XMM, TEMPORARY, 0, row);
        sized(backend, VLOAD, XMM, SPARE, 0, lane_of(mask, 4 * quad));
        sized(backend, P66 | M0F3A | 0x4a /* vblendvps */, XMM, TEMPORARY, TEMPORARY, lane_of(value, 4 * quad));
        byte(backend, SPARE << 4);
        sized(backend, VSTORE, XMM, TEMPORARY, 0, row);
    }
}

/* A lane that is switched off stores to a staging slot instead, which needs no branch. */
static void scatter(Backend *backend, const Instr *instr, Operand base, const Operand operands[4])
{
    Operand value = staged(backend, operands[2], 0),
            mask = instr->args[3] ? staged(backend, operands[3], 1) : operands[3];
    for (unsigned lane = 0; lane < backend->lanes; lane++) {
        Operand word = indirect(backend, base, operands[1], lane);
        plain(backend, MOV_LOAD, RDX, lane_of(value, lane));
        if (instr->args[3]) {
            plain(backend, LEA, RAX, word);
            plain(backend, 0x80, 7 /* cmp */, lane_of(mask, lane));
            byte(backend, 0);
            plain(backend, WIDE | M0F | 0x44 /* cmove */, RAX, reg(SCRATCH));
            word = at(RAX, 0);
        }
        plain(backend, MOV_STORE, RDX, word);
    }
}

void x86_access_memory(Backend *backend, const Instr *instr, unsigned part, unsigned result, const Operand operands[4])
{
    Operand base = at(x86_pointer(backend, instr->args[0]), (int32_t)instr->immediate);
    Operand lanes = lane_of(base, part * backend->lanes), within_block = lane_of(base, part * backend->lanes % 16);
    switch (instr->op) {
    case OP_load_lanes: x86_load(backend, result, lanes); break;
    case OP_store_lanes: vector(backend, VSTORE, x86_in_register(backend, operands[1], TEMPORARY), 0, lanes); break;
    case OP_load_block: x86_load(backend, result, indirect(backend, within_block, operands[1], 0)); break;
    case OP_store_block:
        vector(backend, VSTORE, x86_in_register(backend, operands[2], TEMPORARY), 0,
               indirect(backend, within_block, operands[1], 0));
        break;
    case OP_gather: gather(backend, instr, result, base, operands[1]); break;
    case OP_scatter: scatter(backend, instr, base, operands); break;
    case OP_store_row:
        (!instr->args[3]               ? store_rows
         : full_length(backend) == ZMM ? store_rows_under_mask
                                       : blend_rows)(backend, instr, base, operands);
        break;
    default:
        x86_lane_bits(backend, operands[1]);
        base.displacement += (int32_t)(part * backend->lanes / 8);
        plain(backend, full_length(backend) == ZMM ? P66 | MOV_STORE : 0x88 /* mov of a byte */, RAX, base);
    }
}
