/* The register allocator: one pass that emits as it goes, and evicts what is needed furthest ahead.
 *
 * Invariants: a live vector is in a register, at its home, or both, and a home never moves. At the top of a loop
 * only its carries are in registers, so the way back moves nothing else. After an `if`, things are where the body
 * left them, and the path that skips it catches up in a stub. */
#include "jit/moves.h"
#include "jit/schedule.h"

enum { NO_REGISTER = 0xff, SOON = 24 /* steps within which a second use is worth a load */ };

typedef struct State {
    Place home; /* PLACE_NONE until it is stored */
    uint32_t next_use;
    uint8_t in;
    bool live;
} State;

typedef struct Transfer {
    Vector vector;
    Place place;
} Transfer;

typedef struct Construct {
    uint32_t mark;           /* an `if`'s jump, or a loop's label */
    uint32_t first_transfer; /* an `if`'s captures, or where a loop wants its carries */
    Vector owner[MAX_REGISTERS];
    uint32_t unstored; /* a bit for each register */
    Vector outer_loop;
    uint32_t first_parked;
} Construct;

typedef struct Allocator {
    Arena *arena;
    Backend *backend;
    const Code *code;
    unsigned parts;
    State *states;
    Vector owner[MAX_REGISTERS];
    uint32_t registers, free_registers;
    uint32_t now, slot_count;
    LIST(uint32_t) free_slots;
    LIST(Construct) constructs;
    LIST(Transfer) transfers;
    uint32_t first_capture;
    Vector loop;         /* vectors below this were made before the innermost loop */
    LIST(Vector) parked; /* past their last use, but needed by the next time round */
    Moves moves;
} Allocator;

static Place in_register(unsigned r)
{
    return (Place){PLACE_REGISTER, r, 0};
}

static Place place_of(const Allocator *a, Vector vector)
{
    const State *state = &a->states[vector];
    return state->in == NO_REGISTER ? state->home : in_register(state->in);
}

static void occupy(Allocator *a, unsigned r, Vector vector)
{
    a->owner[r] = vector;
    a->free_registers &= ~(1U << r);
    a->states[vector].in = (uint8_t)r;
}

static void vacate(Allocator *a, State *state)
{
    if (state->in == NO_REGISTER)
        return;
    a->owner[state->in] = 0;
    a->free_registers |= 1U << state->in;
    state->in = NO_REGISTER;
}

static void store(Allocator *a, State *state)
{
    if (state->home.kind)
        return;
    uint32_t slot = a->free_slots.count ? a->free_slots.items[--a->free_slots.count] : a->slot_count++;
    state->home = (Place){PLACE_SLOT, slot, 0};
    backend_move(a->backend, state->home, in_register(state->in));
}

static void evict(Allocator *a, unsigned r)
{
    State *state = &a->states[a->owner[r]];
    store(a, state);
    vacate(a, state);
}

/* What is already stored is cheaper to give up, so it counts as further away. */
static unsigned best_victim(const Allocator *a, uint32_t candidates)
{
    unsigned best = 0;
    uint64_t best_score = 0;
    FOR_EACH_BIT (r, candidates) {
        const State *state = &a->states[a->owner[r]];
        uint64_t score = (uint64_t)(state->next_use - a->now + 1) << (state->home.kind ? 1 : 0);
        if (score > best_score) {
            best = r;
            best_score = score;
        }
    }
    return best;
}

static unsigned take_register(Allocator *a)
{
    if (!a->free_registers)
        evict(a, best_victim(a, a->registers));
    return (unsigned)__builtin_ctz(a->free_registers);
}

static void release(Allocator *a, Vector vector)
{
    State *state = &a->states[vector];
    vacate(a, state);
    state->live = false;
    if (state->home.kind != PLACE_SLOT)
        return;
    if (vector < a->loop)
        LIST_PUSH(a->arena, a->parked, vector);
    else
        LIST_PUSH(a->arena, a->free_slots, state->home.number);
}

static void note_uses(Allocator *a, const Step *step)
{
    for (int i = 0; i < 4; i++)
        a->states[step->operands[i]].next_use = step->next_use[i];
}

static void release_dead(Allocator *a, const Step *step)
{
    for (int i = 0; i < 4; i++)
        if (step->next_use[i] == NEVER && a->states[step->operands[i]].live)
            release(a, step->operands[i]);
}

/* An operand in memory is loaded only if it is wanted again soon, and sooner than what it would displace. */
static void consider_loading(Allocator *a, Vector vector, uint32_t next_use, uint32_t pinned)
{
    if (next_use - a->now > SOON)
        return;
    if (!a->free_registers) {
        State *victim = &a->states[a->owner[best_victim(a, a->registers & ~pinned)]];
        if (!victim->home.kind || victim->next_use <= next_use)
            return;
        vacate(a, victim);
    }
    unsigned r = take_register(a);
    backend_move(a->backend, in_register(r), a->states[vector].home);
    occupy(a, r, vector);
}

