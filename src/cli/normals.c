/* Normals for a mesh that has none, in time that grows as the mesh does.
 *
 * The faces that meet at one place fall into patches, each of faces that point much the same way, and a corner
 * takes its patch's average. So a scan comes out smooth, and a cube sharp. Vertices are matched by position,
 * because files split them at texture seams, or give every face its own. */
#include "model.h"

#define NONE UINT32_MAX

enum { MOST_PATCHES_AT_A_PLACE = 16, LOOK_AHEAD = 16 };
static const float crease_cosine = 0.64F; /* 50 degrees */

typedef struct Patch {
    vec3 sum;      /* of unit face normals */
    uint32_t next; /* another patch at the same place */
} Patch;

typedef struct Patches {
    Patch *items; /* the first patch at a place has that place's number */
    size_t count;
} Patches;

static uint64_t hash_position(const vec3 position)
{
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++) {
        uint32_t bits;
        memcpy(&bits, &(float){position[i] + 0.0F}, sizeof bits); /* adding zero turns -0 into 0 */
        hash = (hash ^ bits) * 0x9e3779b97f4a7c15ULL;
        hash ^= hash >> 32;
    }
    return hash;
}

static bool same_position(const vec3 a, const vec3 b)
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* For each vertex, the first that has its position. */
static uint32_t *find_places(const Mesh *mesh)
{
    const vec3 *positions = (const vec3 *)mesh->arrays[ARRAY_POSITION];
    size_t capacity = 16;
    while (capacity < 2 * mesh->vertex_count)
        capacity *= 2;
    uint32_t *table = memset(resize(NULL, capacity, sizeof *table), 0xff, capacity * sizeof *table);
    uint32_t *places = resize(NULL, mesh->vertex_count, sizeof *places);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (vertex + LOOK_AHEAD < mesh->vertex_count)
            __builtin_prefetch(&table[hash_position(positions[vertex + LOOK_AHEAD]) & (capacity - 1)]);
        places[vertex] = vertex;
        if (!same_position(positions[vertex], positions[vertex]))
            continue; /* NaN */
        size_t slot = hash_position(positions[vertex]) & (capacity - 1);
        while (table[slot] != NONE && !same_position(positions[table[slot]], positions[vertex]))
            slot = (slot + 1) & (capacity - 1);
        if (table[slot] == NONE)
            table[slot] = vertex;
        places[vertex] = table[slot];
    }
    free(table);
    return places;
}

void mesh_face_normal(vec3 normal, const Mesh *mesh, const uint32_t *corners)
{
    /* In double precision, as the square of an area easily leaves the range of a float. */
    const vec3 *positions = (const vec3 *)mesh->arrays[ARRAY_POSITION];
    const float *a = positions[corners[0]], *b = positions[corners[1]], *c = positions[corners[2]];
    double u[3] = {b[0] - a[0], b[1] - a[1], b[2] - a[2]}, v[3] = {c[0] - a[0], c[1] - a[1], c[2] - a[2]};
    double x = u[1] * v[2] - u[2] * v[1], y = u[2] * v[0] - u[0] * v[2], z = u[0] * v[1] - u[1] * v[0];
    double scale = 1 / sqrt(x * x + y * y + z * z);
    bool has_area = scale > 0 && isfinite(scale);
    normal[0] = has_area ? (float)(x * scale) : 0;
    normal[1] = has_area ? (float)(y * scale) : 0;
    normal[2] = has_area ? (float)(z * scale) : 0;
}

/* An empty patch takes any face, and a face with no area joins any patch. */
static bool belongs(const Patch *patch, const vec3 normal)
{
    float along = vec3_dot(patch->sum, normal);
    float needed = crease_cosine * crease_cosine * vec3_dot(patch->sum, patch->sum) * vec3_dot(normal, normal);
    return along * fabsf(along) >= needed;
}

static uint32_t join_patch(Patches *patches, uint32_t place, const vec3 normal)
{
    uint32_t at = place;
    for (int seen = 1; seen < MOST_PATCHES_AT_A_PLACE && !belongs(&patches->items[at], normal); seen++) {
        if (!patches->items[at].next)
            patches->items[at].next = (uint32_t)patches->count++;
        at = patches->items[at].next;
    }
    vec3_add(patches->items[at].sum, patches->items[at].sum, normal);
    return at;
}

static uint32_t copy_vertex(Mesh *mesh, size_t vertex)
{
    for (int array = 0; array < ARRAY_COUNT; array++) {
        float *values = mesh->arrays[array];
        size_t width = array_width(array);
        if (values)
            memcpy(values + mesh->vertex_count * width, values + vertex * width, width * sizeof(float));
    }
    return (uint32_t)mesh->vertex_count++;
}

/* A vertex keeps the patch of its first corner. A corner in another patch gets a copy of the vertex. */
static void assign_normals(Mesh *mesh, const Patches *patches, const uint32_t *corner_patches)
{
    Indices *corners = &mesh->indices[PRIMITIVE_TRIANGLE];
    size_t originals = mesh->vertex_count, copies = 0;
    uint32_t *vertex_patches = memset(resize(NULL, originals, sizeof(uint32_t)), 0xff, originals * sizeof(uint32_t));
    for (size_t i = 0; i < corners->count; i++) {
        uint32_t *patch = &vertex_patches[corners->items[i]];
        *patch = *patch == NONE ? corner_patches[i] : *patch;
        copies += *patch != corner_patches[i];
    }
    for (int array = 0; array < ARRAY_COUNT; array++)
        if (mesh->arrays[array])
            mesh->arrays[array] = resize(mesh->arrays[array], originals + copies, array_width(array) * sizeof(float));

    vec3 *normals = allocate(originals + copies, sizeof(vec3));
    for (size_t vertex = 0; vertex < originals; vertex++)
        if (vertex_patches[vertex] != NONE)
            vec3_normalize(normals[vertex], patches->items[vertex_patches[vertex]].sum);
    for (size_t i = 0; i < corners->count && copies; i++) {
        if (vertex_patches[corners->items[i]] != corner_patches[i]) {
            corners->items[i] = copy_vertex(mesh, corners->items[i]);
            vec3_normalize(normals[corners->items[i]], patches->items[corner_patches[i]].sum);
        }
    }
    mesh->arrays[ARRAY_NORMAL] = (float *)normals;
    free(vertex_patches);
}

void mesh_make_normals(Mesh *mesh)
{
    const Indices *corners = &mesh->indices[PRIMITIVE_TRIANGLE];
    uint32_t *places = find_places(mesh), *corner_patches = allocate(corners->count, sizeof(uint32_t));
    /* Room for the worst case costs nothing until it is touched. */
    Patches patches = {allocate(mesh->vertex_count + corners->count, sizeof(Patch)), mesh->vertex_count};
    for (size_t first = 0; first < corners->count; first += 3) {
        vec3 normal;
        mesh_face_normal(normal, mesh, corners->items + first);
        for (size_t i = first; i < first + 3; i++)
            corner_patches[i] = join_patch(&patches, places[corners->items[i]], normal);
    }
    assign_normals(mesh, &patches, corner_patches);
    free(patches.items);
    free(corner_patches);
    free(places);
}
