/* The state of one compile, and what its parts offer each other.
 *
 * The preprocessor makes a list of tokens. The parser then checks as it goes, in one pass: each rule of the grammar
 * returns a typed tree. Most errors are fatal; after a misspelt name it goes on with the name that it suggests. */
#pragma once

#include "glsl/names.h"
#include "glsl/unit.h"

typedef struct Compiler {
    GlslUnit *unit;
    GlslApi api;
    Arena *arena; /* the unit's */
    Arena *scratch;
    NameMap names;
    TokenList tokens;
    const Token *token; /* the next one */
    unsigned nesting;

    LIST(Name *) declared; /* in the open scopes, innermost last */
    uint32_t scope;        /* 0 holds the built-ins, and 1 the globals */
    Function *function;    /* outside functions, the unit's initializer */
    Stmt *loop, *breakable;
    Stmt **initializer_end;
    unsigned returns;       /* in this function */
    LIST(Symbol *) tables;  /* locals that start as large constants */
    NameMap block_names[3]; /* inputs, outputs, uniforms */
    uint8_t default_packing;
    bool default_row_major;
    uint32_t input_vertices; /* of a geometry shader, once its layout or an array's size has said */
    struct Lowering *folder; /* for constant expressions */
} Compiler;

enum { GLOBAL_SCOPE = 1 };

#define REJECT(c, position, ...) log_fatal(&(c)->unit->log, position, __VA_ARGS__)
#define WARN(c, position, ...) log_warning(&(c)->unit->log, position, __VA_ARGS__)
#define DEMAND(c, condition, position, ...) ((condition) ? (void)0 : REJECT(c, position, __VA_ARGS__))
#define TYPE_TEXT(c, type) type_text((c)->scratch, type)

static inline bool has_feature(const Compiler *c, Features features)
{
    return c->unit->features & features;
}

/* compile.c */
Name *intern_name(Compiler *c, const char *text, size_t length);
void demand_feature(Compiler *c, Features features, Position position, const char *what);
void nesting_enter(Compiler *c, Position position);

static inline Name *name_of(Compiler *c, const char *text)
{
    return intern_name(c, text, strlen(text));
}

/* preprocess.c: fills `tokens`, and settles the version and extensions. */
void preprocess_source(Compiler *c, const char *source, size_t length);

/* words.c */
void classify_name(Compiler *c, Token *token);
const Type *number_value(Compiler *c, const Token *token, uint32_t *bits);
void suggest_keywords(const Compiler *c, Suggestion *suggestion);

/* Reading tokens */

static inline bool next_is(const Compiler *c, unsigned kind)
{
    return c->token->kind == kind;
}

static inline bool accept_token(Compiler *c, unsigned kind)
{
    bool found = next_is(c, kind);
    c->token += found;
    return found;
}

_Noreturn void reject_token(Compiler *c, const char *expected);
const Token *expect_token(Compiler *c, unsigned kind);

/* scope.c */
uint32_t scope_open(Compiler *c);
void scope_close(Compiler *c, uint32_t mark);
Symbol *new_symbol(Compiler *c, SymbolKind kind, const char *name, const Type *type);
void check_new_name(Compiler *c, const Token *name);
void bind_symbol(Compiler *c, Name *name, Symbol *symbol, Position position);
void add_global(Compiler *c, Symbol *symbol);
Symbol *find_symbol(Compiler *c, Name *name);
Symbol *find_variable(Compiler *c, const Token *name);
void set_default_precision(Compiler *c, const Type *type, Precision precision);
/* `given`, or else the default for the type. It is none outside ES. */
Precision settle_precision(Compiler *c, const Type *type, Precision given, Position position);

/* expressions.c */
/* Reads "(", and also the rest of the list if it is "()" or "(void)". */
bool accept_empty_list(Compiler *c);
Expr *parse_expression(Compiler *c);
Expr *parse_assignment(Compiler *c);
Expr *parse_conditional(Compiler *c);

/* operators.c: each checks its operands and makes a tree. */
Expr *new_expr(Compiler *c, ExprKind kind, const Type *type, Position position, Expr *const *operands, uint32_t count);
Expr *new_literal(Compiler *c, const Type *type, uint32_t bits, Position position);
Expr *new_reference(Compiler *c, Symbol *symbol, Position position);
Expr *new_unary(Compiler *c, const Token *op, Expr *operand);
Expr *new_step(Compiler *c, const Token *op, Expr *target, bool yields_old);
Expr *new_binary(Compiler *c, const Token *op, Expr *left, Expr *right);
Expr *new_assignment(Compiler *c, const Token *op, Expr *target, Expr *value);
Expr *new_conditional(Compiler *c, Expr *condition, Expr *chosen, Expr *otherwise);
bool converts_to(const Compiler *c, const Type *from, const Type *to);
Expr *convert_to(Compiler *c, Expr *value, const Type *type, const char *purpose);
void demand_condition(Compiler *c, const Expr *condition);
void mark_assigned(Compiler *c, const Expr *target);
const uint32_t *constant_value(Compiler *c, const Expr *constant);
int64_t constant_integer(Compiler *c, const Expr *value, const char *purpose);

