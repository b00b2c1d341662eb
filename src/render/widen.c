/* Points, lines and unfilled polygons, each as two triangles (OpenGL 3.3, sections 3.4 to 3.6). */
#include <math.h>
#include <stdlib.h>

#include "render/assembler.h"

enum { HALF_PIXEL = SUBPIXELS / 2 };

/* Four consecutive records, in order around the figure. */
typedef struct Figure {
    WindowVertex *corner[4];
    uint32_t first;
} Figure;

static bool new_figure(Assembler *a, Figure *figure)
{
    uint32_t stride = a->plan->layout.hot_stride;
    figure->first = pool_take(a, (size_t)4 * stride);
    for (uint32_t i = 0; i < 4; i++)
        figure->corner[i] = hot_vertex(a, figure->first + i * stride);
    return figure->first;
}

static void copy_vertex(const Assembler *a, WindowVertex *to, const WindowVertex *from)
{
    for (size_t i = 0; i < a->plan->layout.hot_stride / sizeof(FourWords); i++)
        ((FourWords *)to)[i] = ((const FourWords *)from)[i];
}

static void move_to(WindowVertex *vertex, int32_t x, int32_t y)
{
    vertex->x = CLAMP(x, -GUARD_BAND * SUBPIXELS, GUARD_BAND * SUBPIXELS);
    vertex->y = CLAMP(y, -GUARD_BAND * SUBPIXELS, GUARD_BAND * SUBPIXELS);
}

static void add_figure(Assembler *a, const Figure *figure, uint32_t info)
{
    Polygon quad;
    quad.first = figure->first;
    for (uint32_t i = 0; i < 2; i++)
        add_triangle(a, fan_triangle(a, &quad, i, info | INFO_NOT_POLYGON));
}

static float point_size(const Assembler *a, uint32_t number)
{
    const RasterState *raster = &a->plan->raster;
    float size =
        a->plan->point_size_word == NO_WORD ? raster->point_size : cold_vertex(a, number)[a->plan->point_size_word];
    size = size > raster->min_point_size ? MIN(size, raster->max_point_size) : raster->min_point_size;
    float least = a->plan->spreads_samples ? 0 : 1;
    return CLAMP(size, least, MAX_POINT_SIZE);
}

static void widen_point(Assembler *a, const WindowVertex *centre, float size, uint32_t info)
{
    const GeometryPlan *plan = a->plan;
    Figure figure;
    if (!new_figure(a, &figure))
        return;
    bool is_whole = plan->raster.point_style == POINT_WHOLE_PIXELS && !plan->rounds_points;
    float reach = 0.5f * (is_whole ? floorf(size + 0.5f) : size + (float)plan->rounds_points);
    /* On the line between two pixels, a point of whole pixels takes the upper or right one. */
    int32_t side = (int32_t)(2 * reach * SUBPIXELS + 0.5f), back = side / 2 - is_whole;
    for (int i = 0; i < 4; i++) {
        WindowVertex *corner = figure.corner[i];
        bool right = i == 1 || i == 2, top = i >= 2;
        copy_vertex(a, corner, centre);
        move_to(corner, centre->x - back + right * side, centre->y - back + top * side);
        if (plan->rounds_points)
            set_outline(plan, corner, right ? reach : -reach, top ? reach : -reach, reach, 0);
        float coordinate[4] = {right, top == plan->raster.point_origin_lower_left, 0, 1};
        if (plan->point_coordinate_word != NO_WORD)
            memcpy(&corner->words[plan->point_coordinate_word], coordinate, 2 * sizeof(float));
        for (unsigned k = 0; k < plan->sprite_count; k++)
            corner->words[plan->sprite_words[k].word] = coordinate[plan->sprite_words[k].component];
    }
    add_figure(a, &figure, info);
}

void add_point(Assembler *a, uint32_t number, uint32_t info)
{
    if (point_is_visible(a, number))
        widen_point(a, hot_vertex(a, hot_offset(a, number)), point_size(a, number), info);
}

/* The depth and words a fraction `t` of the way from one end to the other on screen, or a little beyond. */
static void slide(const Assembler *a, WindowVertex *out, const WindowVertex *const ends[2], int end, float t,
                  const WindowVertex *provoking)
{
    const GeometryPlan *plan = a->plan;
    const WindowVertex *from = ends[end], *to = ends[!end];
    copy_vertex(a, out, from);
    float inverse_w = from->inverse_w + t * (to->inverse_w - from->inverse_w);
    if (inverse_w < 0.5f * MIN(from->inverse_w, to->inverse_w))
        t = 0;
    if (t != 0) {
        out->z += t * (to->z - from->z);
        out->inverse_w = inverse_w;
    }
    float weights[] = {[INTERPOLATE_SMOOTH] = t * to->inverse_w / out->inverse_w, [INTERPOLATE_LINEAR] = t};
    for (unsigned i = 0; i < plan->word_count; i++) {
        if (plan->interpolation[i] == INTERPOLATE_FLAT)
            memcpy(&out->words[i], &provoking->words[i], sizeof(float));
        else if (t != 0)
            out->words[i] += weights[plan->interpolation[i]] * (to->words[i] - from->words[i]);
    }
}

