/* Compiling the vertices of a display list.
 *
 * Steps are noted until some other command arrives. Then each stretch of whole blocks becomes a mesh, which replays as
 * one draw. What is left replays step by step: blocks that begin or end in another list, and those whose first vertices
 * take an input from outside the list that later ones change. */
#include <stdlib.h>

#include "gl/legacy/list.h"
#include "gl/legacy/vertex.h"

static void carry_out(Context *ctx, const Step *step)
{
    if (step->input == STEP_BEGIN)
        immediate_begin(ctx, step->type);
    else if (step->input == STEP_END)
        immediate_end(ctx);
    else
        immediate_set(ctx, step->input, step->value, step->type);
}

void list_add_step(Context *ctx, unsigned input, Vec4 value, GLenum type)
{
    Recorder *recorder = ctx->legacy.list.recorder;
    if (recorder->step_count == recorder->step_capacity) {
        size_t capacity = MAX(2 * recorder->step_capacity, 64);
        Step *steps = recorder->failed ? NULL : reallocarray(recorder->steps, capacity, sizeof *steps);
        recorder->failed = !steps;
        if (!steps)
            return;
        recorder->steps = steps;
        recorder->step_capacity = capacity;
    }
    recorder->steps[recorder->step_count++] = (Step){value, input, type};
}

void list_give(Context *ctx, unsigned input, Vec4 value, GLenum type)
{
    list_add_step(ctx, input, value, type);
    if (ctx->legacy.list.mode == GL_COMPILE_AND_EXECUTE)
        carry_out(ctx, &(Step){value, input, type});
}

typedef struct Steps {
    const Step *first, *end;
} Steps;

static void replay_steps(Context *ctx, const void *arguments)
{
    const Steps *steps = arguments;
    for (const Step *step = steps->first; step < steps->end; step++)
        carry_out(ctx, step);
}

static void append_steps(Context *ctx, const Step *first, size_t count)
{
    const Step *copy = count ? list_copy(ctx, first, (int64_t)count, sizeof *first) : NULL;
    if (copy)
        list_append(ctx, CALL_CallList, replay_steps, &(Steps){copy, copy + count}, sizeof(Steps));
}

static void replay_mesh(Context *ctx, const void *arguments)
{
    mesh_draw(ctx, arguments);
}

typedef struct Compiler {
    uint64_t known; /* a bit for each input that earlier steps have set */
    Step latest[INPUT_COUNT];
    VertexBatch batch;
} Compiler;

/* The end of the last whole block that can share a mesh with the first, or the beginning if even that one cannot. */
static const Step *mesh_end(Steps steps, uint64_t known)
{
    const Step *end = steps.first;
    bool inside = false, has_vertices = false;
    for (const Step *step = steps.first; step < steps.end; step++) {
        if (step->input == STEP_BEGIN || step->input == STEP_END) {
            if (inside != (step->input == STEP_END) || !is_primitive_mode(step->type))
                break;
            inside = !inside;
            end = inside ? end : step + 1;
        } else if (step->input == ATTRIBUTE_VERTEX) {
            if (!inside)
                break;
            has_vertices = true;
        } else {
            if (has_vertices && (!(known >> step->input & 1) || (!inside && step->input >= INPUT_MATERIAL)))
                break;
            known |= 1ULL << step->input;
        }
    }
    return end;
}

static void note(Compiler *compiler, const Step *step)
{
    if (step->input < INPUT_COUNT) {
        compiler->known |= 1ULL << step->input;
        compiler->latest[step->input] = *step;
    }
}

/* The inputs take their last values first. That serves the vertices too, for those that have no column. */
static void append_mesh(Context *ctx, Compiler *compiler, Steps steps)
{
    VertexBatch *batch = &compiler->batch;
    bool is_set[INPUT_COUNT + 2] = {false};
    batch_clear(batch);
    for (const Step *step = steps.first; step < steps.end; step++) {
        if (step->input == STEP_BEGIN)
            batch_begin(batch, step->type, &compiler->latest[ATTRIBUTE_VERTEX].value);
        else if (step->input == STEP_END)
            batch_end(batch);
        else if (step->input != ATTRIBUTE_VERTEX)
            batch_set(batch, step->input, &compiler->latest[step->input].value, step->value);
        note(compiler, step);
        is_set[step->input] = true;
        if (step->input == ATTRIBUTE_VERTEX)
            batch_add_vertex(batch);
    }
    Step finals[INPUT_COUNT];
    size_t count = 0;
    for (unsigned input = 1; input < INPUT_COUNT; input++)
        if (is_set[input])
            finals[count++] = compiler->latest[input];
    append_steps(ctx, finals, count);

    Mesh mesh;
    if (!mesh_build_to_keep(batch, &ctx->legacy.list.geometry, &mesh)) {
        ctx->legacy.list.recorder->failed = true;
        return;
    }
    list_hold(ctx, mesh.storage);
    mesh.runs = list_copy(ctx, mesh.runs, mesh.run_count, sizeof(Run));
    mesh.merged = list_copy(ctx, mesh.merged, mesh.merged_count, sizeof(Run));
    list_append(ctx, CALL_DrawArrays, replay_mesh, &mesh, sizeof mesh);
}

void list_compile_steps(Context *ctx)
{
    Recorder *recorder = ctx->legacy.list.recorder;
    if (!recorder->step_count)
        return;
    Compiler compiler = {0};
    const Step *end = recorder->steps + recorder->step_count;
    for (const Step *first = recorder->steps, *next; first < end; first = next) {
        next = mesh_end((Steps){first, end}, compiler.known);
        if (next > first) {
            append_mesh(ctx, &compiler, (Steps){first, next});
            continue;
        }
        do
            note(&compiler, next);
        while (next++->input != STEP_END && next < end);
        append_steps(ctx, first, next - first);
    }
    batch_free(&compiler.batch);
    recorder->step_count = 0;
}
