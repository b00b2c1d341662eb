/* Versions and extensions, as one set of bits, and the limits that keep every pass short and shallow.
 *
 * A shader has a set of features. Each keyword, type and built-in names the features that offer it, and is there if
 * the two sets meet. */
#pragma once

#include "base/util.h"

typedef uint32_t Features;

enum {
    DESKTOP = 1 << 0, /* each desktop version also has the bits of those before it */
    V120 = 1 << 1,
    V130 = 1 << 2,
    V140 = 1 << 3,
    V150 = 1 << 4,
    V330 = 1 << 5,
    ES100 = 1 << 6,
    ES300 = 1 << 7,
    LEGACY = 1 << 8,       /* fixed function's built-ins */
    UNVERSIONED = 1 << 9,  /* a desktop shader without #version, which may have been written for WebGL */
    WEBGL_STYLE = 1 << 10, /* such a shader, from its first precision statement on */

    ARB_COMPATIBILITY = 1 << 11,
    ARB_DRAW_INSTANCED = 1 << 12,
    ARB_EXPLICIT_LOCATION = 1 << 13,
    ARB_COORD_CONVENTIONS = 1 << 14,
    ARB_BIT_ENCODING = 1 << 15,
    ARB_TEXTURE_LOD = 1 << 16,
    ARB_MULTISAMPLE = 1 << 17,
    ARB_RECTANGLE = 1 << 18,
    ARB_UNIFORM_BLOCKS = 1 << 19,
    EXT_TEXTURE_ARRAY = 1 << 20,
    EXT_FRAG_DEPTH = 1 << 21,
    EXT_TEXTURE_LOD = 1 << 22,
    EXT_SHADOW_SAMPLERS = 1 << 23,
    OES_DERIVATIVES = 1 << 24,
    OES_TEXTURE_3D = 1 << 25,
    EXT_DEBUG_PRINTF = 1 << 26,

    ES = ES100 | ES300,
    EVERYWHERE = DESKTOP | ES,
    BEFORE_ES300 = DESKTOP | ES100,
    SINCE_120 = V120 | ES300,
    SINCE_130 = V130 | ES300,
    SINCE_140 = V140 | ES300,
    SINCE_150 = V150 | ES300,
    COMPATIBLE = LEGACY | ARB_COMPATIBILITY,
    HAS_PRECISION = V130 | ES | UNVERSIONED,
    HAS_BLOCKS = SINCE_140 | ARB_UNIFORM_BLOCKS,
    HAS_LOCATIONS = V330 | ES300 | ARB_EXPLICIT_LOCATION,
};

enum {
    MAX_NESTING = 160,             /* of expressions, statements, structures and macro calls */
    MAX_INLINED_NESTING = 400,     /* the same, once functions are inlined */
    MAX_EXPANDED_TOKENS = 1 << 21, /* that macros make, in one shader */
    MAX_TYPE_WORDS = 1 << 22,      /* scalars in one array or structure */
    MAX_INTERFACE_WORDS = 1 << 18, /* that a stage declares as inputs and outputs, used or not */
    MAX_MEMBERS = 4096,            /* of a structure or block; also parameters, and overloads of one name */
    MAX_INLINED_WORK = 1 << 23,    /* steps of lowering one stage, once functions are inlined */
    MAX_OPERATIONS = 1 << 21,      /* that come of that work: half of what a routine may have */
    LOOKUP_OPERATIONS = 256,       /* what a texture lookup counts as, since its code is written at draw time */
    MAX_NAME_LENGTH = 1024,        /* in ES 3.00 */
    MAX_LOG_MESSAGES = 32,
};
