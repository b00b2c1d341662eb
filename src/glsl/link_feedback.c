/* Transform feedback: from the names that a program asks for to the words that are captured. */
#include "glsl/linker.h"

/* The part of an output that a name such as "Block.member[2].field" means. */
typedef struct Capture {
    Global *source;
    Place part;
} Capture;

static const char *take_name(Arena *arena, const char **text)
{
    size_t length = strcspn(*text, ".[");
    *text += length;
    return arena_string(arena, *text - length, length);
}

static bool take_index(const char **text, Place *part)
{
    const char *digits = *text + 1, *end = digits;
    uint32_t index = 0;
    for (; *end >= '0' && *end <= '9' && index < MAX_TYPE_WORDS; end++)
        index = index * 10 + (uint32_t)(*end - '0');
    if (end == digits || *end != ']' || !is_array(part->type) || index >= part->type->length)
        return false;
    part->type = part->type->element;
    part->offset += index * part->type->words;
    *text = end + 1;
    return true;
}

/* Reads the variable's name. Sets `*instance` to the index of an array of blocks, which comes before the member. */
static Global *take_source(const StageLink *stage, const char **text, const char **instance)
{
    Arena *scratch = stage->linker->scratch;
    const char *name = take_name(scratch, text);
    const Interface *block = name_map_get(&stage->interfaces[MODE_OUTPUT - MODE_INPUT], name);
    const char *dot = strchr(*text, '.');
    if (block && dot && (**text == '[') == block->is_array) {
        *instance = block->is_array ? *text : NULL;
        *text = dot + 1;
        name = take_name(scratch, text);
    } else {
        block = NULL;
    }
    for (uint32_t i = 0; i < stage->globals.count; i++) {
        const Symbol *symbol = &stage->globals.items[i]->symbol;
        const Interface *own = symbol->interface;
        bool in_scope = block ? own && same_text(own->name, block->name) : !own || !own->instance;
        if (symbol->mode == MODE_OUTPUT && in_scope && same_text(symbol->name, name))
            return stage->globals.items[i];
    }
    return NULL;
}

static bool resolve(const StageLink *stage, const char *text, Capture *capture)
{
    const char *instance = NULL;
    capture->source = take_source(stage, &text, &instance);
    if (!capture->source)
        return false;
    Place *part = &capture->part;
    *part = new_place(PLACE_VARIABLES, capture->source->symbol.type, NULL);
    if (instance && !take_index(&instance, part))
        return false;
    while (*text) {
        if (*text == '[') {
            if (!take_index(&text, part))
                return false;
            continue;
        }
        if (*text++ != '.' || part->type->base != BASE_STRUCT)
            return false;
        const Field *field = field_named(part->type, take_name(stage->linker->scratch, &text));
        if (!field)
            return false;
        *part = field_place(*part, field);
    }
    return is_plain(without_arrays(part->type));
}

typedef struct Capturer {
    StageLink *stage;
    uint32_t next_varying;
    LIST(GlslFeedbackWord) words;
    bool captured[VERTEX_SLOTS];
} Capturer;

static void capture_word(Capturer *capturer, Global *source, uint32_t word, uint32_t buffer)
{
    Linker *linker = capturer->stage->linker;
    if (!source->slots || source->slots[word] == NO_SLOT) {
        INSIST(linker, capturer->next_varying < MAX_VARYING_WORDS, "more than %d varying components are in use",
               MAX_VARYING_WORDS);
        add_wire(capturer->stage, source, word, SLOT_VARYING + capturer->next_varying++);
    }
    uint16_t slot = source->slots[word];
    INSIST(linker, !capturer->captured[slot], "`%s` is captured twice", source->symbol.name);
    capturer->captured[slot] = true;
    uint32_t *stride = &linker->program->feedback_stride[buffer];
    LIST_PUSH(linker->arena, capturer->words, (GlslFeedbackWord){slot, (uint16_t)*stride, (uint8_t)buffer});
    *stride += 4;
}

void capture_varyings(StageLink *stage, uint32_t first_free)
{
    Linker *linker = stage->linker;
    GlslProgram *program = linker->program;
    uint32_t count = linker->options->feedback_name_count;
    bool separate = linker->options->feedback_separate;
    uint32_t limit = separate ? GLSL_MAX_FEEDBACK_SEPARATE_COMPONENTS : GLSL_MAX_FEEDBACK_INTERLEAVED_COMPONENTS;
    INSIST(linker, !separate || count <= GLSL_MAX_FEEDBACK_BUFFERS, "at most %d varyings are captured separately",
           GLSL_MAX_FEEDBACK_BUFFERS);
    GlslVariable *varyings = ARENA_ARRAY(linker->arena, GlslVariable, count);
    Capturer capturer = {.stage = stage, .next_varying = first_free};
    for (uint32_t i = 0; i < count; i++) {
        const char *name = linker->options->feedback_names[i];
        Capture capture;
        bool exists = resolve(stage, name, &capture);
        if (!exists && linker->options->variant.captures_what_exists)
            continue;
        INSIST(linker, exists, "`%s` cannot be captured: the %s shader has no such output", name,
               stage_name(stage->stage));
        uint32_t buffer = separate ? i : 0, words = capture.part.type->words;
        INSIST(linker, program->feedback_stride[buffer] / 4 + words <= limit,
               "capturing `%s` passes the limit of %u components", name, limit);
        for (uint32_t word = 0; word < words; word++)
            capture_word(&capturer, capture.source, capture.part.offset + word, buffer);
        varyings[i] = reflect_variable(linker, name, capture.part.type);
    }
    program->feedback_varyings = varyings;
    program->feedback_varying_count = count;
    program->feedback_words = capturer.words.items;
    program->feedback_word_count = capturer.words.count;
}
