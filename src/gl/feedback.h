/* Transform feedback, and its objects. Desktop GL 3.3 has only the unnamed one. */
#pragma once

#include "gl/buffer.h"
#include "gl/program.h"

typedef struct FeedbackObject {
    Object object;
    BufferRange ranges[MAX_FEEDBACK_BUFFERS];
    bool active, paused;
    /* While it is active: */
    GLenum mode;
    Executable *executable;
    uint32_t written[MAX_FEEDBACK_BUFFERS]; /* bytes */
} FeedbackObject;

typedef struct FeedbackState {
    NameTable names;
    FeedbackObject *bound, *unnamed; /* never NULL; the binding holds no reference */
} FeedbackState;

bool feedback_init(Context *ctx); /* false if memory ran out */
void feedback_free(Context *ctx);

static inline bool feedback_is_capturing(const FeedbackObject *object)
{
    return object->active && !object->paused;
}

/* Around a draw that captures. The first returns false after an error, or else says where the draw can write; the
 * second notes how far it got. */
bool feedback_open(Context *ctx, const DrawCall *call, Feedback *feedback);
void feedback_close(Context *ctx, const Feedback *feedback);
