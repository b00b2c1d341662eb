/* Attaching textures and renderbuffers to framebuffers (GL 3.3, 4.4.2). */
#include "gl/framebuffer/framebuffer_object.h"

const TextureImage *attachment_image(const Attachment *attachment)
{
    if (attachment->texture)
        return texture_image(attachment->texture, attachment->face, attachment->level);
    const Renderbuffer *buffer = attachment->renderbuffer;
    bool absent_from_surface = buffer && !buffer->object.name && !buffer->image.format;
    return buffer && !absent_from_surface ? &buffer->image : NULL;
}

ImageSlice attachment_slice(const Framebuffer *framebuffer, unsigned point)
{
    const Attachment *attachment = &framebuffer->attachments[point];
    const TextureImage *image = attachment_image(attachment);
    Plane plane = point == POINT_STENCIL ? PLANE_STENCIL : PLANE_MAIN;
    return image ? texture_image_slice(image, plane, attachment->layer) : (ImageSlice){0};
}

const InternalFormat *attachment_format(const Framebuffer *framebuffer, unsigned point)
{
    const TextureImage *image = attachment_image(&framebuffer->attachments[point]);
    return image ? image->format : NULL;
}

static unsigned default_points(const Context *ctx, const Framebuffer *framebuffer, GLenum name)
{
    bool double_buffered = attachment_format(framebuffer, POINT_BACK);
    if (name == GL_DEPTH || name == GL_STENCIL)
        return 1 << (name == GL_DEPTH ? POINT_DEPTH : POINT_STENCIL);
    if (is_es(ctx))
        return name == GL_BACK ? 1 << (double_buffered ? POINT_BACK : POINT_FRONT) : 0;
    switch (name) {
    case GL_FRONT_LEFT: return 1 << POINT_FRONT;
    case GL_BACK_LEFT: return 1 << POINT_BACK;
    case GL_FRONT_RIGHT:
    case GL_BACK_RIGHT: return 1 << POINT_NONE;
    default: return 0;
    }
}

static unsigned object_points(GLenum name)
{
    switch (name) {
    case GL_DEPTH_ATTACHMENT: return 1 << POINT_DEPTH;
    case GL_STENCIL_ATTACHMENT: return 1 << POINT_STENCIL;
    case GL_DEPTH_STENCIL_ATTACHMENT: return 1 << POINT_DEPTH | 1 << POINT_STENCIL;
    default: return name - GL_COLOR_ATTACHMENT0 < MAX_COLOR_TARGETS ? 1 << (name - GL_COLOR_ATTACHMENT0) : 0;
    }
}

unsigned attachment_points(Context *ctx, const Framebuffer *framebuffer, GLenum name)
{
    bool is_default = framebuffer_is_default(framebuffer);
    unsigned points = is_default ? default_points(ctx, framebuffer, name) : object_points(name);
    bool past_limit = !is_default && name >= GL_COLOR_ATTACHMENT0 && name <= GL_COLOR_ATTACHMENT31;
    REQUIRE_OR(0, ctx, points, past_limit ? GL_INVALID_OPERATION : GL_INVALID_ENUM,
               "%s is not an attachment of this framebuffer", enum_name(name));
    return points;
}

static void set_attachment(Context *ctx, Attachment *attachment, Attachment wanted)
{
    object_retain(wanted.texture);
    object_retain(wanted.renderbuffer);
    object_release(attachment->texture);
    object_release(attachment->renderbuffer);
    *attachment = wanted;
    ctx->dirty |= DIRTY_TARGET;
}

void framebuffers_detach(Context *ctx, const Object *object)
{
    Framebuffer *bound[] = {ctx->framebuffers.draw, ctx->framebuffers.read};
    for (size_t i = 0; i < COUNT(bound); i++)
        for (Attachment *attachment = bound[i]->attachments; attachment < bound[i]->attachments + POINT_COUNT;
             attachment++)
            if ((Object *)attachment->texture == object || (Object *)attachment->renderbuffer == object)
                set_attachment(ctx, attachment, (Attachment){0});
}

static void attach(Context *ctx, Framebuffer *framebuffer, GLenum name, Attachment wanted)
{
    REQUIRE(ctx, !framebuffer_is_default(framebuffer), GL_INVALID_OPERATION, "no framebuffer object is bound");
    unsigned points = attachment_points(ctx, framebuffer, name);
    for (unsigned point = 0; point < POINT_COUNT; point++)
        if (points >> point & 1)
            set_attachment(ctx, &framebuffer->attachments[point], wanted);
}

void gl_framebuffer_renderbuffer(Context *ctx, GLenum target, GLenum attachment, GLenum renderbuffertarget,
                                 GLuint renderbuffer)
{
    Framebuffer *framebuffer = framebuffer_bound(ctx, target);
    if (!framebuffer)
        return;
    Renderbuffer *object = names_find(&ctx->shared->renderbuffers, renderbuffer);
    REQUIRE(ctx, renderbuffertarget == GL_RENDERBUFFER, GL_INVALID_ENUM,
            "the renderbuffer target must be GL_RENDERBUFFER");
    REQUIRE(ctx, object || !renderbuffer, GL_INVALID_OPERATION, "%u is not a renderbuffer", renderbuffer);
    attach(ctx, framebuffer, attachment, (Attachment){.renderbuffer = object});
}

