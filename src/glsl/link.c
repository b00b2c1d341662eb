/* Linking a program: the passes in order, and the one place that errors unwind to. */
#include <stdlib.h>

#include "base/cpu.h"
#include "base/thread_memory.h"
#include "glsl/linker.h"

typedef struct OwnedProgram {
    GlslProgram program;
    Arena arena;
} OwnedProgram;

static void add_unit(Linker *linker, const GlslUnit *unit)
{
    INSIST(linker, glsl_unit_compiled(unit), "a %s shader has not compiled", stage_name(unit->stage));
    LIST_PUSH(linker->scratch, linker->stages[unit->stage].units, (UnitLink){.unit = unit});
}

static void gather_units(Linker *linker)
{
    const GlslLinkOptions *options = linker->options;
    StageLink *stages = linker->stages;
    for (uint32_t i = 0; i < options->unit_count; i++) {
        add_unit(linker, options->units[i]);
        linker->features |= options->units[i]->features;
    }
    INSIST(linker, __builtin_popcount(linker->features & EVERYWHERE) <= 1,
           "a GLSL ES shader links only with shaders of its own version");
    INSIST(linker, options->unit_count || options->api == GLSL_API_COMPATIBILITY, "the program has no shaders");
    INSIST(linker,
           options->api != GLSL_API_ES || (is_present(&stages[STAGE_VERTEX]) && is_present(&stages[STAGE_FRAGMENT])),
           "the program needs both a vertex and a fragment shader");
    INSIST(linker, !is_present(&stages[STAGE_GEOMETRY]) || is_present(&stages[STAGE_VERTEX]),
           "a geometry shader needs a vertex shader");
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        stages[stage].linker = linker;
        stages[stage].stage = stage;
        stages[stage].generated = options->variant.generated[stage] && !is_present(&stages[stage]);
        if (stages[stage].generated)
            add_unit(linker, options->variant.generated[stage]);
        if (stage != STAGE_FRAGMENT && is_present(&stages[stage]))
            linker->last_vertex_stage = &stages[stage];
    }
}

static Global *written_output(const StageLink *stage, const char *name)
{
    Global *global = find_global(stage, name);
    return global && global->symbol.assigned ? global : NULL;
}

static void check_builtin_outputs(const StageLink *stage)
{
    Linker *linker = stage->linker;
    INSIST(linker, !written_output(stage, "gl_ClipVertex") || !written_output(stage, "gl_ClipDistance"),
           "the %s shader writes both gl_ClipVertex and gl_ClipDistance", stage_name(stage->stage));
    INSIST(linker,
           stage->stage != STAGE_VERTEX || stage->generated || linker->features & (V140 | ES) ||
               written_output(stage, "gl_Position"),
           "the vertex shader does not write gl_Position");
}

/* The planes are a uniform of the stage that no unit declares. */
static void add_clip_planes(StageLink *stage)
{
    Linker *linker = stage->linker;
    Global *clip_vertex = written_output(stage, "gl_ClipVertex");
    stage->clip_vertex = clip_vertex ? clip_vertex : written_output(stage, "gl_Position");
    if (!stage->clip_vertex || written_output(stage, "gl_ClipDistance"))
        return;
    stage->clip_planes = ARENA_NEW(linker->scratch, Global);
    stage->clip_planes->symbol =
        (Symbol){.name = "gl_ClipPlane",
                 .type = array_type(linker->scratch, vector_type(BASE_FLOAT, 4), MAX_CLIP_DISTANCES),
                 .mode = MODE_UNIFORM,
                 .built_in = true,
                 .used = true,
                 .slot = NO_SLOT,
                 .location = NO_LOCATION};
    LIST_PUSH(linker->scratch, stage->globals, stage->clip_planes);
}

static void check_stages(Linker *linker)
{
    const StageLink *producer = NULL;
    for (StageLink *stage = linker->stages; stage < linker->stages + STAGE_COUNT; stage++) {
        if (!is_present(stage))
            continue;
        merge_units(stage);
        stage->main = resolve_functions(linker->scratch, &linker->log, stage->units.items, stage->units.count);
        INSIST(linker, stage->main && stage->main->definition, "the %s shader has no main function",
               stage_name(stage->stage));
        check_builtin_outputs(stage);
        if (producer)
            match_stages(producer, stage);
        producer = stage;
    }
}

static void lower_stages(Linker *linker)
{
    const StageLink *consumer = NULL;
    for (int i = STAGE_COUNT - 1; i >= 0; i--) {
        StageLink *stage = &linker->stages[i];
        if (!is_present(stage))
            continue;
        if (stage->stage == STAGE_VERTEX)
            place_attributes(stage);
        if (stage->stage == STAGE_FRAGMENT)
            place_fragment_outputs(stage);
        wire_outputs(stage, consumer);
        if (stage == linker->last_vertex_stage)
            capture_varyings(stage, consumer ? consumer->input_words : 0);
        lower_stage(stage);
        consumer = stage;
    }
}

static void link_program(Linker *linker)
{
    gather_units(linker);
    check_stages(linker);
    INSIST(linker, linker->last_vertex_stage || !linker->options->feedback_name_count,
           "transform feedback needs a vertex shader");
    if (linker->last_vertex_stage && linker->options->variant.clip_planes)
        add_clip_planes(linker->last_vertex_stage);
    lay_out_uniforms(linker);
    lower_stages(linker);
    reflect_uniforms(linker);
    linker->program->linked = true;
}

/* False if memory ran out. */
static bool link_guarded(Linker *linker)
{
    jmp_buf escape;
    linker->arena->escape = linker->scratch->escape = &escape;
    switch (setjmp(escape)) {
    case 0: link_program(linker); break;
    case ARENA_EXHAUSTED: linker->log.text = NULL; break;
    default: break;
    }
    linker->arena->escape = linker->scratch->escape = NULL;
    return linker->log.text;
}

static void free_shaders(GlslProgram *program)
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        free(program->stages[stage].shader);
}

GlslProgram *glsl_link(const GlslLinkOptions *options)
{
    OwnedProgram *owned = calloc(1, sizeof *owned);
    if (!owned)
        return NULL;
    GlslProgram *program = &owned->program;
    Linker linker = {.options = options,
                     .program = program,
                     .arena = &owned->arena,
                     .scratch = thread_arena_borrow(NULL),
                     .log = {.arena = &owned->arena, .text = ""}};
    FloatMode callers = float_mode_enter();
    bool finished = linker.scratch && link_guarded(&linker);
    float_mode_leave(callers);
    if (linker.scratch)
        thread_arena_return(linker.scratch);
    if (!finished) {
        glsl_program_free(program);
        return NULL;
    }
    if (!program->linked) {
        free_shaders(program);
        *program = (GlslProgram){0};
    }
    program->log = linker.log.text;
    return program;
}

void glsl_program_free(GlslProgram *program)
{
    if (!program)
        return;
    free_shaders(program);
    arena_free(&((OwnedProgram *)program)->arena);
    free(program);
}
