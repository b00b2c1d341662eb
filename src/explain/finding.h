/* The mistakes that can be named, causes before their consequences. docs/explain.md has the same table. */
#pragma once

#include "glsl/journal.h"

/* clang-format off */
#define FINDINGS(X) \
    X(SHADER_FAILED,      "shader-failed",      CERTAIN) \
    X(GL_ERROR,           "gl-error",           CERTAIN) \
    X(UNKNOWN_UNIFORM,    "unknown-uniform",    CERTAIN) \
    X(UNIFORM_NEVER_SET,  "uniform-never-set",  CERTAIN) \
    X(ATTRIBUTE_DISABLED, "attribute-disabled", CERTAIN) \
    X(ATTRIBUTE_TYPE,     "attribute-type",     CERTAIN) \
    X(ONE_BASED_INDICES,  "one-based-indices",  LIKELY_ONLY) \
    X(WRONG_STRIDE,       "wrong-stride",       LIKELY_ONLY) \
    X(DOUBLES_AS_FLOATS,  "doubles-as-floats",  LIKELY_ONLY) \
    X(READ_PAST_BUFFER,   "read-past-buffer",   CERTAIN) \
    X(UNINITIALIZED_READ, "uninitialized-read", CERTAIN) \
    X(ZERO_MATRIX,        "zero-matrix",        CERTAIN) \
    X(TRANSPOSED_MATRIX,  "transposed-matrix",  LIKELY_ONLY) \
    X(WRONG_MATRIX_ORDER, "wrong-matrix-order", LIKELY_ONLY) \
    X(DEGREES_AS_RADIANS, "degrees-as-radians", LIKELY_ONLY) \
    X(INTEGER_ASPECT,     "integer-aspect",     LIKELY_ONLY) \
    X(NEAR_PLANE_ZERO,    "near-plane-zero",    LIKELY_ONLY) \
    X(EMPTY_VIEWPORT,     "empty-viewport",     CERTAIN) \
    X(NAN_POSITION,       "nan-position",       CERTAIN) \
    X(ZERO_W,             "zero-w",             CERTAIN) \
    X(BEHIND_CAMERA,      "behind-camera",      CERTAIN) \
    X(OUTSIDE_FRUSTUM,    "outside-frustum",    CERTAIN) \
    X(ZERO_AREA,          "zero-area",          CERTAIN) \
    X(ALL_CULLED,         "all-culled",         CERTAIN) \
    X(INSIDE_OUT,         "inside-out",         LIKELY_ONLY) \
    X(SAMPLER_NOT_A_UNIT, "sampler-not-a-unit", LIKELY_ONLY) \
    X(INCOMPLETE_TEXTURE, "incomplete-texture", CERTAIN) \
    X(ROW_ALIGNMENT,      "row-alignment",      LIKELY_ONLY) \
    X(FEEDBACK_LOOP,      "feedback-loop",      CERTAIN) \
    X(NAN_COLOR,          "nan-color",          CERTAIN) \
    X(ALL_DISCARDED,      "all-discarded",      CERTAIN) \
    X(DEPTH_NOT_CLEARED,  "depth-not-cleared",  CERTAIN) \
    X(NO_DEPTH_BUFFER,    "no-depth-buffer",    CERTAIN) \
    X(COLOR_MASKED,       "color-masked",       CERTAIN) \
    X(ZERO_ALPHA,         "zero-alpha",         CERTAIN) \
    X(CLEARED_AFTER_DRAW, "cleared-after-draw", CERTAIN)
/* clang-format on */

#define FINDING_AS_ENUM(name, ...) FINDING_##name,
typedef enum FindingId { FINDINGS(FINDING_AS_ENUM) FINDING_COUNT } FindingId;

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
