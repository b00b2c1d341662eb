/* The part of importing that turns Assimp's materials into ours. */
#pragma once

#include "model.h"

#include <assimp/scene.h>

typedef struct Import {
    Model *model;
    const struct aiScene *scene;
    const char *path;
} Import;

/* Sets the mesh's material, reads its texture, and returns the set of texture coordinates that it uses. */
unsigned import_material(const Import *import, const struct aiMesh *source, Mesh *mesh);
