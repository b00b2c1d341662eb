/* Places: narrowing a variable to a part of it, and reading and writing that part. Every index is clamped. */
#include "glsl/linker.h"

/* Up to here, choosing among values by comparing is cheaper than putting them in memory. */
enum { LONGEST_SELECTION = 8 };

void spend_work(Lowering *l, size_t words)
{
    l->work += words + 1;
    if (UNLIKELY(l->work + ir_size(l->ir) > MAX_INLINED_WORK))
        log_fatal(l->log, NOWHERE, "with its functions inlined, the shader is larger than the limit of %d steps",
                  MAX_INLINED_WORK);
    if (UNLIKELY(ir_size(l->ir) + l->lookups * LOOKUP_OPERATIONS > MAX_OPERATIONS))
        log_fatal(l->log, NOWHERE,
                  "with its functions inlined, the shader is larger than the limit of %d operations, "
                  "in which a texture lookup counts as %d",
                  MAX_OPERATIONS, LOOKUP_OPERATIONS);
}

Value *new_values(Lowering *l, uint32_t count)
{
    spend_work(l, count);
    return arena_take(l->arena, count * sizeof(Value), sizeof(Value));
}

Place new_place(PlaceKind kind, const Type *type, const uint32_t *words)
{
    return (Place){.kind = kind, .type = type, .words = words, .components = {0, 1, 2, 3}};
}

Place new_variables(Lowering *l, const Type *type, bool indexed, const Value *initial)
{
    Variable *variables = new_values(l, type->words);
    Variable first = indexed ? ir_array(l->ir, type->words) : 0;
    for (uint32_t i = 0; i < type->words; i++) {
        variables[i] = indexed ? first + i : ir_variable(l->ir, initial ? initial[i] : 0);
        if (indexed && initial)
            ir_set(l->ir, variables[i], initial[i]);
    }
    return new_place(PLACE_VARIABLES, type, variables);
}

Place field_place(Place place, const Field *field)
{
    place.offset += field->offset[place.layout] / 4;
    place.type = field->type;
    return place;
}

Place swizzled_place(Place place, const Type *type, const uint8_t swizzle[4])
{
    Place swizzled = place;
    swizzled.type = type;
    for (unsigned i = 0; i < type->rows; i++)
        swizzled.components[i] = place.components[swizzle[i]];
    return swizzled;
}

static Place element_place(Place place, uint32_t index)
{
    const Type *type = place.type;
    if (place.picks_instance)
        place.instance = (uint8_t)index;
    else if (is_vector(type))
        place.components[0] = place.components[index];
    else
        place.offset += index * type_stride(type, place.layout) / 4;
    if (is_matrix(type) && place.layout == LAYOUT_ROWS)
        for (unsigned row = 0; row < 4; row++)
            place.components[row] = (uint8_t)(row * STD140_VECTOR / 4);
    place.picks_instance = false;
    place.type = indexed_type(type);
    return place;
}

/* `choices` holds `count` runs of `words` values. An index past the end chooses the last. */
static const Value *select_among(Lowering *l, Value index, const Value *choices, uint32_t count, uint32_t words)
{
    Value *chosen = new_values(l, words);
    memcpy(chosen, choices + (size_t)(count - 1) * words, words * sizeof *chosen);
    for (uint32_t i = count - 1; i--;) {
        Value matches = ir_ieq(l->ir, index, ir_int(l->ir, i));
        for (uint32_t word = 0; word < words; word++)
            chosen[word] = ir_select(l->ir, matches, choices[i * words + word], chosen[word]);
    }
    return chosen;
}

