/* The one depth formula, and the stencil and depth tests (OpenGL 3.3, sections 4.1.4 and 4.1.5), for whole blocks
 * before shading and for quads after it. */
#include "stages/pixel.h"
#include "stages/texel.h"

bool tests_write_stencil(const DepthStencilState *state)
{
    unsigned operations = 0;
    for (int face = 0; face < 2; face++)
        operations |= state->stencil[face].on_fail | state->stencil[face].on_depth_fail | state->stencil[face].on_pass;
    return state->stencil_test && operations;
}

Value sample_depth(Ir *ir, const TestKey *key, const Value plane[3], const Value relative[2], unsigned sample)
{
    Value depth = plane[0];
    for (unsigned axis = 0; axis < 2; axis++) {
        float offset =
            key->spreads_samples && sample < MAX_SAMPLES ? (float)sample_offset(sample, axis) / SUBPIXELS : 0;
        depth = ir_ffma(ir, ir_fadd(ir, relative[axis], ir_float(ir, offset)), plane[1 + axis], depth);
    }
    return depth;
}

Value clamp_depth(Ir *ir, const TestKey *key, Value depth)
{
    if (!key->clamps_depth)
        return depth;
    Value constants = ir_argument(ir, PIXEL_CONSTANTS);
    return ir_fclamp(ir, depth, LOAD_FIELD(ir, constants, PixelConstants, least_depth),
                     LOAD_FIELD(ir, constants, PixelConstants, most_depth));
}

/* As it is stored. Floats from 0 to 1 compare like integers. */
static Value depth_word(Ir *ir, const TestKey *key, Value depth)
{
    depth = clamp_depth(ir, key, depth);
    if (key->depth_format.encoding == ENCODING_FLOAT)
        return ir_saturate(ir, depth);
    Value words[MAX_TEXEL_WORDS];
    texel_pack(ir, &key->depth_format, (Value[4]){depth, depth, depth, depth}, words);
    return words[0];
}

static Value stencil_operation(Ir *ir, StencilOp operation, Value old, Value reference)
{
    Value one = ir_int(ir, 1);
    switch (operation) {
    case STENCIL_ZERO: return ir_int(ir, 0);
    case STENCIL_REPLACE: return reference;
    case STENCIL_INCREMENT: return ir_addsat8(ir, old, one);
    case STENCIL_DECREMENT: return ir_subsat8(ir, old, one);
    case STENCIL_INVERT: return ir_not(ir, old);
    case STENCIL_INCREMENT_WRAP: return ir_iadd(ir, old, one);
    case STENCIL_DECREMENT_WRAP: return ir_isub(ir, old, one);
    default: return old;
    }
}

static Value by_face(Ir *ir, Value back, size_t field)
{
    Value constants = ir_argument(ir, PIXEL_CONSTANTS);
    int32_t offset = (int32_t)(offsetof(PixelConstants, fixed) + field);
    return ir_select(ir, back, ir_load(ir, constants, offset + 4), ir_load(ir, constants, offset));
}

static Value test_stencil(Ir *ir, const TestKey *key, Patches patches, Value back, int32_t plane, Value covered,
                          Value depth_passes)
{
    Value old = load_plane(ir, patches, plane), passes[2], updated[2];
    Value reference = by_face(ir, back, offsetof(FragmentConstants, stencil_reference));
    Value read_mask = by_face(ir, back, offsetof(FragmentConstants, stencil_read_mask));
    for (int i = 0; i < 2; i++) {
        const StencilFace *face = &key->state.stencil[i];
        passes[i] = compare_integers(ir, face->compare, ir_and(ir, reference, read_mask), ir_and(ir, old, read_mask));
        Value if_passed = ir_select(ir, depth_passes, stencil_operation(ir, face->on_pass, old, reference),
                                    stencil_operation(ir, face->on_depth_fail, old, reference));
        updated[i] = ir_select(ir, passes[i], if_passed, stencil_operation(ir, face->on_fail, old, reference));
    }
    if (tests_write_stencil(&key->state)) {
        Value change = ir_xor(ir, old, ir_select(ir, back, updated[FACE_BACK], updated[FACE_FRONT]));
        Value write_mask = by_face(ir, back, offsetof(FragmentConstants, stencil_write_mask));
        store_plane(ir, patches, plane, ir_xor(ir, old, ir_and(ir, change, write_mask)), covered);
    }
    return ir_select(ir, back, passes[FACE_BACK], passes[FACE_FRONT]);
}

Value test_sample(Ir *ir, const TestKey *key, Patches patches, Value back, unsigned sample, Value depth, Value covered)
{
    int32_t depth_plane = plane_offset(PLANE_DEPTH, key->samples, sample);
    Value word = 0, passes = ir_bool(ir, true);
    if (key->state.depth_test) {
        word = depth_word(ir, key, depth);
        passes = compare_integers(ir, key->state.depth_compare, word, load_plane(ir, patches, depth_plane));
    }
    if (key->state.stencil_test) {
        int32_t plane = plane_offset(PLANE_STENCIL, key->samples, sample);
        passes = ir_and(ir, passes, test_stencil(ir, key, patches, back, plane, covered, passes));
    }
    passes = ir_and(ir, passes, covered);
    if (key->state.depth_test && key->state.depth_write)
        store_plane(ir, patches, depth_plane, word, passes);
    return passes;
}
