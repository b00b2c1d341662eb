/* The limits of the API that the layers below do not already set. */
#pragma once

#include "render/render.h"

enum {
    MAX_VERTEX_ATTRIBS = 16, /* the generic ones among MAX_ATTRIBUTES */
    MAX_UNIFORM_BUFFER_BINDINGS = 72,
    UNIFORM_BUFFER_ALIGNMENT = 16,
    MAX_VIEWPORT_SIZE = MAX_IMAGE_SIZE,
    MAX_LABEL_LENGTH = 256,
    MAX_DEBUG_MESSAGE_LENGTH = 4096,
    MAX_DEBUG_LOGGED_MESSAGES = 64,
    MAX_DEBUG_GROUP_DEPTH = 64,
};
