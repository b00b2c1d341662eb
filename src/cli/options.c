/* One row describes an option: its parser, limits, default and help all come from there. */
#include "options.h"

#include <ctype.h>
#include <float.h>
#include <math.h>

const char *const stage_names[STAGE_COUNT] = {"vertex", "geometry", "fragment"};

typedef struct Option Option;

/* Stores `text` in `field`, or returns false if it does not have the option's form. */
typedef bool Parser(const Option *option, const char *text, void *field);

struct Option {
    const char *name, *form; /* a switch has no form */
    Parser *parse;
    size_t field;
    const char *preset, *help;
    double low, high;
};

/* Numbers with commas or spaces between. Returns how many, or 0 if the text holds anything else. */
static size_t parse_numbers(const char *text, double *numbers, size_t capacity)
{
    for (size_t count = 0; count < capacity;) {
        char *end;
        numbers[count] = strtod(text, &end);
        size_t length = (size_t)(end - text), word = strcspn(text, ", ");
        if (is_one_of(text, word, "true false")) {
            numbers[count] = *text == 't';
            length = word;
        }
        if (!length || !(fabs(numbers[count++]) <= FLT_MAX))
            return 0;
        text += length;
        if (!text[strspn(text, " ")])
            return count;
        if (!strchr(", ", *text))
            return 0;
        text += strspn(text, " ");
        text += *text == ',';
        text += strspn(text, " ");
    }
    return 0;
}

/* Reads a whole number within the option's limits, and steps past it. */
static bool take_integer(const Option *option, const char **text, int *out)
{
    char *end;
    long value = strtol(*text, &end, 10);
    if (!isdigit((unsigned char)**text) || (double)value < option->low || (double)value > option->high)
        return false;
    *out = (int)value;
    *text = end;
    return true;
}

static bool take_one_of(const char **text, const char *characters)
{
    return **text && strchr(characters, *(*text)++);
}

static bool parse_switch(const Option *option, const char *text, void *field)
{
    (void)option, (void)text;
    *(bool *)field = true;
    return true;
}

static bool parse_text(const Option *option, const char *text, void *field)
{
    (void)option;
    *(const char **)field = text;
    return *text != 0;
}

static bool parse_number(const Option *option, const char *text, void *field)
{
    double *number = field;
    return parse_numbers(text, number, 1) &&
           (option->low == option->high || (*number >= option->low && *number <= option->high));
}

static bool parse_integer(const Option *option, const char *text, void *field)
{
    return take_integer(option, &text, field) && !*text;
}

static bool parse_size(const Option *option, const char *text, void *field)
{
    int *size = field;
    return take_integer(option, &text, &size[0]) && take_one_of(&text, "xX") && parse_integer(option, text, &size[1]);
}

static bool parse_pixel(const Option *option, const char *text, void *field)
{
    int *pixel = field;
    return take_integer(option, &text, &pixel[0]) && take_one_of(&text, ",") && parse_integer(option, text, &pixel[1]);
}

static bool parse_version(const Option *option, const char *text, void *field)
{
    bool is_version = strlen(text) == 3 && strchr("34", text[0]) && text[1] == '.' && isdigit((unsigned char)text[2]);
    return is_version && parse_text(option, text, field);
}

/* A:B, or a count of frames from 0. */
static bool parse_range(const Option *option, const char *text, void *field)
{
    Range *range = field;
    int first;
    if (!take_integer(option, &text, &first))
        return false;
    *range = (Range){.given = true, .first = *text ? first : 0, .last = first - 1};
    if (*text && !(take_one_of(&text, ":") && parse_integer(option, text, &range->last)))
        return false;
    return range->first <= range->last;
}

/* A:B, or one frame. */
static bool parse_frame(const Option *option, const char *text, void *field)
{
    Range *range = field;
    if (strchr(text, ':'))
        return parse_range(option, text, field);
    range->given = parse_integer(option, text, &range->first);
    range->last = range->first;
    return range->given;
}

/* As many numbers as the form names. */
static bool parse_vector(const Option *option, const char *text, void *field)
{
    size_t wanted = 1;
    for (const char *next = option->form; *next; next++)
        wanted += *next == ',';
    double numbers[3] = {0};
    bool parsed = parse_numbers(text, numbers, COUNT(numbers)) == wanted;
    *(Vector *)field = (Vector){true, {(float)numbers[0], (float)numbers[1], (float)numbers[2]}};
    return parsed;
}

/* The form lists the choices, in the order of the field's enum. */
static bool parse_choice(const Option *option, const char *text, void *field)
{
    const char *choice = option->form;
    for (int index = 0; *choice; index++) {
        size_t length = strcspn(choice, "|");
        if (length == strlen(text) && strncasecmp(choice, text, length) == 0) {
            memcpy(field, &index, sizeof index);
            return true;
        }
        choice += length + (choice[length] == '|');
    }
    return false;
}

