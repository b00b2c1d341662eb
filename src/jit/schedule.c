/* Ordering the parts of a wide routine.
 *
 * Shaders wait on latency, so the parts should overlap; but alternating them at every instruction multiplies the
 * registers in use. So each part gets a run of instructions in turn, and the processor does the overlapping. */
#include "jit/schedule.h"

enum { RUN_LATENCY = 64 }; /* about as much as the processor can look past */

typedef struct Scheduler {
    Arena *arena;
    const Code *code;
    Schedule out;
} Scheduler;

Place resting_place(const Code *code, Value value, uint32_t part_offset)
{
    const Instr *instr = &code->instrs[value];
    if (instr->op == OP_constant)
        return (Place){PLACE_CONSTANT, value, 0};
    if (instr->op == OP_load)
        return (Place){PLACE_WORD, instr->args[0], (int32_t)instr->immediate};
    if (instr->op == OP_load_by_block)
        return (Place){PLACE_WORD, instr->args[0], (int32_t)(instr->immediate + part_offset / 64 * 16)};
    if (instr->op == OP_load_lanes && !instr->extra)
        return (Place){PLACE_VECTOR, instr->args[0], (int32_t)(instr->immediate + part_offset)};
    return (Place){PLACE_NONE, 0, 0};
}

static unsigned parts_of(const Scheduler *s, Value value)
{
    const Instr *instr = &s->code->instrs[value];
    return (instr->rate & RATE_VARIES) || (op_info[instr->op].flags & EFFECT) ? s->out.parts : 1;
}

static Vector vector_of(const Scheduler *s, Value value, unsigned part)
{
    const Instr *instr = &s->code->instrs[value];
    if (op_info[instr->op].flags & (POINTER | EFFECT))
        return 0;
    return value * s->out.parts + (instr->rate & RATE_VARIES ? part : 0);
}

static void add(Scheduler *s, Step step)
{
    LIST_PUSH(s->arena, s->out.steps, step);
}

static void add_operation(Scheduler *s, Value value, unsigned part)
{
    if (part >= parts_of(s, value) || resting_place(s->code, value, 0).kind)
        return;
    const Instr *instr = &s->code->instrs[value];
    Step step = {.instr = instr, .part = (uint8_t)part, .result = vector_of(s, value, part)};
    unsigned operands = shifts_by_constant(s->code, instr) ? 1 : op_info[instr->op].arity;
    for (unsigned i = 0; i < operands; i++)
        step.operands[i] = vector_of(s, instr->args[i], part);
    add(s, step);
}

/* One vector that has a lane set if any part of the condition has. */
static Vector merge_parts(Scheduler *s, Value condition)
{
    static const Instr either = {.op = OP_or};
    Vector merged = vector_of(s, condition, 0);
    for (unsigned part = 1; part < parts_of(s, condition); part++) {
        Vector result = s->out.vector_count++;
        add(s, (Step){.instr = &either, .result = result, .operands = {merged, vector_of(s, condition, part)}});
        merged = result;
    }
    return merged;
}

/* For a phi or carry: a copy from its first operand, or a capture of its second. */
static void add_transfer(Scheduler *s, StepKind kind, Value value)
{
    Value source = s->code->instrs[value].args[kind == STEP_CAPTURE];
    for (unsigned part = 0; part < parts_of(s, value); part++)
        add(s, (Step){.kind = kind, .result = vector_of(s, value, part), .operands = {vector_of(s, source, part)}});
}

static void add_placed(Scheduler *s, Value at)
{
    const Instr *instrs = s->code->instrs, *instr = &instrs[at];
    bool tests = instr->op == OP_if || instr->op == OP_end_loop || instr->op == OP_any;
    Step step = {.instr = instr, .operands = {tests ? merge_parts(s, instr->args[0]) : 0}};
    switch (instr->op) {
    case OP_any: step.result = vector_of(s, at, 0); break;
    case OP_if:
        for (Value phi = instr->immediate - 1; instrs[phi].op == OP_phi; phi--)
            add_transfer(s, STEP_CAPTURE, phi);
        step.kind = STEP_IF;
        break;
    case OP_end_if: step.kind = STEP_END_IF; break;
    case OP_loop:
    case OP_end_loop:
        for (Value carry = (instr->op == OP_loop ? at : instr->region) + 1; instrs[carry].op == OP_carry; carry++)
            add_transfer(s, instr->op == OP_loop ? STEP_COPY : STEP_CAPTURE, carry);
        step.kind = instr->op == OP_loop ? STEP_LOOP : STEP_END_LOOP;
        break;
    case OP_phi: add_transfer(s, STEP_COPY, at); return;
    case OP_carry: return;
    default:
        for (unsigned part = 0; part < s->out.parts; part++)
            add_operation(s, at, part);
        return;
    }
    add(s, step);
}

static bool is_placed(const Instr *instr)
{
    return (op_info[instr->op].flags & PLACED) || instr->op == OP_any;
}

/* Offsets go through memory, and loads that wait for them clog the processor. So every part makes its offsets before
 * any part uses them. */
static bool joins_run(const Instr *instr, Value run)
{
    return !is_placed(instr) && !(op_has_offsets(instr->op) && instr->args[1] >= run);
}

/* Roughly, and in units of the quickest operation. */
static unsigned latency_of(Op op)
{
    if (op == OP_fdiv || op == OP_fsqrt)
        return 6;
    return op <= OP_fmul || (op >= OP_ffma && op <= OP_ffnma) ? 2 : 1;
}

static void add_range(Scheduler *s, Value begin, Value end)
{
    while (begin < end) {
        if (is_placed(&s->code->instrs[begin])) {
            add_placed(s, begin++);
            continue;
        }
        Value stop = begin + 1;
        for (unsigned time = 0; stop < end && time < RUN_LATENCY && joins_run(&s->code->instrs[stop], begin); stop++)
            time += latency_of(s->code->instrs[stop].op);
        for (unsigned part = 0; part < s->out.parts; part++)
            for (Value at = begin; at < stop; at++)
                add_operation(s, at, part);
        begin = stop;
    }
}

static void link_uses(Scheduler *s)
{
    uint32_t *upcoming = arena_take(s->arena, s->out.vector_count * sizeof *upcoming, 4);
    bool *are_offsets = ARENA_ARRAY(s->arena, bool, s->out.vector_count);
    for (uint32_t i = 0; i < s->out.vector_count; i++)
        upcoming[i] = NEVER;
    for (uint32_t at = s->out.steps.count; at--;) {
        Step *step = &s->out.steps.items[at];
        step->result_use = upcoming[step->result];
        for (int i = 0; i < 4; i++)
            step->next_use[i] = upcoming[step->operands[i]];
        step->makes_offsets = are_offsets[step->result];
        are_offsets[step->operands[1]] |= step_reads_offsets(step);
        for (int i = 0; i < 4; i++)
            upcoming[step->operands[i]] = at;
    }
}

Schedule schedule(Arena *arena, const Code *code, unsigned parts)
{
    Scheduler s = {arena, code, {.parts = parts, .vector_count = code->count * parts}};
    s.out.steps.capacity = code->body + (code->count - code->body) * parts + 16;
    s.out.steps.items = arena_take(arena, s.out.steps.capacity * sizeof(Step), 8);
    add_range(&s, 1, code->body);
    add(&s, (Step){.kind = STEP_BODY});
    add_range(&s, code->body, code->count);
    link_uses(&s);
    return s.out;
}
