/* The table of built-in functions, but for those that read textures.
 *
 * A signature is a letter for the result and one for each parameter:
 *   F I U B   float, int, uint or bool with one to four components, the same number throughout
 *   f i u b   a scalar;  2 3 4  a vector of floats;  v  void
 *   M         the first argument's matrix;  S  the same, square;  T  transposed
 *   G         the second argument's vector;  O  the outer product of the two */
#include "glsl/builtins.h"
#include "glsl/formulas.h"

enum {
    VECTORS_ONLY = 1,
    SLOW = 2, /* worth a branch to skip */
    WRITES_LAST = 4,
    NOT_CONSTANT = 8,
    VERTEX_ONLY = 16 << STAGE_VERTEX,
    GEOMETRY_ONLY = 16 << STAGE_GEOMETRY | NOT_CONSTANT | SLOW,
    FRAGMENT_ONLY = 16 << STAGE_FRAGMENT,
};

enum {
    HAS_BITS = V330 | ES300 | ARB_BIT_ENCODING,
    HAS_DERIVATIVES = DESKTOP | ES300 | OES_DERIVATIVES,
};

struct Builtin {
    const char *name, *signatures;
    Features available;
    uint8_t flags;
    uint8_t op; /* one of these says what it does */
    UnaryFormula *unary;
    BinaryFormula *binary;
    TernaryFormula *ternary;
    WholeFormula *whole;
};

