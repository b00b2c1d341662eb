#include "image/apron.h"

#include "test.h"

static void write_somewhere(Random *random, Image *image)
{
    ImageSlice slice = {image, random_below(random, image->shape.levels), 0};
    const ImageLevel *level = &image->level[slice.level];
    slice.layer = random_below(random, level->depth);
    uint32_t layers = 1 + random_below(random, level->depth - slice.layer);
    uint32_t x0 = random_below(random, MIN(level->width, 3U)), x1 = x0 + 1 + random_below(random, level->width - x0);
    uint32_t y0 = random_below(random, level->height), y1 = y0 + 1 + random_below(random, level->height - y0);
    apron_note_area(slice, layers, (Rect){(int32_t)x0, (int32_t)y0, (int32_t)x1, (int32_t)y1});
    for (; layers--; slice.layer++)
        for (uint32_t y = y0; y < y1; y++)
            for (uint8_t *byte = image_texel(slice, x0, y, 0); byte < image_texel(slice, x1, y, 0); byte++)
                *byte = (uint8_t)random_bits(random);
}

static void check_apron(Image *image)
{
    for (ImageSlice slice = {image, 0, 0}; slice.level < image->shape.levels; slice.level++) {
        uint32_t width = image->level[slice.level].width, height = image->level[slice.level].height;
        for (slice.layer = 0; slice.layer < image->level[slice.level].depth; slice.layer++)
            for (uint32_t y = 0; y <= height; y++)
                for (uint32_t x = 0; x <= width; x++)
                    assert_memory_equal(image_texel(slice, x, y, 0), image_texel(slice, x % width, y % height, 0),
                                        image->shape.format.bytes);
    }
}

static void the_apron_follows_any_writes(void **state)
{
    (void)state;
    Random random = {1};
    for (int round = 0; round < 300; round++) {
        ImageShape shape = {.format = format_plain(ENCODING_UINT, 1U << round % 3, 8U << round / 3 % 3),
                            .levels = (uint8_t)(1 + round % 4),
                            .samples = 1,
                            .volume = round % 5 == 0};
        shape.width = 1 + random_below(&random, 20);
        shape.height = 1 + random_below(&random, 9);
        shape.depth = 1 + random_below(&random, 4);
        Image *image = image_create(&shape);
        for (int step = 0; step < 10; step++) {
            for (int i = 0; i <= step % 3; i++)
                write_somewhere(&random, image);
            apron_renew(image);
            check_apron(image);
        }
        image_release(image);
    }
}

static void only_noted_rows_are_renewed(void **state)
{
    (void)state;
    Image *image = image_create(&(ImageShape){format_plain(ENCODING_UINT, 1, 8), 4, 4, 3, .levels = 1, .samples = 1});
    for (uint32_t row = 0; row < 12; row++)
        *image_texel((ImageSlice){image, 0, row / 4}, 0, row % 4, 0) = 1;
    apron_note_area((ImageSlice){image, 0, 1}, 1, (Rect){0, 2, 1, 3});
    apron_renew(image);
    for (uint32_t row = 0; row < 12; row++)
        assert_int_equal(*image_texel((ImageSlice){image, 0, row / 4}, 4, row % 4, 0), row == 6);
    image_release(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_apron_follows_any_writes),
                                       cmocka_unit_test(only_noted_rows_are_renewed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
