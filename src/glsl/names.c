/* The map is open-addressed and at most half full. */
#include "glsl/names.h"

enum { FIRST_CAPACITY = 32, LONGEST_SUGGESTION = 64 };

static NameEntry *probe(const NameMap *map, const char *text, size_t length, uint32_t hash)
{
    for (uint32_t i = hash;; i++) {
        NameEntry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->text || (entry->hash == hash && entry->length == length && !memcmp(entry->text, text, length)))
            return entry;
    }
}

static void grow(Arena *arena, NameMap *map)
{
    NameMap old = *map;
    map->capacity = old.capacity ? old.capacity * 4 : FIRST_CAPACITY;
    map->entries = ARENA_ARRAY(arena, NameEntry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        const NameEntry *entry = &old.entries[i];
        if (entry->text)
            *probe(map, entry->text, entry->length, entry->hash) = *entry;
    }
}

NameEntry *name_map_enter(Arena *arena, NameMap *map, const char *text, size_t length)
{
    if (map->count * 2 >= map->capacity)
        grow(arena, map);
    uint32_t hash = (uint32_t)hash_bytes(text, length);
    NameEntry *entry = probe(map, text, length, hash);
    if (!entry->text) {
        *entry = (NameEntry){text, (uint32_t)length, hash, NULL};
        map->count++;
    }
    return entry;
}

void name_map_put(Arena *arena, NameMap *map, const char *text, void *value)
{
    name_map_enter(arena, map, text, strlen(text))->value = value;
}

void *name_map_get(const NameMap *map, const char *text)
{
    size_t length = strlen(text);
    return map->count ? probe(map, text, length, (uint32_t)hash_bytes(text, length))->value : NULL;
}

static bool same_letter(char a, char b)
{
    return a == b || ((a ^ b) == 0x20 && (a | 0x20) >= 'a' && (a | 0x20) <= 'z');
}

/* Insertions, deletions, replacements and swaps of neighbours. Case is free. */
static unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint8_t rows[3][LONGEST_SUGGESTION + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        uint8_t *row = rows[i % 3];
        const uint8_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (!i || !j) {
                row[j] = (uint8_t)(i + j);
                continue;
            }
            int best = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, two_above[j - 2] + 1);
            row[j] = (uint8_t)best;
        }
    }
    return rows[a_length % 3][b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate)
{
    size_t wanted_length = strlen(suggestion->wanted), length = strlen(candidate);
    if (MAX(wanted_length, length) > LONGEST_SUGGESTION || same_text(suggestion->wanted, candidate))
        return;
    unsigned distance = edit_distance(suggestion->wanted, wanted_length, candidate, length);
    if (distance <= MIN(wanted_length / 3, 3U) && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *suggestion_text(Arena *arena, const Suggestion *suggestion)
{
    return suggestion->best ? arena_printf(arena, "; did you mean `%s`?", suggestion->best) : "";
}
