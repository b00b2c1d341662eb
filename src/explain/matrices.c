/* A draw's matrices: reading them, replacing them in a take, and finding by experiment which ones move vertices. */
#include <math.h>

#include "explain/explainer.h"

const float identity_matrix[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

/* Where a stage finds a uniform's block, or -1. */
static int block_slot(const Draw *draw, Stage stage, const GlslUniform *uniform)
{
    const GlslStage *linked = &draw->linked->stages[stage];
    for (int i = 0; linked->shader && i < shader_info(linked->shader)->block_count; i++)
        if (linked->blocks[i] == uniform->block)
            return i;
    return -1;
}

static uint32_t element_offset(const GlslUniform *uniform, unsigned column, unsigned row)
{
    return uniform->offset +
           (uniform->row_major ? row * uniform->matrix_stride + 4 * column : column * uniform->matrix_stride + 4 * row);
}

/* The first of an array. A smaller matrix fills the top left. False if its buffer lacks it. */
bool read_matrix(const Draw *draw, const GlslUniform *uniform, Matrix *matrix)
{
    const DrawState *state = &draw->take->state;
    const uint8_t *bytes = uniform->block < 0 ? state->uniforms : NULL;
    for (Stage stage = 0; !bytes && stage < STAGE_COUNT; stage++) {
        int slot = block_slot(draw, stage, uniform);
        StorageRange range = slot < 0 ? (StorageRange){0} : state->bindings[stage].blocks[slot];
        if (range.storage &&
            element_offset(uniform, uniform->type.columns - 1U, uniform->type.rows - 1U) + 4 <= range.size)
            bytes = range.storage->bytes + range.offset;
    }
    *matrix = (Matrix){.uniform = uniform, .name = uniform->name};
    for (unsigned column = 0; bytes && column < uniform->type.columns; column++)
        for (unsigned row = 0; row < uniform->type.rows; row++)
            memcpy(&matrix->values[4 * column + row], bytes + element_offset(uniform, column, row), sizeof(float));
    return bytes;
}

static void write_matrix(uint8_t *bytes, const GlslUniform *uniform, const float values[16])
{
    for (unsigned column = 0; column < uniform->type.columns; column++)
        for (unsigned row = 0; row < uniform->type.rows; row++)
            memcpy(bytes + element_offset(uniform, column, row), &values[4 * column + row], sizeof(float));
}

static Storage *copy_bytes(Explainer *explainer, const void *bytes, size_t size, size_t room)
{
    Storage *copy = scratch_storage(explainer, room);
    memset(copy->bytes, 0, room);
    memcpy(copy->bytes, bytes, MIN(size, room));
    return copy;
}

void take_set_matrix(const Draw *draw, Take *take, const GlslUniform *uniform, const float values[16])
{
    if (uniform->block < 0) {
        uint32_t size = draw->linked->store_size;
        uint8_t *store = copy_bytes(draw->explainer, take->state.uniforms, size, size)->bytes;
        write_matrix(store, uniform, values);
        take->state.uniforms = store;
        return;
    }
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        int slot = block_slot(draw, stage, uniform);
        StorageRange *range = slot < 0 ? NULL : &take->state.bindings[stage].blocks[slot];
        if (!range || !range->storage)
            continue;
        Storage *copy = copy_bytes(draw->explainer, range->storage->bytes + range->offset, range->size,
                                   draw->linked->blocks[uniform->block].size);
        write_matrix(copy->bytes, uniform, values);
        *range = (StorageRange){copy, 0, copy->size};
    }
}

static bool may_move_vertices(const GlslUniform *uniform)
{
    return uniform->type.columns == 4 && uniform->type.rows == 4 && uniform->size == 1 &&
           uniform->stages & ~(1U << STAGE_FRAGMENT);
}

/* One zero or NaN hides the effect of all the others, so each is tried among identities. */
void find_matrices(Draw *draw)
{
    static const float disturbed[16] = {2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 5, 0, 7, 11, 13, 1};
    Matrix candidates[MOST_MATRICES];
    unsigned count = 0;
    Take *neutral = take_copy(draw, draw->take);
    for (uint32_t i = 0; i < draw->linked->uniform_count && count < MOST_MATRICES; i++) {
        const GlslUniform *uniform = &draw->linked->uniforms[i];
        if (may_move_vertices(uniform) && read_matrix(draw, uniform, &candidates[count])) {
            take_set_matrix(draw, neutral, uniform, identity_matrix);
            count++;
        }
    }
    Outline plain = count ? sample_outline(draw, neutral) : (Outline){0};
    for (unsigned i = 0; i < count; i++) {
        Take *take = take_copy(draw, neutral);
        take_set_matrix(draw, take, candidates[i].uniform, disturbed);
        Outline moved = sample_outline(draw, take);
        if (!outlines_agree(&plain, &moved))
            draw->matrices[draw->matrix_count++] = candidates[i];
    }
}

bool is_perspective(const float m[16])
{
    static const uint8_t zeros[] = {1, 2, 3, 4, 6, 7, 12, 13, 15};
    for (size_t i = 0; i < COUNT(zeros); i++)
        if (m[zeros[i]] != 0)
            return false;
    return fabsf(m[11]) == 1 && m[0] != 0 && m[5] != 0;
}

static double row_product(const float m[16], int a, int b)
{
    return (double)m[a] * m[b] + (double)m[4 + a] * m[4 + b] + (double)m[8 + a] * m[8 + b];
}

/* Such a matrix has rows x, y and w at right angles, and its z row is a multiple of its w row, plus a constant. */
bool lens_of(const float m[16], Lens *lens)
{
    double x = sqrt(row_product(m, 0, 0)), y = sqrt(row_product(m, 1, 1)), w = sqrt(row_product(m, 3, 3));
    double slope = row_product(m, 2, 3) / (w * w), constant = m[14] - slope * m[15];
    double skew = fabs(row_product(m, 0, 1)) / (x * y) + fabs(row_product(m, 0, 3)) / (x * w) +
                  fabs(row_product(m, 1, 3)) / (y * w) + fabs(row_product(m, 2, 2) / (w * w) - slope * slope);
    *lens =
        (Lens){{(float)(x / w), (float)(y / w)}, (float)(-constant / (slope + 1)), (float)(-constant / (slope - 1))};
    return skew < 1e-4;
}
