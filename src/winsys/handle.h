/* The objects that programs hold by name: displays, contexts, surfaces and syncs.
 *
 * A name from a program is never trusted: it is looked up, and the lookup gives a reference. So an object that one
 * thread destroys stays whole for another that is using it, or has it current. */
#pragma once

#include <stdatomic.h>

#include "base/util.h"

typedef enum HandleKind { HANDLE_DISPLAY, HANDLE_CONTEXT, HANDLE_SURFACE, HANDLE_SYNC, HANDLE_NATIVE } HandleKind;

typedef struct HandleKey {
    HandleKind kind;
    const void *owner; /* what keeps one display's or interface's names apart from another's */
    uintptr_t name;
} HandleKey;

/* The first member of each object. */
typedef struct Handle {
    struct Handle *next;
    HandleKey key;
    atomic_uint references;
    void (*finish)(void *object); /* frees what the object holds; may be NULL */
    void *label;                  /* EGL_KHR_debug's */
} Handle;

/* A zeroed object with one reference, or NULL. */
void *handle_create(size_t size, void (*finish)(void *object));
void *handle_retain(void *object);
void handle_release(void *object); /* both accept NULL */

/* Marks a variable whose reference is released at the end of its scope. */
#define HELD __attribute__((cleanup(handle_release_variable)))
void handle_release_variable(void *variable);

/* The table takes a reference of its own. False if the key is in use. */
bool handle_publish(void *object, HandleKind kind, const void *owner, uintptr_t name);
/* A new reference, or NULL. */
void *handle_find(HandleKind kind, const void *owner, uintptr_t name);
void handle_withdraw(void *object);
void handle_withdraw_owned(const void *owner);
/* Calls `visit` with no lock held. If memory is short, it visits nothing. */
void handle_visit(HandleKind kind, const void *owner, void (*visit)(void *object));

/* The one lock of the window systems. It is held only briefly, and never across a call into GL or X. */
void winsys_lock(void);
void winsys_unlock(void);
