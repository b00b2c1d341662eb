/* Entry and exit, where things are, moves and jumps. */
#include "jit/arm/arm.h"

enum { FIRST_ARGUMENT = 8, FIRST_CACHED = FIRST_ARGUMENT + IR_ARGUMENTS }; /* general registers, up to X17 */

#define BRANCH 0x14000000U
#define SKIP_IF 0x54000040U /* the next instruction; the condition is added */
enum { HIGHER_OR_SAME = 2 };

unsigned backend_lanes(Isa isa)
{
    (void)isa;
    return 4;
}

uint32_t backend_registers(Isa isa)
{
    (void)isa;
    return (1U << SPARE) - 1;
}

unsigned backend_spare_register(void)
{
    return SPARE;
}

void arm_number(Backend *backend, unsigned x, int32_t number)
{
    uint32_t bits = (uint32_t)number, low = bits & 0xffff, high = bits >> 16;
    frame_word(backend,
               (number < 0 ? 0x92800000 /* movn */ | (low ^ 0xffff) << 5 : 0xd2800000 /* movz */ | low << 5) | x);
    if (high != (number < 0 ? 0xffff : 0))
        frame_word(backend, 0xf2a00000 /* movk, shifted by 16 */ | high << 5 | x);
}

void arm_access(Backend *backend, Access access, unsigned t, unsigned base, int32_t offset)
{
    const uint32_t unscaled = access.opcode & ~0x01000000U, by_register = unscaled | 0x00206800;
    if (offset >= 0 && !(offset & ((1 << access.scale) - 1)) && offset >> access.scale < 4096) {
        emit(backend, access.opcode | (uint32_t)offset >> access.scale << 10, t, base, 0);
    } else if (offset >= -256 && offset < 256) {
        emit(backend, unscaled | ((uint32_t)offset & 0x1ff) << 12, t, base, 0);
    } else {
        arm_number(backend, X_FAR, offset);
        emit(backend, by_register, t, base, X_FAR);
    }
}

/* The caller's D8 to D15. */
static void move_saved_registers(Backend *backend, uint32_t pair_opcode)
{
    for (uint32_t i = 0; i < 8; i += 2)
        emit(backend, pair_opcode | i << 15 | (9 + i) << 10, 8 + i, 31 /* SP */, 0);
}

Backend *backend_create(Arena *arena, const Code *code, Isa isa)
{
    Backend *backend = frame_create(arena, code, isa);
    frame_word(backend, 0xd10103ff); /* sub sp, sp, #64 */
    move_saved_registers(backend, 0x6d000000 /* stp */);
    for (int i = 0; i < IR_ARGUMENTS; i++)
        arm_access(backend, LOAD_X, FIRST_ARGUMENT + i, ARGUMENTS, 8 * i);
    arm_number(backend, X_A, (int32_t)backend->below_slots);
    emit(backend, ADD_X, SCRATCH, SCRATCH, X_A);
    arm_access(backend, LOAD_W, FIRST_ITEM, RUN, offsetof(RoutineRun, first));
    return backend;
}

/* Once the arguments are loaded, their register holds the fuel. */
void backend_begin_body(Backend *backend)
{
    frame_reserve(backend);
    backend->body = backend_label(backend);
    if (backend->has_loops)
        arm_access(backend, LOAD_X, ARGUMENTS, RUN, offsetof(RoutineRun, fuel));
}

static uint32_t branch(Backend *backend)
{
    frame_word(backend, BRANCH);
    return frame_position(backend);
}

void backend_burn_fuel(Backend *backend)
{
    frame_reserve(backend);
    emit(backend, 0xf1000400 /* subs 1 */, ARGUMENTS, ARGUMENTS, 0);
    frame_word(backend, SKIP_IF | HIGHER_OR_SAME);
    LIST_PUSH(backend->arena, backend->exits, branch(backend));
}

MachineCode backend_finish(Backend *backend, uint32_t slot_count)
{
    frame_reserve(backend);
    emit(backend, 0x11000000 /* add */ | backend->code->lanes << 10, FIRST_ITEM, FIRST_ITEM, 0);
    arm_access(backend, LOAD_W, X_A, RUN, offsetof(RoutineRun, count));
    emit(backend, 0x6b000000 /* subs */, ZERO, FIRST_ITEM, X_A);
    frame_word(backend, SKIP_IF | HIGHER_OR_SAME);
    backend_aim(backend, branch(backend), backend->body);
    frame_aim_exits(backend);
    arm_access(backend, STORE_W, FIRST_ITEM, RUN, offsetof(RoutineRun, first));
    move_saved_registers(backend, 0x6d400000 /* ldp */);
    frame_word(backend, 0x910103ff); /* add sp, sp, #64 */
    frame_word(backend, 0xd65f03c0); /* ret */
    return frame_finish(backend, slot_count);
}

