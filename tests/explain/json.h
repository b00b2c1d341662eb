/* Reading what the tool wrote. Whatever is missing fails the test. */
#pragma once

#include <cJSON.h>
#include <stdio.h>

#define MISTAKES "$BUILD/tests/mistakes "

cJSON *load_json(const char *path);
cJSON *json_at(const cJSON *object, const char *key);
cJSON *json_item(const cJSON *object, const char *key, int index);
const char *json_text(const cJSON *object, const char *key);
void assert_json(const cJSON *json, const char *expected);
