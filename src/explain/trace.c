/* Traces. A vertex's comes from one run with a journal. A pixel's comes from replaying, on a copy of that pixel, each
 * primitive that covers it. */
#include <strings.h>

#include "explain/explainer.h"

enum { MOST_STEPS = 20000, MOST_FRAGMENTS = 256 };

static void put_step(Record *record, const Entry *entry)
{
    static const char *const kinds[] = {"input",  "assignment", "branch",  "return",
                                        "sample", "print",      "discard", "output"};
    const GlslNote *note = entry->note;
    record_open(record, NULL, '{');
    put_text(record, "kind", kinds[note->kind]);
    if (note->kind != NOTE_INPUT && note->kind != NOTE_OUTPUT)
        put_place(record, note);
    if (note->kind == NOTE_PRINT) {
        put_text(record, "value", printed_text(record->arena, entry));
    } else if (note->value_count) {
        put_text(record, "name", note->name);
        put_text(record, "value", value_text(record->arena, entry, 0));
        put_text(record, "at", note->kind == NOTE_SAMPLE ? value_text(record->arena, entry, 1) : NULL);
        record_open(record, "bits", '[');
        for (unsigned i = 0; i < note->types->columns * note->types->rows; i++)
            put_integer(record, NULL, entry->words[i]);
        record_close(record, ']');
    }
    record_close(record, '}');
}

/* Past the limit, only prints and outputs are kept. */
static void put_steps(Record *record, const Entries *entries)
{
    uint32_t count = 0, prints = 0;
    record_open(record, "steps", '[');
    for (uint32_t i = 0; i < entries->list.count; i++) {
        GlslNoteKind kind = entries->list.items[i].note->kind;
        if (kind == NOTE_OUTPUT || (kind < NOTE_OUTPUT && (kind == NOTE_PRINT ? prints++ : count++) < MOST_STEPS))
            put_step(record, &entries->list.items[i]);
    }
    record_close(record, ']');
    put_bool(record, "cut_short", entries->is_cut_short || MAX(count, prints) > MOST_STEPS);
}

static bool find_position(const Entries *entries, float position[4])
{
    for (uint32_t i = entries->list.count; i--;) {
        const Entry *entry = &entries->list.items[i];
        if (entry->note->kind == NOTE_OUTPUT && strcmp(entry->note->name, "gl_Position") == 0)
            return memcpy(position, entry->words, sizeof(float[4]));
    }
    return false;
}

typedef enum Role { ROLE_PROJECTION = 1, ROLE_VIEW = 2, ROLE_MODEL = 4 } Role;

/* A product has several: modelViewMatrix, or uMVP. */
static unsigned roles_of(const Matrix *matrix)
{
    static const char *const initials[] = {"", "P", "V", "VP", "M", "", "MV", "MVP"};
    const char *name = matrix->name + (*matrix->name == 'u');
    name += *name == '_';
    size_t length = strcasestr(name, "mat") ? (size_t)(strcasestr(name, "mat") - name) : strlen(name);
    length -= length && name[length - 1] == '_';
    for (unsigned roles = 0; roles < COUNT(initials); roles++)
        if (length && strlen(initials[roles]) == length && strncasecmp(name, initials[roles], length) == 0)
            return roles;
    if (is_perspective(matrix->values))
        return ROLE_PROJECTION;
    name = matrix->name;
    return (strcasestr(name, "proj") ? ROLE_PROJECTION : 0) |
           (strcasestr(name, "view") || strcasestr(name, "camera") ? ROLE_VIEW : 0) |
           (strcasestr(name, "model") || strcasestr(name, "world") ? ROLE_MODEL : 0);
}

/* With the later matrices taken out, the shader itself says where the vertex was before them. */
static void put_space(Draw *draw, Record *record, const char *key, unsigned later_roles)
{
    const int *traced = draw->explainer->inquiry->traced;
    Take *take = take_copy(draw, draw->take);
    unsigned found = 0;
    for (const Matrix *matrix = draw->matrices; matrix < draw->matrices + draw->matrix_count; matrix++) {
        unsigned roles = roles_of(matrix);
        if (roles & later_roles) {
            take_set_matrix(draw, take, matrix->uniform, identity_matrix);
            found |= roles;
        }
    }
    if (found != later_roles)
        return;
    float position[4];
    Entries entries = journal_of_vertex(draw, take, (uint32_t)traced[0], (uint32_t)traced[1], false);
    if (find_position(&entries, position))
        put_floats(record, key, position, 4);
}

