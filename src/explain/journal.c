/* Running the twin of a program that keeps a journal, and reading what it wrote. */
#include <stdlib.h>

#include "explain/explainer.h"

/* Unlikely to be computed, and small enough that no loop runs away with them. */
static const float float_mark = 0.73512346f;
static const uint32_t integer_mark = 77;

const GlslProgram *noted_program(const Draw *draw)
{
    Dossier *dossier = draw->facts->running.dossier;
    if (!dossier->link_was_tried) {
        dossier->link_was_tried = true;
        const GlslProgram *noted = dossier->noted = draw->facts->link_with_journal(draw->facts->owner);
        if (noted && noted->linked)
            dossier->noted_code = program_create(
                (const Shader *[]){noted->stages[0].shader, noted->stages[1].shader, noted->stages[2].shader});
    }
    return dossier->noted_code ? dossier->noted : NULL;
}

static void rebind(const GlslStage *own, const StageBindings *from, const GlslStage *noted, StageBindings *to)
{
    const ShaderInfo *info = shader_info(own->shader);
    *to = (StageBindings){0};
    for (unsigned i = 0; i < shader_info(noted->shader)->sampler_count; i++)
        for (unsigned j = 0; j < info->sampler_count; j++)
            if (own->samplers[j].offset == noted->samplers[i].offset)
                to->textures[i] = from->textures[j];
    for (unsigned i = 0; i < noted->own_block_count; i++)
        for (unsigned j = 0; j < info->block_count; j++)
            if (own->blocks[j] == noted->blocks[i])
                to->blocks[i] = from->blocks[j];
}

static Journal *bind_journal(Storage *storage, StageBindings *bindings)
{
    Journal *journal = (Journal *)storage->bytes;
    memset(journal, 0, offsetof(Journal, words));
    journal->chosen[0] = journal->chosen[1] = UINT32_MAX;
    bindings->blocks[JOURNAL_BLOCK] = (StorageRange){storage, 0, storage->size};
    return journal;
}

/* Changes the take to the twin, and returns one stage's journal, in which nothing is chosen yet. */
static Journal *open_journal(const Draw *draw, Take *take, Stage stage, bool marks)
{
    Explainer *explainer = draw->explainer;
    const Dossier *dossier = draw->facts->running.dossier;
    take->state.program = dossier->noted_code;
    for (Stage other = 0; other < STAGE_COUNT; other++) {
        StageBindings *bindings = &take->state.bindings[other];
        if (!draw->linked->stages[other].shader)
            continue;
        rebind(&draw->linked->stages[other], &draw->take->state.bindings[other], &dossier->noted->stages[other],
               bindings);
        bind_journal(scratch_storage(explainer, offsetof(Journal, words)), bindings);
    }
    if (!explainer->journal && !(explainer->journal = storage_create(sizeof(Journal))))
        give_up(explainer);
    Journal *journal = bind_journal(explainer->journal, &take->state.bindings[stage]);
    journal->unwritten[0] = marks ? float_bits(float_mark) : 0;
    journal->unwritten[1] = marks ? integer_mark : 0;
    return journal;
}

Take *take_with_marks(const Draw *draw, const Take *take, Stage stage)
{
    Take *copy = take_copy(draw, take);
    open_journal(draw, copy, stage, true);
    return copy;
}

static Entries read_journal(const Draw *draw, const Journal *journal, Stage stage)
{
    Arena *arena = &draw->explainer->arena;
    const GlslProgram *noted = noted_program(draw);
    Entries entries = {.is_cut_short = journal->length > JOURNAL_WORDS};
    uint32_t length = MIN(journal->length, JOURNAL_WORDS);
    const uint32_t *words = arena_copy(arena, journal->words, length * sizeof *words);
    for (uint32_t at = 0; at < length && words[at] < noted->note_count;) {
        const GlslNote *note = &noted->notes[words[at++]];
        if (note->stage != stage || note->word_count > length - at)
            break;
        LIST_PUSH(arena, entries.list, (Entry){note, words + at});
        at += note->word_count;
    }
    return entries;
}

Entries journal_of_vertex(const Draw *draw, const Take *take, uint32_t vertex, uint32_t instance, bool marks)
{
    if (!noted_program(draw))
        return (Entries){0};
    Take *copy = take_without_tests(draw, take);
    Journal *journal = open_journal(draw, copy, STAGE_VERTEX, marks);
    journal->chosen[0] = vertex;
    journal->chosen[1] = instance;
    copy->state.raster.discard = true;
    copy->call.instances = MIN(copy->call.instances, instance + 1);
    perform(draw, copy);
    return read_journal(draw, journal, STAGE_VERTEX);
}

Entries journal_of_primitive(const Draw *draw, const Take *take)
{
    if (!noted_program(draw))
        return (Entries){0};
    Take *copy = take_without_tests(draw, take);
    Journal *journal = open_journal(draw, copy, STAGE_GEOMETRY, false);
    journal->chosen[0] = journal->chosen[1] = 0;
    copy->state.raster.discard = true;
    perform(draw, copy);
    return read_journal(draw, journal, STAGE_GEOMETRY);
}

Entries journal_of_fragment(const Draw *draw, const Take *take, const int pixel[2], bool marks)
{
    const Shader *shader = draw->linked->stages[STAGE_FRAGMENT].shader;
    if (!shader || !noted_program(draw))
        return (Entries){0};
    Take *copy = take_without_tests(draw, take);
    Target *target = &copy->state.target;
    Journal *journal = open_journal(draw, copy, STAGE_FRAGMENT, marks);
    journal->chosen[0] = (uint32_t)pixel[0];
    journal->chosen[1] = shader_info(shader)->origin_upper_left ? target->height - 1 - pixel[1] : (uint32_t)pixel[1];
    copy->state.raster.scissor = (Rect){pixel[0], pixel[1], pixel[0] + 1, pixel[1] + 1};
    /* The renderer shades only what could matter, and any fragment could fail this test. */
    copy->state.fragment.alpha_test = true;
    copy->state.fragment.alpha_compare = COMPARE_NOTEQUAL;
    perform(draw, copy);
    return read_journal(draw, journal, STAGE_FRAGMENT);
}

const Entry *first_entry(const Entries *entries, GlslNoteKind kind)
{
    for (uint32_t i = 0; i < entries->list.count; i++)
        if (entries->list.items[i].note->kind == kind)
            return &entries->list.items[i];
    return NULL;
}
