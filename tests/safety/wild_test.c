/* Draws with wild numbers neither crash nor see memory from outside their objects. Here all that is inside an object
 * is green or zero, and what lies around it is red, so any red in a picture came from outside. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "safety/isolated.h"

#define FOR_EACH(item, array)                                                                                          \
    for (const __typeof__(*(array)) *item = array; item < (array) + sizeof(array) / sizeof *(array); item++)

static const GLint wild[] = {0,         1,  3,     4,        1000, 65535, 1 << 20, 1 << 28, 1 << 30, INT32_MAX - 2,
                             INT32_MAX, -1, -1000, INT32_MIN};
static const float greens[16] = {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0};

/* Leaves freed blocks of every small size, and some large ones, that read as red in any format. */
static void soil_the_heap(void)
{
    void *blocks[300];
    for (size_t i = 0; i < 300; i++)
        memset(blocks[i] = malloc(16 + i * i), 0x7e, 16 + i * i);
    __asm__ volatile("" : : "r"(blocks) : "memory");
    for (size_t i = 0; i < 300; i++)
        free(blocks[i]);
}

static void start(void)
{
    enter_new_context(TEST_CORE);
    soil_the_heap();
}

static void assert_no_red(void)
{
    uint8_t pixels[SIZE * SIZE][4] = {0};
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (int i = 0; i < SIZE * SIZE; i++)
        assert_int_equal(pixels[i][0], 0);
}

static const char shows_color[] = "flat in vec4 color; out vec4 result; void main() { result = abs(color) * 1e30; }";

static void indices_offsets_and_strides(void)
{
    start();
    use_program("in vec4 position; flat out vec4 color;"
                "void main() { gl_Position = vec4(0, 0, 0, 1); color = position; }",
                shows_color);
    feed_attribute(0, 4, 4, greens);
    make_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof wild, wild);
    FOR_EACH (stride, wild) {
        FOR_EACH (offset, wild) {
            glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, *stride & ~15, (void *)(16 * (intptr_t)*offset));
            glVertexAttribDivisor(0, *stride & *offset & 1);
            FOR_EACH (first, wild) {
                glDrawArraysInstanced(GL_POINTS, *first, 2, 9);
                glDrawElementsBaseVertex(GL_POINTS, *first, GL_UNSIGNED_INT, (void *)(intptr_t)*offset, *stride);
                glDrawElementsBaseVertex(GL_POINTS, 1 + (*first & 15), GL_UNSIGNED_INT, NULL, *first);
                assert_no_red();
            }
        }
    }
}

static void draw_with_each_index(const char *globals, const char *statements)
{
    char source[1000];
    snprintf(source, sizeof source,
             "uniform int index; out vec4 result; %s void main() { int i = index + int(gl_FragCoord.x) - 1; %s; }",
             globals, statements);
    use_program(NULL, source);
    FOR_EACH (index, wild) {
        glUniform1i(uniform_location("index"), *index);
        draw_everywhere();
        assert_no_red();
    }
    assert_error(GL_NO_ERROR);
}

static void array_subscripts(void)
{
    start();
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, make_buffer(GL_UNIFORM_BUFFER, sizeof greens, greens));
    draw_with_each_index("uniform Block { vec4 colors[4]; };", "result = colors[i]");
    draw_with_each_index("uniform Block { vec4 colors[4000]; };", "result = colors[i] + colors[3999]");
    draw_with_each_index("uniform vec4 colors[3];", "result = colors[i] + colors[index]");
    draw_with_each_index("",
                         "vec4 a[40], red[2]; red[i & 1] = vec4(1); a[i] = vec4(0, red[1].x, 0, 0); result = a[-i]");
    draw_with_each_index("",
                         "mat3 m; m[i][i] = 0.0; result = vec4(m[-i][index], i / index, i % (index + 1), 1.0 / 0.0)");
}

static void texel_coordinates(void)
{
    static const char *const lookups[][2] = {
        {"uniform sampler2D image;", "result = texelFetch(image, ivec2(i, index), 0) + texelFetch(image, ivec2(0), i)"},
        {"uniform sampler2D image;", "result = texture(image, vec2(i, intBitsToFloat(i)), intBitsToFloat(~i))"},
        {"uniform sampler3D image;", "result = texture(image, intBitsToFloat(ivec3(i, i << 23, index)))"},
        {"uniform sampler2DArray image;", "result = textureLod(image, vec3(0.5, index, i), float(i))"},
        {"uniform samplerBuffer image;", "result = texelFetch(image, i)"},
    };
    start();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 3, 1, 0, GL_RGBA, GL_FLOAT, greens);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA32F, 1, 2, 2, 0, GL_RGBA, GL_FLOAT, greens);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, 2, 1, 2, 0, GL_RGBA, GL_FLOAT, greens);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, make_buffer(GL_TEXTURE_BUFFER, sizeof greens, greens));
    glGenerateMipmap(GL_TEXTURE_2D);
    glGenerateMipmap(GL_TEXTURE_3D);
    glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
    FOR_EACH (lookup, lookups) {
        glClear(GL_COLOR_BUFFER_BIT);
        draw_with_each_index((*lookup)[0], (*lookup)[1]);
    }
}

