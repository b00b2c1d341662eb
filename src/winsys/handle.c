/* A hash table of every published object, under the window systems' lock. */
#include "winsys/handle.h"

#include <pthread.h>
#include <stdlib.h>

enum { BUCKETS = 256 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Handle *buckets[BUCKETS];
static size_t published_count;

void winsys_lock(void)
{
    pthread_mutex_lock(&lock);
}

void winsys_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* A child must not inherit the lock from a thread that it does not have. */
__attribute__((constructor)) static void hold_lock_across_forks(void)
{
    pthread_atfork(winsys_lock, winsys_unlock, winsys_unlock);
}

void *handle_create(size_t size, void (*finish)(void *object))
{
    Handle *handle = calloc(1, size);
    if (handle) {
        atomic_init(&handle->references, 1);
        handle->finish = finish;
    }
    return handle;
}

void *handle_retain(void *object)
{
    Handle *handle = object;
    if (handle)
        atomic_fetch_add(&handle->references, 1);
    return handle;
}

void handle_release(void *object)
{
    Handle *handle = object;
    if (!handle || atomic_fetch_sub(&handle->references, 1) > 1)
        return;
    if (handle->finish)
        handle->finish(handle);
    free(handle);
}

void handle_release_variable(void *variable)
{
    void *object;
    memcpy(&object, variable, sizeof object);
    handle_release(object);
}

/* The link that points to the key's object, or the one that ends its bucket. */
static Handle **find_link(HandleKey key)
{
    Handle **link = &buckets[hash_mix(key.kind, key.name) % BUCKETS];
    for (; *link; link = &(*link)->next) {
        const HandleKey *other = &(*link)->key;
        if (other->kind == key.kind && other->owner == key.owner && other->name == key.name)
            break;
    }
    return link;
}

bool handle_publish(void *object, HandleKind kind, const void *owner, uintptr_t name)
{
    Handle *handle = object;
    handle->key = (HandleKey){kind, owner, name};
    winsys_lock();
    Handle **link = find_link(handle->key);
    bool is_new = !*link;
    if (is_new) {
        *link = handle_retain(handle);
        published_count++;
    }
    winsys_unlock();
    return is_new;
}

void *handle_find(HandleKind kind, const void *owner, uintptr_t name)
{
    winsys_lock();
    Handle *handle = handle_retain(*find_link((HandleKey){kind, owner, name}));
    winsys_unlock();
    return handle;
}

static Handle *unlink_handle(Handle **link)
{
    Handle *handle = *link;
    *link = handle->next;
    published_count--;
    return handle;
}

void handle_withdraw(void *object)
{
    winsys_lock();
    Handle **link = find_link(((Handle *)object)->key);
    Handle *withdrawn = *link == object ? unlink_handle(link) : NULL;
    winsys_unlock();
    handle_release(withdrawn);
}

void handle_withdraw_owned(const void *owner)
{
    Handle *withdrawn = NULL;
    winsys_lock();
    for (size_t i = 0; i < BUCKETS; i++) {
        for (Handle **link = &buckets[i]; *link;) {
            if ((*link)->key.owner != owner) {
                link = &(*link)->next;
                continue;
            }
            Handle *handle = unlink_handle(link);
            handle->next = withdrawn;
            withdrawn = handle;
        }
    }
    winsys_unlock();
    while (withdrawn) {
        Handle *next = withdrawn->next;
        handle_release(withdrawn);
        withdrawn = next;
    }
}

void handle_visit(HandleKind kind, const void *owner, void (*visit)(void *object))
{
    size_t count = 0;
    winsys_lock();
    Handle **found = malloc((published_count + 1) * sizeof *found);
    for (size_t i = 0; found && i < BUCKETS; i++)
        for (Handle *handle = buckets[i]; handle; handle = handle->next)
            if (handle->key.kind == kind && handle->key.owner == owner)
                found[count++] = handle_retain(handle);
    winsys_unlock();
    for (size_t i = 0; i < count; i++) {
        visit(found[i]);
        handle_release(found[i]);
    }
    free(found);
}
