/* Loads and stores. An indirect one works out each address in X_A. */
#include "jit/arm/arm.h"

static void address_of_lane(Backend *backend, const Instr *instr, Place offsets, unsigned lane)
{
    arm_lane(backend, X_A, offsets, lane);
    emit(backend, ADD_X, X_A, arm_pointer(backend, instr->args[0]), X_A);
}

static void gather_pieces(Backend *backend, const Instr *instr, unsigned result, Place offsets)
{
    arm_number(backend, X_B, (int32_t)instr->immediate);
    emit(backend, ADD_X, X_B, arm_pointer(backend, instr->args[0]), X_B);
    for (uint32_t i = 0; i < instr->pieces; i++) {
        arm_lane(backend, X_A, offsets, instr->part + i);
        emit(backend, ADD_X, X_A, X_B, X_A);
        uint32_t lane = instr->pieces == 2 ? i << 30 | 0x400 : i / 2 << 30 | i % 2 << 12;
        emit(backend, 0x0d408000 /* ld1 of one element */ | lane, result, X_A, 0);
    }
}

static void store_row(Backend *backend, const Instr *instr, const Place operands[4], unsigned lane, int32_t offset)
{
    unsigned value = arm_in_register(backend, operands[2], V_A);
    address_of_lane(backend, instr, operands[1], lane);
    if (operands[3].kind) {
        unsigned mask = arm_in_register(backend, operands[3], V_B);
        arm_access(backend, LOAD_Q, V_C, X_A, offset);
        emit(backend, INSERT_TRUE, V_C, value, mask);
        value = V_C;
    }
    arm_access(backend, STORE_Q, value, X_A, offset);
}

/* A lane that is switched off stores near the staging slots instead, which needs no branch. */
static void scatter(Backend *backend, const Instr *instr, const Place operands[4])
{
    for (unsigned lane = 0; lane < 4; lane++) {
        address_of_lane(backend, instr, operands[1], lane);
        arm_number(backend, X_B, (int32_t)instr->immediate);
        emit(backend, ADD_X, X_A, X_A, X_B);
        if (operands[3].kind) {
            arm_lane(backend, X_B, operands[3], lane);
            emit(backend, 0x6b000000 /* subs */, ZERO, X_B, ZERO);
            emit(backend, 0x9a801000 /* csel, if not equal */, X_A, X_A, SCRATCH);
        }
        arm_lane(backend, X_B, operands[2], lane);
        arm_access(backend, STORE_W, X_B, X_A, 0);
    }
}

/* Two parts share a byte. */
static void store_bits(Backend *backend, const Instr *instr, unsigned part, Place condition)
{
    uint32_t low = 1U << part % 2 * 4;
    unsigned weights =
        arm_constant(backend, V_B, frame_quad_constant(backend, (uint32_t[]){low, 2 * low, 4 * low, 8 * low}));
    emit(backend, 0x4e201c00 /* and */, V_A, arm_in_register(backend, condition, V_A), weights);
    emit(backend, 0x4eb1b800 /* addv */, V_A, V_A, 0);
    emit(backend, WORD_OUT, X_A, V_A, 0);
    unsigned base = arm_pointer(backend, instr->args[0]);
    int32_t offset = (int32_t)(instr->immediate + part / 2);
    if (part % 2) {
        arm_access(backend, LOAD_B, X_B, base, offset);
        emit(backend, ADD_X, X_A, X_A, X_B);
    }
    arm_access(backend, STORE_B, X_A, base, offset);
}

void arm_access_memory(Backend *backend, const Instr *instr, unsigned part, unsigned result, const Place operands[4])
{
    int32_t offset = (int32_t)instr->immediate, in_block = offset + (int32_t)(part % 4 * 16),
            in_lanes = offset + (int32_t)(part * 16);
    switch (instr->op) {
    case OP_load_lanes: arm_access(backend, LOAD_Q, result, arm_pointer(backend, instr->args[0]), in_lanes); break;
    case OP_store_lanes: {
        unsigned value = arm_in_register(backend, operands[1], V_A);
        arm_access(backend, STORE_Q, value, arm_pointer(backend, instr->args[0]), in_lanes);
        break;
    }
    case OP_store_row: store_row(backend, instr, operands, instr->part, offset); break;
    case OP_store_block: store_row(backend, instr, operands, 0, in_block); break;
    case OP_scatter: scatter(backend, instr, operands); break;
    case OP_store_bits: store_bits(backend, instr, part, operands[1]); break;
    default:
        if (instr->pieces > 1) {
            gather_pieces(backend, instr, result, operands[1]);
            break;
        }
        address_of_lane(backend, instr, operands[1], instr->part);
        arm_access(backend, LOAD_Q, result, X_A, instr->op == OP_load_block ? in_block : offset);
    }
}