typedef struct Line {
    int32_t end[2][2]; /* where the figure's ends are */
    float slide[2];    /* how far each has moved toward the other, as a fraction of the line */
    int32_t side[2];   /* from the line to the figure's side */
    float distance[2]; /* along the stipple */
    float reach[2];    /* of a rectangle, in pixels along and across from its middle */
} Line;

static int32_t nearest_centre(int32_t coordinate)
{
    return (coordinate + HALF_PIXEL) & -SUBPIXELS;
}

/* The diamond-exit rule. A line has one pixel in each column (or row) whose centre it passes, except that it has
 * the pixel whose diamond it starts in, and not the one whose diamond it ends in. Both come to the same: an end
 * inside a diamond moves back to where the line enters that column. Returns the number of columns. */
static int32_t shape_aliased(Line *line, float width)
{
    int32_t delta[2] = {line->end[1][0] - line->end[0][0], line->end[1][1] - line->end[0][1]};
    int major = abs(delta[1]) > abs(delta[0]), minor = !major, direction = delta[major] > 0 ? 1 : -1;
    int32_t columns[2];
    for (int i = 0; i < 2; i++) {
        int32_t *end = line->end[i], off[2] = {end[0] - nearest_centre(end[0]), end[1] - nearest_centre(end[1])};
        /* The rule breaks ties as if the line were a little to the left, and less than that down. */
        int32_t reach = abs(off[0]) + abs(off[1]);
        if (reach < HALF_PIXEL || (reach == HALF_PIXEL && off[0] > 0)) {
            int32_t step = -off[major] - direction * HALF_PIXEL;
            float t = (float)step / (float)delta[major];
            end[major] += step;
            end[minor] += (int32_t)lrintf(t * (float)delta[minor]);
            line->slide[i] = i ? -t : t;
        }
        end[major] += direction < 0; /* so that the fill rule keeps the start and drops the end */
        columns[i] = (end[major] + SUBPIXELS - 1) >> SUBPIXEL_BITS;
    }
    line->side[minor] = MAX((int32_t)(width + 0.5f), 1) * HALF_PIXEL;
    int32_t count = direction * (columns[1] - columns[0]);
    for (int i = 0; i < 2; i++) {
        float before_centre = (float)(columns[i] * SUBPIXELS - line->end[i][major]) / SUBPIXELS;
        line->distance[i] = (float)(i * count) + (float)direction * (0.5f - before_centre);
    }
    return count;
}

/* `margin` is the pixels to add on each side and at each end. */
static int32_t shape_rectangle(Line *line, float width, float margin)
{
    float delta[2] = {(float)(line->end[1][0] - line->end[0][0]), (float)(line->end[1][1] - line->end[0][1])};
    float length = sqrtf(delta[0] * delta[0] + delta[1] * delta[1]) / SUBPIXELS;
    line->reach[0] = 0.5f * length + margin;
    line->reach[1] = 0.5f * width + margin;
    line->slide[0] = line->slide[1] = -margin / length;
    line->distance[0] = -margin;
    line->distance[1] = length + margin;
    for (int axis = 0; axis < 2; axis++) {
        int32_t step = (int32_t)lrintf(delta[axis] * margin / length);
        line->end[0][axis] -= step;
        line->end[1][axis] += step;
        line->side[!axis] = (int32_t)lrintf((axis ? -delta[1] : delta[0]) * line->reach[1] / length);
    }
    return MAX((int32_t)(length + 0.5f), 1);
}

