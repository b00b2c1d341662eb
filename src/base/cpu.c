#include "base/cpu.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "base/cgroup.h"
#include "base/pool.h"

#if defined(__x86_64__)
#include <cpuid.h>
#include <xmmintrin.h>

/* CPUID traps in a virtual machine, so we ask as little as we can. */
static Isa best_isa(void)
{
    enum { SAVES_YMM = 0x6, SAVES_ZMM = 0xe6 };
    unsigned a, b, c, d;
    const unsigned basic = bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C | bit_POPCNT;
    __cpuid(1, a, b, c, d);
    if ((c & basic) != basic)
        return ISA_PORTABLE;
    unsigned saved;
    __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    const unsigned avx2 = bit_AVX2 | bit_BMI | bit_BMI2;
    const unsigned avx512 = bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL;
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || (b & avx2) != avx2 || (saved & SAVES_YMM) != SAVES_YMM)
        return ISA_PORTABLE;
    return (b & avx512) == avx512 && (saved & SAVES_ZMM) == SAVES_ZMM ? ISA_AVX512 : ISA_AVX2;
}

FloatMode float_mode_enter(void)
{
    enum { MASK_TRAPS = 0x1f80, FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };
    FloatMode callers = _mm_getcsr();
    _mm_setcsr(MASK_TRAPS | FLUSH_RESULTS | FLUSH_OPERANDS);
    return callers;
}

void float_mode_leave(FloatMode callers)
{
    _mm_setcsr((unsigned)callers);
}

#elif defined(__aarch64__)

static Isa best_isa(void)
{
    return ISA_NEON;
}

FloatMode float_mode_enter(void)
{
    const FloatMode flush_to_zero = 1 << 24;
    FloatMode callers;
    __asm__ volatile("mrs %0, fpcr" : "=r"(callers));
    __asm__ volatile("msr fpcr, %0" : : "r"(flush_to_zero));
    return callers;
}

void float_mode_leave(FloatMode callers)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(callers));
}

#else
#error "Clipspace runs on x86-64 and AArch64"
#endif

static pthread_once_t isa_once = PTHREAD_ONCE_INIT;
static Isa supported_isa, chosen_isa;

const char *isa_name(Isa isa)
{
    static const char *const names[ISA_COUNT] = {"interpreter", "AVX2", "AVX-512", "NEON"};
    return names[isa];
}

static bool is_supported(Isa isa)
{
    return isa == ISA_PORTABLE || isa == supported_isa || (isa == ISA_AVX2 && supported_isa == ISA_AVX512);
}

static void choose_isa(void)
{
    static const char *const settings[ISA_COUNT] = {"interpreter", "avx2", "avx512", "neon"};
    chosen_isa = supported_isa = best_isa();
    const char *setting = getenv("CLIPSPACE_CPU");
    for (Isa isa = ISA_PORTABLE; setting && isa < ISA_COUNT; isa++)
        if (is_supported(isa) && !strcmp(setting, settings[isa]))
            chosen_isa = isa;
}

Isa cpu_isa(void)
{
    pthread_once(&isa_once, choose_isa);
    return chosen_isa;
}

bool cpu_supports(Isa isa)
{
    pthread_once(&isa_once, choose_isa);
    return is_supported(isa);
}

int cpu_thread_limit(void)
{
    const char *setting = getenv("CLIPSPACE_THREADS");
    long limit = setting ? strtol(setting, NULL, 10) : 0;
    if (limit <= 0) {
        cpu_set_t allowed;
        long cores = sched_getaffinity(0, sizeof allowed, &allowed) ? MAX_WORKERS : CPU_COUNT(&allowed);
        long quota = cgroup_cores("/proc/self/cgroup", "/sys/fs/cgroup");
        limit = MIN(cores, quota);
    }
    return (int)CLAMP(limit, 1, MAX_WORKERS);
}
