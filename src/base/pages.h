/* Large blocks that are walked in tiles touch a new small page on every row. */
#pragma once

#include <sys/mman.h>

#include "base/util.h"

/* Asks for huge pages wherever a whole one fits. They also take a fraction of the faults to bring in. */
static inline void prefer_huge_pages(uint8_t *memory, size_t size)
{
    const size_t huge_page = 2 << 20, padding = -(uintptr_t)memory & (huge_page - 1);
    if (size >= padding + huge_page)
        madvise(memory + padding, (size - padding) & ~(huge_page - 1), MADV_HUGEPAGE);
}