static bool parse_color(const Option *option, const char *text, void *field)
{
    static const char *const names[][2] = {
        {"transparent", "0,0,0,0"}, {"black", "0,0,0"}, {"white", "1,1,1"}, {"grey", ".5,.5,.5"}, {"gray", ".5,.5,.5"}};
    (void)option;
    for (size_t i = 0; i < COUNT(names); i++)
        if (strcasecmp(text, names[i][0]) == 0)
            text = names[i][1];
    const char *hex = text + (*text == '#');
    size_t digits = strspn(hex, "0123456789abcdefABCDEF"), width = digits < 6 ? 1 : 2;
    double channels[4] = {0, 0, 0, 1};
    if (!hex[digits] && (digits == 3 * width || digits == 4 * width)) {
        for (size_t i = 0; i < digits / width; i++)
            channels[i] = (double)strtol((char[]){hex[i * width], hex[i * width + width - 1], 0}, NULL, 16) / 255;
    } else if (parse_numbers(text, channels, 4) < 3) {
        return false;
    }
    for (size_t i = 0; i < 4; i++) {
        if (channels[i] < 0 || channels[i] > 1)
            return false;
        ((float *)field)[i] = (float)channels[i];
    }
    return true;
}

/* NAME=VALUE. The name is optional if the form has it in brackets. */
static bool parse_setting(const Option *option, const char *text, void *field)
{
    Settings *settings = field;
    size_t length = strcspn(text, "=/");
    bool named = length > 0 && text[length] == '=';
    Setting *setting = APPEND(settings->items, settings->count);
    *setting = (Setting){.name = format_text("%.*s", named ? (int)length : 0, text)};
    setting->text = named ? text + length + 1 : text;
    setting->numbers = allocate(strlen(text), sizeof(double));
    setting->count = parse_numbers(setting->text, setting->numbers, strlen(text));
    return *setting->text && (named || option->form[0] == '[');
}

static bool parse_uniform(const Option *option, const char *text, void *field)
{
    const Settings *settings = field;
    return parse_setting(option, text, field) && settings->items[settings->count - 1].count > 0;
}

#define AT(field) offsetof(Options, field)

/* clang-format off */
static const Option shader_options[] = {
    {"--vert", "FILE", parse_text, AT(shaders[STAGE_VERTEX]), .help = "vertex shader"},
    {"--geom", "FILE", parse_text, AT(shaders[STAGE_GEOMETRY]), .help = "geometry shader"},
    {"--frag", "FILE", parse_text, AT(shaders[STAGE_FRAGMENT]), .help = "fragment shader; with no model, it fills the picture"},
    {"--uniform", "NAME=V,V,...", parse_uniform, AT(uniforms), .help = "set a uniform; matrices are column-major"},
    {"--texture", "[NAME=]FILE", parse_setting, AT(textures), .help = "feed a sampler; with no NAME, replace the model's texture"},
    {"--attribute", "NAME=SOURCE", parse_setting, AT(attributes), .help = "feed an attribute: position, normal, uv, color or V,V,..."},
    {0},
};

static const Option camera_options[] = {
    {"--camera", "X,Y,Z", parse_vector, AT(camera), .help = "where the camera stands (default: it frames the model)"},
    {"--target", "X,Y,Z", parse_vector, AT(target), .help = "what it looks at (default: the model's centre)"},
    {"--orbit", "AROUND,ABOVE", parse_vector, AT(orbit), .help = "or the side to look from, in degrees; 0,0 is the front"},
    {"--zoom", "FACTOR", parse_number, AT(zoom), "1", "move this many times closer", 0.001, 1000},
    {"--fov", "DEGREES", parse_number, AT(fov), "45", "vertical field of view", 1, 179},
    {"--up", "y|z", parse_choice, AT(up), "y", .help = "the axis that points up"},
    {0},
};

static const Option drawing_options[] = {
    {"--size", "WxH", parse_size, AT(size), "800x600", "size in pixels", 1, 16384},
    {"--samples", "N", parse_integer, AT(samples), "4", "samples a pixel; 1 turns anti-aliasing off", 1, 64},
    {"--background", "COLOR", parse_color, AT(background), "#20242c", .help = "#RRGGBB[AA], R,G,B[,A] from 0 to 1, white, black or transparent"},
    {"--cull", "none|back|front", parse_choice, AT(cull), "none", .help = "the faces to leave out"},
    {"--winding", "ccw|cw", parse_choice, AT(winding), "ccw", .help = "the order of a front face's corners"},
    {"--wireframe", NULL, parse_switch, AT(wireframe), .help = "draw only the edges"},
    {"--points", NULL, parse_switch, AT(points), .help = "draw only the vertices"},
    {"--point-size", "PIXELS", parse_number, AT(point_size), "2", "the size of points", 1, 256},
    {"--blend", NULL, parse_switch, AT(blend), .help = "blend by the fragment shader's alpha"},
    {"--subdivisions", "N", parse_integer, AT(subdivisions), NULL, "cells along each edge of a built-in shape", 1, 2048},
    {0},
};