static bool has_layers(TextureTarget target)
{
    return target_infos[target].dimensions == 3 || target == TEXTURE_1D_ARRAY;
}

/* `targets` has a bit for each kind of texture that the call can attach. */
static void attach_texture(Context *ctx, GLenum target, GLenum name, GLuint texture, unsigned targets,
                           Attachment wanted)
{
    Framebuffer *framebuffer = framebuffer_bound(ctx, target);
    if (!framebuffer)
        return;
    if (!texture) {
        attach(ctx, framebuffer, name, (Attachment){0});
        return;
    }
    wanted.texture = names_find(&ctx->shared->textures, texture);
    REQUIRE(ctx, wanted.texture, wanted.layered ? GL_INVALID_VALUE : GL_INVALID_OPERATION, "%u is not a texture",
            texture);
    TextureTarget kind = wanted.texture->target;
    const TargetInfo *info = &target_infos[kind];
    REQUIRE(ctx, targets >> kind & 1, GL_INVALID_OPERATION, "texture %u is a %s", texture, enum_name(info->name));
    REQUIRE(ctx, wanted.level >= 0 && wanted.level < info->levels, GL_INVALID_VALUE, "%s has no level %d",
            enum_name(info->name), wanted.level);
    REQUIRE(ctx, wanted.layer >= 0 && wanted.layer < (kind == TEXTURE_3D ? MAX_3D_SIZE : MAX_LAYERS), GL_INVALID_VALUE,
            "%s has no layer %d", enum_name(info->name), wanted.layer);
    wanted.layered &= has_layers(kind) || kind == TEXTURE_CUBE;
    attach(ctx, framebuffer, name, wanted);
}

/* For the calls that name the texture's target, or a cube's face. `targets` are those of the call. */
static void attach_image(Context *ctx, GLenum target, GLenum name, GLenum image_target, GLuint texture,
                         unsigned targets, Attachment wanted)
{
    bool is_face = image_target - GL_TEXTURE_CUBE_MAP_POSITIVE_X < CUBE_FACES;
    TextureTarget kind = is_face ? TEXTURE_CUBE : texture_target_find(ctx, image_target);
    bool fits = targets >> kind & 1 && image_target != GL_TEXTURE_CUBE_MAP;
    REQUIRE(ctx, fits || !texture, is_es(ctx) || kind == TEXTURE_TARGET_COUNT ? GL_INVALID_ENUM : GL_INVALID_OPERATION,
            "%s is not a target of this call", enum_name(image_target));
    wanted.face = is_face ? (GLint)(image_target - GL_TEXTURE_CUBE_MAP_POSITIVE_X) : 0;
    attach_texture(ctx, target, name, texture, 1 << kind, wanted);
}

void gl_framebuffer_texture_1d(Context *ctx, GLenum target, GLenum attachment, GLenum textarget, GLuint texture,
                               GLint level)
{
    attach_image(ctx, target, attachment, textarget, texture, 1 << TEXTURE_1D, (Attachment){.level = level});
}

void gl_framebuffer_texture_2d(Context *ctx, GLenum target, GLenum attachment, GLenum textarget, GLuint texture,
                               GLint level)
{
    unsigned targets = 1 << TEXTURE_2D | 1 << TEXTURE_CUBE | 1 << TEXTURE_RECTANGLE | 1 << TEXTURE_2D_MULTISAMPLE;
    attach_image(ctx, target, attachment, textarget, texture, targets, (Attachment){.level = level});
}

void gl_framebuffer_texture_3d(Context *ctx, GLenum target, GLenum attachment, GLenum textarget, GLuint texture,
                               GLint level, GLint zoffset)
{
    attach_image(ctx, target, attachment, textarget, texture, 1 << TEXTURE_3D,
                 (Attachment){.level = level, .layer = zoffset});
}

void gl_framebuffer_texture_layer(Context *ctx, GLenum target, GLenum attachment, GLuint texture, GLint level,
                                  GLint layer)
{
    unsigned targets =
        1 << TEXTURE_3D | 1 << TEXTURE_1D_ARRAY | 1 << TEXTURE_2D_ARRAY | 1 << TEXTURE_2D_MULTISAMPLE_ARRAY;
    attach_texture(ctx, target, attachment, texture, targets, (Attachment){.level = level, .layer = layer});
}

void gl_framebuffer_texture(Context *ctx, GLenum target, GLenum attachment, GLuint texture, GLint level)
{
    attach_texture(ctx, target, attachment, texture, ~(1U << TEXTURE_BUFFER),
                   (Attachment){.level = level, .layered = true});
}
