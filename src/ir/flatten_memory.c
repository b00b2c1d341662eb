/* Memory and variables in the flat form: stores get their masks, gathers their cheapest shape, and arrays that are
 * indexed at run time a place in memory, where element i of lane l is word i * lanes + l. */
#include "ir/flatten.h"

enum { LONGEST_UNROLLED_CLEAR = 32 };

static Memory memory_of(const Instr *load)
{
    return load->extra ? MEMORY_CHANGING : MEMORY_FIXED;
}

static Value gather_pieces(Flattener *f, const Instr *like, unsigned pieces, unsigned first_lane)
{
    Instr gather = *like;
    gather.op = OP_gather;
    gather.pieces = (uint8_t)pieces;
    gather.part = (uint8_t)first_lane;
    gather.rate = RATE_VARIES | (like->extra ? RATE_CHANGES : 0);
    gather.extra = like->extra ? f->ir->last_store : 0;
    return ir_emit(f->ir, gather);
}

/* The words of one gather are built one by one, and share their loads. */
static Value gather_word(Flattener *f, const Instr *instr)
{
    Ir *ir = f->ir;
    unsigned word = instr->part;
    if (!varies(f, instr->args[1]) && memory_of(instr) == MEMORY_FIXED)
        return ir_load(ir, ir_offset_pointer(ir, instr->args[0], instr->args[1]),
                       (int32_t)(instr->immediate + 4 * word));
    if (instr->pieces == 1)
        return gather_pieces(f, instr, 4, 0);
    if (instr->pieces == 2) {
        Value low = gather_pieces(f, instr, 2, 0), high = gather_pieces(f, instr, 2, 2);
        return ir_shuffle(ir, low, high, word, word + 2, word, word + 2);
    }
    Value rows[4];
    for (unsigned lane = 0; lane < 4; lane++)
        rows[lane] = gather_pieces(f, instr, 1, lane);
    ir_transpose(ir, rows);
    return rows[word];
}

static void store_lanes(Flattener *f, Value pointer, int32_t offset, Value value)
{
    if (f->running != f->yes)
        value = ir_select(f->ir, f->running, value, ir_load_lanes(f->ir, MEMORY_CHANGING, pointer, offset));
    ir_store_lanes(f->ir, pointer, offset, value);
}

static void store_block(Flattener *f, Instr store)
{
    if (f->running != f->yes) {
        Value old = ir_load_block(f->ir, MEMORY_CHANGING, store.args[0], store.args[1], (int32_t)store.immediate);
        store.args[2] = ir_select(f->ir, f->running, store.args[2], old);
    }
    ir_emit(f->ir, store);
}

static void store_masked(Flattener *f, Instr store)
{
    Value running = store.pieces ? ir_quad_lane(f->ir, f->running, store.part) : f->running;
    Value mask = store.args[3] ? ir_and(f->ir, store.args[3], running) : running;
    store.args[3] = mask == f->yes ? 0 : mask;
    if (mask != f->no)
        ir_emit(f->ir, store);
}

Value replay_memory(Flattener *f, Instr instr)
{
    switch (instr.op) {
    case OP_gather_word: return gather_word(f, &instr);
    case OP_gather: return gather_pieces(f, &instr, instr.pieces, instr.part);
    case OP_load_lanes: return ir_load_lanes(f->ir, memory_of(&instr), instr.args[0], (int32_t)instr.immediate);
    case OP_load_by_block: return ir_load_by_block(f->ir, instr.args[0], (int32_t)instr.immediate);
    case OP_load_block:
        return ir_load_block(f->ir, memory_of(&instr), instr.args[0], instr.args[1], (int32_t)instr.immediate);
    case OP_store_block: store_block(f, instr); return 0;
    case OP_stream: return ir_stream(f->ir, instr.args[0], instr.immediate);
    case OP_store_lanes: store_lanes(f, instr.args[0], (int32_t)instr.immediate, instr.args[1]); return 0;
    case OP_store_row:
    case OP_scatter: store_masked(f, instr); return 0;
    default:
        if (instr.args[0]) /* its rate follows from its operands */
            instr.rate = 0;
        return ir_emit(f->ir, instr);
    }
}

