/* Finding the pixels of blocks and quads, and their words in the planes. */
#include "stages/pixel.h"

enum { OFFSET_WORD = offsetof(Patch, offset) / 4 };

Patches current_patches(Ir *ir, bool are_blocks)
{
    Value entries = ir_stream(ir, ir_argument(ir, PIXEL_PATCHES), sizeof(Patch) / (are_blocks ? 16 : 4));
    return (Patches){are_blocks, are_blocks ? entries : ir_load_lanes(ir, MEMORY_FIXED, entries, 0)};
}

Value patch_word(Ir *ir, Patches patches, unsigned word)
{
    return patches.are_blocks ? ir_load_by_block(ir, patches.entries, (int32_t)(4 * word))
                              : ir_quad_lane(ir, patches.entries, word);
}

Value patch_position(Ir *ir, Patches patches)
{
    /* The bits of a lane's number are x, y, x and y again, lowest first. */
    static const uint8_t places[] = {0, 16, 1, 17};
    Value within = ir_int(ir, 0);
    for (uint32_t i = 0; i < (patches.are_blocks ? 4 : 2); i++) {
        Value bit = ir_and(ir, ir_shr(ir, ir_lane(ir), ir_int(ir, i)), ir_int(ir, 1));
        within = ir_or(ir, within, ir_shl(ir, bit, ir_int(ir, places[i])));
    }
    return ir_iadd(ir, PATCH_FIELD(ir, patches, position), within);
}

void split_position(Ir *ir, Value position, Value pixel[2])
{
    pixel[0] = ir_and(ir, position, ir_int(ir, 0xffff));
    pixel[1] = ir_shr(ir, position, ir_int(ir, 16));
}

Value load_plane(Ir *ir, Patches patches, int32_t plane)
{
    Value tile = ir_argument(ir, PIXEL_TILE);
    return patches.are_blocks ? ir_load_block(ir, MEMORY_CHANGING, tile, PATCH_FIELD(ir, patches, offset), plane)
                              : ir_load_row(ir, MEMORY_CHANGING, tile, patches.entries, OFFSET_WORD, plane);
}

/* Blocks that run together are never the same one, so they can be rewritten whole. Quads may be. */
void store_plane(Ir *ir, Patches patches, int32_t plane, Value word, Value mask)
{
    Value tile = ir_argument(ir, PIXEL_TILE);
    if (patches.are_blocks)
        ir_store_block(ir, tile, PATCH_FIELD(ir, patches, offset), plane,
                       ir_select(ir, mask, word, load_plane(ir, patches, plane)));
    else
        ir_store_row(ir, tile, patches.entries, OFFSET_WORD, plane, word, mask);
}

void report_lanes(Ir *ir, unsigned sample, Value condition)
{
    Value bits = ir_stream(ir, ir_argument(ir, PIXEL_BITS), sizeof(LaneBits) / 16);
    ir_store_bits(ir, bits, (int32_t)offsetof(LaneBits, by_sample[sample]), condition);
}
