/* What every part of the tool uses: messages, memory, whole files and spelling.
 *
 * The tool is a short-lived process, so an error that the user must fix ends it through `fail`. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

enum { EXIT_USAGE = 2 };

_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void fail_usage(const char *format, ...) PRINTF_LIKE(1);
void warn(const char *format, ...) PRINTF_LIKE(1);
void mute_warnings(void); /* from now on */

/* These never return null. `allocate` zeroes; `resize` does not. */
void *allocate(size_t count, size_t size);
void *resize(void *memory, size_t count, size_t size);
char *format_text(const char *format, ...) PRINTF_LIKE(1);
FILE *text_open(char **text, size_t *size);

/* Makes room for item number `count` in an array that only this function has grown. */
static inline void *grow(void *items, size_t count, size_t size)
{
    bool is_full = (count & (count - 1)) == 0; /* the capacity is the next power of two */
    return is_full ? resize(items, 2 * count, size) : items;
}

#define APPEND(items, count) ((items) = grow(items, count, sizeof *(items)), &(items)[(count)++])

/* A file's bytes, followed by a zero. Returns null and sets errno if it cannot be read. */
char *read_file(const char *path, size_t *size);
/* The same, but text that starts with a byte order mark comes back as UTF-8 without one. */
char *read_text_file(const char *path, size_t *size);

/* Whether `path` ends in one of the space-separated `extensions`, in either case. */
bool has_extension(const char *path, const char *extensions);
/* Whether the `length` characters of `word` are among the space-separated `words`. */
bool is_one_of(const char *word, size_t length, const char *words);

/* Finds the nearest spelling: offer every candidate, then print the hint. */
typedef struct Suggestion {
    const char *typed;
    const char *best;
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);
/* "; did you mean 'x'?", or "" if nothing came near. Valid until the next call. */
const char *suggestion_hint(const Suggestion *suggestion);

double seconds_now(void);
