/* The AArch64 back end, for NEON. Encodings are those of the Arm Architecture Reference Manual, section C7.2, with
 * their register fields left 0. A vector is one quad. No instruction takes an operand from memory, so each operand
 * has a temporary register to be loaded into. */
#pragma once

#include "jit/frame.h"

/* General registers. */
enum { ARGUMENTS = 0, SCRATCH = 1, RUN = 2, CONSTANTS = 3, FIRST_ITEM = 4, X_A = 5, X_B = 6, X_FAR = 7, ZERO = 31 };
/* Vector registers that are never allocated. */
enum { SPARE = 28, V_A = 29, V_B = 30, V_C = 31 };

/* A load or store with an unsigned, scaled offset, and the log2 of its size. */
typedef struct Access {
    uint32_t opcode;
    unsigned scale;
} Access;

#define LOAD_Q ((Access){0x3dc00000, 4})
#define STORE_Q ((Access){0x3d800000, 4})
#define LOAD_S ((Access){0xbd400000, 2})
#define LOAD_X ((Access){0xf9400000, 3})
#define STORE_X ((Access){0xf9000000, 3})
#define LOAD_W ((Access){0xb9400000, 2})
#define STORE_W ((Access){0xb9000000, 2})
#define LOAD_B ((Access){0x39400000, 0})
#define STORE_B ((Access){0x39000000, 0})

#define ADD_X 0x8b000000U
#define MOVE_V 0x4ea01c00U       /* orr */
#define INSERT_TRUE 0x6ea01c00U  /* bit: d takes n where m is set */
#define INSERT_FALSE 0x6ee01c00U /* bif */
#define REPEAT_LANE 0x4e040400U  /* dup; the lane goes in bits 19 and 20 */
#define WORD_OUT 0x0e043c00U     /* umov; the same */

static inline void emit(Backend *backend, uint32_t opcode, unsigned d, unsigned n, unsigned m)
{
    frame_word(backend, opcode | d | n << 5 | m << 16);
}

/* places.c */
void arm_number(Backend *backend, unsigned x, int32_t number);
void arm_access(Backend *backend, Access access, unsigned t, unsigned base, int32_t offset); /* may use X_FAR */
unsigned arm_pointer(Backend *backend, Value pointer);
unsigned arm_constant(Backend *backend, unsigned v, int32_t offset); /* loads and returns `v` */
unsigned arm_in_register(Backend *backend, Place place, unsigned temporary);
void arm_lane(Backend *backend, unsigned x, Place place, unsigned lane);
void arm_make_pointer(Backend *backend, const Instr *instr, Place offset);
void arm_copy(Backend *backend, unsigned to, unsigned from);

/* memory.c */
void arm_access_memory(Backend *backend, const Instr *instr, unsigned part, unsigned result, const Place operands[4]);
