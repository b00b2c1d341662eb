#include "records.h"

#include "draft.h"

const char *text_of(const cJSON *record, const char *key)
{
    const char *text = cJSON_GetStringValue(FIELD(record, key));
    return text ? text : "";
}

long long number_of(const cJSON *record, const char *key)
{
    const cJSON *number = FIELD(record, key);
    return cJSON_IsNumber(number) ? (long long)number->valuedouble : NOT_GIVEN;
}

bool is_type(const cJSON *record, const char *type)
{
    return strcmp(text_of(record, "type"), type) == 0;
}

cJSON *records_of_type(const cJSON *records, const char *type, bool whole)
{
    static const char *const for_pictures[] = {"picture", "clip", "lens"};
    cJSON *copies = cJSON_CreateArray();
    FOR_EACH (record, records) {
        if (!is_type(record, type))
            continue;
        cJSON *copy = cJSON_Duplicate(record, true);
        cJSON_DeleteItemFromObject(copy, "type");
        for (size_t i = 0; !whole && i < COUNT(for_pictures); i++)
            cJSON_DeleteItemFromObject(copy, for_pictures[i]);
        cJSON_AddItemToArray(copies, copy);
    }
    return copies;
}

void print_safely(FILE *out, const char *text, int indent)
{
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        bool is_high_control = next[0] == 0xc2 && next[1] >= 0x80 && next[1] < 0xa0;
        next += is_high_control;
        if (*next == '\n')
            fprintf(out, "\n%*s", indent, "");
        else
            fputc(*next == '\t' ? ' ' : *next < ' ' || *next == 0x7f || is_high_control ? '?' : *next, out);
    }
}

char *place_text(const Options *options, const cJSON *record)
{
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        if (options->shaders[stage] && strcmp(text_of(record, "stage"), stage_names[stage]) == 0)
            return format_text("%s:%lld", options->shaders[stage], number_of(record, "line"));
    return format_text("%s shader, line %lld", text_of(record, "stage"), number_of(record, "line"));
}

void write_whole_file(const char *path, const char *text)
{
    if (is_standard_output(path))
        puts(text);
    else
        draft_write_file(path, text, strlen(text));
}

void write_json(const char *path, const cJSON *json)
{
    char *text = cJSON_Print(json);
    if (!text)
        fail("out of memory");
    write_whole_file(path, text);
    free(text);
}
