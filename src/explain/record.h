/* A record of the stream: one JSON object, built in an arena that has an escape. In an array, the key is NULL. */
#pragma once

#include "base/arena.h"

typedef struct Record {
    Arena *arena;
    LIST(char) text;
} Record;

Record record_begin(Arena *arena, const char *type);
const char *record_end(Record *record); /* with its line break */

void record_open(Record *record, const char *key, char bracket);
void record_close(Record *record, char bracket);

void put_text(Record *record, const char *key, const char *text); /* leaves out the key if the text is NULL */
void put_integer(Record *record, const char *key, int64_t number);
void put_bool(Record *record, const char *key, bool truth);
void put_floats(Record *record, const char *key, const float *numbers, size_t count);
void put_hex(Record *record, const char *key, const uint8_t *bytes, size_t size);

/* The fewest digits that read back as the same float; or NaN, Infinity or -Infinity. */
const char *float_text(Arena *arena, float number);
