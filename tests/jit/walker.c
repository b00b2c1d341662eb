#include "jit/walker.h"

#include "ir/code.h"
#include "test.h"

typedef struct Walker {
    const Instr *instrs;
    uint64_t *values; /* words, or addresses */
    uint32_t *variables;
    const void *const *arguments;
    uint32_t first_item, lane;
} Walker;

static void walk_one(Walker *w, Value at)
{
    const Instr *instr = &w->instrs[at];
    uint64_t a = w->values[instr->args[0]], b = w->values[instr->args[1]], *out = &w->values[at];
    uint32_t c = (uint32_t)w->values[instr->args[2]], immediate = instr->immediate, word = 0;
    uint8_t *memory = (uint8_t *)(a + immediate);
    switch (instr->op) {
    case OP_constant: *out = immediate; break;
    case OP_argument: *out = (uintptr_t)w->arguments[immediate]; break;
    case OP_stream: *out = a + (uint64_t)w->first_item * immediate; break;
    case OP_lane: *out = w->lane; break;
    case OP_first_item: *out = w->first_item; break;
    case OP_load:
    case OP_gather_word: *out = *(uint32_t *)memcpy(&word, memory + b + 4UL * instr->part, 4); break;
    case OP_load_lanes: *out = *(uint32_t *)memcpy(&word, memory + 4UL * w->lane, 4); break;
    case OP_store_lanes: memcpy(memory + 4UL * w->lane, &b, 4); break;
    case OP_scatter: memcpy(memory + b, &c, 4); break;
    case OP_get:
    case OP_get_indexed: *out = w->variables[immediate + a]; break;
    case OP_set: w->variables[immediate] = (uint32_t)a; break;
    case OP_set_indexed: w->variables[immediate + a] = (uint32_t)b; break;
    case OP_declare:
        for (uint32_t i = 0; i < instr->extra; i++)
            w->variables[immediate + i] = (uint32_t)a;
        break;
    default:
        if (op_is_arithmetic(instr->op))
            *out = ir_evaluate(instr->op, (uint32_t)a, instr->args[1] ? (uint32_t)b : immediate, c);
    }
}

static void walk(Walker *w, const Code *code)
{
    for (Value at = 1; at < code->count; at++) /* these belong to no construct */
        if (!(code->instrs[at].rate & RATE_CHANGES))
            walk_one(w, at);
    for (Value at = 1; at < code->count; at++) {
        const Instr *instr = &code->instrs[at];
        if (instr->op == OP_if && !w->values[instr->args[0]]) {
            at = instr->immediate;
        } else if (instr->op == OP_end_loop) {
            at = instr->region;
        } else if (instr->op == OP_break) {
            while (code->instrs[at].op != OP_block || code->instrs[at].extra != instr->immediate)
                at = code->instrs[at].region;
            at = code->instrs[at].immediate;
        } else {
            walk_one(w, at);
        }
    }
}

void walk_routine(RoutineWriter *write, const void *context, const void *const *arguments, uint32_t count)
{
    jmp_buf escape;
    static Arena arena;
    arena.escape = &escape;
    if (setjmp(escape))
        fail();
    FloatMode callers = float_mode_enter();
    Ir *ir = ir_create(&arena);
    write(ir, context);
    Code code = ir_code(ir);
    Walker w = {.instrs = code.instrs,
                .values = ARENA_ARRAY(&arena, uint64_t, code.count),
                .variables = ARENA_ARRAY(&arena, uint32_t, code.variable_count),
                .arguments = arguments};
    for (uint32_t item = 0; item < count; item++) {
        w.lane = item % WALKED_LANES;
        w.first_item = item - w.lane;
        walk(&w, &code);
    }
    float_mode_leave(callers);
    arena_free(&arena);
}
