/* Fuzzes the driver: an input picks an API, and then a sequence of calls for a new context. */
#include "fuzz/arguments.h"

void make_calls(const uint8_t *data, size_t size)
{
    static CMFixtureFunction const openers[] = {open_compat, open_core, open_es, open_compat};
    void *context;
    start_taking(data, size);
    uint8_t kind = take_byte();
    bool checks_plan = kind / 4 % 4 == 3; /* an empty draw after each step asserts that it left no stale plan */
    openers[kind % 4](&context);
    while (input_is_left()) {
        if (take_below(4))
            every_call[take_below(every_call_count)]();
        else
            scene_steps[take_below(scene_step_count)]();
        if (checks_plan)
            glDrawArrays(GL_POINTS, 0, 0);
    }
    leave_context();
}

/* libFuzzer follows only the libraries that are loaded when it starts. */
int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count;
    (void)arguments;
    void *context;
    open_core(&context);
    return close_context(&context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    make_calls(data, size);
    return 0;
}
