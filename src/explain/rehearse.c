/* Running variations of a draw where they do no harm, and counting what comes of them. */
#include <stdlib.h>

#include "explain/explainer.h"

/* Roughly, in the time of one fragment. */
enum { WORK_OF_A_TAKE = 4096, WORK_OF_A_VERTEX = 4 };

Take *take_copy(const Draw *draw, const Take *take)
{
    return arena_copy(&draw->explainer->arena, take, sizeof *take);
}

/* The arena's reference is never dropped, and the renderer's are gone by the end of each take. */
Storage *scratch_storage(Explainer *explainer, size_t size)
{
    Storage *storage = ARENA_NEW(&explainer->arena, Storage);
    storage->references = 1;
    storage->size = (uint32_t)size;
    storage->bytes = arena_take(&explainer->arena, size + STORAGE_PADDING, 64);
    return storage;
}

ImageSlice stand_in(Explainer *explainer, Image **kept, Format format, const Target *target)
{
    ImageShape shape = {format, target->width, target->height, target->layers, 1, (uint8_t)target->samples, false};
    const ImageShape *old = *kept ? &(*kept)->shape : NULL;
    if (!old || !formats_equal(&old->format, &format) || old->width != shape.width || old->height != shape.height ||
        old->depth != shape.depth || old->samples != shape.samples) {
        image_release(*kept);
        *kept = image_create(&shape);
    }
    if (!*kept)
        give_up(explainer);
    renderer_sync_image(explainer->renderer, *kept, ACCESS_WRITE);
    return (ImageSlice){.image = *kept};
}

/* The rows of an area are numbered through every sample of every layer. */
static uint32_t row_count(const Target *target, Rect area)
{
    return rect_is_empty(area) ? 0 : (uint32_t)(area.y1 - area.y0) * target->samples * target->layers;
}

static uint8_t *row_at(const Target *target, ImageSlice slice, Rect area, uint32_t row)
{
    uint32_t line = row / target->samples, height = (uint32_t)(area.y1 - area.y0);
    slice.layer += line / height;
    return image_texel(slice, (uint32_t)area.x0, (uint32_t)area.y0 + line % height, row % target->samples);
}

static ImageSlice copy_slice(Explainer *explainer, Image **kept, const Target *target, ImageSlice from, Rect area)
{
    if (!from.image)
        return from;
    Format format = from.image->shape.format;
    ImageSlice to = stand_in(explainer, kept, format, target);
    renderer_sync_image(explainer->renderer, from.image, ACCESS_READ);
    explainer->work += (uint64_t)row_count(target, area) * (uint64_t)(area.x1 - area.x0) / 4;
    for (uint32_t row = 0; row < row_count(target, area); row++)
        memcpy(row_at(target, to, area, row), row_at(target, from, area, row),
               (size_t)(area.x1 - area.x0) * format.bytes);
    return to;
}

Target copy_target(Explainer *explainer, StandIns *kept, const Target *target, Rect area)
{
    Target copy = *target;
    for (unsigned i = 0; i < MAX_COLOR_TARGETS; i++)
        copy.color[i] = copy_slice(explainer, &kept->color[i], target, target->color[i], area);
    copy.depth = copy_slice(explainer, &kept->depth, target, target->depth, area);
    copy.stencil = copy_slice(explainer, &kept->stencil, target, target->stencil, area);
    return copy;
}

static Target without_images(const Target *target)
{
    return (Target){
        .width = target->width, .height = target->height, .layers = target->layers, .samples = target->samples};
}

void fill_depth(Explainer *explainer, const Target *target, ImageSlice depth, bool far_is_zero)
{
    Target only_depth = without_images(target);
    only_depth.depth = depth;
    renderer_clear(explainer->renderer, &only_depth,
                   &(Clear){.area = target_area(target), .clears_depth = true, .depth = far_is_zero ? 0 : 1});
    renderer_flush(explainer->renderer);
}

uint64_t vertex_work(const DrawCall *call)
{
    return MIN((uint64_t)call->count * call->instances, UINT32_MAX) * WORK_OF_A_VERTEX;
}

