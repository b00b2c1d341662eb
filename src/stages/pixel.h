/* The routines that work on a tile: coverage with early tests, and fragments.
 *
 * A tile is a set of *planes*, each with a word for every pixel: one for each sample of each word of each
 * attachment. A plane is 4x4 blocks in rows, a block is four quads, and a quad is four pixels. */
#pragma once

#include "stages/state.h"
#include "stages/triangle.h"

enum {
    BLOCK_BYTES = 64,
    TILE_BLOCKS = TILE_SIZE / 4, /* each way */
    /* Idle lanes work on a block in the padding, which also keeps the planes out of each other's cache sets. */
    IDLE_BLOCK = TILE_SIZE * TILE_SIZE * 4,
    PLANE_BYTES = IDLE_BLOCK + 5 * BLOCK_BYTES,
    RECORD_BYTES = 384 << 10, /* a tile's memory starts with its triangles' records */
    /* The first planes, each followed by those of its other samples. Colour words come after them. */
    PLANE_DEPTH = 0,
    PLANE_STENCIL,
    PLANE_COLOR,
};

static inline int32_t plane_offset(unsigned plane, unsigned samples, unsigned sample)
{
    return RECORD_BYTES + (int32_t)(plane * samples + sample) * PLANE_BYTES;
}

/* A block that a triangle may cover, or a quad or block to shade. */
typedef struct Patch {
    union {
        uint32_t record;        /* the triangle's, as an offset */
        uint32_t more_coverage; /* of a block to shade: for the last two samples */
    };
    uint32_t offset;   /* within a plane */
    uint32_t position; /* the lower left pixel: x in the low half and y in the high */
    union {
        uint32_t setup;    /* of a block: the triangle's byte offset in the arrays of Setups */
        uint32_t coverage; /* to shade: bit coverage_shift(sample) + lane for a quad; 16 bits a sample for a block */
    };
} Patch;

static inline unsigned coverage_shift(unsigned sample)
{
    return sample % 2 * 16 + sample / 2 * 4;
}

/* What a routine says about 16 lanes: a bit for each, by sample. */
typedef struct LaneBits {
    union {
        uint16_t by_sample[MAX_SAMPLES];
        uint64_t all;
    };
    uint64_t unused; /* a stream moves by whole bytes for each item */
} LaneBits;

typedef struct PixelConstants {
    FragmentConstants fixed;
    float least_depth, most_depth;
    uint32_t first_pixel, last_pixel; /* of the area that may be drawn, packed like a position */
    float height;
    uint32_t line_pattern;
    float line_factor;
} PixelConstants;

enum { PIXEL_PATCHES, PIXEL_TILE, PIXEL_CONSTANTS, PIXEL_BITS, COVER_SETUPS };

/* The depth and stencil tests, with whatever cannot matter set to 0. */
typedef struct TestKey {
    DepthStencilState state;
    Format depth_format;
    bool clamps_depth;
    uint8_t samples;
    bool spreads_samples;
} TestKey;

bool tests_write_stencil(const DepthStencilState *state);

/* The pixels that a routine is working on. */
typedef struct Patches {
    bool are_blocks;
    Value entries; /* a pointer to the current blocks' entries, or the words of the current quads' */
} Patches;

Patches current_patches(Ir *ir, bool are_blocks);
#define PATCH_FIELD(ir, patches, field) patch_word(ir, patches, offsetof(Patch, field) / 4)
Value patch_word(Ir *ir, Patches patches, unsigned word);
/* Each lane's pixel, packed like a position, and a position's halves. */
Value patch_position(Ir *ir, Patches patches);
void split_position(Ir *ir, Value position, Value pixel[2]);
Value load_plane(Ir *ir, Patches patches, int32_t plane);
void store_plane(Ir *ir, Patches patches, int32_t plane, Value word, Value mask);
void report_lanes(Ir *ir, unsigned sample, Value condition); /* in the current LaneBits */

/* The depth at a sample, from a triangle's plane and the pixel's place relative to its first vertex. */
Value sample_depth(Ir *ir, const TestKey *key, const Value plane[3], const Value relative[2], unsigned sample);
Value clamp_depth(Ir *ir, const TestKey *key, Value depth);
/* Tests and updates one sample of each pixel, and returns those that passed. */
Value test_sample(Ir *ir, const TestKey *key, Patches patches, Value back, unsigned sample, Value depth, Value covered);

typedef struct CoverKey {
    TestKey tests;
    bool ragged; /* the area that may be drawn cuts through blocks */
    bool kills_samples;
    bool fills_tile; /* for triangles that have no edge in it */
} CoverKey;

/* It runs 16 lanes, a block at a time. */
void write_cover_routine(Ir *ir, const void *key);

/* Four hot words that say how much of a pixel a disc or a smooth line covers. The first two are the pixel's place
 * relative to the figure's middle, and the others how far its coverage reaches each way. A disc has no second reach. */
enum { OUTLINE_ALONG, OUTLINE_ACROSS, OUTLINE_REACH_ALONG, OUTLINE_REACH_ACROSS, OUTLINE_WORDS };

typedef struct FragmentKey {
    TestKey tests; /* those that wait for the shader */
    RecordLayout record;
    uint8_t point_coordinate_word, stipple_word, outline_word, primitive_id_word; /* each 1 + its hot word, or 0 */
    bool polygon_stipple, clamp_colors, alpha_to_coverage, alpha_to_one, alpha_test;
    uint8_t alpha_compare;
    bool runs_long;    /* see RoutineOptions */
    bool by_blocks;    /* see write_fragment_routine */
    bool reports_bits; /* the samples that passed; then it must run 16 lanes */
    struct ColorKey {
        Format format; /* none if nothing is written */
        BlendState blend;
        uint8_t plane;
    } color[MAX_COLOR_TARGETS];
    SamplerKey samplers[MAX_STAGE_SAMPLERS];
} FragmentKey;

/* Items are pixels. A Patch is a quad of any triangle; or, `by_blocks`, a block of the one triangle whose record
 * the Patch before the first names, which makes large triangles much cheaper. The variant's shader may be NULL. */
void write_fragment_routine(Ir *ir, const void *variant);