static Value array_memory(Flattener *f)
{
    return ir_emit(f->ir, (Instr){.op = OP_arrays});
}

static void clear_array(Flattener *f, const ArrayPlace *array)
{
    Ir *ir = f->ir;
    uint32_t stride = 4 * f->lanes;
    if (array->length <= LONGEST_UNROLLED_CLEAR) {
        for (uint32_t i = 0; i < array->length; i++)
            ir_store_lanes(ir, array_memory(f), (int32_t)(array->offset + i * stride), f->no);
        return;
    }
    ir_open(ir, OP_loop, 0);
    Value offset = ir_emit(ir, (Instr){.op = OP_carry, .args = {f->no}});
    ir_store_lanes(ir, ir_offset_pointer(ir, array_memory(f), offset), (int32_t)array->offset, f->no);
    Value next = ir_iadd(ir, offset, ir_int(ir, stride));
    ir->instrs[offset].args[1] = next;
    ir_close(ir, OP_end_loop, ir_ilt(ir, next, ir_int(ir, array->length * stride)));
}

static void declare(Flattener *f, const Instr *instr)
{
    ArrayPlace *array = &f->arrays[instr->immediate];
    array->length = instr->extra;
    if (array->needs_memory && !array->in_memory) {
        uint64_t end = f->array_bytes + (uint64_t)array->length * 4 * f->lanes;
        if (end > INT32_MAX / 2)
            longjmp(*f->arena->escape, ARENA_EXHAUSTED);
        array->in_memory = true;
        array->offset = f->array_bytes;
        f->array_bytes = (uint32_t)end;
    }
    if (array->in_memory)
        clear_array(f, array);
    for (uint32_t i = 0; i < array->length; i++)
        f->bindings[instr->immediate + i] = (Binding){array->in_memory ? 0 : f->values[instr->args[0]], 0};
}

/* Reads the element if `stored` is no value. */
static Value access_element(Flattener *f, const Instr *instr, Value index, Value stored)
{
    Ir *ir = f->ir;
    uint32_t stride = 4 * f->lanes;
    int32_t offset = (int32_t)(f->arrays[instr->extra].offset + (instr->immediate - instr->extra) * stride);
    Value offsets = ir_imul(ir, index, ir_int(ir, stride)), pointer = array_memory(f);
    if (varies(f, index)) {
        offsets = ir_iadd(ir, offsets, ir_imul(ir, ir_lane(ir), ir_int(ir, 4)));
        Instr access = {.op = OP_scatter, .immediate = (uint32_t)offset, .args = {pointer, offsets, stored}};
        if (!stored) {
            access.extra = ir->last_store;
            return gather_pieces(f, &access, 4, 0);
        }
        store_masked(f, access);
        return 0;
    }
    uint32_t constant;
    if (ir_constant(ir, offsets, &constant))
        offset += (int32_t)constant;
    else
        pointer = ir_offset_pointer(ir, pointer, offsets);
    if (!stored)
        return ir_load_lanes(ir, MEMORY_CHANGING, pointer, offset);
    store_lanes(f, pointer, offset, stored);
    return 0;
}

Value replay_variable(Flattener *f, const Instr *instr)
{
    if (instr->op == OP_declare) {
        declare(f, instr);
        return 0;
    }
    bool indexed = instr->op == OP_get_indexed || instr->op == OP_set_indexed;
    Value index = indexed ? f->values[instr->args[0]] : f->no, stored = f->values[instr->args[indexed]];
    ArrayPlace *array = &f->arrays[instr->extra];
    if (array->in_memory)
        return access_element(f, instr, index, stored);

    uint32_t element = 0;
    if (!ir_constant(f->ir, index, &element)) {
        /* Whatever we give now is thrown away, but must not look like a constant or equal across lanes. */
        array->needs_memory = f->must_restart = true;
        return ir_lane(f->ir);
    }
    if (stored)
        bind(f, instr->immediate + element, (Binding){stored, f->divergence});
    return f->bindings[instr->immediate + element].value;
}
