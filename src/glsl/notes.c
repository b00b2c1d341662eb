/* Lowering the stores that keep a journal (journal.h). In an ordinary link, every function here does nothing.
 *
 * Invariant: notes only read values, so with Journal.unwritten at 0 every result has the bits that it has without. */
#include <math.h>

#include "glsl/journal.h"
#include "glsl/linker.h"
#include "ir/code.h"

enum { LARGEST_NOTED = 64, LARGEST_NOTED_INPUT = 16 }; /* words */

struct Scribe {
    Value chosen, unwritten[2];
    Variable length;
    LIST(GlslNote) notes; /* of the whole program, as far as it is lowered */
};

static Value journal_field(Ir *ir, size_t offset)
{
    return ir_uniform(ir, 1 + JOURNAL_BLOCK, (uint32_t)offset, 0);
}

static uint32_t add_note(Lowering *l, GlslNote note, const Operand *values, uint32_t count)
{
    Arena *arena = l->stage->linker->arena;
    GlslType *types = ARENA_ARRAY(arena, GlslType, count);
    for (uint32_t i = 0; i < count; i++) {
        types[i] = type_reflection(values[i].type);
        note.word_count += values[i].type->words;
    }
    note.stage = l->stage->stage;
    note.unit = l->frame ? l->frame->unit->unit : NULL;
    note.name = arena_string(arena, note.name, strlen(note.name));
    note.types = types;
    note.value_count = count;
    LIST_PUSH(arena, l->scribe->notes, note);
    return l->scribe->notes.count - 1;
}

/* The values are of plain types. `condition` may be no value. */
static void write_entry(Lowering *l, GlslNote note, Value condition, const Operand *values, uint32_t count)
{
    Ir *ir = l->ir;
    struct Scribe *scribe = l->scribe;
    uint32_t index = add_note(l, note, values, count), size = 1 + scribe->notes.items[index].word_count;
    ir_if(ir, condition ? ir_and(ir, scribe->chosen, condition) : scribe->chosen);
    Value start = ir_get(ir, scribe->length);
    Value end = ir_umin(ir, ir_iadd(ir, start, ir_int(ir, size)), ir_int(ir, JOURNAL_WORDS + 1));
    ir_set(ir, scribe->length, end);
    ir_record(ir, ir_int(ir, 0), offsetof(Journal, length), end);

    ir_if(ir, ir_ule(ir, end, ir_int(ir, JOURNAL_WORDS)));
    Value place = ir_shl(ir, start, ir_int(ir, 2));
    uint32_t offset = offsetof(Journal, words);
    ir_record(ir, place, offset, ir_int(ir, index));
    for (uint32_t i = 0; i < count; i++) {
        const Value *words = rounded(l, values[i]);
        for (uint32_t word = 0; word < values[i].type->words; word++)
            ir_record(ir, place, offset += 4, words[word]);
    }
    ir_end_if(ir);
    ir_end_if(ir);
}

/* One entry for each plain part. */
static void write_parts(Lowering *l, GlslNote note, const Type *type, const Value *values)
{
    if (is_plain(type)) {
        write_entry(l, note, 0, &(Operand){type, values, NULL}, 1);
        return;
    }
    const char *whole = note.name;
    for (uint32_t i = 0; type->base > BASE_VOID && type->words <= LARGEST_NOTED && i < type->length; i++) {
        note.name = is_array(type) ? arena_printf(l->arena, "%s[%u]", whole, i)
                                   : arena_printf(l->arena, "%s.%s", whole, type->fields[i].name);
        write_parts(l, note, part_type(type, i), values);
        values += part_type(type, i)->words;
    }
}

/* How the source spells a variable or a part of one. */
static const char *spelling(Lowering *l, const Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE)
        return expr->symbol->name;
    if (expr->kind == EXPR_LITERAL)
        return arena_printf(l->arena, "%u", expr->bits);
    if (expr->kind > EXPR_INDEX)
        return "...";
    const char *base = spelling(l, expr->operands[0]);
    if (expr->kind == EXPR_INDEX)
        return arena_printf(l->arena, "%s[%s]", base, spelling(l, expr->operands[1]));
    char letters[5] = {0};
    for (unsigned i = 0; expr->kind == EXPR_SWIZZLE && i < expr->type->rows; i++)
        letters[i] = "xyzw"[expr->swizzle[i]];
    return arena_printf(l->arena, "%s.%s", base, expr->kind == EXPR_FIELD ? expr->field->name : letters);
}

