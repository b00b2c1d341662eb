/* Of a material we keep the base colour, its texture, and how its alpha is meant.
 *
 * glTF says exactly how these combine. The older formats leave it open, and there we do as their viewers do: a
 * texture or vertex colours replace the diffuse colour, and a texture's alpha cuts holes. */
#include "import.h"

#include <assimp/GltfMaterial.h>
#include <assimp/material.h>
#include <ctype.h>
#include <dirent.h>
#include <unistd.h>

static const char *file_name(const char *path)
{
    for (const char *next = path; *next; next++)
        if (*next == '/' || *next == '\\')
            path = next + 1;
    return path;
}

/* A material names an embedded texture by "*INDEX", or by the file that it once was. */
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name)
{
    if (name[0] == '*') {
        unsigned long index = strtoul(name + 1, NULL, 10);
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    }
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (strcmp(file_name(scene->mTextures[i]->mFilename.data), file_name(name)) == 0)
            return scene->mTextures[i];
    return NULL;
}

static const char *decode_embedded(Picture *picture, const struct aiTexture *texture)
{
    if (texture->mHeight == 0)
        return picture_decode(picture, texture->pcData, texture->mWidth);
    size_t width = texture->mWidth, height = texture->mHeight;
    *picture = (Picture){(int)width, (int)height, allocate(width * height, 4)};
    for (size_t i = 0; i < width * height; i++) {
        struct aiTexel texel = texture->pcData[(height - 1 - i / width) * width + i % width];
        memcpy(picture->pixels + 4 * i, (uint8_t[]){texel.r, texel.g, texel.b, texel.a}, 4);
    }
    return NULL;
}

/* Turns backslashes into slashes, and a URI's %20 into a space. */
static void tidy_path(char *path)
{
    char *out = path;
    for (const char *in = path; *in; in++) {
        if (in[0] == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2])) {
            *out++ = (char)strtol((char[]){in[1], in[2], 0}, NULL, 16);
            in += 2;
        } else {
            *out++ = (char)(*in == '\\' ? '/' : *in);
        }
    }
    *out = 0;
}

static char *find_in_any_case(const char *folder, const char *name)
{
    char *path = NULL;
    DIR *entries = opendir(folder);
    if (!entries)
        return NULL;
    for (const struct dirent *entry; !path && (entry = readdir(entries));)
        if (strcasecmp(entry->d_name, name) == 0)
            path = format_text("%s%s", folder, entry->d_name);
    closedir(entries);
    return path;
}

/* Models travel, so a texture that is not where its author had it is looked for beside the model. */
static const char *load_beside(Picture *picture, const char *model_path, const char *name)
{
    const char *slash = strrchr(model_path, '/');
    char *folder = slash ? format_text("%.*s/", (int)(slash - model_path), model_path) : format_text("./");
    char *tidy = format_text("%s", name);
    tidy_path(tidy);
    char *path = format_text("%s%s", tidy[0] == '/' ? "" : folder, tidy);
    char *nearby = access(path, F_OK) == 0 ? NULL : find_in_any_case(folder, file_name(tidy));
    const char *problem = picture_load(picture, nearby ? nearby : path);
    free(nearby);
    free(path);
    free(tidy);
    free(folder);
    return problem;
}

static size_t find_skin(const Import *import, const char *name)
{
    Model *model = import->model;
    for (size_t i = 0; i < model->skin_count; i++)
        if (strcmp(model->skins[i].name, name) == 0)
            return i;
    Skin skin = {.name = format_text("%s", name)};
    const struct aiTexture *embedded = find_embedded(import->scene, name);
    const char *problem =
        embedded ? decode_embedded(&skin.picture, embedded) : load_beside(&skin.picture, import->path, name);
    if (problem)
        warn("cannot read the model's texture '%s': %s; give one with --texture FILE", name, problem);
    else
        skin.has_holes = !picture_is_opaque(&skin.picture);
    *APPEND(model->skins, model->skin_count) = skin;
    return model->skin_count - 1;
}

