/* Entry and exit, where things are, moves and jumps. */
#include "jit/x86/x86.h"

enum { BELOW = 2, ZERO = 4, NOT_ZERO = 5 }; /* conditions of jumps */

static const General argument_registers[IR_ARGUMENTS] = {RBX, RBP, R12, R13, R14, R15};
static const General cache_registers[CACHED_POINTERS] = {RDI, R9, R10, R11};

unsigned backend_lanes(Isa isa)
{
    return isa == ISA_AVX512 ? 16 : 8;
}

uint32_t backend_registers(Isa isa)
{
    return (isa == ISA_AVX512 ? 0xffffffff : 0xffff) & ~(1U << TEMPORARY | 1U << SPARE);
}

unsigned backend_spare_register(void)
{
    return SPARE;
}

static void push_or_pop(Backend *x, unsigned opcode, General r)
{
    if (r >= R8)
        byte(x, 0x41);
    byte(x, opcode + (r & 7));
}

Backend *backend_create(Arena *arena, const Code *code, Isa isa)
{
    Backend *x = frame_create(arena, code, isa);
    for (int i = 0; i < IR_ARGUMENTS; i++) {
        push_or_pop(x, 0x50, argument_registers[i]);
        plain(x, WIDE | MOV_LOAD, argument_registers[i], at(RDI, 8 * i));
    }
    plain(x, LEA, SCRATCH, at((General)SCRATCH, (int32_t)x->below_slots));
    plain(x, WIDE | MOV_STORE, RDX, at((General)SCRATCH, RUN_OFFSET));
    plain(x, MOV_LOAD, FIRST_ITEM, at(RDX, offsetof(RoutineRun, first)));
    return x;
}

void backend_begin_body(Backend *x)
{
    frame_reserve(x);
    x->body = backend_label(x);
    if (x->has_loops) {
        plain(x, WIDE | MOV_LOAD, RAX, at((General)SCRATCH, RUN_OFFSET));
        plain(x, WIDE | MOV_LOAD, RAX, at(RAX, offsetof(RoutineRun, fuel)));
        plain(x, WIDE | MOV_STORE, RAX, at((General)SCRATCH, FUEL_OFFSET));
    }
}

static uint32_t jump_on(Backend *x, unsigned condition)
{
    byte(x, 0x0f);
    byte(x, 0x80 | condition);
    frame_word(x, 0);
    return frame_position(x);
}

void backend_burn_fuel(Backend *x)
{
    frame_reserve(x);
    plain(x, WIDE | 0x83, 5 /* sub */, at((General)SCRATCH, FUEL_OFFSET));
    byte(x, 1);
    LIST_PUSH(x->arena, x->exits, jump_on(x, BELOW));
}

MachineCode backend_finish(Backend *x, uint32_t slot_count)
{
    frame_reserve(x);
    plain(x, LEA, FIRST_ITEM, at((General)FIRST_ITEM, (int32_t)x->code->lanes));
    plain(x, WIDE | MOV_LOAD, RAX, at((General)SCRATCH, RUN_OFFSET));
    plain(x, 0x3b /* cmp */, FIRST_ITEM, at(RAX, offsetof(RoutineRun, count)));
    backend_aim(x, jump_on(x, BELOW), x->body);
    frame_aim_exits(x);
    plain(x, WIDE | MOV_LOAD, RAX, at((General)SCRATCH, RUN_OFFSET));
    plain(x, MOV_STORE, FIRST_ITEM, at(RAX, offsetof(RoutineRun, first)));
    for (int i = IR_ARGUMENTS; i--;)
        push_or_pop(x, 0x58, argument_registers[i]);
    frame_word(x, 0xc377f8c5); /* vzeroupper; ret */
    return frame_finish(x, slot_count);
}

General x86_pointer(Backend *x, Value pointer)
{
    const Instr *instr = &x->code->instrs[pointer];
    if (instr->op == OP_argument)
        return argument_registers[instr->immediate];
    bool was_cached;
    General r = cache_registers[frame_cache_pointer(x, pointer, &was_cached)];
    if (!was_cached)
        plain(x, WIDE | MOV_LOAD, r, at((General)SCRATCH, x->offsets[pointer]));
    return r;
}

