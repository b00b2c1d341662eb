/* Why fragments changed nothing, or changed the wrong thing; and variables that are read before they are written. */
#include <math.h>

#include "explain/explainer.h"

enum { MOST_WITNESSES = 16 };

typedef bool EntryTest(const Entry *entry);

static const Entry *find_entry(const Entries *entries, EntryTest *is_wanted)
{
    for (uint32_t i = 0; i < entries->list.count; i++)
        if (is_wanted(&entries->list.items[i]))
            return &entries->list.items[i];
    return NULL;
}

/* The first such entry among the journals of the fragments at a pixel. */
static const Entry *find_entry_at(const Draw *draw, const int pixel[2], bool marks, EntryTest *is_wanted)
{
    Take *take = take_copy(draw, draw->take);
    const Entry *found = NULL;
    for (int i = 0; !found && i < MOST_WITNESSES && next_primitive_at(draw, take, pixel); i++) {
        Entries entries = journal_of_fragment(draw, take, pixel, marks);
        found = find_entry(&entries, is_wanted);
    }
    return found;
}

static bool is_discard(const Entry *entry)
{
    return entry->note->kind == NOTE_DISCARD;
}

static bool is_unwritten_read(const Entry *entry)
{
    return entry->note->kind == NOTE_UNWRITTEN;
}

static bool has_nan(const Entry *entry)
{
    const GlslNote *note = entry->note;
    bool may_be_origin = note->kind == NOTE_NOT_FINITE || note->kind == NOTE_INPUT || note->kind == NOTE_SAMPLE;
    for (unsigned i = 0;
         may_be_origin && note->types->scalar == GLSL_FLOAT && i < note->types->columns * note->types->rows; i++)
        if (isnan(bits_float(entry->words[i])))
            return true;
    return false;
}

static bool may_read_unwritten(const GlslProgram *noted, Stage stage)
{
    for (uint32_t i = 0; i < noted->note_count; i++)
        if (noted->notes[i].stage == stage && noted->notes[i].may_be_unwritten)
            return true;
    return false;
}

static const Entry *find_unwritten_read(const Draw *draw, Stage stage)
{
    if (stage == STAGE_FRAGMENT) {
        int pixel[2];
        Take *take = take_with_marks(draw, draw->take, stage);
        return find_difference(draw, take, pixel) ? find_entry_at(draw, pixel, true, is_unwritten_read) : NULL;
    }
    const Entry *found = NULL;
    uint64_t span = (uint64_t)draw->last_vertex - draw->first_vertex + 1, count = MIN(span, MOST_WITNESSES);
    for (uint64_t i = 0; !found && i < count; i++) {
        Entries entries =
            journal_of_vertex(draw, draw->take, draw->first_vertex + (uint32_t)(i * span / count), 0, true);
        found = find_entry(&entries, is_unwritten_read);
    }
    return found;
}

/* Unwritten variables read as 0 here. It is a mistake only if the picture is different when they do not. */
void check_unwritten(Draw *draw)
{
    const GlslProgram *noted = draw->facts->program.name ? noted_program(draw) : NULL;
    for (Stage stage = 0; noted && stage < STAGE_COUNT; stage++) {
        if (stage == STAGE_GEOMETRY || !may_read_unwritten(noted, stage) ||
            (stage == STAGE_FRAGMENT && !draw->funnel.fragments))
            continue;
        Outcome marked =
            rehearse(draw, take_with_marks(draw, draw->take, stage), target_area(&draw->take->state.target));
        const Entry *read = marked.digest != draw->funnel.outcome.digest ? find_unwritten_read(draw, stage) : NULL;
        if (!read)
            continue;
        const GlslNote *note = read->note;
        report(draw,
               (Finding){
                   FINDING_UNINITIALIZED_READ, ALWAYS,
                   TEXT(draw, "%s, and the picture depends on it. Here it is 0; on a GPU it may be anything",
                        note->unit
                            ? TEXT(draw, "`%s` is read before anything has written it", note->name)
                            : TEXT(draw, "the %s shader can end without writing `%s`", stage_name(stage), note->name)),
                   TEXT(draw, "Give `%s` a value on every path%s.", note->name, note->unit ? " that leads here" : ""),
                   .place = note});
        draw->has_cause |= stage == STAGE_VERTEX && !draw->funnel.fragments;
    }
}

static void explain_discard(Draw *draw)
{
    Take *coverage = take_for_coverage(draw, draw->take);
    Colors covered = probe_colors(draw, coverage);
    const Entry *discard = covered.pixels ? find_entry_at(draw, covered.first, false, is_discard) : NULL;
    const char *count = TEXT(draw, "all %llu %s", COUNTED(draw->funnel.fragments, "fragment"));
    if (discard)
        report(draw,
               (Finding){FINDING_ALL_DISCARDED, IF_BLANK, TEXT(draw, "the shader discarded %s", count),
                         TEXT(draw,
                              "Check the condition. `clipspace trace --pixel %d,%d` shows the values that led to it.",
                              covered.first[0], covered.first[1]),
                         .place = discard->note});
    else if (draw->take->state.fragment.alpha_test)
        report(draw, (Finding){FINDING_ALL_DISCARDED, IF_BLANK,
                               TEXT(draw, "the alpha test (%s %g) discarded %s",
                                    compare_names[draw->take->state.fragment.alpha_compare],
                                    draw->take->state.constants.alpha_reference, count),
                               .fix = "Check the colour's alpha against glAlphaFunc."});
}