/* For uniforms, and variables in an array. */
static Place offset_by_index(Lowering *l, Place place, Value index)
{
    Ir *ir = l->ir;
    uint32_t length = indexed_length(place.type), unit = place.kind == PLACE_UNIFORM ? 4 : 1;
    Place element = element_place(place, 0);
    Value step;
    if (is_vector(place.type) && memcmp(place.components, (uint8_t[]){0, 1, 2, 3}, length) != 0) {
        Value offsets[4];
        for (uint32_t i = 0; i < length; i++)
            offsets[i] = ir_int(ir, place.components[i] * unit);
        step = *select_among(l, index, offsets, length, 1);
        element.components[0] = 0;
    } else {
        uint32_t stride = type_stride(place.type, place.layout) / 4 * unit;
        step = ir_imul(ir, ir_umin(ir, index, ir_int(ir, length - 1)), ir_int(ir, stride));
    }
    element.dynamic = place.dynamic ? ir_iadd(ir, place.dynamic, step) : step;
    return element;
}

Place indexed_place(Lowering *l, Place place, Value index)
{
    uint32_t length = indexed_length(place.type), constant;
    if (ir_constant(l->ir, index, &constant))
        return element_place(place, MIN(constant, length - 1));
    if (place.kind == PLACE_CONSTANT && place.global && place.global->uniform)
        place.kind = PLACE_UNIFORM;
    if (place.kind != PLACE_UNIFORM && place.kind != PLACE_VARIABLES) {
        const Value *values = load_place(l, &place);
        const Type *element = indexed_type(place.type);
        if (length <= LONGEST_SELECTION)
            return new_place(PLACE_VALUES, element, select_among(l, index, values, length, element->words));
        place = new_variables(l, place.type, true, values);
    }
    return offset_by_index(l, place, index);
}

static Value load_word(Lowering *l, const Place *place, uint32_t word)
{
    switch (place->kind) {
    case PLACE_VALUES: return place->words[word];
    case PLACE_CONSTANT: return ir_int(l->ir, place->words[word]);
    case PLACE_INPUT: return read_input(l, place, word);
    case PLACE_UNIFORM: return read_uniform(l, place, word);
    default: break;
    }
    Variable variable = place->words[word];
    return place->dynamic ? ir_get_indexed(l->ir, variable, place->dynamic) : ir_get(l->ir, variable);
}

static uint32_t word_at(const Place *place, uint32_t i)
{
    return place->offset + (place->type->columns == 1 ? place->components[i] : i);
}

static void load_into(Lowering *l, const Place *place, Value *values)
{
    const Type *type = place->type;
    if (type->columns == 1 || (place->kind != PLACE_UNIFORM && !place->picks_instance)) {
        for (uint32_t i = 0; i < type->words; i++)
            values[i] = load_word(l, place, word_at(place, i));
        return;
    }
    bool has_fields = type->base == BASE_STRUCT;
    for (uint32_t i = 0; i < (has_fields ? type->length : indexed_length(type)); i++) {
        Place part = has_fields ? field_place(*place, &type->fields[i]) : element_place(*place, i);
        load_into(l, &part, values);
        values += part.type->words;
    }
}

const Value *load_place(Lowering *l, const Place *place)
{
    Value *values = new_values(l, place->type->words);
    load_into(l, place, values);
    return values;
}

static void mark_written(Lowering *l, const Place *place)
{
    Global *output = place->global;
    if (place->dynamic) {
        spend_work(l, output->symbol.type->words / 16);
        memset(output->written, true, output->symbol.type->words);
    }
    for (uint32_t i = 0; i < place->type->words; i++)
        output->written[word_at(place, i)] = true;
}

void store_place(Lowering *l, const Place *place, const Value *values)
{
    assert(place->kind == PLACE_VARIABLES);
    spend_work(l, place->type->words);
    if (place->global && place->global->written)
        mark_written(l, place);
    for (uint32_t i = 0; i < place->type->words; i++) {
        Variable variable = place->words[word_at(place, i)];
        if (place->dynamic)
            ir_set_indexed(l->ir, variable, place->dynamic, values[i]);
        else
            ir_set(l->ir, variable, values[i]);
    }
}
