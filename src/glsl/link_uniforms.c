/* Uniforms across the stages: one store, the blocks, and their reflection.
 *
 * Invariant: whatever only a variant uses comes after all that the program's own units use, in the store and in the
 * reflection, so a variant extends the plain program. */
#include "glsl/linker.h"

/* A constant that is indexed at run time is read from the store. */
static bool is_table(const Symbol *symbol)
{
    return symbol->mode != MODE_UNIFORM && symbol->value && symbol->indexed && !symbol->assigned &&
           symbol->type->words > SMALL_VALUE_WORDS;
}

static const BlockLink *enter_block(Linker *linker, const Interface *interface)
{
    for (uint32_t i = 0; i < linker->blocks.count; i++) {
        if (same_text(linker->blocks.items[i]->interface->name, interface->name))
            return linker->blocks.items[i];
    }
    BlockLink *block = ARENA_NEW(linker->scratch, BlockLink);
    *block = (BlockLink){interface, linker->program->block_count,
                         interface->is_array ? interface->instance->type->length : 1};
    linker->program->block_count += block->count;
    LIST_PUSH(linker->scratch, linker->blocks, block);
    return block;
}

static void gather_blocks(StageLink *stage)
{
    Linker *linker = stage->linker;
    uint32_t count = 0;
    for (uint32_t i = 0; i < stage->units.count; i++) {
        const GlslUnit *unit = stage->units.items[i].unit;
        for (uint32_t j = 0; j < unit->interfaces.count; j++) {
            const Interface *interface = unit->interfaces.items[j];
            if (name_map_get(&stage->interfaces[MODE_UNIFORM - MODE_INPUT], interface->name) != interface)
                continue;
            const BlockLink *block = enter_block(linker, interface);
            match_interfaces(linker, block->interface, interface, NULL);
            count += block->count;
            INSIST(linker, count <= MAX_STAGE_BLOCKS, "the %s shader has more than the limit of %d uniform blocks",
                   stage_name(stage->stage), MAX_STAGE_BLOCKS);
        }
    }
}

static Uniform *enter_uniform(Linker *linker, const Symbol *symbol)
{
    const char *key = symbol->mode == MODE_UNIFORM ? symbol_key(linker, symbol, MODE_UNIFORM) : NULL;
    Uniform *uniform = key ? name_map_get(&linker->uniforms_by_key, key) : NULL;
    if (uniform) {
        merge_symbol(linker, &uniform->symbol, symbol);
        return uniform;
    }
    uniform = ARENA_NEW(linker->scratch, Uniform);
    uniform->symbol = *symbol;
    if (symbol->interface)
        uniform->block = enter_block(linker, symbol->interface);
    if (symbol->built_in)
        uniform->word_readers = ARENA_ARRAY(linker->scratch, uint8_t, symbol->type->words);
    if (key)
        name_map_put(linker->scratch, &linker->uniforms_by_key, key, uniform);
    LIST_PUSH(linker->scratch, linker->uniforms, uniform);
    return uniform;
}

static void gather_uniforms(StageLink *stage)
{
    Linker *linker = stage->linker;
    uint32_t components = 0;
    gather_blocks(stage);
    for (uint32_t i = 0; i < stage->globals.count; i++) {
        Global *global = stage->globals.items[i];
        const Symbol *symbol = &global->symbol;
        if (symbol->mode == MODE_UNIFORM ? symbol->is_private || global == stage->clip_planes : !is_table(symbol))
            continue;
        global->uniform = enter_uniform(linker, symbol);
        /* Programs expect to find a uniform that they gave a value, even if nothing reads it. */
        bool is_kept = symbol->mode == MODE_UNIFORM && symbol->initialized && !stage->generated;
        global->uniform->readers |= is_kept ? READ_BY_PROGRAM : 0;
        if (!(symbol->used || is_kept) || symbol->interface)
            continue;
        global->uniform->users |= stage->generated ? USED_BY_VARIANT : 1U << stage->stage;
        if (symbol->mode == MODE_UNIFORM && !symbol->built_in && without_arrays(symbol->type)->base != BASE_SAMPLER)
            components += symbol->type->words;
        INSIST(linker, components <= GLSL_MAX_UNIFORM_COMPONENTS,
               "the %s shader uses more than the limit of %d uniform components", stage_name(stage->stage),
               GLSL_MAX_UNIFORM_COMPONENTS);
    }
}

/* Vertex only, shared, fragment only, and then the variant's. */
enum { STORE_GROUPS = 4, LARGEST_STORE = 16 << 20 };

