/* Every draw sees its buffers as they were when it was issued, whichever parts are rewritten before it runs. */
#include "gl/support.h"

enum { VERTICES = 96, INDICES = 48 };

typedef struct Contents {
    uint32_t colors[VERTICES];
    uint8_t indices[INDICES];
} Contents;

static void rewrite_some(Random *random, Contents *now)
{
    uint32_t first = random_below(random, VERTICES), count = 1 + random_below(random, 4);
    if (random_below(random, 4)) {
        count = count < VERTICES - first ? count : VERTICES - first;
        for (uint32_t i = 0; i < count; i++)
            now->colors[first + i] = random_bits(random);
        glBufferSubData(GL_ARRAY_BUFFER, 4L * first, 4L * count, now->colors + first);
    } else {
        now->indices[first % INDICES] = (uint8_t)random_below(random, VERTICES / 2);
        glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, first % INDICES, 1, now->indices + first % INDICES);
    }
}

/* Returns the vertex that it drew. */
static uint32_t draw_one(Random *random, const Contents *now)
{
    uint32_t shift = random_below(random, 2) * 8, vertex = random_below(random, VERTICES - shift);
    glVertexAttribPointer(0, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, (void *)(4L * shift));
    if (random_below(random, 2)) {
        glDrawArrays(GL_POINTS, (GLint)vertex, 1);
        return shift + vertex;
    }
    uint32_t element = vertex % INDICES, base = random_below(random, VERTICES / 2 - shift);
    glDrawElementsBaseVertex(GL_POINTS, 1, GL_UNSIGNED_BYTE, (void *)(uintptr_t)element, (GLint)base);
    return shift + base + now->indices[element];
}

static void draws_see_the_contents_of_their_time(void **state)
{
    (void)state;
    static uint32_t expected[SIZE * SIZE], drawn[SIZE * SIZE];
    Contents now = {0};
    Random random = {7};
    use_program("in vec4 position; uniform vec2 place; flat out vec4 shade;"
                "void main() { shade = position; gl_Position = vec4((place + 0.5) / 32.0 - 1.0, 0, 1); }",
                "flat in vec4 shade; out vec4 color; void main() { color = shade; }");
    make_buffer(GL_ARRAY_BUFFER, sizeof now.colors, now.colors);
    make_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof now.indices, now.indices);
    glEnableVertexAttribArray(0);
    for (int pixel = 0; pixel < SIZE * SIZE; pixel++) {
        int row = pixel / SIZE;
        rewrite_some(&random, &now);
        glUniform2f(uniform_location("place"), (float)(pixel % SIZE), (float)row);
        expected[pixel] = now.colors[draw_one(&random, &now)];
        if (!random_below(&random, 40))
            glFinish();
    }
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, drawn);
    assert_memory_equal(drawn, expected, sizeof drawn);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CORE_TEST(draws_see_the_contents_of_their_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
