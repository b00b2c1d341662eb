/* Conversions, readback, blits and mipmaps, against plain loops. */
#include "render/transfer.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "formats.h"
#include "render/lazy.h"

static Renderer *renderer;

static Image *random_image(Random *random, ImageShape shape)
{
    Image *image = image_create(&shape);
    assert_non_null(image);
    for (uint32_t offset = 0; offset + shape.format.bytes <= image->storage->size; offset += shape.format.bytes)
        random_texel(random, &shape.format, image->storage->bytes + offset);
    return image;
}

static ImageView view_of(Image *image)
{
    return (ImageView){{image, 0, 0}, image->shape.format};
}

static void assert_texel(const Format *format, const void *texel, const double expected[4], double slack,
                         unsigned round)
{
    double actual[4];
    reference_unpack(format, texel, actual);
    for (unsigned field = 0; field < 4; field++) {
        int i = format_field_component(format, field);
        if (i >= 0)
            assert_near(actual[i],
                        format->encoding == ENCODING_FLOAT
                            ? expected[i]
                            : CLAMP(expected[i], format->encoding == ENCODING_SNORM ? -1 : 0, 1),
                        0.55 * component_step(format, (unsigned)i) + slack + 2e-4, "round %u", round);
    }
}

/* The mean of a pixel's samples. */
static void pixel_value(ImageSlice slice, uint32_t x, uint32_t y, double weight, double sum[4])
{
    const ImageShape *shape = &slice.image->shape;
    for (unsigned sample = 0; sample < shape->samples; sample++) {
        const void *cleared = lazy_texel(slice.image, x, y);
        double rgba[4];
        reference_unpack(&shape->format, cleared ? cleared : image_texel(slice, x, y, sample), rgba);
        for (unsigned i = 0; i < 4; i++)
            sum[i] += rgba[i] * weight / shape->samples;
    }
}

enum { PAGE = 4096, GUARD = 0xa5 };

