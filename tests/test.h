/* What every test includes: cmocka, and a seeded generator for property tests. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#ifdef CLIPSPACE_SANITIZE
enum { SANITIZED = 1 };
#else
enum { SANITIZED = 0 };
#endif

/* A number from the environment, for runs longer than the usual. */
static inline uint64_t test_setting(const char *name, uint64_t usual)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : usual;
}

typedef struct Random {
    uint64_t state;
} Random;

static inline uint32_t random_bits(Random *random)
{
    random->state = random->state * 6364136223846793005ULL + 1442695040888963407ULL;
    uint64_t mixed = (random->state ^ random->state >> 29) * 0xbf58476d1ce4e5b9ULL;
    return (uint32_t)(mixed >> 32);
}

static inline uint32_t random_below(Random *random, uint32_t limit)
{
    return (uint32_t)((uint64_t)random_bits(random) * limit >> 32);
}

static inline float random_between(Random *random, float low, float high)
{
    return low + (high - low) * ((float)(random_bits(random) >> 8) / (1 << 24));
}
