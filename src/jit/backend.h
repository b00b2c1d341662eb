/* What the register allocator asks of an instruction set. A build has one back end, or none.
 *
 * A value that varies takes several vectors, its *parts*; one that does not takes a single vector. Pointers are the
 * back end's own business. Any operand may be in any place, and a result's register may be an operand's. */
#pragma once

#include "base/cpu.h"
#include "ir/code.h"

enum { MAX_REGISTERS = 32 };

typedef enum PlaceKind {
    PLACE_NONE,
    PLACE_REGISTER,
    PLACE_SLOT,     /* a vector of scratch memory */
    PLACE_CONSTANT, /* `number` is the constant's value in the code */
    PLACE_WORD,     /* `number` is a pointer: the word at `offset`, in every lane */
    PLACE_VECTOR    /* the same, with consecutive words */
} PlaceKind;

typedef struct Place {
    uint32_t kind : 3, number : 29;
    int32_t offset;
} Place;

/* The code is `void entry(const void *const *arguments, void *scratch, RoutineRun *run, const void *constants)`.
 * It runs at least one group. The scratch memory and the constants are 64-byte aligned. */
typedef struct MachineCode {
    const uint8_t *code, *constants;
    uint32_t code_size, constants_size;
    size_t scratch_size;
} MachineCode;

typedef struct Backend Backend;
typedef uint32_t Label; /* a position in the code */

unsigned backend_lanes(Isa isa);
uint32_t backend_registers(Isa isa);   /* a bit for each that may be allocated */
unsigned backend_spare_register(void); /* not one of those; moves leave it alone */

Backend *backend_create(Arena *arena, const Code *code, Isa isa);
void backend_begin_body(Backend *backend);
MachineCode backend_finish(Backend *backend, uint32_t slot_count);

void backend_move(Backend *backend, Place to, Place from);
/* Such a count is part of the instruction, and has no place. */
static inline bool shifts_by_constant(const Code *code, const Instr *instr)
{
    return (instr->op == OP_shl || instr->op == OP_shr || instr->op == OP_sar) &&
           code->instrs[instr->args[1]].op == OP_constant;
}

/* The operands' places are by the instruction's own numbering; the offsets of a gather or scatter are in memory. */
void backend_operate(Backend *backend, const Instr *instr, unsigned part, unsigned result, const Place places[4]);

typedef enum When { ALWAYS, IF_ANY_LANE, IF_NO_LANE } When;

/* A label is a place that control may arrive at. A jump goes nowhere until it is aimed at one. */
Label backend_label(Backend *backend);
uint32_t backend_jump(Backend *backend, When when, Place condition);
void backend_burn_fuel(Backend *backend); /* at the top of a loop */
void backend_aim(Backend *backend, uint32_t jump, Label label);

/* allocate.c */
MachineCode generate_code(Arena *arena, const Code *code, Isa isa);
