/* Whether a model's file ends before its contents do, for the formats in which Assimp does not notice.
 *
 * Given such a file, Assimp makes up the rest, takes memory for all that was promised, or never returns. These checks
 * take time in proportion to the file, whatever it promises. */
#include "bare.h"

#include <ctype.h>

/* Steps past the next word, on whichever line it is, and returns it. Null if there is none. */
static const char *take_word(Cursor *cursor)
{
    while (cursor->at < cursor->end && isspace((unsigned char)*cursor->at))
        cursor->at++;
    const char *word = cursor->at;
    while (cursor->at < cursor->end && !isspace((unsigned char)*cursor->at))
        cursor->at++;
    return word < cursor->end ? word : NULL;
}

/* Takes the next line that is neither empty nor a comment. */
static bool take_line(Cursor *cursor, Cursor *line)
{
    for (const char *word; (word = take_word(cursor));) {
        cursor->at += strcspn(cursor->at, "\r\n");
        *line = (Cursor){word, cursor->at};
        if (*word != '#')
            return true;
    }
    return false;
}

static size_t count_words(Cursor line)
{
    size_t count = 0;
    while (take_word(&line))
        count++;
    return count;
}

static bool word_is(const char *word, const char *words)
{
    return word && is_one_of(word, strcspn(word, " \t\r\n"), words);
}

static uint64_t number_in(const char *word)
{
    return word ? strtoull(word, NULL, 10) : 0;
}

/* An OBJ promises nothing, so only a cut within a line shows. */
static bool obj_is_cut_short(Cursor file)
{
    Cursor last = {file.end, file.end};
    while (last.at > file.at && last.at[-1] != '\n' && last.at[-1] != '\r')
        last.at--;
    return count_words(last) < 4 && word_is(take_word(&last), "v vn f");
}

/* A keyword, the numbers of vertices and faces, and then a line for each. A face begins with its number of corners. */
static bool off_is_cut_short(Cursor file)
{
    Cursor line = file;
    if (!isdigit((unsigned char)*file.at) && *file.at != '#')
        take_word(&file);
    while (take_line(&file, &line) && !isdigit((unsigned char)*line.at))
        continue;
    if (file.at == file.end)
        return true;
    uint64_t vertices = number_in(take_word(&line)), faces = number_in(take_word(&line));
    for (uint64_t i = 0; i < vertices; i++)
        if (!take_line(&file, &line))
            return true;
    for (uint64_t i = 0; i < faces; i++)
        if (!take_line(&file, &line) || count_words(line) <= number_in(line.at))
            return true;
    return false;
}

/* Text has a closing line. Read as binary, it promises more facets than any file holds. */
static bool stl_is_cut_short(Cursor file)
{
    enum { LONGEST_ENDING = 1024 };
    size_t size = (size_t)(file.end - file.at);
    for (size_t i = size > LONGEST_ENDING ? size - LONGEST_ENDING : 0; i < size; i++)
        if (strncasecmp(file.at + i, "endsolid", strlen("endsolid")) == 0)
            return false;
    return size < stl_promised_size(file);
}

typedef enum Encoding { ENCODING_TEXT, ENCODING_LITTLE_ENDIAN, ENCODING_BIG_ENDIAN } Encoding;

/* Sizes are in bytes. */
typedef struct Property {
    size_t size, count_size; /* the second is 0 unless it is a list */
} Property;

typedef struct Element {
    uint64_t count;
    size_t first_property, property_count;
} Element;

typedef struct Layout {
    Encoding encoding;
    Element *elements;
    Property *properties;
    size_t element_count, property_count;
} Layout;

static size_t type_size(const char *type)
{
    if (word_is(type, "short ushort int16 uint16"))
        return 2;
    if (word_is(type, "int uint int32 uint32 float float32"))
        return 4;
    return word_is(type, "double float64") ? 8 : 1;
}

/* Returns false if the header does not end. */
static bool take_layout(Cursor *file, Layout *layout)
{
    for (Cursor line; take_line(file, &line);) {
        const char *keyword = take_word(&line), *first = take_word(&line), *second = take_word(&line);
        if (word_is(keyword, "end_header")) {
            file->at += *file->at == '\r';
            file->at += *file->at == '\n';
            return true;
        }
        if (word_is(keyword, "format") && !word_is(first, "ascii"))
            layout->encoding = word_is(first, "binary_big_endian") ? ENCODING_BIG_ENDIAN : ENCODING_LITTLE_ENDIAN;
        if (word_is(keyword, "element"))
            *APPEND(layout->elements, layout->element_count) = (Element){number_in(second), layout->property_count, 0};
        if (word_is(keyword, "property") && layout->element_count) {
            *APPEND(layout->properties, layout->property_count) =
                word_is(first, "list") ? (Property){type_size(take_word(&line)), type_size(second)}
                                       : (Property){type_size(first), 0};
            layout->elements[layout->element_count - 1].property_count++;
        }
    }
    return false;
}

static bool skip_bytes(Cursor *file, size_t size, uint64_t count)
{
    bool fits = count <= (size_t)(file->end - file->at) / size;
    file->at += fits ? count * size : 0;
    return fits;
}

static bool skip_binary_record(Cursor *file, Encoding encoding, const Property *properties, size_t property_count)
{
    for (const Property *property = properties; property < properties + property_count; property++) {
        const uint8_t *start = (const uint8_t *)file->at;
        uint64_t count = property->count_size ? 0 : 1;
        if (!skip_bytes(file, 1, property->count_size))
            return false;
        for (size_t i = 0; i < property->count_size; i++)
            count = count << 8 | start[encoding == ENCODING_BIG_ENDIAN ? i : property->count_size - 1 - i];
        if (!skip_bytes(file, property->size, count))
            return false;
    }
    return true;
}

/* A record is a line. Some exporters declare a list that they then leave out, which passes for an empty one. */
static bool skip_text_record(Cursor *file, const Property *properties, size_t property_count)
{
    Cursor line;
    if (!take_line(file, &line))
        return false;
    for (const Property *property = properties; property < properties + property_count; property++)
        for (uint64_t count = property->count_size ? number_in(take_word(&line)) : 1; count; count--)
            if (!take_word(&line))
                return false;
    return true;
}

static bool skip_element(Cursor *file, const Layout *layout, Element element)
{
    if (!element.property_count)
        return element.count <= (uint64_t)(file->end - file->at);
    const Property *properties = layout->properties + element.first_property;
    bool is_whole = true;
    for (uint64_t record = 0; is_whole && record < element.count; record++)
        is_whole = layout->encoding == ENCODING_TEXT
                       ? skip_text_record(file, properties, element.property_count)
                       : skip_binary_record(file, layout->encoding, properties, element.property_count);
    return is_whole;
}

static bool ply_is_cut_short(Cursor file)
{
    Layout layout = {0};
    bool is_whole = take_layout(&file, &layout);
    for (size_t i = 0; is_whole && i < layout.element_count; i++)
        is_whole = skip_element(&file, &layout, layout.elements[i]);
    free(layout.elements);
    free(layout.properties);
    return !is_whole;
}

bool is_cut_short(const char *path, Cursor file)
{
    if (has_extension(path, "stl")) /* whose title may be any word */
        return stl_is_cut_short(file);
    if (has_extension(path, "ply") || word_is(file.at, "ply PLY"))
        return ply_is_cut_short(file);
    if (has_extension(path, "off") || word_is(file.at, "OFF"))
        return off_is_cut_short(file);
    return has_extension(path, "obj") && obj_is_cut_short(file);
}
