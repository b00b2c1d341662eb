/* The info log of a compile or link. A fatal error unwinds to the same place as a lack of memory. */
#pragma once

#include <stdarg.h>

#include "base/arena.h"

typedef struct Position {
    uint32_t line;
    uint16_t column, source;
} Position;

typedef struct Log {
    Arena *arena; /* holds the text, and has the escape */
    const char *text;
    unsigned messages;
    bool failed;
} Log;

enum { LOG_FATAL = ARENA_EXHAUSTED + 1 };

/* A position in column 0 is not printed. */
#define NOWHERE ((Position){0})

void log_warning(Log *log, Position position, const char *format, ...) PRINTF_LIKE(3);
void log_error(Log *log, Position position, const char *format, ...) PRINTF_LIKE(3);
_Noreturn void log_fatal(Log *log, Position position, const char *format, ...) PRINTF_LIKE(3);
