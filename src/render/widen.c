/* Points, lines and unfilled polygons, as triangles (OpenGL 3.3, sections 3.4 to 3.6). */
#include <math.h>
#include <stdlib.h>

#include "render/assembler.h"

enum { HALF_PIXEL = SUBPIXELS / 2 };

/* Three or four new records, in order around the figure. */
typedef struct Figure {
    uint32_t count, vertex[4];
} Figure;

ALWAYS_INLINE bool new_figure(Assembler *a, Figure *figure, uint32_t count)
{
    uint32_t stride = a->plan->layout.hot_stride, first = pool_take(a, (size_t)count * stride);
    *figure = (Figure){count, {first, first + stride, first + 2 * stride, first + 3 * stride}};
    return first;
}

ALWAYS_INLINE void add_figure(Assembler *a, const Figure *figure, uint32_t info)
{
    for (uint32_t i = 0; i + 2 < figure->count; i++)
        add_triangle(a, fan_triangle(figure->vertex, i, info | INFO_NOT_POLYGON));
}

ALWAYS_INLINE void move_to(WindowVertex *vertex, int32_t x, int32_t y)
{
    vertex->x = CLAMP(x, -GUARD_BAND * SUBPIXELS, GUARD_BAND * SUBPIXELS);
    vertex->y = CLAMP(y, -GUARD_BAND * SUBPIXELS, GUARD_BAND * SUBPIXELS);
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

/* `across` and `up` go from 0 to 1 over the point. */
static void set_sprite_words(const GeometryPlan *plan, WindowVertex *corner, float across, float up)
{
    float coordinate[4] = {across, plan->raster.point_origin_lower_left ? up : 1 - up, 0, 1};
    for (unsigned i = 0; i < 2 && plan->point_coordinate_word != NO_WORD; i++)
        corner->words[plan->point_coordinate_word + i] = coordinate[i];
    for (unsigned i = 0; i < plan->sprite_count; i++)
        corner->words[plan->sprite_words[i].word] = coordinate[plan->sprite_words[i].component];
}

typedef struct Square {
    int32_t left, bottom, side;
} Square;

/* A point of one pixel is just a small triangle around that pixel's centre. */
ALWAYS_INLINE void add_square(Assembler *a, const WindowVertex *centre, Square square, uint32_t corners, uint32_t info)
{
    const GeometryPlan *plan = a->plan;
    Figure figure;
    if (!new_figure(a, &figure, corners))
        return;
    Square drawn = square;
    if (corners == 3)
        drawn = (Square){((square.left + SUBPIXELS - 1) & -SUBPIXELS) - SUBPIXELS / 4,
                         ((square.bottom + SUBPIXELS - 1) & -SUBPIXELS) - SUBPIXELS / 4, SUBPIXELS};
    uint8_t *records = a->pool + figure.vertex[0];
    size_t stride = plan->layout.hot_stride;
    for (size_t row = 0; row < stride; row += sizeof(FourWords))
        for (uint32_t i = 0; i < corners; i++)
            *(FourWords *)(records + i * stride + row) = *(const FourWords *)((const uint8_t *)centre + row);
    bool has_words = plan->point_coordinate_word != NO_WORD || plan->sprite_count || plan->rounds_points;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < corners; i++) {
        WindowVertex *corner = (WindowVertex *)(records + i * stride);
        move_to(corner, drawn.left + (i == 1 || (i == 2 && corners == 4)) * drawn.side,
                drawn.bottom + (i >= 2) * drawn.side);
        if (!has_words)
            continue;
        float across = (float)(corner->x - square.left), up = (float)(corner->y - square.bottom);
        float side = (float)square.side, reach = 0.5f * side / SUBPIXELS;
        set_sprite_words(plan, corner, across / side, up / side);
        if (plan->rounds_points)
            set_outline(plan, corner, across / SUBPIXELS - reach, up / SUBPIXELS - reach, reach, 0);
    }
    add_figure(a, &figure, info);
}