static void place_operands(Allocator *a, const Step *step, Place places[4])
{
    uint32_t pinned = 0;
    for (int i = 0; i < 4; i++)
        if (a->states[step->operands[i]].in != NO_REGISTER)
            pinned |= 1U << a->states[step->operands[i]].in;
    for (int i = 0; i < 4; i++) {
        Vector vector = step->operands[i];
        State *state = &a->states[vector];
        if (i == 1 && (step_reads_offsets(step) || (step->instr->op == OP_offset_pointer && state->home.kind))) {
            store(a, state);
            places[i] = state->home;
            continue;
        }
        if (vector && state->in == NO_REGISTER) {
            consider_loading(a, vector, step->next_use[i], pinned);
            pinned |= state->in == NO_REGISTER ? 0 : 1U << state->in;
        }
        places[i] = place_of(a, vector);
    }
}

/* Prefers the register of an operand that dies here, which saves a move where the machine overwrites one. */
static unsigned result_register(Allocator *a, const Step *step)
{
    for (int i = 0; i < 4; i++) {
        State *state = &a->states[step->operands[i]];
        unsigned r = state->in;
        if (r != NO_REGISTER && step->next_use[i] == NEVER) {
            vacate(a, state);
            return r;
        }
    }
    return take_register(a);
}

static void define(Allocator *a, const Step *step, unsigned r)
{
    a->states[step->result] = (State){.next_use = step->result_use, .live = true};
    occupy(a, r, step->result);
    if (step->result_use == NEVER)
        release(a, step->result);
    else if (step->makes_offsets)
        store(a, &a->states[step->result]);
}

/* Offsets are read from memory, so one that is next used as such has no need of its register. */
static void vacate_offsets(Allocator *a, const Step *step, Vector vector)
{
    State *state = &a->states[vector];
    if (!state->live || !state->home.kind || state->next_use == NEVER)
        return;
    const Step *next = step + (state->next_use - a->now);
    if (step_reads_offsets(next) && next->operands[1] == vector)
        vacate(a, state);
}

static void operate(Allocator *a, const Step *step)
{
    Place places[4];
    place_operands(a, step, places);
    note_uses(a, step);
    unsigned r = step->result ? result_register(a, step) : 0;
    backend_operate(a->backend, step->instr, step->part, r, places);
    if (step->result)
        define(a, step, r);
    vacate_offsets(a, step, step->result);
    vacate_offsets(a, step, step->operands[0]);
    vacate_offsets(a, step, step->operands[1]);
}

static void copy(Allocator *a, const Step *step)
{
    Place from = place_of(a, step->operands[0]);
    note_uses(a, step);
    unsigned r = result_register(a, step);
    backend_move(a->backend, in_register(r), from);
    define(a, step, r);
}

static Construct *open_construct(Allocator *a)
{
    LIST_PUSH(a->arena, a->constructs, (Construct){.first_transfer = a->first_capture});
    return &a->constructs.items[a->constructs.count - 1];
}

static const Construct *close_construct(Allocator *a)
{
    assert(a->constructs.items);
    return &a->constructs.items[--a->constructs.count];
}

static void begin_if(Allocator *a, const Step *step)
{
    Construct *construct = open_construct(a);
    construct->mark = backend_jump(a->backend, IF_NO_LANE, place_of(a, step->operands[0]));
    note_uses(a, step);
    memcpy(construct->owner, a->owner, sizeof a->owner);
    FOR_EACH_BIT (r, a->registers & ~a->free_registers) {
        construct->unstored |= (uint32_t)!a->states[a->owner[r]].home.kind << r;
    }
}

/* Makes the skipping path agree about one vector, which it has at `from`. */
static void catch_up(Allocator *a, Vector vector, Place from, bool unstored, uint32_t *settled)
{
    const State *state = &a->states[vector];
    if (!state->live)
        return;
    if (state->in != NO_REGISTER) {
        moves_add(&a->moves, in_register(state->in), from);
        *settled |= 1U << state->in;
    }
    if (unstored && state->home.kind)
        moves_add(&a->moves, state->home, from);
}

