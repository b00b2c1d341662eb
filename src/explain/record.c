#include "explain/record.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void append(Record *record, const char *text)
{
    while (*text)
        LIST_PUSH(record->arena, record->text, *text++);
}

/* Of the UTF-8 character that the text begins with, or 0 if it begins with none. */
static size_t character_size(const uint8_t *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t size = (size_t)__builtin_clz(~((uint32_t)*text << 24));
    if (size < 2 || size >= COUNT(least))
        return !size;
    uint32_t code = *text & 0x7f >> size;
    for (size_t i = 1; i < size; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    return code >= least[size] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? size : 0;
}

/* A byte that is not UTF-8 is taken for Latin-1. */
static void append_quoted(Record *record, const char *text)
{
    append(record, "\"");
    for (size_t size; *text; text += MAX(size, 1U)) {
        char piece[8] = {0};
        size = character_size((const uint8_t *)text);
        if (!size || (uint8_t)*text < ' ' || *text == '"' || *text == '\\')
            (void)snprintf(piece, sizeof piece, "\\u%04x", (uint8_t)*text);
        else
            memcpy(piece, text, size);
        append(record, piece);
    }
    append(record, "\"");
}

static void put_raw(Record *record, const char *key, const char *text)
{
    if (record->text.count && !strchr("{[", record->text.items[record->text.count - 1]))
        append(record, ",");
    if (key) {
        append_quoted(record, key);
        append(record, ":");
    }
    append(record, text);
}

void record_open(Record *record, const char *key, char bracket)
{
    put_raw(record, key, (char[]){bracket, 0});
}

void record_close(Record *record, char bracket)
{
    LIST_PUSH(record->arena, record->text, bracket);
}

Record record_begin(Arena *arena, const char *type)
{
    Record record = {.arena = arena};
    record_open(&record, NULL, '{');
    put_text(&record, "type", type);
    return record;
}

const char *record_end(Record *record)
{
    append(record, "}\n");
    LIST_PUSH(record->arena, record->text, '\0');
    return record->text.items;
}

void put_text(Record *record, const char *key, const char *text)
{
    if (text) {
        put_raw(record, key, "");
        append_quoted(record, text);
    }
}

void put_integer(Record *record, const char *key, int64_t number)
{
    char text[24];
    (void)snprintf(text, sizeof text, "%lld", (long long)number);
    put_raw(record, key, text);
}

void put_bool(Record *record, const char *key, bool truth)
{
    put_raw(record, key, truth ? "true" : "false");
}

const char *float_text(Arena *arena, float number)
{
    enum { ENOUGH_DIGITS = 9 };
    if (!isfinite(number))
        return isnan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity";
    char text[32];
    for (int digits = 6; digits <= ENOUGH_DIGITS; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtof(text, NULL) == number)
            break;
    }
    return arena_string(arena, text, strlen(text));
}

void put_floats(Record *record, const char *key, const float *numbers, size_t count)
{
    record_open(record, key, '[');
    for (size_t i = 0; i < count; i++)
        (isfinite(numbers[i]) ? put_raw : put_text)(record, NULL, float_text(record->arena, numbers[i]));
    record_close(record, ']');
}

void put_hex(Record *record, const char *key, const uint8_t *bytes, size_t size)
{
    put_raw(record, key, "\"");
    for (size_t i = 0; i < 2 * size; i++)
        LIST_PUSH(record->arena, record->text, "0123456789abcdef"[i % 2 ? bytes[i / 2] & 15 : bytes[i / 2] >> 4]);
    append(record, "\"");
}
