/* Buffers, their names, and sharing them between contexts. */
#include <pthread.h>

#include "gl/support.h"

static void names_survive_random_use(void **state)
{
    (void)state;
    enum { SLOTS = 500 };
    GLuint names[SLOTS] = {0};
    Random random = {1};
    for (GLuint step = 1; step < 20000; step++) {
        GLuint *name = &names[random_below(&random, SLOTS)];
        assert_int_equal(glIsBuffer(*name), *name != 0);
        glDeleteBuffers(1, name);
        assert_false(glIsBuffer(*name));
        *name = step << 16; /* all with the same low bits */
        if (random_below(&random, 2))
            glGenBuffers(1, name);
        assert_false(glIsBuffer(*name));
        glBindBuffer(GL_ARRAY_BUFFER, *name);
    }
}

static void bad_calls_change_nothing(void **state)
{
    (void)state;
    char bytes[4];
    assert_raises(glBindBuffer(GL_ARRAY_BUFFER, 99), GL_INVALID_OPERATION);
    assert_raises(glBufferData(GL_ARRAY_BUFFER, 4, NULL, GL_STATIC_DRAW), GL_INVALID_OPERATION);
    make_buffer(GL_ARRAY_BUFFER, 4, "abcd");
    assert_raises(glBufferSubData(GL_ARRAY_BUFFER, 2, 3, "xyz"), GL_INVALID_VALUE);
    assert_raises(glBufferSubData(GL_ARRAY_BUFFER, INTPTR_MAX, 3, "xyz"), GL_INVALID_VALUE);
    assert_raises(glBufferData(GL_ARRAY_BUFFER, INTPTR_MAX, NULL, GL_STATIC_DRAW), GL_OUT_OF_MEMORY);
    assert_raises(glCopyBufferSubData(GL_ARRAY_BUFFER, GL_ARRAY_BUFFER, 0, 1, 2), GL_INVALID_VALUE);
    glCopyBufferSubData(GL_ARRAY_BUFFER, GL_ARRAY_BUFFER, 0, 2, 2);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, 4, bytes);
    assert_memory_equal(bytes, "abab", 4);
}

static void a_mapped_buffer_cannot_be_drawn(void **state)
{
    (void)state;
    use_color_program();
    feed_attribute(0, 2, 3, (float[]){-1, -1, 3, -1, -1, 3});
    glDrawArrays(GL_POINTS, 0, 0);
    const float *mapped = glMapBufferRange(GL_ARRAY_BUFFER, 8, 8, GL_MAP_READ_BIT);
    assert_true(mapped[0] == 3);
    assert_raises(glDrawArrays(GL_TRIANGLES, 0, 3), GL_INVALID_OPERATION);
    assert_raises(glDrawArrays(GL_TRIANGLES, 0, 3), GL_INVALID_OPERATION);
    assert_true(glUnmapBuffer(GL_ARRAY_BUFFER));
    glDrawArrays(GL_TRIANGLES, 0, 3);
    assert_int_equal(count_pixels(WHITE), SIZE * SIZE);
}

static void rewrite(unsigned way, GLsizeiptr size, GLintptr offset, const float point[2])
{
    static const GLbitfield accesses[] = {GL_MAP_READ_BIT, GL_MAP_INVALIDATE_RANGE_BIT, GL_MAP_INVALIDATE_BUFFER_BIT};
    if (way < 3) {
        memcpy(glMapBufferRange(GL_ARRAY_BUFFER, offset, 8, GL_MAP_WRITE_BIT | accesses[way]), point, 8);
        glUnmapBuffer(GL_ARRAY_BUFFER);
        return;
    }
    if (way == 3)
        glBufferData(GL_ARRAY_BUFFER, size, NULL, GL_STREAM_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, offset, 8, point);
}

/* Each point is drawn from bytes that later ones overwrite, in stores that are copied and that are waited for. */
static void writes_never_reach_earlier_draws(void **state)
{
    (void)state;
    Random random = {2};
    use_color_program();
    for (GLsizeiptr size = 64; size <= 1 << 20; size <<= 14) {
        glClear(GL_COLOR_BUFFER_BIT);
        feed_attribute(0, 2, (GLsizei)size / 8, NULL);
        for (int i = 0; i < 4 * SIZE; i++) {
            int column = i % SIZE, row = i / SIZE, vertex = (int)random_below(&random, 4);
            const float point[] = {(2.0F * column + 1) / SIZE - 1, (2.0F * row + 1) / SIZE - 1};
            rewrite(random_below(&random, 6), size, 8 * vertex, point);
            glDrawArrays(GL_POINTS, vertex, 1);
        }
        assert_int_equal(count_pixels(WHITE), 4 * SIZE);
    }
}

static void a_deleted_buffer_lives_on_in_other_vertex_arrays(void **state)
{
    (void)state;
    use_color_program();
    GLuint holder = get_integer(GL_VERTEX_ARRAY_BINDING);
    GLuint buffer = feed_attribute(0, 2, 3, (float[]){-1, -1, 3, -1, -1, 3});
    glBindVertexArray(0);
    glDeleteBuffers(1, &buffer);
    assert_int_equal(get_integer(GL_ARRAY_BUFFER_BINDING), 0);
    glBindVertexArray(holder);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    assert_int_equal(count_pixels(WHITE), SIZE * SIZE);
}

typedef struct Sharer {
    EGLContext share;
    GLuint buffer;
    int lit;
} Sharer;

static const float covering[] = {-1, -1, 3, -1, -1, 3};

static void *draw_while_sharing(void *argument)
{
    Sharer *sharer = argument;
    enter_context(create_context(TEST_CORE, 3, 3, sharer->share));
    use_color_program();
    for (int i = 0; i < 300; i++) {
        GLuint own = make_buffer(GL_ARRAY_BUFFER, 4, NULL);
        glDeleteBuffers(1, &own);
        glBindBuffer(GL_ARRAY_BUFFER, sharer->buffer);
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
        glEnableVertexAttribArray(0);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    sharer->lit = count_pixels(WHITE);
    leave_context();
    return NULL;
}

static void threads_share_buffers_while_they_change(void **state)
{
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, sizeof covering, covering);
    Sharer sharers[] = {{*state, buffer, 0}, {*state, buffer, 0}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, draw_while_sharing, &sharers[i]), 0);
    for (int i = 0; i < 20000; i++)
        glBufferData(GL_ARRAY_BUFFER, sizeof covering, covering, GL_STREAM_DRAW);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(sharers[i].lit, SIZE * SIZE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ES_TEST(names_survive_random_use),
        CORE_TEST(bad_calls_change_nothing),
        CORE_TEST(a_mapped_buffer_cannot_be_drawn),
        CORE_TEST(writes_never_reach_earlier_draws),
        CORE_TEST(a_deleted_buffer_lives_on_in_other_vertex_arrays),
        CORE_TEST(threads_share_buffers_while_they_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
