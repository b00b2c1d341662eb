/* From a piece's elements to the distinct vertices that must be shaded.
 *
 * Most meshes use a narrow range of indices in any one stretch, and then the whole range is shaded. Otherwise a
 * small hash table finds repeats; one that it misses is only shaded twice. */
#include "render/assembler.h"

typedef struct Range {
    uint32_t least, most;
} Range;

ALWAYS_INLINE Range widen(uint32_t *restrict out, const uint8_t *restrict indices, uint32_t count, size_t size)
{
    typedef uint16_t Short __attribute__((aligned(1), may_alias));
    typedef uint32_t Word __attribute__((aligned(1), may_alias));
    uint32_t least = UINT32_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t index = size == 4 ? ((const Word *)indices)[i] : size == 2 ? ((const Short *)indices)[i] : indices[i];
        out[i] = index;
        least = MIN(least, index);
        most = MAX(most, index);
    }
    return (Range){least, most};
}

static Range read_indices(uint32_t *out, const Piece *piece, uint32_t first, uint32_t count)
{
    const uint8_t *indices = piece->indices + (size_t)first * piece->index_size;
    return piece->index_size == 4   ? widen(out, indices, count, 4)
           : piece->index_size == 2 ? widen(out, indices, count, 2)
                                    : widen(out, indices, count, 1);
}

static void count_up(uint32_t *out, uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        out[i] = first + i;
}

/* The table is never cleared: an entry counts only if the vertex that it names is the one we want. */
static uint32_t number_by_hash(Assembler *a, uint32_t count, uint32_t base_vertex)
{
    uint32_t *vertices = a->vertices.vertex, distinct = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t vertex = a->numbers[i] + base_vertex;
        uint16_t *entry = &a->hashed[vertex % VERTEX_HASH_SIZE];
        uint32_t number = *entry;
        bool is_new = (number >= distinct) | (vertices[number] != vertex);
        number = is_new ? distinct : number;
        vertices[distinct] = vertex;
        distinct += is_new;
        a->numbers[i] = *entry = (uint16_t)number;
    }
    return distinct;
}

uint32_t SIMD_NAME(number_vertices)(Assembler *a, const Piece *piece, uint32_t first, uint32_t count, bool with_first)
{
    uint32_t *numbers = a->numbers;
    if (!piece->indices) {
        count_up(numbers, 0, count + 1);
        count_up(a->vertices.vertex, piece->base_vertex + first, count);
        a->vertices.vertex[count] = piece->base_vertex;
        return count + with_first;
    }
    Range range = read_indices(numbers, piece, first, count);
    if (with_first)
        read_indices(numbers + count, piece, 0, 1);
    if (with_first || range.most - range.least >= MAX(count / 2, MIN(count, 64U)))
        return number_by_hash(a, count + with_first, piece->base_vertex);
    for (uint32_t i = 0; i < count; i++)
        numbers[i] -= range.least;
    count_up(a->vertices.vertex, piece->base_vertex + range.least, range.most - range.least + 1);
    return range.most - range.least + 1;
}

void SIMD_NAME(list_triangles)(Assembler *a, const uint32_t *restrict numbers, uint32_t count, uint32_t hot,
                               uint32_t first_id)
{
    uint32_t at = a->pending_count, stride = a->plan->layout.hot_stride, turn = !a->plan->raster.first_vertex_provokes;
    uint32_t *restrict first = a->pending.vertex[turn] + at, *restrict second = a->pending.vertex[1 + turn] + at;
    uint32_t *restrict third = a->pending.vertex[turn ? 0 : 2] + at, *restrict info = a->pending.info + at;
    for (size_t i = 0; i < count; i++) {
        first[i] = hot + numbers[3 * i] * stride;
        second[i] = hot + numbers[3 * i + 1] * stride;
        third[i] = hot + numbers[3 * i + 2] * stride;
        info[i] = (first_id + (uint32_t)i) & INFO_PRIMITIVE_ID;
    }
    a->pending_count += count;
}
