/* Evaluators: Bézier curves and patches that give vertices (GL 3.3 compatibility, 5.1). */
#include <stdlib.h>

#include "gl/legacy/vertex.h"

enum { MAP_COLOR, MAP_INDEX, MAP_NORMAL, MAP_COORD_1, MAP_COORD_4 = MAP_COORD_1 + 3, MAP_VERTEX_3, MAP_VERTEX_4 };

static const struct MapKind {
    uint8_t attribute, size;
    Vec4 initial;
} kinds[EVALUATOR_MAPS] = {
    {ATTRIBUTE_COLOR, 4, {1, 1, 1, 1}},     {ATTRIBUTE_COLOR_INDEX, 1, {1, 0, 0, 1}},
    {ATTRIBUTE_NORMAL, 3, {0, 0, 1, 1}},    {ATTRIBUTE_TEX_COORD, 1, {0, 0, 0, 1}},
    {ATTRIBUTE_TEX_COORD, 2, {0, 0, 0, 1}}, {ATTRIBUTE_TEX_COORD, 3, {0, 0, 0, 1}},
    {ATTRIBUTE_TEX_COORD, 4, {0, 0, 0, 1}}, {ATTRIBUTE_VERTEX, 3, {0, 0, 0, 1}},
    {ATTRIBUTE_VERTEX, 4, {0, 0, 0, 1}},
};

void evaluators_init(Context *ctx)
{
    for (unsigned dimensions = 1; dimensions <= 2; dimensions++) {
        map_grid_set(ctx, dimensions, 1, 0, 1, 1, 0, 1);
        for (unsigned kind = 0; kind < EVALUATOR_MAPS; kind++)
            ctx->legacy.maps[dimensions - 1][kind] = (EvaluatorMap){.order = {1, 1}, .domain = {{0, 1}, {0, 1}}};
    }
}

void evaluators_free(Context *ctx)
{
    for (unsigned i = 0; i < 2 * EVALUATOR_MAPS; i++)
        free(ctx->legacy.maps[i % 2][i / 2].points);
}

/* EVALUATOR_MAPS or more, if the target is not a map of that many dimensions. */
static unsigned kind_of(GLenum target, bool is_patch)
{
    return target - (is_patch ? GL_MAP2_COLOR_4 : GL_MAP1_COLOR_4);
}

static bool is_valid_axis(const MapAxis *axis, unsigned size)
{
    return (float)axis->low != (float)axis->high && axis->stride >= (GLint)size && axis->order >= 1 &&
           axis->order <= MAX_EVAL_ORDER;
}

int64_t map_value_count(GLenum target, const MapAxis *u, const MapAxis *v)
{
    unsigned kind = kind_of(target, v);
    if (kind >= EVALUATOR_MAPS || !is_valid_axis(u, kinds[kind].size) || (v && !is_valid_axis(v, kinds[kind].size)))
        return 0;
    return kinds[kind].size + (int64_t)(u->order - 1) * u->stride + (v ? (int64_t)(v->order - 1) * v->stride : 0);
}

void map_set(Context *ctx, GLenum target, const MapAxis *u, const MapAxis *v, GLenum type, const void *points)
{
    unsigned kind = kind_of(target, v);
    REQUIRE(ctx, kind < EVALUATOR_MAPS, GL_INVALID_ENUM, "%s is not a map of this call", enum_name(target));
    REQUIRE(ctx, map_value_count(target, u, v), GL_INVALID_VALUE, "a domain is empty, or a stride or order is wrong");
    REQUIRE(ctx, ctx->textures.active == 0, GL_INVALID_OPERATION, "the active texture unit must be 0");
    REQUIRE_POINTER(ctx, points);
    MapAxis across = v ? *v : (MapAxis){0, 1, 0, 1};
    Vec4 *copy = calloc((size_t)u->order * across.order, sizeof *copy);
    REQUIRE_MEMORY(ctx, copy);
    size_t size = type == GL_DOUBLE ? sizeof(double) : sizeof(float);
    for (size_t i = 0; i < (size_t)u->order; i++)
        for (size_t j = 0; j < (size_t)across.order; j++)
            copy[i * across.order + j] =
                vector_convert(ctx, MIN(kinds[kind].size, 4), type, AS_FLOAT,
                               (const char *)points + (i * u->stride + j * across.stride) * size);
    EvaluatorMap *map = &ctx->legacy.maps[v != NULL][kind];
    free(map->points);
    *map = (EvaluatorMap){{u->order, across.order}, {{u->low, u->high}, {across.low, across.high}}, copy};
}

static const Vec4 *points_of(const EvaluatorMap *map, unsigned kind)
{
    return map->points ? map->points : &kinds[kind].initial;
}

