/* What this process may use of the machine, and the floating-point mode that results are defined in. */
#pragma once

#include "base/util.h"

typedef enum Isa { ISA_PORTABLE, ISA_AVX2, ISA_AVX512, ISA_NEON, ISA_COUNT } Isa;

/* The best instruction set that the CPU has, lowered by CLIPSPACE_CPU (interpreter, avx2, avx512 or neon). */
Isa cpu_isa(void);
bool cpu_supports(Isa isa);
const char *isa_name(Isa isa);

/* The cores that the affinity mask and the cgroup's quota allow, or CLIPSPACE_THREADS. */
int cpu_thread_limit(void);

/* Round to nearest, flush denormals, trap nothing. Returns the caller's mode, to be given back. */
typedef uint64_t FloatMode;
FloatMode float_mode_enter(void);
void float_mode_leave(FloatMode callers);

/* Whether the thread rounds to nearest and traps nothing, as it does unless the program has said otherwise. */
static inline bool float_mode_is_ordinary(void)
{
#if defined(__x86_64__)
    enum { ROUNDING_AND_MASKS = 0x7f80, MASK_TRAPS = 0x1f80 };
    return (__builtin_ia32_stmxcsr() & ROUNDING_AND_MASKS) == MASK_TRAPS;
#else
    enum { ROUNDING_AND_TRAPS = 0xc09f00 };
    FloatMode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return !(mode & ROUNDING_AND_TRAPS);
#endif
}
