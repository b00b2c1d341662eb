/* A move is emitted once nothing still reads its destination. What is left then are cycles, each of which is
 * broken with the spare register. */
#include "jit/moves.h"

static bool same_place(Place a, Place b)
{
    return a.kind == b.kind && a.number == b.number && a.offset == b.offset;
}

/* NULL for places that are never written. */
static Traffic *traffic_at(Moves *moves, Place place)
{
    if (place.kind != PLACE_REGISTER && place.kind != PLACE_SLOT)
        return NULL;
    uint32_t index = place.number + (place.kind == PLACE_SLOT ? MAX_REGISTERS : 0);
    while (moves->traffic.count <= index)
        LIST_PUSH(moves->arena, moves->traffic, (Traffic){0});
    return &moves->traffic.items[index];
}

void moves_add(Moves *moves, Place to, Place from)
{
    if (same_place(to, from))
        return;
    LIST_PUSH(moves->arena, moves->list, (Move){to, from});
    traffic_at(moves, to)->writer = moves->list.count;
    Traffic *source = traffic_at(moves, from);
    if (source)
        source->readers++;
}

/* Emits the move into `place` if it is free to go, and then those that were waiting for it. */
static void emit_chain(Moves *moves, Place place, Place saved)
{
    const Place spare = {PLACE_REGISTER, backend_spare_register(), 0};
    for (Traffic *at = traffic_at(moves, place); at && at->writer && !at->readers;) {
        Move move = moves->list.items[at->writer - 1];
        at->writer = 0;
        bool closes_cycle = same_place(move.from, saved);
        backend_move(moves->backend, move.to, closes_cycle ? spare : move.from);
        at = closes_cycle ? NULL : traffic_at(moves, move.from);
        if (at)
            at->readers--;
    }
}

void moves_emit(Moves *moves)
{
    for (uint32_t i = 0; i < moves->list.count; i++)
        emit_chain(moves, moves->list.items[i].to, (Place){0});
    for (uint32_t i = 0; i < moves->list.count; i++) {
        Place place = moves->list.items[i].to;
        Traffic *at = traffic_at(moves, place);
        if (at->writer) {
            backend_move(moves->backend, (Place){PLACE_REGISTER, backend_spare_register(), 0}, place);
            at->readers = 0;
            emit_chain(moves, place, place);
        }
    }
    moves->list.count = 0;
}
