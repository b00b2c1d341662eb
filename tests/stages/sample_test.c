/* Random textures, samplers and lookups, against sample_reference.c. */
#include "columns.h"
#include "formats.h"
#include "image/apron.h"
#include "sample_reference.h"

enum { COORDINATE = 0, REFERENCE = 3, LOD, DDX, DDY = DDX + 3, OFFSET = DDY + 3 };

static Columns inputs, outputs;

typedef struct Case {
    TextureBinding binding;
    TextureTarget target;
    SampleKind kind;
    bool has_lod, has_offset;
    Image *twin; /* or NULL; bound before the texture, with the same sampler */
    SamplerKey key;
} Case;

static void write_lookup(Ir *ir, const void *context, const Value *columns, Value data, Value *rgba)
{
    const Case *test = context;
    SampleRequest request = {.target = test->target, .kind = test->kind};
    struct SampleOperands *operands = &request.operands;
    static_assert(sizeof *operands == (OFFSET + 3) * sizeof(Value), "the columns are the operands");
    memcpy(operands, columns, sizeof *operands);
    operands->reference = test->binding.sampler.compares ? operands->reference : 0;
    operands->lod = test->has_lod ? operands->lod : 0;
    if (!test->has_offset)
        memset(operands->offset, 0, sizeof operands->offset);
    sample_texture(ir, &test->key, data, sizeof(SamplerData), &request, rgba);
    for (unsigned i = 0; i < 4 && test->kind != SAMPLE_SIZE && !format_is_integer(&test->binding.format); i++)
        rgba[i] = ir_canonical(ir, rgba[i]);
}

static void run_case(Case *test)
{
    SamplerKey keys[2];
    SamplerData data[2];
    TextureBinding other = test->binding;
    other.image = test->twin;
    sampler_describe(&other, &keys[0], &data[0]);
    sampler_describe(&test->binding, &keys[1], &data[1]);
    samplers_find_twins(keys, data, 2);
    assert_int_equal(keys[1].after_first_twin, test->twin != NULL);
    test->key = keys[1];
    if (test->binding.image && sampler_needs_apron(&test->binding.sampler)) {
        apron_note_image(test->binding.image);
        apron_renew(test->binding.image);
    }
    run_columns(write_lookup, test, &inputs, data, &outputs);
}

/* Bytes between the texels are all ones, which is a NaN in a float format. */
static Image *random_image(Random *random, ImageShape shape)
{
    Image *image = image_create(&shape);
    assert_non_null(image);
    memset(image->storage->bytes, 0xff, image->storage->size + STORAGE_PADDING);
    for (ImageSlice slice = {image, 0, 0}; slice.level < shape.levels; slice.level++) {
        const ImageLevel *level = &image->level[slice.level];
        for (slice.layer = 0; slice.layer < level->depth; slice.layer++)
            for (uint32_t i = 0; i < level->width * level->height * shape.samples; i++)
                random_texel(random, &shape.format,
                             image_texel(slice, i % level->width, i / level->width % level->height,
                                         i / level->width / level->height));
    }
    return image;
}

static ImageShape random_shape(Random *random, TextureTarget target, Format format)
{
    static const uint8_t sizes[] = {1, 2, 3, 4, 7, 8, 12, 16};
    uint32_t size[3];
    for (unsigned axis = 0; axis < 3; axis++)
        size[axis] = sizes[random_below(random, COUNT(sizes))];
    bool cube = target == TEXTURE_CUBE, multisample = target >= TEXTURE_2D_MULTISAMPLE;
    bool deep = target == TEXTURE_3D || target == TEXTURE_1D_ARRAY || target == TEXTURE_2D_ARRAY ||
                target == TEXTURE_2D_MULTISAMPLE_ARRAY;
    return (ImageShape){
        .format = format,
        .width = size[0],
        .height = cube                      ? size[0]
                  : target_axes(target) > 1 ? size[1]
                                            : 1,
        .depth = cube   ? 6
                 : deep ? size[2]
                        : 1,
        .levels = target == TEXTURE_RECTANGLE || target >= TEXTURE_BUFFER ? 1 : (uint8_t)(1 + random_below(random, 4)),
        .samples = multisample ? 4 : 1,
        .volume = target == TEXTURE_3D};
}

