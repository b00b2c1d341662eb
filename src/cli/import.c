/* Model files, through Assimp.
 *
 * Of Assimp's processing steps we use only triangulation, and that only where there are polygons: the rest cost more
 * than drawing does, and some move the coordinates. So the indices are checked here. */
#include "import.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <signal.h>
#include <unistd.h>

/* Assimp reads files through us, because several of its importers misread a byte order mark. */

typedef struct OpenFile {
    struct aiFile calls;
    char *bytes;
    size_t size, at;
} OpenFile;

static size_t file_read(struct aiFile *calls, char *out, size_t size, size_t count)
{
    OpenFile *file = (OpenFile *)calls;
    size_t available = size ? (file->size - file->at) / size : 0;
    count = count < available ? count : available;
    memcpy(out, file->bytes + file->at, size * count);
    file->at += size * count;
    return count;
}

static size_t file_tell(struct aiFile *calls)
{
    return ((OpenFile *)calls)->at;
}

static size_t file_size(struct aiFile *calls)
{
    return ((OpenFile *)calls)->size;
}

static enum aiReturn file_seek(struct aiFile *calls, size_t offset, enum aiOrigin origin)
{
    OpenFile *file = (OpenFile *)calls;
    size_t at = offset + (origin == aiOrigin_CUR ? file->at : 0) + (origin == aiOrigin_END ? file->size : 0);
    if (at > file->size)
        return aiReturn_FAILURE;
    file->at = at;
    return aiReturn_SUCCESS;
}

static void file_flush(struct aiFile *calls)
{
    (void)calls;
}

static struct aiFile *file_open(struct aiFileIO *system, const char *path, const char *mode)
{
    (void)system, (void)mode;
    size_t size;
    char *bytes = has_extension(path, "bin") ? read_file(path, &size) : read_text_file(path, &size);
    if (!bytes)
        return NULL;
    OpenFile *file = allocate(1, sizeof *file);
    *file = (OpenFile){{file_read, NULL, file_tell, file_size, file_seek, file_flush, NULL}, bytes, size, 0};
    return &file->calls;
}

static void file_close(struct aiFileIO *system, struct aiFile *calls)
{
    (void)system;
    free(((OpenFile *)calls)->bytes);
    free(calls);
}

/* Some damaged files crash Assimp. The user should still learn which file is at fault. */

static char *crash_message;

static void report_crash(int signal_number)
{
    (void)signal_number;
    ssize_t written = write(STDERR_FILENO, crash_message, strlen(crash_message));
    (void)written;
    _exit(EXIT_FAILURE);
}

static void handle_crashes(void (*handler)(int))
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE};
    for (size_t i = 0; i < COUNT(signals); i++)
        signal(signals[i], handler);
}

static _Noreturn void refuse(const char *path, const char *reason)
{
    fail("cannot read the model '%s': %.*s", path, (int)strcspn(reason, "\r\n"), reason);
}

/* Returns whether any face has more than three corners. */
static bool check_faces(const struct aiScene *scene, const char *path)
{
    bool has_polygons = false;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[i];
        for (unsigned j = 0; mesh->mFaces && j < mesh->mNumFaces; j++) {
            const struct aiFace *face = &mesh->mFaces[j];
            has_polygons |= face->mNumIndices > 3;
            for (unsigned corner = 0; corner < face->mNumIndices; corner++)
                if (face->mIndices[corner] >= mesh->mNumVertices)
                    refuse(path, "a face uses a vertex that does not exist");
        }
    }
    return has_polygons;
}

static const struct aiScene *read_scene(const char *path)
{
    static struct aiFileIO files = {file_open, file_close, NULL};
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const struct aiScene *scene = aiImportFileExWithProperties(path, 0, &files, settings);
    aiReleasePropertyStore(settings);
    if (scene && check_faces(scene, path))
        scene = aiApplyPostProcessing(scene, aiProcess_Triangulate);
    if (!scene)
        refuse(path, aiGetErrorString());
    return scene;
}

/* Takes the leading floats of each of Assimp's records, which are `stride` floats long. */
static void copy_array(Mesh *mesh, Array array, const void *source, size_t stride)
{
    if (!source)
        return;
    size_t width = array_width(array);
    float *values = mesh->arrays[array] = resize(NULL, mesh->vertex_count, width * sizeof(float));
    for (size_t i = 0; i < mesh->vertex_count; i++)
        for (size_t j = 0; j < width; j++)
            values[i * width + j] = ((const float *)source)[i * stride + j];
}

static void copy_faces(Mesh *mesh, const struct aiMesh *source)
{
    for (unsigned i = 0; source->mFaces && i < source->mNumFaces; i++) {
        const struct aiFace *face = &source->mFaces[i];
        if (face->mNumIndices < 1 || face->mNumIndices > PRIMITIVE_COUNT)
            continue;
        Indices *indices = &mesh->indices[face->mNumIndices - 1];
        for (unsigned corner = 0; corner < face->mNumIndices; corner++)
            *APPEND(indices->items, indices->count) = face->mIndices[corner];
    }
}

static Mesh copy_mesh(const Import *import, const struct aiMesh *source)
{
    Mesh mesh = {.vertex_count = source->mVertices ? source->mNumVertices : 0};
    if (mesh.vertex_count == 0)
        return mesh;
    copy_array(&mesh, ARRAY_POSITION, source->mVertices, 3);
    copy_array(&mesh, ARRAY_NORMAL, source->mNormals, 3);
    copy_array(&mesh, ARRAY_COLOR, source->mColors[0], 4);
    copy_array(&mesh, ARRAY_UV, source->mTextureCoords[import_material(import, source, &mesh)], 3);
    copy_faces(&mesh, source);
    return mesh;
}

typedef struct Placed {
    const struct aiNode *node;
    mat4 parent;
} Placed;

/* Walks the tree breadth first, as it may be deeper than the stack. */
static void place_parts(Model *model, const struct aiNode *root)
{
    Placed *queue = NULL;
    size_t count = 0;
    APPEND(queue, count)->node = root;
    mat4_identity(queue->parent);
    for (size_t next = 0; next < count; next++) {
        const struct aiNode *node = queue[next].node;
        Part part;
        memcpy(part.transform, &node->mTransformation, sizeof(mat4));
        mat4_transpose(part.transform, part.transform);
        mat4_mul(part.transform, queue[next].parent, part.transform);
        for (unsigned i = 0; i < node->mNumMeshes; i++) {
            part.mesh = node->mMeshes[i];
            if (part.mesh < model->mesh_count && model->meshes[part.mesh].vertex_count)
                *APPEND(model->parts, model->part_count) = part;
        }
        for (unsigned i = 0; i < node->mNumChildren; i++) {
            Placed *child = APPEND(queue, count);
            child->node = node->mChildren[i];
            mat4_copy(child->parent, part.transform);
        }
    }
    free(queue);
}

void import_model(Model *model, const char *path)
{
    crash_message = format_text("clipspace: cannot read the model '%s': it made Assimp crash\n", path);
    handle_crashes(report_crash);
    Import import = {model, read_scene(path), path};
    for (unsigned i = 0; i < import.scene->mNumMeshes; i++) {
        Mesh mesh = copy_mesh(&import, import.scene->mMeshes[i]);
        *APPEND(model->meshes, model->mesh_count) = mesh;
    }
    if (import.scene->mRootNode)
        place_parts(model, import.scene->mRootNode);
    aiReleaseImport(import.scene);
    handle_crashes(SIG_DFL);
    free(crash_message);
}