void map_get(Context *ctx, GLenum target, GLenum query, GLenum type, GLsizei room, void *values)
{
    bool is_patch = target >= GL_MAP2_COLOR_4;
    unsigned kind = kind_of(target, is_patch);
    REQUIRE(ctx, kind < EVALUATOR_MAPS, GL_INVALID_ENUM, "%s is not a map", enum_name(target));
    REQUIRE(ctx, query >= GL_COEFF && query <= GL_DOMAIN, GL_INVALID_ENUM, "%s is not part of a map", enum_name(query));
    const EvaluatorMap *map = &ctx->legacy.maps[is_patch][kind];
    unsigned groups = query == GL_COEFF ? map->order[0] * map->order[1] : 1;
    unsigned count = query == GL_COEFF ? kinds[kind].size : (query == GL_DOMAIN ? 2 : 1) * (1 + is_patch);
    size_t group_size = count * (type == GL_DOUBLE ? sizeof(double) : sizeof(float));
    REQUIRE(ctx, room >= (GLsizei)(groups * group_size), GL_INVALID_OPERATION, "the answer needs more than %d bytes",
            room);
    if (query == GL_ORDER)
        state_convert(STATE_INT, map->order, count, type, values);
    if (query == GL_DOMAIN)
        state_convert(STATE_FLOAT, map->domain, count, type, values);
    for (unsigned i = 0; query == GL_COEFF && values && i < groups; i++)
        state_convert(STATE_FLOAT, points_of(map, kind) + i, count, type, (char *)values + i * group_size);
}

void map_grid_set(Context *ctx, unsigned dimensions, GLint u_count, double u1, double u2, GLint v_count, double v1,
                  double v2)
{
    REQUIRE(ctx, u_count > 0 && v_count > 0, GL_INVALID_VALUE, "a grid needs at least one segment");
    ctx->legacy.evaluator.grids[dimensions - 1] = (EvaluatorGrid){{u_count, v_count}, {{u1, u2}, {v1, v2}}};
}

typedef struct CurvePoint {
    Vec4 value, slope;
} CurvePoint;

/* De Casteljau's construction, whose last segment is the tangent. */
static CurvePoint along_curve(const Vec4 *points, GLint order, const float domain[2], float parameter)
{
    float t = (parameter - domain[0]) / (domain[1] - domain[0]);
    Vec4 work[MAX_EVAL_ORDER], slope = {0};
    memcpy(work, points, order * sizeof *points);
    for (GLint left = order - 1; left > 0; left--) {
        slope = work[1] - work[0];
        for (GLint i = 0; i < left; i++)
            work[i] = work[i] * (1 - t) + work[i + 1] * t;
    }
    return (CurvePoint){work[0], slope * ((float)(order - 1) / (domain[1] - domain[0]))};
}

/* `normal` may be NULL. */
static Vec4 on_patch(const EvaluatorMap *map, unsigned kind, float u, float v, Vec4 *normal)
{
    Vec4 values[MAX_EVAL_ORDER], slopes[MAX_EVAL_ORDER];
    for (GLint i = 0; i < map->order[0]; i++) {
        CurvePoint point = along_curve(points_of(map, kind) + i * map->order[1], map->order[1], map->domain[1], v);
        values[i] = point.value;
        slopes[i] = point.slope;
    }
    CurvePoint point = along_curve(values, map->order[0], map->domain[0], u);
    if (normal) { /* the quotient rule, up to a positive factor */
        Vec4 across = along_curve(slopes, map->order[0], map->domain[0], u).value;
        *normal = vector_normalize(vector_cross(point.slope * point.value[3] - point.value * point.slope[3],
                                                across * point.value[3] - point.value * across[3]));
    }
    return point.value;
}

/* What is evaluated goes with this vertex alone, and leaves the current values as they were. */
static void evaluate(Context *ctx, bool is_patch, float u, float v)
{
    const EvaluatorModes *modes = &ctx->legacy.evaluator;
    Vec4 values[MAX_ATTRIBUTES] = {0};
    uint32_t evaluated = 0;
    for (unsigned kind = 0; kind < EVALUATOR_MAPS; kind++) {
        if (!modes->enabled[is_patch][kind])
            continue;
        bool makes_normal = is_patch && modes->auto_normal && kind >= MAP_VERTEX_3;
        values[kinds[kind].attribute] =
            on_patch(&ctx->legacy.maps[is_patch][kind], kind, u, v, makes_normal ? &values[ATTRIBUTE_NORMAL] : NULL);
        evaluated |= 1U << kinds[kind].attribute | (uint32_t)makes_normal << ATTRIBUTE_NORMAL;
    }
    if (!(evaluated & 1U << ATTRIBUTE_VERTEX))
        return;
    FOR_EACH_BIT (i, evaluated & ~1U) {
        Vec4 current = current_value(ctx, i);
        immediate_set(ctx, i, values[i], GL_FLOAT);
        values[i] = current;
    }
    FOR_EACH_BIT (i, evaluated)
        immediate_set(ctx, i, values[i], GL_FLOAT);
}