static const Option time_options[] = {
    {"--time", "SECONDS", parse_number, AT(time), "0", .help = "the time of frame 0"},
    {"--time-scale", "FACTOR", parse_number, AT(time_scale), "1", .help = "multiply the time that shaders see; 1000 gives milliseconds"},
    {"--fps", "N", parse_number, AT(fps), "30", "frames a second", 0.001, 1000},
    {"--turntable", NULL, parse_switch, AT(turntable), .help = "circle the model"},
    {"--turn-time", "SECONDS", parse_number, AT(turn_time), "4", "how long one circle takes", 0.001, 86400},
    {0},
};

static const Option output_options[] = {
    {"--output", "FILE", parse_text, AT(output), .help = "or -o: a .png, .gif or .mp4; frame%04d.png; - for standard output"},
    {"--frames", "A:B", parse_range, AT(frames), NULL, "draw frames A to B, both included; N alone draws the first N", 0, 1e9},
    {"--timings", NULL, parse_switch, AT(timings), .help = "print where the time went"},
    {"--explain", NULL, parse_switch, AT(explain), .help = "also look for mistakes, as 'clipspace explain' does"},
    {0},
};

static const Option trace_options[] = {
    {"--vertex", "N", parse_integer, AT(vertex), NULL, "the vertex whose gl_VertexID is N", 0, INT32_MAX},
    {"--instance", "N", parse_integer, AT(instance), "0", "that vertex's instance", 0, 1e9},
    {"--pixel", "X,Y", parse_pixel, AT(pixel), NULL, "or a pixel, from 0,0 at the bottom left", 0, 16383},
    {0},
};

static const Option moment_options[] = {
    {"--frame", "N|A:B", parse_frame, AT(examined), NULL, "the frames to look at, from 0 (default: the first that draw)", 0, 1e9},
    {"--draw", "N", parse_integer, AT(draw), NULL, "the draw to ask about, from 0 in each frame", 0, 1e9},
    {"--stop", NULL, parse_switch, AT(stop), .help = "end the program once those frames are over"},
    {0},
};

static const Option json_options[] = {
    {"--json", "FILE", parse_text, AT(json), .help = "also write the result as JSON; - for standard output"},
    {0},
};

static const Option finding_options[] = {
    {"--html", "FILE", parse_text, AT(html), .help = "write a report with pictures, as one file"},
    {"--fail-on-findings", NULL, parse_switch, AT(fail_on_findings), .help = "exit with status 3 if anything is found"},
    {0},
};

static const Option driver_options[] = {
    {"--driver", "clipspace|system", parse_choice, AT(driver), "clipspace", .help = "system is the machine's own: its GPU, if it has one"},
    {0},
};

static const Option program_options[] = {
    {"--gl-version", "3.N|4.N", parse_version, AT(gl_version), .help = "grant this version to a program that asks for more than it uses"},
    {0},
};
/* clang-format on */

static const struct {
    OptionGroup group;
    const char *title;
    const Option *options;
} groups[] = {
    {GROUP_TRACE, "What to trace", trace_options},
    {GROUP_MOMENT, "When", moment_options},
    {GROUP_OUTPUT, "Output", output_options},
    {GROUP_FINDINGS, "Findings", finding_options},
    {GROUP_JSON, "For scripts", json_options},
    {GROUP_SHADERS, "Shaders", shader_options},
    {GROUP_CAMERA, "Camera", camera_options},
    {GROUP_DRAWING, "Drawing", drawing_options},
    {GROUP_TIME, "Time", time_options},
    {GROUP_DRIVER, "Driver", driver_options},
    {GROUP_PROGRAM, "Programs", program_options},
};

static void print_option(const Option *option)
{
    enum { HELP_COLUMN = 29 };
    int width = printf("  %s %s", option->name, option->form ? option->form : "");
    printf("%*s%s", HELP_COLUMN - width, "", option->help);
    if (option->preset)
        printf(" (default: %s)", option->preset);
    putchar('\n');
}

static void print_help(const Command *command)
{
    printf("Usage: clipspace %s %s\n\n%s.\n%s", command->name, command->arguments, command->summary, command->details);
    for (size_t i = 0; i < COUNT(groups); i++) {
        if (!(command->groups & groups[i].group))
            continue;
        printf("\n%s:\n", groups[i].title);
        for (const Option *option = groups[i].options; option->name; option++)
            print_option(option);
    }
}

