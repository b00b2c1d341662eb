/* Encoding x86-64 instructions: plain ones, and vector ones under a VEX or EVEX prefix.
 * The layouts are those of Intel's Software Developer's Manual, volume 2, chapter 2. */
#pragma once

#include "base/util.h"

typedef enum General { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 } General;

/* An instruction's r/m operand: a register, or memory at base + index + displacement. */
typedef struct Operand {
    bool in_memory, indexed, broadcast;
    uint8_t base, index; /* `base` is the register, if not in memory */
    int32_t displacement;
} Operand;

static inline Operand reg(unsigned number)
{
    return (Operand){.base = (uint8_t)number};
}

static inline Operand at(General base, int32_t displacement)
{
    return (Operand){.in_memory = true, .base = (uint8_t)base, .displacement = displacement};
}

/* An opcode is its last byte plus some of these. */
enum {
    P66 = 1 << 8,
    PF3 = 2 << 8,
    M0F = 1 << 10,
    M0F38 = 2 << 10,
    M0F3A = 3 << 10,
    WIDE = 1 << 12,
    EVEX_ONLY = 1 << 13,
    /* The size of a memory operand that is less than the whole vector, by which EVEX scales short displacements. */
    TOUCHES_4 = 2 << 14,
    TOUCHES_8 = 3 << 14,
    TOUCHES_16 = 4 << 14,
    /* Store only the lanes of mask register 2. */
    UNDER_K2 = 2 << 17,
    WIDE_IN_EVEX = 1 << 20,
};

typedef enum Length { XMM, YMM, ZMM } Length;

/* Each writes one instruction and returns its end. `source` is the second source of a vector instruction, or 0. */
uint8_t *encode_plain(uint8_t *out, uint32_t opcode, unsigned r, Operand rm);
uint8_t *encode_vector(uint8_t *out, uint32_t opcode, Length length, unsigned r, unsigned source, Operand rm);
