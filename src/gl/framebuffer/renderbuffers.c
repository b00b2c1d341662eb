/* Renderbuffer objects (GL 3.3, 4.4.2). Any request for samples gets MAX_SAMPLES. */
#include "gl/framebuffer/framebuffer_object.h"

void renderbuffer_destroy(Object *object)
{
    texture_image_release(&((Renderbuffer *)object)->image);
}

void gl_gen_renderbuffers(Context *ctx, GLsizei n, GLuint *renderbuffers)
{
    names_generate(ctx, &ctx->shared->renderbuffers, n, renderbuffers);
}

GLboolean gl_is_renderbuffer(Context *ctx, GLuint renderbuffer)
{
    return names_find(&ctx->shared->renderbuffers, renderbuffer) != NULL;
}

void gl_bind_renderbuffer(Context *ctx, GLenum target, GLuint renderbuffer)
{
    REQUIRE(ctx, target == GL_RENDERBUFFER, GL_INVALID_ENUM, "the target must be GL_RENDERBUFFER");
    NameTable *names = &ctx->shared->renderbuffers;
    Renderbuffer *object = names_find(names, renderbuffer);
    if (renderbuffer && !object) {
        object = names_adopt(ctx, names, renderbuffer, ctx->api != API_CORE, sizeof *object, renderbuffer_destroy);
        if (!object)
            return;
        object->image.format_name = is_es(ctx) ? GL_RGBA4 : GL_RGBA;
    }
    OBJECT_BIND(ctx->framebuffers.renderbuffer, object);
}

static void unbind_renderbuffer(Context *ctx, Object *object)
{
    if (ctx->framebuffers.renderbuffer == (Renderbuffer *)object)
        OBJECT_BIND(ctx->framebuffers.renderbuffer, NULL);
    framebuffers_detach(ctx, object);
}

void gl_delete_renderbuffers(Context *ctx, GLsizei n, const GLuint *renderbuffers)
{
    names_delete(ctx, &ctx->shared->renderbuffers, n, renderbuffers, unbind_renderbuffer);
}

static TextureImage *bound_image(Context *ctx, GLenum target)
{
    REQUIRE_OR(NULL, ctx, target == GL_RENDERBUFFER, GL_INVALID_ENUM, "the target must be GL_RENDERBUFFER");
    REQUIRE_OR(NULL, ctx, ctx->framebuffers.renderbuffer, GL_INVALID_OPERATION, "no renderbuffer is bound");
    return &ctx->framebuffers.renderbuffer->image;
}

static const InternalFormat *find_renderable(Context *ctx, GLenum name, bool must_be_sized)
{
    const InternalFormat *format = internal_format_find(ctx, name);
    bool named_well = name > 4 && !internal_format_is_generic_compressed(name) &&
                      !(must_be_sized && internal_format_is_unsized(name));
    /* EXT_texture_shared_exponent lets a renderbuffer have its format, though no framebuffer is complete with it. */
    bool tolerated = name == GL_RGB9_E5 && !is_es(ctx);
    REQUIRE_OR(NULL, ctx, format && named_well && (tolerated || internal_format_renders(ctx, format)), GL_INVALID_ENUM,
               "%s is not a format of renderbuffers", enum_name(name));
    return format;
}

static GLsizei sample_limit(const Context *ctx, const InternalFormat *format)
{
    return is_es(ctx) && format_is_integer(&format->format) ? 0 : MAX_SAMPLES;
}

void gl_renderbuffer_storage_multisample(Context *ctx, GLenum target, GLsizei samples, GLenum internalformat,
                                         GLsizei width, GLsizei height)
{
    TextureImage *image = bound_image(ctx, target);
    const InternalFormat *format = image ? find_renderable(ctx, internalformat, is_es(ctx)) : NULL;
    if (!format)
        return;
    REQUIRE(ctx, width >= 0 && height >= 0 && width <= MAX_IMAGE_SIZE && height <= MAX_IMAGE_SIZE, GL_INVALID_VALUE,
            "a renderbuffer cannot be %dx%d", width, height);
    REQUIRE(ctx, samples >= 0, GL_INVALID_VALUE, "the number of samples is negative");
    REQUIRE(ctx, samples <= sample_limit(ctx, format), is_es(ctx) ? GL_INVALID_OPERATION : GL_INVALID_VALUE,
            "%s can have at most %d samples", enum_name(internalformat), sample_limit(ctx, format));

    TextureImage fresh = {.format = format,
                          .format_name = internalformat,
                          .size = {width, height, 1},
                          .samples = samples ? MAX_SAMPLES : 0};
    ImageShape shape = {.width = width, .height = height, .depth = 1, .levels = 1};
    REQUIRE_MEMORY(ctx, extent_is_empty(fresh.size) || texture_image_allocate(&fresh, shape));
    texture_image_release(image);
    *image = fresh;
    ctx->dirty |= DIRTY_TARGET;
}

void gl_renderbuffer_storage(Context *ctx, GLenum target, GLenum internalformat, GLsizei width, GLsizei height)
{
    gl_renderbuffer_storage_multisample(ctx, target, 0, internalformat, width, height);
}

void gl_get_renderbuffer_parameteriv(Context *ctx, GLenum target, GLenum pname, GLint *params)
{
    const TextureImage *image = bound_image(ctx, target);
    if (!image)
        return;
    if (pname >= GL_RENDERBUFFER_RED_SIZE && pname <= GL_RENDERBUFFER_STENCIL_SIZE)
        *params = internal_format_bits(image->format, pname - GL_RENDERBUFFER_RED_SIZE);
    else if (pname == GL_RENDERBUFFER_WIDTH || pname == GL_RENDERBUFFER_HEIGHT)
        *params = pname == GL_RENDERBUFFER_WIDTH ? image->size.width : image->size.height;
    else if (pname == GL_RENDERBUFFER_INTERNAL_FORMAT)
        *params = (GLint)image->format_name;
    else if (pname == GL_RENDERBUFFER_SAMPLES)
        *params = image->samples;
    else
        context_error(ctx, GL_INVALID_ENUM, "%s is not a parameter of renderbuffers", enum_name(pname));
}

void gl_get_internalformativ(Context *ctx, GLenum target, GLenum internalformat, GLenum pname, GLsizei count,
                             GLint *params)
{
    TextureTarget texture = texture_target_find(ctx, target);
    REQUIRE(ctx, target == GL_RENDERBUFFER || (texture < TEXTURE_TARGET_COUNT && target_infos[texture].multisample),
            GL_INVALID_ENUM, "%s cannot have samples", enum_name(target));
    const InternalFormat *format = find_renderable(ctx, internalformat, false);
    if (!format)
        return;
    REQUIRE(ctx, pname == GL_SAMPLES || pname == GL_NUM_SAMPLE_COUNTS, GL_INVALID_ENUM,
            "%s cannot be asked of a format", enum_name(pname));
    REQUIRE(ctx, count >= 0, GL_INVALID_VALUE, "the count is negative");
    GLsizei samples = sample_limit(ctx, format);
    if (count && (samples || pname == GL_NUM_SAMPLE_COUNTS))
        *params = pname == GL_SAMPLES ? samples : samples > 0;
}
