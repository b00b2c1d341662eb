/* A worker's tile, and the steps of drawing into it:
 *
 *     tile.c          replaying segments; what is shaded when
 *     patches.simd.c  from triangles to blocks, and from blocks to quads
 *     coarse.simd.c   dropping hidden triangles
 *     planes.simd.c   moving pixels between images and planes */
#pragma once

#include "base/simd.h"
#include "render/scene.h"

enum {
    BLOCKS_PER_TILE = TILE_BLOCKS * TILE_BLOCKS,
    BLOCK_CAPACITY = 4096,
    COVER_BATCH = 384, /* blocks that are listed before they are covered, so that the list stays in cache */
    QUAD_CAPACITY = 512,
    LIST_SLACK = 2 * IR_MAX_LANES / 4, /* lists are written several entries ahead, and padded */
    RUN_CAPACITY = 256,
    LARGE_TRIANGLE = 12, /* blocks in one tile */
    CELLS_ACROSS = 4,    /* for coarse depth */
};

typedef struct CoarseDepth {
    bool is_valid;
    uint32_t blocks_since; /* that have written depth since the bounds were found */
    uint32_t failures;     /* how many times in a row they hid nothing */
    float farthest[CELLS_ACROSS * CELLS_ACROSS];
} CoarseDepth;

typedef struct Tile {
    Renderer *renderer;
    uint8_t *memory; /* records, then planes */
    size_t memory_size;
    Rect rect;
    uint32_t layer;
    uint16_t loaded, changed; /* a bit for each attachment */
    uint64_t sample_bits;     /* those of LaneBits that routines write */
    bool failed;              /* a routine did */

    CoarseDepth coarse;

    /* Triangles that wait for set-up. */
    const PixelState *state;
    uint32_t triangle_count, record_end;
    /* Blocks that have passed their tests and wait to be shaded, in runs of one state. */
    uint32_t block_count, run_count;
    uint32_t quad_count;
    uint64_t first_group; /* the number of the quads' first group of lanes, among all that this tile has run */

    Setups *setups; /* 64-byte aligned, as are the quads */
    Patch *quads;
    Triangle triangles[SETUP_CAPACITY];
    struct Run {
        const PixelState *state;
        uint32_t end;
    } runs[RUN_CAPACITY];
    struct Overlap {
        uint64_t group, samples; /* the last group of lanes that has part of a block, and which part */
    } overlaps[BLOCKS_PER_TILE];
    LaneBits bits[COVER_BATCH + BLOCKS_PER_TILE];
    uint64_t passed[BLOCK_CAPACITY + LIST_SLACK];
    Patch whole_blocks[1 + BLOCKS_PER_TILE + LIST_SLACK];
    Patch blocks[BLOCK_CAPACITY + LIST_SLACK];
} Tile;

/* Marks as empty set-up triangles that are sure to fail the depth test. Those before `first` are done with. */
typedef void DropHidden(Tile *tile, uint32_t first);
SIMD_DECLARE(DropHidden, drop_hidden);

/* Lists after the waiting blocks those that triangles from `*next` on may cover, until there are COVER_BATCH or the
 * triangles end. Returns how many. `first_record` is that of triangle 0. Where the plan has a routine for it, a
 * triangle that fills the tile is listed alone. */
typedef uint32_t ListBlocks(Tile *tile, uint32_t *next, uint32_t first_record, bool *fills_tile);
SIMD_DECLARE(ListBlocks, list_blocks);

/* Adds to the waiting blocks those of the `count` listed that have any of `bits`. Returns the number of bits. */
typedef uint32_t KeepBlocks(Tile *tile, uint32_t count);
SIMD_DECLARE(KeepBlocks, keep_blocks);

/* Leaves each sample only to the last waiting block that has it. Returns how many samples there are. */
typedef uint32_t HideOverdrawn(Tile *tile);
SIMD_DECLARE(HideOverdrawn, hide_overdrawn);

/* Appends the quads of blocks from `first` until `end`, a full list or, if asked, a large triangle, and returns where
 * it stopped. If `group_size` is not 0, quads that overlap are kept out of the same group of that many. */
typedef uint32_t ListQuads(Tile *tile, uint32_t first, uint32_t end, uint32_t group_size, bool stops_at_large);
SIMD_DECLARE(ListQuads, list_quads);

static inline bool starts_large_triangle(const Tile *tile, uint32_t first, uint32_t end)
{
    return first + LARGE_TRIANGLE < end && tile->blocks[first].record == tile->blocks[first + LARGE_TRIANGLE].record;
}

/* Takes the blocks of the triangle at `first`. Those that need all four quads go to `whole_blocks`, after its
 * heading; the others are moved to the front. */
typedef struct Sorted {
    uint32_t whole_count, partial_end, end;
} Sorted;
typedef Sorted SortBlocks(Tile *tile, uint32_t first, uint32_t end);
SIMD_DECLARE(SortBlocks, sort_blocks);

static inline void pad_quads(Tile *tile, uint32_t group_size)
{
    for (; tile->quad_count & (group_size - 1); tile->quad_count++) {
        tile->quads[tile->quad_count] = tile->quads[tile->quad_count - 1];
        tile->quads[tile->quad_count].coverage = 0;
    }
}

typedef void MovePlanes(Tile *tile, const Attachment *attachment, bool to_image);
SIMD_DECLARE(MovePlanes, move_planes);

/* Sets the bits of `mask` in each word, within an area that is relative to the tile. */
typedef void FillPlanes(Tile *tile, const Attachment *attachment, Rect area, const uint32_t texel[4],
                        const uint32_t *mask);
SIMD_DECLARE(FillPlanes, fill_planes);
