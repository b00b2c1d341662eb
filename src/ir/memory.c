/* Building loads and stores.
 *
 * A load of changing memory carries the last store before it, so two are shared only if no store comes between. */
#include "ir/code.h"

static Value load(Ir *ir, Memory memory, Instr instr)
{
    if (memory == MEMORY_CHANGING) {
        instr.rate |= RATE_CHANGES;
        instr.extra = ir->last_store;
    }
    return ir_emit(ir, instr);
}

Value ir_argument(Ir *ir, unsigned index)
{
    assert(index < IR_ARGUMENTS);
    return ir_emit(ir, (Instr){.op = OP_argument, .immediate = index});
}

Value ir_load_pointer(Ir *ir, Value pointer, int32_t offset)
{
    return ir_emit(ir, (Instr){.op = OP_load_pointer, .immediate = (uint32_t)offset, .args = {pointer}});
}

Value ir_offset_pointer(Ir *ir, Value pointer, Value offset)
{
    return ir_emit(ir, (Instr){.op = OP_offset_pointer, .args = {pointer, offset}});
}

Value ir_lane(Ir *ir)
{
    return ir_emit(ir, (Instr){.op = OP_lane, .rate = RATE_VARIES});
}

Value ir_item(Ir *ir)
{
    Value first = ir_emit(ir, (Instr){.op = OP_first_item, .rate = RATE_CHANGES});
    return ir_iadd(ir, first, ir_lane(ir));
}

Value ir_stream(Ir *ir, Value pointer, uint32_t stride)
{
    return ir_emit(ir, (Instr){.op = OP_stream, .rate = RATE_CHANGES, .immediate = stride, .args = {pointer}});
}

Value ir_load(Ir *ir, Value pointer, int32_t offset)
{
    return ir_emit(ir, (Instr){.op = OP_load, .immediate = (uint32_t)offset, .args = {pointer}});
}

Value ir_load_lanes(Ir *ir, Memory memory, Value pointer, int32_t offset)
{
    return load(ir, memory,
                (Instr){.op = OP_load_lanes, .rate = RATE_VARIES, .immediate = (uint32_t)offset, .args = {pointer}});
}

void ir_store_lanes(Ir *ir, Value pointer, int32_t offset, Value value)
{
    ir_emit(ir, (Instr){.op = OP_store_lanes, .immediate = (uint32_t)offset, .args = {pointer, value}});
}

void ir_store_bits(Ir *ir, Value pointer, int32_t offset, Value condition)
{
    ir_emit(ir, (Instr){.op = OP_store_bits, .immediate = (uint32_t)offset, .args = {pointer, condition}});
}

Value ir_load_by_block(Ir *ir, Value pointer, int32_t offset)
{
    return ir_emit(
        ir, (Instr){.op = OP_load_by_block, .rate = RATE_VARIES, .immediate = (uint32_t)offset, .args = {pointer}});
}

Value ir_load_block(Ir *ir, Memory memory, Value pointer, Value offsets, int32_t offset)
{
    return load(
        ir, memory,
        (Instr){.op = OP_load_block, .rate = RATE_VARIES, .immediate = (uint32_t)offset, .args = {pointer, offsets}});
}

void ir_store_block(Ir *ir, Value pointer, Value offsets, int32_t offset, Value value)
{
    ir_emit(ir, (Instr){.op = OP_store_block, .immediate = (uint32_t)offset, .args = {pointer, offsets, value}});
}

void ir_gather_words(Ir *ir, Memory memory, Value pointer, Value offsets, int32_t offset, unsigned words, Value *out)
{
    assert(words == 1 || words == 2 || words == 4);
    for (unsigned i = 0; i < words; i++) {
        Instr instr = {.op = OP_gather_word, .part = (uint8_t)i, .pieces = (uint8_t)words, .args = {pointer, offsets}};
        instr.immediate = (uint32_t)offset;
        out[i] = load(ir, memory, instr);
    }
}

Value ir_gather(Ir *ir, Value pointer, Value offsets, int32_t offset)
{
    Value word;
    ir_gather_words(ir, MEMORY_FIXED, pointer, offsets, offset, 1, &word);
    return word;
}

Value ir_load_row(Ir *ir, Memory memory, Value pointer, Value offsets, unsigned lane, int32_t offset)
{
    Instr instr = {.op = OP_gather, .part = (uint8_t)lane, .pieces = 1, .args = {pointer, offsets}};
    instr.rate = RATE_VARIES;
    instr.immediate = (uint32_t)offset;
    return load(ir, memory, instr);
}

void ir_store_row(Ir *ir, Value pointer, Value offsets, unsigned lane, int32_t offset, Value value, Value mask)
{
    ir_emit(ir, (Instr){.op = OP_store_row,
                        .part = (uint8_t)lane,
                        .immediate = (uint32_t)offset,
                        .args = {pointer, offsets, value, mask}});
}

void ir_scatter_words(Ir *ir, Value pointer, Value offsets, int32_t offset, unsigned words, const Value *values)
{
    if (words == 4) {
        Value rows[4] = {values[0], values[1], values[2], values[3]};
        ir_transpose(ir, rows);
        for (uint8_t lane = 0; lane < 4; lane++) /* with `pieces` set, a row is stored if its own lane runs */
            ir_emit(ir, (Instr){.op = OP_store_row,
                                .part = lane,
                                .pieces = 1,
                                .immediate = (uint32_t)offset,
                                .args = {pointer, offsets, rows[lane]}});
        return;
    }
    for (unsigned i = 0; i < words; i++)
        ir_emit(
            ir,
            (Instr){.op = OP_scatter, .immediate = (uint32_t)offset + 4 * i, .args = {pointer, offsets, values[i]}});
}
