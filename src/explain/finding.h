/* The mistakes that can be named, causes before their consequences.
 *
 * A finding's number is its id in KHR_debug, by which programs filter it, so it never changes: a new finding takes the
 * next one, wherever its row goes. A test checks that docs/explain.md has the same table. */
#pragma once

#include "glsl/journal.h"

/* clang-format off */
#define FINDINGS(X) \
    X(1,  SHADER_FAILED,       "shader-failed",       CERTAIN) \
    X(2,  GL_ERROR,            "gl-error",            CERTAIN) \
    X(3,  UNKNOWN_UNIFORM,     "unknown-uniform",     CERTAIN) \
    X(4,  UNIFORM_NEVER_SET,   "uniform-never-set",   CERTAIN) \
    X(5,  ATTRIBUTE_DISABLED,  "attribute-disabled",  CERTAIN) \
    X(6,  ATTRIBUTE_TYPE,      "attribute-type",      CERTAIN) \
    X(7,  ONE_BASED_INDICES,   "one-based-indices",   LIKELY_ONLY) \
    X(8,  WRONG_STRIDE,        "wrong-stride",        LIKELY_ONLY) \
    X(9,  DOUBLES_AS_FLOATS,   "doubles-as-floats",   LIKELY_ONLY) \
    X(10, READ_PAST_BUFFER,    "read-past-buffer",    CERTAIN) \
    X(11, UNINITIALIZED_READ,  "uninitialized-read",  CERTAIN) \
    X(12, ZERO_MATRIX,         "zero-matrix",         CERTAIN) \
    X(13, TRANSPOSED_MATRIX,   "transposed-matrix",   LIKELY_ONLY) \
    X(14, WRONG_MATRIX_ORDER,  "wrong-matrix-order",  LIKELY_ONLY) \
    X(15, DEGREES_AS_RADIANS,  "degrees-as-radians",  LIKELY_ONLY) \
    X(16, INTEGER_ASPECT,      "integer-aspect",      LIKELY_ONLY) \
    X(17, NEAR_PLANE_ZERO,     "near-plane-zero",     LIKELY_ONLY) \
    X(18, EMPTY_VIEWPORT,      "empty-viewport",      CERTAIN) \
    X(19, NAN_POSITION,        "nan-position",        CERTAIN) \
    X(20, ZERO_W,              "zero-w",              CERTAIN) \
    X(21, BEHIND_CAMERA,       "behind-camera",       CERTAIN) \
    X(22, OUTSIDE_FRUSTUM,     "outside-frustum",     CERTAIN) \
    X(23, ZERO_AREA,           "zero-area",           CERTAIN) \
    X(24, ALL_CULLED,          "all-culled",          CERTAIN) \
    X(25, INSIDE_OUT,          "inside-out",          LIKELY_ONLY) \
    X(26, SAMPLER_NOT_A_UNIT,  "sampler-not-a-unit",  LIKELY_ONLY) \
    X(27, INCOMPLETE_TEXTURE,  "incomplete-texture",  CERTAIN) \
    X(28, ROW_ALIGNMENT,       "row-alignment",       LIKELY_ONLY) \
    X(29, FEEDBACK_LOOP,       "feedback-loop",       CERTAIN) \
    X(30, NAN_COLOR,           "nan-color",           CERTAIN) \
    X(31, ALL_DISCARDED,       "all-discarded",       CERTAIN) \
    X(38, STENCIL_REJECTS_ALL, "stencil-rejects-all", CERTAIN) \
    X(39, DEPTH_REJECTS_ALL,   "depth-rejects-all",   CERTAIN) \
    X(32, DEPTH_NOT_CLEARED,   "depth-not-cleared",   CERTAIN) \
    X(33, NO_DEPTH_BUFFER,     "no-depth-buffer",     CERTAIN) \
    X(34, COLOR_MASKED,        "color-masked",        CERTAIN) \
    X(35, ZERO_ALPHA,          "zero-alpha",          CERTAIN) \
    X(37, SAME_AS_BACKGROUND,  "same-as-background",  CERTAIN) \
    X(36, CLEARED_AFTER_DRAW,  "cleared-after-draw",  CERTAIN)
/* clang-format on */

#define FINDING_AS_ENUM(number, name, ...) FINDING_##name,
typedef enum FindingId { FINDINGS(FINDING_AS_ENUM) FINDING_COUNT } FindingId;
_Static_assert(FINDING_COUNT <= 64, "sets of findings are the bits of a uint64_t");

/* Healthy programs do many of these things on purpose, so some findings wait for the end of the frame. */
typedef enum Condition {
    ALWAYS,
    IF_BLANK,
    IF_BLANK_AND_UNEXPLAINED,
    IF_BLANK_AND_SHOWN, /* `subject` is the image that it is about */
    UNLESS_SEEN_OUTSIDE /* `subject` is a mesh, which another draw may show the right way out */
} Condition;

typedef struct Finding {
    FindingId id;
    Condition condition;
    const char *message, *fix;
    const GlslNote *place; /* or NULL */
    uint64_t subject;
} Finding;
