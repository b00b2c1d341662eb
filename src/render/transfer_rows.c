/* Running routines over rows of pixels.
 *
 * A routine works on whole vectors, and may read and write a little past its last texel. So it runs in place only
 * where that stays inside the row, and the rest of the row goes through buffers. */
#include "render/transfer_rows.h"

#include "base/pool.h"
#include "stages/texel.h"

enum {
    WIDEST_ACCESS = 16,
    STAGE_BYTES = (2 * IR_MAX_LANES + 1) * WIDEST_ACCESS,
    BAND_PIXELS = 1 << 16,
};

/* A quad's four texels fill the first three words of its row. */
static Value pack_triples(Ir *ir, Value texel)
{
    Value shift = ir_shl(ir, ir_and(ir, ir_lane(ir), ir_int(ir, 3)), ir_int(ir, 3));
    Value next = ir_shl(ir, ir_shuffle(ir, texel, texel, 1, 2, 3, 3), ir_isub(ir, ir_int(ir, 24), shift));
    return ir_or(ir, ir_shr(ir, texel, shift), next);
}

static Value interleave(Ir *ir, const Value words[2], unsigned lane)
{
    Value halves = ir_shuffle(ir, words[0], words[1], lane, lane + 1, lane, lane + 1);
    return ir_shuffle(ir, halves, halves, 0, 2, 1, 3);
}

void row_store(Ir *ir, const Format *format, Value *words)
{
    Value row = ir_argument(ir, ROW_DESTINATION), offsets = texel_offset(ir, format, ir_item(ir));
    switch (format->bytes) {
    case 3: ir_store_row(ir, row, offsets, 0, 0, pack_triples(ir, words[0]), 0); break;
    case 4: ir_store_lanes(ir, ir_stream(ir, row, 4), 0, words[0]); break;
    case 6: /* as two words that overlap */
        words[1] = ir_or(ir, ir_shr(ir, words[0], ir_int(ir, 16)), ir_shl(ir, words[1], ir_int(ir, 16)));
        for (int32_t word = 0; word < 2; word++)
            ir_scatter_words(ir, row, offsets, 2 * word, 1, words + word);
        break;
    case 8:
        for (unsigned lane = 0; lane < 4; lane += 2)
            ir_store_row(ir, row, offsets, lane, 0, interleave(ir, words, lane), 0);
        break;
    case 16:
        ir_transpose(ir, words);
        for (unsigned lane = 0; lane < 4; lane++)
            ir_store_row(ir, row, offsets, lane, 0, words[lane], 0);
        break;
    default:
        for (unsigned word = 0; word < format_words(format); word++)
            ir_scatter_words(ir, row, offsets, 4 * (int32_t)word, 1, words + word);
    }
}

/* How many more texels the access to one may reach into. */
static uint32_t overreach(unsigned bytes)
{
    return bytes % 4 || bytes == 12 ? DIVIDE_UP(4U, bytes) : 0;
}

static bool run_pixels(const Row *row, const uint8_t *const from[], uint8_t *to, uint32_t first, uint32_t count)
{
    const void *arguments[IR_ARGUMENTS] = {[ROW_DESTINATION] = to, [ROW_PARAMETERS] = row->parameters};
    for (unsigned sample = 0; sample < MAX(row->samples, 1); sample++)
        arguments[ROW_SOURCE + sample] = from[sample];
    if (row->parameters)
        row->parameters[0] = first;
    return routine_run(row->routine, arguments, count);
}

static bool run_staged(const Row *row, uint32_t first, uint32_t count)
{
    _Alignas(64) uint8_t sources[MAX_SAMPLES][STAGE_BYTES], destination[STAGE_BYTES];
    const uint8_t *from[MAX_SAMPLES] = {row->from[0]};
    uint8_t *to = row->to + (size_t)first * row->to_bytes;
    for (unsigned sample = 0; sample < row->samples; sample++)
        from[sample] =
            memcpy(sources[sample], row->from[sample] + (size_t)first * row->from_bytes, count * row->from_bytes);
    if (row->reads_destination)
        memcpy(destination, to, count * row->to_bytes);
    if (!run_pixels(row, from, destination, first, count))
        return false;
    memcpy(to, destination, count * row->to_bytes);
    return true;
}

bool row_run(const Row *row, uint32_t width)
{
    uint32_t margin = MAX(overreach(row->to_bytes), row->samples ? overreach(row->from_bytes) : 0);
    uint32_t in_place = (width - MIN(margin, width)) & -routine_lanes(row->routine);
    if (in_place && !run_pixels(row, row->from, row->to, 0, in_place))
        return false;
    return in_place == width || run_staged(row, in_place, width - in_place);
}

typedef struct Spread {
    RowTask *task;
    const void *context;
    uint32_t count, band_rows;
    atomic_bool failed;
} Spread;

static void run_band(void *context, uint32_t band, int worker)
{
    (void)worker;
    Spread *spread = context;
    uint32_t first = band * spread->band_rows, end = MIN(first + spread->band_rows, spread->count);
    for (uint32_t row = first; row < end; row++)
        if (!spread->task(spread->context, row))
            spread->failed = true;
}

bool rows_spread(RowTask *task, const void *context, uint32_t count, uint32_t width, unsigned pixel_cost)
{
    if (!count || !width)
        return true;
    Spread spread = {.task = task, .context = context, .count = count, .band_rows = DIVIDE_UP(BAND_PIXELS, width)};
    pool_run(run_band, &spread, DIVIDE_UP(count, spread.band_rows), (uint64_t)count * width * pixel_cost / 1000);
    return !spread.failed;
}