uint64_t perform(const Draw *draw, const Take *take)
{
    Renderer *renderer = draw->explainer->renderer;
    draw->explainer->samples_passed = 0;
    renderer_draw(renderer, &take->state, CHANGED_ALL, &take->call);
    renderer_flush(renderer);
    if (renderer_take_out_of_memory(renderer) || renderer_is_lost(renderer))
        give_up(draw->explainer);
    uint64_t samples = draw->explainer->samples_passed;
    draw->explainer->work += WORK_OF_A_TAKE + vertex_work(&take->call) + samples;
    return DIVIDE_UP(samples, take->state.target.samples);
}

/* `changed` has a flag for each pixel of the row. */
static void compare_row(const uint8_t *old, const uint8_t *new, size_t bytes, uint64_t place, Rect area, bool *changed,
                        Outcome *outcome)
{
    size_t width = (size_t)(area.x1 - area.x0);
    if (memcmp(old, new, width * bytes) == 0)
        return;
    for (size_t x = 0; x < width; x++, old += bytes, new += bytes) {
        if (memcmp(old, new, bytes) != 0) {
            outcome->changed += !changed[x];
            outcome->digest += hash_mix(hash_bytes(new, bytes), place + x);
            changed[x] = true;
        }
    }
}

static void compare_colors(Explainer *explainer, const Target *before, const Target *after, Rect area, Outcome *outcome)
{
    bool *changed = ARENA_ARRAY(&explainer->arena, bool, before->width);
    for (unsigned i = 0; i < MAX_COLOR_TARGETS; i++)
        if (after->color[i].image)
            renderer_sync_image(explainer->renderer, after->color[i].image, ACCESS_READ);
    for (uint32_t row = 0; row < row_count(before, area); row++) {
        if (row % before->samples == 0)
            memset(changed, false, before->width);
        for (unsigned i = 0; i < MAX_COLOR_TARGETS; i++) {
            const Image *image = after->color[i].image;
            if (!image)
                continue;
            const uint8_t *new = row_at(after, after->color[i], area, row);
            size_t bytes = image->shape.format.bytes, texel = (size_t)(new - image->storage->bytes) / bytes;
            compare_row(row_at(before, before->color[i], area, row), new, bytes, (uint64_t)i << 32 | texel, area,
                        changed, outcome);
        }
    }
}

Outcome rehearse(const Draw *draw, const Take *take, Rect area)
{
    Take *copy = take_copy(draw, take);
    copy->state.raster.scissor = area = rect_intersection(area, take->state.raster.scissor);
    if (rect_is_empty(area))
        return (Outcome){0};
    copy->state.target = copy_target(draw->explainer, &draw->explainer->rehearsal, &take->state.target, area);
    Outcome outcome = {.passed = perform(draw, copy)};
    compare_colors(draw->explainer, &take->state.target, &copy->state.target, area, &outcome);
    return outcome;
}

static Target perform_on_copy(const Draw *draw, const Take *take, StandIns *kept)
{
    Take *copy = take_copy(draw, take);
    Target *target = &copy->state.target;
    *target = copy_target(draw->explainer, kept, target, target_area(target));
    perform(draw, copy);
    if (target->color[0].image)
        renderer_sync_image(draw->explainer->renderer, target->color[0].image, ACCESS_READ);
    return *target;
}

ImageSlice picture_after(const Draw *draw)
{
    Target target = perform_on_copy(draw, draw->take, &draw->explainer->rehearsal);
    return target.color[0].image ? target.color[0] : target.depth;
}

bool find_difference(const Draw *draw, const Take *take, int pixel[2])
{
    Target other = perform_on_copy(draw, take, &draw->explainer->replay);
    ImageSlice own = picture_after(draw);
    for (uint32_t y = 0; other.color[0].image && y < other.height; y++)
        for (uint32_t x = 0; x < other.width; x++)
            if (memcmp(image_texel(own, x, y, 0), image_texel(other.color[0], x, y, 0),
                       own.image->shape.format.bytes) != 0)
                return memcpy(pixel, (int[]){(int)x, (int)y}, sizeof(int[2]));
    return false;
}

Take *take_without_tests(const Draw *draw, const Take *take)
{
    Take *copy = take_copy(draw, take);
    copy->state.target = without_images(&take->state.target);
    return copy;
}

