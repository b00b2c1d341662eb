/* Clears. One that replaces a whole image before anything is drawn only marks its tiles; any other is recorded, and
 * done in each tile in its turn. */
#include "render/lazy.h"
#include "render/scene.h"
#include "stages/texel.h"

enum { LANES = 16 };

static void write_pack_routine(Ir *ir, const void *format)
{
    Value rgba[4], words[MAX_TEXEL_WORDS];
    for (int i = 0; i < 4; i++)
        rgba[i] = ir_load(ir, ir_argument(ir, 0), 4 * i);
    texel_pack(ir, format, rgba, words);
    for (unsigned i = 0; i < format_words(format); i++)
        ir_store_lanes(ir, ir_argument(ir, 1), (int32_t)(4 * LANES * i), words[i]);
}

static bool pack(const Format *format, const uint32_t rgba[4], unsigned color_mask, struct ClearedWords *cleared)
{
    uint32_t lanes[4][LANES], fields[4] = {0};
    Routine *routine =
        routine_cached(write_pack_routine, format, sizeof *format, &(RoutineOptions){.name = "pack", .lanes = LANES});
    FloatMode callers = float_mode_enter();
    bool packed = routine && routine_run(routine, (const void *[IR_ARGUMENTS]){rgba, lanes}, 1);
    float_mode_leave(callers);
    routine_release(routine);

    texel_write_mask(format, color_mask, cleared->mask);
    texel_write_mask(format, 15, fields);
    cleared->all = packed;
    for (unsigned i = 0; i < format_words(format) && packed; i++) {
        cleared->texel[i] = lanes[i][0];
        cleared->any |= cleared->mask[i] != 0;
        cleared->all &= cleared->mask[i] == fields[i];
    }
    return packed;
}

static bool describe(const Target *target, const Clear *clear, ClearState *state)
{
    bool packed = true;
    for (int i = 0; i < MAX_COLOR_TARGETS; i++)
        if (target->color[i].image && clear->color_mask[i])
            packed &= pack(&target->color_format[i], clear->color[i], clear->color_mask[i],
                           &state->attachments[ATTACHMENT_COLOR + i]);
    if (target->depth.image && clear->clears_depth) {
        uint32_t depth = float_bits(clear->depth > 0 ? MIN(clear->depth, 1) : 0);
        packed &= pack(&target->depth.image->shape.format, (uint32_t[4]){depth, depth, depth, depth}, 15,
                       &state->attachments[ATTACHMENT_DEPTH]);
    }
    if (target->stencil.image && clear->stencil_mask)
        state->attachments[ATTACHMENT_STENCIL] =
            (struct ClearedWords){{clear->stencil}, {clear->stencil_mask}, true, clear->stencil_mask == UINT8_MAX};
    return packed;
}

/* Returns whether anything is left to record. */
static bool mark_whole_images(Renderer *renderer, ClearState *state)
{
    bool left = false;
    for (int i = 0; i < ATTACHMENT_COUNT; i++) {
        struct ClearedWords *cleared = &state->attachments[i];
        Image *image = renderer->attachments[i].slice.image;
        if (cleared->all && !renderer->batch_count && image_is_covered(image, state->area))
            cleared->any = cleared->all = !lazy_clear(image, cleared->texel);
        left |= cleared->any;
    }
    return left;
}

static bool record(Renderer *renderer, const Target *target, const Clear *clear)
{
    ClearState state = {.area = rect_intersection(clear->area, target_area(target))};
    if (rect_is_empty(state.area))
        return true;
    if (scene_is_full(renderer) || !renderer->batch_count)
        renderer_flush(renderer);
    if (!scene_set_target(renderer, target) || !describe(target, clear, &state))
        return false;
    if (!mark_whole_images(renderer, &state))
        return true;
    const ClearState *recorded = scene_snapshot(renderer, NULL, &state, sizeof state);
    Batch *batch = recorded ? scene_add_batch(renderer) : NULL;
    if (batch)
        batch->clear = recorded;
    return batch;
}

void renderer_clear(Renderer *renderer, const Target *target, const Clear *clear)
{
    if (!record(renderer, target, clear))
        renderer->out_of_memory = true;
}