void note_assignment(Lowering *l, const Expr *target, const Value *values)
{
    if (l->scribe)
        write_parts(l, (GlslNote){NOTE_ASSIGNMENT, .line = target->position.line, .name = spelling(l, target)},
                    target->type, values);
}

void note_statement(Lowering *l, const Stmt *statement, const Value *values)
{
    if (!l->scribe)
        return;
    GlslNote note = {.line = statement->line, .name = ""};
    if (statement->kind == STMT_DISCARD) {
        note.kind = NOTE_DISCARD;
        write_entry(l, note, 0, NULL, 0);
    } else if (statement->kind == STMT_DECLARE) {
        const Place *local = &l->frame->locals[statement->symbol->index];
        note.kind = NOTE_ASSIGNMENT;
        note.name = statement->symbol->name;
        if (statement->value && local->type->words <= LARGEST_NOTED && !type_contains(local->type, BASE_SAMPLER))
            write_parts(l, note, local->type, load_place(l, local));
    } else if (values) {
        note.kind = statement->kind == STMT_IF ? NOTE_BRANCH : NOTE_RETURN;
        write_parts(l, note, statement->value->type, values);
    }
}

void note_sample(Lowering *l, const Expr *call, const SampleRequest *request, const Value *texel)
{
    if (!l->scribe || request->kind == SAMPLE_SIZE)
        return;
    unsigned count = 1;
    while (count < COUNT(request->operands.coordinate) && request->operands.coordinate[count])
        count++;
    const Operand values[] = {{call->type, texel, NULL},
                              {vector_type(call->operands[1]->type->base, count), request->operands.coordinate, NULL}};
    write_entry(l, (GlslNote){NOTE_SAMPLE, .line = call->position.line, .name = spelling(l, call->operands[0])}, 0,
                values, COUNT(values));
}

void note_operation(Lowering *l, const char *name, Position position, const Operand *values, uint32_t count)
{
    if (!l->scribe || values->type->base != BASE_FLOAT)
        return;
    Ir *ir = l->ir;
    const Value *result = rounded(l, values[0]);
    Value finite = ir_bool(ir, true);
    for (uint32_t word = 0; word < values->type->words; word++)
        finite = ir_and(ir, finite, ir_flt(ir, ir_fabs(ir, result[word]), ir_float(ir, INFINITY)));
    write_entry(l, (GlslNote){NOTE_NOT_FINITE, .line = position.line, .name = name}, ir_not(ir, finite), values, count);
}

const Value *lower_print(Lowering *l, const Expr *call)
{
    Operand *values = ARENA_ARRAY(l->arena, Operand, call->count);
    for (uint32_t i = 0; i < call->count; i++)
        values[i] = (Operand){call->operands[i]->type, lower_value(l, call->operands[i]), NULL};
    if (l->scribe)
        write_entry(l, (GlslNote){NOTE_PRINT, .line = call->position.line, .name = call->format}, 0, values,
                    call->count);
    return new_values(l, 0);
}

static void fill_unwritten(Lowering *l, const Type *type, const Variable *variables)
{
    for (uint32_t word = 0; type->base < BASE_BOOL && word < type->words; word++)
        ir_set(l->ir, variables[word], l->scribe->unwritten[type->base != BASE_FLOAT]);
    for (uint32_t i = 0; type->base > BASE_VOID && i < type->length; i++) {
        fill_unwritten(l, part_type(type, i), variables);
        variables += part_type(type, i)->words;
    }
}

Place noted_unwritten(Lowering *l, Place place)
{
    place.starts_unwritten = l->scribe && place.type->words <= LARGEST_NOTED;
    if (place.starts_unwritten)
        fill_unwritten(l, place.type, place.words);
    return place;
}

/* The builder sees through a variable to the last value set, wherever that is sure to have run. */
static bool may_be_unwritten(const Lowering *l, Value value)
{
    unsigned op = l->ir->instrs[value].op;
    return op == OP_get || op == OP_get_indexed || value == l->scribe->unwritten[0] || value == l->scribe->unwritten[1];
}

static void check_written(Lowering *l, GlslNote note, const Type *type, const Value *values)
{
    Ir *ir = l->ir;
    Value mark = l->scribe->unwritten[type->base != BASE_FLOAT], marked = ir_bool(ir, false);
    for (uint32_t word = 0; type->base < BASE_BOOL && word < type->words; word++) {
        if (may_be_unwritten(l, values[word])) {
            marked = ir_or(ir, marked, ir_ieq(ir, values[word], mark));
            note.may_be_unwritten = true;
        }
    }
    if (note.may_be_unwritten)
        write_entry(l, note, ir_and(ir, marked, ir_ine(ir, mark, ir_int(ir, 0))), NULL, 0);
}