static void end_if(Allocator *a)
{
    const Construct *construct = close_construct(a);
    uint32_t settled = a->free_registers;
    while (a->transfers.count > construct->first_transfer) {
        const Transfer *phi = &a->transfers.items[--a->transfers.count];
        catch_up(a, phi->vector, phi->place, true, &settled);
    }
    FOR_EACH_BIT (r, a->registers) {
        catch_up(a, construct->owner[r], in_register(r), construct->unstored >> r & 1, &settled);
    }
    FOR_EACH_BIT (r, a->registers & ~settled) {
        moves_add(&a->moves, in_register(r), a->states[a->owner[r]].home);
    }
    uint32_t jump = construct->mark;
    if (a->moves.list.count) {
        jump = backend_jump(a->backend, ALWAYS, (Place){0});
        backend_aim(a->backend, construct->mark, backend_label(a->backend));
        moves_emit(&a->moves);
    }
    backend_aim(a->backend, jump, backend_label(a->backend));
}

/* Empties the registers of all that was made before `first`, which starts a loop. */
static void enter_loop(Allocator *a, Vector first)
{
    FOR_EACH_BIT (r, a->registers & ~a->free_registers) {
        if (a->owner[r] < first)
            evict(a, r);
    }
    a->loop = first;
}

static void begin_loop(Allocator *a, const Step *step)
{
    Construct *construct = open_construct(a);
    construct->outer_loop = a->loop;
    construct->first_parked = a->parked.count;
    enter_loop(a, (Vector)(step->instr - a->code->instrs) * a->parts);
    const Step *first = step;
    while (first[-1].kind == STEP_COPY)
        first--;
    for (; first < step; first++)
        LIST_PUSH(a->arena, a->transfers, (Transfer){first->result, place_of(a, first->result)});
    construct->mark = backend_label(a->backend);
    backend_burn_fuel(a->backend);
}

static void end_loop(Allocator *a, const Step *step)
{
    const Construct *construct = close_construct(a);
    const Transfer *wanted = &a->transfers.items[construct->first_transfer];
    uint32_t carries = a->first_capture - construct->first_transfer;
    for (uint32_t i = 0; i < carries; i++)
        moves_add(&a->moves, wanted[i].place, wanted[carries + i].place);
    a->transfers.count = construct->first_transfer;

    Place condition = place_of(a, step->operands[0]);
    note_uses(a, step);
    if (a->moves.list.count) {
        uint32_t exit = backend_jump(a->backend, IF_NO_LANE, condition);
        moves_emit(&a->moves);
        backend_aim(a->backend, backend_jump(a->backend, ALWAYS, condition), construct->mark);
        backend_aim(a->backend, exit, backend_label(a->backend));
    } else {
        backend_aim(a->backend, backend_jump(a->backend, IF_ANY_LANE, condition), construct->mark);
    }

    a->loop = construct->outer_loop;
    uint32_t parked = a->parked.count;
    a->parked.count = construct->first_parked;
    for (uint32_t i = construct->first_parked; i < parked; i++)
        release(a, a->parked.items[i]);
}

static void take_step(Allocator *a, const Step *step)
{
    switch (step->kind) {
    case STEP_OPERATE: operate(a, step); break;
    case STEP_COPY: copy(a, step); break;
    case STEP_CAPTURE:
        LIST_PUSH(a->arena, a->transfers, (Transfer){step->result, place_of(a, step->operands[0])});
        note_uses(a, step);
        break;
    case STEP_IF: begin_if(a, step); break;
    case STEP_END_IF: end_if(a); break;
    case STEP_LOOP: begin_loop(a, step); break;
    case STEP_END_LOOP: end_loop(a, step); break;
    default: enter_loop(a, a->code->body * a->parts); backend_begin_body(a->backend);
    }
    release_dead(a, step);
    if (step->kind != STEP_CAPTURE)
        a->first_capture = a->transfers.count;
}

MachineCode generate_code(Arena *arena, const Code *code, Isa isa)
{
    unsigned lanes = backend_lanes(isa);
    Schedule plan = schedule(arena, code, code->lanes / lanes);
    Allocator a = {.arena = arena,
                   .backend = backend_create(arena, code, isa),
                   .code = code,
                   .parts = plan.parts,
                   .states = arena_take(arena, plan.vector_count * sizeof(State), 8),
                   .registers = backend_registers(isa),
                   .free_registers = backend_registers(isa)};
    a.moves = (Moves){.arena = arena, .backend = a.backend};
    for (Value value = 0; value < code->count; value++) {
        for (unsigned part = 0; part < plan.parts; part++) {
            Place home = resting_place(code, value, part * lanes * 4);
            a.states[value * plan.parts + part] = (State){.home = home, .in = NO_REGISTER, .live = home.kind};
        }
    }
    for (; a.now < plan.steps.count; a.now++)
        take_step(&a, &plan.steps.items[a.now]);
    return backend_finish(a.backend, a.slot_count);
}
