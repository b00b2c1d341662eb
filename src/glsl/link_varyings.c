/* Matching one stage's outputs to the next one's inputs, and wiring the words that are read. */
#include "glsl/linker.h"

/* The fragment shader's colours come from one output for each face. */
static const struct {
    const char *input, *outputs[2];
} colors[] = {
    {"gl_Color", {"gl_FrontColor", "gl_BackColor"}},
    {"gl_SecondaryColor", {"gl_FrontSecondaryColor", "gl_BackSecondaryColor"}},
};

uint16_t *new_slots(Linker *linker, uint32_t words)
{
    uint16_t *slots = ARENA_ARRAY(linker->scratch, uint16_t, words);
    for (uint32_t i = 0; i < words; i++)
        slots[i] = NO_SLOT;
    return slots;
}

static Global *find_source(const StageLink *producer, const Symbol *input, bool back)
{
    const char *key = input->built_in ? input->name : symbol_key(producer->linker, input, MODE_OUTPUT);
    for (size_t i = 0; input->built_in && i < COUNT(colors); i++)
        if (same_text(input->name, colors[i].input))
            key = colors[i].outputs[back];
    Global *source = find_global(producer, key);
    return source && source->symbol.mode == MODE_OUTPUT ? source : NULL;
}

static bool is_invariant(const StageLink *stage, const char *name)
{
    const Global *global = find_global(stage, name);
    return stage->all_invariant || (global && global->symbol.invariant);
}

static void match_builtin(const StageLink *producer, Global *input)
{
    Linker *linker = producer->linker;
    const Symbol *symbol = &input->symbol;
    if (symbol->invariant && linker->features & ES100) {
        const char *source = symbol->slot == SLOT_FRAG_COORD ? "gl_Position" : "gl_PointSize";
        INSIST(linker, is_invariant(producer, source), "%s can be invariant only if %s is", symbol->name, source);
    }
    const Global *front = find_source(producer, symbol, false), *back = find_source(producer, symbol, true);
    if (front == back)
        return;
    for (int face = 0; face < 2 && symbol->used && !producer->generated; face++) {
        const Global *source = face ? back : front;
        INSIST(linker,
               !source || !source->symbol.used || source->symbol.interpolation == symbol->interpolation ||
                   linker->stages[STAGE_FRAGMENT].generated,
               "%s and %s have different interpolation qualifiers", source->symbol.name, symbol->name);
    }
    if (symbol->used && linker->options->variant.two_sided && back && back->symbol.assigned)
        input->back_slots = new_slots(linker, symbol->type->words);
}

static _Noreturn void refuse_missing(const StageLink *producer, const StageLink *consumer, const Symbol *input)
{
    Linker *linker = producer->linker;
    const char *name = input->interface ? input->interface->name : input->name;
    Suggestion suggestion = {.wanted = name};
    for (uint32_t i = 0; i < producer->globals.count; i++) {
        const Symbol *output = &producer->globals.items[i]->symbol;
        if (output->mode == MODE_OUTPUT)
            suggestion_offer(&suggestion, output->interface ? output->interface->name : output->name);
    }
    REFUSE(linker, "the %s shader reads `%s`, which is not an output of the %s shader%s", stage_name(consumer->stage),
           name, stage_name(producer->stage), suggestion_text(linker->scratch, &suggestion));
}

static void match_variable(const StageLink *producer, const StageLink *consumer, const Symbol *input)
{
    Linker *linker = producer->linker;
    const Global *source = find_source(producer, input, false);
    if (!source && input->used && !producer->generated)
        refuse_missing(producer, consumer, input);
    if (!source)
        return;
    const Symbol *output = &source->symbol;
    INSIST(linker, !input->used || output->assigned || linker->features & (V130 | ES),
           "the fragment shader reads `%s`, which the vertex shader never writes", input->name);
    const Type *type = is_per_vertex(consumer, input) ? input->type->element : input->type;
    INSIST(linker, types_match(output->type, type, false), "`%s` is `%s` in the %s shader but `%s` in the %s shader",
           input->name, type_text(linker->scratch, output->type), stage_name(producer->stage),
           type_text(linker->scratch, type), stage_name(consumer->stage));
    INSIST(linker, MAX(output->interpolation, TOKEN_SMOOTH) == MAX(input->interpolation, TOKEN_SMOOTH),
           "`%s` has different interpolation qualifiers in two stages", input->name);
    INSIST(linker,
           linker->features & ES300 || output->invariant == input->invariant ||
               (producer->all_invariant && input->invariant),
           "`%s` is invariant in only one of two stages", input->name);
}

void match_stages(const StageLink *producer, const StageLink *consumer)
{
    Linker *linker = producer->linker;
    for (uint32_t i = 0; i < consumer->globals.count; i++) {
        Global *input = consumer->globals.items[i];
        const Symbol *symbol = &input->symbol;
        const Interface *interface = symbol->interface;
        if (symbol->mode != MODE_INPUT || symbol->is_private)
            continue;
        if (symbol->built_in) {
            match_builtin(producer, input);
            continue;
        }
        if (interface && same_text(symbol->name, interface->members.items[0]->name)) {
            const Interface *source = name_map_get(&producer->interfaces[MODE_OUTPUT - MODE_INPUT], interface->name);
            if (source)
                match_interfaces(linker, source, interface, consumer);
        }
        match_variable(producer, consumer, symbol);
    }
    uint32_t written = producer->per_vertex[false], read = consumer->per_vertex[true];
    INSIST(linker, !written || !read || written == read, "the two stages redeclare gl_PerVertex differently");
}

void add_wire(StageLink *stage, Global *source, uint32_t word, unsigned slot)
{
    if (!source->slots)
        source->slots = new_slots(stage->linker, source->symbol.type->words);
    source->slots[word] = (uint16_t)slot;
    if (source->symbol.assigned)
        LIST_PUSH(stage->linker->scratch, stage->wires, (Wire){source, word, (uint16_t)slot});
}

static void wire_input(StageLink *producer, const Global *input, bool back)
{
    const uint16_t *slots = back ? input->back_slots : input->slots;
    Global *source = slots ? find_source(producer, &input->symbol, back) : NULL;
    uint32_t words = source ? MIN(source->symbol.type->words, input->symbol.type->words) : 0;
    for (uint32_t word = 0; word < words; word++)
        if (slots[word] != NO_SLOT)
            add_wire(producer, source, word, slots[word]);
}

void wire_outputs(StageLink *producer, const StageLink *consumer)
{
    for (uint32_t i = 0; consumer && i < consumer->globals.count; i++) {
        const Global *input = consumer->globals.items[i];
        if (input->symbol.mode == MODE_INPUT) {
            wire_input(producer, input, false);
            wire_input(producer, input, true);
        }
    }
    for (uint32_t i = 0; i < producer->globals.count; i++) {
        Global *output = producer->globals.items[i];
        if (output->symbol.mode == MODE_OUTPUT && output->symbol.slot != NO_SLOT)
            for (uint32_t word = 0; word < output->symbol.type->words; word++)
                add_wire(producer, output, word, output->symbol.slot + word);
    }
}
