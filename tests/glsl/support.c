#include "glsl/support.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "jit/routine.h"

/* The tests' sources are the fuzzer's seeds. */
static void keep_as_seed(const char *const *texts, size_t count)
{
    static unsigned kept;
    const char *folder = getenv("CLIPSPACE_TEST_CORPUS");
    if (!folder)
        return;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s-%u", folder, program_invocation_short_name, kept++);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (size_t i = 0; i < count; i++)
        fprintf(file, "%s%s", i ? "\f" : "", texts[i] ? texts[i] : "");
    fclose(file);
}

GlslUnit *compile_text(Stage stage, const char *source)
{
    keep_as_seed(&source, 1);
    GlslUnit *unit = glsl_compile(stage, GLSL_API_COMPATIBILITY, source, strlen(source));
    assert_non_null(unit);
    return unit;
}

GlslProgram *try_link(Sources sources, const GlslLinkOptions *options)
{
    const char *texts[] = {sources.vertex, sources.geometry, sources.fragment, sources.second_vertex};
    GlslUnit *units[COUNT(texts)];
    GlslLinkOptions all = options ? *options : (GlslLinkOptions){0};
    all.units = units;
    keep_as_seed(texts, COUNT(texts));
    for (size_t i = 0; i < COUNT(texts); i++) {
        if (!texts[i])
            continue;
        GlslUnit *unit = units[all.unit_count++] = compile_text(i % STAGE_COUNT, texts[i]);
        if (!glsl_unit_compiled(unit))
            fail_msg("%s\n%s", texts[i], glsl_unit_log(unit));
    }
    GlslProgram *program = glsl_link(&all);
    assert_non_null(program);
    for (uint32_t i = 0; i < all.unit_count; i++)
        glsl_unit_release(units[i]);
    return program;
}

GlslProgram *link_sources(Sources sources, const GlslLinkOptions *options)
{
    GlslProgram *program = try_link(sources, options);
    if (!program->linked)
        fail_msg("%s", program->log);
    return program;
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" is not in \"%s\"", part, text);
}

const GlslUniform *uniform_named(const GlslProgram *program, const char *name)
{
    for (uint32_t i = 0; i < program->uniform_count; i++)
        if (!strcmp(program->uniforms[i].name, name))
            return &program->uniforms[i];
    return NULL;
}

Machine *new_machine(const GlslProgram *program)
{
    Machine *machine = calloc(1, sizeof *machine);
    assert_true(machine && program->store_size <= BUFFER_BYTES);
    if (machine)
        memcpy(machine->buffers[0], program->initial_store, program->store_size);
    return machine;
}

Word *uniform_words(Machine *machine, const GlslProgram *program, const char *name)
{
    const GlslUniform *uniform = uniform_named(program, name);
    assert_non_null(uniform);
    return &machine->buffers[0][uniform ? uniform->offset / 4 : 0];
}

typedef struct Host {
    ShaderHost base;
    const GlslStage *stage;
    Value machine;
    Variable outputs[SLOT_COUNT], discarded, emitted_count, emitted_x;
} Host;

enum { ROW = LANES * sizeof(Word) };

static Value answer_input(ShaderHost *base, Slot slot, unsigned vertex)
{
    int32_t offset = (int32_t)(offsetof(Machine, inputs) + (vertex * SLOT_COUNT + slot) * ROW);
    return ir_load_lanes(base->ir, MEMORY_FIXED, ((Host *)base)->machine, offset);
}

static void answer_output(ShaderHost *base, Slot slot, Value value)
{
    ir_set(base->ir, ((Host *)base)->outputs[slot], value);
}

static Value answer_uniform(ShaderHost *base, unsigned buffer, uint32_t offset, Value dynamic)
{
    Value at = ir_iadd(base->ir, dynamic ? dynamic : ir_int(base->ir, 0), ir_int(base->ir, offset));
    at = ir_umin(base->ir, at, ir_int(base->ir, BUFFER_BYTES - 4));
    return ir_gather(base->ir, ((Host *)base)->machine, at,
                     (int32_t)(offsetof(Machine, buffers) + buffer * BUFFER_BYTES));
}

static void answer_sample(ShaderHost *base, const SampleRequest *request, Value result[4])
{
    const struct SampleOperands *operands = &request->operands;
    Value parts[] = {operands->coordinate[0], operands->coordinate[1], operands->lod, operands->reference};
    for (int i = 0; i < 4; i++)
        result[i] = parts[i] ? parts[i] : ir_int(base->ir, 0);
    Value unit = answer_uniform(base, 0, ((Host *)base)->stage->samplers[request->sampler].offset, 0);
    result[0] = ir_ffma(base->ir, ir_i2f(base->ir, unit), ir_float(base->ir, 1000), result[0]);
}

static void answer_discard(ShaderHost *base)
{
    ir_set(base->ir, ((Host *)base)->discarded, ir_int(base->ir, 1));
}

static void answer_emit(ShaderHost *base)
{
    Host *host = (Host *)base;
    Value count = ir_get(base->ir, host->emitted_count);
    ir_set_indexed(base->ir, host->emitted_x, count, ir_get(base->ir, host->outputs[SLOT_POSITION]));
    ir_set(base->ir, host->emitted_count, ir_iadd(base->ir, count, ir_int(base->ir, 1)));
}

static void answer_end(ShaderHost *base)
{
    (void)base;
}

static void store_row(const Host *host, size_t offset, Variable variable)
{
    ir_store_lanes(host->base.ir, host->machine, (int32_t)offset, ir_get(host->base.ir, variable));
}

void write_stage(Ir *ir, const void *context)
{
    Host host = {.base = {.ir = ir,
                          .input = answer_input,
                          .output = answer_output,
                          .uniform = answer_uniform,
                          .sample = answer_sample,
                          .discard = answer_discard,
                          .emit_vertex = answer_emit,
                          .end_primitive = answer_end},
                 .stage = context,
                 .machine = ir_argument(ir, 0)};
    const bool *writes = shader_usage(host.stage->shader)->writes;
    for (Slot slot = 0; slot < SLOT_COUNT; slot++)
        host.outputs[slot] = writes[slot] || slot == SLOT_POSITION ? ir_variable(ir, 0) : 0;
    host.discarded = ir_variable(ir, 0);
    host.emitted_count = ir_variable(ir, 0);
    host.emitted_x = ir_array(ir, MOST_VERTICES);
    shader_inline(host.stage->shader, &host.base);
    for (Slot slot = 0; slot < SLOT_COUNT; slot++)
        if (writes[slot])
            store_row(&host, offsetof(Machine, outputs) + slot * ROW, host.outputs[slot]);
    store_row(&host, offsetof(Machine, discarded), host.discarded);
    store_row(&host, offsetof(Machine, emitted_count), host.emitted_count);
    for (unsigned i = 0; i < MOST_VERTICES; i++)
        store_row(&host, offsetof(Machine, emitted_x) + i * ROW, host.emitted_x + i);
}

bool run_stage_on(const GlslProgram *program, Stage stage, Machine *machine, Isa isa)
{
    Routine *routine = routine_compile(write_stage, &program->stages[stage],
                                       &(RoutineOptions){.name = "test", .lanes = LANES, .has_isa = true, .isa = isa});
    FloatMode callers = float_mode_enter();
    bool ran = routine && routine_run(routine, (const void *[IR_ARGUMENTS]){machine}, LANES);
    float_mode_leave(callers);
    routine_release(routine);
    return ran;
}

void run_stage(const GlslProgram *program, Stage stage, Machine *machine)
{
    assert_true(run_stage_on(program, stage, machine, cpu_isa()));
}
