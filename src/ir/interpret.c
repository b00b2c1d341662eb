/* The interpreter, which defines the flat form: the reference for back ends, and the fallback where there is none.
 *
 * Every value has a word in every lane, whatever its rate. A pointer sits in the first two. */
#include <math.h>

#include "ir/code.h"

static inline float flushed(float x)
{
    uint32_t bits = float_bits(x);
    return bits_float(bits & 0x7f800000 ? bits : bits & 0x80000000);
}

static inline uint32_t to_integer(float whole)
{
    return whole >= -0x1p31f && whole < 0x1p31f ? (uint32_t)(int32_t)whole : 0x80000000;
}

static inline uint32_t half_to_float(uint32_t half)
{
    uint32_t sign = (half & 0x8000) << 16, magnitude = half & 0x7fff;
    if (magnitude >= 0x7c00)
        return sign | 0x7f800000 | magnitude << 13 | (magnitude > 0x7c00 ? 0x400000 : 0);
    if (magnitude < 0x400)
        return sign | float_bits((float)magnitude * 0x1p-24f);
    return sign | ((magnitude << 13) + ((127 - 15) << 23));
}

static inline uint32_t float_to_half(uint32_t bits)
{
    uint32_t sign = bits >> 16 & 0x8000, magnitude = bits & 0x7fffffff;
    if (magnitude > 0x7f800000)
        return sign | 0x7e00 | (magnitude >> 13 & 0x3ff);
    if (magnitude < (127 - 14) << 23) /* adding a half rounds to a multiple of 2^-24 */
        return sign | (float_bits(bits_float(magnitude) + 0.5f) - float_bits(0.5f));
    uint32_t rounded = (magnitude - ((127 - 15) << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
    return sign | MIN(rounded, 0x7c00U);
}

static inline uint32_t dot_bytes(uint32_t p, uint32_t q)
{
    int32_t sum = (int32_t)(p & 0xff) * (int8_t)q + (int32_t)(p >> 8) * (int8_t)(q >> 8);
    return (uint32_t)CLAMP(sum, INT16_MIN, INT16_MAX);
}

static inline uint32_t pick_bytes(uint32_t a, uint32_t pattern)
{
    uint32_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8)
        if (!(pattern >> shift & IR_ZERO_BYTE))
            result |= (a >> 8 * (pattern >> shift & 3) & 0xff) << shift;
    return result;
}

#define FLOAT(expression) float_bits(expression)
#define MASK(condition) ((condition) ? 0xffffffff : 0)
#define FIELDS(width, expression)                                                                                      \
    __extension__({                                                                                                    \
        const uint32_t field = (1U << (width)) - 1;                                                                    \
        uint32_t fields = 0;                                                                                           \
        for (unsigned shift = 0; shift < 32; shift += (width)) {                                                       \
            __attribute__((unused)) uint32_t p = a >> shift & field, q = b >> shift & field;                           \
            fields |= ((expression)&field) << shift;                                                                   \
        }                                                                                                              \
        fields;                                                                                                        \
    })
#define HALVES(expression) FIELDS(16, expression)
#define BYTES(expression) FIELDS(8, expression)

typedef void Kernel(uint32_t *restrict out, const uint32_t *as, const uint32_t *bs, const uint32_t *cs, unsigned lanes);

#define AS_KERNEL(name, flags, meaning)                                                                                \
    static void run_##name(uint32_t *restrict out, const uint32_t *as, const uint32_t *bs, const uint32_t *cs,         \
                           unsigned lanes)                                                                             \
    {                                                                                                                  \
        for (unsigned lane = 0; lane < lanes; lane++) {                                                                \
            __attribute__((unused)) uint32_t a = as[lane], b = bs[lane], c = cs[lane];                                 \
            __attribute__((unused)) int32_t i = (int32_t)a, j = (int32_t)b;                                            \
            __attribute__((unused)) float x = bits_float(a), y = bits_float(b), z = bits_float(c);                     \
            out[lane] = meaning;                                                                                       \
        }                                                                                                              \
    }
