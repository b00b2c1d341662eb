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

static void push_or_pop(Backend *backend, unsigned opcode, General r)
{
    if (r >= R8)
        byte(backend, 0x41);
    byte(backend, opcode + (r & 7));
}

Backend *backend_create(Arena *arena, const Code *code, Isa isa)
{
    Backend *backend = frame_create(arena, code, isa);
    for (int i = 0; i < IR_ARGUMENTS; i++) {
        push_or_pop(backend, 0x50, argument_registers[i]);
        plain(backend, WIDE | MOV_LOAD, argument_registers[i], at(RDI, 8 * i));
    }
    plain(backend, LEA, SCRATCH, at((General)SCRATCH, (int32_t)backend->below_slots));
    plain(backend, WIDE | MOV_STORE, RDX, at((General)SCRATCH, RUN_OFFSET));
    plain(backend, MOV_LOAD, FIRST_ITEM, at(RDX, offsetof(RoutineRun, first)));
    return backend;
}

void backend_begin_body(Backend *backend)
{
    frame_reserve(backend);
    backend->body = backend_label(backend);
    if (backend->has_loops) {
        plain(backend, WIDE | MOV_LOAD, RAX, at((General)SCRATCH, RUN_OFFSET));
        plain(backend, WIDE | MOV_LOAD, RAX, at(RAX, offsetof(RoutineRun, fuel)));
        plain(backend, WIDE | MOV_STORE, RAX, at((General)SCRATCH, FUEL_OFFSET));
    }
}

static uint32_t jump_on(Backend *backend, unsigned condition)
{
    byte(backend, 0x0f);
    byte(backend, 0x80 | condition);
    frame_word(backend, 0);
    return frame_position(backend);
}

void backend_burn_fuel(Backend *backend)
{
    frame_reserve(backend);
    plain(backend, WIDE | 0x83, 5 /* sub */, at((General)SCRATCH, FUEL_OFFSET));
    byte(backend, 1);
    LIST_PUSH(backend->arena, backend->exits, jump_on(backend, BELOW));
}

MachineCode backend_finish(Backend *backend, uint32_t slot_count)
{
    frame_reserve(backend);
    plain(backend, LEA, FIRST_ITEM, at((General)FIRST_ITEM, (int32_t)backend->code->lanes));
    plain(backend, WIDE | MOV_LOAD, RAX, at((General)SCRATCH, RUN_OFFSET));
    plain(backend, 0x3b /* cmp */, FIRST_ITEM, at(RAX, offsetof(RoutineRun, count)));
    backend_aim(backend, jump_on(backend, BELOW), backend->body);
    frame_aim_exits(backend);
    plain(backend, WIDE | MOV_LOAD, RAX, at((General)SCRATCH, RUN_OFFSET));
    plain(backend, MOV_STORE, FIRST_ITEM, at(RAX, offsetof(RoutineRun, first)));
    for (int i = IR_ARGUMENTS; i--;)
        push_or_pop(backend, 0x58, argument_registers[i]);
    frame_word(backend, 0xc377f8c5); /* vzeroupper; ret */
    return frame_finish(backend, slot_count);
}

General x86_pointer(Backend *backend, Value pointer)
{
    const Instr *instr = &backend->code->instrs[pointer];
    if (instr->op == OP_argument)
        return argument_registers[instr->immediate];
    bool was_cached;
    General r = cache_registers[frame_cache_pointer(backend, pointer, &was_cached)];
    if (!was_cached)
        plain(backend, WIDE | MOV_LOAD, r, at((General)SCRATCH, backend->offsets[pointer]));
    return r;
}

void x86_make_pointer(Backend *backend, const Instr *instr, Operand offset)
{
    if (instr->op == OP_argument)
        return;
    Operand address = at((General)SCRATCH, -(int32_t)backend->below_slots);
    if (instr->op == OP_offset_pointer && offset.in_memory)
        plain(backend, MOV_LOAD, RAX, offset);
    else if (instr->op == OP_offset_pointer)
        sized(backend, P66 | M0F | 0x7e /* vmovd */, XMM, offset.base, 0, reg(RAX));
    if (instr->op == OP_stream) {
        plain(backend, WIDE | 0x69 /* imul */, RAX, reg(FIRST_ITEM));
        frame_word(backend, instr->immediate);
    }
    if (instr->op != OP_arrays) {
        address =
            at(x86_pointer(backend, instr->args[0]), instr->op == OP_load_pointer ? (int32_t)instr->immediate : 0);
        address.indexed = instr->op != OP_load_pointer;
    }
    bool was_cached;
    Value pointer = (Value)(instr - backend->code->instrs);
    General r = cache_registers[frame_cache_pointer(backend, pointer, &was_cached)];
    plain(backend, instr->op == OP_load_pointer ? WIDE | MOV_LOAD : LEA, r, address);
    plain(backend, WIDE | MOV_STORE, r, at((General)SCRATCH, backend->offsets[pointer]));
}

Operand x86_operand(Backend *backend, Place place)
{
    switch (place.kind) {
    case PLACE_SLOT: return at((General)SCRATCH, frame_offset(backend, place));
    case PLACE_CONSTANT: return constant_at(frame_offset(backend, place));
    case PLACE_WORD:
    case PLACE_VECTOR: {
        Operand operand = at(x86_pointer(backend, place.number), place.offset);
        operand.broadcast = place.kind == PLACE_WORD;
        return operand;
    }
    default: return reg(place.number);
    }
}

void x86_load(Backend *backend, unsigned r, Operand from)
{
    uint32_t opcode = from.broadcast ? VBROADCAST : VLOAD;
    from.broadcast = false;
    if (from.in_memory || from.base != r)
        vector(backend, opcode, r, 0, from);
}

unsigned x86_in_register(Backend *backend, Operand operand, unsigned temporary)
{
    if (!operand.in_memory)
        return operand.base;
    x86_load(backend, temporary, operand);
    return temporary;
}

void backend_move(Backend *backend, Place to, Place from)
{
    frame_reserve(backend);
    Operand source = x86_operand(backend, from);
    if (to.kind == PLACE_REGISTER)
        x86_load(backend, to.number, source);
    else
        vector(backend, VSTORE, x86_in_register(backend, source, TEMPORARY), 0, x86_operand(backend, to));
}

void x86_lane_bits(Backend *backend, Operand condition)
{
    Operand source = reg(x86_in_register(backend, condition, TEMPORARY));
    if (full_length(backend) == ZMM) {
        vector(backend, VSIGNS_TO_MASK, 1, 0, source);
        sized(backend, M0F | 0x93 /* kmovw */, XMM, RAX, 0, reg(1));
    } else {
        vector(backend, M0F | 0x50 /* vmovmskps */, RAX, 0, source);
    }
}

uint32_t backend_jump(Backend *backend, When when, Place condition)
{

    frame_reserve(backend);
    if (when == ALWAYS) {
        byte(backend, 0xe9);
        frame_word(backend, 0);
        return frame_position(backend);
    }
    x86_lane_bits(backend, x86_operand(backend, condition));
    plain(backend, 0x85 /* test */, RAX, reg(RAX));
    return jump_on(backend, when == IF_NO_LANE ? ZERO : NOT_ZERO);
}

void backend_aim(Backend *backend, uint32_t jump, Label label)
{
    uint32_t distance = label - jump;
    memcpy(backend->begin + jump - 4, &distance, 4);
}
