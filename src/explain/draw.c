/* Examining one draw: its funnel, then the checks, then its record. */
#include "explain/explainer.h"

enum {
    MOST_DRAWS = 4096,       /* of a frame */
    MOST_CHECKED_DRAWS = 32, /* of a program in a frame */
    MOST_PICTURED_DRAWS = 100,
    DRAW_PICTURE_SIDE = 240,
    MOST_PLOTTED_PRIMITIVES = 300,
    MOST_UNASKED_WORK = 16 << 20,
    TAKES_OF_A_DRAW = 4, /* at least, of the whole draw */
};

static Take *own_take(const Draw *draw)
{
    const DrawFacts *facts = draw->facts;
    Take *take = ARENA_NEW(&draw->explainer->arena, Take);
    take->state = *facts->state;
    take->call = *facts->call;
    take->state.feedback = NULL;
    take->state.samples_passed = &draw->explainer->samples_passed;
    for (unsigned i = 0; i < MAX_ATTRIBUTES; i++)
        if (facts->stale_attributes >> i & 1)
            take->state.attributes[i] = (Attribute){0};
    return take;
}

static void find_vertex_range(Draw *draw)
{
    const DrawCall *call = &draw->take->call;
    draw->first_vertex = call->index_size ? UINT32_MAX : call->first;
    draw->last_vertex = call->index_size ? 0 : call->first + call->count - 1;
    for (size_t i = 0, at = call->first; call->index_size && i < call->count; i++, at += call->index_size) {
        uint32_t index = 0;
        if (at + call->index_size > call->indices->size)
            break;
        memcpy(&index, call->indices->bytes + at, call->index_size);
        if (call->restarts && index == call->restart_index)
            continue;
        draw->first_vertex = MIN(draw->first_vertex, index + (uint32_t)call->base_vertex);
        draw->last_vertex = MAX(draw->last_vertex, index + (uint32_t)call->base_vertex);
    }
}

static bool samples_this_frame(const Draw *draw)
{
    const Shader *shader = draw->linked->stages[STAGE_FRAGMENT].shader;
    for (unsigned i = 0; shader && i < shader_info(shader)->sampler_count; i++) {
        const Image *image = draw->take->state.bindings[STAGE_FRAGMENT].textures[i].image;
        if (image && history_of(draw->explainer, image)->was_drawn_to)
            return true;
    }
    return false;
}

static void note_effects(const Draw *draw)
{
    Explainer *explainer = draw->explainer;
    const DrawState *state = draw->facts->state;
    const Target *target = &state->target;
    uint64_t changed = samples_this_frame(draw) ? 0 : draw->funnel.outcome.changed;
    if (target->depth.image && state->fragment.tests.depth_test && state->fragment.tests.depth_write)
        history_of(explainer, target->depth.image)->was_drawn_to |= draw->funnel.outcome.passed != 0;
    for (unsigned i = 0; i < MAX_COLOR_TARGETS; i++) {
        if (!target->color[i].image)
            continue;
        ImageHistory *history = history_of(explainer, target->color[i].image);
        history->was_drawn_to = true;
        history->pixels_changed += changed;
        history->draws_shown += changed != 0;
        history->last_draw_shown = changed ? draw->number : history->last_draw_shown;
    }
}

static void describe_program(const Draw *draw)
{
    const DrawFacts *facts = draw->facts;
    Record record = record_begin(&draw->explainer->arena, "program");
    put_integer(&record, "program", facts->program.name);
    record_open(&record, "shaders", '[');
    for (uint32_t i = 0; i < facts->unit_count; i++) {
        record_open(&record, NULL, '{');
        put_text(&record, "stage", stage_name(glsl_unit_stage(facts->units[i])));
        put_text(&record, "source", glsl_unit_source(facts->units[i]));
        record_close(&record, '}');
    }
    record_close(&record, ']');
    emit(draw->explainer, record_end(&record));
    facts->running.dossier->is_described = true;
}

static void put_funnel(Record *record, const Draw *draw)
{
    const Outline *outline = &draw->outline;
    const Funnel *funnel = &draw->funnel;
    const struct {
        const char *name;
        uint64_t count;
    } steps[] = {
        {"vertices", (uint64_t)draw->take->call.count * draw->take->call.instances},
        {"primitives", outline->total},
        {"finite", outline->finite},
        {"inside", outline->inside},
        {"with_area", outline->with_area},
        {"not_culled", outline->unculled},
        {"fragments", funnel->fragments},
        {"not_discarded", funnel->kept},
        {"past_stencil", funnel->past_stencil},
        {"past_depth", funnel->outcome.passed},
        {"pixels_changed", funnel->outcome.changed},
    };
    record_open(record, "funnel", '{');
    for (size_t i = 0; i < COUNT(steps); i++)
        put_integer(record, steps[i].name, (int64_t)steps[i].count);
    record_close(record, '}');
}