static const Builtin builtins[] = {
    {"radians", "FF", EVERYWHERE, 0, .unary = formula_radians},
    {"degrees", "FF", EVERYWHERE, 0, .unary = formula_degrees},
    {"sin", "FF", EVERYWHERE, SLOW, .unary = ir_sin},
    {"cos", "FF", EVERYWHERE, SLOW, .unary = ir_cos},
    {"tan", "FF", EVERYWHERE, SLOW, .unary = formula_tan},
    {"asin", "FF", EVERYWHERE, SLOW, .unary = formula_asin},
    {"acos", "FF", EVERYWHERE, SLOW, .unary = formula_acos},
    {"atan", "FF", EVERYWHERE, SLOW, .unary = formula_atan},
    {"atan", "FFF", EVERYWHERE, SLOW, .binary = formula_atan2},
    {"sinh", "FF", SINCE_130, SLOW, .unary = formula_sinh},
    {"cosh", "FF", SINCE_130, SLOW, .unary = formula_cosh},
    {"tanh", "FF", SINCE_130, SLOW, .unary = formula_tanh},
    {"asinh", "FF", SINCE_130, SLOW, .unary = formula_asinh},
    {"acosh", "FF", SINCE_130, SLOW, .unary = formula_acosh},
    {"atanh", "FF", SINCE_130, SLOW, .unary = formula_atanh},
    {"pow", "FFF", EVERYWHERE, SLOW, .binary = ir_pow},
    {"exp", "FF", EVERYWHERE, SLOW, .unary = formula_exp},
    {"log", "FF", EVERYWHERE, SLOW, .unary = formula_log},
    {"exp2", "FF", EVERYWHERE, SLOW, .unary = ir_exp2},
    {"log2", "FF", EVERYWHERE, SLOW, .unary = ir_log2},
    {"sqrt", "FF", EVERYWHERE, 0, .unary = ir_fsqrt},
    {"inversesqrt", "FF", EVERYWHERE, 0, .unary = ir_rsqrt},

    {"abs", "FF", EVERYWHERE, 0, .unary = ir_fabs},
    {"abs", "II", SINCE_130, 0, .unary = ir_iabs},
    {"sign", "FF", EVERYWHERE, 0, .unary = formula_sign},
    {"sign", "II", SINCE_130, 0, .unary = formula_integer_sign},
    {"floor", "FF", EVERYWHERE, 0, .unary = ir_ffloor},
    {"ceil", "FF", EVERYWHERE, 0, .unary = ir_fceil},
    {"trunc", "FF", SINCE_130, 0, .unary = ir_ftrunc},
    {"round", "FF", SINCE_130, 0, .unary = ir_fround},
    {"roundEven", "FF", SINCE_130, 0, .unary = ir_fround},
    {"fract", "FF", EVERYWHERE, 0, .unary = ir_fract},
    {"mod", "FFF FFf", EVERYWHERE, 0, .binary = formula_mod},
    {"modf", "FFF", SINCE_130, WRITES_LAST | NOT_CONSTANT | SLOW, .whole = formula_modf},
    {"min", "FFF FFf", EVERYWHERE, 0, .binary = formula_min},
    {"min", "III IIi", DESKTOP | ES300, 0, .binary = ir_imin},
    {"min", "UUU UUu", SINCE_130, 0, .binary = ir_umin},
    {"max", "FFF FFf", EVERYWHERE, 0, .binary = formula_max},
    {"max", "III IIi", DESKTOP | ES300, 0, .binary = ir_imax},
    {"max", "UUU UUu", SINCE_130, 0, .binary = ir_umax},
    {"clamp", "FFFF FFff", EVERYWHERE, 0, .ternary = ir_fclamp},
    {"clamp", "IIII IIii", DESKTOP | ES300, 0, .ternary = ir_iclamp},
    {"clamp", "UUUU UUuu", SINCE_130, 0, .ternary = formula_unsigned_clamp},
    {"mix", "FFFF FFFf", EVERYWHERE, 0, .ternary = formula_mix},
    {"mix", "FFFB", SINCE_130, 0, .ternary = formula_choose},
    {"step", "FFF FfF", EVERYWHERE, 0, .binary = formula_step},
    {"smoothstep", "FFFF FffF", EVERYWHERE, 0, .ternary = formula_smoothstep},
    {"isnan", "BF", SINCE_130, 0, .unary = formula_isnan},
    {"isinf", "BF", SINCE_130, 0, .unary = formula_isinf},
    {"floatBitsToInt", "IF", HAS_BITS, 0, .unary = ir_canonical},
    {"floatBitsToUint", "UF", HAS_BITS, 0, .unary = ir_canonical},
    {"intBitsToFloat", "FI", HAS_BITS, 0, .unary = formula_same},
    {"uintBitsToFloat", "FU", HAS_BITS, 0, .unary = formula_same},
    {"packSnorm2x16", "u2", ES300, 0, .whole = formula_pack_snorm},
    {"unpackSnorm2x16", "2u", ES300, 0, .whole = formula_unpack_snorm},
    {"packUnorm2x16", "u2", ES300, 0, .whole = formula_pack_unorm},
    {"unpackUnorm2x16", "2u", ES300, 0, .whole = formula_unpack_unorm},
    {"packHalf2x16", "u2", ES300, 0, .whole = formula_pack_half},
    {"unpackHalf2x16", "2u", ES300, 0, .whole = formula_unpack_half},

    {"length", "fF", EVERYWHERE, 0, .whole = formula_length},
    {"distance", "fFF", EVERYWHERE, 0, .whole = formula_distance},
    {"dot", "fFF", EVERYWHERE, 0, .whole = formula_dot},
    {"cross", "333", EVERYWHERE, 0, .whole = formula_cross},
    {"normalize", "FF", EVERYWHERE, 0, .whole = formula_normalize},
    {"faceforward", "FFFF", EVERYWHERE, 0, .whole = formula_faceforward},
    {"reflect", "FFF", EVERYWHERE, 0, .whole = formula_reflect},
    {"refract", "FFFf", EVERYWHERE, SLOW, .whole = formula_refract},
    {"ftransform", "4", COMPATIBLE, VERTEX_ONLY, .op = '*'},
    {"matrixCompMult", "MMM", EVERYWHERE, 0, .binary = ir_fmul},
    {"outerProduct", "OFG", SINCE_120, VECTORS_ONLY, .whole = formula_outer_product},
    {"transpose", "TM", SINCE_120, 0, .whole = formula_transpose},
    {"determinant", "fS", SINCE_150, SLOW, .whole = formula_determinant},
    {"inverse", "SS", SINCE_140, SLOW, .whole = formula_inverse},

    {"lessThan", "BFF BII BUU", EVERYWHERE, VECTORS_ONLY, .op = '<'},
    {"lessThanEqual", "BFF BII BUU", EVERYWHERE, VECTORS_ONLY, .op = TOKEN_LESS_EQUAL},
    {"greaterThan", "BFF BII BUU", EVERYWHERE, VECTORS_ONLY, .op = '>'},
    {"greaterThanEqual", "BFF BII BUU", EVERYWHERE, VECTORS_ONLY, .op = TOKEN_GREATER_EQUAL},
    {"equal", "BFF BII BUU BBB", EVERYWHERE, VECTORS_ONLY, .op = TOKEN_EQUAL},
    {"notEqual", "BFF BII BUU BBB", EVERYWHERE, VECTORS_ONLY, .op = TOKEN_NOT_EQUAL},
    {"any", "bB", EVERYWHERE, VECTORS_ONLY, .whole = formula_any},
    {"all", "bB", EVERYWHERE, VECTORS_ONLY, .whole = formula_all},
    {"not", "BB", EVERYWHERE, VECTORS_ONLY, .unary = ir_not},

    {"dFdx", "FF", HAS_DERIVATIVES, FRAGMENT_ONLY, .unary = ir_ddx},
    {"dFdy", "FF", HAS_DERIVATIVES, FRAGMENT_ONLY, .unary = ir_ddy},
    {"fwidth", "FF", HAS_DERIVATIVES, FRAGMENT_ONLY, .unary = formula_fwidth},
    {"noise1", "fF", DESKTOP, NOT_CONSTANT, .whole = formula_noise},
    {"noise2", "2F", DESKTOP, NOT_CONSTANT, .whole = formula_noise},
    {"noise3", "3F", DESKTOP, NOT_CONSTANT, .whole = formula_noise},
    {"noise4", "4F", DESKTOP, NOT_CONSTANT, .whole = formula_noise},
    {"EmitVertex", "v", DESKTOP, GEOMETRY_ONLY, .whole = formula_emit_vertex},
    {"EndPrimitive", "v", DESKTOP, GEOMETRY_ONLY, .whole = formula_end_primitive},
};

