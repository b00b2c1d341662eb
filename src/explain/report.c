/* From a finding to a record and a message, delivered now or held for the end of the frame. */
#include "explain/explainer.h"

enum { CERTAIN = true, LIKELY_ONLY = false, LONGEST_QUOTE = 200 };

#define FINDING_AS_ROW(number, name, id, is_certain) {id, number, is_certain},
static const struct {
    const char *id;
    unsigned number;
    bool is_certain;
} kinds[FINDING_COUNT] = {FINDINGS(FINDING_AS_ROW)};

void put_place(Record *record, const GlslNote *place)
{
    put_text(record, "stage", stage_name(place->stage));
    if (!place->unit)
        return;
    put_integer(record, "line", place->line);
    const char *text = glsl_unit_line(place->unit, place->line);
    if (text) {
        text += strspn(text, " \t");
        put_text(record, "source", arena_string(record->arena, text, MIN(strcspn(text, "\r\n"), LONGEST_QUOTE)));
    }
}

void put_draw_identity(Record *record, const Draw *draw)
{
    put_integer(record, "frame", draw->explainer->inquiry->frames_ended);
    put_integer(record, "draw", draw->number);
    put_text(record, "call", draw->facts->call_name);
    put_integer(record, "program", draw->facts->program.name);
}

void deliver(Explainer *explainer, const Report *report)
{
    explainer->frame.has_findings = true;
    emit(explainer, report->record);
    if (explainer->listener && report->text)
        explainer->listener(explainer->user, kinds[report->id].number, kinds[report->id].is_certain, report->text);
}

static const char *listeners_text(Arena *arena, const Finding *finding)
{
    const GlslNote *place = finding->place;
    const char *where = "";
    if (place && place->unit)
        where = arena_printf(arena, "%s shader, line %u: ", stage_name(place->stage), place->line);
    return arena_printf(arena, "%s: %s%s. Fix: %s", kinds[finding->id].id, where, finding->message, finding->fix);
}

/* `listed` has a bit for each finding that the listener need not hear again. It has the first two from GL itself. */
static void submit(Explainer *explainer, Record *record, const Finding *finding, uint64_t *listed)
{
    put_text(record, "id", kinds[finding->id].id);
    put_text(record, "certainty", kinds[finding->id].is_certain ? "certain" : "likely");
    put_integer(record, "number", kinds[finding->id].number);
    put_integer(record, "rank", finding->id + 1);
    put_text(record, "message", finding->message);
    put_text(record, "fix", finding->fix);
    put_bool(record, "because_blank", finding->condition != ALWAYS && finding->condition != UNLESS_SEEN_OUTSIDE);
    if (finding->place)
        put_place(record, finding->place);
    Frame *frame = &explainer->frame;
    const char *text = record_end(record);
    Report made = {finding->id, finding->condition, finding->subject, arena_string(&frame->arena, text, strlen(text)),
                   NULL};
    if (finding->id > FINDING_GL_ERROR && !(*listed >> finding->id & 1))
        made.text = listeners_text(&frame->arena, finding);
    *listed |= 1ULL << finding->id;
    if (finding->condition == ALWAYS)
        deliver(explainer, &made);
    else
        LIST_PUSH(&frame->arena, frame->held, made);
}

void report(Draw *draw, Finding finding)
{
    Explainer *explainer = draw->explainer;
    if (draw->number == explainer->inquiry->draw)
        finding.condition = ALWAYS;
    if (explainer->inquiry->trace)
        return;
    Record record = record_begin(&explainer->arena, "finding");
    put_draw_identity(&record, draw);
    Dossier *dossier = draw->facts->running.dossier;
    submit(explainer, &record, &finding,
           dossier && finding.condition == ALWAYS ? &dossier->reported : &explainer->frame.listed);
}

void report_outside_draw(Explainer *explainer, Finding finding, int draw, const char *call)
{
    Record record = record_begin(&explainer->arena, "finding");
    put_integer(&record, "frame", explainer->inquiry->frames_ended);
    if (draw != NO_DRAW)
        put_integer(&record, "draw", draw);
    put_text(&record, "call", call);
    submit(explainer, &record, &finding, &explainer->frame.listed);
}

const char *trial_text(const Draw *draw, const Take *take)
{
    uint64_t passed = rehearse(draw, take, target_area(&take->state.target)).passed;
    uint64_t before = draw->funnel.outcome.passed;
    if (!passed)
        return "";
    if (!before)
        return TEXT(draw, " Drawn again that way, %llu %s appeared.", COUNTED(passed, "fragment"));
    return TEXT(draw, " Drawn again that way, it made %llu %s in place of %llu.", COUNTED(passed, "fragment"),
                (unsigned long long)before);
}