static SamplerState random_sampler(Random *random, const Format *format)
{
    bool integer = format_is_integer(format);
    SamplerState sampler = {.min_lod = -1000, .max_lod = 1000};
    sampler.magnify = (uint8_t)(FILTER_NEAREST + (!integer && random_below(random, 3)));
    sampler.minify = (uint8_t)(FILTER_NEAREST + (!integer && random_below(random, 3)));
    sampler.mipmap = (uint8_t)random_below(random, integer ? 2 : 3);
    sampler.seamless = random_below(random, 3);
    sampler.compares = !integer && !format->bits[1] && format->bits[0] > 8 && random_below(random, 3);
    sampler.compare = (uint8_t)random_below(random, 8);
    for (unsigned i = 0; i < 4; i++) {
        sampler.wrap[i % 3] = (uint8_t)(random_below(random, 7) % 6);
        sampler.border[i] = random_below(random, 2) * (integer ? 1 : float_bits(1));
    }
    if (!random_below(random, 4)) {
        sampler.lod_bias = (float)random_below(random, 9) / 4 - 1;
        sampler.min_lod = (float)random_below(random, 7) / 4 - 1;
        sampler.max_lod = sampler.min_lod + (float)random_below(random, 12) / 4;
    }
    return sampler;
}

static Case random_case(Random *random, TextureTarget target)
{
    const Format formats[] = {COLOR_FORMATS,
                              FORMAT_R11G11B10,
                              FORMAT_DEPTH24(0),
                              format_plain(ENCODING_UNORM, 1, 16),
                              format_plain(ENCODING_SINT, 2, 16),
                              format_plain(ENCODING_FLOAT, 1, 32)};
    Case test = {.target = target, .kind = SAMPLE_LOD, .has_lod = true};
    TextureBinding *binding = &test.binding;
    binding->format = formats[random_below(random, COUNT(formats))];
    binding->image = random_image(random, random_shape(random, target, binding->format));
    binding->base_level = binding->image->shape.levels > 2 && random_below(random, 2);
    binding->level_count = binding->image->shape.levels - binding->base_level;
    binding->sampler = random_sampler(random, &binding->format);
    for (uint8_t i = 0; i < 4; i++)
        binding->swizzle[i] = random_below(random, 8) ? i : (uint8_t)random_below(random, 6);
    test.has_offset = target != TEXTURE_CUBE && !random_below(random, 3);
    return test;
}

/* Runs of items stay near one place and one level, so that some vectors skip work and others do not. */
static void random_operands(Random *random, const Case *test)
{
    float reach = test->target == TEXTURE_RECTANGLE ? 20 : 2.5F;
    for (unsigned item = 0; item < ITEMS; item++) {
        bool calm = item / 16 % 3 == 0 && item % 16;
        for (unsigned axis = 0; axis < 3; axis++) {
            float place =
                calm ? bits_float(inputs.word[axis][item - 1]) + 1e-3F : random_between(random, -reach, reach);
            inputs.word[COORDINATE + axis][item] = float_bits(place);
            inputs.word[OFFSET + axis][item] = random_below(random, 16) - 8;
        }
        inputs.word[REFERENCE][item] = float_bits(random_between(random, 0.01F, 0.99F));
        inputs.word[LOD][item] =
            calm ? inputs.word[LOD][item - 1] : float_bits((float)random_below(random, 20) / 4 - 1);
    }
}

static ReferenceLookup lookup_of_item(const Case *test, unsigned item)
{
    ReferenceLookup lookup = {.binding = &test->binding,
                              .target = test->target,
                              .reference = bits_float(inputs.word[REFERENCE][item]),
                              .lod = bits_float(inputs.word[LOD][item])};
    for (unsigned axis = 0; axis < 3; axis++) {
        lookup.coordinate[axis] = bits_float(inputs.word[COORDINATE + axis][item]);
        lookup.offset[axis] = test->has_offset ? (int32_t)inputs.word[OFFSET + axis][item] : 0;
    }
    return lookup;
}

static void lookups_match_the_reference(void **state)
{
    (void)state;
    Random random = {1};
    for (unsigned round = 0; round < 700; round++) {
        Case test = random_case(&random, round % TEXTURE_BUFFER);
        random_operands(&random, &test);
        test.twin = round % 3 ? NULL : image_create(&test.binding.image->shape);
        run_case(&test);
        image_release(test.twin);
        for (unsigned item = 0; item < ITEMS; item++) {
            ReferenceLookup lookup = lookup_of_item(&test, item);
            double expected[4];
            reference_sample(&lookup, expected);
            for (unsigned i = 0; i < 4 && !lookup.on_edge; i++)
                assert_near(component_value(&test.binding.format, outputs.word[i][item]), expected[i],
                            (target_axes(test.target) + 0.3) / (2 * FRACTION_ONE), "round %u, item %u", round, item);
        }
        image_release(test.binding.image);
    }
}

