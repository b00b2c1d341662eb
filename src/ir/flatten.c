/* The walk that turns the source form into the flat one.
 *
 * A break only sets its block's variable. After any construct that may have done so, the rest of the enclosing one
 * runs under a guard: a conditional on not having left. */
#include "ir/flatten.h"

/* A conditional with something this heavy in it always gets a real branch. */
enum { HEAVY = 64, MEMORY_WEIGHT = 4 };

static uint32_t weight_of(const Instr *instr)
{
    if (instr->op == OP_loop || instr->op == OP_set_indexed)
        return HEAVY;
    if (instr->op == OP_gather || instr->op == OP_gather_word || instr->op == OP_get_indexed)
        return HEAVY / 4;
    if (instr->op == OP_fdiv || instr->op == OP_fsqrt)
        return MEMORY_WEIGHT;
    if (op_info[instr->op].flags & EFFECT)
        return instr->op == OP_break ? 0 : HEAVY;
    return op_is_arithmetic(instr->op) || instr->op == OP_shuffle;
}

static void replay_if(Flattener *f, Value at)
{
    const Instr *instr = &f->source[at];
    Value condition = f->values[instr->args[0]], end = instr->immediate;
    if (condition == f->yes) {
        replay(f, at + 1, end);
    } else if (condition != f->no) {
        open_conditional(f, condition, 0, instr->extra, f->weights[end] - f->weights[at]);
        replay(f, at + 1, end);
        close_conditional(f);
    }
}

static void replay_block(Flattener *f, Value at)
{
    Block block = f->source[at].extra;
    f->bindings[block] = (Binding){f->no, 0};
    LIST_PUSH(f->arena, f->blocks, block);
    replay(f, at + 1, f->source[at].immediate);
    f->blocks.count--;
}

/* Guards what follows a closer. False if every lane has left. */
static bool guard(Flattener *f, Value closer, Value end)
{
    for (uint32_t i = 0; i < f->blocks.count; i++) {
        Block block = f->blocks.items[i];
        Value left = f->bindings[block].value;
        if (left == f->yes)
            return false;
        if (left != f->no)
            open_conditional(f, ir_not(f->ir, left), block, f->source[closer].extra,
                             f->weights[end] - f->weights[closer]);
    }
    return true;
}

static Value replay_simple(Flattener *f, Instr instr)
{
    if (instr.op >= OP_declare)
        return replay_variable(f, &instr);
    for (unsigned i = 0; i < op_info[instr.op].arity; i++)
        instr.args[i] = f->values[instr.args[i]];
    if (instr.op == OP_any)
        return varies(f, instr.args[0]) ? ir_any(f->ir, ir_and(f->ir, instr.args[0], f->running)) : instr.args[0];
    if (op_is_arithmetic(instr.op) || instr.op == OP_shuffle) {
        instr.rate = instr.op == OP_shuffle ? RATE_VARIES : 0;
        return ir_emit(f->ir, instr);
    }
    return replay_memory(f, instr);
}

void replay(Flattener *f, Value begin, Value end)
{
    uint32_t outer_conditionals = f->conditionals.count;
    for (Value at = begin; at < end; at++) {
        const Instr *instr = &f->source[at];
        f->steps++;
        f->ir->line = instr->line;
        if (instr->op == OP_break) {
            bind(f, instr->immediate, (Binding){f->yes, f->divergence});
            break;
        }
        if (!op_is_opener(instr->op)) {
            f->values[at] = replay_simple(f, *instr);
            continue;
        }
        (instr->op == OP_if ? replay_if : instr->op == OP_block ? replay_block : replay_loop)(f, at);
        at = instr->immediate;
        if (at + 1 < end && !guard(f, at, end))
            break;
    }
    while (f->conditionals.count > outer_conditionals)
        close_conditional(f);
}

/* The source's values that never change belong to no construct, so a skipped one must not take them with it. */
static void replay_unchanging(Flattener *f, const Code *source)
{
    for (Value at = 1; at < source->body; at++)
        f->values[at] = replay_simple(f, source->instrs[at]);
}

Code ir_flatten(Arena *arena, const Code *written, unsigned lanes)
{
    Code hoisted = *written;
    hoisted.lanes = lanes;
    Code source = ir_prune(arena, &hoisted);
    Flattener f = {.arena = arena,
                   .source = source.instrs,
                   .ir = ir_create(arena),
                   .lanes = lanes,
                   .values = ARENA_ARRAY(arena, Value, source.count),
                   .weights = ARENA_ARRAY(arena, uint32_t, source.count + 1),
                   .bindings = ARENA_ARRAY(arena, Binding, source.variable_count),
                   .stamps = ARENA_ARRAY(arena, uint32_t, source.variable_count),
                   .loops = ARENA_ARRAY(arena, struct LoopFacts *, source.count),
                   .arrays = ARENA_ARRAY(arena, ArrayPlace, source.variable_count)};
    for (Value at = 0; at < source.count; at++)
        f.weights[at + 1] = f.weights[at] + weight_of(&source.instrs[at]);
    f.running = f.yes = ir_bool(f.ir, true);
    f.no = ir_bool(f.ir, false);
    replay_unchanging(&f, &source);

    /* Arrays start out in registers. One that meets a run-time index is put in memory, and we go again. */
    uint32_t start = ir_size(f.ir);
    do {
        ir_truncate(f.ir, start);
        f.must_restart = false;
        f.changes.count = 0;
        f.steps = 0;
        replay(&f, source.body, source.count);
    } while (f.must_restart);

    Code flat = ir_code(f.ir);
    flat.lanes = lanes;
    flat.array_bytes = f.array_bytes;
    return flat;
}
