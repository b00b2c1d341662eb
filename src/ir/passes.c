/* The way from the source form to the code that runs. Each pass returns a new flat form, which must verify. */
#include "ir/code.h"

typedef Code Pass(Arena *arena, const Code *code);

static Pass *const passes[] = {ir_prune};

Code ir_compile(Arena *arena, const Code *source, unsigned lanes)
{
    Code code = ir_flatten(arena, source, lanes);
    for (size_t i = 0; i < COUNT(passes); i++) {
        code = passes[i](arena, &code);
        assert(!ir_verify(&code));
    }
    return code;
}
