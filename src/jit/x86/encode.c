#include "jit/x86/encode.h"

/* The ModRM byte and what follows it. A short displacement counts in units of 2^scale. */
static uint8_t *encode_operands(uint8_t *out, unsigned r, Operand rm, unsigned scale)
{
    enum { REGISTER = 0xc0, SHORT = 0x40, LONG = 0x80, HAS_SIB = 4, NO_INDEX = 4 };
    unsigned base = rm.base & 7, field = (r & 7) << 3;
    if (!rm.in_memory) {
        *out++ = (uint8_t)(REGISTER | field | base);
        return out;
    }
    int32_t scaled = rm.displacement >> scale;
    bool is_short = scaled == (int8_t)scaled && !(rm.displacement & ((1 << scale) - 1));
    unsigned mode = !rm.displacement && base != RBP ? 0 : is_short ? SHORT : LONG;
    if (rm.indexed || base == RSP) {
        *out++ = (uint8_t)(mode | field | HAS_SIB);
        *out++ = (uint8_t)((rm.indexed ? rm.index & 7 : NO_INDEX) << 3 | base);
    } else {
        *out++ = (uint8_t)(mode | field | base);
    }
    if (mode == SHORT)
        *out++ = (uint8_t)scaled;
    if (mode == LONG)
        out = (uint8_t *)memcpy(out, &rm.displacement, 4) + 4;
    return out;
}

/* The R, X and B bits, which extend register numbers. EVEX uses X for the fifth bit of a register operand. */
static unsigned extensions(unsigned r, Operand rm)
{
    unsigned x = rm.in_memory ? rm.indexed && rm.index >= 8 : rm.base >> 4;
    return (r >> 3 & 1) << 2 | x << 1 | (rm.base >> 3 & 1);
}

uint8_t *encode_plain(uint8_t *out, uint32_t opcode, unsigned r, Operand rm)
{
    unsigned rex = (opcode & WIDE ? 8 : 0) | extensions(r, rm);
    if (opcode & P66)
        *out++ = 0x66;
    if (rex)
        *out++ = (uint8_t)(0x40 | rex);
    if (opcode & M0F)
        *out++ = 0x0f;
    *out++ = (uint8_t)opcode;
    return encode_operands(out, r, rm, 0);
}

uint8_t *encode_vector(uint8_t *out, uint32_t opcode, Length length, unsigned r, unsigned source, Operand rm)
{
    unsigned prefix = opcode >> 8 & 3, map = opcode >> 10 & 3, touches = opcode >> 14 & 7, mask = opcode >> 17 & 7;
    unsigned inverted = ~extensions(r, rm) & 7, scale = 0;
    unsigned tail = (opcode & WIDE ? 0x80 : 0) | (~source & 15) << 3 | prefix;
    if (length == ZMM || (opcode & EVEX_ONLY) || rm.broadcast || (r | source | rm.base) >= 16) {
        *out++ = 0x62;
        *out++ = (uint8_t)(inverted << 5 | (~r & 16) | map);
        *out++ = (uint8_t)(tail | 4 | (opcode & WIDE_IN_EVEX ? 0x80 : 0));
        *out++ = (uint8_t)(length << 5 | rm.broadcast << 4 | (~source & 16) >> 1 | mask);
        scale = rm.broadcast ? 2 : touches ? touches : 4 + length;
    } else if (map == 1 && (inverted & 3) == 3 && !(opcode & WIDE)) {
        *out++ = 0xc5;
        *out++ = (uint8_t)((inverted & 4) << 5 | tail | length << 2);
    } else {
        *out++ = 0xc4;
        *out++ = (uint8_t)(inverted << 5 | map);
        *out++ = (uint8_t)(tail | length << 2);
    }
    *out++ = (uint8_t)opcode;
    return encode_operands(out, r, rm, scale);
}