void x86_make_pointer(Backend *x, const Instr *instr, Operand offset)
{
    if (instr->op == OP_argument)
        return;
    Operand address = at((General)SCRATCH, -(int32_t)x->below_slots);
    if (instr->op == OP_offset_pointer && offset.in_memory)
        plain(x, MOV_LOAD, RAX, offset);
    else if (instr->op == OP_offset_pointer)
        sized(x, P66 | M0F | 0x7e /* vmovd */, XMM, offset.base, 0, reg(RAX));
    if (instr->op == OP_stream) {
        plain(x, WIDE | 0x69 /* imul */, RAX, reg(FIRST_ITEM));
        frame_word(x, instr->immediate);
    }
    if (instr->op != OP_arrays) {
        address = at(x86_pointer(x, instr->args[0]), instr->op == OP_load_pointer ? (int32_t)instr->immediate : 0);
        address.indexed = instr->op != OP_load_pointer;
    }
    bool was_cached;
    Value pointer = (Value)(instr - x->code->instrs);
    General r = cache_registers[frame_cache_pointer(x, pointer, &was_cached)];
    plain(x, instr->op == OP_load_pointer ? WIDE | MOV_LOAD : LEA, r, address);
    plain(x, WIDE | MOV_STORE, r, at((General)SCRATCH, x->offsets[pointer]));
}

Operand x86_operand(Backend *x, Place place)
{
    switch (place.kind) {
    case PLACE_SLOT: return at((General)SCRATCH, frame_offset(x, place));
    case PLACE_CONSTANT: return constant_at(frame_offset(x, place));
    case PLACE_WORD:
    case PLACE_VECTOR: {
        Operand operand = at(x86_pointer(x, place.number), place.offset);
        operand.broadcast = place.kind == PLACE_WORD;
        return operand;
    }
    default: return reg(place.number);
    }
}

void x86_load(Backend *x, unsigned r, Operand from)
{
    uint32_t opcode = from.broadcast ? VBROADCAST : VLOAD;
    from.broadcast = false;
    if (from.in_memory || from.base != r)
        vector(x, opcode, r, 0, from);
}

unsigned x86_in_register(Backend *x, Operand operand, unsigned temporary)
{
    if (!operand.in_memory)
        return operand.base;
    x86_load(x, temporary, operand);
    return temporary;
}

void backend_move(Backend *x, Place to, Place from)
{
    frame_reserve(x);
    Operand source = x86_operand(x, from);
    if (to.kind == PLACE_REGISTER)
        x86_load(x, to.number, source);
    else
        vector(x, VSTORE, x86_in_register(x, source, TEMPORARY), 0, x86_operand(x, to));
}

void x86_lane_bits(Backend *x, Operand condition)
{
    Operand source = reg(x86_in_register(x, condition, TEMPORARY));
    if (full_length(x) == ZMM) {
        vector(x, VSIGNS_TO_MASK, 1, 0, source);
        sized(x, M0F | 0x93 /* kmovw */, XMM, RAX, 0, reg(1));
    } else {
        vector(x, M0F | 0x50 /* vmovmskps */, RAX, 0, source);
    }
}

uint32_t backend_jump(Backend *x, When when, Place condition)
{

    frame_reserve(x);
    if (when == ALWAYS) {
        byte(x, 0xe9);
        frame_word(x, 0);
        return frame_position(x);
    }
    x86_lane_bits(x, x86_operand(x, condition));
    plain(x, 0x85 /* test */, RAX, reg(RAX));
    return jump_on(x, when == IF_NO_LANE ? ZERO : NOT_ZERO);
}

void backend_aim(Backend *x, uint32_t jump, Label label)
{
    uint32_t distance = label - jump;
    memcpy(x->begin + jump - 4, &distance, 4);
}
