/* Moves that must happen all at once, as where two paths meet. */
#pragma once

#include "jit/backend.h"

typedef struct Move {
    Place to, from;
} Move;

typedef struct Traffic {
    uint32_t readers, writer; /* the writer counts from 1 */
} Traffic;

/* Zero, with an arena and a back end, is ready. */
typedef struct Moves {
    Arena *arena;
    Backend *backend;
    LIST(Move) list;
    LIST(Traffic) traffic; /* by register, then by slot */
} Moves;

/* No two moves may have the same destination. */
void moves_add(Moves *moves, Place to, Place from);
void moves_emit(Moves *moves);
