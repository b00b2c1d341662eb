/* Storage and the layout of images. */
#include "image/image.h"

#include "formats.h"

static void storage_is_aligned_zero_and_bounded(void **state)
{
    (void)state;
    for (size_t size = 0; size < 1 << 22; size = size * 37 + 1) {
        Storage *storage = storage_create(size);
        assert_non_null(storage);
        assert_int_equal((uintptr_t)storage->bytes % 64, 0);
        assert_int_equal(storage->bytes[size / 2] | storage->bytes[size + STORAGE_PADDING - 1], 0);
        storage_release(storage);
    }
    assert_null(storage_create((size_t)1 << 31));
    assert_null(storage_create(SIZE_MAX));
}

/* Visits the image in order of address, with the apron and the texels that round it up to whole quads. */
static void check_layout(Image *image)
{
    const uint8_t *next = image->storage->bytes;
    for (ImageSlice slice = {image, 0, 0}; slice.level < image->shape.levels; slice.level++) {
        const ImageLevel *level = &image->level[slice.level];
        uint32_t rows = ROUND_UP(level->height + 1, 2);
        assert_int_equal(level->width, MAX(image->shape.width >> slice.level, 1));
        assert_int_equal(level->depth, MAX(image->shape.depth >> (image->shape.volume ? slice.level : 0), 1));
        assert_true(level->row_stride % 512 != 0);
        for (slice.layer = 0; slice.layer < level->depth; slice.layer++) {
            for (uint32_t row = 0; row < rows * image->shape.samples; row++) {
                assert_true(image_texel(slice, 0, row % rows, row / rows) >= next);
                next = image_texel(slice, ROUND_UP(level->width + 1, 4), row % rows, row / rows);
            }
        }
    }
    assert_true(next <= image->storage->bytes + image->storage->size);
}

static void texels_never_overlap(void **state)
{
    (void)state;
    Random random = {1};
    for (unsigned round = 0; round < 300; round++) {
        ImageShape shape = {.format = format_plain(ENCODING_UINT, 1U << round % 3, 8U << round / 3 % 3),
                            .levels = (uint8_t)(1 + round % 7),
                            .samples = round % 7 ? 1 : 4,
                            .volume = round % 2};
        shape.width = 1 + random_below(&random, 130);
        shape.height = 1 + random_below(&random, 40);
        shape.depth = 1 + random_below(&random, 7);
        Image *image = image_create(&shape);
        assert_non_null(image);
        check_layout(image);
        image_release(image);
    }
}

static void images_past_the_limits_are_refused(void **state)
{
    (void)state;
    Format wide = format_plain(ENCODING_FLOAT, 4, 32);
    assert_null(image_create(&(ImageShape){wide, MAX_IMAGE_SIZE, MAX_IMAGE_SIZE, 1, 1, 1, false}));
    assert_null(image_create(&(ImageShape){wide, MAX_IMAGE_SIZE, MAX_IMAGE_SIZE, MAX_IMAGE_SIZE, 15, 4, false}));
    assert_null(image_create(&(ImageShape){FORMAT_RGBA8, MAX_IMAGE_SIZE + 1, 1, 1, 1, 1, false}));
}

static void a_view_keeps_its_buffer_and_ends_with_it(void **state)
{
    (void)state;
    Storage *storage = storage_create(100);
    assert_non_null(storage);
    storage->bytes[28] = 7;
    Image *view = image_view_buffer(storage, format_plain(ENCODING_FLOAT, 3, 32), 16, 1000);
    storage_release(storage);
    assert_non_null(view);
    assert_int_equal(view->level[0].width, 7);
    assert_int_equal(*image_texel((ImageSlice){view, 0, 0}, 1, 0, 0), 7);
    image_release(view);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(storage_is_aligned_zero_and_bounded),
                                       cmocka_unit_test(texels_never_overlap),
                                       cmocka_unit_test(images_past_the_limits_are_refused),
                                       cmocka_unit_test(a_view_keeps_its_buffer_and_ends_with_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
