/* Shader and program objects, and the executables that linking makes.
 *
 * Shaders and programs share one name table. Unlike other objects, one that is deleted while attached or in use keeps
 * its name: it goes when the table's reference is the only one left. */
#pragma once

#include "explain/explain.h"
#include "gl/limits.h"
#include "gl/object.h"
#include "glsl/glsl.h"

/* The first member of both. */
typedef struct GlslObject {
    Object object;
    GLenum kind; /* GL_SHADER or GL_PROGRAM */
    bool delete_pending;
} GlslObject;

typedef struct ShaderObject {
    GlslObject header;
    GLenum type;
    Stage stage;
    char *source;   /* or NULL */
    GlslUnit *unit; /* from the last compile, or NULL */
} ShaderObject;

/* It owns the names. */
typedef struct BindingList {
    GlslBinding *items;
    uint32_t count;
} BindingList;

/* What a program has been told for its next link. */
typedef struct LinkSettings {
    BindingList attributes, outputs, feedback;
    GLenum feedback_mode;
} LinkSettings;

/* All that glUniform* needs to know about a location. */
typedef struct UniformSlot {
    uint32_t offset;   /* in the store */
    uint32_t elements; /* from this one to the end of its array */
    uint8_t scalar, columns, rows;
    bool is_array;
} UniformSlot;

/* The result of a link that succeeded. It outlives a failed relink for as long as it is in use. */
typedef struct Executable {
    Object object;
    uint8_t *store; /* the values of the default uniforms */
    UniformSlot *slots;
    uint32_t slot_count;
    uint32_t attributes_read;   /* a bit for each location */
    uint8_t *depth_range[3];    /* where the store has gl_DepthRange's near, far and diff, or NULL */
    uint32_t feedback_users;    /* active transform feedback objects */
    GLuint *block_bindings;     /* by block */
    uint32_t *uniforms_by_name; /* a hash table of 1 + index, twice as long as there are uniforms, and one more */
    GlslProgram *linked;
    Program *code; /* NULL without a vertex shader */

    struct VariantCache *variants; /* the compatibility profile's, or NULL */

    /* What it was linked from. */
    GlslUnit **units;
    uint32_t unit_count;
    LinkSettings settings;
    GlslVariant additions; /* its units are retained */
    Dossier dossier;
} Executable;

typedef struct ProgramObject {
    GlslObject header;
    ShaderObject **shaders;
    uint32_t shader_count;
    LinkSettings settings;
    Executable *executable; /* NULL unless the last link succeeded */
    char *log;              /* or NULL */
    bool validated, binary_retrievable;
} ProgramObject;

typedef struct ProgramState {
    ProgramObject *current; /* both or neither are NULL */
    Executable *executable;
} ProgramState;

void programs_free(Context *ctx);
GlslApi glsl_api(const Context *ctx);

/* These return NULL after an error. */
ShaderObject *require_shader(Context *ctx, GLuint name);
ProgramObject *require_program(Context *ctx, GLuint name);
Executable *require_linked(Context *ctx, GLuint name);

/* What the queries of a program see: with no successful link, an executable that has nothing in it. */
const Executable *require_interface(Context *ctx, GLuint name);

void *glsl_object_create(Context *ctx, GLenum kind, size_t size, void (*destroy)(Object *));
void glsl_object_delete(Context *ctx, GlslObject *object);
void glsl_object_release(Context *ctx, GlslObject *object); /* accepts NULL */

bool bindings_append(BindingList *list, GlslBinding binding); /* false if memory ran out */
void bindings_free(BindingList *list);
void link_settings_free(LinkSettings *settings);

/* NULL if the link fails. `*log` is then NULL if memory ran out; the caller frees it. */
Executable *executable_link(Context *ctx, GlslUnit *const *units, uint32_t unit_count, const LinkSettings *settings,
                            const GlslVariant *variant, char **log);

GlslProgram *executable_link_with_journal(const Context *ctx, const Executable *executable);

/* "name[3]" is element 3 of the first `length` characters. A name with no subscript is element 0 of itself. */
typedef struct ElementName {
    const char *text;
    size_t length;
    uint32_t element;
} ElementName;

ElementName element_name(const char *text);
bool names_element_of(ElementName wanted, const char *name, bool is_array, uint32_t size);
const GlslUniform *executable_find_uniform(const Executable *executable, ElementName name); /* or NULL */

/* A unit that samplers of different types use, which makes a program invalid, or -1. */
int executable_unit_in_conflict(const Executable *executable);
GLuint sampler_unit(const Executable *executable, const GlslSampler *sampler);

/* glUniform*, glUniformMatrix* and glGetUniform*. */
void uniform_set(Context *ctx, GLint location, GLsizei count, unsigned rows, GLenum type, const void *values);
void uniform_set_matrix(Context *ctx, GLint location, GLsizei count, unsigned columns, unsigned rows, bool transpose,
                        const float *values);
void uniform_get(Context *ctx, GLuint program, GLint location, GLenum type, GLsizei room, void *values);

/* The size of the buffer that a name needs. */
static inline GLint name_size(const char *name, bool is_array)
{
    return (GLint)(strlen(name) + (is_array ? sizeof "[0]" : 1));
}

/* The same for a log, which may be NULL. An empty one needs none. */
static inline GLint log_size(const char *log)
{
    return log && *log ? name_size(log, false) : 0;
}

/* The outputs of a glGetActive* call. */
typedef struct ActiveOutputs {
    GLsizei room, *length;
    GLint *size;
    GLenum *type;
    GLchar *name;
} ActiveOutputs;

void return_active(Context *ctx, const GlslVariable *variable, const char *suffix, ActiveOutputs to);
