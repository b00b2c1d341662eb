/* What a frame amounts to, and which of the findings that waited for its end are then worth telling.
 *
 * A frame is *blank* if its picture is one flat colour, and no draw left anything in any colour image, a query or a
 * buffer. Draws that only pass on what this frame rendered to a texture do not count. */
#include "explain/explainer.h"

enum { FRAME_PICTURE_SIDE = 1024 };

bool explainer_is_examining(const Explainer *explainer)
{
    const Inquiry *inquiry = explainer->inquiry;
    return inquiry->frames_ended >= inquiry->first_frame && !inquiry->is_finished;
}

ImageHistory *history_of(Explainer *explainer, const Image *image)
{
    Frame *frame = &explainer->frame;
    for (uint32_t i = frame->images.count; i--;)
        if (frame->images.items[i].image == image)
            return &frame->images.items[i];
    LIST_PUSH(&frame->arena, frame->images, (ImageHistory){.image = image});
    return &frame->images.items[frame->images.count - 1];
}

void frame_note_target(Explainer *explainer, const Target *target)
{
    Frame *frame = &explainer->frame;
    ImageSlice slice = target->color[0].image ? target->color[0] : target->depth;
    frame->has_begun = true;
    if (slice.image) {
        image_retain(slice.image);
        image_release(frame->last_target.image);
        frame->last_target = slice;
    }
}

static void erase(Explainer *explainer, ImageHistory *history)
{
    if (history->draws_shown) {
        const char *message = arena_printf(
            &explainer->arena, "a clear erased what %llu %s had drawn (%llu %s) before it was shown or read",
            COUNTED(history->draws_shown, "draw"), COUNTED(history->pixels_changed, "pixel"));
        /* A multisample image is shown through another. */
        report_outside_draw(explainer,
                            (Finding){FINDING_CLEARED_AFTER_DRAW,
                                      history->image->shape.samples > 1 ? IF_BLANK : IF_BLANK_AND_SHOWN, message,
                                      "Clear first, then draw, then swap or read the pixels.",
                                      .subject = (uintptr_t)history->image},
                            history->last_draw_shown, "glClear");
    }
    history->pixels_changed = 0;
    history->draws_shown = 0;
}

void frame_clear(Explainer *explainer, const Target *target, const Clear *clear, bool depth_was_masked)
{
    frame_note_target(explainer, target);
    if (!explainer_is_examining(explainer))
        return;
    explainer->frame.phantom_serves = NULL;
    if (target->depth.image) {
        ImageHistory *history = history_of(explainer, target->depth.image);
        history->was_cleared |= clear->clears_depth;
        history->cleared_depth = clear->clears_depth ? clear->depth : history->cleared_depth;
        history->clear_was_masked |= depth_was_masked;
    }
    Rect whole = target_area(target);
    for (unsigned i = 0; i < MAX_COLOR_TARGETS && memcmp(&clear->area, &whole, sizeof whole) == 0; i++) {
        const Image *image = target->color[i].image;
        if (image && clear->color_mask[i] == 15 && image->shape.depth == 1 && image->shape.levels == 1)
            erase(explainer, history_of(explainer, image));
    }
}

static bool is_blank(Explainer *explainer, ImageSlice picture)
{
    const Frame *frame = &explainer->frame;
    for (uint32_t i = 0; i < frame->images.count; i++)
        if (frame->images.items[i].draws_shown)
            return false;
    return !frame->has_side_effects && (!picture.image || picture_is_flat(explainer, picture));
}

static bool was_seen_outside(const Frame *frame, uint64_t mesh)
{
    for (uint32_t i = 0; i < frame->meshes_seen_outside.count; i++)
        if (frame->meshes_seen_outside.items[i] == mesh)
            return true;
    return false;
}

static void deliver_held(Explainer *explainer, ImageSlice picture, bool blank)
{
    const Frame *frame = &explainer->frame;
    const Report *end = frame->held.items + frame->held.count;
    for (const Report *held = frame->held.items; held < end; held++)
        if (held->condition == UNLESS_SEEN_OUTSIDE
                ? !was_seen_outside(frame, held->subject)
                : blank && (held->condition == IF_BLANK ||
                            (held->condition == IF_BLANK_AND_SHOWN && held->subject == (uintptr_t)picture.image)))
            deliver(explainer, held);
    for (const Report *held = frame->held.items; held < end && blank && !frame->has_findings; held++)
        if (held->condition == IF_BLANK_AND_UNEXPLAINED)
            deliver(explainer, held);
}

static void judge(Explainer *explainer, ImageSlice picture, const char *cause)
{
    Inquiry *inquiry = explainer->inquiry;
    bool blank = is_blank(explainer, picture);
    deliver_held(explainer, picture, blank);
    Record record = record_begin(&explainer->arena, "frame");
    put_integer(&record, "frame", inquiry->frames_ended);
    put_text(&record, "ended_by", cause);
    put_integer(&record, "draws", explainer->frame.draw_count);
    put_bool(&record, "blank", blank);
    if (picture.image) {
        put_integer(&record, "width", picture.image->level[picture.level].width);
        put_integer(&record, "height", picture.image->level[picture.level].height);
    }
    if (picture.image && inquiry->wants_pictures)
        put_picture(explainer, &record, picture, FRAME_PICTURE_SIDE);
    emit(explainer, record_end(&record));
}

void frame_forget(Explainer *explainer)
{
    Frame *frame = &explainer->frame;
    image_release(frame->last_target.image);
    arena_reset(&frame->arena);
    *frame = (Frame){.arena = frame->arena};
    explainer->frame_serial++;
}

void frame_end(Explainer *explainer, ImageSlice picture, const char *cause)
{
    enum { MOST_FRAMES_WITHOUT_DRAWS = 60 };
    Inquiry *inquiry = explainer->inquiry;
    const Frame *frame = &explainer->frame;
    if (explainer_is_examining(explainer)) {
        judge(explainer, picture, cause);
        if (inquiry->frames_left != UNLIMITED)
            inquiry->frames_left -= frame->draw_count || inquiry->frames_ended >= MOST_FRAMES_WITHOUT_DRAWS;
    }
    inquiry->frames_ended += frame->has_begun;
    frame_forget(explainer);
    if (!inquiry->frames_left || inquiry->frames_ended > inquiry->last_frame) {
        inquiry->is_finished = true;
        emit(explainer, "{\"type\":\"end\"}\n");
    }
}
