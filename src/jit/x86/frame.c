/* A routine's frame: entry and exit, where things are, moves and jumps. */
#include "jit/x86/x86.h"

enum { LONGEST_STEP = 1024 };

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

static uint32_t position(const Backend *x)
{
    return (uint32_t)(x->next - x->begin);
}

static void word(Backend *x, uint32_t value)
{
    x->next = (uint8_t *)memcpy(x->next, &value, 4) + 4;
}

static void grow(Backend *x, size_t capacity)
{
    uint32_t size = position(x);
    if (capacity > INT32_MAX)
        longjmp(*x->arena->escape, ARENA_EXHAUSTED);
    uint8_t *larger = arena_take(x->arena, capacity, 1);
    if (size)
        memcpy(larger, x->begin, size);
    x->begin = larger;
    x->next = larger + size;
    x->end = larger + capacity;
}

void x86_reserve(Backend *x)
{
    if (UNLIKELY(x->end - x->next < LONGEST_STEP))
        grow(x, 2 * (size_t)(x->end - x->begin));
}

static void push_or_pop(Backend *x, unsigned opcode, General r)
{
    if (r >= R8)
        byte(x, 0x41);
    byte(x, opcode + (r & 7));
}

Backend *backend_create(Arena *arena, const Code *code, Isa isa)
{
    Backend *x = ARENA_NEW(arena, Backend);
    *x = (Backend){.arena = arena,
                   .code = code,
                   .length = isa == ISA_AVX512 ? ZMM : YMM,
                   .lanes = backend_lanes(isa),
                   .vector_bytes = 4 * backend_lanes(isa),
                   .offsets = ARENA_ARRAY(arena, int32_t, code->count)};
    grow(x, (size_t)2 * LONGEST_STEP + (size_t)16 * code->count);
    int32_t lowest = x->count_offset = -8;
    for (Value value = 1; value < code->count; value++)
        if (op_info[code->instrs[value].op].flags & POINTER)
            x->offsets[value] = lowest -= 8;
    x->below_slots = code->array_bytes + ROUND_UP((uint32_t)-lowest, 64U);

    for (int i = 0; i < IR_ARGUMENTS; i++) {
        push_or_pop(x, 0x50, argument_registers[i]);
        plain(x, WIDE | MOV_LOAD, argument_registers[i], at(RDI, 8 * i));
    }
    plain(x, LEA, SCRATCH, at((General)SCRATCH, (int32_t)x->below_slots));
    plain(x, MOV_STORE, RDX, at((General)SCRATCH, x->count_offset));
    plain(x, 0x33 /* xor */, FIRST_ITEM, reg(FIRST_ITEM));
    return x;
}

void backend_begin_body(Backend *x)
{
    x->body = backend_label(x);
}

static uint32_t jump_on(Backend *x, unsigned condition)
{
    byte(x, 0x0f);
    byte(x, 0x80 | condition);
    word(x, 0);
    return position(x);
}

MachineCode backend_finish(Backend *x, uint32_t slot_count)
{
    enum { BELOW = 2 };
    x86_reserve(x);
    plain(x, LEA, FIRST_ITEM, at((General)FIRST_ITEM, (int32_t)x->code->lanes));
    plain(x, 0x3b /* cmp */, FIRST_ITEM, at((General)SCRATCH, x->count_offset));
    backend_aim(x, jump_on(x, BELOW), x->body);
    for (int i = IR_ARGUMENTS; i--;)
        push_or_pop(x, 0x58, argument_registers[i]);
    word(x, 0xc377f8c5); /* vzeroupper; ret */
    return (MachineCode){.code = x->begin,
                         .code_size = position(x),
                         .constants = x->constants.items,
                         .constants_size = x->constants.count,
                         .scratch_size = x->below_slots + (size_t)(STAGING_SLOTS + slot_count) * x->vector_bytes};
}

/* The register that holds the pointer, or else the one that went unused longest. */
static General cache_pointer(Backend *x, Value pointer, bool *was_cached)
{
    int chosen = 0;
    for (int i = 0; i < CACHED_POINTERS && x->cached[chosen].pointer != pointer; i++)
        if (x->cached[i].pointer == pointer || x->cached[i].used_at < x->cached[chosen].used_at)
            chosen = i;
    *was_cached = x->cached[chosen].pointer == pointer;
    x->cached[chosen].pointer = pointer;
    x->cached[chosen].used_at = ++x->clock;
    return cache_registers[chosen];
}

General x86_pointer(Backend *x, Value pointer)
{
    const Instr *instr = &x->code->instrs[pointer];
    if (instr->op == OP_argument)
        return argument_registers[instr->immediate];
    bool was_cached;
    General r = cache_pointer(x, pointer, &was_cached);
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
        word(x, instr->immediate);
    }
    if (instr->op != OP_arrays) {
        address = at(x86_pointer(x, instr->args[0]), instr->op == OP_load_pointer ? (int32_t)instr->immediate : 0);
        address.indexed = instr->op != OP_load_pointer;
    }
    bool was_cached;
    Value pointer = (Value)(instr - x->code->instrs);
    General r = cache_pointer(x, pointer, &was_cached);
    plain(x, instr->op == OP_load_pointer ? WIDE | MOV_LOAD : LEA, r, address);
    plain(x, WIDE | MOV_STORE, r, at((General)SCRATCH, x->offsets[pointer]));
}

Operand x86_constant(Backend *x, const void *bytes)
{
    uint32_t offset = x->constants.count;
    while (x->constants.capacity < offset + x->vector_bytes)
        x->constants.items = arena_grow(x->arena, x->constants.items, &x->constants.capacity, 1);
    memcpy(x->constants.items + offset, bytes, x->vector_bytes);
    x->constants.count += x->vector_bytes;
    return at((General)CONSTANTS, (int32_t)offset);
}

static Operand constant_value(Backend *x, Value value)
{
    if (!x->offsets[value]) {
        uint32_t words[16];
        for (size_t i = 0; i < COUNT(words); i++)
            words[i] = x->code->instrs[value].immediate;
        x->offsets[value] = 1 + x86_constant(x, words).displacement;
    }
    return at((General)CONSTANTS, x->offsets[value] - 1);
}

Operand x86_operand(Backend *x, Place place)
{
    switch (place.kind) {
    case PLACE_SLOT: return at((General)SCRATCH, (int32_t)((STAGING_SLOTS + place.number) * x->vector_bytes));
    case PLACE_CONSTANT: return constant_value(x, place.number);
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
    x86_reserve(x);
    Operand source = x86_operand(x, from);
    if (to.kind == PLACE_REGISTER)
        x86_load(x, to.number, source);
    else
        vector(x, VSTORE, x86_in_register(x, source, TEMPORARY), 0, x86_operand(x, to));
}

void x86_lane_bits(Backend *x, Operand condition)
{
    Operand source = reg(x86_in_register(x, condition, TEMPORARY));
    if (x->length == ZMM) {
        vector(x, VSIGNS_TO_MASK, 1, 0, source);
        sized(x, M0F | 0x93 /* kmovw */, XMM, RAX, 0, reg(1));
    } else {
        vector(x, M0F | 0x50 /* vmovmskps */, RAX, 0, source);
    }
}

Label backend_label(Backend *x)
{
    memset(x->cached, 0, sizeof x->cached);
    return position(x);
}

uint32_t backend_jump(Backend *x, When when, Place condition)
{
    enum { ZERO = 4, NOT_ZERO = 5 };
    x86_reserve(x);
    if (when == ALWAYS) {
        byte(x, 0xe9);
        word(x, 0);
        return position(x);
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
