/* Why a draw made no fragments: the first step of its funnel that reached zero. And meshes that are inside out. */
#include <math.h>

#include "explain/explainer.h"

static uint64_t corner_count(const Outline *outline)
{
    return outline->count * outline->corners;
}

typedef struct Span {
    float low, high;
} Span;

static Span span_of(const Outline *outline, unsigned axis)
{
    Span span = {INFINITY, -INFINITY};
    for (uint64_t i = 0; i < corner_count(outline); i++)
        span = (Span){MIN(span.low, outline->positions[i][axis]), MAX(span.high, outline->positions[i][axis])};
    return span;
}

static bool is_constant(const Outline *outline, unsigned axis)
{
    Span span = span_of(outline, axis);
    return span.low == span.high;
}

static bool check_viewport(Draw *draw)
{
    const DrawState *state = &draw->take->state;
    const RasterState *raster = &state->raster;
    Rect view = {(int32_t)raster->viewport_x, (int32_t)raster->viewport_y,
                 (int32_t)(raster->viewport_x + raster->viewport_width),
                 (int32_t)(raster->viewport_y + raster->viewport_height)};
    Rect visible = rect_intersection(view, target_area(&state->target));
    if (!rect_is_empty(rect_intersection(visible, raster->scissor)))
        return false;
    bool is_viewport = rect_is_empty(visible);
    Rect box = is_viewport ? view : raster->scissor;
    report(draw,
           (Finding){FINDING_EMPTY_VIEWPORT, IF_BLANK,
                     TEXT(draw, "the %s is %dx%d at (%d, %d), so it leaves no pixel of the %ux%u framebuffer",
                          is_viewport ? "viewport" : "scissor box", MAX(box.x1 - box.x0, 0), MAX(box.y1 - box.y0, 0),
                          box.x0, box.y0, state->target.width, state->target.height),
                     .fix = is_viewport ? TEXT(draw,
                                               "Call glViewport(0, 0, %u, %u). A context that was first made "
                                               "current with no surface starts with an empty viewport.",
                                               state->target.width, state->target.height)
                                        : "Give glScissor a box inside the viewport, or disable GL_SCISSOR_TEST."});
    return true;
}

static bool check_disabled_input(Draw *draw)
{
    const Outline *outline = &draw->outline;
    if (outline->corners < 2 || !is_constant(outline, 0) || !is_constant(outline, 1) || !is_constant(outline, 2))
        return false;
    Outline plain = sample_outline(draw, draw->take);
    uint32_t read = attributes_read(draw->linked->stages[STAGE_VERTEX].shader);
    for (unsigned location = 0; location < MAX_ATTRIBUTES; location++) {
        if (!(read >> location & 1) || draw->take->state.attributes[location].format.bytes)
            continue;
        Take *take = take_copy(draw, draw->take);
        float constant[4];
        memcpy(constant, take->state.attributes[location].constant, sizeof constant);
        memcpy(take->state.attributes[location].constant, (float[]){2, 3, 5, 1}, sizeof constant);
        Outline moved = sample_outline(draw, take);
        if (outlines_agree(&plain, &moved))
            continue;
        report(draw,
               (Finding){FINDING_ATTRIBUTE_DISABLED, ALWAYS,
                         TEXT(draw,
                              "no array feeds `%s` at location %u, so it is (%g, %g, %g, %g) at every vertex, and "
                              "every primitive is a point",
                              attribute_name(draw, location), location, constant[0], constant[1], constant[2],
                              constant[3]),
                         .fix = TEXT(draw,
                                     "With this vertex array bound, and a buffer that has data, call "
                                     "glVertexAttribPointer(%u, ...) and glEnableVertexAttribArray(%u).",
                                     location, location)});
        return true;
    }
    return false;
}

static const Matrix *matrix_not_finite(const Draw *draw)
{
    for (unsigned i = 0; i < 16 * draw->matrix_count; i++)
        if (!isfinite(draw->matrices[i / 16].values[i % 16]))
            return &draw->matrices[i / 16];
    return NULL;
}

