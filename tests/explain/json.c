#include "json.h"

#include "test.h"

#include <stdlib.h>

cJSON *load_json(const char *path)
{
    char *text = NULL;
    size_t room = 0;
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_true(getdelim(&text, &room, 0, file) > 0);
    fclose(file);
    cJSON *json = cJSON_Parse(text);
    free(text);
    assert_non_null(json);
    return json;
}

cJSON *json_at(const cJSON *object, const char *key)
{
    cJSON *member = cJSON_GetObjectItemCaseSensitive(object, key);
    if (!member)
        fail_msg("there is no \"%s\"", key);
    return member;
}

cJSON *json_item(const cJSON *object, const char *key, int index)
{
    cJSON *item = cJSON_GetArrayItem(json_at(object, key), index);
    assert_non_null(item);
    return item;
}

const char *json_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(json_at(object, key));
}

void assert_json(const cJSON *json, const char *expected)
{
    char *text = cJSON_PrintUnformatted(json);
    assert_string_equal(text, expected);
    free(text);
}
