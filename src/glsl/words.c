/* What names and numbers mean: keywords and reserved words by version, and literals whatever the locale. */
#include "glsl/compiler.h"

static const struct {
    char text[14];
    uint8_t kind;
    Features available, reserved;
} keywords[] = {
    {"attribute", TOKEN_ATTRIBUTE, BEFORE_ES300, ES300},
    {"break", TOKEN_BREAK, EVERYWHERE, 0},
    {"case", TOKEN_CASE, SINCE_130, 0},
    {"centroid", TOKEN_CENTROID, SINCE_120, 0},
    {"const", TOKEN_CONST, EVERYWHERE, 0},
    {"continue", TOKEN_CONTINUE, EVERYWHERE, 0},
    {"default", TOKEN_DEFAULT, SINCE_130, EVERYWHERE},
    {"discard", TOKEN_DISCARD, EVERYWHERE, 0},
    {"do", TOKEN_DO, EVERYWHERE, 0},
    {"else", TOKEN_ELSE, EVERYWHERE, 0},
    {"false", TOKEN_FALSE, EVERYWHERE, 0},
    {"flat", TOKEN_FLAT, SINCE_130, ES},
    {"for", TOKEN_FOR, EVERYWHERE, 0},
    {"highp", TOKEN_HIGHP, HAS_PRECISION, V120},
    {"if", TOKEN_IF, EVERYWHERE, 0},
    {"in", TOKEN_IN, EVERYWHERE, 0},
    {"inout", TOKEN_INOUT, EVERYWHERE, 0},
    {"invariant", TOKEN_INVARIANT, V120 | ES, 0},
    {"layout", TOKEN_LAYOUT, HAS_BLOCKS | HAS_LOCATIONS | ARB_COORD_CONVENTIONS, 0},
    {"lowp", TOKEN_LOWP, HAS_PRECISION, V120},
    {"mediump", TOKEN_MEDIUMP, HAS_PRECISION, V120},
    {"noperspective", TOKEN_NOPERSPECTIVE, V130, ES300},
    {"out", TOKEN_OUT, EVERYWHERE, 0},
    {"precision", TOKEN_PRECISION, HAS_PRECISION, V120},
    {"return", TOKEN_RETURN, EVERYWHERE, 0},
    {"smooth", TOKEN_SMOOTH, SINCE_130, 0},
    {"struct", TOKEN_STRUCT, EVERYWHERE, 0},
    {"switch", TOKEN_SWITCH, SINCE_130, EVERYWHERE},
    {"true", TOKEN_TRUE, EVERYWHERE, 0},
    {"uniform", TOKEN_UNIFORM, EVERYWHERE, 0},
    {"varying", TOKEN_VARYING, BEFORE_ES300, ES300},
    {"while", TOKEN_WHILE, EVERYWHERE, 0},
};

#define IMAGES(prefix)                                                                                                 \
    prefix "image1D " prefix "image2D " prefix "image3D " prefix "imageCube " prefix "image1DArray " prefix            \
           "image2DArray " prefix "imageBuffer "

/* Each word has a space on both sides. */
static const struct {
    Features reserved;
    const char *words;
} reserved_words[] = {
    {EVERYWHERE, " asm class union enum typedef template this goto inline noinline volatile public static extern "
                 "external interface long short double half fixed unsigned input output hvec2 hvec3 hvec4 dvec2 dvec3 "
                 "dvec4 fvec2 fvec3 fvec4 sampler3DRect sizeof cast namespace using "},
    {BEFORE_ES300, " packed "},
    {V130 | ES, " superp "},
    {V130, " row_major image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow "},
    {SINCE_130, " common partition active filter " IMAGES("") IMAGES("i") IMAGES("u")},
    {ES300, " coherent restrict readonly writeonly resource atomic_uint patch sample subroutine "},
};

static bool is_listed(const char *words, const char *text)
{
    size_t length = strlen(text);
    for (const char *found = words; length > 2 && (found = strstr(found + 1, text));)
        if (found[-1] == ' ' && found[length] == ' ')
            return true;
    return false;
}

/* TOKEN_STRAY for a reserved word. */
static uint8_t kind_of_name(const Compiler *c, Name *name)
{
    Features available = 0;
    name->type = basic_type_named(name->text, &available);
    if (name->type && has_feature(c, available))
        return TOKEN_TYPE;
    Features reserved = name->type ? name->type->reserved : 0;
    for (size_t i = 0; i < COUNT(keywords); i++) {
        if (same_text(name->text, keywords[i].text)) {
            if (has_feature(c, keywords[i].available))
                return keywords[i].kind;
            reserved = keywords[i].reserved;
        }
    }
    for (size_t i = 0; i < COUNT(reserved_words); i++)
        if (has_feature(c, reserved_words[i].reserved) && is_listed(reserved_words[i].words, name->text))
            return TOKEN_STRAY;
    return has_feature(c, reserved) ? TOKEN_STRAY : TOKEN_NAME;
}

