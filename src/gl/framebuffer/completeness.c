/* Whether a framebuffer is complete (GL 3.3, 4.4.4), and what draws and reads then see of it.
 *
 * As ARB_ES2_compatibility allows, a draw or read buffer with nothing attached does not make it incomplete. */
#include "gl/framebuffer/framebuffer_object.h"

static Verdict incomplete(GLenum status, const char *reason)
{
    return (Verdict){.status = status, .reason = reason};
}

/* The depth counts every layer of the image, or face of its cube. */
static Extent attachment_extent(const Attachment *attachment)
{
    Extent size = attachment_image(attachment)->size;
    return attachment->texture ? extent_in_storage(attachment->texture, size) : size;
}

/* Why an attachment is incomplete, or NULL. */
static const char *find_attachment_fault(Context *ctx, const Attachment *attachment, unsigned point)
{
    const TextureImage *image = attachment_image(attachment);
    if (extent_is_empty(image->size))
        return "an attached image has no storage";
    if (!(base_format_aspects(image->format->base) & point_aspect(point)))
        return "an image's format does not suit its attachment point";
    bool is_oes_float =
        is_es(ctx) && image->format->es_types[0] == GL_FLOAT && image->format_name == image->format->base;
    if (!internal_format_renders(ctx, image->format) || is_oes_float)
        return "an attached image's format cannot be rendered to";
    if (attachment->layer >= attachment_extent(attachment).depth)
        return "an attached layer is past the texture's last";
    if (attachment->layered && !texture_faces_match(attachment->texture, attachment->level))
        return "the faces of an attached cube map are not alike";
    if (attachment->layered && !texture_gather(ctx, attachment->texture, attachment->level, attachment->level))
        return "memory ran out";
    return NULL;
}

/* How two complete attachments disagree, if they do. */
static Verdict compare_attachments(const Attachment *a, const Attachment *b, bool both_color)
{
    const TextureImage *first = attachment_image(a), *second = attachment_image(b);
    if (first->samples != second->samples || first->varying_sample_locations != second->varying_sample_locations)
        return incomplete(GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE, "the attachments differ in their samples");
    if (a->layered != b->layered || (a->layered && both_color && a->texture->target != b->texture->target))
        return incomplete(GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS, "the attachments are not layered alike");
    return (Verdict){0};
}

static bool has_separate_depth_and_stencil(const Framebuffer *framebuffer)
{
    const Attachment *depth = &framebuffer->attachments[POINT_DEPTH],
                     *stencil = &framebuffer->attachments[POINT_STENCIL];
    const TextureImage *a = attachment_image(depth), *b = attachment_image(stencil);
    return a && b && (a != b || depth->layer != stencil->layer);
}

static Verdict judge_default(const Framebuffer *framebuffer)
{
    for (unsigned point = 0; point < POINT_COUNT; point++) {
        const TextureImage *image = attachment_image(&framebuffer->attachments[point]);
        if (image)
            return (Verdict){GL_FRAMEBUFFER_COMPLETE, NULL, image->size, image->samples};
    }
    return incomplete(GL_FRAMEBUFFER_UNDEFINED, "the context has no surface, and no framebuffer object is bound");
}

Verdict framebuffer_judge(Context *ctx, Framebuffer *framebuffer)
{
    if (framebuffer_is_default(framebuffer))
        return judge_default(framebuffer);
    Verdict verdict = {.status = GL_FRAMEBUFFER_COMPLETE, .size = {INT32_MAX, INT32_MAX, INT32_MAX}}, mismatch = {0};
    const Attachment *first = NULL;
    for (unsigned point = 0; point < POINT_COUNT; point++) {
        const Attachment *attachment = &framebuffer->attachments[point];
        if (!attachment_image(attachment))
            continue;
        const char *fault = find_attachment_fault(ctx, attachment, point);
        if (fault)
            return incomplete(GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT, fault);
        if (first && !mismatch.status)
            mismatch = compare_attachments(first, attachment, point < MAX_COLOR_TARGETS);
        first = first ? first : attachment;
        Extent size = attachment_extent(attachment);
        verdict.size = (Extent){MIN(verdict.size.width, size.width), MIN(verdict.size.height, size.height),
                                attachment->layered ? MIN(verdict.size.depth, size.depth) : 1};
    }
    if (!first)
        return incomplete(GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT, "nothing is attached");
    if (mismatch.status)
        return mismatch;
    if (is_es(ctx) && has_separate_depth_and_stencil(framebuffer))
        return incomplete(GL_FRAMEBUFFER_UNSUPPORTED, "depth and stencil are not the same image");
    verdict.samples = attachment_image(first)->samples;
    return verdict;
}