static void widen_point(Assembler *a, const WindowVertex *centre, float size, uint32_t info)
{
    const GeometryPlan *plan = a->plan;
    bool is_whole = plan->raster.point_style == POINT_WHOLE_PIXELS && !plan->rounds_points;
    int32_t side = is_whole ? (int32_t)(size + 0.5f) * SUBPIXELS
                            : (int32_t)(size * SUBPIXELS + 0.5f) + plan->rounds_points * SUBPIXELS;
    /* On the line between two pixels, a point of whole pixels takes the upper or right one. */
    Square square = {centre->x - side / 2 + is_whole, centre->y - side / 2 + is_whole, side};
    if (side == SUBPIXELS && !plan->spreads_samples)
        add_square(a, centre, square, 3, info);
    else
        add_square(a, centre, square, 4, info);
}

void add_point(Assembler *a, uint32_t number, uint32_t info)
{
    if (point_is_visible(a, number))
        widen_point(a, hot_vertex(a, hot_offset(a, number)), point_size(a, number), info);
}

/* Gives two corners the depth and words a fraction `t` of the way from one end to the other on screen, or a little
 * beyond. */
ALWAYS_INLINE void slide(const GeometryPlan *plan, WindowVertex *const corners[2], const WindowVertex *from,
                         const WindowVertex *to, float t, const WindowVertex *provoking)
{
    float inverse_w = from->inverse_w + t * (to->inverse_w - from->inverse_w);
    if (UNLIKELY(inverse_w < 0.5f * MIN(from->inverse_w, to->inverse_w))) {
        inverse_w = from->inverse_w;
        t = 0;
    }
    float smooth = t * to->inverse_w / inverse_w;
    corners[0]->z = corners[1]->z = from->z + t * (to->z - from->z);
    corners[0]->inverse_w = corners[1]->inverse_w = inverse_w;
    for (unsigned i = 0, count = plan->word_count; i < count; i += 4) {
        FourWords modes = __builtin_convertvector(*(const FourBytes *)&plan->interpolation[i], FourWords);
        FourWords is_linear = (FourWords)(modes == INTERPOLATE_LINEAR),
                  is_flat = (FourWords)(modes == INTERPOLATE_FLAT);
        FourFloats weights = (FourFloats)((is_linear & float_bits(t)) | (~is_linear & float_bits(smooth)));
        FourFloats start = *(const FourFloats *)&from->words[i];
        FourWords row = (FourWords)(start + weights * (*(const FourFloats *)&to->words[i] - start));
        row = (is_flat & *(const FourWords *)&provoking->words[i]) | (~is_flat & row);
        *(FourWords *)&corners[0]->words[i] = *(FourWords *)&corners[1]->words[i] = row;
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
ALWAYS_INLINE int32_t shape_aliased(Line *line, float width, int major)
{
    int32_t delta[2] = {line->end[1][0] - line->end[0][0], line->end[1][1] - line->end[0][1]}, columns[2];
    int minor = !major, direction = delta[major] > 0 ? 1 : -1;
    float inverse = 1 / (float)delta[major];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        int32_t *end = line->end[i], off[2] = {end[0] - nearest_centre(end[0]), end[1] - nearest_centre(end[1])};
        /* The rule breaks ties as if the line were a little to the left, and less than that down. */
        int32_t inside = abs(off[0]) + abs(off[1]) < HALF_PIXEL + (off[0] > 0);
        int32_t step = -inside & (-off[major] - direction * HALF_PIXEL);
        float t = (float)step * inverse;
        line->slide[i] = i ? -t : t;
        end[minor] += (int32_t)lrintf(t * (float)delta[minor]);
        end[major] += step + (direction < 0); /* so that the fill rule keeps the start and drops the end */
        columns[i] = (end[major] + SUBPIXELS - 1) >> SUBPIXEL_BITS;
    }
    line->side[minor] = MAX((int32_t)(width + 0.5f), 1) * HALF_PIXEL;
    int32_t count = direction * (columns[1] - columns[0]);
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        float before_centre = (float)(columns[i] * SUBPIXELS - line->end[i][major]) / SUBPIXELS;
        line->distance[i] = (float)(i * count) + (float)direction * (0.5f - before_centre);
    }
    return count;
}

