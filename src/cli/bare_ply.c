/* PLY, as text or little-endian, with a vertex element and perhaps a face element of triangles and quads. */
#include "bare.h"

enum { MOST_PROPERTIES = 64, LONGEST_LINE = 256 };

typedef enum Type { TYPE_UCHAR, TYPE_INT, TYPE_FLOAT, TYPE_DOUBLE, TYPE_COUNT } Type;

static const struct {
    const char *names;
    size_t size;
} types[TYPE_COUNT] = {{"uchar uint8", 1}, {"int int32 uint uint32", 4}, {"float float32", 4}, {"double float64", 8}};

static const char *const property_names[ARRAY_COUNT][4] = {
    [ARRAY_POSITION] = {"x", "y", "z"},
    [ARRAY_NORMAL] = {"nx", "ny", "nz"},
    [ARRAY_UV] = {"s u texture_u tx", "t v texture_v ty"},
    [ARRAY_COLOR] = {"red r diffuse_red", "green g diffuse_green", "blue b diffuse_blue", "alpha diffuse_alpha"},
};

typedef struct Property {
    Type type;
    Array array; /* ARRAY_COUNT if it is of no use to us */
    size_t component;
} Property;

typedef struct Header {
    bool is_text, in_faces, has_corners;
    size_t vertex_count, face_count, property_count;
    Property properties[MOST_PROPERTIES];
} Header;

static bool is(const char *word, const char *words)
{
    return is_one_of(word, strlen(word), words);
}

static bool add_property(Header *header, const char *type, const char *name)
{
    Property property = {.array = ARRAY_COUNT};
    while (property.type < TYPE_COUNT && !is(type, types[property.type].names))
        property.type++;
    for (int array = 0; array < ARRAY_COUNT; array++)
        for (size_t i = 0; i < array_width(array); i++)
            if (is(name, property_names[array][i]))
                property = (Property){property.type, array, i};
    if (property.type == TYPE_COUNT || header->property_count == MOST_PROPERTIES)
        return false;
    header->properties[header->property_count++] = property;
    return property.array == ARRAY_COUNT || property.type != TYPE_INT;
}

static bool read_header_line(Header *header, const char *const words[5])
{
    if (is(words[0], "format")) {
        header->is_text = is(words[1], "ascii");
        return header->is_text || is(words[1], "binary_little_endian");
    }
    if (is(words[0], "element")) {
        bool is_next = !header->in_faces && is(words[1], header->property_count ? "face" : "vertex");
        header->in_faces = header->property_count > 0;
        *(header->in_faces ? &header->face_count : &header->vertex_count) = strtoul(words[2], NULL, 10);
        return is_next;
    }
    if (is(words[0], "property") && !header->in_faces)
        return add_property(header, words[1], words[2]);
    if (is(words[0], "property") && !header->has_corners) {
        header->has_corners = true;
        return is(words[1], "list") && is(words[2], types[TYPE_UCHAR].names) && is(words[3], types[TYPE_INT].names) &&
               is(words[4], "vertex_indices vertex_index");
    }
    return is(words[0], "ply comment obj_info") && !is(words[1], "TextureFile");
}

static bool read_header(Header *header, Cursor *cursor)
{
    for (;;) {
        char line[LONGEST_LINE], *rest;
        size_t length = strcspn(cursor->at, "\n");
        if (!cursor->at[length])
            return false;
        snprintf(line, sizeof line, "%.*s", (int)length, cursor->at);
        cursor->at += length + 1;
        const char *words[5];
        for (size_t i = 0; i < COUNT(words); i++) {
            const char *word = strtok_r(i ? NULL : line, " \t\r", &rest);
            words[i] = word ? word : "";
        }
        if (is(words[0], "end_header"))
            return header->has_corners || !header->face_count;
        if (!read_header_line(header, words))
            return false;
    }
}

bool ply_header_has_no_break_space(const char *text)
{
    while (*text && strncmp(text, "end_header", strlen("end_header")) != 0) {
        const char *end = text + strcspn(text, "\r\n");
        bool is_prose = is_one_of(text, strcspn(text, " \t\r\n"), "comment obj_info");
        for (; text < end; text++)
            if (!is_prose && *text == '\xa0' && (text[-1] == '\xc2' || (unsigned char)text[-1] < 0x80))
                return true; /* in UTF-8 or in Latin-1 */
        text += strspn(text, " \t\r\n");
    }
    return false;
}

static inline bool take_value(Cursor *cursor, bool is_text, Type type, double *value)
{
    if (is_text)
        return take_number(cursor, value);
    if ((size_t)(cursor->end - cursor->at) < types[type].size)
        return false;
    int32_t integer;
    float single;
    switch (type) {
    case TYPE_UCHAR: *value = (uint8_t)*cursor->at; break;
    case TYPE_INT: *value = *(int32_t *)memcpy(&integer, cursor->at, sizeof integer); break;
    case TYPE_FLOAT: *value = *(float *)memcpy(&single, cursor->at, sizeof single); break;
    default: memcpy(value, cursor->at, sizeof *value); break;
    }
    cursor->at += types[type].size;
    return true;
}

static bool end_record(Cursor *cursor, bool is_text)
{
    if (!is_text)
        return true;
    skip_blanks(cursor);
    return cursor->at == cursor->end || *cursor->at++ == '\n';
}

static bool read_vertices(Mesh *mesh, const Header *header, Cursor *cursor)
{
    const Property *end = header->properties + header->property_count;
    for (const Property *property = header->properties; property < end; property++)
        if (property->array != ARRAY_COUNT && !mesh->arrays[property->array])
            mesh->arrays[property->array] = allocate(mesh->vertex_count, array_width(property->array) * sizeof(float));
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (mesh->arrays[ARRAY_COLOR])
            mesh->arrays[ARRAY_COLOR][4 * vertex + 3] = 1;
        for (const Property *property = header->properties; property < end; property++) {
            double value;
            if (!take_value(cursor, header->is_text, property->type, &value))
                return false;
            if (property->array == ARRAY_COLOR && property->type == TYPE_UCHAR)
                value /= UINT8_MAX;
            if (property->array != ARRAY_COUNT)
                mesh->arrays[property->array][vertex * array_width(property->array) + property->component] =
                    (float)value;
        }
        if (!end_record(cursor, header->is_text))
            return false;
    }
    return mesh->arrays[ARRAY_POSITION] != NULL;
}

static bool read_face(Mesh *mesh, bool is_text, Cursor *cursor)
{
    double count, index;
    uint32_t corners[4] = {0};
    if (!take_value(cursor, is_text, TYPE_UCHAR, &count) || (count != 3 && count != 4))
        return false;
    for (int i = 0; i < (int)count; i++) {
        if (!take_value(cursor, is_text, TYPE_INT, &index) || index < 0 || index >= (double)mesh->vertex_count)
            return false;
        corners[i] = (uint32_t)index;
    }
    bare_add_face(mesh, corners, (int)count);
    return end_record(cursor, is_text);
}

bool bare_read_ply(Mesh *mesh, Cursor *cursor)
{
    Header header = {0};
    if (!read_header(&header, cursor) || header.vertex_count > (size_t)(cursor->end - cursor->at))
        return false;
    mesh->vertex_count = header.vertex_count;
    bool is_bare = read_vertices(mesh, &header, cursor);
    for (size_t face = 0; is_bare && face < header.face_count; face++)
        is_bare = read_face(mesh, header.is_text, cursor);
    return is_bare;
}
