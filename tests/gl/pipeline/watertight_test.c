/* A closed mesh around the eye covers every sample exactly once, however it is clipped. */
#include <math.h>

#include "gl/pipeline/canvas.h"

enum { MOST_RINGS = 90, TRIALS = 40, ONCE = 64 /* what one covering adds to a colour */ };

typedef struct View {
    float zoom;     /* the largest of its random range */
    float near;     /* the mesh is between 1 and 2 away */
    int rings;      /* the most */
    bool is_halved; /* drawn twice, with the two sides of a user plane */
} View;

static float points[MOST_RINGS + 1][2 * MOST_RINGS][3];
static GLushort indices[MOST_RINGS * 2 * MOST_RINGS][6];

/* A globe whose vertices are moved a little along it, and a lot in height. Returns the number of indices. */
static int feed_globe(Random *random, int rings)
{
    int cells = 0, around = 2 * rings;
    for (int ring = 0; ring <= rings; ring++) {
        for (int i = 0; i < around; i++) {
            bool is_pole = ring == 0 || ring == rings;
            float latitude = ((float)ring + random_between(random, -0.1f, 0.1f)) * (float)M_PI / (float)rings;
            float longitude = ((float)i + random_between(random, -0.1f, 0.1f)) * (float)M_PI / (float)rings;
            float height = random_between(random, 1, 2), radius = is_pole ? 0 : height * sinf(latitude);
            points[ring][i][0] = radius * cosf(longitude);
            points[ring][i][1] = radius * sinf(longitude);
            points[ring][i][2] = is_pole ? (ring ? -1.0f : 1.0f) : height * cosf(latitude);
            int a = ring * 2 * MOST_RINGS + i, b = a - i + (i + 1) % around, up = 2 * MOST_RINGS;
            if (ring < rings)
                memcpy(indices[cells++], (GLushort[]){a, b, a + up, b, b + up, a + up}, sizeof *indices);
        }
    }
    glBufferData(GL_ARRAY_BUFFER, sizeof points, points, GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STREAM_DRAW);
    return 6 * cells;
}

static void prepare(void)
{
    use_program("in vec3 position; uniform vec4 turn, plane; uniform float zoom, near;"
                "void main() {"
                "    vec4 q = normalize(turn);"
                "    vec3 p = position + 2.0 * cross(q.xyz, cross(q.xyz, position) + q.w * position);"
                "    gl_Position = vec4(p.xy * zoom, p.z - 2.0 * near, p.z);"
                "    gl_ClipDistance[0] = dot(plane.xyz, p) * plane.w;"
                "}",
                "out vec4 result; void main() { result = vec4(64.0 / 255.0); }");
    feed_attribute(0, 3, 1, points[0][0]);
    make_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, NULL);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
}

static void draw_globe(const View *view, Random *random)
{
    int count = feed_globe(random, 4 + (int)random_below(random, view->rings - 3));
    float numbers[6];
    for (int i = 0; i < 6; i++)
        numbers[i] = random_between(random, -1, 1);
    glUniform4fv(uniform_location("turn"), 1, numbers);
    glUniform1f(uniform_location("zoom"), powf(view->zoom, random_between(random, 0, 1)));
    glUniform1f(uniform_location("near"), view->near);
    for (int side = 0; side <= view->is_halved; side++) {
        glUniform4f(uniform_location("plane"), numbers[4], numbers[5], 0.01f, side ? -1 : 1);
        glDrawElements(GL_TRIANGLES, count, GL_UNSIGNED_SHORT, NULL);
    }
}

static void assert_watertight(View view)
{
    static Picture picture;
    Random random = {(uint64_t)view.zoom + view.rings};
    prepare();
    const Canvas canvases[] = {open_canvas(false, false), open_canvas(true, false)};
    for (int trial = 0; trial < TRIALS; trial++) {
        glBindFramebuffer(GL_FRAMEBUFFER, canvases[trial % 2].framebuffer);
        glClear(GL_COLOR_BUFFER_BIT);
        draw_globe(&view, &random);
        read_canvas(&canvases[trial % 2], 0, &picture);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                if (picture.color[y][x][0] != ONCE)
                    fail_msg("trial %d covers (%d, %d) %g times", trial, x, y, (double)picture.color[y][x][0] / ONCE);
    }
}

static void small_triangles(void **state)
{
    (void)state;
    assert_watertight((View){.zoom = 1, .near = 0.1f, .rings = MOST_RINGS});
}

static void through_the_near_plane(void **state)
{
    (void)state;
    assert_watertight((View){.zoom = 4, .near = 0.3f, .rings = 6});
}

static void huge_triangles_through_the_guard_band(void **state)
{
    (void)state;
    assert_watertight((View){.zoom = 100, .near = 1e-5f, .rings = MOST_RINGS / 3});
}

static void through_the_eye_plane_with_depth_clamp(void **state)
{
    (void)state;
    glEnable(GL_DEPTH_CLAMP);
    assert_watertight((View){.zoom = 10, .near = 1.5f, .rings = 8});
}

static void both_sides_of_a_user_plane(void **state)
{
    (void)state;
    glEnable(GL_CLIP_DISTANCE0);
    assert_watertight((View){.zoom = 10, .near = 0.1f, .rings = 20, .is_halved = true});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CORE_TEST(small_triangles), CORE_TEST(through_the_near_plane), CORE_TEST(huge_triangles_through_the_guard_band),
        CORE_TEST(through_the_eye_plane_with_depth_clamp), CORE_TEST(both_sides_of_a_user_plane)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
