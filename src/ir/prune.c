/* Dropping dead code, and moving what never changes to the front.
 *
 * An instruction is live if it has an effect or a live one needs it: as an operand, as the construct around it, or
 * as a write to a variable that is read. A loop with no effect on anything is dropped even if it would never end. */
#include "ir/code.h"

typedef struct Marker {
    const Instr *instrs;
    Value *numbers; /* nonzero for live instructions, and later their new places */
    Value *pending;
    uint32_t pending_count;
    Value *last_write, *earlier_write; /* by array, and by instruction */
} Marker;

static void mark(Marker *m, Value value)
{
    if (value && !m->numbers[value]) {
        m->numbers[value] = 1;
        m->pending[m->pending_count++] = value;
    }
}

static void mark_needs(Marker *m, const Instr *instr)
{
    for (unsigned i = 0; i < op_info[instr->op].arity; i++)
        mark(m, instr->args[i]);
    mark(m, instr->region);
    if (op_is_opener(instr->op))
        mark(m, instr->immediate);
    if (instr->op == OP_get || instr->op == OP_get_indexed) {
        for (Value write = m->last_write[instr->extra]; write; write = m->earlier_write[write])
            mark(m, write);
        m->last_write[instr->extra] = 0;
    }
}

static Value *find_live(Arena *arena, const Code *code)
{
    Marker m = {.instrs = code->instrs,
                .numbers = ARENA_ARRAY(arena, Value, code->count),
                .pending = arena_take(arena, code->count * sizeof(Value), 4),
                .last_write = ARENA_ARRAY(arena, Value, code->variable_count),
                .earlier_write = arena_take(arena, code->count * sizeof(Value), 4)};
    for (Value value = 1; value < code->count; value++) {
        const Instr *instr = &code->instrs[value];
        if (op_info[instr->op].flags & EFFECT) {
            mark(&m, value);
        } else if (instr->op == OP_declare || instr->op == OP_set || instr->op == OP_set_indexed) {
            Variable array = instr->op == OP_declare ? instr->immediate : instr->extra;
            m.earlier_write[value] = m.last_write[array];
            m.last_write[array] = value;
        }
    }
    while (m.pending_count)
        mark_needs(&m, &code->instrs[m.pending[--m.pending_count]]);
    return m.numbers;
}

Code ir_prune(Arena *arena, const Code *code)
{
    Value *numbers = find_live(arena, code);
    bool hoists = code->lanes;
    uint32_t hoisted = 0;
    for (Value value = 1; hoists && value < code->count; value++)
        hoisted += numbers[value] && !(code->instrs[value].rate & RATE_CHANGES);

    Code pruned = *code;
    pruned.count = pruned.body = 1 + hoisted;
    for (Value value = 1, front = 1; value < code->count; value++)
        if (numbers[value])
            numbers[value] = hoists && !(code->instrs[value].rate & RATE_CHANGES) ? front++ : pruned.count++;

    pruned.instrs = arena_take(arena, pruned.count * sizeof(Instr), 32);
    pruned.instrs[0] = (Instr){0};
    for (Value value = 1; value < code->count; value++) {
        if (!numbers[value])
            continue;
        Instr instr = code->instrs[value];
        for (unsigned i = 0; i < op_info[instr.op].arity; i++)
            instr.args[i] = numbers[instr.args[i]];
        instr.region = numbers[instr.region];
        if (op_is_opener(instr.op))
            instr.immediate = numbers[instr.immediate];
        pruned.instrs[numbers[value]] = instr;
    }
    return pruned;
}