static const Entry *origin_of_infinity(const Entries *entries)
{
    for (const Entry *entry = entries->list.items; entry < entries->list.items + entries->list.count; entry++) {
        const GlslNote *note = entry->note;
        if (note->kind == NOTE_NOT_FINITE)
            return entry;
        for (uint32_t i = 0; note->kind == NOTE_INPUT && note->types->scalar == GLSL_FLOAT && i < note->word_count; i++)
            if (!isfinite(bits_float(entry->words[i])))
                return entry;
    }
    return NULL;
}

static void explain_not_finite(Draw *draw)
{
    Arena *arena = &draw->explainer->arena;
    Finding finding = {
        FINDING_NAN_POSITION, ALWAYS,
        TEXT(draw, "no primitive (of %llu) has a finite position", (unsigned long long)draw->outline.count),
        .fix = "Guard against dividing by 0, normalizing a zero vector, and roots or logarithms of "
               "negative numbers."};
    const Matrix *matrix = matrix_not_finite(draw);
    const Entry *origin = NULL;
    for (uint32_t i = 0; !matrix && !origin && i < 3; i++) {
        Entries entries = journal_of_vertex(draw, draw->take, draw->first_vertex + i, 0, false);
        origin = origin_of_infinity(&entries);
    }
    if (matrix) {
        finding.message =
            TEXT(draw, "%s, because the matrix `%s` holds NaN or infinity", finding.message, matrix->name);
        finding.fix = "Check what made it. A look-at matrix fails if the camera looks along its up vector or stands "
                      "on its target; a projection, if its aspect is 0 or near equals far.";
    } else if (origin && origin->note->kind == NOTE_INPUT) {
        finding.message =
            TEXT(draw, "%s: the input `%s` is %s", finding.message, origin->note->name, value_text(arena, origin, 0));
        finding.fix = "Check the data in the vertex buffer, and its type, stride and offset.";
    } else if (origin) {
        finding.message = TEXT(draw, "%s: %s", finding.message, operation_text(arena, origin));
        finding.place = origin->note;
        finding.condition = IF_BLANK; /* shaders hide things this way */
    }
    report(draw, finding);
}

/* The last line that wrote one of these components of gl_Position, or NULL. */
static const GlslNote *last_write(const Draw *draw, const char *components)
{
    static const char position[] = "gl_Position";
    Entries entries = journal_of_vertex(draw, draw->take, draw->first_vertex, 0, false);
    for (uint32_t i = entries.list.count; i-- && !draw->linked->stages[STAGE_GEOMETRY].shader;) {
        const GlslNote *note = entries.list.items[i].note;
        if (note->kind != NOTE_ASSIGNMENT || strncmp(note->name, position, strlen(position)) != 0)
            continue;
        const char *part = note->name + strlen(position);
        if (*part != '.' || strpbrk(part, components))
            return note;
    }
    return NULL;
}

static void explain_frustum(Draw *draw)
{
    const Outline *outline = &draw->outline;
    const char *message = TEXT(draw, "every primitive (of %llu) lies beyond one side of the view or another",
                               (unsigned long long)outline->count);
    const char *fix = "The model surrounds the view without entering it. Move the camera back, or scale the model.";
    for (unsigned plane = 0; plane < CLIP_PLANES; plane++) {
        const float *nearest = outline->positions[0];
        const RasterState *raster = &draw->take->state.raster;
        for (uint64_t i = 0; i < corner_count(outline); i++)
            if (plane_distance(raster, outline->positions[i], plane) > plane_distance(raster, nearest, plane))
                nearest = outline->positions[i];
        if (plane_distance(raster, nearest, plane) >= 0)
            continue;
        char axis = "xyz"[plane / 2];
        message =
            TEXT(draw,
                 "every vertex is beyond the %s plane. The closest has %c = %g and w = %g, so %c/w is %g, "
                 "and only -1 to 1 is seen",
                 clip_plane_names[plane], axis, nearest[plane / 2], nearest[3], axis, nearest[plane / 2] / nearest[3]);
        fix = plane < 4    ? "Aim the camera at the model, or move or scale the model into view. Without a projection, "
                             "coordinates must lie between -1 and 1, not in pixels."
              : plane == 4 ? "Move the camera back, or the near plane closer."
                           : "Move the far plane further out, or the model closer.";
    }
    report(draw, (Finding){FINDING_OUTSIDE_FRUSTUM, IF_BLANK, message, .fix = fix});
}