static int store_group(const Uniform *uniform)
{
    unsigned stages = uniform->users & ~USED_BY_VARIANT, fragment = 1U << STAGE_FRAGMENT;
    if (!stages)
        return uniform->users ? 3 : STORE_GROUPS;
    return !(stages & fragment) ? 0 : stages != fragment ? 1 : 2;
}

static void lay_out_store(Linker *linker)
{
    GlslProgram *program = linker->program;
    for (int group = 0; group < STORE_GROUPS; group++) {
        for (uint32_t i = 0; i < linker->uniforms.count; i++) {
            Uniform *uniform = linker->uniforms.items[i];
            if (store_group(uniform) != group)
                continue;
            /* A run-time index reads aligned rows of four words, so an array's vectors should not straddle them. */
            if (type_size(uniform->symbol.type, LAYOUT_PACKED) > 16)
                program->store_size = ROUND_UP(program->store_size, 16);
            uniform->offset = program->store_size;
            program->store_size += type_size(uniform->symbol.type, LAYOUT_PACKED);
            INSIST(linker, program->store_size <= LARGEST_STORE,
                   "uniforms and constant tables pass the limit of %d bytes", LARGEST_STORE);
        }
    }
    char *store = arena_alloc(linker->arena, program->store_size);
    for (uint32_t i = 0; i < linker->uniforms.count; i++) {
        const Uniform *uniform = linker->uniforms.items[i];
        if (uniform->users && uniform->symbol.value)
            memcpy(store + uniform->offset, uniform->symbol.value, type_size(uniform->symbol.type, LAYOUT_PACKED));
    }
    program->initial_store = store;
}

static Uniform *block_member(Linker *linker, const BlockLink *block, uint32_t index)
{
    const Symbol *member = block->interface->members.items[index];
    return name_map_get(&linker->uniforms_by_key, symbol_key(linker, member, MODE_UNIFORM));
}

static const Type *element_type(const Uniform *uniform)
{
    return uniform->block && uniform->block->interface->is_array ? uniform->symbol.type->element : uniform->symbol.type;
}

/* Every packing is laid out as std140. */
static void lay_out_block(Linker *linker, const BlockLink *block)
{
    const Interface *interface = block->interface;
    uint32_t size = 0;
    for (uint32_t i = 0; i < interface->members.count; i++) {
        Uniform *member = block_member(linker, block, i);
        Layout layout = symbol_layout(&member->symbol);
        member->offset = ROUND_UP(size, type_alignment(element_type(member), layout));
        size = member->offset + type_size(element_type(member), layout);
        INSIST(linker, size <= GLSL_MAX_BLOCK_SIZE, "the block `%s` is larger than the limit of %d bytes",
               interface->name, GLSL_MAX_BLOCK_SIZE);
    }
    for (uint32_t i = 0; i < block->count; i++) {
        GlslBlock *reflection = &linker->block_reflection[block->first + i];
        reflection->name = interface->is_array ? arena_printf(linker->arena, "%s[%u]", interface->name, i)
                                               : arena_printf(linker->arena, "%s", interface->name);
        reflection->size = ROUND_UP(size, STD140_VECTOR);
    }
}

void lay_out_uniforms(Linker *linker)
{
    for (int generated = 0; generated < 2; generated++)
        for (StageLink *stage = linker->stages; stage < linker->stages + STAGE_COUNT; stage++)
            if (stage->generated == generated)
                gather_uniforms(stage);
    Global *planes = linker->last_vertex_stage ? linker->last_vertex_stage->clip_planes : NULL;
    if (planes) {
        planes->uniform = enter_uniform(linker, &planes->symbol);
        planes->uniform->users |= USED_BY_VARIANT;
    }
    lay_out_store(linker);
    linker->block_reflection = ARENA_ARRAY(linker->arena, GlslBlock, linker->program->block_count);
    linker->program->blocks = linker->block_reflection;
    for (uint32_t i = 0; i < linker->blocks.count; i++)
        lay_out_block(linker, linker->blocks.items[i]);
}

typedef struct Reflector {
    Linker *linker;
    const Uniform *uniform;
    bool variant_only; /* which of the two rounds this is */
    LIST(GlslUniform) uniforms;
    LIST(GlslLocation) locations;
} Reflector;

/* `offset` is in bytes from the start of the uniform. */
static unsigned readers_of(const Uniform *uniform, const Type *type, uint32_t offset)
{
    if (!uniform->word_readers)
        return uniform->readers | (uniform->block ? READ_BY_PROGRAM : 0);
    unsigned readers = 0;
    for (uint32_t word = 0; word < type->words; word++)
        readers |= uniform->word_readers[offset / 4 + word];
    return readers;
}

