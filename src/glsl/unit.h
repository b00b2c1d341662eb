/* A checked shader: typed trees, with every conversion spelled out. Nothing changes once it has compiled.
 *
 * The members of an interface block are variables of their own. Where the instance is an array, each member is an
 * array of that length, so `lights[2].color` is the tree of `color[2]`. */
#pragma once

#include <stdatomic.h>

#include "glsl/token.h"

typedef enum Mode {
    MODE_PLAIN, /* a local or global variable, or an `in` parameter */
    MODE_CONST,
    MODE_INPUT,
    MODE_OUTPUT,
    MODE_UNIFORM,
    MODE_OUT_PARAMETER,
    MODE_INOUT_PARAMETER
} Mode;

typedef enum SymbolKind { SYMBOL_VARIABLE, SYMBOL_TYPE, SYMBOL_BLOCK, SYMBOL_PRECISION } SymbolKind;

enum { NO_LOCATION = -1, NO_SLOT = SLOT_COUNT };

/* A constant of more words than this, which is indexed at run time, is kept with the uniforms. */
enum { SMALL_VALUE_WORDS = 16 };

typedef struct Symbol {
    const char *name;
    const Type *type;
    uint8_t kind, mode, precision;
    uint8_t interpolation; /* the qualifier's TokenKind, or 0 */
    bool centroid, invariant, read_only, row_major;
    bool built_in;
    bool is_global;               /* `index` is among the unit's globals, and otherwise among its function's locals */
    bool is_private;              /* a global that no other unit shares */
    bool initialized;             /* a global with an initializer */
    bool used, assigned, indexed; /* anywhere in the unit. `indexed` is by something that is not constant. */
    uint8_t output_index;
    uint16_t slot; /* of a built-in that has a fixed one; else NO_SLOT */
    uint32_t index, scope;
    int32_t location;
    uint32_t used_length[2]; /* one past the highest constant index, in each dimension */
    const uint32_t *value;   /* of a constant initializer */
    Interface *interface;    /* the block that it is a member of */
    struct Symbol *shadowed;
} Symbol;

struct Interface {
    const char *name, *instance_name; /* the second may be NULL */
    uint8_t mode;
    uint8_t packing; /* Packing */
    bool is_array;
    Symbol *instance;
    LIST(Symbol *) members;
};

typedef enum Packing { PACKING_SHARED, PACKING_PACKED, PACKING_STD140 } Packing;

typedef enum ExprKind {
    EXPR_LITERAL,
    EXPR_VARIABLE,
    EXPR_FIELD,
    EXPR_SWIZZLE,
    EXPR_INDEX,
    EXPR_UNARY,
    EXPR_BINARY,
    EXPR_ASSIGN, /* `op` is '=' or a binary operator */
    EXPR_CONDITIONAL,
    EXPR_CONSTRUCT,
    EXPR_CALL,
    EXPR_BUILTIN,
    EXPR_PRINT, /* debugPrintfEXT */
    EXPR_TEXTURE
} ExprKind;

typedef struct Function Function;
typedef struct Builtin Builtin;

typedef struct TextureFunction {
    uint8_t kind; /* SampleKind */
    bool projects, offsets;
} TextureFunction;

typedef struct Expr {
    uint8_t kind, op;
    bool is_constant; /* a constant expression, by the language's rules */
    uint8_t cost;     /* rough operations, up to COSTLY, which is also anything with an effect */
    uint16_t depth;   /* a chain of binary operators counts as one */
    uint32_t count;
    Position position;
    const Type *type;
    union {
        uint32_t bits;
        Symbol *symbol;
        const Field *field;
        uint8_t swizzle[4];
        bool yields_old; /* x++ */
        Function *function;
        const Builtin *builtin;
        TextureFunction texture;
        const char *format;
    };
    struct Expr *operands[];
} Expr;

enum { COSTLY = 16 };

typedef enum StmtKind {
    STMT_EXPRESSION,
    STMT_DECLARE, /* `symbol`, with `value` if it has one */
    STMT_GROUP,
    STMT_IF,     /* if (value) body; else other */
    STMT_LOOP,   /* for (other; test, value; step) body; `test` declares the condition's variable */
    STMT_SWITCH, /* `other` declares its variables, and `body` is a list of cases */
    STMT_CASE,   /* `label`, or the default; `body` is what follows it */
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN,
    STMT_DISCARD
} StmtKind;

typedef struct Stmt {
    uint8_t kind;
    bool tests_last, continues; /* of a loop */
    bool is_default;
    uint32_t line, label;
    Symbol *symbol;
    Expr *value, *step;
    struct Stmt *body, *other, *test, *next;
} Stmt;

struct Function {
    const char *name;
    const Type *result;
    uint8_t precision;
    bool defined, prototyped;
    bool returns_early; /* from anywhere but its last statement */
    uint32_t index, local_count;
    Position position;
    LIST(Symbol *) parameters; /* its first locals */
    LIST(Function *) callees;
    Stmt *body;
    Function *overload;
};

/* A geometry shader's layout. Zero is not given. */
typedef struct GeometryLayout {
    uint32_t input, output; /* 1 + the Topology */
    uint32_t max_vertices;  /* 1 + the count */
} GeometryLayout;

enum { COORD_REDECLARED = 1, COORD_UPPER_LEFT = 2, COORD_INTEGER = 4 };

struct GlslUnit {
    atomic_uint references;
    Arena arena;
    Log log;
    const char *source; /* NULL unless it was asked to keep it */
    Stage stage;
    unsigned version;
    Features features;
    LIST(Symbol *) globals;
    LIST(Interface *) interfaces;
    LIST(Function *) functions;
    Function initializer; /* assigns the globals whose initializers are not constant */
    GeometryLayout geometry;
    unsigned coord_layout;  /* of gl_FragCoord */
    uint32_t per_vertex[2]; /* for outputs, then inputs: a bit for each member that gl_PerVertex was redeclared with */
    bool uses_per_vertex[2];
    bool discards, all_invariant;
};

/* Called for each global of a fragment shader, with `*written` first NULL. It is an error to write gl_FragColor or
 * gl_FragData and also any other colour. */
void check_color_output(Log *log, Position position, const Symbol **written, const Symbol *symbol);

static inline uint32_t topology_vertices(Topology topology)
{
    switch (topology) {
    case TOPOLOGY_POINTS: return 1;
    case TOPOLOGY_LINES: return 2;
    case TOPOLOGY_TRIANGLES: return 3;
    case TOPOLOGY_LINES_ADJACENCY: return 4;
    default: return 6;
    }
}