static unsigned read_texture(const Import *import, const struct aiMaterial *source, Material *material)
{
    struct aiString name;
    unsigned uv_set = 0;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    enum aiTextureType type =
        aiGetMaterialTextureCount(source, aiTextureType_BASE_COLOR) ? aiTextureType_BASE_COLOR : aiTextureType_DIFFUSE;
    if (aiGetMaterialTexture(source, type, 0, &name, NULL, &uv_set, NULL, NULL, modes, NULL) != aiReturn_SUCCESS)
        return 0;
    material->skin = find_skin(import, name.data);
    material->textured = import->model->skins[material->skin].picture.pixels != NULL;
    for (int i = 0; i < 2; i++)
        if (modes[i] != aiTextureMapMode_Wrap)
            material->wrap[i] = modes[i] == aiTextureMapMode_Mirror ? WRAP_MIRROR : WRAP_CLAMP;
    return uv_set;
}

static float number_or(float otherwise, const struct aiMaterial *source, const char *key, unsigned type, unsigned index)
{
    float value = otherwise;
    aiGetMaterialFloatArray(source, key, type, index, &value, NULL);
    return value;
}

/* glTF's colours are linear, and we light in the space of the picture. */
static float encode_srgb(float linear)
{
    return linear <= 0.0031308F ? 12.92F * linear : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
}

static void read_gltf_color(const struct aiMaterial *source, const char *alpha_mode, Material *material)
{
    struct aiColor4D color = {1, 1, 1, 1};
    aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &color);
    memcpy(material->color, (vec4){encode_srgb(color.r), encode_srgb(color.g), encode_srgb(color.b), color.a},
           sizeof(vec4));
    if (strcmp(alpha_mode, "BLEND") == 0)
        material->alpha = ALPHA_BLENDED;
    if (strcmp(alpha_mode, "MASK") == 0)
        material->alpha = ALPHA_CUT_OUT;
    material->cutoff = number_or(0.5F, source, AI_MATKEY_GLTF_ALPHACUTOFF);
}

static void read_classic_color(const Import *import, const struct aiMaterial *source, Mesh *mesh)
{
    Material *material = &mesh->material;
    struct aiString name;
    bool is_stand_in = aiGetMaterialString(source, AI_MATKEY_NAME, &name) != aiReturn_SUCCESS ||
                       strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0;
    struct aiColor4D color;
    if (material->textured)
        memcpy(material->color, (vec3){1, 1, 1}, sizeof(vec3));
    else if (!is_stand_in && !mesh->arrays[ARRAY_COLOR] &&
             aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &color) == aiReturn_SUCCESS)
        memcpy(material->color, &color, sizeof(vec3));

    /* Exporters disagree on whether 0 or 1 is opaque, and nobody means a model to be invisible. */
    float opacity = number_or(1, source, AI_MATKEY_OPACITY);
    if (opacity > 0 && opacity < 1) {
        material->alpha = ALPHA_BLENDED;
        material->color[3] = opacity;
    } else if (material->textured && import->model->skins[material->skin].has_holes) {
        material->alpha = ALPHA_CUT_OUT;
        material->cutoff = 0.5F;
    }
}

unsigned import_material(const Import *import, const struct aiMesh *source, Mesh *mesh)
{
    mesh->material = material_plain(mesh);
    if (source->mMaterialIndex >= import->scene->mNumMaterials)
        return 0;
    const struct aiMaterial *material = import->scene->mMaterials[source->mMaterialIndex];
    unsigned uv_set = read_texture(import, material, &mesh->material);
    struct aiString alpha_mode;
    if (aiGetMaterialString(material, AI_MATKEY_GLTF_ALPHAMODE, &alpha_mode) == aiReturn_SUCCESS)
        read_gltf_color(material, alpha_mode.data, &mesh->material);
    else
        read_classic_color(import, material, mesh);
    return uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS && source->mTextureCoords[uv_set] ? uv_set : 0;
}
