/* Lowering a whole stage: its globals, its main function, and its dealings with what lies outside it.
 *
 * Varyings, samplers and blocks get their numbers here, as the code first asks for each. */
#include "glsl/linker.h"

static bool is_color(const Symbol *symbol)
{
    return symbol->built_in && strstr(symbol->name, "Color");
}

static uint8_t interpolation_of(const Symbol *symbol)
{
    Interpolation interpolation = INTERPOLATE_SMOOTH;
    if (symbol->interpolation)
        interpolation += symbol->interpolation - TOKEN_SMOOTH;
    else if (is_color(symbol))
        interpolation = INTERPOLATE_COLOR;
    return (uint8_t)(interpolation |
                     (symbol->centroid && interpolation != INTERPOLATE_FLAT ? INTERPOLATE_CENTROID : 0));
}

static Value read_varying(Lowering *l, const Place *place, uint16_t *slots, uint32_t word)
{
    StageLink *stage = l->stage;
    const Symbol *symbol = &place->global->symbol;
    if (slots[word] == NO_SLOT) {
        uint32_t index = stage->input_words++;
        stage->user_input_words += !symbol->built_in;
        INSIST(stage->linker, index < MAX_VARYING_WORDS && stage->user_input_words <= GLSL_MAX_VARYING_COMPONENTS,
               "the %s shader reads more than the limit of %d varying components", stage_name(stage->stage),
               GLSL_MAX_VARYING_COMPONENTS);
        slots[word] = (uint16_t)(SLOT_VARYING + index);
        if (stage->stage == STAGE_FRAGMENT) {
            stage->info.varying_count++;
            stage->info.interpolation[index] = interpolation_of(symbol);
            stage->info.is_color[index] = is_color(symbol);
            stage->info.sprite_coordinate[index] = same_text(symbol->name, "gl_TexCoord") ? (uint8_t)(1 + word) : 0;
        }
    }
    return ir_input(l->ir, slots[word], place->instance);
}

Value read_input(Lowering *l, const Place *place, uint32_t word)
{
    const Global *input = place->global;
    if (input->symbol.slot != NO_SLOT)
        return ir_input(l->ir, input->symbol.slot + word, place->instance);
    Value front = read_varying(l, place, input->slots, word);
    if (!input->back_slots)
        return front;
    Value back = read_varying(l, place, input->back_slots, word);
    return ir_select(l->ir, ir_input(l->ir, SLOT_FRONT_FACING, 0), front, back);
}

bool is_sampler_seen(const StageLink *stage, SamplerWord sampler)
{
    for (uint32_t i = 0; i < stage->samplers_seen.count; i++)
        if (stage->samplers_seen.items[i].offset == sampler.offset)
            return stage->samplers_seen.items[i].type == sampler.type;
    return false;
}

/* Notes every sampler in a value of this type. */
static void see_samplers(StageLink *stage, const Type *type, uint32_t offset)
{
    if (type->base == BASE_SAMPLER && !is_sampler_seen(stage, (SamplerWord){offset, type})) {
        INSIST(stage->linker, stage->samplers_seen.count < MAX_STAGE_SAMPLERS,
               "the %s shader uses more than the limit of %d samplers", stage_name(stage->stage), MAX_STAGE_SAMPLERS);
        LIST_PUSH(stage->linker->scratch, stage->samplers_seen, (SamplerWord){offset, type});
    }
    for (uint32_t i = 0; i < type->length && type_contains(type, BASE_SAMPLER); i++)
        see_samplers(stage, part_type(type, i), offset + part_offset(type, i, LAYOUT_PACKED));
}

unsigned sampler_slot(StageLink *stage, SamplerWord sampler)
{
    GlslSampler *samplers = stage->linker->program->stages[stage->stage].samplers;
    for (unsigned i = 0; i < stage->info.sampler_count; i++)
        if (samplers[i].offset == sampler.offset)
            return i;
    const Type *type = sampler.type;
    samplers[stage->info.sampler_count] =
        (GlslSampler){sampler.offset, type->gl_type, type->target, type->sample_type, type->shadow, false};
    return stage->info.sampler_count++;
}

static unsigned block_slot(StageLink *stage, uint32_t block)
{
    uint8_t *blocks = stage->linker->program->stages[stage->stage].blocks;
    for (unsigned i = 0; i < stage->info.block_count; i++)
        if (blocks[i] == block)
            return i;
    stage->linker->block_reflection[block].stages |= 1U << stage->stage;
    blocks[stage->info.block_count] = (uint8_t)block;
    return stage->info.block_count++;
}

static void mark_read(StageLink *stage, const Place *place, uint32_t word)
{
    Uniform *uniform = place->global->uniform;
    uint8_t reader = (uint8_t)(1U << stage->stage);
    reader |= stage->generated || place->global == stage->clip_planes ? 0 : READ_BY_PROGRAM;
    uniform->readers |= reader;
    uint32_t first = place->dynamic ? 0 : word, end = place->dynamic ? uniform->symbol.type->words : word + 1;
    uniform->words_read = MAX(uniform->words_read, end);
    for (uint32_t i = first; uniform->word_readers && i < end; i++)
        uniform->word_readers[i] |= reader;
    if (uniform->block || place->type->base == BASE_SAMPLER)
        return;
    ShaderInfo *info = &stage->info;
    uint32_t begin = uniform->offset + 4 * first;
    info->uniforms_begin = info->uniforms_end ? MIN(info->uniforms_begin, begin) : begin;
    info->uniforms_end = MAX(info->uniforms_end, uniform->offset + 4 * end);
}

