/* Objects, and the tables that give them names.
 *
 * Invariant: a table holds one reference to each of its objects, and so does each binding. The share group's lock
 * (gl/call.h) covers every call, so nothing here or in any object needs to be atomic. */
#pragma once

#include "gl/types.h"

/* The first member, called `object`, of each kind of object. */
typedef struct Object Object;
struct Object {
    uint32_t references;
    GLuint name;
    bool deleted;                    /* it has lost its name, and lives on in bindings */
    char *label;                     /* KHR_debug's, or NULL */
    void (*destroy)(Object *object); /* releases what it holds, but not its own memory; may be NULL */
};

/* Zeroed, with one reference. NULL if memory ran out. */
void *object_create(size_t size, GLuint name, void (*destroy)(Object *));
void object_free(Object *object);

/* These accept NULL. */
static inline void *object_retain(void *object)
{
    if (object)
        ((Object *)object)->references++;
    return object;
}

static inline void object_release(void *object)
{
    if (object && --((Object *)object)->references == 0)
        object_free(object);
}

static inline GLuint object_name(const void *object)
{
    return object ? ((const Object *)object)->name : 0;
}

/* Points a binding at an object, or at NULL. */
#define OBJECT_BIND(binding, bound)                                                                                    \
    do {                                                                                                               \
        void *unbound_object = (binding);                                                                              \
        (binding) = object_retain(bound);                                                                              \
        object_release(unbound_object);                                                                                \
    } while (0)

/* A name is free, reserved (by glGen*, with no object until it is first bound), or an object's. Zero is the empty
 * table, and name 0 is never in it. */
typedef struct NameTable {
    struct NameSlot {
        GLuint name; /* 0 for an empty slot */
        Object *object;
    } * slots;
    uint32_t capacity, count, longest_search;
    GLuint last_given;
} NameTable;

struct NameSlot *names_search(const NameTable *table, GLuint name);

/* The object, or NULL for a name that is free or only reserved. */
static inline void *names_find(const NameTable *table, GLuint name)
{
    if (UNLIKELY(!table->capacity))
        return NULL;
    const struct NameSlot *slot = &table->slots[name & (table->capacity - 1)];
    if (UNLIKELY(slot->name != name))
        slot = names_search(table, name);
    return slot ? slot->object : NULL;
}

/* Whether the name is reserved or an object's. */
bool names_in_use(const NameTable *table, GLuint name);

/* Reserves the first of `count` consecutive free names, and the others. 0 if memory ran out. */
GLuint names_reserve(NameTable *table, GLuint count);

/* Creates an object under a name that has none. The table holds its one reference. NULL if memory ran out. */
void *names_create(NameTable *table, GLuint name, size_t size, void (*destroy)(Object *));
void *names_create_next(NameTable *table, size_t size, void (*destroy)(Object *)); /* under a new name */

/* Frees the name, if it is in use, and drops the table's reference. */
void names_remove(NameTable *table, GLuint name);
void names_free(NameTable *table);

/* The whole of a glGen* call, with its errors. */
void names_generate(Context *ctx, NameTable *table, GLsizei count, GLuint *names);

/* The object for a name that is being bound for the first time, or NULL after an error. Unless `takes_any_name`, the
 * name must have come from glGen*. */
void *names_adopt(Context *ctx, NameTable *table, GLuint name, bool takes_any_name, size_t size,
                  void (*destroy)(Object *));

/* The whole of a glDelete* call. `unbind`, which may be NULL, takes each object out of the context's bindings. */
void names_delete(Context *ctx, NameTable *table, GLsizei count, const GLuint *names,
                  void (*unbind)(Context *ctx, Object *object));
