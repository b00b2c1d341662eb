/* A plain walk of the IR's source form, one item at a time. It shares nothing with flattening or the back ends. */
#pragma once

#include "jit/routine.h"

enum { WALKED_LANES = 16 };

/* Does what routine_compile() and routine_run() would, for routines whose lanes do not look at one another. */
void walk_routine(RoutineWriter *write, const void *context, const void *const *arguments, uint32_t count);
