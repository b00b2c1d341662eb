/* Loops: unrolled if their exits fold to constants within a budget, and otherwise kept.
 *
 * A kept loop first assumes that what is equal across lanes on entry stays so. Where that turns out wrong, we note
 * it and start again. Notes outlive the attempts of outer loops, so nesting does not multiply the work. */
#include "ir/flatten.h"

enum {
    UNROLLED_SIZE = 1500,   /* instructions that one loop may become */
    UNROLLED_STEPS = 20000, /* source instructions that it may replay */
    TOTAL_SIZE = 20000,     /* past this, nothing more is unrolled */
    TOTAL_STEPS = 1 << 20,
    HOPEFUL_ATTEMPTS = 3,
};

typedef struct Carried {
    Variable variable;
    bool is_exit; /* a block that the loop breaks to */
    bool varies;
    Value carry;
} Carried;

typedef struct LoopFacts {
    LIST(Carried) carried;
    LIST(Variable) indexed; /* arrays that are written by index */
    bool stays_rolled;
} LoopFacts;

static void note_written(Flattener *f, LoopFacts *facts, Variable variable, bool is_exit)
{
    if (f->stamps[variable] != f->stamp)
        LIST_PUSH(f->arena, facts->carried, (Carried){.variable = variable, .is_exit = is_exit});
    f->stamps[variable] = f->stamp;
}

static LoopFacts *find_facts(Flattener *f, Value loop)
{
    LoopFacts *facts = ARENA_NEW(f->arena, LoopFacts);
    f->stamp++;
    for (Value at = loop + 1; at < f->source[loop].immediate; at++) {
        const Instr *instr = &f->source[at];
        if (instr->immediate >= f->source[loop].extra)
            continue;
        if (instr->op == OP_set || instr->op == OP_break)
            note_written(f, facts, instr->immediate, instr->op == OP_break);
        else if (instr->op == OP_set_indexed)
            LIST_PUSH(f->arena, facts->indexed, instr->extra);
    }
    return facts;
}

/* The lanes that have broken out. */
static Value lanes_leaving(Flattener *f, const LoopFacts *facts)
{
    Value leaving = f->no;
    for (uint32_t i = 0; i < facts->carried.count; i++)
        if (facts->carried.items[i].is_exit)
            leaving = ir_or(f->ir, leaving, f->bindings[facts->carried.items[i].variable].value);
    return leaving;
}

static bool unroll(Flattener *f, Value loop, const LoopFacts *facts)
{
    uint32_t size_limit = MIN(ir_size(f->ir) + UNROLLED_SIZE, (uint32_t)TOTAL_SIZE);
    uint64_t step_limit = MIN(f->steps + UNROLLED_STEPS, (uint64_t)TOTAL_STEPS);
    while (ir_size(f->ir) < size_limit && f->steps++ < step_limit) {
        replay(f, loop + 1, f->source[loop].immediate);
        Value leaving = lanes_leaving(f, facts);
        if (leaving != f->no)
            return leaving == f->yes;
    }
    return false;
}

static void open_carries(Flattener *f, LoopFacts *facts)
{
    for (uint32_t i = 0; i < facts->carried.count; i++) {
        Carried *carried = &facts->carried.items[i];
        Binding binding = f->bindings[carried->variable];
        carried->carry = 0;
        /* An exit that all lanes take together cannot have been taken yet. Elements in memory have no value. */
        if ((carried->is_exit && !carried->varies) || !binding.value)
            continue;
        binding.value = carried->carry =
            ir_emit(f->ir, (Instr){.op = OP_carry, .rate = carried->varies ? RATE_VARIES : 0, .args = {binding.value}});
        bind(f, carried->variable, binding);
    }
}

/* False if something varies that was assumed not to. */
static bool close_carries(Flattener *f, LoopFacts *facts)
{
    bool sound = true;
    for (uint32_t i = 0; i < facts->carried.count; i++) {
        Carried *carried = &facts->carried.items[i];
        Value next = f->bindings[carried->variable].value;
        if (carried->carry)
            f->ir->instrs[carried->carry].args[1] = next;
        if (varies(f, next) && !varies(f, carried->carry)) {
            carried->varies = true;
            sound = false;
        }
    }
    return sound;
}

static bool keep(Flattener *f, Value loop, LoopFacts *facts)
{
    ir_open(f->ir, OP_loop, 0);
    open_carries(f, facts);
    uint32_t outer_conditionals = f->conditionals.count;
    for (uint32_t i = 0; i < facts->carried.count; i++) {
        const Carried *carried = &facts->carried.items[i];
        if (carried->is_exit && carried->carry)
            open_conditional(f, ir_not(f->ir, carried->carry), carried->variable, f->source[loop].extra, 0);
    }
    replay(f, loop + 1, f->source[loop].immediate);
    while (f->conditionals.count > outer_conditionals)
        close_conditional(f);
    Value staying = ir_not(f->ir, lanes_leaving(f, facts));
    ir_close(f->ir, OP_end_loop, varies(f, staying) ? ir_and(f->ir, staying, f->running) : staying);
    return close_carries(f, facts);
}

void replay_loop(Flattener *f, Value loop)
{
    if (!f->loops[loop])
        f->loops[loop] = find_facts(f, loop);
    LoopFacts *facts = f->loops[loop];
    uint32_t size = ir_size(f->ir), changes = f->changes.count;
    if (!facts->stays_rolled && unroll(f, loop, facts))
        return;
    facts->stays_rolled = true;

    for (uint32_t i = 0; i < facts->indexed.count; i++) {
        ArrayPlace *array = &f->arrays[facts->indexed.items[i]];
        array->needs_memory = true;
        f->must_restart |= !array->in_memory;
    }
    for (int attempt = 0;; attempt++) {
        ir_truncate(f->ir, size);
        undo_changes(f, changes);
        for (uint32_t i = 0; attempt == HOPEFUL_ATTEMPTS && i < facts->carried.count; i++)
            facts->carried.items[i].varies = true;
        if (keep(f, loop, facts))
            return;
    }
}