static void put_geometry(Record *record, const Draw *draw)
{
    const Outline *outline = &draw->outline;
    uint64_t count = MIN(outline->count, MOST_PLOTTED_PRIMITIVES);
    record_open(record, "clip", '[');
    for (uint64_t i = 0; i < count; i++)
        put_floats(record, NULL, outline->positions[i * outline->count / count * outline->corners],
                   4 * outline->corners);
    record_close(record, ']');
    for (unsigned i = 0; i < draw->matrix_count; i++) {
        Lens lens;
        if (lens_of(draw->matrices[i].values, &lens)) {
            put_floats(record, "lens", (float[]){lens.zoom[0], lens.zoom[1], lens.near, lens.far}, 4);
            return;
        }
    }
}

static void record_draw(const Draw *draw)
{
    static const char *const modes[TOPOLOGY_COUNT] = {"points",
                                                      "lines",
                                                      "line loop",
                                                      "line strip",
                                                      "triangles",
                                                      "triangle strip",
                                                      "triangle fan",
                                                      "quads",
                                                      "quad strip",
                                                      "polygon",
                                                      "lines adjacency",
                                                      "line strip adjacency",
                                                      "triangles adjacency",
                                                      "triangle strip adjacency"};
    const Inquiry *inquiry = draw->explainer->inquiry;
    if (inquiry->wants_pictures && !draw->facts->running.dossier->is_described)
        describe_program(draw);
    Record record = record_begin(&draw->explainer->arena, "draw");
    put_draw_identity(&record, draw);
    put_integer(&record, "framebuffer", draw->facts->framebuffer);
    put_text(&record, "mode", modes[draw->take->call.topology]);
    put_funnel(&record, draw);
    if (inquiry->wants_pictures && (draw->number < MOST_PICTURED_DRAWS || draw->number == inquiry->draw)) {
        put_geometry(&record, draw);
        ImageSlice picture = picture_after(draw);
        if (picture.image)
            put_picture(draw->explainer, &record, picture, DRAW_PICTURE_SIDE);
    }
    emit(draw->explainer, record_end(&record));
}

static void run_checks(Draw *draw)
{
    static void (*const checks[])(Draw *) = {find_matrices,   check_arrays,   check_uniforms,
                                             check_unwritten, check_matrices, check_geometry,
                                             check_textures,  check_depth,    check_fragments};
    const Explainer *explainer = draw->explainer;
    Dossier *dossier = draw->facts->running.dossier;
    dossier->draws = dossier->frame == explainer->frame_serial ? dossier->draws + 1 : 1;
    dossier->frame = explainer->frame_serial;
    if (dossier->draws > MOST_CHECKED_DRAWS && draw->number != explainer->inquiry->draw)
        return;
    find_vertex_range(draw);
    for (size_t i = 0; i < COUNT(checks); i++)
        checks[i](draw);
}

/* Many toolkits ask for a debug context by habit, and must not wait long for findings that nobody asked for. */
static bool is_too_costly(const Explainer *explainer, const DrawCall *call)
{
    return !explainer->inquiry->path && explainer->work + TAKES_OF_A_DRAW * vertex_work(call) > MOST_UNASKED_WORK;
}

/* Whether there is anything to run. */
static bool admit(Draw *draw)
{
    const DrawFacts *facts = draw->facts;
    const DrawCall *call = facts->call;
    if (!facts->state->program) {
        report(draw, (Finding){FINDING_SHADER_FAILED, IF_BLANK_AND_UNEXPLAINED,
                               "no program with a vertex shader is in use, so the draw did nothing",
                               .fix = "Link a program, and call glUseProgram before drawing."});
        return false;
    }
    if (call->indices && call->first > call->indices->size)
        report(draw, (Finding){FINDING_READ_PAST_BUFFER, ALWAYS,
                               TEXT(draw, "the indices start at byte %u of an element buffer that has only %u",
                                    call->first, call->indices->size),
                               .fix = "With an element buffer bound, the last argument of glDrawElements is an offset "
                                      "in bytes, not a pointer. Pass 0 to start at the beginning."});
    return call->count && call->instances && facts->state->target.width && facts->state->target.height;
}

void examine_draw(Explainer *explainer, const DrawFacts *facts)
{
    Frame *frame = &explainer->frame;
    const Inquiry *inquiry = explainer->inquiry;
    Draw *draw = ARENA_NEW(&explainer->arena, Draw);
    *draw = (Draw){explainer, facts, facts->running.linked, .number = frame->draw_count++};
    frame_note_target(explainer, &facts->state->target);
    if (!explainer_is_examining(explainer) || !admit(draw))
        return;
    if (is_too_costly(explainer, facts->call)) {
        explainer->inquiry->is_finished = true;
        return;
    }
    bool is_too_many = draw->number >= MOST_DRAWS && draw->number != inquiry->draw && !inquiry->trace;
    frame->has_side_effects |= is_too_many || facts->state->feedback || facts->state->samples_passed;
    if (is_too_many) {
        if (draw->number == MOST_DRAWS)
            emit_problem(explainer, TEXT(draw, "only the first %d draws of a frame are examined", MOST_DRAWS));
        return;
    }
    draw->take = own_take(draw);
    draw->outline = capture_outline(draw, draw->take);
    if (inquiry->trace) {
        frame->has_side_effects = true;
        trace_draw(draw);
        return;
    }
    draw->funnel = measure_funnel(draw, draw->take, draw->outline.box);
    if (!facts->state->raster.discard)
        run_checks(draw);
    note_effects(draw);
    if (inquiry->path)
        record_draw(draw);
}
