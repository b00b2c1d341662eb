/* Built-in functions: finding the one that a call means, and lowering it. */
#pragma once

#include "glsl/compiler.h"
#include "glsl/lower.h"

enum { MAX_BUILTIN_PARAMETERS = 6 };

/* One overload. Its parameters are inputs, but for the last if `writes_last`. */
typedef struct Signature {
    const Type *result, *parameters[MAX_BUILTIN_PARAMETERS];
    uint32_t count;
    bool writes_last;
} Signature;

/* What a call with these arguments could mean. Only the arguments' types are looked at. */
typedef struct Overload {
    Signature signature;
    const Builtin *builtin; /* NULL for a texture function */
    TextureFunction texture;
} Overload;

typedef struct OverloadSet {
    bool name_exists; /* in this shader's version and stage */
    uint32_t count;
    Overload overloads[8];
} OverloadSet;

/* calls.c */
void find_builtin_overloads(const Compiler *c, const char *name, const Call *call, OverloadSet *set);
Match match_signature(const Compiler *c, const Signature *signature, const Call *call);

/* builtin_functions.c */
void add_function_overloads(const Compiler *c, const char *name, const Call *call, OverloadSet *set);
void suggest_builtin_functions(const Compiler *c, Suggestion *suggestion);
Expr *new_builtin_call(Compiler *c, const Overload *overload, const Call *call);

/* textures.c */
void add_texture_overloads(const Compiler *c, const char *text, const Call *call, OverloadSet *set);
void suggest_texture_functions(const Compiler *c, Suggestion *suggestion);
Expr *new_texture_call(Compiler *c, const Overload *overload, const Call *call);
