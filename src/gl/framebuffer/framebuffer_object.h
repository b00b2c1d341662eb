/* The inside of framebuffers and renderbuffers.
 *
 * The default framebuffer is an object like the others, whose attachments are nameless renderbuffers that hold the
 * surface's images. Nothing is cached here: completeness is judged from the attachments whenever it is needed. */
#pragma once

#include "gl/texture/texture_object.h"

struct Renderbuffer {
    Object object;
    TextureImage image;
};

typedef struct Attachment {
    Texture *texture; /* at most one of these two is set */
    Renderbuffer *renderbuffer;
    GLint level, face, layer;
    bool layered;
} Attachment;

/* Indices of attachments. The colour ones come first. */
enum {
    POINT_FRONT = 0, /* of the default framebuffer */
    POINT_BACK = 1,
    POINT_DEPTH = MAX_COLOR_TARGETS,
    POINT_STENCIL,
    POINT_COUNT,
    POINT_NONE = POINT_COUNT /* never has an image */
};

static inline Aspects point_aspect(unsigned point)
{
    return point == POINT_DEPTH ? ASPECT_DEPTH : point == POINT_STENCIL ? ASPECT_STENCIL : ASPECT_COLOR;
}

/* A colour point here counts draw buffers, not attachments. */
static inline ImageSlice *target_slice(Target *target, unsigned point)
{
    return point == POINT_DEPTH ? &target->depth : point == POINT_STENCIL ? &target->stencil : &target->color[point];
}

struct Framebuffer {
    Object object;
    Attachment attachments[POINT_COUNT + 1];
    GLenum draw_buffers[MAX_COLOR_TARGETS], read_buffer; /* as the program named them */
    uint8_t draw_points[MAX_COLOR_TARGETS], read_point;
    uint8_t surface_points; /* of the default framebuffer: a bit for each colour buffer that its last surface had */
};

static inline bool framebuffer_is_default(const Framebuffer *framebuffer)
{
    return framebuffer->object.name == 0;
}

/* Raises an error and returns NULL for an unknown target. */
Framebuffer *framebuffer_bound(Context *ctx, GLenum target);

/* NULL if nothing is attached. It may be undefined or empty. */
const TextureImage *attachment_image(const Attachment *attachment);

/* The attached layer, or the first of them. */
ImageSlice attachment_slice(const Framebuffer *framebuffer, unsigned point);

/* The format of what is attached, or NULL. */
const InternalFormat *attachment_format(const Framebuffer *framebuffer, unsigned point);

/* The attachments that an enum names, as a bit for each. Raises an error and returns 0 if it names none. */
unsigned attachment_points(Context *ctx, const Framebuffer *framebuffer, GLenum name);

typedef struct Verdict {
    GLenum status;      /* as of glCheckFramebufferStatus */
    const char *reason; /* the rule that an incomplete framebuffer breaks */
    Extent size;        /* the depth counts layers */
    GLsizei samples;    /* 0 or MAX_SAMPLES */
} Verdict;

Verdict framebuffer_judge(Context *ctx, Framebuffer *framebuffer);

/* The same, but raises an error and returns false if the framebuffer is incomplete. */
bool framebuffer_require_complete(Context *ctx, Framebuffer *framebuffer, Verdict *verdict);

/* The draw framebuffer as it is now. The images are not retained. False, with an error, if it is incomplete. */
bool framebuffer_current_target(Context *ctx, Target *target);

/* How blending and blits see a colour image: as sRGB only where the API or GL_FRAMEBUFFER_SRGB says so. */
Format framebuffer_color_format(const Context *ctx, const Image *image);

/* What reads of these aspects see of the read framebuffer, as one layer whose planes are not retained. Raises an
 * error and returns false if it cannot be read. */
bool framebuffer_read_image(Context *ctx, Aspects aspects, TextureImage *image);

/* Chooses the draw and read buffers that a new framebuffer has. */
void framebuffer_reset_buffers(const Context *ctx, Framebuffer *framebuffer);

/* The part of a rectangle, which may lie anywhere, that is within an image. */
Rect area_within(const TextureImage *image, GLint x, GLint y, Extent size);

void renderbuffer_destroy(Object *object);

/* The pair that reads back an image without conversion. */
void implementation_read_pair(const InternalFormat *format, GLenum pair[2]);
