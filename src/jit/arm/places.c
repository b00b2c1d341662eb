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

void arm_number(Backend *arm, unsigned x, int32_t number)
{
    uint32_t bits = (uint32_t)number, low = bits & 0xffff, high = bits >> 16;
    frame_word(arm, (number < 0 ? 0x92800000 /* movn */ | (low ^ 0xffff) << 5 : 0xd2800000 /* movz */ | low << 5) | x);
    if (high != (number < 0 ? 0xffff : 0))
        frame_word(arm, 0xf2a00000 /* movk, shifted by 16 */ | high << 5 | x);
}

void arm_access(Backend *arm, Access access, unsigned t, unsigned base, int32_t offset)
{
    const uint32_t unscaled = access.opcode & ~0x01000000U, by_register = unscaled | 0x00206800;
    if (offset >= 0 && !(offset & ((1 << access.scale) - 1)) && offset >> access.scale < 4096) {
        emit(arm, access.opcode | (uint32_t)offset >> access.scale << 10, t, base, 0);
    } else if (offset >= -256 && offset < 256) {
        emit(arm, unscaled | ((uint32_t)offset & 0x1ff) << 12, t, base, 0);
    } else {
        arm_number(arm, X_FAR, offset);
        emit(arm, by_register, t, base, X_FAR);
    }
}

/* The caller's D8 to D15. */
static void move_saved_registers(Backend *arm, uint32_t pair_opcode)
{
    for (uint32_t i = 0; i < 8; i += 2)
        emit(arm, pair_opcode | i << 15 | (9 + i) << 10, 8 + i, 31 /* SP */, 0);
}

Backend *backend_create(Arena *arena, const Code *code, Isa isa)
{
    Backend *arm = frame_create(arena, code, isa);
    frame_word(arm, 0xd10103ff); /* sub sp, sp, #64 */
    move_saved_registers(arm, 0x6d000000 /* stp */);
    for (int i = 0; i < IR_ARGUMENTS; i++)
        arm_access(arm, LOAD_X, FIRST_ARGUMENT + i, ARGUMENTS, 8 * i);
    arm_number(arm, X_A, (int32_t)arm->below_slots);
    emit(arm, ADD_X, SCRATCH, SCRATCH, X_A);
    arm_access(arm, LOAD_W, FIRST_ITEM, RUN, offsetof(RoutineRun, first));
    return arm;
}

/* Once the arguments are loaded, their register holds the fuel. */
void backend_begin_body(Backend *arm)
{
    frame_reserve(arm);
    arm->body = backend_label(arm);
    if (arm->has_loops)
        arm_access(arm, LOAD_X, ARGUMENTS, RUN, offsetof(RoutineRun, fuel));
}

static uint32_t branch(Backend *arm)
{
    frame_word(arm, BRANCH);
    return frame_position(arm);
}

void backend_burn_fuel(Backend *arm)
{
    frame_reserve(arm);
    emit(arm, 0xf1000400 /* subs 1 */, ARGUMENTS, ARGUMENTS, 0);
    frame_word(arm, SKIP_IF | HIGHER_OR_SAME);
    LIST_PUSH(arm->arena, arm->exits, branch(arm));
}

MachineCode backend_finish(Backend *arm, uint32_t slot_count)
{
    frame_reserve(arm);
    emit(arm, 0x11000000 /* add */ | arm->code->lanes << 10, FIRST_ITEM, FIRST_ITEM, 0);
    arm_access(arm, LOAD_W, X_A, RUN, offsetof(RoutineRun, count));
    emit(arm, 0x6b000000 /* subs */, ZERO, FIRST_ITEM, X_A);
    frame_word(arm, SKIP_IF | HIGHER_OR_SAME);
    backend_aim(arm, branch(arm), arm->body);
    frame_aim_exits(arm);
    arm_access(arm, STORE_W, FIRST_ITEM, RUN, offsetof(RoutineRun, first));
    move_saved_registers(arm, 0x6d400000 /* ldp */);
    frame_word(arm, 0x910103ff); /* add sp, sp, #64 */
    frame_word(arm, 0xd65f03c0); /* ret */
    return frame_finish(arm, slot_count);
}