/* An array that only has constant indices is active up to the highest. */
static uint32_t active_length(const Uniform *uniform)
{
    const Symbol *symbol = &uniform->symbol;
    if (symbol->indexed || symbol->initialized)
        return symbol->type->length;
    return MAX(symbol->used_length[0], DIVIDE_UP(uniform->words_read, symbol->type->element->words));
}

static void reflect_leaf(Reflector *r, const char *name, const Type *type, uint32_t offset, unsigned readers)
{
    Linker *linker = r->linker;
    const Uniform *uniform = r->uniform;
    const Type *element = without_arrays(type);
    Layout layout = symbol_layout(&uniform->symbol);
    GlslVariable variable = reflect_variable(linker, name, type);
    bool has_location = !uniform->block && !variable.built_in;
    if (has_location && is_array(type) && type == uniform->symbol.type)
        variable.size = active_length(uniform);
    uint32_t matrix_stride = uniform->block ? STD140_VECTOR : 4U * element->rows;
    for (uint32_t i = 0; has_location && i < variable.size; i++)
        LIST_PUSH(linker->arena, r->locations, (GlslLocation){r->uniforms.count, i});
    LIST_PUSH(linker->arena, r->uniforms,
              (GlslUniform){.name = variable.name,
                            .type = variable.type,
                            .size = variable.size,
                            .is_array = variable.is_array,
                            .built_in = variable.built_in,
                            .stages = (uint8_t)(readers & ~READ_BY_PROGRAM),
                            .block = uniform->block ? (int32_t)uniform->block->first : -1,
                            .location = has_location ? (int32_t)(r->locations.count - variable.size) : NO_LOCATION,
                            .offset = uniform->offset + offset,
                            .array_stride = is_array(type) ? type_stride(type, layout) : 0,
                            .matrix_stride = is_matrix(element) ? matrix_stride : 0,
                            .row_major = is_matrix(element) && layout == LAYOUT_ROWS});
}

static void reflect_parts(Reflector *r, const char *name, const Type *type, uint32_t offset)
{
    unsigned readers = readers_of(r->uniform, type, offset);
    Layout layout = symbol_layout(&r->uniform->symbol);
    Arena *scratch = r->linker->scratch;
    if (!readers)
        return;
    if (!type_contains(type, BASE_STRUCT)) {
        if (!(readers & READ_BY_PROGRAM) == r->variant_only)
            reflect_leaf(r, name, type, offset, readers);
        return;
    }
    for (uint32_t i = 0; i < type->length; i++) {
        const Type *part = part_type(type, i);
        uint32_t at = offset + part_offset(type, i, layout);
        if (!readers_of(r->uniform, part, at))
            continue;
        const char *part_name = is_array(type) ? arena_printf(scratch, "%s[%u]", name, i)
                                               : arena_printf(scratch, "%s.%s", name, type->fields[i].name);
        reflect_parts(r, part_name, part, at);
    }
}

static void reflect_block(Reflector *r, const BlockLink *block)
{
    Linker *linker = r->linker;
    const Interface *interface = block->interface;
    uint32_t first = r->uniforms.count;
    for (uint32_t i = 0; i < interface->members.count; i++) {
        r->uniform = block_member(linker, block, i);
        const char *name = r->uniform->symbol.name;
        if (interface->instance)
            name = arena_printf(linker->scratch, "%s.%s", interface->name, name);
        INSIST(linker, !name_map_get(&linker->uniforms_by_key, name), "two uniforms are named `%s`", name);
        name_map_put(linker->scratch, &linker->uniforms_by_key, name, linker);
        reflect_parts(r, name, element_type(r->uniform), 0);
    }
    for (uint32_t i = 0; i < block->count; i++) {
        linker->block_reflection[block->first + i].first_uniform = first;
        linker->block_reflection[block->first + i].uniform_count = r->uniforms.count - first;
    }
}

static void reflect_store(Reflector *r)
{
    for (uint32_t i = 0; i < r->linker->uniforms.count; i++) {
        r->uniform = r->linker->uniforms.items[i];
        if (!r->uniform->block && r->uniform->symbol.mode == MODE_UNIFORM)
            reflect_parts(r, r->uniform->symbol.name, r->uniform->symbol.type, 0);
    }
}

void reflect_uniforms(Linker *linker)
{
    Reflector r = {.linker = linker};
    reflect_store(&r);
    for (uint32_t i = 0; i < linker->blocks.count; i++)
        reflect_block(&r, linker->blocks.items[i]);
    r.variant_only = true;
    reflect_store(&r);
    GlslProgram *program = linker->program;
    program->uniforms = r.uniforms.items;
    program->uniform_count = r.uniforms.count;
    program->locations = r.locations.items;
    program->location_count = r.locations.count;
}