/* selectors.c */
Expr *new_index(Compiler *c, Expr *base, Expr *index);
Expr *new_selection(Compiler *c, Expr *base, const Token *name);
Expr *new_length(Compiler *c, Expr *base, Position position);

/* calls.c */
typedef struct Call {
    Position position;
    LIST(Expr *) arguments;
} Call;

typedef enum Match { MATCH_NONE, MATCH_CONVERTED, MATCH_EXACT } Match;

Expr *new_constructor(Compiler *c, const Type *type, Call *call);
Expr *new_call(Compiler *c, Name *name, Call *call);

/* statements.c */
Stmt *new_statement(Compiler *c, StmtKind kind, Position position);
Stmt *parse_function_body(Compiler *c);

/* qualifiers.c */
typedef enum LayoutId {
    ID_LOCATION,
    ID_INDEX,
    ID_MAX_VERTICES,
    ID_PRIMITIVE,
    ID_PACKING,
    ID_ROW_MAJOR,
    ID_UPPER_LEFT,
    ID_INTEGER_CENTER,
    ID_COUNT
} LayoutId;

typedef struct Qualifiers {
    Position position;
    uint8_t storage, interpolation; /* the keyword's TokenKind, or 0 */
    uint8_t precision;
    bool is_const, centroid, invariant;
    uint8_t layout; /* a bit for each LayoutId that is given */
    uint32_t values[ID_COUNT];
} Qualifiers;

static inline bool has_layout(const Qualifiers *qualifiers, LayoutId id)
{
    return qualifiers->layout >> id & 1;
}

void parse_qualifiers(Compiler *c, Qualifiers *qualifiers);
/* Rejects any layout but those in `layouts`. */
void allow_layouts(Compiler *c, const Qualifiers *qualifiers, unsigned layouts);
void allow_only_precision(Compiler *c, const Qualifiers *qualifiers, const char *what);
Mode storage_mode(Compiler *c, const Qualifiers *qualifiers);
/* Checks the qualifiers against the variable's mode and type, and copies them to it. */
void qualify_variable(Compiler *c, Symbol *symbol, const Qualifiers *qualifiers, Position position);
void make_invariant(Compiler *c, Symbol *symbol, Position position);

/* declarations.c */
bool starts_declaration(Compiler *c);
const Type *parse_type(Compiler *c);
const Type *parse_array_suffix(Compiler *c, const Type *element);
const Type *checked_array_type(Compiler *c, const Type *element, int64_t length, Position position);
Stmt *parse_declaration(Compiler *c);
Stmt *parse_declarator(Compiler *c, const Qualifiers *qualifiers, const Type *type);

/* functions.c */
void parse_function(Compiler *c, const Qualifiers *qualifiers, const Type *result);

/* blocks.c */
void parse_interface_block(Compiler *c, const Qualifiers *qualifiers);
void declare_default_layout(Compiler *c, const Qualifiers *qualifiers);
void size_geometry_input(Compiler *c, Symbol *symbol, Position position);
Interface *new_interface(Compiler *c, const char *name, Mode mode);
Symbol *new_instance(Compiler *c, Interface *interface, const char *name);

/* builtin_variables.c */
enum { MAX_BUILTIN_ARRAY = GLSL_MAX_CLIP_DISTANCES }; /* of gl_ClipDistance, and equally of gl_TexCoord */
Symbol *builtin_symbol(Compiler *c, Name *name);      /* declares it on first use; NULL if there is none */
Symbol *builtin_per_vertex_member(Compiler *c, Mode mode, const char *name, uint32_t *bit);
void suggest_builtin_variables(Compiler *c, Suggestion *suggestion);
void redeclare_builtin(Compiler *c, Symbol *symbol, const Qualifiers *qualifiers, const Type *type, Position position);
/* Gives a built-in the size and qualifiers of a redeclaration. */
void reshape_builtin(Compiler *c, Symbol *symbol, const Qualifiers *qualifiers, const Type *type, Position position);
void check_builtin_use(Compiler *c, const Symbol *symbol, Position position);
