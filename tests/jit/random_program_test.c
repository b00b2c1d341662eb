/* Random programs give the same bits on the interpreter and every back end, at every width, and the same as a plain
 * walk of the source form, one item at a time, which shares nothing with flattening or register allocation. */
#include <math.h>
#include <stdlib.h>

#include "ir/code.h"
#include "jit/walker.h"
#include "test.h"

enum { ITEMS = 128, INPUTS = 6, UNIFORMS = 8, OUTPUTS = 12, ARRAY_LENGTH = 5, TABLE = 64, PROGRAMS = 400 };

typedef struct Generator {
    Ir *ir;
    Random random;
    Value values[4096];
    uint32_t value_count;
    Variable variables[256], array;
    uint32_t variable_count;
    Block blocks[32];
    uint32_t block_count;
    int fuel;
} Generator;

static uint32_t below(Generator *g, uint32_t limit)
{
    return random_below(&g->random, limit);
}

static uint32_t random_word(Random *random)
{
    static const uint32_t edges[] = {0,          1,          31,         32,         0x80000000,
                                     0xffffffff, 0x3f800000, 0x7f800000, 0xff800000, 0x7fc00000,
                                     0x00000400, 0x4f000000, 0x477fe000, 0x7fff8000};
    switch (random_below(random, 4)) {
    case 0: return edges[random_below(random, COUNT(edges))];
    case 1: return float_bits(random_between(random, -8, 8));
    case 2: return random_below(random, 9);
    default: return random_bits(random);
    }
}

static Value pick(Generator *g)
{
    uint32_t reach = below(g, 2) ? g->value_count : MIN(g->value_count, 6U);
    return g->values[g->value_count - 1 - below(g, reach)];
}

static Value condition(Generator *g)
{
    Value bit = ir_and(g->ir, pick(g), ir_int(g->ir, 1U << below(g, 3)));
    return ir_ieq(g->ir, bit, ir_int(g->ir, 0));
}

static Value arithmetic(Generator *g)
{
    Instr instr = {.op = (uint8_t)(1 + below(g, OP_constant - 1))};
    for (unsigned i = 0; i < op_info[instr.op].arity; i++)
        instr.args[i] = pick(g);
    if (instr.op == OP_select)
        instr.args[0] = condition(g);
    if (instr.op == OP_mulround16)
        instr.args[1] = ir_or(g->ir, instr.args[1], ir_int(g->ir, 0x10001));
    if (instr.op >= OP_shl16)
        instr.immediate = random_bits(&g->random) & 0x8383830f;
    Value result = ir_emit(g->ir, instr);
    /* Folding may keep a denormal or the sign of a zero, and NaNs have any bits. */
    if (op_info[instr.op].name[0] != 'f' || (op_info[instr.op].flags & COMPARES) || instr.op == OP_f2i ||
        instr.op == OP_f2i_round)
        return result;
    Value zero = ir_int(g->ir, 0);
    return ir_select(g->ir, ir_feq(g->ir, result, zero), zero, ir_canonical(g->ir, result));
}

static Value expression(Generator *g)
{
    Ir *ir = g->ir;
    Value words[4];
    switch (below(g, 12)) {
    case 0: return ir_int(ir, random_word(&g->random));
    case 1:
    case 2: return ir_get(ir, g->variables[below(g, g->variable_count)]);
    case 3: return ir_get_indexed(ir, g->array, ir_and(ir, pick(g), ir_int(ir, 7)));
    case 4: {
        unsigned count = 1U << below(g, 3);
        ir_gather_words(ir, MEMORY_FIXED, ir_argument(ir, 1), ir_and(ir, pick(g), ir_int(ir, 0x7f)), 4, count, words);
        return words[below(g, count)];
    }
    default: return arithmetic(g);
    }
}

static void statements(Generator *g, int depth);

static void counted_loop(Generator *g, int depth)
{
    Ir *ir = g->ir;
    Value limit = below(g, 2) ? ir_int(ir, below(g, 4)) : ir_and(ir, pick(g), ir_int(ir, 3));
    Block exit = g->blocks[g->block_count++] = ir_block(ir);
    Variable counter = ir_variable(ir, 0);
    ir_loop(ir);
    Value count = g->values[g->value_count++] = ir_get(ir, counter);
    ir_break_if(ir, ir_ile(ir, limit, count), exit);
    g->blocks[g->block_count++] = ir_block(ir);
    statements(g, depth + 1);
    ir_end_block(ir);
    ir_set(ir, counter, ir_iadd(ir, count, ir_int(ir, 1)));
    ir_end_loop(ir);
    ir_end_block(ir);
    g->block_count -= 2;
    g->value_count--;
}

static void construct(Generator *g, int depth)
{
    switch (below(g, 4)) {
    case 0: counted_loop(g, depth); break;
    case 1:
        g->blocks[g->block_count++] = ir_block(g->ir);
        statements(g, depth + 1);
        ir_end_block(g->ir);
        g->block_count--;
        break;
    default:
        ir_if(g->ir, condition(g));
        statements(g, depth + 1);
        if (g->block_count && !below(g, 3))
            ir_break(g->ir, g->blocks[below(g, g->block_count)]);
        if (below(g, 2)) {
            ir_else(g->ir);
            statements(g, depth + 1);
        }
        ir_end_if(g->ir);
    }
}

