/* The integer expressions of #if and #line, in 32 bits. An operand that is not `live` is parsed but cannot fail. */
#include "glsl/preprocess.h"

static int32_t parse_operators(Compiler *c, const Token **tokens, int lowest, bool live);

static int32_t parse_operand(Compiler *c, const Token **tokens, bool live)
{
    const Token *token = (*tokens)++;
    uint32_t value = 0;
    nesting_enter(c, token->position);
    switch (token->kind) {
    case '+': value = (uint32_t)parse_operand(c, tokens, live); break;
    case '-': value = -(uint32_t)parse_operand(c, tokens, live); break;
    case '~': value = ~(uint32_t)parse_operand(c, tokens, live); break;
    case '!': value = !parse_operand(c, tokens, live); break;
    case '(':
        value = (uint32_t)parse_operators(c, tokens, 1, live);
        DEMAND(c, (*tokens)->kind == ')', (*tokens)->position, "expected `)` in the directive");
        ++*tokens;
        break;
    case TOKEN_NUMBER:
        DEMAND(c, is_integer(number_value(c, token, &value)), token->position, "directives take only integers");
        break;
    case TOKEN_NAME:
        DEMAND(c, !live || !has_feature(c, ES), token->position, "`%s` is not a macro", token->name->text);
        break;
    default: REJECT(c, token->position, "expected an integer expression");
    }
    c->nesting--;
    return (int32_t)value;
}

static int64_t apply(unsigned op, int64_t a, int64_t b)
{
    switch (op) {
    case TOKEN_OR: return a || b;
    case TOKEN_AND: return a && b;
    case '|': return a | b;
    case '^': return a ^ b;
    case '&': return a & b;
    case TOKEN_EQUAL: return a == b;
    case TOKEN_NOT_EQUAL: return a != b;
    case '<': return a < b;
    case '>': return a > b;
    case TOKEN_LESS_EQUAL: return a <= b;
    case TOKEN_GREATER_EQUAL: return a >= b;
    case TOKEN_SHIFT_LEFT: return (uint32_t)a << (b & 31);
    case TOKEN_SHIFT_RIGHT: return a >> (b & 31);
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return b ? a / b : 0;
    default: return b ? a % b : 0;
    }
}

static int32_t parse_operators(Compiler *c, const Token **tokens, int lowest, bool live)
{
    int32_t left = parse_operand(c, tokens, live);
    while (operator_precedence((*tokens)->kind) >= lowest && (*tokens)->kind != TOKEN_XOR) {
        const Token *op = (*tokens)++;
        bool decided = (op->kind == TOKEN_OR && left) || (op->kind == TOKEN_AND && !left);
        int32_t right = parse_operators(c, tokens, operator_precedence(op->kind) + 1, live && !decided);
        DEMAND(c, right || !live || (op->kind != '/' && op->kind != '%'), op->position, "division by zero");
        left = (int32_t)apply(op->kind, left, right);
    }
    return left;
}

int32_t directive_value(Compiler *c, const Token **tokens)
{
    return parse_operators(c, tokens, 1, true);
}
