/* The elements of each primitive, against the specification's figures and tables. */
#include "render/topology.h"

#include "test.h"

enum { MOST = 64 };

/* Elements as hexadecimal digits, with a dash for an inner edge that starts there and a space after each primitive. */
static void spell(const Stretch *stretch, char *text)
{
    uint32_t elements[MOST], size = topologies[stretch->topology].size;
    list_elements(stretch, elements);
    for (uint32_t i = 0; i < stretch->count; i++) {
        for (uint32_t k = 0; k < size; k++) {
            *text++ = "0123456789abcdef"[elements[i * size + k] % 16];
            if (inner_edges(stretch, stretch->first + i) >> k & 1)
                *text++ = '-';
        }
        *text++ = ' ';
    }
    *text = '\0';
}

static void primitives_are_as_specified_however_they_are_split(void **state)
{
    (void)state;
    static const struct {
        Topology topology;
        uint32_t elements;
        const char *by_provoking[2]; /* last, then first if that differs */
    } rows[] = {
        {TOPOLOGY_POINTS, 3, {"0 1 2 "}},
        {TOPOLOGY_LINES, 5, {"01 23 "}},
        {TOPOLOGY_LINE_STRIP, 4, {"01 12 23 "}},
        {TOPOLOGY_LINE_LOOP, 3, {"01 12 20 "}},
        {TOPOLOGY_LINE_LOOP, 1, {""}},
        {TOPOLOGY_TRIANGLES, 8, {"012 345 "}},
        {TOPOLOGY_TRIANGLE_STRIP, 5, {"012 213 234 ", "012 132 234 "}},
        {TOPOLOGY_TRIANGLE_FAN, 5, {"012 023 034 ", "120 230 340 "}},
        {TOPOLOGY_QUADS, 9, {"01-3 123- 45-7 567- ", "012- 0-23 456- 4-67 "}},
        {TOPOLOGY_QUAD_STRIP, 7, {"20-3 013- 42-5 235- ", "013- 0-32 235- 2-54 "}},
        {TOPOLOGY_POLYGON, 5, {"12-0 23-0- 340- ", "012- 0-23- 0-34 "}},
        {TOPOLOGY_LINES_ADJACENCY, 9, {"0123 4567 "}},
        {TOPOLOGY_LINE_STRIP_ADJACENCY, 5, {"0123 1234 "}},
        {TOPOLOGY_TRIANGLES_ADJACENCY, 13, {"012345 6789ab "}},
        {TOPOLOGY_TRIANGLE_STRIP_ADJACENCY, 7, {"012543 "}},
        {TOPOLOGY_TRIANGLE_STRIP_ADJACENCY, 8, {"012643 402567 ", "012643 256740 "}},
        {TOPOLOGY_TRIANGLE_STRIP_ADJACENCY, 10, {"012643 402568 426987 ", "012643 256840 426987 "}},
    };
    for (size_t n = 0; n < 2 * COUNT(rows); n++) {
        __auto_type row = rows[n / 2];
        uint32_t total = primitive_count(row.topology, row.elements);
        for (uint32_t split = 0; split <= total; split++) {
            char text[MOST];
            spell(&(Stretch){row.topology, row.elements, 0, split, n % 2}, text);
            spell(&(Stretch){row.topology, row.elements, split, total - split, n % 2}, text + strlen(text));
            assert_string_equal(text, row.by_provoking[n % 2] ? row.by_provoking[n % 2] : row.by_provoking[0]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(primitives_are_as_specified_however_they_are_split)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
