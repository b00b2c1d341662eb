/* The pure operations, each with its one exact meaning.
 *
 * A value is an untyped 32-bit word in each lane. In a meaning, `a`, `b` and `c` are the operands' bits, `x`, `y`
 * and `z` the same as floats, and `i` and `j` as signed integers. Arithmetic flushes denormals. The bits of a
 * computed NaN are unspecified: ir_canonical() fixes them where they could be seen. A condition is all ones or 0.
 * Each row yields an enum member, a builder function `ir_NAME`, the folder's rule and the interpreter's. */
#pragma once

/* clang-format off */
#define IR_UNARY_OPS(X) \
    X(fsqrt,   0, FLOAT(sqrtf(flushed(x)))) \
    X(ffloor,  0, FLOAT(floorf(flushed(x)))) \
    X(fceil,   0, FLOAT(ceilf(flushed(x)))) \
    X(ftrunc,  0, FLOAT(truncf(flushed(x)))) \
    X(fround,  0, FLOAT(rintf(flushed(x))))       /* ties to even */ \
    X(f2i,     0, to_integer(truncf(flushed(x)))) /* NaN and out of range give INT32_MIN */ \
    X(f2i_round, 0, to_integer(rintf(flushed(x)))) \
    X(i2f,     0, FLOAT((float)i)) \
    X(to_half, 0, float_to_half(a))               /* ties to even; the high 16 bits are 0 */ \
    X(iabs,    0, i < 0 ? -a : a)

#define IR_BINARY_OPS(X) \
    X(fadd,    COMMUTES, FLOAT(x + y)) \
    X(fsub,    0,        FLOAT(x - y)) \
    X(fmul,    COMMUTES, FLOAT(x * y)) \
    X(fdiv,    0,        FLOAT(x / y)) \
    X(fmin,    0,        FLOAT(flushed(x < y ? x : y))) /* so fmin(NaN, y) is y */ \
    X(fmax,    0,        FLOAT(flushed(x > y ? x : y))) \
    X(feq,     COMMUTES | COMPARES, MASK(x == y)) \
    X(fne,     COMMUTES | COMPARES, MASK(x != y)) \
    X(flt,     COMPARES, MASK(x < y)) \
    X(fle,     COMPARES, MASK(x <= y)) \
    X(iadd,    COMMUTES, a + b) \
    X(isub,    0,        a - b) \
    X(imul,    COMMUTES, a * b) \
    X(umulhi,  COMMUTES, (uint32_t)((uint64_t)a * b >> 32)) \
    X(imin,    COMMUTES, i < j ? a : b) \
    X(imax,    COMMUTES, i > j ? a : b) \
    X(umin,    COMMUTES, a < b ? a : b) \
    X(umax,    COMMUTES, a > b ? a : b) \
    X(ieq,     COMMUTES | COMPARES, MASK(a == b)) \
    X(igt,     COMPARES, MASK(i > j)) \
    X(and,     COMMUTES, a & b) \
    X(or,      COMMUTES, a | b) \
    X(xor,     COMMUTES, a ^ b) \
    X(andnot,  0,        ~a & b) \
    X(shl,     0,        b < 32 ? a << b : 0) \
    X(shr,     0,        b < 32 ? a >> b : 0) \
    X(sar,     0,        (uint32_t)(i >> (b < 32 ? b : 31))) \
    /* Two 16-bit halves, `p` and `q` from each operand. */ \
    X(add16,   COMMUTES, HALVES(p + q)) \
    X(sub16,   0,        HALVES(p - q)) \
    X(mul16,   COMMUTES, HALVES(p * q)) \
    X(mulhi16, COMMUTES, HALVES(p * q >> 16)) \
    /* The bits of -32768 * -32768 are unspecified here. */ \
    X(mulround16, COMMUTES, HALVES((uint32_t)((int16_t)p * (int16_t)q + 0x4000) >> 15)) \
    X(umin16,  COMMUTES, HALVES(p < q ? p : q)) \
    X(addsat16, COMMUTES, HALVES(p + q < 0xffff ? p + q : 0xffff)) \
    X(subsat16, 0,       HALVES(p > q ? p - q : 0)) \
    X(dot16,   COMMUTES, (uint32_t)((int16_t)a * (int16_t)b) + (uint32_t)((i >> 16) * (j >> 16))) \
    /* Four bytes. In dot8, each half is the saturated sum of two unsigned bytes of a times signed bytes of b. */ \
    X(dot8,    0,        HALVES(dot_bytes(p, q))) \
    X(addsat8, COMMUTES, BYTES(p + q < 0xff ? p + q : 0xff)) \
    X(subsat8, 0,        BYTES(p > q ? p - q : 0))

#define IR_TERNARY_OPS(X) \
    X(ffma,    COMMUTES, FLOAT(fmaf(x, y, z)))  /* x * y + z, rounded once */ \
    X(ffms,    COMMUTES, FLOAT(fmaf(x, y, -z))) /* x * y - z */ \
    X(ffnma,   COMMUTES, FLOAT(fmaf(-x, y, z))) /* z - x * y */ \
    X(select,  0,        (a & b) | (~a & c))    /* `a` must be a condition */

/* One operand and an immediate `b`. */
#define IR_IMMEDIATE_OPS(X) \
    X(shl16,   0, HALVES(p << (b & 15))) \
    X(shr16,   0, HALVES(p >> (b & 15))) \
    X(sar16,   0, HALVES((uint32_t)((int16_t)p >> (b & 15)))) \
    X(from_half, 0, half_to_float(a >> 16 * (b & 1))) /* of the low or the high 16 bits */ \
    X(bytes,   0, pick_bytes(a, b)) /* see IR_BYTES */
/* clang-format on */