static void put_journey(Draw *draw, Record *record, const float position[4])
{
    const RasterState *raster = &draw->take->state.raster;
    float device[3], window[3];
    find_matrices(draw);
    put_space(draw, record, "world", ROLE_PROJECTION | ROLE_VIEW);
    put_space(draw, record, "view", ROLE_PROJECTION);
    put_floats(record, "clip", position, 4);
    record_open(record, "outside", '[');
    for (unsigned plane = 0; plane < CLIP_PLANES; plane++)
        if (!(plane_distance(raster, position, plane) >= 0))
            put_text(record, NULL, clip_plane_names[plane]);
    record_close(record, ']');
    window_position(raster, position, device, window);
    put_floats(record, "device", device, 3);
    put_floats(record, "window", window, 3);
}

static void trace_vertex(Draw *draw)
{
    Explainer *explainer = draw->explainer;
    const int *traced = explainer->inquiry->traced;
    if (explainer->frame.has_traced)
        return;
    Entries entries = journal_of_vertex(draw, draw->take, (uint32_t)traced[0], (uint32_t)traced[1], false);
    if (!entries.list.count)
        return;
    explainer->frame.has_traced = true;
    Record record = record_begin(&explainer->arena, "vertex");
    put_draw_identity(&record, draw);
    put_integer(&record, "vertex", traced[0]);
    put_integer(&record, "instance", traced[1]);
    put_steps(&record, &entries);
    float position[4];
    if (!draw->linked->stages[STAGE_GEOMETRY].shader && find_position(&entries, position))
        put_journey(draw, &record, position);
    emit(explainer, record_end(&record));
}

static Rect pixel_area(const int pixel[2])
{
    return (Rect){pixel[0], pixel[1], pixel[0] + 1, pixel[1] + 1};
}

/* A geometry shader's outline is of what it emits, and says nothing about the primitive that it was given. */
static bool outline_has(const Draw *draw, uint64_t primitive)
{
    return !draw->linked->stages[STAGE_GEOMETRY].shader && primitive < draw->outline.count;
}

bool next_primitive_at(const Draw *draw, Take *take, const int pixel[2])
{
    const DrawCall *call = &take->call;
    uint64_t total = draw->outline.total;
    if (draw->linked->stages[STAGE_GEOMETRY].shader)
        total = (uint64_t)call->count * call->instances;
    Take *coverage = take_for_coverage(draw, take);
    Rect area = coverage->state.raster.scissor = rect_intersection(pixel_area(pixel), take->state.raster.scissor);
    coverage->call.only = 0;
    if (!perform(draw, coverage))
        return false;
    for (uint64_t primitive = call->only; primitive < MIN(total, UINT32_MAX); primitive++) {
        if (outline_has(draw, primitive) &&
            rect_is_empty(rect_intersection(area, primitive_box(take, &draw->outline, primitive))))
            continue;
        take->call.only = coverage->call.only = (uint32_t)primitive + 1;
        if (perform(draw, coverage))
            return true;
    }
    return false;
}

static void put_corners(const Draw *draw, Record *record, uint64_t primitive)
{
    const Outline *outline = &draw->outline;
    record_open(record, "corners", '[');
    for (unsigned corner = 0; outline_has(draw, primitive) && corner < outline->corners; corner++) {
        const float *position = outline->positions[primitive * outline->corners + corner];
        float device[3], window[3];
        window_position(&draw->take->state.raster, position, device, window);
        if (position[3] > 0)
            put_floats(record, NULL, window, 3);
        else
            put_text(record, NULL, "behind the camera");
    }
    record_close(record, ']');
}

static const char *fate_of(const Draw *draw, const Take *take, const Entries *entries)
{
    const DrawState *state = &take->state;
    const BlendState *blend = &state->fragment.blend[0];
    Funnel funnel = measure_funnel(draw, take, state->raster.scissor);
    if (!funnel.fragments)
        return memcmp(&state->raster.scissor, &(Rect){0}, sizeof(Rect)) == 0 ? "scissor test" : "culled";
    if (!funnel.kept)
        return first_entry(entries, NOTE_DISCARD) ? "discarded" : "alpha test";
    if (!funnel.outcome.passed)
        return funnel.past_stencil ? "depth test" : "stencil test";
    return !blend->color_mask || !state->target.color[0].image ? "masked" : blend->blends ? "blended" : "written";
}

