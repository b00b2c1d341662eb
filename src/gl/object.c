/* Name tables are hashed: a name's first place is its own low bits, so that names given out in order never collide.
 *
 * Invariant: a table is at most half full, and each name lies within `longest_search` steps of its first place. */
#include <stdlib.h>

#include "gl/context.h"

void *object_create(size_t size, GLuint name, void (*destroy)(Object *))
{
    Object *object = calloc(1, size);
    if (object)
        *object = (Object){.references = 1, .name = name, .destroy = destroy};
    return object;
}

void object_free(Object *object)
{
    if (object->destroy)
        object->destroy(object);
    free(object->label);
    free(object);
}

static struct NameSlot *place(const NameTable *table, GLuint name, uint32_t step)
{
    uint32_t stride = (uint32_t)hash_mix(0, name) | 1;
    return &table->slots[(name + step * stride) & (table->capacity - 1)];
}

struct NameSlot *names_search(const NameTable *table, GLuint name)
{
    for (uint32_t step = 0; name && step < table->longest_search; step++)
        if (place(table, name, step)->name == name)
            return place(table, name, step);
    return NULL;
}

bool names_in_use(const NameTable *table, GLuint name)
{
    return names_search(table, name) != NULL;
}

static struct NameSlot *insert(NameTable *table, GLuint name)
{
    uint32_t step = 0;
    while (place(table, name, step)->name)
        step++;
    table->longest_search = MAX(table->longest_search, step + 1);
    table->count++;
    place(table, name, step)->name = name;
    return place(table, name, step);
}

static bool make_room(NameTable *table, uint32_t extra)
{
    enum { FIRST_CAPACITY = 16, LARGEST_CAPACITY = 1 << 27 };
    uint64_t needed = 2 * ((uint64_t)table->count + extra);
    if (needed <= table->capacity)
        return true;
    if (needed > LARGEST_CAPACITY)
        return false;
    NameTable grown = {.capacity = FIRST_CAPACITY, .last_given = table->last_given};
    while (grown.capacity < needed)
        grown.capacity *= 2;
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (uint32_t i = 0; i < table->capacity; i++)
        if (table->slots[i].name)
            insert(&grown, table->slots[i].name)->object = table->slots[i].object;
    free(table->slots);
    *table = grown;
    return true;
}

GLuint names_reserve(NameTable *table, GLuint count)
{
    if (!make_room(table, count))
        return 0;
    for (GLuint run = 0; run < count;) {
        GLuint name = ++table->last_given;
        run = name && !names_in_use(table, name) ? run + 1 : 0;
    }
    GLuint first = table->last_given - count + 1;
    for (GLuint i = 0; i < count; i++)
        insert(table, first + i);
    return first;
}

void *names_create(NameTable *table, GLuint name, size_t size, void (*destroy)(Object *))
{
    struct NameSlot *slot = names_search(table, name);
    if (!slot && !make_room(table, 1))
        return NULL;
    Object *object = object_create(size, name, destroy);
    if (object)
        (slot ? slot : insert(table, name))->object = object;
    return object;
}

void *names_create_next(NameTable *table, size_t size, void (*destroy)(Object *))
{
    GLuint name = names_reserve(table, 1);
    void *object = name ? names_create(table, name, size, destroy) : NULL;
    if (!object)
        names_remove(table, name);
    return object;
}

void names_remove(NameTable *table, GLuint name)
{
    struct NameSlot *slot = names_search(table, name);
    if (!slot)
        return;
    Object *object = slot->object;
    *slot = (struct NameSlot){0};
    table->count--;
    if (object)
        object->deleted = true;
    object_release(object);
}

void names_free(NameTable *table)
{
    for (uint32_t i = 0; i < table->capacity; i++)
        object_release(table->slots[i].object);
    free(table->slots);
    *table = (NameTable){0};
}

void names_generate(Context *ctx, NameTable *table, GLsizei count, GLuint *names)
{
    REQUIRE(ctx, count >= 0, GL_INVALID_VALUE, "the count is negative");
    if (!count || !names)
        return;
    GLuint first = names_reserve(table, count);
    REQUIRE_MEMORY(ctx, first);
    for (GLsizei i = 0; i < count; i++)
        names[i] = first + i;
}

void *names_adopt(Context *ctx, NameTable *table, GLuint name, bool takes_any_name, size_t size,
                  void (*destroy)(Object *))
{
    REQUIRE_OR(NULL, ctx, (takes_any_name && name) || names_in_use(table, name), GL_INVALID_OPERATION,
               "%u is not a name from glGen* for this kind of object, or it has been deleted", name);
    void *object = names_create(table, name, size, destroy);
    REQUIRE_MEMORY_OR(NULL, ctx, object);
    return object;
}

void names_delete(Context *ctx, NameTable *table, GLsizei count, const GLuint *names,
                  void (*unbind)(Context *ctx, Object *object))
{
    REQUIRE(ctx, count >= 0, GL_INVALID_VALUE, "the count is negative");
    for (GLsizei i = 0; names && i < count; i++) {
        Object *object = names_find(table, names[i]);
        if (object && unbind)
            unbind(ctx, object);
        names_remove(table, names[i]);
    }
}