void note_read(Lowering *l, const Expr *expr, const Place *place, const Value *values)
{
    if (place->starts_unwritten)
        check_written(l, (GlslNote){NOTE_UNWRITTEN, .line = expr->position.line, .name = spelling(l, expr)},
                      place->type, values);
}

static bool is_never_fed(const StageLink *stage, const Symbol *input)
{
    const StageLink *producer = stage->linker->last_vertex_stage;
    if (stage->stage != STAGE_FRAGMENT || input->built_in || !producer)
        return false;
    const Global *source = find_global(producer, symbol_key(stage->linker, input, MODE_OUTPUT));
    return !source || !source->symbol.assigned;
}

static void note_global(Lowering *l, Global *global)
{
    const Symbol *symbol = &global->symbol;
    Place *place = &global->place;
    if (place->kind == PLACE_VARIABLES && !symbol->value && !symbol->initialized)
        *place = noted_unwritten(l, *place);
    if (place->kind != PLACE_INPUT || symbol->slot == SLOT_FRAG_COORD || symbol->type->words > LARGEST_NOTED_INPUT)
        return;
    if (is_never_fed(l->stage, symbol))
        *place = noted_unwritten(l, new_variables(l, symbol->type, symbol->indexed, NULL));
    write_parts(l, (GlslNote){NOTE_INPUT, .name = symbol->name}, symbol->type, load_place(l, place));
}

void notes_begin(Lowering *l)
{
    Ir *ir = l->ir;
    StageLink *stage = l->stage;
    Linker *linker = stage->linker;
    if (!linker->options->variant.keeps_journal)
        return;
    struct Scribe *scribe = l->scribe = linker->scribe =
        linker->scribe ? linker->scribe : ARENA_NEW(l->arena, struct Scribe);
    bool is_fragment = stage->stage == STAGE_FRAGMENT;
    Value place[4];
    for (unsigned i = 0; i < 4 && is_fragment; i++)
        place[i] = ir_input(ir, SLOT_FRAG_COORD + i, 0);
    scribe->length = ir_variable(ir, 0);
    scribe->chosen = ir_bool(ir, true);
    for (unsigned i = 0; i < 2; i++) {
        Value key = stage->stage == STAGE_VERTEX ? ir_input(ir, SLOT_VERTEX_ID + i, 0)
                    : is_fragment                ? ir_f2i(ir, place[i])
                                                 : ir_int(ir, 0);
        scribe->chosen = ir_and(ir, scribe->chosen, ir_ieq(ir, key, journal_field(ir, offsetof(Journal, chosen[i]))));
        scribe->unwritten[i] = journal_field(ir, offsetof(Journal, unwritten[i]));
    }
    if (is_fragment)
        write_parts(l, (GlslNote){NOTE_INPUT, .name = "gl_FragCoord"}, vector_type(BASE_FLOAT, 4), place);
    for (uint32_t i = 0; i < stage->globals.count; i++)
        if (stage->globals.items[i]->place.type)
            note_global(l, stage->globals.items[i]);
}

void note_outputs(Lowering *l)
{
    const StageLink *stage = l->stage;
    for (uint32_t i = 0; l->scribe && i < stage->globals.count; i++) {
        const Global *output = stage->globals.items[i];
        const Symbol *symbol = &output->symbol;
        if (symbol->mode != MODE_OUTPUT || !output->place.type || !symbol->assigned)
            continue;
        const Value *values = load_place(l, &output->place);
        write_parts(l, (GlslNote){NOTE_OUTPUT, .name = symbol->name}, symbol->type, values);
        check_written(l, (GlslNote){NOTE_UNWRITTEN, .name = symbol->name}, symbol->type, values);
    }
}

void notes_end(Lowering *l)
{
    StageLink *stage = l->stage;
    if (!l->scribe)
        return;
    if (stage->stage != STAGE_GEOMETRY)
        note_outputs(l);
    INSIST(stage->linker, stage->info.block_count <= JOURNAL_BLOCK, "no uniform block is free for the journal");
    stage->linker->program->stages[stage->stage].own_block_count = stage->info.block_count;
    stage->info.block_count = MAX_STAGE_BLOCKS;
    stage->linker->program->notes = l->scribe->notes.items;
    stage->linker->program->note_count = l->scribe->notes.count;
}