static void explain_outside(Draw *draw)
{
    Span w = span_of(&draw->outline, 3);
    unsigned long long count = corner_count(&draw->outline);
    if (w.low == 0 && w.high == 0)
        report(draw,
               (Finding){FINDING_ZERO_W, IF_BLANK,
                         TEXT(draw, "w is 0 at all %llu vertices, so none has a place on the screen", count),
                         "A position needs w = 1: write vec4(position, 1.0). Under a perspective projection, w is "
                         "the distance in front of the camera, so move the camera back from the model.",
                         .place = last_write(draw, "w")});
    else if (w.high <= 0)
        report(
            draw,
            (Finding){FINDING_BEHIND_CAMERA, IF_BLANK,
                      TEXT(draw, "all %llu vertices are behind the camera: w runs from %g to %g, and must be positive",
                           count, w.low, w.high),
                      .fix = "The camera looks down its negative z axis. Give the model a negative z in view "
                             "space, or turn the camera toward it."});
    else
        explain_frustum(draw);
}

static void explain_no_area(Draw *draw)
{
    const Outline *outline = &draw->outline;
    Finding finding = {FINDING_ZERO_AREA, IF_BLANK,
                       TEXT(draw, "no triangle in view (of %llu) has any area", (unsigned long long)outline->inside),
                       .fix = "Their corners coincide or lie on one line. Check the vertex data and indices, any scale "
                              "of 0, and that a flat model is not seen edge on."};
    const char *fixed = "", *values = "";
    for (unsigned axis = 0; axis < 2; axis++) {
        if (is_constant(outline, axis)) {
            char name = "xy"[axis];
            values = TEXT(draw, "%s%s%c is %g", values, *fixed ? " and " : "", name, outline->positions[0][axis] + 0.0);
            fixed = TEXT(draw, "%s%c", fixed, name);
        }
    }
    if (*fixed) {
        finding.message = TEXT(draw, "%s: %s at every vertex", finding.message, values);
        finding.place = last_write(draw, fixed);
    }
    if (finding.place && strchr(finding.place->name, '.'))
        finding.fix = "Assigning a coordinate puts every vertex in the same place. To move the model, add to it: +=.";
    report(draw, finding);
}

static const char *front_face_text(bool clockwise)
{
    return clockwise ? "GL_CW" : "GL_CCW";
}

static const char *winding_fix(const Draw *draw)
{
    Take *take = take_copy(draw, draw->take);
    bool *clockwise = &take->state.raster.front_is_clockwise;
    *clockwise = !*clockwise;
    return TEXT(draw, "Reverse the order of each triangle's corners, or call glFrontFace(%s).%s",
                front_face_text(*clockwise), draw->funnel.fragments ? "" : trial_text(draw, take));
}

static void explain_culling(Draw *draw)
{
    const RasterState *raster = &draw->take->state.raster;
    bool clockwise = raster->front_is_clockwise == raster->cull[FACE_FRONT];
    if (raster->cull[FACE_FRONT] && raster->cull[FACE_BACK])
        report(draw, (Finding){FINDING_ALL_CULLED, IF_BLANK, "glCullFace(GL_FRONT_AND_BACK) removes every triangle",
                               .fix = "Cull only GL_BACK."});
    else
        report(
            draw,
            (Finding){FINDING_ALL_CULLED, IF_BLANK,
                      TEXT(draw,
                           "culling removed every triangle in view (%llu): they wind %s on the screen, the front "
                           "face is %s, and %s faces are culled",
                           (unsigned long long)draw->outline.with_area, clockwise ? "clockwise" : "counter-clockwise",
                           front_face_text(raster->front_is_clockwise), raster->cull[FACE_BACK] ? "back" : "front"),
                      .fix = winding_fix(draw)});
}