static void explain_nan(Draw *draw, const Colors *colors)
{
    Arena *arena = &draw->explainer->arena;
    const Entry *origin = find_entry_at(draw, colors->first_nan, false, has_nan);
    Finding finding = {FINDING_NAN_COLOR, colors->with_nan >= colors->pixels / 100 ? ALWAYS : IF_BLANK,
                       TEXT(draw, "the colour is NaN in %llu of %llu %s", (unsigned long long)colors->with_nan,
                            COUNTED(colors->pixels, "pixel")),
                       .fix = "Keep the operands in range: max(x, 0.0) before pow, sqrt or log; clamp before acos or "
                              "asin; and no zero vector in normalize."};
    if (origin) {
        const GlslNote *note = finding.place = origin->note;
        finding.message =
            TEXT(draw, "%s. At pixel (%d, %d), %s", finding.message, colors->first_nan[0], colors->first_nan[1],
                 note->kind == NOTE_NOT_FINITE ? operation_text(arena, origin)
                                               : TEXT(draw, "`%s` gives %s", note->name, value_text(arena, origin, 0)));
        if (note->kind != NOTE_NOT_FINITE)
            finding.fix = "The NaN was made before this shader ran. Look at what feeds it.";
    }
    report(draw, finding);
}

static const GlslNote *last_color_write(const Draw *draw, const int pixel[2])
{
    Take *take = take_copy(draw, draw->take);
    Entries entries =
        next_primitive_at(draw, take, pixel) ? journal_of_fragment(draw, take, pixel, false) : (Entries){0};
    const Entry *output = first_entry(&entries, NOTE_OUTPUT);
    for (uint32_t i = entries.list.count; output && i--;) {
        const GlslNote *note = entries.list.items[i].note;
        if (note->kind == NOTE_ASSIGNMENT && strncmp(note->name, output->note->name, strlen(output->note->name)) == 0)
            return note;
    }
    return NULL;
}

/* An unset uniform or a missing texture is the better explanation, if there is one. */
static void explain_same_color(Draw *draw, const Colors *colors)
{
    const char *message = TEXT(
        draw, "%llu %s passed every test, but %s", COUNTED(draw->funnel.outcome.passed, "fragment"),
        colors->with_light ? "left each pixel the colour that it already had" : "all are black, and changed no pixel");
    const char *fix = TEXT(draw,
                           "Clear to another colour to see the shape. `clipspace trace --pixel %d,%d` shows where its "
                           "colour comes from: often a light, normal or uniform that is still zero.",
                           colors->first[0], colors->first[1]);
    report(draw, (Finding){FINDING_SAME_AS_BACKGROUND, IF_BLANK_AND_UNEXPLAINED, message, fix,
                           .place = last_color_write(draw, colors->first)});
}

static void check_colors(Draw *draw)
{
    const DrawState *state = &draw->take->state;
    const BlendState *blend = &state->fragment.blend[0];
    const char *count = TEXT(draw, "%llu %s", COUNTED(draw->funnel.outcome.passed, "fragment"));
    if (!state->target.color[0].image || format_is_integer(&state->target.color_format[0]))
        return;
    if (!(blend->color_mask & 7) && !draw->funnel.outcome.changed) {
        report(draw,
               (Finding){
                   FINDING_COLOR_MASKED, IF_BLANK,
                   TEXT(draw, "%s passed every test, but glColorMask blocks red, green and blue", count),
                   .fix = "Call glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE) after the pass that needed it off."});
        return;
    }
    Colors colors = probe_colors(draw, draw->take);
    if (colors.with_nan && blend->color_mask)
        explain_nan(draw, &colors);
    else if (blend->blends && !draw->funnel.outcome.changed && colors.pixels && !colors.with_alpha)
        report(draw,
               (Finding){FINDING_ZERO_ALPHA, IF_BLANK,
                         TEXT(draw, "%s passed every test, but blending is on and alpha is 0 in all of them", count),
                         "Write an alpha of 1 for what is opaque, or disable GL_BLEND.",
                         .place = last_color_write(draw, colors.first)});
    else if (!draw->funnel.outcome.changed && colors.pixels)
        explain_same_color(draw, &colors);
}

void check_fragments(Draw *draw)
{
    if (!draw->funnel.fragments || draw->has_cause)
        return;
    if (!draw->funnel.kept)
        explain_discard(draw);
    else if (draw->funnel.outcome.passed)
        check_colors(draw);
}