#define ARITHMETIC_OPS(X) IR_UNARY_OPS(X) IR_BINARY_OPS(X) IR_TERNARY_OPS(X) IR_IMMEDIATE_OPS(X)
ARITHMETIC_OPS(AS_KERNEL)

#define AS_ENTRY(name, flags, meaning) [OP_##name] = run_##name,
static Kernel *const kernels[OP_constant] = {ARITHMETIC_OPS(AS_ENTRY)};

uint32_t ir_evaluate(Op op, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t result;
    kernels[op](&result, &a, &b, &c, 1);
    return result;
}

typedef struct Machine {
    const Instr *instrs;
    unsigned lanes;
    uint32_t first_item;
    uint32_t *values;
    uint32_t *carried; /* a second set, as a loop's values all move at once */
    uint8_t *arrays;
    const void *const *arguments;
} Machine;

static uint32_t *lanes_of(const Machine *m, Value value)
{
    return m->values + (size_t)value * m->lanes;
}

static uint8_t *pointer_of(const Machine *m, Value value)
{
    uint8_t *pointer;
    memcpy(&pointer, lanes_of(m, value), sizeof pointer);
    return pointer;
}

static void copy_lanes(const Machine *m, void *to, const void *from)
{
    memcpy(to, from, m->lanes * sizeof(uint32_t));
}

static void fill(const Machine *m, uint32_t *out, uint32_t word)
{
    for (unsigned lane = 0; lane < m->lanes; lane++)
        out[lane] = word;
}

static bool any(const Machine *m, Value condition)
{
    uint32_t merged = 0;
    for (unsigned lane = 0; lane < m->lanes; lane++)
        merged |= lanes_of(m, condition)[lane];
    return merged;
}

static const void *compute_pointer(const Machine *m, const Instr *instr)
{
    const uint8_t *base = instr->args[0] ? pointer_of(m, instr->args[0]) : m->arrays;
    switch (instr->op) {
    case OP_argument: return m->arguments[instr->immediate];
    case OP_load_pointer: memcpy(&base, base + (int32_t)instr->immediate, sizeof base); return base;
    case OP_offset_pointer: return base + *lanes_of(m, instr->args[1]);
    case OP_stream: return base + (size_t)m->first_item * instr->immediate;
    default: return base;
    }
}

static void access_memory(const Machine *m, const Instr *instr, uint32_t *out)
{
    uint8_t *base = pointer_of(m, instr->args[0]) + (int32_t)instr->immediate;
    const uint32_t *second = lanes_of(m, instr->args[1]), *stored = lanes_of(m, instr->args[2]);
    uint64_t bits = 0;
    for (unsigned lane = 0; lane < m->lanes; lane++) {
        unsigned quad = lane & ~3U, place = lane & 3;
        switch (instr->op) {
        case OP_load: memcpy(&out[lane], base, 4); break;
        case OP_load_lanes: memcpy(&out[lane], base + (size_t)4 * lane, 4); break;
        case OP_load_by_block: memcpy(&out[lane], base + (lane & ~15U), 4); break;
        case OP_load_block: memcpy(&out[lane], base + second[lane] + (size_t)4 * (lane % 16), 4); break;
        case OP_store_block: memcpy(base + second[lane] + (size_t)4 * (lane % 16), &stored[lane], 4); break;
        case OP_store_lanes: memcpy(base + (size_t)4 * lane, &second[lane], 4); break;
        case OP_store_bits: bits |= (uint64_t)(second[lane] >> 31) << lane; break;
        case OP_gather: {
            unsigned run = 4 / instr->pieces;
            memcpy(&out[lane], base + second[quad + instr->part + place / run] + (size_t)4 * (place % run), 4);
            break;
        }
        default:
            if (!instr->args[3] || lanes_of(m, instr->args[3])[lane]) {
                uint32_t offset = instr->op == OP_scatter ? second[lane] : second[quad + instr->part] + 4 * place;
                memcpy(base + offset, &stored[lane], 4);
            }
        }
    }
    if (instr->op == OP_store_bits)
        memcpy(base, &bits, m->lanes / 8);
}