void classify_name(Compiler *c, Token *token)
{
    Name *name = token->name;
    if (name->classified_for != c->unit->features) {
        name->kind = kind_of_name(c, name);
        name->classified_for = c->unit->features;
        DEMAND(c, !has_feature(c, ES300) || strlen(name->text) <= MAX_NAME_LENGTH, token->position,
               "a name has at most %d characters", MAX_NAME_LENGTH);
    }
    token->kind = name->kind;
}

void suggest_keywords(const Compiler *c, Suggestion *suggestion)
{
    for (size_t i = 0; i < COUNT(keywords); i++)
        if (has_feature(c, keywords[i].available))
            suggestion_offer(suggestion, keywords[i].text);
}

static unsigned digit_value(char character)
{
    if (character >= '0' && character <= '9')
        return (unsigned)(character - '0');
    return (character | 0x20) >= 'a' ? (unsigned)((character | 0x20) - 'a') + 10 : UINT8_MAX;
}

static const Type *integer_value(Compiler *c, const Token *token, unsigned radix, const char *digits, uint32_t *bits)
{
    uint64_t value = 0;
    bool overflows = false;
    const char *next = digits;
    for (; digit_value(*next) < radix; next++) {
        value = value * radix + digit_value(*next);
        overflows |= value > UINT32_MAX;
    }
    bool is_unsigned = (*next | 0x20) == 'u';
    if (next == digits || next[is_unsigned])
        return NULL;
    if (is_unsigned)
        demand_feature(c, SINCE_130, token->position, "unsigned integers");
    DEMAND(c, !overflows || !has_feature(c, SINCE_130), token->position, "%s does not fit in 32 bits",
           token->name->text);
    *bits = (uint32_t)value;
    return scalar_type(is_unsigned ? BASE_UINT : BASE_INT);
}

/* In double precision, where powers of ten up to 10^22 are exact and larger ones err far below a float's last bit. */
static float scaled_by_ten(uint64_t digits, int64_t exponent)
{
    double scale = 1;
    for (int64_t i = MIN(exponent < 0 ? -exponent : exponent, 100); i > 0; i--)
        scale *= 10;
    return (float)(exponent < 0 ? (double)digits / scale : (double)digits * scale);
}

/* Adds the exponent at `*text`, if there is one. False if it has no digits. */
static bool add_exponent(const char **text, int64_t *exponent)
{
    const char *next = *text;
    if ((*next | 0x20) != 'e')
        return true;
    bool negative = *++next == '-';
    next += negative || *next == '+';
    int64_t value = 0;
    for (*text = next; digit_value(**text) < 10; ++*text)
        value = MIN(value * 10 + digit_value(**text), INT32_MAX);
    *exponent += negative ? -value : value;
    return *text != next;
}

static const Type *float_value(Compiler *c, const Token *token, uint32_t *bits)
{
    uint64_t digits = 0;
    int64_t exponent = 0;
    bool in_fraction = false;
    const char *next = token->name->text;
    for (; digit_value(*next) < 10 || (*next == '.' && !in_fraction); next++) {
        if (*next == '.') {
            in_fraction = true;
        } else if (digits < UINT64_MAX / 10 - 1) {
            digits = digits * 10 + digit_value(*next);
            exponent -= in_fraction;
        } else {
            exponent += !in_fraction;
        }
    }
    if (!add_exponent(&next, &exponent))
        return NULL;
    if ((*next | 0x20) == 'f') {
        demand_feature(c, DESKTOP | ES300, token->position, "the suffix `f`");
        next++;
    }
    *bits = float_bits(scaled_by_ten(digits, exponent));
    return *next ? NULL : scalar_type(BASE_FLOAT);
}

const Type *number_value(Compiler *c, const Token *token, uint32_t *bits)
{
    const char *text = token->name->text;
    const Type *type;
    if (text[0] == '0' && (text[1] | 0x20) == 'x')
        type = integer_value(c, token, 16, text + 2, bits);
    else if (strpbrk(text, ".eE"))
        type = float_value(c, token, bits);
    else
        type = integer_value(c, token, text[0] == '0' ? 8 : 10, text, bits);
    DEMAND(c, type, token->position, "`%s` is not a number", text);
    return type;
}
