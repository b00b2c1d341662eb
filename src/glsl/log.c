/* Messages are in the form that editors and engines already parse: "SOURCE:LINE(COLUMN): error: ...". */
#include "glsl/log.h"

#include <stdio.h>

#include "glsl/language.h"

static void append(Log *log, Position position, const char *severity, const char *format, va_list arguments)
{
    char message[512];
    vsnprintf(message, sizeof message, format, arguments);
    const char *place = "";
    if (position.column)
        place = arena_printf(log->arena, "%u:%u(%u): ", position.source, position.line, position.column);
    log->text = arena_printf(log->arena, "%s%s%s: %s\n", log->text, place, severity, message);
    log->messages++;
}

#define APPEND(severity)                                                                                               \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    append(log, position, severity, format, arguments);                                                                \
    va_end(arguments)

void log_warning(Log *log, Position position, const char *format, ...)
{
    if (log->messages >= MAX_LOG_MESSAGES / 2)
        return;
    APPEND("warning");
}

void log_error(Log *log, Position position, const char *format, ...)
{
    APPEND("error");
    log->failed = true;
    if (log->messages >= MAX_LOG_MESSAGES)
        longjmp(*log->arena->escape, LOG_FATAL);
}

void log_fatal(Log *log, Position position, const char *format, ...)
{
    APPEND("error");
    log->failed = true;
    longjmp(*log->arena->escape, LOG_FATAL);
}