GLenum gl_check_framebuffer_status(Context *ctx, GLenum target)
{
    Framebuffer *framebuffer = framebuffer_bound(ctx, target);
    return framebuffer ? framebuffer_judge(ctx, framebuffer).status : 0;
}

bool framebuffer_require_complete(Context *ctx, Framebuffer *framebuffer, Verdict *verdict)
{
    *verdict = framebuffer_judge(ctx, framebuffer);
    REQUIRE_OR(false, ctx, verdict->status == GL_FRAMEBUFFER_COMPLETE, GL_INVALID_FRAMEBUFFER_OPERATION,
               "framebuffer %u is incomplete: %s", framebuffer->object.name, verdict->reason);
    return true;
}

Format framebuffer_color_format(const Context *ctx, const Image *image)
{
    return ctx->framebuffers.srgb ? image->shape.format : format_without_srgb(image->shape.format);
}

bool framebuffer_current_target(Context *ctx, Target *target)
{
    Framebuffer *framebuffer = ctx->framebuffers.draw;
    Verdict verdict;
    if (!framebuffer_require_complete(ctx, framebuffer, &verdict))
        return false;
    *target = (Target){.width = verdict.size.width,
                       .height = verdict.size.height,
                       .layers = verdict.size.depth,
                       .samples = MAX(verdict.samples, 1),
                       .depth = attachment_slice(framebuffer, POINT_DEPTH),
                       .stencil = attachment_slice(framebuffer, POINT_STENCIL)};
    for (unsigned i = 0; i < MAX_COLOR_TARGETS; i++) {
        unsigned point = framebuffer->draw_points[i];
        target->color[i] = attachment_slice(framebuffer, point);
        if (target->color[i].image)
            target->color_format[i] = framebuffer_color_format(ctx, target->color[i].image);
        ctx->framebuffers.front_drawn |= point == POINT_FRONT && framebuffer_is_default(framebuffer);
    }
    return true;
}

bool framebuffer_read_image(Context *ctx, Aspects aspects, TextureImage *image)
{
    Framebuffer *framebuffer = ctx->framebuffers.read;
    Verdict verdict;
    if (!framebuffer_require_complete(ctx, framebuffer, &verdict))
        return false;
    REQUIRE_OR(false, ctx, !verdict.samples || framebuffer_is_default(framebuffer), GL_INVALID_OPERATION,
               "a multisample framebuffer must be resolved by a blit before it is read");
    unsigned point = aspects == ASPECT_COLOR  ? framebuffer->read_point
                     : aspects & ASPECT_DEPTH ? POINT_DEPTH
                                              : POINT_STENCIL;
    *image = (TextureImage){.format = attachment_format(framebuffer, point),
                            .size = {verdict.size.width, verdict.size.height, 1}};
    if (aspects != ASPECT_STENCIL)
        image->planes[PLANE_MAIN] = attachment_slice(framebuffer, point);
    if (aspects & ASPECT_STENCIL)
        image->planes[PLANE_STENCIL] = attachment_slice(framebuffer, POINT_STENCIL);
    REQUIRE_OR(false, ctx, image->format && (!(aspects & ASPECT_STENCIL) || image->planes[PLANE_STENCIL].image),
               GL_INVALID_OPERATION, "the read framebuffer has no such buffer");
    return true;
}