static void widen_line(Assembler *a, const WindowVertex *const ends[2], const WindowVertex *provoking, uint32_t info)
{
    const GeometryPlan *plan = a->plan;
    if (ends[0]->x == ends[1]->x && ends[0]->y == ends[1]->y)
        return;
    Line line = {.end = {{ends[0]->x, ends[0]->y}, {ends[1]->x, ends[1]->y}}};
    float width = MIN(plan->raster.line_width, MAX_LINE_WIDTH);
    int32_t length = plan->spreads_samples || plan->smooths_lines
                         ? shape_rectangle(&line, width, plan->smooths_lines ? 0.5f : 0)
                         : shape_aliased(&line, width);
    Figure figure;
    if (length <= 0 || !new_figure(a, &figure))
        return;
    for (int i = 0; i < 2; i++) {
        WindowVertex *one = figure.corner[i], *other = figure.corner[3 - i];
        slide(a, one, ends, i, line.slide[i], provoking);
        if (plan->stipple_word != NO_WORD)
            one->words[plan->stipple_word] = (float)a->stipple_count + line.distance[i];
        copy_vertex(a, other, one);
        move_to(one, line.end[i][0] - line.side[0], line.end[i][1] - line.side[1]);
        move_to(other, line.end[i][0] + line.side[0], line.end[i][1] + line.side[1]);
        for (int k = 0; k < 2 && plan->smooths_lines; k++)
            set_outline(plan, k ? other : one, i ? line.reach[0] : -line.reach[0], k ? line.reach[1] : -line.reach[1],
                        line.reach[0], line.reach[1]);
    }
    if (plan->stipple_word != NO_WORD)
        a->stipple_count = (a->stipple_count + (uint32_t)length) % (16U * plan->raster.line_stipple_factor);
    add_figure(a, &figure, info);
}

void add_line(Assembler *a, const uint32_t numbers[2], uint32_t info)
{
    uint32_t offsets[2];
    if (!clip_line(a, numbers, offsets))
        return;
    const WindowVertex *ends[2] = {hot_vertex(a, offsets[0]), hot_vertex(a, offsets[1])};
    widen_line(a, ends, ends[!a->plan->raster.first_vertex_provokes], info);
}

static WindowVertex *corner_of(const Assembler *a, const Polygon *polygon, uint32_t index)
{
    return hot_vertex(a, polygon->first + (index == polygon->count ? 0 : index) * a->plan->layout.hot_stride);
}

/* The polygon's normal in window space. Its z is twice the area. */
static void find_normal(const Assembler *a, const Polygon *polygon, double normal[3])
{
    for (uint32_t i = 0; i < polygon->count; i++) {
        const WindowVertex *p = corner_of(a, polygon, i), *q = corner_of(a, polygon, i + 1);
        normal[0] += ((double)p->y - q->y) * ((double)p->z + q->z);
        normal[1] += ((double)p->z - q->z) * ((double)p->x + q->x);
        normal[2] += ((double)p->x - q->x) * ((double)p->y + q->y);
    }
}

static void offset_depth(const Assembler *a, const Polygon *polygon, const double normal[3])
{
    const GeometryPlan *plan = a->plan;
    float farthest = 0;
    for (uint32_t i = 0; i < polygon->count; i++)
        farthest = MAX(farthest, corner_of(a, polygon, i)->z);
    float unit = plan->depth_unit != 0 ? plan->depth_unit : bits_float(float_bits(farthest) & 0x7f800000) * 0x1p-23f;
    double slope = normal[2] != 0 ? MAX(fabs(normal[0]), fabs(normal[1])) * SUBPIXELS / fabs(normal[2]) : 0;
    for (uint32_t i = 0; i < polygon->count; i++)
        corner_of(a, polygon, i)->z += (float)slope * plan->raster.offset_factor + unit * plan->raster.offset_units;
}

void add_unfilled_triangle(Assembler *a, const Triangle *triangle)
{
    const RasterState *raster = &a->plan->raster;
    Polygon polygon = clip_triangle(a, triangle);
    double normal[3] = {0};
    find_normal(a, &polygon, normal);
    Face face = (normal[2] < 0) != raster->front_is_clockwise ? FACE_BACK : FACE_FRONT;
    PolygonMode mode = raster->polygon_mode[face];
    if (raster->cull[face])
        return;
    if (mode != POLYGON_FILL && raster->offset[mode])
        offset_depth(a, &polygon, normal);
    uint32_t id = triangle->info & INFO_PRIMITIVE_ID, info = id | (uint32_t)face << INFO_BACK_SHIFT;
    /* The provoking vertex was put first; edges go in the order in which they were given. */
    for (uint32_t n = 0, i = !raster->first_vertex_provokes; n < polygon.count; n++, i = (i + 1) % polygon.count) {
        const WindowVertex *ends[2] = {corner_of(a, &polygon, i), corner_of(a, &polygon, i + 1)};
        bool shows = !(polygon.hidden_edges >> i & 1);
        if (mode == POLYGON_FILL && n + 2 < polygon.count)
            add_triangle(a, fan_triangle(a, &polygon, n, id));
        else if (mode == POLYGON_LINE && shows)
            widen_line(a, ends, ends[0], info);
        else if (mode == POLYGON_POINT && shows && polygon.original[i] >= 0)
            widen_point(a, ends[0], point_size(a, (uint32_t)polygon.original[i]), info);
    }
}
