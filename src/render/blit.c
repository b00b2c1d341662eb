/* Blits (GL 3.3, section 4.3.2) and mipmap generation (3.8.11).
 *
 * A blit that keeps its size is a readback into the other image. The rest, and every mipmap, draw with the sampler:
 * a linear lookup at the centre of a texel of half the size is the mean of the texels under it.
 * Invariant: a pixel is written only if its centre maps to a place inside the source. */
#include "render/transfer_rows.h"

#include <math.h>

#include "stages/texel.h"

/* Resampling */

typedef struct ResampleKey {
    SamplerKey sampler;
    Format to;
    bool volume;
} ResampleKey;

typedef struct ResampleRow {
    uint32_t first_pixel;
    float step, start[3];
} ResampleRow;

/* The source coordinate at the centre of the first pixel written, and its change from one pixel to the next. */
typedef struct Mapping {
    double start, step;
} Mapping;

typedef struct Resample {
    Routine *routine;
    SamplerData source;
    Mapping mapping[3]; /* in texels; but from 0 to 1 for a volume */
    Pixels to;
    uint32_t size[3];
    size_t from_layer_stride, to_layer_stride;
} Resample;

static void write_resample(Ir *ir, const void *context)
{
    const ResampleKey *key = context;
    Value row = ir_argument(ir, ROW_PARAMETERS), rgba[4], words[4];
    SampleRequest request = {.target = key->volume ? TEXTURE_3D : TEXTURE_RECTANGLE, .kind = SAMPLE_LOD};
    Value *coordinate = request.operands.coordinate;
    for (unsigned axis = 0; axis < 3; axis++)
        coordinate[axis] = ir_load(ir, row, (int32_t)(offsetof(ResampleRow, start) + axis * sizeof(float)));
    Value pixel = ir_i2f(ir, ir_iadd(ir, ir_item(ir), ir_load(ir, row, offsetof(ResampleRow, first_pixel))));
    coordinate[0] = ir_ffma(ir, pixel, ir_load(ir, row, offsetof(ResampleRow, step)), coordinate[0]);
    sample_texture(ir, &key->sampler, ir_argument(ir, ROW_SOURCE), 0, &request, rgba);
    convert_components(ir, &key->sampler.format, &key->to, rgba);
    texel_pack(ir, &key->to, rgba, words);
    row_store(ir, &key->to, words);
}

static bool resample_row(const void *context, uint32_t number)
{
    const Resample *resample = context;
    uint32_t place[3] = {0, number % resample->size[1], number / resample->size[1]};
    ResampleRow parameters = {.step = (float)resample->mapping[0].step};
    for (unsigned axis = 0; axis < 3; axis++)
        parameters.start[axis] = (float)(resample->mapping[axis].start + place[axis] * resample->mapping[axis].step);
    SamplerData source = resample->source;
    source.texels += place[2] * resample->from_layer_stride;
    Row row = {.routine = resample->routine,
               .from = {(const uint8_t *)&source},
               .to = resample->to.first + place[1] * resample->to.stride + place[2] * resample->to_layer_stride,
               .to_bytes = resample->to.format.bytes,
               .parameters = &parameters.first_pixel};
    return row_run(&row, resample->size[0]);
}

/* Fills in the source and the routine, and runs it. Unless the source is a volume, each layer has its own. */
static bool run_resample(Resample *resample, const ImageView *from, bool linear, bool volume)
{
    Filter filter = linear ? FILTER_LINEAR : FILTER_NEAREST;
    TextureBinding binding = {.image = from->slice.image,
                              .format = from->format,
                              .base_level = (uint8_t)from->slice.level,
                              .level_count = 1,
                              .swizzle = {0, 1, 2, 3},
                              .sampler = {.wrap = {WRAP_CLAMP_TO_EDGE, WRAP_CLAMP_TO_EDGE, WRAP_CLAMP_TO_EDGE},
                                          .magnify = filter,
                                          .minify = filter}};
    ResampleKey key = {.to = resample->to.format, .volume = volume};
    sampler_describe(&binding, &key.sampler, &resample->source);
    resample->source.texels = image_texel(from->slice, 0, 0, 0);
    resample->from_layer_stride = volume ? 0 : resample->source.level[0].layer_stride;
    resample->routine =
        routine_cached(write_resample, &key, sizeof key, &(RoutineOptions){.name = "resample", .lanes = 16});
    if (!resample->routine)
        return false;
    bool done = rows_spread(resample_row, resample, resample->size[1] * resample->size[2], resample->size[0], 2000);
    routine_release(resample->routine);
    return done;
}

bool transfer_generate_mipmaps(Renderer *renderer, Image *image, uint32_t base_level, uint32_t last_level)
{
    renderer_sync_image(renderer, image, ACCESS_WRITE);
    for (uint32_t level = base_level; level < MIN(last_level, image->shape.levels - 1U); level++) {
        const ImageLevel *large = &image->level[level], *small = &image->level[level + 1];
        ImageView from = {{image, level, 0}, image->shape.format}, to = {{image, level + 1, 0}, image->shape.format};
        Resample resample = {.to = view_pixels(&to, 0, 0, 0),
                             .size = {small->width, small->height, small->depth},
                             .to_layer_stride = small->layer_stride};
        uint32_t extent[3] = {large->width, large->height, large->depth};
        for (unsigned axis = 0; axis < 3; axis++) {
            double step = (image->shape.volume ? 1.0 : extent[axis]) / resample.size[axis];
            resample.mapping[axis] = (Mapping){step / 2, step};
        }
        if (!run_resample(&resample, &from, true, image->shape.volume))
            return false;
    }
    return true;
}

/* Blits */

