/* clipspace explain: causes come first, repeats are folded, and each finding reads like a compiler's. */
#include "commands.h"
#include "findings.h"

#include <unistd.h>

enum { EXIT_FINDINGS = 3 };

/* The first name in backquotes tells apart findings about two uniforms or inputs. */
static bool have_same_subject(const char *a, const char *b)
{
    a += strcspn(a, "`");
    b += strcspn(b, "`");
    return *a ? strncmp(a, b, 2 + strcspn(a + 1, "`")) == 0 : !*b;
}

static bool is_repeat(const cJSON *a, const cJSON *b)
{
    return number_of(a, "rank") == number_of(b, "rank") && number_of(a, "program") == number_of(b, "program") &&
           number_of(a, "line") == number_of(b, "line") &&
           have_same_subject(text_of(a, "message"), text_of(b, "message"));
}

static void fold_in(const Inquiry *inquiry, cJSON *findings, const cJSON *record)
{
    int place = 0;
    FOR_EACH (earlier, findings) {
        if (is_repeat(earlier, record)) {
            cJSON_SetNumberValue(FIELD(earlier, "count"), (double)number_of(earlier, "count") + 1);
            return;
        }
        place += number_of(earlier, "rank") <= number_of(record, "rank");
    }
    cJSON *finding = cJSON_Duplicate(record, true);
    cJSON_DeleteItemFromObject(finding, "type");
    cJSON_DeleteItemFromObject(finding, "because_blank");
    cJSON_AddNumberToObject(finding, "count", 1);
    if (!FIELD(finding, "draw"))
        cJSON_AddNullToObject(finding, "draw");
    if (FIELD(finding, "line")) {
        char *text = place_text(inquiry->options, finding);
        cJSON_AddStringToObject(finding, "place", text);
        free(text);
    }
    cJSON_InsertItemInArray(findings, place, finding);
}

/* The last that drew, or else the last. */
static const cJSON *last_frame(const Inquiry *inquiry)
{
    const cJSON *last = NULL;
    FOR_EACH (record, inquiry->records)
        if (is_type(record, "frame") && (number_of(record, "draws") || number_of(last, "draws") <= 0))
            last = record;
    return last;
}

/* A program that starts blank and then shows something is fading in, or loading. */
static cJSON *gather_findings(const Inquiry *inquiry)
{
    bool recovered = !inquiry->options->examined.given && cJSON_IsFalse(FIELD(last_frame(inquiry), "blank"));
    cJSON *findings = cJSON_CreateArray();
    FOR_EACH (record, inquiry->records)
        if (is_type(record, "finding") && !(recovered && cJSON_IsTrue(FIELD(record, "because_blank"))))
            fold_in(inquiry, findings, record);
    return findings;
}

static const cJSON *find_draw(const Inquiry *inquiry, long long frame, long long draw)
{
    FOR_EACH (record, inquiry->records)
        if (is_type(record, "draw") && number_of(record, "frame") == frame && number_of(record, "draw") == draw)
            return record;
    return NULL;
}

static const char *singular(const char *step)
{
    static const char *const forms[][2] = {{"vertices", "vertex"},
                                           {"primitives", "primitive"},
                                           {"fragments", "fragment"},
                                           {"pixels_changed", "pixel_changed"}};
    for (size_t i = 0; i < COUNT(forms); i++)
        if (strcmp(step, forms[i][0]) == 0)
            return forms[i][1];
    return step;
}

/* Steps that lose nothing are left out, and so is all that follows a zero. */
static void print_funnel(const cJSON *draw)
{
    const cJSON *funnel = FIELD(draw, "funnel");
    FOR_EACH (step, funnel) {
        bool starts_anew = singular(step->string) != step->string;
        if (!starts_anew && step->valuedouble == step->prev->valuedouble)
            continue;
        fprintf(stderr, "%s%.0f ", step == funnel->child ? "" : " -> ", step->valuedouble);
        for (const char *letter = step->valuedouble == 1 ? singular(step->string) : step->string; *letter; letter++)
            fputc(*letter == '_' ? ' ' : *letter, stderr);
        if (step->valuedouble == 0)
            break;
    }
    fputc('\n', stderr);
}

static void print_origin(const cJSON *finding)
{
    const char *call = text_of(finding, "call");
    fprintf(stderr, "  where:  frame %lld", number_of(finding, "frame"));
    if (number_of(finding, "draw") != NOT_GIVEN)
        fprintf(stderr, ", draw %lld", number_of(finding, "draw"));
    fprintf(stderr, "%s%s", *call ? ", " : "", call);
    if (number_of(finding, "program") > 0)
        fprintf(stderr, " with program %lld", number_of(finding, "program"));
    if (number_of(finding, "count") > 1)
        fprintf(stderr, " (%lld times in all)", number_of(finding, "count"));
    fputc('\n', stderr);
}