/* A trilinear 64x64 texture whose every texel holds the number of its level. */
static Case level_meter(TextureTarget target, SampleKind kind)
{
    Format format = format_plain(ENCODING_FLOAT, 1, 32);
    uint32_t depth = target == TEXTURE_CUBE ? 6 : target == TEXTURE_3D ? 64 : 1;
    Image *image =
        image_create(&(ImageShape){format, 64, target_axes(target) > 1 ? 64 : 1, depth, 7, 1, target == TEXTURE_3D});
    assert_non_null(image);
    for (unsigned level = 0; level < 7; level++)
        for (uint32_t offset = image->level[level].offset; offset < image->storage->size; offset += 4)
            memcpy(image->storage->bytes + offset, &(float){(float)level}, 4);
    SamplerState sampler = {
        .magnify = FILTER_LINEAR, .minify = FILTER_LINEAR, .mipmap = FILTER_LINEAR, .max_lod = 1000};
    return (Case){.binding = {image, format, 0, 7, {0, 1, 2, 3}, sampler}, .target = target, .kind = kind};
}

/* Each quad steps `2^lod` texels along one axis, in x or y, and a quarter as far the other way. */
static void set_footprints(const Case *test, double lods[ITEMS])
{
    bool cube = test->target == TEXTURE_CUBE;
    memset(&inputs, 0, sizeof inputs);
    for (unsigned item = 0; item < ITEMS; item++) {
        unsigned quad = item / 4, axes = target_axes(test->target), axis = quad / 2 % axes, other = (axis + 1) % axes;
        lods[item] = 2 + quad * 0.04;
        float step = (float)exp2(lods[item]) / (cube ? 32 : 64), place[3] = {-0.3F, -0.2F, 1};
        inputs.word[(quad % 2 ? DDY : DDX) + axis][item] = float_bits(step);
        inputs.word[(quad % 2 ? DDX : DDY) + other][item] = float_bits(step / 4);
        for (unsigned i = 0; i < 3; i++)
            inputs.word[COORDINATE + i][item] =
                float_bits(place[i] + (item & 1 ? bits_float(inputs.word[DDX + i][item]) : 0) +
                           (item & 2 ? bits_float(inputs.word[DDY + i][item]) : 0));
        inputs.word[LOD][item] = float_bits(item % 3 * -0.5F);
        lods[item] += test->has_lod ? item % 3 * -0.5 : 0;
    }
}

static void the_level_follows_the_footprint(void **state)
{
    (void)state;
    for (unsigned variant = 0; variant < 4 * 4; variant++) {
        Case test = level_meter(variant / 4, variant % 4 == 1 ? SAMPLE_GRADIENT : SAMPLE_IMPLICIT);
        test.has_lod = variant % 4 == 2;
        bool anisotropic = variant % 4 == 3 && test.target == TEXTURE_2D;
        test.binding.sampler.max_anisotropy = anisotropic ? 16 : 1;
        double lods[ITEMS];
        set_footprints(&test, lods);
        run_case(&test);
        for (unsigned item = 0; item < ITEMS; item++)
            assert_near(bits_float(outputs.word[0][item]), lods[item] - (anisotropic ? 2 : 0), 0.026,
                        "variant %u, item %u", variant, item);
        image_release(test.binding.image);
    }
}

/* Rows are 0 and 1 by turns, and the footprint is eight texels long and one high. */
static void anisotropy_blurs_only_along_the_footprint(void **state)
{
    (void)state;
    Case test = level_meter(TEXTURE_2D, SAMPLE_GRADIENT);
    test.binding.sampler.max_anisotropy = 8;
    for (uint32_t i = 0; i < 64 * 64; i++)
        memcpy(image_texel((ImageSlice){test.binding.image, 0, 0}, i % 64, i / 64, 0), &(float){(float)(i / 64 % 2)},
               4);
    memset(&inputs, 0, sizeof inputs);
    for (unsigned item = 0; item < ITEMS; item++) {
        inputs.word[COORDINATE + 1][item] = float_bits(((float)(item >> 1) + 0.5F) / 64);
        inputs.word[DDX + item % 2][item] = float_bits(8.0F / 64);
        inputs.word[DDY + !(item % 2)][item] = float_bits(1.0F / 64);
    }
    run_case(&test);
    for (unsigned item = 0; item < ITEMS; item++)
        assert_near(bits_float(outputs.word[0][item]), item % 2 ? 0.5 : item >> 1 & 1, 1e-6, "item %u", item);
    image_release(test.binding.image);
}

