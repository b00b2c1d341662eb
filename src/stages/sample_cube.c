/* Cube maps (GL 3.3, section 3.8.10): choosing a face, and filtering across its edges.
 *
 * Invariant: a seamless cube has six square faces (sampler_describe checks), so a neighbour's texel exists. */
#include "stages/sampling.h"

#include <stdlib.h>

/* Choosing a face */

typedef struct FaceChoice {
    Value on_x, on_y; /* conditions; `on_x` wins, and with neither it is z */
    Value sign;       /* the sign bit of the major axis */
} FaceChoice;

static Value pick(Ir *ir, const FaceChoice *choice, Value x, Value y, Value z)
{
    return ir_select(ir, choice->on_x, x, ir_select(ir, choice->on_y, y, z));
}

/* A vector in the face's frame: s, t, and the way out of the cube. */
static void to_face_frame(Ir *ir, const FaceChoice *choice, const Value vector[3], Value frame[3])
{
    Value flipped[3];
    for (unsigned axis = 0; axis < 3; axis++)
        flipped[axis] = ir_xor(ir, vector[axis], choice->sign);
    Value down = ir_fneg(ir, vector[1]);
    frame[0] = pick(ir, choice, ir_fneg(ir, flipped[2]), vector[0], flipped[0]);
    frame[1] = pick(ir, choice, down, flipped[2], down);
    frame[2] = pick(ir, choice, flipped[0], flipped[1], flipped[2]);
}

void project_onto_cube(Lookup *lookup, Gradients *gradients)
{
    Ir *ir = lookup->ir;
    const Value *direction = lookup->request->operands.coordinate;
    Value size[3], frame[3], half = ir_float(ir, 0.5F);
    for (unsigned axis = 0; axis < 3; axis++)
        size[axis] = ir_fabs(ir, direction[axis]);
    FaceChoice choice = {.on_x = ir_flt(ir, ir_fmax(ir, size[1], size[2]), size[0])};
    choice.on_y = ir_flt(ir, size[2], size[1]);
    Value negative = ir_flt(ir, pick(ir, &choice, direction[0], direction[1], direction[2]), ir_float(ir, 0));
    choice.sign = ir_shl(ir, negative, ir_int(ir, 31));
    lookup->layer = ir_isub(ir, pick(ir, &choice, ir_int(ir, 0), ir_int(ir, 2), ir_int(ir, 4)), negative);

    to_face_frame(ir, &choice, direction, frame);
    Value reciprocal = ir_fdiv(ir, ir_float(ir, 1), frame[2]), slope[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        slope[axis] = ir_fmul(ir, frame[axis], reciprocal);
        lookup->coordinate[axis] = ir_ffma(ir, slope[axis], half, half);
        if (lookup->key->seamless)
            lookup->wrap[axis] = WRAP_CLAMP_TO_EDGE;
    }
    for (unsigned way = 0; gradients && way < 2; way++) {
        Value *gradient = gradients->along[way], scale = ir_fmul(ir, reciprocal, half);
        to_face_frame(ir, &choice, gradient, frame);
        for (unsigned axis = 0; axis < 2; axis++)
            gradient[axis] = ir_fmul(ir, ir_ffnma(ir, slope[axis], frame[2], frame[axis]), scale);
    }
}

/* Crossing an edge */

enum { X = 1, Y, Z, FACES = 6 };

/* The directions of each face's s, t and outside (table 3.17). */
static const int face_frames[FACES][3] = {{-Z, -Y, X}, {Z, -Y, -X}, {X, Z, Y}, {X, -Z, -Y}, {X, -Y, Z}, {-X, -Y, -Z}};

/* For one edge of every face, a nibble each. */
typedef struct Crossings {
    uint32_t faces; /* the face beyond */
    uint32_t turns; /* how it is entered */
} Crossings;

enum { ENTERS_ALONG_T = 1, ENTERS_AT_LAST = 2, RUNS_BACKWARD = 4 };

static Crossings crossings_of_edge(unsigned axis, bool at_last)
{
    Crossings crossings = {0};
    for (unsigned face = 0; face < FACES; face++) {
        const int *frame = face_frames[face];
        int heading = at_last ? frame[axis] : -frame[axis];
        uint32_t beyond = 2 * (uint32_t)(abs(heading) - X) + (heading < 0);
        const int *next = face_frames[beyond];
        bool along_t = abs(next[1]) == abs(frame[2]);
        uint32_t turn = (along_t ? ENTERS_ALONG_T : 0) | (next[along_t] == frame[2] ? ENTERS_AT_LAST : 0) |
                        (next[!along_t] != frame[!axis] ? RUNS_BACKWARD : 0);
        crossings.faces |= beyond << 4 * face;
        crossings.turns |= turn << 4 * face;
    }
    return crossings;
}

typedef struct CubeTexel {
    Value index[3]; /* x, y and the face */
} CubeTexel;

static Value has_flag(Ir *ir, Value flags, uint32_t flag)
{
    return ir_ieq(ir, ir_and(ir, flags, ir_int(ir, flag)), ir_int(ir, flag));
}