static void store_output(Generator *g, uint32_t output, Value value)
{
    Ir *ir = g->ir;
    int32_t offset = (int32_t)(output * ITEMS * 4);
    if (output % 2)
        ir_store_lanes(ir, ir_stream(ir, ir_argument(ir, 2), 4), offset, value);
    else
        ir_scatter_words(ir, ir_argument(ir, 2), ir_imul(ir, ir_item(ir), ir_int(ir, 4)), offset, 1, &value);
}

static void statements(Generator *g, int depth)
{
    uint32_t values = g->value_count, variables = g->variable_count;
    for (uint32_t n = depth ? below(g, 14) : 200; n && g->fuel-- > 0; n--) {
        uint32_t choice = below(g, 24);
        Value value = pick(g);
        if (choice < 3 && depth < 4)
            construct(g, depth);
        else if (choice < 8)
            ir_set(g->ir, g->variables[below(g, g->variable_count)], value);
        else if (choice == 8)
            g->variables[g->variable_count++] = ir_variable(g->ir, value);
        else if (choice == 9)
            ir_set_indexed(g->ir, g->array, ir_and(g->ir, pick(g), ir_int(g->ir, 7)), value);
        else if (choice == 10)
            store_output(g, below(g, 2), value);
        else {
            value = expression(g);
            g->values[g->value_count++] = value;
        }
    }
    if (depth) {
        g->value_count = values;
        g->variable_count = variables;
    }
}

static void write_program(Ir *ir, const void *seed)
{
    Generator *g = ARENA_NEW(ir_arena(ir), Generator);
    g->ir = ir;
    g->random.state = *(const uint64_t *)seed;
    g->fuel = 20 + (int)below(g, 250);
    for (int32_t i = 0; i < UNIFORMS; i++)
        g->values[g->value_count++] = ir_load(ir, ir_argument(ir, 1), 4 * i);
    for (int32_t i = 0; i < INPUTS; i++)
        g->values[g->value_count++] =
            ir_load_lanes(ir, MEMORY_FIXED, ir_stream(ir, ir_argument(ir, 0), 4), i * ITEMS * 4);
    g->array = ir_array(ir, ARRAY_LENGTH);
    for (int i = 0; i < 6; i++)
        g->variables[g->variable_count++] = ir_variable(ir, pick(g));
    statements(g, 0);
    Value sum = ir_int(ir, 0);
    for (uint32_t i = 0; i < g->value_count; i += 2)
        sum = ir_iadd(ir, sum, g->values[i]);
    store_output(g, 2, sum);
    for (uint32_t i = 3; i < OUTPUTS; i++)
        store_output(g, i, i < 9 ? ir_get(ir, g->variables[i - 3]) : ir_get(ir, g->array + i - 9));
}

typedef struct Buffers {
    uint32_t inputs[INPUTS * ITEMS], table[TABLE], outputs[OUTPUTS * ITEMS];
} Buffers;

static void check_program(uint64_t seed)
{
    static Buffers buffers;
    static uint32_t expected[OUTPUTS * ITEMS];
    const void *arguments[IR_ARGUMENTS] = {buffers.inputs, buffers.table, buffers.outputs};
    Random random = {~seed};
    for (size_t i = 0; i < COUNT(buffers.inputs); i++)
        buffers.inputs[i] = random_word(&random);
    for (size_t i = 0; i < COUNT(buffers.table); i++)
        buffers.table[i] = random_word(&random);
    memset(buffers.outputs, 0, sizeof buffers.outputs);
    walk_routine(write_program, &seed, arguments, ITEMS);
    memcpy(expected, buffers.outputs, sizeof expected);

    for (Isa isa = 0; isa < ISA_COUNT; isa++) {
        for (unsigned lanes = 16; lanes <= IR_MAX_LANES && cpu_supports(isa); lanes *= 2) {
            Routine *routine = routine_compile(
                write_program, &seed, &(RoutineOptions){.name = "random", .lanes = lanes, .has_isa = true, .isa = isa});
            assert_non_null(routine);
            memset(buffers.outputs, 0, sizeof buffers.outputs);
            assert_true(routine_run(routine, arguments, ITEMS));
            routine_release(routine);
            for (size_t i = 0; i < COUNT(expected); i++)
                if (buffers.outputs[i] != expected[i])
                    fail_msg("seed %lu, %s, %u lanes: output %zu of item %zu is %08x, not %08x", seed, isa_name(isa),
                             lanes, i / ITEMS, i % ITEMS, buffers.outputs[i], expected[i]);
        }
    }
}

static void back_ends_agree_with_the_source(void **state)
{
    (void)state;
    uint64_t count = test_setting("CLIPSPACE_TEST_PROGRAMS", PROGRAMS);
    FloatMode callers = float_mode_enter();
    for (uint64_t seed = 1; seed <= count; seed++)
        check_program(seed);
    float_mode_leave(callers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(back_ends_agree_with_the_source)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