static void positions_that_are_no_numbers(void)
{
    static const float values[] = {0, 1, -1, 0.5F, 1, NAN, INFINITY, -INFINITY, 3e38F, -3e38F, 1e-38F, 1e-42F, 1e9F};
    static float positions[4 * 3000];
    Random random = {1};
    for (size_t i = 0; i < sizeof positions / sizeof *positions; i++)
        positions[i] = values[random_below(&random, sizeof values / sizeof *values)];
    start();
    use_color_program();
    set_color(GREEN);
    feed_attribute(0, 4, 3000, positions);
    for (int round = 0; round < 4; round++) {
        (round % 2 ? glEnable : glDisable)(GL_DEPTH_CLAMP);
        glPolygonMode(GL_FRONT_AND_BACK, round < 2 ? GL_FILL : GL_LINE);
        glPointSize(1 + 40 * (float)round);
        for (GLenum mode = GL_POINTS; mode <= GL_TRIANGLE_FAN; mode++)
            glDrawArrays(mode, 0, 3000);
    }
    assert_no_red();
    assert_true(count_pixels(GREEN) > 0);
}

static GLuint make_texture(const float *texel)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, texel ? 1 : SIZE, texel ? 1 : SIZE, 0, GL_RGBA, GL_FLOAT, texel);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return texture;
}

static const char shows_image[] =
    "uniform sampler2D image; in vec2 uv; out vec4 result; void main() { result = texture(image, uv.yx * 3.0); }";

static void a_pending_draw_keeps_what_it_uses(void)
{
    start();
    GLuint program = use_program(NULL, shows_image), texture = make_texture((float[]){0, 1, 0, 1});
    draw_everywhere();
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_FLOAT, (float[]){1, 0, 0, 1});
    draw_rectangle(-1, -1, 0, 1, 0);
    glDeleteTextures(1, &texture);
    glUseProgram(0);
    glDeleteProgram(program);
    soil_the_heap();
    assert_int_equal(count_pixels(GREEN), SIZE * SIZE / 2);
    assert_int_equal(count_pixels(RED), SIZE * SIZE / 2);
}

static void new_storage_is_zero_and_may_sample_itself(void)
{
    start();
    GLuint framebuffer, renderbuffer;
    glGenFramebuffers(1, &framebuffer);
    glGenRenderbuffers(1, &renderbuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIZE, SIZE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    assert_int_equal(count_pixels(CLEAR), SIZE * SIZE);

    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, make_texture(NULL), 0);
    use_program(NULL, shows_image);
    draw_everywhere();
    assert_int_equal(count_pixels(CLEAR), SIZE * SIZE);

    static const uint8_t zeros[5000];
    make_buffer(GL_ARRAY_BUFFER, sizeof zeros, NULL);
    for (int round = 0; round < 3; round++) {
        void *bytes = glMapBuffer(GL_ARRAY_BUFFER, GL_READ_WRITE);
        assert_memory_equal(bytes, zeros, sizeof zeros);
        memset(bytes, 0xff, sizeof zeros);
        glUnmapBuffer(GL_ARRAY_BUFFER);
        glBufferData(GL_ARRAY_BUFFER, sizeof zeros, NULL, GL_STREAM_DRAW);
    }
    assert_error(GL_NO_ERROR);
}

static void offsets_are_never_taken_for_addresses(void)
{
    enter_new_context(TEST_COMPAT);
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, sizeof greens, greens);
    glVertexPointer(2, GL_FLOAT, 0, (void *)8);
    glEnableClientState(GL_VERTEX_ARRAY);
    glDeleteBuffers(1, &buffer);
    make_buffer(GL_PIXEL_UNPACK_BUFFER, sizeof greens, greens);
    glNewList(1, GL_COMPILE_AND_EXECUTE);
    assert_raises(glDrawArrays(GL_POINTS, 0, 2), GL_NO_ERROR);
    assert_raises(glPixelMapfv(GL_PIXEL_MAP_R_TO_R, 2, (void *)1024), GL_INVALID_OPERATION);
    glEndList();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ISOLATED_TEST(indices_offsets_and_strides, 10, 64),
        ISOLATED_TEST(offsets_are_never_taken_for_addresses, 10, 64),
        ISOLATED_TEST(array_subscripts, 10, 64),
        ISOLATED_TEST(texel_coordinates, 10, 64),
        ISOLATED_TEST(positions_that_are_no_numbers, 10, 96),
        ISOLATED_TEST(a_pending_draw_keeps_what_it_uses, 10, 64),
        ISOLATED_TEST(new_storage_is_zero_and_may_sample_itself, 10, 64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