/* Where `leaves`, the texel beside `from` on the face beyond an edge; elsewhere `otherwise`. */
static CubeTexel cross_edge(Ir *ir, CubeTexel from, unsigned axis, Value at_last, Value last, Value leaves,
                            CubeTexel otherwise)
{
    Crossings low = crossings_of_edge(axis, false), high = crossings_of_edge(axis, true);
    Value shift = ir_shl(ir, from.index[2], ir_int(ir, 2)), along = from.index[!axis];
    Value faces = ir_shr(ir, ir_select(ir, at_last, ir_int(ir, high.faces), ir_int(ir, low.faces)), shift);
    Value turn = ir_shr(ir, ir_select(ir, at_last, ir_int(ir, high.turns), ir_int(ir, low.turns)), shift);
    Value along_t = has_flag(ir, turn, ENTERS_ALONG_T), edge = ir_and(ir, has_flag(ir, turn, ENTERS_AT_LAST), last);
    Value backward = has_flag(ir, turn, RUNS_BACKWARD);
    along = ir_select(ir, backward, ir_isub(ir, last, along), along);
    CubeTexel texel;
    texel.index[0] = ir_select(ir, leaves, ir_select(ir, along_t, along, edge), otherwise.index[0]);
    texel.index[1] = ir_select(ir, leaves, ir_select(ir, along_t, edge, along), otherwise.index[1]);
    texel.index[2] = ir_select(ir, leaves, ir_and(ir, faces, ir_int(ir, 7)), otherwise.index[2]);
    return texel;
}

/* Two taps on an axis, turned around if need be so that the first is on the face. */
typedef struct Span {
    Value index[2]; /* clamped to the face */
    Value leaves, at_last;
    Weight weight;
} Span;

static Span find_span(const Lookup *lookup, const Level *level, unsigned axis)
{
    Ir *ir = lookup->ir;
    Value position = unwrapped_position(lookup, level, axis), last = level->last[axis];
    Span span = {.at_last = ir_igt(ir, position, ir_int(ir, UINT32_MAX))};
    Value first = ir_sar(ir, position, ir_int(ir, FRACTION_BITS));
    span.leaves = ir_ult(ir, ir_shl(ir, last, ir_int(ir, FRACTION_BITS)), position);
    span.index[0] = ir_iclamp(ir, first, ir_int(ir, 0), last);
    span.index[1] = ir_imin(ir, ir_iadd(ir, first, ir_int(ir, 1)), last);
    span.weight = weight_at(lookup, ir_iabs(ir, position));
    return span;
}

static Color filter_near_edges(const Lookup *lookup, const Level *level, const Span spans[2])
{
    Ir *ir = lookup->ir;
    Color colors[2][2];
    for (unsigned y = 0; y < 2; y++) {
        for (unsigned x = 0; x < 2; x++) {
            CubeTexel inside = {{spans[0].index[x], spans[1].index[y], lookup->layer}}, texel = inside;
            for (unsigned axis = 0; axis < 2; axis++)
                if (axis ? y : x)
                    texel =
                        cross_edge(ir, inside, axis, spans[axis].at_last, level->last[0], spans[axis].leaves, texel);
            colors[y][x] = read_texel(lookup, texel_address(lookup, level, texel.index));
        }
    }
    /* Only three texels meet at a corner. Their mean stands in for the fourth. */
    Value corner = ir_and(ir, spans[0].leaves, spans[1].leaves);
    Color sides = mix_colors(lookup, colors[0][1], colors[1][0], weight_at(lookup, ir_int(ir, FRACTION_ONE / 2)));
    Color mean = mix_colors(lookup, sides, colors[0][0], weight_at(lookup, ir_int(ir, FRACTION_ONE / 3)));
    for (unsigned part = 0; part < 4 && mean.part[part]; part++)
        colors[1][1].part[part] = ir_select(ir, corner, mean.part[part], colors[1][1].part[part]);

    Color lower = mix_colors(lookup, colors[0][0], colors[0][1], spans[0].weight);
    return mix_colors(lookup, lower, mix_colors(lookup, colors[1][0], colors[1][1], spans[0].weight), spans[1].weight);
}

/* For lanes whose taps are all on their face, the two ways mix the same texels in the same order. */
Color filter_across_faces(const Lookup *lookup, const Level *level)
{
    Ir *ir = lookup->ir;
    Span spans[2];
    for (unsigned axis = 0; axis < 2; axis++)
        spans[axis] = find_span(lookup, level, axis);
    ColorVariable result = color_variable(lookup, (Color){0});
    ir_if(ir, ir_any(ir, ir_or(ir, spans[0].leaves, spans[1].leaves)));
    color_set(ir, &result, filter_near_edges(lookup, level, spans));
    ir_else(ir);
    Footprint footprint = find_footprint(lookup, level);
    color_set(ir, &result, filter_footprint(lookup, &footprint));
    ir_end_if(ir);
    return color_get(ir, &result);
}
