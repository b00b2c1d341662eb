#include "base/arena.h"

#include "test.h"

enum { PIECES = 2000 };

static void pieces_are_aligned_and_apart(void **state)
{
    (void)state;
    Arena arena = {0};
    Random random = {1};
    uint8_t *pieces[PIECES];
    size_t sizes[PIECES], total = 0;
    for (int i = 0; i < PIECES; i++) {
        size_t alignment = (size_t)1 << random_below(&random, 7);
        total += sizes[i] = random_below(&random, i % 500 ? 300 : 3 << 20);
        pieces[i] = arena_take(&arena, sizes[i], alignment);
        assert_int_equal((uintptr_t)pieces[i] % alignment, 0);
        memset(pieces[i], i, sizes[i]);
    }
    for (int i = 0; i < PIECES; i++)
        assert_true(!sizes[i] || (pieces[i][0] == (uint8_t)i && pieces[i][sizes[i] - 1] == (uint8_t)i));
    assert_in_range(arena.used, total, 3 * total);
    arena_free(&arena);
}

static void a_reset_reuses_memory(void **state)
{
    (void)state;
    Arena arena = {0};
    char *first = arena_printf(&arena, "%s %d", "piece", 1);
    assert_string_equal(first, "piece 1");
    arena_reset(&arena);
    assert_int_equal(arena.used, 0);
    uint64_t *again = ARENA_NEW(&arena, uint64_t);
    assert_ptr_equal(again, first);
    assert_int_equal(*again, 0);
    assert_string_equal(arena_string(&arena, "abcdef", 3), "abc");
    arena_free(&arena);
}

static void lists_keep_their_items_as_they_grow(void **state)
{
    (void)state;
    Arena arena = {0};
    LIST(uint32_t) list = {0};
    LIST_PUSH(&arena, list, 0);
    for (uint32_t i = 1; i < PIECES; i++)
        LIST_PUSH(&arena, list, list.items[i - 1] + 3);
    for (uint32_t i = 0; i < PIECES; i++)
        assert_int_equal(list.items[i], 3 * i);
    arena_free(&arena);
}

static void exhaustion_gives_null_or_escapes(void **state)
{
    (void)state;
    static Arena arena;
    static jmp_buf escape;
    assert_null(arena_take(&arena, SIZE_MAX, 8));
    arena.escape = &escape;
    switch (setjmp(escape)) {
    case 0: fail_msg("got %p", arena_take(&arena, SIZE_MAX, 8)); break;
    case ARENA_EXHAUSTED: assert_non_null(arena_alloc(&arena, 8)); break;
    default: fail();
    }
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_are_aligned_and_apart), cmocka_unit_test(a_reset_reuses_memory),
        cmocka_unit_test(lists_keep_their_items_as_they_grow), cmocka_unit_test(exhaustion_gives_null_or_escapes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
