/* What a shader's author means by a name.
 *
 * Case and underscores are ignored, and so are the customary prefixes: aPos, a_pos, inPos and vertexPos are all pos. */
#pragma once

#include "model.h"

/* Begins the names in the shaders that the tool supplies. */
#define SUPPLIED_PREFIX "clipspace_"
/* Begins a user's name that is a keyword of the language that we compile. */
#define RENAMED_PREFIX "renamed_"

bool name_is_supplied(const char *name);

/* Whether the name is one of the space-separated, lower-case `words`. */
bool name_means(const char *name, size_t length, const char *words);
/* The same, allowing a word such as "matrix" at the end. */
bool name_means_matrix(const char *name, const char *words);

/* The vertex array that an attribute or a varying stands for, or ARRAY_COUNT. */
Array name_array(const char *name, size_t length);