/* The draw's vertices, with a fragment shader that is white everywhere. */
static Program *plain_program(const Draw *draw)
{
    Dossier *dossier = draw->facts->running.dossier;
    if (dossier->plain_code)
        return dossier->plain_code;
    Ir *ir = ir_create(&draw->explainer->arena);
    for (unsigned i = 0; i < 4; i++)
        ir_output(ir, SLOT_COLOR + i, ir_float(ir, 1));
    Shader *white = shader_create(ir, &(ShaderInfo){.stage = STAGE_FRAGMENT});
    const GlslStage *stages = draw->linked->stages;
    if (white)
        dossier->plain_code =
            program_create((const Shader *[]){stages[STAGE_VERTEX].shader, stages[STAGE_GEOMETRY].shader, white});
    free(white);
    if (!dossier->plain_code)
        give_up(draw->explainer);
    return dossier->plain_code;
}

Take *take_for_coverage(const Draw *draw, const Take *take)
{
    Take *copy = take_without_tests(draw, take);
    copy->state.program = plain_program(draw);
    copy->state.fragment = (FragmentState){0};
    return copy;
}

uint64_t count_fragments(const Draw *draw, const Take *take)
{
    return perform(draw, take_for_coverage(draw, take));
}

Funnel measure_funnel(const Draw *draw, const Take *take, Rect area)
{
    const FragmentState *state = &take->state.fragment;
    const Shader *shader = draw->linked->stages[STAGE_FRAGMENT].shader;
    Funnel funnel = {.fragments = count_fragments(draw, take)};
    if (!funnel.fragments)
        return funnel;
    bool may_kill = (shader && shader_usage(shader)->discards) || state->alpha_test || state->alpha_to_coverage ||
                    state->polygon_stipple;
    funnel.kept = funnel.past_stencil = may_kill ? perform(draw, take_without_tests(draw, take)) : funnel.fragments;
    if (state->tests.stencil_test && take->state.target.stencil.image) {
        Take *only_stencil = take_without_tests(draw, take);
        only_stencil->state.target.stencil = take->state.target.stencil;
        funnel.past_stencil = rehearse(draw, only_stencil, area).passed;
    }
    funnel.outcome = rehearse(draw, take, area);
    funnel.past_stencil = MAX(funnel.past_stencil, funnel.outcome.passed);
    return funnel;
}

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, UNTOUCHED = 0x7d /* in both bytes, a NaN that is never stored */ };

static void tally_color(Colors *colors, const uint16_t texel[4], int x, int y)
{
    bool has_nan = false, has_light = false;
    if (texel[0] == UNTOUCHED * 0x101)
        return;
    for (unsigned i = 0; i < 4; i++) {
        has_nan |= (texel[i] & ~HALF_SIGN) > HALF_INFINITY;
        has_light |= i < 3 && texel[i] & ~HALF_SIGN;
    }
    if (!colors->pixels++)
        memcpy(colors->first, (int[]){x, y}, sizeof colors->first);
    if (has_nan && !colors->with_nan++)
        memcpy(colors->first_nan, (int[]){x, y}, sizeof colors->first_nan);
    colors->with_alpha += texel[3] && !(texel[3] & HALF_SIGN);
    colors->with_light += has_light;
}

Colors probe_colors(const Draw *draw, const Take *take)
{
    Explainer *explainer = draw->explainer;
    Take *copy = take_copy(draw, take);
    Target *target = &copy->state.target;
    Rect area = copy->state.raster.scissor = rect_intersection(draw->outline.box, take->state.raster.scissor);
    memset(target->color, 0, sizeof target->color);
    *target = copy_target(explainer, &explainer->rehearsal, target, area);
    target->color_format[0] = format_plain(ENCODING_FLOAT, 4, 16);
    ImageSlice probe = target->color[0] = stand_in(explainer, &explainer->probe, target->color_format[0], target);
    for (uint32_t row = 0; row < row_count(target, area); row++)
        memset(row_at(target, probe, area, row), UNTOUCHED, (size_t)(area.x1 - area.x0) * sizeof(uint16_t[4]));
    copy->state.fragment.blend[0] = (BlendState){.color_mask = 15};
    copy->state.fragment.clamp_colors = false;
    perform(draw, copy);

    Colors colors = {0};
    renderer_sync_image(explainer->renderer, probe.image, ACCESS_READ);
    for (int y = area.y0; y < area.y1; y++)
        for (int x = area.x0; x < area.x1; x++)
            tally_color(&colors, (const uint16_t *)image_texel(probe, (uint32_t)x, (uint32_t)y, 0), x, y);
    return colors;
}
