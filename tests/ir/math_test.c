/* The functions of math.c against libm and C's division, on every back end. */
#include <math.h>

#include "jit/routine.h"
#include "stages/columns.h"
#include "test.h"

enum { ROUNDS = 8 };
enum { SIN, COS, EXP2, LOG2, POW, RSQRT, CUBE, UDIV, UREM, IDIV, IREM, U2F, F2U };

static Columns in, out;

static void write_all(Ir *ir, const void *context, const Value *inputs, Value extra, Value *outputs)
{
    (void)context, (void)extra;
    Value a = inputs[0], b = inputs[1];
    const Value floats[] = {ir_sin(ir, a),
                            ir_cos(ir, a),
                            ir_exp2(ir, a),
                            ir_log2(ir, a),
                            ir_pow(ir, a, b),
                            ir_rsqrt(ir, a),
                            ir_pow(ir, a, ir_float(ir, 3))};
    for (size_t i = 0; i < COUNT(floats); i++)
        outputs[i] = ir_canonical(ir, floats[i]);
    const Value integers[] = {ir_udiv(ir, a, b), ir_urem(ir, a, b), ir_idiv(ir, a, b),
                              ir_irem(ir, a, b), ir_u2f(ir, a),     ir_f2u(ir, a)};
    memcpy(outputs + UDIV, integers, sizeof integers);
}

static float evaluate(int function, float x)
{
    in.word[0][0] = float_bits(x);
    run_columns(write_all, NULL, &in, NULL, &out);
    return bits_float(out.word[function][0]);
}

static double inverse_root(double x)
{
    return 1 / sqrt(x);
}

static double cube(double x)
{
    return x * x * x;
}

static void functions_are_accurate(void **state)
{
    (void)state;
    static const struct {
        int function;
        double (*exact)(double);
        float low, high;
        double absolute, relative;
    } rows[] = {
        {SIN, sin, -1, 1, 0, 2e-7},       {SIN, sin, -1000, 1000, 3e-7, 0},
        {COS, cos, -4, 4, 3e-7, 0},       {COS, cos, -1000, 1000, 3e-7, 0},
        {EXP2, exp2, -1, 1, 0, 3e-7},     {EXP2, exp2, -125, 127, 0, 3e-7},
        {LOG2, log2, 0.5f, 2, 2e-7, 0},   {LOG2, log2, 2, 1e30f, 0, 2e-7},
        {CUBE, cube, -100, 100, 0, 2e-7}, {RSQRT, inverse_root, 1e-3f, 1e3f, 0, 2e-7},
    };
    Random random = {1};
    for (size_t n = 0; n < ROUNDS * COUNT(rows); n++) {
        __auto_type row = rows[n / ROUNDS];
        for (int i = 0; i < ITEMS; i++)
            in.word[0][i] = float_bits(random_between(&random, row.low, row.high));
        run_columns(write_all, NULL, &in, NULL, &out);
        for (int i = 0; i < ITEMS; i++) {
            double x = bits_float(in.word[0][i]), got = bits_float(out.word[row.function][i]), exact = row.exact(x);
            if (!(fabs(got - exact) <= row.absolute + row.relative * fabs(exact)))
                fail_msg("function %d of %.9g is %.9g, not %.9g", row.function, x, got, exact);
        }
    }
}

static void powers_are_accurate(void **state)
{
    (void)state;
    Random random = {2};
    for (int i = 0; i < ITEMS; i++) {
        in.word[0][i] = float_bits(random_between(&random, 0.01f, 4));
        in.word[1][i] = float_bits(random_between(&random, -8, 8));
    }
    run_columns(write_all, NULL, &in, NULL, &out);
    for (int i = 0; i < ITEMS; i++)
        assert_true(fabs(bits_float(out.word[POW][i]) / powf(bits_float(in.word[0][i]), bits_float(in.word[1][i])) -
                         1.0) < 4e-6);
}

