/* Merging the units of one stage: their global variables, blocks and layouts must agree (GLSL 3.30 section 4). */
#include "glsl/linker.h"

const char *symbol_key(Linker *linker, const Symbol *symbol, Mode mode)
{
    if (!symbol->interface)
        return symbol->name;
    return arena_printf(linker->scratch, "%d%s.%s", mode, symbol->interface->name, symbol->name);
}

Global *find_global(const StageLink *stage, const char *key)
{
    return name_map_get(&stage->globals_by_key, key);
}

/* The two must be the same but for missing sizes. NULL if they are not. */
static const Type *merged_type(Linker *linker, const Type *a, const Type *b)
{
    bool with_precision = linker->features & ES300;
    if (types_match(a, b, with_precision))
        return a;
    if (!is_array(a) || !is_array(b) || (a->length && b->length && a->length != b->length))
        return NULL;
    const Type *element = merged_type(linker, a->element, b->element);
    return element ? array_type(linker->scratch, element, MAX(a->length, b->length)) : NULL;
}

static void merge_initializer(Linker *linker, Symbol *merged, const Symbol *other)
{
    if (!other->initialized)
        return;
    bool same = merged->value && other->value && !memcmp(merged->value, other->value, 4UL * merged->type->words);
    INSIST(linker, !merged->initialized || same, "`%s` has two different initializers", merged->name);
    merged->initialized = true;
    merged->value = other->value;
}

static bool same_qualifiers(const Symbol *a, const Symbol *b)
{
    return a->mode == b->mode && a->centroid == b->centroid && a->invariant == b->invariant &&
           (a->location == b->location || a->location == NO_LOCATION || b->location == NO_LOCATION);
}

void merge_symbol(Linker *linker, Symbol *merged, const Symbol *other)
{
    const Type *type = merged_type(linker, merged->type, other->type);
    INSIST(linker, type, "`%s` is declared as both `%s` and `%s`", merged->name,
           type_text(linker->scratch, merged->type), type_text(linker->scratch, other->type));
    INSIST(linker, merged->built_in || same_qualifiers(merged, other), "`%s` is declared with different qualifiers",
           merged->name);
    /* ES 1.00 programs often differ in a uniform that one stage does not use. */
    INSIST(linker,
           merged->precision == other->precision || (linker->features & ES100 && !(merged->used && other->used)),
           "`%s` is declared with different precisions", merged->name);
    merged->type = type;
    merge_initializer(linker, merged, other);
    if (other->location != NO_LOCATION) {
        merged->location = other->location;
        merged->output_index = other->output_index;
    }
    merged->interpolation = merged->interpolation ? merged->interpolation : other->interpolation;
    merged->invariant |= other->invariant;
    merged->used |= other->used;
    merged->assigned |= other->assigned;
    merged->indexed |= other->indexed;
    for (int i = 0; i < 2; i++)
        merged->used_length[i] = MAX(merged->used_length[i], other->used_length[i]);
}

static const Type *member_type(const Symbol *member)
{
    return member->interface->is_array ? member->type->element : member->type;
}

static bool members_match(Linker *linker, const Symbol *a, const Symbol *b)
{
    bool has_matrices = is_matrix(without_arrays(a->type)) || type_contains(a->type, BASE_STRUCT);
    return same_text(a->name, b->name) && merged_type(linker, member_type(a), member_type(b)) &&
           a->interpolation == b->interpolation && a->centroid == b->centroid && a->precision == b->precision &&
           (a->row_major == b->row_major || !has_matrices);
}

static uint32_t instance_length(const Interface *interface)
{
    return interface->is_array ? interface->instance->type->length : 0;
}

void match_interfaces(Linker *linker, const Interface *a, const Interface *b, const StageLink *consumer)
{
    bool same = a->members.count == b->members.count && a->packing == b->packing;
    for (uint32_t i = 0; same && i < a->members.count; i++)
        same = members_match(linker, a->members.items[i], b->members.items[i]);
    if (consumer && consumer->stage == STAGE_GEOMETRY) {
        same &= !a->is_array;
    } else {
        uint32_t ours = instance_length(a), theirs = instance_length(b);
        same &= a->is_array == b->is_array && (ours == theirs || !ours || !theirs);
    }
    INSIST(linker, same, "the declarations of the block `%s` do not match", a->name);
}

static void merge_interface(StageLink *stage, Interface *interface)
{
    Linker *linker = stage->linker;
    NameMap *map = &stage->interfaces[interface->mode - MODE_INPUT];
    const Interface *earlier = name_map_get(map, interface->name);
    if (!earlier) {
        name_map_put(linker->scratch, map, interface->name, interface);
        return;
    }
    match_interfaces(linker, earlier, interface, NULL);
    bool same_instance = !earlier->instance == !interface->instance;
    if (same_instance && interface->instance && interface->mode != MODE_UNIFORM)
        same_instance = same_text(earlier->instance_name, interface->instance_name);
    INSIST(linker, same_instance, "the block `%s` has different instance names", interface->name);
}