static const char *factor_text(Arena *arena, unsigned factor)
{
    static const char *const names[] = {"ZERO",       "SRC_COLOR",         "SRC_ALPHA",      "DST_COLOR",
                                        "DST_ALPHA",  "CONSTANT_COLOR",    "CONSTANT_ALPHA", "SRC1_COLOR",
                                        "SRC1_ALPHA", "SRC_ALPHA_SATURATE"};
    if (factor == FACTOR_ONE)
        return "GL_ONE";
    return arena_printf(arena, "GL_%s%s", factor & FACTOR_ONE_MINUS ? "ONE_MINUS_" : "",
                        names[factor & ~FACTOR_ONE_MINUS]);
}

static void put_rules(Record *record, const DrawState *state)
{
    static const char *const equations[] = {"source * %s + target * %s", "source * %s - target * %s",
                                            "-source * %s + target * %s", "min(source, target)", "max(source, target)"};
    const BlendState *blend = &state->fragment.blend[0];
    if (state->fragment.tests.depth_test && state->target.depth.image)
        put_text(record, "depth_function", compare_names[state->fragment.tests.depth_compare]);
    if (blend->blends)
        put_text(record, "blend",
                 arena_printf(record->arena, equations[blend->color.equation],
                              factor_text(record->arena, blend->color.source),
                              factor_text(record->arena, blend->color.target)));
}

static void put_contents(Explainer *explainer, Record *record, const char *key, const Target *target)
{
    record_open(record, key, '{');
    put_pixel(explainer, record, "color", target->color[0], explainer->inquiry->traced);
    put_pixel(explainer, record, "depth", target->depth, explainer->inquiry->traced);
    put_pixel(explainer, record, "stencil", target->stencil, explainer->inquiry->traced);
    record_close(record, '}');
}

static void replay_fragment(const Draw *draw, const Take *take)
{
    Explainer *explainer = draw->explainer;
    const int *pixel = explainer->inquiry->traced;
    Record record = record_begin(&explainer->arena, "fragment");
    put_draw_identity(&record, draw);
    put_integer(&record, "framebuffer", draw->facts->framebuffer);
    put_integer(&record, "primitive", take->call.only - 1);
    put_corners(draw, &record, take->call.only - 1);
    if (draw->linked->stages[STAGE_GEOMETRY].shader) {
        Entries emitting = journal_of_primitive(draw, take);
        record_open(&record, "geometry", '{');
        put_steps(&record, &emitting);
        record_close(&record, '}');
    }
    Entries entries = count_fragments(draw, take) ? journal_of_fragment(draw, take, pixel, false) : (Entries){0};
    put_steps(&record, &entries);
    put_text(&record, "fate", fate_of(draw, take, &entries));
    put_rules(&record, &take->state);
    put_contents(explainer, &record, "before", &take->state.target);
    perform(draw, take);
    put_contents(explainer, &record, "after", &take->state.target);
    emit(explainer, record_end(&record));
}

/* Primitives that are culled or scissored away are told of too. */
static void trace_pixel(Draw *draw)
{
    Explainer *explainer = draw->explainer;
    const int *pixel = explainer->inquiry->traced;
    const Target *target = &draw->take->state.target;
    if ((uint32_t)pixel[0] >= target->width || (uint32_t)pixel[1] >= target->height)
        return;
    Take *search = take_copy(draw, draw->take), *replay = take_copy(draw, draw->take);
    RasterState *raster = &replay->state.raster;
    search->state.raster.cull[FACE_FRONT] = search->state.raster.cull[FACE_BACK] = false;
    search->state.raster.scissor = pixel_area(pixel);
    raster->scissor =
        rect_is_empty(rect_intersection(raster->scissor, pixel_area(pixel))) ? (Rect){0} : pixel_area(pixel);
    replay->state.target = copy_target(explainer, &explainer->replay, target, pixel_area(pixel));
    for (unsigned count = 0; next_primitive_at(draw, search, pixel); count++) {
        if (count == MOST_FRAGMENTS) {
            emit_problem(explainer, TEXT(draw, "draw %d has more fragments at this pixel than the %d that are traced",
                                         draw->number, MOST_FRAGMENTS));
            return;
        }
        replay->call.only = search->call.only;
        replay_fragment(draw, replay);
    }
}

void trace_draw(Draw *draw)
{
    const Inquiry *inquiry = draw->explainer->inquiry;
    if (inquiry->draw != NO_DRAW && inquiry->draw != draw->number)
        return;
    if (!noted_program(draw))
        emit_problem(draw->explainer, TEXT(draw, "the shaders of draw %d leave no room for a trace", draw->number));
    (inquiry->trace == TRACE_VERTEX ? trace_vertex : trace_pixel)(draw);
}
