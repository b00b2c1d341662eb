/* A journal's values as text: plainly, as an operation, or by the format of debugPrintfEXT. */
#include <math.h>

#include "explain/explainer.h"

static const uint32_t *words_of(const Entry *entry, unsigned index)
{
    const uint32_t *words = entry->words;
    for (const GlslType *type = entry->note->types; index--; type++)
        words += type->columns * type->rows;
    return words;
}

static const char *scalar_text(Arena *arena, GlslScalar scalar, uint32_t word)
{
    switch (scalar) {
    case GLSL_FLOAT: return float_text(arena, bits_float(word));
    case GLSL_BOOL: return word ? "true" : "false";
    case GLSL_UINT: return arena_printf(arena, "%u", word);
    default: return arena_printf(arena, "%d", (int32_t)word);
    }
}

/* A matrix is a list of its columns. */
const char *value_text(Arena *arena, const Entry *entry, unsigned index)
{
    GlslType type = entry->note->types[index];
    const uint32_t *words = words_of(entry, index);
    const char *text = "";
    for (unsigned i = 0; i < type.columns * type.rows; i++)
        text = arena_printf(arena, "%s%s%s", text,
                            i % type.rows ? ", "
                            : i           ? "), ("
                                          : "",
                            scalar_text(arena, type.scalar, words[i]));
    return arena_printf(arena, type.columns > 1 ? "((%s))" : type.rows > 1 ? "(%s)" : "%s", text);
}

const char *operation_text(Arena *arena, const Entry *entry)
{
    const GlslNote *note = entry->note;
    bool is_operator = !note->name[0] || !note->name[1];
    const char *separator = is_operator ? arena_printf(arena, " %s ", note->name) : ", ", *operands = "";
    for (unsigned i = 1; i < note->value_count; i++)
        operands = arena_printf(arena, "%s%s%s", operands, i > 1 ? separator : "", value_text(arena, entry, i));
    if (!is_operator)
        operands = arena_printf(arena, "%s(%s)", note->name, operands);
    return arena_printf(arena, "%s gives %s", operands, value_text(arena, entry, 0));
}

/* `%`, flags, a width and a precision of two digits at most, "v2" to "v4" for a vector, and a letter. */
typedef struct Conversion {
    char specification[16]; /* without the vector's size */
    char letter;
    size_t length; /* 0 if the text does not begin with one */
} Conversion;

static size_t span_up_to(const char *text, const char *characters, size_t most)
{
    return MIN(strspn(text, characters), most);
}

static Conversion parse_conversion(const char *text)
{
    Conversion conversion = {0};
    size_t length = 1 + span_up_to(text + 1, "-+ #0", 5);
    length += span_up_to(text + length, "0123456789", 2);
    if (text[length] == '.')
        length += 1 + span_up_to(text + length + 1, "0123456789", 2);
    memcpy(conversion.specification, text, length);
    const char *letter = text + length + (text[length] == 'v' && span_up_to(text + length + 1, "234", 1) ? 2 : 0);
    if (*letter && strchr("diouxXaAeEfFgG", *letter)) {
        conversion.letter = conversion.specification[length] = *letter;
        conversion.length = (size_t)(letter + 1 - text);
    }
    return conversion;
}

/* A value is converted to what the letter asks for, except that %x shows a float's bits. */
static const char *converted(Arena *arena, const Conversion *conversion, GlslScalar scalar, uint32_t word)
{
    word = scalar == GLSL_BOOL ? word != 0 : word;
    double number = scalar == GLSL_FLOAT ? bits_float(word) : scalar == GLSL_INT ? (int32_t)word : (double)word;
    if (!strchr("diouxX", conversion->letter))
        return arena_printf(arena, conversion->specification, isnan(number) ? NAN : number);
    if (scalar == GLSL_FLOAT && !strchr("xX", conversion->letter))
        word = fabs(number) < INT32_MAX ? (uint32_t)(int32_t)number : (uint32_t)INT32_MIN;
    return arena_printf(arena, conversion->specification, word);
}

typedef LIST(char) Characters;

static void append(Arena *arena, Characters *characters, const char *text)
{
    while (*text)
        LIST_PUSH(arena, *characters, *text++);
}

const char *printed_text(Arena *arena, const Entry *entry)
{
    Characters text = {0};
    unsigned argument = 0;
    for (const char *next = entry->note->name; *next;) {
        Conversion conversion = *next == '%' ? parse_conversion(next) : (Conversion){0};
        if (conversion.length && argument < entry->note->value_count) {
            GlslType type = entry->note->types[argument];
            const uint32_t *words = words_of(entry, argument++);
            for (unsigned i = 0; i < type.columns * type.rows; i++) {
                append(arena, &text, i ? ", " : "");
                append(arena, &text, converted(arena, &conversion, type.scalar, words[i]));
            }
            next += conversion.length;
        } else if ((*next == '\\' && next[1]) || (*next == '%' && next[1] == '%')) {
            LIST_PUSH(arena, text, next[1] == 'n' ? '\n' : next[1] == 't' ? '\t' : next[1]);
            next += 2;
        } else {
            LIST_PUSH(arena, text, *next++);
        }
    }
    text.count -= text.count && text.items[text.count - 1] == '\n';
    LIST_PUSH(arena, text, '\0');
    return text.items;
}
