/* Transform feedback (OpenGL 3.3, section 2.16).
 *
 * A primitive's place in the buffers follows from its number in the draw. That is known when a piece is recorded,
 * so pieces are captured on every thread, and again without harm if they are run again. After a geometry shader it
 * is known only by counting, so such a draw takes one thread. */
#include "render/assembler.h"

void capture_plan(Capture *capture, const Feedback *feedback, const VertexLayout *layout, Shape shape)
{
    *capture = (Capture){.feedback = feedback, .limit = UINT32_MAX};
    for (int i = 0; i < MAX_FEEDBACK_BUFFERS; i++) {
        const StorageRange *room = &feedback->room[i];
        uint32_t size = room->storage && room->offset < room->storage->size
                            ? MIN(room->size, room->storage->size - room->offset)
                            : 0;
        if (feedback->stride[i])
            capture->limit = MIN(capture->limit, size / (feedback->stride[i] * shape));
    }
    for (uint32_t i = 0; i < feedback->word_count; i++) {
        const struct FeedbackWord *word = &feedback->words[i];
        struct CaptureRun next = {(uint16_t)(4 * slots_below(&layout->cold, word->slot)), word->offset, 4,
                                  word->buffer};
        struct CaptureRun *last = capture->run_count ? &capture->runs[capture->run_count - 1] : NULL;
        if (last && last->buffer == next.buffer && last->from + last->size == next.from &&
            last->to + last->size == next.to && last->size < 16)
            last->size += 4;
        else
            capture->runs[capture->run_count++] = next;
    }
}

typedef struct Copy {
    uint8_t *to;
    const uint8_t *from;
    size_t to_stride, from_stride;
    const uint32_t *numbers;
    uint32_t count;
} Copy;

ALWAYS_INLINE void copy_run(Copy copy, size_t size)
{
    for (size_t i = 0; i < copy.count; i++)
        memcpy(copy.to + i * copy.to_stride, copy.from + copy.numbers[i] * copy.from_stride, size);
}

void capture_primitives(Assembler *a, const uint32_t *corners, uint32_t base, uint32_t count, Shape shape)
{
    const Capture *capture = &a->renderer->capture;
    uint64_t first = a->primitive_number;
    a->primitive_number += count;
    count = (uint32_t)(MIN(first + count, capture->limit) - MIN(first, capture->limit));
    a->batch->primitives_written += count;
    for (uint32_t i = 0; count && i < capture->run_count; i++) {
        const struct CaptureRun *run = &capture->runs[i];
        const StorageRange *room = &capture->feedback->room[run->buffer];
        size_t stride = capture->feedback->stride[run->buffer];
        Copy copy = {room->storage->bytes + room->offset + first * shape * stride + run->to,
                     (const uint8_t *)cold_vertex(a, base) + run->from,
                     stride,
                     a->plan->layout.cold_stride,
                     corners,
                     count * shape};
        switch (run->size) {
        case 4: copy_run(copy, 4); break;
        case 8: copy_run(copy, 8); break;
        case 12: copy_run(copy, 12); break;
        default: copy_run(copy, 16);
        }
    }
}