static const Option *find_option(const Command *command, const char *name)
{
    bool has_one_dash = name[1] != '-';
    char *spelt = strcmp(name, "-o") == 0 ? format_text("--output") : format_text("--%s", name + 2 - has_one_dash);
    Suggestion suggestion = {.typed = spelt};
    for (size_t i = 0; i < COUNT(groups); i++) {
        for (const Option *option = groups[i].options; option->name; option++) {
            bool applies = command->groups & groups[i].group, matches = strcmp(option->name, spelt) == 0;
            if (matches && !applies)
                fail_usage("%s does not apply to '%s'", name, command->name);
            if (matches) {
                free(spelt);
                return option;
            }
            if (applies)
                suggestion_offer(&suggestion, option->name);
        }
    }
    if (suggestion.best)
        fail_usage("unknown option '%s'%s", name, suggestion_hint(&suggestion));
    fail_usage("unknown option '%s'; see 'clipspace %s --help'", name, command->name);
}

static void set_option(Options *options, const Option *option, const char *text)
{
    if (option->parse(option, text, (char *)options + option->field))
        return;
    if (option->low < option->high)
        fail_usage("%s takes %s, from %.10g to %.10g, not '%s'", option->name, option->form, option->low, option->high,
                   text);
    fail_usage("%s takes %s, not '%s' (%s)", option->name, option->form, text, option->help);
}

/* Returns the last argument that the option used. */
static char **take_option(const Command *command, Options *options, char **argument)
{
    size_t length = strcspn(*argument, "=");
    char *name = format_text("%.*s", (int)length, *argument);
    const Option *option = find_option(command, name);
    free(name);
    const char *value = (*argument)[length] ? *argument + length + 1 : NULL;
    if (value && !option->form)
        fail_usage("%s takes no value", option->name);
    if (!value && option->form) {
        value = *++argument;
        if (!value || strncmp(value, "--", 2) == 0)
            fail_usage("%s needs a value: %s %s", option->name, option->name, option->form);
    }
    set_option(options, option, value);
    return argument;
}

/* A file is a shader if its extension says so, and else the model. */
static void take_file(const Command *command, Options *options, const char *path)
{
    static const char *const extensions[STAGE_COUNT] = {"vert vs vsh", "geom gs gsh", "frag fs fsh glsl"};
    if (!(command->groups & GROUP_SHADERS))
        fail_usage("'%s' takes no file, but got '%s'", command->name, path);
    const char **slot = &options->model;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        if (has_extension(path, extensions[stage]))
            slot = &options->shaders[stage];
    if (*slot)
        fail_usage("got both '%s' and '%s'; give one model, and name shaders with --vert, --geom and --frag", *slot,
                   path);
    *slot = path;
}

Options options_parse(const Command *command, char **arguments)
{
    Options options = {.draw = NOT_GIVEN, .vertex = NOT_GIVEN, .pixel = {NOT_GIVEN, NOT_GIVEN}};
    for (size_t i = 0; i < COUNT(groups); i++)
        for (const Option *option = groups[i].options; option->name; option++)
            if (option->preset)
                set_option(&options, option, option->preset);

    bool options_ended = false;
    for (char **argument = arguments; *argument && !options.program; argument++) {
        if (options_ended || (*argument)[0] != '-' || !(*argument)[1]) {
            if (command->groups & GROUP_PROGRAM && (options_ended || !(command->groups & GROUP_SHADERS)))
                options.program = argument;
            else
                take_file(command, &options, *argument);
        } else if (strcmp(*argument, "--") == 0) {
            options_ended = true;
        } else if (is_one_of(*argument, strlen(*argument), "--help -h")) {
            print_help(command);
            exit(EXIT_SUCCESS);
        } else {
            argument = take_option(command, &options, argument);
        }
    }
    if (options.camera.given && options.orbit.given)
        fail_usage("--camera and --orbit both place the camera; give one of them");
    if (is_standard_output(options.output) + is_standard_output(options.json) + is_standard_output(options.html) > 1)
        fail_usage("only one of --output, --json and --html can go to standard output");
    return options;
}

void options_free(Options *options)
{
    Settings *lists[] = {&options->uniforms, &options->textures, &options->attributes};
    for (size_t list = 0; list < COUNT(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            free(lists[list]->items[i].name);
            free(lists[list]->items[i].numbers);
        }
        free(lists[list]->items);
    }
}

bool is_standard_output(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

const Setting *settings_find(const Settings *settings, const char *name)
{
    for (size_t i = settings->count; i-- > 0;)
        if (strcmp(settings->items[i].name, name) == 0)
            return &settings->items[i];
    return NULL;
}