unsigned arm_pointer(Backend *arm, Value pointer)
{
    const Instr *instr = &arm->code->instrs[pointer];
    if (instr->op == OP_argument)
        return FIRST_ARGUMENT + instr->immediate;
    bool was_cached;
    unsigned x = FIRST_CACHED + frame_cache_pointer(arm, pointer, &was_cached);
    if (!was_cached)
        arm_access(arm, LOAD_X, x, SCRATCH, arm->offsets[pointer]);
    return x;
}

void arm_make_pointer(Backend *arm, const Instr *instr, Place offset)
{
    if (instr->op == OP_argument)
        return;
    if (instr->op == OP_offset_pointer)
        arm_lane(arm, X_A, offset, 0);
    else if (instr->op != OP_load_pointer)
        arm_number(arm, X_A, instr->op == OP_stream ? (int32_t)instr->immediate : -(int32_t)arm->below_slots);
    if (instr->op == OP_stream)
        emit(arm, 0x9b007c00 /* mul */, X_A, X_A, FIRST_ITEM);
    bool was_cached;
    Value pointer = (Value)(instr - arm->code->instrs);
    unsigned base = instr->op == OP_arrays ? SCRATCH : arm_pointer(arm, instr->args[0]);
    unsigned x = FIRST_CACHED + frame_cache_pointer(arm, pointer, &was_cached);
    if (instr->op == OP_load_pointer)
        arm_access(arm, LOAD_X, x, base, (int32_t)instr->immediate);
    else
        emit(arm, ADD_X, x, base, X_A);
    arm_access(arm, STORE_X, x, SCRATCH, arm->offsets[pointer]);
}

static unsigned base_of(Backend *arm, Place place)
{
    return place.kind == PLACE_SLOT       ? SCRATCH
           : place.kind == PLACE_CONSTANT ? CONSTANTS
                                          : arm_pointer(arm, place.number);
}

unsigned arm_constant(Backend *arm, unsigned v, int32_t offset)
{
    arm_access(arm, LOAD_Q, v, CONSTANTS, offset);
    return v;
}

unsigned arm_in_register(Backend *arm, Place place, unsigned temporary)
{
    if (place.kind == PLACE_REGISTER || place.kind == PLACE_NONE)
        return place.number;
    arm_access(arm, place.kind == PLACE_WORD ? LOAD_S : LOAD_Q, temporary, base_of(arm, place),
               frame_offset(arm, place));
    if (place.kind == PLACE_WORD)
        emit(arm, REPEAT_LANE, temporary, temporary, 0);
    return temporary;
}

void arm_lane(Backend *arm, unsigned x, Place place, unsigned lane)
{
    if (place.kind == PLACE_REGISTER)
        emit(arm, WORD_OUT | lane << 19, x, place.number, 0);
    else
        arm_access(arm, LOAD_W, x, base_of(arm, place),
                   frame_offset(arm, place) + (place.kind == PLACE_WORD ? 0 : 4 * (int32_t)lane));
}

void arm_copy(Backend *arm, unsigned to, unsigned from)
{
    if (to != from)
        emit(arm, MOVE_V, to, from, from);
}

void backend_move(Backend *arm, Place to, Place from)
{
    frame_reserve(arm);
    if (to.kind == PLACE_REGISTER)
        arm_copy(arm, to.number, arm_in_register(arm, from, to.number));
    else
        arm_access(arm, STORE_Q, arm_in_register(arm, from, V_A), SCRATCH, frame_offset(arm, to));
}

/* A conditional branch reaches only a megabyte, so it skips a plain one. */
uint32_t backend_jump(Backend *arm, When when, Place condition)
{
    frame_reserve(arm);
    if (when != ALWAYS) {
        unsigned v = arm_in_register(arm, condition, V_A);
        emit(arm, 0x6ea0a400 /* umaxp */, V_A, v, v);
        emit(arm, 0x9e660000 /* fmov */, X_A, V_A, 0);
        frame_word(arm, (when == IF_NO_LANE ? 0xb5000040 /* cbnz */ : 0xb4000040 /* cbz */) | X_A);
    }
    return branch(arm);
}

void backend_aim(Backend *arm, uint32_t jump, Label label)
{
    uint32_t instruction = BRANCH | ((label - (jump - 4)) >> 2 & 0x3ffffff);
    memcpy(arm->begin + jump - 4, &instruction, 4);
}
