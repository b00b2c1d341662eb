/* Variants: a program, or none, together with all that the compatibility profile adds to it for one state. */
#pragma once

#include "gl/legacy/key.h"

/* One of the uniforms that we keep up to date, or one element of an array of them. */
typedef struct Builtin {
    const struct BuiltinRow *row;
    uint32_t offset; /* in the store */
    uint16_t dirty;
    uint8_t index;
} Builtin;

/* Bytes of the program's own uniforms, or the binding of one of its blocks, which the variant needs a copy of. */
typedef struct Mirror {
    void *to;
    const void *from;
    size_t size;
} Mirror;

typedef struct Variant {
    Executable *executable; /* the program's own if the key adds nothing, and otherwise owned */
    bool owns_executable;
    Builtin *builtins;
    Mirror *mirrors;
    uint32_t builtin_count, mirror_count;
    VariantKey key;
} Variant;

/* Finds the variant's builtins. False if memory ran out. */
bool builtins_find(Variant *variant, const Executable *program);

/* The outputs that FOR_CAPTURE records if they exist, in the order of a ShadedVertex. */
enum { CAPTURED_BACK_COLOR = 4 + FIXED_UNITS, CAPTURED_OUTPUTS };
