/* Uniforms: what a program looked up and wrote, and the mistakes that shows. */
#include <stdio.h>
#include <stdlib.h>

#include "explain/explainer.h"
#include "glsl/names.h"

enum { WAS_LOOKED_UP = 1, WAS_WRITTEN = 2, MOST_MISSING_NAMES = 32 };

void dossier_free(Dossier *dossier)
{
    free(dossier->uniform_flags);
    free(dossier->missing);
    glsl_program_free(dossier->noted);
    program_release(dossier->noted_code);
    program_release(dossier->plain_code);
}

static void set_flag(const ProgramFacts *program, size_t uniform, uint8_t flag)
{
    Dossier *dossier = program->dossier;
    if (dossier->uniform_flags || (dossier->uniform_flags = calloc(program->linked->uniform_count, 1)))
        dossier->uniform_flags[uniform] |= flag;
}

static bool has_flag(const ProgramFacts *program, size_t uniform, uint8_t flag)
{
    return program->dossier->uniform_flags && program->dossier->uniform_flags[uniform] & flag;
}

void explain_lookup(const ProgramFacts *program, const char *name, const GlslUniform *uniform, bool is_declared)
{
    Dossier *dossier = program->dossier;
    if (uniform) {
        set_flag(program, (size_t)(uniform - program->linked->uniforms), WAS_LOOKED_UP);
        return;
    }
    struct MissingName missing = {.is_declared = is_declared};
    (void)snprintf(missing.name, sizeof missing.name, "%s", name);
    for (uint32_t i = 0; i < dossier->missing_count; i++)
        if (strcmp(dossier->missing[i].name, missing.name) == 0)
            return;
    if (dossier->missing_count < MOST_MISSING_NAMES &&
        (dossier->missing || (dossier->missing = calloc(MOST_MISSING_NAMES, sizeof missing))))
        dossier->missing[dossier->missing_count++] = missing;
}

void explain_uniform_write(Explainer *explainer, const ProgramFacts *program, int location)
{
    if (location < 0) {
        program->dossier->wrote_nowhere = true;
        return;
    }
    set_flag(program, program->linked->locations[location].uniform, WAS_WRITTEN);
    if (location < REMEMBERED_LOCATIONS)
        explainer->last_writer[location] = program->name;
}

static bool is_spelt_like(const char *wanted, const char *name)
{
    Suggestion suggestion = {.wanted = wanted};
    suggestion_offer(&suggestion, name);
    return suggestion.best || strcasecmp(wanted, name) == 0 ||
           (strlen(wanted) > 2 && strlen(name) > 2 && (strcasestr(name, wanted) || strcasestr(wanted, name)));
}

/* The uniform that a name was meant for is one that nothing has asked about, and that is still zero. */
static const GlslUniform *find_meant(const Draw *draw, const char *wanted)
{
    const ProgramFacts *program = &draw->facts->program;
    for (uint32_t i = 0; i < program->linked->uniform_count; i++) {
        const GlslUniform *uniform = &program->linked->uniforms[i];
        const uint8_t *value = program->store + uniform->offset;
        if (uniform->location >= 0 && uniform->type.scalar != GLSL_SAMPLER && !has_flag(program, i, WAS_LOOKED_UP) &&
            is_spelt_like(wanted, uniform->name) &&
            memcmp(value, (float[16]){0}, sizeof(float) * uniform->type.columns * uniform->type.rows) == 0)
            return uniform;
    }
    return NULL;
}

static void check_missing_name(Draw *draw, const struct MissingName *missing)
{
    const GlslUniform *meant = missing->is_declared ? NULL : find_meant(draw, missing->name);
    const char *why = "the program has no uniform of that name", *fix = "Check the name against the shader.";
    if (meant) {
        why = TEXT(draw, "there is no such uniform, and `%s` was never looked up, so it is still zero", meant->name);
        fix = TEXT(draw, "Did you mean `%s`?", meant->name);
    } else if (missing->is_declared) {
        why = "it is declared but no code uses it, so it was optimised out";
        fix = "Use it in the shader, or stop setting it.";
    }
    report(draw, (Finding){FINDING_UNKNOWN_UNIFORM, meant ? ALWAYS : IF_BLANK_AND_UNEXPLAINED,
                           TEXT(draw, "glGetUniformLocation gave -1 for `%s`, and a write to -1 was ignored: %s",
                                missing->name, why),
                           .fix = fix});
}

static bool is_zero(const Matrix *matrix)
{
    for (size_t i = 0; i < COUNT(matrix->values); i++)
        if (matrix->values[i] != 0)
            return false;
    return true;
}

static bool moves_vertices(const Draw *draw, const GlslUniform *uniform)
{
    for (unsigned i = 0; i < draw->matrix_count; i++)
        if (draw->matrices[i].uniform == uniform)
            return true;
    return false;
}

static void report_never_set(Draw *draw, const GlslUniform *uniform)
{
    unsigned own = draw->facts->program.name;
    unsigned other = uniform->location < REMEMBERED_LOCATIONS ? draw->explainer->last_writer[uniform->location] : 0;
    const char *message = TEXT(draw, "the matrix `%s` feeds the %s, but was never written, so it is all zero",
                               uniform->name, moves_vertices(draw, uniform) ? "position" : "result");
    if (other && other != own)
        message = TEXT(draw, "%s; a matrix was written to its location, %d, while program %u was in use", message,
                       uniform->location, other);
    report(draw, (Finding){FINDING_UNIFORM_NEVER_SET, ALWAYS, message,
                           .fix = TEXT(draw,
                                       "Call glUseProgram(%u) first, then set `%s` with glUniformMatrix. Each program "
                                       "has its own uniforms, and linking resets them.",
                                       own, uniform->name)});
}

static bool changes_result(const Draw *draw, const GlslUniform *uniform)
{
    Take *take = take_copy(draw, draw->take);
    take_set_matrix(draw, take, uniform, identity_matrix);
    return rehearse(draw, take, target_area(&take->state.target)).digest != draw->funnel.outcome.digest;
}

static void check_zero_matrix(Draw *draw, uint32_t index)
{
    const ProgramFacts *program = &draw->facts->program;
    const GlslUniform *uniform = &draw->linked->uniforms[index];
    Matrix matrix;
    if (uniform->type.columns < 2 || !read_matrix(draw, uniform, &matrix) || !is_zero(&matrix))
        return;
    bool is_fatal = moves_vertices(draw, uniform) && !draw->funnel.fragments;
    bool is_unset = program->dossier && index < program->linked->uniform_count && uniform->location >= 0 &&
                    !has_flag(program, index, WAS_WRITTEN);
    if (is_unset && (is_fatal || changes_result(draw, uniform)))
        report_never_set(draw, uniform);
    else if (is_fatal)
        report(draw, (Finding){FINDING_ZERO_MATRIX, ALWAYS,
                               TEXT(draw, "the matrix `%s` feeds the position, and all 16 of its numbers are 0",
                                    uniform->name),
                               .fix = "Start from the identity before you translate, rotate or multiply: in GLM, "
                                      "glm::mat4(1.0f), since glm::mat4() may be zero."});
    draw->has_cause |= is_fatal;
}

void check_uniforms(Draw *draw)
{
    const Dossier *dossier = draw->facts->program.dossier;
    for (uint32_t i = 0; dossier && dossier->wrote_nowhere && i < dossier->missing_count; i++)
        check_missing_name(draw, &dossier->missing[i]);
    for (uint32_t i = 0; i < draw->linked->uniform_count; i++)
        check_zero_matrix(draw, i);
}
