/* Routines: IR made runnable, as machine code where we can and through the interpreter otherwise. */
#pragma once

#include "base/cpu.h"
#include "ir/ir.h"

typedef struct Routine Routine;
typedef void RoutineWriter(Ir *ir, const void *context);

typedef struct RoutineOptions {
    const char *name;
    unsigned lanes; /* 16, 32 or 64; or 0 to let the compiler choose */
    bool has_isa;   /* otherwise cpu_isa() */
    Isa isa;
    bool runs_long; /* calls have hundreds of items, so idle lanes at their end matter little */
} RoutineOptions;

/* Has `write` build the routine, and compiles it. NULL if memory ran out. Routines are reference-counted. */
Routine *routine_compile(RoutineWriter *write, const void *context, const RoutineOptions *options);
Routine *routine_retain(Routine *routine);
void routine_release(Routine *routine);

/* The same, through a bounded cache that the process shares. `write` is given the key, whose bytes, padding
 * included, must decide the code. The caller releases the result. */
Routine *routine_cached(RoutineWriter *write, const void *key, size_t key_size, const RoutineOptions *options);

/* Adds to a tally that the routine keeps for its users, who decide by it when more compiling is worth while. */
bool routine_is_used_more_than(Routine *routine, uint32_t amount, uint32_t threshold);

unsigned routine_lanes(const Routine *routine);
bool routine_could_widen(const Routine *routine); /* if it were compiled with `runs_long` */

/* Runs `count` items, rounded up to the routine's lanes (at most IR_MAX_LANES), so buffers need room for those.
 * The thread must be in our floating-point mode, as pool tasks are. False if memory ran out, or if one group of lanes
 * looped for ten seconds of CPU time (CLIPSPACE_SHADER_TIMEOUT_MS); routine_timed_out() tells the thread which it was.
 */
bool routine_run(const Routine *routine, const void *const arguments[IR_ARGUMENTS], uint32_t count);
bool routine_timed_out(void);