static Global *merge_global(StageLink *stage, const Symbol *symbol)
{
    Linker *linker = stage->linker;
    const char *key = symbol_key(linker, symbol, symbol->mode);
    Global *global = symbol->is_private ? NULL : find_global(stage, key);
    if (global) {
        merge_symbol(linker, &global->symbol, symbol);
        return global;
    }
    global = ARENA_NEW(linker->scratch, Global);
    global->symbol = *symbol;
    if (!symbol->is_private)
        name_map_put(linker->scratch, &stage->globals_by_key, key, global);
    LIST_PUSH(linker->scratch, stage->globals, global);
    return global;
}

/* 0 is not set. */
static void merge_setting(StageLink *stage, uint32_t *merged, uint32_t setting, const char *what)
{
    INSIST(stage->linker, !*merged || !setting || *merged == setting, "the %s shaders disagree about %s",
           stage_name(stage->stage), what);
    *merged = setting ? setting : *merged;
}

static bool uses_coordinates(const GlslUnit *unit)
{
    for (uint32_t i = 0; i < unit->globals.count; i++)
        if (unit->globals.items[i]->slot == SLOT_FRAG_COORD)
            return true;
    return false;
}

static void merge_layouts(StageLink *stage)
{
    enum { NOT_REDECLARED = 1 << 30 };
    uint32_t coord_layout = 0;
    for (uint32_t i = 0; i < stage->units.count; i++) {
        const GlslUnit *unit = stage->units.items[i].unit;
        merge_setting(stage, &stage->geometry.input, unit->geometry.input, "the input primitive");
        merge_setting(stage, &stage->geometry.output, unit->geometry.output, "the output primitive");
        merge_setting(stage, &stage->geometry.max_vertices, unit->geometry.max_vertices, "max_vertices");
        if (uses_coordinates(unit))
            merge_setting(stage, &coord_layout, unit->coord_layout ? unit->coord_layout : NOT_REDECLARED,
                          "gl_FragCoord");
        for (int is_input = 0; is_input < 2; is_input++) {
            uint32_t members = unit->per_vertex[is_input];
            if (members || unit->uses_per_vertex[is_input])
                merge_setting(stage, &stage->per_vertex[is_input], members ? members : NOT_REDECLARED, "gl_PerVertex");
        }
        stage->discards |= unit->discards;
        stage->all_invariant |= unit->all_invariant;
    }
    stage->info.origin_upper_left = coord_layout & COORD_UPPER_LEFT;
    stage->info.pixel_center_integer = coord_layout & COORD_INTEGER;
}

static void settle_geometry(StageLink *stage)
{
    const GeometryLayout *layout = &stage->geometry;
    INSIST(stage->linker, layout->input && layout->output && layout->max_vertices,
           "a geometry shader must declare its input primitive, its output primitive and max_vertices");
    stage->linker->program->geometry_input = layout->input - 1;
    stage->info.input_vertices = (uint8_t)topology_vertices(layout->input - 1);
    stage->info.output_topology = layout->output - 1;
    stage->info.max_vertices = (uint16_t)(layout->max_vertices - 1);
}

/* Gives each dimension without a size the one that its indices need. */
static const Type *sized_type(StageLink *stage, const Symbol *symbol, const Type *type, unsigned dimension)
{
    if (!is_array(type))
        return type;
    Linker *linker = stage->linker;
    const Type *element = sized_type(stage, symbol, type->element, 1);
    uint32_t used = symbol->used_length[dimension], length = type->length ? type->length : MAX(used, 1U);
    if (!dimension && is_per_vertex(stage, symbol)) {
        length = stage->info.input_vertices;
        INSIST(linker, !type->length || type->length == length, "`%s` does not fit a primitive of %u vertices",
               symbol->name, length);
    }
    INSIST(linker, used <= length, "`%s` is indexed beyond its size of %u", symbol->name, length);
    INSIST(linker, (uint64_t)length * element->words <= MAX_TYPE_WORDS,
           "`%s` is larger than the limit of %d components", symbol->name, MAX_TYPE_WORDS);
    return length == type->length && element == type->element ? type : array_type(linker->scratch, element, length);
}

void merge_units(StageLink *stage)
{
    for (UnitLink *link = stage->units.items; link < stage->units.items + stage->units.count; link++) {
        const GlslUnit *unit = link->unit;
        for (uint32_t i = 0; i < unit->interfaces.count; i++)
            merge_interface(stage, unit->interfaces.items[i]);
        link->globals = ARENA_ARRAY(stage->linker->scratch, Global *, unit->globals.count);
        for (uint32_t i = 0; i < unit->globals.count; i++)
            link->globals[i] = merge_global(stage, unit->globals.items[i]);
    }
    merge_layouts(stage);
    if (stage->stage == STAGE_GEOMETRY)
        settle_geometry(stage);
    uint32_t interface_words = 0;
    for (uint32_t i = 0; i < stage->globals.count; i++) {
        Global *global = stage->globals.items[i];
        Symbol *symbol = &global->symbol;
        symbol->type = sized_type(stage, symbol, symbol->type, 0);
        interface_words += symbol->mode == MODE_INPUT || symbol->mode == MODE_OUTPUT ? symbol->type->words : 0;
        INSIST(stage->linker, interface_words <= MAX_INTERFACE_WORDS,
               "the %s shader's inputs and outputs are larger than the limit of %d components",
               stage_name(stage->stage), MAX_INTERFACE_WORDS);
        if (symbol->used && symbol->mode == MODE_INPUT)
            global->slots = new_slots(stage->linker, symbol->type->words);
    }
}