static bool is_offered(const Compiler *c, const Builtin *builtin)
{
    unsigned stages = builtin->flags / VERTEX_ONLY;
    return has_feature(c, builtin->available) && (!stages || stages >> c->unit->stage & 1);
}

/* `generic` is the type of the first argument whose letter is a capital. NULL if the letter cannot fit. */
static const Type *letter_type(char letter, const Type *generic, const Call *call)
{
    static const char bases[] = "fiub";
    const char *base = strchr(bases, letter | 0x20);
    if (base && letter >= 'a')
        return scalar_type((Base)(base - bases));
    if (letter == 'v' || letter <= '4')
        return letter == 'v' ? &void_type : vector_type(BASE_FLOAT, (unsigned)(letter - '0'));
    if (!generic || !is_plain(generic))
        return NULL;
    if (base)
        return vector_type((Base)(base - bases), generic->rows);
    if (letter == 'G' || letter == 'O') {
        const Type *second = call->arguments.items[1]->type;
        if (!is_vector(second))
            return NULL;
        return letter == 'G' ? vector_type(BASE_FLOAT, second->rows) : matrix_type(second->rows, generic->rows);
    }
    if (!is_matrix(generic) || (letter == 'S' && generic->rows != generic->columns))
        return NULL;
    return letter == 'T' ? matrix_type(generic->rows, generic->columns) : generic;
}

static bool instantiate(const Builtin *builtin, const char *letters, const Call *call, Signature *signature)
{
    const Type *generic = NULL;
    for (uint32_t i = signature->count; i--;)
        if (letters[i + 1] >= 'A' && letters[i + 1] <= 'Z')
            generic = call->arguments.items[i]->type;
    if (builtin->flags & VECTORS_ONLY && !(generic && is_vector(generic)))
        return false;
    bool fits = (signature->result = letter_type(letters[0], generic, call));
    for (uint32_t i = 0; fits && i < signature->count; i++)
        fits = (signature->parameters[i] = letter_type(letters[i + 1], generic, call));
    return fits;
}

