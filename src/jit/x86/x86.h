/* The x86-64 back end, for AVX2 with FMA and for AVX-512. The two differ in a handful of operations.
 *
 * Scratch memory holds the arrays, then a word for each pointer, then the slots, where SCRATCH points. Arguments
 * stay in registers; other pointers are stored when made, and the last few used are also kept in registers. */
#pragma once

#include "jit/backend.h"
#include "jit/x86/encode.h"

enum { SCRATCH = RSI, CONSTANTS = RCX, FIRST_ITEM = R8 };
enum { TEMPORARY = 15, SPARE = 14 }; /* vector registers that are never allocated */
enum { CACHED_POINTERS = 4, STAGING_SLOTS = 2 };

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

struct Backend {
    Arena *arena;
    const Code *code;
    Length length;
    unsigned lanes, vector_bytes;
    uint8_t *begin, *next, *end;
    LIST(uint8_t) constants;
    int32_t *offsets; /* by value: where a pointer is in scratch memory, or 1 + a constant's offset */
    int32_t count_offset;
    uint32_t below_slots;
    Label body;
    struct {
        Value pointer;
        uint32_t used_at;
    } cached[CACHED_POINTERS];
    uint32_t clock;
};

static inline void byte(Backend *x, unsigned value)
{
    *x->next++ = (uint8_t)value;
}

static inline void plain(Backend *x, uint32_t opcode, unsigned r, Operand rm)
{
    x->next = encode_plain(x->next, opcode, r, rm);
}

static inline void sized(Backend *x, uint32_t opcode, Length length, unsigned r, unsigned source, Operand rm)
{
    x->next = encode_vector(x->next, opcode, length, r, source, rm);
}

static inline void vector(Backend *x, uint32_t opcode, unsigned r, unsigned source, Operand rm)
{
    sized(x, opcode, x->length, r, source, rm);
}

/* frame.c */
void x86_reserve(Backend *x); /* room for any one step */
General x86_pointer(Backend *x, Value pointer);
Operand x86_operand(Backend *x, Place place);
Operand x86_constant(Backend *x, const void *bytes); /* a new vector among the constants */
void x86_load(Backend *x, unsigned r, Operand from);
unsigned x86_in_register(Backend *x, Operand operand, unsigned temporary);
void x86_lane_bits(Backend *x, Operand condition); /* into EAX */
void x86_make_pointer(Backend *x, const Instr *instr, Operand offset);

/* memory.c */
void x86_access_memory(Backend *x, const Instr *instr, unsigned part, unsigned result, const Operand operands[4]);
