/* Memory that each thread keeps between uses, since fresh pages cost more than a small compile. It is freed when
 * the thread ends. */
#pragma once

#include "base/arena.h"

/* At least `size` bytes, 64-byte aligned, until the thread's next call. NULL if memory ran out. */
void *thread_scratch(size_t size);

/* An empty arena with the given escape, or NULL if memory ran out. Borrowing may nest. */
Arena *thread_arena_borrow(jmp_buf *escape);
void thread_arena_return(Arena *arena);
