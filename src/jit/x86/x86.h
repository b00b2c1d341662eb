/* The x86-64 back end, for AVX2 with FMA and for AVX-512. The two differ in a handful of operations. */
#pragma once

#include "jit/frame.h"
#include "jit/x86/encode.h"

enum { SCRATCH = RSI, CONSTANTS = RCX, FIRST_ITEM = R8 };
enum { TEMPORARY = 15, SPARE = 14 }; /* vector registers that are never allocated */

enum {
    MOV_LOAD = 0x8b,
    MOV_STORE = 0x89,
    LEA = WIDE | 0x8d,
    VLOAD = M0F | 0x10,
    VSTORE = M0F | 0x11,
    VBROADCAST = P66 | M0F38 | TOUCHES_4 | 0x18,
    VMOVD_IN = P66 | M0F | TOUCHES_4 | 0x6e,
    VSIGNS_TO_MASK = PF3 | M0F38 | 0x39,
};

static inline Length full_length(const Backend *backend)
{
    return backend->lanes == 16 ? ZMM : YMM;
}

static inline void byte(Backend *backend, unsigned value)
{
    *backend->next++ = (uint8_t)value;
}

static inline void plain(Backend *backend, uint32_t opcode, unsigned r, Operand rm)
{
    backend->next = encode_plain(backend->next, opcode, r, rm);
}

static inline void sized(Backend *backend, uint32_t opcode, Length length, unsigned r, unsigned source, Operand rm)
{
    backend->next = encode_vector(backend->next, opcode, length, r, source, rm);
}

static inline void vector(Backend *backend, uint32_t opcode, unsigned r, unsigned source, Operand rm)
{
    sized(backend, opcode, full_length(backend), r, source, rm);
}

static inline Operand constant_at(int32_t offset)
{
    return at((General)CONSTANTS, offset);
}

/* places.c */
General x86_pointer(Backend *backend, Value pointer);
Operand x86_operand(Backend *backend, Place place);
void x86_load(Backend *backend, unsigned r, Operand from);
unsigned x86_in_register(Backend *backend, Operand operand, unsigned temporary);
void x86_lane_bits(Backend *backend, Operand condition); /* into EAX */
void x86_make_pointer(Backend *backend, const Instr *instr, Operand offset);

/* memory.c */
void x86_access_memory(Backend *backend, const Instr *instr, unsigned part, unsigned result, const Operand operands[4]);