void evaluate_given(Context *ctx, unsigned dimensions, GLenum type, const void *coordinates)
{
    REQUIRE_POINTER(ctx, coordinates);
    Vec4 place = vector_convert(ctx, MIN(dimensions, 2), type, AS_FLOAT, coordinates);
    evaluate(ctx, dimensions == 2, place[0], place[1]);
}

static float on_grid(const EvaluatorGrid *grid, int axis, int64_t step)
{
    const float *domain = grid->domain[axis];
    GLint segments = grid->segments[axis];
    return step == segments ? domain[1] : domain[0] + (float)step * ((domain[1] - domain[0]) / (float)segments);
}

static void evaluate_point(Context *ctx, bool is_patch, int64_t i, int64_t j)
{
    const EvaluatorGrid *grid = &ctx->legacy.evaluator.grids[is_patch];
    evaluate(ctx, is_patch, on_grid(grid, 0, i), on_grid(grid, 1, j));
}

void gl_eval_point1(Context *ctx, GLint i)
{
    evaluate_point(ctx, false, i, 0);
}

void gl_eval_point2(Context *ctx, GLint i, GLint j)
{
    evaluate_point(ctx, true, i, j);
}

/* One block, through the grid's points from (i1, j1) to (i2, j2), along j first. */
static void evaluate_block(Context *ctx, bool is_patch, GLenum mode, int64_t i1, int64_t i2, int64_t j1, int64_t j2)
{
    immediate_begin(ctx, mode);
    if (!ctx->legacy.inside)
        return;
    for (int64_t i = i1; i <= i2; i++)
        for (int64_t j = j1; j <= j2; j++)
            evaluate_point(ctx, is_patch, i, j);
    immediate_end(ctx);
}

void gl_eval_mesh1(Context *ctx, GLenum mode, GLint i1, GLint i2)
{
    REQUIRE(ctx, mode == GL_POINT || mode == GL_LINE, GL_INVALID_ENUM, "%s is not a mode of a curve", enum_name(mode));
    evaluate_block(ctx, false, mode == GL_POINT ? GL_POINTS : GL_LINE_STRIP, i1, i2, 0, 0);
}

void gl_eval_mesh2(Context *ctx, GLenum mode, GLint i1, GLint i2, GLint j1, GLint j2)
{
    REQUIRE(ctx, mode >= GL_POINT && mode <= GL_FILL, GL_INVALID_ENUM, "%s is not a mode of a patch", enum_name(mode));
    GLenum primitive = mode == GL_FILL ? GL_QUAD_STRIP : mode == GL_LINE ? GL_LINE_STRIP : GL_POINTS;
    int64_t rows = mode == GL_FILL;
    for (int64_t j = j1; j + rows <= j2; j++)
        evaluate_block(ctx, true, primitive, i1, i2, j, j + rows);
    for (int64_t i = i1; mode == GL_LINE && i <= i2; i++)
        evaluate_block(ctx, true, primitive, i, i, j1, j2);
}

/* clang-format off */
#define MAP_SWITCHES(name)                                                                            \
    {GL_MAP1_##name, LEGACY_SWITCH(evaluator.enabled[0][GL_MAP1_##name - GL_MAP1_COLOR_4], 0, 0)},    \
    {GL_MAP2_##name, LEGACY_SWITCH(evaluator.enabled[1][GL_MAP2_##name - GL_MAP2_COLOR_4], 0, 0)}
/* clang-format on */

static const StateRow rows[] = {
    MAP_SWITCHES(COLOR_4),
    MAP_SWITCHES(INDEX),
    MAP_SWITCHES(NORMAL),
    MAP_SWITCHES(TEXTURE_COORD_1),
    MAP_SWITCHES(TEXTURE_COORD_2),
    MAP_SWITCHES(TEXTURE_COORD_3),
    MAP_SWITCHES(TEXTURE_COORD_4),
    MAP_SWITCHES(VERTEX_3),
    MAP_SWITCHES(VERTEX_4),
    {GL_AUTO_NORMAL, LEGACY_SWITCH(evaluator.auto_normal, 0, 0)},
    {GL_MAP1_GRID_SEGMENTS, LEGACY(STATE_INT, 1, evaluator.grids[0].segments)},
    {GL_MAP2_GRID_SEGMENTS, LEGACY(STATE_INT, 2, evaluator.grids[1].segments)},
    {GL_MAP1_GRID_DOMAIN, LEGACY(STATE_FLOAT, 2, evaluator.grids[0].domain)},
    {GL_MAP2_GRID_DOMAIN, LEGACY(STATE_FLOAT, 4, evaluator.grids[1].domain)},
    {GL_MAX_EVAL_ORDER, CONSTANT(API_COMPAT, MAX_EVAL_ORDER)},
};

STATE_TABLE(evaluator_state_table, rows);
