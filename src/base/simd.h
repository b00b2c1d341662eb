/* The one SIMD header, for the little vector work that is not generated code.
 *
 * A file named *.simd.c is compiled once for each instruction set. It defines its functions as SIMD_NAME(name), and
 * callers pick one with SIMD_CHOOSE. Arithmetic is the compiler's own, on these types. */
#pragma once

#include "base/cpu.h"

#if defined(__x86_64__)
#define SIMD_DECLARE(Type, name) Type name##_portable, name##_avx2, name##_avx512
#define SIMD_CHOOSE(isa, name) ((isa) == ISA_AVX512 ? name##_avx512 : (isa) == ISA_AVX2 ? name##_avx2 : name##_portable)
#else
#define SIMD_DECLARE(Type, name) Type name##_portable
#define SIMD_CHOOSE(isa, name) ((void)(isa), name##_portable)
#endif

#ifndef SIMD_ISA
#define SIMD_ISA portable
#endif
#define SIMD_PASTE(name, isa) name##_##isa
#define SIMD_EXPAND(name, isa) SIMD_PASTE(name, isa)
#define SIMD_NAME(name) SIMD_EXPAND(name, SIMD_ISA)

#if defined(__AVX512F__)
enum { SIMD_LANES = 16 };
#elif defined(__AVX2__)
enum { SIMD_LANES = 8 };
#else
enum { SIMD_LANES = 4 };
#endif

/* These may be read from and written to any address. */
typedef uint32_t Words __attribute__((vector_size(4 * SIMD_LANES), aligned(1), may_alias));
typedef int32_t Integers __attribute__((vector_size(4 * SIMD_LANES), aligned(1), may_alias));
typedef float Floats __attribute__((vector_size(4 * SIMD_LANES), aligned(1), may_alias));
typedef uint32_t FourWords __attribute__((vector_size(16), aligned(1), may_alias));
typedef float FourFloats __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint16_t FourShorts __attribute__((vector_size(8), aligned(1), may_alias));
typedef uint8_t FourBytes __attribute__((vector_size(4), aligned(1), may_alias));

#if defined(__AVX2__)
#include <immintrin.h>
#endif

ALWAYS_INLINE Words simd_repeat(FourWords four)
{
#if defined(__AVX512F__)
    return (Words)_mm512_broadcast_i32x4((__m128i)four);
#elif defined(__AVX2__)
    return (Words)_mm256_broadcastsi128_si256((__m128i)four);
#else
    return four;
#endif
}

/* Stores to an aligned place that will not be read soon, without first fetching its cache line. Other threads are
 * sure to see such stores only after simd_finish_streams(). */
ALWAYS_INLINE void simd_stream(void *to, FourWords words)
{
#if defined(__AVX2__)
    _mm_stream_si128(to, (__m128i)words);
#else
    *(FourWords *)to = words;
#endif
}

ALWAYS_INLINE void simd_finish_streams(void)
{
#if defined(__AVX2__)
    _mm_sfence();
#endif
}

/* The top bit of each lane. */
ALWAYS_INLINE unsigned simd_signs(Words words)
{
#if defined(__AVX512F__)
    return _mm512_movepi32_mask((__m512i)words);
#elif defined(__AVX2__)
    return (unsigned)_mm256_movemask_ps((__m256)words);
#else
    Words bits = words >> 31 << (Words){0, 1, 2, 3};
    return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}
