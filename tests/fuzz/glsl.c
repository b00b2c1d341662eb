/* Fuzzes the compiler: any text is compiled, and whatever links is turned into machine code and run.
 *
 * Form feeds split an input into a vertex, a geometry, a fragment and a second vertex shader. An input with none is
 * tried as each stage alone. */
#include <stdlib.h>

#include "glsl/support.h"

enum { MOST_UNITS = STAGE_COUNT + 1 };

static void link_and_run(GlslApi api, GlslUnit *const *units, uint32_t count, size_t choices)
{
    static const char *const captured[] = {"gl_Position", "v", "a[1]"};
    static Machine machine;
    GlslProgram *program = glsl_link(&(GlslLinkOptions){
        .api = api,
        .units = units,
        .unit_count = count,
        .feedback_names = captured,
        .feedback_name_count = choices % 5 ? 0 : 1 + choices % COUNT(captured),
        .variant = {.clip_planes = choices % 7 ? 0 : 5, .two_sided = choices % 11 == 0},
    });
    for (Stage stage = 0; program && stage < STAGE_COUNT; stage++)
        if (program->stages[stage].shader)
            run_stage_on(program, stage, &machine, cpu_isa());
    glsl_program_free(program);
}

static void try_program(GlslApi api, Stage first, const char *text, size_t size)
{
    GlslUnit *units[MOST_UNITS];
    uint32_t count = 0;
    bool compiled = true;
    for (size_t part = 0, at = 0; part < MOST_UNITS && at < size; part++) {
        const char *feed = memchr(text + at, '\f', size - at);
        size_t length = feed ? (size_t)(feed - text) - at : size - at;
        GlslUnit *unit = length ? glsl_compile((first + part) % STAGE_COUNT, api, text + at, length) : NULL;
        if (unit) {
            units[count++] = unit;
            compiled &= glsl_unit_compiled(unit);
            assert_true(glsl_unit_compiled(unit) || *glsl_unit_log(unit));
        }
        at += length + 1;
    }
    if (compiled)
        link_and_run(api, units, count, size);
    while (count)
        glsl_unit_release(units[--count]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const GlslApi apis[] = {GLSL_API_COMPATIBILITY, GLSL_API_CORE, GLSL_API_COMPATIBILITY, GLSL_API_ES};
    Stage tries = memchr(data, '\f', size) ? 1 : STAGE_COUNT;
    for (Stage first = 0; first < tries; first++)
        try_program(apis[size % COUNT(apis)], first, (const char *)data, size);
    return 0;
}