/* One page, between two that fault when touched. */
static uint8_t *fenced_page(void)
{
    uint8_t *pages = mmap(NULL, 3 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(pages != MAP_FAILED);
    assert_int_equal(mprotect(pages + PAGE, PAGE, PROT_READ | PROT_WRITE), 0);
    return pages + PAGE;
}

static void converts_every_pair_within_its_rows(void **state)
{
    (void)state;
    const Format formats[] = {COLOR_FORMATS, FORMAT_DEPTH24(8), format_plain(ENCODING_UNORM, 3, 8),
                              format_plain(ENCODING_SNORM, 3, 16), format_plain(ENCODING_FLOAT, 3, 32)};
    uint8_t *source = fenced_page(), *destination = fenced_page();
    Random random = {1};
    for (unsigned round = 0; round < 3 * COUNT(formats) * COUNT(formats); round++) {
        Pixels from = {.format = formats[round % COUNT(formats)]},
               to = {.format = formats[round / COUNT(formats) % COUNT(formats)]};
        uint32_t width = 16 * random_below(&random, 6) + 1;
        width += random_below(&random, 5) + (width > 1 ? -2 : 0);
        size_t from_size = (size_t)width * from.format.bytes, to_size = (size_t)width * to.format.bytes;
        from.first = source;
        from.stride = (ptrdiff_t)(PAGE - from_size);
        to.first = destination + PAGE - to_size;
        to.stride = destination - to.first;
        for (uint32_t i = 0; i < 2 * width; i++)
            random_texel(&random, &from.format, from.first + i / width * from.stride + i % width * from.format.bytes);
        memset(destination, GUARD, PAGE);
        assert_true(pixels_convert(&from, &to, width, 2, 0));
        for (uint32_t i = 0; i < 2 * width; i++) {
            double expected[4];
            reference_unpack(&from.format, from.first + i / width * from.stride + i % width * from.format.bytes,
                             expected);
            assert_texel(&to.format, to.first + i / width * to.stride + i % width * to.format.bytes, expected, 0,
                         round);
        }
        for (size_t byte = to_size; byte < PAGE - to_size; byte++)
            assert_int_equal(destination[byte], GUARD);
    }
    munmap(source - PAGE, 3 * PAGE);
    munmap(destination - PAGE, 3 * PAGE);
}

static uint32_t convert_one(Format from, const void *texel, Format to, uint32_t before, unsigned flags)
{
    assert_true(
        pixels_convert(&(Pixels){from, (uint8_t *)texel, 0}, &(Pixels){to, (uint8_t *)&before, 0}, 1, 1, flags));
    return before;
}

static void flags_and_integers(void **state)
{
    (void)state;
    Format one_float = format_plain(ENCODING_FLOAT, 1, 32), signed_pair = format_plain(ENCODING_SINT, 2, 16);
    assert_int_equal(convert_one(one_float, &(float){7}, one_float, 0, CONVERT_CLAMP), float_bits(1));
    assert_int_equal(convert_one(one_float, &(float){1}, FORMAT_DEPTH24(8), 0x12345678, CONVERT_KEEP_OTHER_BITS),
                     0xffffff78);
    assert_int_equal(
        convert_one(FORMAT_RGBA8, (uint8_t[]){1, 2, 4, 8}, FORMAT_LUMINANCE_ALPHA8, 0, CONVERT_SUM_TO_LUMINANCE),
        0x0807);
    assert_int_equal(convert_one(signed_pair, (int16_t[]){-5, 300}, format_plain(ENCODING_UINT, 4, 8), 0, 0),
                     0x0100ff00);
    assert_int_equal(convert_one(format_plain(ENCODING_UINT, 1, 32), &(uint32_t){UINT32_MAX}, signed_pair, 0, 0),
                     0x7fff);
    assert_int_equal(convert_one(format_plain(ENCODING_UINT, 1, 8), &(uint8_t){9}, one_float, 0, 0), float_bits(9));
    assert_int_equal(convert_one(FORMAT_DEPTH24(0), &(uint32_t){0x12345678}, FORMAT_DEPTH24(0), 0, 0), 0x345678);

    uint8_t bytes[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    swap_bytes(bytes + 1, 8, 4);
    assert_memory_equal(bytes, ((uint8_t[]){1, 5, 4, 3, 2, 9, 8, 7, 6}), sizeof bytes);
}

/* Clears the image lazily, and then takes the mark from every third tile. */
static void clear_some_tiles(Image *image)
{
    assert_true(lazy_clear(image, (uint32_t[4]){0x34003b40, 0x38003000}));
    LazyClear *lazy = image->lazy;
    assert_non_null(lazy);
    for (uint32_t tile = 1; tile < lazy->columns * lazy->rows; tile += 3)
        lazy->marked[tile] = 0;
}

static void reading_resolves_and_honours_lazy_clears(void **state)
{
    (void)state;
    enum { WIDTH = 250, HEIGHT = 130 };
    static uint8_t read[HEIGHT][WIDTH * 4];
    Random random = {2};
    for (unsigned round = 0; round < 8; round++) {
        Format stored = round % 2 ? FORMAT_RGBA8 : format_plain(ENCODING_FLOAT, 4, 16);
        Image *image = random_image(
            &random, (ImageShape){stored, WIDTH + 50, HEIGHT + 9, 1, 1, round & 2 ? MAX_SAMPLES : 1, false});
        clear_some_tiles(image);
        Pixels to = {format_plain(ENCODING_UNORM, round & 4 ? 3 : 4, 8), read[0], sizeof read[0]};
        ImageView view = view_of(image);
        assert_true(transfer_read(renderer, &view, (Rect){37, 5, 37 + WIDTH, 5 + HEIGHT}, &to, 0));
        assert_non_null(lazy_texel(image, 0, 0));
        for (uint32_t i = 0; i < WIDTH * HEIGHT; i += 7) {
            double expected[4] = {0};
            pixel_value(view.slice, 37 + i % WIDTH, 5 + i / WIDTH, 1, expected);
            assert_texel(&to.format, &read[i / WIDTH][i % WIDTH * to.format.bytes], expected, 0, round);
        }
        image_release(image);
    }
}

static void uploading_keeps_a_lazy_clear_around_it(void **state)
{
    (void)state;
    Image *image = random_image(&(Random){3}, (ImageShape){FORMAT_RGBA8, 200, 200, 1, 1, 1, false});
    clear_some_tiles(image);
    ImageView view = view_of(image);
    uint32_t texel = 0x11223344, row[3];
    assert_true(
        transfer_upload(renderer, &(Pixels){FORMAT_BGRA8, (uint8_t *)&texel, 0}, &view, (Rect){5, 9, 6, 10}, 0));
    assert_true(transfer_read(renderer, &view, (Rect){4, 9, 7, 10}, &(Pixels){FORMAT_RGBA8, (uint8_t *)row, 0}, 0));
    assert_memory_equal(row, ((uint32_t[]){0x34003b40, 0x11443322, 0x34003b40}), sizeof row);
    image_release(image);
}

static void a_whole_resolve_hands_on_the_lazy_clear(void **state)
{
    (void)state;
    Rect whole = {0, 0, 200, 150};
    Image *source = random_image(&(Random){5}, (ImageShape){FORMAT_RGBA8, 200, 150, 1, 1, MAX_SAMPLES, false});
    Image *target = random_image(&(Random){6}, (ImageShape){FORMAT_RGB565, 200, 150, 1, 1, 1, false});
    clear_some_tiles(source);
    Blit blit = {view_of(source), view_of(target), whole, whole, .scissor = whole};
    assert_true(transfer_blit(renderer, &blit));
    assert_non_null(lazy_texel(target, 0, 0));
    lazy_settle(target);
    for (uint32_t i = 0; i < 200 * 150; i += 7) {
        double expected[4] = {0};
        pixel_value(blit.from.slice, i % 200, i / 200, 1, expected);
        assert_texel(&blit.to.format, image_texel(blit.to.slice, i % 200, i / 200, 0), expected, 0, i);
    }
    image_release(source);
    image_release(target);
}

static Rect random_rect(Random *random, int32_t size)
{
    int32_t corners[4];
    for (unsigned i = 0; i < 4; i++)
        corners[i] = (int32_t)random_below(random, (uint32_t)size + 20) - 10;
    return (Rect){corners[0], corners[1], corners[2], corners[3]};
}

/* Whether the blit decides the pixel's value beyond doubt. `expected` is left alone if it keeps its old one. */
static bool blitted_value(const Blit *blit, ImageSlice source, int32_t x, int32_t y, double expected[4])
{
    const Rect *from = &blit->from_area, *to = &blit->to_area;
    double along[2] = {(x + 0.5 - to->x0) / (to->x1 - to->x0), (y + 0.5 - to->y0) / (to->y1 - to->y0)};
    double u[2] = {from->x0 + along[0] * (from->x1 - from->x0), from->y0 + along[1] * (from->y1 - from->y0)};
    double size = source.image->shape.width;
    if (x < blit->scissor.x0 || from->x0 == from->x1 || from->y0 == from->y1)
        return true;
    for (unsigned axis = 0; axis < 2; axis++) {
        if (fabs(u[axis] - round(u[axis])) < 1e-3)
            return false;
        if (!(along[axis] > 0 && along[axis] < 1 && u[axis] > 0 && u[axis] < size))
            return true;
        u[axis] = blit->linear ? CLAMP(u[axis] - 0.5, 0, size - 1) : floor(u[axis]);
    }
    memset(expected, 0, 4 * sizeof expected[0]);
    for (unsigned tap = 0; tap < 4; tap++) {
        double tap_x = floor(u[0]) + (tap & 1), tap_y = floor(u[1]) + (tap >> 1);
        pixel_value(source, (uint32_t)fmin(tap_x, size - 1), (uint32_t)fmin(tap_y, size - 1),
                    (1 - fabs(tap_x - u[0])) * (1 - fabs(tap_y - u[1])), expected);
    }
    return true;
}

static void blits_stretch_flip_clip_and_overlap(void **state)
{
    (void)state;
    enum { SIZE = 37 };
    const Format formats[] = {FORMAT_RGBA8, FORMAT_RGB565, format_plain(ENCODING_FLOAT, 4, 16),
                              format_plain(ENCODING_SRGB, 4, 8)};
    Random random = {4};
    for (unsigned round = 0; round < 400; round++) {
        ImageShape shape = {formats[round % 4], SIZE, SIZE, 1, 1, 1, false};
        Image *before = random_image(&(Random){round}, shape), *target = random_image(&(Random){round}, shape);
        shape = (ImageShape){formats[round / 4 % 4], SIZE, SIZE, 1, 1, round % 7 ? 1 : MAX_SAMPLES, false};
        Image *source = round % 5 ? random_image(&random, shape) : image_retain(target);
        Blit blit = {view_of(source), view_of(target), random_rect(&random, SIZE), .scissor = {3, 0, 99, 99},
                     .linear = round / 16 % 2};
        Rect from = blit.from_area;
        blit.to_area = round % 3   ? random_rect(&random, SIZE)
                       : round % 2 ? (Rect){from.x0 + 4, from.y0 + 2, from.x1 + 4, from.y1 + 2}
                                   : (Rect){from.x0 - 3, from.y1, from.x1 - 3, from.y0};
        assert_true(transfer_blit(renderer, &blit));
        for (int32_t i = 0; i < SIZE * SIZE; i++) {
            double expected[4] = {0};
            pixel_value(view_of(before).slice, i % SIZE, i / SIZE, 1, expected);
            double slack =
                (blit.linear ? 1.0 / 256 : 0) + (source->shape.samples > 1 ? component_step(&shape.format, 0) / 2 : 0);
            if (blitted_value(&blit, view_of(source == target ? before : source).slice, i % SIZE, i / SIZE, expected))
                assert_texel(&blit.to.format, image_texel(blit.to.slice, i % SIZE, i / SIZE, 0), expected, slack,
                             round);
        }
        image_release(source);
        image_release(target);
        image_release(before);
    }
}

static void check_mipmap_level(Image *image, uint32_t index, unsigned round)
{
    const ImageLevel *large = &image->level[index - 1], *small = &image->level[index];
    for (uint32_t i = 0; i < small->width * small->height * small->depth; i++) {
        uint32_t x = i % small->width, y = i / small->width % small->height, z = i / small->width / small->height;
        double expected[4] = {0};
        for (uint32_t tap = 0; tap < 8; tap++)
            pixel_value(
                (ImageSlice){image, index - 1, image->shape.volume ? MIN(2 * z + tap / 4, large->depth - 1) : z},
                MIN(2 * x + tap % 2, large->width - 1), MIN(2 * y + tap / 2 % 2, large->height - 1), 0.125, expected);
        assert_texel(&image->shape.format, image_texel((ImageSlice){image, index, z}, x, y, 0), expected, 0, round);
    }
}

static void a_mipmap_is_the_mean_of_the_level_above(void **state)
{
    (void)state;
    const Format formats[] = {FORMAT_RGBA8, FORMAT_ALPHA8, FORMAT_RGB565, format_plain(ENCODING_SRGB, 4, 8),
                              format_plain(ENCODING_FLOAT, 4, 32)};
    for (unsigned round = 0; round < 2 * COUNT(formats); round++) {
        Image *image = random_image(&(Random){round}, (ImageShape){formats[round / 2], 64, 8, 4, 7, 1, round % 2});
        assert_true(transfer_generate_mipmaps(renderer, image, 0, 6));
        for (uint32_t level = 1; level < 7; level++)
            check_mipmap_level(image, level, round);
        image_release(image);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(converts_every_pair_within_its_rows),
                                       cmocka_unit_test(flags_and_integers),
                                       cmocka_unit_test(reading_resolves_and_honours_lazy_clears),
                                       cmocka_unit_test(uploading_keeps_a_lazy_clear_around_it),
                                       cmocka_unit_test(a_whole_resolve_hands_on_the_lazy_clear),
                                       cmocka_unit_test(blits_stretch_flip_clip_and_overlap),
                                       cmocka_unit_test(a_mipmap_is_the_mean_of_the_level_above)};
    renderer = renderer_create();
    if (!renderer)
        return EXIT_FAILURE;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    renderer_destroy(renderer);
    return failures;
}
