/* The locations of attributes and fragment outputs: from a layout, else from a binding, else the first that is free,
 * in the order of declaration. */
#include "glsl/linker.h"

typedef struct Placer {
    StageLink *stage;
    Mode mode;
    const char *noun;
    const GlslBinding *bindings;
    uint32_t binding_count;
    uint32_t limits[2], taken[2]; /* by output index; `taken` has a bit for each location */
    bool allows_aliases;
} Placer;

GlslVariable reflect_variable(Linker *linker, const char *name, const Type *type)
{
    return (GlslVariable){.name = arena_string(linker->arena, name, strlen(name)),
                          .type = type_reflection(without_arrays(type)),
                          .size = is_array(type) ? type->length : 1,
                          .is_array = is_array(type),
                          .built_in = has_gl_prefix(name),
                          .location = NO_LOCATION};
}

static uint32_t location_count(const Type *type)
{
    return type->words / without_arrays(type)->rows;
}

static void apply_binding(const Placer *placer, Symbol *symbol)
{
    size_t length = strlen(symbol->name);
    for (uint32_t i = placer->binding_count; i-- && symbol->location == NO_LOCATION;) {
        const GlslBinding *binding = &placer->bindings[i];
        if (!strncmp(binding->name, symbol->name, length) &&
            (!binding->name[length] || (is_array(symbol->type) && same_text(binding->name + length, "[0]")))) {
            symbol->location = (int32_t)MIN(binding->location, (uint32_t)INT32_MAX);
            symbol->output_index = placer->mode == MODE_OUTPUT && binding->index;
        }
    }
}

static void claim(Placer *placer, const Symbol *symbol)
{
    Linker *linker = placer->stage->linker;
    uint32_t count = location_count(symbol->type), limit = placer->limits[symbol->output_index];
    INSIST(linker, count <= limit && (uint32_t)symbol->location <= limit - count,
           "the %s `%s` does not fit within the limit of %u locations", placer->noun, symbol->name, limit);
    uint32_t bits = ((1U << count) - 1) << symbol->location, *taken = &placer->taken[symbol->output_index];
    INSIST(linker, placer->allows_aliases || !(*taken & bits), "the %s `%s` shares its location with another",
           placer->noun, symbol->name);
    *taken |= bits;
}

static int32_t first_free(const Placer *placer, uint32_t count)
{
    int32_t location = 0;
    while (count <= placer->limits[0] && placer->taken[0] >> location & ((1U << count) - 1))
        location++;
    return location;
}

static bool is_active(const Placer *placer, const Symbol *symbol)
{
    return symbol->mode == placer->mode && symbol->used;
}

static void assign_locations(Placer *placer)
{
    const StageLink *stage = placer->stage;
    for (int automatic = 0; automatic < 2; automatic++) {
        for (uint32_t i = 0; i < stage->globals.count; i++) {
            Symbol *symbol = &stage->globals.items[i]->symbol;
            if (!is_active(placer, symbol) || symbol->built_in)
                continue;
            apply_binding(placer, symbol);
            if ((symbol->location == NO_LOCATION) != automatic)
                continue;
            if (automatic)
                symbol->location = first_free(placer, location_count(symbol->type));
            claim(placer, symbol);
        }
    }
}

/* ES 3.00 forbids aliases even among attributes that are not used. */
static void refuse_declared_aliases(Placer placer)
{
    for (uint32_t i = 0; i < placer.stage->globals.count; i++) {
        Symbol symbol = placer.stage->globals.items[i]->symbol;
        if (symbol.mode != placer.mode || symbol.built_in)
            continue;
        apply_binding(&placer, &symbol);
        if (symbol.location != NO_LOCATION)
            claim(&placer, &symbol);
    }
}

static void assign_slots(StageLink *stage, Global *global)
{
    const Symbol *symbol = &global->symbol;
    unsigned rows = without_arrays(symbol->type)->rows;
    for (uint32_t word = 0; word < symbol->type->words; word++) {
        uint32_t offset = 4 * ((uint32_t)symbol->location + word / rows) + word % rows;
        if (symbol->mode == MODE_INPUT)
            global->slots[word] = (uint16_t)(SLOT_ATTRIBUTE + offset);
        else
            add_wire(stage, global, word, (symbol->output_index ? SLOT_SECOND_COLOR : SLOT_COLOR) + offset);
    }
}

static const GlslVariable *place_variables(Placer *placer, uint32_t *count)
{
    StageLink *stage = placer->stage;
    LIST(GlslVariable) variables = {0};
    assign_locations(placer);
    for (uint32_t i = 0; i < stage->globals.count; i++) {
        Global *global = stage->globals.items[i];
        const Symbol *symbol = &global->symbol;
        if (!is_active(placer, symbol))
            continue;
        GlslVariable variable = reflect_variable(stage->linker, symbol->name, symbol->type);
        variable.location = symbol->location;
        variable.index = symbol->output_index;
        if (!symbol->built_in)
            assign_slots(stage, global);
        else if (placer->mode == MODE_INPUT && symbol->slot >= SLOT_ATTRIBUTE)
            variable.location = (symbol->slot - SLOT_ATTRIBUTE) / 4;
        LIST_PUSH(stage->linker->arena, variables, variable);
    }
    *count = variables.count;
    return variables.items;
}

void place_attributes(StageLink *stage)
{
    Linker *linker = stage->linker;
    const Global *vertex = find_global(stage, "gl_Vertex");
    Placer placer = {.stage = stage,
                     .mode = MODE_INPUT,
                     .noun = "attribute",
                     .bindings = linker->options->attribute_bindings,
                     .binding_count = linker->options->attribute_binding_count,
                     .limits = {GLSL_MAX_VERTEX_ATTRIBS},
                     .taken = {vertex && vertex->symbol.used ? 1U << ATTRIBUTE_VERTEX : 0},
                     .allows_aliases = !(linker->features & ES300)};
    if (!placer.allows_aliases)
        refuse_declared_aliases(placer);
    linker->program->attributes = place_variables(&placer, &linker->program->attribute_count);
}

void place_fragment_outputs(StageLink *stage)
{
    Linker *linker = stage->linker;
    Placer placer = {.stage = stage,
                     .mode = MODE_OUTPUT,
                     .noun = "output",
                     .bindings = linker->options->output_bindings,
                     .binding_count = linker->options->output_binding_count,
                     .limits = {GLSL_MAX_DRAW_BUFFERS, GLSL_MAX_DUAL_SOURCE_DRAW_BUFFERS}};
    linker->program->outputs = place_variables(&placer, &linker->program->output_count);
    const Symbol *color = NULL;
    for (uint32_t i = 0; i < stage->globals.count; i++)
        check_color_output(&linker->log, NOWHERE, &color, &stage->globals.items[i]->symbol);
    stage->info.broadcasts_color = color && same_text(color->name, "gl_FragColor");
}