Value read_uniform(Lowering *l, const Place *place, uint32_t word)
{
    const Uniform *uniform = place->global->uniform;
    uint32_t offset = uniform->offset + 4 * word;
    mark_read(l->stage, place, word);
    if (place->type->base == BASE_SAMPLER) {
        if (!place->dynamic) {
            see_samplers(l->stage, place->type, offset);
            return ir_int(l->ir, offset);
        }
        see_samplers(l->stage, uniform->symbol.type, uniform->offset);
        return ir_iadd(l->ir, place->dynamic, ir_int(l->ir, offset));
    }
    unsigned buffer = uniform->block ? 1 + block_slot(l->stage, uniform->block->first + place->instance) : 0;
    Value value = ir_uniform(l->ir, buffer, offset, place->dynamic);
    return place->type->base == BASE_BOOL ? convert_scalar(l->ir, value, BASE_INT, BASE_BOOL) : value;
}

static void write_clip_distances(Lowering *l)
{
    const StageLink *stage = l->stage;
    const Value *vertex = load_place(l, &stage->clip_vertex->place);
    for (unsigned i = 0; i < MAX_CLIP_DISTANCES; i++) {
        if (stage->linker->options->variant.clip_planes >> i & 1) {
            Place plane = indexed_place(l, stage->clip_planes->place, ir_int(l->ir, i));
            ir_output(l->ir, SLOT_CLIP_DISTANCE + i, dot_product(l->ir, load_place(l, &plane), 1, vertex, 4));
        }
    }
}

/* A colour of fewer than four floats is opaque. */
static void complete_color(Lowering *l, const Wire *wire)
{
    const Type *type = without_arrays(wire->source->symbol.type);
    if (wire->slot >= SLOT_COLOR && type->base == BASE_FLOAT && type->rows < 4)
        ir_output(l->ir, (wire->slot - SLOT_COLOR) / 4 * 4 + SLOT_COLOR + 3, ir_float(l->ir, 1));
}

void write_outputs(Lowering *l)
{
    const StageLink *stage = l->stage;
    spend_work(l, stage->wires.count);
    for (const Wire *wire = stage->wires.items; wire < stage->wires.items + stage->wires.count; wire++) {
        /* A geometry shader's loop may write a word further on. */
        if (stage->stage != STAGE_GEOMETRY && !wire->source->written[wire->word])
            continue;
        ir_output(l->ir, wire->slot, ir_get(l->ir, wire->source->place.words[wire->word]));
        complete_color(l, wire);
    }
    if (stage->clip_planes)
        write_clip_distances(l);
}

static Place global_place(Lowering *l, Global *global)
{
    const Symbol *symbol = &global->symbol;
    const Interface *interface = symbol->interface;
    Place place = new_place(PLACE_CONSTANT, symbol->type, symbol->value);
    if (symbol->mode == MODE_INPUT) {
        place.kind = PLACE_INPUT;
        place.picks_instance = is_per_vertex(l->stage, symbol);
    } else if (symbol->mode == MODE_UNIFORM) {
        place.kind = PLACE_UNIFORM;
        place.layout = symbol_layout(symbol);
        place.picks_instance = interface && interface->is_array;
    } else if (symbol->assigned || !symbol->value) {
        place = new_variables(l, symbol->type, symbol->indexed, symbol->value ? load_place(l, &place) : NULL);
        global->written = symbol->mode == MODE_OUTPUT ? ARENA_ARRAY(l->arena, bool, symbol->type->words) : NULL;
    }
    place.global = global;
    return place;
}

static void lower_main(Lowering *l)
{
    StageLink *stage = l->stage;
    for (uint32_t i = 0; i < stage->globals.count; i++) {
        Global *global = stage->globals.items[i];
        if (global->symbol.used && !without_arrays(global->symbol.type)->interface)
            global->place = global_place(l, global);
    }
    notes_begin(l);
    if (stage->discards)
        l->discard_to = ir_block(l->ir);
    for (const UnitLink *unit = stage->units.items; unit < stage->units.items + stage->units.count; unit++)
        inline_without_arguments(l, unit, &unit->unit->initializer);
    inline_without_arguments(l, stage->main->unit, stage->main->definition);
    notes_end(l);
    if (stage->discards)
        ir_end_block(l->ir);
}

void lower_stage(StageLink *stage)
{
    Linker *linker = stage->linker;
    Lowering lowering = {
        .ir = ir_create(linker->scratch), .arena = linker->scratch, .log = &linker->log, .stage = stage};
    Ir *ir = lowering.ir;
    lower_main(&lowering);
    if (stage->stage != STAGE_GEOMETRY)
        write_outputs(&lowering);
    if (stage->stage == STAGE_VERTEX && stage == linker->last_vertex_stage && linker->options->variant.edge_flag)
        ir_output(ir, SLOT_EDGE_FLAG, ir_input(ir, SLOT_ATTRIBUTE + 4 * ATTRIBUTE_EDGE_FLAG, 0));
    stage->info.stage = stage->stage;
    Shader *shader = linker->program->stages[stage->stage].shader = shader_create(ir, &stage->info);
    if (!shader)
        longjmp(*linker->scratch->escape, ARENA_EXHAUSTED);
}
