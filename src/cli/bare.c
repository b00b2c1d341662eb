#include "bare.h"

#include <errno.h>

/* Binary STL: 80 bytes of title, a count, and that many facets. A facet is a normal, three corners and two bytes that
 * some programs use for a colour. */
enum { TITLE = 80, HEADER = 84, FACET = 50, HAS_COLOR = 0x80 };

size_t stl_promised_size(Cursor file)
{
    uint32_t count = 0;
    if (file.end - file.at >= HEADER)
        memcpy(&count, file.at + TITLE, sizeof count);
    return HEADER + (size_t)count * FACET;
}

static bool read_stl(Mesh *mesh, Cursor *cursor)
{
    size_t size = (size_t)(cursor->end - cursor->at);
    if (size != stl_promised_size(*cursor) || size / FACET > INT32_MAX / 3)
        return false;

    mesh->vertex_count = (size - HEADER) / FACET * 3;
    float *positions = mesh->arrays[ARRAY_POSITION] = resize(NULL, mesh->vertex_count, sizeof(vec3));
    float *normals = mesh->arrays[ARRAY_NORMAL] = resize(NULL, mesh->vertex_count, sizeof(vec3));
    uint32_t first = 0;
    for (const char *facet = cursor->at + HEADER; facet < cursor->end; facet += FACET, first += 3) {
        if (facet[FACET - 1] & HAS_COLOR)
            return false;
        memcpy(positions + 3 * (size_t)first, facet + sizeof(vec3), 3 * sizeof(vec3));
        for (size_t corner = first; corner < first + 3; corner++)
            memcpy(normals + 3 * corner, facet, sizeof(vec3));
        bare_add_face(mesh, (uint32_t[4]){first, first + 1, first + 2}, 3);
    }
    return true;
}

void bare_add_face(Mesh *mesh, const uint32_t corners[4], int count)
{
    int start = 0;
    if (count == 4) {
        vec3 first, second;
        mesh_face_normal(first, mesh, corners);
        mesh_face_normal(second, mesh, (uint32_t[]){corners[0], corners[2], corners[3]});
        start = vec3_dot(first, second) < 0;
    }
    Indices *indices = &mesh->indices[PRIMITIVE_TRIANGLE];
    for (int i = start + 1; i + 1 < start + count; i++) {
        size_t triangle = indices->count / 3;
        indices->items = grow(indices->items, triangle, 3 * sizeof(uint32_t));
        memcpy(indices->items + indices->count, (uint32_t[]){corners[start], corners[i], corners[(i + 1) % 4]},
               3 * sizeof(uint32_t));
        indices->count += 3;
    }
}

bool bare_read(Model *model, const char *path)
{
    static const struct {
        const char *extension;
        bool (*read)(Mesh *mesh, Cursor *cursor);
    } readers[] = {{"obj", bare_read_obj}, {"ply", bare_read_ply}, {"stl", read_stl}};
    size_t size;
    char *bytes = read_text_file(path, &size);
    if (!bytes)
        fail("cannot read the model '%s': %s", path, strerror(errno));
    if (strncasecmp(bytes, "ply", strlen("ply")) == 0 && !has_extension(path, "stl") &&
        ply_header_has_no_break_space(bytes))
        fail("cannot read the model '%s': its header has a no-break space, as text copied from a web page often does; "
             "use plain spaces",
             path);
    Mesh mesh = {0};
    bool was_read = false;
    for (size_t i = 0; i < COUNT(readers); i++)
        if (has_extension(path, readers[i].extension))
            was_read = readers[i].read(&mesh, &(Cursor){bytes, bytes + size}) && mesh.vertex_count > 0;
    if (!was_read && is_cut_short(path, (Cursor){bytes, bytes + size}))
        fail("cannot read the model '%s': the file is cut short, or is not in the format that its name says", path);
    free(bytes);
    if (was_read)
        model_set_mesh(model, mesh);
    else
        mesh_free(&mesh);
    return was_read;
}