static void print_finding(const Inquiry *inquiry, const cJSON *finding)
{
    bool is_certain = strcmp(text_of(finding, "certainty"), "certain") == 0;
    bool has_color = isatty(STDERR_FILENO) && !getenv("NO_COLOR");
    print_safely(stderr, FIELD(finding, "place") ? text_of(finding, "place") : "clipspace", 0);
    fprintf(stderr, ": %s%s [%s]:%s ",
            !has_color   ? ""
            : is_certain ? "\033[1;31m"
                         : "\033[1;33m",
            is_certain ? "error" : "likely", text_of(finding, "id"), has_color ? "\033[0m" : "");
    print_safely(stderr, text_of(finding, "message"), 4);
    if (FIELD(finding, "source")) {
        fprintf(stderr, "\n%7lld | ", number_of(finding, "line"));
        print_safely(stderr, text_of(finding, "source"), 0);
    }
    fputc('\n', stderr);
    print_origin(finding);
    const cJSON *draw = find_draw(inquiry, number_of(finding, "frame"), number_of(finding, "draw"));
    if (draw) {
        fputs("  funnel: ", stderr);
        print_funnel(draw);
    }
    fputs("  fix:    ", stderr);
    print_safely(stderr, text_of(finding, "fix"), 0);
    fputs("\n\n", stderr);
}

static int count_records(const Inquiry *inquiry, const char *type)
{
    int count = 0;
    FOR_EACH (record, inquiry->records)
        count += is_type(record, type);
    return count;
}

static const char *plural(int count)
{
    return count == 1 ? "" : "s";
}

/* With no finding to show, the funnels are the best clue. */
static void print_clues(const Inquiry *inquiry)
{
    enum { MOST_CLUES = 8 };
    const cJSON *frame = last_frame(inquiry);
    long long number = number_of(frame, "frame"), draws = number_of(frame, "draws");
    bool is_blank = cJSON_IsTrue(FIELD(frame, "blank"));
    int idle = 0, first_idle = 0, asked = inquiry->options->draw;
    if (is_blank)
        fprintf(stderr, "clipspace: frame %lld is blank%s\n", number, draws ? "" : ": it has no draws");
    FOR_EACH (record, inquiry->records) {
        if (!is_type(record, "draw") || number_of(record, "frame") != number)
            continue;
        int draw = (int)number_of(record, "draw");
        if (number_of(FIELD(record, "funnel"), "past_depth") == 0 && !idle++)
            first_idle = draw;
        if (draw == asked || (is_blank && draw < MOST_CLUES)) {
            fprintf(stderr, "  draw %d: ", draw);
            print_funnel(record);
        }
    }
    if (idle && !is_blank && asked == NOT_GIVEN)
        fprintf(stderr, "clipspace: %d draw%s of frame %lld showed nothing, which is often intended; try --draw %d\n",
                idle, plural(idle), number, first_idle);
    if (frame && asked >= draws)
        warn("there is no draw %d: frame %lld has %lld", asked, number, draws);
}

bool report_problems(const Inquiry *inquiry)
{
    const char *last = "";
    FOR_EACH (record, inquiry->records) {
        if (is_type(record, "problem") && strcmp(last, text_of(record, "message")) != 0) {
            last = text_of(record, "message");
            warn("%s", last);
        }
    }
    if (count_records(inquiry, "frame"))
        return true;
    if (inquiry->options->examined.given)
        fprintf(stderr, "clipspace: the program ended before frame %d did\n", inquiry->options->examined.first);
    else
        fputs("clipspace: the program finished no frame with Clipspace\n", stderr);
    return false;
}

static cJSON *build_report(const Inquiry *inquiry, bool whole)
{
    cJSON *report = cJSON_CreateObject();
    cJSON_AddItemToObject(report, "findings", gather_findings(inquiry));
    cJSON_AddItemToObject(report, "frames", records_of_type(inquiry->records, "frame", whole));
    cJSON_AddItemToObject(report, "draws", records_of_type(inquiry->records, "draw", whole));
    if (whole)
        cJSON_AddItemToObject(report, "programs", records_of_type(inquiry->records, "program", whole));
    return report;
}

int findings_report(Inquiry *inquiry)
{
    const Options *options = inquiry->options;
    cJSON *report = build_report(inquiry, false), *findings = FIELD(report, "findings");
    int count = cJSON_GetArraySize(findings), draws = count_records(inquiry, "draw");
    int frames = count_records(inquiry, "frame");
    bool succeeded = !inquiry->shaders_failed;
    if (succeeded) {
        FOR_EACH (finding, findings)
            print_finding(inquiry, finding);
        succeeded = report_problems(inquiry) || count;
        if (!count)
            print_clues(inquiry);
    }
    if (succeeded)
        fprintf(stderr, "clipspace: %d finding%s in %d draw%s of %d frame%s\n", count, plural(count), draws,
                plural(draws), frames, plural(frames));
    if (options->json)
        write_json(options->json, report);
    cJSON_Delete(report);
    if (options->html) {
        report = build_report(inquiry, true);
        page_write(inquiry, report);
        cJSON_Delete(report);
    }
    return !succeeded ? EXIT_FAILURE : count && options->fail_on_findings ? EXIT_FINDINGS : EXIT_SUCCESS;
}

void findings_volunteer(const Inquiry *inquiry)
{
    cJSON *findings = gather_findings(inquiry);
    if (findings->child)
        fputs("clipspace: the picture is blank. This is why:\n\n", stderr);
    else if (cJSON_IsTrue(FIELD(last_frame(inquiry), "blank")) &&
             !number_of(FIELD(find_draw(inquiry, inquiry->first_frame, 0), "funnel"), "past_depth"))
        print_clues(inquiry);
    FOR_EACH (finding, findings)
        print_finding(inquiry, finding);
    cJSON_Delete(findings);
}

int command_explain(const Options *options)
{
    return inquire(options, findings_report);
}
