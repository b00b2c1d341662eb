#include "names.h"

#include <ctype.h>

enum { LONGEST_NAME = 64 };

static const char prefixes[] = "u a v i f g m in out our my attr frag vert vertex avertex vs gs";

bool name_is_supplied(const char *name)
{
    return strncmp(name, SUPPLIED_PREFIX, strlen(SUPPLIED_PREFIX)) == 0;
}

static bool matches(const char *name, size_t length, const char *words, const char *suffixes)
{
    char plain[LONGEST_NAME];
    size_t size = 0;
    for (size_t i = name_is_supplied(name) ? strlen(SUPPLIED_PREFIX) : 0; i < length && size < sizeof plain; i++)
        if (name[i] != '_')
            plain[size++] = (char)tolower((unsigned char)name[i]);
    for (size_t start = 0; start < size; start++) {
        if (start > 0 && !is_one_of(plain, start, prefixes))
            continue;
        for (size_t end = size; end > start; end--)
            if ((end == size || is_one_of(plain + end, size - end, suffixes)) &&
                is_one_of(plain + start, end - start, words))
                return true;
    }
    return false;
}

bool name_means(const char *name, size_t length, const char *words)
{
    return matches(name, length, words, "0 in out modelspace");
}

bool name_means_matrix(const char *name, const char *words)
{
    return matches(name, strlen(name), words, "matrix mat transform");
}

Array name_array(const char *name, size_t length)
{
    static const char *const words[ARRAY_COUNT] = {
        [ARRAY_POSITION] = "position pos vertex vert worldposition worldpos",
        [ARRAY_NORMAL] = "normal norm nrm worldnormal",
        [ARRAY_UV] = "uv st tex texcoord texcoords texturecoord texturecoords uvcoord",
        [ARRAY_COLOR] = "color colour col",
    };
    Array array = 0;
    while (array < ARRAY_COUNT && !name_means(name, length, words[array]))
        array++;
    return array;
}
