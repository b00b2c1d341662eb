/* What flattening makes of loops, branches and arrays, seen in the flat form. */
#include "ir/code.h"
#include "test.h"

typedef struct Fixture {
    Arena arena;
    jmp_buf escape;
    Ir *ir;
    Value uniform, varying;
    Code flat;
} Fixture;

static int set_up(void **state)
{
    static Fixture f;
    f = (Fixture){.arena.escape = &f.escape};
    f.ir = ir_create(&f.arena);
    f.uniform = ir_load(f.ir, ir_argument(f.ir, 0), 0);
    f.varying = ir_load_lanes(f.ir, MEMORY_FIXED, ir_stream(f.ir, ir_argument(f.ir, 1), 4), 0);
    *state = &f;
    return 0;
}

static int tear_down(void **state)
{
    arena_free(&((Fixture *)*state)->arena);
    return 0;
}

static void finish(Fixture *f, Value result)
{
    ir_store_lanes(f->ir, ir_stream(f->ir, ir_argument(f->ir, 2), 4), 0, result);
    Code source = ir_code(f->ir);
    f->flat = ir_compile(&f->arena, &source, 16);
    assert_int_equal(ir_verify(&f->flat), 0);
}

static int count_of(const Fixture *f, Op op)
{
    int count = 0;
    for (Value at = 1; at < f->flat.count; at++)
        count += f->flat.instrs[at].op == op;
    return count;
}

static Value only(const Fixture *f, Op op)
{
    assert_int_equal(count_of(f, op), 1);
    Value at = 1;
    while (f->flat.instrs[at].op != op)
        at++;
    return at;
}

/* for (i = 0; i < limit; i++) x = sqrt(x + i) / floor(uniform); */
static void write_loop(Fixture *f, Value limit)
{
    Ir *ir = f->ir;
    Variable x = ir_variable(ir, f->varying);
    Block exit = ir_block(ir);
    Variable counter = ir_variable(ir, 0);
    ir_loop(ir);
    Value i = ir_get(ir, counter);
    ir_break_if(ir, ir_ile(ir, limit, i), exit);
    ir_set(ir, x, ir_fdiv(ir, ir_fsqrt(ir, ir_fadd(ir, ir_get(ir, x), ir_i2f(ir, i))), ir_ffloor(ir, f->uniform)));
    ir_set(ir, counter, ir_iadd(ir, i, ir_int(ir, 1)));
    ir_end_loop(ir);
    ir_end_block(ir);
    finish(f, ir_get(ir, x));
}

static void short_loops_unroll(void **state)
{
    Fixture *f = *state;
    write_loop(f, ir_int(f->ir, 5));
    assert_int_equal(count_of(f, OP_loop) + count_of(f, OP_if) + count_of(f, OP_i2f), 0);
    assert_int_equal(count_of(f, OP_fsqrt), 5);
}

static void long_loops_stay_and_shed_their_uniform_work(void **state)
{
    Fixture *f = *state;
    write_loop(f, ir_int(f->ir, 100000));
    assert_true(only(f, OP_ffloor) < f->flat.body);
    assert_true(only(f, OP_fsqrt) > only(f, OP_loop));
}

static void uniform_loops_need_no_masks(void **state)
{
    Fixture *f = *state;
    write_loop(f, f->uniform);
    assert_int_equal(f->flat.instrs[only(f, OP_i2f)].rate, RATE_CHANGES);
    assert_int_equal(count_of(f, OP_select), 0);
}

static void counters_stay_uniform_when_lanes_leave_apart(void **state)
{
    Fixture *f = *state;
    write_loop(f, f->varying);
    assert_int_equal(f->flat.instrs[only(f, OP_i2f)].rate, RATE_CHANGES);
    assert_true(f->flat.instrs[only(f, OP_fsqrt)].rate & RATE_VARIES);
}

static void write_branch(Fixture *f, Value tested, int length)
{
    Ir *ir = f->ir;
    Variable x = ir_variable(ir, f->varying);
    ir_if(ir, ir_igt(ir, tested, ir_int(ir, 0)));
    for (int i = 0; i < length; i++)
        ir_set(ir, x, ir_fmul(ir, ir_get(ir, x), f->uniform));
    ir_end_if(ir);
    finish(f, ir_get(ir, x));
}

static void short_branches_become_selects(void **state)
{
    Fixture *f = *state;
    write_branch(f, f->varying, 1);
    assert_int_equal(count_of(f, OP_if), 0);
    assert_int_equal(count_of(f, OP_select), 1);
}

static void long_branches_can_be_skipped(void **state)
{
    Fixture *f = *state;
    write_branch(f, f->varying, 200);
    assert_int_equal(count_of(f, OP_if), 1);
}

static void branches_never_taken_vanish(void **state)
{
    Fixture *f = *state;
    write_branch(f, ir_int(f->ir, 0), 200);
    assert_int_equal(count_of(f, OP_fmul), 0);
}

static void write_array(Fixture *f, Value index)
{
    Variable array = ir_array(f->ir, 100);
    ir_set_indexed(f->ir, array, index, f->varying);
    finish(f, ir_get(f->ir, array + 7));
}

static void constant_indices_keep_arrays_in_registers(void **state)
{
    Fixture *f = *state;
    write_array(f, ir_int(f->ir, 7));
    assert_int_equal(f->flat.array_bytes, 0);
}

static void varying_indices_put_arrays_in_memory(void **state)
{
    Fixture *f = *state;
    write_array(f, f->varying);
    assert_true(f->flat.array_bytes >= 100 * 16 * 4);
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(short_loops_unroll),
                                       TEST(long_loops_stay_and_shed_their_uniform_work),
                                       TEST(uniform_loops_need_no_masks),
                                       TEST(counters_stay_uniform_when_lanes_leave_apart),
                                       TEST(short_branches_become_selects),
                                       TEST(long_branches_can_be_skipped),
                                       TEST(branches_never_taken_vanish),
                                       TEST(constant_indices_keep_arrays_in_registers),
                                       TEST(varying_indices_put_arrays_in_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
