/* A model in memory, whatever it came from. Coordinates are kept as the file has them.
 *
 * Invariant: every index is less than its mesh's vertex count. */
#pragma once

#include "options.h"
#include "picture.h"

#include <clipspace/math.h>

typedef enum Array { ARRAY_POSITION, ARRAY_NORMAL, ARRAY_UV, ARRAY_COLOR, ARRAY_COUNT } Array;

static inline size_t array_width(Array array)
{
    return (const size_t[ARRAY_COUNT]){3, 3, 2, 4}[array];
}

/* Each has one corner more than the one before. */
typedef enum Primitive { PRIMITIVE_POINT, PRIMITIVE_LINE, PRIMITIVE_TRIANGLE, PRIMITIVE_COUNT } Primitive;

typedef struct Indices {
    uint32_t *items;
    size_t count;
} Indices;

typedef enum Alpha { ALPHA_OPAQUE, ALPHA_CUT_OUT, ALPHA_BLENDED } Alpha;
typedef enum Wrap { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } Wrap;

/* A texture file that materials share. It has no pixels if it could not be read. */
typedef struct Skin {
    char *name;
    Picture picture;
    bool has_holes;
} Skin;

typedef struct Material {
    vec4 color;
    bool textured;
    size_t skin;
    Wrap wrap[2];
    Alpha alpha;
    float cutoff;
} Material;

typedef struct Mesh {
    size_t vertex_count;
    float *arrays[ARRAY_COUNT]; /* null where the mesh has none */
    Indices indices[PRIMITIVE_COUNT];
    Material material;
} Mesh;

/* A mesh, placed in the world. */
typedef struct Part {
    size_t mesh;
    mat4 transform;
} Part;

typedef struct Model {
    Mesh *meshes;
    Part *parts;
    Skin *skins;
    size_t mesh_count, part_count, skin_count;
    vec3 centre, extent; /* of the box around it, in the world */
    float radius;        /* of a sphere about that centre */
} Model;

/* The model that the options name, with normals. With none, a quad that covers clip space. */
Model model_load(const Options *options);
void model_free(Model *model);
void model_world_position(vec4 out, const Model *model, const Part *part, size_t vertex);

/* Makes `mesh` the whole of `model`, plainly coloured. */
void model_set_mesh(Model *model, Mesh mesh);
Material material_plain(const Mesh *mesh);
/* A mesh with no indices is drawn as a point for each vertex. */
bool mesh_is_cloud(const Mesh *mesh);
void mesh_free(Mesh *mesh);

/* Of unit length, or zero if the triangle has no area. */
void mesh_face_normal(vec3 normal, const Mesh *mesh, const uint32_t *corners);
/* Smooth across gentle edges and sharp across creases. May add vertices. */
void mesh_make_normals(Mesh *mesh);
/* Texture coordinates projected on the mesh along its thinnest axis, for the caller to free. */
float *mesh_project_uv(const Mesh *mesh);

/* The sources of models. */
bool shape_make(Model *model, const char *name, int subdivisions);
void shape_suggest(Suggestion *suggestion);
void import_model(Model *model, const char *path);
