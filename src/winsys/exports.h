/* Tables of functions by name, as libglvnd asks a vendor for them. */
#pragma once

#include "gl/api.h"

#define EXPORTED __attribute__((visibility("default")))

typedef struct NamedFunction {
    const char *name;
    EntryPoint function;
} NamedFunction;

#define AS_NAMED_FUNCTION(name) {#name, (EntryPoint)name},

/* The row's index, or -1. A table ends with a row that has no name. */
static inline int named_function_index(const NamedFunction *table, const char *name)
{
    for (int i = 0; table[i].name; i++)
        if (!strcmp(table[i].name, name))
            return i;
    return -1;
}

static inline void *named_function(const NamedFunction *table, const char *name)
{
    int index = named_function_index(table, name);
    return index < 0 ? NULL : (void *)table[index].function;
}
