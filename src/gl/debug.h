/* KHR_debug: messages, and the filters, callback and log that they go through. */
#pragma once

#include "gl/limits.h"
#include "gl/types.h"

/* As a filter, any of the first three may be GL_DONT_CARE. */
typedef struct MessageKind {
    GLenum source, type, severity;
    GLuint id;
} MessageKind;

typedef struct Message {
    MessageKind kind;
    char *text;
} Message;

typedef struct DebugRule {
    MessageKind kind;
    bool has_id, enabled;
} DebugRule;

/* The last rule that matches a message decides. */
typedef struct DebugGroup {
    Message message;
    DebugRule *rules;
    size_t rule_count;
} DebugGroup;

typedef struct DebugState {
    bool output, synchronous;
    bool prints_errors; /* CLIPSPACE_DEBUG */
    GLDEBUGPROC callback;
    const void *user;
    GLint depth, logged;
    DebugGroup groups[MAX_DEBUG_GROUP_DEPTH];
    Message log[MAX_DEBUG_LOGGED_MESSAGES]; /* the oldest is first */
} DebugState;

void debug_init(Context *ctx);
void debug_free(Context *ctx);

/* `text` is shorter than MAX_DEBUG_MESSAGE_LENGTH. */
void debug_report(Context *ctx, MessageKind kind, const char *text);

/* Reports the log of a compile or link that failed. */
void debug_report_log(Context *ctx, GLuint name, const char *log);