/* Narrows the pixels from `*low` to `*high` to those that the blit writes, and returns how they map to the source. */
static Mapping clip_axis(double from0, double from1, double to0, double to1, uint32_t source_size, int32_t *low,
                         int32_t *high)
{
    double step = (from1 - from0) / (to1 - to0);
    double at_zero = to0 + (0 - from0) / step, at_end = to0 + (source_size - from0) / step;
    double first = MAX(MIN(to0, to1), ceil(MIN(at_zero, at_end) - 0.5));
    double end = MIN(MAX(to0, to1), ceil(MAX(at_zero, at_end) - 0.5));
    int32_t least = *low, most = *high;
    *low = (int32_t)CLAMP(first, least, most);
    *high = (int32_t)CLAMP(end, least, most);
    return (Mapping){from0 + (*low + 0.5 - to0) * step, step};
}

static bool copy_area(Renderer *renderer, const Blit *blit, Rect area, const Mapping mapping[2])
{
    bool flips = mapping[1].step < 0;
    int32_t width = area.x1 - area.x0, height = area.y1 - area.y0;
    int32_t x = (int32_t)mapping[0].start, y = (int32_t)mapping[1].start - (flips ? height - 1 : 0);
    Image *source = blit->from.slice.image, *target = blit->to.slice.image;
    Reading reading = {
        &blit->from, {x, y, x + width, y + height}, .resolves = target->shape.samples == 1 && !blit->first_sample};
    if (!flips && image_is_covered(source, reading.area) && image_is_covered(target, area))
        reading.heir = target;
    for (unsigned sample = 0; sample < target->shape.samples; sample++) {
        reading.sample = sample % source->shape.samples;
        reading.to = view_pixels(&blit->to, area.x0, flips ? area.y1 - 1 : area.y0, sample);
        reading.to.stride *= flips ? -1 : 1;
        if (!transfer_read_samples(renderer, &reading))
            return false;
    }
    return true;
}

static bool stretch_area(Renderer *renderer, const Blit *blit, Rect area, const Mapping mapping[2])
{
    renderer_sync_image(renderer, blit->from.slice.image, ACCESS_READ);
    for (unsigned sample = 0; sample < blit->to.slice.image->shape.samples; sample++) {
        Resample resample = {.mapping = {mapping[0], mapping[1]},
                             .to = view_pixels(&blit->to, area.x0, area.y0, sample),
                             .size = {(uint32_t)(area.x1 - area.x0), (uint32_t)(area.y1 - area.y0), 1}};
        if (!run_resample(&resample, &blit->from, blit->linear, false))
            return false;
    }
    return true;
}

/* The pixels of the source that an area can read, with one more all around for filtering. */
static Rect source_reach(Rect area, const Mapping mapping[2], Rect source)
{
    double x0 = mapping[0].start, x1 = x0 + (area.x1 - area.x0 - 1) * mapping[0].step;
    double y0 = mapping[1].start, y1 = y0 + (area.y1 - area.y0 - 1) * mapping[1].step;
    return rect_intersection(source, (Rect){(int32_t)MIN(x0, x1) - 1, (int32_t)MIN(y0, y1) - 1,
                                            (int32_t)MAX(x0, x1) + 2, (int32_t)MAX(y0, y1) + 2});
}

static bool keeps_size(const Mapping mapping[2])
{
    return mapping[0].step == 1 && fabs(mapping[1].step) == 1;
}

static bool write_area(Renderer *renderer, const Blit *blit, Rect area, const Mapping mapping[2])
{
    transfer_prepare_write(renderer, &blit->to.slice, area);
    return (keeps_size(mapping) ? copy_area : stretch_area)(renderer, blit, area, mapping);
}

/* Resolves what the blit reads into an image of its own, and blits from that. */
static bool write_through_copy(Renderer *renderer, const Blit *blit, Rect area, Mapping mapping[2], Rect reach)
{
    Image *copy = image_create(&(ImageShape){.format = blit->from.format,
                                             .width = (uint32_t)(reach.x1 - reach.x0),
                                             .height = (uint32_t)(reach.y1 - reach.y0),
                                             .depth = 1,
                                             .levels = 1,
                                             .samples = 1});
    if (!copy)
        return false;
    Blit second = *blit;
    second.from.slice = (ImageSlice){.image = copy};
    mapping[0].start -= reach.x0;
    mapping[1].start -= reach.y0;
    Reading reading = {&blit->from, reach, view_pixels(&second.from, 0, 0, 0), .resolves = !blit->first_sample};
    bool done = transfer_read_samples(renderer, &reading) && write_area(renderer, &second, area, mapping);
    image_release(copy);
    return done;
}

bool transfer_blit(Renderer *renderer, const Blit *blit)
{
    const Rect *from = &blit->from_area, *to = &blit->to_area;
    Rect source = slice_area(blit->from.slice), area = rect_intersection(blit->scissor, slice_area(blit->to.slice));
    if (from->x0 == from->x1 || from->y0 == from->y1 || to->x0 == to->x1 || to->y0 == to->y1 || rect_is_empty(area))
        return true;
    Mapping mapping[2] = {clip_axis(from->x0, from->x1, to->x0, to->x1, (uint32_t)source.x1, &area.x0, &area.x1),
                          clip_axis(from->y0, from->y1, to->y0, to->y1, (uint32_t)source.y1, &area.y0, &area.y1)};
    if (rect_is_empty(area))
        return true;
    Rect reach = source_reach(area, mapping, source);
    bool overlaps = memcmp(&blit->from.slice, &blit->to.slice, sizeof(ImageSlice)) == 0 &&
                    !rect_is_empty(rect_intersection(reach, area));
    if (overlaps || (blit->from.slice.image->shape.samples > 1 && !keeps_size(mapping)))
        return write_through_copy(renderer, blit, area, mapping, reach);
    return write_area(renderer, blit, area, mapping);
}
