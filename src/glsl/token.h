/* Tokens. An operator of one character is its own kind. */
#pragma once

#include "glsl/log.h"
#include "glsl/types.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_NAME = 128,
    TOKEN_NUMBER,
    TOKEN_STRING, /* with its quotes; only debugPrintfEXT takes one */
    TOKEN_STRAY,  /* a character that is in no token */
    TOKEN_PASTE,
    TOKEN_COMPOUND, /* += and its kin */
    TOKEN_INCREMENT,
    TOKEN_DECREMENT,
    TOKEN_SHIFT_LEFT,
    TOKEN_SHIFT_RIGHT,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER_EQUAL,
    TOKEN_EQUAL,
    TOKEN_NOT_EQUAL,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_XOR,
    /* Keywords, which the preprocessor sees as names. */
    TOKEN_TYPE,
    TOKEN_BREAK,
    TOKEN_CASE,
    TOKEN_CONTINUE,
    TOKEN_DEFAULT,
    TOKEN_DISCARD,
    TOKEN_DO,
    TOKEN_ELSE,
    TOKEN_FALSE,
    TOKEN_FOR,
    TOKEN_IF,
    TOKEN_PRECISION,
    TOKEN_RETURN,
    TOKEN_STRUCT,
    TOKEN_SWITCH,
    TOKEN_TRUE,
    TOKEN_WHILE,
    /* Qualifiers come last. */
    TOKEN_INVARIANT,
    TOKEN_LAYOUT,
    TOKEN_SMOOTH,
    TOKEN_NOPERSPECTIVE,
    TOKEN_FLAT,
    TOKEN_CENTROID,
    TOKEN_CONST,
    TOKEN_IN,
    TOKEN_OUT,
    TOKEN_INOUT,
    TOKEN_UNIFORM,
    TOKEN_ATTRIBUTE,
    TOKEN_VARYING,
    TOKEN_LOWP,
    TOKEN_MEDIUMP,
    TOKEN_HIGHP,
} TokenKind;

/* One for each spelling in a shader, with all that it means at the moment. */
typedef struct Name {
    const char *text;
    struct Macro *macro;
    struct Symbol *symbol;      /* the innermost; on a type's keyword, its default precision */
    struct Function *functions; /* its overloads */
    const Type *type;           /* of a TOKEN_TYPE */
    Features classified_for;    /* the features for which `kind` was worked out */
    uint8_t kind;               /* TOKEN_NAME or a keyword */
    uint32_t parameter;         /* while a macro is being defined: 1 + its place among the parameters */
} Name;

typedef struct Token {
    uint8_t kind;
    uint8_t detail;     /* a compound assignment's operator, or the stray character */
    bool spaced;        /* white space comes before it */
    bool frozen;        /* it named a macro within that macro's expansion, and never expands */
    uint32_t parameter; /* in a macro's body, as in Name */
    Position position;
    Name *name; /* of names, keywords and numbers */
} Token;

typedef LIST(Token) TokenList;

const char *operator_text(unsigned kind);
const char *token_text(Arena *arena, const Token *token);
/* Of a binary operator, from 1 for ||; 0 for other tokens. */
int operator_precedence(unsigned kind);
