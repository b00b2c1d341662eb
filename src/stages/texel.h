/* Texels to and from their canonical form: red, green, blue and alpha, as floats or (for integer formats) integers. */
#pragma once

#include "image/format.h"
#include "ir/ir.h"

enum { MAX_TEXEL_WORDS = 8 };

/* The format_words() words of the texel at pointer + offsets. Bits past the texel's end are unspecified, and up to
 * 15 bytes past it may be read. */
void texel_gather(Ir *ir, const Format *format, Value pointer, Value offsets, Value *words);

/* Ignores bits past the texel's end. */
void texel_unpack(Ir *ir, const Format *format, const Value *words, Value rgba[4]);

/* Clamps and rounds as GL requires. Bits outside the fields are 0. */
void texel_pack(Ir *ir, const Format *format, const Value rgba[4], Value *words);

/* The bits of each word that a colour mask (bit 0 is red) lets through. */
void texel_write_mask(const Format *format, unsigned color_mask, uint32_t words[4]);

/* The bits of `word` under the mask, and of `old` elsewhere. */
Value texel_merge(Ir *ir, Value word, Value old, uint32_t mask);

/* The bits of one field, unsigned. */
Value texel_field(Ir *ir, const Format *format, const Value *words, unsigned field);

/* What a swizzle's entry reads: one of `values`, or a constant. */
Value texel_select(Ir *ir, unsigned swizzle, const Value values[4], bool integer);

/* The byte offset of the texel at an index in its row. */
Value texel_offset(Ir *ir, const Format *format, Value index);

/* Clamps a float to [0, 1], and rounds it to an integer of `bits` (at most 32) bits. */
Value texel_to_unorm(Ir *ir, Value number, unsigned bits);

/* Adding this to a float from 0 to 2^23 rounds it to an integer, which is left in the low bits of the sum. */
#define ROUNDING_BIAS 0x1p23F
