#include "support.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static void say(const char *kind, const char *format, va_list arguments)
{
    fprintf(stderr, "clipspace: %s", kind);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("", format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void fail_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("", format, arguments);
    va_end(arguments);
    exit(EXIT_USAGE);
}

static bool warnings_are_muted;

void mute_warnings(void)
{
    warnings_are_muted = true;
}

void warn(const char *format, ...)
{
    if (warnings_are_muted)
        return;
    va_list arguments;
    va_start(arguments, format);
    say("warning: ", format, arguments);
    va_end(arguments);
}

static void *checked(void *memory)
{
    if (!memory)
        fail("out of memory");
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *resize(void *memory, size_t count, size_t size)
{
    return checked(reallocarray(memory, count ? count : 1, size));
}

char *format_text(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}

FILE *text_open(char **text, size_t *size)
{
    return checked(open_memstream(text, size));
}

char *read_file(const char *path, size_t *size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    struct stat status;
    size_t capacity = 4096 + (fstat(file, &status) == 0 ? (size_t)status.st_size : 0); /* a pipe has no size */
    char *bytes = resize(NULL, capacity, 1);
    ssize_t got;
    for (*size = 0; (got = read(file, bytes + *size, capacity - *size)) > 0;) {
        *size += (size_t)got;
        if (*size == capacity)
            bytes = resize(bytes, capacity *= 2, 1);
    }
    int error = errno;
    close(file);
    if (got < 0) {
        free(bytes);
        errno = error;
        return NULL;
    }
    bytes[*size] = 0;
    return bytes;
}

/* Leaves bytes that turn out not to be UTF-16 as they were. */
static char *decode_utf16(char *bytes, size_t *size)
{
    size_t in_left = *size, capacity = 2 * *size, out_left = capacity;
    char *text = allocate(capacity + 1, 1), *in = bytes, *out = text;
    iconv_t decoder = iconv_open("UTF-8", "UTF-16");
    bool decoded = iconv(decoder, &in, &in_left, &out, &out_left) != (size_t)-1;
    iconv_close(decoder);
    free(decoded ? bytes : text);
    *size = decoded ? capacity - out_left : *size;
    return decoded ? text : bytes;
}

char *read_text_file(const char *path, size_t *size)
{
    char *bytes = read_file(path, size);
    if (!bytes)
        return NULL;
    if (strncmp(bytes, "\xff\xfe", 2) == 0 || strncmp(bytes, "\xfe\xff", 2) == 0)
        return decode_utf16(bytes, size);
    if (strncmp(bytes, "\xef\xbb\xbf", 3) == 0) {
        *size -= 3;
        memmove(bytes, bytes + 3, *size + 1);
    }
    return bytes;
}

bool is_one_of(const char *word, size_t length, const char *words)
{
    while (*words) {
        size_t span = strcspn(words, " ");
        if (span == length && memcmp(words, word, length) == 0)
            return true;
        words += span + (words[span] == ' ');
    }
    return false;
}

bool has_extension(const char *path, const char *extensions)
{
    const char *dot = strrchr(path, '.');
    char lower[16];
    size_t length = 0;
    for (; dot && dot[length + 1] && length < sizeof lower; length++)
        lower[length] = (char)tolower((unsigned char)dot[length + 1]);
    return length > 0 && is_one_of(lower, length, extensions);
}

enum { LONGEST_WORD = 64 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours. Case is free. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST_WORD), columns = strnlen(b, LONGEST_WORD);
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= LONGEST_WORD; i++)
        cost[i][0] = cost[0][i] = i;
    for (size_t i = 1; i <= rows; i++) {
        for (size_t j = 1; j <= columns; j++) {
            bool differ = strncasecmp(a + i - 1, b + j - 1, 1) != 0;
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate)
{
    size_t length = strlen(suggestion->typed), shared = least(length, strlen(candidate));
    size_t allowed = 1 + length / 5, distance = edit_distance(suggestion->typed, candidate);
    if (shared >= 4 && strncasecmp(suggestion->typed, candidate, shared) == 0)
        distance = least(distance, 1); /* an abbreviation, or a word spelt out */
    if (distance <= allowed && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *suggestion_hint(const Suggestion *suggestion)
{
    static char hint[2 * LONGEST_WORD];
    if (!suggestion->best)
        return "";
    snprintf(hint, sizeof hint, "; did you mean '%.*s'?", LONGEST_WORD, suggestion->best);
    return hint;
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
