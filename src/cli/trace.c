/* clipspace trace: prints the records of one vertex, or of every fragment at one pixel. */
#include "commands.h"
#include "findings.h"

enum { VALUE_INDENT = 11 };

static void print_numbers(const char *before, const cJSON *numbers, const char *after)
{
    bool is_vector = cJSON_GetArraySize(numbers) > 1;
    printf("%s%s", before, is_vector ? "(" : "");
    FOR_EACH (number, numbers) {
        if (cJSON_IsString(number))
            fputs(number->valuestring, stdout);
        else
            printf("%.9g", number->valuedouble);
        fputs(number->next ? ", " : "", stdout);
    }
    printf("%s%s", is_vector ? ")" : "", after);
}

static void print_value(const cJSON *step)
{
    const char *kind = text_of(step, "kind"), *name = text_of(step, "name");
    if (strcmp(kind, "sample") == 0)
        printf("%s at %s = ", name, text_of(step, "at"));
    else if (strcmp(kind, "branch") == 0)
        fputs("the condition is ", stdout);
    else if (strcmp(kind, "return") == 0)
        printf("returns %s%s", name, *name ? " = " : "");
    else if (strcmp(kind, "print") == 0)
        fputs("prints: ", stdout);
    else
        printf("%s%s", name, *name ? " = " : "discarded");
    print_safely(stdout, text_of(step, "value"), VALUE_INDENT);
    putchar('\n');
}

/* A line is quoted once for all that it did in a row. */
static void print_steps(const cJSON *record)
{
    long long line = NOT_GIVEN;
    FOR_EACH (step, FIELD(record, "steps")) {
        const char *kind = text_of(step, "kind");
        if (FIELD(step, "source") && number_of(step, "line") != line) {
            printf("%7lld | ", number_of(step, "line"));
            print_safely(stdout, text_of(step, "source"), 0);
            putchar('\n');
        }
        line = number_of(step, "line");
        printf("  %-*s", VALUE_INDENT - 2 + 2 * (line != NOT_GIVEN),
               strcmp(kind, "input") == 0    ? "in"
               : strcmp(kind, "output") == 0 ? "out"
                                             : "");
        print_value(step);
    }
    if (cJSON_IsTrue(FIELD(record, "cut_short")))
        puts("  (the shader ran for so long that later steps are left out)");
}

static void print_draw(const cJSON *record)
{
    printf("frame %lld, draw %lld: %s with ", number_of(record, "frame"), number_of(record, "draw"),
           text_of(record, "call"));
    if (number_of(record, "program"))
        printf("program %lld", number_of(record, "program"));
    else
        fputs("fixed function", stdout);
}

static void print_vertex(const cJSON *vertex)
{
    static const char *const spaces[][2] = {{"world", "world space"},
                                            {"view", "view space"},
                                            {"clip", "clip space"},
                                            {"device", "device"},
                                            {"window", "window"}};
    printf("Vertex %lld of instance %lld, in ", number_of(vertex, "vertex"), number_of(vertex, "instance"));
    print_draw(vertex);
    puts("\n");
    print_steps(vertex);
    putchar('\n');
    if (!FIELD(vertex, "clip"))
        puts("  The vertex shader does not give its final position.");
    for (size_t i = 0; i < COUNT(spaces); i++) {
        if (!FIELD(vertex, spaces[i][0]))
            continue;
        printf("  %-13s", spaces[i][1]);
        print_numbers("", FIELD(vertex, spaces[i][0]), "\n");
        if (strcmp(spaces[i][0], "clip") != 0)
            continue;
        const cJSON *outside = FIELD(vertex, "outside");
        printf("  %-13s%s", "clip test",
               outside->child ? "outside: beyond the " : "inside: x, y and z lie between -w and w\n");
        FOR_EACH (plane, outside)
            printf("%s%s", plane->valuestring, plane->next ? ", " : plane == outside->child ? " plane\n" : " planes\n");
    }
    putchar('\n');
}

static void print_contents(const char *title, const cJSON *contents)
{
    printf("  %-*s", VALUE_INDENT - 2, title);
    FOR_EACH (part, contents) {
        fputs(strcmp(part->string, "color") == 0 ? "colour" : part->string, stdout);
        print_numbers(" ", part, part->next ? ", " : "");
    }
    putchar('\n');
}

static void print_fate(const cJSON *fragment)
{
    const char *fate = text_of(fragment, "fate");
    printf("  %-*s", VALUE_INDENT - 2, "result");
    if (strcmp(fate, "depth test") == 0)
        printf("failed the depth test, %s\n", text_of(fragment, "depth_function"));
    else if (strstr(fate, "test"))
        printf("failed the %s\n", fate);
    else if (strcmp(fate, "blended") == 0)
        printf("blended as %s\n", text_of(fragment, "blend"));
    else
        puts(strcmp(fate, "masked") == 0 ? "passed, but writes no colour" : fate);
}

static void print_fragment(const cJSON *fragment)
{
    printf("Primitive %lld, in ", number_of(fragment, "primitive"));
    print_draw(fragment);
    printf(", to framebuffer %lld\n", number_of(fragment, "framebuffer"));
    FOR_EACH (corner, FIELD(fragment, "corners"))
        print_numbers("  corner   ", corner, cJSON_IsString(corner) ? "behind the camera\n" : "\n");
    if (FIELD(fragment, "geometry")) {
        puts("  The geometry shader:");
        print_steps(FIELD(fragment, "geometry"));
        puts("  The fragment shader:");
    }
    print_steps(fragment);
    bool changed = !cJSON_Compare(FIELD(fragment, "before"), FIELD(fragment, "after"), true);
    print_contents(changed ? "before" : "holds", FIELD(fragment, "before"));
    print_fate(fragment);
    if (changed)
        print_contents("after", FIELD(fragment, "after"));
    putchar('\n');
}

static int conclude(Inquiry *inquiry)
{
    const Options *options = inquiry->options;
    bool is_vertex = options->vertex != NOT_GIVEN;
    cJSON *report = cJSON_CreateObject(),
          *records = records_of_type(inquiry->records, is_vertex ? "vertex" : "fragment", true);
    cJSON_AddItemToObject(report, is_vertex ? "vertices" : "fragments", records);
    bool ran = !inquiry->shaders_failed && (report_problems(inquiry) || records->child);
    bool found = records->child;
    if (options->json)
        write_json(options->json, report);
    if (!is_standard_output(options->json))
        FOR_EACH (record, records)
            (is_vertex ? print_vertex : print_fragment)(record);
    if (ran && !found && is_vertex)
        fprintf(stderr, "clipspace: %s vertex %d of instance %d\n",
                options->draw == NOT_GIVEN ? "no draw uses" : "that draw does not use", options->vertex,
                options->instance);
    else if (ran && !found)
        fprintf(stderr, "clipspace: no primitive covers pixel %d,%d, counted from the bottom left\n", options->pixel[0],
                options->pixel[1]);
    cJSON_Delete(report);
    return ran && (found || !is_vertex) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int command_trace(const Options *options)
{
    if ((options->vertex == NOT_GIVEN) == (options->pixel[0] == NOT_GIVEN))
        fail_usage("say what to trace: either --vertex N or --pixel X,Y");
    if (!options->program && (options->pixel[0] >= options->size[0] || options->pixel[1] >= options->size[1]))
        fail_usage("--pixel is outside the picture, which is %dx%d", options->size[0], options->size[1]);
    return inquire(options, conclude);
}
