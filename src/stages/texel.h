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
