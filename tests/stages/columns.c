#include "columns.h"

#include "test.h"

typedef struct Job {
    ColumnWriter *write;
    const void *context;
} Job;

static void write_job(Ir *ir, const void *context)
{
    const Job *job = context;
    Value from = ir_stream(ir, ir_argument(ir, 0), 4), to = ir_stream(ir, ir_argument(ir, 1), 4);
    Value inputs[COLUMNS], outputs[COLUMNS] = {0};
    for (int32_t column = 0; column < COLUMNS; column++)
        inputs[column] = ir_load_lanes(ir, MEMORY_FIXED, from, column * ITEMS * 4);
    job->write(ir, job->context, inputs, ir_argument(ir, 2), outputs);
    for (int32_t column = 0; column < COLUMNS; column++)
        if (outputs[column])
            ir_store_lanes(ir, to, column * ITEMS * 4, outputs[column]);
}

void run_columns(ColumnWriter *write, const void *context, const Columns *inputs, const void *extra, Columns *outputs)
{
    static Columns again;
    for (Isa isa = 0; isa < ISA_COUNT; isa++) {
        if (!cpu_supports(isa))
            continue;
        Columns *results = isa == ISA_PORTABLE ? outputs : &again;
        memset(results, 0, sizeof *results);
        RoutineOptions options = {.name = "columns", .lanes = isa == ISA_AVX512 ? 32 : 16, .has_isa = true, .isa = isa};
        Routine *routine = routine_compile(write_job, &(Job){write, context}, &options);
        assert_non_null(routine);
        FloatMode callers = float_mode_enter();
        bool ran = routine_run(routine, (const void *[IR_ARGUMENTS]){inputs, results, extra}, ITEMS);
        float_mode_leave(callers);
        routine_release(routine);
        assert_true(ran);
        assert_true(memcmp(results, outputs, sizeof *outputs) == 0);
    }
}
