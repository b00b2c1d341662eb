/* The built-in shapes. Each is one or more sheets: a grid over the unit square, bent into place by a function.
 * Front faces wind anticlockwise. */
#include "model.h"

typedef struct Vertex {
    vec3 position, normal;
} Vertex;

typedef Vertex Surface(int sheet, float u, float v);

static Vertex on_plane(int sheet, float u, float v)
{
    (void)sheet;
    return (Vertex){{u - 0.5F, v - 0.5F, 0}, {0, 0, 1}};
}

static Vertex on_quad(int sheet, float u, float v)
{
    return on_plane(sheet, 2 * u - 0.5F, 2 * v - 0.5F);
}

/* The half of the square where u + v <= 1, with its corners on the unit circle. */
static Vertex on_triangle(int sheet, float u, float v)
{
    (void)sheet;
    return (Vertex){{0.8660254F * (2 * u + v - 1), 1.5F * v - 0.5F, 0}, {0, 0, 1}};
}

static Vertex on_cube(int sheet, float u, float v)
{
    static const vec3 rights[] = {{1, 0, 0}, {0, 0, -1}, {-1, 0, 0}, {0, 0, 1}, {1, 0, 0}, {1, 0, 0}};
    static const vec3 ups[] = {{0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};
    Vertex vertex;
    vec3_cross(vertex.normal, rights[sheet], ups[sheet]);
    for (int i = 0; i < 3; i++)
        vertex.position[i] = (u - 0.5F) * rights[sheet][i] + (v - 0.5F) * ups[sheet][i] + 0.5F * vertex.normal[i];
    return vertex;
}

/* The seam and the poles are exact, so that the sphere is watertight. */
static Vertex on_sphere(int sheet, float u, float v)
{
    (void)sheet;
    float around = radians(360 * (u < 1 ? u : 0)), down = radians(180 * v), ring = v < 1 ? sinf(down) : 0;
    float x = -ring * sinf(around), y = -cosf(down), z = -ring * cosf(around);
    return (Vertex){{x, y, z}, {x, y, z}};
}

typedef struct Shape {
    const char *name;
    Surface *surface;
    int sheets, subdivisions;
} Shape;

static const Shape shapes[] = {
    {"triangle", on_triangle, 1, 1}, {"quad", on_quad, 1, 1},      {"plane", on_plane, 1, 64},
    {"cube", on_cube, 6, 1},         {"sphere", on_sphere, 1, 64},
};

static void add_vertex(Mesh *mesh, const Shape *shape, int sheet, float u, float v)
{
    size_t at = mesh->vertex_count++;
    Vertex vertex = shape->surface(sheet, u, v);
    memcpy(mesh->arrays[ARRAY_POSITION] + 3 * at, vertex.position, sizeof(vec3));
    memcpy(mesh->arrays[ARRAY_NORMAL] + 3 * at, vertex.normal, sizeof(vec3));
    if (shape->surface == on_triangle) {
        memcpy(mesh->arrays[ARRAY_COLOR] + 4 * at, (vec4){1 - u - v, u, v, 1}, sizeof(vec4));
        u += v / 2;
    }
    memcpy(mesh->arrays[ARRAY_UV] + 2 * at, (float[]){u, v}, 2 * sizeof(float));
}

static void add_triangle(Mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    Indices *indices = &mesh->indices[PRIMITIVE_TRIANGLE];
    memcpy(indices->items + indices->count, (uint32_t[]){a, b, c}, 3 * sizeof(uint32_t));
    indices->count += 3;
}

static void add_sheet(Mesh *mesh, const Shape *shape, int sheet, uint32_t cells)
{
    bool tapers = shape->surface == on_triangle;
    for (uint32_t row = 0; row <= cells; row++) {
        uint32_t start = (uint32_t)mesh->vertex_count, columns = tapers ? cells - row : cells;
        for (uint32_t column = 0; column <= columns; column++) {
            add_vertex(mesh, shape, sheet, (float)column / (float)cells, (float)row / (float)cells);
            if (row == cells || column == columns)
                continue;
            uint32_t here = start + column, above = here + columns + 1;
            add_triangle(mesh, here, here + 1, above);
            if (!tapers || column + 1 < columns)
                add_triangle(mesh, here + 1, above + 1, above);
        }
    }
}

static Mesh make_mesh(const Shape *shape, size_t cells)
{
    Mesh mesh = {0};
    size_t sheets = (size_t)shape->sheets;
    for (int array = 0; array < ARRAY_COUNT; array++)
        if (array != ARRAY_COLOR || shape->surface == on_triangle)
            mesh.arrays[array] = allocate(sheets * (cells + 1) * (cells + 1), array_width(array) * sizeof(float));
    mesh.indices[PRIMITIVE_TRIANGLE].items = allocate(sheets * cells * cells, 6 * sizeof(uint32_t));
    for (int sheet = 0; sheet < shape->sheets; sheet++)
        add_sheet(&mesh, shape, sheet, (uint32_t)cells);
    return mesh;
}

bool shape_make(Model *model, const char *name, int subdivisions)
{
    for (const Shape *shape = shapes; shape < shapes + COUNT(shapes); shape++) {
        if (strcmp(name, shape->name) != 0)
            continue;
        if (shape->surface == on_sphere && subdivisions && subdivisions < 3)
            fail_usage("a sphere needs --subdivisions of at least 3");
        model_set_mesh(model, make_mesh(shape, (size_t)(subdivisions ? subdivisions : shape->subdivisions)));
        return true;
    }
    return false;
}

void shape_suggest(Suggestion *suggestion)
{
    for (size_t i = 0; i < COUNT(shapes); i++)
        suggestion_offer(suggestion, shapes[i].name);
}