static void landmarks_are_exact(void **state)
{
    (void)state;
    static const struct {
        int function;
        float x, result;
    } rows[] = {{SIN, 0, 0},          {COS, 0, 1},           {SIN, (float)M_PI_2, 1},    {COS, (float)M_PI, -1},
                {EXP2, -INFINITY, 0}, {EXP2, 200, INFINITY}, {EXP2, INFINITY, INFINITY}, {LOG2, 0, -INFINITY},
                {RSQRT, 0.25f, 2},    {CUBE, -3, -27},       {LOG2, INFINITY, INFINITY}};
    for (size_t i = 0; i < COUNT(rows); i++)
        assert_int_equal(float_bits(evaluate(rows[i].function, rows[i].x)), float_bits(rows[i].result));
    assert_true(isnan(evaluate(LOG2, -1)));
    for (int function = SIN; function <= LOG2; function++)
        assert_true(isnan(evaluate(function, NAN)));
}

static void powers_of_two_are_exact(void **state)
{
    (void)state;
    for (int inverse = 0; inverse < 2; inverse++) {
        uint32_t pairs[2][ITEMS];
        for (int i = 0; i < ITEMS; i++) {
            pairs[0][i] = float_bits((float)(i % 254 - 126));
            pairs[1][i] = float_bits(ldexpf(1, i % 254 - 126));
        }
        memcpy(in.word[0], pairs[inverse], sizeof in.word[0]);
        run_columns(write_all, NULL, &in, NULL, &out);
        assert_memory_equal(out.word[inverse ? LOG2 : EXP2], pairs[!inverse], sizeof in.word[0]);
    }
}

/* Of any length, and often next to a power of two. */
static uint32_t awkward_integer(Random *random)
{
    uint32_t shift = random_below(random, 32), kind = random_below(random, 4);
    uint32_t value = kind < 2 ? random_bits(random) >> shift : (1U << shift) - 2 + random_below(random, 4);
    return kind % 2 ? -value : value;
}

static void integers_divide_exactly(void **state)
{
    (void)state;
    Random random = {3};
    for (int round = 0; round < 16 * ROUNDS; round++) {
        for (int i = 0; i < ITEMS; i++) {
            uint32_t a = awkward_integer(&random), b = in.word[1][i] = awkward_integer(&random);
            in.word[0][i] = b && i % 2 ? a / b * b - i / 2 % 2 : a;
        }
        run_columns(write_all, NULL, &in, NULL, &out);
        for (int i = 0; i < ITEMS; i++) {
            uint32_t a = in.word[0][i], b = in.word[1][i];
            assert_int_equal(out.word[UDIV][i], b ? a / b : UINT32_MAX);
            assert_int_equal(out.word[UREM][i], b ? a % b : a);
            assert_int_equal(out.word[IREM][i], b ? (uint32_t)((int64_t)(int32_t)a % (int32_t)b) : a);
            assert_true(!b || out.word[IDIV][i] == (uint32_t)((int64_t)(int32_t)a / (int32_t)b));
            assert_int_equal(out.word[U2F][i], float_bits((float)a));
            assert_true(a >= float_bits(0x1p32f) || out.word[F2U][i] == (uint32_t)bits_float(a));
        }
    }
}

static void write_division(Ir *ir, const void *divisor)
{
    Value items = ir_stream(ir, ir_argument(ir, 0), 4), dividend = ir_load_lanes(ir, MEMORY_CHANGING, items, 0);
    ir_store_lanes(ir, items, 0, ir_udiv(ir, dividend, ir_int(ir, *(const uint32_t *)divisor)));
}

static void constants_divide_exactly(void **state)
{
    (void)state;
    Random random = {5};
    for (int round = 0; round < 200; round++) {
        uint32_t divisor = awkward_integer(&random) | !(round % 2), dividends[IR_MAX_LANES], quotients[IR_MAX_LANES];
        for (uint32_t i = 0; i < IR_MAX_LANES; i++) {
            uint32_t any = awkward_integer(&random);
            quotients[i] = dividends[i] = divisor && i % 2 ? any / divisor * divisor - i / 2 % 2 : any;
        }
        Routine *routine = routine_compile(write_division, &divisor, &(RoutineOptions){0});
        assert_true(routine_run(routine, (const void *[IR_ARGUMENTS]){quotients}, IR_MAX_LANES));
        routine_release(routine);
        for (uint32_t i = 0; i < IR_MAX_LANES; i++)
            assert_int_equal(quotients[i], divisor ? dividends[i] / divisor : UINT32_MAX);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_are_accurate),  cmocka_unit_test(powers_are_accurate),
        cmocka_unit_test(landmarks_are_exact),     cmocka_unit_test(powers_of_two_are_exact),
        cmocka_unit_test(integers_divide_exactly), cmocka_unit_test(constants_divide_exactly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