/* For a closed mesh that is seen from outside: positive if its front faces are the near ones, and negative if they
 * are the far ones. Otherwise 0. The areas of a closed surface cancel along every axis, and leave a volume. */
static double outwardness(const Draw *draw)
{
    const Outline *outline = &draw->outline;
    const DrawState *state = &draw->take->state;
    bool is_flat = is_constant(outline, 3);
    double sum[3] = {0}, size[3] = {0}, volume = 0, nearness[2] = {INFINITY, -INFINITY};
    for (uint64_t i = 0; i < corner_count(outline); i += 3) {
        double p[3][3]; /* device x and y, and something that grows toward the eye */
        for (int k = 0; k < 3; k++) {
            const float *clip = outline->positions[i + k];
            if (!(clip[3] > 0 && plane_distance(&state->raster, clip, 4) >= 0))
                return 0;
            memcpy(p[k], (double[]){clip[0] / clip[3], clip[1] / clip[3], is_flat ? -clip[2] : 1 / clip[3]},
                   sizeof p[k]);
            nearness[0] = MIN(nearness[0], p[k][2]);
            nearness[1] = MAX(nearness[1], p[k][2]);
        }
        for (int axis = 0; axis < 3; axis++) {
            int u = (axis + 1) % 3, v = (axis + 2) % 3;
            double area = (p[1][u] - p[0][u]) * (p[2][v] - p[0][v]) - (p[1][v] - p[0][v]) * (p[2][u] - p[0][u]);
            sum[axis] += area;
            size[axis] += fabs(area);
            volume += axis == 2 ? area * (p[0][2] + p[1][2] + p[2][2]) / 3 : 0;
        }
    }
    for (int axis = 0; axis < 3; axis++)
        if (!(fabs(sum[axis]) <= 1e-4 * size[axis]))
            return 0;
    if (!(fabs(volume) > 0.02 * size[2] * (nearness[1] - nearness[0])))
        return 0;
    bool is_reversed = is_flat && depth_is_reversed(state);
    return state->raster.front_is_clockwise != is_reversed ? -volume : volume;
}

/* Outlines, shadows and glass draw far sides on purpose: they cull front faces, blend, or draw the near side too. */
static void check_inside_out(Draw *draw)
{
    const DrawState *state = &draw->take->state;
    const Outline *outline = &draw->outline;
    Frame *frame = &draw->explainer->frame;
    double outward = outline->corners == 3 && outline->count >= 4 ? outwardness(draw) : 0;
    bool shows_near_side = !state->raster.cull[outward > 0 ? FACE_FRONT : FACE_BACK];
    if (outward != 0 && shows_near_side)
        LIST_PUSH(&frame->arena, frame->meshes_seen_outside, outline->count);
    if (outward >= 0 || shows_near_side || state->fragment.blend[0].blends || !draw->funnel.outcome.changed)
        return;
    report(draw,
           (Finding){FINDING_INSIDE_OUT, UNLESS_SEEN_OUTSIDE,
                     TEXT(draw,
                          "the mesh is closed, and culling removed its near side: the %llu of its %llu triangles that "
                          "were drawn are the far ones. It is wound %s, and the front face is %s",
                          (unsigned long long)outline->unculled, (unsigned long long)outline->count,
                          state->raster.front_is_clockwise ? "counter-clockwise" : "clockwise",
                          front_face_text(state->raster.front_is_clockwise)),
                     winding_fix(draw), .subject = outline->count});
}

void check_geometry(Draw *draw)
{
    const Outline *outline = &draw->outline;
    if (draw->has_cause || !outline->count || outline->count < outline->total)
        return;
    if (draw->funnel.fragments)
        check_inside_out(draw);
    else if (check_viewport(draw) || check_disabled_input(draw))
        draw->has_cause = true;
    else if (!outline->finite)
        explain_not_finite(draw);
    else if (!outline->inside)
        explain_outside(draw);
    else if (!outline->with_area)
        explain_no_area(draw);
    else if (!outline->unculled)
        explain_culling(draw);
}