static void check_fetch(const Case *test, unsigned item)
{
    const TextureBinding *binding = &test->binding;
    bool multisample = binding->image->shape.samples > 1;
    uint32_t lod = inputs.word[LOD][item], level = multisample ? 0 : lod, index[3] = {0},
             axes = target_axes(test->target);
    for (unsigned axis = 0; axis < axes; axis++)
        index[axis] = inputs.word[COORDINATE + axis][item] + (test->has_offset ? inputs.word[OFFSET + axis][item] : 0);
    if (test->target == TEXTURE_1D_ARRAY || test->target == TEXTURE_2D_ARRAY ||
        test->target == TEXTURE_2D_MULTISAMPLE_ARRAY)
        index[2] = inputs.word[COORDINATE + axes][item];
    ImageSlice slice = {binding->image, binding->base_level + level, index[2]};
    const ImageLevel *shape = &binding->image->level[slice.level];
    bool inside =
        level < binding->level_count && index[0] < shape->width && index[1] < shape->height && index[2] < shape->depth;
    double expected[6] = {[SWIZZLE_ONE] = 1};
    reference_unpack(&binding->format,
                     inside ? image_texel(slice, index[0], index[1], multisample ? lod : 0) : (uint8_t[16]){0},
                     expected);
    for (unsigned i = 0; i < 4; i++)
        assert_near(component_value(&binding->format, outputs.word[i][item]), expected[binding->swizzle[i]], 2e-4,
                    "item %u", item);
}

static void fetches_read_one_texel_or_nothing(void **state)
{
    (void)state;
    Random random = {2};
    for (unsigned round = 0; round < 200; round++) {
        TextureTarget target = round % TEXTURE_TARGET_COUNT;
        Case test = random_case(&random, target == TEXTURE_CUBE ? TEXTURE_2D : target);
        test.kind = SAMPLE_FETCH;
        for (unsigned item = 0; item < ITEMS; item++)
            for (unsigned column = 0; column < OFFSET + 3; column++)
                inputs.word[column][item] = column == LOD ? random_below(&random, 4) : random_below(&random, 6) - 1;
        run_case(&test);
        for (unsigned item = 0; item < ITEMS; item++)
            check_fetch(&test, item);

        test.kind = SAMPLE_SIZE;
        inputs.word[LOD][0] = test.binding.level_count - 1U;
        run_case(&test);
        const ImageLevel *last = &test.binding.image->level[test.binding.image->shape.levels - 1];
        assert_int_equal(outputs.word[0][0], last->width);
        assert_int_equal(outputs.word[1][0], target_axes(test.target) > 1      ? last->height
                                             : test.target == TEXTURE_1D_ARRAY ? last->depth
                                                                               : 0);
        image_release(test.binding.image);
    }
}

/* Every texel is 0 and every other byte is not, so a lookup that strays shows, even without a sanitizer. */
static void zero_texels(Image *image)
{
    for (ImageSlice slice = {image, 0, 0}; slice.level < image->shape.levels; slice.level++) {
        const ImageLevel *level = &image->level[slice.level];
        for (slice.layer = 0; slice.layer < level->depth; slice.layer++)
            for (uint32_t row = 0; row < level->height * image->shape.samples; row++)
                memset(image_texel(slice, 0, row % level->height, row / level->height), 0,
                       level->width * image->shape.format.bytes);
    }
}

static void wild_operands_and_wrong_targets_stay_inside(void **state)
{
    (void)state;
    const float wild[] = {NAN, -NAN, INFINITY, -INFINITY, 3e38F, -3e38F, 0x1p31F, -0x1p23F, 1e-40F, -1e-9F, 0, 1, -1};
    Random random = {3};
    for (unsigned round = 0; round < 600; round++) {
        Case test = random_case(&random, random_below(&random, TEXTURE_TARGET_COUNT));
        TextureBinding *binding = &test.binding;
        test.target = random_below(&random, TEXTURE_TARGET_COUNT);
        test.kind = random_below(&random, SAMPLE_SIZE);
        binding->sampler.max_anisotropy = (float)random_below(&random, 4);
        binding->sampler.compares = false;
        binding->swizzle[0] = (uint8_t)format_field_component(&binding->format, 0);
        memset(binding->sampler.border, 0, sizeof binding->sampler.border);
        zero_texels(binding->image);
        for (unsigned i = 0; i < COLUMNS * ITEMS; i++)
            inputs.word[i / ITEMS][i % ITEMS] =
                random_below(&random, 3) ? float_bits(wild[random_below(&random, COUNT(wild))]) : random_bits(&random);
        run_case(&test);
        for (unsigned item = 0; item < ITEMS; item++)
            assert_near(outputs.word[0][item], 0, 0, "round %u, item %u", round, item);
        image_release(binding->image);
    }
}

static void an_incomplete_texture_is_opaque_black(void **state)
{
    (void)state;
    run_case(&(Case){.target = TEXTURE_2D});
    for (unsigned i = 0; i < 4; i++)
        assert_int_equal(outputs.word[i][0], float_bits(i == 3));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(lookups_match_the_reference),
                                       cmocka_unit_test(the_level_follows_the_footprint),
                                       cmocka_unit_test(anisotropy_blurs_only_along_the_footprint),
                                       cmocka_unit_test(fetches_read_one_texel_or_nothing),
                                       cmocka_unit_test(wild_operands_and_wrong_targets_stay_inside),
                                       cmocka_unit_test(an_incomplete_texture_is_opaque_black)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
