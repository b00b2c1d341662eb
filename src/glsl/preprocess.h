/* What the parts of the preprocessor share. Tokens flow from the lexer, through directives, through macros. */
#pragma once

#include "glsl/compiler.h"

typedef struct Lexer {
    Compiler *c;
    const char *next, *line_start; /* the text ends in a zero byte */
    uint32_t line, source;
    LIST(const char *) splices; /* where a backslash and a line break were taken out */
    uint32_t splices_passed;
} Lexer;

/* lexer.c. A line break is a token of kind '\n'. */
void lexer_start(Lexer *lexer, Compiler *c, const char *source, size_t length);
Token lexer_next(Lexer *lexer);

typedef enum MacroKind { MACRO_OBJECT, MACRO_FUNCTION, MACRO_LINE, MACRO_FILE } MacroKind;

typedef struct Macro {
    uint8_t kind;
    bool predefined;
    bool active; /* its expansion is being read */
    LIST(Name *) parameters;
    TokenList body;
} Macro;

/* Tokens to read before going on with what is below them on the stack. */
typedef struct Expansion {
    const Token *next, *end;
    Macro *macro;
    bool is_barrier; /* its end reads as TOKEN_END, until it is popped */
} Expansion;

typedef struct Conditional {
    Position position;
    bool taken, has_else, skipping;
} Conditional;

typedef struct Preprocessor {
    Compiler *c;
    Lexer lexer;
    LIST(Expansion) expansions;
    LIST(Conditional) conditionals;
    TokenList line; /* the directive being carried out, ending in TOKEN_END */
    size_t expanded_tokens;
    int braces;   /* that are open */
    bool in_line; /* a token has been read on this line */
    bool seen_anything, seen_code;
} Preprocessor;

/* preprocess.c: the next token that is in no directive and not skipped. */
Token next_source_token(Preprocessor *p);

/* macros.c */
void define_macro(Preprocessor *p, const Token *tokens);
void undefine_macro(Preprocessor *p, const Token *name);
Macro *find_macro(Preprocessor *p, Name *name);
Token next_expanded_token(Preprocessor *p);
/* Expands the rest of a directive, and answers `defined`. The result ends in TOKEN_END. */
const Token *expand_directive(Preprocessor *p, const Token *tokens);

/* conditions.c: reads one integer expression, and moves `*tokens` past it. */
int32_t directive_value(Compiler *c, const Token **tokens);

/* versions.c */
void set_version(Preprocessor *p, const Token *tokens); /* NULL for a shader without #version */
void set_extension(Preprocessor *p, const Token *tokens);
bool is_extension_macro(const Compiler *c, const char *name);

static inline bool is_word(const Token *token, const char *text)
{
    return token->name && same_text(token->name->text, text);
}

void expect_line_end(Compiler *c, const Token *token);