/* `margin` is the pixels to add on each side and at each end. */
ALWAYS_INLINE int32_t shape_rectangle(Line *line, float width, float margin)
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
    int32_t across = abs(ends[1]->x - ends[0]->x), up = abs(ends[1]->y - ends[0]->y);
    if (!across && !up)
        return;
    Line line = {.end = {{ends[0]->x, ends[0]->y}, {ends[1]->x, ends[1]->y}}};
    float width = MIN(plan->raster.line_width, MAX_LINE_WIDTH);
    int32_t length = plan->spreads_samples ? shape_rectangle(&line, width, 0)
                     : plan->smooths_lines ? shape_rectangle(&line, width, 0.5f)
                     : up > across         ? shape_aliased(&line, width, 1)
                                           : shape_aliased(&line, width, 0);
    Figure figure;
    if (length <= 0 || !new_figure(a, &figure, 4))
        return;
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        WindowVertex *const corners[2] = {hot_vertex(a, figure.vertex[i]), hot_vertex(a, figure.vertex[3 - i])};
        slide(plan, corners, ends[i], ends[!i], line.slide[i], provoking);
#pragma GCC unroll 2
        for (int k = 0; k < 2; k++) {
            int32_t sign = 2 * k - 1;
            move_to(corners[k], line.end[i][0] + sign * line.side[0], line.end[i][1] + sign * line.side[1]);
            if (plan->stipple_word != NO_WORD)
                corners[k]->words[plan->stipple_word] = (float)a->stipple_count + line.distance[i];
            if (plan->smooths_lines)
                set_outline(plan, corners[k], i ? line.reach[0] : -line.reach[0], (float)sign * line.reach[1],
                            line.reach[0], line.reach[1]);
        }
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
    return hot_vertex(a, polygon->vertex[index == polygon->count ? 0 : index]);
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

/* Lines change nothing in their ends, so they need no copies of those that are not clipped. */
static void find_corners(Assembler *a, const Triangle *triangle, Polygon *polygon)
{
    bool serves = a->plan->has_only_plain_edges;
    for (int i = 0; i < 3; i++) {
        polygon->vertex[i] = polygon->original[i] = triangle->vertex[i];
        serves &= hot_vertex(a, triangle->vertex[i])->x != MUST_CLIP;
    }
    polygon->count = 3;
    polygon->hidden_edges = triangle->info >> INFO_HIDDEN_EDGES_SHIFT;
    if (!serves)
        clip_triangle(a, triangle, polygon);
}

void add_unfilled_triangle(Assembler *a, const Triangle *triangle, uint32_t first_corner)
{
    const RasterState *raster = &a->plan->raster;
    Polygon polygon;
    find_corners(a, triangle, &polygon);
    double normal[3] = {0};
    find_normal(a, &polygon, normal);
    Face face = (normal[2] < 0) != raster->front_is_clockwise ? FACE_BACK : FACE_FRONT;
    PolygonMode mode = raster->polygon_mode[face];
    if (raster->cull[face])
        return;
    if (mode != POLYGON_FILL && raster->offset[mode])
        offset_depth(a, &polygon, normal);
    uint32_t id = triangle->info & INFO_PRIMITIVE_ID, info = id | (uint32_t)face << INFO_BACK_SHIFT;
    for (uint32_t n = 0; n < polygon.count; n++) {
        uint32_t i = n + first_corner == polygon.count ? 0 : n + first_corner;
        const WindowVertex *ends[2] = {corner_of(a, &polygon, i), corner_of(a, &polygon, i + 1)};
        bool shows = !(polygon.hidden_edges >> i & 1);
        if (mode == POLYGON_FILL && n + 2 < polygon.count)
            add_triangle(a, fan_triangle(polygon.vertex, n, id));
        else if (mode == POLYGON_LINE && shows)
            widen_line(a, ends, corner_of(a, &polygon, 0), info);
        else if (mode == POLYGON_POINT && shows && polygon.original[i])
            widen_point(a, ends[0], point_size(a, vertex_number(a, polygon.original[i])), info);
    }
}
