/* OBJ with vertices, triangles and quads only.
 *
 * A corner names a position, texture coordinates and a normal separately, and OpenGL wants one index for all three.
 * So each position keeps a short chain of the vertices that were made from it. */
#include "bare.h"

enum { LONGEST_CHAIN = 16 };

/* Indices from 1 into the file's lists, or 0. Colours go with positions. */
typedef struct Corner {
    uint32_t indices[ARRAY_COLOR];
    uint32_t earlier; /* 1 + the previous vertex from the same position, or 0 */
} Corner;

typedef struct Obj {
    Mesh *mesh;
    float *lists[ARRAY_COUNT];
    size_t counts[ARRAY_COUNT];
    uint32_t *latest; /* for each position, the head of its chain */
    Corner *corners;  /* for each vertex */
} Obj;

static void add_to_list(Obj *obj, Array array, const double *numbers)
{
    size_t width = array_width(array), at = obj->counts[array]++;
    obj->lists[array] = grow(obj->lists[array], at, width * sizeof(float));
    for (size_t i = 0; i < width; i++)
        obj->lists[array][at * width + i] = (float)numbers[i];
}

static bool at_line_end(Cursor *cursor)
{
    skip_blanks(cursor);
    return *cursor->at == '\n' || *cursor->at == '#' || cursor->at == cursor->end;
}

static bool read_values(Obj *obj, Cursor *cursor, Array array)
{
    double numbers[7] = {[6] = 1};
    size_t count = 0;
    while (!at_line_end(cursor))
        if (count == 6 || !take_number(cursor, &numbers[count++]))
            return false;
    if (array != ARRAY_POSITION) {
        add_to_list(obj, array, numbers);
        return count == 3 || count == array_width(array);
    }
    obj->latest = grow(obj->latest, obj->counts[array], sizeof(uint32_t));
    obj->latest[obj->counts[array]] = 0;
    add_to_list(obj, array, numbers);
    if (count == 6)
        add_to_list(obj, ARRAY_COLOR, numbers + 3);
    return (count == 3 && !obj->counts[ARRAY_COLOR]) || (count == 6 && obj->counts[ARRAY_COLOR] == obj->counts[array]);
}

/* A negative index counts back from the latest. */
static bool take_index(const Obj *obj, Cursor *cursor, Array array, Corner *corner)
{
    bool from_end = *cursor->at == '-';
    size_t index = 0, count = obj->counts[array];
    for (cursor->at += from_end; is_digit(*cursor->at) && index <= count; cursor->at++)
        index = 10 * index + (size_t)(*cursor->at - '0');
    corner->indices[array] = (uint32_t)(from_end ? count + 1 - index : index);
    return index >= 1 && index <= count;
}

/* P, P/T, P//N or P/T/N. */
static bool take_corner(const Obj *obj, Cursor *cursor, Corner *corner)
{
    if (!take_index(obj, cursor, ARRAY_POSITION, corner))
        return false;
    if (*cursor->at == '/' && *++cursor->at != '/' && !take_index(obj, cursor, ARRAY_UV, corner))
        return false;
    if (*cursor->at != '/')
        return true;
    cursor->at++;
    return take_index(obj, cursor, ARRAY_NORMAL, corner);
}

/* Declines a corner that has other arrays than the first had. */
static bool make_vertex(Obj *obj, Corner corner)
{
    Mesh *mesh = obj->mesh;
    size_t vertex = mesh->vertex_count;
    for (int array = 0; array < ARRAY_COUNT; array++) {
        size_t width = array_width(array), index = corner.indices[array == ARRAY_COLOR ? ARRAY_POSITION : array];
        bool is_present = index && obj->lists[array];
        if (vertex > 0 && is_present != (mesh->arrays[array] != NULL))
            return false;
        if (!is_present)
            continue;
        mesh->arrays[array] = grow(mesh->arrays[array], vertex, width * sizeof(float));
        memcpy(mesh->arrays[array] + vertex * width, obj->lists[array] + (index - 1) * width, width * sizeof(float));
    }
    *APPEND(obj->corners, mesh->vertex_count) = corner;
    return mesh->vertex_count < INT32_MAX;
}

static bool find_vertex(Obj *obj, Corner corner, uint32_t *vertex)
{
    uint32_t *latest = &obj->latest[corner.indices[ARRAY_POSITION] - 1];
    corner.earlier = *latest;
    for (uint32_t link = *latest, seen = 0; link && seen < LONGEST_CHAIN;
         link = obj->corners[link - 1].earlier, seen++) {
        *vertex = link - 1;
        if (memcmp(obj->corners[*vertex].indices, corner.indices, sizeof corner.indices) == 0)
            return true;
    }
    *vertex = (uint32_t)obj->mesh->vertex_count;
    *latest = *vertex + 1;
    return make_vertex(obj, corner);
}

static bool read_face(Obj *obj, Cursor *cursor)
{
    uint32_t vertices[4] = {0};
    int count = 0;
    while (!at_line_end(cursor)) {
        Corner corner = {0};
        if (count == 4 || !take_corner(obj, cursor, &corner) || !find_vertex(obj, corner, &vertices[count++]))
            return false;
    }
    bare_add_face(obj->mesh, vertices, count);
    return count >= 3;
}

static bool take_keyword(Cursor *cursor, const char *word)
{
    size_t length = strlen(word);
    bool matches = strncmp(cursor->at, word, length) == 0 && is_blank(cursor->at[length]);
    cursor->at += matches ? length : 0;
    return matches;
}

static bool read_statement(Obj *obj, Cursor *cursor)
{
    if (at_line_end(cursor))
        return true;
    if (take_keyword(cursor, "f"))
        return read_face(obj, cursor);
    if (take_keyword(cursor, "v"))
        return read_values(obj, cursor, ARRAY_POSITION);
    if (take_keyword(cursor, "vn"))
        return read_values(obj, cursor, ARRAY_NORMAL);
    if (take_keyword(cursor, "vt"))
        return read_values(obj, cursor, ARRAY_UV);
    return is_one_of(cursor->at, strcspn(cursor->at, " \t\r\n"), "o g s");
}

/* Returns false at a lone CR, which ends the lines of some very old files. */
static bool skip_line(Cursor *cursor)
{
    while (cursor->at < cursor->end && *cursor->at != '\n')
        if (*cursor->at++ == '\r' && *cursor->at != '\n')
            return false;
    cursor->at += cursor->at < cursor->end;
    return true;
}

static bool make_cloud(Obj *obj)
{
    size_t count = obj->counts[ARRAY_POSITION];
    bool has_normals = obj->counts[ARRAY_NORMAL] == count;
    for (uint32_t i = 1; i <= count; i++)
        if (!make_vertex(obj, (Corner){.indices = {[ARRAY_POSITION] = i, [ARRAY_NORMAL] = has_normals ? i : 0}}))
            return false;
    return true;
}

bool bare_read_obj(Mesh *mesh, Cursor *cursor)
{
    Obj obj = {.mesh = mesh};
    bool is_bare = true;
    while (is_bare && cursor->at < cursor->end)
        is_bare = read_statement(&obj, cursor) && skip_line(cursor);
    if (is_bare && mesh->vertex_count == 0)
        is_bare = make_cloud(&obj);
    for (int array = 0; array < ARRAY_COUNT; array++)
        free(obj.lists[array]);
    free(obj.latest);
    free(obj.corners);
    return is_bare;
}