static void compute(const Machine *m, const Instr *instr, uint32_t *out)
{
    const uint32_t *a = lanes_of(m, instr->args[0]), *b = lanes_of(m, instr->args[1]);
    if (op_is_arithmetic(instr->op)) {
        if (!instr->args[1]) /* value 0 holds the immediate */
            fill(m, m->values, instr->immediate);
        kernels[instr->op](out, a, b, lanes_of(m, instr->args[2]), m->lanes);
        return;
    }
    if (op_info[instr->op].flags & POINTER) {
        const void *pointer = compute_pointer(m, instr);
        memcpy(out, &pointer, sizeof pointer);
        return;
    }
    switch (instr->op) {
    case OP_constant: fill(m, out, instr->immediate); break;
    case OP_first_item: fill(m, out, m->first_item); break;
    case OP_any: fill(m, out, MASK(any(m, instr->args[0]))); break;
    case OP_phi:
    case OP_carry: copy_lanes(m, out, a); break;
    case OP_lane:
        for (unsigned lane = 0; lane < m->lanes; lane++)
            out[lane] = lane;
        break;
    case OP_shuffle:
        for (unsigned lane = 0; lane < m->lanes; lane++)
            out[lane] = (lane & 2 ? b : a)[(lane & ~3U) + (instr->immediate >> 2 * (lane & 3) & 3)];
        break;
    case OP_loop:
    case OP_end_if: break;
    default: access_memory(m, instr, out);
    }
}

/* Both return the last instruction that they dealt with. */
static Value skip(const Machine *m, Value end_if)
{
    for (Value phi = end_if - 1; m->instrs[phi].op == OP_phi; phi--)
        copy_lanes(m, lanes_of(m, phi), lanes_of(m, m->instrs[phi].args[1]));
    return end_if;
}

static Value repeat(const Machine *m, Value loop)
{
    size_t count = 0;
    for (; m->instrs[loop + 1 + count].op == OP_carry; count++)
        copy_lanes(m, m->carried + count * m->lanes, lanes_of(m, m->instrs[loop + 1 + count].args[1]));
    memcpy(lanes_of(m, loop + 1), m->carried, count * m->lanes * sizeof(uint32_t));
    return loop + (Value)count;
}

/* False if the fuel ran out. */
static bool run_range(const Machine *m, Value begin, Value end, uint64_t fuel)
{
    for (Value at = begin; at < end; at++) {
        const Instr *instr = &m->instrs[at];
        if (instr->op == OP_if) {
            at = any(m, instr->args[0]) ? at : skip(m, instr->immediate);
        } else if (instr->op == OP_end_loop) {
            if (!fuel--)
                return false;
            at = any(m, instr->args[0]) ? repeat(m, instr->region) : at;
        } else {
            compute(m, instr, lanes_of(m, at));
        }
    }
    return true;
}

size_t interpreter_scratch_size(const Code *code)
{
    return code->array_bytes + (size_t)2 * code->count * code->lanes * sizeof(uint32_t);
}

void interpret(const Code *code, const void *const *arguments, void *scratch, RoutineRun *run)
{
    Machine m = {.instrs = code->instrs, .lanes = code->lanes, .arrays = scratch, .arguments = arguments};
    m.values = (uint32_t *)(m.arrays + code->array_bytes);
    m.carried = m.values + (size_t)code->count * code->lanes;
    fill(&m, m.values, 0);
    run_range(&m, 1, code->body, 0);
    for (m.first_item = run->first; m.first_item < run->count && run_range(&m, code->body, code->count, run->fuel);)
        m.first_item += code->lanes;
    run->first = m.first_item;
}
