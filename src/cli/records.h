/* The driver's records, as JSON: reading their fields, and passing them on to a terminal or a file. */
#pragma once

#include "options.h"

#include <cJSON.h>

/* What is missing is "", or NOT_GIVEN. */
#define FIELD cJSON_GetObjectItemCaseSensitive
const char *text_of(const cJSON *record, const char *key);
long long number_of(const cJSON *record, const char *key);
bool is_type(const cJSON *record, const char *type);

#define FOR_EACH(item, array) for (cJSON *item = (array) ? (array)->child : NULL; item; item = item->next)

/* Copies of the records of one type, without what is only for pictures unless `whole`. */
cJSON *records_of_type(const cJSON *records, const char *type, bool whole);

/* Prints a program's own text, with whatever could steer a terminal replaced, and later lines indented. */
void print_safely(FILE *out, const char *text, int indent);
/* "FILE:LINE" or "vertex shader, line LINE", for the caller to free. */
char *place_text(const Options *options, const cJSON *record);

/* To standard output, if the path is "-". */
void write_whole_file(const char *path, const char *text);
void write_json(const char *path, const cJSON *json);