unsigned arm_pointer(Backend *backend, Value pointer)
{
    const Instr *instr = &backend->code->instrs[pointer];
    if (instr->op == OP_argument)
        return FIRST_ARGUMENT + instr->immediate;
    bool was_cached;
    unsigned x = FIRST_CACHED + frame_cache_pointer(backend, pointer, &was_cached);
    if (!was_cached)
        arm_access(backend, LOAD_X, x, SCRATCH, backend->offsets[pointer]);
    return x;
}

void arm_make_pointer(Backend *backend, const Instr *instr, Place offset)
{
    if (instr->op == OP_argument)
        return;
    if (instr->op == OP_offset_pointer)
        arm_lane(backend, X_A, offset, 0);
    else if (instr->op != OP_load_pointer)
        arm_number(backend, X_A, instr->op == OP_stream ? (int32_t)instr->immediate : -(int32_t)backend->below_slots);
    if (instr->op == OP_stream)
        emit(backend, 0x9b007c00 /* mul */, X_A, X_A, FIRST_ITEM);
    bool was_cached;
    Value pointer = (Value)(instr - backend->code->instrs);
    unsigned base = instr->op == OP_arrays ? SCRATCH : arm_pointer(backend, instr->args[0]);
    unsigned x = FIRST_CACHED + frame_cache_pointer(backend, pointer, &was_cached);
    if (instr->op == OP_load_pointer)
        arm_access(backend, LOAD_X, x, base, (int32_t)instr->immediate);
    else
        emit(backend, ADD_X, x, base, X_A);
    arm_access(backend, STORE_X, x, SCRATCH, backend->offsets[pointer]);
}

static unsigned base_of(Backend *backend, Place place)
{
    return place.kind == PLACE_SLOT       ? SCRATCH
           : place.kind == PLACE_CONSTANT ? CONSTANTS
                                          : arm_pointer(backend, place.number);
}

unsigned arm_constant(Backend *backend, unsigned v, int32_t offset)
{
    arm_access(backend, LOAD_Q, v, CONSTANTS, offset);
    return v;
}

unsigned arm_in_register(Backend *backend, Place place, unsigned temporary)
{
    if (place.kind == PLACE_REGISTER || place.kind == PLACE_NONE)
        return place.number;
    arm_access(backend, place.kind == PLACE_WORD ? LOAD_S : LOAD_Q, temporary, base_of(backend, place),
               frame_offset(backend, place));
    if (place.kind == PLACE_WORD)
        emit(backend, REPEAT_LANE, temporary, temporary, 0);
    return temporary;
}

void arm_lane(Backend *backend, unsigned x, Place place, unsigned lane)
{
    if (place.kind == PLACE_REGISTER)
        emit(backend, WORD_OUT | lane << 19, x, place.number, 0);
    else
        arm_access(backend, LOAD_W, x, base_of(backend, place),
                   frame_offset(backend, place) + (place.kind == PLACE_WORD ? 0 : 4 * (int32_t)lane));
}

void arm_copy(Backend *backend, unsigned to, unsigned from)
{
    if (to != from)
        emit(backend, MOVE_V, to, from, from);
}

void backend_move(Backend *backend, Place to, Place from)
{
    frame_reserve(backend);
    if (to.kind == PLACE_REGISTER)
        arm_copy(backend, to.number, arm_in_register(backend, from, to.number));
    else
        arm_access(backend, STORE_Q, arm_in_register(backend, from, V_A), SCRATCH, frame_offset(backend, to));
}

/* A conditional branch reaches only a megabyte, so it skips a plain one. */
uint32_t backend_jump(Backend *backend, When when, Place condition)
{
    frame_reserve(backend);
    if (when != ALWAYS) {
        unsigned v = arm_in_register(backend, condition, V_A);
        emit(backend, 0x6ea0a400 /* umaxp */, V_A, v, v);
        emit(backend, 0x9e660000 /* fmov */, X_A, V_A, 0);
        frame_word(backend, (when == IF_NO_LANE ? 0xb5000040 /* cbnz */ : 0xb4000040 /* cbz */) | X_A);
    }
    return branch(backend);
}

void backend_aim(Backend *backend, uint32_t jump, Label label)
{
    uint32_t instruction = BRANCH | ((label - (jump - 4)) >> 2 & 0x3ffffff);
    memcpy(backend->begin + jump - 4, &instruction, 4);
}
