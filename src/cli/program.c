#include "program.h"

#include <errno.h>
#include <regex.h>

static void set_text(Source *source, char *text)
{
    source->text = text;
    source->outline = outline_read(text);
}

/* Every kind of line end becomes \n, and the no-break spaces of code copied from a web page become spaces. */
static void unify_blanks(char *text)
{
    char *out = text;
    for (const char *in = text; *in; in++) {
        bool is_no_break = strncmp(in, "\xc2\xa0", 2) == 0;
        bool is_pair = is_no_break || strncmp(in, "\r\n", 2) == 0;
        *out++ = (char)(is_no_break ? ' ' : *in == '\r' ? '\n' : *in);
        in += is_pair;
    }
    *out = 0;
}

static void read_source(Source *source, Stage stage, FILE *errors)
{
    size_t size;
    char *text = read_text_file(source->path, &size);
    if (!text || strlen(text) != size) {
        fprintf(errors, "clipspace: cannot read the %s shader '%s': %s\n", stage_names[stage], source->path,
                text ? "it is not a text file" : strerror(errno));
        free(text);
        return;
    }
    unify_blanks(text);
    set_text(source, text);
    if (!outline_mentions(&source->outline, "main mainImage"))
        fprintf(errors, "%s: error: the %s shader has no main function\n", source->path, stage_names[stage]);
}

/* Quotes a line of the shader and points at a column, both counted from 1. */
static void quote_line(FILE *out, const char *text, long line, long column)
{
    for (long i = 1; i < line && *text; i++) {
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    int length = (int)strcspn(text, "\n");
    if (line < 1 || length == 0)
        return;
    fprintf(out, "%5ld | %.*s\n", line, length, text);
    if (column < 1 || column > length + 1)
        return;
    fputs("      | ", out);
    for (long i = 0; i + 1 < column; i++)
        if ((text[i] & 0xc0) != 0x80) /* one space for each UTF-8 character */
            fputc(text[i] == '\t' ? '\t' : ' ', out);
    fputs("^\n", out);
}

/* Drivers begin a message with 0:LINE(COLUMN):, 0:LINE:COLUMN:, 0:LINE: or 0(LINE) :. We write FILE:LINE:COLUMN:. */
static void rewrite_log(FILE *out, const Source *source, char *log)
{
    enum { LINE = 2, COLUMN = 4 };
    const char *name = source->path ? source->path : "the supplied shader";
    regex_t position;
    regmatch_t found[COLUMN + 1];
    if (regcomp(&position, "^(ERROR: )?[0-9]+[:(]([0-9]+)([:(]([0-9]+))?\\)? ?: *", REG_EXTENDED) != 0)
        fail("out of memory");
    for (char *rest, *message = strtok_r(log, "\n", &rest); message; message = strtok_r(NULL, "\n", &rest)) {
        if (regexec(&position, message, COUNT(found), found, 0) != 0) {
            fprintf(out, "%s: %s\n", name, message);
            continue;
        }
        long line = strtol(message + found[LINE].rm_so, NULL, 10);
        long column = found[COLUMN].rm_so < 0 ? 0 : strtol(message + found[COLUMN].rm_so, NULL, 10);
        fprintf(out, "%s:%ld:", name, line);
        if (column)
            fprintf(out, "%ld:", column);
        fprintf(out, " %s\n", message + found[0].rm_eo);
        quote_line(out, source->text, line, column);
    }
    regfree(&position);
}

static char *read_log(GLuint object, PFNGLGETSHADERIVPROC get, PFNGLGETSHADERINFOLOGPROC get_log)
{
    GLint length = 0;
    get(object, GL_INFO_LOG_LENGTH, &length);
    if (length <= 1)
        return format_text("the driver gave no reason\n");
    char *log = allocate((size_t)length + 1, 1);
    get_log(object, length, NULL, log);
    return log;
}

static void compile(const Program *program, Stage stage, FILE *errors)
{
    static const GLenum kinds[STAGE_COUNT] = {GL_VERTEX_SHADER, GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER};
    char *text = source_translate(&program->sources[stage], stage);
    GLuint shader = glCreateShader(kinds[stage]);
    glShaderSource(shader, 1, (const char *[]){text}, NULL);
    glCompileShader(shader);
    free(text);
    GLint compiled = false;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char *log = read_log(shader, glGetShaderiv, glGetShaderInfoLog);
        rewrite_log(errors, &program->sources[stage], log);
        free(log);
    }
    glAttachShader(program->id, shader);
    glDeleteShader(shader);
}

static void link_program(const Program *program, FILE *errors)
{
    glLinkProgram(program->id);
    if (program_integer(program, GL_LINK_STATUS))
        return;
    char *log = read_log(program->id, glGetProgramiv, glGetProgramInfoLog);
    fprintf(errors, "clipspace: the shaders do not link: %s%s", log, log[strlen(log) - 1] == '\n' ? "" : "\n");
    free(log);
}

static void supply_missing(Program *program, const Options *options, const Model *model, FILE *errors)
{
    Source *vertex = &program->sources[STAGE_VERTEX], *geometry = &program->sources[STAGE_GEOMETRY];
    Source *fragment = &program->sources[STAGE_FRAGMENT];
    const Source *previous = geometry->text ? geometry : vertex;
    if (!fragment->text)
        set_text(fragment, supply_fragment_shader(previous->text ? previous : NULL, model,
                                                  settings_find(&options->textures, "") != NULL));
    if (!vertex->text)
        set_text(vertex, supply_vertex_shader(geometry->text ? geometry : fragment, !options->model, errors));
}

static bool is_empty(FILE *errors)
{
    return ftell(errors) == 0;
}

char *program_build(Program *program, const Options *options, const Model *model)
{
    char *problems;
    size_t size;
    FILE *errors = text_open(&problems, &size);
    *program = (Program){.id = glCreateProgram()};
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        program->sources[stage].path = options->shaders[stage];
        if (options->shaders[stage])
            read_source(&program->sources[stage], stage, errors);
    }
    if (is_empty(errors))
        supply_missing(program, options, model, errors);
    for (int stage = 0; stage < STAGE_COUNT && is_empty(errors); stage++)
        if (program->sources[stage].text)
            compile(program, stage, errors);
    if (is_empty(errors))
        link_program(program, errors);
    fclose(errors);
    if (size > 0) {
        program_free(program);
        return problems;
    }
    free(problems);
    return NULL;
}

void program_free(Program *program)
{
    glDeleteProgram(program->id);
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        free(program->sources[stage].text);
        outline_free(&program->sources[stage].outline);
    }
    *program = (Program){0};
}

bool program_mentions(const Program *program, const char *word)
{
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        if (program->sources[stage].path && outline_mentions(&program->sources[stage].outline, word))
            return true;
    return false;
}

int program_integer(const Program *program, GLenum name)
{
    GLint value = 0;
    glGetProgramiv(program->id, name, &value);
    return value;
}