void add_function_overloads(const Compiler *c, const char *name, const Call *call, OverloadSet *set)
{
    for (const Builtin *builtin = builtins; builtin < builtins + COUNT(builtins); builtin++) {
        if (!same_text(name, builtin->name) || !is_offered(c, builtin))
            continue;
        set->name_exists = true;
        size_t length = call->arguments.count + 1;
        if (strcspn(builtin->signatures, " ") != length)
            continue;
        for (const char *letters = builtin->signatures; *letters; letters += length + (letters[length] == ' ')) {
            Overload *overload = &set->overloads[set->count];
            overload->builtin = builtin;
            overload->signature.count = call->arguments.count;
            overload->signature.writes_last = builtin->flags & WRITES_LAST;
            set->count += instantiate(builtin, letters, call, &overload->signature);
        }
    }
}

void suggest_builtin_functions(const Compiler *c, Suggestion *suggestion)
{
    for (const Builtin *builtin = builtins; builtin < builtins + COUNT(builtins); builtin++)
        if (is_offered(c, builtin))
            suggestion_offer(suggestion, builtin->name);
}

static Expr *builtin_reference(Compiler *c, const char *name, Position position)
{
    return new_reference(c, find_symbol(c, name_of(c, name)), position);
}

Expr *new_builtin_call(Compiler *c, const Overload *overload, const Call *call)
{
    const Builtin *builtin = overload->builtin;
    Position position = call->position;
    if (builtin->op == '*') { /* ftransform() */
        Expr *matrix = builtin_reference(c, "gl_ModelViewProjectionMatrix", position);
        return new_binary(c, &(Token){.kind = '*'}, matrix, builtin_reference(c, "gl_Vertex", position));
    }
    Expr *expr = new_expr(c, builtin->op ? EXPR_BINARY : EXPR_BUILTIN, overload->signature.result, position,
                          call->arguments.items, call->arguments.count);
    expr->op = builtin->op;
    expr->builtin = builtin;
    expr->is_constant &= !(builtin->flags & NOT_CONSTANT) && has_feature(c, V120 | ES | WEBGL_STYLE);
    expr->cost = builtin->flags & SLOW ? COSTLY : (uint8_t)MIN(expr->cost + 2, COSTLY);
    return expr;
}

static const Value *noted_result(Lowering *l, const Expr *call, const Value *const *arguments, const Value *result)
{
    Operand values[4] = {{call->type, result, NULL}};
    uint32_t count = 1;
    for (; l->scribe && count < COUNT(values) && arguments[count - 1]; count++)
        values[count] = (Operand){call->operands[count - 1]->type, arguments[count - 1], NULL};
    note_operation(l, call->builtin->name, call->position, values, count);
    return result;
}

const Value *lower_builtin(Lowering *l, const Expr *call)
{
    const Builtin *builtin = call->builtin;
    const Value *arguments[3] = {0};
    uint32_t inputs = call->count - (builtin->flags & WRITES_LAST ? 1 : 0);
    for (uint32_t i = 0; i < inputs; i++)
        arguments[i] = lower_value(l, call->operands[i]);
    Value *result = new_values(l, call->type->words);
    if (builtin->whole) {
        FormulaCall whole = {.l = l, .ir = l->ir, .result_type = call->type, .result = result};
        whole.type = inputs ? call->operands[0]->type : NULL;
        whole.x = arguments[0], whole.y = arguments[1], whole.z = arguments[2];
        if (inputs < call->count)
            whole.output = lower_place(l, call->operands[inputs]);
        builtin->whole(&whole);
        return noted_result(l, call, arguments, result);
    }
    for (uint32_t word = 0; word < call->type->words; word++) {
        Value x[3] = {0};
        for (uint32_t i = 0; i < inputs; i++)
            x[i] = arguments[i][call->operands[i]->type->words == 1 ? 0 : word];
        if (builtin->unary)
            result[word] = builtin->unary(l->ir, x[0]);
        else
            result[word] =
                builtin->binary ? builtin->binary(l->ir, x[0], x[1]) : builtin->ternary(l->ir, x[0], x[1], x[2]);
    }
    return noted_result(l, call, arguments, result);
}
